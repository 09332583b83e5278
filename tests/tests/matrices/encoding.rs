//! The certificate file: round trips, spellings, versions and limits.

use check::Property::*;
use check::matrix::MatrixStatement;
use check::{Statement, Theorem, Verdict};
use exact::matrix::{Digits, Entries, Malformed, Matrix};
use exact::rational::{integer, ratio};
use fastrand::Rng;
use kernelcert::certificate::{self, MAX_BYTES};
use serde_json::{Value, json};

use crate::large::{doubles, integers};
use crate::{decided, random, stated};

/// A file of version 1, which every later release must read.
fn file() -> Value {
    json!({
        "format": "kernelcert-certificate",
        "version": 1,
        "statement": {"matrix": {"property": "psd", "tolerance": "0", "matrix": {"real": {"text": ["1", "2 1"]}}}},
        "evidence": {"matrix": {"witness": {"rows": [0, 1], "weights": ["1", "-1"]}}},
    })
}

const MATRIX: &str = "/statement/matrix/matrix";

fn read_with(pointer: &str, value: Value) -> Result<check::Certificate, String> {
    let mut file = file();
    *file.pointer_mut(pointer).unwrap() = value;
    certificate::parse(file.to_string().as_bytes()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(pointer: &str, value: Value, reason: &str) {
    let error = read_with(pointer, value).expect_err(reason);
    assert!(error.contains(reason), "{error}");
}

/// Writes, reads and checks the statement's certificate, and gives its text.
fn round_trip(statement: &MatrixStatement) -> String {
    let theorem = decided(statement);
    let text = certificate::to_string(theorem.certificate());
    let read = certificate::parse(text.as_bytes()).unwrap();
    assert_eq!(&read, theorem.certificate());
    assert_eq!(Theorem::check(read).unwrap().account(), theorem.account());
    text
}

#[test]
fn small_certificates_come_back_the_same() {
    let mut random = Rng::with_seed(6);
    for property in [Psd, Pd, Cpd, Cnd, Euclidean].repeat(8) {
        round_trip(&random::statement(&mut random, 4, property));
    }
    round_trip(&stated("1; 1 2; 1 3 5", Infdiv));
    round_trip(&stated("4; 2 4; 1 2 4", Infdiv));
    round_trip(&doubles(3, |i, j| [0.1, 5e-324, -1e300][i - j]));
}

#[test]
fn a_witness_may_be_longer_than_any_entry() {
    let long = "7".repeat(20_001);
    let read = read_with("/evidence/matrix/witness/weights", json!([long, format!("-{long}")]));
    assert_eq!(Theorem::check(read.unwrap()).unwrap().verdict(), Verdict::Refuted);
}

#[test]
fn large_triangles_take_the_narrowest_words() {
    let entries = 130 * 131 / 2;
    for (corner, name, bytes) in
        [(-128, "i8", 1), (-129, "i16", 2), (1 << 15, "i32", 4), (i64::MIN, "i64", 8)]
    {
        let text = round_trip(&integers(130, Psd, |i, _| if i == 129 { corner } else { -1 }));
        assert!(text.contains(name) && text.len() < entries * bytes * 4 / 3 + 4000, "{name}");
    }
    let text = round_trip(&doubles(130, |i, j| 0.3_f64.powi((i - j) as i32)));
    assert!(text.len() < entries * (8 + 4) * 4 / 3 + 10_000);
}

#[test]
fn every_spelling_of_a_matrix_has_its_value() {
    let expected = stated("1; -2 3", Psd);
    for triangle in [
        json!({"text": ["1", "-2 3"]}),
        json!({"text": ["0.1e1", "-4/2 6p-1"]}),
        json!({"i8": ["AQ==", "/gM="]}),
        json!({"i16": ["AQA=", "/v8DAA=="]}),
        json!({"i32": ["AQAAAA==", "/v///wMAAAA="]}),
        json!({"i64": ["AQAAAAAAAAA=", "/v////////8DAAAAAAAAAA=="]}),
        json!({"f64": ["AAAAAAAA8D8=", "AAAAAAAAAMAAAAAAAAAIQA=="]}),
    ] {
        let read = read_with(MATRIX, json!({"real": triangle})).unwrap();
        assert_eq!(read.statement, Statement::Matrix(expected.clone()));
    }
    assert_ne!(expected, stated("1; -2 4", Psd));
    assert_ne!(expected, expected.clone().with_tolerance(ratio(1, 2)));
}

#[test]
fn other_formats_and_versions_are_named() {
    assert_refused("/format", json!("other"), "not a certificate");
    assert_refused("/version", json!(0), "format version 0");
    assert_refused(
        "",
        json!({"format": "kernelcert-certificate", "version": 2, "new": 1}),
        "later release",
    );
    assert_refused("", json!([1, 2, 3]), "not a valid certificate");
}

#[test]
fn unknown_fields_are_refused() {
    for pointer in ["", "/statement/matrix", MATRIX, "/evidence/matrix/witness"] {
        let mut value = file().pointer(pointer).unwrap().clone();
        value["extra"] = json!(1);
        assert_refused(pointer, value, "unknown field `extra`");
    }
}

#[test]
fn malformed_matrices_are_refused() {
    for row in [
        "2",
        "2 1 0",
        "2  1",
        "2 1/0",
        "2 x",
        "2 NaN",
        "2 1_0",
        "2 1p99999",
        "2 1e20001",
        "2 1e99999999999",
    ] {
        assert_refused(MATRIX, json!({"real": {"text": ["1", row]}}), "row 2 of a triangle");
    }
    assert_refused(MATRIX, json!({"real": {"i8": ["AQE="]}}), "row 1 of a triangle");
    assert_refused(MATRIX, json!({"real": {"f64": ["AAAAAAAA8H8="]}}), "infinite");
    assert_refused(MATRIX, json!({"real": {"text": 1}}), "expected a list");
    assert_refused(MATRIX, json!({"real": {"text": []}}), "from 1 to 10000");
    let with_imaginary = |rows| json!({"real": {"text": ["1"]}, "imaginary": {"text": rows}});
    assert_refused(MATRIX, with_imaginary(vec!["1"]), "not real");
    assert_refused(MATRIX, with_imaginary(vec!["0", "0 0"]), "do not fill");
    assert_eq!(Matrix::new(Entries::Integers(vec![1, 2]), None), Err(Malformed::Shape));
    assert_eq!(Matrix::from_fn(usize::MAX, |_, _| integer(0)), Err(Malformed::Order));
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_refused(MATRIX, json!({"real": {"text": vec![""; 10_001]}}), "from 1 to 10000");
    assert_refused(MATRIX, json!({"real": {"f64": vec![""; 10_000]}}), "row 1 of a triangle");
    assert_refused(MATRIX, json!({"real": {"text": vec![""; 20_001]}}), "limit of 20000 items");
    assert_refused("/evidence/matrix/witness/rows", json!(vec![0; 20_001]), "limit of 20000 items");
    assert_refused("/evidence/matrix/witness/weights/0", json!("9".repeat(500_001)), "limit");
    assert_refused("/statement/matrix/tolerance", json!("1e-99999999"), "limit");
}

#[test]
fn deep_nesting_is_refused() {
    let text = format!(r#"{{"statement": {}"#, r#"{"not": "#.repeat(100_000));
    assert!(certificate::parse(text.as_bytes()).unwrap_err().to_string().contains("not a valid"));
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let text = certificate::to_string(decided(&stated("2; 1 2", Pd)).certificate());
    assert!((0..text.len() - 1).all(|end| certificate::parse(&text.as_bytes()[..end]).is_err()));
}

#[test]
fn files_are_saved_and_read_up_to_their_limit() {
    let folder = tempfile::tempdir().unwrap();
    let (path, theorem) = (folder.path().join("a.cert"), decided(&stated("2; 1 2", Pd)));
    certificate::save(theorem.certificate(), &path).unwrap();
    assert_eq!(&certificate::read(&path).unwrap(), theorem.certificate());
    // The length is set with no data, so it takes no space.
    std::fs::File::create(&path).unwrap().set_len(MAX_BYTES + 1).unwrap();
    let error = certificate::read(&path).unwrap_err().to_string();
    assert!(error.contains("a.cert") && error.contains("limit of 4 GiB"), "{error}");
}

#[test]
fn each_width_of_word_holds_its_extremes() {
    for (last, name) in [(127, "i8"), (128, "i16"), (-32_768, "i16"), (-32_769, "i32")]
        .into_iter()
        .chain([(i32::MAX.into(), "i32"), (1 << 31, "i64"), (i64::MAX, "i64")])
    {
        // An even count of equal entries, whose bits must not cancel.
        let matrix = integers(129, Psd, |i, j| if i == 128 && j < 2 { last } else { 0 }).matrix;
        let written = serde_json::to_value(&matrix).unwrap();
        assert!(written["real"].get(name).is_some(), "{last}");
        assert_eq!(serde_json::from_str::<Matrix>(&written.to_string()).unwrap(), matrix);
    }
}

#[test]
fn triangles_are_text_up_to_order_128() {
    for (order, expected) in [
        (2, ["text"; 3]),
        (128, ["text"; 3]),
        (129, ["f64", "i8", "i32"]),
        (130, ["f64", "i8", "i32"]),
    ] {
        let written = [
            json!(doubles(order, |_, _| 0.0).matrix)["real"].take(),
            json!(integers(order, Psd, |_, _| 0).matrix)["real"].take(),
            json!(Digits((1..=order).map(|length| vec![0; length]).collect())),
        ];
        assert!(
            written.iter().zip(expected).all(|(rows, name)| rows.get(name).is_some()),
            "{order}"
        );
    }
}

#[test]
fn short_entries_keep_their_spelling() {
    let written = json!({"real": {"text": ["0.10", "2/6 1e-300"]}});
    assert_eq!(json!(serde_json::from_str::<Matrix>(&written.to_string()).unwrap()), written);
}
