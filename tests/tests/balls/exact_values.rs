//! Exact roots and multiples of π agree with balls, and give way to them when they grow long.

use check::Function;
use check::evaluate::{Failure, Real};
use exact::ball::Ball;
use exact::rational::{integer, parse, ratio};

use crate::{lost_bits, number, overlap};

const BITS: u32 = 64;

fn samples() -> Vec<Real> {
    let each = |texts: &str, kind: fn(_) -> Real| {
        Vec::from_iter(texts.split(' ').map(|text| kind(parse(text).unwrap())))
    };
    [
        each("0 1 -1 1/2 -1/2 2 -3 2/3 -3/2 1/3 8 9/4 -8/27", Real::Rational),
        each("2 -2 8 -18 3 1/2 -1/2 3/4 -3/4 27/8", Real::Root),
        each("1 -1 2/3", Real::TimesPi),
        vec![Real::Ball(number("0.3", BITS)), Real::Ball(number("-1.7", BITS))],
    ]
    .concat()
}

/// Asserts that a value is what balls give, wherever they decide.
#[track_caller]
fn agree(value: Result<Real, Failure>, ball: Result<Ball, Failure>, case: impl std::fmt::Debug) {
    let agree = match (&value, &ball) {
        (Ok(value), Ok(ball)) => {
            let signs = value.sign().zip(ball.sign());
            overlap(&value.ball(BITS), ball) && signs.is_none_or(|(ours, theirs)| ours == theirs)
        }
        (_, Err(Failure::Imprecise)) => true,
        _ => value.as_ref().err() == ball.as_ref().err(),
    };
    assert!(agree, "{case:?}: {value:?}, but balls give {ball:?}");
}

#[test]
fn arithmetic_agrees_with_balls() {
    for a in &samples() {
        for b in &samples() {
            let (x, y) = (a.ball(128), b.ball(128));
            agree(a.add(b, BITS), Ok(&x + &y), (a, '+', b));
            agree(a.add(&b.neg(), BITS), Ok(&x - &y), (a, '-', b));
            agree(a.mul(b, BITS), Ok(&x * &y), (a, '*', b));
            agree(a.div(b, BITS), x.divide(&y), (a, '/', b));
            agree(a.apply_two(Function::Min, b, BITS), Ok(x.min(&y)), (a, "min", b));
            agree(a.apply_two(Function::Max, b, BITS), Ok(x.max(&y)), (a, "max", b));
        }
    }
}

#[test]
fn powers_agree_with_balls() {
    for a in &samples() {
        for b in &samples() {
            agree(a.pow(b, BITS), a.ball(128).pow(&b.ball(128)), (a, '^', b));
        }
    }
}

#[test]
fn functions_agree_with_balls() {
    let angles = (-50..50).filter(|&k| k != 0).map(|k| Real::TimesPi(ratio(k, 24)));
    for a in samples().into_iter().chain(angles) {
        let x = a.ball(128);
        for (function, ball) in [
            (Function::Abs, Ok(x.abs())),
            (Function::Sqrt, x.sqrt()),
            (Function::Sin, Ok(x.sin())),
            (Function::Cos, Ok(x.cos())),
            (Function::Tan, x.tan()),
            (Function::Sinc, Ok(x.sinc())),
            (Function::Asin, x.asin()),
            (Function::Acos, x.acos()),
        ] {
            agree(a.apply(function, BITS), ball, (function, &a));
        }
    }
}

#[test]
fn roots_and_multiples_of_pi_are_enclosed() {
    for (exact, digits) in [
        (Real::Root(ratio(-1, 2)), "-0.707107"),
        (Real::Root(integer(8)), "2.82843"),
        (Real::TimesPi(ratio(-2, 3)), "-2.0944"),
    ] {
        let ball = exact.ball(BITS);
        assert!(ball.to_string() == digits && lost_bits(&ball, BITS) < 5, "{exact:?}: {ball}");
    }
}

#[test]
fn only_short_exact_balls_become_rationals() {
    let is_rational = |ball: Ball| Real::from(ball).as_rational().is_some();
    let sizes = [-66, -65, -64, 62, 63, 64].map(|e| is_rational(Ball::dyadic(1.into(), e, BITS)));
    assert_eq!(sizes, [false, false, true, true, false, false]);
    assert!(is_rational(Ball::from(0)) && !is_rational(number("1/3", BITS)));
}

#[test]
fn long_exact_numbers_become_balls() {
    let is_exact = |value: Result<Real, Failure>| !matches!(value.unwrap(), Real::Ball(_));
    let limit = 2048 + 2 * 64;
    for (length, expected) in [(limit, true), (limit + 1, false)] {
        let long = integer(2).pow(length - 1) + integer(1);
        for kind in [Real::Rational, Real::Root, Real::TimesPi] {
            let (a, two) = (kind(long.clone()), Real::Rational(integer(2)));
            assert_eq!(is_exact(a.add(&a, BITS)), expected, "{length}");
            assert_eq!([a.mul(&two, BITS), two.mul(&a, BITS)].map(is_exact), [expected; 2]);
            assert_eq!(Real::Rational(integer(0)).add(&a, BITS).as_ref(), Ok(&a));
        }
        let (a, one) = (Real::Rational(long), Real::Rational(integer(1)));
        assert_eq!(is_exact(a.add(&one, BITS)), expected);
        let exponent = Real::Rational(integer((length + 1) / 2));
        assert_eq!(is_exact(Real::Rational(integer(3)).pow(&exponent, BITS)), expected);
    }
}
