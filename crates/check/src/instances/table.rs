//! The values of formulas at all pairs of points of one case.
//!
//! A formula that names no coordinate keeps its value when the coordinates of both points are
//! permuted alike. One pair then stands for its class: on {0,1}^6, 84 pairs stand for 4,096.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use exact::{Number, Rational, matrix::Matrix, rational::compare, work};
use rayon::prelude::*;

use super::cases::{Case, Cases};
use crate::counterexample::show;
use crate::evaluate::{Evaluator, Value};
use crate::{Expr, Rejection, reject};

/// Points, and the classes of their pairs.
struct Classes {
    points: Vec<Vec<Rational>>,
    /// The class of each pair, row by row.
    of_pair: Vec<usize>,
    /// The first pair of each class.
    pairs: Vec<(usize, usize)>,
}

impl Classes {
    fn new(points: Vec<Vec<Rational>>, may_permute: bool) -> Self {
        let mut names = BTreeMap::new();
        let mut name = |number| {
            let next = names.len();
            *names.entry(number).or_insert(next)
        };
        let named: Vec<Vec<usize>> =
            points.iter().map(|point| point.iter().map(&mut name).collect()).collect();
        let (mut seen, mut of_pair, mut pairs) = (HashMap::new(), Vec::new(), Vec::new());
        for (i, x) in named.iter().enumerate() {
            for (j, y) in named.iter().enumerate() {
                let mut class = pairs.len();
                if may_permute {
                    let mut key: Vec<_> = x.iter().zip(y).collect();
                    key.sort_unstable();
                    class = *seen.entry(key).or_insert(class);
                }
                if class == pairs.len() {
                    pairs.push((i, j));
                }
                of_pair.push(class);
            }
        }
        Self { points, of_pair, pairs }
    }
}

/// One case, ready to evaluate the formulas for which it was made, and any without points.
pub struct Table {
    pub case: Case,
    evaluator: Evaluator,
    classes: Arc<Classes>,
}

/// An evaluator that has the parameter values of the case.
pub(super) fn evaluator(case: &Case, precision: u32) -> Result<Evaluator, Rejection> {
    let mut evaluator = Evaluator::new(precision);
    for (name, value) in &case.values {
        evaluator
            .bind(name, value)
            .map_err(|why| reject!("for {name} = {value}, {why}").after(why))?;
    }
    Ok(evaluator)
}

impl Table {
    /// A table for each case.
    pub(super) fn all(
        cases: &Cases,
        formulas: &[Expr],
        precision: u32,
    ) -> Result<Vec<Self>, Rejection> {
        let indexed = formulas
            .iter()
            .any(|formula| formula.any(&|part| matches!(part, Expr::Coordinate(..))));
        // Only on a few levels do pairs repeat often enough to repay the memory for their keys.
        let may_permute = !indexed && cases.points.is_empty();
        let mut tables: Vec<Self> = Vec::new();
        for case in cases.list()? {
            let classes = match tables.last() {
                Some(last) if last.case.domain == case.domain => last.classes.clone(),
                _ => Arc::new(Classes::new(cases.points(&case)?, may_permute)),
            };
            tables.push(Self { evaluator: evaluator(&case, precision)?, case, classes });
        }
        Ok(tables)
    }

    /// The count of points.
    pub fn order(&self) -> usize {
        self.classes.points.len()
    }

    /// Point `i`, as certificates write it.
    pub fn point(&self, i: usize) -> Vec<Number> {
        self.classes.points[i].iter().cloned().map(Number).collect()
    }

    /// The class of the points `i` and `j`.
    pub fn class(&self, i: usize, j: usize) -> usize {
        self.classes.of_pair[i * self.order() + j]
    }

    /// Names the case and the first pair of a class.
    pub(super) fn place(&self, class: usize) -> String {
        let (i, j) = self.classes.pairs[class];
        format!(
            "on {}, at x = {} and y = {}",
            self.case,
            show(&self.point(i)),
            show(&self.point(j))
        )
    }

    /// The value of the formula in each class.
    pub fn values(&self, formula: &Expr) -> Result<Vec<Value>, Rejection> {
        let Classes { points, pairs, .. } = &*self.classes;
        let value = |&(i, j): &(usize, usize)| self.evaluator.at(formula, &points[i], &points[j]);
        // Collected in full, so that the rejection does not depend on the order of the threads.
        let all: Vec<_> =
            work::parallel(value, |value| pairs.par_iter().with_min_len(128).map(value).collect());
        let placed = |class, why| reject!("{}, {why}", self.place(class)).after(why);
        all.into_iter()
            .enumerate()
            .map(|(class, value)| value.map_err(|why| placed(class, why)))
            .collect()
    }

    /// The value of the formula in each class, where all are rational.
    pub(super) fn rationals(&self, formula: &Expr) -> Result<Vec<Rational>, Rejection> {
        let exact = |(class, value): (usize, &Value)| {
            let inexact = || {
                reject!("{}, {formula} is not rational at this precision", self.place(class))
                    .imprecise()
            };
            value.as_rational().cloned().ok_or_else(inexact)
        };
        self.values(formula)?.iter().enumerate().map(exact).collect()
    }

    /// The rational value of a formula without points.
    pub(super) fn constant(&self, formula: &Expr) -> Result<Rational, Rejection> {
        let point = &self.classes.points[0];
        let value = self.evaluator.at(formula, point, point).ok().filter(|_| !formula.has_points());
        let value = value.and_then(|value| value.as_rational().cloned());
        value.ok_or_else(|| reject!("on {}, {formula} is not a rational constant", self.case))
    }

    /// The first two points, if any, whose classes one way and the other fail the test.
    pub fn asymmetry(&self, test: impl Fn(usize, usize) -> bool) -> Option<(usize, usize)> {
        let mut pairs = (0..self.order()).flat_map(|i| (0..=i).map(move |j| (i, j)));
        pairs.find(|&(i, j)| !test(self.class(i, j), self.class(j, i)))
    }

    /// The matrix with these values in the classes, which must make it symmetric.
    pub(super) fn matrix(&self, values: &[Rational]) -> Result<Matrix, Rejection> {
        if let Some((i, j)) =
            self.asymmetry(|a, b| a == b || compare(&values[a], &values[b]).is_eq())
        {
            return Err(reject!("{}, the kernel is not symmetric", self.place(self.class(i, j))));
        }
        Matrix::from_fn(self.order(), |i, j| values[self.class(i, j)].clone())
            .map_err(|why| reject!("{why}"))
    }
}
