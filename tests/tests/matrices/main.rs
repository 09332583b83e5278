//! The matrix engine: its arithmetic, its verdicts, the checker's rules and the certificate file.

mod accounts;
mod agreement;
mod arithmetic;
mod closure;
mod conditions;
mod divisible;
mod encoding;
mod entries;
mod forms;
mod large;
mod logarithms;
mod minors;
mod plain;
mod random;
mod remainder;
mod short;
mod spoiled;

use check::matrix::{MatrixEvidence, MatrixStatement};
use check::{Certificate, Evidence, Property, Statement, Theorem, Verdict};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A statement about the real matrix whose lower triangle is written as `2; 1 2`.
fn stated(lower: &str, property: Property) -> MatrixStatement {
    MatrixStatement::new(kernelcert_tests::lower(lower), property)
}

fn decided(statement: &MatrixStatement) -> Theorem {
    search::matrix::decide(statement).unwrap_or_else(|| panic!("undecided: {statement:?}"))
}

fn holds(statement: &MatrixStatement) -> bool {
    decided(statement).verdict() == Verdict::Proved
}

fn evidence_of(theorem: &Theorem) -> MatrixEvidence {
    let Evidence::Matrix(evidence) = &theorem.certificate().evidence else { unreachable!() };
    evidence.clone()
}

fn found(statement: &MatrixStatement) -> MatrixEvidence {
    evidence_of(&decided(statement))
}

fn checked(statement: &MatrixStatement, evidence: &MatrixEvidence) -> Result<Theorem, String> {
    let certificate = Certificate {
        statement: Statement::Matrix(statement.clone()),
        evidence: Evidence::Matrix(evidence.clone()),
    };
    Theorem::check(certificate).map_err(|reason| reason.0)
}

/// The checker's verdict, or its reason for rejecting the evidence.
fn offered(statement: &MatrixStatement, evidence: &MatrixEvidence) -> Result<Verdict, String> {
    checked(statement, evidence).map(|theorem| theorem.verdict())
}

#[track_caller]
fn assert_rejected(statement: &MatrixStatement, evidence: &MatrixEvidence, reason: &str) {
    let outcome = offered(statement, evidence);
    assert!(
        outcome.as_ref().is_err_and(|given| given.contains(reason)),
        "{outcome:?}, not {reason}"
    );
}
