//! The matrix of logarithms behind `infdiv`: its entries, their enclosures and its null vectors.

use check::Property::Infdiv;
use check::matrix::{CoprimeBase, Enclosed, Form, Logarithm, MatrixStatement, NullVector};
use exact::Rational;
use exact::ball::{Ball, MAX_PRECISION};
use exact::matrix::Matrix;
use exact::rational::{integer, ratio};
use num_traits::{One, Signed};

const ORDER: usize = 5;

/// The quotient whose logarithm is entry (`i`, `j`). Its bases share factors.
fn quotient(i: usize, j: usize) -> Rational {
    ratio(6, 5).pow((i * j) as i32) * ratio(10, 9).pow((i % 2 * (j % 2)) as i32)
}

fn statement() -> MatrixStatement {
    let entry = |i, j| quotient(i, j) * ratio((i + 2) * (j + 2), 35);
    MatrixStatement::new(Matrix::from_fn(ORDER, entry).unwrap(), Infdiv)
}

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..ORDER).flat_map(|i| (0..ORDER).map(move |j| (i, j)))
}

#[test]
fn entries_are_quotients_and_sums_over_the_base() {
    let statement = statement();
    let form = Form::new(&statement);
    let (logarithm, base) = (Logarithm::new(&form).unwrap(), CoprimeBase::new(&form).unwrap());
    let power = |(k, power): (usize, i64)| integer(base.base[k].clone().big()).pow(power as i32);
    for (i, j) in pairs() {
        let (top, bottom) = logarithm.quotient(i, j);
        assert_eq!(ratio(top.big(), bottom.big()), quotient(i, j));
        let multiples = logarithm.multiples(&base, i, j);
        assert_eq!(multiples.into_iter().map(power).product::<Rational>(), quotient(i, j));
    }
}

#[test]
fn enclosures_hold_the_logarithm_closely() {
    let statement = statement();
    let form = Form::new(&statement);
    let logarithm = Logarithm::new(&form).unwrap();
    for (i, j, shift) in [(4, 4, -2), (4, 3, 0), (1, 1, 10), (0, 3, 40), (2, 1, 90), (3, 3, 700)] {
        let (centre, radius) = logarithm.enclose(i, j, shift).unwrap();
        let (centre, radius) = (integer(centre.big()), integer(radius.big()));
        let closer = Ball::rational(&quotient(i, j), 800).log().unwrap().times_power_of_two(shift);
        let (low, high) = closer.bounds().unwrap();
        assert!([low, high].iter().all(|end| (end - &centre).abs() <= radius), "{shift}");
        assert!(radius <= integer(2), "{shift}");
    }
    assert_eq!(logarithm.enclose(1, 1, MAX_PRECISION.into()), None);
}

#[test]
fn a_vector_is_null_exactly_when_each_product_of_powers_is_one() {
    let statement = statement();
    let form = Form::new(&statement);
    let logarithm = Logarithm::new(&form).unwrap();
    let cases: [(&[usize], &[i32], bool); 8] = [
        (&[0], &[7], true),
        (&[4, 2], &[1, -2], true),
        (&[4, 2], &[1, 2], false),
        (&[2, 1], &[1, -2], false),
        (&[3, 2, 1], &[1, -1, -1], true),
        (&[4, 3, 2, 1], &[-2, 3, 1, -3], true),
        (&[3, 2, 1], &[1, -2, 1], false),
        (&[3, 2, 1], &[1, 1, -1], false),
    ];
    let vector = |rows: &[usize], weights: &[i32]| NullVector {
        rows: rows.into(),
        weights: weights.iter().map(|&weight| i64::from(weight).into()).collect(),
    };
    for (rows, weights, is_null) in cases {
        let powers = |i| rows.iter().zip(weights).map(move |(&j, &w)| quotient(i, j).pow(w));
        assert_eq!((0..ORDER).all(|i| powers(i).product::<Rational>().is_one()), is_null);
        // A long vector beside it makes the checker use one base for both.
        let both = [vector(&[3, 2, 1], &[2, -2, -2]), vector(rows, weights)];
        assert_eq!(logarithm.annihilates(&both[1]), is_null, "{weights:?}");
        for vectors in [&both[..], &both[1..]] {
            assert_eq!(logarithm.first_moved(vectors), (!is_null).then_some(&both[1]));
        }
    }
}
