//! Real and complex balls: enclosures of numbers that are not rational.
//!
//! Every operation returns a ball that contains its result for all numbers in the operands, and
//! works at the larger of their precisions. When a ball is too wide, compute it again with more bits.
//!
//! ```
//! use kernelcert_exact::ball::Ball;
//!
//! let pi = Ball::pi(128);
//! let gap = pi.exp()? - pi;
//! assert!(gap.is_positive() && (&gap - &Ball::from(20)).is_negative());
//! assert_eq!(gap.to_string(), "19.9991");
//! # Ok::<(), kernelcert_exact::ball::Failure>(())
//! ```

mod complex;
mod display;
mod elementary;
mod special;

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::{Rational, work};
pub use complex::ComplexBall;

/// The most bits that a certificate may ask for.
pub const MAX_PRECISION: u32 = 1 << 14;
/// Powers and exponentials beyond 2 to this power are refused, so that exponents cannot overflow.
pub const MAX_MAGNITUDE: i64 = 1 << 42;
/// Balls become rationals or integers of at most about this many bits.
const MAX_EXACT_BITS: i64 = 1 << 20;

/// Why an operation gave no enclosure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// No number in the operands is in the domain.
    #[error("the value is undefined")]
    Undefined,
    /// The operands reach over the edge of the domain; more bits may settle it.
    #[error("the precision is too low to tell whether the value is defined")]
    Imprecise,
    /// The result or the work would pass a limit.
    #[error("the value is too large to enclose")]
    TooLarge,
}

/// The real numbers from `low`·2^`exponent` to `high`·2^`exponent`.
///
/// Holding the ends, rather than a centre and a radius, keeps a known sign through rounding.
/// Equality compares representations, and says nothing about the numbers enclosed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ball {
    low: BigInt,
    high: BigInt,
    exponent: i64,
    precision: u32,
}

/// The bit length of the larger of two integers.
fn bits(a: &BigInt, b: &BigInt) -> i64 {
    i64::try_from(a.bits().max(b.bits())).unwrap_or(i64::MAX)
}

/// Multiplies both ends by 2^`shift`, rounding outwards.
fn shifted(low: BigInt, high: BigInt, shift: i64) -> (BigInt, BigInt) {
    let by = shift.unsigned_abs();
    work::multiply(if shift > 0 { by } else { 0 }, 0);
    if shift >= 0 { (low << by, high << by) } else { (low >> by, -(-high >> by)) }
}

impl Ball {
    fn new(low: BigInt, high: BigInt, exponent: i64, precision: u32) -> Self {
        let (precision, size) = (precision.max(64), bits(&low, &high));
        work::spend(128 + size.unsigned_abs() / 16);
        let excess = (size - i64::from(precision)).max(0);
        let (low, high) = shifted(low, high, -excess);
        Self { low, high, exponent: if size == 0 { 0 } else { exponent + excess }, precision }
    }

    /// Encloses `mantissa`·2^`exponent` at `precision` bits (at least 64).
    pub fn dyadic(mantissa: BigInt, exponent: i64, precision: u32) -> Self {
        Self::new(mantissa.clone(), mantissa, exponent, precision)
    }

    /// Encloses an integer at `precision` bits.
    pub fn integer(value: impl Into<BigInt>, precision: u32) -> Self {
        Self::dyadic(value.into(), 0, precision)
    }

    /// Encloses a rational at `precision` bits.
    pub fn rational(value: &Rational, precision: u32) -> Self {
        let (top, bottom) = (value.numer(), value.denom());
        if bottom.is_one() {
            return Self::integer(top.clone(), precision);
        }
        let shift = (i64::from(precision.max(64)) + bits(bottom, bottom) - bits(top, top)).max(0);
        work::divide(top.bits() + shift.unsigned_abs(), bottom.bits());
        let (low, rest) = (top << shift).div_mod_floor(bottom);
        let high = &low + u8::from(!rest.is_zero());
        Self::new(low, high, -shift, precision)
    }

    /// The bits to which results are rounded.
    pub fn precision(&self) -> u32 {
        self.precision
    }

    /// The same numbers, to be worked on at another precision.
    pub fn with_precision(&self, precision: u32) -> Self {
        self.clone().rounded(precision)
    }

    fn rounded(self, precision: u32) -> Self {
        Self::new(self.low, self.high, self.exponent, precision)
    }

    /// Whether the ball is exactly zero.
    pub fn is_zero(&self) -> bool {
        self.low.is_zero() && self.high.is_zero()
    }

    /// Whether the ball is a single number.
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    /// Whether every number in the ball is above zero.
    pub fn is_positive(&self) -> bool {
        self.low.is_positive()
    }

    /// Whether every number in the ball is below zero.
    pub fn is_negative(&self) -> bool {
        self.high.is_negative()
    }

    /// Whether no number in the ball is below zero.
    pub fn is_nonnegative(&self) -> bool {
        !self.low.is_negative()
    }

    /// How the ball compares with zero, if all of it compares alike.
    pub fn sign(&self) -> Option<Ordering> {
        (self.low.sign() == self.high.sign()).then(|| self.low.cmp(&BigInt::ZERO))
    }

    /// An `m` with |x| < 2^`m` throughout: the least one, or far below any other for zero.
    pub fn magnitude(&self) -> i64 {
        if self.is_zero() {
            -MAX_MAGNITUDE << 8
        } else {
            bits(&self.low, &self.high) + self.exponent
        }
    }

    fn length(&self) -> u64 {
        bits(&self.low, &self.high).unsigned_abs()
    }

    fn point(&self, mantissa: BigInt) -> Self {
        Self { low: mantissa.clone(), high: mantissa, ..*self }
    }

    /// The lower end, as an exact ball.
    pub fn lower(&self) -> Self {
        self.point(self.low.clone())
    }

    /// The upper end, as an exact ball.
    pub fn upper(&self) -> Self {
        self.point(self.high.clone())
    }

    /// The distance between the ends, as an exact ball.
    pub fn width(&self) -> Self {
        self.point(&self.high - &self.low)
    }

    fn ends_at(&self, exponent: i64) -> (BigInt, BigInt) {
        let shift = if self.is_zero() { 0 } else { self.exponent - exponent };
        shifted(self.low.clone(), self.high.clone(), shift)
    }

    /// Integers `(a, b)` with a ≤ x·2^`scale` ≤ b, unless they would pass a million bits.
    pub fn fixed_point(&self, scale: i64) -> Result<(BigInt, BigInt), Failure> {
        let fits = self.magnitude() + scale <= MAX_EXACT_BITS;
        fits.then(|| self.ends_at(-scale)).ok_or(Failure::TooLarge)
    }

    /// Rational lower and upper bounds: the ends themselves, unless they have a million bits.
    pub fn bounds(&self) -> Result<(Rational, Rational), Failure> {
        let scale = (-self.exponent).clamp(0, MAX_EXACT_BITS / 2);
        let (low, high) = self.fixed_point(scale)?;
        let reduced = |top: BigInt| {
            let twos = top.trailing_zeros().unwrap_or(u64::MAX).min(scale.unsigned_abs());
            Rational::new_raw(top >> twos, BigInt::one() << (scale.unsigned_abs() - twos))
        };
        Ok((reduced(low), reduced(high)))
    }

    /// Brings two balls to one exponent, and joins the lower ends and the upper ends.
    fn join(
        &self,
        other: &Self,
        lows: fn(BigInt, BigInt) -> BigInt,
        highs: fn(BigInt, BigInt) -> BigInt,
    ) -> Self {
        let precision = self.precision.max(other.precision);
        let finest = self.magnitude().max(other.magnitude()) - i64::from(precision) - 2;
        let exponent = self.exponent.min(other.exponent).max(finest);
        let (a, b) = (self.ends_at(exponent), other.ends_at(exponent));
        Self::new(lows(a.0, b.0), highs(a.1, b.1), exponent, precision)
    }

    /// Encloses both balls and everything between them.
    pub fn hull(&self, other: &Self) -> Self {
        self.join(other, Ord::min, Ord::max)
    }

    /// The smaller of two numbers.
    pub fn min(&self, other: &Self) -> Self {
        -(-self).max(&-other)
    }

    /// The larger of two numbers.
    pub fn max(&self, other: &Self) -> Self {
        // Joining would round a tiny winner at the scale of a huge loser.
        match (self - other).sign() {
            Some(Ordering::Less) => other.with_precision(self.precision.max(other.precision)),
            Some(_) => self.with_precision(self.precision.max(other.precision)),
            None => self.join(other, Ord::max, Ord::max),
        }
    }

    /// Encloses every number within |`error`| of this ball.
    pub fn widened(&self, error: &Self) -> Self {
        self + &error.hull(&-error)
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        let low = (-&self.high).max(self.low.clone()).max(BigInt::ZERO);
        Self { low, high: (-&self.low).max(self.high.clone()), ..*self }
    }

    /// The square, which is never negative, unlike the product of a ball with itself.
    pub fn square(&self) -> Self {
        if self.is_nonnegative() { self * self } else { self.abs().square() }
    }

    /// The product with 2^`power`, exactly.
    pub fn times_power_of_two(mut self, power: i64) -> Self {
        self.exponent += power;
        self
    }

    /// The quotient.
    pub fn divide(&self, by: &Self) -> Result<Self, Failure> {
        match by.sign() {
            None => return Err(Failure::Imprecise),
            Some(Ordering::Equal) => return Err(Failure::Undefined),
            Some(Ordering::Less) => return (-self).divide(&-by),
            Some(Ordering::Greater) => {}
        }
        let precision = self.precision.max(by.precision);
        let shift = i64::from(precision) + bits(&by.low, &by.high) - bits(&self.low, &self.high);
        work::multiply(2 * u64::from(precision) + 512, by.length() + 128);
        let (low, high) = shifted(self.low.clone(), self.high.clone(), shift);
        let low = low.div_floor(if low.is_negative() { &by.low } else { &by.high });
        let high = high.div_ceil(if high.is_negative() { &by.high } else { &by.low });
        Ok(Self::new(low, high, self.exponent - by.exponent - shift, precision))
    }

    /// The reciprocal.
    pub fn recip(&self) -> Result<Self, Failure> {
        Self::from(1).divide(self)
    }

    /// Succeeds if the whole ball is at least zero.
    fn require_nonnegative(&self) -> Result<(), Failure> {
        let failure = if self.is_negative() { Failure::Undefined } else { Failure::Imprecise };
        self.is_nonnegative().then_some(()).ok_or(failure)
    }

    /// Succeeds if the whole ball is above zero.
    fn require_positive(&self) -> Result<(), Failure> {
        let failure = if self.high.is_positive() { Failure::Imprecise } else { Failure::Undefined };
        self.is_positive().then_some(()).ok_or(failure)
    }

    /// The square root of a number that is not negative.
    pub fn sqrt(&self) -> Result<Self, Failure> {
        self.require_nonnegative()?;
        let exponent = self.magnitude() / 2 - i64::from(self.precision);
        let (low, high) = self.ends_at(2 * exponent);
        work::multiply(4 * high.bits() + 2048, high.bits() + 1024);
        let root = low.sqrt();
        let rest = &high - &root * &root;
        // The tangent at the lower root lies above the curve, and is cheaper than a second root.
        let narrow = rest.bits() < root.bits() * 3 / 2;
        let top = if narrow { rest.div_ceil(&(&root << 1)) + &root } else { high.sqrt() + 1 };
        Ok(if high.is_zero() {
            self.clone()
        } else {
            Self::new(root, top, exponent, self.precision)
        })
    }

    /// An integer power, with 0^0 = 1.
    pub fn powi(&self, power: i64) -> Result<Self, Failure> {
        let count = power.unsigned_abs();
        let length = u64::BITS - count.leading_zeros();
        let base = self.with_precision(self.precision + length);
        let base = if power < 0 { base.recip()? } else { base };
        let mut result = Self::integer(1, self.precision);
        for bit in (0..length).rev() {
            result = result.square();
            if count >> bit & 1 == 1 {
                result = (&result * &base).limited()?;
            }
            result = result.limited()?;
        }
        Ok(result.rounded(self.precision))
    }

    /// Refuses a ball beyond 2^[`MAX_MAGNITUDE`], and widens to zero one below its reciprocal.
    pub fn limited(self) -> Result<Self, Failure> {
        match self.magnitude() {
            size if size > MAX_MAGNITUDE => Err(Failure::TooLarge),
            size if size < -MAX_MAGNITUDE => {
                let (low, high) = self.ends_at(-MAX_MAGNITUDE);
                Ok(Self::new(low, high, -MAX_MAGNITUDE, self.precision))
            }
            _ => Ok(self),
        }
    }
}

/// An exact ball of the least precision, which takes on that of whatever it meets.
impl From<i64> for Ball {
    fn from(value: i64) -> Self {
        Self::integer(value, 64)
    }
}

impl Neg for Ball {
    type Output = Ball;
    fn neg(self) -> Ball {
        Ball { low: -self.high, high: -self.low, ..self }
    }
}

impl Add for &Ball {
    type Output = Ball;
    fn add(self, other: Self) -> Ball {
        self.join(other, Add::add, Add::add)
    }
}

impl Mul for &Ball {
    type Output = Ball;
    fn mul(self, other: Self) -> Ball {
        work::multiply(2 * self.length(), other.length());
        let (a, b, c, d) = (&self.low, &self.high, &other.low, &other.high);
        let (low, high) = match (self.sign(), other.sign()) {
            (Some(Ordering::Less), Some(Ordering::Less)) => (b * d, a * c),
            (Some(Ordering::Less), Some(_)) => (a * d, b * c),
            (Some(_), Some(Ordering::Less)) => (b * c, a * d),
            (Some(_), Some(_)) => (a * c, b * d),
            _ => {
                let mut corners = [a * c, a * d, b * c, b * d];
                corners.sort();
                let [low, _, _, high] = corners;
                (low, high)
            }
        };
        Ball::new(low, high, self.exponent + other.exponent, self.precision.max(other.precision))
    }
}

/// Derives subtraction, and the operators on owned values, from `-a`, `&a + &b` and `&a * &b`.
macro_rules! operators {
    ($type:ty) => {
        impl std::ops::Neg for &$type {
            type Output = $type;
            fn neg(self) -> $type {
                -self.clone()
            }
        }
        impl std::ops::Sub for &$type {
            type Output = $type;
            fn sub(self, other: Self) -> $type {
                self + &-other
            }
        }
        $crate::ball::operators!($type, Add add, Sub sub, Mul mul);
    };
    ($type:ty, $($operator:ident $method:ident),*) => {$(
        impl<Other: std::borrow::Borrow<$type>> std::ops::$operator<Other> for $type {
            type Output = $type;
            fn $method(self, other: Other) -> $type {
                std::ops::$operator::$method(&self, other.borrow())
            }
        }
    )*};
}
pub(crate) use operators;
operators!(Ball);
