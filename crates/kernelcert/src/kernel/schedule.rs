//! The order in which proofs and counterexamples are looked for: the likely and cheap ones first.

use std::time::{Duration, Instant};

use check::{KernelStatement, Theorem, Verdict};
use search::counterexample::{Search, Stage};

use super::{Answer, nearby};

struct Work<'a> {
    statement: &'a KernelStatement,
    search: Search<'a>,
    answer: Answer,
    deadline: Instant,
    proofs_exhausted: bool,
    report: &'a dyn Fn(&Answer),
}

/// Fills in the answer, and reports it whenever it has grown.
pub fn run(answer: Answer, deadline: Instant, with_nearby: bool, report: &dyn Fn(&Answer)) {
    let statement = &answer.statement.clone();
    let mut work = Work {
        statement,
        search: Search::new(statement),
        answer,
        deadline,
        proofs_exhausted: false,
        report,
    };
    let found = work.settle();
    let mut answer = work.answer;
    answer.theorem = found.or(answer.theorem);
    answer.timed_out = answer.theorem.is_none() && Instant::now() + GRACE >= deadline;
    report(&answer);
    if with_nearby && answer.verdict() == Some(Verdict::Refuted) {
        answer.nearby = nearby::find(&answer, deadline);
        report(&answer);
    }
}

/// How long before the deadline the last search stops, so that its record gets out.
const GRACE: Duration = Duration::from_millis(20);

/// Most proofs are found within this time, while a search that fails can take far longer.
const QUICK_PROOF: Duration = Duration::from_millis(40);
/// A formula of more parts than this gets more time in proportion.
const SHORT_FORMULA: f64 = 50.0;

/// How long points are sought for a kernel that a theorem has refuted already.
const LAST_LOOK: Duration = Duration::from_millis(400);

impl Work<'_> {
    fn settle(&mut self) -> Option<Theorem> {
        let length = self.statement.formula.size() as f64 / SHORT_FORMULA;
        let quick = QUICK_PROOF.mul_f64(length.max(1.0));
        (self.hunt(Stage::Glance, 0.2))
            .or_else(|| self.prove(self.after(0.2).min(Instant::now() + quick)))
            .or_else(|| self.by_theorem(search::spectrum::decide(self.statement), Stage::Small))
            .or_else(|| self.hunt(Stage::Small, 0.3))
            .or_else(|| search::finite::decide(self.statement))
            .or_else(|| self.prove(self.after(0.5)))
            .or_else(|| self.hunt(Stage::Precise, 0.6))
            .or_else(|| {
                self.by_theorem(
                    search::radial::refute(self.statement, self.after(0.5)),
                    Stage::Large,
                )
            })
            .or_else(|| self.hunt(Stage::Large, 0.7))
            .or_else(|| self.hunt(Stage::Lattices, 1.0))
    }

    /// The moment at which this share of the remaining time is spent.
    fn after(&self, share: f64) -> Instant {
        let now = Instant::now();
        now + self.deadline.saturating_duration_since(now + GRACE).mul_f64(share)
    }

    fn hunt(&mut self, stage: Stage, share: f64) -> Option<Theorem> {
        if self.answer.undefined.is_some() && stage > Stage::Precise {
            return None;
        }
        let found = self.search.run(stage, self.after(share));
        self.answer.undefined = self.search.undefined().cloned();
        self.answer.searched = self.search.searched();
        (self.report)(&self.answer);
        found
    }

    /// A spectrum settles the question. Points convince more, so they get a last, short search.
    fn by_theorem(&mut self, found: Option<Theorem>, stage: Stage) -> Option<Theorem> {
        if found.as_ref()?.verdict() == Verdict::Proved {
            return found;
        }
        self.answer.theorem = found;
        (self.report)(&self.answer);
        let deadline = self.after(0.5).min(Instant::now() + LAST_LOOK);
        self.search.run(stage, deadline).or(self.answer.theorem.take())
    }

    fn prove(&mut self, until: Instant) -> Option<Theorem> {
        if self.answer.undefined.is_some() || self.proofs_exhausted {
            return None;
        }
        let result = prove(self.statement, until);
        self.proofs_exhausted = Instant::now() < until;
        result.map_err(|obstacle| self.answer.obstacle = Some(obstacle)).ok()
    }
}

/// A proof, or where the search for one stopped.
pub fn prove(statement: &KernelStatement, deadline: Instant) -> Result<Theorem, String> {
    let evidence = search::derive::prove(statement, deadline).map_err(|stuck| stuck.to_string())?;
    search::offer(statement, evidence)
        .map_err(|rejection| format!("the checker rejected a derivation, at {rejection}"))
}
