use std::path::PathBuf;

use kernelcert::aa::{Bandwidth, Options, Priors, Request};

use crate::options::{observations::ObservationArgs, values::numbers};
use crate::output::{Exit, Output, warn};

/// Estimate the density of categorical data with the Aitchison-Aitken kernel, and classify
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A table, .npy array or FPS file; of several with no --class, each is a class
    #[arg(required = true)]
    train: Vec<PathBuf>,
    /// Choose a lambda for each column, not one for all
    #[arg(long)]
    per_column: bool,
    /// Use this weight on a match, or one for each column, in place of choosing it
    #[arg(long, conflicts_with = "per_column", allow_hyphen_values = true)]
    lambda: Option<String>,
    /// The classes' prior probabilities
    #[arg(long, value_name = "equal|sample", default_value = "sample")]
    priors: Priors,
    /// Rows to estimate and classify; they may hold the class column too
    #[arg(long, value_name = "TEST")]
    predict: Option<PathBuf>,
    /// Order the predictions by the likelihood ratio of this class against the others
    #[arg(long, value_name = "CLASS", requires = "predict", allow_hyphen_values = true)]
    rank: Option<String>,
    /// Write the predictions to this CSV file
    #[arg(short, long, value_name = "OUT", requires = "predict")]
    output: Option<PathBuf>,
    #[command(flatten)]
    observations: ObservationArgs,
}

const EXAMPLES: &str = "\
Examples:
  kernelcert aa votes.csv --class party --per-column --predict new.csv
  kernelcert aa actives.fps decoys.fps --predict library.fps --rank actives -o ranked.csv";

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    let Arguments { train, per_column, lambda, priors, predict, rank, output, observations } =
        arguments;
    let bandwidth = match lambda {
        Some(text) => Bandwidth::Given(vec![numbers(&text)?]),
        None if per_column => Bandwidth::ByColumn,
        None => Bandwidth::Shared,
    };
    let reading = observations.reading();
    let options = Options { bandwidth, priors, levels: observations.levels };
    let request = Request { train, test: predict, reading, options, rank, output };
    let study = request.run(&Default::default())?;
    warn(&study.warnings);
    Ok(Output::new(Exit::Done, move |json| match &request.output {
        Some(path) if path.as_os_str() == "-" => String::new(),
        _ if json => study.to_json().to_string(),
        Some(_) => study.to_string(),
        None => format!("{study}\n{}", study.predictions_text().unwrap_or_default()),
    }))
}
