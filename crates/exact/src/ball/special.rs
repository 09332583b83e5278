//! The gamma function, the modified Bessel function K and the Matérn function.

use std::cell::RefCell;

use num_traits::ToPrimitive;

use super::{Ball, Failure};
use crate::work;

/// These functions cost a step for each bit, so more bits than this are not delivered.
const MAX_PRECISION: u32 = 2048;
/// They also cost a step for each unit of the order, which must be below 2 to this power.
const MAX_ORDER_BITS: i64 = 14;

impl Ball {
    /// An integer near a ball that is within the limit on orders.
    fn small_integer(&self) -> Result<i64, Failure> {
        let fits = self.magnitude() <= MAX_ORDER_BITS;
        self.nearest_integer()?.to_i64().filter(|_| fits).ok_or(Failure::TooLarge)
    }

    /// The gamma function, for |x| < 2^14.
    pub fn gamma(&self) -> Result<Self, Failure> {
        let precision = self.precision.min(MAX_PRECISION);
        Ok(gamma(&self.with_precision(precision + 32))?.rounded(self.precision))
    }

    /// The modified Bessel function K of this order (below 2^14 in size), at `x` > 0.
    pub fn besselk(&self, x: &Self) -> Result<Self, Failure> {
        x.require_positive()?;
        let (order, one) = (self.abs(), Self::from(1));
        let precision = self.precision.max(x.precision);
        let bits = precision.min(MAX_PRECISION) + 32;
        // The series has a pole at each whole order, so it is summed beside it.
        let whole = Self::integer(order.small_integer()?, bits + 32);
        let mut near = order.with_precision(bits).lower();
        if (&near - &whole).magnitude() < -i64::from(bits) {
            near = (whole + one.clone().times_power_of_two(-i64::from(bits))).lower();
        }
        let at = x.with_precision(bits).lower();
        // K is even and log-convex in ν, so with R = 1 + (2ν + 1)/x ≥ K_(ν+1)/K_ν the slopes of
        // log K are at most log R in ν and R in x.
        let ratio = (order.hull(&near).times_power_of_two(1) + &one).divide(&at)? + one;
        let drift = ((&order - &near).abs() * ratio.log()? + (x - &at).abs() * ratio).upper();
        let factor = drift.hull(&-&drift).exp().map_err(|_| Failure::Imprecise)?;
        (bessel_at(&near, &at, bits)? * factor).rounded(precision).limited()
    }

    /// The series ₀F₁(; b; z) = Σ z^k / (k! b (b+1) … (b+k−1)) with this b, for |b| < 2^15 and
    /// |z| < 2^24. For negative z its terms cancel by about 3√|z| bits.
    pub fn hypergeometric(&self, z: &Self) -> Result<Self, Failure> {
        if self.magnitude() > MAX_ORDER_BITS + 1 || z.magnitude() > 24 {
            return Err(Failure::TooLarge);
        }
        let (mut term, mut sum, mut k) = (Self::from(1), Self::from(1), 0);
        let twice = z.abs().times_power_of_two(1);
        loop {
            k += 1;
            let divisor = (self + &Self::from(k - 1)) * Self::from(k);
            term = (term * z).divide(&divisor)?;
            sum = sum + &term;
            // Once the divisor passes 2|z| it only grows, so the tail is below the last term.
            let negligible = term.magnitude() < sum.magnitude() - i64::from(z.precision);
            if (negligible || term.is_zero()) && (divisor - &twice).is_positive() {
                return Ok(sum.widened(&term));
            }
        }
    }

    /// The Matérn function 2 (z/2)^ν K_ν(z) / Γ(ν) of this order ν > 0, at z = √(2ν)·`t` ≥ 0.
    pub fn matern(&self, t: &Self) -> Result<Self, Failure> {
        self.require_positive()?;
        t.require_nonnegative()?;
        let precision = self.precision.max(t.precision);
        let one = Self::integer(1, precision);
        if !t.is_positive() {
            return Ok(if t.is_zero() { one } else { self.matern(&t.upper())?.hull(&one) });
        }
        let order = self.with_precision(precision + 32);
        let z = order.clone().times_power_of_two(1).sqrt()? * t;
        let product = order.besselk(&z)? * z.times_power_of_two(-1).pow(&order)?;
        product.times_power_of_two(1).divide(&order.gamma()?)?.rounded(precision).limited()
    }
}

/// Γ(x). A Gram matrix asks for the same few values at every entry, so the latest are kept.
fn gamma(x: &Ball) -> Result<Ball, Failure> {
    thread_local!(static LATEST: RefCell<Vec<(Ball, Ball)>> = const { RefCell::new(Vec::new()) });
    // Every call pays for the series, so that the count does not depend on what is kept.
    let bits = u64::from(x.precision);
    work::spend((2 * bits + x.small_integer()?.unsigned_abs()) * (512 + bits * 3 / 4));
    LATEST.with_borrow_mut(|latest| {
        if let Some((_, value)) = latest.iter().find(|(argument, _)| argument == x) {
            return Ok(value.clone());
        }
        let value = work::aside(|| gamma_series(x))?;
        latest.insert(0, (x.clone(), value.clone()));
        latest.truncate(16);
        Ok(value)
    })
}

/// Γ(s) = n^s e^(−n) Σ n^k / (s (s+1) … (s+k)) + Γ(s, n), with s moved to between 1 and 3.
fn gamma_series(x: &Ball) -> Result<Ball, Failure> {
    let steps = x.small_integer()? - 2;
    if x.width().magnitude() > -2 {
        return Err(Failure::Imprecise);
    }
    let s = x - &Ball::from(steps);
    let cut = i64::from(x.precision) * 7 / 10 + 16;
    let n = Ball::integer(cut, x.precision);
    let mut term = s.recip()?;
    let (mut sum, mut k) = (term.clone(), 0);
    while k < 2 * cut || term.magnitude() > 0 {
        k += 1;
        term = (term * &n).divide(&(&s + &Ball::from(k)))?;
        sum = sum + &term;
    }
    // The terms now halve, so the tail is below 1; and Γ(s, n) ≤ 2 n^(s−1) e^(−n) adds less than 1.
    let value = sum.widened(&Ball::from(2)) * (n.log()? * &s - n).exp()?;
    let raised = (1..=steps).fold(value, |value, k| value * (x - &Ball::from(k)));
    (0..-steps).try_fold(raised, |value, k| value.divide(&(x + &Ball::from(k))))
}

/// K_ν(x) to about `bits` bits, for exact x > 0 and exact ν > 0 that is not whole.
fn bessel_at(order: &Ball, x: &Ball, bits: u32) -> Result<Ball, Failure> {
    let whole = order.small_integer()?;
    let offset = order - &Ball::from(whole);
    let half_integer = (offset.abs() - Ball::from(1).times_power_of_two(-1)).is_zero();
    if half_integer || (x - &Ball::from(i64::from(bits) * 2 / 5)).is_positive() {
        return bessel_expansion(order, x, whole, bits);
    }
    // The two sums cancel by e^(2x), and by the distance of the order from a whole number.
    let lost = 3 * x.small_integer()? - offset.magnitude() + 16;
    let bits = bits + u32::try_from(lost).map_err(|_| Failure::TooLarge)?.next_multiple_of(128);
    let (order, half) = (order.with_precision(bits), x.with_precision(bits).times_power_of_two(-1));
    // 2K = Γ(ν) (x/2)^(−ν) F(1−ν) + Γ(−ν) (x/2)^ν F(1+ν), and Γ(ν) Γ(−ν) = −π / (ν sin πν).
    let lead = gamma(&order)?.divide(&half.pow(&order)?)?;
    let pi = Ball::pi(bits);
    let sine = (&pi * &offset).sin() * Ball::from(1 - whole % 2 * 2);
    let trail = pi.divide(&(sine * &order * &lead))?;
    let z = half.square();
    let sum = lead * (Ball::from(1) - &order).hypergeometric(&z)?
        - trail * (order + Ball::from(1)).hypergeometric(&z)?;
    Ok(sum.times_power_of_two(-1))
}

/// Hankel's expansion. After ν − 1/2 terms or more, its error is below the first term left out.
fn bessel_expansion(order: &Ball, x: &Ball, whole: i64, bits: u32) -> Result<Ball, Failure> {
    let square = order.with_precision(bits).square().times_power_of_two(2);
    let (mut term, mut sum) = (Ball::from(1), Ball::from(0));
    for k in 1..=whole + i64::from(bits) {
        sum = sum + &term;
        term = term * (&square - &Ball::from((2 * k - 1) * (2 * k - 1)));
        term = term.divide(&(x * &Ball::from(8 * k)))?;
        if k >= whole && term.magnitude() < sum.magnitude() - i64::from(bits) {
            break;
        }
    }
    let scale = Ball::pi(bits).divide(x)?.times_power_of_two(-1).sqrt()?;
    Ok(sum.widened(&term) * scale * (-x).exp()?)
}
