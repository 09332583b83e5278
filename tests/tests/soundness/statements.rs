//! Which domains and kernel statements have a meaning, which points they hold, and how they read.

use check::{Binding, Domain, Expr, Function, KernelStatement, Property, Set};
use exact::Interval;
use exact::rational::{integer, parse as number};

use crate::formulas::parse;
use crate::setting::statement;

fn outcome(result: Result<(), check::Rejection>) -> String {
    result.map_or_else(|rejection| rejection.to_string(), |()| "valid".into())
}

#[test]
fn empty_and_oversized_domains_are_rejected() {
    let line = || Set::Interval(Interval::ALL);
    let point = |at| Set::Interval(Interval::point(integer(at)));
    let (too_few, levels) =
        ("the dimension must be at least 1", "a coordinate has 2 to 10,000 levels");
    for (set, coordinates, nonzero, expected) in [
        (line(), Some(0), false, too_few),
        (line(), Some(1), true, "valid"),
        (line(), Some(10_000), false, "valid"),
        (line(), Some(10_001), false, "the dimension is past the limit of 10,000"),
        (Set::Sphere, Some(1), false, too_few),
        (Set::Sphere, Some(2), false, "valid"),
        (Set::Sphere, None, false, "valid"),
        (Set::Cube(1), None, false, levels),
        (Set::Cube(2), None, true, "valid"),
        (Set::Cube(10_001), Some(1), false, levels),
        (Set::Product(vec![2, 1]), Some(2), false, levels),
        (Set::Product(vec![2, 3]), Some(2), false, "valid"),
        (Set::Product(vec![2, 3]), Some(3), false, "each coordinate needs its levels"),
        (Set::Product(vec![2, 3]), None, false, "each coordinate needs its levels"),
        (point(0), Some(2), false, "valid"),
        (point(0), Some(2), true, "the domain is empty"),
        (point(1), Some(2), true, "valid"),
        (Set::Interval(Interval::open(integer(1), integer(1))), None, false, "the domain is empty"),
    ] {
        let domain = Domain { set, coordinates, nonzero };
        assert_eq!(outcome(domain.validate()), expected, "{domain:?}");
    }
}

#[test]
fn domains_hold_their_points_and_no_others() {
    for (text, inside, outside) in [
        ("R^2", "0 0; -1 7", "1; 1 2 3"),
        ("R^n nonzero", "1; 0 0 -1", "0; 0 0;"),
        ("(0,1]^2", "1 1/2", "0 1; 1 2"),
        ("ball^2", "0 0; 3/5 -3/5", "3/5 4/5; -1 0; -1 -1"),
        ("sphere^n", "3/5 -4/5; 0 0 1", "1; 1/2 0; 1 1; 0 0"),
        ("{0..2}^2 nonzero", "0 2; 1 1", "0 0; 0 3; 4 0; -1 1; 1/2 1"),
        ("{0,1}x{0..2}", "1 2; 0 0", "2 1; 1 3; 1"),
    ] {
        let domain = syntax::domain(text).unwrap();
        assert_eq!(domain.to_string(), text);
        for (points, expected) in [(inside, true), (outside, false)] {
            for point in points.split(';') {
                let coordinates = point.split_whitespace().map(|c| number(c).unwrap());
                let holds = domain.contains(&Vec::from_iter(coordinates));
                assert_eq!(holds, expected, "{point} in {text}");
            }
        }
    }
}

#[test]
fn formulas_must_fit_their_domain() {
    for (line, expected) in [
        ("x*y + hamming(x,0) + x[1] | R | psd", "valid"),
        ("hamming(x,y) + hamming(x[1],0) + dot(x,1) + r[1] | R^2 | psd", "valid"),
        ("x[2]*y[2] | sphere^n | psd", "valid"),
        ("x[3] | sphere^n | psd", "`x[3]` does not exist on all of sphere^n"),
        ("exp(-r[2]) | R^2 | psd", "`r[2]` does not exist on all of R^2"),
        ("hamming(0,y) | R^n | psd", "`hamming(0,y)` compares a point with a number"),
        ("-exp(x) | R^2 | psd", "on R^2 the formula gives one value for each coordinate"),
        ("1 + b | R | psd | a=1", "`b` has no value"),
    ] {
        let outcome = outcome(statement(line).validate());
        assert!(outcome.starts_with(expected), "{line}: {outcome}");
    }
    let formula = Expr::Call(Function::Exp, vec![Expr::X, Expr::Y]);
    let miscalled = KernelStatement { formula, ..statement("1 | R | psd") };
    assert_eq!(outcome(miscalled.validate()), "`exp(x,y)` has wrong arguments");
}

#[test]
fn bindings_give_constants_or_ranges_to_free_names() {
    let value = |text| Binding::Value(parse(text));
    let varies = "the value of `a` must be a constant";
    for (name, binding, expected) in [
        ("_a1", value("sqrt(2)*pi + i"), "valid"),
        ("x", value("1"), "`x` cannot name a parameter"),
        ("exp", value("1"), "`exp` cannot name a parameter"),
        ("1a", value("1"), "`1a` cannot name a parameter"),
        ("a+b", value("1"), "`a+b` cannot name a parameter"),
        ("a", value("1 + x"), varies),
        ("a", value("dim"), varies),
        ("a", value("-a"), varies),
        ("a", value("pi[2]"), "`pi[2]` does not exist on all of R"),
        ("a", Binding::Range(Interval::point(integer(1))), "valid"),
        ("a", Binding::Range(Interval::open(integer(1), integer(1))), "`a` has no values"),
    ] {
        let bindings = [(name.to_owned(), binding)].into();
        let statement = KernelStatement { bindings, ..statement("1 | R | psd") };
        assert_eq!(outcome(statement.validate()), expected);
    }
}

#[test]
fn a_statement_names_its_property_and_its_whole_scope() {
    assert_eq!(
        statement("a*r^b | R^n nonzero | cnd | a=2; b in (0,2]").to_string(),
        "a*r^b is conditionally negative semidefinite on R^n nonzero, for every n, for a = 2, \
         for every b in (0,2]"
    );
    assert_eq!(
        Property::ALL.map(|property| format!("{property}: {}", property.in_words())),
        [
            "psd: positive semidefinite",
            "pd: strictly positive definite",
            "cpd: conditionally positive semidefinite",
            "cnd: conditionally negative semidefinite",
            "infdiv: infinitely divisible",
            "euclidean: a matrix of Euclidean distances",
        ]
    );
}
