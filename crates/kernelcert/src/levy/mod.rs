//! Infinitely divisible laws in floating point: triplet files, their values, and the way back from
//! a kernel. The results are estimates; [`crate::law`] has what can be proved.
//!
//! ```
//! use kernelcert::levy::{self, Request};
//!
//! let gamma = levy::parse("family = 'gamma'\nshape = 2\nrate = 1")?;
//! let values = gamma.values(&[Request::Cumulant("1/2".into())], levy::TOLERANCE)?;
//! let value = values.0[0].estimate.as_ref().unwrap();
//! assert!((value.value.re - 4f64.ln()).abs() <= value.error);
//! # Ok::<(), kernelcert::Error>(())
//! ```

mod file;
mod formula;
mod gaussian;
mod inverse;
mod values;

use std::path::Path;

pub use ::levy::{Estimate, Family, Form, Law, LevyError, TOLERANCE};
pub(crate) use file::{density, family_name, law};
pub(crate) use gaussian::spelt_out;
pub use inverse::{Inversion, invert};
pub(crate) use inverse::{recover, require_jump};
use syntax::claim::Document;
pub use values::{Request, Value, Values};

use crate::{Error, Result};

/// A law that passed validation.
#[derive(Clone, Debug)]
pub struct Model {
    law: Law,
    /// Whether a number that may place the edge of the cumulant's domain was too long to keep.
    has_long_number: bool,
}

/// Reads a triplet file.
pub fn read(path: impl AsRef<Path>) -> Result<Model> {
    let path = path.as_ref();
    let text = formats::read_text(path)?;
    parse(&text).map_err(|error| error.in_file(path))
}

/// Reads the text of a triplet file.
pub fn parse(text: &str) -> Result<Model> {
    let document = Document::parse(text)?;
    Ok(Model {
        law: law(document.root())?,
        has_long_number: file::has_long_number(document.root()),
    })
}

impl Model {
    pub fn law(&self) -> &Law {
        &self.law
    }
}

impl From<LevyError> for Error {
    fn from(error: LevyError) -> Self {
        Self::Input(error.to_string())
    }
}
