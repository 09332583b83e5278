//! The command `kernel`, as a user meets it.

use kernelcert_tests::run;
use serde_json::json;

#[test]
fn a_proof_has_numbered_steps() {
    let run = run!("kernel", "exp(-r^1.5)", "--on", "R^n");
    assert_eq!(run.exit, 0);
    assert!(run.stdout.starts_with("proved: ") && run.stdout.contains("  1. "), "{}", run.stdout);
}

#[test]
fn a_refutation_has_its_witness_in_json() {
    let run = run!("kernel", "-r^a", "--on", "R", "--is", "cpd", "--let", "a in (0,3]", "--json");
    assert_eq!(run.exit, 1);
    let witness = json!({ "points": [["0"], ["1"], ["2"]], "weights": ["1", "-2", "1"], "let": { "a": "3" } });
    assert_eq!((&run.json()["verdict"], &run.json()["witness"]), (&json!("refuted"), &witness));
}

#[test]
fn certificates_verify() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernel.cert");
    for (formula, exit) in [("exp(-r)", 0), ("exp(-r^3)", 1)] {
        assert_eq!(run!("kernel", formula, "--on", "R^2", "--cert", &path).exit, exit);
        assert_eq!(run!("verify", &path).exit, exit);
    }
}

#[test]
fn a_refutation_shows_the_way_forward() {
    for (formula, domain, binding, proved) in [
        ("exp(-2*sin(pi*r)^2)", "R^2", "a=1", "semidefinite on R, for a = 1"),
        ("-r", "R^2", "a=1", "a weaker property: -r is conditionally positive"),
        ("sqrt(1+r^2)", "R^2", "a=1", "opposite sign: -sqrt(1+r^2) is conditionally positive"),
        ("exp(-angle(x,y)^2/4)", "sphere^2", "a=1", "for the angle: exp(-r^2/4) is positive"),
        ("exp(-r^a)", "R", "a in (0,3)", "for every a in (0,2]"),
        ("min(x,y)", "R", "a=1", "semidefinite on [0,inf)"),
    ] {
        let run = run!("kernel", formula, "--on", domain, "--let", binding, "--timeout", "600");
        let advice =
            run.stdout.split_once("Proved instead:").map(|parts| parts.1.replace(" + ", "+"));
        assert!(run.exit == 1 && advice.is_some_and(|a| a.contains(proved)), "{}", run.stdout);
    }
}

#[test]
fn an_undefined_formula_is_reported_with_the_point() {
    let run = run!("kernel", "exp(-r^2)*(x-y)/(x-y)", "--on", "R");
    assert_eq!(run.exit, 2);
    assert!(run.stderr.contains("undefined at x = 0, y = 0"), "{}", run.stderr);

    let run = run!("kernel", "1/(x+y)", "--on", "R", "--json");
    assert_eq!((run.exit, &run.json()["undefined"]["x"]), (1, &json!(["0"])));
}

#[test]
fn undecided_says_what_was_tried_and_writes_no_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernel.cert");
    let formula = "1/(1+x^2*y^2*1e-900)";
    let run = run!("kernel", formula, "--on", "[0,1]", "--timeout", "1", "--cert", &path, "--json");
    assert_eq!((run.exit, &run.json()["verdict"]), (3, &json!("undecided")));
    assert!(run.json()["searched"].is_array() && !path.exists());
}

#[test]
fn bad_questions_name_their_cause() {
    for (run, cause) in [
        (run!("kernel", "exp(-a*r)", "--on", "R"), "`a` has no value"),
        (run!("kernel", "e^(-r)", "--on", "R"), "write exp(t) for e^t"),
        (run!("kernel", "a", "--on", "R", "--let", "a=1", "--let", "a=2"), "bound twice"),
        (run!("kernel", "x*y", "--on", "R^2"), "one value for each coordinate"),
        (run!("kernel", "r", "--on", "R", "--is", "euclidean"), "a property of matrices"),
        (run!("kernel", "r", "--on", "R", "--timeout", "-1"), "positive number of seconds"),
        (run!("kernel", "r"), "--on"),
    ] {
        assert!(run.exit == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}
