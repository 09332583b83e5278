//! Kernels of the Hamming distance, decided by their spectrum.

use check::spectrum::SpectrumEvidence;
use check::{Certificate, Evidence, KernelStatement, Property, Statement, Theorem, Verdict};
use exact::rational::integer;

use crate::{assert_says, settle};

pub fn statement(formula: &str, on: &str, is: &str) -> KernelStatement {
    let (formula, domain) = (syntax::formula(formula).unwrap(), syntax::domain(on).unwrap());
    KernelStatement { formula, domain, property: is.parse().unwrap(), bindings: Default::default() }
}

fn decide(formula: &str, on: &str, is: &str) -> Option<Verdict> {
    search::spectrum::decide(&statement(formula, on, is)).map(|theorem| theorem.verdict())
}

#[test]
fn the_spectrum_agrees_with_the_gram_matrix() {
    let (mut rng, mut verdicts) = (fastrand::Rng::with_seed(1), [0, 0]);
    for _ in 0..300 {
        let (n, levels) = [(1, 4), (2, 2), (2, 3), (3, 2), (4, 2)][rng.usize(..5)];
        let mut value = rng.i32(1..40);
        let term = |j| {
            let term = format!("{value}*0^abs(hamming(x,y)-{j})");
            value = value * rng.i32(1..6) / 5 + rng.i32(0..2);
            term
        };
        let formula = (0..=n).map(term).collect::<Vec<_>>().join(" + ");
        let (on, is) = (format!("{{0..{}}}^{n}", levels - 1), Property::ALL[rng.usize(..5)].name());
        let gram = settle(&format!("gram = {{ formula = '{formula}', on = '{on}', is = '{is}' }}"));
        if let Some(verdict) = decide(&formula, &on, is) {
            assert_eq!(gram.verdict(), verdict.into(), "{gram}");
            verdicts[usize::from(verdict == Verdict::Proved)] += 1;
        }
    }
    assert!(
        verdicts[0] + verdicts[1] > 295 && verdicts.iter().all(|&count| count > 60),
        "{verdicts:?}"
    );
}

/// On two points the eigenvalues are φ(0) + φ(1) and φ(0) − φ(1).
#[test]
fn each_property_allows_its_own_signs() {
    for (first, second) in (-1..=1).flat_map(|a| (-1..=1).map(move |b| (a, b))) {
        let formula = format!("(({first}) + ({second}))/2 - ({second})*hamming(x,y)");
        for (is, holds) in [
            ("psd", first >= 0 && second >= 0),
            ("pd", first > 0 && second > 0),
            ("cpd", second >= 0),
            ("cnd", second <= 0),
        ] {
            let expected = if holds { Verdict::Proved } else { Verdict::Refuted };
            assert_eq!(decide(&formula, "{0,1}", is), Some(expected), "{formula} is {is}");
        }
    }
}

#[test]
fn known_kernels_are_decided() {
    for (formula, on, is, holds) in [
        ("(-0.6)^hamming(x,y)", "{0,1}^3", "psd", true),
        ("(-0.6)^hamming(x,y)", "{0..2}^3", "psd", false),
        ("(-0.5)^hamming(y,x)", "{0..2}^30", "psd", true),
        ("(-0.5)^hamming(y,x)", "{0..2}^30", "pd", false),
        ("exp(-hamming(x,y)^2/10)", "{0,1}^4", "psd", false),
        ("exp(-r)", "{0,1}^100", "pd", true),
        ("norm1(x-y)", "{0,1}^200", "cnd", true),
        ("dot(x-y,x-y)^2", "{0,1}^200", "cnd", false),
        ("prod(1 - abs(x-y)/dim)", "{0,1}^50", "infdiv", true),
        ("1 - sum((x-y)^2)/dim", "{0,1}^50", "infdiv", false),
        ("1/(1 + hamming(x,y))", "{0..3}^40", "infdiv", true),
        ("0^hamming(x,y)", "{0,1}^9", "infdiv", true),
        ("(1 - 1e-20)^hamming(x,y)", "{0,1}^64", "pd", true),
        ("(1 - 1e-20)^hamming(x,y)", "{0,1}^64", "infdiv", true),
        ("(1 + 1e-60)^hamming(x,y)", "{0,1}^8", "infdiv", false),
        ("max(0, 2 - hamming(x,y))", "{0,1}^2", "psd", true),
        ("max(0, 2 - hamming(x,y))", "{0,1}^n", "psd", false),
    ] {
        let expected = if holds { Verdict::Proved } else { Verdict::Refuted };
        assert_eq!(decide(formula, on, is), Some(expected), "{formula} on {on} is {is}");
    }
}

#[test]
fn each_side_condition_has_its_rejection() {
    let plain = SpectrumEvidence { dimension: 2, precision: 128, base: Vec::new() };
    let rejects = |statement, evidence: &SpectrumEvidence, reason| {
        let certificate = Certificate {
            statement: Statement::Kernel(statement),
            evidence: Evidence::Spectrum(evidence.clone()),
        };
        assert_says(Theorem::check(certificate).unwrap_err(), reason);
    };
    let unseen = "not seen to depend only on hamming";
    for (formula, on, is, reason) in [
        ("1", "R^2", "psd", "whole cube"),
        ("1", "{0,1}^2 nonzero", "psd", "whole cube"),
        ("1", "{0,1}^3", "psd", "dimension differs"),
        ("1", "{0,1}^n", "psd", "one n does not prove every n"),
        ("dot(x,y)", "{0,1}^2", "psd", unseen),
        ("r", "{0..2}^2", "psd", unseen),
        ("norm1(x-y)", "{0..2}^2", "psd", unseen),
        ("sum(abs(x-y))", "{0..2}^2", "psd", unseen),
        ("sum(x-y)", "{0,1}^2", "psd", unseen),
        ("dot(x-y,y-x)", "{0,1}^2", "psd", unseen),
        ("hamming(x,x)", "{0,1}^2", "psd", unseen),
        ("sum(abs(x-y)*norminf(abs(x-y)))", "{0,1}^2", "psd", unseen),
        ("sum(abs(x-y)*abs(x-y)[1])", "{0,1}^2", "psd", unseen),
        ("1/hamming(x,y)", "{0,1}^2", "psd", "at distance 0 the value is undefined"),
        ("i^hamming(x,y)", "{0,1}^2", "psd", "at distance 1 it is not real"),
        ("exp(1)", "{0,1}^2", "psd", "sign of eigenvalue 1 is not known"),
        ("2^(-hamming(x,y))", "{0,1}^2", "infdiv", "sign of eigenvalue 2 is not known"),
        ("(1-hamming(x,y))^2", "{0,1}^2", "infdiv", "when phi(1) = 0"),
        ("exp(1)*exp(-1) - 1", "{0,1}^2", "infdiv", "sign of a value is not known"),
    ] {
        rejects(statement(formula, on, is), &plain, reason);
    }
    let mut ranged = statement("a", "{0,1}^2", "psd");
    ranged.bindings.extend(syntax::binding("a in [0,1]"));
    rejects(ranged, &plain, "not a range");
    let one = |on| statement("1", on, "psd");
    rejects(
        one("{0,1}^2"),
        &SpectrumEvidence { precision: 1 << 20, ..plain.clone() },
        "precision is past",
    );
    rejects(one("{0,1}^n"), &SpectrumEvidence { dimension: 0, ..plain.clone() }, "at least 1");
    rejects(
        one("{0,1}^n"),
        &SpectrumEvidence { dimension: 10_000, ..plain.clone() },
        "limit on work",
    );

    let heavy = statement(&["matern(0.7,hamming(x,y))"; 20].join("+"), "{0,1}^n", "psd");
    let fine = SpectrumEvidence { dimension: 1000, precision: 16_384, ..plain.clone() };
    rejects(heavy, &fine, "the values are past the limit on work");

    let base =
        |factor: i32| SpectrumEvidence { base: vec![integer(factor).into()], ..plain.clone() };
    let powers = |formula| statement(formula, "{0,1}^2", "infdiv");
    rejects(one("{0,1}^2"), &base(2), "only `infdiv` takes a base");
    rejects(powers("6^(-hamming(x,y))"), &base(2), "not a product of powers");
    rejects(powers("6^(-hamming(x,y))"), &base(1), "integers above 1");
    rejects(powers("exp(-hamming(x,y))"), &base(2), "rational values");
    let long = SpectrumEvidence { base: vec![integer(2).into(); 257], ..plain.clone() };
    rejects(powers("2^(-hamming(x,y))"), &long, "limit of 256 integers");
}

#[test]
fn a_rejection_says_whether_more_bits_may_mend_it() {
    let is_imprecise = |formula| {
        let evidence = SpectrumEvidence { dimension: 1, precision: 64, base: Vec::new() };
        let statement = Statement::Kernel(statement(formula, "{0,1}", "psd"));
        let checked =
            Theorem::check(Certificate { statement, evidence: Evidence::Spectrum(evidence) });
        checked.unwrap_err().is_imprecise()
    };
    assert!(is_imprecise("1/(exp(1e-40) - 1 + hamming(x,y))"));
    assert!(!is_imprecise("1/hamming(x,y)"));
}
