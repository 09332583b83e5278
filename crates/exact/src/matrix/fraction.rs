//! Rationals that are not kept in lowest terms, which makes them cheap enough for inner loops.

use std::ops::{Add, Mul, Neg};

use num_rational::BigRational;

use super::{Integer, Short};
use crate::ball::Ball;

/// The number `top` / `bottom` · 2^`twos`, where `bottom` is positive.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub(super) top: Integer,
    pub(super) bottom: Integer,
    pub(super) twos: i64,
}

impl Fraction {
    /// The value of the finite IEEE 754 double with these bits.
    #[inline(always)]
    pub fn from_double(bits: u64) -> Self {
        Short::from_double(bits).into()
    }

    /// The number `top` · 2^`twos`, which takes no more room for a large power.
    pub fn dyadic(top: i128, twos: i64) -> Self {
        let zeros = top.trailing_zeros() % 128;
        Short { top: top >> zeros, bottom: 1, twos: twos + i64::from(zeros) }.into()
    }

    /// The same number in machine words, if it fits.
    #[inline(always)]
    pub fn short(&self) -> Option<Short> {
        Some(Short { top: self.top.small()?, bottom: self.bottom.small()?, twos: self.twos })
    }

    /// −1, 0 or 1.
    pub fn sign(&self) -> i128 {
        self.top.sign()
    }

    /// Whether it is zero.
    pub fn is_zero(&self) -> bool {
        self.top == Integer::ZERO
    }

    /// The product with 2^`shift`, rounded down.
    #[inline(always)]
    pub fn floor(self, shift: i64) -> Integer {
        self.top.shift_over(self.twos + shift, &self.bottom)
    }

    /// The product with an integer.
    #[inline]
    pub fn times(self, by: &Integer) -> Self {
        Self { top: self.top * by, ..self }
    }

    /// A numerator and a positive denominator, which may have a common factor.
    #[inline(always)]
    pub fn parts(self) -> (Integer, Integer) {
        (self.top.shift(self.twos.max(0)), self.bottom.shift((-self.twos).max(0)))
    }

    /// The `top`, `bottom` and `twos` that it is stored as.
    pub fn raw(&self) -> (&Integer, &Integer, i64) {
        (&self.top, &self.bottom, self.twos)
    }

    /// An enclosure at `precision` bits.
    pub fn ball(self, precision: u32) -> Ball {
        let quotient = BigRational::new_raw(self.top.big(), self.bottom.big());
        Ball::rational(&quotient, precision).times_power_of_two(self.twos)
    }

    /// The same number in lowest terms.
    pub fn rational(self) -> BigRational {
        let (top, bottom) = self.parts();
        let common = top.gcd(&bottom);
        BigRational::new_raw(top.over(&common).big(), bottom.over(&common).big())
    }
}

impl Default for Fraction {
    fn default() -> Self {
        Integer::ZERO.into()
    }
}

impl From<Integer> for Fraction {
    #[inline(always)]
    fn from(top: Integer) -> Self {
        Self { top, bottom: Integer::ONE, twos: 0 }
    }
}

impl From<Short> for Fraction {
    #[inline(always)]
    fn from(Short { top, bottom, twos }: Short) -> Self {
        Self { top: top.into(), bottom: bottom.into(), twos }
    }
}

impl From<BigRational> for Fraction {
    fn from(value: BigRational) -> Self {
        let (top, bottom) = value.into_raw();
        let bottom = Integer::from(bottom);
        let top = Integer::from(top) * &bottom.sign().into();
        Self { top, bottom: bottom.abs(), twos: 0 }
    }
}

impl Add for Fraction {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let twos = self.twos.min(other.twos);
        let (a, b) = (self.top.shift(self.twos - twos), other.top.shift(other.twos - twos));
        if self.bottom == other.bottom || b == Integer::ZERO {
            return Self { top: a + &b, bottom: self.bottom, twos };
        }
        let common = other.bottom.gcd(&self.bottom);
        let (ours, theirs) = (self.bottom.clone().over(&common), other.bottom.over(&common));
        Self { top: a * &theirs + &(b * &ours), bottom: self.bottom * &theirs, twos }
    }
}

impl Mul<&Self> for Fraction {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: &Self) -> Self {
        let (top, bottom) = (self.top * &other.top, self.bottom * &other.bottom);
        Self { top, bottom, twos: self.twos + other.twos }
    }
}

impl Neg for Fraction {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { top: -self.top, ..self }
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        (self.clone() + -other.clone()).is_zero()
    }
}
