//! Triplet files, and the validation of what they hold.

use std::cmp::Ordering;

use ::levy::{Density, Family, Jumps, Law, LevyError, Triplet};
use check::{Set, evaluate::Real};
use exact::{End, Rational};
use num_traits::ToPrimitive;
use syntax::{SyntaxError, claim::Field};

use super::formula;
use super::gaussian::{gaussian, spelt_out};
use crate::constant::{self, BITS, number, numbers, reals};

type Result<T> = std::result::Result<T, SyntaxError>;

/// The keys that turn any law into another.
const OPERATIONS: [&str; 3] = ["power", "scale", "map"];

/// The parameters whose integer values change a family's formula, range or domain.
const SHAPES: [&str; 5] = ["alpha", "beta", "Y", "p", "d"];

/// The most coordinates of a law, and the most densities and lattices in it.
pub(super) const MAX_COUNT: usize = 1000;

/// The law that a table describes: a family, a sum of laws, or a triplet written out.
pub(crate) fn law(table: Field) -> Result<Law> {
    if let Some(past) = spread_jumps(table).get(MAX_COUNT) {
        return Err(past.error("the densities and lattices are past the limit of 1,000"));
    }
    let mut law = if let Some(name) = table.get("family") {
        family(table, name)?.into()
    } else if let Some(terms) = table.get("sum") {
        table.allow(&[&["sum"], &OPERATIONS[..]].concat())?;
        Law::sum(table.each("sum", law)?).map_err(|why| terms.error(why))?
    } else {
        triplet(table)?.into()
    };
    for key in OPERATIONS {
        let Some(field) = table.get(key) else { continue };
        if law.dimension().max(field.items().len()) > MAX_COUNT {
            return Err(field.error("the dimension is past the limit of 1,000"));
        }
        let changed = match key {
            "power" => law.power(number(field)?),
            "scale" => law.scaled(number(field)?),
            _ => law.mapped(&table.each(key, numbers)?),
        };
        law = changed.map_err(|why| field.error(why))?;
    }
    Ok(law)
}

/// The tables of a law, and of the terms of its sum, that hold a density or a lattice.
fn spread_jumps(table: Field) -> Vec<Field> {
    let under = |key| table.get(key).map(Field::items).unwrap_or_default().into_iter();
    let own = under("jumps").filter(|part| part.get("at").is_none());
    own.chain(under("sum").flat_map(spread_jumps)).collect()
}

/// Whether a number with more digits than floating point keeps may bear on the cumulant's domain.
pub(super) fn has_long_number(table: Field) -> bool {
    let is_long = |cell: Field| cell.text().is_ok_and(constant::has_long_number);
    table.entries().unwrap_or_default().into_iter().any(|(key, value)| match key {
        "family" | "gaussian" | "drift" | "mu" | "at" | "mass" | "on" => false,
        "sum" | "jumps" => value.items().into_iter().any(has_long_number),
        _ => value.items().into_iter().flat_map(Field::items).any(is_long),
    })
}

fn family(table: Field, field: Field) -> Result<Family> {
    let (name, mut given) = (family_name(field)?, Vec::new());
    for (key, value) in table.entries()? {
        if ["gaussian", "drift", "jumps", "sum"].contains(&key) {
            let hint = format!("a family takes no `{key}`; to add laws, give each a [[sum]] table");
            return Err(value.error(hint));
        } else if key != "family" && !OPERATIONS.contains(&key) {
            let key = Family::parameter(&name, key);
            given.push((key, numbers(value)?));
            if SHAPES.contains(&key) {
                require_told_from_integers(value)?;
            }
        }
    }
    let given: Vec<(&str, &[f64])> = given.iter().map(|(key, all)| (*key, &all[..])).collect();
    Family::new(&name, &given).map_err(|why| field.error(why))
}

fn require_told_from_integers(field: Field) -> Result<()> {
    let ([exact], [rounded]) = (&reals(field)?[..], &numbers(field)?[..]) else { return Ok(()) };
    let whole =
        Rational::from_float(*rounded).filter(|_| rounded.fract() == 0.0 && rounded.abs() < 1e5);
    match whole.and_then(|whole| exact.add(&Real::Rational(-whole), BITS).ok()?.sign()) {
        None | Some(Ordering::Equal) => Ok(()),
        _ => Err(field.error(format!("floating point cannot tell this from {rounded}"))),
    }
}

/// The vector of an atom or a lattice. Its multiples up to the length 1 are compensated, so it is
/// refused if rounding would take one of them across that length.
fn step(field: Field, is_lattice: bool) -> Result<Vec<f64>> {
    let vector = numbers(field)?;
    let length = vector.iter().fold(0.0, |length, x| x.hypot(length));
    let count = if is_lattice { length.recip().round() } else { 1.0 };
    let Some(times) = Rational::from_float(count).filter(|_| (count * length - 1.0).abs() < 1e-12)
    else {
        return Ok(vector);
    };
    let plus_square = |sum: Real, x: &Real| sum.add(&x.mul(x, BITS).ok()?, BITS).ok();
    let excess =
        reals(field)?.iter().try_fold(Real::Rational(-(&times * &times).recip()), plus_square);
    let is_longer = excess.and_then(|excess| excess.sign()) == Some(Ordering::Greater);
    match is_longer == Jumps::is_compensated(count * length) {
        false => Ok(vector),
        true => Err(field.error(
            "a jump is so near the length 1 that floating point cannot tell whether it is \
             compensated; if 1 is meant, write it exactly, as in \"1/sqrt(2)\"",
        )),
    }
}

/// The name of a family, whatever its case and whatever stands between its words.
pub(crate) fn family_name(field: Field) -> Result<String> {
    Ok(field.text()?.trim().to_lowercase().replace([' ', '-'], "_"))
}

fn triplet(table: Field) -> Result<Triplet> {
    table.allow(&[&["gaussian", "drift", "jumps", "family", "sum"], &OPERATIONS[..]].concat())?;
    let parts = table.each("jumps", Ok)?;
    let jumps: Vec<Jumps> = parts.iter().copied().map(jumps).collect::<Result<_>>()?;
    let gaussian = table.get("gaussian").map(gaussian).transpose()?.unwrap_or_default();
    let mut drift = table.get("drift").map(numbers).transpose()?.unwrap_or(vec![0.0]);
    if jumps.is_empty() && table.get("gaussian").or(table.get("drift")).is_none() {
        return Err(table.error("a law needs `family`, or one of `gaussian`, `drift` and `jumps`"));
    }

    let d = jumps.first().map_or(gaussian.len().max(drift.len()), Jumps::dimension);
    if let Some((part, _)) = parts.iter().zip(&jumps).find(|(_, jumps)| jumps.dimension() != d) {
        return Err(part.error(format!("these jumps must have dimension {d}, as the first do")));
    } else if d > MAX_COUNT {
        return Err(table.error("the dimension is past the limit of 1,000"));
    }
    if drift == [0.0] {
        drift = vec![0.0; d];
    } else if drift.len() != d {
        return Err(table.need("drift")?.error(format!("the drift needs {d} coordinate(s)")));
    }
    Triplet::new(spelt_out(gaussian, d, 0.0), drift, jumps)
        .map_err(|why| table.get("gaussian").unwrap_or(table).error(why))
}

fn jumps(table: Field) -> Result<Jumps> {
    let named = |field: Field, what: &str, why| match why {
        LevyError::Overflow => {
            field.error(format!("the {what} is past the range of floating point"))
        }
        why => field.error(format!("this is no Lévy {what}: {why}")),
    };
    if let Some(field) = table.get("density") {
        table.allow(&["density", "on", "direction"])?;
        let jumps = match (density(table)?, table.get("direction")) {
            ((density, 1), direction) => {
                Jumps::density(&density, &direction.map_or(Ok(vec![1.0]), numbers)?)
            }
            ((density, d), None) => Jumps::isotropic(&density, d),
            (_, Some(field)) => return Err(field.error("an isotropic density has no direction")),
        };
        jumps.map_err(|why| named(field, "density", why))
    } else if let Some(field) = table.get("lattice") {
        table.allow(&["lattice", "direction"])?;
        let masses = formula::density(&field.formula()?, 0.0, f64::INFINITY)
            .map_err(|why| field.error(why))?;
        let direction = table.get("direction").map_or(Ok(vec![1.0]), |field| step(field, true))?;
        Jumps::lattice(&masses, &direction).map_err(|why| named(field, "measure", why))
    } else {
        table.allow(&["at", "mass", "density", "lattice"])?;
        let (at, mass) = (table.need("at")?, table.need("mass")?);
        let rate = number(mass)?;
        Jumps::atom(&step(at, false)?, rate)
            .map_err(|why| if rate < 0.0 { mass } else { at }.error(why))
    }
}

/// The keys `density` and `on`, with the dimension of the jumps.
pub(crate) fn density(table: Field) -> Result<(Density, usize)> {
    let field = table.need("density")?;
    let (low, high, dimension) = table.need("on")?.parse(support)?;
    let density = formula::density(&field.formula()?, low, high).map_err(|why| field.error(why))?;
    Ok((density, dimension))
}

/// The bounds on r, and the dimension.
fn support(text: &str) -> Result<(f64, f64, usize)> {
    let domain = match syntax::domain(text) {
        Ok(domain) => domain,
        Err(why) => return constant::ends(text).map(|[low, high]| (low, high, 1)).ok_or(why),
    };
    let end = |end: &Option<End>, otherwise: f64| {
        end.as_ref()
            .and_then(|end| end.at.to_f64())
            .map_or(otherwise, |at| at.clamp(f64::MIN, f64::MAX))
    };
    match (&domain.set, domain.coordinates) {
        (Set::Interval(line), Some(d)) if d == 1 || *line == exact::Interval::ALL => {
            Ok((end(&line.low, f64::NEG_INFINITY), end(&line.high, f64::INFINITY), d))
        }
        (Set::Ball, Some(d)) => Ok((-1.0, 1.0, d)),
        _ => {
            let hint = "a density is on an interval or R, or isotropic on R^3 or ball^3, say";
            Err(SyntaxError::new(text, 0..text.len(), hint))
        }
    }
}
