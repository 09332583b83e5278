//! Settles statements about listed cases: finds a precision, and a proof or a witness for each matrix.

use check::Weight;
use check::counterexample::{Counterexample, Points, Witness};
use check::evaluate::Value;
use check::instances::{
    Assertion, Goal, InstanceEvidence, InstanceStatement, MatrixProof, Obligation, Table,
};
use check::matrix::{Limit, MatrixStatement};
use check::{Certificate, Evidence, Property, Rejection, Statement, Theorem, Verdict, reject};
use exact::{Number, rational::ratio, work::Budget};
use num_bigint::BigInt;

use crate::matrix;

const PRECISIONS: [u32; 4] = [128, 512, 2048, 8192];

/// The theorem, or what stood in its way at the first precision that failed for another reason
/// than too few bits.
pub fn decide(statement: &InstanceStatement) -> Result<Theorem, Rejection> {
    statement.validate(PRECISIONS[0])?;
    let mut obstacle = reject!("no certificate was found");
    for precision in PRECISIONS.into_iter().take_while(|&bits| statement.validate(bits).is_ok()) {
        obstacle = match work_out(statement, precision) {
            Ok(theorem) => return Ok(theorem),
            Err(why) if Limit::behind(&why).is_some() => return Err(why),
            Err(why) => why,
        };
        if let Some(theorem) = refute_gram(statement, precision) {
            return Ok(theorem);
        }
        if !obstacle.is_imprecise() {
            break;
        }
    }
    Err(obstacle)
}

fn check(statement: &InstanceStatement, evidence: InstanceEvidence) -> Result<Theorem, Rejection> {
    let statement = Statement::Instances(statement.clone());
    Theorem::check(Certificate { statement, evidence: Evidence::Instances(evidence) })
}

fn work_out(statement: &InstanceStatement, precision: u32) -> Result<Theorem, Rejection> {
    // The proofs of large matrices will add to the checker's budget, so this is more than its least.
    let worked = Budget::for_checking(0).times(2).run(|| statement.work(precision));
    let (_, obligations) = worked.map_err(Limit::Budget)??;
    let matrices = obligations.iter().map(prove).collect::<Result<_, _>>()?;
    check(statement, InstanceEvidence::Worked { precision, matrices })
}

fn prove(Obligation { name, goal }: &Obligation) -> Result<MatrixProof, Rejection> {
    let exact = match goal {
        Goal::Exact(exact) => exact,
        Goal::Enclosed(balls) => {
            let why = "has irrational entries and may be singular, which no precision settles";
            let factor = matrix::factor(balls).ok_or_else(|| reject!("{name} {why}").imprecise());
            return factor.map(MatrixProof::Enclosed);
        }
    };
    let theorem = matrix::decide(exact).ok_or_else(|| reject!("{name} is undecided"))?;
    match (theorem.verdict(), &theorem.certificate().evidence) {
        (Verdict::Proved, Evidence::Matrix(proof)) => Ok(MatrixProof::Exact(proof.clone())),
        _ => Err(reject!("{name} is not {}", exact.property.in_words())),
    }
}

fn refute_gram(statement: &InstanceStatement, precision: u32) -> Option<Theorem> {
    let Assertion::Gram { formula, property } = &statement.assertion else { return None };
    let formula = statement.expand(formula);
    statement.tables(precision).ok()?.iter().enumerate().find_map(|(case, table)| {
        let values = table.values(&formula).ok()?;
        let gram = Gram { table, values, property: *property, precision };
        let accepted = |(witness, power)| {
            let counterexample =
                Counterexample { parameters: Default::default(), power, precision, witness };
            check(statement, InstanceEvidence::Counterexample { case, counterexample }).ok()
        };
        match gram.bad_pair() {
            Some(witness) => accepted((witness, None)),
            None => gram.weighted_points().into_iter().find_map(accepted),
        }
    })
}

/// The Gram matrix of one case.
struct Gram<'a> {
    table: &'a Table,
    values: Vec<Value>,
    property: Property,
    precision: u32,
}

impl Gram<'_> {
    /// Two points at which the kernel is not Hermitian, or is negative and so not `infdiv`.
    fn bad_pair(&self) -> Option<Witness> {
        let Self { table, values, .. } = self;
        let pair = |(i, j)| [table.point(j), table.point(i)];
        let may_mirror = |a: usize, b: usize| {
            values[a]
                .sub(&values[b].conj(), self.precision)
                .map_or(true, |gap| gap.is_zero() != Some(false))
        };
        let may_be_allowed = |a: usize, _| {
            let Value { re, .. } = &values[a];
            self.property != Property::Infdiv
                || (re.sign().is_none_or(|s| s.is_ge())
                    && values[a].imaginary().sign().is_none_or(|s| s.is_eq()))
        };
        let asymmetry = table.asymmetry(may_mirror).map(pair).map(Witness::Asymmetry);
        asymmetry.or_else(|| table.asymmetry(may_be_allowed).map(pair).map(Witness::Negative))
    }

    /// Weights at which the form has the wrong sign, with each power that may show it.
    fn weighted_points(&self) -> Vec<(Witness, Option<Number>)> {
        let listed = |weighted: Vec<(usize, Weight)>| {
            let weighted = weighted.into_iter().filter(|(_, weight)| *weight != Weight::default());
            let (points, weights) =
                weighted.map(|(row, weight)| (self.table.point(row), weight)).unzip();
            Witness::Points(Points { points, weights })
        };
        if let Some(matrix) = self.table.exact_matrix(&self.values) {
            let theorem = matrix::decide(&MatrixStatement::new(matrix, self.property));
            let Some(Evidence::Matrix(evidence)) =
                theorem.as_ref().map(|t| &t.certificate().evidence)
            else {
                return Vec::new();
            };
            let found = evidence.witness().cloned().into_iter();
            return found
                .map(|w| (listed(w.rows.into_iter().zip(w.weights).collect()), w.power))
                .collect();
        }
        let Some(witness) = self.enclosed_direction().map(listed) else { return Vec::new() };
        match self.property {
            // The logarithm has a negative form, and so has every small enough power.
            Property::Infdiv => {
                (0..60).map(|k| (witness.clone(), Some(ratio(1, 1_u64 << k).into()))).collect()
            }
            _ => vec![(witness, None)],
        }
    }

    /// A negative direction of the checker's real form, as a weight for each point.
    fn enclosed_direction(&self) -> Option<Vec<(usize, Weight)>> {
        use check::matrix::Enclosed;
        let form = self.table.enclosed_form(&self.values, self.property, self.precision).ok()?;
        let centred = usize::from(!matches!(self.property, Property::Psd | Property::Pd));
        let parts = form.order().checked_div(self.table.order() - centred)?;
        let mut weights = vec![[BigInt::ZERO; 2]; self.table.order()];
        for (row, weight) in matrix::negative_direction(&form)? {
            if centred == 1 {
                weights[0][row % parts] -= &weight;
            }
            weights[row / parts + centred][row % parts] += weight;
        }
        Some(weights.into_iter().map(|[re, im]| Weight { re, im }).enumerate().collect())
    }
}
