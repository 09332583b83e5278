//! Chooses a mutant at run time. `weave.py` adds this module to its copy of `exact`.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

const UNREAD: u32 = u32::MAX;
const RECORDING: u32 = u32::MAX - 1;

static ACTIVE: AtomicU32 = AtomicU32::new(UNREAD);
static REACHED: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];

/// The number of the active mutant, asked at the place of these.
#[inline(always)]
pub fn active(mutants: &[u32]) -> u32 {
    match ACTIVE.load(Relaxed) {
        RECORDING | UNREAD => start_or_record(mutants),
        number => number,
    }
}

/// Without `MUTANT`, appends each mutant that is reached to the file named in `REACHED`.
#[cold]
fn start_or_record(mutants: &[u32]) -> u32 {
    if ACTIVE.load(Relaxed) != RECORDING {
        let number = std::env::var("MUTANT").map_or(RECORDING, |text| text.parse().unwrap());
        ACTIVE.store(number, Relaxed);
        return active(mutants);
    }
    if !REACHED[mutants[0] as usize].load(Relaxed) {
        REACHED[mutants[0] as usize].store(true, Relaxed);
        let path = std::env::var("REACHED").unwrap();
        let mut file = std::fs::File::options().append(true).open(path).unwrap();
        let line: String = mutants.iter().map(|mutant| format!("{mutant} ")).collect();
        file.write_all(line.as_bytes()).unwrap();
    }
    0
}

/// Gives the versions of a function that returns `impl Iterator` one type.
pub fn boxed<'a, T>(items: impl Iterator<Item = T> + 'a) -> Box<dyn Iterator<Item = T> + 'a> {
    Box::new(items)
}
