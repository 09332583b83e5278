//! One λ for all columns, by leave-one-out likelihood.
//!
//! A pair of rows enters only through its numbers of matches and mismatches. One pass over the
//! pairs therefore reduces each row to a short histogram, after which the likelihood is cheap
//! enough to search the whole range: it may have several local maxima.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::density::normalise;
use super::packed::{BAND, Band, Packed, Weight};
use super::{Rows, Sample};
use crate::Error;
use crate::matrix::exponentiate;
use crate::tiles::{Line, SIDE};

/// The other rows with given counts against one row. They add
/// exp(`log_weight`) λ^`matches` (1 − λ)^`mismatches` to its estimate.
#[derive(Clone, Copy)]
struct Bin {
    matches: u32,
    mismatches: u32,
    log_weight: f64,
}

pub fn fit(sample: &Sample, levels: &[u32], stop: &AtomicBool) -> Result<f64, Error> {
    let Some(&fewest) = levels.iter().filter(|&&c| c > 1).min() else { return Ok(1.0) };
    let histograms = histograms(sample, levels, stop)?;
    let at = |lambda: f64| {
        Error::unless_stopped(stop).map(|()| likelihood(&histograms, &sample.counts, lambda))
    };

    // Even steps of the odds' logarithm, which crowd towards 1 as the likelihood's features do.
    let least = 1.0 / f64::from(fewest);
    let cells = (sample.size() * levels.len()) as f64;
    let (low, high) = (-f64::from(fewest - 1).ln(), (100.0 * cells).ln());
    let inner = (1..GRID).map(|k| low + (high - low) * (k as f64 / GRID as f64).powf(1.5));
    let grid: Vec<f64> =
        [least].into_iter().chain(inner.map(|t| 1.0 / (1.0 + (-t).exp()))).collect();
    let values = grid.iter().map(|&lambda| at(lambda)).collect::<Result<Vec<_>, _>>()?;

    let mut best = (least, values[0].value);
    let mut consider = |lambda: f64| {
        let value = at(lambda)?.value;
        // A flat likelihood keeps the smoothest estimate.
        if value > best.1 + 1e-13 * best.1.abs() {
            best = (lambda, value);
        }
        Ok::<_, Error>(())
    };
    for k in 1..GRID {
        if values[k - 1].slope > 0.0 && values[k].slope <= 0.0 {
            let ends = [k - 1, k].map(|k| (grid[k], values[k].slope));
            consider(root(ends, |lambda| Ok(at(lambda)?.slope))?)?;
        }
    }
    consider(1.0)?;
    Ok(best.0)
}

const GRID: usize = 48;

/// Where a slope that falls through 0 between two points is 0, by the Illinois method.
fn root(
    [mut old, mut new]: [(f64, f64); 2],
    slope: impl Fn(f64) -> Result<f64, Error>,
) -> Result<f64, Error> {
    for _ in 0..60 {
        let next = new.0 - new.1 * (new.0 - old.0) / (new.1 - old.1);
        if (next - new.0).abs() < 1e-14 {
            break;
        }
        let next = (next, slope(next)?);
        old = if (next.1 > 0.0) == (new.1 > 0.0) { (old.0, old.1 / 2.0) } else { new };
        new = next;
    }
    Ok(new.0)
}

/// The log likelihood but for a constant, and its derivative in the log odds of λ.
struct Likelihood {
    value: f64,
    slope: f64,
}

fn likelihood(histograms: &[Vec<Bin>], counts: &[f64], lambda: f64) -> Likelihood {
    // A finite logarithm of 0 makes 0^0 equal to 1.
    let (on_match, on_mismatch) = (lambda.ln(), (1.0 - lambda).ln().max(-1e12));
    let of_row = |(lines, kept): &mut (Vec<Line>, Vec<usize>), bins: &Vec<Bin>| {
        lines.clear();
        lines.resize(bins.len().div_ceil(SIDE), Line([f64::NEG_INFINITY; SIDE]));
        for (log, bin) in Line::flat_mut(lines).iter_mut().zip(bins) {
            let (matches, mismatches) = (f64::from(bin.matches), f64::from(bin.mismatches));
            *log = bin.log_weight + matches * on_match + mismatches * on_mismatch;
        }
        let (value, sum) = normalise(lines, kept);
        let terms = kept.iter().flat_map(|&k| lines[k].0.iter().zip(&bins[k * SIDE..]));
        let slope = terms.map(|(term, bin)| {
            term * (f64::from(bin.matches) * (1.0 - lambda) - f64::from(bin.mismatches) * lambda)
        });
        (value, slope.sum::<f64>() / sum)
    };
    let rows: Vec<(f64, f64)> =
        histograms.par_iter().with_min_len(256).map_init(Default::default, of_row).collect();
    let weighted = || rows.iter().zip(counts);
    Likelihood {
        value: weighted().map(|(row, count)| row.0 * count).sum(),
        slope: weighted().map(|(row, count)| row.1 * count).sum(),
    }
}

fn histograms(sample: &Sample, levels: &[u32], stop: &AtomicBool) -> Result<Vec<Vec<Bin>>, Error> {
    let packed = Packed::new(levels, &vec![1.0; levels.len()], Rows::Codes(&sample.distinct), None);
    let columns: usize = packed.groups.iter().map(|group| group.columns.len()).sum();
    let keys = vec![Weight { mismatch: 1.0, gap: digit(columns) as f64 }; packed.groups.len()];
    let shares = packed.groups.iter().map(|group| f64::from(group.levels));
    let shares: Vec<Weight> =
        shares.map(|c| Weight { mismatch: -(c - 1.0).ln(), gap: -c.ln() }).collect();

    let of_band = |(tally, key, log): &mut (Tally, Band, Band),
                   (index, out): (usize, &mut [Vec<Bin>])| {
        Error::unless_stopped(stop)?;
        packed.band(index * BAND, 0.0, &keys, key);
        packed.band(index * BAND, 0.0, &shares, log);
        for (k, bins) in out.iter_mut().enumerate() {
            let (keys, logs) = (Line::flat(&key[k]), Line::flat_mut(&mut log[k]));
            *bins = tally.bins(&sample.counts, index * BAND + k, keys, logs);
        }
        Ok(())
    };
    let mut all = vec![Vec::new(); sample.counts.len()];
    let space = || (Tally::new(columns), Band::default(), Band::default());
    all.par_chunks_mut(BAND).enumerate().try_for_each_init(space, of_band)?;
    Ok(all)
}

/// A pair's mismatches and gaps fit in one key, as its two digits in this base.
fn digit(columns: usize) -> usize {
    columns.next_power_of_two() * 2
}

/// Working space for the histogram of one row after another.
struct Tally {
    columns: usize,
    /// `places[gaps][mismatches]` is the latest such bin's index plus 1.
    places: Vec<Vec<u32>>,
    /// The bin of each other row.
    chosen: Vec<u32>,
}

impl Tally {
    fn new(columns: usize) -> Self {
        Self { columns, places: vec![Vec::new(); columns + 1], chosen: Vec::new() }
    }

    /// The bins of `row`, given the key and the log weight of its pair with each distinct row.
    fn bins(&mut self, counts: &[f64], row: usize, keys: &[f64], logs: &mut [f64]) -> Vec<Bin> {
        let (columns, digit) = (self.columns, digit(self.columns));
        let (mut bins, mut is_even) = (Vec::<Bin>::new(), true);
        self.chosen.resize(counts.len(), 0);
        for ((chosen, &key), log) in self.chosen.iter_mut().zip(keys).zip(&mut *logs) {
            let key = key as i64 as usize;
            let (gaps, mismatches) = (key >> digit.ilog2(), key & (digit - 1));
            if self.places[gaps].is_empty() {
                self.places[gaps] = vec![0; columns + 1];
            }
            let place = &mut self.places[gaps][mismatches];
            // Weights are relative to the first in their bin, so a far larger one starts another.
            if *place == 0 || *log > bins[*place as usize - 1].log_weight + 300.0 {
                let matches = (columns - gaps - mismatches) as u32;
                bins.push(Bin { matches, mismatches: mismatches as u32, log_weight: *log });
                *place = bins.len() as u32;
            }
            *chosen = *place - 1;
            *log -= bins[*chosen as usize].log_weight;
            is_even &= *log == 0.0;
        }
        let weights = &mut logs[..counts.len()];
        if is_even {
            weights.fill(1.0)
        } else {
            exponentiate(weights, 1.0)
        }
        weights[row] *= (counts[row] - 1.0) / counts[row];
        let mut sums = vec![0.0; bins.len()];
        for ((&bin, weight), count) in self.chosen.iter().zip(weights).zip(counts) {
            sums[bin as usize] += *weight * count;
        }
        for (bin, sum) in bins.iter_mut().zip(sums) {
            let gaps = columns - (bin.matches + bin.mismatches) as usize;
            self.places[gaps][bin.mismatches as usize] = 0;
            bin.log_weight += f64::ln(sum);
        }
        bins
    }
}
