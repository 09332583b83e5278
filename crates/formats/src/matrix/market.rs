//! The Matrix Market exchange format: coordinate or array, of any field and symmetry.

use exact::matrix::{Entries, Entry, Matrix, place};

use super::precision::Tally;
use super::square::{Square, zeros};
use super::{MatrixFile, MatrixOptions, Precision, cell, check_shape};
use crate::error::quoted;
use crate::table::numbered_lines;
use crate::{Error, Result};

pub(super) fn is_market(text: &str) -> bool {
    let start = text.trim_start().trim_start_matches('%').get(..12);
    text.trim_start().starts_with('%')
        && start.is_some_and(|s| s.eq_ignore_ascii_case("MatrixMarket"))
}

/// What the first line declares.
struct Banner {
    coordinate: bool,
    /// The numbers in each entry: none for a pattern, two if complex.
    parts: usize,
    /// Only one triangle is listed.
    mirrored: bool,
}

impl Banner {
    fn parse(line: &str) -> std::result::Result<Self, String> {
        let line = line.to_lowercase();
        let [_, "matrix", format @ ("coordinate" | "array"), field, symmetry] =
            line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(
                "the banner is not `%%MatrixMarket matrix coordinate|array FIELD SYMMETRY`".into(),
            );
        };
        let parts = match field {
            "pattern" if format == "coordinate" => 0,
            "real" | "double" | "integer" | "unsigned-integer" => 1,
            "complex" => 2,
            _ => return Err(format!("the field {} is not known", quoted(field))),
        };
        let mirrored = match symmetry {
            "general" => false,
            "symmetric" if parts == 2 => {
                return Err("a complex symmetric matrix is not Hermitian".into());
            }
            "symmetric" | "hermitian" => true,
            _ => return Err(format!("a {} matrix is not Hermitian", quoted(symmetry))),
        };
        Ok(Self { coordinate: format == "coordinate", parts, mirrored })
    }
}

/// The entries read so far: a lower triangle if the file is mirrored, and otherwise a square.
struct Reader {
    banner: Banner,
    order: usize,
    real: Vec<Entry>,
    imaginary: Vec<Entry>,
    given: Vec<bool>,
    /// Where an array's next entry goes.
    next: (usize, usize),
    tally: Tally,
}

pub(super) fn parse(name: &str, text: &str, options: &MatrixOptions) -> Result<MatrixFile> {
    let at = |line: usize| move |cause: String| Error::new(name, cause).on_line(line);
    let mut lines = numbered_lines(text).filter(|(_, line)| !line.trim().is_empty());
    let (number, line) = lines.next().unwrap_or_default();
    let banner = Banner::parse(line).map_err(at(number))?;
    let mut lines = lines.filter(|(_, line)| !line.trim_start().starts_with(['%', '#']));
    let (number, line) =
        lines.next().ok_or_else(|| Error::new(name, "the size line is missing"))?;
    let sizes: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    let (rows, columns, count) = match (banner.coordinate, sizes.as_deref()) {
        (true, Some(&[rows, columns, count])) => (rows, columns, Some(count)),
        (false, Some(&[rows, columns])) => (rows, columns, None),
        _ => return Err(at(number)(format!("{} is not a size line", quoted(line)))),
    };
    check_shape(name, rows, columns).map_err(|error| error.on_line(number))?;
    let stored = if banner.mirrored { place(rows, 0) } else { rows * rows };
    let (count, found) = (count.unwrap_or(stored), lines.clone().count());
    if found != count {
        return Err(at(number)(format!("{count} entries are declared, but {found} follow")));
    }
    // A few listed entries may stand for gigabytes, which the system may not have to give.
    let room = Vec::<Entry>::new().try_reserve_exact(stored * banner.parts.max(1) + stored / 16);
    room.map_err(|_| at(number)(format!("there is not enough memory for the order {rows}")))?;
    let mut reader = Reader {
        order: rows,
        real: zeros(stored),
        imaginary: zeros(if banner.parts == 2 { stored } else { 0 }),
        given: vec![false; stored],
        next: (0, 0),
        tally: Tally::default(),
        banner,
    };
    for (number, line) in lines {
        reader.add(line).map_err(at(number))?;
    }
    reader.finish(name, options)
}

impl Reader {
    fn add(&mut self, line: &str) -> std::result::Result<(), String> {
        let Banner { coordinate, parts, mirrored } = self.banner;
        let wanted = parts + if coordinate { 2 } else { 0 };
        if line.split_whitespace().count() != wanted {
            return Err(format!("an entry is {wanted} numbers, not {}", quoted(line)));
        }
        let mut words = line.split_whitespace();
        let (i, j) = match coordinate {
            true => (self.index(words.next())?, self.index(words.next())?),
            false => self.advance(),
        };
        let at = if mirrored { place(i, j) } else { i * self.order + j };
        if std::mem::replace(&mut self.given[at], true) {
            let also = if mirrored && i != j { ", or its mirror image," } else { "" };
            return Err(format!("row {}, column {}{also} was given before", i + 1, j + 1));
        }
        let mut number = |word: &str| match word.contains(['d', 'D']) {
            true => cell::plain(&word.replace(['d', 'D'], "e"), &mut self.tally),
            false => cell::plain(word, &mut self.tally),
        };
        self.real[at] = words.next().map_or(Ok(Entry::from(1)), &mut number)?;
        if let Some(part) = words.next().map(number).transpose()? {
            if mirrored && i == j && !part.fraction().is_zero() {
                return Err(format!(
                    "row {0}, column {0} is not real, as a Hermitian diagonal is",
                    i + 1
                ));
            }
            self.imaginary[at] = if mirrored && j > i { (-part.fraction()).into() } else { part };
        }
        Ok(())
    }

    fn index(&self, word: Option<&str>) -> std::result::Result<usize, String> {
        let (word, order) = (word.unwrap_or_default(), self.order);
        let index = word.parse().ok().filter(|index| (1..=order).contains(index));
        Ok(index.ok_or_else(|| format!("{} is not an index from 1 to {order}", quoted(word)))? - 1)
    }

    /// Arrays run down the columns.
    fn advance(&mut self) -> (usize, usize) {
        let (i, j) = self.next;
        let top = if self.banner.mirrored { j + 1 } else { 0 };
        self.next = if i + 1 < self.order { (i + 1, j) } else { (top, j + 1) };
        (i, j)
    }

    fn finish(self, name: &str, options: &MatrixOptions) -> Result<MatrixFile> {
        let order = self.order;
        let precision =
            if self.banner.parts == 0 { Precision::Exact } else { self.tally.precision() };
        let real = Entries::Rationals(self.real);
        let imaginary = (self.banner.parts == 2).then_some(Entries::Rationals(self.imaginary));
        let mut notes = Vec::new();
        if self.banner.parts == 0 {
            notes.push("The file is a pattern: its listed entries were read as 1.".to_owned());
        }
        if !self.banner.mirrored {
            let square = Square { order, real, imaginary, labels: None, precision, notes };
            return square.into_hermitian(name, options.part);
        }
        let matrix = Matrix::new(real, imaginary).map_err(|error| Error::new(name, error))?;
        Ok(MatrixFile { precision, notes, ..matrix.into() })
    }
}
