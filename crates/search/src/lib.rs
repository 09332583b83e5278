//! Finds factorisations, derivations and counterexamples for the kernelcert checker.
pub mod counterexample;
pub mod derive;
pub mod finite;
pub mod identity;
pub mod instances;
pub mod law;
pub mod matrix;
pub mod radial;
pub mod spectrum;

use check::{Certificate, Evidence, KernelStatement, Rejection, Statement, Theorem};

/// Hands the checker evidence about a kernel.
pub fn offer(statement: &KernelStatement, evidence: Evidence) -> Result<Theorem, Rejection> {
    Theorem::check(Certificate { statement: Statement::Kernel(statement.clone()), evidence })
}
