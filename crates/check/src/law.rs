//! Statements about probability laws: their infinite divisibility, and the kernels that they give.

mod family;
mod masses;
mod moments;
mod triplet;

use std::fmt;

use exact::{Number, Rational, rational::lcm, work};
use num_bigint::BigInt;
use num_traits::One;
use serde::{Deserialize, Serialize};

pub use family::Family;
pub use masses::{MAX_ORDER, Masses};
pub use moments::Moments;
pub use triplet::{Atom, Form, Law};

use crate::{Account, Rejection, matrix::MatrixEvidence, reject, require};

/// The most bits of a list's common denominator, and of each numerator over it.
pub const MAX_BITS: u64 = 1 << 15;

/// Something that may be said of a law.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum LawStatement {
    /// Some law with these masses is infinitely divisible.
    Divisible(Masses),
    /// The masses have these Lévy weights at 1, 2, 3, ...
    Weights { masses: Masses, weights: Vec<Number> },
    /// Some law with these masses is the `degree`-fold convolution of a law.
    Root { masses: Masses, degree: u32 },
    /// The Hankel matrix of the cumulants from the second on is positive semidefinite.
    Hankel(Moments),
    /// The law is infinitely divisible, and its kernel is conditionally positive semidefinite.
    Kernel { law: Law, form: Form },
}

/// Evidence for or against a [`LawStatement`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LawEvidence {
    /// The Lévy weights, or the masses of a root over its first, at 1, 2, 3, ...
    Series(Vec<Number>),
    /// Evidence about the Hankel matrix, or about the Gaussian part of a triplet.
    Matrix(MatrixEvidence),
    /// The statement holds all that the rule needs.
    Evident,
}

impl LawStatement {
    pub(crate) fn check(&self, evidence: &LawEvidence) -> Result<Account, Rejection> {
        use LawEvidence::{Evident, Matrix, Series};
        match (self, evidence) {
            (Self::Divisible(masses), Series(weights)) => masses.check_divisible(weights),
            (Self::Weights { masses, weights }, Series(found)) => {
                masses.check_weights(weights, found)
            }
            (Self::Root { masses, degree }, Series(root)) => masses.check_root(*degree, root),
            (Self::Hankel(moments), Matrix(evidence)) => moments.check(evidence),
            (Self::Kernel { law, form }, Matrix(evidence)) => law.check(form, Some(evidence)),
            (Self::Kernel { law, form }, Evident) => law.check(form, None),
            _ => Err(reject!("the evidence is for another kind of statement about a law")),
        }
    }
}

/// The numerators over the least common denominator, and that denominator.
fn cleared(numbers: &[Number]) -> Result<(Vec<BigInt>, BigInt), Rejection> {
    let mut denominator = BigInt::one();
    for number in numbers {
        denominator = lcm(&denominator, number.denom());
        require!(denominator.bits() <= MAX_BITS, "a denominator is past the limit of 2^15 bits");
    }
    work::keep(denominator.bits() * numbers.len() as u64);
    let whole = |number: &Number| number.numer() * (&denominator / number.denom());
    let numerators: Vec<BigInt> = numbers.iter().map(whole).collect();
    let short = numerators.iter().all(|numerator| numerator.bits() <= MAX_BITS);
    require!(short, "a numerator is past the limit of 2^15 bits");
    Ok((numerators, denominator))
}

fn list(numbers: &[Number]) -> String {
    numbers.iter().map(|number| Rational::to_string(number)).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for LawStatement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Divisible(masses) => write!(f, "{masses} is infinitely divisible"),
            Self::Weights { masses, weights } => {
                write!(f, "{masses} has the Lévy weights {} at 1, 2, ...", list(weights))
            }
            Self::Root { masses, degree } => {
                write!(f, "{masses} is a {degree}-fold convolution power")
            }
            Self::Hankel(moments) => {
                write!(
                    f,
                    "{moments} pass the Hankel test, as those of infinitely divisible laws do"
                )
            }
            Self::Kernel { law, form } => {
                let cpd = "is conditionally positive semidefinite";
                match form {
                    Form::Stationary => write!(f, "psi(x-y) {cpd}, for the exponent psi of {law}"),
                    Form::Real => write!(f, "Re psi(x-y) {cpd}, for the exponent psi of {law}"),
                    Form::Additive(points) => write!(
                        f,
                        "kappa(x+y) {cpd} at coordinates in {points}, for the cumulant kappa of {law}"
                    ),
                }
            }
        }
    }
}
