//! From a real stationary kernel on the line, given as a formula, back to its triplet.

use std::fmt;

use ::levy::{
    Estimate,
    inverse::{Obstacle, Recovered},
};
use check::{Expr, Function, Operator};
use serde_json::json;

use super::formula::Node;
use crate::{Error, Result, constant::vector};

/// The round-trip error up to which a recovery counts as done.
const ROUND_TRIP_TOLERANCE: f64 = 1e-6;

/// The triplet of a kernel, as far as floating point finds it.
pub struct Inversion {
    pub recovered: Recovered,
    /// The density of ν at some jumps.
    pub density: Vec<(f64, Estimate)>,
    /// Why the triplet is not valid, or else the relative error of the kernel that it gives back.
    pub round_trip: Result<f64, Obstacle>,
}

/// Finds A and the atoms of a formula in `r` or `x-y`.
pub(crate) fn recover(formula: &Expr) -> Result<Recovered, String> {
    let difference = |a, b| Expr::binary(Operator::Sub, a, b);
    let profile = formula.replace(&|part| match part {
        Expr::R => Some(Expr::Call(Function::Abs, vec![Expr::R])),
        _ if *part == difference(Expr::X, Expr::Y) => Some(Expr::R),
        _ if *part == difference(Expr::Y, Expr::X) => Some(Expr::Neg(Expr::R.into())),
        _ => None,
    });
    let node = Node::compile(&profile)?;
    Recovered::new(move |t| node.at(t)).map_err(|why| why.to_string())
}

/// Refuses a jump at which the density is not computed.
pub(crate) fn require_jump(r: f64) -> Result<(), String> {
    match (1e-30..=1e30).contains(&r.abs()) {
        true => Ok(()),
        false => Err("a jump must have a size from 1e-30 to 1e30".into()),
    }
}

/// Recovers the triplet of a kernel, and gives ν's density at the jumps `at`, or at a usual few.
pub fn invert(formula: &str, at: &[String]) -> Result<Inversion> {
    let recovered = recover(&syntax::formula(formula)?).map_err(Error::Input)?;
    let mut jumps = at.iter().map(|text| vector(text)).collect::<Result<Vec<_>, _>>()?.concat();
    jumps.iter().copied().try_for_each(require_jump).map_err(Error::Input)?;
    if jumps.is_empty() {
        jumps = vec![0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];
    }
    jumps.retain(|_| recovered.gaussian.is_finite());
    let density = jumps.into_iter().map(|r| (r, recovered.density(r))).collect();
    let round_trip = match recovered.obstacle() {
        Some(obstacle) => Err(obstacle),
        None => Ok(recovered.round_trip().unwrap_or(f64::INFINITY)),
    };
    Ok(Inversion { recovered, density, round_trip })
}

impl Inversion {
    /// Whether a valid triplet gives the kernel back.
    pub fn is_recovered(&self) -> bool {
        self.round_trip.is_ok_and(|error| error <= ROUND_TRIP_TOLERANCE)
    }

    /// The object that `kernelcert levy --invert --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let Recovered { constant, gaussian, atoms, .. } = &self.recovered;
        let atom = |(at, mass): &(f64, f64)| json!({ "at": at, "mass": mass });
        let sample =
            |(r, at): &(f64, Estimate)| json!({ "r": r, "value": at.value.re, "error": at.error });
        let negative = match self.round_trip {
            Err(Obstacle::NegativeDensity { low, high, .. }) => Some([low, high]),
            Err(Obstacle::NegativeAtom { at, .. }) => Some([at, at]),
            _ => None,
        };
        json!({
            "recovered": self.is_recovered(),
            "constant": constant + 0.0,
            "gaussian": gaussian,
            "atoms": Vec::from_iter(atoms.iter().map(atom)),
            "density": Vec::from_iter(self.density.iter().map(sample)),
            "round_trip_error": self.round_trip.ok(),
            "obstacle": self.round_trip.err().map(|obstacle| obstacle.to_string()),
            "negative_on": negative,
        })
    }
}

impl fmt::Display for Inversion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Recovered { constant, gaussian, atoms, .. } = &self.recovered;
        let digits = |x: f64| Estimate::new(x, 0.0, 1e-10 * x.abs());
        match self.round_trip {
            Ok(error) if self.is_recovered() => {
                writeln!(
                    f,
                    "The triplet below gives the kernel back to {error:.1e}, for r from 0.01 to 100."
                )
            }
            Ok(error) => {
                writeln!(f, "No triplet was recovered: the round trip is off by {error:.1e}.")
            }
            Err(obstacle) => writeln!(
                f,
                "The kernel has no valid triplet, by this estimate: {obstacle}.\n\
                 For a certificate, ask `kernelcert kernel FORMULA --on R --is cpd`."
            ),
        }?;
        if !gaussian.is_finite() {
            return Ok(());
        }
        writeln!(f, "value at 0: {}\nA: {}", digits(*constant), digits(*gaussian))?;
        for &(at, mass) in atoms {
            writeln!(f, "atoms at ±{}: mass {} each", digits(at), digits(mass))?;
        }
        writeln!(f, "density of nu at ±r:")?;
        self.density.iter().try_for_each(|(r, value)| {
            let shown =
                if value.value.re.abs() <= value.error { "0".into() } else { value.to_string() };
            writeln!(f, "  {r:<8} {shown:<22} (error about {:.1e})", value.error)
        })
    }
}
