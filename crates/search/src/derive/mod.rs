//! The search for derivations. It works backwards from the formula, and offers each step to the
//! checker as it goes, so that no side condition is written twice.

mod categorical;
mod distance;
mod markov;
mod polynomial;
mod power;
mod product;
mod profile;
mod prover;
mod radial;
mod respell;
mod screen;
mod shorten;
mod stuck;
mod sum;

use std::time::Instant;

use check::{Evidence, KernelStatement, Property};
pub(crate) use prover::{Goal, Id, Prover};
pub use stuck::Stuck;

/// Looks for a derivation of a valid statement.
pub fn prove(statement: &KernelStatement, deadline: Instant) -> Result<Evidence, Stuck> {
    let mut prover = Prover::new(statement, deadline);
    let formula =
        prover.read(&statement.formula).map_err(|why| Stuck::Definedness(why.reason.0))?;
    let (goal, kernel) = match statement.property {
        Property::Cnd => (Goal::Cpd, -&formula),
        Property::Cpd => (Goal::Cpd, formula),
        Property::Pd => (Goal::Pd, formula),
        Property::Infdiv => (Goal::Infdiv, formula),
        Property::Psd | Property::Euclidean => (Goal::Psd, formula),
    };
    match prover.search(goal, &kernel) {
        Some(last) => {
            Ok(Evidence::Derivation(shorten::shorten(statement, prover.steps(), last, deadline)))
        }
        None if Instant::now() >= deadline => Err(Stuck::OutOfTime),
        None => Err(prover.culprit(goal, &kernel)),
    }
}
