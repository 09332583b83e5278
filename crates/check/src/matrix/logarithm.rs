//! The reduction of infinite divisibility to one real symmetric matrix of logarithms.

use std::collections::BTreeMap;

use exact::ball::MAX_PRECISION;
use exact::matrix::{Fraction, Integer};
use exact::work;
use rayon::prelude::*;

use super::coprime::{CoprimeBase, coprime_powers};
use super::enclosed::enclose_ball;
use super::{Enclosed, Form, NullVector};

/// The matrix log(M_ij M_pp / (M_ip M_jp)), where p is the first row of the block of positive
/// entries that holds rows i and j. It is zero between blocks.
///
/// Premise: it is positive semidefinite. Conclusion: log M is conditionally so on each block, so
/// every positive entrywise power of M is positive semidefinite (Schoenberg).
/// Side conditions: M is real and has no negative entry, and its positive entries form blocks.
pub struct Logarithm<'a> {
    form: &'a Form<'a>,
    /// The first positive column in each row.
    firsts: Vec<Option<usize>>,
}

impl<'a> Logarithm<'a> {
    pub(super) const DESCRIPTION: &'static str = "The entries of M are not negative, and the \
        positive ones form blocks. Within a block with first row p, replace M_ij by \
        log(M_ij M_pp / (M_ip M_jp)).";

    /// Finds the blocks, or an entry that is out of place.
    pub fn new(form: &'a Form<'a>) -> Result<Self, [usize; 2]> {
        let (order, positive) = (form.order(), |i, j| form.sign(i, j) > 0);
        let first = |i| (0..order).find(|&j| positive(i, j));
        let firsts = work::parallel(first, |first| (0..order).into_par_iter().map(first).collect());
        let blocks = Self { form, firsts };
        let stray =
            |i| Some([i, (0..=i).find(|&j| positive(i, j) != blocks.first(i, j).is_some())?]);
        work::parallel(stray, |stray| (0..order).into_par_iter().find_map_first(stray))
            .map_or(Ok(()), Err)?;
        Ok(blocks)
    }

    /// The first row of the block that holds rows `i` and `j`, if one does.
    pub fn first(&self, i: usize, j: usize) -> Option<usize> {
        self.firsts[i].filter(|_| self.firsts[i] == self.firsts[j])
    }

    /// Two positive integers whose quotient has entry (`i`, `j`) as its logarithm.
    pub fn quotient(&self, i: usize, j: usize) -> (Integer, Integer) {
        let Some(p) = self.first(i, j) else { return (Integer::ONE, Integer::ONE) };
        let product = |a: Fraction, b: Fraction| (a * &b).parts();
        let (a, b) = product(self.form.entry(i, j), self.form.entry(p, p));
        let (c, d) = product(self.form.entry(i, p), self.form.entry(j, p));
        (a * &d, b * &c)
    }

    /// Entry (`i`, `j`) as a sum of multiples of the logarithms of a base, by their places in it.
    pub fn multiples(&self, base: &CoprimeBase, i: usize, j: usize) -> Vec<(usize, i64)> {
        let mut all = BTreeMap::new();
        let terms = self.first(i, j).map(|p| [(i, j, 1), (p, p, 1), (i, p, -1), (j, p, -1)]);
        for (row, column, sign) in terms.into_iter().flatten() {
            base.powers(row, column)
                .for_each(|(place, power)| *all.entry(place).or_default() += sign * power);
        }
        all.into_iter().filter(|&(_, multiple)| multiple != 0).collect()
    }

    /// One of the `vectors` whose product with the matrix is not zero, if there is one.
    pub fn first_moved<'v>(&self, vectors: &'v [NullVector]) -> Option<&'v NullVector> {
        // One base for all the products pays unless each has few terms.
        let is_dense = vectors.iter().any(|vector| vector.rows.len() > 2);
        let Some(base) = is_dense.then(|| CoprimeBase::new(self.form)).flatten() else {
            let moved = |vector| (!self.annihilates(vector)).then_some(vector);
            return work::parallel(moved, |moved| vectors.par_iter().find_map_first(moved));
        };
        let in_row = |i| {
            let row: Vec<_> = (0..self.order()).map(|j| self.multiples(&base, i, j)).collect();
            // These are all zero again after each vector that is null.
            let mut sums = vec![Integer::ZERO; base.base.len()];
            vectors.iter().find(|NullVector { rows, weights }| {
                for (&j, weight) in rows.iter().zip(weights) {
                    for &(place, multiple) in &row[j] {
                        sums[place] = Integer::from(multiple) * weight + &sums[place];
                    }
                }
                rows.iter().flat_map(|&j| &row[j]).any(|&(place, _)| sums[place].sign() != 0)
            })
        };
        work::parallel(in_row, |in_row| (0..self.order()).into_par_iter().find_map_first(in_row))
    }

    /// Whether the matrix times `vector` is exactly zero.
    pub fn annihilates(&self, vector: &NullVector) -> bool {
        (0..self.order()).all(|i| {
            let powers = vector.rows.iter().zip(&vector.weights).flat_map(|(&j, weight)| {
                let (top, bottom) = self.quotient(i, j);
                [(top, weight.clone()), (bottom, -weight.clone())]
            });
            coprime_powers(powers.collect()).is_empty()
        })
    }
}

impl Enclosed for Logarithm<'_> {
    fn order(&self) -> usize {
        self.form.order()
    }

    fn enclose(&self, i: usize, j: usize, shift: i64) -> Option<(Integer, Integer)> {
        let (top, bottom) = self.quotient(i, j);
        if top == bottom {
            return Some((Integer::ZERO, Integer::ZERO));
        }
        let bits = u32::try_from(shift.max(0) + 24).ok().filter(|&bits| bits <= MAX_PRECISION)?;
        let quotient = Fraction::from(top).ball(bits).divide(&Fraction::from(bottom).ball(bits));
        enclose_ball(&quotient.ok()?.log().ok()?, shift)
    }
}
