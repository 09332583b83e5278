//! Rationals as text.

use exact::Number;
use exact::rational::{MAX_DIGITS, NumberError, integer, parse, ratio, short};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn numbers_are_read_exactly() {
    for (text, numerator, denominator) in [
        (" +12 ", 12, 1),
        ("-.5", -1, 2),
        ("5.", 5, 1),
        ("1.25E+3", 1250, 1),
        ("-1.25e-3", -1, 800),
        ("1.5 / -2e1", -3, 40),
        ("0/7", 0, 1),
    ] {
        assert_eq!(parse(text), Ok(ratio(numerator, denominator)), "{text}");
    }
}

#[test]
fn other_texts_are_refused_with_their_cause() {
    for text in ["", ".", "-", "--1", "1_0", "1.2.3", "1e", "e1", "1e1.5", "1e+-1", "1/2/3", "inf"]
    {
        assert_eq!(parse(text), Err(NumberError::Malformed), "{text}");
    }
    assert_eq!(parse("1/0.0"), Err(NumberError::ZeroDenominator));
    assert!(parse(&format!("12e{}", MAX_DIGITS - 2)).is_ok());
    for text in ["12e19999", "1e-20001", "1e99999999999999999999999"] {
        assert_eq!(parse(text), Err(NumberError::TooLong), "{text}");
    }
}

#[test]
fn the_shorter_spelling_is_written() {
    for text in
        ["0", "-120", "1/3", "1/30", "-0.5", "1/16", "12.34", "0.04", "0.000001", "-1e-7", "2e-60"]
    {
        assert_eq!(short(&parse(text).unwrap()), text);
    }
    assert_eq!([123, 1237].map(|n| short(&ratio(n, 1_000_000_000))), ["123e-9", "0.000001237"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_stored_number_reads_back(top in -999..999, powers in (0..14, 0..14, 0..2)) {
        let (twos, fives, threes) = powers;
        let bottom = integer(2).pow(twos) * integer(5).pow(fives) * integer(3).pow(threes);
        let value = integer(top) / bottom;
        let stored = serde_json::to_string(&Number::from(value.clone()))?;
        prop_assert_eq!(serde_json::from_str::<Number>(&stored)?.0, value);
    }

    #[test]
    fn stored_numbers_compare_as_rationals(tops in (-4..4, -4..4), bottoms in (1..4, 1..4)) {
        let (x, y) = (ratio(tops.0, bottoms.0), ratio(tops.1, bottoms.1));
        let (a, b) = (Number(x.clone()), Number(y.clone()));
        prop_assert_eq!((a == b, a.partial_cmp(&b)), (x == y, x.partial_cmp(&y)));
    }
}
