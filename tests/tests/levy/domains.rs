//! Where the checker takes the cumulant of each named law to be finite.

use exact::Interval;

use crate::family;

#[track_caller]
fn assert_domains(table: &[(&str, &str)]) {
    for &(text, domain) in table {
        let expected = Interval::try_from(domain.to_owned()).unwrap();
        assert_eq!(family(text).cumulant_domain(), Ok(expected), "{text}");
    }
}

#[test]
fn rational_ends_are_exact() {
    assert_domains(&[
        ("gaussian sigma=0", "(-inf,inf)"),
        ("compound_poisson rate=1 sizes=-1,2 probs=1/3,2/3", "(-inf,inf)"),
        ("gamma shape=2 rate=3", "(-inf,3)"),
        ("laplace mu=1 b=3", "(-1/3,1/3)"),
        ("logistic b=4", "(-1/4,1/4)"),
        ("gumbel b=5", "(-inf,1/5)"),
        ("variance_gamma sigma=3 kappa=1/8 theta=5", "(-2,8/9)"),
        ("cauchy c=1", "[0,0]"),
        ("stable alpha=1.5 beta=1 sigma=1", "(-inf,0]"),
        ("stable alpha=1.5 beta=-1 sigma=1", "[0,inf)"),
        ("stable alpha=1.5 beta=0.9 sigma=1", "[0,0]"),
        ("isotropic_stable d=2 alpha=1 sigma=1", "[0,0]"),
        ("inverse_gaussian delta=1 g=3", "(-inf,9/2]"),
        ("nig alpha=7 beta=2 delta=1", "[-9,5]"),
        ("cgmy C=1 G=2 M=3 Y=0.5", "[-2,3]"),
        ("cgmy C=1 G=2 M=3 Y=0", "(-2,3)"),
        ("tempered_stable C=1 M=3 Y=0.5", "(-inf,3]"),
        ("kou sigma=1 rate=1 p=0.5 eta_plus=2 eta_minus=3", "(-3,2)"),
        ("kou sigma=1 rate=1 p=1 eta_plus=2 eta_minus=3", "(-inf,2)"),
        ("kou sigma=1 rate=1 p=0 eta_plus=2 eta_minus=3", "(-3,inf)"),
    ]);
}

/// The ends come from log 4 = 1.3862943611198…, √2 = 1.4142135623730… and π = 3.1415926535897….
#[test]
fn irrational_ends_are_rounded_inwards() {
    assert_domains(&[
        ("negative_binomial k=2 p=3/4", "(-inf,1.386294361119)"),
        ("variance_gamma sigma=1 kappa=1 theta=0", "(-1.414213562373,1.414213562373)"),
        ("meixner a=5 b=2 d=1", "(-1.0283185307178,0.2283185307178)"),
        ("hyperbolic_secant b=5", "(-0.3141592653589,0.3141592653589)"),
    ]);
}
