//! Certificates, and the one way to turn them into theorems.

use std::{collections::BTreeSet, fmt};

use exact::work::Budget;
use serde::{Deserialize, Serialize};

use crate::identity::{IdentityEvidence, IdentityStatement};
use crate::instances::{InstanceEvidence, InstanceStatement, MatrixProof};
use crate::law::{LawEvidence, LawStatement};
use crate::matrix::{Limit, MatrixEvidence, MatrixStatement};
use crate::rounding::RoundingStatement;
use crate::{KernelStatement, Rejection, derive, reject, require};
use crate::{
    counterexample::Counterexample, harmonic::Harmonic, radial::Threshold,
    spectrum::SpectrumEvidence,
};

/// Something that may be proved or refuted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Statement {
    Kernel(KernelStatement),
    Matrix(MatrixStatement),
    Rounding(RoundingStatement),
    Identity(IdentityStatement),
    Instances(InstanceStatement),
    Law(LawStatement),
    /// The other statement is false. The evidence is that for or against the other.
    Not(Box<Statement>),
}

/// What a search offers for or against a statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Derivation(Vec<derive::Step>),
    Counterexample(Counterexample),
    Spectrum(SpectrumEvidence),
    Harmonic(Harmonic),
    Threshold(Threshold),
    Matrix(MatrixEvidence),
    Identity(IdentityEvidence),
    Instances(InstanceEvidence),
    Law(LawEvidence),
}

/// A statement with the evidence for or against it. It is untrusted until checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub statement: Statement,
    pub evidence: Evidence,
}

/// Which way a statement was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    Refuted,
}

/// How far a verdict reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// For all the points, dimensions and parameter values stated.
    Proof,
    /// On the finite cases listed, and no others.
    Instances,
}

/// The checker's account of a certificate, for a reader to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub verdict: Verdict,
    pub strength: Strength,
    /// One sentence a step. Readers see them numbered from 1.
    pub steps: Vec<String>,
    /// The classical theorems that the steps rely on.
    pub cites: BTreeSet<&'static str>,
}

impl Account {
    /// An account of strength `proof` that cites nothing.
    pub fn new(verdict: Verdict, steps: Vec<String>) -> Self {
        Self { verdict, strength: Strength::Proof, steps, cites: BTreeSet::new() }
    }
}

/// A certificate that the checker accepted. [`Theorem::check`] is the only way to get one.
#[derive(Clone, Debug)]
pub struct Theorem {
    certificate: Certificate,
    account: Account,
}

impl Certificate {
    /// What checking may take, by the size of the matrices and factors that it lists.
    pub fn budget(&self) -> Budget {
        let of_proof = |proof: &MatrixProof| match proof {
            MatrixProof::Exact(evidence) => evidence.size(),
            MatrixProof::Enclosed(factor) => factor.size(),
        };
        let of_evidence = match &self.evidence {
            Evidence::Matrix(evidence) | Evidence::Law(LawEvidence::Matrix(evidence)) => {
                evidence.size()
            }
            Evidence::Instances(InstanceEvidence::Worked { matrices, .. }) => {
                matrices.iter().map(of_proof).sum()
            }
            _ => 0,
        };
        let of_statement = self.statement.about_matrix().map_or(0, |own| own.matrix.size());
        Budget::for_checking(of_statement + of_evidence)
    }
}

impl Theorem {
    /// Checks the certificate's evidence against its statement, within its own
    /// [`budget`](Certificate::budget).
    pub fn check(certificate: Certificate) -> Result<Self, Rejection> {
        let budget = certificate.budget();
        Self::check_within(certificate, budget)
    }

    /// The same within another budget.
    pub fn check_within(certificate: Certificate, budget: Budget) -> Result<Self, Rejection> {
        let check = || certificate.statement.check(&certificate.evidence);
        let account = budget.run(check).map_err(Limit::Budget)??;
        Ok(Self { certificate, account })
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    pub fn statement(&self) -> &Statement {
        &self.certificate.statement
    }

    pub fn verdict(&self) -> Verdict {
        self.account.verdict
    }

    pub fn account(&self) -> &Account {
        &self.account
    }
}

impl Statement {
    /// The statement about a matrix that this one is, eases or denies.
    pub fn about_matrix(&self) -> Option<&MatrixStatement> {
        match self {
            Self::Matrix(statement) => Some(statement),
            Self::Rounding(statement) => Some(&statement.claim),
            Self::Not(statement) => statement.about_matrix(),
            _ => None,
        }
    }

    fn check(&self, evidence: &Evidence) -> Result<Account, Rejection> {
        if let Self::Kernel(kernel) = self {
            kernel.validate()?;
        }
        match (self, evidence) {
            (Self::Kernel(kernel), Evidence::Derivation(steps)) => derive::check(kernel, steps),
            (Self::Kernel(kernel), Evidence::Counterexample(found)) => found.check(kernel),
            (Self::Kernel(kernel), Evidence::Spectrum(spectrum)) => spectrum.check(kernel),
            (Self::Kernel(kernel), Evidence::Harmonic(wave)) => wave.check(kernel),
            (Self::Kernel(kernel), Evidence::Threshold(found)) => found.check(kernel),
            (Self::Kernel(kernel), Evidence::Instances(gram)) => kernel.check_gram(gram),
            (Self::Matrix(matrix), Evidence::Matrix(evidence)) => matrix.check(evidence),
            (Self::Rounding(rounded), Evidence::Matrix(evidence)) => rounded.check(evidence),
            (Self::Identity(identity), Evidence::Identity(evidence)) => identity.check(evidence),
            (Self::Instances(listed), Evidence::Instances(evidence)) => listed.check(evidence),
            (Self::Law(law), Evidence::Law(evidence)) => law.check(evidence),
            (Self::Not(denied), evidence) => deny(denied, evidence),
            _ => Err(reject!("the evidence is for another kind of statement")),
        }
    }
}

/// The account of the statement, with the verdict reversed.
fn deny(statement: &Statement, evidence: &Evidence) -> Result<Account, Rejection> {
    require!(!matches!(statement, Statement::Not(_)), "a denial is denied");
    let mut account = statement.check(evidence)?;
    let (verdict, step) = match account.verdict {
        Verdict::Proved => (Verdict::Refuted, "So what the statement denies is true."),
        Verdict::Refuted => (Verdict::Proved, "So what the statement denies is indeed false."),
    };
    account.steps.push(step.into());
    Ok(Account { verdict, ..account })
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Identity(statement) => statement.fmt(f),
            Self::Instances(statement) => statement.fmt(f),
            Self::Not(statement) => write!(f, "it is false that {statement}"),
            Self::Kernel(statement) => statement.fmt(f),
            Self::Law(statement) => statement.fmt(f),
            Self::Rounding(statement) => statement.fmt(f),
            Self::Matrix(statement) => statement.fmt(f),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
        })
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Proof => "proof",
            Self::Instances => "instances",
        })
    }
}

/// The numbered steps, then the theorems cited.
impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, step) in self.steps.iter().enumerate() {
            writeln!(f, "{:>3}. {step}", index + 1)?;
        }
        if !self.cites.is_empty() {
            writeln!(f, "Relies on:")?;
        }
        self.cites.iter().try_for_each(|theorem| writeln!(f, "  - {theorem}"))
    }
}
