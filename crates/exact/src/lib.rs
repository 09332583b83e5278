//! The trusted arithmetic of kernelcert: rationals, intervals, polynomials, matrices and balls.

#![forbid(unsafe_code)]
#![deny(
    clippy::float_arithmetic,
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss
)]

pub mod ball;
pub mod interval;
pub mod matrix;
pub mod polynomial;
pub mod rational;
pub mod work;

pub use interval::{End, Interval};
pub use rational::{Number, Rational};
