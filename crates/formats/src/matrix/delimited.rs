//! The entries of a matrix in a table: all of them, or one triangle with the other left blank.

use std::ops::Range;

use exact::matrix::{Entries, Entry};
use exact::{rational::short, work};
use rayon::prelude::*;

use super::cell::{self, Kind, kind};
use super::layout::{self, Layout, Shape};
use super::precision::Tally;
use super::square::{Square, zeros};
use super::{MatrixFile, MatrixOptions};
use crate::error::quoted;
use crate::table::not_a_number;
use crate::{Error, Result, Table};

/// What a row holds besides its real parts.
#[derive(Default)]
struct Extras {
    tally: Tally,
    imaginary: Vec<(usize, Entry)>,
    lacks_diagonal: bool,
}

struct Reader<'a> {
    table: &'a Table,
    layout: &'a Layout,
}

pub(super) fn read(table: Table, options: &MatrixOptions) -> Result<MatrixFile> {
    let layout = layout::find(&table, options)?;
    let (order, shape) = (layout.order(), layout.shape);
    let reader = Reader { table: &table, layout: &layout };
    let mut real = zeros(order * order);
    // A lower triangle without its diagonal begins at the second row.
    let skipped = usize::from(layout.is_strict && shape == Shape::Lower) * order;
    let rows = real[skipped..].par_chunks_mut(order).take(layout.rows.len()).enumerate();
    let rows = rows.with_min_len(1 + (1 << 14) / order);
    let read = |(i, row)| reader.read_row(i, row);
    let extras: Vec<Result<Extras>> = work::parallel(read, |read| rows.map(read).collect());
    let extras = extras.into_iter().collect::<Result<Vec<_>>>()?;
    let precision =
        extras.iter().map(|row| row.tally).fold(Tally::default(), Tally::merge).precision();
    let mut notes = layout.notes.clone();
    notes.extend(reader.fill_diagonal(&mut real, &extras, options)?);
    let name = table.name().to_owned();
    drop(table);

    let mut imaginary =
        extras.iter().any(|row| !row.imaginary.is_empty()).then(|| zeros(order * order));
    if let Some(all) = &mut imaginary {
        for (row, extras) in all[skipped..].chunks_mut(order).zip(extras) {
            extras.imaginary.into_iter().for_each(|(j, part)| row[j] = part);
        }
    }
    if shape != Shape::Full {
        let side = if shape == Shape::Lower { "lower" } else { "upper" };
        notes.push(format!("Only the {side} triangle is filled, and was mirrored."));
        mirror(&mut real, order, shape, Entry::clone);
        imaginary.iter_mut().for_each(|all| mirror(all, order, shape, |e| (-e.fraction()).into()));
    }
    let (real, imaginary) = (Entries::Rationals(real), imaginary.map(Entries::Rationals));
    let square = Square { order, real, imaginary, labels: layout.labels, precision, notes };
    square.into_hermitian(&name, options.part)
}

fn mirror(all: &mut [Entry], order: usize, shape: Shape, image: impl Fn(&Entry) -> Entry) {
    for (i, j) in (0..order).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let (below, above) = (i * order + j, j * order + i);
        let (from, to) = if shape == Shape::Lower { (below, above) } else { (above, below) };
        all[to] = image(&all[from]);
    }
}

impl Reader<'_> {
    fn error(&self, i: usize, cause: impl std::fmt::Display) -> Error {
        self.table.error(cause).on_line(self.table.line(self.layout.rows.start + i))
    }

    /// The places among the layout's columns that a row fills, and how far to the right of its
    /// place each entry belongs.
    fn span(&self, i: usize) -> (Range<usize>, usize) {
        let (count, strict) = (self.layout.rows.len(), usize::from(self.layout.is_strict));
        match self.layout.shape {
            Shape::Full => (0..count, 0),
            Shape::Lower => (0..i + 1, 0),
            Shape::Upper => (i..count, strict),
            Shape::FlushUpper => (0..count - i, i + strict),
        }
    }

    fn read_row(&self, i: usize, row: &mut [Entry]) -> Result<Extras> {
        let Self { table, layout } = *self;
        let (mark, mut extras) = (table.decimal_byte(), Extras::default());
        let (span, shift) = self.span(i);
        let (mut cells, mut next) = (table.cells(layout.rows.start + i), 0);
        for place in span.clone() {
            let column = layout.columns[place];
            for (column, cell) in (next..column).zip(cells.by_ref()) {
                self.check_unused(i, column, &cell)?;
            }
            next = column + 1;
            let j = layout.moves.as_ref().map_or(place + shift, |moves| moves[place]);
            let mut tally = extras.tally;
            if let Some(entry) =
                cells.next_number(mark, |bytes, mark| cell::short(bytes, mark, &mut tally))
            {
                (row[j], extras.tally) = (entry, tally);
                continue;
            }
            let at = |cause| self.error(i, cause).in_column(column + 1);
            let may_lack = j == i && layout.shape == Shape::Full && row.len() > 1;
            match cells.next() {
                Some(cell) if !cell::is_gap(&cell) => {
                    let (real, imaginary) =
                        cell::general(table, &cell, &mut extras.tally).map_err(at)?;
                    row[j] = real;
                    extras.imaginary.extend(imaginary.map(|part| (j, part)));
                }
                _ if may_lack => extras.lacks_diagonal = true,
                Some(cell) => return Err(at(not_a_number(&cell))),
                None => {
                    let (found, needed) = (place - span.start, span.len());
                    return Err(self
                        .error(i, format!("the row ends after {found} of its {needed} entries")));
                }
            }
        }
        (next..).zip(cells).try_for_each(|(column, cell)| self.check_unused(i, column, &cell))?;
        Ok(extras)
    }

    /// A cell that is no entry must be a label, or be empty. `NA` may stand in an unused triangle.
    #[cold]
    fn check_unused(&self, i: usize, column: usize, cell: &str) -> Result<()> {
        let layout = self.layout;
        let is_inside = layout.columns.binary_search(&column).is_ok();
        let cause = match kind(cell) {
            Kind::Blank => return Ok(()),
            Kind::Number if layout.text_columns[1] == Some(column) => {
                format!("{} is in a column of text", quoted(cell))
            }
            _ if layout.text_columns.contains(&Some(column)) => return Ok(()),
            Kind::Missing if is_inside || layout.is_strict => return Ok(()),
            Kind::Missing => not_a_number(cell),
            _ if is_inside => format!("{} is outside the triangle of the other rows", quoted(cell)),
            _ => format!(
                "{} is outside the {} columns of the other rows",
                quoted(cell),
                layout.columns.len()
            ),
        };
        Err(self.error(i, cause).in_column(column + 1))
    }

    /// Supplies a diagonal that the table leaves out, and says so.
    fn fill_diagonal(
        &self,
        real: &mut [Entry],
        extras: &[Extras],
        options: &MatrixOptions,
    ) -> Result<Option<String>> {
        let Self { table, layout } = *self;
        match extras.iter().position(|row| row.lacks_diagonal) {
            None if !layout.is_strict => return Ok(None),
            Some(i) if !extras.iter().all(|row| row.lacks_diagonal) => {
                let place = layout.moves.iter().flatten().position(|&j| j == i).unwrap_or(i);
                let column = layout.columns[place];
                let cell = table.cells(layout.rows.start + i).nth(column).unwrap_or_default();
                return Err(self.error(i, not_a_number(&cell)).in_column(column + 1));
            }
            _ => {}
        }
        let value = options.known_diagonal().ok_or_else(|| {
            table.error("the diagonal is left out; give --diagonal 1 for correlations or --diagonal 0 for distances")
        })?;
        real.iter_mut().step_by(layout.order() + 1).for_each(|entry| *entry = value.clone().into());
        Ok(Some(format!("The diagonal is left out, and was taken to be {}.", short(&value))))
    }
}
