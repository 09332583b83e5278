//! Identities are proved by one normal form, and refuted only inside their scope.

use check::identity::{IdentityEvidence, IdentityStatement};
use check::{Account, Certificate, Evidence, Statement, Theorem, Verdict};
use exact::rational::integer;

use crate::formulas::parse;
use crate::setting::statement;

/// The sides, with ` = ` between them, on the positive numbers and for a in [1,2] and b = 3.
fn identity(sides: &str) -> IdentityStatement {
    let scope = statement("1 | (0,inf) | psd | a in [1,2]; b=3");
    IdentityStatement {
        sides: sides.split(" = ").map(parse).collect(),
        domain: scope.domain,
        bindings: scope.bindings,
        definitions: Default::default(),
    }
}

fn check(sides: &str, evidence: IdentityEvidence) -> Result<Account, String> {
    let (statement, evidence) =
        (Statement::Identity(identity(sides)), Evidence::Identity(evidence));
    let theorem = Theorem::check(Certificate { statement, evidence });
    theorem.map(|theorem| theorem.account().clone()).map_err(|rejection| rejection.to_string())
}

#[test]
fn every_side_must_equal_the_first() {
    let sides = "b*x + b = 3*(1 + x) = (x + 2)^2 - x^2 - x - 1";
    assert_eq!(
        identity(sides).to_string(),
        format!("{sides} on (0,inf), for every a in [1,2], for b = 3")
    );
    let account = check(sides, IdentityEvidence::NormalForm).unwrap();
    assert_eq!(account.verdict, Verdict::Proved);
    assert!(account.steps[1].ends_with("has the same normal form."), "{account}");
    assert!(account.steps[2].ends_with("cancels to 0."), "{account}");

    let long = format!("{0} = {0}", ["x"; 1025].join("+"));
    for (sides, reason) in [
        ("x", "an identity needs two sides"),
        ("x = x = y", "side 3 is not shown to equal side 1"),
        ("x = a*x", "side 2 is not shown to equal side 1"),
        ("1 = (x - 1)/(x - 1)", "it is not shown that x - 1 is never 0"),
        (&long, "the formulas are past 4096 symbols"),
    ] {
        assert_eq!(check(sides, IdentityEvidence::NormalForm).unwrap_err(), reason);
    }
}

#[test]
fn sides_must_differ_at_values_in_their_ranges() {
    let verdict = |values: &[(&str, i32)]| {
        let points = vec![vec![integer(1).into()]];
        let values = values.iter().map(|&(name, at)| (name.into(), integer(at).into())).collect();
        let evidence = IdentityEvidence::Differ { points, values, precision: 64 };
        check("a*b*x = 3*x", evidence).map(|account| account.verdict)
    };
    let (agree, outside) = ("the sides agree at the points", "`a` needs a value in its range");
    assert_eq!(verdict(&[("a", 2)]), Ok(Verdict::Refuted));
    assert_eq!(verdict(&[("a", 1)]).unwrap_err(), agree);
    assert_eq!(verdict(&[("a", 1), ("b", 4)]).unwrap_err(), agree);
    assert_eq!(verdict(&[("a", 3)]).unwrap_err(), outside);
    assert_eq!(verdict(&[]).unwrap_err(), outside);
}
