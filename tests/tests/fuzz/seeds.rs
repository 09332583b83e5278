//! Valid inputs, from which mutants are made.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// The shorter files with this extension, among the bundled claims and those of format 1.
pub fn stored(extension: &str) -> Vec<Vec<u8>> {
    let list = |folder: &Path| {
        let mut paths: Vec<PathBuf> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let topics = [list(&root.join("../proofs")), list(&root.join("frozen/format-1"))].concat();
    let files = topics.iter().filter(|path| path.is_dir()).flat_map(|topic| list(topic));
    let wanted = files.filter(|path| path.extension().is_some_and(|own| own == extension));
    wanted.map(|path| fs::read(path).unwrap()).filter(|bytes| bytes.len() < 4000).collect()
}

/// Certificates with no spaces to waste edits on, and with each kind of evidence as common as any.
pub fn certificates() -> Vec<Vec<u8>> {
    let mut all: Vec<Value> =
        stored("cert").iter().map(|bytes| serde_json::from_slice(bytes).unwrap()).collect();
    let kind = |file: &Value| file["evidence"].as_object().unwrap().keys().next().cloned();
    all.sort_by_key(kind);
    let kinds = all.chunk_by(|a, b| kind(a) == kind(b));
    let repeated = kinds.flat_map(|files| files.iter().cycle().take(files.len().max(50)));
    repeated.map(|file| file.to_string().into_bytes()).collect()
}

/// The parts of a text between empty lines.
pub fn paragraphs(text: &str) -> Vec<Vec<u8>> {
    text.split("\n\n").map(|part| format!("{part}\n").into_bytes()).collect()
}

/// A .npy array of each sort.
pub fn arrays() -> Vec<Vec<u8>> {
    let types =
        [("<f8", 8), (">f4", 4), ("<f2", 2), ("<f16", 16), ("<c16", 16), ("<u8", 8), ("|b1", 1)];
    let array = |((descr, width), order): ((&str, usize), &str)| {
        let fields = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': (2, 2), }}");
        let header = format!("{fields:117}\n");
        let data = [1, 0, 0, 1].map(|entry| vec![entry; width]).concat();
        [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat()
    };
    types.into_iter().zip(["False", "True"].into_iter().cycle()).map(array).collect()
}

/// Gives a damaged .npy array the true length of its header, so that it is read further.
pub fn mend_array(bytes: &mut [u8]) {
    if bytes.starts_with(b"\x93NUMPY\x01\x00")
        && let Some(last) = bytes.iter().skip(10).position(|&byte| byte == b'\n')
    {
        bytes[8..10].copy_from_slice(&(last as u16).wrapping_add(1).to_le_bytes());
    }
}
