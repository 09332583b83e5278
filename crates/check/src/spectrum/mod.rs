//! Decides a kernel of the Hamming distance by its spectrum, with no matrix.
//!
//! The Gram matrix of φ(hamming(x,y)) on {0..c-1}^n has the eigenvalues θ_0, …, θ_n, the Krawtchouk
//! transform of φ. The constant vectors are the eigenspace of θ_0.

mod krawtchouk;
mod profile;

use std::cmp::Ordering;

use exact::{Number, ball::MAX_PRECISION, rational::integer, work};
pub(crate) use krawtchouk::{Spectrum, limit};
use num_bigint::BigInt;
use num_traits::{One, Zero};
pub(crate) use profile::profile;
use serde::{Deserialize, Serialize};

use crate::evaluate::{Evaluator, Real, Value};
use crate::{Account, Binding, Domain, Function, KernelStatement, Property, Set, Verdict};
use crate::{Rejection, reject, require};

pub(crate) const DELSARTE: &str =
    "Delsarte: the eigenvalues of the Hamming scheme are the Krawtchouk polynomials";
pub(crate) const SCHOENBERG: &str =
    "Schoenberg: K > 0 is infinitely divisible exactly when log K is cpd";
const HORN: &str = "Horn: in an infinitely divisible kernel, K(x,y) > 0 is a transitive relation";

/// The most integers in a base.
pub const MAX_BASE: usize = 256;

/// How the checker is to compute a spectrum. The verdict comes out of the computation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpectrumEvidence {
    /// The n at which the spectrum is taken. A statement about every n can only be refuted.
    pub dimension: usize,
    /// The bits of the enclosures.
    pub precision: u32,
    /// For `infdiv`: integers of whose powers each value is a product. They show which eigenvalues
    /// of the logarithm are exactly 0, as no enclosure can.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub base: Vec<Number>,
}

/// The count of levels of a whole cube.
pub(crate) fn levels(domain: &Domain) -> Result<usize, Rejection> {
    match domain.set {
        Set::Cube(levels) if !domain.nonzero => Ok(levels),
        _ => Err(reject!("a spectrum needs a whole cube, such as {{0,1}}^8, not {domain}")),
    }
}

/// Rejects this many values of the formula, if they are too much work. They get more room than a
/// counterexample's, since a high precision here mostly serves to keep long rationals exact.
pub(crate) fn afford(
    statement: &KernelStatement,
    precision: u32,
    count: usize,
) -> Result<(), Rejection> {
    crate::counterexample::afford(statement, precision / 4, count)
}

impl SpectrumEvidence {
    /// The kernel's values at the distances 0 to `dimension`.
    pub fn profile(&self, statement: &KernelStatement) -> Result<Vec<Real>, Rejection> {
        let (n, levels) = (self.dimension, levels(&statement.domain)?);
        Domain { coordinates: Some(n), ..statement.domain.clone() }.validate()?;
        require!(statement.domain.coordinates.is_none_or(|own| own == n), "the dimension differs");
        require!(self.precision <= MAX_PRECISION, "the precision is past the limit");
        limit(1, n, levels, self.precision.into())?;
        afford(statement, self.precision, n + 1)?;
        let mut evaluator = Evaluator::new(self.precision);
        for (name, binding) in &statement.bindings {
            let Binding::Value(value) = binding else {
                return Err(reject!("a spectrum needs one value of `{name}`, not a range"));
            };
            evaluator.bind(name, value).map_err(|why| reject!("for `{name}` {why}").after(why))?;
        }
        profile(&statement.formula, &evaluator, n, levels)
    }

    /// Premise: the kernel is a real function of the Hamming distance on a whole cube.
    /// Conclusion: it is `psd` exactly if every θ_k ≥ 0, `pd` if every θ_k > 0, `cpd` (`cnd`) if
    /// θ_k ≥ 0 (≤ 0) for k ≥ 1, and, if positive, `infdiv` exactly if its logarithm is `cpd`.
    /// Source: Delsarte, for the spectrum; Schoenberg, for the logarithm.
    pub(crate) fn check(&self, statement: &KernelStatement) -> Result<Account, Rejection> {
        let (n, levels) = (self.dimension, levels(&statement.domain)?);
        let values = self.profile(statement)?;
        let infdiv = statement.property == Property::Infdiv;
        require!(infdiv || self.base.is_empty(), "only `infdiv` takes a base");
        let listed = shown(n).map(|j| format!("phi({j}) = {}", Value::from(values[j].clone())));
        let first = format!(
            "For n = {n} the kernel is a function phi of the Hamming distance, with {}.",
            listed.collect::<Vec<_>>().join(", ")
        );
        let mut account = Account::new(Verdict::Proved, vec![first]);
        if !infdiv {
            let spectrum = Spectrum::of(&values, levels, self.precision)?;
            self.judge(statement.property, levels, &spectrum, &mut account)?;
        } else if !settle_by_signs(&values, &mut account)? {
            let spectrum = self.of_logarithm(&values, levels)?;
            account.cites.insert(SCHOENBERG);
            account.steps.push(
                "Every value is positive, so the kernel is infinitely divisible exactly if log phi \
                 is conditionally positive semidefinite. The next steps are about log phi."
                    .into(),
            );

            self.judge(Property::Cpd, levels, &spectrum, &mut account)?;
        }
        let every_n = statement.domain.coordinates.is_none();
        require!(!every_n || account.verdict == Verdict::Refuted, "one n does not prove every n");
        Ok(account)
    }

    /// Compares the signs of the eigenvalues with those that the property allows.
    fn judge(
        &self,
        property: Property,
        levels: usize,
        spectrum: &Spectrum,
        account: &mut Account,
    ) -> Result<(), Rejection> {
        let (n, sign) = (self.dimension, |k| spectrum.sign(k));
        let (first, allowed, wanted): (_, fn(Ordering) -> bool, _) = match property {
            Property::Psd => (0, Ordering::is_ge, ">= 0"),
            Property::Pd => (0, Ordering::is_gt, "> 0"),
            Property::Cnd => (1, Ordering::is_le, "<= 0"),
            _ => (1, Ordering::is_ge, ">= 0"),
        };
        let line = |k| spectrum.describe(k, levels);
        account.cites.insert(DELSARTE);
        account.steps.push(format!(
            "The eigenvalues of the Gram matrix on all {levels}^{n} points are the Krawtchouk \
             transform theta_0, ..., theta_{n}; theta_0 belongs to the constant vectors:\n{}",
            shown(n).map(line).collect::<Vec<_>>().join("\n")
        ));
        let needs = format!("It is {} exactly if theta_k {wanted}", property.in_words());
        if let Some(k) = (first..=n).find(|&k| sign(k).is_some_and(|sign| !allowed(sign))) {
            account.verdict = Verdict::Refuted;
            account.steps.push(format!("{needs} for k = {first} to {n}. But {}.", line(k)));
        } else if let Some(k) = (first..=n).find(|&k| sign(k).is_none()) {
            return Err(
                reject!("the sign of eigenvalue {k} is not known at this precision").imprecise()
            );
        } else {
            let count = (first..=n).filter(|&k| sign(k) == Some(Ordering::Equal)).count();
            let zeros =
                if count == 0 { String::new() } else { format!(", and {count} of them are 0") };
            account.steps.push(format!("{needs} for k = {first} to {n}. That holds{zeros}."));
        }
        Ok(())
    }

    /// The spectrum of log φ, for positive values. Side condition: if there is a base, each value is
    /// a product of its powers. It need not be coprime.
    fn of_logarithm(&self, values: &[Real], levels: usize) -> Result<Spectrum, Rejection> {
        let log = |value: &Real| {
            let log = value.apply(Function::Log, self.precision);
            log.map_err(|why| reject!("in a logarithm {why}").after(why))
        };
        if self.base.is_empty() {
            let logs: Vec<_> = values.iter().map(log).collect::<Result<_, _>>()?;
            return Spectrum::of(&logs, levels, self.precision);
        }
        require!(self.base.len() <= MAX_BASE, "the base is past the limit of {MAX_BASE} integers");
        limit(self.base.len(), self.dimension.max(64), levels, 0)?;

        let split = |value: &Real| value.as_rational().map(|value| value.clone().into_raw());
        let rests: Option<Vec<_>> = values.iter().map(split).collect();
        let mut rests = rests.ok_or_else(|| reject!("a base needs rational values"))?;
        let mut parts = Vec::new();
        for factor in &self.base {
            require!(factor.is_integer() && **factor > integer(1), "a base holds integers above 1");
            let exponents = rests.iter_mut().map(|(top, bottom)| {
                BigInt::from(divide_out(top, factor.numer()) - divide_out(bottom, factor.numer()))
            });
            let log = log(&Real::Rational(factor.0.clone()))?.ball(self.precision);
            parts.push((log, exponents.collect()));
        }
        let whole = rests.iter().all(|(top, bottom)| top.is_one() && bottom.is_one());
        require!(whole, "a value is not a product of powers of the base");
        Spectrum::of_combination(parts, self.dimension, levels, self.precision)
    }
}

/// Divides a positive integer by `factor` as often as it goes, and says how often.
pub fn divide_out(value: &mut BigInt, factor: &BigInt) -> i64 {
    work::divide(2 * value.bits(), 2 * factor.bits());
    if !(&*value % factor).is_zero() {
        return 0;
    }
    *value /= factor;
    let mut count = 1 + 2 * divide_out(value, &(factor * factor));
    if (&*value % factor).is_zero() {
        *value /= factor;
        count += 1;
    }
    count
}

/// Settles `infdiv` and returns true, unless every value is positive.
fn settle_by_signs(values: &[Real], account: &mut Account) -> Result<bool, Rejection> {
    let signs: Option<Vec<_>> = values.iter().map(Real::sign).collect();
    let signs = signs.ok_or_else(|| reject!("the sign of a value is not known").imprecise())?;
    let Some(j) = (0..signs.len()).min_by_key(|&j| signs[j]).filter(|&j| signs[j].is_le()) else {
        return Ok(false);
    };
    let (verdict, why) = if signs[j].is_lt() {
        (Verdict::Refuted, format!("phi({j}) is negative."))
    } else if signs[1..].iter().all(|sign| sign.is_eq()) {
        (Verdict::Proved, "Every power is a multiple >= 0 of the identity matrix.".into())
    } else {
        require!(signs[1].is_gt(), "a spectrum does not decide `infdiv` when phi(1) = 0");
        account.cites.insert(HORN);
        (Verdict::Refuted, format!("Neighbours join all points and phi(1) > 0, yet phi({j}) = 0."))
    };
    account.verdict = verdict;
    account.steps.push(why);
    Ok(true)
}

/// The indices that an account lists: all of a few, or the first four and the last.
pub(crate) fn shown(n: usize) -> impl Iterator<Item = usize> {
    (0..=n).filter(move |&k| n <= 8 || k < 4 || k == n)
}
