//! A table as observations: named columns, and rows of one width.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use rayon::prelude::*;

use super::Table;
use super::numeral::looks_numeric;
use crate::{Error, Result};

/// Whether the first row names the columns. ARFF files always declare their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Header {
    /// It does.
    Present,
    /// It is data.
    Absent,
    /// For tables of numbers: it does if it holds no number, or is the numbering that pandas writes.
    Detect,
}

/// The observations in a table, without its title, header, row names and empty margins.
#[derive(Debug)]
pub struct Frame<'a> {
    table: &'a Table,
    names: Option<Vec<String>>,
    rows: Range<usize>,
    columns: Range<usize>,
    has_row_names: bool,
}

impl Table {
    /// Finds the observations. There is at least one, with at least one column.
    pub fn frame(&self, header: Header) -> Result<Frame<'_>> {
        let mut rows = self.title_rows(header)..self.row_count();
        let mut names = self.declared.clone();
        if names.is_none() && self.is_header(rows.start, header) {
            names = Some(self.cells(rows.start).map(Cow::into_owned).collect());
            rows.start += 1;
        }
        if rows.is_empty() {
            return Err(
                self.error("there is a header but no data; if it is data, give --no-header")
            );
        }
        let mut columns =
            rows.clone().into_par_iter().map(|row| self.filled(row)).reduce_with(hull);
        let cell_count = self.cells(rows.start).count();
        if let Some(names) = &mut names {
            // R's write.table leaves the corner above the row names out.
            if names.len() + 1 == cell_count && self.declared.is_none() && self.has_keys(&rows) {
                names.insert(0, String::new());
            }
            columns = columns.map(|columns| hull(columns, filled(names.iter())));
        }
        let mut columns = columns.unwrap_or_default();
        if columns.is_empty() {
            return Err(self.error("there is no data"));
        }
        let width = names.as_ref().map_or(cell_count, Vec::len);
        self.check_widths(&rows, width.min(columns.end))?;
        let has_row_names = columns.len() > 1
            && names.as_ref().is_some_and(|names| names[columns.start].is_empty());
        columns.start += usize::from(has_row_names);
        let names = names.map(|names| names[columns.clone()].to_vec());
        if let Some(blank) = names.iter().flatten().position(String::is_empty) {
            let cause = "the column has no name; keep one row of names, or give --no-header";
            let line = self.line(rows.start.saturating_sub(1));
            return Err(self.error(cause).on_line(line).in_column(columns.start + blank + 1));
        }
        Ok(Frame { table: self, names, rows, columns, has_row_names })
    }

    /// The columns from a row's first filled cell to its last.
    fn filled(&self, row: usize) -> Range<usize> {
        filled(self.cells(row))
    }

    /// Counts the leading rows that are one cell of text above a wider table.
    fn title_rows(&self, header: Header) -> usize {
        let last = self.row_count() - 1;
        let (columns, width) = (self.filled(last), self.cells(last).count());
        let is_title = |&row: &usize| {
            let (filled, count) = (self.filled(row), self.cells(row).count());
            let is_text = self.cells(row).nth(filled.start).is_some_and(|c| self.is_label(&c));
            let set_apart = self.line(row + 1) > self.line(row) + 1;
            // With no header, a row of the full width may be an observation with gaps.
            let may_be_data = header == Header::Absent && count == width;
            is_text
                && filled.len() == 1
                && filled.start <= columns.start
                && (set_apart || !may_be_data)
        };
        if self.declared.is_some() || columns.len() < 2 {
            return 0;
        }
        (0..last).take_while(is_title).count()
    }

    fn is_header(&self, row: usize, header: Header) -> bool {
        if header != Header::Detect {
            return header == Header::Present;
        }
        let has_words = self.cells(row).any(|cell| self.is_label(&cell));
        (has_words && !self.cells(row).any(|cell| looks_numeric(&cell))) || self.is_numbering(row)
    }

    /// Whether a row is pandas' `,0,1,2`; or its `0,1,2`, above a row that is not whole numbers.
    fn is_numbering(&self, row: usize) -> bool {
        let has_corner = self.cells(row).next().is_some_and(|cell| cell.is_empty());
        let mut names = self.cells(row).skip(usize::from(has_corner)).enumerate();
        let all_decimal = |row| self.cells(row).all(|cell| cell.contains(['.', 'e']));
        names.all(|(k, name)| name == k.to_string())
            && (has_corner
                || (self.filled(row).len() > 1 && (row + 1..self.row_count()).all(all_decimal)))
            && row + 1 < self.row_count()
    }

    /// Whether every row ends in a filled cell and starts with a name of its own.
    fn has_keys(&self, rows: &Range<usize>) -> bool {
        let mut seen = std::collections::HashSet::new();
        rows.clone().any(|row| self.cells(row).last().is_some_and(|cell| !cell.is_empty()))
            && rows.clone().all(|row| seen.insert(self.cells(row).next()))
    }

    fn check_widths(&self, rows: &Range<usize>, width: usize) -> Result<()> {
        let is_ragged =
            |&row: &usize| self.cells(row).count() < width || self.filled(row).end > width;
        let Some(row) = rows.clone().into_par_iter().find_first(is_ragged) else { return Ok(()) };
        let count = self.cells(row).count();
        let cause = format!(
            "the row has {count} cells, and the first has {width}; \
             if the cells were split wrongly, give --separator"
        );
        Err(self.error(cause).on_line(self.line(row)))
    }
}

fn filled(cells: impl Iterator<Item = impl AsRef<str>>) -> Range<usize> {
    let filled = cells.enumerate().filter(|(_, cell)| !cell.as_ref().is_empty());
    filled.map(|(k, _)| k..k + 1).reduce(hull).unwrap_or_default()
}

fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

impl<'a> Frame<'a> {
    /// The table that holds the observations.
    pub fn table(&self) -> &'a Table {
        self.table
    }

    /// The columns' names, if there is a header.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The levels that an ARFF file declares for a column; otherwise none.
    pub fn declared_levels(&self, column: usize) -> &'a [String] {
        self.table.levels.get(self.columns.start + column).map_or(&[], Vec::as_slice)
    }

    /// The number of observations.
    #[allow(clippy::len_without_is_empty, reason = "a frame is never empty")]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The [`width`](Self::width) cells of an observation.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        self.table.cells(self.rows.start + row).skip(self.columns.start).take(self.width())
    }

    /// The row names that R and pandas write in a first column with no name.
    pub fn row_names(&self) -> Option<Vec<String>> {
        let name = |row| self.table.cells(row).nth(self.columns.start - 1).unwrap_or_default();
        self.has_row_names.then(|| self.rows.clone().map(|row| name(row).into_owned()).collect())
    }

    /// A fault in one cell. `row` and `column` count from 0 within the frame.
    pub fn error(&self, row: usize, column: usize, cause: impl Display) -> Error {
        let line = self.table.line(self.rows.start + row);
        self.table.error(cause).on_line(line).in_column(self.columns.start + column + 1)
    }
}
