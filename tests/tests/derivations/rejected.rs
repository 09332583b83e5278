//! Each side condition of each rule, with the rejection that it causes.

use check::{
    Binding, Certificate, Evidence, Expr, Function, KernelStatement, Statement, Theorem,
    derive::{Class, Derivation, KnownProfile, Rule, Rule::*, Step},
    term::Variable::{S, T, Z},
};

use crate::steps::{at, chain, joined, linear, number, square, step};
use crate::{f, statement};

/// The class that the last step gives, or why it is rejected. The others must be accepted.
fn outcome(domain: &str, steps: &[Step]) -> Result<Class, String> {
    let mut derivation = Derivation::new(&statement(&format!("1 | {domain} | pd | a in [0,2]")));
    let (last, earlier) = steps.split_last().unwrap();
    for step in earlier {
        derivation.apply(step).unwrap();
    }
    let index = derivation.apply(last).map_err(|obstacle| obstacle.reason.0)?;
    Ok(derivation.judgements()[index].class)
}

#[track_caller]
fn rejected(domain: &str, steps: Vec<Step>, reason: &str) {
    let rejection = outcome(domain, &steps).unwrap_err();
    assert!(rejection.contains(reason), "expected `{reason}`, got `{rejection}`");
}

#[track_caller]
fn gives(domain: &str, steps: Vec<Step>, class: Class) {
    assert_eq!(outcome(domain, &steps), Ok(class));
}

const STRICT: Class = Class { strict: true, ..Class::INFDIV };

fn minimum(feature: &str, profile: &str) -> Rule {
    Minimum { feature: f(feature), profile: f(profile) }
}

#[test]
fn the_derivation_must_end_on_the_statement() {
    let check = |line: &str, steps: Vec<Step>| {
        let (statement, evidence) =
            (Statement::Kernel(statement(line)), Evidence::Derivation(steps));
        Theorem::check(Certificate { statement, evidence }).map(|_| ()).map_err(|why| why.0)
    };
    assert_eq!(check("x*y | R | psd", chain([linear()])), Ok(()));
    for (line, steps, reason) in [
        ("x*y | R | psd", vec![], "has no steps"),
        ("-x*y | R | psd", chain([linear()]), "another kernel"),
        ("x*y | R | cnd", chain([linear()]), "another kernel"),
        ("x*y | R | pd", chain([linear()]), "does not show the kernel pd"),
        ("x*y | R | infdiv", chain([linear()]), "does not show the kernel infdiv"),
        ("-r^2 | R | psd", chain([square()]), "does not show the kernel psd"),
        ("x*y*x/x | R | psd", chain([linear()]), "x is never 0"),
        ("x*y+0*log(x) | R | psd", chain([linear()]), "x lies in (0,inf)"),
        ("sqrt(x)^2*y | R | psd", chain([linear()]), "x lies in [0,inf)"),
        ("sin(asin(x))*y | R | psd", chain([linear()]), "x lies in [-1,1]"),
        ("x*y+0*tan(x) | R | psd", chain([linear()]), "cos(x) is never 0"),
        ("x*y+0*matern(x,1) | R | psd", chain([linear()]), "x lies in (0,inf)"),
        ("x*y+0*matern(1,x) | R | psd", chain([linear()]), "x lies in [0,inf)"),
        ("x*y+0*besselk(1,x^2) | R | psd", chain([linear()]), "x^2 lies in (0,inf)"),
        ("x*y+0*x^0.5 | R | psd", chain([linear()]), "x lies in [0,inf)"),
        ("x*y+0*abs(x)^y | R | psd", chain([linear()]), "abs(x) lies in (0,inf)"),
        ("x*y+0*log(i*x-1) | R | psd", chain([linear()]), "has its real part in (0,inf)"),
        ("x*y+0*abs(i*x) | R | psd", chain([linear()]), "needs real arguments"),
        ("x*y | R | psd", vec![step(Rewrite(f("x*y")), &[0])], "not an earlier step"),
        ("x*y | R | psd", vec![step(Exp, &[])], "number of premises"),
        ("x*y | R | psd", vec![step(Product, &[0; 2001])], "too many premises"),
        ("x*y | R | psd", vec![step(linear(), &[]); 2001], "limit of 2000"),
    ] {
        let rejection = check(line, steps).unwrap_err();
        assert!(rejection.contains(reason), "{line}: {rejection}");
    }
}

/// The parser lets none of these through, but a certificate may hold them.
#[test]
fn stored_statements_must_have_a_meaning() {
    for (words, reason) in [
        ("x +", "`+` lacks an operand"),
        ("x y", "lacks an operator"),
        ("1/0", "denominator 0"),
        (&format!("x{}", " ~".repeat(200)), "nested past the limit"),
        (&"1 ".repeat(1 << 18), "limit of 256 KiB"),
    ] {
        let rejection = Expr::try_from(words.to_owned()).unwrap_err().0;
        assert!(rejection.contains(reason), "{rejection}");
    }
    let rejection = |spoil: fn(&mut KernelStatement)| {
        let mut statement = statement("1 | {0,1}x{0..2} | psd");
        spoil(&mut statement);
        statement.validate().unwrap_err().0
    };
    assert_eq!(rejection(|s| s.domain.coordinates = None), "each coordinate needs its levels");
    assert_eq!(
        rejection(|s| drop(s.bindings.insert("x".into(), Binding::Value(f("1"))))),
        "`x` cannot name a parameter"
    );
    assert_eq!(
        rejection(|s| s.formula = Expr::Call(Function::Hamming, vec![Expr::X])),
        "`hamming(x)` has wrong arguments"
    );
}

#[test]
fn strictness_is_accounted_for_only_where_it_is_shown() {
    for (property, is_cited) in [("pd", true), ("psd", false)] {
        let statement = Statement::Kernel(statement(&format!("exp(-r^2) | R | {property}")));
        let evidence = Evidence::Derivation(chain([square(), Exp]));
        let account =
            Theorem::check(Certificate { statement, evidence }).unwrap().account().to_string();
        assert_eq!(account.contains("embeds the domain"), is_cited, "{account}");
        assert_eq!(account.contains("a Gaussian is strictly PD"), is_cited, "{account}");
    }
}

#[test]
fn constants_and_features() {
    rejected("R", chain([Constant(f("1-a"))]), ">= 0");
    rejected("R", chain([Constant(f("x^2"))]), "not a real constant");
    rejected("R", chain([Constant(f("i"))]), "not a real constant");
    rejected("R", chain([Constant(f("t"))]), "not a real constant");
    rejected("R", chain([Constant(f("b"))]), "has no value");
    rejected("R", chain([RankOne(f("x-y"))]), "function of x alone");
    rejected("R", chain([Additive(f("t"))]), "function of x alone");
    rejected("R", chain([Agreement(f("y"))]), "function of x alone");
    rejected("R", chain([Distance(f("i*x"))]), "not real");
    rejected("R^2", chain([RankOne(f("x[3]"))]), "does not exist");
    rejected("R^2", chain([Constant(f("pi[2]"))]), "does not exist");
    rejected("R", chain([Constant(Expr::Call(Function::Max, vec![f("1")]))]), "wrong arguments");
    gives("R", chain([linear()]), Class::PSD);
    gives("[0,1]", chain([linear()]), Class::INFDIV);
    gives("R", chain([Agreement(f("x"))]), STRICT);
    gives("R", chain([Agreement(f("x^2"))]), Class::INFDIV);
    gives("R^2", chain([Agreement(f("x"))]), Class::INFDIV);
}

#[test]
fn mismatches() {
    let ratios = |all: &[&str]| chain([Categorical(all.iter().map(|ratio| f(ratio)).collect())]);
    rejected("{0..2}^n", ratios(&["-0.51"]), "[-0.5,1]");
    rejected("{0,1}^n", ratios(&["a"]), "[-1,1]");
    rejected("R^n", ratios(&["-0.01"]), "[0,1]");
    rejected("{0,1}x{0..2}", ratios(&["-0.6"]), "[-0.5,1]");
    rejected("{0,1}x{0..2}", ratios(&["0", "-0.6"]), "[-0.5,1]");
    rejected("{0,1}^3", ratios(&["0", "0"]), "each coordinate needs a ratio");
    rejected(
        "{0,1}^2",
        chain([Mismatch { ratio: f("0"), coordinate: Some(2) }]),
        "no such coordinate",
    );
    gives("{0,1}x{0..2}", ratios(&["-0.6", "0"]), Class { strict: true, ..Class::PSD });
    gives("{0,1}^2", ratios(&["1", "0"]), Class::INFDIV);
    gives("{0..2}^n", ratios(&["-1/2"]), Class::PSD);
    gives("{0,1}^2", chain([Mismatch { ratio: f("1/2"), coordinate: None }]), Class::INFDIV);
    gives("{0,1}x{0..2}", chain([Mismatch { ratio: f("-1"), coordinate: Some(0) }]), Class::PSD);
}

#[test]
fn sums_and_products() {
    let gaussian =
        |last: Step, other: Rule| [chain([square(), Exp]), vec![step(other, &[]), last]].concat();
    rejected("R", chain([linear(), Rewrite(f("abs(x*y)"))]), "not shown to equal");
    rejected("R", chain([linear(), Sum(vec![])]), "needs a weight");
    rejected("R", chain([linear(), Sum(vec![f("1-a")])]), ">= 0");
    rejected("R", chain([linear(), Sum(vec![f("x^2")])]), "not a real constant");
    rejected("R", joined([linear(), square()], Product), "not PSD");
    rejected("R", chain([square(), Power(f("2"))]), "not PSD");
    rejected("R", chain([linear(), Power(f("a"))]), "infinitely divisible base");
    rejected("R", chain([square(), Exp, Power(f("-1"))]), ">= 0");
    rejected("R^n", chain([square(), MultiplyCoordinates]), "not PSD");
    gives("[0,1]", joined([linear(), Constant(f("1"))], Sum(vec![f("1"), f("1")])), Class::PSD);
    gives("R", joined([linear(), square()], Sum(vec![f("1"), f("1")])), Class::CPD);
    gives("[0,1]^n", chain([linear(), SumCoordinates]), Class::PSD);
    gives("R", chain([square(), Exp, Sum(vec![f("a")])]), Class::INFDIV);
    gives("R", chain([square(), Exp, Power(f("0"))]), Class::INFDIV);
    gives("R", gaussian(step(Product, &[1, 2]), linear()), Class::PSD);
    gives("(0,1)", gaussian(step(Product, &[1, 2]), linear()), STRICT);
    gives("R", gaussian(step(Sum(vec![f("1"), f("1")]), &[1, 2]), square()), Class::CPD);
}

#[test]
fn exponentials_logarithms_and_powers() {
    rejected("R", chain([linear(), Log]), "not infinitely divisible");
    rejected("[0,1]", chain([linear(), Log]), "positive");
    rejected("R", chain([square(), CndPower(f("a"))]), "<= 0 or in [0,1]");
    rejected("R", chain([square(), CndPower(f("-1"))]), "positive");
    rejected("R", chain([linear(), CndPower(f("1/2"))]), ">= 0");
    rejected("R", chain([square(), CndLog]), "positive");
    gives("R", chain([square(), Exp]), STRICT);
    gives("R", chain([Distance(f("x^2")), Exp]), Class::INFDIV);
    gives("R^2", chain([Distance(f("x[1]")), Exp]), Class::INFDIV);
    gives("R", chain([Additive(f("i*x")), Exp]), Class::PSD);
    let with_a_variable = joined([square(), Variable(T)], Sum(vec![f("1"), f("1")]));
    gives("R", [with_a_variable, vec![step(Exp, &[2])]].concat(), Class::INFDIV);
    gives("R", chain([Additive(f("i*x-1")), CndPower(f("-1"))]), Class::PSD);
}

#[test]
fn centring_and_bounds() {
    rejected("(1,2)", chain([square(), Centre(number("0"))]), "outside the domain");
    rejected("sphere^2", chain([square(), Centre(number("0"))]), "outside the domain");
    rejected("ball^2", chain([square(), Centre(number("0.9"))]), "outside the domain");
    rejected("ball^n", chain([square(), Centre(number("0.5"))]), "outside the domain");
    gives("ball^n", chain([Agreement(f("x")), Centre(number("0"))]), Class::PSD);
    rejected("{0,1}^2 nonzero", chain([square(), Centre(number("0"))]), "outside the domain");
    rejected("(0,1)", chain([Agreement(f("x")), Centre(number("0"))]), "outside the domain");
    rejected("(0,1)", chain([RankOne(f("1/x")), Centre(number("0"))]), "never 0");
    rejected("(0,1)", chain([RankOne(f("x^x")), Centre(number("0"))]), "outside the domain");
    gives("(0,1)", chain([RankOne(f("x^x")), Centre(number("1"))]), Class::PSD);
    rejected("R", chain([Variable(T), Centre(number("0"))]), "no value at a point");
    rejected("R", chain([linear(), Bound(number("1"))]), "diagonal");
    rejected("R", chain([Variable(S), Bound(number("1"))]), "diagonal");
    let cpd_is_not_bounded_below =
        chain([square(), Bound(number("0")), Rewrite(f("-sqrt(-(x-y)^2)^2"))]);
    rejected("R", cpd_is_not_bounded_below, "[0,inf)");
}

#[test]
fn profiles() {
    let known = |profile| chain([Known(profile)]);
    let one = || Constant(f("1"));
    rejected("R", known(KnownProfile::Matern(f("a"))), "(0,inf)");
    rejected("R", known(KnownProfile::RoughMatern(f("0.51"))), "<= 1/2");
    rejected("R", chain([one(), Integrate(T, f("t"))]), "not the derivative");
    rejected("R", chain([one(), Integrate(S, f("-s"))]), "not the derivative");
    rejected("R", chain([one(), Integrate(T, f("x-t"))]), "not a real profile");
    rejected("R", chain([one(), Integrate(T, f("s-t"))]), "not a real profile");
    rejected("R", chain([one(), Integrate(T, f("i-t"))]), "not a real profile");
    rejected("R", chain([Constant(f("0")), Integrate(T, f("hamming(t,1)"))]), "differentiable");
    rejected("R", chain([one(), Integrate(Z, f("abs(z)"))]), "differentiable");
    rejected("R", chain([one(), Integrate(S, f("sqrt(s^2+s^4)"))]), "(0,inf)");
    rejected("R", chain([Variable(T), Integrate(T, f("t^2/2"))]), "not PSD");
    gives("R", chain([one(), Integrate(T, f("1-t"))]), Class::CPD);
    gives("R", chain([one(), Integrate(Z, f("z-1"))]), Class::CPD);
    rejected("R", chain([Variable(T), CndLog, Quotient]), ">= 0");
    rejected("R", chain([square(), Quotient]), "not a real profile");

    let sech = || known(KnownProfile::Sech);
    rejected("R", at(chain([Variable(T), CndPower(f("-1"))]), square(), T), "never 0");
    rejected("R", at(sech(), linear(), T), "profile's range");
    rejected("R", at(sech(), Additive(f("i*x-1")), T), "not real");
    rejected("R", at(sech(), square(), Z), "not a real profile");
    rejected("R", at(known(KnownProfile::Sinh), square(), Z), "not PSD");
    rejected("[0,2]", at(known(KnownProfile::Tan), linear(), S), "profile's range");
    gives("R", at(sech(), square(), T), STRICT);
    gives("R", at(sech(), Variable(T), T), Class::INFDIV);
    // A profile with no value at 0 is seen to vary by its slope.
    let reciprocal_of_shifted_square = [
        joined([square(), Additive(f("-1"))], Sum(vec![f("1"), f("1")])),
        vec![step(Variable(T), &[]), step(CndPower(f("-1")), &[3]), step(Compose(T), &[4, 2])],
    ];
    gives("R", reciprocal_of_shifted_square.concat(), STRICT);
    gives("R", at(chain([one()]), square(), T), Class::INFDIV);
    gives("R", at(chain([Variable(T)]), square(), T), Class::CPD);
}

#[test]
fn cumulants() {
    let cumulant =
        |feature: &str, profile: &str| Cumulant { feature: f(feature), profile: f(profile) };
    let reciprocal = |last| chain([Variable(T), CndPower(f("-1")), last]);
    rejected("(0,1)", chain([Variable(T), cumulant("x", "-t^3/6")]), "not PSD");
    rejected("(0,1)", reciprocal(cumulant("x", "-t*log(t)")), "not the second derivative");
    rejected("R", reciprocal(cumulant("x", "t*log(t)")), ">= 0");
    rejected("[0,1]", reciprocal(cumulant("x", "t*log(t)")), "(0,inf)");
}

#[test]
fn distances_between_features() {
    let reflect = |odd| Reflect { features: vec![f("x")], odd };
    rejected("R", chain([Variable(T), CndLog, reflect(true)]), "(0,inf)");
    rejected("R", chain([square(), reflect(true)]), "not a real profile");
    gives("R", chain([Variable(T), reflect(false)]), Class::CPD);

    let (gneiting, sech) = (|| Gneiting(vec![f("x")]), || Known(KnownProfile::Sech));
    rejected("R", joined([Variable(T), Additive(f("-1"))], gneiting()), "not PSD");
    rejected("R", joined([sech(), square()], gneiting()), "positive");
    rejected("R", joined([sech(), Additive(f("i*x-1"))], gneiting()), "positive");
    rejected("R", joined([Known(KnownProfile::Tanh), Additive(f("-1"))], gneiting()), "(0,inf)");

    rejected("R", joined([Variable(T), square()], Contrast(f("1"))), "not real and PSD");
    rejected("R", joined([Variable(T), linear()], Contrast(f("x"))), "x is not shown to be >= 0");
    rejected("R", joined([Variable(T), linear()], Contrast(f("1"))), "nearer kernel");
}

#[test]
fn the_order_of_the_line() {
    rejected("R", chain([minimum("1", "t")]), "constant");
    rejected("R", chain([minimum("x", "t^2")]), "non-decreasing");
    rejected("R", chain([minimum("x", "-1/t")]), "never 0");
    rejected("R", chain([minimum("x", "t+x")]), "not a real profile");
    rejected("[0,1]", chain([minimum("x", "-hamming(t,0)")]), "continuous");
    gives("R", chain([minimum("x", "t")]), Class::CPD);
    gives("[0,1]", chain([minimum("x", "t")]), Class::INFDIV);
    gives("(0,1]", chain([minimum("x", "t")]), STRICT);
    gives("(0,1]", chain([minimum("x", "1")]), Class::INFDIV);
    gives("R", chain([minimum("1+x^2", "t")]), Class::INFDIV);

    let green = |premise, feature: &str, surface: &str| {
        chain([premise, Green { feature: f(feature), surface: f(surface) }])
    };
    let zero = || Constant(f("0"));
    gives("R", green(zero(), "x", "t"), Class::CPD);
    rejected("R", green(zero(), "x", "z"), "mass on the diagonal");
    rejected("R", green(zero(), "x", "-t*z"), "not the mixed derivative");
    rejected("R", green(Additive(f("-1/2")), "x", "-t*z"), "not PSD");
    rejected("R", green(zero(), "x", "t+x"), "function of t and z");
    rejected("[0,1]", green(zero(), "x", "t+0^t"), "function of t and z");
    rejected("[0,1]", green(zero(), "x", "sqrt(t*z)"), "(0,inf)");
    rejected("R", green(zero(), "x^2", "t"), "coordinate of a box");
    rejected("{0..3}", green(zero(), "x", "t"), "coordinate of a box");
    rejected("R nonzero", green(zero(), "x", "t"), "coordinate of a box");

    rejected("[0,2]", chain([Bernoulli { feature: f("x"), order: 1 }]), "[0,1]");
    rejected("[0,1]", chain([Bernoulli { feature: f("x"), order: 0 }]), "order");
}
