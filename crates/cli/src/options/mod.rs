//! The options that several commands share.

pub mod matrix;
#[cfg(feature = "full")]
pub mod observations;
mod table;
#[cfg(feature = "full")]
pub mod values;
