//! Runs the commands in the `console` blocks of the documentation, and compares what they print.
//!
//! A page's commands run in one shell, in a scratch folder with a copy of `proofs/`.
//! A line that begins with `$ ` is a command. In its output, a line `...` stands for
//! any lines, and `...` within a line for any text. `$ cat FILE` creates a missing file from the
//! text shown.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::{fs, process::Command};

use kernelcert_tests::Run;
use rayon::prelude::*;

use crate::{files_under, root};

const SEPARATOR: &str = "\u{1e}";

/// The commands of a page, each with the lines shown after it.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let (mut all, mut inside) = (Vec::<(String, Vec<&str>)>::new(), false);
    for line in page.lines() {
        if line.starts_with("```") {
            inside = line.trim_end() == "```console";
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| inside) {
            all.push((command.into(), Vec::new()));
        } else if inside {
            match all.last_mut().expect("a console block begins with a command") {
                (command, _) if command.ends_with('\\') => *command += &format!("\n{line}"),
                (_, shown) => shown.push(line.trim_end()),
            }
        }
    }
    all
}

fn line_matches(shown: &str, printed: &str) -> bool {
    match shown.split_once("...") {
        None => shown == printed,
        Some((head, tail)) => printed.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| line_matches(tail, rest)))
        }),
    }
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([gap, rest @ ..], _) if gap.trim() == "..." => {
            (0..=printed.len()).any(|at| matches(rest, &printed[at..]))
        }
        ([line, rest @ ..], [first, others @ ..]) => {
            line_matches(line, first) && matches(rest, others)
        }
        _ => shown.iter().chain(printed).all(|line| line.is_empty()),
    }
}

/// What is wrong with each example of the page that fails.
fn failures(path: &Path) -> Vec<String> {
    let page = fs::read_to_string(path).unwrap();
    let examples = examples(&page);
    if examples.is_empty() {
        return Vec::new();
    }
    let scratch = tempfile::tempdir().unwrap();
    let create = |name: &Path, bytes: &[u8]| {
        let file = scratch.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    };
    for file in files_under(&root().join("proofs")) {
        create(file.strip_prefix(root()).unwrap(), &fs::read(&file).unwrap());
    }
    let mut script = format!(
        "exec 2>&1\nkernelcert() {{ \"$UNDER_TEST\" \"$@\"; }}\nnext() {{ printf '{SEPARATOR}'; return $1; }}\n"
    );
    for (index, (command, shown)) in examples.iter().enumerate() {
        if let Some(name) = command.strip_prefix("cat ").filter(|name| !name.contains(' ')) {
            let source = format!(".shown/{index}");
            create(Path::new(&source), (shown.join("\n").trim_end().to_owned() + "\n").as_bytes());
            script += &format!(
                "[ -e {name} ] || {{ mkdir -p \"$(dirname {name})\"; cp \"$SCRATCH/{source}\" {name}; }}\n"
            );
        }
        script += &format!("{command}\nnext $?\n");
    }
    let run = Run::of(
        Command::new("bash")
            .args(["-c", &script])
            .current_dir(&scratch)
            .env("SCRATCH", scratch.path())
            .env("UNDER_TEST", env!("CARGO_BIN_EXE_kernelcert-under-test")),
    );
    let mut outputs = run.stdout.split(SEPARATOR);
    let failure = |(command, shown): &(String, Vec<&str>)| {
        let printed = outputs.next().unwrap_or("(the shell ended)");
        let wrong = !matches(shown, &printed.lines().map(str::trim_end).collect::<Vec<_>>());
        wrong.then(|| {
            format!(
                "{}\n$ {command}\n-- shown\n{}\n-- printed\n{printed}",
                path.display(),
                shown.join("\n")
            )
        })
    };
    examples.iter().filter_map(failure).collect()
}

fn pages() -> Vec<PathBuf> {
    let mut pages = files_under(&root().join("docs"));
    pages.extend([root().join("README.md"), root().join("proofs/README.md")]);
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages
}

#[test]
fn code_is_shown_only_on_the_pages_whose_code_is_run() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        for (fence, home) in [("```rust", "rust.md"), ("```py", "python.md")] {
            assert!(path.ends_with(home) || !page.contains(fence), "{}", path.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        // The rest are formulas, such as `L[f](s)`.
        for link in links.filter(|link| link.contains(['.', '#'])) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            let is_found =
                fs::read_to_string(target).is_ok_and(|t| wanted.is_empty() || has_heading(t));
            assert!(is_found, "{}: {link}", path.display());
        }
    }
}

#[test]
fn the_documentation_shows_what_the_commands_print() {
    let failures: Vec<_> = pages().par_iter().flat_map(|page| failures(page)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_wrong_example_is_noticed() {
    let scratch = tempfile::tempdir().unwrap();
    let page = scratch.path().join("page.md");
    let blocks = "```console\n$ cat a.txt\none\ntwo\n$ sort -r a.txt\nt...\n...\n$ false\n$ echo $?\n0\n```\n";
    fs::write(&page, blocks).unwrap();
    let [failure] = &failures(&page)[..] else { panic!("one example is wrong") };
    assert!(failure.ends_with("$ echo $?\n-- shown\n0\n-- printed\n1\n"), "{failure}");
}
