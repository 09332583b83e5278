//! From files of points to a file of their Gram matrix.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use formats::{Header, spare_inputs};
use gram::Memory;

use super::write::{Format, Margin, Matrix};
use super::{Aa, Gram, Kernel, Points, Reading, Steps};
use crate::observations::{Layout, Observations};
use crate::{Error, Result};

/// A kernel of either kind.
pub enum Source {
    Points(Kernel),
    Categories(Aa),
}

/// A Gram matrix to compute and save.
pub struct Request {
    pub source: Source,
    /// The points of the rows.
    pub rows: PathBuf,
    /// The points of the columns, if they are others.
    pub columns: Option<PathBuf>,
    pub reading: Reading,
    pub steps: Steps,
    pub output: PathBuf,
    /// By default, what the output's extension says.
    pub format: Option<Format>,
}

/// What was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    pub rows: usize,
    pub columns: usize,
    pub is_complex: bool,
    /// Whether a law's quadrature reached its tolerance.
    pub is_accurate: bool,
    pub format: Format,
    pub warnings: Vec<String>,
}

impl Request {
    /// Computes the matrix and writes its file, whole or not at all.
    pub fn run(&self, stop: &AtomicBool) -> Result<Written> {
        let format = self.format.map_or_else(|| Format::of(&self.output), Ok)?;
        spare_inputs(&self.output, [&self.rows].into_iter().chain(&self.columns))?;
        let mut warnings = Vec::new();
        let (gram, rows, columns) = self.prepare(&mut warnings, stop)?;
        if gram.is_complex() && format == Format::Libsvm {
            return Err(Error::Input(
                "the kernel is complex, and LIBSVM's are real; give --real".into(),
            ));
        }
        let values = &mut Memory::new(gram.size())?;
        gram.fill(values, stop)?;
        let matrix =
            Matrix { gram: &gram, values, rows: &rows, columns: columns.as_ref().unwrap_or(&rows) };
        warnings.extend(matrix.write(&self.output, format)?);
        warnings.extend(super::warning(&gram).map(String::from));
        let (rows, columns, is_complex) = (gram.rows(), gram.columns(), gram.is_complex());
        Ok(Written {
            rows,
            columns,
            is_complex,
            is_accurate: !gram.is_inaccurate(),
            format,
            warnings,
        })
    }

    fn prepare(
        &self,
        warnings: &mut Vec<String>,
        stop: &AtomicBool,
    ) -> Result<(Gram, Margin, Option<Margin>)> {
        match &self.source {
            Source::Points(kernel) => {
                let ((x, rows), (y, columns)) =
                    self.read(warnings, |path, like| self.reading.points(path, like))?;
                let x = Points::new(&x.coordinates, x.dimension)?;
                let y = y.as_ref().map(|y| Points::new(&y.coordinates, y.dimension)).transpose()?;
                Ok((kernel.gram(x, y, self.steps, stop)?, rows, columns))
            }
            Source::Categories(aa) => {
                let ((x, rows), (y, columns)) = self.read(warnings, |path, like| {
                    self.reading.categories(path, Header::Detect, like)
                })?;
                let (gram, warning) = aa.gram(&x, y.as_ref(), self.steps, stop)?;
                warnings.extend(warning);
                Ok((gram, rows, columns))
            }
        }
    }

    /// The columns' file comes first: as the training set, it is the one sure to have a class.
    fn read<T>(
        &self,
        warnings: &mut Vec<String>,
        read: impl Fn(&Path, Option<&Layout>) -> Result<Observations<T>>,
    ) -> Result<(Side<T>, OptionalSide<T>)> {
        let mut split = |file: Observations<T>| {
            warnings.extend(file.warnings);
            (file.features, Margin { names: file.row_names, classes: file.classes })
        };
        let columns = self.columns.as_deref().map(|path| read(path, None)).transpose()?;
        let rows = read(&self.rows, columns.as_ref().map(|file| &file.layout))?;
        Ok((split(rows), columns.map(split).unzip()))
    }
}

type Side<T> = (T, Margin);
type OptionalSide<T> = (Option<T>, Option<Margin>);
