//! Functions of balls: known digits, identities, tightness, and the edges of their domains.

use exact::ball::{Ball, ComplexBall, Failure};
use exact::rational::ratio;
use proptest::prelude::*;

use crate::{contains, enclosed, number, overlap, precision, rational, seeded};

type Function = fn(&Ball) -> Result<Ball, Failure>;

fn ball(text: &str) -> Ball {
    number(text, 128)
}

/// Each function, and its value at 0.7 as Arb gives it.
const FUNCTIONS: [(Function, &str); 19] = [
    (Ball::sqrt, "0.836660026534075547978172025785"),
    (Ball::exp, "2.01375270747047652162454938858"),
    (Ball::log, "-0.356674943938732378912638711241"),
    (Ball::tan, "0.842288380463079448128135002213"),
    (Ball::sinh, "0.758583701839533503459874647593"),
    (Ball::cosh, "1.25516900563094301816467474099"),
    (Ball::tanh, "0.604367777117163496308687183104"),
    (Ball::asin, "0.775397496610753063740353352715"),
    (Ball::acos, "0.795398830184143555490968338925"),
    (Ball::atan, "0.61072596438920861654375887649"),
    (Ball::gamma, "1.29805533264755778568117117915"),
    (|x| Ok(x.sin()), "0.644217687237691053672614351399"),
    (|x| Ok(x.cos()), "0.764842187284488426255859990192"),
    (|x| Ok(x.sinc()), "0.920310981768130076675163359141"),
    (|x| x.pow(&Ball::rational(&ratio(1, 3), x.precision())), "0.887904001742600708429268955253"),
    (|x| Ball::from(0).besselk(x), "0.660519859915101548740181613499"),
    (|x| Ball::dyadic(5.into(), -1, 64).besselk(x), "8.48634159280138357194863860689"),
    (|x| Ball::dyadic(5.into(), -2, 64).besselk(x), "1.34672202961796808933885124596"),
    (|x| Ball::from(2).matern(x), "0.68795222307973710737261682868"),
];

#[test]
fn values_have_their_known_digits() {
    for (function, digits) in FUNCTIONS {
        assert_eq!(format!("{:.30}", function(&ball("0.7")).unwrap()), digits);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_wide_ball_holds_the_value_at_each_of_its_points((x, wide) in enclosed(8)) {
        for (function, _) in FUNCTIONS {
            match (function(&wide), function(&Ball::rational(&x, wide.precision() + 64))) {
                (Ok(outer), Ok(inner)) => prop_assert!(overlap(&outer, &inner)),
                (Ok(_), Err(Failure::Undefined)) | (Err(Failure::Undefined), Ok(_)) => prop_assert!(false),
                _ => {}
            }
        }
    }

    #[test]
    fn exact_arguments_lose_few_bits(m in 1..1_i64 << 40, exponent in -90..-32_i64, bits in precision()) {
        for (function, _) in FUNCTIONS {
            if let Ok(y) = function(&Ball::dyadic(m.into(), exponent, bits)) {
                prop_assert!(y.is_exact() || y.width().magnitude() < y.magnitude() - i64::from(bits) + 16);
            }
        }
    }

    #[test]
    fn inverses_give_the_argument_back(x in rational(4), bits in precision()) {
        let (a, one) = (Ball::rational(&x, bits), Ball::from(1));
        prop_assert!(contains(&a.exp()?.log()?, &x));
        prop_assert!(contains(&a.atan()?.tan()?, &x));
        prop_assert!(overlap(&(a.sin().square() + a.cos().square()), &one));
        prop_assert!(overlap(&(a.cosh()? + a.sinh()?), &a.exp()?));
        prop_assert!(overlap(&(a.sinc() * &a), &a.sin()));
        if let Ok(angle) = a.acos() {
            prop_assert!(contains(&angle.cos(), &x) && contains(&a.asin()?.sin(), &x));
        }
        let z = ComplexBall { re: a, im: Ball::rational(&ratio(-1, 3), bits) };
        prop_assert!(contains(&z.log()?.exp()?.re, &x) && contains(&z.log()?.exp()?.im, &ratio(-1, 3)));
    }

    #[test]
    fn special_functions_meet_their_recurrences(sixths in 1..60, x in 1..4000_i64) {
        let (order, x) = (Ball::rational(&ratio(sixths, 6), 96), Ball::rational(&ratio(x, 40), 96));
        let shifted = |by| &order + &Ball::from(by);
        prop_assert!(overlap(&shifted(1).gamma()?, &(order.gamma()? * &order)));
        let rise = (order.besselk(&x)? * &order).divide(&x)?.times_power_of_two(1);
        prop_assert!(overlap(&shifted(1).besselk(&x)?, &(shifted(-1).besselk(&x)? + rise)));
    }
}

#[test]
fn undefined_is_told_from_imprecise_and_too_large() {
    let around = |text| ball(text).widened(&ball("1e-9"));
    let undefined = [
        ball("-1").sqrt(),
        ball("0").log(),
        ball("0").recip(),
        ball("1.01").asin(),
        ball("-2").pow(&ball("1/3")),
        ball("0").pow(&ball("-1/3")),
        ball("-3").gamma(),
        ball("1").besselk(&ball("0")),
        ball("0").matern(&ball("1")),
        ball("1").matern(&ball("-1")),
        ComplexBall::from(ball("0")).arg(),
    ];
    assert_eq!(undefined.map(Result::unwrap_err), [Failure::Undefined; 11]);
    let imprecise = [
        around("0").sqrt(),
        around("0").log(),
        around("0").recip(),
        around("1").acos(),
        ball("-2").pow(&around("3")),
        Ball::pi(64).times_power_of_two(-1).tan(),
        ComplexBall { re: ball("-1"), im: around("0") }.arg(),
        ComplexBall { re: ball("0"), im: around("0") }.arg(),
        ComplexBall::from(around("0")).arg(),
    ];
    assert_eq!(imprecise.map(Result::unwrap_err), [Failure::Imprecise; 9]);
    let too_large = [ball("1e30").exp(), ball("1e9").gamma(), ball("1e9").besselk(&ball("1"))];
    assert_eq!(too_large.map(Result::unwrap_err), [Failure::TooLarge; 3]);
}

#[test]
fn the_edges_of_domains_have_values() {
    assert_eq!(ball("0").pow(&ball("0")).unwrap().to_string(), "1");
    assert!(ball("0").pow(&ball("1/3")).unwrap().is_zero() && ball("1").acos().unwrap().is_zero());
    assert_eq!(ball("-2").pow(&ball("-3")).unwrap().to_string(), "-0.125");
    assert_eq!(ball("2.5").matern(&ball("0")).unwrap().to_string(), "1");
    assert_eq!(ComplexBall::from(ball("-1")).arg().unwrap().to_string(), "3.14159");
    let from_the_axis = ComplexBall { re: ball("-1"), im: ball("0").hull(&ball("1")) };
    assert_eq!(from_the_axis.arg().unwrap().to_string(), "[2.4, 3.1]");
    assert_eq!(ball("1e19000").sin().to_string(), "[-1, 1]");
    assert!(ball("-1e30").exp().unwrap().is_nonnegative());
}
