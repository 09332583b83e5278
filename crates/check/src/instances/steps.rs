//! A written proof that a kernel is positive semidefinite, followed step by step in one case.
//!
//! Each rule computes a matrix that is positive semidefinite if its premises are, and the step's
//! formula must have that matrix. A1 to A4 are the closure rules in Mussa (2013), section 2.

use std::collections::BTreeMap;

use exact::rational::{compare, count, integer, product, sum};
use exact::{Rational, ball::Ball, work};
use num_traits::{One, Signed, Zero};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Goal, InstanceStatement, Obligation, Table, cases::listed};
use crate::evaluate::Value;
use crate::matrix::MatrixStatement;
use crate::{Account, Expr, Function, Operator, Property, Rejection, Verdict, reject, require};

const SCHUR: &str = "Schur: an entrywise product of PSD matrices is PSD";

/// The highest order of a series.
const MAX_ORDER: usize = 256;
/// The work allowed for all series. A partial sum of w machine words costs w².
const FUEL: u64 = 1 << 27;

/// The claim that `formula` is positive semidefinite, with its reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub formula: Expr,
    pub rule: Rule,
}

/// A reason. Premises are earlier steps, counted from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Rule {
    /// A1: the entrywise product of two premises (Schur).
    Product(usize, usize),
    /// A2: a + γ·h, for a premise h and constants a, γ ≥ 0.
    Affine { a: Expr, gamma: Expr, of: usize },
    /// A3: a·f(x)·f(y), for a constant a ≥ 0 and a real formula f in x alone.
    Outer { a: Expr, f: Expr },
    /// A4: dot(x,y).
    Linear,
    /// The sum of two premises.
    Sum(usize, usize),
    /// The formula's own matrix, by a certificate.
    Certified,
    /// 1 + t_1 + … + t_M + R_M for each listed order M, where t_m = t_(m−1)·ratio·(shift + h) for a
    /// premise h and constants ratio, shift ≥ 0 that may depend on `m`. The terms come from A1 and
    /// A2. The remainder R_M is what is left of the formula, and needs a certificate.
    Series { of: usize, ratio: Expr, shift: Expr, orders: Vec<usize> },
}

fn linear() -> Expr {
    Expr::Call(Function::Dot, vec![Expr::X, Expr::Y])
}

fn at_y(f: &Expr) -> Expr {
    f.replace(&|part| (*part == Expr::X).then_some(Expr::Y))
}

/// The formula with a number for the index `name`.
pub(super) fn at_index(formula: &Expr, name: &str, index: usize) -> Expr {
    let is_index = |part: &Expr| matches!(part, Expr::Parameter(own) if own == name);
    formula.replace(&|part| is_index(part).then(|| Expr::Number(integer(index))))
}

/// What following the steps in one case leaves to be done and told.
#[derive(Default)]
struct Followed {
    fuel: u64,
    obligations: Vec<Obligation>,
    /// For each step that is a series, the largest entries of its remainders.
    remainders: BTreeMap<usize, Vec<Ball>>,
}

impl Step {
    /// Every formula that the step evaluates, and how many times at most.
    pub(super) fn formulas(&self, expand: &dyn Fn(&Expr) -> Expr) -> (Vec<Expr>, usize) {
        let (more, times) = match &self.rule {
            Rule::Affine { a, gamma, .. } => (vec![expand(a), expand(gamma)], 1),
            Rule::Outer { a, f } => (vec![expand(a), expand(f), at_y(&expand(f))], 1),
            Rule::Linear => (vec![linear()], 1),
            Rule::Series { ratio, shift, orders, .. } => (
                [ratio, shift].map(|of_m| at_index(&expand(of_m), "m", 1)).to_vec(),
                orders.len() + 1,
            ),
            _ => (Vec::new(), 1),
        };
        ([vec![expand(&self.formula)], more].concat(), times)
    }

    /// The step in words. Its premises must be among `steps`.
    fn describe(&self, steps: &[Self]) -> String {
        let reason = match &self.rule {
            Rule::Product(g, h) => {
                format!("A1: it is the entrywise product of steps {} and {}.", g + 1, h + 1)
            }
            Rule::Affine { a, gamma, of } => format!(
                "A2: it is a + gamma*h, with a = {a} >= 0, gamma = {gamma} >= 0 and h from step {}.",
                of + 1
            ),
            Rule::Outer { a, f } => {
                format!("A3: it is a*f(x)*f(y), with a = {a} >= 0 and f(x) = {f}.")
            }
            Rule::Linear => "A4: it is the linear kernel.".into(),
            Rule::Sum(g, h) => format!("addition: it is the sum of steps {} and {}.", g + 1, h + 1),
            Rule::Certified => "a certificate for its matrix.".into(),
            Rule::Series { of, ratio, shift, orders } => {
                let shifted =
                    Expr::binary(Operator::Add, steps[*of].formula.clone(), shift.clone());
                format!(
                    "its series, cut off at order M: it is t_0 + ... + t_M + R_M.\n\
                     Here t_0 = 1, and t_m is the entrywise product of the term before it and {}.\n\
                     As {ratio} >= 0 and {shift} >= 0 for each m, every term is psd by A2 and A1 \
                     from step {}.\n\
                     The remainder R_M is an exact rational matrix, with a certificate that it is \
                     psd. So the sum is finite, and no limit is taken.\n\
                     The largest entry of R_M, for M = {}:",
                    Expr::binary(Operator::Mul, ratio.clone(), shifted),
                    of + 1,
                    listed(orders)
                )
            }
        };
        format!("{} is psd by {reason}", self.formula)
    }
}

impl InstanceStatement {
    /// Follows the steps in every case.
    pub(super) fn follow_all(
        &self,
        steps: &[Step],
        tables: &[Table],
        obligations: &mut Vec<Obligation>,
    ) -> Result<Account, Rejection> {
        let follow = |table| {
            let (mut followed, mut known) = (Followed::default(), Vec::new());
            followed.fuel = FUEL / tables.len() as u64;
            for (index, step) in steps.iter().enumerate() {
                let values = self.follow_one(step, &known, table, &mut followed);
                known.push(values.map_err(|why| why.at_step(index))?);
            }
            Ok::<_, Rejection>(followed)
        };
        let all: Vec<_> = work::parallel(follow, |follow| tables.par_iter().map(follow).collect());
        let all = all.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut lines: Vec<_> = steps.iter().map(|step| step.describe(steps)).collect();
        let largest = tables.iter().map(Table::order).max();
        for (table, followed) in tables.iter().zip(all) {
            obligations.extend(followed.obligations);
            for (index, sizes) in
                followed.remainders.iter().filter(|_| Some(table.order()) == largest)
            {
                lines[*index] += &format!("\n- on {}: {}", table.case, listed(sizes));
            }
        }
        let (count, certified) = (tables.len(), obligations.len());
        lines.push(format!(
            "In every case ({count} in all), each formula above equals what its rule computes at \
             every pair of points, in exact rationals. Matrices with a certificate: {certified}."
        ));
        let mut account = Account::new(Verdict::Proved, lines);
        let multiplies = |step: &Step| matches!(step.rule, Rule::Product(..) | Rule::Series { .. });
        account.cites.extend(steps.iter().any(multiplies).then_some(SCHUR));
        Ok(account)
    }

    fn follow_one(
        &self,
        step: &Step,
        known: &[Vec<Rational>],
        table: &Table,
        followed: &mut Followed,
    ) -> Result<Vec<Rational>, Rejection> {
        let premise =
            |k: &usize| known.get(*k).ok_or_else(|| reject!("a premise is not an earlier step"));
        let coefficient = |formula: &Expr| {
            let value = table.constant(formula)?;
            require!(!value.is_negative(), "on {}, {formula} is negative", table.case);
            Ok::<_, Rejection>(value)
        };
        let certify = |name: &str, values: &[Rational]| {
            let goal = Goal::Exact(MatrixStatement::new(table.matrix(values)?, Property::Psd));
            let name = format!("{name} in step {} on {}", known.len() + 1, table.case);
            Ok::<_, Rejection>(Obligation { name, goal })
        };
        let stated = table.rationals(&self.expand(&step.formula))?;
        let computed: Vec<Rational> = match &step.rule {
            Rule::Product(g, h) => {
                premise(g)?.iter().zip(premise(h)?).map(|(g, h)| product(g, h)).collect()
            }
            Rule::Sum(g, h) => {
                premise(g)?.iter().zip(premise(h)?).map(|(g, h)| sum(g, h)).collect()
            }
            Rule::Affine { a, gamma, of } => {
                let (a, gamma) = (coefficient(&self.expand(a))?, coefficient(&self.expand(gamma))?);
                premise(of)?.iter().map(|h| sum(&a, &product(&gamma, h))).collect()
            }
            Rule::Outer { a, f } => {
                let (a, f) = (coefficient(&self.expand(a))?, self.expand(f));
                require!(!f.any(&|part| matches!(part, Expr::Y | Expr::R)), "f depends on y");
                let (left, right) = (table.rationals(&f)?, table.rationals(&at_y(&f))?);
                left.iter()
                    .zip(&right)
                    .map(|(left, right)| product(&product(&a, left), right))
                    .collect()
            }
            Rule::Linear => table.rationals(&linear())?,
            Rule::Certified => {
                followed.obligations.push(certify("the matrix", &stated)?);
                return Ok(stated);
            }
            Rule::Series { of, ratio, shift, orders } => {
                let last = *orders.last().ok_or_else(|| reject!("a series needs an order"))?;
                require!(orders.is_sorted_by(|a, b| a < b), "the orders do not increase");
                require!(
                    orders[0] > 0 && last <= MAX_ORDER,
                    "an order is not from 1 to {MAX_ORDER}"
                );
                let (premise, ratio, shift) =
                    (premise(of)?, self.expand(ratio), self.expand(shift));
                // The last term and the partial sum, at each value that the premise takes.
                let start = (Rational::one(), Rational::one());
                let mut series: BTreeMap<_, _> =
                    premise.iter().map(|h| (h, start.clone())).collect();
                for m in 1..=last {
                    let ratio = coefficient(&at_index(&ratio, "m", m))?;
                    let shift = coefficient(&at_index(&shift, "m", m))?;
                    for (h, (term, total)) in &mut series {
                        *term = product(term, &product(&ratio, &sum(&shift, h)));
                        *total = sum(total, term);
                        let words = exact::rational::bits(total) / 128 + 4;
                        followed.fuel = followed.fuel.saturating_sub(words * words);
                        require!(followed.fuel > 0, "the series is past the limit on work");
                    }
                    if orders.contains(&m) {
                        let rest = |(whole, h): (&Rational, _)| sum(whole, &-&series[h].1);
                        let remainder: Vec<_> =
                            stated.iter().zip(premise).map(rest).inspect(count).collect();
                        let largest = remainder
                            .iter()
                            .map(Signed::abs)
                            .max_by(compare)
                            .unwrap_or_else(Zero::zero);
                        followed
                            .remainders
                            .entry(known.len())
                            .or_default()
                            .push(Ball::rational(&largest, 64));
                        let name = format!("the remainder R_{m}");
                        followed.obligations.push(certify(&name, &remainder)?);
                    }
                }
                return Ok(stated);
            }
        };
        match (0..stated.len()).find(|&class| compare(&stated[class], &computed[class]).is_ne()) {
            Some(class) => {
                let [stated, computed] =
                    [stated, computed].map(|all| Value::from(all[class].clone()));
                Err(reject!(
                    "{}, the rule gives {computed} and the formula {stated}",
                    table.place(class)
                ))
            }
            None => Ok(stated),
        }
    }
}
