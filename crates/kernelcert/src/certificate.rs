//! The certificate file: one JSON object with a format name, a version, a statement and evidence.
//!
//! Reading a certificate proves nothing. [`Theorem::check`](crate::Theorem::check) does that.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use check::{Certificate, Evidence, Statement};
use exact::work::Budget;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result};

/// The version of the format that is written, and the only one that is read.
pub const VERSION: u64 = 1;
/// The size of the largest certificate that is read.
pub const MAX_BYTES: u64 = 4 << 30;

const FORMAT: &str = "kernelcert-certificate";
/// An array or object that fits in this many characters is written on one line.
const LINE: usize = 100;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<S, E> {
    format: String,
    version: u64,
    statement: S,
    evidence: E,
}

/// What every version of the format will have.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

impl Header {
    fn check(self) -> Result<()> {
        match self.version {
            _ if self.format != FORMAT => {
                Err(Error::Input(format!("not a certificate: its format is not `{FORMAT}`")))
            }
            VERSION => Ok(()),
            other => Err(Error::Input(format!(
                "the certificate has format version {other}, and this kernelcert reads version {VERSION}{}",
                if other > VERSION { "; use a later release" } else { "" }
            ))),
        }
    }
}

/// Reads a certificate from the bytes of its file.
pub fn parse(bytes: &[u8]) -> Result<Certificate> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let read = || serde_json::from_slice::<Contents<Statement, Evidence>>(bytes);
    let too_long = |limit| Error::Input(format!("in reading the certificate, {limit}"));
    match Budget::for_reading(bytes.len()).run(read).map_err(too_long)? {
        Ok(Contents { format, version, statement, evidence }) => {
            Header { format, version }.check().map(|()| Certificate { statement, evidence })
        }
        Err(cause) => {
            // Another version may have any other fields, so its header is the better explanation.
            serde_json::from_slice(bytes).map_or(Ok(()), Header::check)?;
            Err(Error::Input(format!("not a valid certificate: {cause}")))
        }
    }
}

/// Reads the certificate in a file, or on standard input if the path is `-`.
pub fn read(path: impl AsRef<Path>) -> Result<Certificate> {
    let path = path.as_ref();
    parse(&read_bytes(path)?).map_err(|error| error.in_file(path))
}

/// The bytes of a certificate's file, unless they are too many.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large =
        || Error::Input(format!("the certificate passes the limit of {} GiB", MAX_BYTES >> 30));
    let read = || {
        let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
            (Box::new(io::stdin()), 0)
        } else {
            (Box::new(File::open(path)?), path.metadata()?.len())
        };
        if size > MAX_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize + 1).map_err(io::Error::from)?;
        source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|error| error.in_file(path))
}

/// Writes a certificate. The same certificate always gives the same bytes.
pub fn write(certificate: &Certificate, mut out: impl Write) -> io::Result<()> {
    let Certificate { statement, evidence } = certificate;
    let contents = Contents { format: FORMAT.into(), version: VERSION, statement, evidence };
    lay_out(&serde_json::to_value(contents)?, 0, &mut out)?;
    out.write_all(b"\n")
}

/// The text of a certificate's file.
pub fn to_string(certificate: &Certificate) -> String {
    let mut bytes = Vec::new();
    write(certificate, &mut bytes).expect("a certificate has a JSON form");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Writes a certificate to a file, whole or not at all.
pub fn save(certificate: &Certificate, path: impl AsRef<Path>) -> Result<()> {
    Ok(formats::write_whole(path, |out| write(certificate, out))?)
}

/// What is left of `room` once the value is written on one line, if it fits.
fn room_after(value: &Value, room: usize) -> Option<usize> {
    match value {
        Value::String(text) => room.checked_sub(text.len() + 3),
        Value::Array(items) => {
            items.iter().try_fold(room.checked_sub(2)?, |room, item| room_after(item, room))
        }
        Value::Object(fields) => {
            fields.iter().try_fold(room.checked_sub(2)?, |room, (key, item)| {
                room_after(item, room.checked_sub(key.len() + 3)?)
            })
        }
        _ => room.checked_sub(value.to_string().len() + 1),
    }
}

/// Indents like the usual pretty printer, but keeps short values and lists of numbers on one line.
fn lay_out(value: &Value, depth: usize, out: &mut dyn Write) -> io::Result<()> {
    let is_long = room_after(value, LINE).is_none();
    let (brackets, items): (_, Vec<(Option<&String>, &Value)>) = match value {
        Value::Array(items) if is_long && !items.iter().all(Value::is_number) => {
            (["[", "]"], items.iter().map(|item| (None, item)).collect())
        }
        Value::Object(fields) if is_long => {
            (["{", "}"], fields.iter().map(|(key, item)| (Some(key), item)).collect())
        }
        _ => return Ok(serde_json::to_writer(out, value)?),
    };
    for (index, (key, item)) in items.into_iter().enumerate() {
        write!(out, "{}\n{:2$}", if index == 0 { brackets[0] } else { "," }, "", 2 * depth + 2)?;
        if let Some(key) = key {
            write!(out, "{}: ", Value::from(key.as_str()))?;
        }
        lay_out(item, depth + 1, out)?;
    }
    write!(out, "\n{0:2$}{1}", "", brackets[1], 2 * depth)
}
