//! The matrix A of a triplet file.

use std::cmp::Ordering;

use check::evaluate::Real;
use check::matrix::{BallMatrix, MatrixStatement};
use check::{Property, Verdict};
use exact::matrix::Matrix;
use syntax::{SyntaxError, claim::Field};

use super::file::MAX_COUNT;
use crate::constant::{self, BITS, number};

/// The rows of A, once the checker has shown it symmetric and positive semidefinite.
pub fn gaussian(field: Field) -> Result<Vec<Vec<f64>>, SyntaxError> {
    let cells: Vec<Vec<Field>> = field.items().into_iter().map(Field::items).collect();
    let d = cells.len();
    if !(1..=MAX_COUNT).contains(&d) || cells.iter().any(|row| row.len() != d) {
        return Err(
            field.error("`gaussian` is a number, or a square matrix as in [[2, 1], [1, 2]]")
        );
    }
    let exact = |cell: &Field| constant::real(&cell.formula()?).map_err(|why| cell.error(why));
    let a: Vec<Vec<Real>> =
        cells.iter().map(|row| row.iter().map(exact).collect()).collect::<Result<_, _>>()?;
    if let Some((i, j)) = (0..d).find_map(|i| Some((i, (0..i).find(|&j| a[i][j] != a[j][i])?))) {
        let mirror = format!("entry ({}, {})", j + 1, i + 1);
        return Err(cells[i][j].error(format!("`gaussian` is not symmetric: this is not {mirror}")));
    }
    match is_semidefinite(&a) {
        Some(true) => cells.into_iter().map(|row| row.into_iter().map(number).collect()).collect(),
        Some(false) => Err(field.error("`gaussian` is not positive semidefinite")),
        None => Err(field.error(
            "`gaussian` could not be shown positive semidefinite; write a singular one with \
             rational entries, or as the `map` of a smaller law",
        )),
    }
}

fn is_semidefinite(a: &[Vec<Real>]) -> Option<bool> {
    if let [only] = a {
        return only[0].sign().map(Ordering::is_ge);
    }
    if a.iter().flatten().all(|entry| entry.as_rational().is_some()) {
        let entry = |i: usize, j: usize| a[i][j].as_rational().cloned().unwrap_or_default();
        let statement = MatrixStatement::new(Matrix::from_fn(a.len(), entry).ok()?, Property::Psd);
        return Some(search::matrix::decide(&statement)?.verdict() == Verdict::Proved);
    }
    let is_used = |&i: &usize| a[i].iter().any(|entry| entry.sign() != Some(Ordering::Equal));
    let used: Vec<usize> = (0..a.len()).filter(is_used).collect();
    let balls = BallMatrix::new(used.len(), |i, j| a[used[i]][used[j]].ball(BITS));
    match search::matrix::factor(&balls) {
        Some(factor) => factor.check(&balls).is_ok().then_some(true),
        None => search::matrix::negative_direction(&balls).map(|_| false),
    }
}

/// The rows in dimension `d`, where one number is that multiple of the identity. Zero has none.
pub fn spelt_out<T: Clone + PartialEq>(rows: Vec<Vec<T>>, d: usize, zero: T) -> Vec<Vec<T>> {
    let [only] = &rows[..] else { return rows };
    let row = |j| (0..d).map(|k| if j == k { &only[0] } else { &zero }.clone()).collect();
    if only[0] == zero { Vec::new() } else { (0..d).map(row).collect() }
}
