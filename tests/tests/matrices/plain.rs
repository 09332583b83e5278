//! The oracle: dense matrices of complex rationals, decided by plain elimination.

use check::Property;
use check::matrix::{MatrixStatement, Witness};
use exact::Rational;
use exact::matrix::{Entries, Matrix};
use exact::rational::integer;
use num_traits::{Signed, Zero};

pub type Complex = num_complex::Complex<Rational>;

#[derive(Clone, Debug)]
pub struct Plain(pub Vec<Vec<Complex>>);

impl Plain {
    pub fn new(order: usize, mut entry: impl FnMut(usize, usize) -> Complex) -> Self {
        Self((0..order).map(|i| (0..order).map(|j| entry(i, j)).collect()).collect())
    }

    pub fn order(&self) -> usize {
        self.0.len()
    }

    pub fn map(&self, entry: impl Fn(usize, usize, &Complex) -> Complex) -> Self {
        Self::new(self.order(), |i, j| entry(i, j, &self.0[i][j]))
    }

    pub fn statement(&self, property: Property) -> MatrixStatement {
        let part = |part: fn(&Complex) -> &Rational| {
            let lower = self.0.iter().enumerate().flat_map(|(i, row)| &row[..=i]);
            Entries::Rationals(lower.map(|entry| part(entry).clone().into()).collect())
        };
        MatrixStatement::new(Matrix::new(part(|z| &z.re), Some(part(|z| &z.im))).unwrap(), property)
    }

    /// The rank, if the matrix is positive semidefinite.
    fn semidefinite_rank(mut self) -> Option<usize> {
        let mut rank = 0;
        while let Some(last) = self.0.pop() {
            let pivot = &last[self.order()].re;
            if pivot.is_positive() {
                rank += 1;
                for (i, row) in self.0.iter_mut().enumerate() {
                    let by = last[i].conj().unscale(pivot.clone());
                    row[..=i]
                        .iter_mut()
                        .zip(&last)
                        .for_each(|(entry, other)| *entry -= &by * other);
                }
            } else if !last[..=self.order()].iter().all(Zero::is_zero) {
                return None;
            }
        }
        Some(rank)
    }
}

/// The matrix whose form must not be negative, on all vectors or on those that sum to zero.
pub fn eased(statement: &MatrixStatement) -> Plain {
    Plain::new(statement.matrix.order(), |i, j| {
        let entry = statement.matrix.get_complex(i, j);
        let entry = match statement.property {
            Property::Cnd => -entry,
            Property::Euclidean => -(&entry * &entry),
            _ => entry,
        };
        if i == j { entry + &statement.tolerance.0 } else { entry }
    })
}

fn is_conditional(statement: &MatrixStatement) -> bool {
    [Property::Cpd, Property::Cnd, Property::Euclidean].contains(&statement.property)
}

fn is_no_distance(statement: &MatrixStatement, i: usize, j: usize) -> bool {
    let Complex { re, im } = statement.matrix.get_complex(i, j);
    statement.property == Property::Euclidean
        && (!im.is_zero() || re.is_negative() || (i == j && !re.is_zero()))
}

/// The rank if the statement holds. It is for every property but `infdiv`.
pub fn rank(statement: &MatrixStatement) -> Option<usize> {
    let (order, Plain(m)) = (statement.matrix.order(), eased(statement));
    if (0..order).any(|i| (0..=i).any(|j| is_no_distance(statement, i, j))) {
        return None;
    }
    // The vectors e_i − e_{i+1}, where the engine takes e_i − e_0.
    let differences =
        |i: usize, j: usize| &m[i][j] - &m[i + 1][j] - &m[i][j + 1] + &m[i + 1][j + 1];
    let form =
        if is_conditional(statement) { Plain::new(order - 1, differences) } else { Plain(m) };
    form.semidefinite_rank().filter(|&rank| rank == order || statement.property != Property::Pd)
}

/// Whether the witness, which has no power, shows that the statement is false.
pub fn refutes(statement: &MatrixStatement, witness: &Witness) -> bool {
    let Witness { rows, weights, .. } = witness;
    if weights.is_empty() {
        return is_no_distance(statement, rows[0], rows[rows.len() - 1]);
    }
    let u: Vec<_> = weights
        .iter()
        .map(|w| Complex::new(integer(w.re.clone()), integer(w.im.clone())))
        .collect();
    let Plain(m) = eased(statement);
    let row = |i: usize| rows.iter().zip(&u).map(|(&j, u)| &m[i][j] * u).sum::<Complex>();
    let value = rows.iter().zip(&u).map(|(&i, u)| u.conj() * row(i)).sum::<Complex>().re;
    (value.is_negative() || (value.is_zero() && statement.property == Property::Pd))
        && !u.iter().all(Zero::is_zero)
        && (!is_conditional(statement) || u.iter().sum::<Complex>().is_zero())
}
