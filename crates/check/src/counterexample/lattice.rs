//! Weighted lattices, whose forms are summed over offsets and not over pairs of points.

use std::collections::BTreeMap;

use exact::rational::{Number, Rational, compare, integer, product, sum};
use exact::work;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use serde::{Deserialize, Serialize};

use super::{MAX_WORK, Symmetry, Term, common_denominator, coordinates};
use crate::{Domain, Rejection, Set, require};

/// The most points along one axis.
const MAX_AXIS: usize = 4096;
/// The most coordinates that the offsets in hand may have together.
const MAX_OFFSETS: usize = 1 << 21;

/// The points `origin + step·(n₁, …, n_d)`, with the weights `axes[0][n₁]·…·axes[d−1][n_d]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    pub origin: Vec<Number>,
    pub step: Number,
    pub axes: Vec<Vec<i32>>,
}

impl Lattice {
    /// How many points it has.
    pub fn size(&self) -> BigInt {
        self.axes.iter().map(|axis| BigInt::from(axis.len())).product()
    }

    /// Whether the weights sum to 0.
    pub(super) fn is_balanced(&self) -> bool {
        self.axes.iter().any(|axis| axis.iter().map(|&w| i64::from(w)).sum::<i64>() == 0)
    }

    fn point(&self, indices: impl Iterator<Item = impl Into<BigInt>>) -> Vec<Rational> {
        let offsets = indices.map(|n| product(&self.step, &integer(n)));
        self.origin
            .iter()
            .zip(offsets)
            .map(|(at, offset)| sum(at, &offset))
            .inspect(exact::rational::count)
            .collect()
    }

    /// Rejects a lattice unless its points are distinct and in the domain, and a weight is not 0.
    ///
    /// A box lies in a product of intervals if two opposite corners do, and in the ball if the
    /// corner farthest from the origin does.
    pub(super) fn validate(&self, domain: &Domain) -> Result<(), Rejection> {
        require!(self.axes.len() == self.origin.len(), "each coordinate needs an axis");
        common_denominator(&[&self.origin[..], std::slice::from_ref(&self.step)].concat())?;
        require!(domain.contains(&coordinates(&self.origin)), "the lattice leaves the domain");
        require!(self.step.is_positive(), "the step of the lattice is not positive");
        for axis in &self.axes {
            require!(axis.len() <= MAX_AXIS, "an axis is past the limit of {MAX_AXIS} points");
            require!(axis.iter().any(|&w| w != 0), "all weights are 0");
        }
        let last = self.point(self.axes.iter().map(|axis| axis.len() - 1));
        let sides = || self.origin.iter().zip(&last);
        let inside = match domain.set {
            Set::Interval(_) => true,
            Set::Ball => {
                let farther = sides().map(|(a, b)| std::cmp::max_by(a.abs(), b.abs(), compare));
                domain.contains(&farther.collect::<Vec<_>>())
            }
            Set::Cube(_) | Set::Product(_) => self.step.is_integer(),
            Set::Sphere => false,
        };
        let off_origin =
            !domain.nonzero || sides().any(|(a, b)| a.is_positive() || b.is_negative());
        require!(inside && off_origin && domain.contains(&last), "the lattice leaves the domain");
        Ok(())
    }

    /// The form of a stationary kernel is Σ_m K(step·m) Π_k A_k(m_k), where A_k is the
    /// autocorrelation of axis k. Offsets m of one length are merged if the kernel is radial, or
    /// if it is cubic and no coordinate of m exceeds 1.
    pub(super) fn terms(&self, symmetry: Symmetry) -> Result<Vec<Term>, Rejection> {
        require!(symmetry != Symmetry::None, "a lattice needs a formula in x-y alone");
        let is_cube = self.axes.iter().all(|axis| axis.len() <= 2);
        let by_length = symmetry == Symmetry::Radial || (symmetry == Symmetry::Cubic && is_cube);

        // Under its squared length or its own number, one offset and the sum of the coefficients.
        let mut classes = BTreeMap::from([(0, (Vec::new(), BigInt::from(1)))]);
        let mut work = 0;
        for (done, axis) in self.axes.iter().enumerate() {
            work += axis.len().pow(2) + classes.len() * (2 * axis.len() + done) * (1 + done / 16);
            require!(work <= MAX_WORK, "the lattice is past the limit on work");
            let correlations = autocorrelation(axis);
            let mut next = BTreeMap::new();
            for (key, (offset, coefficient)) in &classes {
                work::spend(128 * correlations.len() as u64);
                for &(m, correlation) in &correlations {
                    let key = if by_length { key + i64::from(m).pow(2) } else { count(&next) };
                    let fresh = || ([offset.as_slice(), &[m]].concat(), BigInt::zero());
                    next.entry(key).or_insert_with(fresh).1 += coefficient * correlation;
                }
                let room = MAX_OFFSETS / self.axes.len();
                require!(next.len() <= room, "the lattice is past the limit on offsets");
            }
            classes = next;
        }
        let term = |(offset, coefficient): (Vec<i32>, BigInt)| Term {
            x: self.point(offset.iter().map(|&m| m.max(0))).into(),
            y: self.point(offset.iter().map(|&m| (-m).max(0))).into(),
            coefficient: coefficient.into(),
        };
        Ok(classes.into_values().map(term).collect())
    }
}

/// A key that no class has yet, where classes are keyed 0, 1, 2, ...
fn count<T>(classes: &BTreeMap<i64, T>) -> i64 {
    classes.last_key_value().map_or(0, |(key, _)| key + 1)
}

/// Each shift m, of either sign, with Σ_n w_n w_(n+m).
fn autocorrelation(weights: &[i32]) -> Vec<(i32, i128)> {
    let shifts = (0..weights.len()).zip(0..).flat_map(|(skip, m)| {
        let pairs = weights.iter().zip(&weights[skip..]);
        let sum = pairs.map(|(&a, &b)| i128::from(a) * i128::from(b)).sum();
        [(m, sum), (-m, sum)]
    });
    // The shift 0 came twice.
    shifts.skip(1).collect()
}
