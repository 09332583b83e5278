//! The options that `gram` and `aa` share, on how to read a table of observations.

use kernelcert::aa::{Declaration, Reading};

use super::table::TableArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading tables")]
pub struct ObservationArgs {
    /// The column of class labels, by name or number
    #[arg(long, value_name = "COLUMN")]
    class: Option<String>,
    /// Columns to leave out, such as identifiers
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    ignore: Vec<String>,
    /// The first row is data
    #[arg(long)]
    no_header: bool,
    /// The first row names the columns, whatever it looks like
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// All levels of a column, seen or not: `colour=red,green`, or `A,C,G,T` for every column
    #[arg(long, value_name = "[COLUMN=]A,B", allow_hyphen_values = true)]
    pub levels: Vec<Declaration>,
    /// Marks of a missing category besides `?` and an empty cell, such as NA
    #[arg(long, value_name = "MARK", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    #[command(flatten)]
    table: TableArgs,
}

impl ObservationArgs {
    pub fn reading(&self) -> Reading {
        Reading {
            table: self.table.options(),
            header: (self.header || self.no_header).then_some(self.header),
            class: self.class.clone(),
            ignored: self.ignore.clone(),
            missing: self.missing.clone(),
        }
    }
}
