//! The rule that bounds the rank of a matrix by exact null vectors.

use exact::matrix::{Integer, bounded_list};
use exact::work;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Form, mark};
use crate::{Rejection, reject, require};

/// A vector v with Mv = 0, which shows that its first row is a combination of the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NullVector {
    #[serde(deserialize_with = "bounded_list")]
    pub rows: Vec<usize>,
    #[serde(deserialize_with = "bounded_list")]
    pub weights: Vec<Integer>,
}

impl NullVector {
    /// The first row in which M times one of the `vectors` is not zero, and that vector.
    pub fn first_moved<'a>(
        vectors: &'a [Self],
        form: &Form,
    ) -> Result<Option<(usize, &'a Self)>, Rejection> {
        // Row by row, the entries that the vectors need stay in the cache.
        let in_row = |i: usize| {
            vectors.iter().find_map(|vector| match form.product(i, &vector.rows, &vector.weights) {
                Ok(product) if product.is_zero() => None,
                other => Some(other.map(|_| (i, vector))),
            })
        };
        let terms: usize = vectors.iter().map(|vector| vector.rows.len()).sum();
        let rows = (0..form.order()).into_par_iter().with_min_len(4096 / (terms + 1) + 1);
        work::parallel(in_row, |in_row| rows.find_map_first(in_row)).transpose()
    }
}

/// The rows that are neither in the block nor first in a null vector.
///
/// Side conditions: each null vector starts outside the block, with a weight other than zero, and
/// uses no row at which an earlier one starts.
pub(super) fn unexplained(
    order: usize,
    block: &[usize],
    vectors: &[NullVector],
) -> Result<Vec<usize>, Rejection> {
    let (in_block, mut removed) = (mark(block, order)?, vec![false; order]);
    for NullVector { rows, weights } in vectors {
        mark(rows, order)?;
        require!(rows.len() == weights.len(), "a null vector needs one weight for each row");
        require!(
            weights.first().is_some_and(|w| w.sign() != 0),
            "a null vector's first weight is 0"
        );
        require!(!in_block[rows[0]], "a null vector starts in the block");
        require!(!rows.iter().any(|&row| removed[row]), "a null vector uses a row already removed");
        removed[rows[0]] = true;
    }
    Ok((0..order).filter(|&row| !in_block[row] && !removed[row]).collect())
}

/// Premise: Mv = 0 for each vector, so that none is `moved`. Conclusion: M has the rank that it has
/// without their first rows.
pub(super) fn check(
    vectors: &[NullVector],
    moved: Option<&NullVector>,
) -> Result<Option<String>, Rejection> {
    if let Some(vector) = moved {
        return Err(reject!("the vector for row {} is not null", vector.rows[0] + 1));
    }
    let step =
        format!("Exact null vectors show which rows of M add no rank: {} in all.", vectors.len());
    Ok((!vectors.is_empty()).then_some(step))
}
