//! What the test targets share.

use check::KernelStatement;
use exact::{matrix::Matrix, rational::parse};

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;

/// The symmetric matrix whose lower triangle is written as in `1; 1/2 1`.
pub fn lower(text: &str) -> Matrix {
    let rows: Vec<Vec<_>> = text.split(';').map(|row| row.split_whitespace().collect()).collect();
    Matrix::from_fn(rows.len(), |i, j| parse(rows[i][j]).unwrap()).unwrap()
}

/// Reads `formula; domain; property; binding; ...`, with `;` or `|` between them, and does not
/// validate it. The property may be left out.
pub fn statement(text: &str) -> KernelStatement {
    let parts = Vec::from_iter(text.split([';', '|']).map(str::trim));
    KernelStatement {
        formula: syntax::formula(parts[0]).unwrap(),
        domain: syntax::domain(parts[1]).unwrap(),
        property: parts.get(2).unwrap_or(&"psd").parse().unwrap(),
        bindings: parts.iter().skip(3).map(|text| syntax::binding(text).unwrap()).collect(),
    }
}

/// What a run of the command left behind.
pub struct Run {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs the command to its end.
    pub fn of(command: &mut std::process::Command) -> Self {
        let output = command.output().expect("the command starts");
        Self {
            exit: output.status.code().expect("the command is not killed"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Standard output as one JSON object.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// Runs `kernelcert` with the given arguments, each a string or a path, and returns a [`Run`].
#[macro_export]
macro_rules! run {
    ($($argument:expr),* $(,)?) => {
        $crate::Run::of(
            std::process::Command::new(env!("CARGO_BIN_EXE_kernelcert-under-test"))$(.arg($argument))*,
        )
    };
}
