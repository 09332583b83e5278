//! Statements about one matrix of rationals, and the rules that settle them.
//!
//! Every property but `infdiv` says that a real symmetric matrix, the statement's [`Form`], is
//! positive semidefinite or definite. `infdiv` says so of its [`Logarithm`]. A proof is a [`Factor`]
//! of a definite block and a reason that the other rows add no rank. A refutation is a [`Witness`].

mod coprime;
mod enclosed;
mod factor;
mod form;
mod limit;
mod logarithm;
mod minors;
mod null;
mod witness;

use std::fmt;

use exact::matrix::{Fraction, Matrix, bounded_list, place};
use exact::{Number, Rational, work};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use coprime::CoprimeBase;
pub use enclosed::{BallMatrix, Enclosed};
pub use factor::Factor;
pub use form::Form;
pub use limit::Limit;
pub use logarithm::Logarithm;
pub use minors::whole_column;
pub use null::NullVector;
pub use witness::{Witness, quadratic_form};

use crate::{Account, Property, Rejection, Verdict, reject, require};

/// The matrix has the property, once the tolerance has eased it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatrixStatement {
    pub property: Property,
    /// Added to the diagonal; for `cnd`, taken from it; for `euclidean`, from that of the squares.
    pub tolerance: Number,
    pub matrix: Matrix,
}

/// Evidence for or against a [`MatrixStatement`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum MatrixEvidence {
    /// The property holds.
    Factored {
        #[serde(deserialize_with = "bounded_list")]
        null_vectors: Vec<NullVector>,
        factor: Factor,
    },
    /// The property fails.
    Witness(Witness),
}

impl MatrixEvidence {
    /// The witness of a refutation.
    pub fn witness(&self) -> Option<&Witness> {
        if let Self::Witness(witness) = self { Some(witness) } else { None }
    }

    /// The count of machine words in the factor and the weights.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Factored { null_vectors, factor } => {
                let weights = null_vectors.iter().flat_map(|vector| &vector.weights);
                factor.size() + weights.map(|w| 1 + w.bits().unsigned_abs() / 64).sum::<u64>()
            }
            Self::Witness(witness) => {
                witness.weights.iter().map(|w| 1 + (w.re.bits() + w.im.bits()) / 64).sum()
            }
        }
    }

    /// The rank that an accepted proof shows: of the eased matrix for `psd` and `pd`, and of its
    /// centred form for `cpd`, `cnd` and `euclidean`, where it is the dimension of the points.
    pub fn rank(&self, statement: &MatrixStatement) -> Option<usize> {
        let Self::Factored { factor, .. } = self else { return None };
        let rank = factor.rows.len() / Form::new(statement).parts();
        (statement.property != Property::Infdiv).then_some(rank)
    }
}

/// Marks `rows`, which must be different and below the order.
fn mark(rows: &[usize], order: usize) -> Result<Vec<bool>, Rejection> {
    let mut marked = vec![false; order];
    for &row in rows {
        require!(row < order, "a row is named that the matrix does not have");
        require!(!marked[row], "row {} is named twice", row + 1);
        marked[row] = true;
    }
    Ok(marked)
}

/// The exact sum, unless its denominator grows too long to work with.
fn add(sum: Fraction, term: Fraction) -> Result<Fraction, Rejection> {
    Limit::Denominator.require(sum.raw().1.bits() < 1 << 20)?;
    Ok(sum + term)
}

impl MatrixStatement {
    /// The statement with no tolerance.
    pub fn new(matrix: Matrix, property: Property) -> Self {
        Self { matrix, property, tolerance: Rational::default().into() }
    }

    /// The same question with another tolerance. A negative one makes it harder.
    pub fn with_tolerance(self, tolerance: Rational) -> Self {
        Self { tolerance: tolerance.into(), ..self }
    }

    /// Whether the property speaks only of vectors that sum to zero.
    pub fn is_conditional(&self) -> bool {
        matches!(self.property, Property::Cpd | Property::Cnd | Property::Euclidean)
    }

    /// Why the property fails on entry (`i`, `j`) alone, if it does.
    pub fn fault(&self, i: usize, j: usize) -> Option<&'static str> {
        let ((real, imaginary), at) = (self.matrix.entries(), place(i, j));
        let eased = || (real.get(at) + self.tolerance.0.clone().into()).sign();
        match self.property {
            Property::Psd | Property::Pd | Property::Cpd | Property::Cnd => None,
            _ if imaginary.is_some_and(|part| part.sign(at) != 0) => Some("is not real"),
            Property::Infdiv if i == j => (eased() < 0).then_some("is negative"),
            Property::Euclidean if i == j => (real.sign(at) != 0).then_some("is not 0"),
            Property::Infdiv | Property::Euclidean => (real.sign(at) < 0).then_some("is negative"),
        }
    }

    /// The first entry on which alone the property fails.
    pub fn first_fault(&self) -> Option<(usize, usize)> {
        let applies = matches!(self.property, Property::Infdiv | Property::Euclidean);
        let rows = if applies { self.matrix.order() } else { 0 };
        let in_row = |i| Some((i, (0..=i).find(|&j| self.fault(i, j).is_some())?));
        work::parallel(in_row, |row| (0..rows).into_par_iter().with_min_len(64).find_map_first(row))
    }

    /// Checks the evidence.
    ///
    /// A proof: if a principal block B of a symmetric matrix is positive definite and the matrix has
    /// no greater rank, the Schur complement of B is zero, so the matrix is positive semidefinite.
    /// Side conditions: no entry has a [`fault`](Self::fault); for `pd` the block is the whole matrix;
    /// for `infdiv` each other row has a null vector.
    pub(crate) fn check(&self, evidence: &MatrixEvidence) -> Result<Account, Rejection> {
        let (factor, null_vectors) = match evidence {
            MatrixEvidence::Witness(witness) => return witness.check(self),
            MatrixEvidence::Factored { factor, null_vectors } => (factor, null_vectors),
        };
        if let Some((i, j)) = self.first_fault() {
            return Err(reject!("entry ({}, {}) rules the property out", i + 1, j + 1));
        }
        let form = Form::new(self);
        let mut account = Account::new(Verdict::Proved, form.describe());
        let rest = null::unexplained(form.order(), &factor.rows, null_vectors)?;
        let whole = factor.rows.len() == form.order();
        require!(whole || self.property != Property::Pd, "the factor leaves out a row");
        if self.property == Property::Infdiv {
            require!(rest.is_empty(), "row {} has no null vector", rest[0] + 1);
            let logarithm = Logarithm::new(&form).map_err(|[i, j]| {
                reject!("the positive entries do not form blocks, at ({}, {})", i + 1, j + 1)
            })?;
            account.steps.push(Logarithm::DESCRIPTION.into());
            account.steps.extend(factor.check_block(&logarithm)?);
            account.steps.extend(null::check(null_vectors, logarithm.first_moved(null_vectors))?);
            account.cites.insert("Schoenberg: K is conditionally positive semidefinite exactly when exp(tK) is positive semidefinite for all t > 0");
        } else {
            account.steps.extend(factor.check_block(&form)?);
            let moved = NullVector::first_moved(null_vectors, &form)?;
            account.steps.extend(null::check(null_vectors, moved.map(|(_, vector)| vector))?);
            account.steps.extend(minors::check(&form, &factor.rows, &rest)?);
        }
        if !whole {
            let rank = factor.rows.len();
            account.steps.push(format!("So M has rank {rank}, and is positive semidefinite."));
        }
        if self.property == Property::Euclidean {
            account.cites.insert("Schoenberg: distances are Euclidean exactly when their squares are conditionally negative semidefinite");
        }
        Ok(account)
    }
}

/// A small matrix is written out; a large one is given by its order.
impl fmt::Display for MatrixStatement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (order, matrix) = (self.matrix.order(), &self.matrix);
        let row = |i| (0..order).map(|j| Number(matrix.get(i, j)).to_string()).collect::<Vec<_>>();
        let rows = || (0..order).map(|i| row(i).join(", ")).collect::<Vec<_>>().join("], [");
        match (order <= 5 && !matrix.is_complex()).then(rows).filter(|text| text.len() <= 160) {
            Some(rows) => write!(f, "the matrix [[{rows}]]")?,
            None if matrix.is_complex() => write!(f, "the Hermitian matrix of order {order}")?,
            None => write!(f, "the symmetric matrix of order {order}")?,
        }
        write!(f, " is {}", self.property.in_words())?;
        if self.tolerance.0 != Rational::default() {
            write!(f, " with tolerance {}", self.tolerance)?;
        }
        Ok(())
    }
}
