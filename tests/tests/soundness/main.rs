//! Attacks on the trusted normal form and rule book. The evaluator of formulas is the judge.
//!
//! `SOUNDNESS_SEEDS=100..200` runs the random tests on other seeds, and on more of them.

mod attack;
mod budget;
mod conformance;
mod false_statements;
mod formulas;
mod identities;
mod limits;
mod normal_form;
mod setting;
mod spelling;
mod statements;
mod terms;
mod worked;

use check::derive::{Rule, Step};
use check::{Certificate, Evidence, KernelStatement, Statement, Theorem};
use fastrand::Rng;

/// One generator for each of `count` fixed seeds, or for each seed that the environment names.
fn generators(count: u64) -> impl Iterator<Item = Rng> {
    let chosen = std::env::var("SOUNDNESS_SEEDS").ok().map(|text| {
        let (from, to) = text.split_once("..").expect("seeds are written like 100..200");
        from.parse().unwrap()..to.parse().unwrap()
    });
    chosen.unwrap_or(0..count).map(Rng::with_seed)
}

/// Checks a derivation, and gives the reason if it is rejected.
fn check(statement: KernelStatement, steps: Vec<Step>) -> Result<(), String> {
    let (statement, evidence) = (Statement::Kernel(statement), Evidence::Derivation(steps));
    Theorem::check(Certificate { statement, evidence }).map(drop).map_err(|rejection| rejection.0)
}

/// Steps each of which has the one before as its premise, but for the first.
fn chain(rules: impl IntoIterator<Item = Rule>) -> Vec<Step> {
    let linked = |(k, rule): (usize, Rule)| Step { rule, from: Vec::from_iter(k.checked_sub(1)) };
    rules.into_iter().enumerate().map(linked).collect()
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}
