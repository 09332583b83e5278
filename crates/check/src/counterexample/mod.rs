//! Counterexamples to statements about kernels: points of the domain at which the property fails.

mod lattice;
mod points;
mod symmetry;

use std::{cmp::Ordering, collections::BTreeMap, sync::Arc};

use exact::rational::{integer, lcm};
use exact::{Number, Rational, ball::MAX_PRECISION, work};
pub use lattice::Lattice;
use num_bigint::BigInt;
use num_complex::Complex;
use num_traits::{One, Signed, Zero};
pub use points::{MAX_POINTS, Points};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use symmetry::Symmetry;

use crate::evaluate::{Evaluator, Failure, Real, Value};
use crate::{
    Account, Binding, Domain, Expr, Function, KernelStatement, Property, Rejection, Verdict,
    reject, require,
};

/// The most steps of arithmetic that a counterexample may ask for, as `form` counts them.
const MAX_WORK: usize = 1 << 27;

/// The most bits of a weight, and of the common denominator of a point.
const MAX_BITS: u64 = 1 << 13;

/// The steps that a Bessel or Matérn function counts for.
const SPECIAL_COST: usize = 64;

/// Parameter values and points at which a kernel lacks a property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counterexample {
    /// A value for each parameter that the statement gives a range.
    #[serde(rename = "let", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Number>,
    /// The entrywise power whose form is negative; only against `infdiv`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub power: Option<Number>,
    /// The bits of the balls that enclose the values.
    pub precision: u32,
    pub witness: Witness,
}

/// Where and how the property fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Witness {
    /// K(x,y) is not the conjugate of K(y,x).
    Asymmetry([Vec<Number>; 2]),
    /// K(x,y) is negative or not real, which `infdiv` rules out.
    Negative([Vec<Number>; 2]),
    /// The form has the wrong sign at these points.
    Points(Points),
    /// The form has the wrong sign on this lattice.
    Lattice(Lattice),
}

/// The part `coefficient`·K(`x`,`y`) of a form.
struct Term {
    x: Arc<[Rational]>,
    y: Arc<[Rational]>,
    coefficient: Complex<BigInt>,
}

impl Counterexample {
    /// Refutes the statement, by the definition of its property and nothing else.
    ///
    /// Side conditions: the parameter values are in their ranges; the points are in the domain and
    /// of one dimension; weighted points are distinct, and their weights are not all 0 and sum to 0
    /// against `cpd` and `cnd`; a power is positive. Only the real part of a form is looked at,
    /// since a form that is not real refutes every property as well.
    pub fn check(&self, statement: &KernelStatement) -> Result<Account, Rejection> {
        let values = self.parameters.iter().map(|(name, value)| format!("Let {name} = {value}."));
        let mut steps: Vec<_> = values.collect();
        match &self.witness {
            Witness::Asymmetry(pair) => {
                let [there, back] = self.values(statement, pair)?;
                let gap = there.sub(&back.conj(), self.precision).map_err(no_value)?;
                require!(gap.is_zero() == Some(false), "K(x,y) may be the conjugate of K(y,x)");
                steps.push(format!("{}, K(x,y) = {there} and K(y,x) = {back}.", at(pair)));
                steps.push("These are not conjugates, so K is not Hermitian.".into());
            }
            Witness::Negative(pair) => {
                require!(statement.property == Property::Infdiv, "only infdiv forbids values");
                let [value, _] = self.values(statement, pair)?;
                let unreal = value.imaginary().sign().is_some_and(Ordering::is_ne);
                require!(unreal || value.re.sign() == Some(Ordering::Less), "K(x,y) may be >= 0");
                steps.push(format!("{}, K(x,y) = {value}.", at(pair)));
                steps.push("An infinitely divisible kernel takes only values >= 0.".into());
            }
            Witness::Points(Points { points, weights }) => {
                let listed = points.iter().zip(weights).take(LISTED);
                let listed: Vec<_> = listed.map(|(p, w)| format!("{w} at {}", show(p))).collect();
                let conclusion = self.conclude(statement)?;
                steps.push(match points.len() {
                    ..=LISTED => format!("Take the weights {}.", listed.join("; ")),
                    count => format!("Take the {count} weighted points of the certificate."),
                });
                steps.push(conclusion);
            }
            Witness::Lattice(lattice) => {
                let conclusion = self.conclude(statement)?;
                let (size, step, count) = (lattice.size(), &lattice.step, lattice.axes.len());
                steps.push(format!(
                    "Take the certificate's weighted lattice of {size} points and step {step}, in \
                     dimension {count}. K depends only on x-y, so the form is a sum over offsets."
                ));
                steps.push(conclusion);
            }
        }
        Ok(Account::new(Verdict::Refuted, steps))
    }

    /// The real part of the sum of conj(u_i) K(x_i,x_j)^power u_j over a weighted witness.
    pub fn form(&self, statement: &KernelStatement) -> Result<Value, Rejection> {
        let evaluator = self.evaluator(statement)?;
        let symmetry = Symmetry::of(statement);
        let (terms, balanced) = match &self.witness {
            Witness::Points(points) => {
                points.validate(&statement.domain)?;
                (points.terms(symmetry)?, points.is_balanced())
            }
            Witness::Lattice(lattice) => {
                lattice.validate(&statement.domain)?;
                (lattice.terms(symmetry)?, lattice.is_balanced())
            }
            _ => return Err(reject!("the witness has no weights")),
        };
        let conditional = matches!(statement.property, Property::Cpd | Property::Cnd);
        require!(balanced || !conditional, "the weights do not sum to 0");
        afford(statement, self.precision, terms.iter().map(|term| term.x.len()).sum())?;

        let bits = self.precision;
        let summand = |Term { x, y, coefficient }: &Term| {
            let mut value = evaluator.at(&statement.formula, x, y).map_err(no_value)?;
            if let Some(power) = &self.power {
                let sign = value.as_real().and_then(Real::sign);
                require!(
                    sign.is_some_and(Ordering::is_ge),
                    "a power needs values known to be >= 0"
                );
                value = value.pow(&power.0.clone().into(), bits).map_err(no_value)?;
            }
            let part = |n: &BigInt| Real::Rational(integer(n.clone()));
            let im = (!coefficient.im.is_zero()).then(|| part(&coefficient.im));
            Ok(value.mul(&Value { re: part(&coefficient.re), im }, bits).map_err(no_value)?.re)
        };
        let summands: Vec<Result<Real, Rejection>> = work::parallel(summand, |summand| {
            terms.par_iter().with_min_len(256).map(summand).collect()
        });
        let add = |sum: Real, summand: Result<Real, _>| sum.add(&summand?, bits).map_err(no_value);
        Ok(summands.into_iter().try_fold(Real::Rational(integer(0)), add)?.into())
    }

    /// Requires the form to have a sign that the property forbids, and says so.
    fn conclude(&self, statement: &KernelStatement) -> Result<String, Rejection> {
        let (form, property) = (self.form(statement)?, statement.property);
        let (needs, forbids): (_, fn(Ordering) -> bool) = match property {
            Property::Pd => ("> 0", Ordering::is_le),
            Property::Cnd => ("<= 0 when the weights sum to 0", Ordering::is_gt),
            Property::Cpd => (">= 0 when the weights sum to 0", Ordering::is_lt),
            _ => (">= 0", Ordering::is_lt),
        };
        require!(form.re.sign().is_some_and(forbids), "the form, {form}, may be {needs}");
        let kernel = self.power.as_ref().map_or("K".into(), |power| format!("K^({power})"));
        Ok(format!("The quadratic form of {kernel} is {form}, and {property} needs it {needs}."))
    }

    /// K(x,y) and K(y,x).
    fn values(
        &self,
        statement: &KernelStatement,
        pair: &[Vec<Number>; 2],
    ) -> Result<[Value; 2], Rejection> {
        let evaluator = self.evaluator(statement)?;
        require!(self.power.is_none(), "a power needs weights");
        validate_points(pair, &statement.domain)?;
        afford(statement, self.precision, 2 * pair[0].len())?;
        let [x, y] = [0, 1].map(|k| coordinates(&pair[k]));
        let value = |x, y| evaluator.at(&statement.formula, x, y).map_err(no_value);
        Ok([value(&x, &y)?, value(&y, &x)?])
    }

    /// Checks the precision, the power and the parameter values, and binds those.
    fn evaluator(&self, statement: &KernelStatement) -> Result<Evaluator, Rejection> {
        require!(self.precision <= MAX_PRECISION, "the precision is past {MAX_PRECISION} bits");
        if let Some(power) = &self.power {
            require!(statement.property == Property::Infdiv, "only infdiv is about powers");
            require!(power.is_positive(), "the power is not positive");
        }
        evaluator(statement, &self.parameters, self.precision)
    }
}

/// Binds the statement's parameters, with these values for those that have ranges.
pub(crate) fn evaluator(
    statement: &KernelStatement,
    parameters: &BTreeMap<String, Number>,
    precision: u32,
) -> Result<Evaluator, Rejection> {
    for (name, value) in parameters {
        let Some(Binding::Range(range)) = statement.bindings.get(name) else {
            return Err(reject!("`{name}` has no range in the statement"));
        };
        require!(range.contains(value), "{name} = {value} is outside {range}");
    }
    let mut evaluator = Evaluator::new(precision);
    afford(statement, precision, 1)?;
    for (name, binding) in &statement.bindings {
        let value = match (binding, parameters.get(name)) {
            (Binding::Value(value), _) => value.clone(),
            (Binding::Range(_), Some(value)) => Expr::Number(value.0.clone()),
            (Binding::Range(_), None) => return Err(reject!("`{name}` is given no value")),
        };
        evaluator.bind(name, &value).map_err(no_value)?;
    }
    Ok(evaluator)
}

/// Rejects evaluations at this many coordinates in all, if they are too much work.
pub(crate) fn afford(
    statement: &KernelStatement,
    precision: u32,
    coordinates: usize,
) -> Result<(), Rejection> {
    fn size(formula: &Expr) -> usize {
        let is_special = matches!(formula, Expr::Call(Function::BesselK | Function::Matern, _));
        let own = if is_special { SPECIAL_COST } else { 1 };
        own + formula.children().map(size).sum::<usize>()
    }
    let constants = statement.bindings.values().map(|binding| match binding {
        Binding::Value(value) => size(value),
        Binding::Range(_) => 0,
    });
    let operations = size(&statement.formula).saturating_mul(coordinates);
    let operations = operations.saturating_add(constants.sum());
    let words = usize::try_from(precision.max(64) / 64).unwrap_or(usize::MAX);
    require!(operations <= MAX_WORK / words / words, "the values are past the limit on work");
    Ok(())
}

/// The most points that an account lists.
pub const LISTED: usize = 12;

fn validate_points(points: &[Vec<Number>], domain: &Domain) -> Result<(), Rejection> {
    for (k, point) in points.iter().enumerate() {
        require!(point.len() == points[0].len(), "the points differ in dimension");
        // Sums of squares, as on a sphere, are slow unless the denominator is bounded first.
        common_denominator(point)?;
        require!(domain.contains(&coordinates(point)), "point {} is not in {domain}", k + 1);
    }
    Ok(())
}

/// The least common denominator of some coordinates, unless it is too long.
fn common_denominator(point: &[Number]) -> Result<BigInt, Rejection> {
    point.iter().try_fold(BigInt::one(), |common, c| {
        let common = lcm(&common, c.denom());
        require!(common.bits() <= MAX_BITS, "a point is past the limit on digits");
        Ok(common)
    })
}

/// A point of a certificate, as the evaluator takes it.
pub fn coordinates(point: &[Number]) -> Vec<Rational> {
    point.iter().map(|c| c.0.clone()).collect()
}

/// A point as people write it: a number, or its coordinates in brackets.
pub fn show(point: &[Number]) -> String {
    let listed = point.iter().map(Number::to_string).collect::<Vec<_>>().join(", ");
    if point.len() == 1 { listed } else { format!("({listed})") }
}

fn at([x, y]: &[Vec<Number>; 2]) -> String {
    format!("At x = {} and y = {}", show(x), show(y))
}

fn no_value(failure: Failure) -> Rejection {
    reject!("at the witness, {failure}")
}
