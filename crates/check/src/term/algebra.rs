//! Sums, products and whole powers: the arithmetic that needs no knowledge of the domain.
//! Products are not multiplied out, since factors show signs that their expansion hides.

use std::{collections::BTreeMap, iter, ops};

use exact::rational::{Rational, gcd, integer, lcm, product, sum};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Atom, Monomial, Term};
use crate::evaluate::Real;

/// A power of a number with more bits than this is left as a power.
const MAX_POWER_BITS: u64 = 1 << 14;

impl From<Rational> for Term {
    fn from(value: Rational) -> Self {
        Self::new([(Monomial::new(), value)].into())
    }
}

impl From<i32> for Term {
    fn from(value: i32) -> Self {
        integer(value).into()
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Self {
        Self::power_of(atom, 1.into())
    }
}

/// `base` to the power `n`, unless that is too long or undefined.
fn whole_power(base: &Rational, n: &Rational) -> Option<Rational> {
    let n = n.to_integer().to_i32()?;
    let bits = (base.numer().bits() + base.denom().bits()) * u64::from(n.unsigned_abs());
    let defined = n >= 0 || !base.is_zero();
    (defined && (bits <= MAX_POWER_BITS || n.unsigned_abs() == 1)).then(|| base.pow(n))
}

impl Term {
    /// The atom to a power.
    pub fn power_of(atom: Atom, exponent: Self) -> Self {
        Self::monomial(Rational::one(), [(atom, exponent)].into())
    }

    /// A multiple of a product, with the powers that simplify worked out.
    pub fn monomial(mut coefficient: Rational, factors: Monomial) -> Self {
        let (mut kept, mut others) = (Monomial::new(), Vec::new());
        for (atom, mut exponent) in factors {
            let Some(q) = exponent.as_rational() else {
                kept.insert(atom, exponent);
                continue;
            };
            match &atom {
                Atom::I if q.is_integer() => {
                    if (&q / integer(2)).floor().to_integer().is_odd() {
                        coefficient = -coefficient;
                    }
                    exponent = i32::from(q.to_integer().is_odd()).into();
                }
                Atom::Group(base) if let Some(base) = base.as_rational() => {
                    if let Some(whole) = whole_power(&base, &q.floor()) {
                        let rest = &q - q.floor();
                        let root = Real::Rational(base).pow(&Real::Rational(rest.clone()), 64);
                        let root = root.ok().and_then(|root| root.as_rational().cloned());
                        exponent = if root.is_some() { 0.into() } else { rest.into() };
                        coefficient = product(
                            &coefficient,
                            &product(&whole, &root.unwrap_or_else(Rational::one)),
                        );
                    }
                }
                Atom::Group(base) if q.is_integer() && base.parts().len() == 1 => {
                    others.push(base.whole_power(&std::mem::replace(&mut exponent, 0.into())));
                }
                Atom::Abs(base) if q.is_integer() && q.to_integer().is_even() => {
                    others.push(base.whole_power(&std::mem::replace(&mut exponent, 0.into())));
                }
                Atom::Differ(_) if q.is_positive() => exponent = 1.into(),
                _ => {}
            }
            if !exponent.is_zero() {
                kept.insert(atom, exponent);
            }
        }
        let term = match kept.first_key_value() {
            Some((Atom::Group(sum), e)) if kept.len() == 1 && e.is_one() => sum.scale(&coefficient),
            _ => Self::new([(kept, coefficient)].into()),
        };
        others.iter().fold(term, |product, factor| &product * factor)
    }

    /// The term to an exponent whose values are whole numbers.
    pub fn whole_power(&self, exponent: &Self) -> Self {
        let (coefficient, factors) = self.factors();
        let raised = factors.into_iter().map(|(atom, own)| (atom, &own * exponent)).collect();
        let rest = Self::monomial(Rational::one(), raised);
        if coefficient.is_one() {
            return rest;
        }
        &Self::power_of(Atom::Group(coefficient.into()), exponent.clone()) * &rest
    }

    pub fn square(&self) -> Self {
        self * self
    }

    pub fn recip(&self) -> Self {
        self.whole_power(&(-1).into())
    }

    pub fn scale(&self, factor: &Rational) -> Self {
        if factor.is_one() {
            return self.clone();
        }
        Self::new(self.parts().iter().map(|(m, c)| (m.clone(), product(c, factor))).collect())
    }

    /// The rational by which the term is divided to get coprime whole coefficients, the first of
    /// them positive. It is 1 for the term 0.
    pub fn content(&self) -> Rational {
        let mut coefficients = self.parts().values();
        let Some(first) = coefficients.next() else { return Rational::one() };
        let common = coefficients.fold(first.abs(), |common, c| {
            Rational::new_raw(gcd(common.numer(), c.numer()), lcm(common.denom(), c.denom()))
        });
        if first.is_negative() { -common } else { common }
    }

    /// The term divided by its content.
    pub fn primitive(&self) -> Self {
        self.scale(&self.content().recip())
    }

    /// The term as one product, in which a sum is a single factor.
    pub fn factors(&self) -> (Rational, Monomial) {
        match self.as_monomial() {
            Some((coefficient, monomial)) => (coefficient.clone(), monomial.clone()),
            None if self.is_zero() => Default::default(),
            None => (self.content(), [(Atom::Group(self.primitive()), 1.into())].into()),
        }
    }

    /// Each monomial with its coefficient, as a term.
    pub fn summands(&self) -> impl Iterator<Item = Self> {
        self.parts().iter().map(|(m, c)| Self::new([(m.clone(), c.clone())].into()))
    }

    /// The powers that pass the test, and the rest with the coefficient. Their product is the term.
    pub fn split(&self, test: impl Fn(&Atom, &Self) -> bool) -> (Self, Self) {
        let (coefficient, factors) = self.factors();
        let (chosen, rest) = factors.into_iter().partition(|(atom, power)| test(atom, power));
        (Self::monomial(Rational::one(), chosen), Self::monomial(coefficient, rest))
    }
}

impl iter::Sum for Term {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        let mut parts = BTreeMap::<Monomial, Rational>::new();
        for term in terms {
            for (monomial, coefficient) in term.parts() {
                let entry = parts.entry(monomial.clone());
                entry
                    .and_modify(|own| *own = sum(own, coefficient))
                    .or_insert_with(|| coefficient.clone());
            }
        }
        Self::new(parts)
    }
}

impl iter::Product for Term {
    fn product<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(|product, factor| &product * &factor).unwrap_or_else(|| 1.into())
    }
}

impl ops::Add for &Term {
    type Output = Term;

    fn add(self, other: Self) -> Term {
        [self.clone(), other.clone()].into_iter().sum()
    }
}

impl ops::Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        self.scale(&integer(-1))
    }
}

impl ops::Sub for &Term {
    type Output = Term;

    fn sub(self, other: Self) -> Term {
        self + &-other
    }
}

impl ops::Mul for &Term {
    type Output = Term;

    fn mul(self, other: Self) -> Term {
        match (self.as_rational(), other.as_rational()) {
            (Some(number), _) => return other.scale(&number),
            (_, Some(number)) => return self.scale(&number),
            _ => {}
        }
        let ((a, left), (b, right)) = (self.factors(), other.factors());
        Term::monomial(product(&a, &b), merge(left, right))
    }
}

/// The product of two monomials.
pub(super) fn merge(mut factors: Monomial, more: Monomial) -> Monomial {
    for (atom, exponent) in more {
        factors.entry(atom).and_modify(|own| *own = &*own + &exponent).or_insert(exponent);
    }
    factors
}
