//! Recognises the kernels on {0..c-1}^n that depend only on the Hamming distance.

use exact::{rational::integer, work};
use rayon::prelude::*;

use crate::evaluate::{Evaluator, Real};
use crate::{Expr, Function, Operator, Rejection, reject, require};

fn number(n: usize) -> Expr {
    Expr::Number(integer(n))
}

fn are_the_points(a: &Expr, b: &Expr) -> bool {
    matches!((a, b), (Expr::X, Expr::Y) | (Expr::Y, Expr::X))
}

fn is_gap(part: &Expr) -> bool {
    matches!(part, Expr::Binary(Operator::Sub, a, b) if are_the_points(a, b))
}

/// Two points with `n` coordinates of `levels` levels, which differ in `distance` of them.
#[derive(Clone, Copy)]
struct Pair {
    n: usize,
    levels: usize,
    distance: usize,
}

impl Pair {
    /// The formula with the value put in for each part that the distance determines.
    fn put_in(self, formula: &Expr) -> Expr {
        use Function::*;
        let (distance, binary) = (number(self.distance), self.levels == 2);
        let root = || Expr::Call(Sqrt, vec![distance.clone()]);
        formula.replace(&|part| match part {
            Expr::Dim => Some(number(self.n)),
            Expr::R if binary => Some(root()),
            Expr::Call(function, arguments) => match (function, &arguments[..]) {
                (Hamming, [a, b]) if are_the_points(a, b) => Some(distance.clone()),
                (Norm, [gap]) if binary && is_gap(gap) => Some(root()),
                (Norm1, [gap]) if binary && is_gap(gap) => Some(distance.clone()),
                (Dot, [a, b]) if binary && is_gap(a) && a == b => Some(distance.clone()),
                (Sum, [each]) if binary && each.is_vector() => {
                    Some(self.reduce(each, Operator::Mul, Operator::Add))
                }
                (Prod, [each]) if binary && each.is_vector() => {
                    Some(self.reduce(each, Operator::Pow, Operator::Mul))
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// A sum or product over binary coordinates, in each of which |x−y| = (x−y)² is 0 or 1.
    fn reduce(self, each: &Expr, repeat: Operator, join: Operator) -> Expr {
        let repeated = |gap: usize, count: usize| {
            let term = each.replace(&|part| match part {
                Expr::Call(Function::Abs, inner) if inner.iter().all(is_gap) => Some(number(gap)),
                Expr::Binary(Operator::Pow, base, two) if is_gap(base) && **two == number(2) => {
                    Some(number(gap))
                }
                // A scalar part is about all the coordinates, not this one.
                _ if !part.is_vector() => {
                    Some(part.replace(&|leaf| (*leaf == Expr::Dim).then(|| number(self.n))))
                }
                _ => None,
            });
            Expr::binary(repeat, term, number(count))
        };
        Expr::binary(join, repeated(0, self.n - self.distance), repeated(1, self.distance))
    }
}

/// φ(0), …, φ(n), where the formula is φ(hamming(x,y)). Rejects a formula in which the points
/// appear in any other way, and one with a value that is undefined or not real.
pub fn profile(
    formula: &Expr,
    evaluator: &Evaluator,
    n: usize,
    levels: usize,
) -> Result<Vec<Real>, Rejection> {
    let at = |distance| {
        let constant = Pair { n, levels, distance }.put_in(formula);
        require!(!constant.has_points(), "the formula is not seen to depend only on hamming(x,y)");
        let value = evaluator.at(&constant, &[], &[]);
        let value = value.map_err(|why| reject!("at distance {distance} {why}").after(why))?;
        value.as_real().cloned().ok_or_else(|| reject!("at distance {distance} it is not real"))
    };
    // Collected in full, so that the rejection does not depend on the order of the threads.
    let all: Vec<_> = work::parallel(at, |at| (0..=n).into_par_iter().map(at).collect());
    all.into_iter().collect()
}
