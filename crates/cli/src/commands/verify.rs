use std::path::PathBuf;

use kernelcert::verify;

use crate::options::matrix::MatrixArgs;
use crate::output::Output;

/// Check a certificate with the checker alone, and print what it shows
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("reading").multiple(true).requires("matrix").args(READING))]
pub struct Arguments {
    /// The certificate; `-` is standard input
    cert: PathBuf,
    /// The certificate must also be about the matrix in this file
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    /// Allow the checker this many times its usual work and memory
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    #[command(flatten)]
    reading: MatrixArgs,
}

/// The options that mean nothing without a matrix.
const READING: [&str; 7] = ["rows", "labels", "part", "diagonal", "separator", "decimal", "sheet"];

const EXAMPLES: &str = "\
Examples:
  kernelcert verify power.cert
  kernelcert verify gram.cert --matrix gram.npy

Exit status: 0 for a valid proof, 1 for a valid refutation, 2 for a rejected certificate.";

pub fn run(Arguments { cert, matrix, effort, reading }: Arguments) -> kernelcert::Result<Output> {
    let verified = verify::file_with_effort(cert, matrix.map(|path| reading.input(path)), effort)?;
    Ok(Output::of(Some(verified.theorem.verdict()).into(), verified, verify::Verified::to_json))
}
