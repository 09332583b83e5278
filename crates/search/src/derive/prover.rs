//! The state of a search, and the loop that tries each strategy on a goal.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};

use check::{
    Expr, KernelStatement, Property,
    derive::{Derivation, Rule, Step},
    term::{Atom, Context, Obstacle, Term, Uses},
};
use exact::{Number, rational::integer};

use super::screen::Screen;

/// How deep goals may nest, and how many may be tried. Counting goals, and not time, makes the
/// outcome the same on every machine.
const MAX_DEPTH: usize = 48;
const MAX_GOALS: usize = 3_000;

/// The search is run with each of these allowances of guesses on a path from the formula, so that
/// a short proof is found before a long blind alley is explored.
const ALLOWANCES: [usize; 6] = [1, 2, 3, 5, 8, 12];

/// The index of a step that the checker accepted.
pub type Id = usize;

/// The class that a kernel is to be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Cpd,
    Psd,
    Infdiv,
    Pd,
}

impl Goal {
    pub fn property(self) -> Property {
        match self {
            Self::Cpd => Property::Cpd,
            Self::Psd => Property::Psd,
            Self::Infdiv => Property::Infdiv,
            Self::Pd => Property::Pd,
        }
    }

    /// What to ask of the parts of a kernel. The rules note strictness by themselves.
    pub fn of_parts(self) -> Self {
        if self == Self::Pd { Self::Psd } else { self }
    }
}

/// Proposes a step whose kernel may be the term. The caller checks that it is.
type Strategy = fn(&mut Prover, Goal, &Term) -> Option<Id>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Proved(Id),
    /// It failed with this allowance. A goal that is being tried counts too, which cuts cycles.
    Failed(usize),
}

pub struct Prover {
    derivation: Derivation,
    screen: Screen,
    steps: Vec<Step>,
    pub(super) settled: BTreeMap<(Goal, Term), Outcome>,
    tried: usize,
    bounded: BTreeSet<Term>,
    depth: usize,
    allowance: usize,
    /// How many derivatives the current goal is below the formula.
    pub(super) derivatives: usize,
    pub(super) wants_strict: bool,
    deadline: Instant,
}

/// Whether a term ties the two points together, and so is more than a function of one of them.
pub fn is_mixed(term: &Term) -> bool {
    (term.uses(Uses::X) && term.uses(Uses::Y)) || term.uses(Uses::VARIABLES)
}

impl Prover {
    pub fn new(statement: &KernelStatement, deadline: Instant) -> Self {
        Self {
            derivation: Derivation::new(statement),
            screen: Screen::new(statement),
            steps: Vec::new(),
            settled: BTreeMap::new(),
            bounded: BTreeSet::new(),
            depth: 0,
            derivatives: 0,
            tried: 0,
            allowance: ALLOWANCES[3],
            wants_strict: statement.property == Property::Pd,
            deadline,
        }
    }

    /// The strategies for a goal, from those that follow the formula's own shape to those that
    /// rearrange it.
    fn strategies(goal: Goal) -> &'static [Strategy] {
        match goal {
            Goal::Cpd => &[
                Self::additive_part,
                Self::weighted,
                Self::cnd_power,
                Self::radial_as_a_whole,
                Self::summands,
                Self::merged_sums,
                Self::markov,
                Self::psd,
                Self::finite_rank,
                Self::integrate,
                Self::profile,
                Self::radial,
                Self::cumulant,
                Self::reflection,
                Self::less_its_edges,
                Self::green,
                Self::respelled,
            ],
            Goal::Psd | Goal::Pd => &[
                Self::separable,
                Self::categorical,
                Self::weighted,
                Self::known_profile,
                Self::single_power,
                Self::radial_as_a_whole,
                Self::merged_products,
                Self::factors,
                Self::summands,
                Self::merged_sums,
                Self::finite_rank,
                Self::markov,
                Self::half_integer_matern,
                Self::integrate,
                Self::quotient,
                Self::profile,
                Self::radial,
                Self::gneiting,
                Self::reflection,
                Self::contrast,
                Self::bernoulli,
                Self::centred,
                Self::exponential_series,
                Self::respelled,
            ],
            Goal::Infdiv => &[
                Self::separable,
                Self::categorical,
                Self::weighted,
                Self::known_profile,
                Self::single_power,
                Self::merged_products,
                Self::factors,
                Self::markov,
                Self::half_integer_matern,
                Self::profile,
                Self::exponential,
                Self::respelled,
            ],
        }
    }

    /// Proves the formula's term, with ever more guesses.
    pub fn search(&mut self, goal: Goal, term: &Term) -> Option<Id> {
        ALLOWANCES.into_iter().find_map(|allowance| {
            self.allowance = allowance;
            self.prove(goal, term)
        })
    }

    /// Proves a goal that is not simply a part of the current one, at the cost of a guess.
    pub fn guess(&mut self, goal: Goal, term: &Term) -> Option<Id> {
        self.allowance = self.allowance.checked_sub(1)?;
        let id = self.prove(goal, term);
        self.allowance += 1;
        id
    }

    pub(super) fn may_guess(&self) -> bool {
        self.allowance > 0
    }

    /// A step that gives the term the class, spelt as the term is where the checker allows.
    pub fn prove(&mut self, goal: Goal, term: &Term) -> Option<Id> {
        let key = (goal, term.clone());
        let is_new = match self.settled.get(&key) {
            Some(&Outcome::Proved(id)) => return Some(id),
            Some(&Outcome::Failed(allowance)) if allowance >= self.allowance => return None,
            known => known.is_none(),
        };
        if self.depth >= MAX_DEPTH || self.is_spent() {
            return None;
        }
        self.context().refuel();
        if is_new && !term.is_constant() && self.screen.rejects(self.context(), goal, term) {
            self.settled.insert(key, Outcome::Failed(usize::MAX));
            return None;
        }
        self.settled.insert(key.clone(), Outcome::Failed(self.allowance));
        (self.depth, self.tried) = (self.depth + 1, self.tried + 1);
        let found = Self::strategies(goal).iter().find_map(|strategy| {
            self.context().refuel();
            let id = if self.is_spent() { None } else { strategy(self, goal, term) };
            self.settle(id?, goal, term)
        });
        self.depth -= 1;
        self.settled.insert(key, Outcome::Proved(found?));
        found
    }

    fn is_spent(&self) -> bool {
        self.tried >= MAX_GOALS || Instant::now() >= self.deadline
    }

    /// The step, rewritten to the term, if it gives the term the class.
    pub fn settle(&mut self, id: Id, goal: Goal, term: &Term) -> Option<Id> {
        let judgement = &self.derivation.judgements()[id];
        if !judgement.class.implies(goal.property()) {
            return None;
        } else if judgement.kernel == *term {
            return Some(id);
        }
        self.context().refuel();
        let equal = self.context().equal(&judgement.kernel, term);
        equal.then(|| self.step(Rule::Rewrite(self.formula(term)), &[id]).unwrap_or(id))
    }

    /// Offers the checker a step.
    pub fn step(&mut self, rule: Rule, from: &[Id]) -> Option<Id> {
        let step = Step { rule, from: from.to_vec() };
        let id = self.with_bounds(|prover| prover.derivation.apply(&step)).ok()?;
        self.steps.push(step);
        Some(id)
    }

    /// The term of a formula, after proving the bounds that show it to be defined.
    pub fn read(&mut self, formula: &Expr) -> Result<Term, Obstacle> {
        self.with_bounds(|prover| {
            prover.context().refuel();
            prover.context().term(formula)
        })
    }

    fn with_bounds<T>(
        &mut self,
        attempt: impl Fn(&mut Self) -> Result<T, Obstacle>,
    ) -> Result<T, Obstacle> {
        loop {
            match attempt(self) {
                Err(Obstacle { unbounded: Some(term), .. }) if self.bound(&term) => {}
                outcome => return outcome,
            }
        }
    }

    /// Bounds a term that is CND, or PSD but for a constant, by its diagonal. Says if it did.
    fn bound(&mut self, term: &Term) -> bool {
        if !is_mixed(term) || term.uses(Uses::VARIABLES) || !self.bounded.insert(term.clone()) {
            return false;
        }
        let shift = term.rational_part();
        let varying = term - &shift.clone().into();
        let mut learned = false;
        let attempts =
            [(Goal::Cpd, -term, vec![integer(0)]), (Goal::Psd, varying, vec![shift, integer(1)])];
        for (goal, kernel, bounds) in attempts {
            let Some(id) = self.prove(goal, &kernel) else { continue };
            let diagonal = self.context().diagonal(&kernel).map(|d| self.context().range(&d));
            let evident = diagonal.ok().and_then(|range| range.high).map(|end| end.at);
            let mut bounds: Vec<_> = bounds.into_iter().chain(evident).collect();
            bounds.sort();
            learned |=
                bounds.into_iter().any(|c| self.step(Rule::Bound(Number(c)), &[id]).is_some());
        }
        // A product is bounded through its factors, and a function through its arguments.
        let parts = term.factors().1.into_keys().flat_map(|atom| match atom {
            Atom::Call(_, ref arguments) => [vec![atom.clone().into()], arguments.clone()].concat(),
            _ => vec![atom.into()],
        });
        learned
            || parts
                .filter(|part| part != term)
                .any(|part| self.bound(&part) || self.bound(&-&part))
    }

    pub fn context(&self) -> &Context {
        self.derivation.context()
    }

    pub fn formula(&self, term: &Term) -> Expr {
        self.context().formula(term)
    }

    /// The kernel of a step.
    pub fn kernel(&self, id: Id) -> Term {
        self.derivation.judgements()[id].kernel.clone()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
