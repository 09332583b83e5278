//! What the checker accepts, and the particular reason for each thing that it rejects.

use check::counterexample::{Counterexample, Symmetry};
use check::{Certificate, Evidence, Rejection, Statement, Theorem, Verdict};
use serde_json::{Value, json};

use crate::question;

fn counterexample(witness: Value, rest: Value) -> Counterexample {
    let mut object = json!({ "precision": 128, "witness": witness });
    object.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    serde_json::from_value(object).unwrap()
}

fn check(text: &str, witness: Value, rest: Value) -> Result<Theorem, Rejection> {
    let evidence = Evidence::Counterexample(counterexample(witness, rest));
    Theorem::check(Certificate { statement: Statement::Kernel(question(text)), evidence })
}

/// Points are parted by spaces, and their coordinates by commas.
fn listed(points: &str) -> Value {
    points.split_whitespace().map(|point| point.split(',').collect::<Value>()).collect()
}

fn points(points: &str, weights: &str) -> Value {
    let weights: Vec<_> = weights.split_whitespace().collect();
    json!({ "points": { "points": listed(points), "weights": weights } })
}

fn lattice(origin: &str, step: &str, axes: Value) -> Value {
    json!({ "lattice": { "origin": listed(origin)[0], "step": step, "axes": axes } })
}

#[track_caller]
fn accepts(text: &str, witness: Value, rest: Value, said: &str) {
    let theorem = check(text, witness, rest).unwrap();
    assert_eq!(theorem.verdict(), Verdict::Refuted);
    assert!(theorem.account().to_string().contains(said), "{}", theorem.account());
}

#[track_caller]
fn rejects_with(text: &str, witness: Value, rest: Value, reason: &str) {
    let rejection = check(text, witness, rest).expect_err("it is rejected");
    assert!(rejection.0.contains(reason), "{rejection}");
}

#[track_caller]
fn rejects(text: &str, witness: Value, reason: &str) {
    rejects_with(text, witness, json!({}), reason);
}

#[test]
fn forms_of_the_wrong_sign_refute() {
    let second = || points("0 1 2", "1 -2 1");
    accepts("-r^3; R; cpd", second(), json!({}), "-8, and cpd needs it >= 0 when the weights sum");
    accepts("-r^3; R; cpd", second(), json!({}), "Take the weights 1 at 0; -2 at 1; 1 at 2.");
    accepts("r^3; R; cnd", second(), json!({}), "is 8,");
    accepts("-r; R; psd", points("0 1", "1 1"), json!({}), "is -2,");
    accepts("1+x*y; R; pd", second(), json!({}), "is 0,");
    accepts("1+2*i*(x-y); R; psd", points("0 1", "1 0-1*i"), json!({}), "is -2,");
    accepts("1+x*y; [0,inf); infdiv", second(), json!({ "power": "1/64" }), "K^(1/64)");
    accepts("-r^a; R; cpd; a in (0,3]", second(), json!({ "let": { "a": "3" } }), "Let a = 3");
    accepts("-r^a; R; cpd; a=sqrt(9)", second(), json!({}), "is -8,");
}

#[test]
fn forms_of_the_right_sign_do_not() {
    let second = || points("0 1 2", "1 -2 1");
    rejects("-r^2; R; cpd", second(), "the form, 0, may be >= 0");
    rejects("r^2; R; cnd", second(), "the form, 0, may be <= 0");
    rejects("-r^3; R; cnd", second(), "the form, -8, may be <= 0");
    rejects("1+x*y; R; psd", second(), "the form, 0, may be >= 0");
    rejects("exp(-r); R; pd", second(), "may be > 0");
    rejects("1+2*i*(x-y); R; psd", points("0 1", "1 0+1*i"), "the form, 6,");
    // The form is 0, so its enclosure has numbers of both signs.
    rejects("exp(1)+x*y; R; psd", second(), "may be >= 0");
}

#[test]
fn weights_and_points_are_checked() {
    rejects("-r; R; cpd", points("0 1", "1 1"), "do not sum to 0");
    rejects("r; R; cnd", points("0 1", "1 1"), "do not sum to 0");
    rejects("-r; R; cpd", points("0 1", "1+1*i -1+1*i"), "do not sum to 0");
    rejects("exp(-r); R; pd", points("0 0/5", "1 -1"), "point 2 is listed twice");
    rejects("exp(-r); R; pd", points("0 1", "0 0"), "all weights are 0");
    rejects("exp(-r); R; pd", points("", ""), "all weights are 0");
    rejects("-r; R; psd", points("0 1", "1"), "each point needs one weight");
    rejects("min(x,y); (0,inf); psd", points("1 -1", "0 1"), "point 2 is not in (0,inf)");
    rejects("-r; sphere^1; psd", points("1,0 0.7,0.7", "1 1"), "point 2 is not in sphere^1");
    rejects("-r; R^2; psd", points("0,0,0 1,0,0", "1 1"), "point 1 is not in R^2");
    rejects("-r; R^n; psd", points("0 1,1", "1 1"), "differ in dimension");
    rejects("-1/r; R; psd", points("0 1", "1 1"), "the value is undefined");
}

#[test]
fn parameters_and_powers_are_checked() {
    let with = |text, rest, reason| rejects_with(text, points("0 1 2", "1 -2 1"), rest, reason);
    with("-r^a; R; cpd; a in (0,3)", json!({ "let": { "a": "3" } }), "a = 3 is outside (0,3)");
    with("-r^a; R; cpd; a in (0,3]", json!({}), "`a` is given no value");
    with("-r^a; R; cpd; a=1", json!({ "let": { "a": "3" } }), "`a` has no range");
    with("1+x*y; R; psd", json!({ "power": "1/64" }), "only infdiv is about powers");
    with("exp(-r); R; infdiv", json!({ "power": "-1" }), "the power is not positive");
    with("exp(-r); R; infdiv", json!({ "power": "0" }), "the power is not positive");
    with("1-r; R; infdiv", json!({ "power": "1/2" }), "values known to be >= 0");
}

#[test]
fn pairs_show_asymmetry_and_negative_values() {
    let (asymmetry, negative) =
        (|| json!({ "asymmetry": listed("0 2") }), || json!({ "negative": listed("0 2") }));
    accepts("x; R; cpd", asymmetry(), json!({}), "not Hermitian");
    accepts("x; R; cpd", asymmetry(), json!({}), "At x = 0 and y = 2, K(x,y) = 0 and K(y,x) = 2.");
    accepts("i*r; R; psd", asymmetry(), json!({}), "not Hermitian");
    accepts("cos(r); R; infdiv", negative(), json!({}), "-0.416147");
    accepts("2+i*(x-y); R; infdiv", negative(), json!({}), "only values >= 0");
    rejects("exp(i*(x-y)); R; psd", asymmetry(), "may be the conjugate");
    rejects("x; [0,1]; psd", asymmetry(), "point 2 is not in [0,1]");
    rejects("cos(r); R; psd", negative(), "only infdiv forbids values");
    rejects("x*y; [0,inf); infdiv", negative(), "may be >= 0");
    rejects("1-r; [0,1]; infdiv", negative(), "point 2 is not in [0,1]");
    rejects_with("cos(r); R; infdiv", negative(), json!({ "power": "2" }), "a power needs weights");
}

#[test]
fn lattices_stay_in_the_domain() {
    let line = |origin, step| lattice(origin, step, json!([[1, 1, 1]]));
    let leaves = "the lattice leaves the domain";
    accepts("-r; [0,2]; psd", line("0", "1"), json!({}), "lattice of 3 points");
    accepts("-r; R nonzero; psd", line("1", "1"), json!({}), "is -8,");
    accepts("-r; R nonzero; psd", line("-5", "2"), json!({}), "is -16,");
    accepts("r; {0..2}; cpd", lattice("0", "2", json!([[1, -1]])), json!({}), "is -4,");
    rejects("-r; [0,2); psd", line("0", "1"), leaves);
    rejects("-r; (0,2]; psd", line("0", "1"), leaves);
    rejects("-r; R nonzero; psd", line("-1", "1"), leaves);
    rejects("-r; {0..2}; psd", line("0", "1/2"), leaves);
    rejects("-r; sphere^1; psd", lattice("-1,0", "1", json!([[1, 1, 1], [1]])), leaves);
    // The first and the last corner are in the disc, but the other two are not.
    rejects("-r; ball^2; psd", lattice("-0.9,0", "0.9", json!([[1, 1], [1, 1]])), leaves);
    rejects("exp(-r); R; pd", lattice("0", "0", json!([[1, -1]])), "step of the lattice");
    rejects("exp(-r); R^2; pd", lattice("0,0", "1", json!([[1], [0, 0]])), "all weights are 0");
    rejects("-r; R^2; psd", lattice("0,0", "1", json!([[1, 1]])), "each coordinate needs an axis");
    rejects("-r; R; cpd", line("0", "1"), "do not sum to 0");
    rejects("x*y; R; psd", line("0", "1"), "a formula in x-y alone");
}

#[test]
fn symmetry_is_read_off_the_spelling() {
    for (text, symmetry) in [
        ("exp(-r)*norm(y-x)+dot(x-y,y-x)+sum((x-y)^2); R^2", Symmetry::Radial),
        ("angle(x,y)+dot(y,x); sphere^2", Symmetry::Radial),
        ("hamming(x,y)+norm1(x-y)+norminf(x-y)+r; R^2", Symmetry::Cubic),
        ("x[1]-y[1]; R^2", Symmetry::Stationary),
        ("norm(x[1]-y[1]); R^2", Symmetry::Stationary),
        ("sum((x-y)^3); R^2", Symmetry::Stationary),
        ("x[1]-y[2]; R^2", Symmetry::None),
        ("dot(x,y); ball^2", Symmetry::None),
        ("dot(x,x-y); sphere^2", Symmetry::None),
        ("hamming(x,2*y); R^2", Symmetry::None),
        ("norm(x); R^2", Symmetry::None),
        ("norm(x-1); R^2", Symmetry::None),
        ("norm1(x+y); R^2", Symmetry::None),
        ("sum(x^2); R^2", Symmetry::None),
        ("x[1]-x[1]; R^2", Symmetry::None),
    ] {
        assert_eq!(Symmetry::of(&question(&format!("{text}; psd"))), symmetry, "{text}");
    }
}

/// Adding 0·x[1] hides the symmetry, so that every pair of points is evaluated.
#[test]
fn merged_forms_equal_the_sum_over_all_pairs() {
    let mut rng = fastrand::Rng::with_seed(5);
    let formulas = ["1/(1+r^2)", "norm1(x-y)^3", "(x[1]-y[1]+2*(x[3]-y[3]))^2+i*(x[2]-y[2])"];
    for formula in formulas.into_iter().cycle().take(36) {
        let longest = rng.usize(2..=3);
        let mut axis =
            || (0..rng.usize(1..=longest)).map(|_| 2 * rng.i32(-4..4) + 1).collect::<Vec<_>>();
        let axes = [axis(), axis(), axis()];
        let (mut places, mut weights) = (String::new(), String::new());
        for (a, u) in axes[0].iter().enumerate() {
            for (b, v) in axes[1].iter().enumerate() {
                for (c, w) in axes[2].iter().enumerate() {
                    places += &format!("{a}/2,{b}/2,{c}/2 ");
                    weights += &format!("{} ", u * v * w);
                }
            }
        }
        let form = |suffix: &str, witness| {
            let statement = question(&format!("{formula}{suffix}; R^3; psd"));
            counterexample(witness, json!({})).form(&statement).unwrap().as_rational().cloned()
        };
        let plain = form("+0*x[1]", points(&places, &weights));
        assert!(plain.is_some());
        assert_eq!(form("", points(&places, &weights)), plain, "{formula} on {axes:?}");
        assert_eq!(form("", lattice("0,0,0", "1/2", json!(axes))), plain, "{formula} on {axes:?}");
    }
}

#[test]
fn work_is_bounded() {
    let many = |count: usize| (0..count).map(|k| format!("{k} ")).collect::<String>();
    rejects("-r; R; psd", points(&many(1001), &many(1001)), "past the limit of 1000");
    rejects(
        "-r; R; psd",
        points("0 1", &format!("1 {}", "9".repeat(3000))),
        "a weight is past the limit",
    );
    rejects("-r; R; psd", points("0 1e-3000", "1 1"), "a point is past the limit");
    let huge = (1..=400).map(|k| format!("{k}e3000 ")).collect::<String>();
    rejects("-r; R; psd", points(&huge, &many(400)), "past the limit on size");
    let precise = |bits: u32| json!({ "precision": bits });
    rejects_with("-r; R; psd", points("0 1", "1 1"), precise(u32::MAX), "the precision is past");
    rejects_with("-x*y; R; psd", points(&many(60), &many(60)), precise(16384), "limit on work");
    rejects("-r; R; psd", lattice("0", "1", json!([vec![1; 4097]])), "an axis is past the limit");
    let cube = |side: usize| lattice("0,0,0,0", "1", json!(vec![vec![1; side]; 4]));
    rejects("sum(x-y); R^4; psd", cube(60), "past the limit on offsets");
    let slab = lattice("0,0,0", "1", json!([vec![1; 400], vec![1; 400], vec![1; 4096]]));
    rejects("-r; R^3; psd", slab, "the lattice is past the limit on work");
}
