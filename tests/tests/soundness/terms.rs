//! What no single formula shows of terms: their corner cases, what they mention, and what a
//! context learns.

use check::derive::{Derivation, Rule, Step};
use check::term::{Atom, Context, Term, Uses, Variable};
use check::{Expr, Function};
use exact::rational::{integer, ratio};

use crate::formulas::parse;
use crate::setting::statement;

fn context(domain: &str, bindings: &str) -> Context {
    let statement = statement(&format!("1 | {domain} | psd |{bindings}"));
    Context::new(&statement.domain, &statement.bindings)
}

fn term(context: &Context, text: &str) -> Term {
    context.term(&parse(text)).unwrap()
}

#[test]
fn powers_are_worked_out_only_where_that_is_right() {
    let (zero, context) = (Term::from(0), context("R", ""));
    assert!(zero.square().is_zero() && zero.whole_power(&2.into()).is_zero());
    assert!(zero.whole_power(&zero).is_one());
    assert_eq!(zero.recip().as_rational(), None);
    assert_eq!(zero.factors(), (integer(0), Default::default()));

    let root = Term::power_of(Atom::I, ratio(1, 2).into());
    assert_eq!(root.square(), Atom::I.into());
    assert!(Term::power_of(Atom::Differ(term(&context, "x")), zero).is_one());
}

#[test]
fn terms_know_what_they_mention() {
    let [t, s, z] = Variable::ALL.map(Uses::variable);
    let all = [
        ("x", Uses::X),
        ("y", Uses::Y),
        ("points", Uses::POINTS),
        ("t", t),
        ("s", s),
        ("z", z),
        ("variables", Uses::VARIABLES),
        ("varying", Uses::VARYING),
        ("generic", Uses::GENERIC),
        ("numbered", Uses::NUMBERED_COORDINATE),
        ("reduction", Uses::REDUCTION),
        ("i", Uses::IMAGINARY),
        ("parameters", Uses::PARAMETERS),
    ];
    let context = context("R^n", "a in R");
    for (text, expected) in [
        ("pi*exp(2)", ""),
        ("x", "x points varying generic"),
        ("y[1]", "y points varying numbered"),
        ("sin(x)*cos(x)*x", "x points varying generic"),
        ("sum(x)", "x points varying reduction"),
        ("y*sum(x)", "x y points varying generic reduction"),
        ("t", "t variables varying"),
        ("2^s", "s variables varying"),
        ("abs(z)", "z variables varying"),
        ("exp(i)", "i"),
        ("a", "parameters"),
        ("1/(1+dim)", "parameters"),
    ] {
        let term = term(&context, text);
        let used = all.iter().filter(|(_, uses)| term.uses(*uses)).map(|(name, _)| *name);
        assert_eq!(Vec::from_iter(used).join(" "), expected, "{text}");
    }
}

#[test]
fn a_parameter_does_not_capture_a_variable() {
    let context = context("R", "t=2; t_ in [0,1]");
    let variable = Term::from(Atom::Variable(Variable::T));
    assert_eq!(context.display(&variable), "t__");
    assert_eq!([term(&context, "t"), term(&context, "t__")], [2.into(), variable]);
}

#[test]
fn a_reader_sees_one_coordinate_compared_by_hamming() {
    let context = context("R^2", "");
    let differ = context.differ(&term(&context, "x-y"));
    assert_eq!(context.display(&differ), "hamming(x,y)");
    assert_eq!(context.formula(&differ).to_string(), "1 - 0^abs(x - y)");
}

#[test]
fn a_long_sum_is_printed_with_every_sign() {
    let context = context("R^300", "");
    for sign in ["+", "-"] {
        let sum = term(&context, &String::from_iter((1..=300).map(|k| format!("{sign}x[{k}]"))));
        let stored = Expr::try_from(String::from(context.formula(&sum))).unwrap();
        assert_eq!(context.term(&stored).unwrap(), sum);
    }
}

#[test]
fn a_call_with_the_wrong_count_of_arguments_has_no_term() {
    let call = Expr::Call(Function::Exp, vec![Expr::X, Expr::Y]);
    let obstacle = context("R", "").term(&call).unwrap_err();
    assert_eq!(obstacle.reason.to_string(), "`exp(x,y)` has wrong arguments");
}

#[test]
fn a_bound_on_a_kernel_carries_over_to_its_shifts_and_multiples() {
    let mut derivation = Derivation::new(&statement("1 | ball^2 | psd"));
    let range = |derivation: &Derivation| {
        derivation.context().range(&term(derivation.context(), "5 - 6*dot(x,y)")).to_string()
    };
    assert_eq!(range(&derivation), "(-7,17)");
    for (rule, from) in [
        (Rule::RankOne(parse("x")), vec![]),
        (Rule::SumCoordinates, vec![0]),
        (Rule::Constant(parse("1")), vec![]),
        (Rule::Sum(vec![parse("3"), parse("1")]), vec![1, 2]),
        (Rule::Bound(integer(4).into()), vec![3]),
    ] {
        derivation.apply(&Step { rule, from }).unwrap();
    }
    // 3*dot(x,y) + 1 lies in (-4,4).
    assert_eq!(range(&derivation), "(-1,15)");
}
