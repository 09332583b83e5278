//! Rationals in machine words give an answer when it fits, and none when there is none.

use exact::matrix::{Entry, Fraction, Short, common_multiple};
use exact::rational::{integer, ratio};
use num_bigint::BigInt;

fn short(text: &str) -> Short {
    text.parse::<Entry>().unwrap().short().unwrap()
}

#[test]
fn common_multiples_are_least() {
    for (a, b, least) in [(1, 1, 1), (4, 6, 12), (21, 7, 21), (1 << 126, 2, 1 << 126)] {
        assert_eq!(common_multiple(a, b), Some(least));
    }
    assert_eq!(common_multiple(1 << 126, 3), None);
}

#[test]
fn sums_that_fit() {
    for (a, b, sum) in [
        ("1/6", "-3/4", ratio(-7, 12)),
        ("0.25", "3p-3", ratio(5, 8)),
        ("0", "1p200", integer(2).pow(200)),
        ("1p200", "0", integer(2).pow(200)),
    ] {
        assert_eq!(short(a).plus(short(b)).map(|sum| Fraction::from(sum).rational()), Some(sum));
    }
}

#[test]
fn a_multiple_is_whole_only_if_it_clears_the_denominator() {
    for (text, multiple, shift, whole) in [
        ("5/7", 7, 0, Some(5)),
        ("-5/7", 21, 2, Some(-60)),
        ("0.3", 15, 1, Some(9)),
        ("1", 1, 126, Some(1 << 126)),
        ("1", 1, 127, None),
        ("1", 2, 126, None),
        ("5/7", 22, 0, None),
        ("0.3", 15, 0, None),
    ] {
        assert_eq!(short(text).whole(multiple, shift), whole, "{text}, {multiple}, {shift}");
    }
}

#[test]
fn a_quotient_that_fits_is_found_however_long_the_dividend() {
    for (top, bottom, shift) in [(7, 3_i128.pow(70), 230), (-7, 3_i128.pow(75), 200), (-1, 3, 128)]
    {
        let floor = ratio(BigInt::from(top) << shift, bottom).floor();
        assert_eq!(short(&format!("{top}/{bottom}")).floor(shift).map(integer), Some(floor));
    }
    assert_eq!(short("1/3").floor(129), None);
}

#[test]
fn a_dyadic_number_keeps_its_value() {
    for top in [0, 1, -1, 12, -40, 3 << 100, i128::MAX, i128::MIN] {
        for twos in [-200, -3, 0, 5] {
            let value = integer(top) * integer(2).pow(twos);
            assert_eq!(Fraction::dyadic(top, twos.into()).rational(), value, "{top}, {twos}");
        }
    }
}
