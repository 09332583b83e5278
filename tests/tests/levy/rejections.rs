//! Each side condition of the rules about laws, with its own rejection.

use check::{
    Certificate, Evidence, Statement, Theorem,
    law::{Atom, Form, Law, LawEvidence, LawStatement, Moments},
};
use kernelcert::law::{self, LawStatement::*};

use crate::{family, numbers};

#[track_caller]
fn assert_rejected(statement: LawStatement, evidence: LawEvidence, cause: &str) {
    let certificate =
        Certificate { statement: Statement::Law(statement), evidence: Evidence::Law(evidence) };
    let found = Theorem::check(certificate).expect_err(cause).0;
    assert!(found.contains(cause), "{cause}: {found}");
}

#[test]
fn series() {
    let masses = |text: &str| law::masses(text).unwrap();
    let root = |text, degree| Root { masses: masses(text), degree };
    let weights = |stated| Weights { masses: masses("1,1"), weights: numbers(stated) };
    for (statement, series, cause) in [
        (Divisible(masses("1,-1")), "", "a mass is negative"),
        (Divisible(masses("0,0")), "", "no mass is positive"),
        (Divisible(masses(&["1"; 257].join(","))), "", "masses are past the limit"),
        (Divisible(masses("1")), &["0"; 257].join(","), "series is past the limit"),
        (Divisible(masses("1,1e-10000")), "", "denominator is past the limit"),
        (Divisible(masses("1,1e10000")), "", "numerator is past the limit"),
        (Divisible(masses("1,1,...")), "1,-1/2", "outruns the known masses"),
        (Divisible(masses("1,1,1,...")), "1,-1/2", "weight 2 is wrong"),
        (Divisible(masses("1,1,0,...")), "1", "stop short"),
        (Divisible(masses("1,1")), "1", "nothing of the later masses"),
        (weights(""), "", "no weight is stated"),
        (weights("1,-1/2"), "1", "as long as the stated"),
        (weights("1,1/2"), "1,1/2", "weight 2 is wrong"),
        (root("1,2,1", 0), "1,0", "at least 1"),
        (root("1,2,1", 2), "1,-1", "term 2 of the root is wrong"),
        (root("1,2,2", 2), "1", "stops short"),
        (Hankel(Moments::Moments(numbers("0,1"))), "1", "another kind"),
    ] {
        assert_rejected(statement, LawEvidence::Series(numbers(series)), cause);
    }
}

fn evidence_of(statement: &LawStatement) -> LawEvidence {
    let Evidence::Law(evidence) = law::decide(statement).unwrap().certificate().evidence.clone()
    else {
        panic!()
    };
    evidence
}

#[test]
fn moments() {
    let cumulants = |text: &str| Hankel(Moments::Cumulants(numbers(text)));
    let (passed, failed) =
        (evidence_of(&cumulants("0,1,0,1")), evidence_of(&cumulants("0,1,0,-1")));
    assert_rejected(cumulants("0"), passed.clone(), "2 to 40");
    assert_rejected(cumulants(&["1"; 41].join(",")), passed.clone(), "2 to 40");
    assert_rejected(cumulants("0,1e400"), passed.clone(), "1024 bits");
    let growing = Hankel(Moments::Moments(numbers(&["1/3^600"; 40].join(","))));
    assert_rejected(growing, passed.clone(), "a cumulant is past the limit");
    assert_rejected(cumulants("0,1,0,-1"), passed, "row");
    assert_rejected(cumulants("0,1,0,1"), failed, "refutes nothing");
}

#[test]
fn triplets() {
    let atomic = |a: &[&str], drift, at, mass| Kernel {
        law: Law::Atomic {
            gaussian: a.iter().map(|row| numbers(row)).collect(),
            drift: numbers(drift),
            atoms: vec![Atom { at: numbers(at), mass: numbers(mass)[0].clone() }],
        },
        form: Form::Stationary,
    };
    for (statement, cause) in [
        (atomic(&[], "", "", "1"), "at least 1"),
        (atomic(&[], "0", "1,1", "1"), "another dimension"),
        (atomic(&[], "0,0", "0,0", "1"), "no mass at 0"),
        (atomic(&[], "0", "1", "-1"), "negative mass"),
        (atomic(&["1"], "0,0", "1,1", "1"), "2 by 2"),
        (atomic(&["1,0,0", "0,1,0"], "0,0", "1,1", "1"), "2 by 2"),
        (atomic(&["1,0", "0,1", "0,0"], "0,0", "1,1", "1"), "2 by 2"),
        (atomic(&["1,1", "0,1"], "0,0", "1,1", "1"), "not symmetric"),
        (atomic(&["-1"], "0", "1", "1"), "evidence about A"),
    ] {
        assert_rejected(statement, LawEvidence::Evident, cause);
    }
    let negative = evidence_of(&Hankel(Moments::Cumulants(numbers("0,-1"))));
    assert_rejected(
        atomic(&["-1"], "0", "1", "1"),
        negative.clone(),
        "A is not positive semidefinite",
    );
    assert_rejected(atomic(&[], "0", "1", "1"), negative, "evidence about A");
}

#[test]
fn families() {
    let additive = |name: &str, given: &str, on: &str| {
        let form = Form::Additive(on.to_owned().try_into().unwrap());
        Kernel { law: Law::Named(family(&format!("{name} {given}"))), form }
    };
    for (name, given, on, cause) in [
        ("binomial", "n=2", "[0,0]", "unknown"),
        ("gamma", "shape=1", "[0,0]", "needs `rate`"),
        ("gamma", "shape=1 rate=1 mu=0", "[0,0]", "another parameter"),
        ("gamma", "shape=1 rate=", "[0,0]", "one number"),
        ("gamma", "shape=0 rate=1", "[0,0]", "`shape` must be in (0,inf)"),
        ("gamma", "shape=1 rate=1", "[0,1/2]", "known finite only on (-inf,1)"),
        ("stable", "alpha=2.1 beta=0 sigma=1", "[0,0]", "`alpha` must be in (0,2)"),
        ("stable", "alpha=1 beta=1 sigma=1", "[0,1]", "known finite only"),
        ("isotropic_stable", "d=1.5 alpha=1 sigma=1", "[0,0]", "an integer"),
        ("nig", "alpha=1 beta=-1 delta=1", "[0,0]", "less than alpha"),
        ("meixner", "a=1 b=3.1416 d=1", "[0,0]", "less than pi"),
        ("cgmy", "C=1 G=2 M=2 Y=0", "[-1,1]", "known finite only on (-2,2)"),
        ("compound_poisson", "rate=1 sizes=1,2 probs=1", "[0,0]", "one length"),
        ("compound_poisson", "rate=1 sizes=1,2 probs=1,1", "[0,0]", "sum to 1"),
        ("compound_poisson", "rate=1 sizes=1,2 probs=2,-1", "[0,0]", "`probs` must be in [0,1]"),
    ] {
        assert_rejected(additive(name, given, on), LawEvidence::Evident, cause);
    }
    let Kernel { law, .. } = additive("poisson", "rate=1", "[0,0]") else { unreachable!() };
    let nothing = exact::Interval::open(exact::rational::integer(1), exact::rational::integer(1));
    assert_rejected(
        Kernel { law, form: Form::Additive(nothing) },
        LawEvidence::Evident,
        "domain is empty",
    );
    assert!(law::decide(&additive("gamma", "shape=1 rate=1", "(0,1/2)")).is_ok());
    assert!(law::decide(&additive("cgmy", "C=1 G=2 M=2 Y=0.1", "[-1,1]")).is_ok());
}
