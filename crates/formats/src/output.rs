//! Output files: written whole or not at all, and safe to open in a spreadsheet.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::table::is_plain_decimal;
use crate::{Error, Result};

/// Writes a file through a temporary one beside it, so that a failure leaves what was there.
///
/// `-` is standard output. A device or a pipe cannot be replaced, and is written directly.
pub fn write_whole(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let written = if path == Path::new("-") {
        buffered(io::stdout().lock(), write)
    } else if fs::metadata(path).is_ok_and(|data| !data.is_file()) {
        File::create(path).and_then(|file| buffered(file, write))
    } else {
        replace(path, write)
    };
    match written {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(&path.display().to_string(), format!("not written: {error}")))
        }
        _ => Ok(()),
    }
}

/// Refuses an output that is one of the inputs.
pub fn spare_inputs(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok().filter(|path| path.is_file());
    let target = real(output);
    match target.is_some() && inputs.into_iter().any(|input| real(input.as_ref()) == target) {
        true => Err(Error::new(&output.display().to_string(), "the output would replace an input")),
        false => Ok(()),
    }
}

fn buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut sink = BufWriter::with_capacity(1 << 16, sink);
    write(&mut sink)?;
    sink.flush()
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Following a link keeps it a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    buffered(draft.as_file(), write)?;
    draft.persist(&path)?;
    Ok(())
}

/// A cell of CSV output.
#[derive(Debug, Clone, Copy)]
pub enum CsvCell<'a> {
    /// Text, which a spreadsheet must not take for a formula.
    Text(&'a str),
    /// A number, written with the fewest digits that read back to it.
    Number(f64),
}

/// Writes CSV in which users' text stays text.
pub struct CsvWriter<W: Write> {
    csv: csv::Writer<W>,
    field: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// Starts a table.
    pub fn new(sink: W) -> Self {
        Self { csv: csv::Writer::from_writer(sink), field: Vec::new() }
    }

    /// Writes one row. Text that a spreadsheet would run as a formula gains a leading apostrophe.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = CsvCell<'a>>) -> io::Result<()> {
        for cell in cells {
            self.field.clear();
            match cell {
                CsvCell::Text(text) if is_formula(text) => write!(self.field, "'{text}")?,
                CsvCell::Text(text) => self.field.extend_from_slice(text.as_bytes()),
                CsvCell::Number(value) => write!(self.field, "{value:?}")?,
            }
            self.csv.write_field(&self.field).map_err(into_io)?;
        }
        self.csv.write_record(None::<&[u8]>).map_err(into_io)
    }

    /// Ends the table, and reports an error in writing its last rows.
    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r'])
        || (text.trim_start().starts_with(['=', '+', '-', '@']) && !is_plain_decimal(text))
}

/// Keeps the kind of the error, by which a closed pipe is known.
fn into_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
