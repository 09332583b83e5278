//! The leave-one-out likelihood as a function of each column's ε = 1 − λ.
//!
//! Each row's estimate is linear in each ε, so one pass over the pairs gives the likelihood, its
//! gradient and the diagonal of its Hessian, all finite as an ε goes to 0.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use multiversion::multiversion;
use rayon::prelude::*;

use crate::Error;
use crate::aa::density::normalise;
use crate::aa::packed::masked;
use crate::aa::{MISSING, Sample};
use crate::tiles::{Line, SIDE};

/// A row is another's neighbour if its term is at least this share of the largest.
const NEAR: f64 = 1e-5;
/// Fixed chunks of rows keep the order of the sums, and so the result, the same on any machine.
const CHUNK: usize = 64;

/// A column with at least two levels.
pub struct Column {
    pub index: usize,
    pub levels: f64,
    has_gaps: bool,
}

impl Column {
    /// The ε of the uniform kernel.
    pub fn most(&self) -> f64 {
        1.0 - 1.0 / self.levels
    }
}

/// The codes of a column in a tile of rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Cells([u32; SIDE]);

pub struct Likelihood<'a> {
    pub sample: &'a Sample,
    pub columns: Vec<Column>,
    /// The codes of those columns, row by row.
    rows: Vec<u32>,
    /// The same for each tile of rows, then each column.
    cells: Vec<Cells>,
    stop: &'a AtomicBool,
}

/// For each row, the others that make up nearly all of its estimate.
pub type Neighbours = Vec<Vec<u32>>;

/// The log likelihood at a point, but for a constant.
pub struct Point {
    pub at: Vec<f64>,
    pub value: f64,
    pub gradient: Vec<f64>,
    /// The second derivatives, negated.
    pub curvature: Vec<f64>,
    /// Given if all pairs were visited, and few of them matter.
    pub neighbours: Option<Neighbours>,
}

/// One row against the others. Weights are logarithms, relative to that of a mismatch.
struct Row<'a> {
    index: usize,
    codes: &'a [u32],
    /// What a match adds in each column.
    weights: &'a [f64],
    /// What each other row adds by its own gaps.
    gaps: &'a [Line],
}

/// The terms of a row's estimate, relative to the largest, and their sums in each column.
#[derive(Default)]
struct Terms {
    lines: Vec<Line>,
    kept: Vec<usize>,
    /// Of the rows that have another level.
    unlike: Vec<f64>,
    /// Of the rows that have any level.
    known: Vec<f64>,
}

impl<'a> Likelihood<'a> {
    pub fn new(sample: &'a Sample, levels: &[u32], stop: &'a AtomicBool) -> Self {
        let table = &sample.distinct;
        let column = |index: usize| {
            let has_gaps = table.iter().any(|row| row[index] == MISSING);
            Column { index, levels: levels[index].into(), has_gaps }
        };
        let columns: Vec<Column> =
            (0..levels.len()).filter(|&k| levels[k] > 1).map(column).collect();
        let rows = table.iter().flat_map(|row| columns.iter().map(|c| row[c.index])).collect();
        let mut cells = vec![Cells([0; SIDE]); table.rows().div_ceil(SIDE) * columns.len()];
        for (i, row) in table.iter().enumerate() {
            for (cells, column) in cells[i / SIDE * columns.len()..].iter_mut().zip(&columns) {
                cells.0[i % SIDE] = row[column.index];
            }
        }
        Self { sample, columns, rows, cells, stop }
    }

    /// The likelihood from all pairs of rows, or from the `pairs` given.
    pub fn evaluate(&self, at: Vec<f64>, pairs: Option<&Neighbours>) -> Result<Point, Error> {
        let (counts, width) = (&self.sample.counts, self.columns.len());
        let each = |log: &dyn Fn(usize) -> f64| -> Vec<f64> { (0..width).map(log).collect() };
        let on_mismatch = each(&|k| (at[k] / (self.columns[k].levels - 1.0)).ln());
        let on_match = each(&|k| (-at[k]).ln_1p() - on_mismatch[k]);
        let on_gap = each(&|k| -self.columns[k].levels.ln() - on_mismatch[k]);
        let inverses = [each(&|k| 1.0 / at[k]), each(&|k| 1.0 / (1.0 - at[k]))];
        let mut gaps = vec![Line::ZERO; self.cells.len() / width];
        if self.columns.iter().any(|column| column.has_gaps) {
            add_matches(&self.cells, &vec![MISSING; width], &on_gap, &mut gaps);
        }

        // The neighbours of all chunks are of no use once one has too many.
        let is_crowded = AtomicBool::new(false);
        let of_chunk = |first: usize| {
            let (mut sums, mut weights) = (vec![0.0; 1 + 2 * width], vec![0.0; width]);
            let mut terms =
                Terms { unlike: weights.clone(), known: weights.clone(), ..Terms::default() };
            // With more neighbours than this, they would save too little time for their memory.
            let mut room = CHUNK * (counts.len() / 6).min(512);
            let mut neighbours = pairs.is_none().then(Vec::new);
            for (index, &count) in counts.iter().enumerate().skip(first).take(CHUNK) {
                Error::unless_stopped(self.stop)?;
                let codes = self.codes(index);
                let base = choose_weights(codes, [&on_match, &on_mismatch, &on_gap], &mut weights);
                let row = Row { index, codes, weights: &weights, gaps: &gaps };
                let (log, total) = match pairs {
                    Some(pairs) => self.against_some(&row, &pairs[index], &mut terms),
                    None => self.against_all(&row, &mut terms),
                };
                sums[0] += count * (base + log);
                add_slopes(codes, &terms, &inverses, (count, total), &mut sums[1..]);
                neighbours =
                    neighbours.filter(|_| !is_crowded.load(Relaxed)).and_then(|mut lists| {
                        lists.push(terms.near());
                        room = room.checked_sub(lists[index - first].len())?;
                        Some(lists)
                    });
            }
            is_crowded.fetch_or(neighbours.is_none(), Relaxed);
            Ok((sums, neighbours))
        };
        let chunks = (0..counts.len()).into_par_iter().step_by(CHUNK).map(of_chunk);
        let (sums, lists): (Vec<_>, Vec<_>) = chunks.collect::<Result<_, Error>>()?;
        let total = |k: usize| sums.iter().map(|sums: &Vec<f64>| sums[k]).sum();
        Ok(Point {
            value: total(0),
            gradient: each(&|k| total(1 + k)),
            curvature: each(&|k| total(1 + width + k)),
            neighbours: lists
                .into_iter()
                .collect::<Option<Vec<Neighbours>>>()
                .map(|all| all.into_iter().flatten().collect()),
            at,
        })
    }

    fn codes(&self, row: usize) -> &[u32] {
        &self.rows[row * self.columns.len()..][..self.columns.len()]
    }

    /// Gives the logarithm of the sum of the terms, and their relative sum.
    fn against_all(&self, row: &Row, terms: &mut Terms) -> (f64, f64) {
        let Terms { lines, kept, unlike, known } = terms;
        row.gaps.clone_into(lines);
        for (tile, line) in lines.iter_mut().enumerate() {
            let counts = self.sample.log_counts(tile * SIDE, Some(row.index));
            line.0.iter_mut().zip(&counts.0).for_each(|(log, count)| *log += count);
        }
        add_matches(&self.cells, row.codes, row.weights, lines);
        let (log, total) = normalise(lines, kept);
        for (k, column) in self.columns.iter().enumerate() {
            let cells = (&self.cells[k..], self.columns.len());
            let sum = |code| sum_unlike::<true>(cells, code, lines, kept);
            (unlike[k], known[k]) = match column.has_gaps {
                true => (sum(row.codes[k]), sum(MISSING)),
                false => (sum_unlike::<false>(cells, row.codes[k], lines, kept), total),
            };
        }
        (log, total)
    }

    /// [`Self::against_all`] for a few `others`.
    fn against_some(&self, row: &Row, others: &[u32], terms: &mut Terms) -> (f64, f64) {
        let Terms { lines, kept, unlike, known } = terms;
        let others = || others.iter().map(|&other| other as usize);
        lines.clear();
        lines.resize(others().len().div_ceil(SIDE), Line([f64::NEG_INFINITY; SIDE]));
        for (log, other) in Line::flat_mut(lines).iter_mut().zip(others()) {
            *log = self.sample.log_count(other, row.index)
                + Line::flat(row.gaps)[other]
                + sum_matches(row.codes, self.codes(other), row.weights);
        }
        let sums = normalise(lines, kept);
        unlike.fill(0.0);
        known.fill(0.0);
        for &tile in &*kept {
            for (&term, other) in lines[tile].0.iter().zip(others().skip(tile * SIDE)) {
                add_term(term, row.codes, self.codes(other), unlike, known);
            }
        }
        sums
    }
}

impl Terms {
    fn near(&self) -> Vec<u32> {
        let mut near = Vec::new();
        for &tile in &self.kept {
            let is_near = self.lines[tile].0.iter().map(|&term| u64::from(term > NEAR));
            let mut bits = is_near.enumerate().fold(0, |bits, (k, bit)| bits | bit << k);
            while bits != 0 {
                near.push((tile * SIDE) as u32 + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        near
    }
}

/// Sets what a match adds in each column of a row, and gives its logarithm with no match at all.
#[multiversion(targets("x86_64+avx2+fma"))]
fn choose_weights(codes: &[u32], logs: [&[f64]; 3], weights: &mut [f64]) -> f64 {
    let [on_match, on_mismatch, on_gap] = logs;
    for (((weight, &code), &on_match), &on_gap) in
        weights.iter_mut().zip(codes).zip(on_match).zip(on_gap)
    {
        // Where this row has a gap the column must count for nothing, so another row's gap gives
        // back its weight.
        *weight = if code == MISSING { -on_gap } else { on_match };
    }
    codes.iter().zip(on_mismatch).map(|(&code, &log)| masked(log, code != MISSING)).sum()
}

/// Adds the slopes of `count` equal rows to the first half of `sums`, and their squares to the rest.
#[multiversion(targets("x86_64+avx2+fma"))]
fn add_slopes(
    codes: &[u32],
    terms: &Terms,
    inverses: &[Vec<f64>; 2],
    row: (f64, f64),
    sums: &mut [f64],
) {
    let (width, count, share) = (codes.len(), row.0, row.1.recip());
    let (slopes, squares) = sums.split_at_mut(width);
    let [unlike, known, low, high] =
        [&terms.unlike, &terms.known, &inverses[0], &inverses[1]].map(|all| &all[..width]);
    for (k, square) in squares[..width].iter_mut().enumerate() {
        let slope = (unlike[k] * low[k] - (known[k] - unlike[k]) * high[k]) * share;
        let slope = masked(slope, codes[k] != MISSING);
        slopes[k] += count * slope;
        *square += count * slope * slope;
    }
}

/// Adds a column's weight to the rows that have its code.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw+avx2+fma", "x86_64+avx2+fma"))]
fn add_matches(cells: &[Cells], codes: &[u32], weights: &[f64], lines: &mut [Line]) {
    for (line, cells) in lines.iter_mut().zip(cells.chunks_exact(codes.len())) {
        // Half of a line fits in the registers.
        for (half, out) in line.0.as_chunks_mut::<{ SIDE / 2 }>().0.iter_mut().enumerate() {
            let mut sums = *out;
            for ((Cells(cells), &code), &weight) in cells.iter().zip(codes).zip(weights) {
                for (sum, &cell) in sums.iter_mut().zip(&cells[half * SIDE / 2..]) {
                    *sum += masked(weight, cell == code);
                }
            }
            *out = sums;
        }
    }
}

/// The sum of the terms of the rows whose cell is neither `code` nor missing. The cells come with
/// the distance from one tile's to the next's.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw+avx2+fma", "x86_64+avx2+fma"))]
fn sum_unlike<const HAS_GAPS: bool>(
    cells: (&[Cells], usize),
    code: u32,
    terms: &[Line],
    kept: &[usize],
) -> f64 {
    let mut sums = [0.0; 16];
    for &tile in kept {
        let (cells, terms) =
            (cells.0[tile * cells.1].0.as_chunks::<16>().0, terms[tile].0.as_chunks::<16>().0);
        for (cells, terms) in cells.iter().zip(terms) {
            for k in 0..16 {
                sums[k] +=
                    masked(terms[k], (cells[k] != code) & !(HAS_GAPS & (cells[k] == MISSING)));
            }
        }
    }
    sums.iter().sum()
}

/// The sum of the weights of the columns in which two rows match.
#[multiversion(targets("x86_64+avx2+fma"))]
fn sum_matches(a: &[u32], b: &[u32], weights: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let ((weights, rest), mut sums) = (weights.as_chunks::<8>(), [0.0; 8]);
    for ((a, b), weights) in a.iter().zip(b).zip(weights) {
        for k in 0..8 {
            sums[k] += masked(weights[k], a[k] == b[k]);
        }
    }
    let rest = a_rest.iter().zip(b_rest).zip(rest).map(|((a, b), &weight)| masked(weight, a == b));
    sums.iter().sum::<f64>() + rest.sum::<f64>()
}

/// Adds the term of row `b` to the sums of row `a`.
#[multiversion(targets("x86_64+avx2+fma"))]
fn add_term(term: f64, a: &[u32], b: &[u32], unlike: &mut [f64], known: &mut [f64]) {
    for (((&a, &b), unlike), known) in a.iter().zip(b).zip(unlike).zip(known) {
        *unlike += masked(term, (a != b) & (b != MISSING));
        *known += masked(term, b != MISSING);
    }
}
