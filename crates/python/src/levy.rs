//! Infinitely divisible laws.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use kernelcert::levy::{self, Estimate, Request, Value, Values};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::work::{abandonable, stoppable};

#[pyclass(frozen, module = "kernelcert._native")]
pub struct Law(pub levy::Model);

#[pymethods]
impl Law {
    #[new]
    fn parse(py: Python, text: String, path: Option<PathBuf>) -> PyResult<Self> {
        let in_file = |error: kernelcert::Error| path.into_iter().fold(error, |e, p| e.in_file(p));
        abandonable(py, move |_| levy::parse(&text).map(Self).map_err(in_file))
    }

    #[getter]
    fn dimension(&self) -> usize {
        self.0.law().dimension()
    }

    /// A row for each argument: the real part, the imaginary part and the error. With them comes
    /// the first value that is not accurate, as text.
    fn values<'py>(
        &self,
        py: Python<'py>,
        arguments: Arguments<'py>,
        cumulant: bool,
        tolerance: f64,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, Option<String>)> {
        let request = if cumulant { Request::Cumulant } else { Request::Exponent };
        let (rows, shortfall) = match arguments {
            Arguments::Texts(texts) => {
                self.rows(py, texts.len(), |k| request(texts[k].clone()), tolerance)
            }
            Arguments::Numbers(points) => {
                let (all, dimension) = (points.as_slice()?, self.dimension());
                let point = |k| request(spelt(&all[k * dimension..][..dimension]));
                self.rows(py, all.len() / dimension, point, tolerance)
            }
        }?;
        let shape = [rows.len(), 3];
        Ok((PyArray1::from_vec(py, rows.into_flattened()).reshape(shape)?, shortfall))
    }
}

#[derive(FromPyObject)]
enum Arguments<'py> {
    Numbers(PyReadonlyArray2<'py, f64>),
    Texts(Vec<String>),
}

/// The shortest digits that read back.
fn spelt(point: &[f64]) -> String {
    point.iter().map(|coordinate| format!("{coordinate:?}")).collect::<Vec<_>>().join(",")
}

/// Requests and their answers are far larger than rows, so few are kept at once.
const BATCH: usize = 8;

impl Law {
    fn rows(
        &self,
        py: Python,
        count: usize,
        request: impl Fn(usize) -> Request + Sync,
        tolerance: f64,
    ) -> PyResult<(Vec<[f64; 3]>, Option<String>)> {
        let mut rows = vec![[f64::NAN; 3]; count];
        let fill = |first: usize, rows: &mut [[f64; 3]]| {
            let requests: Vec<Request> = (first..first + rows.len()).map(&request).collect();
            let Values(values) = self.0.values(&requests, tolerance)?;
            for (row, Value { estimate, .. }) in rows.iter_mut().zip(&values) {
                if let Ok(Estimate { value, error }) = estimate {
                    *row = [value.re + 0.0, value.im + 0.0, *error];
                }
            }
            Ok(values.into_iter().find(|value| !value.accurate))
        };
        let short = stoppable(py, |stop| {
            let batches = rows.par_chunks_mut(BATCH).enumerate();
            let wanted = batches.filter(|_| !stop.load(Ordering::Relaxed));
            let outcomes = wanted.map(|(k, rows)| fill(k * BATCH, rows));
            // Unlike `try_reduce`, this gives the earliest error whatever the timing.
            outcomes.reduce(|| Ok(None), |a: kernelcert::Result<_>, b| Ok(a?.or(b?)))
        })?;
        Ok((rows, short.map(|value| Values(vec![value]).to_string())))
    }
}
