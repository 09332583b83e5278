//! Real symmetric and complex Hermitian matrices with exact entries, and the arithmetic on them.
//!
//! ```
//! use kernelcert_exact::matrix::{Entries, Matrix};
//!
//! let lower = [2.0, 0.5, 1.0].map(f64::to_bits).to_vec();
//! let matrix = Matrix::new(Entries::Doubles(lower), None)?;
//! assert_eq!((matrix.order(), matrix.get(0, 1).to_string()), (2, "1/2".into()));
//! # Ok::<(), kernelcert_exact::matrix::Malformed>(())
//! ```

mod encoding;
mod entry;
mod fraction;
mod integer;
pub mod modular;
pub mod panel;
mod short;

use std::sync::Arc;

use num_complex::Complex;
use num_rational::BigRational;
use rayon::prelude::*;

use crate::work;
pub use encoding::{Digits, bounded_list};
pub use entry::Entry;
pub use fraction::Fraction;
pub use integer::Integer;
pub use short::{Short, common_multiple};

/// The largest order of a matrix.
pub const MAX_ORDER: usize = 10_000;

/// Why some entries are not a matrix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// The count of entries is not n(n+1)/2.
    #[error("the entries do not fill the lower triangle of a matrix")]
    Shape,
    /// The order is 0 or passes [`MAX_ORDER`].
    #[error("the order of a matrix must be from 1 to {MAX_ORDER}")]
    Order,
    /// A double is infinite or not a number.
    #[error("an entry is infinite or not a number")]
    NotFinite,
    /// The matrix is not Hermitian.
    #[error("a diagonal entry is not real")]
    ComplexDiagonal,
}

/// The place of entry (`i`, `j`), or of its mirror image, in a lower triangle stored row by row.
#[inline]
pub fn place(i: usize, j: usize) -> usize {
    let (row, column) = (i.max(j), i.min(j));
    row * (row + 1) / 2 + column
}

/// A lower triangle with its diagonal, row by row: (0,0), (1,0), (1,1), (2,0), …
#[derive(Clone, Debug)]
pub enum Entries {
    /// The bits of IEEE 754 doubles, each standing for its exact value.
    Doubles(Vec<u64>),
    /// Machine integers.
    Integers(Vec<i64>),
    /// Any rationals.
    Rationals(Vec<Entry>),
}

impl Entries {
    fn len(&self) -> usize {
        match self {
            Self::Doubles(all) => all.len(),
            Self::Integers(all) => all.len(),
            Self::Rationals(all) => all.len(),
        }
    }

    /// The entry at a [`place`].
    #[inline]
    pub fn get(&self, place: usize) -> Fraction {
        match self {
            Self::Doubles(all) => Fraction::from_double(all[place]),
            Self::Integers(all) => Integer::from(all[place]).into(),
            Self::Rationals(all) => all[place].fraction(),
        }
    }

    /// The entry at a [`place`] in machine words, if it fits.
    #[inline(always)]
    pub fn short(&self, place: usize) -> Option<Short> {
        match self {
            Self::Doubles(all) => Some(Short::from_double(all[place])),
            Self::Integers(all) => Some(i128::from(all[place]).into()),
            Self::Rationals(all) => all[place].short(),
        }
    }

    /// The sign of the entry at a [`place`]: −1, 0 or 1.
    #[inline]
    pub fn sign(&self, place: usize) -> i128 {
        self.short(place).map_or_else(|| self.get(place).sign(), |entry| entry.top.signum())
    }

    /// Whether the entry is a decimal whose exponent shows that its size is below 2^−`bits` and 1.
    #[inline]
    pub fn is_negligible(&self, place: usize, bits: i64) -> bool {
        matches!(self, Self::Rationals(all) if all[place].is_below(bits.max(0)))
    }

    fn is_finite(&self) -> bool {
        // With no early exit, the loop over a block is vectorised.
        let is_finite =
            |block: &[u64]| block.iter().fold(true, |all, bits| all & (!bits >> 52 & 0x7ff != 0));
        !matches!(self, Self::Doubles(all) if !work::aside(|| all.par_chunks(1 << 18).all(is_finite)))
    }

    fn select(&self, places: impl Iterator<Item = usize>) -> Self {
        match self {
            Self::Doubles(all) => Self::Doubles(places.map(|k| all[k]).collect()),
            Self::Integers(all) => Self::Integers(places.map(|k| all[k]).collect()),
            Self::Rationals(all) => Self::Rationals(places.map(|k| all[k].clone()).collect()),
        }
    }
}

/// A Hermitian matrix of rationals. Rows count from 0; clones share their entries.
///
/// Equality compares values, however they are stored.
#[derive(Clone, Debug)]
pub struct Matrix {
    order: usize,
    real: Arc<Entries>,
    imaginary: Option<Arc<Entries>>,
}

/// The pairs (i, j) with j ≤ i < `order`, in the order of [`Entries`].
fn triangle(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(|i| (0..=i).map(move |j| (i, j)))
}

impl Matrix {
    /// The matrix whose lower triangle has these real and imaginary parts.
    pub fn new(real: Entries, imaginary: Option<Entries>) -> Result<Self, Malformed> {
        let order = (2 * real.len()).isqrt();
        let parts = || std::iter::once(&real).chain(&imaginary);
        if parts().any(|part| part.len() != place(order, 0)) {
            return Err(Malformed::Shape);
        } else if !(1..=MAX_ORDER).contains(&order) {
            return Err(Malformed::Order);
        } else if !parts().all(Entries::is_finite) {
            return Err(Malformed::NotFinite);
        } else if imaginary.iter().any(|part| (0..order).any(|i| part.sign(place(i, i)) != 0)) {
            return Err(Malformed::ComplexDiagonal);
        }
        let imaginary = imaginary.filter(|part| (0..part.len()).any(|k| part.sign(k) != 0));
        Ok(Self { order, real: Arc::new(real), imaginary: imaginary.map(Arc::new) })
    }

    /// The real symmetric matrix with `entry(i, j)` at j ≤ i.
    pub fn from_fn(
        order: usize,
        mut entry: impl FnMut(usize, usize) -> BigRational,
    ) -> Result<Self, Malformed> {
        if order > MAX_ORDER {
            return Err(Malformed::Order);
        }
        Self::new(
            Entries::Rationals(triangle(order).map(|(i, j)| entry(i, j).into()).collect()),
            None,
        )
    }

    /// The count of rows.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The count of stored entries, and of the machine words in the long ones.
    pub fn size(&self) -> u64 {
        let size = |part: &Entries| match part {
            Entries::Rationals(all) => all.iter().map(|entry| 1 + entry.long_bits() / 64).sum(),
            other => other.len() as u64,
        };
        size(&self.real) + self.imaginary.as_deref().map_or(0, size)
    }

    /// Whether some entry is not real.
    pub fn is_complex(&self) -> bool {
        self.imaginary.is_some()
    }

    /// The real and imaginary parts of the lower triangle, as stored.
    pub fn entries(&self) -> (&Entries, Option<&Entries>) {
        (&self.real, self.imaginary.as_deref())
    }

    /// The real part of entry (`i`, `j`).
    #[inline(always)]
    pub fn real(&self, i: usize, j: usize) -> Fraction {
        self.real.get(place(i, j))
    }

    /// The imaginary part of entry (`i`, `j`).
    pub fn imaginary(&self, i: usize, j: usize) -> Fraction {
        let part = self.imaginary.as_ref().map(|part| part.get(place(i, j))).unwrap_or_default();
        if j > i { -part } else { part }
    }

    /// The real part of entry (`i`, `j`) in lowest terms.
    pub fn get(&self, i: usize, j: usize) -> BigRational {
        self.real(i, j).rational()
    }

    /// Entry (`i`, `j`) in lowest terms.
    pub fn get_complex(&self, i: usize, j: usize) -> Complex<BigRational> {
        Complex::new(self.get(i, j), self.imaginary(i, j).rational())
    }

    /// The principal submatrix on `rows`, in the order given. Each must be below the order.
    pub fn select(&self, rows: &[usize]) -> Result<Self, Malformed> {
        if rows.len() > MAX_ORDER {
            return Err(Malformed::Order);
        }
        let pairs = || triangle(rows.len()).map(|(i, j)| (rows[i], rows[j]));
        let imaginary = || pairs().map(|(i, j)| self.imaginary(i, j).into()).collect();
        let real = self.real.select(pairs().map(|(i, j)| place(i, j)));
        Self::new(real, self.is_complex().then(|| Entries::Rationals(imaginary())))
    }
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &Entries, b: &Entries| match (a, b) {
            (Entries::Doubles(a), Entries::Doubles(b)) if a == b => true,
            (Entries::Integers(a), Entries::Integers(b)) => a == b,
            (Entries::Rationals(a), Entries::Rationals(b)) => a == b,
            _ => (0..a.len()).into_par_iter().all(|k| a.get(k) == b.get(k)),
        };
        (self.order, self.is_complex()) == (other.order, other.is_complex())
            && same(&self.real, &other.real)
            && self.imaginary.iter().zip(&other.imaginary).all(|(a, b)| same(a, b))
    }
}

impl Eq for Matrix {}
