//! Matrices too large for the oracle, whose answers are known by construction. Between them they
//! take every path of the search, and cross the edges of its strips and panels.

use std::iter::{once, repeat_n};

use check::Property::{self, *};
use check::Verdict;
use check::matrix::{MatrixEvidence, MatrixStatement, NullVector};
use exact::matrix::{Entries, Matrix};
use exact::rational::{integer, ratio};
use fastrand::Rng;

use crate::conditions::dominant;
use crate::{found, holds, offered};

fn lower<T>(order: usize, entry: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..order).flat_map(|i| (0..=i).map(move |j| (i, j))).map(|(i, j)| entry(i, j)).collect()
}

pub fn integers(
    order: usize,
    property: Property,
    entry: impl Fn(usize, usize) -> i64,
) -> MatrixStatement {
    MatrixStatement::new(
        Matrix::new(Entries::Integers(lower(order, entry)), None).unwrap(),
        property,
    )
}

pub fn doubles(order: usize, entry: impl Fn(usize, usize) -> f64) -> MatrixStatement {
    let entries = Entries::Doubles(lower(order, |i, j| entry(i, j).to_bits()));
    MatrixStatement::new(Matrix::new(entries, None).unwrap(), Psd)
}

/// The inner products of random vectors.
fn products(order: usize, rank: usize) -> impl Fn(usize, usize) -> i64 {
    let mut random = Rng::with_seed(5);
    let b: Vec<Vec<i64>> =
        (0..order).map(|_| (0..rank).map(|_| random.i64(-9..=9)).collect()).collect();
    move |i, j| b[i].iter().zip(&b[j]).map(|(x, y)| x * y).sum()
}

fn rank(statement: &MatrixStatement) -> Option<usize> {
    found(statement).rank(statement)
}

fn witness_rows(statement: &MatrixStatement) -> usize {
    found(statement).witness().expect("it is refuted").rows.len()
}

#[test]
fn low_rank_is_shown_by_minors_or_by_null_vectors() {
    for (order, expected) in [(210, 3), (70, 37), (90, 89)] {
        assert_eq!(rank(&integers(order, Psd, products(order, expected))), Some(expected));
        assert!(witness_rows(&integers(order, Pd, products(order, expected))) <= expected + 1);
    }
}

#[test]
fn the_least_change_to_a_singular_matrix_is_seen() {
    let (entry, tiny) = (products(50, 21), ratio(1, 10).pow(60));
    for (row, column, sign, expected) in
        [(49, 49, 1, Some(22)), (49, 49, -1, None), (48, 30, 1, None)]
    {
        let change = |i, j| &tiny * integer(sign * i64::from((i, j) == (row, column)));
        let matrix = Matrix::from_fn(50, |i, j| integer(entry(i, j)) + change(i, j)).unwrap();
        assert_eq!(rank(&MatrixStatement::new(matrix, Psd)), expected);
    }
}

#[test]
fn ill_conditioned_matrices_get_more_digits() {
    let hilbert =
        MatrixStatement::new(Matrix::from_fn(45, |i, j| ratio(1, i + j + 1)).unwrap(), Pd);
    assert!(holds(&hilbert));
    // Its least eigenvalue is near 1e-67.
    assert!(!holds(&hilbert.with_tolerance(-ratio(1, 10).pow(60))));
}

#[test]
fn a_smooth_kernel_spoiled_by_rounding_has_a_small_witness() {
    let gaussian = doubles(400, |i, j| (-((i - j) as f64 / 90.0).powi(2)).exp());
    assert!(witness_rows(&gaussian) <= 8);
    for jitter in [1_000, 100_000_000_000_i64, 20_000_000_000_000] {
        assert_eq!(rank(&gaussian.clone().with_tolerance(ratio(1, jitter))), Some(400));
    }
}

#[test]
fn repeated_rows_get_short_null_vectors() {
    let entry = products(30, 40);
    let evidence =
        found(&integers(100, Psd, |i, j| entry(i % 30, j % 30) * ((i + 1) * (j + 1)) as i64));
    let MatrixEvidence::Factored { null_vectors, factor } = evidence else { panic!("refuted") };
    assert_eq!((factor.rows.len(), null_vectors.len()), (30, 70));
    assert!(null_vectors.iter().all(|vector| vector.rows.len() == 2));
}

#[test]
fn many_long_null_vectors_are_accepted() {
    let vector = |row: usize| NullVector {
        rows: (0..=row).rev().collect(),
        weights: once(row as i64).chain(repeat_n(-1, row)).map(Into::into).collect(),
    };
    let null_vectors = (1..92).rev().map(vector).collect();
    let evidence = MatrixEvidence::Factored { factor: dominant(&[0]), null_vectors };
    assert_eq!(offered(&integers(92, Psd, |_, _| 1), &evidence), Ok(Verdict::Proved));
}

#[test]
fn rows_that_repeat_but_for_rounding_have_a_witness_on_three() {
    let entry = |i: usize, j: usize| 0.5_f64.powi((i % 39).abs_diff(j % 39) as i32);
    let rounded = |i, j| if (i, j) == (39, 7) { entry(i, j).next_up() } else { entry(i, j) };
    assert_eq!(witness_rows(&doubles(40, rounded)), 3);
}

#[test]
fn a_laplacian_loses_one_rank_for_each_component() {
    let paths = |i: usize, j: usize| match i - j {
        0 => 1 + i64::from((3..447).contains(&i)),
        gap => -i64::from(gap == 3),
    };
    assert_eq!(rank(&integers(450, Psd, paths)), Some(447));
    assert_eq!(witness_rows(&integers(450, Pd, paths)), 150);
}

#[test]
fn a_fault_in_the_last_strip_is_found() {
    let minimum = |i: usize, j: usize| j as i64 + 1 - 2 * i64::from(i == 399 && j == 399);
    assert_eq!(witness_rows(&integers(400, Psd, minimum)), 2);
}

#[test]
fn points_of_a_plane_have_dimension_two() {
    let entry = products(120, 2);
    let squares = integers(120, Cnd, |i, j| entry(i, i) + entry(j, j) - 2 * entry(i, j));
    assert_eq!(rank(&squares), Some(2));
}

#[test]
fn progress_is_reported_in_shares() {
    let reports = std::sync::Mutex::new(Vec::new());
    let record = |stage: &str, share| reports.lock().unwrap().push((stage.to_owned(), share));
    search::matrix::decide_with(&integers(400, Pd, |_, j| j as i64 + 1), &record).unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 2 && reports.iter().all(|(_, share)| (0.0..=1.0).contains(share)));
    assert_eq!(reports.last().unwrap().0, "checking");
}
