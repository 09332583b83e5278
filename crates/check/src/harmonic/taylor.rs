//! Taylor series with ball coefficients, of formulas in the one variable `r`.
//!
//! About a ball, coefficient k encloses f⁽ᵏ⁾/k! at each of its points. A series is refused where the
//! formula may not be smooth, unless only its first coefficient is wanted.

use exact::ball::{Ball, Failure};
use exact::rational::{integer, ratio};
use num_traits::ToPrimitive;

use crate::evaluate::{Evaluator, Real};
use crate::{Expr, Function, Operator};

/// Coefficients from the constant on. Those left out, up to the length wanted, are 0.
pub type Series = Vec<Ball>;

/// Arithmetic on series of at most `length` coefficients.
pub struct Taylor<'a> {
    pub length: usize,
    pub bits: u32,
    pub parameters: &'a Evaluator,
}

pub fn whole(n: usize) -> Ball {
    Ball::integer(n, 64)
}

/// Coefficient `k` of a product.
pub fn convolve(a: &[Ball], b: &[Ball], k: usize) -> Ball {
    let terms = a.iter().zip((0..=k).rev()).filter_map(|(a, j)| Some(a * b.get(j)?));
    terms.reduce(|sum, term| sum + term).unwrap_or_else(|| whole(0))
}

fn add(a: &[Ball], b: &[Ball]) -> Series {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    short.iter().zip(long).map(|(a, b)| a + b).chain(long[short.len()..].iter().cloned()).collect()
}

fn neg(a: &[Ball]) -> Series {
    a.iter().map(|c| -c).collect()
}

pub fn derivative(a: &[Ball]) -> Series {
    a.iter().enumerate().skip(1).map(|(k, c)| whole(k) * c).collect()
}

impl Taylor<'_> {
    /// The series of a real formula about `at`.
    pub fn of(&self, formula: &Expr, at: &Ball) -> Result<Series, Failure> {
        match formula {
            Expr::R => Ok([at.clone(), whole(1)].into_iter().take(self.length).collect()),
            Expr::Neg(inner) => Ok(neg(&self.of(inner, at)?)),
            Expr::Binary(operator, left, right) => {
                let (a, b) = (self.of(left, at)?, self.of(right, at)?);
                match operator {
                    Operator::Add => Ok(add(&a, &b)),
                    Operator::Sub => Ok(add(&a, &neg(&b))),
                    Operator::Mul => self.mul(&a, &b).into_iter().map(Ball::limited).collect(),
                    Operator::Div => self.div(&a, &b),
                    Operator::Pow => self.pow(&a, &b),
                }
            }
            Expr::Call(function, arguments) if !function.is_reduction() => match &arguments[..] {
                [u] => self.apply(*function, &self.of(u, at)?),
                [u, v] => self.apply_two(*function, self.of(u, at)?, self.of(v, at)?),
                _ => Err(Failure::Undefined),
            },
            constant => {
                let value = self.parameters.at(constant, &[], &[])?;
                Ok(vec![
                    Some(&value)
                        .filter(|v| v.im.is_none())
                        .ok_or(Failure::Undefined)?
                        .re
                        .ball(self.bits),
                ])
            }
        }
    }

    pub fn mul(&self, a: &[Ball], b: &[Ball]) -> Series {
        (0..self.length.min(a.len() + b.len() - 1)).map(|k| convolve(a, b, k)).collect()
    }

    pub fn div(&self, a: &[Ball], b: &[Ball]) -> Result<Series, Failure> {
        let mut quotient = Series::new();
        for k in 0..if b.len() == 1 { a.len() } else { self.length } {
            let rest = a.get(k).unwrap_or(&whole(0)) - &convolve(&quotient, b, k);
            quotient.push(rest.divide(&b[0])?.limited()?);
        }
        Ok(quotient)
    }

    fn pow(&self, base: &[Ball], power: &[Ball]) -> Result<Series, Failure> {
        if let ([base], [power]) = (base, power) {
            return Ok(vec![base.pow(power)?]);
        }
        let exponent = Real::from(power[0].clone());
        let count = exponent.as_rational().filter(|n| n.is_integer() && power.len() == 1);
        let Some(count) = count.and_then(|n| n.numer().to_u8()) else {
            return self.apply(Function::Exp, &self.mul(power, &self.apply(Function::Log, base)?));
        };
        let raised = (0..u8::BITS).rev().fold(vec![whole(1)], |so_far, bit| {
            let square = self.mul(&so_far, &so_far);
            if count >> bit & 1 == 1 { self.mul(&square, base) } else { square }
        });
        raised.into_iter().map(Ball::limited).collect()
    }

    fn apply(&self, function: Function, u: &[Ball]) -> Result<Series, Failure> {
        use Function::*;
        let value = |f| Real::Ball(u[0].clone()).apply(f, self.bits).map(|y| y.ball(self.bits));
        if u.len() == 1 {
            return Ok(vec![value(function)?]);
        }
        let (slope, one) = (derivative(u), [whole(1)]);
        let root = |v: &[Ball]| self.pow(v, &[Ball::rational(&ratio(1, 2), self.bits)]);
        // The function whose derivative is u'/v.
        let integral = |v: &[Ball]| {
            let rates = self.div(&slope, v)?.into_iter().zip(1..self.length);
            [value(function)].into_iter().chain(rates.map(|(c, k)| c.divide(&whole(k)))).collect()
        };
        // The functions with f' = g u' and g' = sign f u'.
        let pair = |f, g, sign: i8| {
            let (mut f, mut g) = (vec![value(f)?], vec![value(g)?]);
            for k in 1..self.length {
                let step = Ball::rational(&(integer(sign) * integer(k)), self.bits);
                f.push(convolve(&slope, &g, k - 1).divide(&whole(k))?.limited()?);
                g.push(convolve(&slope, &f, k - 1).divide(&step)?);
            }
            Ok([f, g])
        };
        match function {
            Exp => pair(Exp, Exp, 1).map(|[exp, _]| exp),
            Sin => pair(Sin, Cos, -1).map(|[sin, _]| sin),
            Cos => pair(Sin, Cos, -1).map(|[_, cos]| cos),
            Sinh => pair(Sinh, Cosh, 1).map(|[sinh, _]| sinh),
            Cosh => pair(Sinh, Cosh, 1).map(|[_, cosh]| cosh),
            Tan => pair(Sin, Cos, -1).and_then(|[sin, cos]| self.div(&sin, &cos)),
            Tanh => pair(Sinh, Cosh, 1).and_then(|[sinh, cosh]| self.div(&sinh, &cosh)),
            Sinc => self.div(&self.apply(Sin, u)?, u),
            Sqrt => root(u),
            Log => integral(u),
            Atan => integral(&add(&one, &self.mul(u, u))),
            Asin => integral(&root(&add(&one, &neg(&self.mul(u, u))))?),
            Acos => integral(&neg(&root(&add(&one, &neg(&self.mul(u, u))))?)),
            Abs => self.apply_two(Max, u.to_vec(), neg(u)),
            _ => Err(Failure::Undefined),
        }
    }

    fn apply_two(&self, function: Function, u: Series, v: Series) -> Result<Series, Failure> {
        if let ([a], [b]) = (&u[..], &v[..]) {
            let value =
                Real::Ball(a.clone()).apply_two(function, &Real::Ball(b.clone()), self.bits);
            return Ok(vec![value?.ball(self.bits)]);
        }
        let order = (&u[0] - &v[0]).sign().filter(|sign| sign.is_ne());
        match (function, order.ok_or(Failure::Imprecise)?.is_gt()) {
            (Function::Max, true) | (Function::Min, false) => Ok(u),
            (Function::Max | Function::Min, _) => Ok(v),
            _ => Err(Failure::Imprecise),
        }
    }
}
