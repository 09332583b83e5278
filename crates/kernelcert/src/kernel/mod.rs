//! Is this formula a valid kernel? A proof, a counterexample, or what was tried.
//!
//! ```
//! use kernelcert::{Property, Verdict, kernel};
//!
//! let question = kernel::question("max(0,1-r^2)", "R", Property::Psd, &[] as &[&str])?;
//! let answer = kernel::decide(&question, kernel::Options::default())?;
//! assert_eq!(answer.verdict(), Some(Verdict::Refuted));
//! assert_eq!(answer.to_json()["witness"]["weights"].as_array().unwrap().len(), 3);
//! # Ok::<(), kernelcert::Error>(())
//! ```

mod nearby;
mod render;
mod schedule;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use check::KernelStatement;
use check::counterexample::Counterexample;
use check::{Evidence, Expr, Property, Theorem, Verdict};
pub use nearby::Nearby;
use rayon::ThreadPoolBuilder;
pub use search::counterexample::Undefined;

use crate::{Error, Result};

/// Formulas may be nested 200 deep, and several passes over them recurse.
const STACK: usize = 64 << 20;
/// A timeout beyond this is as good as none, and could overflow the clock.
const LONGEST: Duration = Duration::from_secs(1 << 30);

/// How a question is to be decided.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// When to give up as undecided.
    pub timeout: Duration,
    /// Whether to look for true statements near one that was refuted.
    pub nearby: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10), nearby: true }
    }
}

/// What became of a question. It displays as text for a person.
#[derive(Clone, Debug)]
pub struct Answer {
    pub statement: KernelStatement,
    /// The proof or the refutation; `None` if the question is undecided.
    pub theorem: Option<Theorem>,
    /// After a refutation, related statements that were proved.
    pub nearby: Vec<Nearby>,
    /// A place where the formula has no value, though it was refuted elsewhere.
    pub undefined: Option<Undefined>,
    /// If undecided, where the search for a proof stopped.
    pub obstacle: Option<String>,
    /// If undecided, what was searched for a counterexample.
    pub searched: Vec<String>,
    /// Whether the question is undecided because time ran out.
    pub timed_out: bool,
}

impl Answer {
    /// `None` if the question is undecided.
    pub fn verdict(&self) -> Option<Verdict> {
        self.theorem.as_ref().map(Theorem::verdict)
    }

    /// The points and weights, if the refutation has any.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.theorem.as_ref()?.certificate().evidence {
            Evidence::Counterexample(counterexample) => Some(counterexample),
            _ => None,
        }
    }
}

/// Reads a question. Each binding is like `lambda=3/4` or `lambda in (1/2,1]`.
pub fn question(
    formula: &str,
    domain: &str,
    property: Property,
    bindings: &[impl AsRef<str>],
) -> Result<KernelStatement> {
    let (formula, domain) = (syntax::formula(formula)?, syntax::domain(domain)?);
    let mut statement = KernelStatement { formula, domain, property, bindings: Default::default() };
    for text in bindings {
        let (name, binding) = syntax::binding(text.as_ref())?;
        if statement.bindings.insert(name.clone(), binding).is_some() {
            return Err(Error::Input(format!("`{name}` is bound twice")));
        }
    }
    let is_e = |part: &Expr| matches!(part, Expr::Parameter(name) if name == "e");
    if statement.formula.any(&is_e) && !statement.bindings.contains_key("e") {
        return Err(Error::Input("`e` has no value; write exp(t) for e^t, or bind it".into()));
    }
    statement.validate()?;
    Ok(statement)
}

/// Looks for a proof and for a counterexample, and returns by the timeout.
///
/// A formula that is found to be undefined somewhere, and is not refuted where it is defined, is an
/// error that names the point.
pub fn decide(statement: &KernelStatement, options: Options) -> Result<Answer> {
    statement.validate()?;
    let deadline = Instant::now() + options.timeout.min(LONGEST);
    let mut answer = Answer {
        statement: statement.clone(),
        theorem: None,
        nearby: Vec::new(),
        undefined: None,
        obstacle: None,
        searched: Vec::new(),
        timed_out: true,
    };
    // One step of a search can be long, so the work has a thread of its own, which reports as it
    // goes. If it is left behind at the deadline, it ends after the step that it is in.
    let (sender, reports) = mpsc::channel();
    let start = answer.clone();
    // Its pool is its own too: the global one has no threads in a forked process.
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(STACK);
    let pool = pool.build().map_err(std::io::Error::other)?;
    let worker = std::thread::Builder::new().spawn(move || {
        let report = |report: &Answer| drop(sender.send(report.clone()));
        pool.install(|| schedule::run(start, deadline, options.nearby, &report))
    })?;
    loop {
        match reports.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(report) => answer = report,
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                break;
            }
        }
    }
    match (&answer.theorem, &answer.undefined) {
        (None, Some(undefined)) => {
            Err(Error::Input(format!("{undefined}, so it is not a kernel on {}", statement.domain)))
        }
        _ => Ok(answer),
    }
}
