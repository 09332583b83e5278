//! Runs long work on other threads, while the calling one, without the GIL, watches for Ctrl-C.
//!
//! Each call borrows a pool of its own. So calls from several Python threads never wait for one
//! another, and a forked child, which inherits no threads, does not hang as on rayon's global pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::bad_input;

/// Runs work that ends soon after its flag is set.
pub fn stoppable<T: Send, E: ToString + Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> Result<T, E> + Send,
) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    with_pool(py, |pool| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| _ = sender.send(work(stop)));
            wait(&receiver).inspect_err(|_| stop.store(true, Ordering::Relaxed))
        })
    })?
    .map_err(bad_input)
}

/// Runs work that may be slow to stop. After Ctrl-C nobody waits for it, and it unwinds when it
/// next calls the function that it is given.
pub fn abandonable<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&(dyn Fn() + Sync)) -> kernelcert::Result<T> + Send + 'static,
) -> PyResult<T> {
    with_pool(py, |pool| {
        let (sender, receiver) = mpsc::channel();
        let awaited = Arc::new(());
        let watch = Arc::downgrade(&awaited);
        let leave_if_abandoned = move || {
            if watch.strong_count() == 0 {
                // Unlike a panic, this prints nothing.
                std::panic::resume_unwind(Box::new(()));
            }
        };
        pool.spawn(move || _ = sender.send(work(&leave_if_abandoned)));
        wait(&receiver)
    })?
    .map_err(bad_input)
}

fn wait<T>(receiver: &Receiver<T>) -> PyResult<T> {
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("kernelcert failed; this is a bug"));
            }
        }
    }
}

/// A pool whose user was interrupted may still be busy, and is not lent again.
fn with_pool<T: Send>(
    py: Python,
    user: impl FnOnce(&ThreadPool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let process = std::process::id();
    let idle = idle_pools(py).pop_if(|(owner, _)| *owner == process);
    let pool = idle.map_or_else(new_pool, |(_, pool)| Ok(pool))?;
    let result = py.detach(|| user(&pool))?;
    idle_pools(py).push((process, pool));
    Ok(result)
}

/// Each with the process that made it. The GIL is held so that no fork happens while the lock is.
fn idle_pools(_: Python) -> MutexGuard<'static, Vec<(u32, ThreadPool)>> {
    static POOLS: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());
    POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_pool() -> PyResult<ThreadPool> {
    // Formulas of the greatest depth need the stack. Without a handler, a panic would abort Python.
    let builder = ThreadPoolBuilder::new().stack_size(64 << 20).panic_handler(drop);
    builder.build().map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
