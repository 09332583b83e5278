//! The options that settle what a table's file leaves ambiguous.

use kernelcert::{DecimalMark, Separator, TableOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading tables")]
pub struct TableArgs {
    /// What stands between cells, if it cannot be told from the file
    #[arg(long, value_name = "comma|semicolon|tab|bar|space")]
    separator: Option<Separator>,
    /// The decimal mark, if it cannot be told from the file
    #[arg(long, value_name = "point|comma")]
    decimal: Option<DecimalMark>,
    /// A workbook's sheet, by name or number
    #[arg(long)]
    sheet: Option<String>,
}

impl TableArgs {
    pub fn options(&self) -> TableOptions {
        TableOptions { separator: self.separator, decimal: self.decimal, sheet: self.sheet.clone() }
    }
}
