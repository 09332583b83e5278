//! Each function at the least precision holds what it gives with far more bits.
//!
//! Guard bits hide a wrong error bound at most arguments. It shows where the value is very near a
//! short binary number, as it is at a tiny short argument, and at the ends of a wide ball.

use exact::ball::{Ball, Failure};

use crate::{lost_bits, number, overlap};

type Enclosure = Result<Ball, Failure>;

/// At exact arguments of many sizes, the value is held and at most `loss` bits are lost.
fn holds_at_every_scale(function: impl Fn(&Ball) -> Enclosure, loss: i64) {
    for mantissa in [1, -1, 3, -3, 15, 0xb504_f333, -0xffff_ffff_ffff_ffff_i128] {
        for size in (-130..-50).step_by(3).chain(-50..=7) {
            let x = Ball::integer(mantissa, 64);
            let x = x.clone().times_power_of_two(size - x.magnitude());
            match (function(&x), function(&x.with_precision(400))) {
                (Ok(coarse), Ok(fine)) => {
                    assert!(overlap(&coarse, &fine), "at {x:?}: {coarse:?} misses {fine:?}");
                    assert!(lost_bits(&coarse, 64) <= loss, "at {x:?}: {coarse:?} is wide");
                }
                (coarse, fine) => assert_eq!(coarse, fine, "at {x:?}"),
            }
        }
    }
}

/// Exact balls, in order: one near each number, and others above it by these powers of two.
fn clusters(numbers: &str, gaps: &[i64]) -> Vec<Ball> {
    let cluster = |text| {
        let x = number(text, 64).lower();
        let above = gaps.iter().map(|&gap| (&x + &Ball::dyadic(1.into(), gap, 64)).upper());
        Vec::from_iter([x.clone()].into_iter().chain(above))
    };
    numbers.split(' ').flat_map(cluster).collect()
}

/// On the ball between any two points up to `reach` apart, the value at each point in it is held.
fn holds_between(function: impl Fn(&Ball) -> Enclosure, points: &[Ball], reach: usize) {
    let values = Vec::from_iter(points.iter().map(|x| function(&x.with_precision(160))));
    let mut held = 0;
    for (first, low) in points.iter().enumerate() {
        for (last, high) in points.iter().enumerate().skip(first).take(reach + 1) {
            let wide = function(&low.hull(high));
            for value in &values[first..=last] {
                match (&wide, value) {
                    (Ok(wide), Ok(value)) => {
                        assert!(overlap(wide, value), "on {low:?} to {high:?}: {wide:?}");
                        held += usize::from(first < last);
                    }
                    (Ok(_), Err(Failure::Undefined)) | (Err(Failure::Undefined), Ok(_)) => {
                        panic!("on {low:?} to {high:?}: {wide:?}, but {value:?} inside")
                    }
                    _ => {}
                }
            }
        }
    }
    assert!(held > 0, "no wide ball has a value");
}

macro_rules! elementary {
    ($($name:ident $loss:literal $function:expr;)+) => {$(
        mod $name {
            use super::*;

            #[test]
            fn holds_its_value_at_every_scale() {
                holds_at_every_scale($function, $loss);
            }

            #[test]
            fn holds_its_values_on_wide_balls() {
                let near = "-40 -3 -1.5 -1 -0.7 -0.04 0 0.04 0.3 0.9 1 1.5 3 40";
                holds_between($function, &clusters(near, &[-55, -30, -18, -12, -5]), 6);
                let far = "-1e13 -1e6 -9 -2 -1 -0.4 -1e-30 0 1e-30 1e-9 0.6 1 2 5 1e6 1e13";
                holds_between($function, &clusters(far, &[]), 16);
            }
        }
    )+};
}

elementary! {
    sqrt 3 Ball::sqrt;
    exp 3 Ball::exp;
    log 3 Ball::log;
    sin 3 |x| Ok(x.sin());
    cos 3 |x| Ok(x.cos());
    tan 6 Ball::tan;
    sinc 6 |x| Ok(x.sinc());
    sinh 6 Ball::sinh;
    cosh 7 Ball::cosh;
    tanh 7 Ball::tanh;
    asin 7 Ball::asin;
    acos 7 Ball::acos;
    atan 3 Ball::atan;
    power_of_three 7 |x| Ball::from(3).pow(x);
    fractional_power 3 |x| x.pow(&Ball::dyadic(11.into(), -2, 64));
    half_whole_power 7 |x| x.pow(&Ball::dyadic((-3).into(), -1, 64));
    whole_power 4 |x| x.powi(-999);
}

#[test]
fn powers_of_wide_bases_and_exponents_hold_their_values() {
    let points = clusters("-3 -2.5 -2 -0.25 0 0.25 1 1.25 2 3", &[]);
    for (k, low) in points.iter().enumerate() {
        holds_between(|base| base.pow(low), &points, 10);
        for fixed in points[k..].iter().take(3).map(|high| low.hull(high)) {
            for (from, to) in points.iter().zip(&points[1..]) {
                let wide = fixed.pow(&from.hull(to));
                for (base, power) in [(fixed.lower(), from), (fixed.upper(), to)] {
                    let value = base.with_precision(160).pow(power);
                    let agree = match (&wide, &value) {
                        (Ok(wide), Ok(value)) => overlap(wide, value),
                        _ => wide == value || wide == Err(Failure::Imprecise),
                    };
                    assert!(agree, "{base}^{power} is {value:?}, not {wide:?}");
                }
            }
        }
    }
}

#[test]
fn gamma_holds_its_values_on_wide_balls() {
    holds_between(Ball::gamma, &clusters("-2.6 -1.2 -1 0 0.4 1.4 7", &[-30, -9, -3]), 4);
}

#[test]
fn bessel_functions_hold_their_values_on_wide_arguments() {
    for order in ["0", "0.25", "6.5"] {
        let order = number(order, 64);
        holds_between(|x| order.besselk(x), &clusters("0.01 1 90", &[-12]), 1);
    }
}

#[test]
fn bessel_functions_hold_their_values_on_wide_orders() {
    for x in ["0.01", "90"] {
        let x = number(x, 64);
        holds_between(|order| order.besselk(&x), &clusters("-0.25 0.5 9.5 30.5", &[-12]), 1);
    }
}

#[test]
fn matern_functions_hold_their_values_on_wide_balls() {
    holds_between(|t| number("1.5", 64).matern(t), &clusters("-1 0 0.5 3", &[-12]), 3);
    holds_between(|order| order.matern(&Ball::from(1)), &clusters("0 0.3 2.5", &[-12]), 1);
}

#[test]
fn hypergeometric_series_hold_their_values_on_wide_balls() {
    let points = clusters("-30.5 -4 -0.5 0 0.25 3 100", &[-40, -4]);
    for fixed in ["-20.5", "-0.5", "1.5", "40"].map(|text| number(text, 64)) {
        holds_between(|z| fixed.with_precision(z.precision()).hypergeometric(z), &points, 2);
        holds_between(|b| b.hypergeometric(&fixed.with_precision(b.precision())), &points, 2);
    }
}
