//! The value of a formula at rational points: exact while the operations allow, and a ball after.

mod real;
mod value;

use std::{cell::OnceCell, collections::BTreeMap};

pub use exact::ball::Failure;
use exact::ball::MAX_PRECISION;
use exact::rational::{Rational, compare, integer};
pub use real::Real;
pub use value::Value;

use crate::{Expr, Function, Operator};

/// Evaluates formulas at one precision and one value of each parameter.
///
/// [`Failure::Undefined`] is certain. After [`Failure::Imprecise`], more bits may give a value.
#[derive(Clone, Debug)]
pub struct Evaluator {
    precision: u32,
    parameters: BTreeMap<String, Value>,
}

/// The value of a formula that has no point and no parameter, with balls of `precision` bits.
pub fn constant(formula: &Expr, precision: u32) -> Result<Value, Failure> {
    Evaluator::new(precision).at(formula, &[], &[])
}

impl Evaluator {
    /// An evaluator with balls of `precision` bits, up to [`MAX_PRECISION`], and no parameters.
    pub fn new(precision: u32) -> Self {
        Self { precision: precision.min(MAX_PRECISION), parameters: BTreeMap::new() }
    }

    /// Gives a parameter the value of a formula without points, such as an [`Expr::Number`].
    pub fn bind(&mut self, name: &str, value: &Expr) -> Result<(), Failure> {
        self.parameters.insert(name.to_owned(), self.at(value, &[], &[])?);
        Ok(())
    }

    /// The value at the points `x` and `y`. An unbound name, a missing coordinate or a result with
    /// several coordinates is undefined.
    pub fn at(&self, formula: &Expr, x: &[Rational], y: &[Rational]) -> Result<Value, Failure> {
        let pair = Pair { evaluator: self, x, y, distance: OnceCell::new() };
        let [value] = pair.values(formula)?.try_into().map_err(|_| Failure::Undefined)?;
        Ok(value)
    }
}

/// One evaluation. A number is a vector of one coordinate.
struct Pair<'a> {
    evaluator: &'a Evaluator,
    x: &'a [Rational],
    y: &'a [Rational],
    distance: OnceCell<Values>,
}

type Values = Result<Vec<Value>, Failure>;

/// Applies `f` coordinate by coordinate, repeating a number.
fn zip(a: &[Value], b: &[Value], f: impl Fn(&Value, &Value) -> Result<Value, Failure>) -> Values {
    match (a, b) {
        ([a], _) => b.iter().map(|b| f(a, b)).collect(),
        (_, [b]) => a.iter().map(|a| f(a, b)).collect(),
        _ if a.len() == b.len() => a.iter().zip(b).map(|(a, b)| f(a, b)).collect(),
        _ => Err(Failure::Undefined),
    }
}

fn fold(all: Vec<Value>, f: impl Fn(&Value, &Value) -> Result<Value, Failure>) -> Values {
    let mut all = all.into_iter();
    let first = all.next().ok_or(Failure::Undefined)?;
    Ok(vec![all.try_fold(first, |total, next| f(&total, &next))?])
}

/// Whether two formulas are spelt the same, where on the diagonal `x` and `y` are one.
fn are_alike(a: &Expr, b: &Expr, on_diagonal: &impl Fn() -> bool) -> bool {
    let heads_agree = match (a, b) {
        (Expr::Number(p), Expr::Number(q)) => compare(p, q).is_eq(),
        (Expr::X, Expr::Y) | (Expr::Y, Expr::X) => on_diagonal(),
        (Expr::Coordinate(_, j), Expr::Coordinate(_, k)) => j == k,
        (Expr::Neg(_), Expr::Neg(_)) => true,
        (Expr::Binary(f, ..), Expr::Binary(g, ..)) => f == g,
        (Expr::Call(f, _), Expr::Call(g, _)) => f == g,
        _ => a == b,
    };
    heads_agree && a.children().zip(b.children()).all(|(a, b)| are_alike(a, b, on_diagonal))
}

impl Pair<'_> {
    fn values(&self, formula: &Expr) -> Values {
        let all = self.compute(formula)?;
        all.iter().flat_map(|value| value.im.iter().chain([&value.re])).for_each(Real::count);
        Ok(all)
    }

    fn compute(&self, formula: &Expr) -> Values {
        let bits = self.evaluator.precision;
        let point = |p: &[Rational]| match p {
            [] => Err(Failure::Undefined),
            _ => Ok(p.iter().cloned().map(Value::from).collect()),
        };
        let value = match formula {
            Expr::Number(number) => number.clone().into(),
            Expr::Pi => Real::TimesPi(integer(1)).into(),
            Expr::I => Value::i(),
            Expr::X => return point(self.x),
            Expr::Y => return point(self.y),
            Expr::R => {
                let gap = || zip(&point(self.x)?, &point(self.y)?, |x, y| x.sub(y, bits));
                return self.distance.get_or_init(|| self.call(Function::Norm, &[gap()?])).clone();
            }
            Expr::Dim if self.x.is_empty() => return Err(Failure::Undefined),
            Expr::Dim => integer(self.x.len()).into(),
            Expr::Parameter(name) => {
                self.evaluator.parameters.get(name).ok_or(Failure::Undefined)?.clone()
            }
            Expr::Coordinate(vector, k) => {
                self.values(vector)?.into_iter().nth(k.wrapping_sub(1)).ok_or(Failure::Undefined)?
            }
            Expr::Neg(inner) => return Ok(self.values(inner)?.iter().map(Value::neg).collect()),
            Expr::Binary(operator, left, right) => return self.binary(*operator, left, right),
            Expr::Call(function, arguments) => {
                let arguments: Result<Vec<_>, _> =
                    arguments.iter().map(|a| self.values(a)).collect();
                return self.call(*function, &arguments?);
            }
        };
        Ok(vec![value])
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> Values {
        let bits = self.evaluator.precision;
        // Balls cannot show that f(x) − f(y) is 0 on the diagonal, but the spelling can.
        let on_diagonal = || self.x.iter().zip(self.y).all(|(x, y)| compare(x, y).is_eq());
        let equal = || are_alike(left, right, &on_diagonal);
        zip(&self.values(left)?, &self.values(right)?, |a, b| match operator {
            Operator::Add => a.add(b, bits),
            Operator::Sub if a.as_rational().is_none() && equal() => Ok(a.like(0)),
            Operator::Sub => a.sub(b, bits),
            Operator::Mul => a.mul(b, bits),
            Operator::Div if a.as_rational().is_none() && equal() => {
                a.div(b, bits).map(|_| a.like(1))
            }
            Operator::Div => a.div(b, bits),
            Operator::Pow => a.pow(b, bits),
        })
    }

    fn call(&self, function: Function, arguments: &[Vec<Value>]) -> Values {
        use Function::*;
        let bits = self.evaluator.precision;
        let sum = |all| fold(all, |a, b| a.add(b, bits));
        let each = |function, all: &[Value]| {
            all.iter().map(|v| v.apply(function, bits)).collect::<Values>()
        };
        match (function, arguments) {
            (Sum, [v]) => sum(v.clone()),
            (Prod, [v]) => fold(v.clone(), |a, b| a.mul(b, bits)),
            (Dot, [u, v]) => sum(zip(u, v, |a, b| a.mul(b, bits))?),
            (Norm, [v]) if v.len() == 1 && v[0].im.is_none() => each(Abs, v),
            (Norm, [v]) => each(Sqrt, &sum(zip(v, &[integer(2).into()], |a, b| a.pow(b, bits))?)?),
            (Norm1, [v]) => sum(each(Abs, v)?),
            (NormInf, [v]) => fold(each(Abs, v)?, |a, b| a.apply_two(Max, b, bits)),
            (Hamming, [u, v]) => sum(zip(u, v, |a, b| {
                Ok(integer(u8::from(!a.sub(b, bits)?.is_zero().ok_or(Failure::Imprecise)?)).into())
            })?),
            (Angle, [_, _]) => each(Acos, &self.call(Dot, arguments)?),
            (_, [v]) => each(function, v),
            (_, [u, v]) => zip(u, v, |a, b| a.apply_two(function, b, bits)),
            _ => Err(Failure::Undefined),
        }
    }
}
