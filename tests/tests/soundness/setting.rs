//! Random domains and parameter ranges, and points of them that favour ends and coincidences.

use check::evaluate::{Evaluator, Failure, Value};
use check::{Binding, Domain, Expr, KernelStatement, Property, Set};
use exact::rational::{integer, ratio};
use exact::{Interval, Rational};
use fastrand::Rng;

use crate::pick;

pub const BITS: u32 = 128;

#[rustfmt::skip]
const DOMAINS: &[&str] = &[
    "R", "R^2", "R^3", "R^n", "R nonzero", "R^n nonzero", "[0,inf)", "(0,inf)", "(0,inf)^n",
    "[0,inf)^2 nonzero", "[0,1]", "(0,1]^2", "[0,1) nonzero", "[-1,1]", "(-1,1)^n", "[2,3]^3",
    "(-inf,0]", "(-inf,-1)^n", "[-1,0]^2 nonzero", "ball^1", "ball^2", "ball^n nonzero", "sphere^1",
    "sphere^2", "sphere^n", "{0,1}", "{0,1}^3", "{0,1}^n", "{0,1}^n nonzero", "{0..2}", "{0..2}^n",
    "{0..3}^2 nonzero", "{0,1}x{0..2}", "{0..3}x{0,1}x{0,1}",
];

#[rustfmt::skip]
const RANGES: &[&str] = &[
    "R", "(0,inf)", "[0,inf)", "[0,1]", "(0,1)", "(0,1]", "(0,2]", "[1,2]", "[-1,1]", "[-1/2,0]",
    "(-inf,0)", "[1/2,3)", "[2,2]",
];

pub fn random_domain(rng: &mut Rng) -> Domain {
    syntax::domain(pick(rng, DOMAINS)).unwrap()
}

pub fn random_range(rng: &mut Rng) -> Binding {
    Binding::Range(kernelcert::law::coordinates(pick(rng, RANGES)).unwrap())
}

/// A random domain with the parameters `a` and `b`. It asks for `pd`, so strictness is tracked.
pub fn random_statement(rng: &mut Rng) -> KernelStatement {
    KernelStatement {
        formula: Expr::R,
        domain: random_domain(rng),
        property: Property::Pd,
        bindings: ["a", "b"].map(|name| (name.to_owned(), random_range(rng))).into(),
    }
}

/// Reads `formula | domain | property | binding; binding`.
pub fn statement(line: &str) -> KernelStatement {
    let fields: Vec<_> = line.split('|').map(str::trim).collect();
    let bindings = fields.iter().skip(3).flat_map(|all| all.split_terminator(';'));
    KernelStatement {
        formula: syntax::formula(fields[0]).unwrap(),
        domain: syntax::domain(fields[1]).unwrap(),
        property: fields[2].parse().unwrap(),
        bindings: bindings.map(|binding| syntax::binding(binding.trim()).unwrap()).collect(),
    }
}

pub fn number_in(rng: &mut Rng, interval: &Interval) -> Rational {
    loop {
        let end = pick(rng, &[&interval.low, &interval.high]).as_ref().map(|end| end.at.clone());
        let near = end.unwrap_or_default();
        let candidate = match rng.u8(..8) {
            0 => near,
            1 => near + ratio(rng.i32(-1..=1), 64),
            2 | 3 => integer(rng.i32(-2..=2)),
            4 => ratio(rng.i32(-12..=12), 2),
            _ => near + ratio(rng.i32(-15..=15), 8),
        };
        if interval.contains(&candidate) {
            return candidate;
        }
    }
}

fn point(rng: &mut Rng, domain: &Domain, count: usize) -> Vec<Rational> {
    loop {
        let mut point: Vec<_> = (0..count)
            .map(|k| match (&domain.set, domain.levels(k)) {
                (_, Some(levels)) => integer(rng.usize(..levels)),
                (Set::Interval(interval), _) => number_in(rng, interval),
                (Set::Ball, _) => ratio(rng.i32(-4..=4), 2 + count),
                _ => ratio(rng.i32(-2..=2), 1),
            })
            .collect();
        let square: Rational = point.iter().map(|c| c * c).sum();
        if domain.set == Set::Sphere && square != integer(0) {
            // The first unit vector, reflected along the point.
            let scale = &point[0] * integer(-2) / square;
            point.iter_mut().for_each(|c| *c *= &scale);
            point[0] += integer(1);
        }
        if domain.contains(&point) {
            return point;
        }
    }
}

/// A dimension, a choice of the generic coordinate, parameter values, and some distinct points.
pub struct Sample {
    pub points: Vec<Vec<Rational>>,
    pub coordinate: usize,
    values: Vec<(String, Expr)>,
}

impl Sample {
    pub fn new(rng: &mut Rng, statement: &KernelStatement, most_points: usize) -> Self {
        let domain = &statement.domain;
        let count = domain.coordinates.unwrap_or(domain.least_coordinates() + rng.usize(..3));
        let mut points = Vec::new();
        for _ in 0..most_points {
            let point = point(rng, domain, count);
            if !points.contains(&point) {
                points.push(point);
            }
        }
        let values = statement.bindings.iter().map(|(name, binding)| match binding {
            Binding::Value(value) => (name.clone(), value.clone()),
            Binding::Range(range) => (name.clone(), Expr::Number(number_in(rng, range))),
        });
        Self { values: values.collect(), points, coordinate: rng.usize(..count) }
    }

    /// The value at points `i` and `j`, with the given values of the variables t, s and z.
    pub fn at(
        &self,
        formula: &Expr,
        (i, j): (usize, usize),
        variables: &[Rational; 3],
    ) -> Result<Value, Failure> {
        let mut evaluator = Evaluator::new(BITS);
        for (name, value) in ["t", "s", "z"].into_iter().zip(variables) {
            evaluator.bind(name, &Expr::Number(value.clone()))?;
        }
        self.values.iter().try_for_each(|(name, value)| evaluator.bind(name, value))?;
        let scalar = formula.replace(&|part| match part {
            Expr::X | Expr::Y => Some(Expr::Coordinate(part.clone().into(), self.coordinate + 1)),
            _ => (!part.is_vector()).then(|| part.clone()),
        });
        evaluator.at(&scalar, &self.points[i], &self.points[j])
    }

    pub fn describe(&self) -> String {
        let show = |point: &Vec<Rational>| Vec::from_iter(point.iter().map(Rational::to_string));
        let points = Vec::from_iter(self.points.iter().map(show));
        let values = Vec::from_iter(self.values.iter().map(|(name, v)| format!("{name} = {v}")));
        format!("points {points:?}, coordinate {}, {values:?}", self.coordinate + 1)
    }
}
