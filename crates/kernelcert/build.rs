//! Lists the claim files, certificates and tables of contents under `proofs/`, for the library to
//! embed.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    // `proofs` is a link, which `cargo package` fills in. A checkout without links has a stub.
    let linked = package.join("proofs");
    let root = if linked.is_dir() { linked } else { package.join("../../proofs") };
    println!("cargo::rerun-if-changed={}", root.display());
    let (mut claims, mut contents) = (Vec::new(), Vec::new());
    for folder in root.is_dir().then(|| fs::read_dir(&root)).transpose()?.into_iter().flatten() {
        let folder = folder?;
        if !folder.path().is_dir() {
            continue;
        }
        let topic = folder.file_name().display().to_string();
        for file in fs::read_dir(folder.path())? {
            let file = file?;
            let (path, name) = (file.path(), file.file_name().display().to_string());
            if name == "contents.txt" {
                contents.push(format!("({topic:?}, include_str!({path:?})),\n"));
            } else if let Some(name) = name.strip_suffix(".toml") {
                let certificate = match path.with_extension("cert") {
                    path if path.is_file() => format!("Some(include_bytes!({path:?}))"),
                    _ => "None".into(),
                };
                let id = format!("{topic}/{name}");
                claims.push(format!("({id:?}, include_str!({path:?}), {certificate}),\n"));
            }
        }
    }
    if claims.is_empty() {
        let root = root.display();
        println!(
            "cargo::error={root} has no claims to bundle. A package must be made from a checkout \
             with symbolic links (git clone -c core.symlinks=true)"
        );
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, mut rows) in [("claims.rs", claims), ("contents.rs", contents)] {
        rows.sort();
        fs::write(out.join(name), format!("&[\n{}]\n", rows.concat()))?;
    }
    Ok(())
}
