//! Times benchmarks in alternation, and prints one row of ratios.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::count;
use crate::filter::is_selected;

/// Rounds alternate between the benchmarks, so that noise affects them equally.
const ROUNDS: usize = 25;
const BATCH: Duration = Duration::from_millis(2);

pub struct Benchmark<'a> {
    name: &'static str,
    run: Box<dyn FnMut() + 'a>,
}

/// The time includes dropping what `run` returns.
pub fn create_benchmark<'a, T>(
    name: &'static str,
    mut run: impl FnMut() -> T + 'a,
) -> Benchmark<'a> {
    Benchmark { name, run: Box::new(move || drop(black_box(run()))) }
}

impl Benchmark<'_> {
    fn time_runs(&mut self, runs: u32) -> Duration {
        let start = Instant::now();
        (0..runs).for_each(|_| (self.run)());
        start.elapsed()
    }

    fn calibrate_batch_size(&mut self) -> u32 {
        (0..).map(|power| 1 << power).find(|&runs| self.time_runs(runs) > BATCH / 2).unwrap_or(1)
    }
}

/// The best time of each benchmark, in nanoseconds.
pub fn measure_best_times(benchmarks: &mut [Benchmark], rounds: usize) -> Vec<f64> {
    let runs: Vec<_> = benchmarks.iter_mut().map(Benchmark::calibrate_batch_size).collect();
    let mut best = vec![f64::INFINITY; benchmarks.len()];
    for _ in 0..rounds {
        for ((benchmark, &runs), best) in benchmarks.iter_mut().zip(&runs).zip(&mut best) {
            *best = best.min(benchmark.time_runs(runs).as_nanos() as f64 / f64::from(runs));
        }
    }
    best
}

pub fn has_flag(flag: &str) -> bool {
    std::env::args().any(|given| given == flag)
}

/// Prints each peer's cost over that of the first benchmark.
pub fn print_comparison(row: &str, mut benchmarks: Vec<Benchmark>) {
    if !is_selected(row) {
        return;
    } else if has_flag("--profile") {
        measure_best_times(&mut benchmarks[..1], 20 * ROUNDS);
        return;
    }
    let (costs, unit) = match count::is_counting() {
        true => (
            benchmarks.iter_mut().map(|one| count::count_instructions(&mut one.run)).collect(),
            "instructions",
        ),
        false => (measure_best_times(&mut benchmarks, ROUNDS), "ns"),
    };
    print!("{row:44}{:>11.0} {unit}", costs[0]);
    for (peer, cost) in benchmarks.iter().zip(&costs).skip(1) {
        print!("{:8.2}× {}", cost / costs[0], peer.name);
    }
    println!();
}
