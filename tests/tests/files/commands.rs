//! The command `matrix`.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use kernelcert_tests::{Run, run};
use serde_json::json;

use crate::Scratch;

const BINARY: &str = env!("CARGO_BIN_EXE_kernelcert-under-test");
const TABLE: &str = ",a,b,c,d\na,1,0,0,0\nb,0,1,0,2\nc,0,0,1,0\nd,0,2,0,1\n";

#[test]
fn each_property_has_its_exit_status() {
    let scratch = Scratch::new();
    let star = scratch.file("star.csv", "0,1,1,1\n1,0,2,2\n1,2,0,2\n1,2,2,0\n");
    let ones = scratch.file("ones.csv", "1,1\n1,1\n");
    for (property, exits) in [
        ("psd", [1, 0]),
        ("pd", [1, 1]),
        ("cpd", [1, 0]),
        ("cnd", [0, 0]),
        ("euclidean", [1, 1]),
        ("infdiv", [1, 0]),
    ] {
        for (file, exit) in [&star, &ones].into_iter().zip(exits) {
            let run = run!("matrix", file, "--is", property, "--json");
            assert_eq!((run.exit, run.stderr.as_str()), (exit, ""), "{property}");
            assert_eq!(run.json()["verdict"], ["proved", "refuted"][exit as usize]);
        }
    }
}

#[test]
fn a_witness_names_the_rows_of_the_file() {
    let scratch = Scratch::new();
    let file = scratch.file("m.csv", TABLE);
    for rows in ["1-4", "B,c,4"] {
        let report = run!("matrix", &file, "--rows", rows, "--json").json();
        assert_eq!(report["witness"]["rows"], json!([2, 4]));
        assert_eq!(report["witness"]["labels"], json!(["b", "d"]));
    }
    let report = run!("matrix", &file, "--rows", "a,2-3", "--json").json();
    assert_eq!((&report["order"], &report["rank"]), (&json!(3), &json!(3)));
    assert_eq!(run!("matrix", &file, "--tol", "1").exit, 0);
    assert_eq!(run!("matrix", &file, "--rows", "a", "--tol", "-1.5").exit, 1);
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let scratch = Scratch::new();
    let file = scratch.file("m.csv", TABLE);
    let cases = [
        (["--rows", "a,e"], "give one of \"a\", \"b\", \"c\", \"d\" or a number from 1 to 4"),
        (["--rows", "a,1"], "row 1 is named twice"),
        (["--rows", "3-5"], "a number from 1 to 4"),
        (["--tol", "small"], "`small` is not a number"),
        (["--tol", "1e-999999"], "past the limit"),
        (["--is", "nice"], "`nice` is not a property"),
        (["--cert", "no/such/folder.cert"], "there is no folder no/such"),
        (["--cert", file.to_str().unwrap()], "would replace an input"),
    ];
    for ([option, value], cause) in cases {
        let run = run!("matrix", &file, option, value, "--json");
        assert!(run.exit == 2 && run.stderr.contains(cause), "{}", run.stderr);
        assert!(run.json()["error"].as_str().unwrap().contains(cause));
    }
    assert_eq!(fs::read_to_string(file).unwrap(), TABLE);
    let missing = run!("matrix", "no-such-file.csv");
    assert!(
        missing.exit == 2
            && missing.stdout.is_empty()
            && missing.stderr.contains("no-such-file.csv")
    );
}

#[test]
fn a_bad_file_leaves_the_old_certificate() {
    let scratch = Scratch::new();
    let cert = scratch.file("old.cert", "old");
    assert_eq!(run!("matrix", scratch.file("m.csv", "1,5\n0,1\n"), "--cert", &cert).exit, 2);
    assert_eq!(fs::read_to_string(cert).unwrap(), "old");
}

#[test]
fn standard_input_is_read() {
    let scratch = Scratch::new();
    let input = File::open(scratch.file("m.csv", TABLE)).unwrap();
    let run = Run::of(Command::new(BINARY).args(["matrix", "-", "--json"]).stdin(input));
    assert_eq!((run.exit, &run.json()["order"]), (1, &json!(4)));
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(BINARY);
    let run = Run::of(
        command.arg("matrix").arg(scratch.file("m.csv", TABLE)).stdout(Stdio::from(writer)),
    );
    assert_eq!((run.exit, run.stderr.as_str()), (1, ""));
}

#[test]
fn a_text_past_the_limit_is_refused_from_its_first_rows() {
    let scratch = Scratch::new();
    // What follows these rows is not even text.
    let rows = ("0.5,".repeat(10_001) + "\n").repeat(60);
    let path = scratch.file("huge.csv", [rows.as_bytes(), b"\xff"].concat());
    File::options().write(true).open(&path).unwrap().set_len(200 << 20).unwrap();
    let run = run!("matrix", path);
    assert!(run.exit == 2 && run.stderr.contains("the limit of 10000"), "{}", run.stderr);
}
