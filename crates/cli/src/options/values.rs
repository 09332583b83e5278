//! Readers of options' values.

use std::{path::PathBuf, time::Duration};

/// Reads the path of `--cert`. A mistake in it is reported before the search, not after.
pub fn certificate_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    match folder.filter(|folder| !folder.is_dir()) {
        _ if text == "-" => Err("standard output is for the answer; name a file".into()),
        _ if path.is_dir() => Err("that is a folder; name a file".into()),
        Some(folder) => Err(format!("there is no folder {}", folder.display())),
        None => Ok(path),
    }
}

/// Reads a timeout.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("give a positive number of seconds")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Reads one number, or several with commas between them.
pub fn numbers(text: &str) -> kernelcert::Result<Vec<f64>> {
    text.split(',').map(kernelcert::gram::number).collect()
}
