//! The side conditions that come before any rule: on denials, and on the kind of evidence.

use check::{Certificate, Evidence, Statement, Theorem, Verdict};
use kernelcert::{kernel, matrix};

use crate::question;

#[test]
fn a_denial_reverses_the_verdict_and_cannot_be_denied() {
    let answer = kernel::decide(&question("-1; R; psd"), kernel::Options::default()).unwrap();
    let Certificate { statement, evidence } = answer.theorem.unwrap().certificate().clone();
    let check = |statement| Theorem::check(Certificate { statement, evidence: evidence.clone() });
    let denial = Statement::Not(Box::new(statement));
    assert_eq!(check(denial.clone()).unwrap().verdict(), Verdict::Proved);
    assert_eq!(check(Statement::Not(Box::new(denial))).unwrap_err().0, "a denial is denied");
}

#[test]
fn evidence_for_another_kind_of_statement_is_rejected() {
    let statement = Statement::Kernel(question("1; R; psd"));
    let evidence = Evidence::Law(check::law::LawEvidence::Evident);
    let rejection = Theorem::check(Certificate { statement, evidence }).unwrap_err();
    assert_eq!(rejection.0, "the evidence is for another kind of statement");
}

#[test]
fn a_denial_is_about_the_matrix_of_what_it_denies() {
    let input = matrix::Input::elements(matrix::Elements::Integers(vec![1, 2, 2, 1]));
    let theorem = matrix::decide(input, &matrix::Options::default()).unwrap().theorem.unwrap();
    let denial = Statement::Not(Box::new(theorem.statement().clone()));
    assert_eq!(denial.about_matrix().map(|statement| statement.matrix.order()), Some(2));
}
