//! Gram matrices of formulas, Lévy triplets and the Aitchison-Aitken kernel, in floating point.
//!
//! ```
//! use kernelcert::gram::{Kernel, Points, Steps};
//!
//! let kernel = Kernel::formula("exp(-r^2/s)", &["s=2"])?;
//! let points = Points::new(&[0.0, 0.0, 3.0, 4.0], 2)?;
//! let matrix = kernel.gram(points, None, Steps::default(), &Default::default())?.to_vec()?;
//! assert!((matrix[1] - (-12.5f64).exp()).abs() < 1e-20);
//! # Ok::<(), kernelcert::Error>(())
//! ```

mod categorical;
mod files;
mod write;

use std::sync::atomic::AtomicBool;

pub use ::gram::aa::Form;

use ::gram::Formula;
pub use ::gram::{Gram, Points};
pub use categorical::{Aa, NewLevels};
use check::{Binding, Expr};
pub use files::{Request, Source, Written};
pub use write::Format;

pub use crate::observations::{Categories, Declaration, Reading};
use crate::{Error, Result};

/// What is done to a kernel, in this order. The last two each make a CPD kernel PSD.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steps {
    /// Keep the real part alone.
    pub real: bool,
    /// Take exp(βK), for this β > 0.
    pub exp: Option<f64>,
    /// Centre on the mean of the columns' points, as kernel PCA does.
    pub centre: bool,
}

impl Steps {
    /// `matrix` gives the kernel's matrix at two sets, or at one and itself.
    fn apply<T: Copy>(
        self,
        (x, y): (T, Option<T>),
        matrix: impl Fn(T, Option<T>) -> Result<Gram, ::gram::Error>,
        stop: &AtomicBool,
    ) -> Result<Gram> {
        if let Some(beta) = self.exp.filter(|beta| !(beta.is_finite() && *beta > 0.0)) {
            return Err(Error::Input(format!("exp(beta K) needs a positive beta, not {beta}")));
        }
        let matrix = |x, y| matrix(x, y).map(|k| self.exp.into_iter().fold(k, Gram::exponential));
        let gram = matrix(x, y)?;
        if !self.centre {
            return Ok(gram);
        }
        let basis = y.map(|y| matrix(y, None)).transpose()?;
        Ok(gram.centred(basis.as_ref(), stop)?)
    }
}

/// The value of a constant formula, such as `3/4`.
pub fn number(text: &str) -> Result<f64> {
    constant(&syntax::formula(text)?)
}

fn constant(expr: &Expr) -> Result<f64> {
    crate::constant::rounded(expr).map_err(Error::Input)
}

/// A kernel on points with real coordinates.
pub enum Kernel {
    /// A formula, and the values of its parameters.
    Formula(Expr, Vec<(String, f64)>),
    /// The exponent ψ(x − y) of an infinitely divisible law, or its cumulant κ(x + y).
    Levy {
        law: ::levy::Law,
        additive: bool,
        /// Give a law on the line to every coordinate independently, and sum their kernels.
        each_coordinate: bool,
    },
}

impl Kernel {
    /// Reads a formula, and bindings such as `sigma=3/2`.
    pub fn formula(text: &str, bindings: &[impl AsRef<str>]) -> Result<Self> {
        let formula = syntax::formula(text)?;
        let mut values: Vec<(String, f64)> = Vec::new();
        for binding in bindings {
            let (name, binding) = syntax::binding(binding.as_ref())?;
            let fault = |cause: &str| Err(Error::Input(format!("`{name}` {cause}")));
            match binding {
                _ if values.iter().any(|(other, _)| *other == name) => {
                    return fault("is bound twice");
                }
                _ if !formula.any(&|part| matches!(part, Expr::Parameter(p) if *p == name)) => {
                    return fault("is not in the formula");
                }
                Binding::Range(_) => return fault("needs one value here, not a range"),
                Binding::Value(value) => values.push((name, constant(&value)?)),
            }
        }
        Ok(Self::Formula(formula, values))
    }

    /// Prepares the matrix whose rows are `x` and whose columns are `y`, or `x` again.
    pub fn gram(
        &self,
        x: Points,
        y: Option<Points>,
        steps: Steps,
        stop: &AtomicBool,
    ) -> Result<Gram> {
        let formula = match self {
            Self::Formula(expr, values) => {
                let values: Vec<_> = values.iter().map(|(name, v)| (name.as_str(), *v)).collect();
                Formula::compile(expr, x.dimension(), &values)?
            }
            Self::Levy { law, additive, each_coordinate } => {
                let form = match (additive, steps.real) {
                    (true, _) => ::levy::Form::Additive,
                    (false, true) => ::levy::Form::Real,
                    (false, false) => ::levy::Form::Stationary,
                };
                Formula::of_law(
                    law,
                    form,
                    *each_coordinate,
                    &Vec::from_iter([x].into_iter().chain(y)),
                )?
            }
        };
        let formula = if steps.real { formula.real_part() } else { formula };
        steps.apply((x, y), |x, y| formula.gram(x, y), stop)
    }
}

/// What the user should know of a matrix that has been computed.
pub fn warning(gram: &Gram) -> Option<&'static str> {
    if gram.is_inaccurate() {
        return Some(
            "the quadrature of the Lévy measure fell short of 9 digits at some arguments; \
             the errors that `levy` gives show where",
        );
    }
    gram.has_underflowed().then_some(
        "some entries are too small for a double, and were rounded to 0 or near it; \
         the form `log` keeps them",
    )
}
