//! The values of a law at arguments that a user wrote.

use std::fmt;

use ::levy::{Estimate, Form, LevyError};
use rayon::prelude::*;
use serde_json::json;

use super::Model;
use crate::constant::{has_long_number, vector};
use crate::{Error, Result};

/// A value to compute. Points are numbers or constant formulas between commas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// ψ(t).
    Exponent(String),
    /// κ(s).
    Cumulant(String),
    /// A kernel at the points x and y.
    Kernel(Form, String, String),
}

/// The answer to a [`Request`].
#[derive(Clone, Debug)]
pub struct Value {
    pub request: Request,
    /// The value, or why it is out of reach.
    pub estimate: Result<Estimate, LevyError>,
    /// Whether the error estimate meets the tolerance.
    pub accurate: bool,
}

/// Answers in the order asked.
#[derive(Clone, Debug)]
pub struct Values(pub Vec<Value>);

impl Model {
    /// Computes each value. An infinite cumulant is an error.
    pub fn values(&self, requests: &[Request], tolerance: f64) -> Result<Values> {
        let value = |request| self.value(request, tolerance);
        let all: Vec<Result<Value>> = match requests.len() {
            ..16 => requests.iter().map(value).collect(),
            _ => requests.par_iter().map(value).collect(),
        };
        all.into_iter().collect::<Result<_>>().map(Values)
    }

    fn value(&self, request: &Request, tolerance: f64) -> Result<Value> {
        let (form, x, y) = match request {
            Request::Exponent(t) => (Form::Stationary, t, None),
            Request::Cumulant(s) => (Form::Additive, s, None),
            Request::Kernel(form, x, y) => (*form, x, Some(y)),
        };
        let is_long =
            || self.has_long_number || has_long_number(x) || y.is_some_and(|y| has_long_number(y));
        let x = vector(x)?;
        let y = y.map_or(Ok(vec![0.0; x.len()]), |y| vector(y))?;
        let at = |factor: f64| {
            let scaled = |point: &[f64]| point.iter().map(|c| c * factor).collect::<Vec<_>>();
            self.law.kernel(form, &scaled(&x), &scaled(&y))
        };
        // Within rounding of the domain's edge counts as on it, which long numbers may belie.
        let straddles_edge = || {
            let is_infinite = |factor| at(factor) == Err(LevyError::Infinite);
            is_infinite(1.0 + 1e-14) && !is_infinite(1.0 - 1e-14)
        };
        let estimate = match at(1.0) {
            _ if form == Form::Additive && straddles_edge() && is_long() => {
                Err(LevyError::NearEdge)
            }
            Err(why) if !why.is_out_of_reach() => {
                return Err(Error::Input(format!("{request}: {why}")));
            }
            estimate => estimate,
        };
        let sign = if form == Form::Additive { 1.0 } else { -1.0 };
        let norm = x.iter().zip(&y).fold(0.0, |norm, (x, y)| (x + sign * y).hypot(norm));
        let accurate = estimate.as_ref().is_ok_and(|value| value.is_accurate(norm, tolerance));
        Ok(Value { request: request.clone(), estimate, accurate })
    }
}

impl Values {
    /// Whether every value meets the tolerance.
    pub fn are_accurate(&self) -> bool {
        self.0.iter().all(|value| value.accurate)
    }

    /// The object that `kernelcert levy --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let value = |Value { request, estimate, accurate }: &Value| match estimate {
            Ok(Estimate { value, error }) => json!({
                "of": request.to_string(), "re": value.re + 0.0, "im": value.im + 0.0,
                "error": error.min(f64::MAX), "accurate": accurate,
            }),
            Err(why) => json!({
                "of": request.to_string(), "re": null, "im": null, "error": null,
                "accurate": false, "reason": why.to_string(),
            }),
        };
        serde_json::Map::from_iter([("values".into(), self.0.iter().map(value).collect())]).into()
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exponent(t) => write!(f, "psi({t})"),
            Self::Cumulant(s) => write!(f, "kappa({s})"),
            Self::Kernel(Form::Stationary, x, y) => write!(f, "psi(({x}) - ({y}))"),
            Self::Kernel(Form::Real, x, y) => write!(f, "Re psi(({x}) - ({y}))"),
            Self::Kernel(Form::Additive, x, y) => write!(f, "kappa(({x}) + ({y}))"),
        }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Value { request, estimate, accurate }| match estimate {
            Ok(value) => {
                let short = if *accurate { "" } else { ": the wanted accuracy was not reached" };
                writeln!(f, "{request} = {value}  (error about {:.1e}{short})", value.error)
            }
            Err(why) => writeln!(f, "{request}: {why}"),
        })
    }
}
