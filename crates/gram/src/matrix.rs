//! Gram matrices: computed tile by tile on all threads, straight into the caller's memory.

mod derived;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use num_complex::Complex64;
use rayon::prelude::*;

use crate::Error;
use crate::tiles::{self, Entries, Line, Output, SIDE, Shape, Symmetry, Tile};
pub(crate) use derived::exponentiate;

/// What entries have to tell besides their values.
#[derive(Default)]
pub(crate) struct Signals {
    pub underflow: AtomicBool,
    pub inaccurate: AtomicBool,
    /// Why a law had no value.
    pub fault: OnceLock<levy::LevyError>,
}

/// A Gram matrix that is ready to be computed.
pub struct Gram {
    shape: Shape,
    entries: Box<dyn Entries>,
    signals: Arc<Signals>,
}

impl Gram {
    pub(crate) fn new(shape: Shape, entries: impl Entries + 'static) -> Self {
        Self { shape, entries: Box::new(entries), signals: Arc::default() }
    }

    /// `signals` are those that the entries raise.
    pub(crate) fn watching(self, signals: Arc<Signals>) -> Self {
        Self { signals, ..self }
    }

    /// Whether an entry of the unit-diagonal Aitchison-Aitken kernel has been rounded to 0.
    pub fn has_underflowed(&self) -> bool {
        self.signals.underflow.load(Relaxed)
    }

    /// Whether a law's quadrature has fallen short of [`levy::TOLERANCE`].
    pub fn is_inaccurate(&self) -> bool {
        self.signals.inaccurate.load(Relaxed)
    }

    pub fn rows(&self) -> usize {
        self.shape.rows
    }

    pub fn columns(&self) -> usize {
        self.shape.columns
    }

    /// Whether an entry takes two doubles: its real part, then its imaginary part.
    pub fn is_complex(&self) -> bool {
        self.shape.complex
    }

    /// The number of doubles in the matrix.
    pub fn size(&self) -> usize {
        self.shape.rows.saturating_mul(self.shape.columns).saturating_mul(self.shape.parts())
    }

    /// Writes the matrix row by row into `out`, which has [`Self::size`] doubles. An entry that is
    /// not finite is an error. Setting `stop` ends the work early.
    pub fn fill(&self, out: &mut [f64], stop: &AtomicBool) -> Result<(), Error> {
        let (shape, output) = (self.shape, Output::new(out, self.shape));
        let is_mirrored = shape.symmetry == Symmetry::Hermitian;
        let tasks = tasks(shape);
        // Tasks are taken in order, so a fresh page of memory is filled while it is still cached.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let (mut worker, mut mirror) = (Worker::new(self), blank_tiles(shape));
            while let Some((rows, columns)) = tasks.get(next.fetch_add(1, Relaxed)) {
                let tops = || rows.clone().step_by(SIDE).rev();
                let tiles = columns
                    .clone()
                    .step_by(SIDE)
                    .flat_map(|left| tops().map(move |top| (top, left)));
                for (top, left) in tiles.filter(|(top, left)| !is_mirrored || left <= top) {
                    let parts = worker.compute(top, left, stop).inspect_err(|_| {
                        next.store(tasks.len(), Relaxed);
                    })?;
                    if is_mirrored {
                        reflect(parts, &mut mirror, top == left);
                        // SAFETY: tiles on or above the diagonal belong to the task of their image.
                        unsafe { output.write(left, top, &mirror) };
                    }
                    if !(is_mirrored && top == left) {
                        // SAFETY: each task is taken once, and no two share a tile.
                        unsafe { output.write(top, left, parts) };
                    }
                }
            }
            Ok(())
        };
        let threads = if tasks.len() < 3 { 1 } else { rayon::current_num_threads() };
        let outcomes: Vec<Result<(), Error>> = (0..threads).into_par_iter().map(work).collect();
        if let Some(error) = outcomes.into_iter().filter_map(Result::err).min_by_key(place) {
            return Err(error);
        }
        if shape.symmetry == Symmetry::Unknown {
            even_out(out, shape);
        }
        Ok(())
    }

    /// The matrix, in a new vector.
    pub fn to_vec(&self) -> Result<Vec<f64>, Error> {
        let mut values = vec![0.0; self.size()];
        self.fill(&mut values, &AtomicBool::new(false)).map(|()| values)
    }
}

/// The rows and the columns of each task.
///
/// Threads that write near one another pass cache lines to and fro, and both clear a fresh page
/// that they share. So a task is as large as leaves work for all.
fn tasks(shape: Shape) -> Vec<(Range<usize>, Range<usize>)> {
    let (bands, threads) = (shape.rows.div_ceil(SIDE), rayon::current_num_threads());
    let length = SIDE * (bands * shape.columns.div_ceil(SIDE) / (32 * threads)).max(64);
    let (mut tasks, mut top) = (Vec::new(), 0);
    while top < shape.rows {
        let (height, end) = match shape.symmetry {
            Symmetry::Hermitian => {
                let height = SIDE * ((shape.rows - top) / (4 * SIDE * threads)).clamp(1, 4);
                (height, top + height)
            }
            _ => (SIDE, shape.columns),
        };
        let rows = top..shape.rows.min(top + height);
        let lefts = (0..end).step_by(length);
        tasks.extend(lefts.map(|left| (rows.clone(), left..end.min(left + length))));
        top += height;
    }
    tasks
}

/// Orders errors by the entry that they name, so that timing does not change which is reported.
fn place(error: &Error) -> (usize, usize) {
    match *error {
        Error::Undefined { row, column }
        | Error::Law { row, column, .. }
        | Error::Underflow { row, column }
        | Error::Overflow { row, column } => (row, column),
        _ => (0, 0),
    }
}

fn blank_tiles(shape: Shape) -> Vec<Tile> {
    vec![[Line::ZERO; SIDE]; shape.parts()]
}

/// One thread's working space.
struct Worker<'a> {
    gram: &'a Gram,
    scratch: Vec<Line>,
    parts: Vec<Tile>,
}

impl<'a> Worker<'a> {
    fn new(gram: &'a Gram) -> Self {
        let scratch = vec![Line::ZERO; gram.entries.scratch_lines()];
        Self { gram, scratch, parts: blank_tiles(gram.shape) }
    }

    fn compute(&mut self, top: usize, left: usize, stop: &AtomicBool) -> Result<&[Tile], Error> {
        Error::unless_stopped(stop)?;
        let shape = self.gram.shape;
        let (height, width) = (SIDE.min(shape.rows - top), SIDE.min(shape.columns - left));
        self.gram.entries.tile(top..top + height, left, &mut self.scratch, &mut self.parts);
        for part in &self.parts {
            if let Some((i, j)) = tiles::first_not_finite(part, height, width) {
                let (row, column) = (top + i + 1, left + j + 1);
                return Err(match self.gram.signals.fault.get() {
                    _ if !part[i].0[j].is_nan() => Error::Overflow { row, column },
                    _ if self.gram.has_underflowed() => Error::Underflow { row, column },
                    Some(cause) => Error::Law { row, column, cause: cause.clone() },
                    None => Error::Undefined { row, column },
                });
            }
        }
        Ok(&self.parts)
    }
}

/// The conjugate transpose of a tile; on the diagonal, the Hermitian tile with its lower half.
fn reflect(parts: &[Tile], mirror: &mut [Tile], is_diagonal: bool) {
    for ((part, mirror), sign) in parts.iter().zip(mirror).zip([1.0, -1.0]) {
        tiles::transpose(part, sign, mirror);
        if is_diagonal {
            for (k, (Line(from), Line(to))) in part.iter().zip(mirror).enumerate() {
                to[..k].copy_from_slice(&from[..k]);
                to[k] = if sign > 0.0 { from[k] } else { 0.0 };
            }
        }
    }
}

/// Makes a square matrix exactly Hermitian, if only rounding keeps it from being so.
fn even_out(values: &mut [f64], shape: Shape) {
    const ROUNDING: f64 = 1e-12;
    let (n, parts) = (shape.rows, shape.parts());
    let at = |row: usize, column: usize| (row * n + column) * parts;
    let lower_half = |top: usize| {
        (0..=top).step_by(SIDE).flat_map(move |left| {
            (top..n.min(top + SIDE)).flat_map(move |row| {
                (left..(row + 1).min(left + SIDE)).map(move |column| (row, column))
            })
        })
    };
    let entry =
        |at: usize| Complex64::new(values[at], if shape.complex { values[at + 1] } else { 0.0 });
    let largest = |row: &[f64]| row.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let scales: Vec<f64> = values.par_chunks((n * parts).max(1)).map(largest).collect();
    let agrees = |(i, j): (usize, usize)| {
        let gap = entry(at(i, j)) - entry(at(j, i)).conj();
        gap.l1_norm() <= ROUNDING * scales[i].min(scales[j])
    };
    if (0..n).into_par_iter().step_by(SIDE).all(|top| lower_half(top).all(agrees)) {
        (0..n).step_by(SIDE).flat_map(lower_half).for_each(|(i, j)| {
            values[at(j, i)] = values[at(i, j)];
            if shape.complex {
                values[at(j, i) + 1] = if i == j { 0.0 } else { -values[at(i, j) + 1] };
            }
        });
    }
}
