//! Complex numbers that carry an estimate of their error through arithmetic.

use std::{
    fmt,
    iter::Sum,
    ops::{Add, AddAssign, Div, Mul, Neg, Sub},
};

use num_complex::Complex64;

use crate::{LevyError, digits::rounded};

/// The relative error of one rounding.
pub(crate) const UNIT: f64 = f64::EPSILON / 2.0;

/// The relative accuracy that is asked for by default.
pub const TOLERANCE: f64 = 1e-9;

/// A value with an estimate of its absolute error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: Complex64,
    pub error: f64,
}

/// How far `x` may be from the number that was rounded to it. A short binary fraction is exact.
pub(crate) fn rounding(x: f64) -> f64 {
    if x.to_bits().trailing_zeros() >= 26 { 0.0 } else { UNIT * x.abs() }
}

impl Estimate {
    pub fn new(re: f64, im: f64, error: f64) -> Self {
        Self { value: Complex64::new(re, im), error }
    }

    /// Whether the error is at most `tolerance` times the value.
    ///
    /// Terms of the size of the argument can cancel to 0, where no relative accuracy is possible. So
    /// a value counts as no less than a thousandth of the argument's norm, or of 1 if that is less.
    pub fn is_accurate(&self, argument_norm: f64, tolerance: f64) -> bool {
        self.error <= tolerance * self.value.norm().max(1e-3 * argument_norm.min(1.0))
    }

    /// The real part.
    pub fn real(self) -> Self {
        Self::new(self.value.re, 0.0, self.error)
    }

    /// The value times i.
    pub(crate) fn turned(self) -> Self {
        Self::new(-self.value.im, self.value.re, self.error)
    }

    /// At least the modulus, and cheaper.
    pub(crate) fn size(self) -> f64 {
        self.value.l1_norm()
    }

    pub(crate) fn is_zero(self) -> bool {
        self.size() == 0.0
    }

    pub(crate) fn widened(self, error: f64) -> Self {
        Self { error: self.error + error, ..self }
    }

    /// Replaces a value that is all rounding error by 0, as when a drift cancels a mean.
    pub(crate) fn flushed(self) -> Self {
        if self.size() <= self.error { Self::new(0.0, 0.0, self.error + self.size()) } else { self }
    }

    /// Takes a value that is all rounding error to be exactly 0. Functions with a branch point there
    /// would otherwise lose half their digits at arguments such as 0.3 − 0.1 − 0.2.
    pub(crate) fn snapped(self) -> Self {
        if self.size() <= self.error && self.error.is_finite() { Self::default() } else { self }
    }

    /// Passes on the distance to an edge of the cumulant's domain, if it is on the right side.
    pub(crate) fn inside(self, edge_included: bool) -> Result<Self, LevyError> {
        let gap = self.snapped();
        match gap.value.re < 0.0 || (gap.is_zero() && !edge_included) {
            true => Err(LevyError::Infinite),
            false => Ok(gap),
        }
    }

    /// The result `value` of a function whose derivative here is at most `slope`.
    pub(crate) fn mapped(self, value: Complex64, slope: f64) -> Self {
        let carried = if self.error == 0.0 { 0.0 } else { slope * self.error };
        Self { value, error: carried + 4.0 * UNIT * value.l1_norm() }
    }

    /// Applies a real function, given with its derivative.
    pub(crate) fn apply(self, f: impl Fn(f64) -> f64, slope: impl Fn(f64) -> f64) -> Self {
        self.mapped(f(self.value.re).into(), slope(self.value.re).abs())
    }
}

/// A number as it was given, which may have been rounded once.
impl From<f64> for Estimate {
    fn from(x: f64) -> Self {
        Self::new(x, 0.0, rounding(x))
    }
}

impl Neg for Estimate {
    type Output = Self;
    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

impl<T: Into<Self>> Add<T> for Estimate {
    type Output = Self;
    fn add(self, other: T) -> Self {
        let other = other.into();
        let value = self.value + other.value;
        let rounded = (UNIT * value.l1_norm()).min(self.size()).min(other.size());
        Self { value, error: self.error + other.error + rounded }
    }
}

impl<T: Into<Self>> Sub<T> for Estimate {
    type Output = Self;
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<Self>> Mul<T> for Estimate {
    type Output = Self;
    fn mul(self, other: T) -> Self {
        let other = other.into();
        let value = self.value * other.value;
        let carried = self.size() * other.error + (other.size() + other.error) * self.error;
        let roundings = if self.value.im == 0.0 || other.value.im == 0.0 { 1.0 } else { 3.0 };
        let underflow = value.l1_norm() < f64::MIN_POSITIVE && !self.is_zero() && !other.is_zero();
        let rounded =
            if underflow { f64::MIN_POSITIVE } else { roundings * UNIT * value.l1_norm() };
        Self { value, error: carried + rounded }
    }
}

impl<T: Into<Self>> Div<T> for Estimate {
    type Output = Self;
    fn div(self, other: T) -> Self {
        let other = other.into();
        let (value, modulus, roundings) = match other.value.im == 0.0 {
            true => (self.value / other.value.re, other.value.re.abs(), 1.0),
            false => (self.value.fdiv(other.value), other.value.norm(), 6.0),
        };
        let carried =
            (self.error + value.l1_norm() * other.error) / (modulus - other.error).max(0.0);
        Self { value, error: carried + roundings * UNIT * value.l1_norm() }
    }
}

impl AddAssign for Estimate {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Estimate {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}

/// The digits that the error leaves meaningful, such as `-0.45965597515665 + 1.4700065088689*i`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = |x: f64| {
            let count = ((x.abs() / self.error).log10().floor()).clamp(0.0, 15.0) as usize;
            rounded(x, count)
        };
        let Complex64 { re, im } = self.value;
        f.write_str(&digits(re))?;
        match im {
            0.0 => Ok(()),
            _ => write!(f, " {} {}*i", if im < 0.0 { '-' } else { '+' }, digits(im.abs())),
        }
    }
}

/// A value `linear * z + rest`. Linear terms are gathered before they meet z, because they often
/// cancel: a drift against a mean where z is small, or against a compensator where it is large.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Split {
    pub linear: Estimate,
    pub rest: Estimate,
}

impl Split {
    pub fn new(linear: impl Into<Estimate>, rest: impl Into<Estimate>) -> Self {
        Self { linear: linear.into(), rest: rest.into() }
    }

    pub fn at(self, z: Estimate) -> Estimate {
        self.linear.flushed() * z + self.rest
    }

    pub fn times(self, factor: impl Into<Estimate> + Copy) -> Self {
        Self { linear: self.linear * factor, rest: self.rest * factor }
    }

    /// Turns a value at −z into one at z.
    pub fn mirrored(self) -> Self {
        Self { linear: -self.linear, ..self }
    }
}

impl Add for Split {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, rest: self.rest + other.rest }
    }
}
