//! Gram matrices, exact or enclosed, and the proofs that they have a property.

use exact::ball::{Ball, ComplexBall};
use exact::matrix::{Entries, Entry, Matrix};
use exact::work;
use serde::{Deserialize, Serialize};

use super::Table;
use crate::evaluate::{Real, Value};
use crate::matrix::{BallMatrix, Factor, MatrixEvidence, MatrixStatement};
use crate::term::Context;
use crate::{Account, Expr, Property, Rejection, Verdict, reject, require};

/// A matrix that a proof on listed cases still has to settle.
pub struct Obligation {
    /// Which matrix it is, such as "the Gram matrix on {0,1}^2".
    pub name: String,
    pub goal: Goal,
}

/// What is to be shown of a matrix.
pub enum Goal {
    /// This statement must be proved.
    Exact(MatrixStatement),
    /// This matrix must be strictly positive definite.
    Enclosed(BallMatrix),
}

/// What settles a [`Goal`] of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MatrixProof {
    Exact(MatrixEvidence),
    Enclosed(Factor),
}

impl Goal {
    /// Checks the proof, and gives the steps of an exact one.
    pub(super) fn check(&self, proof: &MatrixProof) -> Result<Vec<String>, Rejection> {
        match (self, proof) {
            (Self::Exact(statement), MatrixProof::Exact(evidence)) => {
                let account = statement.check(evidence)?;
                require!(account.verdict == Verdict::Proved, "it is refuted");
                Ok(account.steps)
            }
            (Self::Enclosed(matrix), MatrixProof::Enclosed(factor)) => {
                factor.check(matrix).map(|()| Vec::new())
            }
            _ => Err(reject!("the proof is for another kind of matrix")),
        }
    }
}

/// Whether `a` is known to be the conjugate of `b`.
fn are_conjugate(a: &Value, b: &Value, bits: u32) -> bool {
    a.sub(&b.conj(), bits).is_ok_and(|gap| gap.is_zero() == Some(true))
}

impl Table {
    /// The obligation that gives the Gram matrix of the formula the property.
    ///
    /// Side condition: the matrix is Hermitian. Enclosures cannot show that of two irrational
    /// entries, so they must be real and of one class, or the formula Hermitian by its normal form.
    pub(super) fn gram(
        &self,
        formula: &Expr,
        property: Property,
        bits: u32,
    ) -> Result<Obligation, Rejection> {
        let values = self.values(formula)?;
        let mirrored = |a: usize, b: usize| {
            (a == b && values[a].as_real().is_some()) || are_conjugate(&values[a], &values[b], bits)
        };
        if let Some((i, j)) = self.asymmetry(mirrored) {
            let place = self.place(self.class(i, j));
            require!(
                self.is_hermitian(formula),
                "{place}, K(y,x) is not shown to be the conjugate"
            );
        }
        let goal = match self.exact_matrix(&values) {
            Some(matrix) => Goal::Exact(MatrixStatement::new(matrix, property)),
            None => Goal::Enclosed(self.enclosed_form(&values, property, bits)?),
        };
        Ok(Obligation { name: format!("the Gram matrix on {}", self.case), goal })
    }

    fn is_hermitian(&self, formula: &Expr) -> bool {
        let statement = self.case.statement(formula, Property::Psd);
        let context = Context::new(&statement.domain, &statement.bindings);
        let mirrored = formula.replace(&|part| match part {
            Expr::X => Some(Expr::Y),
            Expr::Y => Some(Expr::X),
            _ => None,
        });
        let conjugate = context.term(&mirrored).and_then(|term| context.conjugate(&term));
        matches!((context.term(formula), conjugate), (Ok(a), Ok(b)) if context.equal(&a, &b))
    }

    /// The Hermitian matrix with these values in its lower triangle, if they are all rational.
    pub fn exact_matrix(&self, values: &[Value]) -> Option<Matrix> {
        let part = |of: fn(&Value) -> Real| {
            let entry = |value| of(value).as_rational().cloned().map(Entry::from);
            let entries: Vec<Entry> = values.iter().map(entry).collect::<Option<_>>()?;
            let pairs = (0..self.order()).flat_map(|i| (0..=i).map(move |j| self.class(i, j)));
            let all = pairs.map(|class| entries[class].clone());
            Some(Entries::Rationals(all.inspect(|entry| work::keep(entry.long_bits())).collect()))
        };
        Matrix::new(part(|value| value.re.clone())?, Some(part(Value::imaginary)?)).ok()
    }

    /// A real symmetric matrix whose definiteness gives a Hermitian one the property.
    ///
    /// For `cnd` the entries are negated, and for `infdiv` their logarithms are taken (Schoenberg).
    /// For these and `cpd` the form is restricted to the vectors e_i − e_0, which span those that sum
    /// to 0. A complex A + iB becomes [[A, −B], [B, A]], with the rows of the two halves interleaved.
    pub fn enclosed_form(
        &self,
        values: &[Value],
        property: Property,
        bits: u32,
    ) -> Result<BallMatrix, Rejection> {
        let enclose = |value: &Value| match property {
            Property::Cnd => Ok(-value.ball(bits)),
            Property::Infdiv => {
                let log = value.as_real().and_then(|real| real.ball(bits).log().ok());
                let log = log.ok_or_else(|| {
                    reject!("an entry is not positive at this precision").imprecise()
                })?;
                Ok(ComplexBall { re: log, im: Ball::from(0) })
            }
            _ => Ok::<_, Rejection>(value.ball(bits)),
        };
        let balls: Vec<ComplexBall> = values.iter().map(enclose).collect::<Result<_, _>>()?;
        let centred = usize::from(!matches!(property, Property::Psd | Property::Pd));
        let parts = if balls.iter().all(|ball| ball.im.is_zero()) { 1 } else { 2 };
        let entry = |row: usize, column: usize| {
            let part = |i: usize, j: usize| match (
                &balls[self.class(i, j)],
                row % parts,
                column % parts,
            ) {
                (ball, 1, 0) => ball.im.clone(),
                (ball, 0, 1) => -&ball.im,
                (ball, ..) => ball.re.clone(),
            };
            let (i, j) = (row / parts + centred, column / parts + centred);
            if centred == 0 {
                part(i, j)
            } else {
                part(i, j) - part(i, 0) - part(0, j) + part(0, 0)
            }
        };
        Ok(BallMatrix::new((self.order() - centred) * parts, entry))
    }
}

/// The account of one Gram matrix for each table.
pub(super) fn account(tables: &[Table], obligations: &[Obligation], property: Property) -> Account {
    let enclosed = obligations.iter().filter(|each| matches!(each.goal, Goal::Enclosed(_))).count();
    let mut orders: Vec<_> = tables.iter().map(Table::order).collect();
    orders.dedup();
    let (count, exact, words) = (tables.len(), tables.len() - enclosed, property.in_words());
    let orders = super::cases::listed(orders);
    let mut steps = vec![match count {
        1 => format!("The Gram matrix is Hermitian, of order {orders}."),
        _ => format!("The cases give {count} Hermitian Gram matrices, of order {orders}."),
    }];
    let subject = |part: usize, entries: &str| match count {
        1 => format!("It has {entries} entries, and is {words}"),
        _ => format!("Those with {entries} entries ({part} of {count}) are {words}"),
    };
    if exact > 0 {
        steps.push(format!("{}, by an exact certificate.", subject(exact, "rational")));
    }
    if enclosed > 0 {
        let form = match property {
            Property::Psd | Property::Pd => "the matrix",
            Property::Cnd => "minus the form on vectors that sum to 0",
            Property::Infdiv => "the form of their logarithms on vectors that sum to 0",
            _ => "the form on vectors that sum to 0",
        };
        steps.push(format!(
            "{}: the entries are enclosed, and {form} is L*L^T, for a factor L in the certificate, \
             plus a strictly diagonally dominant rest.",
            subject(enclosed, "irrational")
        ));
    }
    let mut account = Account::new(Verdict::Proved, steps);
    account.cites.extend((property == Property::Infdiv).then_some(crate::spectrum::SCHOENBERG));
    account
}
