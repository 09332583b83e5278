//! What a shell's user expects of every command: help, completions, colour, pipes and intact inputs.

#![cfg(unix)]

use std::{fs, io, process::Command};

use kernelcert_tests::{Run, run};
use tempfile::TempDir;

use crate::assert_says;

const PROGRAM: &str = env!("CARGO_BIN_EXE_kernelcert-under-test");
const LAW: &str = "family = 'poisson'\nrate = 1";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("m.csv", "1,2\n2,1"), ("t.csv", "a\nx\ny"), ("law.toml", LAW)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn command(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(line.split(' ')).current_dir(folder);
    command
}

/// The commands that `--help` lists.
fn names() -> Vec<String> {
    let help = run!("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").map(String::from).collect();
    assert!(names.len() >= 10, "{help}");
    names
}

#[test]
fn every_command_has_examples_that_parse() {
    let empty = tempfile::tempdir().unwrap();
    for name in names() {
        let help = run!(&name, "--help").stdout;
        let examples = help.lines().filter_map(|line| line.strip_prefix("  kernelcert "));
        let examples: Vec<_> = examples.collect();
        assert!(examples.len() >= 2, "{help}");
        for example in examples {
            // What follows two spaces is a comment. An unknown option is met before `--help` is.
            let words = example.split("  ").next().unwrap().split(" > ").next().unwrap();
            let script = format!("\"$0\" {words} --help");
            let run =
                Run::of(Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(&empty));
            assert_eq!((run.exit, &run.stdout), (0, &help), "{example}: {}", run.stderr);
        }
    }
}

#[test]
fn completions_know_every_command_and_work_in_bash() {
    let names = names();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run!("completions", shell).stdout;
        names.iter().for_each(|name| assert_says(&script, name));
    }
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(kernelcert matrix --to) COMP_CWORD=2
        _kernelcert kernelcert --to matrix; echo "${COMPREPLY[@]}""#;
    assert_eq!(Run::of(Command::new("bash").args(["-c", script, PROGRAM])).stdout, "--tol\n");
}

#[test]
fn a_closed_pipe_ends_every_command_quietly_with_its_own_status() {
    let folder = folder();
    let cases = [
        ("--help", 0),
        ("prove mussa/a4", 0),
        ("kernel r --on R --json", 1),
        ("matrix m.csv --cert m.cert", 1),
        ("verify m.cert", 1),
        ("levy law.toml --psi 1", 0),
        ("law law.toml --cert /dev/stdout", 0),
        ("gram m.csv --kernel r -o -", 0),
        ("gram m.csv --kernel r -o /dev/stdout --format npy", 0),
        ("aa t.csv --predict t.csv -o -", 0),
        ("report mussa/a4 -o -", 0),
        ("completions bash", 0),
    ];
    for (line, exit) in cases {
        let (_, writer) = io::pipe().unwrap();
        let run = Run::of(command(&folder, line).stdout(writer));
        assert_eq!((run.exit, run.stderr.as_str()), (exit, ""), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn colour_is_for_a_terminal_that_wants_it() {
    let is_coloured = |line: &str, variables: &[(&str, &str)]| {
        // `script` runs the line on a terminal.
        let mut script = Command::new("script");
        script.args(["-qc", &format!("'{PROGRAM}' {line}"), "/dev/null"]);
        for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "CI"] {
            script.env_remove(name);
        }
        let shown = Run::of(script.env("TERM", "xterm").envs(variables.iter().copied())).stdout;
        assert_says(&shown, "proved");
        shown.contains('\x1b')
    };
    for line in ["law --masses 1", "--help"] {
        assert!(is_coloured(line, &[]) && is_coloured(line, &[("NO_COLOR", "")]));
        assert!(!is_coloured(line, &[("NO_COLOR", "1")]));
        assert!(!is_coloured(line, &[("TERM", "dumb")]));
        assert!(!is_coloured(&format!("{line} | cat"), &[]));
    }
    assert!(!is_coloured("law --masses 1 --json", &[]));
}

#[test]
fn a_triplet_file_is_never_written_over() {
    let folder = folder();
    for line in [
        "law law.toml --cert ./law.toml",
        "gram m.csv --levy law.toml --each-coordinate --format csv -o law.toml",
    ] {
        let run = Run::of(&mut command(&folder, line));
        assert_eq!(run.exit, 2);
        assert_says(run.stderr, "would replace an input");
        assert_eq!(fs::read_to_string(folder.path().join("law.toml")).unwrap(), LAW);
    }
}
