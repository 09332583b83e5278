//! Opening a file or standard input.

use std::fs::File;
use std::io::{self, Chain, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// Holds a matrix of the largest order with every digit of its doubles written out.
const MAX_BYTES: u64 = 3 << 30;

/// Reads a file as UTF-8, or as UTF-16 if it has that byte-order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    Input::open(path.as_ref())?.into_text()
}

/// An open file whose first bytes are known.
pub(crate) struct Input {
    pub name: String,
    /// The length in bytes, which a pipe does not have.
    pub size: Option<u64>,
    pub reader: Chain<Cursor<Vec<u8>>, Box<dyn Read>>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input".to_owned(), None, Box::new(io::stdin()));
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::new(&name, error))?;
        let size = file.metadata().ok().filter(|data| data.is_file()).map(|data| data.len());
        Self::new(name, size, Box::new(file))
    }

    fn new(name: String, size: Option<u64>, mut rest: Box<dyn Read>) -> Result<Self> {
        let mut head = Vec::new();
        rest.by_ref().take(8).read_to_end(&mut head).map_err(|error| Error::new(&name, error))?;
        Ok(Self { name, size, reader: Cursor::new(head).chain(rest) })
    }

    fn starts_with(&self, magic: &[u8]) -> bool {
        self.reader.get_ref().0.get_ref().starts_with(magic)
    }

    pub fn is_npy(&self) -> bool {
        self.starts_with(b"\x93NUMPY")
    }

    /// Workbooks are ZIP archives or, from before 2007, compound files.
    pub fn is_workbook(&self) -> bool {
        self.starts_with(b"PK\x03\x04") || self.starts_with(b"\xd0\xcf\x11\xe0")
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.name, cause)
    }

    /// The lines at the start of a text so long that it is worth a look before it is read whole.
    pub fn first_lines(&mut self) -> Result<Option<String>> {
        const LENGTH: u64 = 2 << 20;
        if self.size.is_some_and(|size| size < 64 * LENGTH) {
            return Ok(None);
        }
        let (head, rest) = self.reader.get_mut();
        let read = rest.take(LENGTH).read_to_end(head.get_mut());
        let is_long = read.map_err(|error| Error::new(&self.name, error))? as u64 == LENGTH;
        let end = memchr::memrchr(b'\n', head.get_ref()).filter(|_| is_long);
        Ok(end.map(|end| String::from_utf8_lossy(&head.get_ref()[..end]).into_owned()))
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.check_size(self.size.unwrap_or(0))?;
        let mut bytes = Vec::new();
        let read = self.reader.by_ref().take(MAX_BYTES + 1).read_to_end(&mut bytes);
        self.check_size(read.map_err(|error| self.error(error))? as u64)?;
        Ok(bytes)
    }

    pub fn into_text(mut self) -> Result<String> {
        let size = self.size.unwrap_or(0);
        self.check_size(size)?;
        let mut text = String::new();
        text.try_reserve_exact(size as usize).map_err(|error| self.error(error))?;
        let read = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.reader.by_ref().take(MAX_BYTES + 1))
            .read_to_string(&mut text);
        let length = read.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => self.error(
                "this is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as CSV UTF-8), or unpack it if it is compressed",
            ),
            _ => self.error(error),
        })?;
        self.check_size(length as u64)?;
        Ok(text)
    }

    fn check_size(&self, size: u64) -> Result<()> {
        if size > MAX_BYTES {
            return Err(
                self.error(format!("the file is past the limit of {} GiB", MAX_BYTES >> 30))
            );
        }
        Ok(())
    }
}
