//! Counts instructions, which noise cannot change, by running again under valgrind's callgrind.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};

/// Set in the second run, to the name that callgrind's numbered files start with.
const COUNTS: &str = "TRIFORM_COUNTS";

pub fn is_counting() -> bool {
    env::var_os(COUNTS).is_some()
}

pub fn rerun_under_callgrind() {
    let file = format!("{}/counts.{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", &format!("--callgrind-out-file={file}")])
        .args([
            "--toggle-collect=speed::count::run_counted",
            "--dump-after=speed::count::run_counted",
        ])
        .args(env::args())
        .env(COUNTS, &file)
        .status();
    match status {
        Ok(status) => assert!(status.success() && fs::remove_file(file).is_ok()),
        Err(error) => {
            println!("Instructions are not counted, since valgrind did not start: {error}")
        }
    }
}

#[inline(never)]
fn run_counted(run: &mut dyn FnMut()) {
    run();
    // Keeps the call above from becoming a jump out of the function that callgrind watches.
    std::hint::black_box(());
}

pub fn count_instructions(run: &mut dyn FnMut()) -> f64 {
    static DUMPS: AtomicUsize = AtomicUsize::new(1);
    run();
    run_counted(std::hint::black_box(run));
    let file = format!("{}.{}", env::var(COUNTS).unwrap(), DUMPS.fetch_add(1, Ordering::Relaxed));
    let dump = fs::read_to_string(&file).unwrap();
    fs::remove_file(file).unwrap();
    dump.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok()).unwrap()
}
