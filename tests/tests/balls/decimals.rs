//! The decimals that people read show only digits that are known.

use exact::ball::{Ball, ComplexBall};

use crate::number;

#[test]
fn decimals_show_only_known_digits() {
    let ball = |text| number(text, 64);
    let shown = ["0", "1/3", "-2.5", "120000", "1234567", "0.00012", "-1e-41", "0.9999999"]
        .map(|x| ball(x).to_string());
    assert_eq!(shown, ["0", "0.333333", "-2.5", "120000", "1.23457e6", "0.00012", "-1e-41", "1"]);
    assert_eq!(format!("{:.12}", Ball::pi(64)), "3.14159265359");
    assert_eq!(ball("1.231").hull(&ball("1.234")).to_string(), "1.23");
    assert_eq!(ball("-1").hull(&ball("250")).to_string(), "[-1, 250]");
    assert_eq!(ball("-1e9").exp().unwrap().to_string(), "1.24953e-434294482");
    assert_eq!(ComplexBall { re: ball("1"), im: ball("-0.5") }.to_string(), "1-0.5*i");
}

#[test]
fn numbers_are_rounded_to_the_digits_asked_for() {
    for (text, digits, shown) in [
        ("9.876543", 6, "9.87654"),
        ("1.234567", 6, "1.23457"),
        ("987654.3", 6, "987654"),
        ("0.09876543", 6, "0.0987654"),
        ("0.00001234567", 6, "1.23457e-5"),
        ("1e6", 6, "1e6"),
        ("-9.876543e300", 6, "-9.87654e300"),
        ("0.1234565", 6, "0.123456"),
        ("12.3", 1, "10"),
        ("12.3", 0, "10"),
        ("1/3", 18, "0.333333333333333333"),
    ] {
        assert_eq!(format!("{:.digits$}", number(text, 64)), shown);
    }
}

#[test]
fn digits_on_which_the_ends_disagree_are_left_out() {
    for (low, high, shown) in [
        ("1.2344", "1.2346", "1.23"),
        ("12344e9", "12346e9", "1.23e13"),
        ("12344e-19", "12346e-19", "1.23e-15"),
        ("-2.2", "-1.9", "-2"),
        ("2", "3", "[2, 3]"),
        ("0", "0.125", "[0, 0.13]"),
    ] {
        assert_eq!(number(low, 64).hull(&number(high, 64)).to_string(), shown);
    }
    assert_eq!(format!("{:.30}", Ball::pi(64)), "3.141592653589793238");
}

#[test]
fn a_tie_is_broken_only_within_a_narrow_ball() {
    let below = |gap| {
        let tie = number("2.5", 64);
        format!("{:.1}", tie.hull(&(&tie - &Ball::dyadic(1.into(), gap, 64))))
    };
    assert_eq!([-48, -47].map(below), ["2", "[2.5, 2.5]"]);
}

#[test]
fn a_number_past_all_decimals_is_a_power_of_two() {
    assert_eq!(Ball::dyadic((-4).into(), 1 << 43, 64).to_string(), "-2^8796093022210");
}

#[test]
fn complex_numbers_show_an_imaginary_part_unless_it_is_zero() {
    let shown = ["0", "2/3", "-2/3"]
        .map(|im| format!("{:.2}", ComplexBall { re: number("1/3", 64), im: number(im, 64) }));
    assert_eq!(shown, ["0.33", "0.33+0.67*i", "0.33-0.67*i"]);
}
