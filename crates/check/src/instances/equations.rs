//! Equations on listed cases. The checker works them out, and finds the verdict itself.

use exact::rational::integer;

use super::{InstanceStatement, Table, steps::at_index, table::evaluator};
use crate::evaluate::Value;
use crate::spectrum::{self, DELSARTE, Spectrum};
use crate::{Account, Expr, Operator, Property, Rejection, Verdict, reject, require};

fn refuted(step: String) -> Account {
    Account::new(Verdict::Refuted, vec![step])
}

/// A proof, unless the equation stayed in doubt somewhere.
fn proved(doubt: Option<String>, steps: Vec<String>) -> Result<Account, Rejection> {
    match doubt {
        Some(place) => Err(reject!("{place}, equality is not shown at this precision").imprecise()),
        None => Ok(Account::new(Verdict::Proved, steps)),
    }
}

impl InstanceStatement {
    /// Each side equals the next at every pair of points. Enclosures can only refute that.
    pub(super) fn identity(&self, sides: &[Expr], tables: &[Table]) -> Result<Account, Rejection> {
        require!(sides.len() >= 2, "an identity needs two sides");
        let (mut doubt, mut steps) = (None, Vec::new());
        let pairs: usize = tables.iter().map(|table| table.order().pow(2)).sum();
        for [left, right] in sides.array_windows() {
            let gap = Expr::binary(Operator::Sub, self.expand(left), self.expand(right));
            for table in tables {
                for (class, gap) in table.values(&gap)?.iter().enumerate() {
                    match gap.is_zero() {
                        Some(true) => {}
                        None => _ = doubt.get_or_insert_with(|| table.place(class)),
                        Some(false) => {
                            let value = |side| {
                                Ok::<_, Rejection>(
                                    table.values(&self.expand(side))?.swap_remove(class),
                                )
                            };
                            let (place, ours, theirs) =
                                (table.place(class), value(left)?, value(right)?);
                            return Ok(refuted(format!(
                                "The sides differ {place}:\n{left} is {ours}, but {right} is {theirs}."
                            )));
                        }
                    }
                }
            }
            steps.push(format!(
                "{left} equals {right} exactly, at all {pairs} pairs of points of the cases."
            ));
        }
        proved(doubt, steps)
    }

    /// At every x, the sum of the formula over all y is the total, a formula without y.
    pub(super) fn row_sums(
        &self,
        formula: &Expr,
        total: &Expr,
        tables: &[Table],
        bits: u32,
    ) -> Result<Account, Rejection> {
        let (formula, whole, mut doubt) = (self.expand(formula), self.expand(total), None);
        require!(!whole.any(&|part| matches!(part, Expr::Y | Expr::R)), "the total depends on y");
        for table in tables {
            let (values, totals) = (table.values(&formula)?, table.values(&whole)?);
            for i in 0..table.order() {
                let place = || format!("on {}, in row {}", table.case, i + 1);
                let mut counts = std::collections::BTreeMap::new();
                (0..table.order()).for_each(|j| *counts.entry(table.class(i, j)).or_insert(0) += 1);
                let sum =
                    counts.into_iter().try_fold(Value::from(integer(0)), |sum, (class, count)| {
                        sum.add(&values[class].mul(&integer(count).into(), bits)?, bits)
                    });
                let sum = sum.map_err(|why| reject!("{}, {why}", place()).after(why))?;
                let wanted = &totals[table.class(i, i)];
                match sum.sub(wanted, bits).ok().and_then(|gap| gap.is_zero()) {
                    Some(true) => {}
                    None => _ = doubt.get_or_insert_with(place),
                    Some(false) => {
                        return Ok(refuted(format!(
                            "The sum is {sum}, not {wanted}, {}.",
                            place()
                        )));
                    }
                }
            }
        }
        let rows: usize = tables.iter().map(Table::order).sum();
        proved(
            doubt,
            vec![format!("Each of the {rows} rows of the cases sums to {total} exactly.")],
        )
    }

    /// The Krawtchouk eigenvalue θ_k of a kernel of the Hamming distance is the formula in `k`.
    pub(super) fn eigenvalues(
        &self,
        formula: &Expr,
        eigenvalue: &Expr,
        bits: u32,
    ) -> Result<Account, Rejection> {
        require!(
            self.cases.points.is_empty(),
            "a spectrum is of a whole cube, not of listed points"
        );
        let (formula, of_k, mut last) =
            (self.expand(formula), self.expand(eigenvalue), String::new());
        require!(!of_k.has_points(), "an eigenvalue depends on the points");
        let cases = self.cases.list()?;
        for case in &cases {
            let (n, levels) = (case.domain.least_coordinates(), spectrum::levels(&case.domain)?);
            spectrum::limit(cases.len(), n, levels, 4 * u64::from(bits))?;
            for each in [&formula, &of_k] {
                spectrum::afford(
                    &case.statement(each, Property::Psd),
                    bits,
                    (n + 1) * cases.len(),
                )?;
            }
            let evaluator = evaluator(case, bits)?;
            let found =
                Spectrum::of(&spectrum::profile(&formula, &evaluator, n, levels)?, levels, bits)?;
            let of_k = of_k.replace(&|part| (*part == Expr::Dim).then(|| Expr::Number(integer(n))));
            for k in 0..=n {
                let stated = evaluator.at(&at_index(&of_k, "k", k), &[], &[]);
                let stated =
                    stated.map_err(|why| reject!("on {case}, for k = {k}, {why}").after(why))?;
                let equal = stated.as_rational().and_then(|value| found.equals(k, value));
                if !equal.ok_or_else(|| {
                    reject!("on {case}, theta_{k} is not rational at this precision").imprecise()
                })? {
                    let line = found.describe(k, levels);
                    let mut account =
                        refuted(format!("On {case}: {line}. The formula gives {stated}."));
                    account.cites.insert(DELSARTE);
                    return Ok(account);
                }
            }
            let lines: Vec<_> = spectrum::shown(n).map(|k| found.describe(k, levels)).collect();
            last = format!("For example, on {case}:\n{}", lines.join("\n"));
        }
        let first = format!(
            "The kernel depends only on the Hamming distance, so its eigenvalues are the Krawtchouk \
             transform of its values. In every case ({} in all), each theta_k equals {eigenvalue} \
             exactly.",
            cases.len()
        );
        let mut account = Account::new(Verdict::Proved, vec![first, last]);
        account.cites.insert(DELSARTE);
        Ok(account)
    }
}
