//! An answer as text for a person, and as JSON.

use std::fmt;

use check::Verdict;
use check::counterexample::{Counterexample, Points, Witness, show};
use serde_json::{Map, Value, json};

use super::{Answer, Nearby};
use crate::account;

/// The most points that the text lists.
const IN_TEXT: usize = 64;

impl Answer {
    /// The object that `kernel --json` prints.
    pub fn to_json(&self) -> Value {
        let mut object = account::to_json(&self.statement, self.theorem.as_ref());
        if self.theorem.is_none() {
            object["timed_out"] = json!(self.timed_out);
            object["obstacle"] = json!(self.obstacle);
            object["searched"] = json!(self.searched);
        }
        if self.verdict() == Some(Verdict::Refuted) {
            object["witness"] = self.counterexample().map_or(json!({}), witness_json);
            let nearby = |Nearby { change, theorem }: &Nearby| json!({ "change": change, "statement": theorem.statement().to_string() });
            object["nearby"] = self.nearby.iter().map(nearby).collect();
        }
        if let Some(at) = &self.undefined {
            object["undefined"] = json!({ "x": at.x, "y": at.y, "let": at.parameters });
        }
        object
    }
}

fn witness_json(counterexample: &Counterexample) -> Value {
    let mut object = Map::new();
    let mut add = |key: &str, value: Value| object.insert(key.into(), value);
    match &counterexample.witness {
        Witness::Asymmetry([x, y]) | Witness::Negative([x, y]) => {
            add("points", if x == y { json!([x]) } else { json!([x, y]) })
        }
        Witness::Points(Points { points, weights }) => {
            add("points", json!(points));
            add("weights", json!(weights))
        }
        Witness::Lattice(lattice) => add("lattice", json!(lattice)),
    };
    if let Some(power) = &counterexample.power {
        add("power", json!(power));
    }
    if !counterexample.parameters.is_empty() {
        add("let", json!(counterexample.parameters));
    }
    object.into()
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let statement = &self.statement;
        let Some(theorem) = &self.theorem else {
            writeln!(f, "undecided: the claim that {statement}")?;
            return self.write_attempts(f);
        };
        f.write_str(&account::describe(theorem))?;
        if let Some(Witness::Points(points)) = self.counterexample().map(|found| &found.witness) {
            write_table(f, points)?;
        }
        if let Some(undefined) = &self.undefined {
            writeln!(f, "Besides, {undefined}.")?;
        }
        if !self.nearby.is_empty() {
            writeln!(f, "Proved instead:")?;
        }
        let line = |near: &Nearby| writeln!(f, "  - {}: {}", near.change, near.theorem.statement());
        self.nearby.iter().try_for_each(line)
    }
}

impl Answer {
    fn write_attempts(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(obstacle) = &self.obstacle {
            writeln!(f, "No proof was found: {obstacle}.")?;
        }
        if !self.searched.is_empty() {
            writeln!(f, "No counterexample was found, which proves nothing. The search covered:")?;
        }
        self.searched.iter().try_for_each(|phrase| writeln!(f, "  - {phrase}"))?;
        if self.timed_out {
            writeln!(f, "Time ran out; a longer timeout may settle it.")?;
        }
        Ok(())
    }
}

/// Lists the points that are too many for the checker's account.
fn write_table(f: &mut fmt::Formatter, Points { points, weights }: &Points) -> fmt::Result {
    if points.len() > IN_TEXT {
        return writeln!(f, "The points are in the JSON output and in the certificate.");
    }
    if points.len() <= check::counterexample::LISTED {
        return Ok(());
    }
    let weights: Vec<String> = weights.iter().map(ToString::to_string).collect();
    let width = weights.iter().map(String::len).fold("weight".len(), usize::max);
    writeln!(f, "     {:>width$}  point", "weight")?;
    let row =
        |(weight, point): (&String, &Vec<_>)| writeln!(f, "     {weight:>width$}  {}", show(point));
    weights.iter().zip(points).try_for_each(row)
}
