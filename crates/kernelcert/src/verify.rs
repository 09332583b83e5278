//! The checker alone, with no search: is this certificate valid, and what does it show?

use std::fmt;
use std::path::Path;

use check::{Certificate, Statement, Strength, Theorem};
use exact::matrix::Matrix;
use formats::MatrixFile;
use serde_json::{Value, json};

pub use crate::account::describe;
use crate::matrix::Input;
use crate::{Error, Result, account, certificate};

/// A certificate that the checker accepted. It displays as text for a person.
#[derive(Clone, Debug)]
pub struct Verified {
    pub theorem: Theorem,
    /// The matrix that it was found to be about, if one was given.
    pub matrix: Option<MatrixFile>,
}

/// Checks the certificate in a file. If a matrix is given, the certificate must be about it.
pub fn file(path: impl AsRef<Path>, matrix: Option<Input>) -> Result<Verified> {
    file_with_effort(path, matrix, 1)
}

/// The same, with a multiple of the usual budget for the checker's work and memory.
pub fn file_with_effort(
    path: impl AsRef<Path>,
    matrix: Option<Input>,
    effort: u64,
) -> Result<Verified> {
    let path = path.as_ref();
    check_with_effort(certificate::read(path)?, matrix, effort).map_err(|error| match error {
        Error::Rejected(cause) => {
            Error::Input(format!("the certificate is rejected: {cause}")).in_file(path)
        }
        other => other,
    })
}

/// Checks a certificate. If a matrix is given, the certificate must be about it.
pub fn check(certificate: Certificate, matrix: Option<Input>) -> Result<Verified> {
    check_with_effort(certificate, matrix, 1)
}

fn check_with_effort(
    certificate: Certificate,
    matrix: Option<Input>,
    effort: u64,
) -> Result<Verified> {
    let budget = certificate.budget().times(effort);
    let matrix = matrix.map(|input| read_same(&certificate.statement, input)).transpose()?;
    Ok(Verified { theorem: Theorem::check_within(certificate, budget)?, matrix })
}

/// Reads a matrix, which must be the statement's.
fn read_same(statement: &Statement, input: Input) -> Result<MatrixFile> {
    let Some(statement) = statement.about_matrix() else {
        return Err(check::reject!("it is not about a matrix, but says that {statement}").into());
    };
    let file = input.read(statement.property)?;
    if file.matrix != statement.matrix {
        let difference = difference(&statement.matrix, &file.matrix);
        return Err(check::reject!("it is about another matrix: {difference}").into());
    }
    // The two are equal, so one copy is enough while the checker works.
    Ok(MatrixFile { matrix: statement.matrix.clone(), ..file })
}

fn difference(certified: &Matrix, given: &Matrix) -> String {
    let (order, other) = (certified.order(), given.order());
    let differs = |&(i, j): &(usize, usize)| {
        certified.real(i, j) != given.real(i, j)
            || certified.imaginary(i, j) != given.imaginary(i, j)
    };
    let mut pairs = (0..order).flat_map(|i| (0..=i).map(move |j| (i, j)));
    match (order == other).then(|| pairs.find(differs)).flatten() {
        Some((i, j)) => format!("they differ in row {}, column {}", i + 1, j + 1),
        None => format!("its order is {order}, not {other}"),
    }
}

impl Verified {
    /// The object that `verify --json` prints.
    pub fn to_json(&self) -> Value {
        let theorem = &self.theorem;
        let mut object = account::to_json(theorem.statement(), Some(theorem));
        object["strength"] = json!(theorem.account().strength.to_string());
        if let Some(statement) = theorem.statement().about_matrix() {
            object["order"] = json!(statement.matrix.order());
            object["matrix_compared"] = json!(self.matrix.is_some());
        }
        if let Some(file) = &self.matrix {
            object["notes"] = json!(file.notes);
        }
        object
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&describe(&self.theorem))?;
        if self.theorem.account().strength == Strength::Instances {
            writeln!(f, "This covers the cases listed, and says nothing of others.")?;
        }
        match &self.matrix {
            Some(file) => {
                writeln!(f, "The certificate is about the matrix given.")?;
                file.notes.iter().try_for_each(|note| writeln!(f, "{note}"))
            }
            None if self.theorem.statement().about_matrix().is_some() => {
                writeln!(
                    f,
                    "The matrix is the one in the certificate; --matrix compares it with a file."
                )
            }
            None => Ok(()),
        }
    }
}
