//! Intervals, against their members.

use exact::rational::{integer, ratio};
use exact::{End, Interval, Rational};
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use crate::seeded;

fn read(text: &str) -> Interval {
    Interval::try_from(text.to_owned()).unwrap()
}

/// Intervals with whole ends from −2 to 2, or none. Some are empty.
fn interval() -> impl Strategy<Value = Interval> {
    let end = || {
        let finite =
            (-2..=2, any::<bool>()).prop_map(|(at, closed)| End { at: integer(at), closed });
        prop::option::weighted(0.8, finite)
    };
    (end(), end()).prop_map(|(low, high)| Interval { low, high })
}

/// The halves from −3 to 3 that are in the interval, which tell such intervals apart.
fn members(interval: &Interval) -> Vec<Rational> {
    let is_member = |x: &Rational| {
        interval.low.iter().all(|end| end.at < *x || (end.closed && end.at == *x))
            && interval.high.iter().all(|end| *x < end.at || (end.closed && end.at == *x))
    };
    (-6..=6).map(|k| ratio(k, 2)).filter(is_member).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn relations_and_set_operations_follow_the_members(a in interval(), b in interval()) {
        let (xs, ys) = (members(&a), members(&b));
        prop_assert_eq!(a.is_empty(), xs.is_empty());
        let common = Vec::from_iter(xs.iter().filter(|x| ys.contains(x)).cloned());
        prop_assert_eq!(&members(&a.meet(&b)), &common);
        prop_assert!(xs.iter().all(|x| b.contains(x) == ys.contains(x)));
        if !xs.is_empty() && !ys.is_empty() {
            prop_assert_eq!(a.within(&b), xs == common);
            prop_assert_eq!(a.is_positive(), xs.iter().all(Signed::is_positive));
            prop_assert_eq!(a.is_nonnegative(), !xs.iter().any(Signed::is_negative));
            let (hull, both) = (members(&a.hull(&b)), || xs.iter().chain(&ys));
            prop_assert_eq!((hull.first(), hull.last()), (both().min(), both().max()));
            prop_assert_eq!(read(&String::from(a.clone())), a);
        }
    }

    #[test]
    fn arithmetic_holds_the_results_of_the_members(a in interval(), b in interval()) {
        let (sum, product, ys) = (&a + &b, &a * &b, members(&b));
        for x in members(&a) {
            prop_assert!((-&a).contains(&-&x) && a.abs().contains(&x.abs()));
            prop_assert!(x.is_zero() || a.recip().contains(&x.recip()));
            prop_assert!(ys.iter().all(|y| sum.contains(&(&x + y)) && product.contains(&(&x * y))));
        }
    }
}

#[test]
fn an_end_is_closed_just_if_it_is_reached() {
    for (a, b, sum, product) in [
        ("[2,3]", "(4,5]", "(6,8]", "(8,15]"),
        ("[0,3)", "(4,inf)", "(4,inf)", "[0,inf)"),
        ("(0,3]", "[-5,-4)", "(-5,-1)", "[-15,0)"),
        ("[-2,3)", "[-5,1/2]", "[-7,3.5)", "(-15,10]"),
        ("[0,0]", "(-inf,inf)", "(-inf,inf)", "[0,0]"),
    ] {
        let (a, b) = (read(a), read(b));
        assert_eq!([&a + &b, &a * &b].map(String::from), [sum, product]);
    }
    for (a, sizes, reciprocals) in [
        ("(2,4]", "(2,4]", "[1/4,0.5)"),
        ("(-inf,-3]", "[3,inf)", "[-1/3,0)"),
        ("[0,3)", "[0,3)", "(1/3,inf)"),
        ("(-3,1]", "[0,3)", "(-inf,inf)"),
    ] {
        assert_eq!([read(a).abs(), read(a).recip()], [read(sizes), read(reciprocals)]);
    }
}

#[test]
fn constructors_agree_with_the_notation() {
    let built = [
        Interval::closed(integer(1), integer(2)),
        Interval::open(integer(1), integer(2)),
        Interval::point(ratio(1, 3)),
        Interval::nonnegative(),
        Interval::positive(),
        Interval::ALL,
    ];
    let written = ["[1, 2]", "(+1,2e0)", "[1/3,2/6]", "[0,+inf)", "(0,inf)", "(-inf,inf)"];
    assert_eq!(built, written.map(read));
}

#[test]
fn a_bad_interval_is_refused_with_its_cause() {
    for (text, cause) in [
        ("0,1", "an interval is written like (0,inf) or [1/2,1]"),
        ("(0;1)", "an interval is written like (0,inf) or [1/2,1]"),
        ("[-inf,0)", "an infinite end takes a round bracket"),
        ("(0,inf]", "an infinite end takes a round bracket"),
        ("(inf,0)", "the end `inf` is not a number"),
        ("[0,1/0]", "the end `1/0` is a fraction with denominator 0"),
        ("[1,1)", "the interval is empty"),
        ("[2,1]", "the interval is empty"),
    ] {
        assert_eq!(Interval::try_from(text.to_owned()), Err(cause.to_owned()), "{text}");
    }
}
