//! Matrices from arrays of machine numbers: .npy files, and arrays in memory.

use exact::matrix::{Entries, Entry, Fraction, Matrix};
use exact::rational::Rational;
use rayon::prelude::*;

use super::cell;
use super::fold::{Folded, fold};
use super::precision::Tally;
use super::square::{Square, coordinates};
use super::{MatrixFile, MatrixOptions, Part, Precision, check_shape, within_budget};
use crate::npy::{Array, Values};
use crate::{Error, Result};

/// All the entries of a matrix in memory, row by row.
#[derive(Debug, Clone, PartialEq)]
pub enum Elements {
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Floats, widened to doubles from a significand of so many bits (53 for doubles).
    Floats(Vec<f64>, u32),
    /// The same, with the real and the imaginary part of each entry in turn.
    Complex(Vec<f64>, u32),
    /// Exact rationals.
    Fractions(Vec<Rational>),
    /// Numbers as text, read exactly: `0.25`, `1e-30`, `2/3` or `1+2j`.
    Written(Vec<String>),
}

impl MatrixFile {
    /// Takes an array in memory as a .npy file is taken. `name` is for messages.
    pub fn from_elements(name: &str, elements: Elements, part: Option<Part>) -> Result<Self> {
        let order = |count: usize, parts: usize| {
            let order = (count / parts).isqrt();
            if order * order * parts != count {
                return Err(Error::new(name, "the matrix is not square"));
            }
            check_shape(name, order, order).map(|()| order)
        };
        let machine =
            |count, values, parts, bits| square(name, values, order(count, parts)?, parts, bits);
        let square = match elements {
            Elements::Integers(all) => machine(all.len(), Values::Integers(all), 1, None)?,
            Elements::Floats(all, bits) => machine(all.len(), Values::Doubles(all), 1, Some(bits))?,
            Elements::Complex(all, bits) => {
                machine(all.len(), Values::Doubles(all), 2, Some(bits))?
            }
            Elements::Fractions(all) => {
                let order = order(all.len(), 1)?;
                let real = Entries::Rationals(all.into_iter().map(Entry::from).collect());
                Square::new(order, real, None, Precision::Exact)
            }
            Elements::Written(all) => {
                let (order, bytes) = (order(all.len(), 1)?, all.iter().map(String::len).sum());
                return within_budget(name, bytes, || {
                    written(name, &all, order)?.into_hermitian(name, part)
                });
            }
        };
        square.into_hermitian(name, part)
    }
}

fn written(name: &str, texts: &[String], order: usize) -> Result<Square> {
    let (mut tally, mut real, mut imaginary) = (Tally::default(), Vec::new(), Vec::new());
    for (at, text) in texts.iter().enumerate() {
        let (re, im) =
            cell::complex(text.trim(), |part| cell::plain(part, &mut tally)).map_err(|cause| {
                Error::new(
                    name,
                    format!("row {}, column {}: {cause}", at / order + 1, at % order + 1),
                )
            })?;
        real.push(re);
        if let Some(im) = im {
            imaginary.resize(texts.len(), Entry::from(0));
            imaginary[at] = im;
        }
    }
    let imaginary = (!imaginary.is_empty()).then_some(Entries::Rationals(imaginary));
    Ok(Square::new(order, Entries::Rationals(real), imaginary, tally.precision()))
}

pub(super) fn read(mut array: Array, options: &MatrixOptions) -> Result<MatrixFile> {
    let (name, order) = (array.name().to_owned(), array.rows);
    check_shape(&name, array.rows, array.columns)?;
    array.check_length()?;
    let (bits, parts) = (array.significand_bits(), 1 + usize::from(array.is_complex()));
    let folded = array
        .is_narrow()
        .then(|| fold(order, |rows| array.next_values(rows * order).map(to_words)));
    let mut values = match folded.transpose()? {
        Some(Folded::Triangle(words)) => return symmetric(&name, words, bits),
        Some(Folded::Square(words)) => from_words(words, bits),
        None => array.values()?,
    };
    if array.column_major {
        match &mut values {
            Values::Integers(all) => transpose(all, order, parts),
            Values::Doubles(all) => transpose(all, order, parts),
            Values::Wide(all) => transpose(all, order, parts),
        }
    }
    square(&name, values, order, parts, bits)?.into_hermitian(&name, options.part)
}

fn to_words(values: Values) -> Vec<u64> {
    match values {
        Values::Integers(all) => all.into_iter().map(i64::cast_unsigned).collect(),
        Values::Doubles(all) => all.into_iter().map(f64::to_bits).collect(),
        Values::Wide(_) => unreachable!("only a narrow array is folded"),
    }
}

fn from_words(words: Vec<u64>, bits: Option<u32>) -> Values {
    match bits {
        Some(_) => Values::Doubles(words.into_iter().map(f64::from_bits).collect()),
        None => Values::Integers(words.into_iter().map(u64::cast_signed).collect()),
    }
}

/// The matrix with this lower triangle of integers or, if they have so many `bits`, of floats.
fn symmetric(name: &str, words: Vec<u64>, bits: Option<u32>) -> Result<MatrixFile> {
    let entries = match bits.map(|_| first_not_finite(bytemuck::cast_slice(&words))) {
        Some(Some(at)) => {
            let (row, column) = coordinates(at);
            return Err(not_finite(name, column, row));
        }
        Some(None) => Entries::Doubles(words),
        None => Entries::Integers(words.into_iter().map(u64::cast_signed).collect()),
    };
    let matrix = Matrix::new(entries, None).map_err(|error| Error::new(name, error))?;
    Ok(MatrixFile { precision: precision(bits), ..matrix.into() })
}

fn precision(bits: Option<u32>) -> Precision {
    bits.map_or(Precision::Places(0), Precision::Binary)
}

fn not_finite(name: &str, row: usize, column: usize) -> Error {
    Error::new(name, format!("row {}, column {} is not a finite number", row + 1, column + 1))
}

fn transpose<T>(all: &mut [T], order: usize, parts: usize) {
    const BAND: usize = 16;
    for top in (0..order).step_by(BAND) {
        let end = order.min(top + BAND);
        for j in 0..end {
            for i in top.max(j + 1)..end {
                let (here, there) = ((i * order + j) * parts, (j * order + i) * parts);
                (0..parts).for_each(|part| all.swap(here + part, there + part));
            }
        }
    }
}

fn square(
    name: &str,
    values: Values,
    order: usize,
    parts: usize,
    bits: Option<u32>,
) -> Result<Square> {
    let fault = match &values {
        Values::Integers(_) => None,
        Values::Doubles(all) => first_not_finite(all),
        Values::Wide(all) => all.iter().position(Option::is_none),
    };
    if let Some(at) = fault {
        return Err(not_finite(name, at / parts / order, at / parts % order));
    }
    let (real, imaginary) = match values {
        Values::Integers(all) => (Entries::Integers(all), None),
        Values::Doubles(all) => split(all, parts, f64::to_bits, Entries::Doubles),
        Values::Wide(all) => split(all, parts, |v| wide(v.unwrap_or_default()), Entries::Rationals),
    };
    Ok(Square::new(order, real, imaginary, precision(bits)))
}

fn first_not_finite(all: &[f64]) -> Option<usize> {
    // With no early exit, the loop over a block is vectorised.
    let is_finite = |block: &[f64]| block.iter().fold(true, |all, value| all & value.is_finite());
    if all.par_chunks(1 << 16).all(is_finite) {
        return None;
    }
    all.iter().position(|value| !value.is_finite())
}

fn split<T: Copy, U>(
    all: Vec<T>,
    parts: usize,
    convert: impl Fn(T) -> U,
    wrap: fn(Vec<U>) -> Entries,
) -> (Entries, Option<Entries>) {
    if parts == 1 {
        return (wrap(all.into_iter().map(convert).collect()), None);
    }
    let (real, imaginary) = all.chunks_exact(2).map(|z| (convert(z[0]), convert(z[1]))).unzip();
    (wrap(real), Some(wrap(imaginary)))
}

fn wide((significand, exponent): (i128, i32)) -> Entry {
    if significand == 0 {
        return Entry::from(0);
    }
    Fraction::dyadic(significand, exponent.into()).into()
}
