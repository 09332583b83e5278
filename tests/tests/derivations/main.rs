//! The formula language, the rule book, and the search for derivations.

mod accounts;
mod found;
mod language;
mod rejected;
mod steps;

use check::{Expr, KernelStatement};

fn f(text: &str) -> Expr {
    syntax::formula(text).unwrap()
}

/// Reads `formula | domain | property | binding; binding`.
fn statement(line: &str) -> KernelStatement {
    let fields: Vec<_> = line.split('|').map(str::trim).collect();
    let bindings = fields.get(3).into_iter().flat_map(|all| all.split(';'));
    KernelStatement {
        formula: f(fields[0]),
        domain: syntax::domain(fields[1]).unwrap(),
        property: fields[2].parse().unwrap(),
        bindings: bindings.map(|binding| syntax::binding(binding).unwrap()).collect(),
    }
}
