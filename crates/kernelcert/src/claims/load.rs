//! Finds claims: those built into the library, and those in files and folders.

use std::path::{Path, PathBuf};
use std::{borrow::Cow, fs};

use super::Claim;
use crate::{Error, Result};

/// The longest claim file, in bytes.
const MAX_BYTES: u64 = 1 << 20;

/// The id, text and certificate of each claim under `proofs/`.
const BUNDLED: &[(&str, &str, Option<&[u8]>)] = include!(concat!(env!("OUT_DIR"), "/claims.rs"));
/// The name and `contents.txt` of each folder there.
const CONTENTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/contents.rs"));

/// The claims that come with kernelcert.
pub fn bundled() -> Result<Vec<Claim>> {
    bundled_under(Path::new(""))
}

fn bundled_under(prefix: &Path) -> Result<Vec<Claim>> {
    let read = |&(id, text, certificate): &(&str, &str, Option<&'static [u8]>)| {
        let claim = Claim::parse(id, text).map_err(|error| error.in_file(id))?;
        Ok(Claim { stored: certificate.map(Cow::Borrowed), ..claim })
    };
    BUNDLED.iter().filter(|(id, ..)| Path::new(id).starts_with(prefix)).map(read).collect()
}

/// The claims in these files and folders, or the bundled ones if there are no paths. A path that
/// does not exist may name a bundled topic or claim, such as `mussa` or `mussa/theorem-1`.
pub fn load(paths: &[PathBuf]) -> Result<Vec<Claim>> {
    if paths.is_empty() {
        return bundled();
    }
    let mut claims = Vec::new();
    for path in paths {
        let count = claims.len();
        let lack = if path.is_dir() {
            read_folder(if paths.len() == 1 { path } else { Path::new("") }, path, &mut claims)?;
            "the folder has no claim files (*.toml)"
        } else if path.exists() {
            claims.push(read_file(Path::new(""), path)?);
            continue;
        } else {
            claims.extend(bundled_under(path)?);
            "no such file or folder, and no bundled claim of that name"
        };
        if claims.len() == count {
            return Err(Error::Input(lack.into()).in_file(path));
        }
    }
    Ok(claims)
}

/// The `contents.txt` beside a claim, if there is one.
pub(super) fn contents(claim: &Claim) -> Result<Option<String>> {
    let Some(path) = &claim.path else {
        let own = CONTENTS.iter().find(|(topic, _)| Path::new(&claim.id).starts_with(topic));
        return Ok(own.map(|&(_, text)| text.into()));
    };
    let path = path.with_file_name("contents.txt");
    Ok(path.is_file().then(|| formats::read_text(&path)).transpose()?)
}

fn read_folder(root: &Path, folder: &Path, claims: &mut Vec<Claim>) -> Result<()> {
    let entries: std::io::Result<Vec<_>> = fs::read_dir(folder).and_then(Iterator::collect);
    let mut entries = entries.map_err(|error| Error::from(error).in_file(folder))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| entry.path().with_extension(""));
    for entry in entries {
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            read_folder(root, &path, claims)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            claims.push(read_file(root, &path)?);
        }
    }
    Ok(())
}

fn read_file(root: &Path, path: &Path) -> Result<Claim> {
    let id = path.strip_prefix(root).unwrap_or(path).with_extension("");
    let id = id.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let refuse = |why: &str| Err(Error::Input(why.into()).in_file(path));
    if path.extension().is_some_and(|extension| extension == "cert") {
        return refuse("this command reads claim files; `verify` checks a certificate");
    }
    if path.metadata().is_ok_and(|data| data.len() > MAX_BYTES) {
        return refuse("a claim file is past the limit of 1 MiB");
    }
    let text = formats::read_text(path)?;
    let read = || {
        let claim = Claim::parse(&id, &text)?;
        let is_missing = |name: &&String| !path.with_file_name(format!("{name}.toml")).is_file();
        match claim.heading.corrected_by.iter().find(is_missing) {
            Some(name) => Err(Error::Input(format!(
                "`corrected-by` names {name}.toml, which is not beside it"
            ))),
            None => Ok(Claim { path: Some(path.into()), ..claim }),
        }
    };
    let claim = read().map_err(|error| error.in_file(path))?;
    let certificate = claim.certificate_path().filter(|path| path.is_file());
    let stored = certificate.map(|path| crate::certificate::read_bytes(&path));
    Ok(Claim { stored: stored.transpose()?.map(Cow::Owned), ..claim })
}
