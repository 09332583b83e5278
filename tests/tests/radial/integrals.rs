//! The spectra that the checker computes agree with plain quadrature in floating point.

use std::f64::consts::PI;

use check::radial::{pieces, transform};
use check::term::Context;
use num_complex::Complex64;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use crate::evidence::{harmonic, zonal};
use crate::{check, f, statement};

type Function = fn(f64) -> f64;

/// The integral from 0 to `end`, by the midpoint rule.
fn integral(end: f64, integrand: impl Fn(f64) -> f64) -> f64 {
    const NODES: u32 = 8_000;
    let step = end / f64::from(NODES);
    (0..NODES).map(|k| integrand((f64::from(k) + 0.5) * step) * step).sum()
}

/// The mean of the plane waves of frequency 1 in R^d, at distance `z`, by its power series.
fn plane_waves(d: u8, z: f64) -> f64 {
    let nested = |rest, k| 1.0 - rest * z * z / (2.0 * k * (2.0 * k + f64::from(d) - 2.0));
    (1..60).rev().map(f64::from).fold(1.0, nested)
}

/// The spectrum as printed in the rejection of a refutation that fails.
fn printed(text: &str, mut evidence: Value, tolerance: i16) -> String {
    evidence["harmonic"]["tolerance"] = tolerance.into();
    let rejection = check(text, serde_json::from_value(evidence).unwrap()).unwrap_err().0;
    let value = rejection.strip_prefix("the spectrum, ").and_then(|rest| rest.split_once(", may"));
    value.unwrap_or_else(|| panic!("{text}: {rejection}")).0.to_owned()
}

#[track_caller]
fn assert_spectrum(kernel: &str, evidence: Value, expected: f64) {
    let property = if expected > 0.0 { "cpd" } else { "cnd" };
    let value = printed(&format!("{kernel}; {property}"), evidence, -28);
    let agrees = value.parse().is_ok_and(|value: f64| (value / expected - 1.0).abs() < 2e-5);
    assert!(agrees, "{kernel}: {value} is not {expected}");
}

/// Compares the first Fourier coefficient on the circle of each function of the angle θ.
fn assert_coefficients(cases: &[(&str, Function)]) {
    for (formula, function) in cases {
        let kernel = format!("{}; sphere^1", formula.replace('θ', "angle(x,y)"));
        assert_spectrum(&kernel, zonal(1, 1), integral(PI, |t| function(t) * t.cos()));
    }
}

#[test]
fn series_of_arithmetic() {
    assert_coefficients(&[
        ("(θ+1)*(2-θ^3)/3", |t| (t + 1.0) * (2.0 - t.powi(3)) / 3.0),
        ("1/(2+θ)", |t| 1.0 / (2.0 + t)),
        ("(1-θ)^(2*3)", |t| (1.0 - t).powi(6)),
        ("(2+θ)^1.5", |t| (2.0 + t).powf(1.5)),
        ("2^θ", f64::exp2),
        ("-θ*norm(-2)", |t| -2.0 * t),
    ]);
}

#[test]
fn series_of_exponentials_and_waves() {
    assert_coefficients(&[
        ("exp(-θ^2/4)", |t| (-t * t / 4.0).exp()),
        ("sin(1+θ)", |t| (1.0 + t).sin()),
        ("cos(θ/2)", |t| (t / 2.0).cos()),
        ("tan(θ/4)", |t| (t / 4.0).tan()),
        ("sinh(θ)", f64::sinh),
        ("cosh(θ)", f64::cosh),
        ("tanh(θ/2)", |t| (t / 2.0).tanh()),
        ("sinc(3+θ)", |t| (3.0 + t).sin() / (3.0 + t)),
    ]);
}

#[test]
fn series_of_inverse_functions() {
    assert_coefficients(&[
        ("sqrt(2+θ)", |t| (2.0 + t).sqrt()),
        ("log(2+θ)", |t| (2.0 + t).ln()),
        ("atan(θ/2)", |t| (t / 2.0).atan()),
        ("asin(θ/6)", |t| (t / 6.0).asin()),
        ("acos(θ/6)", |t| (t / 6.0).acos()),
    ]);
}

#[test]
fn series_on_each_side_of_a_corner() {
    assert_coefficients(&[
        ("abs(θ-1)", |t| (t - 1.0).abs()),
        ("max(θ,2)", |t| t.max(2.0)),
        ("min(θ,2)", |t| t.min(2.0)),
    ]);
}

#[test]
fn gegenbauer_coefficients() {
    let waves: [(u8, u16, Function); 4] = [
        (1, 5, |t| (5.0 * t).cos()),
        (2, 3, |t| (5.0 * t.cos().powi(3) - 3.0 * t.cos()) / 2.0),
        (3, 4, |t| (5.0 * t).sin() / (5.0 * t.sin())),
        (5, 2, |t| (6.0 * t.cos().powi(2) - 1.0) / 5.0),
    ];
    for (d, degree, wave) in waves {
        let expected = integral(PI, |t| t.exp() * wave(t) * t.sin().powi(i32::from(d) - 1));
        assert_spectrum("exp(angle(x,y)); sphere^n", zonal(d, degree), expected);
    }
}

#[test]
fn windowed_fourier_transforms() {
    for (d, frequency, window) in [(1, 1.5, 1), (3, 5.0, -1), (4, 2.5, 0)] {
        let width = 2f64.powi(window);
        let shift = (-(width * frequency).powi(2) / 4.0).exp();
        let expected = integral(6.0 * width, |r| {
            let weight = r.powi(i32::from(d) - 1) * (-(r / width).powi(2)).exp();
            (r - 0.5) * weight * (plane_waves(d, frequency * r) - shift)
        });
        let frequency = frequency.to_string();
        let wave = json!({ "frequency": frequency, "window": window, "reach": 6, "level": "1/2" });
        assert_spectrum("r; R^n", harmonic(d, json!({ "bessel": wave })), expected);
    }
}

/// The integral of cos 3θ is 0, and so is that of its Taylor polynomial about π/2. What is left is
/// Lagrange's remainder of order 16, with 2 * 3^16 as the bound on the derivative.
#[test]
fn an_enclosure_is_as_wide_as_the_remainder() {
    let bound = 2.0 * (1..=16).map(|k| 3.0 / f64::from(k)).product::<f64>();
    let remainder = bound * 2.0 * (PI / 2.0).powi(17) / 17.0;
    let enclosure = printed("1; sphere^1", zonal(1, 3), 0);
    let (low, high) = enclosure.trim_matches(['[', ']']).split_once(", ").unwrap();
    for (end, expected) in [(low, -remainder), (high, remainder)] {
        assert!((end.parse::<f64>().unwrap() / expected - 1.0).abs() < 0.1, "{enclosure}");
    }
}

/// A constant is orthogonal to every wave of positive degree.
#[test]
fn an_enclosure_holds_the_integral_however_coarse_the_tolerance() {
    for (d, degree) in [(1, 2), (1, 4), (2, 2), (3, 6)] {
        for tolerance in [8, 0, -10] {
            let enclosure = printed("1; sphere^n", zonal(d, degree), tolerance);
            let (low, high) = enclosure.split_once(", ").expect(&enclosure);
            assert!(low.starts_with("[-") && !high.starts_with('-'), "{enclosure}");
        }
    }
}

#[test]
fn exact_transforms_of_piecewise_polynomials() {
    let line = statement("1; R");
    let context = Context::new(&line.domain, &line.bindings);
    let profile = context.term(&f("max(0,2-t)^3-5*max(0,1/2-t)")).unwrap();
    let knots = ["1/2", "2"].map(|knot| knot.parse().unwrap());
    let (pieces, _) = pieces(&context, &profile, &knots).unwrap();
    let height = |t: f64| (2.0 - t).powi(3) - 5.0 * (0.5 - t).max(0.0);
    let s = Complex64::new(0.0, 1.5);
    for (d, multiple) in [(1, 2.0), (3, 2.0), (5, 2.0 / 3.0), (7, 2.0 / 15.0)] {
        let terms = transform(&pieces, d.into()).unwrap().0;
        let values = terms
            .iter()
            .map(|((a, n), c)| (s * a.to_f64().unwrap()).exp() * s.powi(*n) * c.to_f64().unwrap());
        let expected =
            integral(2.0, |t| height(t) * t.powi(i32::from(d) - 1) * plane_waves(d, s.im * t));
        let ratio = values.sum::<Complex64>() / (multiple * expected);
        assert!((ratio - 1.0).norm() < 1e-6, "in dimension {d}, the ratio is {ratio}");
    }
}
