//! Feeds mutants to a reader, and watches it.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use kernelcert::Result;

use crate::mutate::mutant;

const MUTANTS: usize = 300;
/// In a long run, an input that takes this long counts as a hang.
const PATIENCE: Duration = Duration::from_secs(20);

type Reader = fn(&Path) -> Result<()>;

/// Fails on a panic, a hang or an empty message.
pub fn fuzz(name: &'static str, seeds: Vec<Vec<u8>>, read: Reader) {
    let seconds = env::var("FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let deadline = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let began = Arc::new(Mutex::new(Instant::now()));
    let watched = began.clone();
    // Inside a pool of one thread, a reader's parallel loops wait for no other thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20).build().unwrap();
    let worker = thread::spawn(move || pool.install(|| feed(name, &seeds, read, deadline, &began)));
    while deadline.is_some() && !worker.is_finished() {
        assert!(watched.lock().unwrap().elapsed() < PATIENCE, "a hang, on the latest {name}");
        thread::sleep(Duration::from_millis(200));
    }
    worker.join().unwrap();
}

/// Notes when each input `began`, and keeps the slowest in a file.
fn feed(
    name: &str,
    seeds: &[Vec<u8>],
    read: Reader,
    deadline: Option<Instant>,
    began: &Mutex<Instant>,
) {
    let mut rng = deadline.map_or(fastrand::Rng::with_seed(1), |_| fastrand::Rng::new());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&folder).unwrap();
    println!("The inputs are in {}.", folder.display());
    let (mut accepted, mut refused, mut faults, mut longest) = (0, 0, Vec::new(), Duration::ZERO);
    while deadline.map_or(accepted + refused < MUTANTS, |end| Instant::now() < end)
        && faults.len() < 5
    {
        let (path, start) = (folder.join(format!("{}-{name}", faults.len())), Instant::now());
        // Some file systems wait for the disk when a file is overwritten.
        drop(fs::remove_file(&path));
        fs::write(&path, mutant(seeds, &mut rng)).unwrap();
        *began.lock().unwrap() = start;
        match panic::catch_unwind(|| read(&path).map_err(|error| error.to_string())) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err(message)) if !message.trim().is_empty() => refused += 1,
            Ok(Err(_)) => faults.push(("an empty message", path.clone())),
            Err(_) => faults.push(("a panic", path.clone())),
        }
        if start.elapsed() > longest {
            longest = start.elapsed();
            fs::copy(&path, folder.join(format!("slowest-{name}"))).unwrap();
        }
    }
    println!("{name}: {accepted} accepted, {refused} refused, the slowest in {longest:.1?}");
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(accepted > 0 && refused > 0, "the mutants are too mild or too wild");
}
