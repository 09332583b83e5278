//! Reads formulas, domains, bindings and claim files, with errors that point at the mistake.
//!
//! ```
//! let formula = kernelcert_syntax::formula("exp(-r**2 / 2)").unwrap();
//! assert_eq!(formula.to_string(), "exp(-r^2/2)");
//! ```

pub mod claim;
mod domain;
mod error;
mod exponents;
mod formula;

pub use domain::{binding, domain};
pub use error::SyntaxError;
pub use exponents::limit_exponents;
pub use formula::formula;
