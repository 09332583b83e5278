//! Matrix, table and fingerprint files for kernelcert.
//!
//! Every path may be `-`, for standard input or output. A file's kind is told from its content.

mod error;
mod fingerprints;
mod input;
mod label;
mod matrix;
pub mod npy;
mod output;
mod points;
pub mod table;

pub use error::{Error, Result};
pub use fingerprints::Fingerprints;
pub use input::read_text;
pub use label::find_label;
pub use matrix::{Elements, LabelSides, MatrixFile, MatrixOptions, Part, Precision};
pub use output::{CsvCell, CsvWriter, spare_inputs, write_whole};
pub use points::{Points, Records};
pub use table::{DecimalMark, Frame, Header, Separator, Table, TableOptions};
