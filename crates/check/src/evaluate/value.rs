//! Real or complex values. A real argument must give a real value; a value into which `i` has
//! entered is complex even if its imaginary part is 0, and takes principal branches.

use std::fmt;

use exact::ball::{ComplexBall, Failure};
use exact::rational::{Rational, integer, ratio, short};
use num_traits::{ToPrimitive, Zero};

use super::Real;
use crate::Function;

/// The value of a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub re: Real,
    /// `None` if the value is real by its spelling.
    pub im: Option<Real>,
}

impl From<Real> for Value {
    fn from(re: Real) -> Self {
        Self { re, im: None }
    }
}

impl From<Rational> for Value {
    fn from(value: Rational) -> Self {
        Real::Rational(value).into()
    }
}

impl From<ComplexBall> for Value {
    fn from(ball: ComplexBall) -> Self {
        Self { re: ball.re.into(), im: Some(ball.im.into()) }
    }
}

impl Value {
    /// The imaginary unit.
    pub fn i() -> Self {
        Self { re: Real::Rational(integer(0)), im: Some(Real::Rational(integer(1))) }
    }

    /// The integer `n`, complex if this value is.
    pub(super) fn like(&self, n: i8) -> Self {
        self.typed(Real::Rational(integer(n)))
    }

    fn typed(&self, re: Real) -> Self {
        Self { re, im: self.im.as_ref().map(|_| Real::Rational(integer(0))) }
    }

    /// The imaginary part.
    pub fn imaginary(&self) -> Real {
        self.im.clone().unwrap_or_else(|| Real::Rational(integer(0)))
    }

    /// The value, if its imaginary part is known to be 0.
    pub fn as_real(&self) -> Option<&Real> {
        self.im
            .as_ref()
            .is_none_or(|im| im.as_rational().is_some_and(Zero::is_zero))
            .then_some(&self.re)
    }

    /// The value, if it is known to be real and rational.
    pub fn as_rational(&self) -> Option<&Rational> {
        self.as_real()?.as_rational()
    }

    /// Whether the value is 0, if that is known.
    pub fn is_zero(&self) -> Option<bool> {
        let parts = [&self.re, &self.imaginary()].map(|part| part.sign().map(|sign| sign.is_eq()));
        if parts.contains(&Some(false)) { Some(false) } else { parts[0].and(parts[1]) }
    }

    /// An enclosure. Exact parts get `bits` bits.
    pub fn ball(&self, bits: u32) -> ComplexBall {
        ComplexBall { re: self.re.ball(bits), im: self.imaginary().ball(bits) }
    }

    /// The negative.
    pub fn neg(&self) -> Self {
        Self { re: self.re.neg(), im: self.im.as_ref().map(Real::neg) }
    }

    /// The complex conjugate.
    pub fn conj(&self) -> Self {
        Self { re: self.re.clone(), im: self.im.as_ref().map(Real::neg) }
    }

    /// The sum.
    pub fn add(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        let im = match (&self.im, &other.im) {
            (Some(a), Some(b)) => Some(a.add(b, bits)?),
            (a, b) => a.clone().or_else(|| b.clone()),
        };
        Ok(Self { re: self.re.add(&other.re, bits)?, im })
    }

    /// The difference.
    pub fn sub(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        self.add(&other.neg(), bits)
    }

    fn each_part(&self, f: impl Fn(&Real) -> Result<Real, Failure>) -> Result<Self, Failure> {
        Ok(Self { re: f(&self.re)?, im: self.im.as_ref().map(f).transpose()? })
    }

    /// The product.
    pub fn mul(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        let product = self.each_part(|part| part.mul(&other.re, bits))?;
        let Some(im) = &other.im else { return Ok(product) };
        let turned = Self { re: self.imaginary().neg(), im: Some(self.re.clone()) };
        product.add(&turned.each_part(|part| part.mul(im, bits))?, bits)
    }

    fn norm_squared(&self, bits: u32) -> Result<Real, Failure> {
        let two = Real::Rational(integer(2));
        self.re.pow(&two, bits)?.add(&self.imaginary().pow(&two, bits)?, bits)
    }

    /// The quotient.
    pub fn div(&self, other: &Self, bits: u32) -> Result<Self, Failure> {
        if other.im.is_none() {
            return self.each_part(|part| part.div(&other.re, bits));
        }
        self.mul(&other.conj(), bits)?.div(&other.norm_squared(bits)?.into(), bits)
    }

    /// The power, with 0^0 = 1.
    pub fn pow(&self, power: &Self, bits: u32) -> Result<Self, Failure> {
        let complex = if self.im.is_some() { self } else { power };
        if let (Some(base), Some(exponent)) = (self.as_real(), power.as_real()) {
            match base.pow(exponent, bits) {
                Err(Failure::Undefined) if complex.im.is_some() => {}
                result => return Ok(complex.typed(result?)),
            }
        }
        if self.is_zero() == Some(true) {
            // An exponent that may be 0 may give 1.
            let sign = power.is_zero().and(power.re.sign()).ok_or(Failure::Imprecise)?;
            return if sign.is_gt() { Ok(complex.like(0)) } else { Err(Failure::Undefined) };
        }
        let whole = power.as_rational().filter(|n| n.is_integer()).and_then(|n| n.numer().to_i16());
        let Some(whole) = whole else {
            return Ok(self.ball(bits).pow(&power.ball(bits))?.into());
        };
        let count = whole.unsigned_abs();
        let raised = (0..u16::BITS - count.leading_zeros()).rev().try_fold(
            self.like(1),
            |so_far, bit| {
                let square = so_far.mul(&so_far, bits)?;
                if count >> bit & 1 == 1 { square.mul(self, bits) } else { Ok(square) }
            },
        )?;
        if whole < 0 { self.like(1).div(&raised, bits) } else { Ok(raised) }
    }

    /// A function of one argument.
    pub fn apply(&self, function: Function, bits: u32) -> Result<Self, Failure> {
        use Function::*;
        match self.as_real().map(|x| x.apply(function, bits)) {
            Some(Err(Failure::Undefined)) if self.im.is_some() => {}
            Some(result) => return Ok(self.typed(result?)),
            None => {}
        }
        let (i, one, half) = (Self::i(), self.like(1), Self::from(ratio(1, 2)));
        let (of, turned) = (|function| self.apply(function, bits), self.mul(&i, bits)?);
        match function {
            Abs => Ok(self.norm_squared(bits)?.apply(Sqrt, bits)?.into()),
            Sqrt => self.pow(&half, bits),
            Exp => {
                let angle = self.imaginary();
                let phase = Self { re: angle.apply(Cos, bits)?, im: Some(angle.apply(Sin, bits)?) };
                phase.mul(&self.re.apply(Exp, bits)?.into(), bits)
            }
            Log => Ok(self.ball(bits).log()?.into()),
            Sin => Ok(self.ball(bits).sin()?.into()),
            Cos => Ok(self.ball(bits).cos()?.into()),
            Tan => of(Sin)?.div(&of(Cos)?, bits),
            Sinc => of(Sin)?.div(self, bits),
            Sinh => turned.apply(Sin, bits)?.div(&i, bits),
            Cosh => turned.apply(Cos, bits),
            Tanh => turned.apply(Tan, bits)?.div(&i, bits),
            Asin => {
                let cosine = one.sub(&self.mul(self, bits)?, bits)?.apply(Sqrt, bits)?;
                turned.add(&cosine, bits)?.apply(Log, bits)?.div(&i, bits)
            }
            Acos => Self::from(Real::TimesPi(ratio(1, 2))).sub(&of(Asin)?, bits),
            Atan => {
                let (minus, plus) = (one.sub(&turned, bits)?, one.add(&turned, bits)?);
                let gap = minus.apply(Log, bits)?.sub(&plus.apply(Log, bits)?, bits)?;
                gap.mul(&i, bits)?.mul(&half, bits)
            }
            _ => Err(Failure::Undefined),
        }
    }

    /// A function of two arguments, both of which must be real.
    pub fn apply_two(&self, function: Function, other: &Self, bits: u32) -> Result<Self, Failure> {
        let unreal = [self, other].iter().any(|v| v.imaginary().sign().is_some_and(|s| s.is_ne()));
        let failure = if unreal { Failure::Undefined } else { Failure::Imprecise };
        let (a, b) = self.as_real().zip(other.as_real()).ok_or(failure)?;
        Ok(a.apply_two(function, b, bits)?.into())
    }
}

/// A short rational in full, and anything else to a few digits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.as_rational().map(short).filter(|text| text.len() <= 24) {
            Some(text) => f.write_str(&text),
            None => self.ball(128).fmt(f),
        }
    }
}
