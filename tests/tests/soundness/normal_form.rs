//! Whatever the normal form says of a random formula holds at random points.

use std::cmp::Ordering;

use check::evaluate::{Failure, Real, Value};
use check::term::{Atom, Context, Side, Term, Uses, Variable};
use check::{Expr, KernelStatement};
use exact::rational::{integer, ratio};
use exact::{End, Interval, Rational};
use fastrand::Rng;

use crate::formulas::{LEAVES, combine, mutate, parse};
use crate::generators;
use crate::setting::{BITS, Sample, number_in, random_statement};

/// One formula at one pair of points.
struct Probe<'a> {
    context: &'a Context,
    statement: &'a KernelStatement,
    formula: &'a Expr,
    sample: Sample,
    pair: (usize, usize),
    variables: [Rational; 3],
}

fn may_equal(a: &Value, b: &Value) -> bool {
    !a.sub(b, BITS).is_ok_and(|gap| gap.is_zero() == Some(false))
}

fn may_lie_in(value: &Real, interval: &Interval) -> bool {
    let is_past = |end: &Option<End>, wrong: Ordering| {
        end.as_ref().is_some_and(|end| {
            let sign = value.add(&Real::Rational(-&end.at), BITS).ok().and_then(|gap| gap.sign());
            sign == Some(wrong) || (sign == Some(Ordering::Equal) && !end.closed)
        })
    };
    !is_past(&interval.low, Ordering::Less) && !is_past(&interval.high, Ordering::Greater)
}

impl Probe<'_> {
    fn require(&self, holds: bool, claim: impl FnOnce() -> String) {
        let Self { formula, statement, sample, pair, variables, .. } = self;
        assert!(
            holds,
            "{formula}: wrongly, {}\nin: {statement}\nat {pair:?} of {}, with t, s, z = {:?}",
            claim(),
            sample.describe(),
            variables.each_ref().map(Rational::to_string)
        );
    }

    /// The value of something that must be defined, if the precision reaches.
    fn value(&self, formula: &Expr) -> Option<Value> {
        let value = self.sample.at(formula, self.pair, &self.variables);
        self.require(value != Err(Failure::Undefined), || format!("{formula} is defined"));
        value.ok()
    }

    /// Requires the term to have the value, and its range to hold it.
    fn agrees(&self, what: &str, term: &Term, value: &Value) {
        let (formula, range) = (self.context.formula(term), self.context.range(term));
        let same = self.value(&formula).is_none_or(|own| may_equal(&own, value));
        self.require(same, || format!("its {what} is {formula}, and its value {value}"));
        self.require(may_lie_in(&value.re, &range), || format!("{formula} lies in {range}"));
        let is_real = value.imaginary().sign().is_none_or(Ordering::is_eq);
        self.require(is_real || !term.is_real(), || format!("{formula} is real"));
    }

    fn check_forms(&self, term: &Term, value: &Value) {
        let context = self.context;
        self.agrees("term", term, value);
        let others = [
            ("expansion", context.expand(term).ok(), value),
            ("unrolled form", context.unroll(term), value),
            ("reread form", context.term(&context.formula(term)).ok(), value),
            ("conjugate", context.conjugate(term).ok(), &value.conj()),
            ("coordinate", context.at_coordinate(term, self.sample.coordinate).ok(), value),
            ("diagonal", context.diagonal(term).ok().filter(|_| self.pair.0 == self.pair.1), value),
        ];
        for (what, other, value) in others {
            other.inspect(|other| self.agrees(what, other, value));
        }
        if let Ok((top, bottom)) = context.as_fraction(term)
            && let Some(below) = self.value(&context.formula(&bottom))
            && let Ok(product) = value.mul(&below, BITS)
        {
            self.require(below.is_zero() != Some(true), || "its denominator is not 0".into());
            self.agrees("numerator", &top, &product);
        }
        if let Some(atom) = term.branching_atom() {
            let fits = |upper| {
                let Some(case) = context.case(term, atom, upper) else { return true };
                match self.sample.at(&context.formula(&case), self.pair, &self.variables) {
                    Ok(own) => may_equal(&own, value),
                    Err(failure) => failure != Failure::Undefined,
                }
            };
            self.require(fits(true) || fits(false), || "one of its two cases holds".into());
        }
    }

    fn check_signs(&self, rng: &mut Rng, term: &Term, value: &Value) {
        let context = self.context;
        let end = |rng: &mut Rng| Some(End { at: ratio(rng.i32(-2..=2), 2), closed: rng.bool() });
        let halves =
            [Interval { low: end(rng), high: None }, Interval { low: None, high: end(rng) }];
        for half in halves.into_iter().chain([Interval::positive(), Interval::nonnegative()]) {
            let holds = may_lie_in(&value.re, &half) || !context.real_part_within(term, &half);
            self.require(holds, || format!("its real part lies in {half}"));
        }
        let (is_zero, is_fraction) =
            (value.is_zero() == Some(true), value.as_rational().is_some_and(|q| !q.is_integer()));
        self.require(!is_zero || !context.is_nonzero(term), || "it is never 0".into());
        self.require(!is_fraction || !context.is_whole(term), || "it is whole".into());
        if self.pair.0 != self.pair.1 {
            let gap = &context.point(Side::X) - &context.point(Side::Y);
            let range = context.assuming_nonzero(&gap).range(term);
            self.require(may_lie_in(&value.re, &range), || format!("x != y puts it in {range}"));
        }
    }

    /// Compares the derivative with a central difference of step 2^-40.
    fn check_derivative(&self, term: &Term, variable: Variable) {
        let slope = || {
            let derivative = self.context.derivative(term, variable).ok()?;
            let claimed = self.value(&self.context.formula(&derivative))?;
            let [above, below] = [1, -1].map(|sign| {
                let mut variables = self.variables.clone();
                variables[variable as usize] += ratio(sign, 1u64 << 40);
                self.sample.at(self.formula, self.pair, &variables).ok()
            });
            let rise = above?.sub(&below?, BITS).ok()?;
            Some((claimed, rise.mul(&integer(1u64 << 39).into(), BITS).ok()?))
        };
        let Some((claimed, measured)) = slope() else { return };
        let error = claimed.sub(&measured, BITS).unwrap().ball(BITS).norm_squared();
        let size = claimed.ball(BITS).norm_squared().magnitude();
        // Differences are no judge of a function that is very steep.
        let close = !error.is_positive() || error.magnitude() < size.max(0) - 30 || size > 30;
        self.require(close, || format!("its slope in {variable:?} is {claimed}, not {measured}"));
    }

    fn check_equality(&self, rng: &mut Rng, term: &Term, value: &Value) {
        let other = mutate(rng, self.formula);
        if self.statement.validate_formula(&without_variables(&other)).is_ok()
            && let Ok(other_term) = self.context.term(&other)
            && self.value(&other).is_some_and(|other| !may_equal(&other, value))
        {
            self.require(!self.context.equal(term, &other_term), || format!("it equals {other}"));
        }
    }
}

/// The formula with `pi` for t, s and z, which statements do not know.
fn without_variables(formula: &Expr) -> Expr {
    formula.replace(&|part| {
        matches!(part, Expr::Parameter(name) if "tsz".contains(name)).then_some(Expr::Pi)
    })
}

/// Checks all that is said of a formula's term at one random pair of points. Returns whether the
/// precision reached to a value there.
pub fn probe(
    rng: &mut Rng,
    statement: &KernelStatement,
    context: &Context,
    formula: &Expr,
    term: &Term,
) -> bool {
    let sample = Sample::new(rng, statement, 2);
    let pair = (0, if rng.u8(..4) == 0 { 0 } else { sample.points.len() - 1 });
    let variables =
        Variable::ALL.map(|v| number_in(rng, &context.range(&Atom::Variable(v).into())));
    let probe = Probe { context, statement, formula, sample, pair, variables };
    let Some(value) = probe.value(formula) else { return false };
    probe.check_forms(term, &value);
    probe.check_signs(rng, term, &value);
    probe.check_equality(rng, term, &value);
    let moving = Variable::ALL.into_iter().filter(|&v| term.uses(Uses::variable(v)));
    moving.for_each(|variable| probe.check_derivative(term, variable));
    context.refuel();
    true
}

#[test]
fn terms_have_the_values_of_their_formulas() {
    let mut compared = 0;
    for mut rng in generators(16) {
        let statement = random_statement(&mut rng);
        let context = Context::new(&statement.domain, &statement.bindings);
        let is_valid = |formula: &Expr| statement.validate_formula(&without_variables(formula));
        let mut pool = Vec::from_iter(LEAVES.iter().map(|leaf| parse(leaf)));
        pool.retain(|leaf| is_valid(leaf).is_ok() && rng.u8(..3) > 0);
        rng.shuffle(&mut pool);
        for _ in 0..60 {
            let formula = combine(&mut rng, &pool);

            context.refuel();
            let Ok(term) = is_valid(&formula).and_then(|()| Ok(context.term(&formula)?)) else {
                continue;
            };
            for _ in 0..3 {
                compared += usize::from(probe(&mut rng, &statement, &context, &formula, &term));
            }
            // Bessel functions are slow to evaluate, so nothing is built on them.
            let is_slow = |part: &Expr| {
                matches!(part, Expr::Call(check::Function::BesselK | check::Function::Matern, _))
            };
            if formula.size() < 16 && !formula.any(&is_slow) {
                pool.push(formula);
            }
        }
    }
    assert!(compared > 1000, "only {compared} values were compared");
}
