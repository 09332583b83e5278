//! Complex balls, with principal logarithms and powers.

use std::ops::{Add, Mul, Neg};

use super::{Ball, Failure, operators};

/// A rectangle of complex numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComplexBall {
    /// The real part.
    pub re: Ball,
    /// The imaginary part.
    pub im: Ball,
}

impl From<Ball> for ComplexBall {
    fn from(re: Ball) -> Self {
        Self { im: Ball::integer(0, re.precision), re }
    }
}

impl ComplexBall {
    /// The squared modulus.
    pub fn norm_squared(&self) -> Ball {
        self.re.square() + self.im.square()
    }

    /// The argument, in (−π, π]. A ball that crosses the negative axis is imprecise.
    pub fn arg(&self) -> Result<Ball, Failure> {
        let (re, im) = (&self.re, &self.im);
        let pi = Ball::pi(re.precision.max(im.precision));
        if re.is_positive() {
            im.divide(re)?.atan()
        } else if im.is_positive() || im.is_negative() {
            let axis = if im.is_positive() { pi } else { -pi }.times_power_of_two(-1);
            Ok(axis - re.divide(im)?.atan()?)
        } else if im.is_nonnegative() && re.is_negative() {
            Ok(pi + im.divide(re)?.atan()?)
        } else {
            Err(if re.is_zero() && im.is_zero() { Failure::Undefined } else { Failure::Imprecise })
        }
    }

    /// The exponential.
    pub fn exp(&self) -> Result<Self, Failure> {
        let size = self.re.exp()?;
        Ok(Self { re: self.im.cos() * &size, im: self.im.sin() * size })
    }

    /// The principal logarithm.
    pub fn log(&self) -> Result<Self, Failure> {
        Ok(Self { im: self.arg()?, re: self.norm_squared().log()?.times_power_of_two(-1) })
    }

    /// The principal power of a number other than zero.
    pub fn pow(&self, power: &Self) -> Result<Self, Failure> {
        (self.log()? * power).exp()
    }

    /// The sine.
    pub fn sin(&self) -> Result<Self, Failure> {
        Ok(Self { re: self.re.sin() * self.im.cosh()?, im: self.re.cos() * self.im.sinh()? })
    }

    /// The cosine.
    pub fn cos(&self) -> Result<Self, Failure> {
        Ok(Self { re: self.re.cos() * self.im.cosh()?, im: -self.re.sin() * self.im.sinh()? })
    }
}

impl Neg for ComplexBall {
    type Output = ComplexBall;
    fn neg(self) -> ComplexBall {
        ComplexBall { re: -self.re, im: -self.im }
    }
}

impl Add for &ComplexBall {
    type Output = ComplexBall;
    fn add(self, other: Self) -> ComplexBall {
        ComplexBall { re: &self.re + &other.re, im: &self.im + &other.im }
    }
}

impl Mul for &ComplexBall {
    type Output = ComplexBall;
    fn mul(self, other: Self) -> ComplexBall {
        ComplexBall {
            re: &self.re * &other.re - &self.im * &other.im,
            im: &self.re * &other.im + &self.im * &other.re,
        }
    }
}

operators!(ComplexBall);
