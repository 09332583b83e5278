//! Every reader meets damaged input with an answer or a message, never a panic or a hang.
//!
//! Each test tries a few hundred fixed mutants. `FUZZ_SECONDS=600` makes each run for that long,
//! from a new seed. A failure names the file that holds its input.

mod mutate;
mod run;
mod seeds;

use std::path::Path;
use std::time::Duration;

use exact::work::Budget;
use formats::{MatrixFile, MatrixOptions, Part};
use kernelcert::{Property, Result, Theorem, aa, certificate, claims, gram, kernel, levy};
use run::fuzz;
use seeds::{arrays, paragraphs, stored};

/// A number that varies with the input, to choose among options.
fn choice(path: &Path) -> Result<u64> {
    Ok(path.metadata()?.len())
}

#[test]
fn formulas_domains_and_bindings() {
    let lines = include_str!("../derivations/true.txt").lines().skip(1);
    fuzz("question.txt", lines.map(Vec::from).collect(), |path| {
        let text = formats::read_text(path)?;
        let parts: Vec<&str> = text.split(" | ").chain(["", "", ""]).collect();
        let bindings: Vec<&str> = parts[3].split(';').filter(|part| !part.is_empty()).collect();
        let question = kernel::question(parts[0], parts[1], Property::Psd, &bindings)?;
        let options = kernel::Options { timeout: Duration::from_millis(30), nearby: false };
        kernel::decide(&question, options).map(|answer| drop(answer.to_string()))
    });
}

#[test]
fn claim_files() {
    fuzz("claim.toml", stored("toml"), |path| {
        claims::Claim::parse("claim", &formats::read_text(path)?).map(drop)
    });
}

#[test]
fn certificates() {
    fuzz("proof.cert", seeds::certificates(), |path| {
        // A small budget leaves the time to other inputs, and hides no work that is not counted.
        let budget = Budget { steps: 1 << 24, words: 1 << 20 };
        let said = match Theorem::check_within(certificate::read(path)?, budget) {
            Ok(theorem) => format!("{}{}", theorem.statement(), theorem.account()),
            Err(rejection) => rejection.to_string(),
        };
        assert!(!said.is_empty());
        Ok(())
    });
}

#[test]
fn triplet_files() {
    fuzz("triplet.toml", paragraphs(include_str!("triplets.txt")), |path| {
        let requests = [levy::Request::Exponent("3".into())];
        levy::read(path)?.values(&requests, levy::TOLERANCE).map(drop)
    });
}

#[test]
fn matrix_files() {
    let seeds = [paragraphs(include_str!("matrices.txt")), arrays()].concat();
    fuzz("matrix.txt", seeds, |path| {
        let part = (choice(path)? % 3 == 0).then_some(Part::Symmetric);
        let options =
            MatrixOptions { part, distances: choice(path)? % 2 == 0, ..Default::default() };
        Ok(MatrixFile::read(path, &options).map(drop)?)
    });
}

#[test]
fn tables_of_points_and_categories() {
    let seeds = [paragraphs(include_str!("tables.txt")), arrays()].concat();
    fuzz("table.txt", seeds, |path| {
        let class = [None, None, Some("1"), Some("3")][choice(path)? as usize % 4];
        let reading = aa::Reading { class: class.map(String::from), ..Default::default() };
        let study = aa::Request {
            train: vec![path.into()],
            test: Some(path.into()),
            reading: reading.clone(),
            options: Default::default(),
            rank: None,
            output: None,
        };
        let matrix = gram::Request {
            source: gram::Source::Points(gram::Kernel::formula("dot(x,y)", &[""; 0])?),
            rows: path.into(),
            columns: None,
            reading,
            steps: Default::default(),
            output: path.with_extension("npy"),
            format: None,
        };
        drop(std::fs::remove_file(&matrix.output));
        let as_categories = study.run(&false.into()).map(|study| drop(study.to_string()));
        matrix.run(&false.into()).map(drop).or(as_categories)
    });
}
