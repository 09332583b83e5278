//! Points with floating-point coordinates, one a row.

use std::path::Path;

use rayon::prelude::*;

use crate::input::Input;
use crate::npy::{Array, Values};
use crate::table::looks_numeric;
use crate::{Fingerprints, Frame, Result, Table, TableOptions};

const TEXT_HINT: &str = "; if the column is not a coordinate, give it to --ignore or --class, \
                         and for categories give --aa";

/// Finite points of one dimension.
#[derive(Debug, Clone, PartialEq)]
pub struct Points {
    /// The number of coordinates of each point; at least 1.
    pub dimension: usize,
    /// The coordinates, point after point.
    pub coordinates: Vec<f64>,
    /// The name of each point, if the file gives any.
    pub labels: Option<Vec<String>>,
}

/// A file of observations, in the form that it has.
#[derive(Debug)]
pub enum Records {
    Table(Table),
    /// A .npy array, and whether its type is `bool`.
    Array {
        points: Points,
        is_boolean: bool,
    },
    Fingerprints(Fingerprints),
}

impl Records {
    /// Reads a table, a .npy array, or FPS fingerprints.
    pub fn read(path: impl AsRef<Path>, options: &TableOptions) -> Result<Self> {
        let input = Input::open(path.as_ref())?;
        if input.is_npy() {
            let array = Array::open(input)?;
            let is_boolean = array.is_boolean();
            return Ok(Self::Array { points: Points::from_array(array)?, is_boolean });
        }
        if input.is_workbook() {
            return Table::from_workbook(input, options, usize::MAX).map(Self::Table);
        }
        let (name, text) = (input.name.clone(), input.into_text()?);
        if Fingerprints::is_fps(&name, &text) {
            return Fingerprints::parse(&name, &text).map(Self::Fingerprints);
        }
        Table::parse(&name, text, options).map(Self::Table)
    }
}

impl Points {
    /// Reads one or more of a table's columns as numbers, in the order given.
    pub fn from_columns(frame: &Frame<'_>, columns: &[usize]) -> Result<Self> {
        let dimension = columns.len();
        let mut coordinates = vec![0.0; frame.len() * dimension];
        let fault =
            coordinates.par_chunks_mut(dimension).enumerate().find_map_first(|(row, point)| {
                let cells: Vec<_> = frame.cells(row).collect();
                for (coordinate, &column) in point.iter_mut().zip(columns) {
                    match frame.table().float(&cells[column]) {
                        Ok(value) => *coordinate = value,
                        Err(cause) => {
                            let is_text =
                                !cells[column].is_empty() && !looks_numeric(&cells[column]);
                            let hint = if is_text { TEXT_HINT } else { "" };
                            return Some(frame.error(row, column, cause + hint));
                        }
                    }
                }
                None
            });
        fault.map_or(Ok(Self { dimension, coordinates, labels: frame.row_names() }), Err)
    }

    fn from_array(mut array: Array) -> Result<Self> {
        if array.is_complex() {
            return Err(array.error("the array is complex, and coordinates must be real"));
        }
        let wide = |(significand, exponent): (i128, i32)| {
            significand as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
        };
        let mut coordinates: Vec<f64> = match array.values()? {
            Values::Doubles(values) => values,
            Values::Integers(values) => values.into_iter().map(|value| value as f64).collect(),
            Values::Wide(values) => values.into_iter().map(|v| v.map_or(f64::NAN, wide)).collect(),
        };
        let (count, dimension) = (array.rows, array.columns);
        if array.column_major {
            let transposed = |k: usize| coordinates[k % dimension * count + k / dimension];
            coordinates = (0..count * dimension).map(transposed).collect();
        }
        if let Some(k) = coordinates.iter().position(|value| !value.is_finite()) {
            let (row, column) = (k / dimension + 1, k % dimension + 1);
            return Err(array.error(format!("row {row}, column {column} is not a finite number")));
        }
        Ok(Self { dimension, coordinates, labels: None })
    }
}

impl From<Fingerprints> for Points {
    fn from(prints: Fingerprints) -> Self {
        let mut coordinates = Vec::with_capacity(prints.ids.len() * prints.bits);
        prints.all_bits().for_each(|bit| coordinates.push(bit.into()));
        Self { dimension: prints.bits, coordinates, labels: Some(prints.ids) }
    }
}
