//! The rule for positive definite matrices: an approximate factor with a dominant remainder.

use exact::matrix::panel::{Panel, WIDTH, add_products};
use exact::matrix::{Digits, Integer, bounded_list};
use exact::work;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::limit::MAX_WORK;
use super::{Enclosed, Limit, mark};
use crate::{Rejection, reject, require};

const MAX_PLANES: usize = 1 << 14;
const MAX_SCALE: u32 = 1 << 20;
/// The groups of rows that one thread takes at a time, and keeps in its cache.
const BAND: usize = 4;
/// A diagonal entry of the remainder is cut down to this many units. Any other entry of twice this
/// size then fails its row, so that none need be larger, and sums fit in 128 bits.
const CEILING: i128 = 1 << 110;

/// A lower triangular integer matrix L whose product LLᵀ is nearly a scaled block of a matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Factor {
    /// The rows of the block.
    #[serde(deserialize_with = "bounded_list")]
    pub rows: Vec<usize>,
    /// Row and column k of the block are multiplied by 2^`scales[k]`.
    #[serde(deserialize_with = "bounded_list")]
    pub scales: Vec<i32>,
    /// L is written in base 2^`digit_bits`.
    pub digit_bits: u8,
    /// The signed digits of L, the most significant first.
    #[serde(deserialize_with = "bounded_list")]
    pub planes: Vec<Digits>,
}

/// [`WIDTH`] rows of L, up to the last one's diagonal.
struct Group {
    planes: Vec<Panel>,
    /// The columns before this one are zero.
    start: usize,
}

impl Factor {
    /// The most planes that a factor of this order may have.
    pub fn most_planes(order: usize) -> usize {
        let most = (6 * MAX_WORK / (order.max(1) as u128).pow(3)).isqrt();
        most.try_into().map_or(MAX_PLANES, |most: usize| most.min(MAX_PLANES))
    }

    /// The count of machine words that its digits fill.
    pub(crate) fn size(&self) -> u64 {
        self.planes.iter().flat_map(|Digits(rows)| rows).map(|row| row.len() as u64).sum::<u64>()
            / 2
    }

    /// Checks that the whole matrix is strictly positive definite.
    pub fn check(&self, matrix: &dyn Enclosed) -> Result<(), Rejection> {
        require!(self.rows.len() == matrix.order(), "the factor leaves out a row");
        self.check_block(matrix).map(drop)
    }

    /// Checks that the block on the factor's rows is strictly positive definite, and says how.
    ///
    /// Premise: with B the scaled block, E = B − LLᵀ has E_ii > Σ_{j≠i} |E_ij| in every row.
    /// Conclusion: E is positive definite by Gershgorin's theorem, hence so is B = E + LLᵀ.
    /// Side condition: each row of each plane has a squared length below 2^63, so that by the
    /// Cauchy–Schwarz inequality the product of two fits in 64 bits.
    pub(super) fn check_block(&self, matrix: &dyn Enclosed) -> Result<Option<String>, Rejection> {
        self.check_shape(matrix.order())?;
        let order = self.rows.len();
        let zeros = || vec![0; order];
        let groups = (0..order.div_ceil(WIDTH)).into_par_iter().with_min_len(BAND);
        let groups: Vec<Group> = work::aside(|| groups.map(|g| self.group(g)).collect());
        let in_band = |band| self.margins(matrix, &groups, band * BAND);
        let margins = work::parallel(in_band, |in_band| {
            (0..groups.len().div_ceil(BAND))
                .into_par_iter()
                .with_max_len(1)
                .map(in_band)
                .try_reduce(zeros, |a, b| Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect()))
        })?;
        if let Some(k) = margins.iter().position(|&margin| margin <= 0) {
            return Err(reject!(
                "the remainder is not diagonally dominant in row {}",
                self.rows[k] + 1
            ));
        }
        let unscaled = |(margin, &scale): (&i128, &i32)| {
            i64::from(margin.ilog2()) + self.unit_bits() - 2 * i64::from(scale)
        };
        Ok(margins.iter().zip(&self.scales).map(unscaled).min().map(|least| {
            let block = if order == matrix.order() {
                "M".into()
            } else {
                format!("A principal block of M, of order {order},")
            };
            format!(
                "{block} is positive definite: scaled by powers of 2, it is L L^T for an integer \
                 matrix L, plus a strictly diagonally dominant remainder. \
                 Its eigenvalues are at least 2^{least}."
            )
        }))
    }

    fn check_shape(&self, most: usize) -> Result<(), Rejection> {
        mark(&self.rows, most)?;
        let (order, planes) = (self.rows.len(), self.planes.len());
        require!(self.scales.len() == order, "the factor needs one scale for each row");
        require!(
            self.scales.iter().all(|s| s.unsigned_abs() <= MAX_SCALE),
            "a scale passes the limit of 2^20"
        );
        require!((1..=32).contains(&self.digit_bits), "a digit must have from 1 to 32 bits");
        require!((1..=MAX_PLANES).contains(&planes), "a factor has from 1 to {MAX_PLANES} planes");
        Limit::Factor.require(planes <= Self::most_planes(order))?;
        let square = |&digit: &i32| u128::from(u64::from(digit.unsigned_abs()).pow(2));
        for Digits(rows) in &self.planes {
            require!(
                rows.iter().map(Vec::len).eq(1..=order),
                "a plane is not a triangle of the factor's order"
            );
            let fits = |row: &Vec<i32>| row.iter().map(square).sum::<u128>() < 1 << 63;
            require!(
                work::aside(|| rows.par_iter().all(fits)),
                "a row of digits is too long for 64-bit sums"
            );
        }
        Ok(())
    }

    /// The remainder is bounded in units of 2 to this power, which leaves out the noise in LLᵀ.
    fn unit_bits(&self) -> i64 {
        i64::from(self.digit_bits) * (self.planes.len() as u64 - 1).cast_signed()
    }

    fn group(&self, g: usize) -> Group {
        let end = self.rows.len().min((g + 1) * WIDTH);
        let transposed = |Digits(rows): &Digits| {
            let mut panel = vec![[0; WIDTH]; end];
            for (k, row) in rows[g * WIDTH..end].iter().enumerate() {
                panel.iter_mut().zip(row).for_each(|(column, &digit)| column[k] = digit);
            }
            panel
        };
        let planes: Vec<Panel> = self.planes.iter().map(transposed).collect();
        let start = (0..end).find(|&t| planes.iter().any(|panel| panel[t] != [0; WIDTH]));
        Group { planes, start: start.unwrap_or(0) }
    }

    /// What a band of rows, from group `first` on and up to the diagonal, and their mirror images
    /// add to a lower bound on E_ii − Σ_{j≠i} |E_ij| in each row.
    fn margins(
        &self,
        matrix: &dyn Enclosed,
        groups: &[Group],
        first: usize,
    ) -> Result<Vec<i128>, Rejection> {
        let (order, end) = (self.rows.len(), groups.len().min(first + BAND));
        let mut margins = vec![0; order];
        let mut places = vec![[[0; WIDTH]; WIDTH]; 2 * self.planes.len() - 1];
        for h in 0..end {
            for g in first.max(h)..end {
                groups[g].multiply(&groups[h], &mut places);
                for i in g * WIDTH..order.min((g + 1) * WIDTH) {
                    let mut across = 0;
                    for (j, margin) in
                        margins[..i].iter_mut().enumerate().skip(h * WIDTH).take(WIDTH)
                    {
                        let (centre, radius) = self.remainder(matrix, &places, i, j)?;
                        let most = centre.unsigned_abs() + radius.unsigned_abs();
                        let size = most.min(2 * CEILING.unsigned_abs()).cast_signed();
                        *margin -= size;
                        across += size;
                    }
                    if g == h {
                        let (centre, radius) = self.remainder(matrix, &places, i, i)?;
                        margins[i] += centre.saturating_sub(radius).clamp(-CEILING, CEILING);
                    }
                    margins[i] -= across;
                }
            }
        }
        Ok(margins)
    }

    /// A centre and a radius that enclose E_ij, given the `places` of its tile of LLᵀ.
    #[inline(always)]
    fn remainder(
        &self,
        matrix: &dyn Enclosed,
        places: &[Tile],
        i: usize,
        j: usize,
    ) -> Result<(i128, i128), Rejection> {
        let (row, column, bits) = (self.rows[i], self.rows[j], i64::from(self.digit_bits));
        let digit = |tile: &Tile| tile[i % WIDTH][j % WIDTH];
        let product = if let [only] = places {
            digit(only).into()
        } else {
            // Rounding the product down to whole units adds 1 to the radius.
            let (high, low) = places.split_at(self.planes.len());
            let carry = low.iter().map(digit).rfold(0, |carry, digit| (carry + digit) >> bits);
            Integer::from_digits(high.iter().map(digit), bits) + &carry.into()
        };
        let shift = i64::from(self.scales[i]) + i64::from(self.scales[j]) - self.unit_bits();
        let near = product
            .small()
            .and_then(|product| matrix.near(row, column, shift)?.checked_sub(product));
        if let Some(centre) = near {
            return Ok((centre, 4 + 1));
        }
        let enclosed = matrix.enclose(row, column, shift).and_then(|(centre, radius)| {
            Some(((centre - &product).small()?, radius.small()?.checked_add(1)?))
        });
        enclosed.ok_or_else(|| reject!("the remainder is too large in row {}", row + 1))
    }
}

/// One place of the products of the rows of two groups.
type Tile = [[i128; WIDTH]; WIDTH];

impl Group {
    /// The products with the rows of a group no later, place by place and with no carries.
    fn multiply(&self, other: &Self, places: &mut [Tile]) {
        work::spend(64 * (self.planes.len() as u64).pow(2));
        places.fill([[0; WIDTH]; WIDTH]);
        let start = self.start.max(other.start).min(other.planes[0].len());
        for (a, rows) in self.planes.iter().enumerate() {
            for (tile, columns) in places[a..].iter_mut().zip(&other.planes) {
                add_products(tile, &columns[start..], rows[start..].as_flattened(), WIDTH);
            }
        }
    }
}
