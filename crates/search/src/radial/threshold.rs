//! Recognises a truncated power or a Wendland function whose exponent is too small.

use std::time::Instant;

use check::radial::{MAX_COUNT, Threshold, variable};
use check::term::{Atom, Side, Term, Uses};
use check::{Evidence, Expr, Function, KernelStatement, Theorem};

use super::models::candidates;
use crate::counterexample::case::combinations;

/// Refutes the statement by the threshold of the family, if the formula belongs to it.
pub fn below_threshold(statement: &KernelStatement, deadline: Instant) -> Option<Theorem> {
    let branches =
        |part: &Expr| matches!(part, Expr::Call(Function::Max | Function::Min | Function::Abs, _));
    statement.formula.any(&branches).then_some(())?;
    let dimensions = match statement.domain.coordinates {
        Some(d) => vec![d.min(MAX_COUNT)],
        None => vec![1, 2, 3, 4, 6, 8, 16, MAX_COUNT],
    };
    let values = combinations(statement);
    let cases =
        dimensions.into_iter().flat_map(|d| values.iter().map(move |parameters| (d, parameters)));
    cases.take_while(|_| Instant::now() < deadline).find_map(|(d, parameters)| {
        let context = Threshold::context(statement, parameters, d).ok()?;
        // The kernel along one axis, which the checker compares with the whole.
        let along_axis = |atom: &Atom| match atom {
            Atom::Reduce(..) if Term::from(atom.clone()) == context.squared_distance() => {
                Some(variable().square())
            }
            Atom::Point(side, Some(k)) => {
                Some(if (*side, *k) == (Side::X, 0) { variable() } else { 0.into() })
            }
            _ => None,
        };
        let profile = context
            .replace(&context.term(&statement.formula).ok()?, Uses::POINTS, &along_axis)
            .ok()?;
        let (scale, models) =
            candidates(&context, Some(&profile).filter(|p| !p.uses(Uses::POINTS))?, d)?;
        models.into_iter().find_map(|model| {
            let threshold =
                Threshold { parameters: parameters.clone(), model, scale: context.formula(&scale) };
            crate::offer(statement, Evidence::Threshold(threshold)).ok()
        })
    })
}
