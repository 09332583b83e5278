use std::path::PathBuf;

use kernelcert::{
    certificate,
    law::{self, Form, LawStatement, Moments},
};

use crate::options::values::certificate_path;
use crate::output::Output;

/// Prove or refute that a law is infinitely divisible, or that it gives a valid kernel
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    law: Given,
    /// Give the Lévy weights at 1 to N
    #[arg(long, value_name = "N", conflicts_with_all = ["moments", "cumulants", "triplet"])]
    weights: Option<usize>,
    /// Ask whether the law is an N-fold convolution power, and give the root
    #[arg(long, value_name = "N", conflicts_with_all = ["moments", "cumulants", "triplet", "weights"])]
    root: Option<u32>,
    /// Ask about kappa(x+y), for coordinates in this interval, in place of psi(x-y)
    #[arg(long, value_name = "INTERVAL", conflicts_with_all = ["masses", "moments", "cumulants"])]
    additive: Option<String>,
    /// Write the certificate to this file
    #[arg(long, value_name = "OUT", value_parser = certificate_path)]
    cert: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Given {
    /// A named law, or a triplet of atoms: prove that its kernel is cpd
    #[arg(value_name = "TRIPLET.toml")]
    triplet: Option<PathBuf>,
    /// The masses at 0, 1, 2, ... up to a factor. End with ... if more follow
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    masses: Option<String>,
    /// The moments of the orders 1, 2, 3, ..., for the Hankel test
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    moments: Option<String>,
    /// The cumulants of the orders 1, 2, 3, ..., for the Hankel test
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    cumulants: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  kernelcert law --masses 1/4,1/2,1/4
  kernelcert law --masses 1/2,1/4,1/8,1/16,... --weights 3
  kernelcert law --moments 0,1/3,0,1/5
  kernelcert law gamma.toml --additive '(-inf,3/4)'";

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    let Arguments { law: given, weights, root, additive, cert } = arguments;
    cert.iter().try_for_each(|cert| kernelcert::spare_inputs(cert, &given.triplet))?;
    let theorem = if let Some(masses) = given.masses {
        let masses = law::masses(&masses)?;
        match (weights, root) {
            (Some(order), _) => law::weights(masses, order),
            (_, Some(degree)) => law::decide(&LawStatement::Root { masses, degree }),
            _ => law::decide(&LawStatement::Divisible(masses)),
        }
    } else if let Some(path) = given.triplet {
        let points = additive.as_deref().map(law::coordinates).transpose()?;
        let form = points.map_or(Form::Stationary, Form::Additive);
        law::decide(&LawStatement::Kernel { law: law::read(path)?, form })
    } else {
        law::decide(&LawStatement::Hankel(match given.moments {
            Some(moments) => Moments::Moments(law::numbers(&moments)?),
            None => Moments::Cumulants(law::numbers(&given.cumulants.unwrap_or_default())?),
        }))
    }?;
    if let Some(path) = cert {
        certificate::save(theorem.certificate(), &path)?;
    }
    Ok(Output::new(Some(theorem.verdict()).into(), move |json| match json {
        true => law::to_json(&theorem).to_string(),
        false => kernelcert::verify::describe(&theorem),
    }))
}
