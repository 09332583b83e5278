//! One test for each side condition of the matrix rules.

use check::Property::*;
use check::matrix::{
    BallMatrix, Factor, Limit, MatrixEvidence, MatrixStatement, NullVector, Witness,
};
use check::{Rejection, Verdict, Weight};
use exact::ball::Ball;
use exact::matrix::modular::Prime;
use exact::matrix::{Digits, Matrix};
use exact::rational::{integer, parse, ratio};

use crate::large::integers;
use crate::plain::{Complex, Plain};
use crate::{assert_rejected, found, offered, stated};

/// The factor L = 0, which does for a block that is diagonally dominant.
pub fn dominant(rows: &[usize]) -> Factor {
    let zeros = Digits((1..=rows.len()).map(|length| vec![0; length]).collect());
    Factor {
        rows: rows.to_vec(),
        scales: vec![20; rows.len()],
        digit_bits: 30,
        planes: vec![zeros],
    }
}

pub fn proof(factor: Factor, vectors: &[(&[usize], &[i64])]) -> MatrixEvidence {
    let vector = |(rows, weights): &(&[usize], &[i64])| NullVector {
        rows: rows.to_vec(),
        weights: weights.iter().map(|&weight| weight.into()).collect(),
    };
    MatrixEvidence::Factored { factor, null_vectors: vectors.iter().map(vector).collect() }
}

pub fn vector(rows: &[usize], weights: &str) -> Witness {
    let weights =
        weights.split_whitespace().map(|weight| Weight::try_from(weight.to_owned()).unwrap());
    Witness { rows: rows.to_vec(), weights: weights.collect(), ..Witness::default() }
}

pub fn powered(power: &str, precision: Option<u32>) -> Witness {
    Witness { power: Some(parse(power).unwrap().into()), precision, ..vector(&[0, 1], "1 -1") }
}

/// Spoils a valid proof for a definite matrix.
#[track_caller]
fn factor_fails(reason: &str, spoil: impl Fn(&mut Factor)) {
    let (statement, mut factor) = (stated("2; 1 2; 0 0 2", Pd), dominant(&[0, 1, 2]));
    assert_eq!(offered(&statement, &proof(factor.clone(), &[])), Ok(Verdict::Proved));
    spoil(&mut factor);
    assert_rejected(&statement, &proof(factor, &[]), reason);
}

/// Offers null vectors for the matrix of ones, whose block is its first row.
#[track_caller]
fn vectors_fail(reason: &str, vectors: &[(&[usize], &[i64])]) {
    let statement = stated("1; 1 1; 1 1 1", Psd);
    let valid = proof(dominant(&[0]), &[(&[2, 1], &[1, -1]), (&[1, 0], &[1, -1])]);
    assert_eq!(offered(&statement, &valid), Ok(Verdict::Proved));
    assert_rejected(&statement, &proof(dominant(&[0]), vectors), reason);
}

#[track_caller]
fn witness_fails(reason: &str, statement: MatrixStatement, witness: Witness) {
    assert_rejected(&statement, &MatrixEvidence::Witness(witness), reason);
}

#[track_caller]
fn assert_limit(limit: Limit, statement: &MatrixStatement, evidence: &MatrixEvidence) {
    let reason = offered(statement, evidence).unwrap_err();
    assert_eq!(Limit::behind(&Rejection::new(reason)), Some(limit));
}

macro_rules! tests {
    ($($name:ident: $body:expr;)*) => { $(#[test] fn $name() { $body })* };
}

tests! {
    a_block_has_rows_of_the_matrix: factor_fails("does not have", |f| f.rows[2] = 3);
    a_block_has_no_row_twice: factor_fails("row 1 is named twice", |f| f.rows[2] = 0);
    each_row_has_a_scale: factor_fails("one scale for each row", |f| f.scales.truncate(2));
    scales_are_bounded: factor_fails("a scale passes", |f| f.scales[0] = i32::MIN);
    digits_have_a_bit: factor_fails("from 1 to 32 bits", |f| f.digit_bits = 0);
    digits_have_at_most_32_bits: factor_fails("from 1 to 32 bits", |f| f.digit_bits = 33);
    a_factor_has_a_plane: factor_fails("from 1 to 16384 planes", |f| f.planes.clear());
    planes_are_bounded: factor_fails("from 1 to 16384 planes", |f| f.planes = vec![f.planes[0].clone(); 16_385]);
    a_plane_has_every_row: factor_fails("not a triangle", |f| f.planes[0].0.truncate(2));
    a_plane_is_triangular: factor_fails("not a triangle", |f| f.planes[0].0[0].push(0));
    every_plane_is_checked: factor_fails("not a triangle", |f| f.planes.push(Digits(Vec::new())));
    products_cannot_wrap: factor_fails("too long for 64-bit sums", |f| f.planes[0].0[1].fill(i32::MIN));
    the_remainder_fits_in_words: factor_fails("remainder is too large", |f| f.scales.fill(1 << 20));
    the_diagonal_of_the_remainder_counts: factor_fails("dominant in row 3", |f| f.planes[0].0[2][2] = 3 << 19);
    entries_above_the_diagonal_count: factor_fails("dominant in row 1", |f| f.scales[1] = 22);
    entries_below_the_diagonal_count: factor_fails("dominant in row 2", |f| f.scales[0] = 22);
    a_huge_row_is_not_dominant_by_saturation: assert_rejected(&stated("1; 2 1", Pd), &proof(Factor { scales: vec![60; 2], ..dominant(&[0, 1]) }, &[]), "dominant in row 1");
    dominance_is_strict: assert_rejected(&stated("1; 1 1", Pd), &proof(dominant(&[0, 1]), &[]), "dominant in row 1");
    rounding_is_allowed_for: assert_rejected(&stated("1; 1.0000000000000001 1", Psd), &proof(dominant(&[0, 1]), &[]), "dominant in row 1");
    pd_needs_the_whole_matrix: assert_rejected(&stated("1; 1 1", Pd), &proof(dominant(&[0]), &[]), "leaves out a row");

    a_null_vector_has_rows_of_the_matrix: vectors_fail("does not have", &[(&[3, 0], &[1, -1])]);
    a_null_vector_has_no_row_twice: vectors_fail("named twice", &[(&[1, 1], &[1, -1])]);
    a_null_vector_has_a_weight_for_each_row: vectors_fail("one weight for each row", &[(&[1, 0, 2], &[1, -1])]);
    a_null_vector_is_not_empty: vectors_fail("first weight is 0", &[(&[], &[])]);
    a_null_vector_uses_its_first_row: vectors_fail("first weight is 0", &[(&[1, 0, 2], &[0, 1, -1])]);
    a_null_vector_starts_outside_the_block: vectors_fail("starts in the block", &[(&[0, 1], &[1, -1])]);
    null_vectors_do_not_explain_each_other: vectors_fail("already removed", &[(&[2, 1], &[1, -1]), (&[1, 2], &[1, -1])]);
    a_null_vector_is_null: vectors_fail("row 2 is not null", &[(&[1, 0], &[1, 1])]);
    a_null_vector_is_null_in_every_row: assert_rejected(&stated("1; 1 1; 0 1 1", Psd), &proof(dominant(&[0, 2]), &[(&[1, 0], &[1, -1])]), "not null");

    an_empty_proof_is_for_zero_only: assert_rejected(&stated("0; 0 -1", Psd), &proof(dominant(&[]), &[]), "greater than 0");
    minors_off_the_diagonal_count: assert_rejected(&stated("1; 1 1; 1 2 1", Psd), &proof(dominant(&[0]), &[]), "greater than 1");

    distances_are_not_negative: assert_rejected(&stated("0; -1 0", Euclidean), &proof(dominant(&[1]), &[]), "entry (2, 1) rules");
    distances_have_a_zero_diagonal: assert_rejected(&stated("1; 2 0", Euclidean), &proof(dominant(&[1]), &[]), "entry (1, 1) rules");
    divisible_entries_are_not_negative: assert_rejected(&stated("1; -1 1", Infdiv), &proof(dominant(&[]), &[(&[0], &[1]), (&[1], &[1])]), "entry (2, 1) rules");
    the_tolerance_eases_only_the_diagonal: assert_rejected(&stated("0; -1 0", Infdiv).with_tolerance(integer(2)), &proof(dominant(&[]), &[(&[0], &[1]), (&[1], &[1])]), "entry (2, 1) rules");
    divisible_entries_form_blocks: assert_rejected(&stated("1; 1 1; 0 1 1", Infdiv), &proof(dominant(&[0, 1, 2]), &[]), "do not form blocks");
    logarithms_have_no_minors: assert_rejected(&stated("2; 1 2", Infdiv), &proof(dominant(&[1]), &[]), "row 1 has no null vector");
    logarithms_are_annihilated: assert_rejected(&stated("1; 2 1", Infdiv), &proof(dominant(&[]), &[(&[0], &[1]), (&[1], &[1])]), "row 2 is not null");
    logarithms_are_annihilated_in_every_prime: assert_rejected(&stated("1; 1 2; 1 2 6", Infdiv), &proof(dominant(&[1]), &[(&[2, 1, 0], &[1, -1, 1]), (&[0], &[1])]), "row 3 is not null");
    logarithms_are_dominant: assert_rejected(&stated("1; 2 1", Infdiv), &proof(dominant(&[1]), &[(&[0], &[1])]), "dominant in row 2");

    an_entry_is_in_the_matrix: witness_fails("does not have", stated("0; -1 0", Euclidean), vector(&[0, 2], ""));
    an_entry_has_a_fault: witness_fails("entry named is allowed", stated("1; -1 1", Psd), vector(&[0, 1], ""));
    an_entry_is_eased_first: witness_fails("entry named is allowed", stated("-1", Infdiv).with_tolerance(integer(1)), vector(&[0], ""));
    a_witness_has_rows_of_the_matrix: witness_fails("does not have", stated("-1", Psd), vector(&[1], "1"));
    a_complex_witness_has_rows_of_the_matrix: witness_fails("does not have", imaginary_pair(Psd), vector(&[2], "1"));
    a_witness_has_no_row_twice: witness_fails("named twice", stated("1", Pd), vector(&[0, 0], "1 -1"));
    a_witness_has_a_weight_for_each_row: witness_fails("one weight for each row", stated("-1; 0 1", Cpd), vector(&[0], "1 -1"));
    a_real_matrix_has_real_weights: witness_fails("real weights", stated("1; 0 -1", Psd), vector(&[0], "0+1*i"));
    a_witness_is_not_empty: witness_fails("zero vector", stated("1", Pd), vector(&[], ""));
    a_witness_is_not_zero: witness_fails("zero vector", stated("1", Pd), vector(&[0], "0"));
    conditional_weights_sum_to_zero: witness_fails("do not sum to 0", stated("0; -1 0", Cpd), vector(&[0, 1], "1 1"));
    zero_refutes_only_pd: witness_fails("refutes nothing", stated("1; 1 1", Psd), vector(&[0, 1], "1 -1"));
    a_positive_value_does_not_refute_pd: witness_fails("refutes nothing", stated("1e-400", Pd), vector(&[0], "1"));
    the_tolerance_counts_against_a_witness: witness_fails("refutes nothing", stated("1; 2 1", Psd).with_tolerance(integer(1)), vector(&[0, 1], "1 -1"));
    an_enclosure_of_zero_refutes_nothing: witness_fails("refutes nothing", stated("1/3; 1/3 1/3", Pd), Witness { precision: Some(64), ..vector(&[0, 1], "1 -1") });
    a_power_is_for_infdiv: witness_fails("only infdiv", stated("1; 2 1", Psd), powered("1/2", Some(64)));
    a_power_is_positive: witness_fails("not positive", stated("2; 1 2", Infdiv), powered("-1", Some(64)));
    a_power_has_a_precision: witness_fails("needs a precision", stated("1; 2 1", Infdiv), powered("1/2", None));
    a_power_is_defined: witness_fails("in a power", stated("1; -2 1", Infdiv), powered("1/3", Some(64)));
    precision_is_bounded: assert_limit(Limit::Precision, &stated("1; 2 1", Infdiv), &MatrixEvidence::Witness(powered("1/2", Some(u32::MAX))));
}

pub fn imaginary_pair(property: check::Property) -> MatrixStatement {
    let entry = |i, j| Complex::new(integer(0), integer(i as i64 - j as i64));
    Plain::new(2, entry).statement(property)
}

#[test]
fn imaginary_parts_sum_to_zero_too() {
    witness_fails("do not sum to 0", imaginary_pair(Cpd), vector(&[0, 1], "1 -1+1*i"));
}

#[test]
fn the_left_weights_are_conjugated() {
    // Q(1, ±i) is ±2 for [[0, −i], [i, 0]].
    witness_fails("refutes nothing", imaginary_pair(Psd), vector(&[0, 1], "1 0+1*i"));
    let witness = MatrixEvidence::Witness(vector(&[0, 1], "1 0-1*i"));
    assert_eq!(offered(&imaginary_pair(Psd), &witness), Ok(Verdict::Refuted));
}

#[test]
fn distances_and_divisible_entries_are_real() {
    for property in [Euclidean, Infdiv] {
        assert_rejected(
            &imaginary_pair(property),
            &proof(dominant(&[]), &[]),
            "entry (2, 1) rules",
        );
    }
}

#[test]
fn the_primes_pass_the_size_of_the_minors() {
    for count in 1..6 {
        let product =
            Prime::descending(1).take(count).map(|p| integer(p.get())).product::<exact::Rational>();
        let statement = stated(&format!("1; 0 -{product}"), Psd);
        assert_rejected(&statement, &proof(dominant(&[0]), &[]), "greater than 1");
    }
}

#[test]
fn a_prime_that_divides_a_pivot_or_a_denominator_shows_nothing() {
    let p = Prime::descending(1).next().unwrap().get();
    let evidence = proof(Factor { scales: vec![30], ..dominant(&[0]) }, &[]);
    for entry in [format!("{p}"), format!("1/{p}")] {
        assert_rejected(&stated(&format!("{entry}; 0 -1"), Psd), &evidence, "greater than 1");
        let singular = stated(&format!("{entry}; {entry} {entry}"), Psd);
        assert_eq!(offered(&singular, &evidence), Ok(Verdict::Proved));
    }
}

#[test]
fn an_enclosure_is_definite_only_if_all_of_it_is() {
    let wide = |reach| {
        let off = Ball::from(0).hull(&Ball::rational(&ratio(reach, 10), 64));
        BallMatrix::new(2, |i, j| if i == j { Ball::from(1) } else { off.clone() })
    };
    assert_eq!(dominant(&[0, 1]).check(&wide(9)), Ok(()));
    assert!(dominant(&[0, 1]).check(&wide(11)).unwrap_err().0.contains("dominant in row 1"));
    assert!(dominant(&[0]).check(&wide(9)).unwrap_err().0.contains("leaves out a row"));
}

#[test]
fn the_work_on_a_factor_is_bounded() {
    assert_eq!([0, 1000, 10_000].map(Factor::most_planes), [16_384, 324, 10]);
    let mut factor = dominant(&(0..100).collect::<Vec<_>>());
    factor.planes.resize(Factor::most_planes(100) + 1, Digits(Vec::new()));
    assert_limit(Limit::Factor, &integers(100, Pd, |i, j| (i == j).into()), &proof(factor, &[]));
}

#[test]
fn the_work_on_an_enclosed_witness_is_bounded() {
    for (order, bits) in [(1, 16_385), (253, 16_384)] {
        let ones = vector(&Vec::from_iter(0..order), &"1 ".repeat(order));
        let evidence = MatrixEvidence::Witness(Witness { precision: Some(bits), ..ones });
        assert_limit(Limit::Precision, &integers(order, Psd, |_, _| 0), &evidence);
    }
}

#[test]
fn the_work_on_minors_is_bounded() {
    let huge: exact::matrix::Entry = "1p32000".parse().unwrap();
    let entry = |i: usize, j: usize| if i == j { huge.clone() } else { 0.into() };
    let lower = (0..300).flat_map(|i| (0..=i).map(move |j| (i, j))).map(|(i, j)| entry(i, j));
    let matrix = Matrix::new(exact::matrix::Entries::Rationals(lower.collect()), None).unwrap();
    let factor = Factor { scales: vec![-15_990; 299], ..dominant(&(0..299).collect::<Vec<_>>()) };
    assert_limit(Limit::Minors, &MatrixStatement::new(matrix, Psd), &proof(factor, &[]));
}

/// The matrix of order 3 with −1 in its corner and one very long denominator beside it.
fn long_denominator() -> MatrixStatement {
    let long = exact::Rational::new_raw(1.into(), (num_bigint::BigInt::from(1) << (1 << 20)) + 1);
    let entry = |i, j| if (i, j) == (1, 0) { long.clone() } else { integer(-i64::from(i == j)) };
    MatrixStatement::new(Matrix::from_fn(3, entry).unwrap(), Psd)
}

#[test]
fn cleared_denominators_are_bounded() {
    assert_limit(Limit::Cleared, &long_denominator(), &proof(dominant(&[]), &[]));
}

#[test]
fn a_witness_past_the_limit_on_denominators_is_enclosed() {
    let (statement, witness) = (long_denominator(), vector(&[0, 1, 2], "1 1 1"));
    assert_limit(Limit::Denominator, &statement, &MatrixEvidence::Witness(witness.clone()));
    let enclosed = MatrixEvidence::Witness(Witness { precision: Some(64), ..witness });
    assert_eq!(offered(&statement, &enclosed), Ok(Verdict::Refuted));
    assert!(found(&statement).witness().is_some());
}
