//! Cuts the steps that a search tried down to a derivation that a person would want to read.

use std::time::Instant;

use check::{
    Evidence, Expr, KernelStatement,
    derive::{Rule, Step},
};
use exact::rational::integer;

/// Longer derivations are not polished, since each trial checks the whole.
const MAX_POLISHED: usize = 60;

/// The steps that `last` needs, with as few bounds and rewritings as the checker will accept.
pub fn shorten(
    statement: &KernelStatement,
    steps: &[Step],
    last: usize,
    deadline: Instant,
) -> Vec<Step> {
    let is_accepted =
        |steps: &[Step]| crate::offer(statement, Evidence::Derivation(steps.to_vec())).is_ok();
    let mut best = needed(steps, last);
    for index in (0..best.len().min(MAX_POLISHED)).rev() {
        let optional = best.get(index).is_some_and(|step| match &step.rule {
            Rule::Rewrite(_) | Rule::Bound(_) => true,
            Rule::Sum(weights) => weights[..] == [Expr::Number(integer(1))],
            _ => false,
        });
        if optional && Instant::now() < deadline {
            best =
                Some(bypassed(&best, index)).filter(|shorter| is_accepted(shorter)).unwrap_or(best);
        }
    }
    best
}

/// The derivation without a step that only restates its premise.
fn bypassed(steps: &[Step], index: usize) -> Vec<Step> {
    let (premise, mut steps) = (steps[index].from[0], steps.to_vec());
    let last = if index + 1 == steps.len() { premise } else { steps.len() - 1 };
    steps[index].rule = Rule::Product;
    for from in steps.iter_mut().flat_map(|step| &mut step.from).filter(|from| **from == index) {
        *from = premise;
    }
    needed(&steps, last)
}

/// The ancestors of `last` and of the bounds, which act unseen. Repeated steps are merged.
fn needed(steps: &[Step], last: usize) -> Vec<Step> {
    let mut keep: Vec<_> = steps.iter().map(|step| matches!(step.rule, Rule::Bound(_))).collect();
    keep[last] = true;
    for index in (0..steps.len()).rev() {
        if keep[index] {
            steps[index].from.iter().for_each(|&premise| keep[premise] = true);
        }
    }
    let (mut kept, mut renumbered) = (Vec::<Step>::new(), vec![0; steps.len()]);
    for (index, step) in steps.iter().enumerate().filter(|&(index, _)| keep[index]) {
        let step = Step {
            rule: step.rule.clone(),
            from: step.from.iter().map(|&p| renumbered[p]).collect(),
        };
        renumbered[index] = kept.iter().position(|earlier| *earlier == step).unwrap_or(kept.len());
        if renumbered[index] == kept.len() {
            kept.push(step);
        }
    }
    // A derivation ends on its conclusion, even if a bound was proved after it.
    if renumbered[last] + 1 != kept.len() {
        kept.push(kept[renumbered[last]].clone());
    }
    kept
}
