//! The `kernelcert` command: a thin front end to the library of that name.

mod commands;
mod options;
mod output;

use std::{ffi::OsString, io::Write, process::ExitCode};

use clap::Parser;

use crate::output::{Exit, Output};

/// Says whether a kernel or matrix is positive definite, with a certificate that a small checker
/// verifies
#[derive(Parser)]
#[command(name = "kernelcert", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Print one JSON object in place of text
    #[arg(long, global = true)]
    json: bool,
}

#[cfg(not(feature = "full"))]
const EXAMPLES: &str = "This build has the checker alone, and no search.";
#[cfg(feature = "full")]
const EXAMPLES: &str = "\
Examples:
  kernelcert prove
  kernelcert kernel 'exp(-r^1.5)' --on 'R^n'
  kernelcert matrix correlations.csv --cert correlations.cert

Exit status: 0 proved or done, 1 refuted, 2 bad input, 3 undecided.";

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os()))
}

/// Runs a command line, whose first word is the program's name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    // If the streams are closed too, the exit status is all that is left to say.
    let (json, message) = match Cli::try_parse_from(&arguments) {
        Ok(Cli { command, json }) => {
            match command.run().and_then(|output| Ok(output.print(json)?)) {
                Ok(exit) => return exit as u8,
                Err(error) => {
                    let _ = writeln!(std::io::stderr(), "error: {error}");
                    (json, error.to_string())
                }
            }
        }
        Err(usage) => {
            let _ = usage.print().and_then(|()| std::io::stdout().flush());
            if !usage.use_stderr() {
                return Exit::Done as u8;
            }
            let message = usage.to_string();
            let cause = message.trim_start_matches("error: ").split("\n\n").next();
            (arguments.iter().any(|word| word == "--json"), cause.unwrap_or_default().to_owned())
        }
    };
    if json {
        let object = serde_json::json!({ "error": message });
        let _ = Output::new(Exit::BadInput, move |_| object.to_string()).print(json);
    }
    Exit::BadInput as u8
}
