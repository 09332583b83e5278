use std::{path::PathBuf, time::Duration};

use kernelcert::{Property, certificate, kernel};

use crate::options::values::{certificate_path, seconds};
use crate::output::Output;

/// Prove or refute that a formula is a valid kernel
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The kernel, in the points x and y or their distance r
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// Where the points lie: R, R^3, R^n, (0,inf)^2, [0,1], ball^n, sphere^2, {0,1}^8, {0..4}^n
    #[arg(long, value_name = "DOMAIN")]
    on: String,
    /// The property to decide: psd, pd, cpd, cnd or infdiv
    #[arg(long, value_name = "PROPERTY", default_value = "psd")]
    is: Property,
    /// A parameter's value, as in a=3/4, or all its values, as in 'a in (0,2]'
    #[arg(long = "let", value_name = "BINDING")]
    bindings: Vec<String>,
    /// When to give up as undecided
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    #[arg(allow_hyphen_values = true)]
    timeout: Duration,
    /// Write the certificate of a proof or a refutation to this file
    #[arg(long, value_name = "OUT", value_parser = certificate_path)]
    cert: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  kernelcert kernel 'exp(-r^1.5)' --on 'R^n'
  kernelcert kernel 'exp(-2*sin(pi*r)^2)' --on 'R^2'
  kernelcert kernel '-r^a' --on 'R^n' --is cpd --let 'a in (0,2]' --cert power.cert";

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    let Arguments { formula, on, is, bindings, timeout, cert } = arguments;
    let question = kernel::question(&formula, &on, is, &bindings)?;
    let answer = kernel::decide(&question, kernel::Options { timeout, nearby: true })?;
    if let Some((path, theorem)) = cert.zip(answer.theorem.as_ref()) {
        certificate::save(theorem.certificate(), path)?;
    }
    Ok(Output::of(answer.verdict().into(), answer, kernel::Answer::to_json))
}
