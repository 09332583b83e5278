//! Matrix files, the advice about rounding, and the commands `matrix` and `verify`.

mod advice;
mod arrays;
mod commands;
mod faults;
mod layouts;
mod limits;
mod rounding;
mod verify;
mod workbooks;

use std::path::PathBuf;

use formats::{MatrixFile, MatrixOptions};
use kernelcert_tests::lower;

fn read_with(text: &str, options: &MatrixOptions) -> formats::Result<MatrixFile> {
    MatrixFile::parse("m", text.to_owned(), options)
}

fn read(text: &str) -> formats::Result<MatrixFile> {
    read_with(text, &MatrixOptions::default())
}

/// A folder that is removed with its files.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// Reads the bytes as a matrix file. An error is given by its cause.
    fn read(&self, bytes: &[u8], options: &MatrixOptions) -> Result<MatrixFile, String> {
        MatrixFile::read(self.file("matrix", bytes), options).map_err(|error| error.cause)
    }
}
