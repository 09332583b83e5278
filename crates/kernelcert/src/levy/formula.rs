//! Formulas in the signed variable r, evaluated in [`Wide`] numbers.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use ::levy::{Density, Wide};
use check::{Expr, Function, Operator, evaluate::Evaluator};
use exact::Rational;

use crate::constant::{nearest, rounded};

/// The most operations in a formula, which is sampled some thousands of times.
const MAX_OPERATIONS: usize = 1000;

/// How many samples that cancellation spoils are computed again by enclosures, for one density.
const MAX_RECOMPUTED: usize = 20_000;

/// A formula whose constant parts have been evaluated.
pub(super) enum Node {
    Constant(Wide),
    R,
    Neg(Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
    Call(Function, Vec<Node>),
}

impl Node {
    pub fn compile(formula: &Expr) -> Result<Self, String> {
        let node = Self::new(formula)?;
        match node.parts().len() > MAX_OPERATIONS {
            true => Err(format!("the formula is past the limit of {MAX_OPERATIONS} operations")),
            false => Ok(node),
        }
    }

    fn new(formula: &Expr) -> Result<Self, String> {
        Ok(match formula {
            _ if formula.is_constant() => Self::Constant(rounded(formula)?.into()),
            Expr::R => Self::R,
            Expr::Neg(inner) => Self::Neg(Self::new(inner)?.into()),
            Expr::Binary(operator, a, b) => {
                Self::Binary(*operator, [Self::new(a)?, Self::new(b)?].into())
            }
            Expr::Call(Function::Norm | Function::Norm1 | Function::NormInf, number) => {
                Self::Call(Function::Abs, vec![Self::new(&number[0])?])
            }
            Expr::Call(function, arguments) if !function.is_reduction() => {
                Self::Call(*function, arguments.iter().map(Self::new).collect::<Result<_, _>>()?)
            }
            _ => return Err(format!("`{formula}` has no meaning here: write a formula in r")),
        })
    }

    /// The node and all that are below it.
    fn parts(&self) -> Vec<&Self> {
        let children = match self {
            Self::Constant(_) | Self::R => &[],
            Self::Neg(inner) => std::slice::from_ref(&**inner),
            Self::Binary(_, pair) => &pair[..],
            Self::Call(_, arguments) => arguments,
        };
        std::iter::once(self).chain(children.iter().flat_map(Self::parts)).collect()
    }

    pub fn at(&self, r: Wide) -> Wide {
        match self {
            Self::Constant(value) => *value,
            Self::R => r,
            Self::Neg(inner) => -inner.at(r),
            Self::Binary(operator, pair) => {
                let (a, b) = (pair[0].at(r), pair[1].at(r));
                match operator {
                    Operator::Add => a + b,
                    Operator::Sub => a - b,
                    Operator::Mul => a * b,
                    Operator::Div => a / b,
                    // A varying power belongs in the exponent, where exp(s r) can meet it.
                    Operator::Pow if a.sign() > 0.0 && !matches!(pair[1], Self::Constant(_)) => {
                        (a.ln() * b).exp()
                    }
                    Operator::Pow => a.pow(b),
                }
            }
            Self::Call(function, arguments) => match &arguments[..] {
                [a, b] => binary_call(*function, a.at(r), b.at(r)),
                _ => call(*function, arguments[0].at(r)),
            },
        }
    }

    /// Where, between two bounds, a sum in the formula, the gap in a `min` or `max`, a logarithm or
    /// a wave is 0 or nearest to 0. Kinks, poles and narrow peaks all sit at such places, and
    /// sampling the whole formula could miss them.
    fn breaks(&self, low: f64, high: f64) -> Vec<f64> {
        use Function::{Cos, Log, Max, Min, Sin, Sinc, Tan};
        let mut breaks = Vec::new();
        for part in self.parts() {
            let gap: &dyn Fn(Wide) -> Wide = match part {
                Self::Binary(Operator::Add | Operator::Sub, _)
                | Self::Call(Log | Sin | Cos | Tan | Sinc, _) => &|r| part.at(r),
                Self::Call(Min | Max, pair) => &|r| pair[0].at(r) - pair[1].at(r),
                _ => continue,
            };
            for (side, from, to) in [(1.0, low, high), (-1.0, -high, -low)] {
                let zeros = near_zeros(|r| gap(Wide::new(side * r, 0.0)), from, to);
                breaks.extend(zeros.into_iter().map(|r| side * r));
            }
        }
        breaks
    }
}

fn call(function: Function, a: Wide) -> Wide {
    let arc_slope = |x: f64| 1.0 / (1.0 - x * x).sqrt();
    match function {
        Function::Exp => a.exp(),
        Function::Log => a.ln(),
        Function::Sqrt => a.sqrt(),
        Function::Abs => a.abs(),
        Function::Sin => a.sin(),
        Function::Cos => a.cos(),
        Function::Tan => a.sin() / a.cos(),
        Function::Sinh => a.sinh(),
        Function::Cosh => a.cosh(),
        Function::Tanh => a.apply(f64::tanh, |x| x.cosh().powi(-2)),
        Function::Asin => a.apply(f64::asin, arc_slope),
        Function::Acos => a.apply(f64::acos, arc_slope),
        Function::Atan => a.apply(f64::atan, |x| 1.0 / (1.0 + x * x)),
        Function::Sinc if a.sign() == 0.0 => 1.0.into(),
        Function::Sinc => a.sin() / a,
        _ => f64::NAN.into(),
    }
}

fn binary_call(function: Function, a: Wide, b: Wide) -> Wide {
    match function {
        Function::BesselK => b.bessel_k(a.value()),
        Function::Matern if b.sign() == 0.0 => 1.0.into(),
        Function::Matern => {
            let z = (a * 2.0).sqrt() * b;
            (z * 0.5).pow(a) * z.bessel_k(a.value()) * 2.0 / Wide::gamma(a.value())
        }
        _ => match ((a - b).sign(), function == Function::Min) {
            (sign, _) if sign.is_nan() => f64::NAN.into(),
            (..0.0, true) | (0.0.., false) => a,
            _ => b,
        },
    }
}

/// The zeros and the dips of |f| near an interval, from 2^−40 to 2^40, or none if it oscillates.
fn near_zeros(f: impl Fn(f64) -> Wide, from: f64, to: f64) -> Vec<f64> {
    let places = (-160..=160).map(|k| (f64::from(k) / 4.0).exp2());
    let grid: Vec<(f64, Wide)> =
        places.filter(|&r| from < 2.0 * r && r < 2.0 * to).map(|r| (r, f(r))).collect();
    let mut found = Vec::new();
    for near in grid.windows(3).filter(|near| !near[0].1.is_noisy(1e-3)) {
        let [(mut low, first), (middle, second), (mut high, third)] = [near[0], near[1], near[2]];
        if first.sign() != second.sign() {
            high = middle;
            while low.next_up() < high {
                let half = low.midpoint(high);
                *(if f(half).sign() == first.sign() { &mut low } else { &mut high }) = half;
            }
            found.push(if f(low).ln_size() < f(high).ln_size() { low } else { high });
        } else if second.sign() == third.sign()
            && second.ln_size() < first.ln_size().min(third.ln_size()) - 1e-9
        {
            for _ in 0..90 {
                let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
                if f(a).ln_size() < f(b).ln_size() { high = b } else { low = a }
            }
            found.push(low);
        }
        if found.len() > 12 {
            return Vec::new();
        }
    }
    found
}

/// The formula as a density between two bounds.
pub(super) fn density(formula: &Expr, low: f64, high: f64) -> Result<Density, String> {
    let node = Node::compile(formula)?;
    let breaks = node.breaks(low, high);
    let signed = formula.replace(&|part| (*part == Expr::R).then_some(Expr::X));
    let recomputed = Arc::new(AtomicUsize::new(0));
    let sample = move |r: f64| {
        let value = node.at(Wide::new(r, 0.0));
        let spoilt = value.is_noisy(1e-12) && r.abs() < 1.0;
        let better = spoilt && recomputed.fetch_add(1, Relaxed) < MAX_RECOMPUTED;
        better.then(|| enclosed(&signed, r)).flatten().unwrap_or(value)
    };
    Ok(Density::sampled(sample).with_breaks(breaks).on(low, high))
}

/// The formula at x = r, with enough bits for a few powers of a small r to cancel.
fn enclosed(formula: &Expr, r: f64) -> Option<Wide> {
    let point = [Rational::from_float(r)?];
    let bits = 128 + 4 * (-r.abs().log2()) as u32;
    let value = Evaluator::new(bits).at(formula, &point, &point).ok()?;
    let real = value.as_real().filter(|real| real.sign().is_some())?;
    nearest(real).map(Wide::from)
}
