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

use check::{Certificate, Evidence, Expr, Rejection, Statement, Theorem};
use kernelcert_tests::statement;
use serde_json::{Value, json};

fn f(text: &str) -> Expr {
    syntax::formula(text).unwrap()
}

/// A model as certificates hold it. The knots are parted by spaces.
fn model(profile: &str, knots: &str, dimension: usize, criterion: Value) -> Value {
    let knots = Vec::from_iter(knots.split_whitespace());
    json!({ "profile": f(profile), "knots": knots, "dimension": dimension, "criterion": criterion })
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
