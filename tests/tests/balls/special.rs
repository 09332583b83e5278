//! The special functions: values from Arb, and their limits on size and precision.

use exact::ball::{Ball, Failure};

use crate::{has_digits, lost_bits, number, overlap};

fn power_of_two(exponent: i64) -> Ball {
    Ball::dyadic(1.into(), exponent, 64)
}

#[test]
fn gamma_has_its_known_digits() {
    for (x, digits) in [
        ("-7.3", "0.00041838787301354769898170352734314415554688368"),
        ("-0.5", "-3.5449077018110320545963349666822903655950989"),
        ("0.001", "999.42377248459546611498220129964400046521761"),
        ("1.5", "0.88622692545275801364908374167057259139877473"),
        ("2.4", "1.2421693445043054049130702522683004924315172"),
        ("3", "2"),
        ("30.7", "95281174990795006227941084286680.350654863293"),
    ] {
        for bits in [64, 128] {
            let x = number(x, bits);
            let value = x.gamma().unwrap();
            let loss = if x.is_exact() { 3 } else { 16 };
            assert!(has_digits(&value, digits), "at {x}: {value:.40}");
            assert!(lost_bits(&value, bits) <= loss, "at {x}: {value:.40}");
        }
    }
}

#[test]
fn hypergeometric_series_have_their_known_digits() {
    for (b, z, digits) in [
        ("1.5", "-30", "-0.091209915425788254495288008875458638016756345"),
        ("0.25", "3", "35.50672270259413817213031403643916453243721"),
        ("-7.5", "2", "0.76988358177062503661262899570583185175156319"),
        ("-20.5", "-0.5", "1.0247057766576550663989914846275952895344677"),
        ("3", "1000", "285523721887184682482537.52131392031068789849"),
        ("-2.5", "0", "1"),
    ] {
        let value = number(b, 128).hypergeometric(&number(z, 128)).unwrap();
        assert!(has_digits(&value, digits) && lost_bits(&value, 128) < 28, "{b}, {z}: {value:.40}");
    }
}

#[test]
fn a_series_beside_a_pole_is_summed_past_its_negligible_terms() {
    let b = Ball::integer(-50, 256) + power_of_two(-200);
    let value = b.hypergeometric(&Ball::from(100)).unwrap();
    assert!(has_digits(&value, "225415802379819450180314525774040.8804023008"), "{value}");
}

#[test]
fn bessel_functions_of_exact_arguments_lose_few_bits() {
    for order in ["0", "1", "1.25", "2.5", "60.75"] {
        for x in ["0.125", "12", "30", "38", "39", "1000"] {
            let value = number(order, 64).besselk(&number(x, 64)).unwrap();
            assert!(lost_bits(&value, 64) <= 3, "{order}, {x}: {value:.20}");
        }
    }
}

#[test]
fn narrow_arguments_give_narrow_bessel_functions() {
    let blurred = |text| number(text, 64).widened(&power_of_two(-40));
    for (order, x) in [("0", "2"), ("2.25", "0.5"), ("3", "50")] {
        let value = blurred(order).besselk(&blurred(x)).unwrap();
        assert!(lost_bits(&value, 40) <= 9, "{order}, {x}: {value:.20}");
    }
}

/// No guard bit is rounded away here, so every error bound shows.
#[test]
fn past_their_limit_on_precision_they_give_2048_bits() {
    let bits = 2200;
    let (half, pi) = (number("0.5", bits), Ball::pi(bits));
    let x = Ball::integer(1 << 30, bits);
    let closed_form = (&pi * &half).divide(&x).unwrap().sqrt().unwrap() * (-&x).exp().unwrap();
    for (value, truth) in
        [(half.gamma().unwrap(), pi.sqrt().unwrap()), (half.besselk(&x).unwrap(), closed_form)]
    {
        assert!(overlap(&value, &truth) && lost_bits(&value, 2048) <= 0, "{value}");
    }
    // Hankel's expansion needs some seventy terms, whose rounding costs under ten guard bits.
    let value = number("1.25", bits).besselk(&x).unwrap();
    assert!(lost_bits(&value, 2048 + 32) <= 9, "{}", lost_bits(&value, 2048 + 32));
}

#[test]
fn orders_and_arguments_are_refused_from_their_limits() {
    let (one, below) = (Ball::from(1), |exponent| power_of_two(exponent) - number("0.5", 64));
    assert!(below(14).besselk(&power_of_two(40)).is_ok());
    assert!(below(15).hypergeometric(&below(24)).is_ok());
    let refused = [
        power_of_two(14).gamma(),
        power_of_two(14).besselk(&one),
        power_of_two(15).hypergeometric(&one),
        power_of_two(16).hypergeometric(&one),
        one.hypergeometric(&power_of_two(24)),
        one.hypergeometric(&power_of_two(25)),
    ];
    assert_eq!(refused.map(Result::unwrap_err), [Failure::TooLarge; 6]);
    let gamma_up_to = |end| one.hull(&number(end, 64)).gamma().err();
    let imprecise = Some(Failure::Imprecise);
    assert_eq!(["1.2", "1.25", "9"].map(gamma_up_to), [None, imprecise, imprecise]);
}
