//! The bounds on what the matrix rules will compute.

use exact::work::Exceeded;

use crate::Rejection;

/// The most multiplications of machine words that one rule will make.
pub(super) const MAX_WORK: u128 = 1 << 44;

/// A reason to reject evidence that says nothing of whether it is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("a denominator passes the limit of 2^20 bits")]
    Denominator,
    #[error("the denominators pass the limit on memory")]
    Cleared,
    #[error("the factor passes the limit on work")]
    Factor,
    #[error("the minors pass the limit on work")]
    Minors,
    #[error("the precision passes the limit on work")]
    Precision,
    #[error(transparent)]
    Budget(Exceeded),
}

impl Limit {
    /// The limit that caused a rejection, if one did.
    pub fn behind(rejection: &Rejection) -> Option<Self> {
        let all = [Self::Denominator, Self::Cleared, Self::Factor, Self::Minors, Self::Precision];
        let budgets = [Exceeded::Work, Exceeded::Memory].map(Self::Budget);
        all.into_iter().chain(budgets).find(|&limit| Rejection::from(limit) == *rejection)
    }

    pub(super) fn require(self, is_kept: bool) -> Result<(), Rejection> {
        if is_kept { Ok(()) } else { Err(self.into()) }
    }
}

impl From<Limit> for Rejection {
    fn from(limit: Limit) -> Self {
        crate::reject!("{limit}")
    }
}
