//! The values of formulas at points.

use check::evaluate::{Evaluator, Failure, Value, constant};
use exact::rational::parse;

use crate::has_digits;

fn value(formula: &str, x: &str, y: &str) -> Result<Value, Failure> {
    let point = |text: &str| Vec::from_iter(text.split(',').map(|c| parse(c).unwrap()));
    let mut evaluator = Evaluator::new(128);
    evaluator.bind("a", &syntax::formula("sqrt(2)").unwrap()).unwrap();
    evaluator.at(&syntax::formula(formula).unwrap(), &point(x), &point(y))
}

#[test]
fn values_stay_exact_where_they_can() {
    for (formula, expected) in [
        ("r^2 + dim + x[2]", "6"),
        ("sum(x*y) + prod(x) + norm1(x-y) + norminf(y) + hamming(x,y)", "17"),
        ("r*a + (r + a)/a + (8/27)^(2/3) + 0^0 + (-2)^-1", "89/18"),
        ("dot(x,x)/(norm(x)*norm(x))", "1"),
        ("exp(0) + log(1) + cos(0) + sinc(0) + matern(1.3,0) + cosh(0) + 0*log(3) + 1^pi", "6"),
        ("sin(pi) + cos(pi/3) + tan(3*pi/4) + sin(-pi/6) + sin(4*pi/3)*sqrt(3)", "-5/2"),
        ("(acos(1) + acos(-1/2) + asin(-a/2) + angle(0,1))/pi", "11/12"),
        ("max(0,1-r) + min(2,exp(r)) + sqrt(log(3) - log(3))", "2"),
        ("(1+2*i)^2/(3-4*i) + abs(3+4*i) + exp(i*pi) + i^-2", "2"),
        ("sqrt(8)^(2/3) + (-a)^3*a + (-a)^-2 + (1/4)^(3/2) + (a + sqrt(8))/a + 4^(1/4)*a", "29/8"),
        ("(pi/3 + pi/6)/pi + (pi - 2*pi/2) + pi^1/pi + sinc(pi) + abs(-a)*a", "7/2"),
        ("(3^(1/2))^2 + (2^(1/2))^2 + 1^(1/3)", "6"),
        ("norm(-pi)/pi + norm(3+0*i) + norminf(x - 3*y) + hamming(x,2) + hamming(i,0)", "13"),
        ("0^(1+i) + (0*i)^0 + sqrt(0*i) + max(1+0*i,0) + (1+i)^3*(1+i)^-3 + (1+i)^0", "4"),
    ] {
        let found = value(formula, "1,2", "2,3").unwrap();
        assert_eq!(found.as_rational(), Some(&parse(expected).unwrap()), "{formula}: {found}");
    }
}

#[test]
fn equal_spellings_cancel_only_on_the_diagonal() {
    let formula = "sqrt(exp(norm(x)) - exp(norm(y)))";
    assert_eq!(value(formula, "1,1", "1,1").unwrap().is_zero(), Some(true));
    let nearly = format!("1.{}1", "0".repeat(90));
    assert_eq!(value("exp(x) - exp(y)", &nearly, "1").map(|v| v.is_zero()), Ok(None));
    assert_eq!(
        value("exp(x) - exp(y)", &format!("{nearly}1"), &nearly).map(|v| v.is_zero()),
        Ok(None)
    );
}

#[test]
fn zero_to_a_power_that_may_be_zero_is_not_called_undefined() {
    assert_eq!(value("0^(i*(log(4) - 2*log(2)))", "1", "1"), Err(Failure::Imprecise));
}

#[test]
fn other_values_have_their_known_digits() {
    for (formula, expected) in [
        ("exp(-r^1.5)", "0.0591057"),
        ("matern(1.5,r)", "0.1397314"),
        ("besselk(1,r)", "0.1398659"),
        ("sqrt(-4+0*i)", "0.0000000+2.0000000*i"),
        ("log(1-i*(x-y))", "0.8047190+1.1071487*i"),
        ("(-1)^i", "0.0432139"),
        ("sin(1+i) + cos(1+2*i)", "3.3311806-2.4169339*i"),
        ("sinh(1+i) + 2*cosh(1+i) + tanh(2+i)", "3.3172176+3.3100658*i"),
        ("tan(1+i) + sinc(2-i)", "0.7351890+1.5601697*i"),
        ("asin(2+i) + 3*acos(1-i) + atan(1+2*i)", "5.1160832+5.0555364*i"),
    ] {
        let found = value(formula, "1", "3").unwrap();
        let wanted = constant(&syntax::formula(expected).unwrap(), 128).unwrap();
        let gap = found.sub(&wanted, 128).unwrap().ball(128).norm_squared();
        assert!(gap.magnitude() < -32, "{formula}: {found}");
    }
}

#[test]
fn failures_are_told_apart() {
    for formula in [
        "sqrt(-1)",
        "(-8)^(1/3)",
        "0*log(0)",
        "(x-y)/(x-y)",
        "tan(pi/2)",
        "acos(a)",
        "max(i,0)",
        "b",
        "x[2]",
        "0^i",
        "0^(i-1)",
        "max(0,-i)",
        "sqrt(-2)^2",
        "(-pi)^(1/2)",
        "log(-1)",
        "log(0*i)",
        "1/(0*i)",
        "atan(i)",
    ] {
        assert_eq!(value(formula, "1", "1"), Err(Failure::Undefined), "{formula}");
    }
    assert_eq!(value("x", "1,2", "1,2"), Err(Failure::Undefined));
    assert_eq!(constant(&syntax::formula("dim").unwrap(), 64), Err(Failure::Undefined));
    for formula in ["x + y", "dot(x,y)", "hamming(x,y)", "r"] {
        let formula = format!("sum({formula})");
        assert_eq!(value(&formula, "1,2", "1,2,3"), Err(Failure::Undefined), "{formula}");
    }
    for formula in ["1/Z", "Z/Z", "hamming(Z,0)", "max(Z*i,0)", "0^(Z+i)", "log(Z*i-1)", "Z^(1/3)"]
    {
        let formula = formula.replace('Z', "(log(4) - 2*log(2))");
        assert_eq!(value(&formula, "1", "1"), Err(Failure::Imprecise), "{formula}");
    }
    assert_eq!(value("9^9^9^9", "1", "1"), Err(Failure::TooLarge));
}

#[test]
fn only_equal_spellings_cancel() {
    for (left, right, on_diagonal, elsewhere) in [
        ("exp(-x[1]/2) + a", "exp(-x[1]/2) + a", true, true),
        ("exp(-x[1]/2) + a", "exp(-y[1]/2) + a", true, false),
        ("exp(y[2])", "exp(x[2])", true, false),
        ("exp(x[1])", "exp(x[2])", false, false),
        ("exp(2)", "exp(3)", false, false),
        ("exp(-2)", "exp(-3)", false, false),
        ("exp(2+3)", "exp(2*3)", false, false),
        ("exp(2)", "sin(2)", false, false),
        ("exp(a)", "exp(pi)", false, false),
        ("exp(2) + 1", "exp(2) + 2", false, false),
    ] {
        for (y, equal) in [("1,2", on_diagonal), ("3,4", elsewhere)] {
            for formula in [format!("({left}) - ({right})"), format!("({left})/({right}) - 1")] {
                let found = value(&formula, "1,2", y).unwrap();
                assert_eq!(found.is_zero(), Some(equal), "{formula} at {y}");
            }
        }
    }
    let partly = value("exp(sum(x)) - exp(sum(y))", "1,2", "1,3").unwrap();
    assert_eq!(partly.is_zero(), Some(false));
}

#[test]
fn values_are_enclosed_closely() {
    for line in include_str!("digits.txt").lines().skip(1) {
        let [formula, re, im] = Vec::from_iter(line.split(' ')).try_into().unwrap();
        for bits in [64, 128] {
            let found = constant(&syntax::formula(formula).unwrap(), bits).unwrap().ball(bits);
            assert!(has_digits(&found.re, re) && has_digits(&found.im, im), "{line}: {found:.40}");
            let width = (found.re.width() + found.im.width()).magnitude();
            let size = found.re.magnitude().max(found.im.magnitude());
            assert!(width < size - i64::from(bits) + 20, "{line}: {found:.40}");
        }
    }
}

#[test]
fn a_value_stays_complex_once_i_has_entered() {
    for minus_one in ["i*i", "-1+0*i", "-exp(0*i)", "(-1)^(1+0*i)", "exp(i)-exp(i)-1", "0^(1+i)-1"]
    {
        let root = value(&format!("sqrt({minus_one})"), "1", "1");
        assert!(root.is_ok_and(|root| has_digits(&root.ball(64).im, "1")), "{minus_one}");
    }
}

#[test]
fn zero_is_told_only_from_both_parts() {
    let told = ["0*i", "i", "1+Z*i", "Z+i", "Z*i", "Z+0*i"].map(|formula| {
        value(&formula.replace('Z', "(log(4) - 2*log(2))"), "1", "1").unwrap().is_zero()
    });
    assert_eq!(told, [Some(true), Some(false), Some(false), Some(false), None, None]);
}

#[test]
fn short_rationals_are_shown_in_full() {
    for (formula, shown) in [
        ("-1/3", "-1/3"),
        ("1/3^46", "1/8862938119652501095929"),
        ("1/3^47", "3.76098e-23"),
        ("a - i/3", "1.41421-0.333333*i"),
    ] {
        assert_eq!(value(formula, "1", "1").unwrap().to_string(), shown);
    }
    assert_eq!(value("1+2*i", "1", "1").unwrap().conj().to_string(), "1-2*i");
}
