//! The rules that hold up to some dimension, and refutations by the spectrum.

mod accounts;
mod evidence;
mod integrals;
mod profiles;
mod proofs;
mod rejected_models;
mod rejected_refutations;
mod thresholds;

use std::time::{Duration, Instant};

use check::{Certificate, Evidence, Expr, KernelStatement, Rejection, Statement, Theorem};
use serde_json::{Value, json};

fn f(text: &str) -> Expr {
    syntax::formula(text).unwrap()
}

/// A model as certificates hold it. The knots are parted by spaces.
fn model(profile: &str, knots: &str, dimension: usize, criterion: Value) -> Value {
    let knots = Vec::from_iter(knots.split_whitespace());
    json!({ "profile": f(profile), "knots": knots, "dimension": dimension, "criterion": criterion })
}

/// Reads `formula; domain; property; binding; ...`.
fn statement(text: &str) -> KernelStatement {
    let parts = Vec::from_iter(text.split(';').map(str::trim));
    KernelStatement {
        formula: f(parts[0]),
        domain: syntax::domain(parts[1]).unwrap(),
        property: parts.get(2).unwrap_or(&"psd").parse().unwrap(),
        bindings: parts.iter().skip(3).map(|text| syntax::binding(text).unwrap()).collect(),
    }
}

fn check(text: &str, evidence: Evidence) -> Result<Theorem, Rejection> {
    Theorem::check(Certificate { statement: Statement::Kernel(statement(text)), evidence })
}

fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(60)
}

/// Asserts that the test holds of each line, and names all of which it does not.
fn assert_each(lines: &str, test: impl Fn(&str) -> bool) {
    let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    let failed = Vec::from_iter(lines.filter(|line| !test(line)));
    assert!(failed.is_empty(), "failed: {failed:#?}");
}
