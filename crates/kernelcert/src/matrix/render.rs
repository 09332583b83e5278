//! An answer as text for a person, and as JSON.

use std::fmt;

use check::matrix::Witness;
use check::{Property, Verdict};
use exact::Rational;
use formats::Precision;
use num_traits::{ToPrimitive, Zero};
use serde_json::{Value, json};

use super::answer::rank_of;
use super::bracket::scientific;
use super::{Advice, Answer, Bound};
use crate::account::{self, describe};

/// The most rows of a witness that the text lists.
const IN_TEXT: usize = 64;

impl Answer {
    /// The object that `matrix --json` prints.
    pub fn to_json(&self) -> Value {
        let Self { file, statement, advice, .. } = self;
        let mut object = account::to_json(statement, self.theorem.as_ref());
        object["order"] = json!(file.matrix.order());
        object["property"] = json!(statement.property.name());
        object["tol"] = json!(decimal(&statement.tolerance));
        object["numbers"] = json!(file.precision.to_string());
        object["notes"] = json!(file.notes);
        if let Some(rank) = self.rank() {
            object["rank"] = json!(rank);
        }
        if let Some(witness) = self.witness() {
            object["witness"] = self.witness_json(witness);
        }
        if advice.theorems().next().is_some() {
            object["advice"] = self.advice_json();
        }
        object
    }

    fn witness_json(&self, witness: &Witness) -> Value {
        let rows = || witness.rows.iter().copied();
        let mut object = json!({ "rows": Vec::from_iter(rows().map(|k| self.file.rows[k] + 1)) });
        if let Some(labels) = &self.file.labels {
            object["labels"] = rows().map(|k| labels[k].as_str()).collect();
        }
        if !witness.weights.is_empty() {
            object["weights"] = json!(witness.weights);
        }
        if let Some(power) = &witness.power {
            object["power"] = json!(power);
        }
        object
    }

    fn advice_json(&self) -> Value {
        let Advice { beyond_rounding, singular, enough, .. } = &self.advice;
        let mut object = json!({
            "rounding": match beyond_rounding {
                Some(_) => "ruled out",
                None if self.file.precision == Precision::Exact => "none",
                None => "not ruled out",
            },
        });
        if let Some(bound) = enough {
            object["tol"] = json!(decimal(&bound.tolerance));
        }
        if let Some(ends) = self.eigenvalue() {
            let key = if self.is_negated() { "greatest_eigenvalue" } else { "least_eigenvalue" };
            object[key] = json!(ends.map(|end| decimal(&end)));
        }
        if let Some(rank) = singular.as_ref().and_then(rank_of) {
            object["rank"] = json!(rank);
        }
        object
    }

    fn is_negated(&self) -> bool {
        matches!(self.statement.property, Property::Cnd | Property::Euclidean)
    }

    /// Certified bounds, from below and from above, on the eigenvalue that is at fault: the least
    /// or, for `cnd` and `euclidean`, the greatest.
    pub fn eigenvalue(&self) -> Option<[Rational; 2]> {
        let Advice { singular, enough, too_little, .. } = &self.advice;
        let asked = &self.statement.tolerance.0;
        let near = too_little.as_ref().map_or(asked, |bound| asked.max(&bound.tolerance));
        let far = singular.as_ref().map(|_| asked).or(enough.as_ref().map(|it| &it.tolerance))?;
        let ends = if self.is_negated() { [near.clone(), far.clone()] } else { [-far, -near] };
        (self.statement.property != Property::Infdiv).then_some(ends)
    }

    fn write_rank(&self, f: &mut fmt::Formatter, rank: usize) -> fmt::Result {
        let eased = if self.statement.tolerance.is_zero() { "" } else { " with the tolerance" };
        match self.statement.property {
            Property::Euclidean => writeln!(f, "Dimensions that the points need{eased}: {rank}."),
            Property::Cpd | Property::Cnd => {
                writeln!(f, "Its rank{eased}, on the vectors that sum to 0, is {rank}.")
            }
            _ => writeln!(f, "Its rank{eased} is {rank}."),
        }
    }

    /// Lists the witness as the file names its rows, where the checker's account does not.
    fn write_witness(&self, f: &mut fmt::Formatter, witness: &Witness) -> fmt::Result {
        let (file, count) = (&self.file, witness.rows.len());
        let name = |k: usize| match &file.labels {
            Some(labels) => {
                format!("{} ({})", file.rows[k] + 1, labels[k].replace(char::is_control, " "))
            }
            None => (file.rows[k] + 1).to_string(),
        };
        let weights: Vec<String> = witness.weights.iter().map(ToString::to_string).collect();
        let width = weights.iter().map(String::len).fold("weight".len(), usize::max);
        if count > IN_TEXT || width > IN_TEXT {
            return writeln!(f, "The witness is in the JSON output and in the certificate.");
        }
        if count <= 12 && file.labels.is_none() && witness.rows.iter().all(|&k| file.rows[k] == k) {
            return Ok(());
        }
        if weights.is_empty() {
            let (row, column) = (witness.rows[0], witness.rows[count - 1]);
            return writeln!(f, "That is row {}, column {}.", name(row), name(column));
        }
        writeln!(f, "     {:>width$}  row", "weight")?;
        let mut lines = weights.iter().zip(&witness.rows);
        lines.try_for_each(|(weight, &k)| writeln!(f, "     {weight:>width$}  {}", name(k)))
    }

    fn write_advice(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Advice { beyond_rounding, singular, enough, too_little, is_slight } = &self.advice;
        if let Some(rank) = singular.as_ref().and_then(rank_of) {
            return writeln!(f, "It is positive semidefinite, but singular: its rank is {rank}.");
        }
        if let Some([low, high]) = self.eigenvalue() {
            let which = match self.statement.property {
                Property::Euclidean => "greatest eigenvalue of the squared distances",
                Property::Cnd => "greatest eigenvalue",
                _ => "least eigenvalue",
            };
            let on = if self.statement.is_conditional() {
                ", on the vectors that sum to 0,"
            } else {
                ""
            };
            writeln!(f, "The {which}{on} is between {} and {}.", decimal(&low), decimal(&high))?;
        }
        let (absolute, relative) = self.file.precision.radius();
        if beyond_rounding.is_some() {
            let reach = match (absolute.is_zero(), relative.is_zero()) {
                (_, true) => decimal(&absolute),
                (true, _) => format!("{} of its size", decimal(&relative)),
                _ => format!("{} plus {} of its size", decimal(&absolute), decimal(&relative)),
            };
            writeln!(f, "Wrong, not rounded: no change of each entry by up to {reach} mends it.")?;
        }
        let Some(bound) = enough else {
            let fails = |bound: &Bound| {
                writeln!(f, "Jitter of --tol {} does not mend it.", decimal(&bound.tolerance))
            };
            return too_little.iter().try_for_each(fails);
        };
        let jitter = format!("of --tol {} mends it", decimal(&bound.tolerance));
        match self.file.precision {
            Precision::Exact => {
                writeln!(f, "The entries are exact, so this is not rounding. Jitter {jitter}.")
            }
            _ if !is_slight => writeln!(f, "Jitter {jitter}."),
            Precision::Places(0) => writeln!(
                f,
                "If the entries were rounded to whole numbers, that may be the cause. Jitter {jitter}."
            ),
            _ => writeln!(f, "Perhaps only rounded: jitter {jitter}."),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.theorem {
            Some(theorem) => f.write_str(&describe(theorem))?,
            None => {
                writeln!(f, "undecided: the claim that {}", self.statement)?;
                writeln!(
                    f,
                    "No certificate was found within the checker's limits; a small --tol may settle it."
                )?;
            }
        }
        self.witness().iter().try_for_each(|witness| self.write_witness(f, witness))?;
        if self.verdict() == Some(Verdict::Proved) {
            self.rank().iter().try_for_each(|&rank| self.write_rank(f, rank))?;
        }
        writeln!(f, "The numbers were read as {}.", self.file.precision)?;
        self.file.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        self.write_advice(f)
    }
}

/// A short decimal as people write one, such as `0.005` or `1.2e-17`; any other number exactly.
fn decimal(number: &Rational) -> String {
    let exact = || scientific(number).unwrap_or_else(|| exact::rational::short(number));
    let double = number.to_f64().unwrap_or_default();
    let is_moderate = number.is_zero() || (1e-4..1e7).contains(&double.abs());
    let text = if is_moderate { double.to_string() } else { format!("{double:e}") };
    if exact::rational::parse(&text).is_ok_and(|read| read == *number) { text } else { exact() }
}
