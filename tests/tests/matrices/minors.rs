//! The rule of minors: its primes, its whole columns, and matrices made to slip past it.

use check::Property::Psd;
use check::Verdict;
use check::matrix::{Factor, Form, whole_column};
use exact::matrix::modular::Prime;
use exact::rational::{integer, parse};
use num_bigint::BigInt;

use crate::conditions::{dominant, proof};
use crate::large::integers;
use crate::{assert_rejected, checked, offered, plain, stated};

fn primes(terms: usize) -> impl Iterator<Item = u32> {
    Prime::descending(terms).map(Prime::get)
}

#[test]
fn the_primes_are_all_the_odd_ones_below_their_bound() {
    assert!(primes(0).take(3).eq([2_147_483_647, 2_147_483_629, 2_147_483_587]));
    assert!(primes(3).take(2).eq([1_073_741_789, 1_073_741_783]));
    let is_prime = |p: &u32| (2..*p).all(|d| !p.is_multiple_of(d));
    assert!(primes((1 << 46) - 1).eq((3..256).rev().filter(is_prime)));
}

#[test]
fn a_residue_is_within_three_quarters_of_its_prime() {
    let mut random = fastrand::Rng::with_seed(9);
    for prime in Prime::descending(0).take(4).chain(Prime::descending(1 << 50)) {
        let p = i128::from(prime.get());
        for x in [i64::MIN, i64::MAX].into_iter().chain((0..200).map(|_| random.i64(..))) {
            let residue = i128::from(prime.reduce(x));
            assert!((i128::from(x) - residue) % p == 0 && 4 * residue.abs() <= 3 * p, "{x}, {p}");
        }
    }
}

#[test]
fn a_whole_column_is_its_entries_times_their_least_denominator() {
    for (column, scale) in [
        (["1/6", "-3/4", "5"], "12"),
        (["1", "2/3", "1/3"], "3"),
        (["1/6e40", "-3/4e40", "5/12e40"], "12e40"),
        (["1e40", "1/6", "1/10"], "30"),
    ] {
        let statement = stated(&format!("0; 0 0; {}", column.join(" ")), Psd);
        let (entries, found) = whole_column(&Form::new(&statement), &[0, 1, 2], 2).unwrap();
        let scale = parse(scale).unwrap();
        assert_eq!(integer(found.big()), scale);
        let entries: Vec<_> = entries.into_iter().map(|entry| integer(entry.big())).collect();
        assert_eq!(entries, column.map(|entry| parse(entry).unwrap() * &scale));
    }
}

#[test]
fn entries_at_the_end_of_machine_words_do_not_overflow() {
    let evidence = proof(dominant(&[0]), &[]);
    for entry in [(1 << 62) - 1, 1 << 62, i64::MAX] {
        assert_eq!(offered(&integers(9, Psd, |_, _| entry), &evidence), Ok(Verdict::Proved));
    }
}

#[test]
fn every_small_matrix_of_signs_has_its_rank_judged_rightly() {
    for code in 0..3_i64.pow(5) {
        let sign = |place: usize| code / 3_i64.pow(place as u32) % 3 - 1;
        let statement = integers(3, Psd, |i, j| if i == 0 { 1 } else { sign(2 * i + j - 2) });
        let expected = match plain::rank(&statement) {
            Some(1) => Ok(Verdict::Proved),
            _ => Err("the rank is greater than 1".into()),
        };
        assert_eq!(offered(&statement, &proof(dominant(&[0]), &[])), expected, "{statement}");
    }
}

#[test]
fn a_minor_that_the_first_primes_divide_is_not_taken_for_zero() {
    for count in 1..9 {
        // The determinant is minus the product, which is near Hadamard's bound.
        let product: BigInt = primes(1).take(count).map(BigInt::from).product();
        let side = product.sqrt() + 1;
        let statement = stated(&format!("1; {side} {}", &side * &side - product), Psd);
        assert_rejected(&statement, &proof(dominant(&[0]), &[]), "greater than 1");
    }
}

#[test]
fn a_prime_that_is_passed_over_is_replaced() {
    let first = primes(1).next().unwrap();
    let evidence = proof(Factor { scales: vec![30], ..dominant(&[0]) }, &[]);
    for count in 1..9 {
        let product: BigInt = primes(1).skip(1).take(count).map(BigInt::from).product();
        let statement = stated(&format!("1/{first}; 0 -{product}"), Psd);
        assert_rejected(&statement, &evidence, "greater than 1");
    }
}

#[test]
fn the_primes_counted_just_pass_hadamards_bound() {
    for bits in [3, 20, 45, 58, 100, 333] {
        // Each column has the squared length 2x².
        let x = BigInt::from(1) << bits;
        let statement = stated(&format!("{x}; 0 {x}; {x} 0 {x}; 0 {x} 0 {x}"), Psd);
        let factor = Factor { scales: vec![10 - bits / 2; 2], ..dominant(&[0, 1]) };
        let theorem = checked(&statement, &proof(factor, &[])).unwrap();
        let step = &theorem.account().steps[2];
        let count = step.split_once("modulo ").unwrap().1.split(' ').next().unwrap();
        let count = if count == "a" { 1 } else { count.parse().unwrap() };
        let product = |count| primes(2).take(count).map(BigInt::from).product::<BigInt>();
        let bound = (&x * &x * 2_u8).pow(3).sqrt();
        assert!(product(count) > bound && product(count - 1) < bound << (3 + count), "{step}");
    }
}
