//! Weighted points that are listed one by one.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use exact::{Number, Rational, work};
use num_bigint::BigInt;
use num_complex::Complex;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::{MAX_BITS, Symmetry, Term, common_denominator, coordinates};
use crate::{Domain, Rejection, Weight, require};

/// The most points that may be listed.
pub const MAX_POINTS: usize = 1000;
/// The most 64-bit words that the differences of all pairs may take.
const MAX_WORDS: u64 = 1 << 24;

/// Points, each with its weight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Points {
    pub points: Vec<Vec<Number>>,
    pub weights: Vec<Weight>,
}

/// A point, also as integers over one denominator, so that pairs need no greatest common divisors.
struct Cleared {
    point: Arc<[Rational]>,
    numerators: Vec<BigInt>,
    denominator: BigInt,
}

impl Cleared {
    fn new(point: &[Number]) -> Result<Self, Rejection> {
        let denominator = common_denominator(point)?;
        let numerators = point.iter().map(|c| c.numer() * (&denominator / c.denom())).collect();
        Ok(Self { point: coordinates(point).into(), numerators, denominator })
    }

    fn words(&self) -> u64 {
        self.numerators.iter().map(|n| 4 + (n.bits() + self.denominator.bits()) / 64).sum()
    }

    /// Integers that determine the difference of the points, or only its length if `radial`.
    fn gap(&self, other: &Self, radial: bool) -> Vec<BigInt> {
        let each = self.numerators.iter().map(|n| n.bits() + other.denominator.bits());
        each.for_each(|bits| work::multiply(2 * bits + 1024, bits + 512));
        let pairs = self.numerators.iter().zip(&other.numerators);
        let gaps = pairs.map(|(a, b)| a * &other.denominator - b * &self.denominator);
        let mut key = if radial { vec![gaps.map(|g| &g * &g).sum()] } else { gaps.collect() };
        key.push(&self.denominator * &other.denominator);
        key
    }
}

impl Points {
    fn complex_weights(&self) -> impl Iterator<Item = Complex<BigInt>> {
        self.weights.iter().map(|weight| Complex::new(weight.re.clone(), weight.im.clone()))
    }

    /// Whether the weights sum to 0.
    pub(super) fn is_balanced(&self) -> bool {
        self.complex_weights().sum::<Complex<BigInt>>().is_zero()
    }

    /// Rejects the list unless its points are distinct and in the domain, and a weight is not 0.
    pub(super) fn validate(&self, domain: &Domain) -> Result<(), Rejection> {
        let count = self.points.len();
        require!(count <= MAX_POINTS, "the points are past the limit of {MAX_POINTS}");
        require!(self.weights.len() == count, "each point needs one weight");
        require!(self.complex_weights().any(|weight| !weight.is_zero()), "all weights are 0");
        let longest =
            self.weights.iter().map(|weight| weight.re.bits().max(weight.im.bits())).max();
        require!(longest <= Some(MAX_BITS), "a weight is past the limit on digits");
        super::validate_points(&self.points, domain)?;
        let mut seen = BTreeSet::new();
        for (k, point) in self.points.iter().enumerate() {
            let fractions = Vec::from_iter(point.iter().map(|c| (c.numer(), c.denom())));
            require!(seen.insert(fractions), "point {} is listed twice", k + 1);
        }
        Ok(())
    }

    /// One term for each ordered pair, except that pairs that the formula cannot tell apart merge.
    pub(super) fn terms(&self, symmetry: Symmetry) -> Result<Vec<Term>, Rejection> {
        let points: Vec<_> =
            self.points.iter().map(|p| Cleared::new(p)).collect::<Result<_, _>>()?;
        let words: u64 = points.iter().map(Cleared::words).sum();
        let weight_words =
            self.weights.iter().map(|w| (w.re.bits() + w.im.bits()) / 64).sum::<u64>();
        let fits = points.iter().map(|_| words + weight_words).sum::<u64>() <= MAX_WORDS;
        require!(fits, "the points are past the limit on size");

        let weights: Vec<_> = self.complex_weights().collect();
        let mut terms = BTreeMap::new();
        for (i, (x, u)) in points.iter().zip(&weights).enumerate() {
            for (j, (y, v)) in points.iter().zip(&weights).enumerate() {
                let key = match symmetry {
                    Symmetry::None => vec![i.into(), j.into()],
                    _ => x.gap(y, symmetry == Symmetry::Radial),
                };
                let fresh =
                    || Term { x: x.point.clone(), y: y.point.clone(), coefficient: Zero::zero() };
                let term = terms.entry(key).or_insert_with(fresh);
                term.coefficient = &term.coefficient + u.conj() * v;
            }
        }
        Ok(terms.into_values().collect())
    }
}
