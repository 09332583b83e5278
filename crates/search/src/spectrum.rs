//! Finds a precision at which the checker can decide a kernel of the Hamming distance.

use check::spectrum::{MAX_BASE, SpectrumEvidence, divide_out};
use check::{Evidence, Expr, KernelStatement, Property, Rejection, Theorem};
use exact::{Number, ball::MAX_PRECISION, rational::integer};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

/// A statement about every n is put to the test in the dimensions up to this.
const MOST_DIMENSIONS: usize = 32;

/// Decides a kernel on `{0..c-1}^n` that depends only on the Hamming distance, or gives `None`:
/// at once if the kernel is of another kind. A statement about every n is only ever refuted.
pub fn decide(statement: &KernelStatement) -> Option<Theorem> {
    attempt(statement).ok()
}

/// Like [`decide`], with the reason that the spectrum gave no theorem.
pub fn attempt(statement: &KernelStatement) -> Result<Theorem, Rejection> {
    let Some(n) = statement.domain.coordinates else {
        let first = decide_in(statement, 1, 256);
        return (2..=MOST_DIMENSIONS)
            .fold(first, |found, n| found.or_else(|_| decide_in(statement, n, 256)));
    };
    decide_in(statement, n, MAX_PRECISION)
}

fn decide_in(
    statement: &KernelStatement,
    dimension: usize,
    most_bits: u32,
) -> Result<Theorem, Rejection> {
    // An eigenvalue is a sum of c^n values, and the error grows with it.
    let lost = dimension as f64 * (statement.domain.levels(0).unwrap_or(1) as f64).log2();
    let mut precision = (lost as u32 + 64).next_multiple_of(64).min(most_bits);
    // Exact values cost what their lengths do, whatever the precision that lets them stay exact.
    let mut may_leap = !statement.formula.any(&may_be_irrational);
    let attempt = |precision| {
        let mut evidence = SpectrumEvidence { dimension, precision, base: Vec::new() };
        if statement.property == Property::Infdiv {
            evidence.base = base(statement, &evidence).unwrap_or_default();
        }
        crate::offer(statement, Evidence::Spectrum(evidence))
    };
    loop {
        match attempt(precision) {
            Err(why) if precision < most_bits && why.is_imprecise() => {}
            last => return last,
        }
        if std::mem::take(&mut may_leap)
            && let Ok(theorem) = attempt(most_bits)
        {
            return Ok(theorem);
        }
        precision = (2 * precision).min(most_bits);
    }
}

fn may_be_irrational(part: &Expr) -> bool {
    use check::Function::{Abs, Dot, Hamming, Max, Min, Norm1, Prod, Sum};
    match part {
        Expr::Call(function, _) => {
            ![Abs, Dot, Hamming, Max, Min, Norm1, Prod, Sum].contains(function)
        }
        _ => *part == Expr::Pi,
    }
}

/// Coprime integers of whose powers the kernel's values are products, if there are few.
fn base(statement: &KernelStatement, evidence: &SpectrumEvidence) -> Option<Vec<Number>> {
    let most = (1 << 26) / (evidence.dimension + 64).pow(2);
    let mut base: Vec<BigInt> = Vec::new();
    for value in evidence.profile(statement).ok()? {
        let value = value.as_rational().filter(|value| value.is_positive())?;
        let mut pending = vec![value.numer().clone(), value.denom().clone()];
        while let Some(mut rest) = pending.pop() {
            base.iter().for_each(|factor| _ = divide_out(&mut rest, factor));
            if rest.is_one() {
                continue;
            }
            match base.iter().position(|factor| !factor.gcd(&rest).is_one()) {
                None => base.push(rest),
                Some(at) => {
                    let factor = base.swap_remove(at);
                    let common = factor.gcd(&rest);
                    pending.extend([factor / &common, rest / &common, common]);
                }
            }
        }
        if base.len() > most.clamp(4, MAX_BASE) {
            return None;
        }
    }
    base.sort();
    Some(base.into_iter().map(|factor| integer(factor).into()).collect())
}
