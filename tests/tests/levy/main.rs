//! The Lévy-Khintchine formula in floating point, and exact statements about laws.

mod accounts;
mod claims;
mod commands;
mod domains;
mod families;
mod inverse;
mod laws;
mod quadrature;
mod rejections;
mod validation;

use check::law::Family;
use exact::Number;
use levy::{Estimate, Law};
use num_complex::Complex64;

/// Arguments from where the formula cancels to where it oscillates.
const ARGUMENTS: [f64; 7] = [1e-8, -3e-4, 0.1, 1.0, -2.5, 37.0, 1e4];

/// The law of a triplet file in which `;` ends a line.
fn law(text: &str) -> Law {
    kernelcert::levy::parse(&text.replace(';', "\n"))
        .unwrap_or_else(|why| panic!("{why}"))
        .law()
        .clone()
}

fn numbers(text: &str) -> Vec<Number> {
    if text.is_empty() { Vec::new() } else { kernelcert::law::numbers(text).unwrap() }
}

/// Reads `name key=values key=values ...`.
fn family(text: &str) -> Family {
    let (name, given) = text.split_once(' ').unwrap();
    let pairs = given.split(' ').map(|pair| pair.split_once('=').unwrap());
    let parameters = pairs.map(|(key, values)| (key.into(), numbers(values)));
    Family { name: name.into(), parameters: parameters.collect() }
}

/// Asserts that the estimate covers the true error, and is at most `tolerance` of the value.
#[track_caller]
fn assert_honest(found: Estimate, truth: impl Into<Complex64>, tolerance: f64) {
    let truth = truth.into();
    let error = (found.value - truth).norm();
    assert!(error <= found.error + 2e-15 * truth.norm(), "{found:?} is {error:e} from {truth}");
    assert!(found.error <= tolerance * truth.norm(), "{found:?} is too wide");
}
