//! The wall time of the command, start-up included, on generated levels.
//!
//! It needs `--features cli`. Words after `cargo bench --` choose rows.

#[path = "speed/filter.rs"]
mod filter;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const CALLS: [&str; 5] = [
    "--version",
    "check level.lvlx",
    "get level.lvlx /BLOCK/7/X",
    "set level.lvlx /BLOCK/7/X 96",
    "convert level.lvlx --to json",
];

/// Each call, with the call that reads the same files.
const VERSION_CALLS: [[&str; 2]; 2] = [
    ["diff base.lvlx ours.lvlx", "check base.lvlx ours.lvlx"],
    ["merge ours.lvlx base.lvlx theirs.lvlx -o -", "check ours.lvlx base.lvlx theirs.lvlx"],
];

/// Returns the blocks of the base and of ours.
type Scenario = fn(usize) -> [Vec<String>; 2];

const SCENARIOS: [(&str, Scenario); 5] = [
    ("some fields changed", |count| {
        let base = generate_blocks(count, 0);
        let ours = add_field(&base, 0, "CN:1;");
        [base, ours]
    }),
    ("every block moved", |count| [0, 32].map(|offset| generate_blocks(count, offset))),
    ("every block reordered", |count| {
        let mut ours = generate_blocks(count, 0);
        fastrand::Rng::with_seed(1).shuffle(&mut ours);
        [generate_blocks(count, 0), ours]
    }),
    ("moved and reordered", |count| {
        let mut ours = generate_blocks(count, 32);
        fastrand::Rng::with_seed(1).shuffle(&mut ours);
        [generate_blocks(count, 0), ours]
    }),
    ("identical blocks", |count| {
        let base = vec![generate_blocks(1, 0).remove(0); count];
        let ours = add_field(&base, 0, "CN:1;");
        [base, ours]
    }),
];

fn generate_blocks(count: usize, x_offset: i64) -> Vec<String> {
    let format_block =
        |n| format!("ID:{};X:{};Y:-200032;W:32;H:32;", 1 + n % 700, 32 * n - 200_000 + x_offset);
    (0..count as i64).map(format_block).collect()
}

/// Appends `field` to every thousandth block, from the index `start`.
fn add_field(blocks: &[String], start: usize, field: &str) -> Vec<String> {
    let mut blocks = blocks.to_vec();
    blocks[start..].iter_mut().step_by(1000).for_each(|block| block.push_str(field));
    blocks
}

fn format_level(blocks: &[String]) -> String {
    format!("BLOCK\n{}\nBLOCK_END\n", blocks.join("\n"))
}

fn time_call(call: &str, directory: &Path) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_triform"));
    command.args(call.split(' ')).current_dir(directory).stdout(Stdio::null());
    let start = Instant::now();
    let expected_status = i32::from(call.starts_with("diff"));
    assert_eq!(command.status().unwrap().code(), Some(expected_status));
    start.elapsed()
}

fn print_single_file_row(call: &str, directory: &Path) {
    for level in [20, 26_000].map(|count| format_level(&generate_blocks(count, 0))) {
        let times = (0..25).map(|_| {
            std::fs::write(directory.join("level.lvlx"), &level).unwrap();
            time_call(call, directory)
        });
        print!("{:8.1} ms for {} bytes", times.min().unwrap().as_secs_f64() * 1e3, level.len());
    }
}

fn print_versions_row(calls: [&str; 2], scenario: Scenario, directory: &Path) {
    for count in [26_000, 260_000] {
        let [base, ours] = scenario(count);
        // Next to the changes of ours, so that the merge by line fails.
        let theirs = add_field(&base, 1, "IV:1;");
        for (name, blocks) in [("base", &base), ("ours", &ours), ("theirs", &theirs)] {
            std::fs::write(directory.join(format!("{name}.lvlx")), format_level(blocks)).unwrap();
        }
        let [time, read_time] = calls
            .map(|call| (0..7).map(|_| time_call(call, directory)).min().unwrap().as_secs_f64());
        print!("{:8.1} ms, {:.1} x check, for {count} blocks", time * 1e3, time / read_time);
    }
}

fn print_row(row: &str, print_times: impl FnOnce()) {
    if filter::is_selected(row) {
        print!("{row:40}");
        print_times();
        println!();
    }
}

fn main() {
    let directory = tempfile::tempdir().unwrap();
    for call in CALLS {
        print_row(&format!("triform {call}"), || print_single_file_row(call, directory.path()));
    }
    for calls in VERSION_CALLS {
        let (command, _) = calls[0].split_once(' ').unwrap();
        for (name, scenario) in SCENARIOS {
            let row = format!("triform {command}, {name}");
            print_row(&row, || print_versions_row(calls, scenario, directory.path()));
        }
    }
}
