//! Polynomials with rational coefficients, and their sign on an interval by Sturm's theorem.
//!
//! Callers must bound the work, which [`Polynomial::work`] estimates.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::{Add, Mul, Neg};

use num_traits::{Signed, Zero};

use crate::Rational;
use crate::ball::operators;
use crate::rational::{product, sum};

/// A polynomial in one variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(Vec<Rational>);

impl Polynomial {
    /// The polynomial with these coefficients, the constant first.
    pub fn new(coefficients: impl IntoIterator<Item = Rational>) -> Self {
        let mut coefficients = Vec::from_iter(coefficients);
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self(coefficients)
    }

    /// The polynomial with these integer coefficients, the constant first.
    pub fn from_integers(coefficients: &[i64]) -> Self {
        Self::new(coefficients.iter().map(|&c| Rational::from_integer(c.into())))
    }

    /// The coefficients from the constant to the last that is not zero.
    pub fn coefficients(&self) -> &[Rational] {
        &self.0
    }

    /// The coefficient of this power.
    pub fn coefficient(&self, power: usize) -> Rational {
        self.0.get(power).cloned().unwrap_or_default()
    }

    /// The degree, which the zero polynomial lacks.
    pub fn degree(&self) -> Option<usize> {
        self.0.len().checked_sub(1)
    }

    /// Whether every coefficient is zero.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The value at `x`.
    pub fn at(&self, x: &Rational) -> Rational {
        self.0.iter().rfold(Rational::zero(), |total, c| sum(&product(&total, x), c))
    }

    /// The product with a number.
    pub fn scaled(&self, factor: &Rational) -> Self {
        Self::new(self.0.iter().map(|c| product(c, factor)))
    }

    /// The derivative.
    pub fn derivative(&self) -> Self {
        Self::new(self.0.iter().enumerate().skip(1).map(|(k, c)| c * num_bigint::BigInt::from(k)))
    }

    /// The quotient and the remainder, unless `by` is zero.
    pub fn div_rem(&self, by: &Self) -> Option<(Self, Self)> {
        let (lead, degree) = (by.0.last()?, by.degree()?);
        let mut rest = self.0.clone();
        let mut quotient = vec![Rational::zero(); rest.len().saturating_sub(degree)];
        for (place, digit) in quotient.iter_mut().enumerate().rev() {
            *digit = product(&rest[place + degree], &lead.recip());
            rest[place..].iter_mut().zip(&by.0).for_each(|(r, b)| *r = sum(r, &-product(digit, b)));
        }
        Some((Self::new(quotient), Self::new(rest)))
    }

    /// A measure of the work to find the sign between these ends: the fourth power of the degree,
    /// times the square of the bits that the numbers have over a common denominator.
    pub fn work(&self, ends: [Option<&Rational>; 2]) -> u64 {
        let denominators = BTreeSet::from_iter(self.0.iter().map(Rational::denom));
        let below: u64 = denominators.into_iter().map(|n| n.bits()).sum();
        let above = self.0.iter().map(|c| c.numer().bits()).max().unwrap_or(0);
        let at_ends = ends.into_iter().flatten().map(|x| x.numer().bits() + x.denom().bits());
        let degree = u64::try_from(self.degree().unwrap_or(0)).unwrap_or(u64::MAX);
        let bits = 8 + above + below + at_ends.sum::<u64>();
        degree.saturating_pow(2).saturating_mul(bits).saturating_pow(2)
    }

    /// The sign just above the lower end of an interval, or just below the upper; `None` is infinite.
    fn sign_inside(&self, end: Option<&Rational>, upper: bool) -> Ordering {
        let sign = |value: Rational| value.cmp(&Rational::zero());
        match (end, self.degree()) {
            (_, None) => Ordering::Equal,
            (None, Some(degree)) if upper || degree % 2 == 0 => sign(self.coefficient(degree)),
            (None, Some(degree)) => sign(-self.coefficient(degree)),
            (Some(x), _) => sign(self.at(x)).then_with(|| {
                let slope = self.derivative().sign_inside(end, upper);
                if upper { slope.reverse() } else { slope }
            }),
        }
    }

    /// The number of distinct roots in the open interval, and gcd(p, p′), for p other than zero.
    fn sturm(&self, low: Option<&Rational>, high: Option<&Rational>) -> (usize, Self) {
        let mut chain = vec![self.clone()];
        let mut next = self.derivative();
        while let Some(lead) = next.0.last() {
            let divisor = next.scaled(&lead.abs().recip());
            next = -chain[chain.len() - 1].div_rem(&divisor).unwrap_or_default().1;
            chain.push(divisor);
        }
        let changes = |end, upper| {
            let signs = Vec::from_iter(chain.iter().map(|p| p.sign_inside(end, upper)));
            signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
        };
        (changes(low, false) - changes(high, true), chain.pop().unwrap_or_default())
    }

    /// Whether p > 0 on the open interval. `None` is an infinite end; an empty interval gives false.
    pub fn is_positive_between(&self, low: Option<&Rational>, high: Option<&Rational>) -> bool {
        self.starts_positive(low, high) && self.sturm(low, high).0 == 0
    }

    /// Whether p ≥ 0 on the interval, with ends as for [`Self::is_positive_between`].
    pub fn is_nonnegative_between(&self, low: Option<&Rational>, high: Option<&Rational>) -> bool {
        if !self.starts_positive(low, high) {
            return self.is_zero();
        }
        // Each gcd lowers every multiplicity by one, so pairs of counts agree if all are even.
        let mut rest = self.clone();
        loop {
            let (roots, repeated) = rest.sturm(low, high);
            if roots == 0 {
                return true;
            }
            let (repeated_roots, next) = repeated.sturm(low, high);
            if repeated_roots != roots {
                return false;
            }
            rest = next;
        }
    }

    fn starts_positive(&self, low: Option<&Rational>, high: Option<&Rational>) -> bool {
        low.zip(high).is_none_or(|(low, high)| low < high) && self.sign_inside(low, false).is_gt()
    }
}

impl Neg for Polynomial {
    type Output = Polynomial;
    fn neg(self) -> Polynomial {
        Polynomial::new(self.0.into_iter().map(Neg::neg))
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;
    fn add(self, other: Self) -> Polynomial {
        let length = self.0.len().max(other.0.len());
        Polynomial::new((0..length).map(|k| sum(&self.coefficient(k), &other.coefficient(k))))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;
    fn mul(self, other: Self) -> Polynomial {
        let terms =
            |k| self.0.iter().zip((0..=k).rev()).filter_map(|(a, j)| Some(a * other.0.get(j)?));
        Polynomial::new((0..self.0.len().saturating_add(other.0.len())).map(|k| terms(k).sum()))
    }
}

operators!(Polynomial);
