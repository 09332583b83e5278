//! Tables of observations: which of their columns count, and their cells as categories.

mod categories;
mod doubts;
mod layout;

use std::path::Path;

pub use categories::{Categories, Declaration};
use formats::{Frame, Header, Points, Records, TableOptions};
pub(crate) use layout::Layout;

use crate::{Error, Result};

/// How to read a file of observations.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub table: TableOptions,
    /// Whether the first row names the columns, if the user has said.
    pub header: Option<bool>,
    /// The column of class labels, by name or number.
    pub class: Option<String>,
    /// Columns that are left out, by name or number.
    pub ignored: Vec<String>,
    /// Marks of a missing category, besides `?` and an empty cell.
    pub missing: Vec<String>,
}

/// What a file holds.
pub(crate) struct Observations<T> {
    pub features: T,
    /// Each row's class, if the file has that column; `None` where it is missing.
    pub classes: Option<Vec<Option<String>>>,
    pub row_names: Option<Vec<String>>,
    pub layout: Layout,
    pub warnings: Vec<String>,
}

impl Reading {
    /// Reads points. `like` is the layout of an earlier file, with whose columns these must agree.
    pub(crate) fn points(
        &self,
        path: &Path,
        like: Option<&Layout>,
    ) -> Result<Observations<Points>> {
        let points = match Records::read(path, &self.table)? {
            Records::Table(table) => {
                let frame = table.frame(self.header_or(Header::Detect))?;
                let mut layout = self.layout(path, frame.names(), frame.width(), like)?;
                let mut row_names = frame.row_names();
                let first = |row| frame.cells(row).next().unwrap_or_default();
                if layout.features.len() > 1
                    && layout.features[0] == 0
                    && (0..frame.len()).all(|row| table.is_label(&first(row)))
                {
                    layout.features.remove(0);
                    row_names = Some((0..frame.len()).map(|row| first(row).into_owned()).collect());
                }
                let features = Points::from_columns(&frame, &layout.features)?;
                let classes = layout.class.map(|column| {
                    let cell = |row| frame.cells(row).nth(column).filter(|c| !self.is_missing(c));
                    (0..frame.len()).map(|row| cell(row).map(String::from)).collect()
                });
                return Ok(Observations {
                    features,
                    classes,
                    row_names,
                    layout,
                    warnings: Vec::new(),
                });
            }
            Records::Array { points, .. } => points,
            Records::Fingerprints(prints) => prints.into(),
        };
        let layout = self.layout(path, None, points.dimension, like)?;
        let rows = || points.coordinates.chunks(points.dimension);
        let classes = layout.class.map(|k| rows().map(|row| Some(row[k].to_string())).collect());
        let coordinates = match layout.features.len() == points.dimension {
            true => points.coordinates,
            false => rows().flat_map(|row| layout.features.iter().map(|&k| row[k])).collect(),
        };
        let features = Points { dimension: layout.features.len(), coordinates, labels: None };
        Ok(Observations {
            features,
            classes,
            row_names: points.labels,
            layout,
            warnings: Vec::new(),
        })
    }

    /// Reads categories, taking a table to have the `usual` header unless the user has said.
    pub(crate) fn categories(
        &self,
        path: &Path,
        usual: Header,
        like: Option<&Layout>,
    ) -> Result<Observations<Categories>> {
        let mut file = None;
        let (all, row_names) = match Records::read(path, &self.table)? {
            Records::Table(table) => {
                let frame = file.insert(table).frame(self.header_or(usual))?;
                (self.labels(&frame, like).map_err(|error| error.in_file(path))?, frame.row_names())
            }
            Records::Array { points, is_boolean: false } => {
                (Categories::from_numbers(&points.coordinates, points.dimension)?, None)
            }
            Records::Array { points, is_boolean: true } => {
                let bits = points.coordinates.iter().map(|&value| value != 0.0);
                (Categories::from_bits(bits, points.dimension)?, None)
            }
            Records::Fingerprints(prints) => {
                (Categories::from_bits(prints.all_bits(), prints.bits)?, Some(prints.ids))
            }
        };
        let layout = self.layout(path, all.names(), all.columns(), like)?;
        let classes = layout.class.map(|k| all.labels(k).map(|l| l.map(String::from)).collect());
        let used = layout.features.iter().copied().chain(layout.class);
        let doubts = file.map(|file| doubts::doubts(&file, &all, used)).unwrap_or_default();
        let warnings = doubts.iter().map(|doubt| format!("{}: {doubt}", path.display())).collect();
        Ok(Observations {
            features: all.select(&layout.features),
            classes,
            row_names,
            layout,
            warnings,
        })
    }

    fn labels(&self, frame: &Frame, like: Option<&Layout>) -> Result<Categories> {
        let cells = (0..frame.len()).flat_map(|row| frame.cells(row));
        let cells = cells.map(|cell| Some(cell).filter(|cell| !self.is_missing(cell)));
        let mut categories = Categories::from_labels(cells, frame.width())?;
        for column in 0..frame.width() {
            categories.add_levels(column, frame.declared_levels(column));
        }
        let Some(names) = frame.names() else { return Ok(categories) };
        let recurs = |(column, name): (usize, &String)| {
            let known =
                like.and_then(|layout| layout.names.as_ref()).is_some_and(|n| n.contains(name));
            !known && (self.is_missing(name) || categories.levels()[column].contains(name))
        };
        let counts =
            |from| names.iter().zip(from..).all(|(name, k): (_, usize)| *name == k.to_string());
        let alike = names.iter().enumerate().filter(|&pair| recurs(pair)).count();
        if self.header.is_none() && 2 * alike > names.len() && !counts(0) && !counts(1) {
            let cause = "the first row looks like data, not the columns' names; \
                         give --no-header if it is data, and --header if not";
            return Err(Error::Input(cause.into()));
        }
        categories.named(names.to_vec())
    }

    fn header_or(&self, usual: Header) -> Header {
        self.header.map_or(usual, |present| if present { Header::Present } else { Header::Absent })
    }

    fn is_missing(&self, cell: &str) -> bool {
        is_missing(cell) || self.missing.iter().any(|mark| mark == cell)
    }

    fn layout(
        &self,
        path: &Path,
        names: Option<&[String]>,
        width: usize,
        like: Option<&Layout>,
    ) -> Result<Layout> {
        let layout = match like {
            Some(first) => first.find_in(names, width),
            None => Layout::new(names, width, self.class.as_deref(), &self.ignored),
        };
        layout.map_err(|cause| Error::Input(cause).in_file(path))
    }
}

/// Whether a cell always stands for a missing category.
pub fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "?")
}
