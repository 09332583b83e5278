use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use kernelcert::matrix::{self, Options, Rational, number};
use kernelcert::{Property, certificate};

use crate::options::{matrix::MatrixArgs, values::certificate_path};
use crate::output::Output;

/// Prove or refute that a matrix is positive semidefinite, or has a related property
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Delimited text, .xlsx, .npy, Matrix Market, PHYLIP or FPS; `-` is standard input
    file: PathBuf,
    /// The property to decide: psd, pd, cpd, cnd, euclidean or infdiv
    #[arg(long, value_name = "PROPERTY", default_value = "psd")]
    is: Property,
    /// Ease the question by this much jitter on the diagonal
    #[arg(long, value_name = "T", default_value = "0", value_parser = number)]
    #[arg(allow_hyphen_values = true)]
    tol: Rational,
    /// Give the checked verdict, and skip the advice about rounding and jitter
    #[arg(long)]
    brief: bool,
    /// Write the certificate of a proof or a refutation to this file
    #[arg(long, value_name = "OUT", value_parser = certificate_path)]
    cert: Option<PathBuf>,
    /// Write the certificates of the advice to this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "brief")]
    advice_certs: Option<PathBuf>,
    #[command(flatten)]
    reading: MatrixArgs,
}

const EXAMPLES: &str = "\
Examples:
  kernelcert matrix correlations.csv
  kernelcert matrix gram.npy --tol 1e-10 --cert gram.cert
  kernelcert matrix distances.phy --is euclidean
  kernelcert matrix BLOSUM62 --is cpd --rows 1-20";

/// The steps of the progress bar.
const LENGTH: u64 = 1000;

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    let Arguments { file, is, tol, brief, cert, advice_certs, reading } = arguments;
    cert.iter().try_for_each(|cert| kernelcert::spare_inputs(cert, [&file]))?;
    let bar = progress_bar();
    let progress = |stage: &str, done: f64| {
        bar.set_message(stage.to_owned());
        bar.set_position((done * LENGTH as f64) as u64);
    };
    let options = Options { property: is, tolerance: tol, brief };
    let answer = matrix::decide_with(reading.input(file), &options, &progress)?;
    progress("writing", 0.0);
    if let Some((path, theorem)) = cert.zip(answer.theorem.as_ref()) {
        certificate::save(theorem.certificate(), path)?;
    }
    advice_certs.iter().try_for_each(|folder| answer.save_advice(folder))?;
    Ok(Output::of(answer.verdict().into(), answer, matrix::Answer::to_json))
}

/// A bar on standard error if that is a terminal, which is cleared when it is dropped.
fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{elapsed:>4} {bar:30} {msg}").expect("it is well formed");
    let bar = ProgressBar::new(LENGTH).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
