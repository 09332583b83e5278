//! The table reader behind every command: delimited text, ARFF and workbooks.
//!
//! A [`Table`] keeps the file's text and where each row lies in it. Cells are split off on demand
//! and borrowed, so rows can be read in parallel and a large file costs little more than its size.

mod arff;
mod frame;
mod numeral;
mod separator;
mod split;
mod workbook;

use std::fmt::Display;
use std::sync::OnceLock;

pub use frame::{Frame, Header};
pub use numeral::DecimalMark;
pub(crate) use numeral::{
    is_missing, is_plain_decimal, looks_complex, looks_numeric, not_a_number, split_complex,
};
pub use separator::Separator;
pub use split::Cells;
pub(crate) use split::numbered_lines;
use split::{Dialect, Record};

use crate::input::Input;
use crate::{Error, Result};

/// What a file may leave ambiguous. Whatever is `None` is told from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TableOptions {
    /// What stands between cells (`--separator`).
    pub separator: Option<Separator>,
    /// What stands between a number's whole and fractional parts (`--decimal`).
    pub decimal: Option<DecimalMark>,
    /// A workbook's sheet, by name or number (`--sheet`).
    pub sheet: Option<String>,
}

/// Rows of cells, without comments and empty rows. There is at least one row.
#[derive(Debug)]
pub struct Table {
    name: String,
    text: String,
    records: Vec<Record>,
    dialect: Dialect,
    /// The columns' names, where the format declares them.
    declared: Option<Vec<String>>,
    /// The levels that the format declares for each column; none for a numeric one.
    levels: Vec<Vec<String>>,
    sheet: Option<String>,
    given_mark: Option<DecimalMark>,
    /// Looked for only once a number is met that could be read in two ways.
    evident_mark: OnceLock<Option<DecimalMark>>,
    commas_in_cells: OnceLock<bool>,
}

impl Table {
    /// Reads a workbook, but stops at a row with more than `widest` cells.
    pub(crate) fn from_workbook(
        input: Input,
        options: &TableOptions,
        widest: usize,
    ) -> Result<Self> {
        workbook::read(&input.name.clone(), input.into_bytes()?, options, widest)?.not_empty()
    }

    /// Reads delimited text or ARFF. `name` is for messages.
    pub fn parse(name: &str, text: String, options: &TableOptions) -> Result<Self> {
        if arff::is_arff(&text) {
            return arff::parse(name, text, options)?.not_empty();
        }
        let mut records = split::records(&text).map_err(|line| {
            Error::new(name, "a quotation mark opens a cell and is never closed").on_line(line)
        })?;
        let hint = records.first().and_then(|first| Separator::from_hint(first.text(&text)));
        records.drain(..usize::from(hint.is_some()));
        let separator =
            options.separator.or(hint).unwrap_or_else(|| separator::choose(name, &text, &records));
        let dialect = Dialect::new(separator);
        split::drop_comments(&text, &mut records, dialect);
        Self::new(name, text, records, dialect, options).not_empty()
    }

    fn new(
        name: &str,
        text: String,
        records: Vec<Record>,
        dialect: Dialect,
        options: &TableOptions,
    ) -> Self {
        Self {
            name: name.to_owned(),
            text,
            records,
            dialect,
            declared: None,
            levels: Vec::new(),
            sheet: None,
            given_mark: options.decimal,
            evident_mark: OnceLock::new(),
            commas_in_cells: OnceLock::new(),
        }
    }

    fn not_empty(self) -> Result<Self> {
        if self.records.is_empty() { Err(self.error("there is no data")) } else { Ok(self) }
    }

    /// The file, as the user named it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The sheet that was read, if the file is a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    /// Whether spaces separate the cells, so that none is empty and a title is several.
    pub(crate) fn is_spaced(&self) -> bool {
        self.dialect.separator == Separator::Space
    }

    /// The length of its text.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// The number of rows, titles and headers included.
    pub fn row_count(&self) -> usize {
        self.records.len()
    }

    /// The cells of a row, without their quotes and the spaces around them.
    pub fn cells(&self, row: usize) -> Cells<'_> {
        self.dialect.cells(self.records[row].text(&self.text))
    }

    /// The line of the file on which a row starts, counted from 1.
    pub fn line(&self, row: usize) -> usize {
        self.records[row].line
    }

    /// A fault of the table as a whole.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(&self.name, cause)
    }
}
