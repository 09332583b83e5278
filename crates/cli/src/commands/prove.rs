use std::{path::PathBuf, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};
use kernelcert::claims::{self, Claim, Options, Outcome};

use crate::options::values::seconds;
use crate::output::{Exit, Output};

/// Check claim files; with no path, the bundled theorems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kernelcert prove                    every bundled claim
  kernelcert prove mussa/theorem-1    one of them, step by step
  kernelcert prove my-paper --save    a folder of your own; keep the certificates

Exit status: 0 if every claim comes out as its file expects, 1 if not, 2 for bad input.")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Print the checker's account of every claim, as is done for a single one
    #[arg(long)]
    steps: bool,
    /// Store each certificate that a search finds beside its claim, as NAME.cert
    #[arg(long, requires = "paths")]
    save: bool,
}

// Which claims to settle, and how. A doc comment here would replace the command's own in the help.
#[derive(clap::Args)]
pub struct Selection {
    /// Claim files, folders of them, or names of bundled topics and claims
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Search again, even where a certificate is stored beside the claim
    #[arg(long)]
    search: bool,
    /// Give up the search for one kernel after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    #[arg(allow_hyphen_values = true)]
    timeout: Duration,
}

impl Selection {
    /// Loads the claims and settles them, with a progress bar on a terminal.
    pub fn settle(self) -> kernelcert::Result<(Vec<Claim>, Vec<Outcome>)> {
        let Self { paths, search, timeout } = self;
        let claims = claims::load(&paths)?;
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} claims").expect("it is well formed");
        let bar = ProgressBar::new(claims.len() as u64).with_style(style);
        let outcomes = claims::settle_all(&claims, &Options { search, timeout }, &|_| bar.inc(1));
        bar.finish_and_clear();
        Ok((claims, outcomes?))
    }
}

pub fn run(Arguments { selection, steps, save }: Arguments) -> kernelcert::Result<Output> {
    let (claims, outcomes) = selection.settle()?;
    if save {
        claims.iter().zip(&outcomes).try_for_each(|(claim, outcome)| claim.save(outcome))?;
    }
    let exit =
        if outcomes.iter().all(Outcome::is_as_expected) { Exit::Done } else { Exit::Refuted };
    Ok(Output::new(exit, move |json| match &outcomes[..] {
        all if json => claims::json(all).to_string(),
        [one] => one.to_string(),
        all if steps => {
            let accounts: String =
                all.iter().map(|one| format!("== {} ==\n{one}\n", one.id)).collect();
            accounts + &claims::table(all)
        }
        all => claims::table(all),
    }))
}
