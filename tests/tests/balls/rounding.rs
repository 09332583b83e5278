//! Balls round outwards, by a few last bits at most, and up to their stated limits.

use exact::Rational;
use exact::ball::{Ball, Failure, MAX_MAGNITUDE};
use exact::rational::{integer, ratio};
use proptest::prelude::*;

use crate::{enclosed, lost_bits, number, seeded};

fn power_of_two(exponent: i64) -> Ball {
    Ball::dyadic(1.into(), exponent, 64)
}

/// Whether `result` holds `operation` at the ends of `a` and `b`, and passes the extreme values by
/// no more than a few last bits of a number of this magnitude.
fn fits(
    result: &Ball,
    [a, b]: [&Ball; 2],
    operation: fn(&Rational, &Rational) -> Rational,
    magnitude: i64,
) -> bool {
    let [(p, q), (r, s), (low, high)] = [a, b, result].map(|ball| ball.bounds().unwrap());
    let mut corners = [(&p, &r), (&p, &s), (&q, &r), (&q, &s)].map(|(x, y)| operation(x, y));
    corners.sort();
    let last = magnitude.max(-1000) - i64::from(a.precision().max(b.precision()));
    let slack = integer(0)..=ratio(2, 1).pow(i32::try_from(last + 2).unwrap());
    slack.contains(&(&corners[0] - low)) && slack.contains(&(high - &corners[3]))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn operations_reach_just_past_their_extremes((_, a) in enclosed(40), (_, b) in enclosed(40)) {
        let (sum, product) = (&a + &b, &a * &b);
        let fit = fits(&sum, [&a, &b], |x, y| x + y, a.magnitude().max(b.magnitude()))
            && fits(&product, [&a, &b], |x, y| x * y, product.magnitude())
            && a.divide(&b).ok().is_none_or(|q| fits(&q, [&a, &b], |x, y| x / y, q.magnitude()));
        prop_assert!(fit);
    }

    #[test]
    fn roots_reach_just_past_their_extremes((_, a) in enclosed(40)) {
        let (square, bits) = (a.abs(), a.precision());
        let root = square.sqrt()?;
        let [(low, high), (least, most)] = [&root, &square].map(|ball| ball.bounds().unwrap());
        prop_assert!(low.pow(2) <= least && most <= high.pow(2));
        let excess = ratio(2, 1).pow(4 - i32::try_from(bits)?) + integer(1);
        prop_assert!(high.pow(2) <= most * excess);
    }

    #[test]
    fn bounds_are_in_lowest_terms((_, a) in enclosed(40)) {
        let (low, high) = a.bounds()?;
        prop_assert!([low, high].iter().all(|end| end.reduced().denom() == end.denom()));
    }
}

#[test]
fn results_that_fit_are_exact() {
    let (one, last) = (Ball::from(1), power_of_two(-64));
    let exactly = |ball: Ball, value: &Ball| (&ball - value).is_zero();
    assert!(exactly(&one - &(&one - &last), &last));
    assert!(exactly(number("6.25", 64).sqrt().unwrap(), &number("2.5", 64)));
    assert!(exactly(Ball::from(-3).powi(39).unwrap(), &Ball::from(-(3_i64.pow(39)))));
    assert!(exactly(Ball::from(4).pow(&number("-2.5", 64)).unwrap(), &power_of_two(-5)));
    assert!(exactly(one.widened(&number("-0.5", 64)).width(), &one));
    assert!(exactly(last.max(&Ball::from(-1 << 40)), &last));
    assert!(exactly(&Ball::from(0) + &power_of_two(-1 << 40), &power_of_two(-1 << 40)));
}

#[test]
fn pi_and_long_fractions_are_enclosed_to_their_precision() {
    for bits in [64, 111, 112, 127, 128, 250, 1000] {
        let pi = Ball::pi(bits);
        assert!(lost_bits(&pi, bits) <= 2 && pi.sin().sign().is_none(), "{bits}");
        for text in ["1/3", "1e-90/7", "1e90/7"] {
            assert!(lost_bits(&number(text, bits), bits) <= 2, "{text} at {bits}");
        }
    }
}

#[test]
fn the_limit_on_magnitudes_is_kept_to_the_bit() {
    let limited = |magnitude: i64| power_of_two(magnitude - 1).limited();
    for magnitude in [MAX_MAGNITUDE, 0, -MAX_MAGNITUDE] {
        assert_eq!(limited(magnitude), Ok(power_of_two(magnitude - 1)));
    }
    assert_eq!(limited(MAX_MAGNITUDE + 1), Err(Failure::TooLarge));
    let tiny = Ball::from(0).hull(&power_of_two(-MAX_MAGNITUDE));
    for widened in [limited(-MAX_MAGNITUDE - 1), limited(-MAX_MAGNITUDE - 9)] {
        let widened = widened.unwrap();
        assert!(widened.lower().is_zero() && (widened.upper() - tiny.upper()).is_zero());
    }
}

#[test]
fn the_limit_on_exact_bounds_is_a_million_bits() {
    let (one, limit) = (Ball::from(1), 1 << 20);
    assert!(one.fixed_point(limit - 1).is_ok());
    assert_eq!(one.fixed_point(limit), Err(Failure::TooLarge));
    let bounds = |exponent| power_of_two(exponent).bounds().unwrap();
    let [(low, high), (zero, above)] = [-limit / 2, -limit / 2 - 1].map(bounds);
    assert!([low, high, above].iter().all(|end| end.denom().bits() == (1 << 19) + 1));
    assert_eq!(zero, integer(0));
}

#[test]
fn exponentials_past_the_limit_are_refused_or_widened_to_zero() {
    assert!((-power_of_two(41)).exp().unwrap().is_positive() && power_of_two(41).exp().is_ok());
    for size in [42, 43, 1 << 20] {
        let tiny = (-power_of_two(size)).exp().unwrap();
        assert!(tiny.lower().is_zero() && tiny.magnitude() == 1 - MAX_MAGNITUDE);
        assert_eq!(power_of_two(size).exp(), Err(Failure::TooLarge));
    }
}

#[test]
fn waves_span_their_range_once_the_angle_is_lost() {
    assert!(lost_bits(&power_of_two(1279).sin(), 64) <= 3);
    let wide = Ball::from(-5).hull(&Ball::from(5));
    for lost in [power_of_two(1280).sin(), wide.cos(), wide.sinc()] {
        assert_eq!(lost.bounds(), Ok((integer(-1), integer(1))));
    }
}

#[test]
fn a_negative_base_takes_whole_exponents_of_any_size() {
    for (exponent, value) in [((1_u128 << 70) + 1, -1), (1 << 70, 1), ((1 << 61) + 1, -1)] {
        let power = Ball::from(-1).pow(&Ball::integer(exponent, 128)).unwrap();
        assert_eq!(power.bounds(), Ok((integer(value), integer(value))));
    }
    let undefined = Ball::from(-2).pow(&number("0.25", 64));
    assert_eq!(undefined, Err(Failure::Undefined));
}
