//! Hermitian matrices from files, read exactly.

mod array;
mod cell;
mod delimited;
mod fold;

mod layout;
mod literal;
mod market;
mod phylip;
mod precision;
mod square;
mod tanimoto;

use std::path::Path;
use std::str::FromStr;

use exact::matrix::{MAX_ORDER, Matrix};
use exact::rational::Rational;
use exact::work::Budget;

pub use array::Elements;
pub use precision::Precision;

use crate::error::quoted;
use crate::input::Input;
use crate::npy::Array;
use crate::{Error, Fingerprints, Result, Table, TableOptions, find_label};

/// What a matrix file may leave ambiguous. Whatever is `None` is told from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MatrixOptions {
    /// How a table's cells are read.
    pub table: TableOptions,
    /// Which sides of a table hold labels (`--labels`).
    pub labels: Option<LabelSides>,
    /// What to take of a matrix that is not symmetric (`--part`).
    pub part: Option<Part>,
    /// The diagonal that a table leaves out (`--diagonal`).
    pub diagonal: Option<Rational>,
    /// The entries are distances, so a diagonal that is left out is 0.
    pub distances: bool,
}

impl MatrixOptions {
    /// What the diagonal is, should the file leave it out.
    fn known_diagonal(&self) -> Option<Rational> {
        self.diagonal.clone().or(self.distances.then(Rational::default))
    }
}

/// Which sides of a table hold labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LabelSides {
    /// The first column labels the rows.
    pub rows: bool,
    /// The first row labels the columns.
    pub columns: bool,
}

impl FromStr for LabelSides {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text.to_lowercase().as_str() {
            "none" => Ok(Self { rows: false, columns: false }),
            "rows" => Ok(Self { rows: true, columns: false }),
            "columns" => Ok(Self { rows: false, columns: true }),
            "both" => Ok(Self { rows: true, columns: true }),
            _ => Err("give none, rows, columns or both".to_owned()),
        }
    }
}

/// What to take of a matrix that is not symmetric.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The lower triangle, mirrored.
    Lower,
    /// The upper triangle, mirrored.
    Upper,
    /// The mean of the matrix and its conjugate transpose.
    Symmetric,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text.to_lowercase().as_str() {
            "lower" => Ok(Self::Lower),
            "upper" => Ok(Self::Upper),
            "symmetric" | "hermitian" => Ok(Self::Symmetric),
            _ => Err("give lower, upper or symmetric".to_owned()),
        }
    }
}

/// A matrix, with what its file says about it.
#[derive(Debug, Clone)]
pub struct MatrixFile {
    /// The entries.
    pub matrix: Matrix,
    /// The label of each row, if the file gives any.
    pub labels: Option<Vec<String>>,
    /// The place of each row in the file, from 0.
    pub rows: Vec<usize>,
    /// How finely the entries were written.
    pub precision: Precision,
    /// Each choice made in reading that the user should hear of, as a sentence.
    pub notes: Vec<String>,
}

impl From<Matrix> for MatrixFile {
    fn from(matrix: Matrix) -> Self {
        let rows = (0..matrix.order()).collect();
        Self { matrix, labels: None, rows, precision: Precision::Exact, notes: Vec::new() }
    }
}

impl MatrixFile {
    /// Reads a table, a .npy array, Matrix Market, PHYLIP, or FPS as its Tanimoto similarities.
    pub fn read(path: impl AsRef<Path>, options: &MatrixOptions) -> Result<Self> {
        let mut input = Input::open(path.as_ref())?;
        if input.is_npy() {
            return array::read(Array::open(input)?, options);
        }
        if input.is_workbook() {
            let table = Table::from_workbook(input, &options.table, MAX_ORDER + 2)?;
            let (name, bytes) = (table.name().to_owned(), table.bytes());
            return within_budget(&name, bytes, || delimited::read(table, options));
        }
        if let Some(start) = input.first_lines()?
            && let Ok(start) = Table::parse(&input.name, start, &options.table)
        {
            layout::check_width(&start)?;
        }
        Self::parse(&input.name.clone(), input.into_text()?, options)
    }

    /// Reads any of the text formats. `name` is for messages.
    pub fn parse(name: &str, text: String, options: &MatrixOptions) -> Result<Self> {
        within_budget(name, text.len(), || Self::parse_any(name, text, options))
    }

    fn parse_any(name: &str, text: String, options: &MatrixOptions) -> Result<Self> {
        if market::is_market(&text) {
            return market::parse(name, &text, options);
        }
        if Fingerprints::is_fps(name, &text) {
            return tanimoto::similarities(name, Fingerprints::parse(name, &text)?);
        }
        if options.table.separator.is_none() && phylip::is_phylip(name, &text) {
            return phylip::parse(name, &text, options);
        }
        let text = literal::unbracket(&text).or_else(|| literal::unmark(&text)).unwrap_or(text);
        delimited::read(Table::parse(name, text, &options.table)?, options)
    }

    /// The principal submatrix on the rows named: by label, or else by number from 1, as in `7`
    /// or `1-20`.
    pub fn select(&self, wanted: &[impl AsRef<str>]) -> std::result::Result<Self, String> {
        let (order, mut rows) = (self.matrix.order(), Vec::new());
        let mut taken = vec![false; order];
        for name in wanted.iter().map(AsRef::as_ref) {
            let found = find_label(self.labels.as_deref(), order, name).map(|row| row..=row);
            let found = found.or_else(|cause| number_range(name, order).ok_or(cause));
            for row in found.map_err(|cause| format!("row {}: {cause}", quoted(name)))? {
                if std::mem::replace(&mut taken[row], true) {
                    return Err(format!(
                        "row {} is named twice, the second time as {}",
                        row + 1,
                        quoted(name)
                    ));
                }
                rows.push(row);
            }
        }
        Ok(Self {
            matrix: self.matrix.select(&rows).map_err(|error| error.to_string())?,
            labels: self.labels.as_ref().map(|all| rows.iter().map(|&i| all[i].clone()).collect()),
            rows: rows.iter().map(|&i| self.rows[i]).collect(),
            precision: self.precision,
            notes: self.notes.clone(),
        })
    }
}

/// The rows, from 0, of a range such as `3-7` within the order.
fn number_range(text: &str, order: usize) -> Option<std::ops::RangeInclusive<usize>> {
    let (first, last) = text.split_once(['-', ':'])?;
    let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (1 <= first && first <= last && last <= order).then(|| first - 1..=last - 1)
}

/// Reads a text of this length, unless its exponents stand for too many digits to work out.
fn within_budget<T>(name: &str, bytes: usize, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let too_long =
        |limit| Error::new(name, format!("too many numbers have large exponents: {limit}"));
    Budget::for_reading(bytes).run(read).map_err(too_long)?
}

/// Refuses a shape that no matrix of ours has, before memory is taken for it.
fn check_shape(name: &str, rows: usize, columns: usize) -> Result<()> {
    let cause = if rows != columns {
        format!("the matrix is not square: it is {rows} by {columns}")
    } else if rows > MAX_ORDER {
        format!("the order {rows} is past the limit of {MAX_ORDER}")
    } else if rows == 0 {
        "there are no numbers".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::new(name, cause))
}
