//! The rule that bounds the rank of a matrix by its minors modulo primes.

use std::borrow::Cow;

use exact::matrix::modular::{Elimination, Prime};
use exact::matrix::{Integer, common_multiple};
use exact::work;
use rayon::prelude::*;

use super::limit::MAX_WORK;
use super::{Form, Limit};
use crate::{Rejection, reject};

/// The most bits that the matrix may take once its denominators are cleared.
const MAX_BITS: usize = 1 << 34;

/// The work to find a prime by trial division.
const PRIME_STEPS: u64 = 1 << 16;

/// Column `j` on `rows`, times a positive integer that clears its denominators, and that integer.
pub fn whole_column(
    form: &Form,
    rows: &[usize],
    j: usize,
) -> Result<(Vec<Integer>, Integer), Rejection> {
    if let Some((words, scale)) = word_column(form, rows, j) {
        return Ok((words.into_iter().map(Integer::from).collect(), scale));
    }
    let parts: Vec<_> = rows.iter().map(|&i| form.entry(i, j).parts()).collect();
    let (mut scale, longest) = (Integer::ONE, (MAX_BITS / form.order().pow(2)).min(1 << 20));
    for (_, bottom) in parts.iter().filter(|(_, bottom)| *bottom != Integer::ONE) {
        scale = scale.clone().over(&scale.gcd(bottom)) * bottom;
        Limit::Cleared.require(scale.bits().unsigned_abs() <= longest as u64)?;
    }
    let whole = |(top, bottom): (Integer, Integer)| {
        if bottom == scale { top } else { top * &scale.clone().over(&bottom) }
    };
    Ok((parts.into_iter().map(whole).collect(), scale))
}

/// The same as [`whole_column`], if each entry is then below 2^62 in size.
fn word_column(form: &Form, rows: &[usize], j: usize) -> Option<(Vec<i64>, Integer)> {
    let (mut entries, mut multiple, mut shift) = (Vec::with_capacity(rows.len()), 1, 0);
    for &i in rows {
        let entry = form.short(i, j)?;
        let (_, bottom, twos) = entry.raw();
        if bottom != 1 && bottom != multiple {
            multiple = common_multiple(multiple, bottom)?;
        }
        shift = shift.max(-twos);
        entries.push(entry);
    }
    let mut words = vec![0; rows.len()];
    for (word, entry) in words.iter_mut().zip(entries) {
        let whole = entry.whole(multiple, shift).filter(|whole| whole.unsigned_abs() < 1 << 62);
        *word = whole?.try_into().ok()?;
    }
    Some((words, Integer::from(multiple).shift(shift)))
}

/// A column of whole numbers, from its diagonal down.
struct Column {
    entries: Wholes,
    scale: Integer,
    /// The length in bits of the sum of the squares, with those in the rows of the block.
    norm_bits: u64,
}

enum Wholes {
    /// Each is below 2^62 in size.
    Words(Vec<i64>),
    Long(Vec<Integer>),
}

impl Column {
    fn new(form: &Form, rows: &[usize], rank: usize, t: usize) -> Result<Self, Rejection> {
        let (above, j) = (t.min(rank), rows[t]);
        let rows = [&rows[..above], &rows[t..]].concat();
        let (entries, scale, norm) = if let Some((mut all, scale)) = word_column(form, &rows, j) {
            // Eight squares below 2^124 sum to less than 2^127.
            let squares =
                |words: &[i64]| words.iter().map(|&w| i128::from(w) * i128::from(w)).sum::<i128>();
            let norm = all.chunks(8).fold(Integer::ZERO, |sum, words| sum + &squares(words).into());
            all.drain(..above);
            (Wholes::Words(all), scale, norm)
        } else {
            let (mut all, scale) = whole_column(form, &rows, j)?;
            let norm = all.iter().fold(Integer::ZERO, |sum, entry| sum + &(entry.clone() * entry));
            work::keep(all[above..].iter().map(|entry| entry.bits().unsigned_abs()).sum());
            all.drain(..above);
            (Wholes::Long(all), scale, norm)
        };
        Ok(Self { entries, scale, norm_bits: norm.bits().unsigned_abs() })
    }
}

/// Whether all columns after the first `rank` vanish under elimination; `None` if a pivot does.
fn vanishes(columns: &[Column], rank: usize, prime: Prime) -> Option<bool> {
    work::spend(4 * (columns.len() as u64).pow(2));
    let mut elimination = Elimination::new(prime, columns.len());
    for (t, column) in columns.iter().enumerate() {
        let entries: Cow<[i64]> = match &column.entries {
            Wholes::Words(words) => words.into(),
            Wholes::Long(long) => {
                long.iter().map(|entry| i64::from(prime.residue(entry))).collect()
            }
        };
        let scale = prime.residue(&column.scale);
        let reduced = elimination.next_column(scale, &entries);
        if t < rank {
            elimination.pivot(scale, &reduced)?;
        } else if reduced.iter().fold(0, |any, entry| any | entry) != 0 {
            return Some(false);
        }
    }
    Some(true)
}

/// Checks that the `rest` of the rows add no rank to a positive definite `block`.
///
/// With the denominators of each column cleared, a minor that borders the block by one row and one
/// column is an integer, and at most the product of the lengths of its columns (Hadamard).
/// Premise: each vanishes modulo primes whose product passes that bound. Conclusion: each is zero,
/// so the Schur complement is. A prime that divides a pivot shows nothing, and is passed over.
pub(super) fn check(
    form: &Form,
    block: &[usize],
    rest: &[usize],
) -> Result<Option<String>, Rejection> {
    if rest.is_empty() {
        return Ok(None);
    }
    // In descending order, a column of the rest is a stored row.
    let rows: Vec<usize> = block.iter().chain(rest.iter().rev()).copied().collect();
    let (order, rank) = (rows.len(), block.len());
    let column = |t| Column::new(form, &rows, rank, t);
    let columns: Vec<Column> = work::parallel(column, |each| {
        (0..order).into_par_iter().map(each).collect::<Result<_, _>>()
    })?;
    let widest = columns[rank..].iter().map(|column| column.norm_bits).max().unwrap_or(0);
    let bound = columns[..rank].iter().map(|column| column.norm_bits).sum::<u64>() + widest;
    let sizes = columns.iter().map(|column| u128::from(column.norm_bits)).sum::<u128>();
    let per_prime = (order as u128) * (order as u128 * (rank as u128 + 512) + sizes * 4) / 4;
    Limit::Minors.require(per_prime * u128::from(bound / 48) <= MAX_WORK)?;

    // The product of the primes must reach 2^(bound/2): count in quarters of a bit.
    let quarters = |prime: &Prime| u64::from(u128::from(prime.get()).pow(4).ilog2());
    let (mut primes, mut reached, mut count) = (Prime::descending(rank), 0, 0);
    while reached < 2 * bound {
        let (mut batch, mut planned) = (Vec::new(), reached);
        while planned < 2 * bound {
            work::spend(PRIME_STEPS);
            let prime = primes.next().ok_or(Limit::Minors)?;
            planned += quarters(&prime);
            batch.push(prime);
        }
        let gain = |prime: &Prime| match vanishes(&columns, rank, *prime) {
            Some(false) => Err(reject!("the rank is greater than {rank}")),
            shown => Ok(shown.map(|_| quarters(prime))),
        };
        let gains: Result<Vec<_>, _> =
            work::parallel(gain, |gain| batch.par_iter().map(gain).collect());
        for gained in gains?.iter().flatten() {
            (reached, count) = (reached + gained, count + 1);
        }
    }
    let rows = match rest.len() {
        1 => "The other row adds".into(),
        count => format!("The other {count} rows add"),
    };
    let primes = match count {
        1 => "a prime that".into(),
        count => format!("{count} primes, whose product"),
    };
    Ok(Some(format!(
        "{rows} no rank: with denominators cleared, the minors that border the block vanish modulo \
         {primes} passes Hadamard's bound on their size."
    )))
}
