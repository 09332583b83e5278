//! Judges whether computed values agree with those that a claim states, and tells it in words that
//! do not depend on the last bits, which differ between processors.

use ::levy::{Estimate, LevyError, digits::shortest};

use crate::claims::Comparison;

/// A value, or why there is none: it is infinite, or out of reach.
pub type Found = Result<Estimate, LevyError>;

/// A computed value beside the one that it should equal.
pub struct Pair {
    pub place: String,
    pub computed: Found,
    pub stated: Found,
}

/// The comparison of the pairs, after the steps that say how they were computed.
pub fn compare(mut steps: Vec<String>, pairs: &[Pair], tolerance: f64) -> Comparison {
    let verdicts: Vec<_> = pairs.iter().map(|pair| pair.agrees(tolerance)).collect();
    for (pair, verdict) in pairs.iter().zip(&verdicts) {
        let verdict = match verdict {
            Some(true) => "agree",
            Some(false) => "disagree",
            None => "are too uncertain to compare",
        };
        let both = [&pair.computed, &pair.stated];
        let order = both.iter().copied().flatten().map(|value| error_order(value, tolerance)).max();
        let [computed, stated] = both.map(|value| match value {
            Ok(value) => rounded(value, order.unwrap_or_default()),
            Err(why) if why.is_out_of_reach() => "a value out of reach".into(),
            Err(_) => "infinity".into(),
        });
        let bound = order.filter(|_| both.iter().all(|value| value.is_ok()));
        let bound = bound.map(|order| format!(" (error under 1e{order})")).unwrap_or_default();
        steps.push(format!("At {}: {computed} and {stated} {verdict}{bound}.", pair.place));
    }
    steps.push(format!(
        "Values agree if their gap plus its estimated error is within the tolerance {tolerance:e}, \
         and disagree if the gap less that error is not. Errors and the tolerance are relative, \
         unless a value is 0."
    ));
    let agrees = match verdicts.contains(&Some(false)) {
        true => Some(false),
        false => verdicts.iter().all(Option::is_some).then_some(true),
    };
    Comparison { agrees, steps }
}

impl Pair {
    fn agrees(&self, tolerance: f64) -> Option<bool> {
        match (&self.computed, &self.stated) {
            (Ok(computed), Ok(stated)) => {
                let (gap, allowed) = (*computed - *stated, tolerance * size(stated));
                let (distance, error) = (gap.value.norm(), gap.error);
                let is_near = distance + error <= allowed;
                (is_near || distance - error > allowed).then_some(is_near)
            }
            (Err(why), _) | (_, Err(why)) if why.is_out_of_reach() => None,
            (computed, stated) => Some(computed.is_err() && stated.is_err()),
        }
    }
}

/// What errors are measured against: the modulus, or 1 for a value that may be 0.
fn size(estimate: &Estimate) -> f64 {
    Some(estimate.value.norm()).filter(|&modulus| modulus > estimate.error).unwrap_or(1.0)
}

/// The power of ten that bounds the relative error. It is at least a hundredth of the tolerance, so
/// that most errors are far from changing it.
fn error_order(estimate: &Estimate, tolerance: f64) -> i32 {
    let least = (tolerance.log10() - 2.001).ceil();
    (estimate.error / size(estimate)).log10().ceil().max(least).min(308.0) as i32
}

/// The value, with the digits that its error and the tolerance allow.
pub fn words(estimate: &Estimate, tolerance: f64) -> String {
    rounded(estimate, error_order(estimate, tolerance))
}

/// The value, rounded to a place that is at least ten times a relative error of this order.
fn rounded(estimate: &Estimate, order: i32) -> String {
    if order > -2 {
        return "a value with no sure digit".into();
    }
    // The offsets keep short decimals, which true values often are, away from the thresholds.
    let place = (size(estimate).log10() + 0.001).floor() as i32 + order + 2;
    let part = |x: f64| {
        let scaled = x.abs() * 10f64.powi(-place / 2) * 10f64.powi(-place - -place / 2);
        let units = (scaled + 0.0137).round();
        shortest(format!("{units}e{place}").parse().unwrap_or(x).copysign(x))
    };
    let (re, im) = (part(estimate.value.re), part(estimate.value.im));
    match im.strip_prefix('-') {
        _ if im == "0" => re,
        _ if re == "0" => format!("{im}*i"),
        Some(size) => format!("{re} - {size}*i"),
        None => format!("{re} + {im}*i"),
    }
}
