//! Rational numbers, and their exact spelling as text.

use std::{cmp::Ordering, fmt, ops::Deref, str::FromStr};

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use crate::work;

/// A rational number in lowest terms.
pub type Rational = num_rational::BigRational;

/// The most digits that a number may have, counting those that its exponent stands for.
pub const MAX_DIGITS: usize = 20_000;

/// Why a text is not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("not a number")]
    Malformed,
    #[error("a fraction with denominator 0")]
    ZeroDenominator,
    #[error("a number past the limit of 20,000 digits, exponents included")]
    TooLong,
}

/// The integer `n` as a rational.
pub fn integer(n: impl Into<BigInt>) -> Rational {
    Rational::from_integer(n.into())
}

/// The length in bits of the numerator and the denominator together.
pub fn bits(value: &Rational) -> u64 {
    value.numer().bits() + value.denom().bits()
}

/// The greatest common divisor, which is not negative.
pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    work::spend(128);
    let (long, short) = if a.bits() < b.bits() { (b, a) } else { (a, b) };
    let Some((twos, other)) = short.trailing_zeros().zip(long.trailing_zeros()) else {
        return long.abs();
    };
    // One division first, as the binary method takes a step for each bit of the longer number.
    work::divide(long.bits(), short.bits());
    let odd = short.abs() >> twos;
    let rest = long.abs() % &odd;
    let common = match odd.to_u64().zip(rest.to_u64()) {
        Some((odd, rest)) => num_integer::gcd(odd, rest).into(),
        None if rest.is_zero() => odd,
        None => {
            work::multiply(32 * odd.bits(), odd.bits() + 2048);
            num_integer::gcd(odd, rest)
        }
    };
    common << twos.min(other)
}

/// The least common multiple of two positive integers.
pub fn lcm(a: &BigInt, b: &BigInt) -> BigInt {
    b / gcd(a, b) * a
}

/// The fraction `numerator / denominator`. Panics if the denominator is 0.
pub fn ratio(numerator: impl Into<BigInt>, denominator: impl Into<BigInt>) -> Rational {
    let (top, bottom) = (numerator.into(), denominator.into());
    let common = gcd(&top, &bottom) * bottom.signum();
    Rational::new_raw(top / &common, bottom / common)
}

/// The sum. Unlike `+`, it counts its [`work`], and is quick for long numbers.
pub fn sum(a: &Rational, b: &Rational) -> Rational {
    work::multiply(bits(a) + 1024, bits(b) + 1024);
    let common = gcd(a.denom(), b.denom());
    let (ours, theirs) = (a.denom() / &common, b.denom() / &common);
    let top = a.numer() * theirs + b.numer() * &ours;
    let excess = gcd(&top, &common);
    Rational::new_raw(top / &excess, ours * (b.denom() / excess))
}

/// The product. Unlike `*`, it counts its [`work`], and is quick for long numbers.
pub fn product(a: &Rational, b: &Rational) -> Rational {
    work::multiply(bits(a) + 1024, bits(b) + 1024);
    let (g, h) = (gcd(a.numer(), b.denom()), gcd(b.numer(), a.denom()));
    Rational::new_raw((a.numer() / &g) * (b.numer() / &h), (a.denom() / &h) * (b.denom() / &g))
}

/// Counts the work to make or copy a number, at a rate that also bounds the memory for all such.
pub fn count(value: &Rational) {
    work::spend(128 + 2 * bits(value));
}

/// Compares two rationals. Their own order and equality recurse along their continued fractions,
/// which overflows the stack for numbers that are long and close.
pub fn compare(a: &Rational, b: &Rational) -> Ordering {
    work::multiply(bits(a), bits(b));
    (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
}

/// Reads an integer, a decimal with an optional exponent, or a quotient of two of these, exactly.
///
/// ```
/// use kernelcert_exact::rational::{parse, ratio};
/// assert_eq!(parse("-2.5e-1"), Ok(ratio(-1, 4)));
/// assert_eq!(parse("2/6"), Ok(ratio(1, 3)));
/// ```
pub fn parse(text: &str) -> Result<Rational, NumberError> {
    let Some((numerator, denominator)) = text.split_once('/') else {
        return parse_decimal(text);
    };
    let denominator = parse_decimal(denominator)?;
    if denominator.is_zero() {
        return Err(NumberError::ZeroDenominator);
    }
    Ok(product(&parse_decimal(numerator)?, &denominator.recip()))
}

fn parse_decimal(text: &str) -> Result<Rational, NumberError> {
    let unsigned = |part: &'_ str| part.strip_prefix(['+', '-']).unwrap_or(part).to_owned();
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let text = text.trim();
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let magnitude = unsigned(mantissa);
    let (whole, fraction) = magnitude.split_once('.').unwrap_or((&magnitude, ""));
    let digits = [whole, fraction].concat();
    if !is_digits(&digits) || !is_digits(&unsigned(exponent)) {
        return Err(NumberError::Malformed);
    }
    let shift: usize = unsigned(exponent).parse().map_err(|_| NumberError::TooLong)?;
    if digits.len().saturating_add(shift) > MAX_DIGITS {
        return Err(NumberError::TooLong);
    }
    let length = (digits.len() + shift) as u64 * 10 / 3;
    work::multiply(length, length);
    work::keep(length);
    let (up, down) = if exponent.starts_with('-') { (0, shift) } else { (shift, 0) };
    let power = |n: usize| num_traits::pow(BigInt::from(10), n);
    let numerator = digits.parse::<BigInt>().map_err(|_| NumberError::Malformed)? * power(up);
    let value = match down + fraction.len() {
        0 => integer(numerator),
        places => ratio(numerator, power(places)),
    };
    Ok(if mantissa.starts_with('-') { -value } else { value })
}

/// The shorter of the fraction and, where there is one, the terminating decimal.
///
/// ```
/// use kernelcert_exact::rational::{ratio, short};
/// assert_eq!(short(&ratio(201, 100)), "2.01");
/// assert_eq!(short(&ratio(3, 4)), "3/4");
/// ```
pub fn short(value: &Rational) -> String {
    work::multiply(2 * bits(value), 2 * bits(value));
    let fraction = value.to_string();
    let twos = value.denom().trailing_zeros().unwrap_or(0);
    let (mut rest, mut fives) = (value.denom() >> twos, 0);
    for power in [27, 1] {
        while (&rest % 5_u64.pow(power)).is_zero() {
            (rest, fives) = (rest / 5_u64.pow(power), fives + u64::from(power));
        }
    }
    let places = usize::try_from(twos.max(fives)).unwrap_or(0);
    if places == 0 || !rest.is_one() {
        return fraction;
    }
    let scaled = value.numer().abs() * num_traits::pow(BigInt::from(10), places) / value.denom();
    let (sign, digits) = (if value.is_negative() { "-" } else { "" }, scaled.to_string());
    let decimal = match digits.len().checked_sub(places) {
        Some(whole @ 1..) => format!("{sign}{}.{}", &digits[..whole], &digits[whole..]),
        _ if places > digits.len() + 5 => format!("{sign}{digits}e-{places}"),
        _ => format!("{sign}0.{}{digits}", "0".repeat(places - digits.len())),
    };
    if decimal.len() <= fraction.len() { decimal } else { fraction }
}

/// A rational that certificates store as text, such as `"-3/4"`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Number(pub Rational);

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(self, other)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Deref for Number {
    type Target = Rational;

    fn deref(&self) -> &Rational {
        &self.0
    }
}

impl From<Rational> for Number {
    fn from(value: Rational) -> Self {
        Self(value)
    }
}

impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        parse(text).map(Self)
    }
}

impl TryFrom<String> for Number {
    type Error = NumberError;

    fn try_from(text: String) -> Result<Self, NumberError> {
        text.parse()
    }
}

impl From<Number> for String {
    fn from(number: Number) -> Self {
        number.to_string()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&short(&self.0))
    }
}
