//! Arithmetic on balls contains arithmetic on rationals.

use exact::ball::{Ball, ComplexBall, Failure, MAX_MAGNITUDE};
use exact::rational::{integer, ratio};
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use crate::{contains, enclosed, overlap, precision, rational, seeded};

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn operations_contain_their_results((x, a) in enclosed(150), (y, b) in enclosed(150)) {
        prop_assert!(contains(&(&a + &b), &(&x + &y)));
        prop_assert!(contains(&(&a - &b), &(&x - &y)));
        prop_assert!(contains(&(&a * &b), &(&x * &y)));
        prop_assert!(contains(&a.min(&b), (&x).min(&y)) && contains(&a.max(&b), (&x).max(&y)));
        prop_assert!(contains(&a.abs(), &x.abs()) && a.abs().is_nonnegative());
        prop_assert!(contains(&a.square(), &(&x * &x)) && a.square().is_nonnegative());
        prop_assert!(contains(&a.widened(&b), &(&x + &y)) && contains(&a.widened(&b), &(&x - &y)));
        prop_assert!(contains(&a.square().sqrt().unwrap(), &x.abs()));
        match a.divide(&b) {
            Ok(quotient) => prop_assert!(contains(&quotient, &(&x / &y))),
            Err(_) => prop_assert!(contains(&b, &integer(0))),
        }
    }

    #[test]
    fn powers_contain_their_results((x, a) in enclosed(20), n in -9..=9_i32) {
        match a.powi(n.into()) {
            Ok(power) => prop_assert!(contains(&power, &x.pow(n))),
            Err(_) => prop_assert!(n < 0 && contains(&a, &integer(0))),
        }
    }

    #[test]
    fn signs_and_fixed_points_are_true((x, a) in enclosed(150), scale in -200..200_i32) {
        prop_assert!(a.sign().is_none_or(|sign| sign == x.cmp(&integer(0))));
        prop_assert!(x.is_zero() || x.abs() < ratio(2, 1).pow(a.magnitude().try_into().unwrap()));
        let (low, high) = a.fixed_point(scale.into()).unwrap();
        let scaled = x * ratio(2, 1).pow(scale);
        prop_assert!(integer(low) <= scaled && scaled <= integer(high));
    }

    #[test]
    fn quick_products_and_comparisons_agree_with_the_plain_ones(x in rational(150), y in rational(150)) {
        for y in [y, x.clone(), exact::rational::integer(0)] {
            prop_assert_eq!(exact::rational::product(&x, &y).into_raw(), (&x * &y).into_raw());
            prop_assert_eq!(exact::rational::compare(&x, &y), x.cmp(&y));
        }
    }

    #[test]
    fn quick_sums_and_divisors_agree_with_the_plain_ones(x in rational(150), y in rational(150)) {
        let long = integer(3).pow(50);
        for (x, y) in [(&x / &long, &y / &long), (x.clone(), &y - &x), (x.clone(), -&x), (x, y)] {
            prop_assert_eq!(exact::rational::sum(&x, &y).into_raw(), (&x + &y).into_raw());
            let (a, b) = (x.denom(), y.denom());
            let plain = exact::Rational::new(a.clone(), b.clone());
            prop_assert_eq!(exact::rational::lcm(a, b), plain.numer() * b);
            prop_assert_eq!(ratio(a.clone(), -b).into_raw(), (-plain).into_raw());
        }
    }

    #[test]
    fn a_rational_is_enclosed_to_its_precision(x in rational(150), bits in precision()) {
        let ball = Ball::rational(&x, bits);
        prop_assert!(x.is_zero() || ball.width().magnitude() <= ball.magnitude() - i64::from(bits) + 3);
    }

    #[test]
    fn complex_products_contain_their_results(parts in prop::array::uniform4(enclosed(20))) {
        let [(a, re), (b, im), (c, other_re), (d, other_im)] = parts;
        let (z, w) = (ComplexBall { re, im }, ComplexBall { re: other_re, im: other_im });
        let difference = &z - &w;
        prop_assert!(contains(&difference.re, &(&a - &c)) && contains(&difference.im, &(&b - &d)));
        let product = &z * &w;
        prop_assert!(contains(&product.re, &(&a * &c - &b * &d)) && contains(&product.im, &(&a * d + &b * c)));
    }
}

#[test]
fn ring_laws_hold_up_to_enclosure() {
    fn laws(a: (i64, u32), b: (i64, u32), c: (i64, u32)) -> bool {
        let [a, b, c] = [a, b, c].map(|(p, q)| Ball::rational(&ratio(p, q.max(1)), 64));
        &a + &b == &b + &a
            && &a * &b == &b * &a
            && overlap(&(&a + &b + &c), &(&a + &(&b + &c)))
            && overlap(&(&a * &b * &c), &(&a * &(&b * &c)))
            && overlap(&(&a * &(&b + &c)), &(&a * &b + &a * &c))
            && overlap(&(&a + &-&a), &Ball::from(0))
            && overlap(&(&a * &Ball::from(1)), &a)
    }
    let generator = quickcheck::Gen::from_size_and_seed(100, 1);
    quickcheck::QuickCheck::new().rng(generator).tests(500).quickcheck(laws as fn(_, _, _) -> bool);
}

#[test]
fn magnitudes_past_the_limit_are_refused_or_widened_to_zero() {
    let two = Ball::from(2);
    assert_eq!(two.powi(i64::MAX), Err(Failure::TooLarge));
    let tiny = two.powi(-i64::MAX).unwrap();
    assert!(tiny.is_nonnegative() && !tiny.is_zero() && tiny.magnitude() <= 1 - MAX_MAGNITUDE);
    assert_eq!(two.powi(1 << 30).unwrap().bounds(), Err(Failure::TooLarge));
    assert!(contains(&(two.powi(-1 << 30).unwrap() + &two), &integer(2)));
}
