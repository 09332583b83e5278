//! What the checker says of a statement and its evidence.

use check::Property::*;
use check::matrix::{Factor, MatrixEvidence, MatrixStatement, Witness};
use exact::rational::ratio;

use crate::conditions::{dominant, imaginary_pair, powered, proof, vector};
use crate::large::integers;
use crate::{checked, stated};

fn told((statement, evidence): (MatrixStatement, MatrixEvidence)) -> String {
    let theorem = checked(&statement, &evidence).unwrap();
    format!("{}: {statement}\n{}", theorem.verdict(), theorem.account())
}

#[test]
fn proofs() {
    let mut in_planes = Factor { scales: vec![17, 23], digit_bits: 7, ..dominant(&[1, 0]) };
    in_planes.planes = vec![in_planes.planes[0].clone(); 4];
    let ones = |order| integers(order, Psd, |_, _| 1);
    let cases = [
        (stated("2; 1 2", Pd), proof(dominant(&[0, 1]), &[])),
        (stated("100; 0 3/1000", Psd), proof(in_planes, &[])),
        (ones(3), proof(dominant(&[0]), &[(&[2, 1], &[1, -1])])),
        (integers(6, Psd, |_, _| 1 << 20), proof(dominant(&[4]), &[])),
        (stated("0; 1 0", Cnd).with_tolerance(ratio(1, 2)), proof(dominant(&[1]), &[(&[0], &[1])])),
        (stated("0; 3 0", Euclidean), proof(dominant(&[1]), &[(&[0], &[1])])),
        (stated("2; 1 2", Infdiv), proof(dominant(&[1]), &[(&[0], &[1])])),
        (imaginary_pair(Pd).with_tolerance(ratio(5, 2)), proof(dominant(&[0, 1, 2, 3]), &[])),
    ];
    insta::assert_snapshot!(cases.map(told).join("\n"));
}

#[test]
fn refutations() {
    let enclosed = Witness { precision: Some(64), ..vector(&[2, 0, 1], "3 -5 7") };
    let cases = [
        (stated("1; 0 1; 0 2 1", Psd), vector(&[2, 1], "3 -2")),
        (stated("1; 1 1", Pd), vector(&[0, 1], "1 -1")),
        (stated("0; 1/3 0", Cpd).with_tolerance(ratio(1, 7)), vector(&[0, 1], "1 -1")),
        (stated("0; 1 0; 3 1 0", Euclidean), vector(&[0, 1, 2], "1 -2 1")),
        (stated("1; 2 1; 3 1/3 1", Psd), enclosed),
        (stated("-1e12", Psd), vector(&[0], "1")),
        (stated("-1234567/1e15", Psd), vector(&[0], "1")),
        (stated("-1e50", Psd), vector(&[0], "1")),
        (stated("-1e-50", Psd), vector(&[0], "1")),
        (stated("1; 2 1", Infdiv), powered("1/2", Some(64))),
        (
            stated("1; 1 1; 0 1 1", Infdiv),
            Witness {
                rows: vec![0, 1, 2],
                weights: vector(&[], "2 -3 2").weights,
                ..powered("1/3", Some(64))
            },
        ),
        (imaginary_pair(Psd), vector(&[0, 1], "1 2-3*i")),
        (imaginary_pair(Infdiv), vector(&[0, 1], "")),
        (stated("0; 1 0; 1 -1 0", Euclidean), vector(&[2, 1], "")),
        (stated("0; 1 2", Euclidean), vector(&[1], "")),
        (stated("1; 0 1/2", Infdiv).with_tolerance(ratio(-2, 3)), vector(&[1], "")),
    ];
    let told = |(statement, witness)| told((statement, MatrixEvidence::Witness(witness)));
    insta::assert_snapshot!(cases.map(told).join("\n"));
}

#[test]
fn a_long_witness_is_left_in_the_certificate() {
    let weights = format!("{0} {0}", "7".repeat(200));
    let witness = MatrixEvidence::Witness(vector(&[0, 1], &weights));
    let account = told((stated("-1; 0 -1", Psd), witness));
    assert!(account.contains("weights (2 listed in the certificate) on rows (1, 2)"), "{account}");
}

#[test]
fn only_a_short_matrix_is_written_out() {
    let text = |order, entry| integers(order, Psd, |_, _| entry).to_string();
    assert!(text(5, 1).starts_with("the matrix [[1, 1, 1, 1, 1], [1, "));
    assert_eq!(text(6, 1), "the symmetric matrix of order 6 is positive semidefinite");
    assert_eq!(text(5, 123_456), "the symmetric matrix of order 5 is positive semidefinite");
}
