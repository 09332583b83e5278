//! Decides whether a kernel or matrix is positive definite, conditionally so, or infinitely
//! divisible. Every "proved" and "refuted" is a [`Theorem`]: a certificate that the checker accepted.
//!
//! Each command has a module of its name, but for `prove` and `report`, which are in `claims`.
//! Without the default feature `full`, the crate only reads and verifies certificates.
//!
//! The checker is meant to run with overflow checks. Cargo takes them from the program's own
//! manifest, so put this there:
//!
//! ```toml
//! [profile.release.package]
//! kernelcert-check.overflow-checks = true
//! kernelcert-exact.overflow-checks = true
//! ```

#[cfg(feature = "full")]
pub mod aa;
mod account;
pub mod certificate;
#[cfg(feature = "full")]
pub mod claims;
#[cfg(feature = "full")]
mod constant;
mod error;
#[cfg(feature = "full")]
pub mod gram;
#[cfg(feature = "full")]
pub mod kernel;
#[cfg(feature = "full")]
pub mod law;
#[cfg(feature = "full")]
pub mod levy;
pub mod matrix;
#[cfg(feature = "full")]
mod observations;
pub mod verify;

pub use check::{Account, Certificate, Property, Rejection, Statement, Strength, Theorem, Verdict};
pub use error::{Error, Result};
pub use formats::{DecimalMark, Separator, TableOptions, spare_inputs};
