//! Decides a kernel on a small finite domain by its whole Gram matrix.

use check::instances::InstanceEvidence;
use check::{Evidence, KernelStatement, Theorem};

/// The most points of a domain whose Gram matrix is tried.
const MAX_POINTS: usize = 256;

/// Gives `None` at once if the domain is infinite or large, or a parameter has a range.
pub fn decide(statement: &KernelStatement) -> Option<Theorem> {
    let domain = &statement.domain;
    (0..domain.coordinates?).try_fold(1_usize, |points, k| {
        points.checked_mul(domain.levels(k)?).filter(|&points| points <= MAX_POINTS)
    })?;
    let settled = crate::instances::decide(&statement.as_gram_matrix().ok()?).ok()?;
    let evidence = match settled.certificate().evidence.clone() {
        Evidence::Instances(InstanceEvidence::Counterexample { counterexample, .. }) => {
            Evidence::Counterexample(counterexample)
        }
        proof => proof,
    };
    crate::offer(statement, evidence).ok()
}
