//! Intervals of real numbers with rational ends, each open, closed or infinite.

use std::{cmp::Ordering, fmt, ops};

use num_traits::Zero;
use serde::{Deserialize, Serialize};

use crate::rational::{Number, Rational, compare, product, short, sum};

/// A finite end of an interval.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub at: Rational,
    pub closed: bool,
}

/// An interval; a missing end is infinite. Each operation encloses every result of its operands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Interval {
    pub low: Option<End>,
    pub high: Option<End>,
}

impl End {
    pub fn closed(at: Rational) -> Option<Self> {
        Some(Self { at, closed: true })
    }

    pub fn open(at: Rational) -> Option<Self> {
        Some(Self { at, closed: false })
    }
}

/// Orders upper ends by how far they reach.
fn reach(a: &Option<End>, b: &Option<End>) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) => compare(&a.at, &b.at).then(a.closed.cmp(&b.closed)),
        _ => a.is_none().cmp(&b.is_none()),
    }
}

fn mirror(end: Option<End>) -> Option<End> {
    end.map(|end| End { at: -end.at, ..end })
}

impl Interval {
    /// The whole line.
    pub const ALL: Self = Self { low: None, high: None };

    pub fn closed(low: Rational, high: Rational) -> Self {
        Self { low: End::closed(low), high: End::closed(high) }
    }

    pub fn open(low: Rational, high: Rational) -> Self {
        Self { low: End::open(low), high: End::open(high) }
    }

    pub fn point(at: Rational) -> Self {
        Self::closed(at.clone(), at)
    }

    /// `[0,inf)`.
    pub fn nonnegative() -> Self {
        Self { low: End::closed(Rational::zero()), high: None }
    }

    /// `(0,inf)`.
    pub fn positive() -> Self {
        Self { low: End::open(Rational::zero()), high: None }
    }

    pub fn is_empty(&self) -> bool {
        let (Some(low), Some(high)) = (&self.low, &self.high) else { return false };
        compare(&low.at, &high.at).then(true.cmp(&(low.closed && high.closed))).is_gt()
    }

    pub fn contains(&self, value: &Rational) -> bool {
        Self::point(value.clone()).within(self)
    }

    /// Whether this is a subset of `other`.
    pub fn within(&self, other: &Self) -> bool {
        let reaches_no_further = |a: &Self, b: &Self| reach(&a.high, &b.high).is_le();
        reaches_no_further(self, other) && reaches_no_further(&-self, &-other)
    }

    pub fn is_positive(&self) -> bool {
        self.within(&Self::positive())
    }

    pub fn is_nonnegative(&self) -> bool {
        self.within(&Self::nonnegative())
    }

    /// The intersection.
    pub fn meet(&self, other: &Self) -> Self {
        self.combine(other, |a, b| std::cmp::min_by(a, b, reach))
    }

    /// The least interval that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        self.combine(other, |a, b| std::cmp::max_by(a, b, reach))
    }

    fn combine(&self, other: &Self, pick: fn(Option<End>, Option<End>) -> Option<End>) -> Self {
        Self {
            low: mirror(pick(mirror(self.low.clone()), mirror(other.low.clone()))),
            high: pick(self.high.clone(), other.high.clone()),
        }
    }

    /// Applies `f`, which maps intervals within `[0,inf)`, to the magnitudes on each side of 0.
    fn by_sign(&self, f: impl Fn(&Self, bool) -> Self) -> Self {
        let (mirrored, half) = (-self, Self::nonnegative());
        match (self.is_nonnegative(), mirrored.is_nonnegative()) {
            (true, _) => f(self, false),
            (_, true) => f(&mirrored, true),
            _ => f(&self.meet(&half), false).hull(&f(&mirrored.meet(&half), true)),
        }
    }

    /// The absolute values.
    pub fn abs(&self) -> Self {
        self.by_sign(|part, _| part.clone())
    }

    /// The reciprocals of the members other than 0.
    pub fn recip(&self) -> Self {
        let flip = |end: &Option<End>| match end {
            None => End::open(Rational::zero()),
            Some(end) if end.at.is_zero() => None,
            Some(end) => Some(End { at: end.at.recip(), closed: end.closed }),
        };
        self.by_sign(|part, negated| {
            let inverse = Self { low: flip(&part.high), high: flip(&part.low) };
            if negated { -&inverse } else { inverse }
        })
    }
}

impl ops::Neg for &Interval {
    type Output = Interval;

    fn neg(self) -> Interval {
        Interval { low: mirror(self.high.clone()), high: mirror(self.low.clone()) }
    }
}

impl ops::Add for &Interval {
    type Output = Interval;

    fn add(self, other: Self) -> Interval {
        let add = |a: &Option<End>, b: &Option<End>| {
            let (a, b) = (a.as_ref()?, b.as_ref()?);
            Some(End { at: sum(&a.at, &b.at), closed: a.closed && b.closed })
        };
        Interval { low: add(&self.low, &other.low), high: add(&self.high, &other.high) }
    }
}

impl ops::Mul for &Interval {
    type Output = Interval;

    fn mul(self, other: Self) -> Interval {
        let times = |a: &Option<End>, b: &Option<End>| {
            if [a, b].contains(&&End::closed(Rational::zero())) {
                return End::closed(Rational::zero());
            }
            let (a, b) = (a.as_ref()?, b.as_ref()?);
            Some(End { at: product(&a.at, &b.at), closed: a.closed && b.closed })
        };
        self.by_sign(|a, a_negated| {
            other.by_sign(|b, b_negated| {
                let size = Interval { low: times(&a.low, &b.low), high: times(&a.high, &b.high) };
                if a_negated == b_negated { size } else { -&size }
            })
        })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.low {
            Some(end) => write!(f, "{}{},", if end.closed { '[' } else { '(' }, short(&end.at))?,
            None => f.write_str("(-inf,")?,
        }
        match &self.high {
            Some(end) => write!(f, "{}{}", short(&end.at), if end.closed { ']' } else { ')' }),
            None => f.write_str("inf)"),
        }
    }
}

impl TryFrom<String> for Interval {
    type Error = String;

    /// Reads a non-empty interval such as `(0,inf)` or `[1/3,1]`.
    fn try_from(text: String) -> Result<Self, String> {
        let inner = text.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
        let (low, high) = inner
            .and_then(|inner| inner.split_once(','))
            .ok_or("an interval is written like (0,inf) or [1/2,1]")?;
        let end = |end: &str, infinite: &str, closed| match end.trim().trim_start_matches('+') {
            end if end == infinite && closed => Err("an infinite end takes a round bracket".into()),
            end if end == infinite => Ok(None),
            end => match end.parse() {
                Ok(Number(at)) => Ok(Some(End { at, closed })),
                Err(why) => Err(format!("the end `{end:.40}` is {why}")),
            },
        };
        let interval = Self {
            low: end(low, "-inf", text.starts_with('['))?,
            high: end(high, "inf", text.ends_with(']'))?,
        };
        if interval.is_empty() { Err("the interval is empty".into()) } else { Ok(interval) }
    }
}

impl From<Interval> for String {
    fn from(interval: Interval) -> Self {
        interval.to_string()
    }
}
