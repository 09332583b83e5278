use std::path::PathBuf;

use clap::ArgGroup;
use kernelcert::gram::{Aa, Form, Format, Kernel, NewLevels, Request, Source, Steps, number};
use serde_json::json;

use crate::options::{observations::ObservationArgs, values::numbers};
use crate::output::{Exit, Output, warn};

/// Compute the Gram matrix of a formula, a Lévy triplet or the Aitchison-Aitken kernel
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("source").required(true))]
#[command(mut_arg("levels", |levels| levels.conflicts_with_all(["kernel", "levy"])))]
pub struct Arguments {
    /// A table, .npy array or FPS file, with a point in each row
    points: PathBuf,
    /// A formula in the points x and y, or their distance r
    #[arg(long, value_name = "FORMULA", group = "source", allow_hyphen_values = true)]
    kernel: Option<String>,
    /// The value of a parameter of the formula, such as sigma=3/2
    #[arg(long = "let", value_name = "BINDING", conflicts_with_all = ["levy", "aa"])]
    bindings: Vec<String>,
    /// A triplet or a named law: the kernel is its exponent psi(x-y)
    #[arg(long, value_name = "TRIPLET.toml", group = "source")]
    levy: Option<PathBuf>,
    /// For --levy: the cumulant kappa(x+y) in place of the exponent
    #[arg(long, conflicts_with_all = ["kernel", "aa"])]
    additive: bool,
    /// For --levy: sum the kernel of a law on the line over the coordinates
    #[arg(long, conflicts_with_all = ["kernel", "aa"])]
    each_coordinate: bool,
    /// The Aitchison-Aitken kernel with this weight on a match, or one for each column
    #[arg(long, value_name = "LAMBDA", group = "source", allow_hyphen_values = true)]
    aa: Option<String>,
    /// For --aa: the kernel itself, its logarithm, or scaled to a diagonal of ones
    #[arg(long, value_name = "plain|log|unit-diagonal", conflicts_with_all = ["kernel", "levy"])]
    form: Option<Form>,
    /// For --aa: what becomes of a level that the points of --against lack
    #[arg(long, value_name = "missing|add", conflicts_with_all = ["kernel", "levy"])]
    new_levels: Option<NewLevels>,
    /// The points of the columns, for a rectangular matrix: the training set, say
    #[arg(long, value_name = "POINTS")]
    against: Option<PathBuf>,
    /// Keep the real part of a complex kernel
    #[arg(long)]
    real: bool,
    /// Give exp(BETA K), which is psd if K is cpd
    #[arg(long, value_name = "BETA", allow_hyphen_values = true)]
    exp: Option<String>,
    /// Centre K on the mean of the columns' points, which makes it psd if it is cpd
    #[arg(long, alias = "center")]
    centre: bool,
    /// The file to write: .npy, .csv or .libsvm; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The kind of file, where its name does not say
    #[arg(long, value_name = "npy|csv|libsvm")]
    format: Option<Format>,
    #[command(flatten)]
    observations: ObservationArgs,
}

const EXAMPLES: &str = "\
Examples:
  kernelcert gram points.csv --kernel 'exp(-r^2/(2*s^2))' --let s=1.5 -o gram.npy
  kernelcert gram test.csv --against train.csv --levy law.toml --exp 1 --class kind -o test.libsvm
  kernelcert gram compounds.fps --aa 0.9 --form unit-diagonal -o gram.csv";

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    kernelcert::spare_inputs(&arguments.output, &arguments.levy)?;
    let request = Request {
        source: source(&arguments)?,
        reading: arguments.observations.reading(),
        steps: Steps {
            real: arguments.real,
            exp: arguments.exp.as_deref().map(number).transpose()?,
            centre: arguments.centre,
        },
        rows: arguments.points,
        columns: arguments.against,
        output: arguments.output,
        format: arguments.format,
    };
    let written = request.run(&Default::default())?;
    warn(&written.warnings);
    let (rows, columns, output) =
        (written.rows, written.columns, request.output.display().to_string());
    Ok(Output::new(if written.is_accurate { Exit::Done } else { Exit::Undecided }, move |json| {
        match json {
            _ if output == "-" => String::new(),
            true => json!({
                "output": output,
                "format": written.format.name(),
                "rows": rows,
                "columns": columns,
                "complex": written.is_complex,
                "warnings": written.warnings,
            })
            .to_string(),
            false => {
                let kind = if written.is_complex { "complex " } else { "" };
                format!("wrote a {kind}matrix of {rows} x {columns} to {output}")
            }
        }
    }))
}

fn source(arguments: &Arguments) -> kernelcert::Result<Source> {
    let &Arguments { additive, each_coordinate, form, new_levels, .. } = arguments;
    if let Some(lambdas) = &arguments.aa {
        return Ok(Source::Categories(Aa {
            lambdas: numbers(lambdas)?,
            form: form.unwrap_or_default(),
            levels: arguments.observations.levels.clone(),
            new_levels,
        }));
    }
    Ok(Source::Points(match &arguments.levy {
        Some(path) => {
            let law = kernelcert::levy::read(path)?.law().clone();
            Kernel::Levy { law, additive, each_coordinate }
        }
        None => {
            Kernel::formula(arguments.kernel.as_deref().unwrap_or_default(), &arguments.bindings)?
        }
    }))
}
