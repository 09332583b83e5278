//! One stored entry of a matrix.

use std::{fmt, str::FromStr};

use num_rational::BigRational;

use super::{Fraction, Integer, Short};
use crate::rational::{self, MAX_DIGITS, NumberError};
use crate::work;

/// The powers of 5 that fit in a [`Short`].
static FIVES: [i128; 55] = {
    let (mut all, mut power) = ([1; 55], 1);
    while power < all.len() {
        all[power] = 5 * all[power - 1];
        power += 1;
    }
    all
};

/// A rational in 16 bytes. Decimals of up to 19 digits, short fractions and doubles need no more.
#[derive(Clone, Debug)]
pub struct Entry(Stored);

#[derive(Clone, Debug, PartialEq)]
enum Stored {
    Decimal { negative: bool, digits: u64, tens: i16 },
    Ratio { top: i64, bottom: u32 },
    Binary { top: i64, twos: i16 },
    Long(Box<Fraction>),
}

impl Entry {
    /// The number ±`digits` · 10^`tens`.
    pub fn decimal(negative: bool, digits: u64, tens: i16) -> Self {
        Self(Stored::Decimal { negative, digits, tens })
    }

    /// The number `top` / `bottom`, unless `bottom` is zero.
    pub fn ratio(top: i64, bottom: u32) -> Option<Self> {
        (bottom > 0).then_some(Self(Stored::Ratio { top, bottom }))
    }

    /// Its value in machine words, if it fits.
    #[inline(always)]
    pub fn short(&self) -> Option<Short> {
        Some(match self.0 {
            Stored::Decimal { negative, digits, tens } => {
                let (top, fives) =
                    (signed(negative, digits), *FIVES.get(usize::from(tens.unsigned_abs()))?);
                let (top, bottom) =
                    if tens > 0 { (top.checked_mul(fives)?, 1) } else { (top, fives) };
                Short { top, bottom, twos: tens.into() }
            }
            Stored::Ratio { top, bottom } => {
                Short { top: top.into(), bottom: bottom.into(), twos: 0 }
            }
            Stored::Binary { top, twos } => Short { top: top.into(), bottom: 1, twos: twos.into() },
            Stored::Long(ref value) => value.short()?,
        })
    }

    /// Its value, for arithmetic.
    #[inline]
    pub fn fraction(&self) -> Fraction {
        match (self.short(), &self.0) {
            (None, &Stored::Decimal { negative, digits, tens }) => {
                let top = Integer::from(signed(negative, digits));
                let fives = Integer::pow(5, tens.unsigned_abs().into());
                let (top, bottom) =
                    if tens > 0 { (top * &fives, Integer::ONE) } else { (top, fives) };
                Fraction { top, bottom, twos: tens.into() }
            }
            (None, Stored::Long(value)) => (**value).clone(),
            (short, _) => short.expect("the other forms are short").into(),
        }
    }

    /// The bits that it stores outside its 16 bytes.
    #[inline]
    pub fn long_bits(&self) -> u64 {
        let Stored::Long(value) = &self.0 else { return 0 };
        (value.top.bits() + value.bottom.bits()).unsigned_abs()
    }

    /// Whether its exponent alone shows that its size is below 2^−`bits`, where `bits` ≥ 0.
    #[inline]
    pub(super) fn is_below(&self, bits: i64) -> bool {
        // 10 > 2^3.3.
        matches!(self.0, Stored::Decimal { tens, .. } if -33 * i64::from(tens) >= 10 * (64 + bits))
    }

    /// Reads the spellings that need no allocation.
    fn parse_short(text: &str) -> Option<Self> {
        let at = text.bytes().position(|byte| matches!(byte, b'/' | b'p' | b'e'));
        let (head, tail) = at.map_or((text, "0"), |at| (&text[..at], &text[at + 1..]));
        match at.map(|at| text.as_bytes()[at]) {
            Some(b'/') => Self::ratio(head.parse().ok()?, tail.parse().ok()?),
            Some(b'p') => {
                Some(Self(Stored::Binary { top: head.parse().ok()?, twos: tail.parse().ok()? }))
            }
            _ => {
                let size = head.strip_prefix('-').unwrap_or(head).as_bytes();
                let point = size.iter().position(|&byte| byte == b'.');
                let (whole, rest) =
                    point.map_or((size, &[][..]), |at| (&size[..at], &size[at + 1..]));
                let push = |sum: u64, &byte: &u8| {
                    sum.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
                };
                let digits = whole.iter().chain(rest).try_fold(0, push)?;
                let tens = tail.parse::<i16>().ok()?.checked_sub(rest.len().try_into().ok()?)?;
                (!whole.is_empty() && usize::from(tens.unsigned_abs()) <= MAX_DIGITS)
                    .then(|| Self::decimal(size.len() < head.len(), digits, tens))
            }
        }
    }
}

#[inline(always)]
fn signed(negative: bool, digits: u64) -> i128 {
    if negative { -i128::from(digits) } else { digits.into() }
}

/// Compares values, however they are spelt.
impl PartialEq for Entry {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.fraction() == other.fraction()
    }
}

impl From<i64> for Entry {
    fn from(top: i64) -> Self {
        Self(Stored::Ratio { top, bottom: 1 })
    }
}

impl From<Fraction> for Entry {
    fn from(value: Fraction) -> Self {
        let binary = || {
            let (top, twos) = (value.top.word()?, i16::try_from(value.twos).ok()?);
            let is_long = value.bottom == Integer::ONE && !(-31..32).contains(&twos);
            is_long.then_some(Self(Stored::Binary { top, twos }))
        };
        let ratio = || {
            let (top, bottom) = value.clone().parts();
            Self::ratio(top.word()?, bottom.word()?.try_into().ok()?)
        };
        let entry = binary().or_else(ratio).unwrap_or_else(|| Self(Stored::Long(Box::new(value))));
        work::keep(entry.long_bits());
        entry
    }
}

impl From<BigRational> for Entry {
    fn from(value: BigRational) -> Self {
        Fraction::from(value).into()
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Stored::Decimal { negative, digits, tens } => {
                let (sign, places) = (if negative { "-" } else { "" }, tens.unsigned_abs());
                match 10_u64.checked_pow(places.into()).filter(|_| tens <= 0) {
                    Some(1) => write!(f, "{sign}{digits}"),
                    Some(one) => {
                        write!(f, "{sign}{}.{:02$}", digits / one, digits % one, places.into())
                    }
                    None => write!(f, "{sign}{digits}e{tens}"),
                }
            }
            Stored::Binary { top, twos } => write!(f, "{top}p{twos}"),
            Stored::Ratio { top, bottom: 1 } => write!(f, "{top}"),
            Stored::Ratio { top, bottom } => write!(f, "{top}/{bottom}"),
            Stored::Long(_) => match self.fraction().parts() {
                (top, bottom) if bottom == Integer::ONE => write!(f, "{top}"),
                (top, bottom) => write!(f, "{top}/{bottom}"),
            },
        }
    }
}

/// Reads an integer, a quotient of integers, a decimal with an optional exponent, or `3p-70`, which
/// is 3·2^−70.
impl FromStr for Entry {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        Self::parse_short(text).map(Ok).unwrap_or_else(|| {
            let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
            match (top.parse(), bottom.parse::<Integer>()) {
                (Ok(top), Ok(bottom)) if bottom.sign() > 0 => {
                    Ok(Fraction { top, bottom, twos: 0 }.into())
                }
                _ => rational::parse(text).map(Self::from),
            }
        })
    }
}
