//! Questions about kernels and matrices, claim files, and certificates.

use std::path::PathBuf;
use std::time::Duration;

use kernelcert::{Property, certificate, claims, kernel, matrix};
use pyo3::prelude::*;

use crate::bad_input;
use crate::matrix::Matrix;
use crate::work::abandonable;

/// An answer as text and as JSON, with its theorem unless it is undecided.
type Outcome = (String, String, Option<Theorem>);

/// A certificate that the checker accepted. It is pickled as its text, and checked again.
#[pyclass(frozen, module = "kernelcert._native")]
pub struct Theorem(kernelcert::Theorem);

#[pymethods]
impl Theorem {
    #[new]
    fn check(py: Python, text: String) -> PyResult<Self> {
        abandonable(py, move |_| {
            Ok(Self(kernelcert::Theorem::check(certificate::parse(text.as_bytes())?)?))
        })
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| certificate::to_string(self.0.certificate()))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| certificate::save(self.0.certificate(), path)).map_err(bad_input)
    }

    fn __getnewargs__(&self, py: Python) -> (String,) {
        (self.text(py),)
    }
}

fn duration(seconds: f64) -> PyResult<Duration> {
    match seconds > 0.0 {
        true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        false => Err(bad_input(format!("the timeout must be positive, not {seconds}"))),
    }
}

#[pyfunction]
pub fn check_kernel(
    py: Python,
    formula: String,
    domain: String,
    property: &str,
    bindings: Vec<String>,
    timeout: f64,
) -> PyResult<Outcome> {
    let property: Property = property.parse().map_err(bad_input)?;
    let options = kernel::Options { timeout: duration(timeout)?, ..Default::default() };
    abandonable(py, move |_| {
        let question = kernel::question(&formula, &domain, property, &bindings)?;
        let answer = kernel::decide(&question, options)?;
        Ok((answer.to_string(), answer.to_json().to_string(), answer.theorem.map(Theorem)))
    })
}

#[pyfunction]
pub fn check_matrix(
    py: Python,
    matrix: &mut Matrix,
    property: &str,
    tolerance: &str,
    brief: bool,
) -> PyResult<Outcome> {
    let options = matrix::Options {
        property: property.parse().map_err(bad_input)?,
        tolerance: matrix::number(tolerance).map_err(bad_input)?,
        brief,
    };
    let input = matrix.take()?;
    abandonable(py, move |may_leave| {
        let answer = matrix::decide_with(input, &options, &|_, _| may_leave())?;
        Ok((answer.to_string(), answer.to_json().to_string(), answer.theorem.map(Theorem)))
    })
}

#[derive(FromPyObject)]
pub enum Certificate {
    Text(String),
    File(PathBuf),
}

#[pyfunction]
pub fn verify(py: Python, given: Certificate, matrix: Option<&mut Matrix>) -> PyResult<Outcome> {
    let input = matrix.map(Matrix::take).transpose()?;
    abandonable(py, move |_| {
        let verified = match given {
            Certificate::Text(text) => {
                kernelcert::verify::check(certificate::parse(text.as_bytes())?, input)
            }
            Certificate::File(path) => kernelcert::verify::file(path, input),
        }?;
        Ok((verified.to_string(), verified.to_json().to_string(), Some(Theorem(verified.theorem))))
    })
}

/// The table of all the claims, and the outcome of each.
#[pyfunction]
pub fn prove(
    py: Python,
    paths: Vec<PathBuf>,
    search: bool,
    timeout: f64,
) -> PyResult<(String, Vec<Outcome>)> {
    let options = claims::Options { search, timeout: duration(timeout)? };
    abandonable(py, move |may_leave| {
        let outcomes = claims::settle_all(&claims::load(&paths)?, &options, &|_| may_leave())?;
        let report = claims::json(&outcomes);
        let outcome = |(k, claim): (usize, &claims::Outcome)| {
            let theorem = claim.theorem().cloned().map(Theorem);
            (claim.to_string(), report["claims"][k].to_string(), theorem)
        };
        Ok((claims::table(&outcomes), outcomes.iter().enumerate().map(outcome).collect()))
    })
}
