//! The finite cases that a statement lists: sets of points, times values of the parameters.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use exact::{Number, Rational, rational::integer, work};
use serde::{Deserialize, Serialize};

use crate::counterexample::{coordinates, show};
use crate::{Binding, Domain, Expr, KernelStatement, Property, Rejection, reject, require};

/// The most cases that a statement may list.
pub const MAX_CASES: usize = 1000;
/// The most points in one case.
pub const MAX_POINTS: usize = 1024;

/// Every combination of a set of points with a value of each parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    pub domain: Domain,
    /// The values of n, if the domain has one and no points are listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<usize>,
    /// Distinct points of one dimension. If there are none, all those of the domain are meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Vec<Number>>,
    /// The constants that each parameter runs through.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, Vec<Expr>>,
}

/// One dimension, and one value of each parameter.
#[derive(Clone, Debug)]
pub struct Case {
    pub domain: Domain,
    pub values: BTreeMap<String, Expr>,
}

impl Cases {
    /// The cases in order: the dimension changes slowest, then the parameters by name.
    pub fn list(&self) -> Result<Vec<Case>, Rejection> {
        self.domain.validate()?;
        let dimensions = match (self.points.first(), self.domain.coordinates, &self.dimensions[..])
        {
            (Some(point), _, []) => vec![point.len()],
            (None, Some(count), []) => vec![count],
            (None, None, []) => return Err(reject!("{} needs a list of dimensions", self.domain)),
            (None, None, listed) => listed.to_vec(),
            _ => return Err(reject!("dimensions go with a domain^n and no listed points")),
        };
        let mut counts = self.values.values().map(Vec::len);
        let count = counts.try_fold(dimensions.len(), usize::checked_mul);
        require!(count.is_some_and(|n| n <= MAX_CASES), "past the limit of {MAX_CASES} cases");
        require!(count != Some(0), "a parameter has no values");
        let domain = |n| Domain { coordinates: Some(n), ..self.domain.clone() };
        let mut cases: Vec<_> = dimensions
            .iter()
            .map(|&n| Case { domain: domain(n), values: BTreeMap::new() })
            .collect();
        for (name, values) in &self.values {
            let with = |case: &Case, value: &Expr| {
                case.count();
                let mut case = case.clone();
                case.values.insert(name.clone(), value.clone());
                case
            };
            cases = cases.iter().flat_map(|case| values.iter().map(|v| with(case, v))).collect();
        }
        Ok(cases)
    }

    /// The points of a case: those listed, or all of its domain in lexicographic order.
    pub fn points(&self, case: &Case) -> Result<Vec<Vec<Rational>>, Rejection> {
        let domain = &case.domain;
        if !self.points.is_empty() {
            require!(self.points.len() <= MAX_POINTS, "past the limit of {MAX_POINTS} points");
            let points: Vec<_> = self.points.iter().map(|point| coordinates(point)).collect();
            for (k, point) in points.iter().enumerate() {
                let short = point.iter().all(|c| c.numer().bits().max(c.denom().bits()) <= 256);
                require!(short, "point {} has a number past the limit of 256 bits", k + 1);
                let inside = domain.contains(point) && self.domain.contains(point);
                require!(inside, "point {} is not in {}", k + 1, self.domain);
            }
            require!(BTreeSet::from_iter(&points).len() == points.len(), "a point is listed twice");
            return Ok(points);
        }
        let mut points = vec![Vec::new()];
        for k in 0..domain.least_coordinates() {
            let levels = domain.levels(k).ok_or_else(|| reject!("{domain} needs listed points"))?;
            require!(points.len() * levels <= MAX_POINTS, "{domain} has over {MAX_POINTS} points");
            let extend = |point: &Vec<Rational>, level| [&point[..], &[integer(level)]].concat();
            points = points.iter().flat_map(|p| (0..levels).map(|l| extend(p, l))).collect();
        }
        points.retain(|point| domain.contains(point));
        Ok(points)
    }

    /// Whether there is one case, and its points are the whole domain.
    pub fn is_exhaustive(&self) -> bool {
        self.points.is_empty()
            && self.dimensions.is_empty()
            && self.values.values().all(|values| values.len() == 1)
    }
}

impl Case {
    /// Counts the work to copy or print its names.
    fn count(&self) {
        work::spend(self.values.keys().map(|name| 256 + 16 * name.len() as u64).sum());
    }

    /// That the formula has the property in this case, on its whole domain.
    pub fn statement(&self, formula: &Expr, property: Property) -> KernelStatement {
        self.count();
        let bind = |(name, value): (&String, &Expr)| (name.clone(), Binding::Value(value.clone()));
        let bindings = self.values.iter().map(bind).collect();
        KernelStatement {
            formula: formula.clone(),
            domain: self.domain.clone(),
            property,
            bindings,
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.count();
        self.domain.fmt(f)?;
        self.values.iter().try_for_each(|(name, value)| write!(f, ", {name} = {value}"))
    }
}

/// The items, with commas between them.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Cases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.points[..] {
            [] => write!(f, "on {}", self.domain),
            all => write!(
                f,
                "on the points {} of {}",
                listed(all.iter().map(|p| show(p))),
                self.domain
            ),
        }?;
        if !self.dimensions.is_empty() {
            write!(f, "; for n = {}", listed(&self.dimensions))?;
        }
        self.values.iter().try_for_each(|(name, all)| write!(f, "; for {name} = {}", listed(all)))
    }
}
