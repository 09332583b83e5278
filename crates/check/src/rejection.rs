//! Why the checker does not accept a certificate.

use exact::ball::Failure;

/// The reason that a certificate, or a statement, is rejected, and whether that is too few bits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(pub String, bool);

impl Rejection {
    /// A rejection that more bits would not change.
    pub fn new(reason: String) -> Self {
        Self(reason, false)
    }

    /// Marks the same evidence as worth offering at a higher precision.
    pub fn imprecise(self) -> Self {
        Self(self.0, true)
    }

    /// Whether a higher precision may be accepted.
    pub fn is_imprecise(&self) -> bool {
        self.1
    }

    /// Marks the rejection as imprecise if the evaluation that failed was.
    pub(crate) fn after(self, failure: Failure) -> Self {
        Self(self.0, failure == Failure::Imprecise)
    }

    /// Names the step, counted from 0, that was rejected.
    pub fn at_step(self, index: usize) -> Self {
        Self(format!("step {}: {}", index + 1, self.0), self.1)
    }
}

/// Builds a [`Rejection`] from a format string.
#[macro_export]
macro_rules! reject {
    ($($reason:tt)+) => { $crate::Rejection::new(format!($($reason)+)) };
}

/// Returns a [`Rejection`] with the given reason unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::reject!($($reason)+).into());
        }
    };
}
