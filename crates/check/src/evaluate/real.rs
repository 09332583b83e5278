//! Real values. Square roots and multiples of π stay exact, because kernels meet the edge of a
//! function's domain through them: `r^2` at an irrational distance, or `sin(pi*r)` at a whole one.

use std::cmp::Ordering;

use exact::ball::{Ball, Failure};
use exact::rational::{self, Rational, integer, product, ratio, sum};
use exact::work;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::Function;

/// A real number, or an enclosure of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Real {
    Rational(Rational),
    /// The irrational number whose square has this size, and which has this sign.
    Root(Rational),
    /// This multiple of π, other than 0.
    TimesPi(Rational),
    Ball(Ball),
}

/// The angles, in twelfths of π, whose squared sines are 0/4, 1/4, …, 4/4.
const TWELFTHS: [u8; 5] = [0, 2, 3, 4, 6];

/// The `n`-th root of a rational that is not negative, if it is rational.
fn perfect_root(value: &Rational, n: u32) -> Option<Rational> {
    work::multiply(4 * size(value) + 1024, size(value) + 512);
    let root = |k: &num_bigint::BigInt| Some(k.nth_root(n)).filter(|root| root.pow(n) == *k);
    Some(Rational::new_raw(root(value.numer())?, root(value.denom())?))
}

fn size(value: &Rational) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

fn raised(base: &Rational, power: i32) -> Rational {
    let half = size(base) * u64::from(power.unsigned_abs()) / 2;
    work::multiply(half + 1024, half + 1024);
    base.pow(power)
}

/// Exact numbers longer than this become balls, which bounds the work of one operation.
fn exact_limit(bits: u32) -> u64 {
    2048 + 2 * u64::from(bits)
}

impl From<Ball> for Real {
    fn from(ball: Ball) -> Self {
        let short = ball.is_zero() || (ball.is_exact() && ball.magnitude().abs() < 64);
        short
            .then(|| ball.bounds().ok())
            .flatten()
            .map_or(Self::Ball(ball), |(at, _)| Self::Rational(at))
    }
}

impl Real {
    fn root(signed_square: Rational) -> Self {
        match perfect_root(&signed_square.abs(), 2) {
            Some(root) => Self::Rational(if signed_square.is_negative() { -root } else { root }),
            None => Self::Root(signed_square),
        }
    }

    fn times_pi(factor: Rational) -> Self {
        if factor.is_zero() { Self::Rational(factor) } else { Self::TimesPi(factor) }
    }

    /// Counts the work to make or copy it.
    pub(super) fn count(&self) {
        match self {
            Self::Rational(q) | Self::Root(q) | Self::TimesPi(q) => rational::count(q),
            Self::Ball(ball) => work::spend(4 * u64::from(ball.precision())),
        }
    }

    /// x·|x|, if it is rational.
    fn signed_square(&self) -> Option<Rational> {
        match self {
            Self::Rational(q) => Some(if q.is_negative() { -raised(q, 2) } else { raised(q, 2) }),
            Self::Root(square) => Some(square.clone()),
            _ => None,
        }
    }

    fn is_short(&self, bits: u32) -> bool {
        matches!(self, Self::Rational(q) | Self::Root(q) | Self::TimesPi(q) if size(q) <= exact_limit(bits))
    }

    /// The number, if it is known to be rational.
    pub fn as_rational(&self) -> Option<&Rational> {
        if let Self::Rational(value) = self { Some(value) } else { None }
    }

    /// An enclosure. An exact number gets `bits` bits.
    pub fn ball(&self, bits: u32) -> Ball {
        match self {
            Self::Rational(q) => Ball::rational(q, bits),
            Self::Root(q) if q.is_negative() => -self.neg().ball(bits),
            Self::Root(q) => Ball::rational(q, bits).sqrt().expect("the square is positive"),
            Self::TimesPi(q) => Ball::rational(q, bits) * Ball::pi(bits),
            Self::Ball(ball) => ball.clone(),
        }
    }

    /// How the number compares with zero, if that is known.
    pub fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Rational(q) | Self::Root(q) | Self::TimesPi(q) => {
                Some(q.numer().cmp(&Zero::zero()))
            }
            Self::Ball(ball) => ball.sign(),
        }
    }

    /// The negative.
    pub fn neg(&self) -> Self {
        match self {
            Self::Rational(q) => Self::Rational(-q),
            Self::Root(q) => Self::Root(-q),
            Self::TimesPi(q) => Self::TimesPi(-q),
            Self::Ball(ball) => Self::Ball(-ball),
        }
    }

    /// The sum.
    pub fn add(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        let short = self.is_short(bits) && other.is_short(bits);
        Ok(match (self, other) {
            (Self::Rational(zero), same) | (same, Self::Rational(zero)) if zero.is_zero() => {
                same.clone()
            }
            (Self::Rational(a), Self::Rational(b)) if short => Self::Rational(sum(a, b)),
            (Self::TimesPi(a), Self::TimesPi(b)) if short => Self::times_pi(sum(a, b)),
            (Self::Root(a), Self::Root(b))
                if short && let Self::Rational(q) = Self::root(product(b, &a.recip())) =>
            {
                self.mul(&Self::Rational(sum(&q, &integer(1))), bits)?
            }
            _ => (self.ball(bits) + other.ball(bits)).into(),
        })
    }

    /// The product.
    pub fn mul(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        let short = self.is_short(bits) && other.is_short(bits);
        Ok(match (self, other) {
            (Self::Rational(a), Self::Rational(b)) if short => Self::Rational(product(a, b)),
            (Self::Rational(a), Self::TimesPi(b)) | (Self::TimesPi(a), Self::Rational(b))
                if short =>
            {
                Self::times_pi(product(a, b))
            }
            _ if short && let Some((a, b)) = self.signed_square().zip(other.signed_square()) => {
                Self::root(product(&a, &b))
            }
            _ => (self.ball(bits) * other.ball(bits)).limited()?.into(),
        })
    }

    /// The quotient.
    pub fn div(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        match (self, other) {
            (_, Self::Rational(b)) if !b.is_zero() => self.mul(&Self::Rational(b.recip()), bits),
            (_, Self::Root(b)) => self.mul(&Self::Root(b.recip()), bits),
            (Self::TimesPi(a), Self::TimesPi(b)) => {
                Self::Rational(a.clone()).mul(&Self::Rational(b.recip()), bits)
            }
            _ => Ok(self.ball(bits).divide(&other.ball(bits))?.limited()?.into()),
        }
    }

    /// The power, which for a negative base needs a whole exponent.
    pub fn pow(&self, power: &Self, bits: u32) -> Result<Self, Failure> {
        let Self::Rational(exponent) = power else {
            return Ok(self.ball(bits).pow(&power.ball(bits))?.into());
        };
        if self.sign() == Some(Ordering::Less) && !exponent.is_integer() {
            return Err(Failure::Undefined);
        }
        let exact = || {
            let (p, q) = (exponent.numer().to_i32()?, exponent.denom().to_u32()?);
            let short_power = |base: &Rational| {
                let fits = size(base) * u64::from(p.unsigned_abs()) <= exact_limit(bits);
                (fits && !base.is_zero()).then(|| raised(base, p))
            };
            if let (Self::Rational(base), 1) = (self, q) {
                return short_power(base).map(Self::Rational);
            }
            let square = self.signed_square().filter(|s| u64::from(q) <= size(s))?;
            short_power(&if q == 1 { square } else { perfect_root(&square, q)? }).map(Self::root)
        };
        match self.is_short(bits).then(exact).flatten() {
            _ if exponent.is_one() => Ok(self.clone()),
            Some(value) => Ok(value),
            None => Ok(self.ball(bits).pow(&power.ball(bits))?.into()),
        }
    }

    /// sin(x + `twelfths`·π/12), if its square is rational.
    fn exact_sine(&self, twelfths: u8) -> Option<Self> {
        let Self::TimesPi(factor) = self else { return None };
        let angle = Some(product(factor, &integer(12))).filter(Rational::is_integer)?.to_integer()
            + twelfths;
        let angle = angle.mod_floor(&24.into()).to_u8()?;
        let quarters = TWELFTHS.iter().position(|&t| t == angle % 12 || 12 - t == angle % 12)?;
        Some(Self::root(ratio(quarters, if angle < 12 { 4 } else { -4 })))
    }

    /// asin(x)/π, if it is rational.
    fn exact_arcsine(&self) -> Option<Rational> {
        let square = self.signed_square()?;
        let (_, angle) = (0..).zip(TWELFTHS).find(|&(k, _)| ratio(k, 4) == square.abs())?;
        Some(ratio(angle, 12) * square.signum())
    }

    /// A function of one real argument.
    pub fn apply(&self, function: Function, bits: u32) -> Result<Self, Failure> {
        use Function::*;
        let x = || self.ball(bits);
        let ball = match function {
            Abs if let Some(sign) = self.sign() => {
                return Ok(if sign.is_lt() { self.neg() } else { self.clone() });
            }
            Sqrt if let Self::Rational(q) = self
                && !q.is_negative() =>
            {
                return Ok(Self::root(q.clone()));
            }
            Sin if let Some(value) = self.exact_sine(0) => return Ok(value),
            Cos if let Some(value) = self.exact_sine(6) => return Ok(value),
            Tan => return self.apply(Sin, bits)?.div(&self.apply(Cos, bits)?, bits),
            Sinc if let Some(sine) = self.exact_sine(0) => return sine.div(self, bits),
            Asin if let Some(angle) = self.exact_arcsine() => return Ok(Self::times_pi(angle)),
            Acos if let Some(angle) = self.exact_arcsine() => {
                return Ok(Self::times_pi(ratio(1, 2) - angle));
            }
            Abs => x().abs(),
            Sqrt => x().sqrt()?,
            Exp => x().exp()?,
            Log => x().log()?,
            Sin => x().sin(),
            Cos => x().cos(),
            Sinc => x().sinc(),
            Sinh => x().sinh()?,
            Cosh => x().cosh()?,
            Tanh => x().tanh()?,
            Asin => x().asin()?,
            Acos => x().acos()?,
            Atan => x().atan()?,
            _ => return Err(Failure::Undefined),
        };
        Ok(ball.into())
    }

    /// A function of two real arguments.
    pub fn apply_two(&self, function: Function, other: &Self, bits: u32) -> Result<Self, Failure> {
        let (a, b) = (|| self.ball(bits), || other.ball(bits));
        Ok(match function {
            Function::Min => self.neg().apply_two(Function::Max, &other.neg(), bits)?.neg(),
            Function::Max => match self.add(&other.neg(), bits)?.sign() {
                Some(sign) => if sign.is_lt() { other } else { self }.clone(),
                None => a().max(&b()).into(),
            },
            Function::BesselK => a().besselk(&b())?.into(),
            Function::Matern => a().matern(&b())?.into(),
            _ => return Err(Failure::Undefined),
        })
    }
}
