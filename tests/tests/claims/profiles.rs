//! Which formulas the checker takes for functions of the Hamming distance, and with which values.

use check::evaluate::Evaluator;
use check::spectrum::SpectrumEvidence;
use exact::rational::integer;

use crate::{assert_says, spectrum::statement};

/// Requires the values that the formula has at points, or the rejection if it is not to be `seen`.
#[track_caller]
fn assert_profile(formula: &str, on: &str, seen: bool) {
    let kernel = statement(formula, on, "psd");
    let found =
        SpectrumEvidence { dimension: 5, precision: 128, base: Vec::new() }.profile(&kernel);
    if !seen {
        return assert_says(found.expect_err(formula), "not seen to depend only on hamming");
    }
    let x = [0, 1, 1, 0, 1];
    let direct = (0..=5).map(|distance| {
        let y: Vec<_> = (0..5).map(|k| integer(x[k] ^ i32::from(k < distance))).collect();
        Evaluator::new(128).at(&kernel.formula, &x.map(integer), &y).unwrap().re
    });
    assert_eq!(found, Ok(direct.collect()), "{formula} on {on}");
}

#[test]
fn the_distance_itself_is_seen_on_any_cube() {
    for formula in ["hamming(y,x)/dim", "sum(3 + hamming(x,y))", "prod(3 + hamming(x,y))"] {
        assert_profile(formula, "{0,1}^5", true);
        assert_profile(formula, "{0..2}^5", true);
    }
}

#[test]
fn gaps_are_seen_only_between_binary_points() {
    for formula in [
        "r",
        "norm(y-x)",
        "norm1(x-y)",
        "dot(x-y,x-y)",
        "sum(3 + abs(x-y)/dim)",
        "prod(2 + dim*(y-x)^2)",
        "sum(abs(abs(x-y) - 3) + (abs(x-y) + 2)^2)",
    ] {
        assert_profile(formula, "{0,1}^5", true);
        assert_profile(formula, "{0..2}^5", false);
    }
}

#[test]
fn other_uses_of_the_points_are_not_seen() {
    for formula in [
        "norm(x)",
        "norm(x+y)",
        "norm(x-1)",
        "norm1(x)",
        "dot(x,x)",
        "dot(x-y,x)",
        "hamming(x,1-y)",
        "sum(abs(x))",
        "sum(x^2)",
        "sum((x-y)^3)",
        "prod(x-y)",
    ] {
        assert_profile(formula, "{0,1}^5", false);
    }
}
