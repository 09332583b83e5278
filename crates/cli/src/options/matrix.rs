//! The options that `matrix` and `verify` share, on how to read a matrix.

use std::path::PathBuf;

use kernelcert::matrix::{Input, LabelSides, MatrixOptions, Part, Rational, number};

use super::table::TableArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the matrix")]
pub struct MatrixArgs {
    /// Keep only these rows and columns, by label or by number from 1, or a range such as 1-20
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', allow_hyphen_values = true)]
    rows: Vec<String>,
    /// Which sides hold labels, if it cannot be told from the file
    #[arg(long, value_name = "none|rows|columns|both")]
    labels: Option<LabelSides>,
    /// What to take of a matrix that is not symmetric
    #[arg(long, value_name = "lower|upper|symmetric")]
    part: Option<Part>,
    /// The diagonal, if the file leaves it out
    #[arg(long, value_name = "VALUE", value_parser = number, allow_hyphen_values = true)]
    diagonal: Option<Rational>,
    #[command(flatten)]
    table: TableArgs,
}

impl MatrixArgs {
    pub fn input(self, path: PathBuf) -> Input {
        let Self { rows, labels, part, diagonal, table } = self;
        let options =
            MatrixOptions { table: table.options(), labels, part, diagonal, distances: false };
        Input { options, rows, ..Input::file(path) }
    }
}
