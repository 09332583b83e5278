//! Elementary functions of real balls. Each reduces its argument and sums one kind of series.

use std::sync::OnceLock;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::{Ball, Failure, MAX_MAGNITUDE};
use crate::work;

/// Extra bits for the rounding inside one function.
const GUARD: u32 = 16;

/// Σ c_k z^k with c_0 = 1 and c_k/c_(k−1) = p/q, where `ratio(k)` = (p, q).
///
/// Needs p ≤ q and |z|·p/q ≤ 1/2. Then each term is off by at most 4 units, the tail after a term
/// is no larger than that term, and the sum's slope is at most Σ k/2^(k−1) = 4.
fn series(z: &Ball, ratio: fn(u64) -> (u64, u64)) -> Ball {
    if z.is_zero() {
        return Ball::integer(1, z.precision);
    }
    let scale = z.precision + GUARD;
    let (low, high) = z.ends_at(-i64::from(scale));
    let mut term = BigInt::one() << scale;
    let (mut sum, mut count) = (term.clone(), 0);
    while term.bits() > 1 {
        count += 1;
        work::multiply(term.bits() + 512, low.bits() + 512);
        let (p, q) = ratio(count);
        term = ((&term * &low) >> scale) * p / q;
        sum += &term;
    }
    let error = (high - low + count + 2) * 4;
    Ball::new(&sum - &error, sum + error, -i64::from(scale), z.precision)
}

/// sinh √z / √z, for |z| ≤ 1.
fn odd_factorial_series(z: &Ball) -> Ball {
    series(z, |k| (1, 2 * k * (2 * k + 1)))
}

/// atanh √z / √z, for |z| ≤ 1/2.
fn odd_reciprocal_series(z: &Ball) -> Ball {
    series(z, |k| (2 * k - 1, 2 * k + 1))
}

/// atanh(1/n) if `sign` is 1, atan(1/n) if it is −1, for n ≥ 2: the sum of ±1/((2k+1) n^(2k+1)).
///
/// Each term is off by less than 1 unit, and those left out come to less than 2.
fn inverse_tangent(n: u32, sign: i64, precision: u32) -> Ball {
    let scale = precision + 2 * GUARD;
    let (mut power, mut sum, mut k) = ((BigInt::one() << scale) / n, BigInt::ZERO, 0_u32);
    while power.bits() > 0 {
        sum += &power / (2 * k + 1);
        (power, k) = (power / (n * n) * sign, k + 1);
    }
    Ball::new(&sum - (k + 2), sum + (k + 2), -i64::from(scale), precision)
}

/// A constant, computed once for each power of two of bits.
fn cached(cache: &[OnceLock<Ball>; 32], precision: u32, compute: fn(u32) -> Ball) -> Ball {
    let level = (precision + GUARD).ilog2() + 1;
    cache[level as usize]
        .get_or_init(|| work::aside(|| compute(1 << level)))
        .with_precision(precision)
}

impl Ball {
    /// π, by Machin's formula.
    pub fn pi(precision: u32) -> Self {
        static CACHE: [OnceLock<Ball>; 32] = [const { OnceLock::new() }; 32];
        cached(&CACHE, precision, |bits| {
            inverse_tangent(5, -1, bits) * Self::from(16)
                - inverse_tangent(239, -1, bits) * Self::from(4)
        })
    }

    fn log_two(precision: u32) -> Self {
        static CACHE: [OnceLock<Ball>; 32] = [const { OnceLock::new() }; 32];
        cached(&CACHE, precision, |bits| inverse_tangent(3, 1, bits).times_power_of_two(1))
    }

    /// Whether the ball is wider than about 2^(`magnitude` − 16), too wide to go through a series.
    fn is_wide_beside(&self, magnitude: i64) -> bool {
        !self.is_exact() && self.width().magnitude() > magnitude - 16
    }

    /// A monotone function, by its values at the ends.
    fn at_ends(&self, function: fn(&Self) -> Result<Self, Failure>) -> Result<Self, Failure> {
        Ok(function(&self.lower())?.hull(&function(&self.upper())?))
    }

    /// An integer within 1/2 of the lower end.
    pub(super) fn nearest_integer(&self) -> Result<BigInt, Failure> {
        Ok((self.fixed_point(1)?.0 + 1) >> 1)
    }

    /// The exponential.
    pub fn exp(&self) -> Result<Self, Failure> {
        if self.is_zero() {
            return Ok(Self::integer(1, self.precision));
        } else if self.is_wide_beside(0) {
            return self.at_ends(Self::exp);
        } else if self.magnitude() > i64::from(MAX_MAGNITUDE.ilog2()) {
            let tiny = Self::new(BigInt::ZERO, BigInt::one(), -MAX_MAGNITUDE, self.precision);
            return if self.is_negative() { Ok(tiny) } else { Err(Failure::TooLarge) };
        }
        let halvings = u32::try_from(self.magnitude() + i64::from(self.precision.isqrt() / 2));
        let halvings = halvings.unwrap_or(0);
        let small = self.with_precision(self.precision + halvings + GUARD);
        let root = series(&small.times_power_of_two(-i64::from(halvings)), |k| (1, k));
        (0..halvings).fold(root, |power, _| power.square()).rounded(self.precision).limited()
    }

    /// The natural logarithm of a positive number.
    pub fn log(&self) -> Result<Self, Failure> {
        self.require_positive()?;
        if self.is_wide_beside(self.magnitude()) {
            return self.at_ends(Self::log);
        }
        // This leaves m between 2/3 and 4/3, so that nothing cancels near 1.
        let twos = (self * &Self::from(3)).magnitude() - 2;
        let m = self.with_precision(self.precision + GUARD).times_power_of_two(-twos);
        let z = (&m - &Self::from(1)).divide(&(m + Self::from(1)))?;
        let rest = (odd_reciprocal_series(&z.square()) * &z).times_power_of_two(1);
        Ok((rest + Self::log_two(z.precision) * Self::from(twos)).rounded(self.precision))
    }

    /// A real power. A negative base needs an exact integer exponent, and 0^0 is 1.
    pub fn pow(&self, power: &Self) -> Result<Self, Failure> {
        let precision = self.precision.max(power.precision);
        let base = self.with_precision(precision);
        match power.fixed_point(1) {
            Ok((low, high)) if low == high && low.bits() < 63 => {
                let (whole, half) = low.to_i64().ok_or(Failure::TooLarge)?.div_rem(&2);
                return if half == 0 {
                    base.powi(whole)
                } else {
                    base.sqrt()?.powi(2 * whole + half)
                };
            }
            _ if base.is_positive() => {
                let log = base.with_precision(precision + GUARD).log()?;
                return Ok((log * power).exp()?.rounded(precision));
            }
            _ => {}
        }
        let (floor, ceiling) = (power.upper().fixed_point(0)?.0, power.lower().fixed_point(0)?.1);
        if base.is_nonnegative() && power.is_positive() {
            let top = if base.is_zero() { base } else { base.upper().pow(power)? };
            Ok(top.hull(&Self::from(0)))
        } else if base.is_negative() && power.is_exact() && floor == ceiling {
            let size = (-base).pow(power)?;
            Ok(if floor.is_odd() { -size } else { size })
        } else if (base.is_negative() && floor < ceiling) || (base.is_zero() && power.is_negative())
        {
            Err(Failure::Undefined)
        } else {
            Err(Failure::Imprecise)
        }
    }

    /// sin(x + `quarters`·π/2).
    fn shifted_sine(&self, quarters: u8) -> Self {
        let reduced = || {
            let size = u32::try_from(self.magnitude().max(0)).ok()?;
            (size <= 4 * self.precision + 1024 && self.width().magnitude() <= 0).then_some(())?;
            let right_angle = Self::pi(self.precision + size + 2 * GUARD).times_power_of_two(-1);
            let turns = self.divide(&right_angle).ok()?.nearest_integer().ok()?;
            let t =
                self.lower() - Self::integer(turns.clone(), right_angle.precision) * right_angle;
            Some((t.rounded(self.precision + GUARD), turns + quarters))
        };
        let Some((t, turns)) = reduced() else {
            return Self::integer(1, self.precision).hull(&Self::from(-1));
        };
        let z = -t.square();
        let value = match turns.bit(0) {
            true => series(&z, |k| (1, 2 * k * (2 * k - 1))),
            false => odd_factorial_series(&z) * t,
        };
        let value = if turns.bit(1) { -value } else { value }.widened(&self.width());
        value.min(&Self::from(1)).max(&Self::from(-1)).rounded(self.precision)
    }

    /// The sine.
    pub fn sin(&self) -> Self {
        self.shifted_sine(0)
    }

    /// The cosine.
    pub fn cos(&self) -> Self {
        self.shifted_sine(1)
    }

    /// The tangent.
    pub fn tan(&self) -> Result<Self, Failure> {
        self.sin().divide(&self.cos())
    }

    /// sin x / x, which is 1 at 0.
    pub fn sinc(&self) -> Self {
        if self.magnitude() <= 0 {
            return odd_factorial_series(&-self.square());
        }
        let anywhere = |_| Self::integer(1, self.precision).hull(&Self::from(-1));
        self.sin().divide(self).unwrap_or_else(anywhere)
    }

    /// The hyperbolic sine.
    pub fn sinh(&self) -> Result<Self, Failure> {
        if self.is_wide_beside(0) {
            return self.at_ends(Self::sinh);
        } else if self.magnitude() <= 0 {
            return Ok(odd_factorial_series(&self.square()) * self);
        }
        let large = self.abs().exp()?;
        let size = (&large - &large.recip()?).times_power_of_two(-1);
        Ok(if self.is_negative() { -size } else { size })
    }

    /// The hyperbolic cosine.
    pub fn cosh(&self) -> Result<Self, Failure> {
        let half = self.clone().times_power_of_two(-1).sinh()?;
        (half.square().times_power_of_two(1) + Self::from(1)).limited()
    }

    /// The hyperbolic tangent.
    pub fn tanh(&self) -> Result<Self, Failure> {
        if self.is_wide_beside(0) {
            return self.at_ends(Self::tanh);
        } else if self.magnitude() <= 0 {
            return self.sinh()?.divide(&self.cosh()?);
        }
        let small = (-self.abs()).times_power_of_two(1).exp()?;
        let size = (Self::from(1) - &small).divide(&(small + Self::from(1)))?;
        Ok(if self.is_negative() { -size } else { size })
    }

    /// x / (1 + √`square`): tan(θ/2) from sin θ and cos² θ, or from tan θ and sec² θ.
    fn half_angle(&self, square: &Self) -> Result<Self, Failure> {
        self.divide(&(square.sqrt()? + Self::from(1)))
    }

    /// The inverse tangent.
    pub fn atan(&self) -> Result<Self, Failure> {
        if self.is_wide_beside(self.magnitude()) {
            return self.at_ends(Self::atan);
        }
        let (mut x, mut halvings) = (self.with_precision(self.precision + GUARD), 0);
        while x.magnitude() > -2 {
            x = x.half_angle(&(x.square() + Self::from(1)))?;
            halvings += 1;
        }
        let angle = odd_reciprocal_series(&-x.square()) * x;
        Ok(angle.times_power_of_two(halvings).rounded(self.precision))
    }

    /// 1 − x², for x between −1 and 1.
    fn cosine_squared(&self) -> Result<Self, Failure> {
        let gap = Self::from(1) - self.abs();
        gap.require_nonnegative()?;
        Ok(gap * (self.abs() + Self::from(1)))
    }

    /// The inverse sine, on [−1, 1].
    pub fn asin(&self) -> Result<Self, Failure> {
        Ok(self.half_angle(&self.cosine_squared()?)?.atan()?.times_power_of_two(1))
    }

    /// The inverse cosine, on [−1, 1].
    pub fn acos(&self) -> Result<Self, Failure> {
        if !self.is_positive() {
            return Ok(Self::pi(self.precision).times_power_of_two(-1) - self.asin()?);
        }
        let tangent = self.cosine_squared()?.sqrt()?.divide(&(self + &Self::from(1)))?;
        Ok(tangent.atan()?.times_power_of_two(1))
    }
}
