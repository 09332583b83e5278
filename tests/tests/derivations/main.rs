//! The formula language, the rule book, and the search for derivations.

mod accounts;
mod found;
mod language;
mod rejected;
mod steps;

use check::Expr;
use kernelcert_tests::statement;

fn f(text: &str) -> Expr {
    syntax::formula(text).unwrap()
}
