//! The keys that numerical claims share: `x`, `y`, `formula` and `tolerance`.

use std::fmt;

use ::levy::{Estimate, LevyError, TOLERANCE};
use check::{
    Expr,
    evaluate::{Evaluator, Real},
};
use exact::Rational;
use syntax::{SyntaxError, claim::Field};

use super::agreement::{self, Found, Pair};
use crate::{
    Result,
    claims::Comparison,
    constant::{self, BITS, nearest},
};

/// The most points of a claim.
const MAX_POINTS: usize = 1000;

struct Point {
    text: String,
    exact: Vec<Rational>,
    rounded: Vec<f64>,
}

impl Point {
    fn read(field: Field, dimension: usize) -> Result<Self, SyntaxError> {
        let coordinates = field.items();
        if coordinates.len() != dimension {
            return Err(field.error(format!("a point needs {dimension} coordinate(s)")));
        }
        let exact = coordinates.iter().map(|c| c.rational()).collect::<Result<_, _>>()?;
        let rounded =
            coordinates.iter().copied().map(constant::number).collect::<Result<_, _>>()?;
        let texts = coordinates.iter().map(|c| c.text()).collect::<Result<Vec<_>, _>>()?.join(", ");
        Ok(Self { text: if dimension == 1 { texts } else { format!("({texts})") }, exact, rounded })
    }
}

/// Some points x, and one point y.
pub struct Cases {
    x: Vec<Point>,
    y: Point,
    pub tolerance: f64,
}

/// A formula with its value in each case.
pub struct Formula(Expr, Vec<Estimate>);

impl Cases {
    pub fn read(table: Field, dimension: usize) -> Result<Self, SyntaxError> {
        let listed = table.need("x")?;
        if !(1..=MAX_POINTS).contains(&listed.items().len()) {
            return Err(listed.error(format!("`x` lists from 1 to {MAX_POINTS} points")));
        }
        let origin = Point {
            text: "0".into(),
            exact: vec![Rational::default(); dimension],
            rounded: vec![0.0; dimension],
        };
        let tolerance = |field: Field| match constant::number(field)? {
            tolerance @ 1e-15..=1e-2 => Ok(tolerance),
            _ => Err(field.error("the tolerance is from 1e-15 to 0.01")),
        };
        Ok(Self {
            x: table.each("x", |field| Point::read(field, dimension))?,
            y: table.get("y").map_or(Ok(origin), |field| Point::read(field, dimension))?,
            tolerance: table.get("tolerance").map_or(Ok(TOLERANCE), tolerance)?,
        })
    }

    /// The key `formula`, evaluated exactly or by enclosures and then rounded.
    pub fn formula(&self, table: Field) -> Result<Formula, SyntaxError> {
        let field = table.need("formula")?;
        let (formula, evaluator) = (field.formula()?, Evaluator::new(BITS));
        let at = |x: &Point| {
            let value = evaluator.at(&formula, &x.exact, &self.y.exact).ok();
            let part = |part: &Real| nearest(part).map(Estimate::from);
            let parts = value.and_then(|value| part(&value.re).zip(part(&value.imaginary())));
            let (re, im) = parts.ok_or_else(|| {
                field.error(format!("the formula has no value in floating point at x = {}", x.text))
            })?;
            Ok(Estimate::new(re.value.re, im.value.re, 2.0 * (re.error + im.error)))
        };
        let values = self.x.iter().map(at).collect::<Result<_, SyntaxError>>()?;
        Ok(Formula(formula, values))
    }

    /// The points x, in words.
    pub fn points(&self) -> String {
        let x: Vec<&str> = self.x.iter().map(|x| x.text.as_str()).collect();
        format!("x = {}", x.join(", "))
    }

    /// The points x and y, in words.
    pub fn pairs(&self) -> String {
        format!("{} and y = {}", self.points(), self.y.text)
    }

    /// The first coordinate of each x.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.x.iter().map(|x| x.rounded[0])
    }

    /// The values of `f` at each x and y. An infinite value is a finding, and no error.
    pub fn each(&self, f: impl Fn(&[f64], &[f64]) -> Found) -> Result<Vec<Found>> {
        let at = |x: &Point| match f(&x.rounded, &self.y.rounded) {
            Err(why) if why != LevyError::Infinite && !why.is_out_of_reach() => Err(why.into()),
            found => Ok(found),
        };
        self.x.iter().map(at).collect()
    }

    pub fn compare(
        &self,
        steps: Vec<String>,
        computed: Vec<Found>,
        stated: Vec<Found>,
    ) -> Comparison {
        let pair = |(x, (computed, stated)): (&Point, _)| Pair {
            place: format!("x = {}", x.text),
            computed,
            stated,
        };
        let pairs: Vec<_> = self.x.iter().zip(computed.into_iter().zip(stated)).map(pair).collect();
        agreement::compare(steps, &pairs, self.tolerance)
    }
}

impl Formula {
    pub fn values(&self) -> Vec<Found> {
        self.1.iter().copied().map(Ok).collect()
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
