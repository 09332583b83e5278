//! Stored entries and matrices: their spellings, their values and when they are equal.

use exact::matrix::{Entries, Entry, Fraction, Integer, Malformed, Matrix};
use exact::rational::{NumberError, integer, parse, ratio};
use num_traits::Signed;

use crate::plain::Complex;

#[test]
fn an_entry_is_read_exactly_and_written_much_as_it_was() {
    let long = "123456789012345678901234567891";
    for (text, value, written) in [
        ("12", "12", "12"),
        ("+3", "3", "3"),
        ("-0.050", "-1/20", "-0.050"),
        (".5", "1/2", "1/2"),
        ("1.5e3", "1500", "15e2"),
        ("25e-1", "5/2", "2.5"),
        ("-7e54", "-7e54", "-7e54"),
        ("7e55", "7e55", "7e55"),
        ("7e-55", "7e-55", "7e-55"),
        ("-4/6", "-2/3", "-4/6"),
        ("7/1", "7", "7"),
        ("1/-2", "-1/2", "-1/2"),
        ("3p-2", "3/4", "3p-2"),
        ("-3p4", "-48", "-3p4"),
        ("1/4294967296", "1/4294967296", "1/4294967296"),
        (long, long, long),
        (&format!("{long}/{long}0"), "1/10", &format!("{long}/{long}0")),
    ] {
        let (entry, value): (Entry, _) = (text.parse().unwrap(), parse(value).unwrap());
        assert_eq!(integer(entry.fraction().sign()), value.signum(), "{text}");
        assert_eq!((entry.fraction().rational(), &*entry.to_string()), (value, written));
    }
    for text in ["", "-", ".", "e5", "-.e1", "1/0", "1/", "1e", "1.2.3", "p3", "1.5p3", "--1"] {
        assert!(text.parse::<Entry>().is_err(), "{text}");
    }
    assert_eq!(Entry::ratio(1, 0), None);
}

#[test]
fn a_double_is_written_with_a_power_of_two_only_if_it_is_long() {
    let written = |x: f64| Entry::from(Fraction::from_double(x.to_bits())).to_string();
    let doubles = [0.0, -0.375, 48.0, 0.1, 3.0 * 2_f64.powi(40)];
    assert_eq!(doubles.map(written), ["0", "-3/8", "48", "3602879701896397p-55", "3p40"]);
}

#[test]
fn an_integer_is_digits_up_to_a_limit() {
    let read = |text: String| text.parse::<Integer>();
    assert_eq!(read(format!("1_{}", "0".repeat(50))), Err(NumberError::Malformed));
    assert_eq!(read("1".repeat(500_001)), Err(NumberError::TooLong));
    assert_eq!(read("1".repeat(500_002)), Err(NumberError::TooLong));
    assert_eq!(read("x".repeat(500_000)), Err(NumberError::Malformed));
}

#[test]
fn a_negligible_entry_is_below_one_unit() {
    for bits in [-300, 0, 1, 30, 200] {
        let unit = ratio(1, 2).pow(bits.max(0));
        for tens in -100..30 {
            let entries = Entries::Rationals(vec![Entry::decimal(false, u64::MAX, tens)]);
            let is_small = || entries.get(0).rational() < unit;
            assert!(if entries.is_negligible(0, bits.into()) { is_small() } else { tens > -90 });
        }
    }
    assert!(!Entries::Integers(vec![1]).is_negligible(0, 0));
}

/// The same triangle in each way that it can be stored.
fn stored(lower: [i32; 3]) -> [Entries; 3] {
    [
        Entries::Doubles(lower.map(|entry| f64::from(entry).to_bits()).into()),
        Entries::Integers(lower.map(i64::from).into()),
        Entries::Rationals(lower.map(|entry| i64::from(entry).into()).into()),
    ]
}

#[test]
fn matrices_are_equal_exactly_when_their_values_are() {
    let values = [([1, 2, 3], 0), ([1, 2, 4], 0), ([1, 2, 3], 1), ([1, 2, 3], -1), ([0, 2, 3], 1)];
    let matrices = |(real, imaginary)| {
        let parts = stored(real).into_iter().zip(stored([0, imaginary, 0]));
        parts.map(|(real, imaginary)| Matrix::new(real, Some(imaginary)).unwrap())
    };
    for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
        assert!(matrices(a).all(|x| matrices(b).all(|y| (x == y) == (a == b))), "{a:?}, {b:?}");
    }
    let single = |x: f64| Matrix::new(Entries::Doubles(vec![x.to_bits()]), None).unwrap();
    assert_eq!(single(0.0), single(-0.0));
    assert!(matrices(values[0]).all(|matrix| single(1.0) != matrix));
}

#[test]
fn only_finite_doubles_make_a_matrix() {
    let made = |x: f64| Matrix::new(Entries::Doubles([1.0, x, 1.0].map(f64::to_bits).into()), None);
    for x in [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -f64::NAN, f64::from_bits(u64::MAX)] {
        assert_eq!(made(x), Err(Malformed::NotFinite));
    }
    for x in [f64::MAX, f64::MIN, 0.0, -5e-324] {
        assert_eq!(Some(made(x).unwrap().get(0, 1)), exact::Rational::from_float(x));
    }
}

#[test]
fn a_selection_in_another_order_is_conjugated() {
    for (real, imaginary) in stored([1, 2, 3]).into_iter().zip(stored([0, 5, 0])) {
        let matrix = Matrix::new(real, Some(imaginary)).unwrap();
        let swapped = matrix.select(&[1, 0]).unwrap();
        assert_eq!(matrix.get_complex(1, 0), Complex::new(integer(2), integer(5)));
        assert_eq!(swapped.get_complex(1, 0), Complex::new(integer(2), integer(-5)));
        assert_eq!(swapped.get(0, 0), integer(3));
        // The count is refused before any row is looked up.
        assert_eq!(matrix.select(&vec![2; 10_001]), Err(Malformed::Order));
    }
}
