//! One dimension and one value of each parameter: the unit that every search works on.

use std::{cell::OnceCell, collections::BTreeMap};

use check::counterexample::{Counterexample, Symmetry, Witness};
use check::evaluate::{Evaluator, Failure, Value};
use check::{Binding, Evidence, Expr, KernelStatement, Property, Set, Theorem};
use exact::ball::{Ball, ComplexBall};
use exact::{Interval, Number, Rational, rational::integer, rational::ratio};
use num_traits::{One, Zero};

use super::space::{Frame, Space};

/// The dimensions tried where a statement is about all of them.
const DIMENSIONS: [usize; 9] = [1, 2, 3, 4, 5, 6, 8, 12, 24];
/// The most combinations of parameter values that are tried.
const MAX_COMBINATIONS: usize = 24;

pub type Parameters = BTreeMap<String, Number>;

pub struct Case<'a> {
    pub statement: &'a KernelStatement,
    pub parameters: Parameters,
    pub space: Space<'a>,
    pub symmetry: Symmetry,
    /// The formula in floating point.
    pub compiled: gram::Formula,
    /// The formula with the parameters' values put in.
    formula: Expr,
    length: OnceCell<f64>,
    /// Whether a value of 0 in floating point is a true zero, and not an underflow.
    pub has_zeros: OnceCell<bool>,
}

impl<'a> Case<'a> {
    pub fn new(
        statement: &'a KernelStatement,
        parameters: Parameters,
        dimension: usize,
    ) -> Option<Self> {
        let formula = instance(statement, &parameters);
        Some(Self {
            statement,
            parameters,
            space: Space::new(&statement.domain, dimension),
            symmetry: Symmetry::of(statement),
            compiled: gram::Formula::compile(&formula, dimension, &[]).ok()?,
            formula,
            length: OnceCell::new(),
            has_zeros: OnceCell::new(),
        })
    }

    /// The cases to search, the simplest first.
    pub fn all(statement: &'a KernelStatement) -> Vec<Self> {
        let extra = usize::from(statement.domain.set == Set::Sphere);
        let dimensions = match statement.domain.coordinates {
            Some(count) => vec![count],
            None => DIMENSIONS.iter().map(|d| d + extra).collect(),
        };
        let mut ranked = Vec::new();
        for (rank, parameters) in combinations(statement).into_iter().enumerate() {
            for (place, &dimension) in dimensions.iter().enumerate() {
                ranked.push((rank + 2 * place, parameters.clone(), dimension));
            }
        }
        ranked.sort_by_key(|&(rank, ..)| rank);
        ranked.into_iter().filter_map(|(_, values, d)| Self::new(statement, values, d)).collect()
    }

    pub fn property(&self) -> Property {
        self.statement.property
    }

    /// Whether weights must sum to 0. Against `infdiv` they do, since it is the logarithm that is
    /// searched, which is `cpd` exactly when all powers are `psd`.
    pub fn is_conditional(&self) -> bool {
        matches!(self.property(), Property::Cpd | Property::Cnd | Property::Infdiv)
    }

    /// The value at exact points.
    pub fn value(&self, x: &[Rational], y: &[Rational], bits: u32) -> Result<Value, Failure> {
        Evaluator::new(bits).at(&self.formula, x, y)
    }

    /// The value of the kernel that must be `psd` or `cpd`: K itself, −K, or log K.
    pub fn searched_value(&self, value: ComplexBall) -> Option<ComplexBall> {
        match self.property() {
            Property::Cnd => Some(-value),
            Property::Infdiv => Ball::log(&value.re).ok().map(ComplexBall::from),
            _ => Some(value),
        }
    }

    /// The distance at which the kernel has gone half of its way, or 1 if it never levels off.
    pub fn length(&self) -> f64 {
        *self.length.get_or_init(|| {
            let drops: Vec<_> = (-48..=64)
                .map(|k| (f64::from(k) / 2.0).exp2())
                .filter_map(|h| Some((h, self.drop_at(h).filter(|drop| drop.is_finite())?)))
                .collect();
            let most = |limit| drops.iter().filter(|d| d.0 < limit).fold(0.0, |m, d| d.1.max(m));
            let (early, late) = (most(1e6), most(f64::INFINITY));
            let halfway = drops.iter().find(|(_, drop)| *drop > early / 2.0);
            match halfway {
                Some(&(h, _)) if late < 1.1 * early && early > 1e-9 && h > 1e-7 => h,
                _ => 1.0,
            }
        })
    }

    /// How far the kernel is from constant on two points `distance` apart.
    fn drop_at(&self, distance: f64) -> Option<f64> {
        let points = self.space.lay(&[vec![0.0], vec![1.0]], &Frame::plain(distance));
        let [x, y] = points.as_slice() else { return None };
        let [xx, yy, xy] = [(x, x), (y, y), (x, y)].map(|(x, y)| self.compiled.real_at(x, y));
        Some(match self.property() {
            Property::Cpd | Property::Cnd => (xx + yy - 2.0 * xy).abs(),
            _ => (1.0 - xy / (xx * yy).sqrt()).abs(),
        })
    }

    /// Hands a witness to the checker.
    pub fn certify(
        &self,
        witness: Witness,
        power: Option<&Rational>,
        bits: u32,
    ) -> Option<Theorem> {
        let counterexample = Counterexample {
            parameters: self.parameters.clone(),
            power: power.cloned().map(Number),
            precision: bits,
            witness,
        };
        crate::offer(self.statement, Evidence::Counterexample(counterexample)).ok()
    }

    /// Hands a witness to the checker at each of the powers in turn.
    pub fn certify_at_some_power(&self, witness: &Witness, bits: u32) -> Option<Theorem> {
        self.powers().iter().find_map(|power| {
            let extra = power.as_ref().map_or(0, |power| power.denom().bits() as u32);
            self.certify(witness.clone(), power.as_ref(), bits + extra)
        })
    }

    /// The powers at which weights that refute the logarithm may refute the kernel, largest first.
    /// Against other properties there is only `None`.
    pub fn powers(&self) -> Vec<Option<Rational>> {
        if self.property() != Property::Infdiv {
            return vec![None];
        }
        let tens = [3, 4, 6, 9, 12, 18, 30, 60].map(|k| ratio(1, 10).pow(k));
        [1, 2, 4, 10, 64].map(|n| ratio(1, n)).into_iter().chain(tens).map(Some).collect()
    }
}

/// The formula with the parameters' values put in.
pub(crate) fn instance(statement: &KernelStatement, parameters: &Parameters) -> Expr {
    statement.formula.replace(&|part| {
        let Expr::Parameter(name) = part else { return None };
        match statement.bindings.get(name)? {
            Binding::Value(value) => Some(value.clone()),
            Binding::Range(_) => Some(Expr::Number(parameters.get(name)?.0.clone())),
        }
    })
}

/// Values for all parameters with ranges: every combination if they are few, or else a spread.
pub fn combinations(statement: &KernelStatement) -> Vec<Parameters> {
    let choices: Vec<_> = (statement.bindings.iter())
        .filter_map(|(name, binding)| match binding {
            Binding::Range(range) => Some((name, values_in(range))),
            Binding::Value(_) => None,
        })
        .collect();
    let mut rng = fastrand::Rng::with_seed(0);
    let mut all: Vec<Parameters> = Vec::new();
    for turn in 0..8 * MAX_COMBINATIONS {
        let pick = |(name, values): &(&String, Vec<Rational>)| {
            // Failures gather at the ends of ranges, which come first among the values.
            let index = match choices.len() {
                1 => turn,
                _ if turn < 3 => turn,
                _ => rng.usize(..3 + turn / 2),
            };
            ((*name).clone(), Number(values[index % values.len()].clone()))
        };
        let parameters = choices.iter().map(pick).collect();
        if !all.contains(&parameters) && all.len() < MAX_COMBINATIONS {
            all.push(parameters);
        }
    }
    all
}

/// Short numbers in a range: its closed ends, one well inside, and some ever nearer to each end.
fn values_in(range: &Interval) -> Vec<Rational> {
    let (low, high) = (range.low.as_ref().map(|e| &e.at), range.high.as_ref().map(|e| &e.at));
    let mut unit = Rational::one();
    while low.zip(high).is_some_and(|(low, high)| low < high && high - low <= unit) {
        unit /= integer(10);
    }
    let above = |at: &Rational, unit: &Rational| ((at / unit).floor() + integer(1)) * unit;
    let near_ends = |depth: i32| {
        let (gap, reach) = (&unit * ratio(1, 10).pow(depth), integer(3) * integer(10).pow(depth));
        let zero = Rational::zero();
        [
            high.map_or_else(|| low.unwrap_or(&zero) + &reach, |high| -above(&-high, &gap)),
            low.map_or_else(|| high.unwrap_or(&zero) - &reach, |low| above(low, &gap)),
        ]
    };
    let mut values: Vec<_> = high.into_iter().chain(low).cloned().collect();
    values.extend(near_ends(0));
    values.extend([integer(1), ratio(1, 2), integer(-1), integer(2), integer(0)]);
    values.extend(near_ends(1));
    if let Some((low, high)) = low.zip(high) {
        let quarters = [2, 1, 3].map(|k| low + (high - low) * ratio(k, 4));
        values.extend(quarters.iter().map(|at| above(at, &(&unit / integer(10)))));
    }
    values.extend([2, 3, 6].into_iter().flat_map(near_ends));
    let mut kept = Vec::new();
    for value in values {
        if range.contains(&value) && !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}
