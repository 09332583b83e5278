//! Decides properties of one matrix.
//!
//! The cheapest method that can settle a matrix comes first: rows that sum to zero (`laplacian`), a
//! floating-point Cholesky factor (`cholesky`), repeated rows (`pairs`), a pivoted factorisation
//! (`pivoted`), a small block about one row (`neighbourhood`), the rank modulo a prime (`profile`,
//! with `lift` for null vectors), and fixed-point arithmetic of rising precision (`precise`). A
//! negative direction is then cut down to few rows (`shrink`) and small integers (`round`).

mod block;
mod cholesky;
mod divisible;
mod eigenvalue;
mod laplacian;
mod lift;
mod neighbourhood;
mod pairs;
mod pivoted;
mod precise;
mod profile;
mod rational;
mod round;
mod shrink;

use check::Weight;
use check::matrix::{Enclosed, Factor, Form, Limit, MatrixEvidence, MatrixStatement, Witness};
use check::{Certificate, Evidence, Property, Rejection, Statement, Theorem};
use exact::ball::MAX_PRECISION;
use exact::matrix::Integer;
use num_bigint::{BigInt, Sign};
use std::collections::BTreeMap;

use block::{Block, Finding};
pub use eigenvalue::least_eigenvalue;
use rational::{Proposal, Search};

/// Told the name of the current stage of a search, and the share of it that is done.
pub type Progress<'a> = &'a (dyn Fn(&str, f64) + Sync);

/// The entries other than zero of an integer vector, by row.
type Vector = Vec<(usize, Integer)>;

/// How often a search starts again, with another prime and wider margins, after a rejection.
const ATTEMPTS: u32 = 12;

/// Proves or refutes the statement. `None` is undecided: a limit of the checker was reached, or
/// the question is `infdiv` and the logarithms could not be told from singular.
///
/// ```
/// use check::{Property, Verdict, matrix::MatrixStatement};
/// use exact::{matrix::Matrix, rational::ratio};
///
/// let hilbert = Matrix::from_fn(30, |i, j| ratio(1, i + j + 1))?;
/// let theorem = kernelcert_search::matrix::decide(&MatrixStatement::new(hilbert, Property::Pd));
/// assert_eq!(theorem.map(|theorem| theorem.verdict()), Some(Verdict::Proved));
/// # Ok::<(), exact::matrix::Malformed>(())
/// ```
pub fn decide(statement: &MatrixStatement) -> Option<Theorem> {
    decide_with(statement, &|_, _| {})
}

/// [`decide`], reporting its progress.
pub fn decide_with(statement: &MatrixStatement, progress: Progress) -> Option<Theorem> {
    if let Some((i, j)) = statement.first_fault() {
        let rows = if i == j { vec![i] } else { vec![j, i] };
        return offer(statement, MatrixEvidence::Witness(Witness { rows, ..Witness::default() }))
            .ok();
    } else if statement.property == Property::Infdiv {
        return divisible::decide(statement, progress);
    }
    let form = Form::new(statement);
    let strict = statement.property == Property::Pd;
    for attempt in 0..ATTEMPTS {
        let search = Search { form: &form, strict, attempt, progress };
        let Some(proposal) = search.propose((0..form.order()).collect()) else { continue };
        progress("checking", 0.0);
        let outcome = match proposal {
            Proposal::Holds(factor, null_vectors) => {
                offer(statement, MatrixEvidence::Factored { factor, null_vectors })
            }
            Proposal::Fails(vector) => {
                refute(statement, recentred(&search, witness(&form, vector)))
            }
            Proposal::TooHard => return None,
        };
        match outcome {
            Err(rejection) if Limit::behind(&rejection).is_none() => {}
            _ => return outcome.ok(),
        }
    }
    None
}

/// A factor that the checker accepts as proof that every matrix in the enclosure is strictly
/// positive definite.
pub fn factor(matrix: &dyn Enclosed) -> Option<Factor> {
    let block = Block::new(matrix, (0..matrix.order()).collect());
    (0..2).find_map(|attempt| match block.settle(attempt, block.known_bits(), &|_, _| {})? {
        Finding::Definite(factor) => factor.check(matrix).is_ok().then_some(Some(factor)),
        Finding::Negative(_) => Some(None),
    })?
}

/// Small integer weights on a few rows at which the form appears to be negative. It is unchecked.
pub fn negative_direction(matrix: &dyn Enclosed) -> Option<Vec<(usize, BigInt)>> {
    let block = Block::new(matrix, (0..matrix.order()).collect());
    let Finding::Negative(direction) = block.settle(0, block.known_bits(), &|_, _| {})? else {
        return None;
    };
    let vector = shrink::small_vector(&block, direction);
    Some(vector.into_iter().map(|(row, weight)| (row, weight.big())).collect())
}

fn offer(statement: &MatrixStatement, evidence: MatrixEvidence) -> Result<Theorem, Rejection> {
    let statement = Statement::Matrix(statement.clone());
    Theorem::check(Certificate { statement, evidence: Evidence::Matrix(evidence) })
}

/// Offers the witness to be checked exactly or, where its denominators are too many, by enclosures.
fn refute(statement: &MatrixStatement, witness: Witness) -> Result<Theorem, Rejection> {
    let at = |precision| {
        offer(statement, MatrixEvidence::Witness(Witness { precision, ..witness.clone() }))
    };
    at(None).or_else(|rejection| {
        let is_long =
            matches!(Limit::behind(&rejection), Some(Limit::Denominator | Limit::Budget(_)));
        let mut precisions = (7..=MAX_PRECISION.ilog2()).filter(|_| is_long);
        precisions.find_map(|bits| at(Some(1 << bits)).ok()).ok_or(rejection)
    })
}

/// The vector on the rows of the statement's matrix that a vector on the rows of `form` stands for.
fn witness(form: &Form, vector: Vector) -> Witness {
    let mut weights = BTreeMap::<usize, Weight>::new();
    for (k, value) in vector {
        let mut add = |row, value: BigInt| {
            let weight = weights.entry(row).or_default();
            *(if k % form.parts() == 0 { &mut weight.re } else { &mut weight.im }) += value;
        };
        add(k / form.parts(), value.clone().big());
        form.centre().into_iter().for_each(|centre| add(centre, -value.clone().big()));
    }
    weights.retain(|_, weight| *weight != Weight::default());
    let (rows, mut weights): (Vec<_>, Vec<_>) = weights.into_iter().unzip();
    // A unit changes nothing, so turn the first weight to the right of the imaginary axis.
    while weights.first().is_some_and(|w| w.re.sign() != Sign::Plus || w.im.sign() == Sign::Minus) {
        weights.iter_mut().for_each(|w| *w = Weight { re: -&w.im, im: w.re.clone() });
    }
    Witness { rows, weights, ..Witness::default() }
}

/// A centred form favours witnesses that use its centre, so looks for a smaller one about others.
fn recentred(search: &Search, found: Witness) -> Witness {
    let (form, parts) = (search.form, search.form.parts());
    let longest = |w: &Witness| {
        w.weights.iter().map(|w| w.re.magnitude().max(w.im.magnitude())).max().cloned()
    };
    if form.centre().is_none() || !(3..=100).contains(&found.rows.len()) {
        return found;
    }
    let mut centres: Vec<_> = found.rows.iter().zip(&found.weights).collect();
    centres.sort_by_key(|(_, w)| std::cmp::Reverse(w.re.magnitude() + w.im.magnitude()));
    let nearby = |k: &usize| form.order() <= 100 || found.rows.contains(&(k / parts));
    let others = centres.iter().take(3).filter_map(|&(&centre, _)| {
        let form = &form.clone().centred(Some(centre));
        match (Search { form, ..*search }).propose((0..form.order()).filter(nearby).collect())? {
            Proposal::Fails(vector) => Some(witness(form, vector)),
            _ => None,
        }
    });
    others.chain([found.clone()]).min_by_key(|w| (w.rows.len(), longest(w))).unwrap_or(found)
}
