//! Short ways to write derivations.

use check::derive::{Rule, Rule::*, Step};

use crate::f;

pub fn step(rule: Rule, from: &[usize]) -> Step {
    Step { rule, from: from.to_vec() }
}

/// Steps each of which has the one before as its premise, but for the first.
pub fn chain<const N: usize>(rules: [Rule; N]) -> Vec<Step> {
    let linked =
        |(k, rule): (usize, Rule)| Step { rule, from: k.checked_sub(1).into_iter().collect() };
    rules.into_iter().enumerate().map(linked).collect()
}

/// Premises that have none themselves, and a rule that takes them all.
pub fn joined<const N: usize>(premises: [Rule; N], rule: Rule) -> Vec<Step> {
    let last = Step { rule, from: (0..N).collect() };
    premises.into_iter().map(|premise| step(premise, &[])).chain([last]).collect()
}

/// The steps to a profile, an inner kernel, and the profile at that kernel.
pub fn at(profile: Vec<Step>, inner: Rule, variable: check::term::Variable) -> Vec<Step> {
    let from = [profile.len() - 1, profile.len()];
    [profile, vec![step(inner, &[]), step(Compose(variable), &from)]].concat()
}

pub fn square() -> Rule {
    Distance(f("x"))
}

pub fn linear() -> Rule {
    RankOne(f("x"))
}

pub fn number(text: &str) -> exact::Number {
    text.parse().unwrap()
}
