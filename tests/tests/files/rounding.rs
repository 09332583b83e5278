//! The checker's rule that no small change of the entries mends a matrix.

use check::matrix::{MatrixEvidence, MatrixStatement, Witness};
use check::rounding::RoundingStatement;
use check::{Certificate, Evidence, Property, Statement, Theorem, Verdict};
use exact::matrix::{Entries, Matrix};
use exact::rational::{integer, ratio};
use num_complex::Complex;

use crate::{lower, read};

fn witness(rows: &[usize], weights: &str) -> Witness {
    let weights = weights.split_whitespace().map(|weight| weight.to_owned().try_into().unwrap());
    Witness { rows: rows.into(), weights: weights.collect(), ..Witness::default() }
}

fn theorem(
    claim: MatrixStatement,
    [absolute, relative]: [&str; 2],
    evidence: MatrixEvidence,
) -> Result<Theorem, String> {
    let (absolute, relative) = (absolute.parse().unwrap(), relative.parse().unwrap());
    let statement = Statement::Rounding(RoundingStatement { absolute, relative, claim });
    let theorem = Theorem::check(Certificate { statement, evidence: Evidence::Matrix(evidence) });
    theorem.map_err(|rejection| rejection.0)
}

fn offer(
    claim: MatrixStatement,
    reach: [&str; 2],
    evidence: MatrixEvidence,
) -> Result<Verdict, String> {
    theorem(claim, reach, evidence).map(|theorem| theorem.verdict())
}

fn check(
    matrix: &Matrix,
    property: Property,
    reach: [&str; 2],
    witness: &Witness,
) -> Result<Verdict, String> {
    offer(
        MatrixStatement::new(matrix.clone(), property),
        reach,
        MatrixEvidence::Witness(witness.clone()),
    )
}

#[test]
fn it_holds_just_up_to_the_change_that_mends() {
    let (pair, star) = (witness(&[0, 1], "1 -1"), witness(&[0, 1, 2], "1 -2 1"));
    let power = Witness { power: Some(ratio(1, 2).into()), precision: Some(64), ..pair.clone() };
    let complex = read("1,2i\n-2i,1\n").unwrap().matrix;
    let cases = [
        (lower("1; 2 1"), Property::Psd, &pair, ["0.499", "0"], ["0.5", "0"]),
        (lower("1; 2 1"), Property::Pd, &pair, ["0.5", "0"], ["0.501", "0"]),
        (lower("1; -2 1"), Property::Psd, &witness(&[1, 0], "1 1"), ["0", "0.333"], ["0", "1/3"]),
        (lower("1; 2 1"), Property::Cpd, &pair, ["0.1", "0.266"], ["0.1", "4/15"]),
        (lower("2; 1 2"), Property::Cnd, &pair, ["0.499", "0"], ["0.5", "0"]),
        (lower("0; 1 0; 5 1 0"), Property::Euclidean, &star, ["0.999", "0"], ["1", "0"]),
        (lower("1; 4 1"), Property::Infdiv, &power, ["1.499", "0"], ["1.5", "0"]),
        (complex, Property::Psd, &witness(&[0, 1], "1 0+1*i"), ["0.499", "0"], ["0.5", "0"]),
    ];
    for (matrix, property, witness, too_little, enough) in cases {
        assert_eq!(
            check(&matrix, property, too_little, witness),
            Ok(Verdict::Refuted),
            "{property}"
        );
        let rejection = check(&matrix, property, enough, witness).unwrap_err();
        assert!(rejection.contains("refutes nothing"), "{property}: {rejection}");
    }
}

#[test]
fn a_distance_that_can_reach_zero_is_not_squared_from_below_it() {
    // These distances are Euclidean. Were 0.1 - 9 squared, the diagonal would seem to refute that.
    let rejection = check(
        &lower("0; 0.1 0; 0.1 0.1 0"),
        Property::Euclidean,
        ["9", "0"],
        &witness(&[0, 1, 2], "1 -2 1"),
    );
    assert!(rejection.unwrap_err().contains("refutes nothing"));
}

#[test]
fn each_side_condition_is_checked() {
    let (matrix, good) = (lower("1; 2 1"), witness(&[0, 1], "1 -1"));
    let rejection =
        |reach, witness: &Witness| check(&matrix, Property::Psd, reach, witness).unwrap_err();
    assert_eq!(rejection(["-0.1", "0"], &good), "a bound is negative");
    assert_eq!(rejection(["0", "-0.1"], &good), "a bound is negative");
    let none = ["0", "0"];
    assert_eq!(rejection(none, &witness(&[0, 1], "")), "a witness needs one weight for each row");
    assert_eq!(rejection(none, &witness(&[1, 1], "1 -1")), "a row is named twice");
    assert_eq!(
        rejection(none, &witness(&[0, 2], "1 -1")),
        "a row is named that the matrix does not have"
    );
    assert_eq!(rejection(none, &witness(&[0, 1], "0 0")), "the witness is the zero vector");
    assert!(rejection(none, &witness(&[], "")).contains("order of a matrix"));
    let long = witness(&Vec::from_iter(0..2001), &"1 ".repeat(2001));
    assert_eq!(rejection(none, &long), "the witness passes the limit of 2000 rows");
    let unbalanced = check(&matrix, Property::Cpd, none, &witness(&[0, 1], "2 -1"));
    assert_eq!(unbalanced.unwrap_err(), "the weights do not sum to 0");
    let complex = read("1,2i\n-2i,1\n").unwrap().matrix;
    assert_eq!(
        check(&complex, Property::Infdiv, none, &good).unwrap_err(),
        "the matrix is not real"
    );

    let eased = MatrixStatement::new(matrix, Property::Psd).with_tolerance(integer(2));
    let proof = search::matrix::decide(&eased).unwrap().certificate().evidence.clone();
    let Evidence::Matrix(proof) = proof else { panic!("it is about a matrix") };
    assert_eq!(offer(eased.clone(), none, proof).unwrap_err(), "only a witness rules out rounding");
    assert!(
        offer(eased, none, MatrixEvidence::Witness(good)).unwrap_err().contains("refutes nothing")
    );
}

#[test]
fn each_part_of_a_complex_entry_moves_its_own_way() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut number = || Complex::new(random.i64(-9..=9), random.i64(-9..=9));
    for _ in 0..40 {
        let (diagonal, below) = (number(), number() * 2 + Complex::i());
        let (u, v) = (number() * 2 + 1, number());
        let real = Entries::Integers(vec![diagonal.re, below.re, diagonal.im]);
        let matrix = Matrix::new(real, Some(Entries::Integers(vec![0, below.im, 0]))).unwrap();
        // The form is linear in each part, so it is greatest at a corner of the allowed box.
        let ends = |part: i64| [-1, 1].map(|way| part + way * (1 + 2 * part.abs()));
        let corners = ends(below.re).map(|re| ends(below.im).map(|im| Complex::new(re, im)));
        let across =
            corners.as_flattened().iter().map(|z| 2 * (v.conj() * z * u).re).max().unwrap();
        let most =
            ends(diagonal.re)[1] * u.norm_sqr() + ends(diagonal.im)[1] * v.norm_sqr() + across;

        let weights = format!("{}{:+}*i {}{:+}*i", v.re, v.im, u.re, u.im);
        let evidence = MatrixEvidence::Witness(witness(&[1, 0], &weights));
        let outcome = |property| {
            let claim = MatrixStatement::new(matrix.clone(), property);
            let to_zero = ratio(-most, u.norm_sqr() + v.norm_sqr());
            offer(claim.with_tolerance(to_zero), ["1", "2"], evidence.clone())
        };
        assert_eq!(outcome(Property::Pd), Ok(Verdict::Refuted));
        assert!(outcome(Property::Psd).unwrap_err().contains("is 0, which refutes nothing"));
    }
}

#[test]
fn the_account_names_the_reach_and_the_rows() {
    let claim = MatrixStatement::new(lower("1; 0 1; 0 9 1"), Property::Psd);
    let evidence = MatrixEvidence::Witness(witness(&[2, 1], "1 -1"));
    let told = |reach| {
        let theorem = theorem(claim.clone(), reach, evidence.clone()).unwrap();
        format!("{}: {}\n{}", theorem.verdict(), theorem.statement(), theorem.account())
    };
    insta::assert_snapshot!([["1/2", "0"], ["0", "1/3"], ["1/2", "1/3"]].map(told).join("\n"));
}

#[test]
fn the_account_names_at_most_thirty_rows() {
    let claim =
        MatrixStatement::new(Matrix::from_fn(31, |_, _| integer(-1)).unwrap(), Property::Psd);
    for (count, ending) in [(30, "29, 30), numbered"), (31, "29, 30, ...), numbered")] {
        let ones = MatrixEvidence::Witness(witness(&Vec::from_iter(0..count), &"1 ".repeat(count)));
        let theorem = theorem(claim.clone(), ["0", "0"], ones).unwrap();
        assert!(theorem.account().steps[0].contains(ending), "{}", theorem.account());
    }
}
