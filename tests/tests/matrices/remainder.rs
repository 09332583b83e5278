//! The checker's bound on the remainder of a factor, to the last unit, against big integers.

use check::Property::Pd;
use check::Verdict;
use check::matrix::{Factor, MatrixStatement};
use exact::matrix::{Digits, Matrix};
use exact::rational::integer;
use fastrand::Rng;
use num_bigint::BigInt;

use crate::conditions::proof;
use crate::offered;

/// A factor on shuffled rows. It is banded, and each plane is wider than the one before.
fn banded(random: &mut Rng, order: usize, digit_bits: u8, planes: usize) -> Factor {
    let mut rows = Vec::from_iter(0..order);
    random.shuffle(&mut rows);
    let size = 1 << digit_bits.min(27);
    let mut digit = |plane, gap| if gap < 11 + plane { random.i32(-size..size) } else { 0 };
    let mut row = |plane: usize, i: usize| (0..=i).map(|j| digit(plane, i - j)).collect();
    let planes = (0..planes).map(|plane| Digits((0..order).map(|i| row(plane, i)).collect()));
    let planes = planes.collect();
    Factor { rows, scales: (0..order).map(|_| random.i32(-9..=0)).collect(), digit_bits, planes }
}

/// The lower triangle of LLᵀ, rounded down to units of 2^`unit_bits`.
fn products(factor: &Factor, unit_bits: i32) -> Vec<Vec<BigInt>> {
    let entry = |i: usize, j: usize| {
        let digits = factor.planes.iter().map(|plane| plane.0[i][j]);
        digits.fold(BigInt::ZERO, |sum, digit| (sum << factor.digit_bits) + digit)
    };
    let l: Vec<Vec<_>> =
        (0..factor.rows.len()).map(|i| (0..=i).map(|j| entry(i, j)).collect()).collect();
    let dot = |a: &[BigInt], b: &[BigInt]| a.iter().zip(b).map(|(a, b)| a * b).sum::<BigInt>();
    (0..l.len()).map(|i| l[..=i].iter().map(|b| dot(&l[i], b) >> unit_bits).collect()).collect()
}

/// A matrix with one unit to spare in every row is accepted, and rejected if any row loses it.
fn assert_sharp(order: usize, digit_bits: u8, planes: usize) {
    let mut random = Rng::with_seed(8);
    let factor = banded(&mut random, order, digit_bits, planes);
    let unit_bits = i32::from(digit_bits) * (planes as i32 - 1);
    let mut units = products(&factor, unit_bits);
    // An entry is known to 4 units in machine words, and otherwise to 1. The product adds 1 more.
    let radius = |product: &BigInt| if product.bits() < 128 { 5 } else { 2 };
    let mut needed: Vec<i32> = (0..order).map(|i| radius(&units[i][i])).collect();
    for (i, j) in (0..order).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let remainder = random.i32(-99..=99);
        let size = remainder.abs() + radius(&units[i][j]);
        (needed[i], needed[j]) = (needed[i] + size, needed[j] + size);
        units[i][j] += remainder;
    }
    let mut places = Vec::from_iter(0..order);
    places.sort_by_key(|&k| factor.rows[k]);
    let outcome = |tight_row: Option<usize>| {
        let entry = |row: usize, column: usize| {
            let (i, j) = (places[row].max(places[column]), places[row].min(places[column]));
            let more = if i == j { needed[i] + i32::from(tight_row != Some(row)) } else { 0 };
            integer((&units[i][j] + more) << (unit_bits - factor.scales[i] - factor.scales[j]))
        };
        let statement = MatrixStatement::new(Matrix::from_fn(order, entry).unwrap(), Pd);
        offered(&statement, &proof(factor.clone(), &[]))
    };
    assert_eq!(outcome(None), Ok(Verdict::Proved));
    for row in 0..order {
        let reason = format!("the remainder is not diagonally dominant in row {}", row + 1);
        assert_eq!(outcome(Some(row)), Err(reason));
    }
}

#[test]
fn one_plane_in_two_bands() {
    assert_sharp(35, 31, 1);
}

#[test]
fn planes_with_carries() {
    assert_sharp(26, 8, 3);
}

#[test]
fn products_past_machine_words() {
    assert_sharp(14, 32, 6);
}
