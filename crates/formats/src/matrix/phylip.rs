//! PHYLIP distances: the count of taxa, then a name and a row for each, square or triangular.

use super::{LabelSides, MatrixFile, MatrixOptions, check_shape, delimited};
use crate::table::{looks_numeric, numbered_lines};
use crate::{Error, Result, Separator, Table, TableOptions};

/// The format gives a name ten characters; many programs end it at a space instead.
const NAME_WIDTH: usize = 10;

fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
}

pub(super) fn is_phylip(name: &str, text: &str) -> bool {
    let mut lines = content(text).map(|(_, line)| line.trim());
    let has_count = lines.next().is_some_and(|line| line.parse::<usize>().is_ok());
    let first_word = lines.next().and_then(|line| line.split_whitespace().next());
    let is_name = |word: &str| word.starts_with(char::is_alphabetic) && !word.contains([',', ';']);
    let named_so = [".phy", ".phylip"].iter().any(|end| name.to_lowercase().ends_with(end));
    has_count && first_word.is_some_and(|word| named_so || is_name(word))
}

pub(super) fn parse(name: &str, text: &str, options: &MatrixOptions) -> Result<MatrixFile> {
    let count = content(text).next().and_then(|(_, line)| line.trim().parse().ok()).unwrap_or(0);
    check_shape(name, count, count)?;
    let read = |fixed_width| {
        let rows = with_diagonal(as_rows(text, fixed_width));
        let table = TableOptions { separator: Some(Separator::Tab), ..options.table.clone() };
        let table = Table::parse(name, rows, &table)?;
        if table.row_count() != count {
            let found = table.row_count();
            return Err(Error::new(name, format!("{count} taxa are declared, but {found} follow")));
        }
        let labels = Some(LabelSides { rows: true, columns: false });
        let options = MatrixOptions { labels, diagonal: None, distances: false, ..options.clone() };
        let file = delimited::read(table, &options)?;
        match file.matrix.order() == count {
            true => Ok(file),
            false => {
                Err(Error::new(name, format!("the rows do not hold {count} taxa's distances")))
            }
        }
    };
    // The first digits of a bad number must not pass for the end of a name.
    let may_be_fixed = || !content(text).skip(1).any(|(_, line)| splits_a_number(line));
    read(false).or_else(|error| may_be_fixed().then(|| read(true).ok()).flatten().ok_or(error))
}

/// Whether a name of the fixed width would end inside a number.
fn splits_a_number(line: &str) -> bool {
    let Some((name, values)) = line.split_at_checked(NAME_WIDTH) else { return false };
    let before = name.rsplit([' ', '\t']).next().unwrap_or_default();
    let after = values.split([' ', '\t']).next().unwrap_or_default();
    !is_continued(line)
        && !before.is_empty()
        && !after.is_empty()
        && looks_numeric(&[before, after].concat())
}

/// A long row goes on, indented, on the next lines.
fn is_continued(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.split_whitespace().next().is_some_and(looks_numeric)
}

/// One tab-separated row for each taxon, on the line where it began.
fn as_rows(text: &str, fixed_width: bool) -> String {
    let (mut rows, mut line_now) = (String::new(), 1);
    for (number, line) in content(text).skip(1) {
        let first = line.split_whitespace().next().unwrap_or_default();
        let mut values = line;
        if !is_continued(line) {
            let name;
            (name, values) = match fixed_width {
                true => line.split_at_checked(NAME_WIDTH).unwrap_or((line, "")),
                false => line.trim_start().split_at(first.len()),
            };
            rows.extend((line_now..number).map(|_| '\n'));
            line_now = number;
            rows += &format!("\"{}\"", name.trim().replace('"', "\"\""));
        }
        values.split_whitespace().for_each(|value| rows.extend(["\t", value]));
    }
    rows
}

/// Puts in the zeros that a triangle leaves out if its first or its last row is only a name.
fn with_diagonal(rows: String) -> String {
    let mut filled = rows.lines().filter(|row| !row.is_empty()).map(|row| row.contains('\t'));
    let complete = match (filled.next(), filled.next_back()) {
        (Some(false), _) => |row: &str| format!("{row}\t0"),
        (_, Some(false)) => {
            |row: &str| format!("{row}\t").replacen('\t', "\t0\t", 1).trim_end().to_owned()
        }
        _ => return rows,
    };
    rows.lines()
        .map(|row| if row.is_empty() { "\n".to_owned() } else { complete(row) + "\n" })
        .collect()
}
