//! Positive integers as products of pairwise coprime ones, whose logarithms are independent over Q.

use std::collections::{HashMap, HashSet};

use exact::{matrix::Integer, work};
use rayon::prelude::*;

use super::Form;

/// With more numerators and denominators than this, a common base takes too long to find.
const MOST_NUMBERS: usize = 4000;

/// Rewrites a product of powers of positive integers with pairwise coprime bases above 1 and
/// exponents other than 0. Nothing is left exactly when the product is 1.
pub(super) fn coprime_powers(mut pending: Vec<(Integer, Integer)>) -> Vec<(Integer, Integer)> {
    let mut done: Vec<(Integer, Integer)> = Vec::new();
    while let Some((a, m)) = pending.pop() {
        if a == Integer::ONE || m == Integer::ZERO {
            continue;
        }
        let mut divisors = done.iter().map(|(b, _)| a.gcd(b)).enumerate();
        match divisors.find(|(_, common)| *common != Integer::ONE) {
            None => done.push((a, m)),
            Some((k, common)) => {
                let (b, n) = done.swap_remove(k);
                let both = m.clone() + &n;
                pending.extend([(a.over(&common), m), (b.over(&common), n), (common, both)]);
            }
        }
    }
    done
}

/// The positive entries of a matrix, written over one coprime base.
pub struct CoprimeBase<'a> {
    form: &'a Form<'a>,
    pub base: Vec<Integer>,
    /// For each numerator and denominator, the places of its factors in the base, and their powers.
    factors: HashMap<Integer, Vec<(usize, i64)>>,
}

impl<'a> CoprimeBase<'a> {
    /// Finds the base, unless the entries are too many.
    pub fn new(form: &'a Form<'a>) -> Option<Self> {
        let mut numbers = HashSet::new();
        for (i, j) in (0..form.order()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let (top, bottom) = form.entry(i, j).parts();
            numbers.extend([top, bottom].into_iter().filter(|number| number.sign() > 0));
            (numbers.len() <= MOST_NUMBERS).then_some(())?;
        }
        let mut numbers: Vec<Integer> = numbers.into_iter().collect();
        numbers.sort_by(|a, b| b.cmp(a));
        let product = numbers.iter().map(|number| (number.clone(), Integer::ONE)).collect();
        let base: Vec<Integer> = coprime_powers(product).into_iter().map(|(b, _)| b).collect();
        let factored = |number: Integer| {
            let (mut rest, mut powers) = (number.clone(), Vec::new());
            for (place, factor) in base.iter().enumerate() {
                let mut power = 0;
                while rest.clone().over(factor) * factor == rest {
                    (rest, power) = (rest.over(factor), power + 1);
                }
                powers.extend((power > 0).then_some((place, power)));
            }
            (rest == Integer::ONE).then_some((number, powers))
        };
        let factors = work::parallel(factored, |each| {
            numbers.into_par_iter().map(each).collect::<Option<_>>()
        })?;
        Some(Self { form, base, factors })
    }

    /// Places in the base, and the powers whose product is the positive entry (`i`, `j`).
    pub fn powers(&self, i: usize, j: usize) -> impl Iterator<Item = (usize, i64)> {
        let (top, bottom) = self.form.entry(i, j).parts();
        let below = self.factors[&bottom].iter().map(|&(place, power)| (place, -power));
        self.factors[&top].iter().copied().chain(below)
    }
}
