//! What the checker says of a law: the statement, the steps, and the theorems cited.

use check::law::{Atom, Form, Law, LawStatement, LawStatement::*, Moments};
use kernelcert::law;

use crate::{family, numbers};

#[track_caller]
fn assert_account(statement: LawStatement, parts: &[&str]) {
    let theorem = law::decide(&statement).unwrap();
    let text = format!("{}: {}\n{}", theorem.verdict(), theorem.statement(), theorem.account());
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in: {text}");
    }
}

#[test]
fn weights_and_divisibility() {
    let masses = |text| law::masses(text).unwrap();
    assert_account(
        Divisible(masses("2, 2, 1, 0, ...")),
        &[
            "refuted: some law on 0, 1, 2, ... whose masses begin in the ratio [2, 2, 1, 0] is \
             infinitely divisible\n",
            "w = [1, 0, -1/6]",
            "  2. The weight at 3 is negative.\nRelies on:\n  - Feller: ",
        ],
    );
    assert_account(
        Weights { masses: masses("1, 3"), weights: numbers("3, -9/2") },
        &["proved: the law on 0, 1, 2, ... whose masses are in the ratio [1, 3] has the Lévy \
           weights 3, -9/2 at 1, 2, ...\n"],
    );
}

#[test]
fn roots() {
    for (masses, degree, verdict, why) in [
        ("1, 6, 9", 2, "proved", "its 2-fold convolution has the masses"),
        ("0, 1, 3, 3, 1, 0", 3, "proved", "further masses are [1, 0, 0]"),
        ("1, 2, 3, ...", 2, "proved", "further masses are [1, 1]"),
        ("1, 2, 0, ...", 2, "refuted", "Its mass at 2 would be negative"),
        ("1, 1", 2, "refuted", "Its mass at 1 would reach past"),
        ("1, 2, 3", 2, "refuted", "Its mass at 2 would reach past"),
        ("1, 0, 0, 0, 0, 0, 0, 1", 3, "refuted", "Its mass at 7 would reach past"),
    ] {
        let statement = Root { masses: law::masses(masses).unwrap(), degree };
        let power = format!("is a {degree}-fold convolution power");
        assert_account(statement, &[&format!("{verdict}: "), &power, why]);
    }
}

/// The exponential law has the moments n! and the cumulants (n − 1)!.
#[test]
fn moments_and_cumulants() {
    assert_account(
        Hankel(Moments::Moments(numbers("1, 2, 6, 24, 120, 720"))),
        &[
            "proved: the moments [1, 2, 6, 24, 120, 720] pass the Hankel test",
            "c = [1, 1, 2, 6, 24, 120]",
            "which does not show a law infinitely divisible",
            "Kolmogorov",
        ],
    );
    let cumulants = |text| Hankel(Moments::Cumulants(numbers(text)));
    assert_account(cumulants("-9, 1, 2, 4, -9"), &["proved: the cumulants [-9, 1, 2, 4, -9] pass"]);
    assert_account(cumulants("9, 1, 2, 3"), &["refuted: ", "So no law with these cumulants"]);
}

#[test]
fn kernels() {
    let law = Law::Atomic {
        gaussian: vec![numbers("2, 1"), numbers("1, 3")],
        drift: numbers("0, -1"),
        atoms: vec![Atom { at: numbers("0, 5"), mass: numbers("1/2").remove(0) }],
    };
    assert_account(
        Kernel { law, form: Form::Real },
        &[
            "proved: Re psi(x-y) is conditionally positive semidefinite, for the exponent psi of the \
             triplet A = [[2, 1], [1, 3]], nu = {1/2 at (0, 5)}, gamma = (0, -1)\n",
            "1. First, the matrix A is positive semidefinite.",
        ],
    );
    let form = Form::Additive(law::coordinates("[-3,1]").unwrap());
    assert_account(
        Kernel { law: Law::Named(family("gamma shape=2 rate=7")), form },
        &[
            "at coordinates in [-3,1], for the cumulant kappa of the gamma law (rate = 7; shape = 2)",
            "kappa is finite on (-inf,7), and x+y lies in [-6,2].",
            "Lévy-Khintchine",
        ],
    );
}
