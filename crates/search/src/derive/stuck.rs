//! What to say when no derivation is found.

use check::Property;
use check::term::{Atom, Term};

use super::prover::{Goal, Outcome, Prover, is_mixed};

/// Why no derivation was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stuck {
    /// The formula was not shown to be defined on the whole domain, for this reason.
    Definedness(String),
    /// No rule gave this part of the formula this property.
    NoRule { part: String, property: Property },
    /// The deadline came first.
    OutOfTime,
}

impl std::fmt::Display for Stuck {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Definedness(reason) => {
                write!(f, "the formula may be undefined somewhere: {reason}")
            }
            Self::NoRule { part, property } => write!(f, "no rule shows that {part} is {property}"),
            Self::OutOfTime => f.write_str("the search for a proof ran out of time"),
        }
    }
}

impl Prover {
    /// Follows a failed goal down the formula's own shape to the smallest part that failed.
    pub fn culprit(&self, goal: Goal, term: &Term) -> Stuck {
        let mut parts: Vec<(Goal, Term)> = term.summands().map(|s| (goal.of_parts(), s)).collect();
        if let Some((coefficient, factors)) = term.as_monomial() {
            parts.push((goal, term.scale(&num_traits::Signed::abs(coefficient).recip())));
            for (atom, exponent) in factors {
                parts.push((goal.of_parts(), Term::power_of(atom.clone(), exponent.clone())));
                parts.extend(match atom {
                    Atom::E => Some((Goal::Cpd, exponent.clone())),
                    Atom::Group(base) if factors.len() == 1 => Some((Goal::Cpd, -base)),
                    _ => None,
                });
            }
        }
        let failed = |key: &(Goal, Term)| {
            key.1 != *term
                && is_mixed(&key.1)
                && matches!(self.settled.get(key), Some(Outcome::Failed(_)))
        };
        // A product that seems true with a factor that is false has some other reason.
        let is_false =
            |key: &(Goal, Term)| self.settled.get(key) == Some(&Outcome::Failed(usize::MAX));
        let spares_false = term.as_monomial().is_some() && !is_false(&(goal, term.clone()));
        if let Some((goal, part)) =
            parts.into_iter().find(|key| failed(key) && !(spares_false && is_false(key)))
        {
            return self.culprit(goal, &part);
        }
        let is_negated =
            goal == Goal::Cpd && term.parts().values().all(num_traits::Signed::is_negative);
        let (part, property) =
            if is_negated { (-term, Property::Cnd) } else { (term.clone(), goal.property()) };
        Stuck::NoRule { part: self.context().display(&part), property }
    }
}
