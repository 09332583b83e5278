//! A study as text, JSON and CSV.

use std::{fmt, path::Path};

use formats::{CsvCell, CsvWriter};
use serde_json::{Value, json};

use super::{Prediction, Study, Test};
use crate::{Error, Result};

impl Test {
    /// The rows in the order that they are shown: the file's, or by falling likelihood ratio.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.predictions.len()).collect();
        if let Some(class) = self.ranked_by {
            let ratio = |row: usize| self.predictions[row].log_ratios[class];
            order.sort_by(|&a, &b| ratio(b).total_cmp(&ratio(a)));
        }
        order
    }

    fn name(&self, row: usize) -> String {
        self.names.as_ref().map_or_else(|| (row + 1).to_string(), |names| names[row].clone())
    }

    /// The log likelihood ratio for the ranked class, or else for the predicted one.
    fn ratio(&self, row: usize) -> f64 {
        let prediction = &self.predictions[row];
        prediction.log_ratios[self.ranked_by.unwrap_or(prediction.class)]
    }
}

/// JSON has no infinity, so the log of 0 is the string `-inf`.
fn logarithm(value: f64) -> Value {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

impl Study {
    /// The object that `kernelcert aa --json` prints.
    pub fn to_json(&self) -> Value {
        let table = self.model.table();
        let columns = table.levels().iter().enumerate();
        let columns = columns.map(|(k, levels)| json!({ "name": table.name(k), "levels": levels }));
        let classes =
            self.model.classes.iter().zip(&self.likelihoods).map(|(class, likelihood)| {
                let is_list = self.is_by_column || class.lambdas.len() > 1;
                json!({
                    "name": class.name,
                    "rows": class.rows(),
                    "prior": class.prior,
                    "lambda": if is_list { json!(class.lambdas) } else { json!(class.lambdas[0]) },
                    "loo_log_likelihood": likelihood.map(logarithm),
                })
            });
        let mut object = json!({
            "classes": classes.collect::<Value>(),
            "columns": columns.collect::<Value>(),
            "warnings": self.warnings,
        });
        let Some(test) = &self.test else { return object };
        let predictions = test.predictions.iter().enumerate().map(|(row, prediction)| {
            json!({
                "row": test.name(row),
                "class": self.class_of(prediction),
                "log_density": logarithm(prediction.log_densities[prediction.class]),
                "probability": prediction.log_posteriors[prediction.class].exp(),
                "log_likelihood_ratio": test.ratio(row),
                "log_densities": prediction.log_densities.iter().copied().map(logarithm).collect::<Value>(),
            })
        });
        object["predictions"] = predictions.collect();
        if test.ranked_by.is_some() {
            object["ranking"] = test.order().into_iter().map(|row| row + 1).collect();
        }
        if let Some((correct, rows)) = self.accuracy() {
            object["accuracy"] = json!({ "correct": correct, "rows": rows });
        }
        object
    }

    pub(super) fn write_predictions(&self, path: &Path) -> Result<()> {
        let test =
            self.test.as_ref().ok_or_else(|| Error::Input("nothing was predicted".into()))?;
        Ok(formats::write_whole(path, |sink| {
            let mut csv = CsvWriter::new(sink);
            csv.row(PREDICTION_COLUMNS.map(CsvCell::Text))?;
            for row in test.order() {
                let (name, numbers) =
                    (test.name(row), self.numbers(test, row).map(CsvCell::Number));
                let texts =
                    [&name, self.class_of(&test.predictions[row])].map(|t| CsvCell::Text(t));
                csv.row(texts.into_iter().chain(numbers))?;
            }
            csv.finish()
        })?)
    }

    fn numbers(&self, test: &Test, row: usize) -> [f64; 3] {
        let Prediction { class, log_densities, log_posteriors, .. } = &test.predictions[row];
        [log_posteriors[*class].exp(), log_densities[*class], test.ratio(row)]
    }

    /// The predictions as a table of text, if there are any.
    pub fn predictions_text(&self) -> Option<String> {
        let test = self.test.as_ref()?;
        let rows = test.order().into_iter().map(|row| {
            let texts = [test.name(row), self.class_of(&test.predictions[row]).clone()];
            texts.into_iter().chain(self.numbers(test, row).map(|v| format!("{v:.6}"))).collect()
        });
        Some(aligned([PREDICTION_COLUMNS.map(String::from).to_vec()].into_iter().chain(rows)))
    }
}

const PREDICTION_COLUMNS: [&str; 5] =
    ["row", "class", "probability", "log_density", "log_likelihood_ratio"];

/// The fit, and the accuracy if the test rows state their classes.
impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (classes, table) = (self.model.classes(), self.model.table());
        let heading = ["class", "rows", "prior", "lambda", "leave-one-out log likelihood"];
        let rows = classes.iter().zip(&self.likelihoods).map(|(class, likelihood)| {
            let lambda = match class.lambdas[..] {
                [lambda] => format!("{lambda:.6}"),
                _ => "by column".into(),
            };
            let likelihood = likelihood.map_or("-".into(), |value| format!("{value:.4}"));
            let (rows, prior) = (class.rows().to_string(), format!("{:.4}", class.prior));
            vec![class.name.clone(), rows, prior, lambda, likelihood]
        });
        f.write_str(&aligned([heading.map(String::from).to_vec()].into_iter().chain(rows)))?;
        if classes[0].lambdas.len() > 1 {
            let names = classes.iter().map(|class| class.name.clone());
            let heading = ["column".into(), "levels".into()].into_iter().chain(names).collect();
            let rows = table.levels().iter().enumerate().map(|(k, levels)| {
                let lambdas = classes.iter().map(|c| format!("{:.6}", c.kernel.lambdas()[k]));
                [table.name(k), levels.len().to_string()].into_iter().chain(lambdas).collect()
            });
            write!(f, "\n{}", aligned([heading].into_iter().chain(rows)))?;
        }
        match self.accuracy() {
            Some((correct, rows)) => {
                writeln!(f, "\n{correct} of {rows} test rows are classed correctly")
            }
            None => Ok(()),
        }
    }
}

/// Lines of cells in columns: the first set to the left, and the others to the right.
fn aligned(rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.collect();
    let width = |k: usize| rows.iter().map(|row| row[k].chars().count()).max().unwrap_or(0).min(60);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(k, (cell, &width)): (usize, (&String, &usize))| match k {
        0 => format!("{cell:width$}"),
        _ => format!("  {cell:>width$}"),
    };
    let line =
        |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(cell).collect::<String>();
    rows.iter().map(|row| line(row) + "\n").collect()
}
