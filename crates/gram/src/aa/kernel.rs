//! The kernel's weights, and its Gram matrices.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use multiversion::multiversion;

use super::by_count::ByCount;
use super::packed::{Band, Packed, Weight};
use super::{MISSING, Rows};
use crate::matrix::{self, Signals};
use crate::tiles::{Entries, Line, Shape, Symmetry, Tile};
use crate::{Error, Gram, elementary};

/// Which function of the kernel a Gram matrix holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// K itself, whose rows sum to 1 over all categories. An entry that underflows is an error.
    #[default]
    Plain,
    /// log K, which is CPD.
    Log,
    /// K(x,y) / √(K(x,x) K(y,y)).
    UnitDiagonal,
}

impl Form {
    /// What is added to an entry that underflows.
    fn lost(self) -> f64 {
        if self == Self::Plain { f64::NAN } else { 0.0 }
    }
}

impl FromStr for Form {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "plain" => Ok(Self::Plain),
            "log" => Ok(Self::Log),
            "unit-diagonal" | "unit_diagonal" | "unit" => Ok(Self::UnitDiagonal),
            _ => Err(format!("the forms are `plain`, `log` and `unit-diagonal`, not `{name}`")),
        }
    }
}

/// The kernel for columns with known numbers of levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    levels: Vec<u32>,
    lambdas: Vec<f64>,
}

impl Kernel {
    /// `lambdas` has a weight for each column, or one for all.
    pub fn new(levels: &[u32], lambdas: &[f64]) -> Result<Self, Error> {
        let (expected, found) = (levels.len(), lambdas.len());
        if expected == 0 {
            return Err(Error::NoCoordinates);
        } else if found != 1 && found != expected {
            return Err(Error::Lambdas { expected, found });
        }
        let lambdas: Vec<f64> = lambdas.iter().copied().cycle().take(expected).collect();
        let least = |k: usize| if levels[k] > 1 { 1.0 / f64::from(levels[k]) } else { 0.0 };
        let faults = (0..expected).filter(|&k| !(least(k)..=1.0).contains(&lambdas[k]));
        match faults.min_by_key(|&k| (levels[k] < 2, levels[k])) {
            Some(k) => {
                Err(Error::Lambda { lambda: lambdas[k], levels: levels[k].max(1), column: k + 1 })
            }
            None => Ok(Self { levels: levels.to_vec(), lambdas }),
        }
    }

    /// The weight on a match in each column.
    pub fn lambdas(&self) -> &[f64] {
        &self.lambdas
    }

    /// What stands for the logarithm of a mismatch where λ is 1. It is far below that of any
    /// product of positive weights, so it is known for a zero, and yet zeros can be compared.
    fn log_zero(&self) -> f64 {
        -1000.0 - 60.0 * self.levels.len() as f64
    }

    /// Whether a logarithm of the kernel, or of a mean of it, stands for that of 0.
    pub fn is_zero(&self, logarithm: f64) -> bool {
        logarithm < self.log_zero() + 500.0
    }

    pub(super) fn logarithms(&self, x: Rows, y: Option<Rows>) -> Result<Logarithms, Error> {
        let expected = self.levels.len();
        let mut widths = [Some(x), y].into_iter().flatten().map(|rows| rows.columns());
        if let Some(found) = widths.find(|&found| found != expected) {
            return Err(Error::Dimension { expected, found });
        }
        let packed = Packed::new(&self.levels, &self.lambdas, x, y);
        let all_match = packed.groups.iter().map(|g| g.columns.len() as f64 * g.lambda.ln()).sum();
        let weights = packed.groups.iter().map(|group| {
            let (c, lambda) = (f64::from(group.levels), group.lambda);
            let mismatch = ((1.0 - lambda) / ((c - 1.0) * lambda)).ln().max(self.log_zero());
            Weight { mismatch, gap: -(c * lambda).ln() }
        });
        Ok(Logarithms { weights: weights.collect(), all_match, packed })
    }

    /// The sum of `term` of the levels and λ of the columns where a row's value is missing.
    pub(super) fn over_gaps(&self, rows: Rows, term: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let gaps = rows.gaps();
        let columns: Vec<usize> =
            (0..gaps.len()).filter(|&k| gaps[k] && self.levels[k] > 1).collect();
        let of_row = |row: usize| {
            let missing = columns.iter().filter(|&&k| rows.get(row, k) == MISSING);
            missing.map(|&k| term(self.levels[k].into(), self.lambdas[k])).sum()
        };
        (0..rows.count()).map(of_row).collect()
    }

    /// The matrix at `x` and `y`, or at `x` and itself. Codes must be below their column's levels.
    pub fn gram(&self, x: Rows, y: Option<Rows>, form: Form) -> Result<Gram, Error> {
        let mut logarithms = self.logarithms(x, y)?;
        if form == Form::Log && logarithms.packed.groups.iter().any(|group| group.lambda == 1.0) {
            return Err(Error::NoLogarithm);
        }
        let symmetry = if y.is_some() { Symmetry::None } else { Symmetry::Hermitian };
        let y = y.unwrap_or(x);
        let mut scales = None;
        if form == Form::UnitDiagonal {
            logarithms.all_match = 0.0;
            if logarithms.packed.groups.iter().any(|group| group.has_gaps) {
                scales = Some([x, y].map(|rows| self.over_gaps(rows, |c, l| (c * l).ln() / 2.0)));
            }
        }
        let shape = Shape { rows: x.count(), columns: y.count(), complex: false, symmetry };
        let (zero, signals) = (self.log_zero() + 500.0, Arc::<Signals>::default());
        if let [group] = &logarithms.packed.groups[..]
            && !group.has_gaps
            && form != Form::Log
        {
            let Logarithms { all_match, weights, .. } = &logarithms;
            let log = |count: usize| (count as f64).mul_add(weights[0].mismatch, *all_match);
            let mut values: Vec<f64> = (0..=group.columns.len()).map(log).collect();
            exponentiate(&mut values, zero, form.lost());
            // The entries fall as the count rises.
            let first_lost = values.partition_point(|&value| value >= f64::MIN_POSITIVE);
            let lost = first_lost..(0..values.len()).take_while(|&count| log(count) > zero).count();
            let (packed, columns) = (logarithms.packed, shape.columns);
            let entries = ByCount { packed, values, lost, columns, signals: signals.clone() };
            return Ok(Gram::new(shape, entries).watching(signals));
        }
        let entries = Matrix { logarithms, form, scales, shape, zero, signals: signals.clone() };
        Ok(Gram::new(shape, entries).watching(signals))
    }
}

/// log K at two sets of rows.
pub(super) struct Logarithms {
    packed: Packed,
    all_match: f64,
    weights: Vec<Weight>,
}

impl Logarithms {
    pub fn band(&self, top: usize, out: &mut Band) {
        self.packed.band(top, self.all_match, &self.weights, out);
    }
}

struct Matrix {
    logarithms: Logarithms,
    form: Form,
    /// What each row and each column adds to the logarithm, to make the diagonal 1.
    scales: Option<[Vec<f64>; 2]>,
    shape: Shape,
    /// Logarithms below this are those of true zeros.
    zero: f64,
    signals: Arc<Signals>,
}

impl Entries for Matrix {
    fn tile(&self, rows: Range<usize>, left: usize, _: &mut [Line], parts: &mut [Tile]) {
        let lines = &mut parts[0][..rows.len()];
        let Logarithms { packed, all_match, weights } = &self.logarithms;
        packed.sums(rows.start, left, *all_match, weights, lines);
        for (row, line) in rows.zip(lines.iter_mut()) {
            if let Some([x, y]) = &self.scales {
                line.0.iter_mut().zip(&y[left..]).for_each(|(value, y)| *value += x[row] + y);
                if self.shape.symmetry == Symmetry::Hermitian
                    && let Some(diagonal) = line.0.get_mut(row.wrapping_sub(left))
                {
                    *diagonal = 0.0;
                }
            }
            // What pads the last tile must not be taken for an underflow.
            line.0.get_mut(self.shape.columns - left..).unwrap_or_default().fill(0.0);
        }
        if self.form != Form::Log {
            let values = Line::flat_mut(lines);
            if !has_tiny(values) {
                matrix::exponentiate(values, 1.0);
            } else if exponentiate(values, self.zero, self.form.lost()) {
                self.signals.underflow.store(true, Relaxed);
            }
        }
    }
}

/// Whether some exponential is near the end of the range of doubles, or past it.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn has_tiny(logarithms: &[f64]) -> bool {
    logarithms.iter().fold(0, |any, &log| any | if log < -708.0 { u64::MAX } else { 0 }) != 0
}

/// Takes exponentials, with `lost` for those that underflow. Says whether any did.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx2+fma", "x86_64+avx2+fma"))]
fn exponentiate(values: &mut [f64], zero: f64, lost: f64) -> bool {
    let mut any = 0u64;
    for value in values {
        let exponential = elementary::exp(*value);
        let underflows = (exponential < f64::MIN_POSITIVE) & (*value > zero);
        any |= u64::from(underflows);
        *value = if underflows { exponential + lost } else { exponential };
    }
    any != 0
}
