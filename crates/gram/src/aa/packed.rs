//! Rows as bit planes, so that one popcount compares 64 columns.
//!
//! Columns that weigh alike form a group. Every 64 of them take a word for each bit of their
//! codes, and one more to mark missing values if the group has any. A column that is alone in
//! its group keeps its code.

use std::collections::BTreeMap;

use multiversion::multiversion;
use rayon::prelude::*;

use super::{MISSING, Rows};
use crate::bits::{BitCounts, Bits};
use crate::tiles::{Line, SIDE};

/// The rows that are compared with a whole sample at once.
pub const BAND: usize = 4;

pub type Band = [Vec<Line>; BAND];

pub struct Group {
    pub columns: Vec<usize>,
    pub levels: u32,
    pub lambda: f64,
    pub has_gaps: bool,
}

impl Group {
    /// A few columns are compared sooner one by one than by counting bits.
    fn split_if_small(self) -> Vec<Self> {
        match self.columns.len() {
            ..=4 => self.columns.iter().map(|&k| Self { columns: vec![k], ..self }).collect(),
            _ => vec![self],
        }
    }

    fn planes(&self) -> usize {
        (self.levels - 1).ilog2() as usize + 1
    }

    fn stride(&self) -> usize {
        if self.columns.len() == 1 { 1 } else { self.planes() + usize::from(self.has_gaps) }
    }

    fn words(&self) -> usize {
        self.columns.len().div_ceil(64) * self.stride()
    }
}

/// What each mismatch, and each column with a value missing, adds to a sum.
#[derive(Clone, Copy)]
pub struct Weight {
    pub mismatch: f64,
    pub gap: f64,
}

/// A word of each of [`SIDE`] rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Words([u64; SIDE]);

/// Two sets of rows, ready to be compared.
pub struct Packed {
    pub groups: Vec<Group>,
    /// The words in a row.
    width: usize,
    x: Vec<u64>,
    /// For each tile of columns, then each word.
    y: Vec<Words>,
    /// For each group of many plain bits, a quicker way to its mismatches.
    counts: Vec<Option<BitCounts>>,
}

impl Packed {
    /// `y` is `x` if it is not given. Columns with fewer than two levels are left out.
    pub fn new(levels: &[u32], lambdas: &[f64], x: Rows, y: Option<Rows>) -> Self {
        let gaps = [Some(x), y].into_iter().flatten().map(|rows| rows.gaps()).collect::<Vec<_>>();
        let mut groups = BTreeMap::new();
        for (column, (&levels, &lambda)) in levels.iter().zip(lambdas).enumerate() {
            if levels > 1 {
                let new = Group { columns: Vec::new(), levels, lambda, has_gaps: false };
                let group = groups.entry((levels, lambda.to_bits())).or_insert(new);
                group.columns.push(column);
                group.has_gaps |= gaps.iter().any(|gaps| gaps[column]);
            }
        }
        let groups: Vec<Group> = match groups.len() {
            1 => groups.into_values().collect(),
            _ => groups.into_values().flat_map(Group::split_if_small).collect(),
        };
        let width = groups.iter().map(Group::words).sum::<usize>().max(1);
        let (x, y) = (pack(&groups, width, x), y.map(|y| pack(&groups, width, y)));
        let columns = y.as_ref().unwrap_or(&x);
        let mut y = vec![Words([0; SIDE]); (columns.len() / width).div_ceil(SIDE) * width];
        for (index, row) in columns.chunks_exact(width).enumerate() {
            for (panel, &word) in y[index / SIDE * width..].iter_mut().zip(row) {
                panel.0[index % SIDE] = word;
            }
        }
        let mut start = 0;
        let counts = groups.iter().map(|group| {
            let [x, y] = [&x, columns].map(|words| Bits { words, stride: width, start });
            let bits = group.columns.len();
            start += group.words();
            (group.stride() == 1 && bits >= BitCounts::SHORTEST)
                .then(|| BitCounts::new(|a, b| a ^ b, bits, x, y))
        });
        Self { counts: counts.collect(), groups, width, x, y }
    }

    /// `start` plus each group's weights: a line for each row of x from the even row `top`, in the
    /// tile of y's rows from `left`.
    pub fn sums(&self, top: usize, left: usize, start: f64, weights: &[Weight], out: &mut [Line]) {
        let y = &self.y[left / SIDE * self.width..][..self.width];
        out.fill(Line([start; SIDE]));
        let mut words = 0..0;
        for ((group, counts), &weight) in self.groups.iter().zip(&self.counts).zip(weights) {
            words = words.end..words.end + group.words();
            match counts {
                Some(counts) => counts.add(top, left, weight.mismatch, out),
                None => {
                    let x = &self.x[top * self.width + words.start..];
                    add_weights(group, weight, (x, self.width), &y[words.clone()], out);
                }
            }
        }
    }

    /// [`Self::sums`] for the [`BAND`] rows from `top`, each against all the rows of y.
    pub fn band(&self, top: usize, start: f64, weights: &[Weight], out: &mut Band) {
        let mut lines = [Line::ZERO; BAND];
        out.iter_mut().for_each(Vec::clear);
        for tile in 0..self.y.len() / self.width {
            self.sums(top, tile * SIDE, start, weights, &mut lines);
            out.iter_mut().zip(&lines).for_each(|(row, line)| row.push(*line));
        }
    }
}

fn pack(groups: &[Group], width: usize, rows: Rows) -> Vec<u64> {
    let mut words = vec![0; rows.count() * width];
    let least = (1 << 18) / rows.columns() + 1;
    words.par_chunks_mut(width).with_min_len(least).enumerate().for_each(|(row, mut words)| {
        for group in groups {
            for columns in group.columns.chunks(64) {
                let planes = words.split_off_mut(..group.stride()).expect("the words were counted");
                let run = columns[0]..columns[columns.len() - 1] + 1;
                match rows {
                    _ if group.columns.len() == 1 => planes[0] = rows.get(row, columns[0]).into(),
                    Rows::Bits(bytes, count) if run.len() == columns.len() => {
                        planes[0] = pack_bits(&bytes[row * count..][run]);
                    }
                    _ => {
                        let mut codes = [0; 64];
                        codes.iter_mut().zip(columns).for_each(|(c, &k)| *c = rows.get(row, k));
                        pack_codes(&codes[..columns.len()], group.planes(), planes);
                    }
                }
            }
        }
    });
    words
}

fn pack_bits(bytes: &[u8]) -> u64 {
    let mut bits = [0; 64];
    bits.iter_mut().zip(bytes).for_each(|(bit, &byte)| *bit = byte.min(1));
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102040810204080) >> 56;
    bits.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight))
}

fn pack_codes(codes: &[u32], planes: usize, words: &mut [u64]) {
    for (plane, word) in words.iter_mut().enumerate() {
        let bit = |code: u32| if plane < planes { code >> plane & 1 == 1 } else { code == MISSING };
        let mut bytes = [0; 64];
        bytes.iter_mut().zip(codes).for_each(|(byte, &code)| *byte = u8::from(bit(code)));
        *word = pack_bits(&bytes[..codes.len()]);
    }
}

#[multiversion(targets(
    "x86_64+avx512f+avx512dq+avx512vl+avx512vpopcntdq+avx2+fma",
    "x86_64+avx2+fma+popcnt"
))]
fn add_weights(
    group: &Group,
    weight: Weight,
    rows: (&[u64], usize),
    y: &[Words],
    out: &mut [Line],
) {
    let (stride, planes) = (group.stride(), group.planes());
    for (x, out) in rows.0.chunks(rows.1).zip(out) {
        if let [_] = group.columns[..] {
            add_column(weight, group.has_gaps, x[0], &y[0], out);
            continue;
        }
        let (mut mismatches, mut gaps) = ([0; SIDE], [0; SIDE]);
        for (x, y) in x.chunks_exact(stride).zip(y.chunks_exact(stride)) {
            let differ = differences(&x[..planes], y);
            if group.has_gaps {
                let (x, Words(y)) = (x[planes], &y[planes]);
                tally(&mut gaps, |k| x | y[k]);
                tally(&mut mismatches, |k| differ[k] & !(x | y[k]));
            } else {
                tally(&mut mismatches, |k| differ[k]);
            }
        }
        if group.has_gaps {
            add_counts(&gaps, weight.gap, out);
        }
        add_counts(&mismatches, weight.mismatch, out);
    }
}

#[inline(always)]
fn differences(x: &[u64], y: &[Words]) -> [u64; SIDE] {
    let mut differ = [0; SIDE];
    for (x, Words(y)) in x.iter().zip(y) {
        differ.iter_mut().zip(y).for_each(|(differ, y)| *differ |= x ^ y);
    }
    differ
}

/// A column with a weight of its own has nothing to count: its one word is its code.
#[inline(always)]
fn add_column(weight: Weight, has_gaps: bool, code: u64, Words(codes): &Words, out: &mut Line) {
    let (missing, pairs) = (u64::from(MISSING), out.0.iter_mut().zip(codes));
    if !has_gaps {
        return pairs.for_each(|(out, &cell)| *out += masked(weight.mismatch, cell != code));
    }
    let [same, other] = if code == missing { [weight.gap; 2] } else { [0.0, weight.mismatch] };
    for (out, &cell) in pairs {
        let unlike = if cell == missing { weight.gap } else { other };
        *out += if cell == code { same } else { unlike };
    }
}

/// `value` if `is_kept`, and otherwise 0: as a mask, which is cheaper in vector code than a choice.
#[inline(always)]
pub fn masked(value: f64, is_kept: bool) -> f64 {
    f64::from_bits(value.to_bits() & u64::from(is_kept).wrapping_neg())
}

#[inline(always)]
fn tally(counts: &mut [u64; SIDE], word: impl Fn(usize) -> u64) {
    for (k, count) in counts.iter_mut().enumerate() {
        *count += u64::from(word(k).count_ones());
    }
}

#[inline(always)]
fn add_counts(counts: &[u64; SIDE], weight: f64, out: &mut Line) {
    for (out, &count) in out.0.iter_mut().zip(counts) {
        *out = f64::from(count as i32).mul_add(weight, *out);
    }
}
