//! Input that is damaged, or past a limit, is refused with a message that names the cause.

use std::fs::File;

use formats::MatrixFile;
use kernelcert::{Property, certificate, claims, kernel, law, levy};
use kernelcert_tests::run;
use serde_json::json;

#[test]
fn phylip_with_a_bad_number_is_not_read_another_way() {
    for (text, cause) in [
        ("2\na 0 1e20001\nb 1e20001 0\n", "past the limit of 20,000 digits"),
        ("2\na 0 1e2000100\nb 1e2000100 0\n", "past the limit of 20,000 digits"),
        ("2\na 0 x\nb x 0\n", ""),
        ("2\na 0.0 0.123456\nb 0.5 0.000000\n", "not symmetric"),
    ] {
        let read = MatrixFile::parse("m.phy", text.into(), &Default::default());
        let error = read.expect_err(text).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn rows_that_are_only_rulings_have_no_last_column() {
    let text = "| | a |1 |1 |1  5\nb |\n|---|---|---|\n---|\n 1 x|\n| a | 1 | 0.5 |   A  R\nA| 0.R | 1 |\n";
    let error = MatrixFile::parse("m", text.into(), &Default::default()).unwrap_err();
    assert_eq!(error.to_string(), "m, line 2, column 1: \"b\" is not a number");
}

#[test]
fn a_file_that_is_too_long_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, start: &str, length: u64| {
        let path = folder.path().join(name);
        std::fs::write(&path, start).unwrap();
        File::options().append(true).open(&path).unwrap().set_len(length).unwrap();
        path
    };
    let workbook = file("book.xlsx", "PK\x03\x04", (3 << 30) + 1);
    assert!(run!("matrix", workbook).stderr.contains("past the limit of 3 GiB"));
    let claim = "format = 1\ntitle = 'a'\nexpect = 'proved'\n[kernel]\nformula = '1'\non = 'R'";
    file("a.cert", "{", certificate::MAX_BYTES + 1);
    let refused = run!("prove", file("a.toml", claim, claim.len() as u64));
    assert!(refused.stderr.contains("a.cert: the certificate passes the limit of 4 GiB"));
}

#[test]
fn the_exponents_of_a_text_are_limited_together() {
    let many = |between: &str| ["1e-19999"; 101].join(between);
    let errors = [
        kernel::question(&many("+"), "R", Property::Psd, &[""; 0]).unwrap_err().to_string(),
        law::numbers(&many(",")).unwrap_err().to_string(),
        claims::Claim::parse("a", &format!("x = [{}]", many(",")))
            .map(drop)
            .unwrap_err()
            .to_string(),
    ];
    for error in errors {
        assert!(error.starts_with("the exponents together are past the limit"), "{error}");
    }
    assert_eq!(syntax::limit_exponents(&many(",")[9..]), Ok(()));
}

#[test]
fn the_densities_of_a_sum_are_limited_together() {
    let term = "[[sum]]\n[[sum.jumps]]\ndensity = 'exp(-r)'\non = '(0,inf)'\n";
    let error = levy::parse(&term.repeat(1001)).unwrap_err().to_string();
    assert!(error.starts_with("the densities and lattices are past the limit of 1,000"), "{error}");
}

#[test]
fn an_entry_of_a_certificate_is_limited() {
    let matrix = json!({ "real": { "text": ["1", "1e20001 1"] } });
    let file = json!({ "statement": { "matrix": { "matrix": matrix } } });
    let error = certificate::parse(file.to_string().as_bytes()).unwrap_err().to_string();
    assert!(error.contains("row 2 of a triangle") && error.contains("limit of 20,000"), "{error}");
}
