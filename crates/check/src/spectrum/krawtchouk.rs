//! The eigenvalues of a function of the Hamming distance.

use std::cmp::Ordering;

use exact::rational::{lcm, ratio};
use exact::{Rational, ball::Ball, work};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::evaluate::{Real, Value};
use crate::{Rejection, reject, require};

/// The most that n² times the length in bits of the numbers may be: some seconds of work.
const MAX_WORK: u128 = 1 << 38;

/// Rejects `count` transforms of n + 1 numbers of `bits` bits, if they would take too long.
pub fn limit(count: usize, n: usize, levels: usize, bits: u64) -> Result<(), Rejection> {
    let [count, n, levels] = [count, n, levels].map(|size| size as u128);
    let work = count * n * n * (u128::from(bits) + n * u128::from(levels.ilog2()) + 1024);
    require!(work <= MAX_WORK, "the spectrum is past the limit on work");
    Ok(())
}

/// θ_k = Σ_j φ(j) K_j(k) for k = 0, …, n, where Σ_j K_j(k) z^j = (1 + (c−1)z)^(n−k) (1 − z)^k.
///
/// With (Dφ)(j) = φ(j) − φ(j+1), this is θ_k = ((c − (c−1)D)^(n−k) D^k φ)(0): two triangles of
/// subtractions, with no product of long numbers.
fn transform(mut values: Vec<BigInt>, levels: usize) -> Vec<BigInt> {
    let n = values.len() - 1;
    let bits = values.iter().map(BigInt::bits).max().unwrap_or(0);
    work::spend((n as u64).pow(2) * (16 + (bits + n as u64 * u64::from(levels.ilog2())) / 64));
    for order in 1..=n {
        // Now values[j] = (D^(order−1) φ)(j − order + 1) for j ≥ order − 1.
        for j in (order..=n).rev() {
            values[j] = -std::mem::take(&mut values[j]) + &values[j - 1];
        }
    }
    for last in (0..n).rev() {
        // After this pass values[k] = ((c − (c−1)D)^(n−last) D^k φ)(0) for k ≤ last.
        for k in 0..=last {
            values[k] = (std::mem::take(&mut values[k]) - &values[k + 1]) * levels + &values[k + 1];
        }
    }
    values
}

/// Eigenvalue k is within `error`/`denominator` of `numerators[k]`/`denominator`.
pub struct Spectrum {
    numerators: Vec<BigInt>,
    denominator: BigInt,
    error: BigInt,
    /// Which eigenvalues are known to be 0 for another reason.
    zeros: Vec<bool>,
}

impl Spectrum {
    /// The spectrum of φ(hamming(x,y)) on {0..levels-1}^n, from φ(0), …, φ(n). It is exact if they
    /// are all rational.
    pub fn of(profile: &[Real], levels: usize, precision: u32) -> Result<Self, Rejection> {
        let n = profile.len() - 1;
        let (mut denominator, mut width, mut scaled) = (BigInt::one(), BigInt::zero(), Vec::new());
        if let Some(all) = profile.iter().map(Real::as_rational).collect::<Option<Vec<_>>>() {
            for value in &all {
                denominator = lcm(&denominator, value.denom());
                limit(1, n.max(1024), levels, denominator.bits())?;
            }
            scaled.extend(all.iter().map(|value| value.numer() * (&denominator / value.denom())));
        } else {
            let balls: Vec<Ball> = profile.iter().map(|value| value.ball(precision)).collect();
            let largest = balls.iter().map(Ball::magnitude).max().unwrap_or(0);
            let scale = (i64::from(precision) - largest).clamp(0, 1 << 16);
            denominator <<= scale;
            for ball in balls {
                let (low, high) = ball.fixed_point(scale).map_err(|why| reject!("{why}"))?;
                width = width.max(high - &low);
                scaled.push(low);
            }
        }
        limit(1, n, levels, scaled.iter().map(BigInt::bits).max().unwrap_or(0))?;
        // Σ_j |K_j(k)| ≤ c^n, the count of all points.
        let error = width * num_traits::pow(BigInt::from(levels), n);
        Ok(Self {
            numerators: transform(scaled, levels),
            denominator,
            error,
            zeros: vec![false; n + 1],
        })
    }

    /// The spectrum of Σ a·e, for enclosed numbers a and integer functions e of the distances 0 to
    /// `n`. Eigenvalue k is exactly 0 if it is 0 for every e.
    pub fn of_combination(
        parts: Vec<(Ball, Vec<BigInt>)>,
        n: usize,
        levels: usize,
        precision: u32,
    ) -> Result<Self, Rejection> {
        let (mut numerators, mut zeros) = (vec![BigInt::zero(); n + 1], vec![true; n + 1]);
        let mut error = BigInt::zero();
        for (factor, integers) in parts {
            let (low, high) =
                factor.fixed_point(precision.into()).map_err(|why| reject!("{why}"))?;
            let eigenvalues = transform(integers, levels);
            error += (high - &low) * eigenvalues.iter().map(Signed::abs).max().unwrap_or_default();
            for (k, eigenvalue) in eigenvalues.iter().enumerate() {
                numerators[k] += &low * eigenvalue;
                zeros[k] &= eigenvalue.is_zero();
            }
        }
        Ok(Self { numerators, denominator: BigInt::one() << precision, error, zeros })
    }

    /// How eigenvalue `k` compares with 0, if that is known.
    pub fn sign(&self, k: usize) -> Option<Ordering> {
        if self.zeros[k] {
            return Some(Ordering::Equal);
        }
        let numerator = &self.numerators[k];
        (self.error.is_zero() || numerator.abs() > self.error).then(|| numerator.cmp(&BigInt::ZERO))
    }

    /// Whether eigenvalue `k` is `value`, if the spectrum is exact.
    pub fn equals(&self, k: usize, value: &Rational) -> Option<bool> {
        let same = &self.numerators[k] * value.denom() == value.numer() * &self.denominator;
        self.error.is_zero().then_some(same)
    }

    /// Eigenvalue `k` with the dimension of its eigenspace, C(n,k) (c−1)^k.
    pub fn describe(&self, k: usize, levels: usize) -> String {
        let n = self.numerators.len() - 1;
        let count = (0..k).fold(BigInt::one(), |count, j| count * (n - j) * (levels - 1) / (j + 1));
        let over = |top: &BigInt| ratio(top.clone(), self.denominator.clone());
        let centre = if self.zeros[k] { Rational::zero() } else { over(&self.numerators[k]) };
        let value = match self.zeros[k] || self.error.is_zero() {
            true => Real::Rational(centre),
            false => Real::Ball(
                Ball::rational(&centre, 64).widened(&Ball::rational(&over(&self.error), 64)),
            ),
        };
        let (value, count) = (Value::from(value), Value::from(Rational::from(count)));
        format!("theta_{k} = {value}, with multiplicity {count}")
    }
}
