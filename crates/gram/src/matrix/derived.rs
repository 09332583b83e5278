//! Gram matrices made from another: its exponential, and its centring.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use multiversion::multiversion;
use num_complex::Complex64;
use rayon::prelude::*;

use super::{Gram, Worker, blank_tiles};
use crate::tiles::{self, Entries, Line, SIDE, Shape, Symmetry, Tile};
use crate::{Error, elementary};

/// Whose means are taken.
enum Along {
    Rows,
    Columns,
}

impl Gram {
    /// exp(βK) entry by entry, which for β > 0 is PSD if K is CPD.
    pub fn exponential(self, beta: f64) -> Self {
        let signals = self.signals.clone();
        Self::new(self.shape, Exponential { of: self, beta }).watching(signals)
    }

    /// K centred on the mean of its columns' points, which is PSD if K is CPD. `basis` is the
    /// matrix of those points with themselves, where the rows have other points.
    pub fn centred(self, basis: Option<&Gram>, stop: &AtomicBool) -> Result<Self, Error> {
        let rows = self.means(Along::Rows, stop)?;
        let basis = basis.unwrap_or(&self);
        let columns: Vec<Complex64> = match (self.shape.symmetry, basis.shape.symmetry) {
            (Symmetry::Hermitian, _) => rows.iter().map(Complex64::conj).collect(),
            (_, Symmetry::Hermitian) => {
                basis.means(Along::Rows, stop)?.iter().map(|m| m.conj()).collect()
            }
            _ => basis.means(Along::Columns, stop)?,
        };
        let mean = columns.iter().sum::<Complex64>() / columns.len() as f64;
        let offsets = |means: &[Complex64]| {
            let offsets = means.iter().map(|value| value - mean / 2.0);
            [offsets.clone().map(|z| z.re).collect(), offsets.map(|z| z.im).collect()]
        };
        let (rows, columns, signals) = (offsets(&rows), offsets(&columns), self.signals.clone());
        Ok(Self::new(self.shape, Centred { rows, columns, of: self }).watching(signals))
    }

    fn means(&self, along: Along, stop: &AtomicBool) -> Result<Vec<Complex64>, Error> {
        let of_columns = matches!(along, Along::Columns);
        let Shape { rows, columns, .. } = self.shape;
        let (count, length) = if of_columns { (columns, rows) } else { (rows, columns) };
        let mut means = vec![Complex64::ZERO; count];
        means.par_chunks_mut(SIDE).enumerate().try_for_each(|(band, means)| {
            let (mut worker, mut turned) = (Worker::new(self), blank_tiles(self.shape));
            for start in (0..length).step_by(SIDE) {
                // Each line of `parts` then holds one term of every mean.
                let parts = if of_columns {
                    worker.compute(start, band * SIDE, stop)?
                } else {
                    let parts = worker.compute(band * SIDE, start, stop)?;
                    parts.iter().zip(&mut turned).for_each(|(a, b)| tiles::transpose(a, 1.0, b));
                    &turned[..]
                };
                for (part, unit) in parts.iter().zip([Complex64::ONE, Complex64::I]) {
                    let mut sums = [0.0; SIDE];
                    for Line(terms) in &part[..SIDE.min(length - start)] {
                        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                    }
                    let shares = sums.map(|sum| unit * (sum / length as f64));
                    means.iter_mut().zip(shares).for_each(|(mean, share)| *mean += share);
                }
            }
            Ok(())
        })?;
        Ok(means)
    }
}

struct Exponential {
    of: Gram,
    beta: f64,
}

impl Entries for Exponential {
    fn scratch_lines(&self) -> usize {
        self.of.entries.scratch_lines()
    }

    fn tile(&self, rows: Range<usize>, left: usize, scratch: &mut [Line], parts: &mut [Tile]) {
        self.of.entries.tile(rows.clone(), left, scratch, parts);
        let (re, im) = parts.split_at_mut(1);
        let re = Line::flat_mut(&mut re[0][..rows.len()]);
        exponentiate(re, self.beta);
        if let [im] = im {
            rotate(re, Line::flat_mut(im), self.beta);
        }
    }
}

/// Replaces each value v by exp(βv).
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
pub(crate) fn exponentiate(values: &mut [f64], beta: f64) {
    for value in values {
        *value = elementary::exp(beta * *value);
    }
}

/// Replaces each (a, b) by the parts of a exp(iβb).
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn rotate(re: &mut [f64], im: &mut [f64], beta: f64) {
    for (re, im) in re.iter_mut().zip(im) {
        let angle = beta * *im;
        let (sin, cos) = elementary::sin_cos(angle);
        // Past the largest angle, rounding has left no phase to speak of.
        let is_lost = (angle.abs() > elementary::LARGEST_ANGLE) & (*re != 0.0);
        (*re, *im) = if is_lost { (f64::NAN, f64::NAN) } else { (*re * cos, *re * sin) };
    }
}

struct Centred {
    of: Gram,
    /// For each part, what each row and each column gives up.
    rows: [Vec<f64>; 2],
    columns: [Vec<f64>; 2],
}

impl Entries for Centred {
    fn scratch_lines(&self) -> usize {
        self.of.entries.scratch_lines()
    }

    fn tile(&self, rows: Range<usize>, left: usize, scratch: &mut [Line], parts: &mut [Tile]) {
        self.of.entries.tile(rows.clone(), left, scratch, parts);
        for (k, part) in parts.iter_mut().enumerate() {
            for (Line(line), row) in part.iter_mut().zip(&self.rows[k][rows.clone()]) {
                for (value, column) in line.iter_mut().zip(&self.columns[k][left..]) {
                    *value -= row + column;
                }
            }
        }
    }
}
