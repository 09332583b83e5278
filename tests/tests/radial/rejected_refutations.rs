//! Each side condition of the refutations by a threshold and by a wave, with its rejection.

use check::Verdict;
use serde_json::{Value, json};

use crate::check;
use crate::evidence::{bessel, threshold, wendland, zonal};

fn outcome(text: &str, evidence: Value) -> Result<Verdict, String> {
    let theorem = check(text, serde_json::from_value(evidence).unwrap());
    theorem.map(|theorem| theorem.verdict()).map_err(|rejection| rejection.0)
}

#[track_caller]
fn rejected(text: &str, evidence: Value, reason: &str) {
    let rejection = outcome(text, evidence).unwrap_err();
    assert!(rejection.contains(reason), "expected `{reason}`, got `{rejection}`");
}

#[test]
fn a_threshold_refutes_only_on_its_exact_domain() {
    let triangle = |d| threshold(wendland("max(0,1-t)", "1", d, 0, "1"), "1");
    assert_eq!(outcome("max(0,1-r); (0,inf)^2", triangle(2)), Ok(Verdict::Refuted));
    rejected("max(0,1-r); [0,0.1]^2", triangle(2), "the domain is bounded");
    rejected("max(0,1-r); {0,1}^2", triangle(2), "the domain is bounded");
    rejected("max(0,1-r); sphere^2", triangle(2), "the domain is bounded");
    rejected("max(0,1-r); R", triangle(2), "no dimension 2");
    rejected("max(0,1-r); R^2", triangle(1), "not shown to be between 0 and 1");
    rejected("max(0,1-r)^2; R^2", triangle(2), "another kernel");
    rejected("max(0,1-abs(x[1]-y[1])); R^2", triangle(2), "another kernel");
    rejected(
        "max(0,1-r)^2; R^2",
        threshold(wendland("max(0,1-t)^2", "1", 2, 0, "1"), "1"),
        "that power",
    );
    rejected("1; R^2", threshold(wendland("1", "1", 2, 0, "1"), "1"), "may be constant");
    rejected(
        "1; R^2",
        threshold(wendland("max(0,1-t)", "1", 2, 0, "1"), "0"),
        "scale is not shown to be positive",
    );

    let mut evidence = threshold(wendland("max(0,1-t)^a", "1", 2, 0, "a"), "1");
    rejected("max(0,1-r)^a; R^2; psd; a in (1,2)", evidence.clone(), "given no value");
    evidence["threshold"]["let"] = json!({ "a": "1" });
    rejected("max(0,1-r)^a; R^2; psd; a in [2,3]", evidence.clone(), "outside [2,3]");
    evidence["threshold"]["model"]["criterion"] = json!("circular");
    rejected("max(0,1-r)^a; R^2; psd; a in [1,2]", evidence, "only a Wendland model");
}

#[test]
fn a_bessel_wave_needs_a_kernel_of_the_distance_on_an_unbounded_domain() {
    let (parabola, not_radial) = ("max(0,1-r^2)", "not one of the distance");
    let on = |rest: &str| format!("{parabola}; {rest}");
    assert_eq!(outcome(&on("R"), bessel(1, "6", 5)), Ok(Verdict::Refuted));
    assert_eq!(outcome(&on("R; cnd"), bessel(1, "2", 5)), Ok(Verdict::Refuted));
    rejected(&on("R"), bessel(1, "2", 5), "may be >= 0");
    rejected(&on("R; cnd"), bessel(1, "6", 5), "may be <= 0");
    // So short a reach leaves a tail that outweighs the integral.
    rejected(&on("R"), bessel(1, "6", 2), "may be >= 0");
    rejected(&on("R"), bessel(1, "6", 1), "the reach is too short");
    rejected("exp(-r^2); R^n", bessel(7, "1", 3), "may be >= 0");
    rejected("exp(-r^2); R^n", bessel(8, "1", 3), "the reach is too short");
    rejected(&on("R"), bessel(1, "0", 5), "the frequency is not positive");
    rejected(&on("R"), bessel(1, "1e6", 5), "past the limit");
    rejected(&on("[0,0.1]"), bessel(1, "6", 5), not_radial);
    rejected(&on("R"), bessel(2, "6", 5), not_radial);
    rejected(&on("R"), bessel(0, "6", 5), not_radial);
    rejected(&on("sphere^2"), bessel(1, "6", 5), "does not live on a sphere");
    rejected("x*y; R", bessel(1, "6", 5), not_radial);
    rejected("i*r; R", bessel(1, "6", 5), not_radial);
    rejected("norm1(x-y); R^2", bessel(1, "6", 5), not_radial);
    rejected("1/r; R", bessel(1, "6", 5), "does not converge");
}

#[test]
fn a_gegenbauer_wave_needs_a_sphere_that_holds_it() {
    assert_eq!(outcome("-dot(x,y); sphere^2", zonal(2, 1)), Ok(Verdict::Refuted));
    assert_eq!(outcome("-dot(x,y); sphere^2; cpd", zonal(2, 1)), Ok(Verdict::Refuted));
    assert_eq!(outcome("dot(x,y)-1; sphere^2", zonal(1, 0)), Ok(Verdict::Refuted));
    rejected("dot(x,y)-1; sphere^2; cpd", zonal(2, 0), "degree 0 says nothing");
    rejected("1-dot(x,y); sphere^2; cnd", zonal(2, 0), "degree 0 says nothing");
    rejected("dot(x,y); sphere^2", zonal(2, 1), "may be >= 0");
    rejected("dot(x,y)^2-1/3; sphere^2", zonal(3, 0), "not one of the distance");
    rejected("-r; R^2", zonal(2, 0), "lives on a sphere");
    rejected("dot(x,y); sphere^2", zonal(2, 200), "past the limit of 600 radians");
}
