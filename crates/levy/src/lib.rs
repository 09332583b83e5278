//! Floating-point evaluation of the Lévy-Khintchine formula, with error estimates.
//!
//! An infinitely divisible [`Law`] with the triplet (A, ν, γ) has
//!
//! ```text
//! Ψ(z) = ⟨z, Az⟩/2 + ⟨γ, z⟩ + ∫ (exp⟨z, r⟩ − 1 − ⟨z, r⟩ 1{‖r‖ ≤ 1}) ν(dr).
//! ```
//!
//! Its exponent is ψ(t) = Ψ(it), the continuous logarithm of its characteristic function, and its
//! cumulant is κ(s) = Ψ(s), the logarithm of its moment generating function. Nothing here is a
//! proof: the errors are estimates, and densities are known only where they are sampled.
//!
//! ```
//! use kernelcert_levy::{Density, Jumps, Law, Triplet};
//!
//! let laplace = Density::new(|r| (-r.abs()).exp() / r.abs());
//! let law = Law::from(Triplet::of_jumps(vec![Jumps::density(&laplace, &[1.0])?]));
//! let psi = law.exponent(&[2.0])?;
//! assert!((psi.value.re + 5f64.ln()).abs() <= psi.error);
//! # Ok::<(), kernelcert_levy::LevyError>(())
//! ```

#![forbid(unsafe_code)]

pub mod convolution;
mod density;
pub mod digits;
mod error;
mod estimate;
mod family;
pub mod inverse;
mod jumps;
mod law;
mod quadrature;
mod special;
mod triplet;
mod wide;

pub use density::Density;
pub use error::LevyError;
pub use estimate::{Estimate, TOLERANCE};
pub use family::Family;
pub use jumps::{Isotropic, Jumps, Lattice, Line};
pub use law::{Form, Law};
pub use triplet::Triplet;
pub use wide::Wide;
