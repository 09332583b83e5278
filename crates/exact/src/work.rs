//! A budget for the arithmetic that untrusted input asks for.
//!
//! Operations on numbers of any length [`spend`] steps as they go. A step is about one product of
//! machine words. The count depends on the input alone, and not on the machine or its threads.
//! Once the budget is spent the work is abandoned by unwinding, so no result is ever partial.
//!
//! A thread that waits for a parallel loop takes on other jobs meanwhile. So every parallel loop
//! that can run within a budget must go through [`parallel`] or [`aside`].

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A thread adds its steps to the shared count once it has this many.
const BATCH: u64 = 1 << 16;

/// What a computation may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub steps: u64,
    /// The machine words of the long numbers that it may [`keep`].
    pub words: u64,
}

/// The part of a budget that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exceeded {
    #[error("the arithmetic passes the limit on work")]
    Work,
    #[error("the long numbers pass the limit on memory")]
    Memory,
}

/// A budget, with the steps and the words taken from it.
type Meter = Option<Arc<(Budget, AtomicU64, AtomicU64)>>;

thread_local! {
    static METER: RefCell<Meter> = const { RefCell::new(None) };
    static UNPAID: Cell<u64> = const { Cell::new(0) };
}

impl Budget {
    /// Room for the numbers in a text of this length, whose exponents may stand for many digits.
    pub fn for_reading(bytes: usize) -> Self {
        let bytes = bytes as u64;
        Self { steps: (1 << 30) + 4096 * bytes, words: (1 << 24) + 4 * bytes }
    }

    /// Some seconds and 512 MiB, and more for matrices of this many words. Their share of the steps
    /// grows as a square, as arithmetic on long numbers does.
    pub fn for_checking(size: u64) -> Self {
        let steps = size.saturating_mul(16 * size).saturating_add(1 << 33);
        Self { steps, words: (1 << 26) + 16 * size }
    }

    /// A multiple of this budget.
    pub fn times(self, factor: u64) -> Self {
        Self { steps: self.steps.saturating_mul(factor), words: self.words.saturating_mul(factor) }
    }

    /// The job's result, unless it takes more than this. A program that is built to abort on a
    /// panic cannot abandon work, and has no budgets.
    pub fn run<T>(self, job: impl FnOnce() -> T) -> Result<T, Exceeded> {
        let meter = cfg!(panic = "unwind").then(|| Arc::new((self, 0.into(), 0.into())));
        panic::catch_unwind(AssertUnwindSafe(|| under(meter, job)))
            .map_err(|cause| *cause.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
    }
}

/// Runs the job with this meter on the thread, and puts the other back however the job ends.
fn under<T>(meter: Meter, job: impl FnOnce() -> T) -> T {
    struct Outer(Meter, u64);

    impl Drop for Outer {
        fn drop(&mut self) {
            METER.set(self.0.take());
            UNPAID.set(self.1);
        }
    }

    let _outer = Outer(METER.replace(meter), UNPAID.take());
    let result = job();
    pay(0);
    result
}

#[cold]
fn pay(words: u64) {
    let steps = UNPAID.take();
    let passes = |count: &AtomicU64, more, most| {
        more > 0 && count.fetch_add(more, Relaxed).saturating_add(more) > most
    };
    METER.with_borrow(|meter| match meter.as_deref() {
        Some((budget, _, kept)) if passes(kept, words, budget.words) => {
            panic::resume_unwind(Box::new(Exceeded::Memory))
        }
        Some((budget, spent, _)) if passes(spent, steps, budget.steps) => {
            panic::resume_unwind(Box::new(Exceeded::Work))
        }
        _ => {}
    });
}

/// Gives `each`, which spends from this thread's budget wherever it runs, to a parallel loop.
pub fn parallel<A, B, T>(
    each: impl Fn(A) -> B + Sync,
    run: impl FnOnce(&(dyn Fn(A) -> B + Sync)) -> T,
) -> T {
    let meter = METER.with_borrow(Clone::clone);
    aside(|| run(&|item| under(meter.clone(), || each(item))))
}

/// Runs a job whose work is bounded in another way, at no cost.
pub fn aside<T>(job: impl FnOnce() -> T) -> T {
    under(None, job)
}

/// Counts steps against the budget, if there is one.
#[inline]
pub fn spend(steps: u64) {
    UNPAID.set(UNPAID.get().saturating_add(steps));
    if UNPAID.get() > BATCH {
        pay(0);
    }
}

/// Counts the steps of a product of integers with these lengths in bits; of a sum, if one is 0.
#[inline]
pub fn multiply(a: u64, b: u64) {
    spend((a / 64 + 2).saturating_mul(b / 64 + 2).saturating_add(40));
}

/// Counts the steps of a quotient of integers with these lengths in bits.
#[inline]
pub fn divide(top: u64, bottom: u64) {
    multiply(top.saturating_sub(bottom) + 128, bottom + 128);
}

/// Counts the memory for a number of this many bits, which is to be stored.
#[inline]
pub fn keep(bits: u64) {
    if bits > 256 {
        pay(bits / 64);
    }
}
