//! Infinitely divisible laws, the operations that keep them so, and their kernels.

use crate::{
    Estimate, Family, Jumps, LevyError, Triplet,
    error::ensure,
    special::{norm, project},
};

/// An infinitely divisible law.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Law {
    Named(Family),
    Triplet(Triplet),
    /// The sum of independent terms. See [`Law::sum`].
    #[non_exhaustive]
    Sum {
        terms: Vec<Law>,
    },
    /// The image under a matrix, held by its columns. See [`Law::mapped`].
    #[non_exhaustive]
    Mapped {
        law: Box<Law>,
        columns: Vec<Vec<f64>>,
    },
    /// A convolution power. See [`Law::power`].
    #[non_exhaustive]
    Power {
        law: Box<Law>,
        power: f64,
    },
}

/// The conditionally positive semidefinite kernels that a law gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// ψ(x − y).
    Stationary,
    /// The real part of ψ(x − y).
    Real,
    /// κ(x + y).
    Additive,
}

impl Form {
    /// One coordinate of z.
    pub(crate) fn argument(self, x: f64, y: f64) -> Estimate {
        match self {
            Self::Additive => (Estimate::from(x) + y).snapped(),
            Self::Stationary | Self::Real => (Estimate::from(x) - y).snapped().turned(),
        }
    }
}

impl From<Family> for Law {
    fn from(family: Family) -> Self {
        Self::Named(family)
    }
}

impl From<Triplet> for Law {
    fn from(triplet: Triplet) -> Self {
        Self::Triplet(triplet)
    }
}

impl Law {
    /// The law of a sum of independent terms, which have one dimension.
    pub fn sum(terms: Vec<Self>) -> Result<Self, LevyError> {
        ensure!(!terms.is_empty(), "a sum needs a term");
        let alike = terms.iter().all(|term| term.dimension() == terms[0].dimension());
        ensure!(alike, "the terms of a sum must have one dimension");
        Ok(Self::Sum { terms })
    }

    /// The law of M X, given the rows of M.
    pub fn mapped(self, rows: &[Vec<f64>]) -> Result<Self, LevyError> {
        let d = self.dimension();
        let fits = !rows.is_empty() && rows.iter().all(|row| row.len() == d);
        ensure!(
            fits,
            "each row of the map needs {d} number(s), one for each coordinate of the law"
        );
        ensure!(rows.iter().flatten().all(|x| x.is_finite()), "the map must be finite");
        let columns = (0..d).map(|k| rows.iter().map(|row| row[k]).collect()).collect();
        Ok(Self::Mapped { law: Box::new(self), columns })
    }

    /// The law of `factor` times X.
    pub fn scaled(self, factor: f64) -> Result<Self, LevyError> {
        let d = self.dimension();
        let row = |j| (0..d).map(|k| if j == k { factor } else { 0.0 }).collect();
        self.mapped(&(0..d).map(row).collect::<Vec<_>>())
    }

    /// The convolution power: the law at time `power` of the Lévy process.
    pub fn power(self, power: f64) -> Result<Self, LevyError> {
        ensure!(power >= 0.0 && power.is_finite(), "a convolution power must not be negative");
        Ok(Self::Power { law: Box::new(self), power })
    }

    pub fn dimension(&self) -> usize {
        match self {
            Self::Named(family) => family.dimension(),
            Self::Triplet(triplet) => triplet.dimension(),
            Self::Sum { terms } => terms[0].dimension(),
            Self::Mapped { columns, .. } => columns[0].len(),
            Self::Power { law, .. } => law.dimension(),
        }
    }

    /// Whether min(1, r²) is clearly integrable against ν. A law is refused only if it clearly is
    /// not, and the integral may converge or diverge too slowly to tell.
    pub fn is_clearly_integrable(&self) -> bool {
        match self {
            Self::Named(_) => true,
            Self::Triplet(triplet) => triplet.jumps().iter().all(Jumps::is_clearly_integrable),
            Self::Sum { terms } => terms.iter().all(Self::is_clearly_integrable),
            Self::Mapped { law, .. } | Self::Power { law, .. } => law.is_clearly_integrable(),
        }
    }

    /// The lengths of the atoms and of the lattices' steps, or bounds on them. Each gives the
    /// exponent a wave of that frequency, which never dies away.
    pub fn steps(&self) -> Vec<f64> {
        match self {
            Self::Named(family) => family.steps(),
            Self::Triplet(triplet) => triplet.jumps().iter().filter_map(Jumps::step).collect(),
            Self::Sum { terms } => terms.iter().flat_map(Self::steps).collect(),
            Self::Mapped { law, columns } => {
                let stretch = norm(&columns.concat());
                law.steps().into_iter().map(|step| stretch * step).collect()
            }
            Self::Power { law, .. } => law.steps(),
        }
    }

    /// The same law, with a named one in the form of its triplet.
    pub fn written_out(&self) -> Result<Self, LevyError> {
        Ok(match self {
            Self::Named(family) => family.triplet()?.into(),
            Self::Triplet(_) => self.clone(),
            Self::Sum { terms } => {
                Self::Sum { terms: terms.iter().map(Self::written_out).collect::<Result<_, _>>()? }
            }
            Self::Mapped { law, columns } => {
                Self::Mapped { law: law.written_out()?.into(), columns: columns.clone() }
            }
            Self::Power { law, power } => {
                Self::Power { law: law.written_out()?.into(), power: *power }
            }
        })
    }

    /// ψ(t), the continuous logarithm of the characteristic function.
    pub fn exponent(&self, t: &[f64]) -> Result<Estimate, LevyError> {
        self.kernel(Form::Stationary, t, &vec![0.0; t.len()])
    }

    /// κ(s), the logarithm of the moment generating function.
    ///
    /// An argument that is on the edge of the domain to within rounding is taken to be on it.
    pub fn cumulant(&self, s: &[f64]) -> Result<Estimate, LevyError> {
        self.kernel(Form::Additive, s, &vec![0.0; s.len()])
    }

    /// One of the law's kernels at two points.
    pub fn kernel(&self, form: Form, x: &[f64], y: &[f64]) -> Result<Estimate, LevyError> {
        let expected = self.dimension();
        if let Some(point) = [x, y].into_iter().find(|point| point.len() != expected) {
            return Err(LevyError::Dimension { expected, found: point.len() });
        }
        ensure!(x.iter().chain(y).all(|c| c.is_finite()), "the argument must be finite");
        let argument = |(&x, &y): (&f64, &f64)| form.argument(x, y);
        let value = self.at(&x.iter().zip(y).map(argument).collect::<Vec<_>>())?;
        let error = if value.error.is_nan() { f64::INFINITY } else { value.error };
        match form {
            _ if !value.size().is_finite() => Err(LevyError::Overflow),
            Form::Stationary => Ok(Estimate { error, ..value }),
            _ => Ok(Estimate { error, ..value.real() }),
        }
    }

    /// Ψ(z), for a real or an imaginary vector z.
    fn at(&self, z: &[Estimate]) -> Result<Estimate, LevyError> {
        match self {
            _ if z.iter().all(|z| z.is_zero()) => Ok(Estimate::default()),
            Self::Named(family) => family.at(z),
            Self::Triplet(triplet) => triplet.at(z),
            Self::Sum { terms } => terms.iter().map(|term| term.at(z)).sum(),
            Self::Mapped { law, columns } => {
                law.at(&columns.iter().map(|column| project(z, column)).collect::<Vec<_>>())
            }
            Self::Power { power: 0.0, .. } => Ok(Estimate::default()),
            Self::Power { law, power } => Ok(law.at(z)? * *power),
        }
    }
}
