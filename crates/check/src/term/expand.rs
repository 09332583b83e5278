//! The expanded form, in which different spellings of one function mostly coincide: products are
//! multiplied out, numbers are split into primes, and circular functions become exponentials.

use exact::{
    Rational,
    rational::{integer, ratio},
};
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Atom, Context, Monomial, Obstacle, Reduction, Term, algebra::merge};
use crate::Function;

/// Multiplying out can expose more to expand, as when two square roots meet.
const ROUNDS: usize = 8;

/// The highest power of a sum that is multiplied out.
const MAX_DEGREE: usize = 64;

/// A positive rational as powers of small primes and of what is left.
fn prime_powers(value: &Rational) -> Vec<(Term, Rational)> {
    let mut powers = Vec::new();
    for (mut rest, sign) in [(value.numer().clone(), 1), (value.denom().clone(), -1)] {
        for prime in 2..200_u32 {
            if rest.is_one() {
                break;
            }
            let mut count = 0;
            while !rest.is_zero() && (&rest % prime).is_zero() {
                exact::work::divide(2 * rest.bits(), 0);
                (rest, count) = (rest / prime, count + sign);
            }
            powers.extend((count != 0).then(|| (integer(prime).into(), integer(count))));
        }
        powers.extend((!rest.is_one()).then(|| (integer(rest).into(), integer(sign))));
    }
    powers
}

impl Context {
    /// The expanded form. It may be written with `i` even where the term is real.
    pub fn expand(&self, term: &Term) -> Result<Term, Obstacle> {
        let mut term = term.clone();
        for _ in 0..ROUNDS {
            let before = term;
            term = self.expand_once(&before)?;
            if term == before {
                break;
            }
        }
        Ok(term)
    }

    /// The product, multiplied out one level deep.
    pub fn distribute(&self, a: &Term, b: &Term) -> Result<Term, Obstacle> {
        let right: Vec<Term> = b.summands().collect();
        let pairs = a.summands().flat_map(|a| right.iter().map(move |b| self.admit(&a * b)));
        self.admit(pairs.sum::<Result<_, _>>()?)
    }

    /// An expanded numerator, and a denominator that is not 0, whose quotient is the term.
    pub fn as_fraction(&self, term: &Term) -> Result<(Term, Term), Obstacle> {
        let (mut numerator, mut denominator) = (self.expand(term)?, Term::from(1));
        for _ in 0..ROUNDS {
            let mut common = Monomial::new();
            for (atom, exponent) in numerator.parts().keys().flatten() {
                let power = -exponent.rational_part().floor();
                let divides = power.is_positive()
                    && *atom != Atom::E
                    && (exponent.as_rational().is_some() || self.is_nonzero(&atom.clone().into()));
                if divides && common.get(atom).is_none_or(|known| known.rational_part() < power) {
                    common.insert(atom.clone(), power.into());
                }
            }
            if common.is_empty() {
                break;
            }
            let cleared = numerator.parts().iter().map(|(monomial, coefficient)| {
                self.admit(Term::monomial(
                    coefficient.clone(),
                    merge(common.clone(), monomial.clone()),
                ))
            });
            numerator = self.expand(&cleared.sum::<Result<_, _>>()?)?;
            denominator = &denominator * &Term::monomial(Rational::one(), common);
        }
        Ok((numerator, denominator))
    }

    fn expand_once(&self, term: &Term) -> Result<Term, Obstacle> {
        let products = term.parts().iter().map(|(monomial, coefficient)| {
            monomial.iter().try_fold(coefficient.clone().into(), |product, (atom, exponent)| {
                self.distribute(&product, &self.expand_power(atom, exponent)?)
            })
        });
        self.admit(products.sum::<Result<_, _>>()?)
    }

    fn expand_power(&self, atom: &Atom, exponent: &Term) -> Result<Term, Obstacle> {
        let (base, number) = (Term::from(atom.clone()), exponent.as_rational());
        match atom {
            Atom::E => return Ok(self.exp(&self.expand_once(exponent)?)),
            Atom::Point(_, k) if self.is_bit(*k) && self.is_positive(exponent) => return Ok(base),
            _ if !exponent.is_constant() && self.range(&base).is_positive() => {
                let product = self.distribute(exponent, &self.log(&base))?;
                return Ok(self.exp(&self.expand(&product)?));
            }
            // |a|^p is (a^2)^(p/2), which needs no choice of sign for a.
            Atom::Abs(inner) => {
                let square = self.expand_once(&inner.square())?;
                return self.expand_sum_power(
                    &square,
                    &exponent.scale(&ratio(1, 2)),
                    number.is_some(),
                );
            }
            _ => {}
        }
        let separable = number.is_some() || self.is_nonzero(&base);
        self.expand_sum_power(&self.expand_atom(atom)?, exponent, separable)
    }

    /// A power of an expanded base. If `separable`, the whole part of the exponent may be split off.
    fn expand_sum_power(
        &self,
        base: &Term,
        exponent: &Term,
        separable: bool,
    ) -> Result<Term, Obstacle> {
        let exponent = self.expand_once(exponent)?;
        if exponent.is_one() || base.is_zero() || base.as_atom().is_some() {
            return Ok(self.power(base, &exponent));
        }
        let content = base.content().abs();
        let mut product = Term::from(1);
        for (prime, count) in prime_powers(&content) {
            let power = exponent.scale(&count);
            let whole = Term::from(power.rational_part().floor());
            let parts = [prime.whole_power(&whole), self.power(&prime, &(&power - &whole))];
            product = &product * &parts.into_iter().product();
        }
        let base = base.scale(&content.recip());
        let degree = exponent.rational_part().floor().to_integer().to_usize();
        let degree = degree.filter(|&n| separable && n <= MAX_DEGREE).unwrap_or(0);
        let rest = self.power(&base, &(&exponent - &integer(degree).into()));
        (0..degree)
            .try_fold(self.distribute(&product, &rest)?, |all, _| self.distribute(&all, &base))
    }

    fn expand_atom(&self, atom: &Atom) -> Result<Term, Obstacle> {
        let arguments = atom.arguments().iter().map(|argument| self.expand_once(argument));
        let expanded = || arguments.clone().collect::<Result<Vec<_>, _>>();
        match atom {
            Atom::Group(inner) => self.expand_once(inner),
            Atom::Differ(difference) if self.is_bit_difference(difference) => {
                self.expand_once(&difference.square())
            }
            Atom::Differ(_) => Ok(self.differ(&expanded()?[0])),
            Atom::Reduce(Reduction::Sum, _) => {
                Ok(expanded()?[0].summands().map(|s| self.reduce(Reduction::Sum, &s)).sum())
            }
            Atom::Reduce(Reduction::Prod, _) => Ok(self.reduce(Reduction::Prod, &expanded()?[0])),
            Atom::Call(function @ (Function::Min | Function::Max), pair) => {
                let sign = ratio(if *function == Function::Max { 1 } else { -1 }, 1);
                self.expand_once(&self.extremum(&pair[0], &pair[1], &sign))
            }
            Atom::Call(function, _) => self.expand_call(*function, &expanded()?),
            other => Ok(other.clone().into()),
        }
    }

    /// The larger (sign 1) or smaller (sign -1) of two real terms, by absolute values.
    pub fn extremum(&self, a: &Term, b: &Term, sign: &Rational) -> Term {
        let inside = |term: &Term| match term.primitive().as_atom() {
            Some(Atom::Abs(inner)) if term.content().is_positive() => {
                Some(inner.scale(&term.content()))
            }
            _ => None,
        };
        match (inside(a), inside(b)) {
            (Some(a), Some(b)) if sign.is_positive() => {
                &self.abs(&(&a + &b)) + &self.abs(&(&a - &b))
            }
            _ => &(a + b) + &self.abs(&(a - b)).scale(sign),
        }
        .scale(&ratio(1, 2))
    }

    /// For the order p + 1/2, the Matern function is a polynomial of degree p times an exponential.
    fn half_integer_matern(&self, order: &Term, argument: &Term) -> Option<Term> {
        let p = Some(order.as_rational()? - ratio(1, 2)).filter(Rational::is_integer)?;
        let p = p.to_integer().to_usize().filter(|&p| p <= MAX_DEGREE)?;
        let z = &self.sqrt(&order.scale(&integer(2))) * argument;
        let mut summands = vec![self.exp(&-&z)];
        for k in 0..p {
            summands.push(&summands[k] * &z.scale(&ratio(2 * (p - k), (2 * p - k) * (k + 1))));
        }
        Some(summands.into_iter().sum())
    }

    fn expand_call(&self, function: Function, arguments: &[Term]) -> Result<Term, Obstacle> {
        let (u, i) = (&arguments[0], Term::from(Atom::I));
        let halves = |u: &Term, sign: i32| {
            (&self.exp(u) + &self.exp(&-u).scale(&integer(sign))).scale(&ratio(1, 2))
        };
        Ok(match function {
            Function::Cosh => halves(u, 1),
            Function::Sinh => halves(u, -1),
            Function::Tanh => self.distribute(&halves(u, -1), &halves(u, 1).recip())?,
            Function::Cos => halves(&self.distribute(&i, u)?, 1),
            Function::Sin => self.distribute(&-&i, &halves(&self.distribute(&i, u)?, -1))?,
            Function::Acos => {
                &Term::from(Atom::Pi).scale(&ratio(1, 2)) - &self.apply(Function::Asin, arguments)
            }
            Function::Matern if let Some(closed) = self.half_integer_matern(u, &arguments[1]) => {
                closed
            }
            Function::Log => {
                let content = u.content().abs();
                let primes =
                    prime_powers(&content).into_iter().map(|(p, n)| self.log(&p).scale(&n));
                primes.chain([self.log(&u.scale(&content.recip()))]).sum()
            }
            _ => self.apply(function, arguments),
        })
    }
}
