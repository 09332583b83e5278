//! Exact numbers, balls and the values of formulas. `tests/oracle/balls.py` compares balls with Arb.

mod arithmetic;
mod decimals;
mod enclosures;
mod exact_values;
mod functions;
mod intervals;
mod polynomials;
mod rationals;
mod rounding;
mod special;
mod values;

use exact::rational::{parse, ratio};
use exact::{Rational, ball::Ball};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn contains(ball: &Ball, value: &Rational) -> bool {
    let (low, high) = ball.bounds().unwrap();
    low <= *value && *value <= high
}

fn number(text: &str, bits: u32) -> Ball {
    Ball::rational(&parse(text).unwrap(), bits)
}

/// Whether some number is in both, which none is if the ends of one are out of order.
fn overlap(a: &Ball, b: &Ball) -> bool {
    [(a, b), (b, a), (a, a), (b, b)].iter().all(|(a, b)| !(a.lower() - b.upper()).is_positive())
}

/// Whether the ball may hold a number that is given to 40 digits or more.
fn has_digits(ball: &Ball, digits: &str) -> bool {
    let near = number(digits, 256);
    overlap(ball, &near.widened(&near.clone().times_power_of_two(-132)))
}

/// How many of its first `bits` bits the ball leaves unknown.
fn lost_bits(ball: &Ball, bits: u32) -> i64 {
    if ball.is_exact() { 0 } else { ball.width().magnitude() - ball.magnitude() + i64::from(bits) }
}

/// Rationals of either sign within 2^`spread` of 1, a third of them short.
fn rational(spread: i32) -> impl Strategy<Value = Rational> {
    let long = (any::<i64>(), 1..u64::MAX, -spread..=spread)
        .prop_map(|(p, q, e)| ratio(p, q) * ratio(2, 1).pow(e));
    prop_oneof![2 => long, 1 => (-9..=9, 1..=4).prop_map(|(p, q)| ratio(p, q))]
}

fn precision() -> impl Strategy<Value = u32> {
    prop_oneof![Just(64), 64..400_u32]
}

/// A number, and a ball that holds it: a tight one, or one that reaches to another number.
fn enclosed(spread: i32) -> impl Strategy<Value = (Rational, Ball)> {
    (rational(spread), rational(spread), any::<bool>(), precision()).prop_map(
        |(x, y, wide, bits)| {
            let ball =
                Ball::rational(&x, bits).hull(&Ball::rational(if wide { &y } else { &x }, bits));
            (x, ball)
        },
    )
}
