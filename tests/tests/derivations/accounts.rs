//! What each rule concludes, and how an account words it and cites for it.

use check::{
    Certificate, Evidence, Statement, Theorem,
    derive::{KnownProfile, Rule::*, Step},
    term::Variable::{S, T, Z},
};

use crate::steps::{at, chain, joined, linear, number, square, step};
use crate::{f, statement};

fn accounts(cases: Vec<(&str, Vec<Step>)>) -> String {
    let account = |(line, steps): (&str, Vec<Step>)| {
        let (statement, evidence) =
            (Statement::Kernel(statement(line)), Evidence::Derivation(steps));
        let theorem = Theorem::check(Certificate { statement, evidence });
        format!("{line}\n{}\n", theorem.expect(line).account())
    };
    cases.into_iter().map(account).collect()
}

#[test]
fn features_and_closure() {
    let mismatch = Mismatch { ratio: f("1/2"), coordinate: Some(1) };
    let cases = vec![
        ("r^2 | R | cnd", chain([square()])),
        ("-r^2 | R | cpd", chain([square()])),
        ("-x*y | R | cnd", chain([linear()])),
        ("x+y | R | cpd", chain([Additive(f("x"))])),
        ("-b | R | psd | b in [-1,0]", chain([Constant(f("-b"))])),
        ("1+x*y | R | psd", joined([Constant(f("1")), linear()], Sum(vec![f("1"), f("1")]))),
        ("1+2*x*y | R | psd", joined([Constant(f("1")), linear()], Sum(vec![f("1"), f("2")]))),
        ("dot(x,y)^2 | R^n | psd", chain([linear(), SumCoordinates, Power(f("2"))])),
        ("0.5^hamming(x,y) | {0,1}^n | pd", chain([Categorical(vec![f("1/2")])])),
        ("0.5^hamming(x[2],y[2]) | {0,1}^2 | infdiv", chain([mismatch])),
    ];
    insta::assert_snapshot!(accounts(cases));
}

#[test]
fn between_cpd_and_psd() {
    let shifted = joined([square(), Additive(f("-1/2"))], Sum(vec![f("1"), f("1")]));
    let cases = vec![
        ("exp(-r^2) | R | pd", chain([square(), Exp])),
        ("r | R | cnd", chain([square(), CndPower(f("1/2"))])),
        ("log(1+r^2) | R | cnd", [shifted, vec![step(CndLog, &[2])]].concat()),
        ("(x-2)*(y-2) | R | psd", chain([linear(), Centre(number("2"))])),
        ("x*y | [-1,1] | psd", chain([linear(), Bound(number("1"))])),
        ("r^2 | R | cnd", chain([square(), Bound(number("2"))])),
        ("i*(x-y) | R | cpd", chain([Additive(f("i*x")), Bound(number("2"))])),
    ];
    insta::assert_snapshot!(accounts(cases));
}

#[test]
fn profiles() {
    let known = |profile| chain([Known(profile)]);
    let cumulant = Cumulant { feature: f("x"), profile: f("t^2") };
    let cases = vec![
        ("matern(2,r) | R | psd", at(known(KnownProfile::Matern(f("2"))), square(), T)),
        ("matern(1/3,r^2) | R | psd", at(known(KnownProfile::RoughMatern(f("1/3"))), square(), T)),
        ("1/cosh(r) | R | pd", at(known(KnownProfile::Sech), square(), T)),
        (
            "atan(sqrt(x+y))/sqrt(x+y) | (0,inf) | psd",
            at(known(KnownProfile::Atan), Additive(f("-x")), T),
        ),
        ("sinh(x*y) | R | psd", at(known(KnownProfile::Sinh), linear(), Z)),
        (
            "1+x*y | (-1,1) | psd",
            at(chain([Constant(f("1")), Integrate(S, f("1+s"))]), linear(), S),
        ),
        ("(x+y)^2 | (0,1) | cpd", chain([Constant(f("2")), cumulant])),
    ];
    insta::assert_snapshot!(accounts(cases));
}

#[test]
fn bernoulli_polynomials() {
    let of_order = |order| chain([Bernoulli { feature: f("x"), order }]);
    let cases = vec![
        ("r^2-r+1/6 | [0,1] | psd", of_order(1)),
        ("1/30-r^2+2*r^3-r^4 | [0,1] | psd", of_order(2)),
        ("r^6-3*r^5+5/2*r^4-r^2/2+1/42 | [0,1] | psd", of_order(3)),
    ];
    insta::assert_snapshot!(accounts(cases));
}
