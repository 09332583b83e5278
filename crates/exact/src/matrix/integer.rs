//! Integers of any size that need no allocation while they fit in 128 bits.

use std::ops::{Add, Mul, Neg, Sub};
use std::{cmp::Ordering, fmt, str::FromStr};

use num_bigint::{BigInt, Sign};
use num_integer::Integer as _;
use num_traits::{Signed, ToPrimitive};
use serde::{Deserialize, Serialize};

use super::short::{Short, shifted};
use crate::{rational::NumberError, work};

/// The most digits that an integer in a certificate may have. Null vectors are as long as minors.
const MAX_DIGITS: usize = 500_000;

/// An integer of any size. Certificates store it as text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Integer(Size);

/// `Big` holds only what `Small` cannot, so equal values are equal in form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Size {
    Small(i128),
    Big(Box<BigInt>),
}

impl Integer {
    /// Zero.
    pub const ZERO: Self = Self(Size::Small(0));
    /// One.
    pub const ONE: Self = Self(Size::Small(1));

    /// The value, if it fits.
    #[inline(always)]
    pub fn small(&self) -> Option<i128> {
        if let Size::Small(value) = self.0 { Some(value) } else { None }
    }

    /// The value, if it fits in 64 bits.
    #[inline(always)]
    pub fn word(&self) -> Option<i64> {
        self.small()?.try_into().ok()
    }

    /// The value as a `BigInt`.
    pub fn big(self) -> BigInt {
        match self.0 {
            Size::Small(value) => value.into(),
            Size::Big(value) => *value,
        }
    }

    /// Applies `small` where the operands and the result fit, and `big` otherwise.
    #[inline(always)]
    fn apply(
        self,
        other: &Self,
        small: impl FnOnce(i128, i128) -> Option<i128>,
        big: fn(BigInt, &BigInt) -> BigInt,
    ) -> Self {
        match self.small().zip(other.small()).and_then(|(a, b)| small(a, b)) {
            Some(value) => value.into(),
            None => self.apply_big(other, big),
        }
    }

    #[cold]
    fn apply_big(self, other: &Self, big: fn(BigInt, &BigInt) -> BigInt) -> Self {
        work::multiply((self.bits() + other.bits()).unsigned_abs(), 0);
        match &other.0 {
            Size::Small(other) => big(self.big(), &(*other).into()).into(),
            Size::Big(other) => big(self.big(), other).into(),
        }
    }

    /// −1, 0 or 1.
    #[inline(always)]
    pub fn sign(&self) -> i128 {
        match &self.0 {
            Size::Small(value) => value.signum(),
            Size::Big(value) => 1 - 2 * i128::from(value.is_negative()),
        }
    }

    /// The absolute value.
    #[inline(always)]
    pub fn abs(self) -> Self {
        self.apply(&Self::ZERO, |a, _| a.checked_abs(), |a, _| a.abs())
    }

    /// The length in bits of the absolute value.
    #[inline(always)]
    pub fn bits(&self) -> i64 {
        match &self.0 {
            Size::Small(value) => (128 - value.unsigned_abs().leading_zeros()).into(),
            Size::Big(value) => value.bits().cast_signed(),
        }
    }

    /// The product with 2^`by`, rounded down.
    #[inline(always)]
    pub fn shift(self, by: i64) -> Self {
        match self.small().and_then(|value| shifted(value, by)) {
            Some(value) => value.into(),
            None => self.shift_big(by),
        }
    }

    #[cold]
    fn shift_big(self, by: i64) -> Self {
        work::multiply((self.bits() + by.max(0)).unsigned_abs(), 0);
        if by <= 0 { self.big() >> -by } else { self.big() << by }.into()
    }

    /// The quotient by a positive `divisor`, rounded down.
    #[inline(always)]
    pub fn over(self, divisor: &Self) -> Self {
        self.apply(divisor, i128::checked_div_euclid, |a, b| {
            work::divide(a.bits(), b.bits());
            a.div_floor(b)
        })
    }

    /// The product with 2^`by`, divided by a positive `divisor` and rounded down.
    #[inline(always)]
    pub fn shift_over(self, by: i64, divisor: &Self) -> Self {
        let short = |(top, bottom)| Short { top, bottom, twos: 0 }.floor(by);
        match self.small().zip(divisor.small()).and_then(short) {
            Some(value) => value.into(),
            None if *divisor == Self::ONE => self.shift(by),
            None => self.shift(by).over(divisor),
        }
    }

    /// The remainder, with the sign of the number.
    pub(super) fn remainder(&self, modulus: u32) -> i64 {
        let rest = match &self.0 {
            Size::Small(value) => (value % i128::from(modulus)).to_i64(),
            Size::Big(value) => {
                work::divide(value.bits(), 0);
                (&**value % modulus).to_i64()
            }
        };
        rest.expect("a remainder is below its modulus")
    }

    /// The greatest common divisor with a positive `other`, by Euclid's method.
    pub fn gcd(&self, other: &Self) -> Self {
        let (mut a, mut b) = (other.clone(), self.clone().abs());
        while b != Self::ZERO {
            work::spend(8);
            let rest = a.apply(&b, i128::checked_rem, |a, b| {
                work::divide(a.bits(), b.bits());
                a % b
            });
            (a, b) = (b, rest);
        }
        a
    }

    /// The number with these signed `digits` in base 2^`bits`, the most significant first. The
    /// digits are below 2^126 in size, and `bits` is from 1 to 32.
    #[inline(always)]
    pub fn from_digits(digits: impl DoubleEndedIterator<Item = i128> + Clone, bits: i64) -> Self {
        let push = |sum, digit| shifted(sum, bits)?.checked_add(digit);
        digits.clone().try_fold(0, push).map_or_else(|| Self::carried(digits, bits), Self::from)
    }

    #[cold]
    fn carried(digits: impl DoubleEndedIterator<Item = i128>, bits: i64) -> Self {
        let mut words = Vec::with_capacity(digits.size_hint().0 + 5);
        let (mut carry, mut pending, mut filled) = (0, 0, 0);
        let mut emit = |pending: &mut i128| {
            words.push(u32::try_from(*pending & 0xffff_ffff).expect("the mask is one word"));
            *pending >>= 32;
        };
        for digit in digits.rev() {
            carry += digit;
            pending |= (carry & ((1 << bits) - 1)) << filled;
            (carry, filled) = (carry >> bits, filled + bits);
            if filled >= 32 {
                emit(&mut pending);
                filled -= 32;
            }
        }
        let length = 32 * words.len() as u64 + filled.unsigned_abs();
        words.push(u32::try_from(pending).expect("less than a word is left"));
        (BigInt::new(Sign::Plus, words) + (BigInt::from(carry) << length)).into()
    }

    /// A power.
    #[inline]
    pub fn pow(base: u8, power: u32) -> Self {
        let long = || {
            work::multiply(u64::from(power) + 1024, u64::from(power) + 1024);
            BigInt::from(base).pow(power).into()
        };
        i128::from(base).checked_pow(power).map_or_else(long, Self::from)
    }
}

impl Default for Integer {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl Ord for Integer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Size::Small(a), Size::Small(b)) => a.cmp(b),
            (Size::Big(a), Size::Big(b)) => a.cmp(b),
            (Size::Big(_), _) => self.sign().cmp(&0),
            (_, Size::Big(_)) => 0.cmp(&other.sign()),
        }
    }
}

impl PartialOrd for Integer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i128> for Integer {
    #[inline(always)]
    fn from(value: i128) -> Self {
        Self(Size::Small(value))
    }
}

impl From<i64> for Integer {
    #[inline(always)]
    fn from(value: i64) -> Self {
        i128::from(value).into()
    }
}

impl From<BigInt> for Integer {
    fn from(value: BigInt) -> Self {
        Self(value.to_i128().map_or_else(|| Size::Big(Box::new(value)), Size::Small))
    }
}

impl Add<&Self> for Integer {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: &Self) -> Self {
        self.apply(other, i128::checked_add, |a, b| a + b)
    }
}

impl Sub<&Self> for Integer {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: &Self) -> Self {
        self.apply(other, i128::checked_sub, |a, b| a - b)
    }
}

impl Mul<&Self> for Integer {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: &Self) -> Self {
        self.apply(other, i128::checked_mul, |a, b| {
            work::multiply(a.bits(), b.bits());
            a * b
        })
    }
}

impl Neg for Integer {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.apply(&Self::ZERO, |a, _| a.checked_neg(), |a, _| -a)
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Size::Small(value) => value.fmt(f),
            Size::Big(value) => value.fmt(f),
        }
    }
}

impl FromStr for Integer {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        match text.parse::<i128>() {
            Ok(value) => Ok(value.into()),
            Err(_) if text.contains('_') => Err(NumberError::Malformed),
            Err(_) if text.len() > MAX_DIGITS => Err(NumberError::TooLong),
            Err(_) => text.parse::<BigInt>().map(Self::from).map_err(|_| NumberError::Malformed),
        }
    }
}

impl TryFrom<String> for Integer {
    type Error = NumberError;

    fn try_from(text: String) -> Result<Self, NumberError> {
        text.parse()
    }
}

impl From<Integer> for String {
    fn from(value: Integer) -> Self {
        value.to_string()
    }
}
