//! Polynomials: ring laws, and signs against polynomials built from known roots.

use exact::polynomial::Polynomial;
use exact::rational::{integer, ratio};
use num_traits::Signed;
use proptest::prelude::*;

use crate::seeded;

fn polynomial() -> impl Strategy<Value = Polynomial> {
    prop::collection::vec(-9..9_i64, 0..6).prop_map(|c| Polynomial::from_integers(&c))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn operations_agree_with_values(p in polynomial(), q in polynomial(), x in -20..20) {
        let x = ratio(x, 3);
        prop_assert_eq!((&p - &q).at(&x), p.at(&x) - q.at(&x));
        prop_assert_eq!((&p * &q).at(&x), p.at(&x) * q.at(&x));
        prop_assert_eq!(p.scaled(&x).at(&x), p.at(&x) * &x);
        prop_assert_eq!((&p * &q).derivative(), p.derivative() * &q + q.derivative() * &p);
        match p.div_rem(&q) {
            Some((quotient, rest)) => prop_assert!(rest.degree() < q.degree() && quotient * q + rest == p),
            None => prop_assert!(q.is_zero()),
        }
    }

    /// All roots and ends are whole, so the halves between them show every sign.
    #[test]
    fn signs_match_those_between_the_roots(
        roots in prop::collection::vec(-2..=2_i64, 0..7),
        lead in prop::sample::select(vec![-2, 3]),
        low in prop::option::of(-3..=0),
        high in prop::option::of(1..=3),
    ) {
        let rootless = Polynomial::from_integers(&[lead, lead, lead]);
        let p = roots.iter().fold(rootless, |p, root| p * Polynomial::from_integers(&[-root, 1]));
        let values = Vec::from_iter((2 * low.unwrap_or(-4) + 1..2 * high.unwrap_or(4)).map(|k| p.at(&ratio(k, 2))));
        let (low, high) = (low.map(integer), high.map(integer));
        prop_assert_eq!(p.is_nonnegative_between(low.as_ref(), high.as_ref()), !values.iter().any(Signed::is_negative));
        prop_assert_eq!(p.is_positive_between(low.as_ref(), high.as_ref()), values.iter().all(Signed::is_positive));
    }
}

#[test]
fn an_empty_interval_proves_nothing() {
    let one = Polynomial::from_integers(&[1]);
    assert!(!one.is_nonnegative_between(Some(&integer(1)), Some(&integer(1))));
    assert!(Polynomial::default().is_nonnegative_between(None, None));
}

#[test]
fn only_roots_of_even_multiplicity_keep_the_sign() {
    let factor = |root: i64, times: u8| {
        (0..times).fold(Polynomial::from_integers(&[1]), |p, _| {
            p * Polynomial::from_integers(&[-root, 1])
        })
    };
    for (m, n) in (0..6).flat_map(|m| (0..6).map(move |n| (m, n))) {
        let (p, even) = (factor(0, m) * factor(1, n), m % 2 == 0 && n % 2 == 0);
        assert_eq!(p.is_nonnegative_between(None, None), even, "{m}, {n}");
        assert_eq!(p.is_positive_between(None, None), m + n == 0, "{m}, {n}");
        assert_eq!(p.is_positive_between(Some(&integer(0)), Some(&integer(1))), n % 2 == 0);
    }
}

#[test]
fn coefficients_end_at_the_degree() {
    let p = Polynomial::from_integers(&[5, 0, -2, 0]);
    assert_eq!((p.coefficients(), p.degree()), (&[5, 0, -2].map(integer)[..], Some(2)));
    assert!(!p.is_zero() && (&p - &p).is_zero() && (&p - &p).degree().is_none());
}
