//! The sets on which kernels live.

use std::fmt;

use exact::rational::{integer, product, sum};
use exact::{Interval, Rational};
use num_traits::{One, Signed, Zero};
use serde::{Deserialize, Serialize};

use crate::{Rejection, require};

/// The most coordinates, and the most levels of one coordinate, that a domain may have.
pub const MAX_DIMENSION: usize = 10_000;

/// The shape of a domain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Set {
    /// Each coordinate lies in the interval; `R` is the whole line.
    Interval(Interval),
    /// The open unit ball.
    Ball,
    /// The unit vectors. `sphere^d` has d + 1 coordinates.
    Sphere,
    /// Each coordinate is one of this many levels 0, 1, 2, ...
    Cube(usize),
    /// Coordinate k has the k-th of these numbers of levels.
    Product(Vec<usize>),
}

/// A set of points, in one dimension or in each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Domain {
    pub set: Set,
    /// How many coordinates a point has. `None` is every count from 1 on (from 2 for spheres).
    pub coordinates: Option<usize>,
    /// Whether the origin is left out.
    pub nonzero: bool,
}

impl Domain {
    /// Rejects a domain that is empty or past the limits.
    pub fn validate(&self) -> Result<(), Rejection> {
        let least = if self.set == Set::Sphere { 2 } else { 1 };
        let count = self.coordinates.unwrap_or(least);
        require!(count >= least, "the dimension must be at least 1");
        require!(count <= MAX_DIMENSION, "the dimension is past the limit of 10,000");
        if let Set::Product(levels) = &self.set {
            require!(self.coordinates == Some(levels.len()), "each coordinate needs its levels");
        }
        for levels in (0..count).filter_map(|k| self.levels(k)) {
            require!((2..=MAX_DIMENSION).contains(&levels), "a coordinate has 2 to 10,000 levels");
        }
        if let Set::Interval(interval) = &self.set {
            let origin_alone = self.nonzero && *interval == Interval::point(Rational::zero());
            require!(!interval.is_empty() && !origin_alone, "the domain is empty");
        }
        Ok(())
    }

    /// The fewest coordinates that a point may have.
    pub fn least_coordinates(&self) -> usize {
        self.coordinates.unwrap_or(if self.set == Set::Sphere { 2 } else { 1 })
    }

    /// The number of levels of coordinate `k`, counted from 0, if the domain is discrete.
    pub fn levels(&self, k: usize) -> Option<usize> {
        match &self.set {
            Set::Cube(levels) => Some(*levels),
            Set::Product(levels) => levels.get(k).copied(),
            _ => None,
        }
    }

    /// Whether the point is exactly in the domain.
    pub fn contains(&self, point: &[Rational]) -> bool {
        let square = || point.iter().fold(integer(0), |total, c| sum(&total, &product(c, c)));
        let is_level = |(k, c): (usize, &Rational)| {
            c.is_integer() && !c.is_negative() && self.levels(k).is_some_and(|n| *c < integer(n))
        };
        point.len() >= self.least_coordinates()
            && point.len() <= self.coordinates.unwrap_or(MAX_DIMENSION)
            && !(self.nonzero && point.iter().all(Zero::is_zero))
            && match &self.set {
                Set::Interval(interval) => point.iter().all(|c| interval.contains(c)),
                Set::Ball => square() < Rational::one(),
                Set::Sphere => square().is_one(),
                Set::Cube(_) | Set::Product(_) => point.iter().enumerate().all(is_level),
            }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cube = |&levels: &usize| match levels {
            2 => "{0,1}".to_owned(),
            _ => format!("{{0..{}}}", levels.saturating_sub(1)),
        };
        match &self.set {
            Set::Interval(interval) if *interval == Interval::ALL => f.write_str("R"),
            Set::Interval(interval) => interval.fmt(f),
            Set::Ball => f.write_str("ball"),
            Set::Sphere => f.write_str("sphere"),
            Set::Cube(levels) => f.write_str(&cube(levels)),
            Set::Product(all) => f.write_str(&all.iter().map(cube).collect::<Vec<_>>().join("x")),
        }?;
        match (&self.set, self.coordinates) {
            (Set::Product(_), _) | (Set::Interval(_) | Set::Cube(_), Some(1)) => Ok(()),
            (Set::Sphere, Some(count)) => write!(f, "^{}", count.saturating_sub(1)),
            (_, Some(count)) => write!(f, "^{count}"),
            (_, None) => f.write_str("^n"),
        }?;
        f.write_str(if self.nonzero { " nonzero" } else { "" })
    }
}
