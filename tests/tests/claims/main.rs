//! Claim files, the `prove` command, the bundled theorems, and statements on cubes and listed cases.

mod accounts;
mod command;
mod console;
mod enclosures;
mod files;
mod frozen;
mod index;
mod instances;
mod profiles;
mod regenerate;
mod report;
mod shell;
mod snapshots;
mod spectrum;
mod spoiled;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use kernelcert::claims::{self, Claim, Options, Outcome};

/// The root of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files under a folder, at any depth, in order.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

/// The claims under `proofs/`, each as its committed certificate settles it.
static COMMITTED: LazyLock<(Vec<Claim>, Vec<Outcome>)> = LazyLock::new(|| {
    let all = claims::load(&[root().join("proofs")]).unwrap_or_else(|error| panic!("{error}"));
    let outcomes = claims::settle_all(&all, &Options::default(), &|_| ())
        .unwrap_or_else(|error| panic!("{error}"));
    (all, outcomes)
});

fn committed() -> impl Iterator<Item = (&'static Claim, &'static Outcome)> {
    COMMITTED.0.iter().zip(&COMMITTED.1)
}

/// The text of a claim file with this table, which expects a proof.
fn claim_text(table: &str) -> String {
    format!("format = 1\ntitle = 'A test'\nexpect = 'proved'\n{table}")
}

fn claim(table: &str) -> Claim {
    Claim::parse("test", &claim_text(table)).unwrap_or_else(|error| panic!("{error}"))
}

fn settle(table: &str) -> Outcome {
    claim(table).settle(&Options::default()).unwrap()
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains(part), "`{part}` is not in: {text}");
}
