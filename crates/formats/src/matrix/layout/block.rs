//! One guess at where the numbers of a matrix lie in a table, and whether their shape bears it out.

use std::ops::Range;

use super::Shape;
use super::outline::{Outline, Outlined};
use crate::matrix::cell::Kind;

/// Some rows of a table, taken as those of a matrix.
pub(super) struct Block {
    pub rows: Range<usize>,
    /// The column of labels to the left of the numbers.
    pub label_column: Option<usize>,
    /// A column of text to their right.
    pub text_column: Option<usize>,
    /// The columns that hold entries.
    pub columns: Vec<usize>,
    /// The nearest shape, even if the rows do not quite have it.
    pub shape: Shape,
    /// Whether the first row, the middle one and the last are just as the shape needs.
    pub fits: bool,
}

impl Block {
    pub fn new(sheet: &Outlined, rows: Range<usize>, labelled: bool) -> Self {
        let (first, last) = (sheet.row(rows.start), sheet.row(rows.end - 1));
        let margin = first.start().min(last.start());
        let label_column = labelled.then_some(margin);
        let text_column =
            text_column(sheet, &rows).filter(|&column| column > margin + usize::from(labelled));
        let half = (rows.len() - 1) / 2;
        let middle = sheet.row(rows.start + half);
        let end = text_column.unwrap_or(first.end().max(last.end()));
        let is_filled =
            |&column: &usize| [first, middle, last].iter().any(|row| row.is_filled(column));
        let columns: Vec<_> = (margin + usize::from(labelled)..end).filter(is_filled).collect();

        let order = rows.len();
        let [top, between, bottom] = [first, middle, last].map(|row| extent(row, &columns));
        // Only a row that really ends early can have been pushed to the left.
        let is_ragged = last.width() < first.width();
        let (shape, fits) = match () {
            _ if order == 1 => (Shape::Full, true),
            _ if top.start == 0 && top.end < order.div_ceil(2) + 1 && top.end < bottom.end => {
                (Shape::Lower, top == (0..1) && between == (0..half + 1) && bottom == (0..order))
            }
            _ if bottom.start >= order / 2 && bottom.start > 0 => (
                Shape::Upper,
                top == (0..order) && between == (half..order) && bottom == (order - 1..order),
            ),
            _ if bottom == (0..1) && top.start == 0 && top.end > 1 && is_ragged => {
                (Shape::FlushUpper, top.end == order && between == (0..order - half))
            }
            // The diagonal may be left out.
            _ => (Shape::Full, top.end == order && bottom == (0..order - top.start.min(1))),
        };
        let starts_with_text = |row: &Outline| row.at(columns[0]) == Kind::Label;
        let fits = fits
            && columns.len() == order
            && !starts_with_text(first)
            && (last.labels <= last.numbers + 1);
        Self { rows, label_column, text_column, columns, shape, fits }
    }

    /// The labels to the left of the rows.
    pub fn row_labels(&self, sheet: &Outlined) -> Option<Vec<String>> {
        Some(self.cells(sheet, self.label_column?))
    }

    pub fn cells(&self, sheet: &Outlined, column: usize) -> Vec<String> {
        self.rows.clone().map(|row| sheet.cell(row, column)).collect()
    }

    /// The first entry and the last, which are on the diagonal if a triangle has one.
    pub fn corners(&self, sheet: &Outlined) -> [String; 2] {
        let last = if self.shape == Shape::FlushUpper {
            self.columns.first()
        } else {
            self.columns.last()
        };
        let cell = |row, column: Option<&usize>| sheet.cell(row, column.copied().unwrap_or(0));
        [cell(self.rows.start, self.columns.first()), cell(self.rows.end - 1, last)]
    }
}

/// The places among `columns` from a row's first filled cell to its last.
fn extent(row: &Outline, columns: &[usize]) -> Range<usize> {
    let is_filled = |&column: &usize| row.is_filled(column);
    let ends = columns.iter().position(is_filled).zip(columns.iter().rposition(is_filled));
    ends.map_or(0..0, |(first, last)| first..last + 1)
}

/// The last column, if it is text. With a row of text below that is as wide, it would instead be
/// part of a matrix that has symbols in it.
fn text_column(sheet: &Outlined, rows: &Range<usize>) -> Option<usize> {
    let end = sheet.row(rows.end - 1).end();
    let last = end.checked_sub(1)?;
    let ends_in_text =
        |row: usize| sheet.row(row).end() == end && sheet.row(row).at(last) == Kind::Label;
    let has_foot = rows.end < sheet.table.row_count()
        && ends_in_text(rows.end)
        && !sheet.is_set_apart(rows.end - 1);
    (ends_in_text(rows.start) && ends_in_text(rows.end - 1) && !has_foot).then_some(last)
}
