//! How formulas are stored and printed.

use check::Expr;

use crate::formulas::parse;

fn read(text: &str) -> Result<Expr, String> {
    Expr::try_from(text.to_owned()).map_err(|rejection| rejection.to_string())
}

#[test]
fn stored_formulas_are_printed_with_the_brackets_that_they_need() {
    for (stored, printed) in [
        ("x y - r -", "x - y - r"),
        ("x y r + -", "x - (y + r)"),
        ("x y + r *", "(x + y)*r"),
        ("x y * r /", "x*y/r"),
        ("x y r * /", "x/(y*r)"),
        ("x y ^ r ^", "(x^y)^r"),
        ("x y r ^ ^", "x^(y^r)"),
        ("x ~ 2 ^", "(-x)^2"),
        ("x 2 ^ ~", "-x^2"),
        ("x y + ~", "-(x + y)"),
        ("-2 x ^", "(-2)^x"),
        ("x -2 *", "x*(-2)"),
        ("-2 x *", "-2*x"),
        ("x 2/3 /", "x/(2/3)"),
        ("2/3 ~", "-(2/3)"),
        ("2.5 dim ^", "2.5^dim"),
        ("x y - [2]", "(x - y)[2]"),
        ("a_1 pi i * besselk", "besselk(a_1,pi*i)"),
    ] {
        let formula = read(stored).unwrap();
        assert_eq!(formula.to_string(), printed);
        assert_eq!(String::from(formula), stored);
    }
}

#[test]
fn stored_formulas_that_are_malformed_or_too_large_are_rejected() {
    let nested = |depth: usize| format!("r{}", " ~".repeat(depth - 1));
    let name = |bytes| "a".repeat(bytes);
    assert!(read(&nested(200)).is_ok() && read(&name(256 << 10)).is_ok());
    for (stored, reason) in [
        ("x +", "`+` lacks an operand in a formula"),
        ("x y", "a formula lacks an operator"),
        ("x$", "`x$` is not a number"),
        (&nested(201), "a formula is nested past the limit of 200"),
        (&name((256 << 10) + 1), "a stored formula is past the limit of 256 KiB"),
    ] {
        assert_eq!(read(stored).err().as_deref(), Some(reason));
    }
}

#[test]
fn a_formula_knows_its_size_and_whether_it_has_points() {
    for (text, size, has_points, is_vector) in [
        ("dim", 1, false, false),
        ("max(a,-pi)", 4, false, false),
        ("1 + r", 3, true, false),
        ("exp(-y)", 3, true, true),
        ("x[1]*sum(y)", 5, true, false),
    ] {
        let formula = parse(text);
        let found = (formula.size(), formula.has_points(), formula.is_vector());
        assert_eq!(found, (size, has_points, is_vector), "{text}");
    }
}
