//! From all n² entries to a Hermitian matrix, by a choice that is never silent.

use exact::matrix::{Entries, Entry, Fraction, Matrix, place};
use exact::{rational::short, work};
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{MatrixFile, Part, Precision};
use crate::error::quoted;
use crate::{Error, Result};

/// Every entry of a matrix, row by row. Doubles are finite.
pub(super) struct Square {
    pub order: usize,
    pub real: Entries,
    pub imaginary: Option<Entries>,
    pub labels: Option<Vec<String>>,
    pub precision: Precision,
    pub notes: Vec<String>,
}

/// A pair of entries that are not each other's conjugates.
#[derive(Clone, Copy)]
struct Skew {
    row: usize,
    column: usize,
    gap: f64,
    /// The gap as a share of the scale on which the pair was computed.
    share: f64,
}

impl Square {
    pub fn new(
        order: usize,
        real: Entries,
        imaginary: Option<Entries>,
        precision: Precision,
    ) -> Self {
        Self { order, real, imaginary, labels: None, precision, notes: Vec::new() }
    }

    /// The matrix itself if it is Hermitian, and otherwise the part asked for. Unasked, the
    /// symmetric part is taken only where floating-point arithmetic explains the difference.
    pub fn into_hermitian(mut self, name: &str, part: Option<Part>) -> Result<MatrixFile> {
        let order = self.order;
        let is_hermitian = is_mirrored(&self.real, order, false)
            && self.imaginary.as_ref().is_none_or(|part| is_mirrored(part, order, true));
        let (real, imaginary) = if is_hermitian {
            (lower(self.real, order), self.imaginary.map(|part| lower(part, order)))
        } else {
            let (part, note) = self.settle(part).map_err(|cause| Error::new(name, cause))?;
            self.notes.push(note);
            let take = |entries, negated| take_part(entries, order, part, negated);
            (take(&self.real, false), self.imaginary.as_ref().map(|part| take(part, true)))
        };
        let matrix = Matrix::new(real, imaginary).map_err(|error| Error::new(name, error))?;
        let Self { labels, precision, notes, .. } = self;
        Ok(MatrixFile { labels, precision, notes, ..matrix.into() })
    }

    fn settle(&self, part: Option<Part>) -> std::result::Result<(Part, String), String> {
        let word = if self.imaginary.is_some() { "Hermitian" } else { "symmetric" };
        let asked = |part, what| Ok((part, format!("The matrix is not {word}; as asked, {what}.")));
        match part {
            Some(Part::Lower) => return asked(Part::Lower, "its lower triangle was mirrored"),
            Some(Part::Upper) => return asked(Part::Upper, "its upper triangle was mirrored"),
            Some(part) => return asked(part, "the mean with its mirror image was taken"),
            None => {}
        }
        let noise = self.precision.float_noise().to_f64().unwrap_or(0.0);
        let worst = self.worst_skew(noise);
        let Skew { row, column, gap, share } = worst;
        if noise > 0.0 && share <= noise {
            let note = format!(
                "The matrix is {word} only up to floating-point rounding (entries differ from their \
                 mirror images by up to {gap:.1e}), so its {word} part was taken."
            );
            return Ok((Part::Symmetric, note));
        }
        let fault = match row == column {
            true => format!("{}, and the diagonal must be real", self.describe(row, row)),
            false => format!("{}, but {}", self.describe(column, row), self.describe(row, column)),
        };
        Err(format!(
            "the matrix is not {word}: {fault}; to go on, choose --part lower, upper or symmetric"
        ))
    }

    /// The pair that differs most, among those that `noise` does not explain if there are any.
    fn worst_skew(&self, noise: f64) -> Skew {
        let order = self.order;
        let size = |i: usize, j: usize| {
            let parts = std::iter::once(&self.real).chain(&self.imaginary);
            parts.map(|part| approximate(part, i * order + j).abs()).sum::<f64>()
        };
        let roots: Vec<f64> = (0..order).map(|i| size(i, i).sqrt()).collect();
        // Distances have no diagonal to give them a scale.
        let hollow = roots.iter().all(|&root| root == 0.0);
        let floor = if hollow { (0..order).map(|i| size(i, 0)).fold(0.0, f64::max) } else { 0.0 };
        let skew = |row: usize, column: usize| {
            let (here, there) = (row * order + column, column * order + row);
            let real = difference(&self.real, here, there, false);
            let imaginary = self.imaginary.as_ref().and_then(|p| difference(p, here, there, true));
            let gap = real.into_iter().chain(imaginary).reduce(|a, b| a + b)?;
            let scale = size(row, column).max(roots[row] * roots[column]).max(floor);
            // Outside the range of doubles, floating-point rounding explains nothing.
            let share = if gap > 0.0 && scale.is_finite() { gap / scale } else { f64::INFINITY };
            Some(Skew { row, column, gap, share })
        };
        let worse = |a: Skew, b: Skew| {
            if (b.share > noise, b.gap) > (a.share > noise, a.gap) { b } else { a }
        };
        let in_row = |row| (0..=row).filter_map(|column| skew(row, column)).reduce(worse);
        let worst = work::parallel(in_row, |in_row| {
            (0..order).into_par_iter().filter_map(in_row).reduce_with(worse)
        });
        worst.expect("a matrix that is not Hermitian has a pair that differs")
    }

    fn describe(&self, row: usize, column: usize) -> String {
        let at = row * self.order + column;
        let show = |part: &Entries| match part {
            Entries::Doubles(all) => format!("{:?}", f64::from_bits(all[at])),
            _ => decimal_or_fraction(part.get(at)),
        };
        let mut value = show(&self.real);
        if let Some(part) = &self.imaginary {
            value = format!("{value}+{}*i", show(part)).replace("+-", "-");
        }
        let name = |k: usize| match &self.labels {
            Some(labels) => format!("{} ({})", k + 1, quoted(&labels[k])),
            None => (k + 1).to_string(),
        };
        format!("row {}, column {} is {value}", name(row), name(column))
    }
}

/// Files mostly hold decimals, and their owners look for them under that spelling.
fn decimal_or_fraction(value: Fraction) -> String {
    let value = value.rational();
    let double = value.to_f64().map(|double| double.to_string()).filter(|text| text.len() < 25);
    let is_exact = |text: &String| exact::rational::parse(text).is_ok_and(|read| read == value);
    double.filter(is_exact).unwrap_or_else(|| short(&value))
}

fn approximate(entries: &Entries, at: usize) -> f64 {
    match entries {
        Entries::Doubles(all) => f64::from_bits(all[at]),
        _ => to_double(entries.get(at)),
    }
}

fn to_double(value: Fraction) -> f64 {
    let (top, bottom) = value.clone().parts();
    match top.small().zip(bottom.small()) {
        Some((top, bottom)) => top as f64 / bottom as f64,
        None => value.rational().to_f64().unwrap_or(f64::INFINITY),
    }
}

/// Whether the entry at `there` is the one at `here`, or its negative.
#[inline]
fn mirrors(entries: &Entries, here: usize, there: usize, negated: bool) -> bool {
    match (entries, negated) {
        (Entries::Doubles(all), _) => {
            let sign = if negated { -1.0 } else { 1.0 };
            f64::from_bits(all[here]) == sign * f64::from_bits(all[there])
        }
        (Entries::Integers(all), false) => all[here] == all[there],
        (Entries::Rationals(all), false) => all[here] == all[there],
        (_, true) => (entries.get(here) + entries.get(there)).is_zero(),
    }
}

/// About how far two entries are from mirroring each other, unless they do so exactly.
fn difference(entries: &Entries, here: usize, there: usize, negated: bool) -> Option<f64> {
    (!mirrors(entries, here, there, negated))
        .then(|| match entries {
            Entries::Doubles(_) if negated => {
                approximate(entries, here) + approximate(entries, there)
            }
            Entries::Doubles(_) => approximate(entries, here) - approximate(entries, there),
            _ if negated => to_double(entries.get(here) + entries.get(there)),
            _ => to_double(entries.get(here) + -entries.get(there)),
        })
        .map(f64::abs)
}

fn is_mirrored(entries: &Entries, order: usize, negated: bool) -> bool {
    // A band of rows at a time, so that the columns they mirror stay in the cache.
    const BAND: usize = 16;
    let in_band = |band: usize| {
        let (top, end) = (band * BAND, order.min((band + 1) * BAND));
        (0..end)
            .all(|j| (top..end).all(|i| mirrors(entries, i * order + j, j * order + i, negated)))
    };
    work::parallel(in_band, |in_band| (0..order.div_ceil(BAND)).into_par_iter().all(in_band))
}

/// Keeps the lower triangle, in place.
fn lower(entries: Entries, order: usize) -> Entries {
    fn compact<T>(mut all: Vec<T>, order: usize) -> Vec<T> {
        for i in 1..order {
            let (kept, rest) = all.split_at_mut(i * order);
            match kept.get_mut(place(i, 0)..=place(i, i)) {
                Some(target) => target.swap_with_slice(&mut rest[..=i]),
                None => (0..=i).for_each(|j| all.swap(place(i, j), i * order + j)),
            }
        }
        all.truncate(place(order, 0));
        all.shrink_to_fit();
        all
    }
    match entries {
        Entries::Doubles(all) => Entries::Doubles(compact(all, order)),
        Entries::Integers(all) => Entries::Integers(compact(all, order)),
        Entries::Rationals(all) => Entries::Rationals(compact(all, order)),
    }
}

/// The lower triangle of the part asked for; `negated` for imaginary parts.
fn take_part(entries: &Entries, order: usize, part: Part, negated: bool) -> Entries {
    let half = Fraction::from_double(0.5f64.to_bits());
    let entry = |i: usize, j: usize| -> Entry {
        let (here, there) = (i * order + j, j * order + i);
        let below = || match entries {
            Entries::Rationals(all) => all[here].clone(),
            _ => entries.get(here).into(),
        };
        let above = || if negated { -entries.get(there) } else { entries.get(there) };
        match part {
            _ if mirrors(entries, here, there, negated) => below(),
            Part::Lower if i != j => below(),
            Part::Upper if i != j => above().into(),
            _ => ((entries.get(here) + above()) * &half).into(),
        }
    };
    Entries::Rationals(triangle(order, entry))
}

/// The row and column of a place in a lower triangle.
pub(super) fn coordinates(at: usize) -> (usize, usize) {
    let row = ((8 * at + 1).isqrt() - 1) / 2;
    (row, at - place(row, 0))
}

/// Computes a lower triangle, with its rows in parallel.
pub(super) fn triangle(order: usize, entry: impl Fn(usize, usize) -> Entry + Sync) -> Vec<Entry> {
    // A long run of places is one task, which finds its first row once and then counts.
    const RUN: usize = 1 << 12;
    let fill = |(run, places): (usize, &mut [Entry])| {
        let (mut i, mut j) = coordinates(run * RUN);
        for place in places {
            *place = entry(i, j);
            (i, j) = if j < i { (i, j + 1) } else { (i + 1, 0) };
        }
    };
    let mut all = zeros(place(order, 0));
    work::parallel(fill, |fill| all.par_chunks_mut(RUN).enumerate().for_each(fill));
    all
}

/// Touches fresh memory from every thread, which takes longer than filling it.
pub(super) fn zeros(count: usize) -> Vec<Entry> {
    work::aside(|| {
        (0..count).into_par_iter().with_min_len(1 << 16).map(|_| Entry::from(0)).collect()
    })
}
