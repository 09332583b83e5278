//! Domains, intervals and bindings.
//!
//! ```text
//! domain  = (set ("^" (digits | "n"))? | levels ("x" levels)+) " nonzero"?
//! set     = "R" | interval | "ball" | "sphere" | levels
//! levels  = "{0.." digits "}" | "{0,1" ("," digits)* "}"
//! binding = name "=" formula | name " in " ("R" | interval)
//! ```

use check::{Binding, Domain, Expr, Set};
use exact::Interval;

use crate::{SyntaxError, formula};

/// The error for `part`, which is a slice of `text`.
fn error(text: &str, part: &str, message: impl Into<String>) -> SyntaxError {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    SyntaxError::new(text, start..start + part.len(), message)
}

/// Reads `R`, or an interval with rational ends such as `(0,inf)` or `[1/3,1]`.
fn interval_in(text: &str, part: &str) -> Result<Interval, SyntaxError> {
    if part.eq_ignore_ascii_case("R") {
        return Ok(Interval::ALL);
    }
    Interval::try_from(part.to_lowercase()).map_err(|why| error(text, part, why))
}

/// Reads a domain such as `R^3`, `(0,inf)^n`, `sphere^2`, `{0..4}^3` or `{0,1}^n nonzero`.
pub fn domain(text: &str) -> Result<Domain, SyntaxError> {
    let whole = text.trim();
    let (rest, nonzero) = whole.strip_suffix("nonzero").map_or((whole, false), |rest| (rest, true));
    let (base, exponent) = match rest.split_once('^') {
        Some((base, exponent)) => (base.trim(), Some(exponent.trim())),
        None => (rest.trim(), None),
    };
    let set = set(text, base)?;
    let dimension = match (exponent, &set) {
        (None, Set::Product(levels)) => Some(levels.len()),
        (Some(exponent), Set::Product(_)) => {
            return Err(error(text, exponent, "a product of sets takes no exponent"));
        }
        (None, Set::Ball | Set::Sphere) => {
            return Err(error(text, base, format!("give the dimension, as in {base}^2")));
        }
        (None, _) => Some(1),
        (Some("n"), _) => None,
        (Some(exponent), _) => Some(exponent.parse::<usize>().map_err(|_| {
            error(text, exponent, "the dimension is a whole number up to 10,000, or n for all")
        })?),
    };
    let coordinates = dimension.map(|d| d.saturating_add(usize::from(set == Set::Sphere)));
    let domain = Domain { set, coordinates, nonzero };
    domain.validate().map_err(|why| error(text, whole, why.0))?;
    Ok(domain)
}

fn set(text: &str, base: &str) -> Result<Set, SyntaxError> {
    match base.to_lowercase().as_str() {
        "ball" => Ok(Set::Ball),
        "sphere" => Ok(Set::Sphere),
        "r" => Ok(Set::Interval(Interval::ALL)),
        _ if base.starts_with(['(', '[']) => interval_in(text, base).map(Set::Interval),
        _ if base.starts_with('{') => {
            let counts = base.split(['x', '×']).map(|factor| {
                levels(factor).ok_or_else(|| {
                    error(text, factor, "levels run from 0, and are written {0,1} or {0..4}")
                })
            });
            match counts.collect::<Result<Vec<_>, _>>()?[..] {
                [levels] => Ok(Set::Cube(levels)),
                ref each => Ok(Set::Product(each.to_vec())),
            }
        }
        _ => Err(error(text, base, "a domain is like R^3, (0,inf), ball^2, sphere^2 or {0,1}^n")),
    }
}

/// How many levels `{0..4}` or `{0,1,2}` has.
fn levels(factor: &str) -> Option<usize> {
    let inner = factor.trim().strip_prefix('{')?.strip_suffix('}')?;
    let number = |text: &str| text.trim().parse::<usize>().ok();
    match inner.split_once("..") {
        Some((first, last)) => number(last).filter(|_| number(first) == Some(0))?.checked_add(1),
        None => inner.split(',').try_fold(0, |next, l| (number(l)? == next).then_some(next + 1)),
    }
}

/// Reads `lambda=3/4` or `lambda in (1/2,1]`.
pub fn binding(text: &str) -> Result<(String, Binding), SyntaxError> {
    let rest = text.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let (name, rest) = (text[..text.len() - rest.len()].trim_start(), rest.trim());
    if !Expr::is_parameter_name(name) {
        return Err(error(
            text,
            name,
            "expected a parameter's name that the language does not use",
        ));
    }
    let binding = if let Some(value) = rest.strip_prefix('=') {
        let constant = formula(value).map_err(|inner| {
            let start = value.floor_char_boundary(inner.span.start);
            let end = value.ceil_char_boundary(inner.span.end);
            error(text, &value[start..end], inner.message)
        })?;
        if !constant.is_constant() {
            return Err(error(text, value, "a value is a constant, such as 3/4 or sqrt(2)"));
        }
        Binding::Value(constant)
    } else if let Some(range) = rest.strip_prefix("in") {
        Binding::Range(interval_in(text, range.trim())?)
    } else {
        return Err(error(text, rest, format!("write {name}=3/4, or '{name} in (0,1]'")));
    };
    Ok((name.into(), binding))
}
