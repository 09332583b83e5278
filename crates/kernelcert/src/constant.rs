//! Constant formulas, evaluated exactly or by enclosures and then rounded once.

use check::{
    Expr,
    evaluate::{self, Real},
};
use num_traits::ToPrimitive;
use syntax::{SyntaxError, claim::Field};

/// The precision of enclosures. It leaves room for much cancellation before the 53 bits kept.
pub const BITS: u32 = 320;

/// The value of a formula, which must be a real constant.
pub fn real(formula: &Expr) -> Result<Real, String> {
    if !formula.is_constant() {
        return Err(format!("`{formula}` is not a constant"));
    }
    let value =
        evaluate::constant(formula, BITS).map_err(|_| format!("`{formula}` has no value"))?;
    value.as_real().cloned().ok_or_else(|| format!("`{formula}` is not real"))
}

/// The nearest `f64`, unless the number is past its range or the enclosure is too wide to say.
pub fn nearest(number: &Real) -> Option<f64> {
    let (low, high) = match number.as_rational() {
        Some(exact) => (exact.to_f64()?, exact.to_f64()?),
        None => number.ball(BITS).bounds().ok().and_then(|(a, b)| a.to_f64().zip(b.to_f64()))?,
    };
    match number.sign() {
        Some(std::cmp::Ordering::Equal) => Some(0.0),
        None => (high - low < 1e-80).then_some(0.0),
        Some(_) => (low.is_normal() && high <= low.next_up()).then_some(low),
    }
}

pub fn rounded(formula: &Expr) -> Result<f64, String> {
    nearest(&real(formula)?).ok_or_else(|| "a number is past the range of floating point".into())
}

/// A number or a constant formula in a file.
pub fn number(field: Field) -> Result<f64, SyntaxError> {
    rounded(&field.formula()?).map_err(|why| field.error(why))
}

/// A vector in a file: an array, one number, or numbers between commas in a string.
pub fn numbers(field: Field) -> Result<Vec<f64>, SyntaxError> {
    let items = field.items().into_iter().map(|item| item.parse(vector));
    Ok(items.collect::<Result<Vec<_>, _>>()?.concat())
}

/// The coordinates of a vector in a file, before they are rounded.
pub fn reals(field: Field) -> Result<Vec<Real>, SyntaxError> {
    let mut all = Vec::new();
    for item in field.items() {
        for part in between_commas(item.text()?) {
            all.push(real(&item.parse(|_| syntax::formula(part))?).map_err(|why| item.error(why))?);
        }
    }
    Ok(all)
}

/// The parts of a list. A comma within a function's brackets parts nothing.
pub fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    })
}

/// Numbers or constant formulas between commas.
pub fn vector(text: &str) -> Result<Vec<f64>, SyntaxError> {
    between_commas(text).map(coordinate).collect()
}

fn coordinate(text: &str) -> Result<f64, SyntaxError> {
    match text.trim().parse::<f64>() {
        Ok(plain) if plain.is_normal() => Ok(plain),
        _ => rounded(&syntax::formula(text)?)
            .map_err(|why| SyntaxError::new(text, 0..text.len(), why)),
    }
}

/// The ends of an interval such as `(0,pi]`, which is no domain because one of them is irrational.
pub fn ends(text: &str) -> Option<[f64; 2]> {
    let inside = text.trim().strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    let end = |part: &str| match part.trim().parse::<f64>() {
        Ok(infinite) if part.contains("inf") => Some(infinite),
        _ => coordinate(part).ok(),
    };
    let ends: Vec<f64> = between_commas(inside).map(end).collect::<Option<_>>()?;
    <[f64; 2]>::try_from(ends).ok().filter(|[low, high]| low < high)
}

/// Whether a list of formulas holds a rational with more digits than floating point keeps.
pub fn has_long_number(text: &str) -> bool {
    fn is_long(formula: &Expr) -> bool {
        let value = formula.is_constant().then(|| real(formula).ok()).flatten();
        match value.as_ref().and_then(Real::as_rational) {
            Some(exact) => exact.numer().bits() > 46,
            None => formula.children().any(is_long),
        }
    }
    between_commas(text).any(|part| syntax::formula(part).is_ok_and(|formula| is_long(&formula)))
}
