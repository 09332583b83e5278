//! Levels that may not be what the author of a table meant. They are reported and never merged:
//! `A` and `a` may be alleles, and `NA` a country.

use std::collections::HashMap;

use formats::Table;
use unicode_normalization::UnicodeNormalization;

use super::Categories;

/// A warning for the first doubt of each kind among these columns.
pub fn doubts(
    file: &Table,
    all: &Categories,
    columns: impl Iterator<Item = usize> + Clone,
) -> Vec<String> {
    let is_sign = |level: &&String| {
        level.contains(char::is_alphabetic) && !file.is_label(level) && file.float(level).is_err()
    };
    let sign = columns.clone().find_map(|k| {
        let (name, level) = (all.name(k), all.levels()[k].iter().find(is_sign)?);
        Some(format!(
            "column `{name}` has `{level}`, which is taken for a level; \
             if it marks a missing value, give --missing '{level}'"
        ))
    });
    let twins = columns.into_iter().find_map(|k| {
        let mut seen = HashMap::new();
        let twin = |level| Some((seen.insert(spelling(level), level)?, level));
        let (first, second) = all.levels()[k].iter().map(String::as_str).find_map(twin)?;
        Some(format!(
            "column `{}` has both `{first}` and `{second}`, which are taken for two levels; \
             if they are one, spell them alike",
            all.name(k)
        ))
    });
    sign.into_iter().chain(twins).collect()
}

/// What is left of a label without its case, its width, its spaces and a final full stop.
fn spelling(label: &str) -> String {
    let plain: String = label.nfkc().collect();
    plain.trim_end_matches('.').to_lowercase().split_whitespace().collect()
}
