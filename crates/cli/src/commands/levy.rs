use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};
use kernelcert::levy::{self, Form, Request};

use crate::output::{Exit, Output};

/// Evaluate the Lévy-Khintchine formula, or recover a triplet from a kernel
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A triplet or a named law, in TOML. With nothing to evaluate, it is only validated
    #[arg(value_name = "TRIPLET.toml", required_unless_present = "invert")]
    triplet: Option<PathBuf>,
    #[command(flatten)]
    requests: Requests,
    /// The relative accuracy wanted
    #[arg(long, value_name = "TOL", default_value = "1e-9", value_parser = tolerance)]
    tol: f64,
    /// Recover A and nu from a real stationary kernel on the line
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["triplet", "Flags", "tol"])]
    invert: Option<String>,
    /// The jumps at which to give the recovered density
    #[arg(long, value_name = "R", conflicts_with = "triplet", allow_hyphen_values = true)]
    at: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  kernelcert levy gamma.toml --psi 1 --psi -2.5 --kappa 1/2
  kernelcert levy plane.toml --real 0.6,0.8 0,1
  kernelcert levy --invert '-log(1+r^2)' --at 0.5,1,2";

#[derive(clap::Args)]
struct Flags {
    /// The exponent at T, a number or a vector such as 0.6,0.8
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    psi: Vec<String>,
    /// The cumulant at S
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    kappa: Vec<String>,
    /// The kernel psi(X - Y)
    #[arg(long, value_names = ["X", "Y"], allow_hyphen_values = true)]
    stationary: Vec<String>,
    /// The real part of psi(X - Y)
    #[arg(long, value_names = ["X", "Y"], allow_hyphen_values = true)]
    real: Vec<String>,
    /// The kernel kappa(X + Y)
    #[arg(long, value_names = ["X", "Y"], allow_hyphen_values = true)]
    additive: Vec<String>,
}

/// What the [`Flags`] ask for, in the order in which they were typed.
struct Requests(Vec<Request>);

impl FromArgMatches for Requests {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { psi, kappa, stationary, real, additive } = Flags::from_arg_matches(matches)?;
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let mut placed = Vec::from_iter(places("psi").zip(psi.into_iter().map(Request::Exponent)));
        placed.extend(places("kappa").zip(kappa.into_iter().map(Request::Cumulant)));
        for (flag, form, points) in [
            ("stationary", Form::Stationary, stationary),
            ("real", Form::Real, real),
            ("additive", Form::Additive, additive),
        ] {
            let kernel = |pair: &[String]| Request::Kernel(form, pair[0].clone(), pair[1].clone());
            placed.extend(places(flag).step_by(2).zip(points.chunks_exact(2).map(kernel)));
        }
        placed.sort_by_key(|(place, _)| *place);
        Ok(Self(placed.into_iter().map(|(_, request)| request).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|requests| *self = requests)
    }
}

impl Args for Requests {
    fn augment_args(command: clap::Command) -> clap::Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Flags::augment_args_for_update(command)
    }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|tol| 0.0 < *tol && *tol < 1.0).ok_or("give a number between 0 and 1")
}

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    let exit = |done| if done { Exit::Done } else { Exit::Undecided };
    let Some(path) = arguments.triplet else {
        let inversion = levy::invert(&arguments.invert.unwrap_or_default(), &arguments.at)?;
        return Ok(Output::of(exit(inversion.is_recovered()), inversion, levy::Inversion::to_json));
    };
    let model = levy::read(path)?;
    let values = model.values(&arguments.requests.0, arguments.tol)?;
    let dimension = model.law().dimension();
    let is_done = if values.0.is_empty() {
        model.law().is_clearly_integrable()
    } else {
        values.are_accurate()
    };
    Ok(Output::new(exit(is_done), move |json| match json {
        true => values.to_json().to_string(),
        false if values.0.is_empty() && is_done => {
            format!("No fault found in this law of dimension {dimension}. Try --psi or --kappa.")
        }
        false if values.0.is_empty() => {
            "Whether min(1, r^2) is integrable against the Lévy measure could not be told.".into()
        }
        false => values.to_string(),
    }))
}
