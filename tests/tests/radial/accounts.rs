//! How an account words each criterion and each refutation, and what it cites.

use serde_json::{Value, json};

use crate::evidence::{
    bessel, damped_wave, geodesic, hats, radial, spectrum, square, threshold, triangle,
    triangle_root, wendland, zonal,
};
use crate::{check, f, model};

const WENDLAND: &str = "max(0,1-t)^4*(4*t+1)";

fn accounts(cases: Vec<(&str, Value)>) -> String {
    let account = |(text, evidence): (&str, Value)| {
        let theorem = check(text, serde_json::from_value(evidence).unwrap());
        format!("{text}\n{}\n", theorem.expect(text).account())
    };
    cases.into_iter().map(account).collect()
}

fn by_rule(rule: Value) -> Value {
    json!({ "derivation": [{ "rule": rule }] })
}

#[test]
fn criteria() {
    let by = |model| by_rule(radial(model, "1", "x"));
    // The angle is defined once the inner product is bounded.
    let by_angle = json!({ "derivation": [
        { "rule": { "gegenbauer": "t" } },
        { "rule": { "bound": "1" }, "from": [0] },
        { "rule": geodesic(triangle(), "1") },
    ] });
    let cases = vec![
        ("max(0,1-r); R; pd", by(triangle())),
        ("max(0,1-r)^4*(4*r+1); R^3", by(hats(WENDLAND, "1", 3, 1))),
        ("max(0,1-r)^2; R^3", by(wendland("max(0,1-t)^2", "1", 3, 0, "2"))),
        ("max(0,1-r)^4*(4*r+1); R^3", by(wendland(WENDLAND, "1", 3, 1, "3"))),
        ("max(0,1-r); R", by(square("max(0,1-t)", 1, "1", triangle_root()))),
        ("(1-r)*exp(-r); R", by(spectrum("(1-t)*exp(-t)", "", 1, &[]))),
        ("exp(-r)*cos(r); R^2", by(damped_wave("1", "1", "0", 2))),
        ("sinc(r); R^3; pd", by(model("sinc(t)", "", 3, json!("sinc")))),
        ("max(0,1-angle(x,y)); sphere^1", by_angle),
        ("dot(x,y)^2-1/3; sphere^2", by_rule(json!({ "gegenbauer": f("t^2-1/3") }))),
    ];
    insta::assert_snapshot!(accounts(cases));
}

#[test]
fn refutations() {
    let cases = vec![
        ("max(0,1-r); R^2", threshold(wendland("max(0,1-t)", "1", 2, 0, "1"), "1")),
        ("max(0,1-r)^4*(4*r+1); R^4", threshold(wendland(WENDLAND, "1", 4, 1, "3"), "1")),
        ("exp(-r^2); R; cnd", bessel(1, "1", 5)),
        ("-dot(x,y); sphere^2", zonal(2, 1)),
    ];
    insta::assert_snapshot!(accounts(cases));
}
