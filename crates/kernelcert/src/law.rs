//! Exact questions about laws: Lévy weights, divisibility, roots, and kernels from a triplet.
//!
//! ```
//! use kernelcert::{Verdict, law::{self, LawStatement}};
//!
//! let binomial = LawStatement::Divisible(law::masses("1/4, 1/2, 1/4")?);
//! assert_eq!(law::decide(&binomial)?.verdict(), Verdict::Refuted);
//! # Ok::<(), kernelcert::Error>(())
//! ```

use std::path::Path;

pub use check::law::{Atom, Family, Form, Law, LawStatement, Masses, Moments};
use check::{Evidence, Set, Theorem, evaluate, law::LawEvidence};
use exact::{Interval, Number, Rational};
use syntax::{
    SyntaxError,
    claim::{Document, Field},
};

use crate::{Error, Result, account, constant::between_commas};

/// Proves or refutes the statement. An invalid triplet, or input past a limit, is an error.
pub fn decide(statement: &LawStatement) -> Result<Theorem> {
    Ok(search::law::decide(statement)?)
}

/// The theorem that gives the Lévy weights at 1 to `order`.
pub fn weights(masses: Masses, order: usize) -> Result<Theorem> {
    decide(&LawStatement::Weights { weights: search::law::weights(&masses, order)?, masses })
}

/// The object that `kernelcert law --json` prints.
pub fn to_json(theorem: &Theorem) -> serde_json::Value {
    let mut object = account::to_json(theorem.statement(), Some(theorem));
    if let Evidence::Law(LawEvidence::Series(terms)) = &theorem.certificate().evidence {
        object["series"] = terms.iter().map(|term| term.0.to_string()).collect();
    }
    object
}

fn rational(text: &str) -> Result<Number, SyntaxError> {
    let value = evaluate::constant(&syntax::formula(text)?, 64).ok();
    let exact = value.and_then(|value| value.as_rational().cloned()).map(Number);
    exact.ok_or_else(|| {
        SyntaxError::new(text, 0..text.len(), "expected a rational number, such as 3/8 or 0.25")
    })
}

/// Reads rational numbers between commas.
pub fn numbers(text: &str) -> Result<Vec<Number>, SyntaxError> {
    syntax::limit_exponents(text)?;
    let list = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    between_commas(list.unwrap_or(text)).map(rational).collect()
}

/// Reads masses between commas. If they end in `...`, the later ones are unknown, and otherwise 0.
pub fn masses(text: &str) -> Result<Masses, SyntaxError> {
    let known =
        text.trim_end().strip_suffix("...").map(|known| known.trim_end().trim_end_matches(','));
    Ok(Masses { values: numbers(known.unwrap_or(text))?, complete: known.is_none() })
}

/// Reads `R` or an interval: where each coordinate of the points of an additive kernel lies.
pub fn coordinates(text: &str) -> Result<Interval, SyntaxError> {
    match syntax::domain(text)?.set {
        Set::Interval(interval) => Ok(interval),
        _ => Err(SyntaxError::new(
            text,
            0..text.len(),
            "expected R, or an interval for each coordinate",
        )),
    }
}

/// Reads a triplet file that holds a named law, or a triplet of atoms, with rational numbers.
pub fn read(path: impl AsRef<Path>) -> Result<Law> {
    let path = path.as_ref();
    let text = formats::read_text(path)?;
    let law = Document::parse(&text).and_then(|document| exact_law(document.root()));
    law.map_err(|error| Error::from(error).in_file(path))
}

/// An array of rational numbers, or a string of them between commas.
pub(crate) fn listed(field: Field) -> Result<Vec<Number>, SyntaxError> {
    let items = field.items().into_iter().map(|item| item.parse(numbers));
    Ok(items.collect::<Result<Vec<_>, _>>()?.concat())
}

pub(crate) fn exact_law(table: Field) -> Result<Law, SyntaxError> {
    let parts = table.each("jumps", Ok)?;
    let inexact = ["sum", "power", "scale", "map", "density", "lattice"];
    let tables = || parts.iter().chain([&table]);
    if let Some(field) = tables().find_map(|part| inexact.iter().find_map(|key| part.get(key))) {
        return Err(
            field.error("the checker takes a named law, or a triplet whose jumps are atoms")
        );
    }
    // The floating-point reader names a fault and its place better than a rejection does.
    let d = crate::levy::law(table)?.dimension();
    if let Some(name) = table.get("family") {
        let entries = table.entries()?.into_iter().filter(|(key, _)| *key != "family");
        let name = crate::levy::family_name(name)?;
        let own = |key| crate::levy::Family::parameter(&name, key).to_owned();
        let parameters = entries.map(|(key, field)| Ok((own(key), listed(field)?)));
        let parameters = parameters.collect::<Result<_, SyntaxError>>()?;
        return Ok(Law::Named(Family { name, parameters }));
    }
    let atom = |part: Field| {
        Ok(Atom { at: listed(part.need("at")?)?, mass: part.need("mass")?.parse(rational)? })
    };
    let (gaussian, mut drift) =
        (table.each("gaussian", listed)?, table.each("drift", listed)?.concat());
    let zero = Number(Rational::default());
    drift.resize(d, zero.clone());
    let gaussian = crate::levy::spelt_out(gaussian, d, zero);
    Ok(Law::Atomic { gaussian, drift, atoms: table.each("jumps", atom)? })
}
