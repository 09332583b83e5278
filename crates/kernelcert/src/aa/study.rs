//! A fit from files, with its predictions.

mod render;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use formats::{Header, spare_inputs};

use super::{Bandwidth, Categories, Model, Options, Prediction, Reading};
use crate::observations::Observations;
use crate::{Error, Result};

/// What to fit, and what to predict.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// One file, or several. With no class column, each of several is a class, named by its stem.
    pub train: Vec<PathBuf>,
    pub test: Option<PathBuf>,
    pub reading: Reading,
    pub options: Options,
    /// The class by whose likelihood ratio the predictions are ranked.
    pub rank: Option<String>,
    /// A CSV file for the predictions.
    pub output: Option<PathBuf>,
}

/// A fitted model, and what it says of the test rows.
pub struct Study {
    pub model: Model,
    /// The leave-one-out log likelihood of each class.
    pub likelihoods: Vec<Option<f64>>,
    pub warnings: Vec<String>,
    is_by_column: bool,
    test: Option<Test>,
}

struct Test {
    predictions: Vec<Prediction>,
    names: Option<Vec<String>>,
    truth: Option<Vec<Option<String>>>,
    ranked_by: Option<usize>,
}

impl Request {
    /// Reads the files, fits the model and predicts.
    pub fn run(&self, stop: &AtomicBool) -> Result<Study> {
        if let Some(output) = &self.output {
            spare_inputs(output, self.train.iter().chain(&self.test))?;
        }
        let train = self.read_train()?;
        let read =
            |path: &Path| self.reading.categories(path, Header::Present, Some(&train.layout));
        let test = self.test.as_deref().map(read).transpose()?;
        let model = Model::fit(train.features, train.classes.as_deref(), &self.options, stop)?;

        let mut warnings = train.warnings;
        let unclassed = train.classes.iter().flatten().filter(|class| class.is_none()).count();
        if unclassed > 0 {
            warnings
                .push(format!("{unclassed} row(s) have no class, and were left out of the fit"));
        }
        let names: Vec<String> = model.classes.iter().map(|class| class.name.clone()).collect();
        let find = |wanted: &String| {
            formats::find_label(Some(&names), 0, wanted).map_err(|_| {
                Error::Input(format!(
                    "no class is named `{wanted}`; there are {}",
                    names.join(", ")
                ))
            })
        };
        let ranked_by = self.rank.as_ref().map(find).transpose()?;
        let test = test.map(|test| {
            let predictions = model.predict(&test.features, stop)?;
            warnings.extend(test.warnings.into_iter().chain(predictions.warning));
            let (names, truth) = (test.row_names, test.classes);
            Ok::<_, Error>(Test { predictions: predictions.rows, names, truth, ranked_by })
        });
        let test = test.transpose()?;
        let likelihoods = model.classes.iter().map(|class| class.loo_log_likelihood(stop));
        let likelihoods = likelihoods.collect::<Result<_>>()?;
        let is_by_column = self.options.bandwidth == Bandwidth::ByColumn;
        let study = Study { model, likelihoods, warnings, is_by_column, test };
        self.output.iter().try_for_each(|path| study.write_predictions(path))?;
        Ok(study)
    }

    fn read_train(&self) -> Result<Observations<Categories>> {
        let read = |path: &PathBuf, like| {
            let mut file = self.reading.categories(path, Header::Present, like)?;
            if self.train.len() > 1 && file.classes.is_none() {
                if self.reading.class.is_some() {
                    return Err(Error::Input("it lacks the class column".into()).in_file(path));
                }
                let stem = |path: &Path| path.file_stem().unwrap_or_default().to_owned();
                let is_clear = self.train.iter().filter(|p| stem(p) == stem(path)).count() == 1;
                let name = if is_clear { stem(path) } else { path.into() };
                file.classes = Some(vec![Some(name.display().to_string()); file.features.rows()]);
            }
            Ok(file)
        };
        let no_file = || Error::Input("there is no file to fit".into());
        let mut all = read(self.train.first().ok_or_else(no_file)?, None)?;
        let layout = all.layout.clone();
        for path in &self.train[1..] {
            let next = read(path, Some(&layout))?;
            all.features.append(&next.features)?;
            all.warnings.extend(next.warnings);
            all.classes.get_or_insert_default().extend(next.classes.into_iter().flatten());
        }
        Ok(all)
    }
}

impl Study {
    /// How many test rows were given their stated class, out of those that state one.
    pub fn accuracy(&self) -> Option<(usize, usize)> {
        let test = self.test.as_ref()?;
        let pairs = test.truth.as_ref()?.iter().zip(&test.predictions);
        let hits = pairs.filter_map(|(truth, p)| Some(truth.as_ref()? == self.class_of(p)));
        Some(hits.fold((0, 0), |(right, all), hit| (right + usize::from(hit), all + 1)))
    }

    fn class_of(&self, prediction: &Prediction) -> &String {
        &self.model.classes[prediction.class].name
    }
}
