//! The rule that refutes a statement about a matrix: a vector on which its form has the wrong sign.

use exact::ball::{Ball, MAX_PRECISION};
use exact::matrix::{Fraction, Integer, bounded_list};
use exact::{Number, Rational, work};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::limit::MAX_WORK;
use super::{Form, Limit, MatrixStatement, add, mark};
use crate::{Account, Property, Rejection, Verdict, Weight, reject, require};

/// A vector u on some rows of a matrix or, with no weights, the row and column of one entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    #[serde(deserialize_with = "bounded_list")]
    pub rows: Vec<usize>,
    #[serde(deserialize_with = "bounded_list")]
    pub weights: Vec<Weight>,
    /// For `infdiv`, the power of the entries that is not positive semidefinite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub power: Option<Number>,
    /// The bits at which the form is enclosed. Without them it is computed exactly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<u32>,
}

/// The exact value at the witness of the statement's form, before any power: the tolerance is
/// included, and the sign is changed for `cnd` and `euclidean`.
pub fn quadratic_form(
    statement: &MatrixStatement,
    witness: &Witness,
) -> Result<Rational, Rejection> {
    let form = Form::new(statement).centred(None);
    Ok(exact_value(&form, &witness.vector(&form)?)?.rational())
}

fn exact_value(form: &Form, vector: &[(usize, Integer)]) -> Result<Fraction, Rejection> {
    let (rows, weights): (Vec<usize>, Vec<Integer>) = vector.iter().cloned().unzip();
    let doubled: Vec<Integer> = weights.iter().map(|weight| weight.clone().shift(1)).collect();
    let term = |(k, &i): (usize, &usize)| {
        let across = form.product(i, &rows[..k], &doubled)?;
        Ok((across + form.entry(i, i).times(&weights[k])).times(&weights[k]))
    };
    let terms: Result<Vec<_>, Rejection> = work::parallel(term, |term| {
        rows.par_iter().enumerate().with_min_len(32).map(term).collect()
    });
    terms?.into_iter().try_fold(Fraction::default(), add)
}

fn enclosed_value(
    form: &Form,
    vector: &[(usize, Integer)],
    power: &Rational,
    bits: u32,
) -> Result<Ball, Rejection> {
    let work = (vector.len() as u128 * (u128::from(bits) + 256)).pow(2);
    Limit::Precision.require(bits <= MAX_PRECISION && work <= MAX_WORK)?;
    let exponent = Ball::rational(power, bits);
    let weights: Vec<Ball> =
        vector.iter().map(|(_, w)| Ball::integer(w.clone().big(), bits)).collect();
    let row = |i: usize| {
        (0..=i).try_fold(Ball::from(0), |sum, j| {
            let mut entry = form.entry(vector[i].0, vector[j].0).ball(bits);
            if !power.is_one() && !entry.is_zero() {
                entry = entry.pow(&exponent).map_err(|failure| reject!("in a power, {failure}"))?;
            }
            Ok(sum + (entry * &weights[i] * &weights[j]).times_power_of_two((i != j).into()))
        })
    };
    let rows: Result<Vec<Ball>, Rejection> =
        work::parallel(row, |row| (0..vector.len()).into_par_iter().map(row).collect());
    Ok(rows?.into_iter().fold(Ball::from(0), |sum, row| sum + row))
}

impl Witness {
    /// The entries other than zero of u as a real vector on the rows of the form.
    fn vector(&self, form: &Form) -> Result<Vec<(usize, Integer)>, Rejection> {
        let parts = form.parts();
        mark(&self.rows, form.order() / parts)?;
        require!(self.rows.len() == self.weights.len(), "a witness needs one weight for each row");
        let real = self.weights.iter().all(|weight| weight.im.is_zero());
        require!(real || parts == 2, "a real matrix takes real weights");
        let all = self.rows.iter().zip(&self.weights);
        let all =
            all.flat_map(|(row, weight)| [(parts * row, &weight.re), (2 * row + 1, &weight.im)]);
        Ok(all
            .filter(|(_, part)| !part.is_zero())
            .map(|(k, part)| (k, part.clone().into()))
            .collect())
    }

    /// Premise: an entry has a fault, or the form is negative at u; for `pd`, not positive.
    /// Conclusion: the property fails. Side conditions: u is not zero; it sums to zero if the
    /// property is conditional; a power is positive, is for `infdiv` only, and has a precision.
    pub(super) fn check(&self, statement: &MatrixStatement) -> Result<Account, Rejection> {
        let list = |items: Vec<String>| match items.join(", ") {
            text if text.len() <= 400 => format!("({text})"),
            _ => format!("({} listed in the certificate)", items.len()),
        };
        if let ([i, j] | [i @ j], []) = (&self.rows[..], &self.weights[..]) {
            require!(
                *i.max(j) < statement.matrix.order(),
                "a row is named that the matrix does not have"
            );
            let fault =
                statement.fault(*i, *j).ok_or_else(|| reject!("the entry named is allowed"))?;
            let step = format!("Entry ({}, {}) {fault}.", i + 1, j + 1);
            return Ok(Account::new(Verdict::Refuted, vec![step]));
        }
        let form = Form::new(statement).centred(None);
        let vector = self.vector(&form)?;
        require!(!vector.is_empty(), "the witness is the zero vector");
        let total = |part: fn(&Weight) -> &BigInt| self.weights.iter().map(part).sum::<BigInt>();
        let balanced = total(|weight| &weight.re).is_zero() && total(|weight| &weight.im).is_zero();
        require!(balanced || !statement.is_conditional(), "the weights do not sum to 0");
        let power = self.power.as_ref().map_or(Rational::one(), |power| power.0.clone());
        require!(
            self.power.is_none() || statement.property == Property::Infdiv,
            "only infdiv is refuted by a power"
        );
        require!(power.is_positive(), "the power is not positive");
        let (value, shown) = if let Some(bits) = self.precision {
            (enclosed_value(&form, &vector, &power, bits)?, None)
        } else {
            require!(power.is_one(), "a power needs a precision");
            let value = exact_value(&form, &vector)?;
            let (top, bottom) = value.clone().parts();
            (
                value.clone().ball(64),
                (top.bits() + bottom.bits() <= 128).then(|| Number(value.rational())),
            )
        };
        let refutes =
            value.is_negative() || (value.is_zero() && statement.property == Property::Pd);
        require!(refutes, "the form at the witness is {value}, which refutes nothing");

        let mut steps = form.describe()[..1].to_vec();
        if !power.is_one() {
            steps.push(format!("Raise each entry of M to the power {power}."));
        }
        steps.push(format!(
            "The vector u with weights {} on rows {} {}has u* M u = {}.",
            list(self.weights.iter().map(Weight::to_string).collect()),
            list(self.rows.iter().map(|row| (row + 1).to_string()).collect()),
            if statement.is_conditional() { "sums to 0 and " } else { "" },
            shown.map_or_else(
                || format!("{value} (to the digits shown)"),
                |exact| exact.to_string()
            ),
        ));
        Ok(Account::new(Verdict::Refuted, steps))
    }
}
