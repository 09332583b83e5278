//! Brackets the least tolerance that mends a matrix, and so its least eigenvalue.
//!
//! Floating point only says where to look: each end is a theorem. The tolerances tried are the
//! decimals of two significant digits, numbered in order by a [`Step`].

use check::matrix::{Form, MatrixStatement, Witness, quadratic_form};
use check::{Statement, Theorem, Verdict};
use exact::Rational;
use exact::rational::integer;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use search::matrix::{Progress, decide_with, least_eigenvalue};

use super::answer::{refuted_by, witness_of};

/// Step 0 is 1.0, step 1 is 1.1, step 90 is 10, and step -1 is 0.99.
type Step = i64;
const STEPS_PER_DECADE: Step = 90;

/// Up to this order a matrix is quickly decided however near to singular it is.
pub(super) const SMALL_ORDER: usize = 150;
/// The most tolerances that are tried.
const MAX_TRIALS: usize = 64;
/// The same for a large matrix.
const FEW_TRIALS: usize = 6;
/// This far below what floats resolve, each trial needs thousands of bits. Unless the matrix is
/// tiny, the first tolerance that is enough is kept.
const DEEP: Step = 45 * STEPS_PER_DECADE;
const TINY_ORDER: usize = 12;
/// The longest move from one tolerance to the next, which is some 6,000 decades.
const MAX_STRIDE: Step = 1 << 19;

/// The question, settled at another tolerance.
#[derive(Clone, Debug)]
pub struct Bound {
    pub tolerance: Rational,
    pub theorem: Theorem,
}

/// The greatest tolerance found to be too little, and the least found to be enough.
#[derive(Default)]
pub(super) struct Bracket {
    pub too_little: Option<Bound>,
    pub enough: Option<Bound>,
}

fn value(step: Step) -> Rational {
    let tens = step.div_euclid(STEPS_PER_DECADE) - 1;
    integer(10 + step.rem_euclid(STEPS_PER_DECADE)) * integer(10).pow(tens as i32)
}

/// The last step that is less than a positive number.
fn step_below(number: &Rational) -> Step {
    let bits = number.numer().bits() as f64 - number.denom().bits() as f64;
    let decade = (bits * std::f64::consts::LOG10_2) as Step - 2;
    let decade = (decade..).find(|decade| value((decade + 1) * STEPS_PER_DECADE) >= *number);
    let first = decade.unwrap_or(0) * STEPS_PER_DECADE;
    let leading = (number / value(first) * integer(10)).ceil().to_integer();
    first + leading.to_i64().unwrap_or(11) - 11
}

/// [`step_below`], if the number is positive.
fn step_of(number: &Rational) -> Option<Step> {
    number.is_positive().then(|| step_below(number))
}

/// A number that is a step or its negative, written as in `-1.5e-400`.
pub(super) fn scientific(number: &Rational) -> Option<String> {
    let (size, sign) = (number.abs(), if number.is_negative() { "-" } else { "" });
    let step =
        size.is_positive().then(|| step_below(&size) + 1).filter(|&step| value(step) == size)?;
    let (tens, digits) =
        (step.div_euclid(STEPS_PER_DECADE), 10 + step.rem_euclid(STEPS_PER_DECADE));
    Some(format!("{sign}{}e{tens}", digits as f64 / 10.0))
}

/// The question at the least tolerance of two digits that is no less than a positive `least`.
pub(super) fn at_least(
    statement: &MatrixStatement,
    least: &Rational,
    progress: Progress,
) -> Option<Bound> {
    settle(statement, step_below(least) + 1, progress)
}

fn settle(statement: &MatrixStatement, step: Step, progress: Progress) -> Option<Bound> {
    let tolerance = value(step);
    let theorem = decide_with(&statement.clone().with_tolerance(tolerance.clone()), progress)?;
    Some(Bound { tolerance, theorem })
}

/// The last step that a witness refutes, by its Rayleigh quotient.
fn reach(statement: &MatrixStatement, witness: &Witness) -> Option<(Step, Bound)> {
    let plain = statement.clone().with_tolerance(integer(0));
    let length: BigInt = witness.weights.iter().map(|w| &w.re * &w.re + &w.im * &w.im).sum();
    let form = quadratic_form(&plain, witness).ok().filter(Signed::is_negative)?;
    let step = step_below(&(-form / length));
    let theorem = refuted_by(Statement::Matrix(plain.with_tolerance(value(step))), witness)?;
    Some((step, Bound { tolerance: value(step), theorem }))
}

/// About the largest entry of the statement's form, from its diagonal and first row.
pub(super) fn scale(statement: &MatrixStatement) -> Rational {
    let form = Form::new(statement).centred(None);
    let sizes = (0..form.order()).flat_map(|i| [form.entry(i, i), form.entry(i, 0)]);
    sizes.map(|entry| entry.rational().abs()).max().unwrap_or_default()
}

/// Where to look for the tolerance, and how hard.
struct Plan {
    first: Step,
    /// The first move away from there. Each is `growth` times the one before.
    stride: Step,
    growth: Step,
    /// No tolerance up to this is tried.
    floor: Step,
    /// Once a tolerance is enough, no more than this many are tried.
    trials: usize,
}

impl Plan {
    /// `known` is a step that is too little.
    fn new(statement: &MatrixStatement, known: Option<Step>, noise: Step) -> Self {
        let order = statement.matrix.order();
        let estimate = -least_eigenvalue(&statement.clone().with_tolerance(integer(0)));
        let estimate = Rational::from_float(estimate).and_then(|estimate| step_of(&estimate));
        let start = estimate
            .filter(|&estimate| estimate > noise)
            .map(|step| known.map_or(step, |known| known.max(step)));
        let near = |start: Step| Self {
            first: start + 1,
            stride: 1,
            growth: 2,
            floor: Step::MIN,
            trials: MAX_TRIALS,
        };
        match (start, known) {
            _ if order > SMALL_ORDER => Self {
                growth: 8,
                floor: noise,
                trials: FEW_TRIALS,
                ..near(start.or(known).unwrap_or(noise).max(noise))
            },
            (Some(start), _) => near(start),
            // A witness is seldom far from the worst direction.
            (None, known) => {
                let known = known.unwrap_or(noise);
                let is_deep = known < noise - DEEP && order > TINY_ORDER;
                let trials = if is_deep { 1 } else { MAX_TRIALS };
                Self { stride: STEPS_PER_DECADE, trials, ..near(known + STEPS_PER_DECADE) }
            }
        }
    }
}

/// Brackets the tolerance that a statement needs, given a witness with a negative form.
pub(super) fn find(statement: &MatrixStatement, witness: &Witness, progress: Progress) -> Bracket {
    let mut low = reach(statement, witness);
    let mut high: Option<(Step, Bound)> = None;
    let settle = |step| settle(statement, step, &|_, done| progress("bracketing", done));
    let known = low.as_ref().map(|(step, _)| *step).max(step_of(&statement.tolerance));
    // Below this, floating point tells nothing, and a large matrix is slow to decide.
    let order = statement.matrix.order();
    let noise = step_of(&(scale(statement) * integer(order) / integer(10).pow(14))).unwrap_or(0);
    // Most often only rounding to doubles is at fault, which one trial shows sooner than an estimate.
    if order > SMALL_ORDER
        && known <= Some(noise)
        && let Some(enough) = settle(noise + 1)
        && enough.theorem.verdict() == Verdict::Proved
    {
        return Bracket { too_little: low.map(|(_, bound)| bound), enough: Some(enough) };
    }
    progress("estimating the least eigenvalue", 0.0);
    let plan = Plan::new(statement, known, noise);
    let Plan { first: mut next, mut stride, growth, floor, trials } = plan;
    for trial in 1..=MAX_TRIALS {
        let Some(bound) = settle(next) else { break };
        match (bound.theorem.verdict(), witness_of(&bound.theorem)) {
            (Verdict::Refuted, Some(witness)) => {
                let further = reach(statement, witness).filter(|(step, _)| *step > next);
                low = further.or(Some((next, bound)));
            }
            _ => high = Some((next, bound)),
        }
        next = match (&low, &high) {
            (Some((low, _)), None) => low + stride,
            (Some((low, _)), Some((high, _))) => (high - stride).max((low + high).div_euclid(2)),
            (None, _) => next - stride,
        };
        stride = (stride * growth).min(MAX_STRIDE);
        let is_tight = low.as_ref().is_some_and(|(low, _)| next <= *low) || next <= floor;
        if is_tight || (trial >= trials && high.is_some()) {
            break;
        }
    }
    Bracket { too_little: low.map(|(_, bound)| bound), enough: high.map(|(_, bound)| bound) }
}
