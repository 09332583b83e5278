//! The real form of a statement, on each centre, against the oracle's complex matrix.

use check::Property;
use check::matrix::{Enclosed, Form, MatrixStatement, quadratic_form};
use exact::matrix::{Entries, Fraction, Matrix};
use exact::rational::{integer, ratio};
use num_traits::Signed;

use crate::conditions::vector;
use crate::plain::{Complex, Plain, eased};
use crate::stated;

fn entries(text: &str) -> Entries {
    Entries::Rationals(text.split(' ').map(|word| word.parse().unwrap()).collect())
}

/// Statements with short entries, long ones, and ones too small to need working out.
fn statements(properties: &[Property], is_complex: bool) -> Vec<MatrixStatement> {
    let real =
        entries("1e-60 -2/3 0.7 123456789012345678901234567890123456789012/7e40 -3e-60 5p-2");
    let matrix = Matrix::new(real, is_complex.then(|| entries("0 3 0 -1/5 7e-60 0"))).unwrap();
    let eased =
        |&property| MatrixStatement::new(matrix.clone(), property).with_tolerance(ratio(1, 3));
    properties.iter().map(eased).collect()
}

fn assert_entries(statement: &MatrixStatement, centre: Option<usize>) {
    let (form, Plain(m)) = (Form::new(statement).centred(centre), eased(statement));
    let parts = form.parts();
    let centred = Plain::new(3, |i, j| match centre {
        Some(p) => &m[i][j] - &m[i][p] - &m[p][j] + &m[p][p],
        None => m[i][j].clone(),
    });
    assert_eq!((form.centre(), Enclosed::order(&form)), (centre, 3 * parts));
    for (i, j) in (0..3 * parts).flat_map(|i| (0..3 * parts).map(move |j| (i, j))) {
        let Complex { re, im } = &centred.0[i / parts][j / parts];
        let expected = [[re, &-im], [im, re]][i % parts][j % parts].clone();
        assert_eq!(form.entry(i, j), expected.clone().into(), "({i}, {j})");
        assert!(form.short(i, j).is_none_or(|short| form.entry(i, j) == short.into()));
        assert_eq!(integer(form.sign(i, j)), expected.signum());
        let (top, bottom) = (expected.numer() << 30_u8, expected.denom());
        let (middle, radius) = form.enclose(i, j, 30).unwrap();
        assert!((middle.big() * bottom - &top).abs() <= radius.big() * bottom);
        assert!((form.near(i, j, 30).unwrap() * bottom - top).abs() <= bottom * 4);
    }
}

#[test]
fn real_entries() {
    for statement in statements(&[Property::Psd, Property::Cnd, Property::Euclidean], false) {
        [None, Some(0), Some(2)].into_iter().for_each(|centre| assert_entries(&statement, centre));
    }
}

#[test]
fn complex_entries() {
    for statement in statements(&[Property::Psd, Property::Cnd], true) {
        [None, Some(1), Some(2)].into_iter().for_each(|centre| assert_entries(&statement, centre));
    }
}

#[test]
fn the_value_at_a_witness() {
    let long = "9".repeat(45);
    for (is_complex, weights) in
        [(false, format!("2 -3 {long}")), (true, "2-1*i 0+3*i 5+7*i".into())]
    {
        let witness = vector(&[2, 0, 1], &weights);
        let weights = witness.weights.iter().cloned();
        let weights = weights.map(|weight| Complex::new(integer(weight.re), integer(weight.im)));
        let u: Vec<_> = witness.rows.iter().zip(weights).collect();
        for statement in statements(&[Property::Psd, Property::Cnd], is_complex) {
            let Plain(m) = eased(&statement);
            let row = |i: usize| u.iter().map(|(j, b)| &m[i][**j] * b).sum::<Complex>();
            let value: Complex = u.iter().map(|(i, a)| a.conj() * row(**i)).sum();
            assert_eq!(quadratic_form(&statement, &witness), Ok(value.re));
        }
    }
}

#[test]
fn short_entries_stay_in_machine_words() {
    let statement = stated("1; 2/3 5", Property::Cnd).with_tolerance(ratio(1, 7));
    let entry = Form::new(&statement).short(1, 1).unwrap();
    assert_eq!(Fraction::from(entry).rational(), ratio(-92, 21));
}
