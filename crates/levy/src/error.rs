//! What can be wrong with a law or an argument.

use crate::digits::short;

/// Why a law could not be built or evaluated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LevyError {
    #[error("{0}")]
    Invalid(String),
    #[error("it is negative at r = {}", short(*.0))]
    Negative(f64),
    #[error("it is undefined or infinite at r = {}", short(*.0))]
    Undefined(f64),
    #[error("min(1, r^2) is not integrable against it near r = {}", short(*.0))]
    NotIntegrable(f64),
    #[error("the law has dimension {expected}, but the argument has {found} coordinate(s)")]
    Dimension { expected: usize, found: usize },
    #[error("the cumulant is infinite: the law has no such exponential moment")]
    Infinite,
    #[error("the argument is too near the edge of the cumulant's domain to tell")]
    NearEdge,
    #[error("the value is finite but past the range of floating point")]
    Overflow,
}

impl LevyError {
    /// Whether the input may be fine, and only the answer is out of reach.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self, Self::NearEdge | Self::Overflow)
    }

    /// The same fault, of the density mirrored if `sign` is negative.
    pub(crate) fn on_side(self, sign: f64) -> Self {
        match self {
            Self::Negative(r) => Self::Negative(sign * r),
            Self::Undefined(r) => Self::Undefined(sign * r),
            Self::NotIntegrable(r) => Self::NotIntegrable(sign * r + 0.0),
            other => other,
        }
    }
}

/// Returns [`LevyError::Invalid`] with the given reason unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::LevyError::Invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use ensure;
