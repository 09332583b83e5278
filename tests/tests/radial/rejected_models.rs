//! Each side condition of the models and of the rules that use them, with its rejection.

use check::derive::{Class, Derivation, Step};
use serde_json::{Value, json};

use crate::evidence::{
    damped_wave, geodesic, hats, radial, spectrum, square, triangle, triangle_root, wendland,
};
use crate::{f, model, statement};

const STRICT: Class = Class { strict: true, ..Class::PSD };

fn outcome(domain: &str, rule: Value) -> Result<Class, String> {
    let mut derivation =
        Derivation::new(&statement(&format!("1; {domain}; pd; a in [0,2]; b in [-2,-1]")));
    let step = Step { rule: serde_json::from_value(rule).unwrap(), from: Vec::new() };
    derivation.apply(&step).map_err(|obstacle| obstacle.reason.0)?;
    Ok(derivation.judgements()[0].class)
}

#[track_caller]
fn rejected_on(domain: &str, rule: Value, reason: &str) {
    let rejection = outcome(domain, rule).unwrap_err();
    assert!(rejection.contains(reason), "expected `{reason}`, got `{rejection}`");
}

#[track_caller]
fn rejected(model: Value, reason: &str) {
    rejected_on("R", radial(model, "1", "x"), reason);
}

#[track_caller]
fn gives(model: Value, class: Class) {
    assert_eq!(outcome("R", radial(model, "1", "x")), Ok(class));
}

#[test]
fn a_profile_is_real_and_continuous_between_its_knots() {
    rejected(hats("exp(-t)", "", 33, 0), "the dimension is not from 1 to 32");
    rejected(hats("exp(-t)*x", "", 1, 0), "not a real profile in t");
    rejected(hats("exp(-t)*s", "", 1, 0), "not a real profile in t");
    rejected(hats("exp(-t)*i", "", 1, 0), "not a real profile in t");
    rejected(hats("1/t", "", 1, 0), "never 0");
    rejected(hats("-0^t", "", 1, 0), "is continuous");
    rejected(hats("exp(-t)", "0", 1, 0), "not positive and increasing");
    rejected(hats("exp(-t)", "2 1", 1, 0), "not positive and increasing");
    rejected(hats("exp(-t)", &"1 ".repeat(33), 1, 0), "too many knots");
    rejected(hats("exp(-t)", "1e200", 1, 0), "limit of 512 bits");
    gives(hats("exp(-t)", "1e-150", 1, 0), STRICT);
    gives(hats("exp(-t)", "1.000000001", 1, 0), STRICT);
    rejected(hats("min(1,2-t)", "2", 1, 0), "may not be differentiable");
}

#[test]
fn mixtures_of_hats() {
    gives(triangle(), STRICT);
    gives(hats("max(0,1-t)+2", "1", 1, 0), STRICT);
    gives(hats("b*t", "", 1, 0), Class::CPD);
    gives(hats("max(0,1-t)-1/9", "1", 1, 0), Class::CPD);
    gives(hats("-t", "", 3, 0), Class::CPD);
    gives(hats("a*max(0,1-t)", "1", 1, 0), Class::PSD);
    gives(hats("exp(-a*t)", "", 1, 0), Class::PSD);
    rejected(hats("exp(-t)", "", 1, 33), "walk is too long");
    rejected(hats("-t^3", "", 1, 1), "the profile is not shown to be >= 0");
    rejected(hats("t", "", 1, 0), "its sign far out");
    rejected(hats("-b*t", "", 1, 0), "its sign far out");
    rejected(hats("max(0,min(1,2-t))", "1 2", 1, 0), "jumps at 1");
    rejected(hats("max(0,1-t)", "1", 2, 0), "jumps at 1");
    rejected(hats("max(0,1-t^2)", "1", 1, 0), "the highest derivative");
    rejected(hats("max(0,1-t)^2*(1+t/2)", "1", 4, 0), "jumps at 1");
}

#[test]
fn wendland_functions() {
    gives(wendland("max(0,1-t)^4*(4*t+1)", "1", 3, 1, "3"), STRICT);
    rejected(wendland("max(0,1-t)^4*(4*t+1)", "1", 4, 1, "3"), ">= 7/2");
    rejected(wendland("max(0,1-t)^1.49", "1", 2, 0, "1.49"), ">= 3/2");
    rejected(wendland("max(0,1-t)", "1", 2, 0, "2"), "do not reach that power");
    rejected(wendland("-max(0,1-t)", "1", 1, 0, "1"), ">= 0 at 0");
    rejected(wendland("max(0,1-t)", "1", 1, 0, "t"), "not a constant");
    rejected(wendland("max(0,1-t)", "1", 1, 33, "1"), "walk is too long");
    rejected(wendland("max(0,1-t)", "1", 1, 2, "1"), "jumps at 1");
    rejected(wendland("max(0,2-t)", "2", 1, 0, "1"), "single knot at 1");
    rejected(wendland("(1-t)^2", "1", 1, 0, "2"), "single knot at 1");
}

#[test]
fn self_convolutions() {
    gives(square("max(0,1-t)", 1, "1", triangle_root()), STRICT);
    rejected(
        square("-max(0,1-t)", 1, "-1", triangle_root()),
        "factor of the square is not positive",
    );
    rejected(square("-max(0,1-t)", 1, "1", triangle_root()), "not that square");
    rejected(square("max(0,1-t)", 3, "1", triangle_root()), "not that square");
    rejected(square("max(0,1-t)", 2, "1", triangle_root()), "not odd");
    rejected(square("max(0,1-t)^0.5", 1, "1", triangle_root()), "not polynomials that end with 0");
    rejected(square("abs(1-t)", 1, "1", triangle_root()), "not polynomials that end with 0");
    rejected(square("1-min(t,1)^255", 1, "1", triangle_root()), "past the limit on work");
    rejected(square("max(0,1-t)", 1, "1", json!([["0", 0, "1e5000"]])), "the root is too long");
    // Each of these terms counts for 73 bits, which leaves 32 of 2^14 for the factor.
    let long_root = || json!(vec![("7/2", 0, "5"); 224]);
    rejected(square("max(0,1-t)", 1, "2147483647", long_root()), "not that square");
    rejected(square("max(0,1-t)", 1, "2147483648", long_root()), "the root is too long");
}

#[test]
fn spectra_of_exponentials_and_gaussians() {
    let difference = "2*exp(-t^2)-exp(-t^2/2)";
    gives(spectrum(difference, "", 2, &["exp(t/4)"]), STRICT);
    rejected(spectrum(difference, "", 3, &["exp(t/4)"]), "start at or above 0");
    rejected(spectrum(difference, "", 2, &[]), "the spectrum is not shown to be >= 0");
    rejected(spectrum("-exp(-t)", "", 1, &["-1"]), "a weight is not shown to be positive");
    rejected(spectrum("exp(-t)", "", 1, &["1"; 33]), "too many weights");
    rejected(spectrum("exp(-t)", "1", 1, &[]), "allows no knots");
    rejected(spectrum("exp(t)", "", 1, &[]), "not a sum of polynomials times");
    rejected(spectrum("exp(-a*t)", "", 1, &[]), "not a sum of polynomials times");
    rejected(spectrum("exp(-t^3)", "", 1, &[]), "not a sum of polynomials times");
    rejected(spectrum("t*exp(-t^2)", "", 1, &[]), "not a sum of polynomials times");
    rejected(spectrum("(2+cos(t))*exp(-t)", "", 1, &[]), "not a sum of polynomials times");
    rejected(spectrum("t^33*exp(-t)", "", 1, &[]), "not a sum of polynomials times");
}

#[test]
fn a_spectrum_is_accepted_up_to_where_it_vanishes_at_the_origin() {
    for d in 1..=4 {
        for profile in ["(1-c*t)*exp(-t)", "(1-2*c*t^2)*exp(-t^2)"] {
            let with = |c: &str| spectrum(&profile.replace('c', &format!("{c}/{d}")), "", d, &[]);
            gives(with("1"), STRICT);
            rejected(with("1.01"), "the spectrum is not shown to be >= 0");
        }
    }
}

#[test]
fn a_spectrum_is_accepted_up_to_where_it_turns_negative_far_out() {
    for d in 1..=3 {
        gives(spectrum("(1+t)*exp(-t)", "", d, &[]), STRICT);
        for profile in ["(1+1.01*t)*exp(-t)", "(1+0.01*t^2)*exp(-t^2)"] {
            rejected(spectrum(profile, "", d, &[]), "the spectrum is not shown to be >= 0");
        }
    }
}

#[test]
fn named_models() {
    gives(damped_wave("a", "1", "0", 1), Class::PSD);
    gives(damped_wave("1", "1", "1", 3), STRICT);
    gives(damped_wave("2", "1", "-2/11", 3), STRICT);
    gives(damped_wave("2.42", "1", "0", 4), STRICT);
    for (a, b, k, d) in [
        ("1", "1", "1.01", 1),
        ("1", "1", "-1.01", 1),
        ("0.99", "-1", "0", 2),
        ("1", "1", "0.99", 3),
        ("2", "1", "-0.19", 3),
        ("1", "1", "1", 4),
        ("2.41", "1", "0", 4),
        ("0", "1", "0", 2),
    ] {
        rejected(damped_wave(a, b, k, d), "the damping is not shown to be enough");
    }
    rejected(model("sinc(t)", "", 4, json!("sinc")), "only up to dimension 3");
    rejected(model("-sinc(t)", "", 3, json!("sinc")), ">= 0 at 0");
    rejected(model("cos(t)", "", 3, json!("sinc")), "not that of the model");
    rejected(model("max(0,1-t)", "1", 3, json!("circular")), "only up to dimension 2");
    rejected(model("max(0,1-t)", "1", 2, json!("circular")), "not that of the model");
    rejected(model("max(0,1-t)", "1", 2, json!("bohman")), "only on the line");
    rejected(model("max(0,1-t^2)", "1", 1, json!("bohman")), "not that of the model");
}

#[test]
fn a_model_meets_a_distance_of_its_dimension() {
    rejected_on("R^2", radial(triangle(), "1", "x"), "dimension 1 at most");
    rejected_on("R^n", radial(triangle(), "1", "x"), "dimension 1 at most");
    rejected_on("R", radial(triangle(), "a", "x"), "not shown to be positive");
    rejected_on("R", radial(triangle(), "x", "x"), "not a real constant");
    rejected_on("R", radial(triangle(), "1", "i*x"), "not real");
    assert_eq!(outcome("R^2", radial(triangle(), "1", "x[1]")), Ok(Class::PSD));
    let on_line =
        |model: Value| json!({ "on-line": { "model": model, "scale": "1", "feature": "x" } });
    assert_eq!(outcome("R^n", on_line(triangle())), Ok(Class::PSD));
    rejected_on("R", on_line(hats("exp(-t)", "", 0, 0)), "the dimension is not from 1 to 32");
}

#[test]
fn spheres() {
    assert_eq!(outcome("sphere^1", geodesic(triangle(), "1/pi")), Ok(Class::PSD));
    rejected_on("sphere^1", geodesic(triangle(), "0.318"), "constant from the angle pi on");
    rejected_on(
        "sphere^1",
        geodesic(hats("exp(-t)", "", 1, 0), "1"),
        "constant from the angle pi on",
    );
    rejected_on("sphere^2", geodesic(hats("max(0,1-t)^2", "1", 2, 0), "1"), "in dimension 3");
    rejected_on("sphere^3", geodesic(hats("max(0,1-t)^2", "1", 2, 0), "1"), "in dimension 3");
    rejected_on("sphere^n", geodesic(triangle(), "1"), "not a sphere of one dimension");
    rejected_on("ball^2", geodesic(triangle(), "1"), "not a sphere of one dimension");

    let gegenbauer = |polynomial: &str| json!({ "gegenbauer": f(polynomial) });
    assert_eq!(outcome("sphere^2", gegenbauer("t^2-1/3")), Ok(Class::PSD));
    assert_eq!(outcome("sphere^3", gegenbauer("t^2-1/3")), Ok(Class::CPD));
    rejected_on("sphere^2", gegenbauer("t^3-0.61*t"), "coefficient of degree 1");
    rejected_on("sphere^2", gegenbauer("abs(t)"), "not a polynomial");
    rejected_on("sphere^2", gegenbauer("t^65"), "not a polynomial");
    rejected_on("ball^2", gegenbauer("t"), "not a sphere of one dimension");
}
