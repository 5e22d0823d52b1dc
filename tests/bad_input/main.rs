//! Corrupt, hostile and hand-typed input, through every entry point.

mod corruption;
mod depth;
mod edits;
mod entry_points;
#[path = "../support/formats.rs"]
mod formats;
mod fuzzed;
mod fuzzed_documents;
mod growth;
mod hand_typed;
mod lax_mistakes;
mod lax_typing;
mod size;
#[path = "../support/mod.rs"]
mod support;
mod user_text;

use triform::{Error, Result};

const MIB: usize = 1 << 20;

/// Runs on a stack of 2 MiB, and fails if the heap exceeded `max_bytes`.
#[track_caller]
fn run_with_memory_limit<T: Send>(max_bytes: usize, run: impl FnOnce() -> T + Send) -> T {
    let measure = || {
        let mut output = None;
        let peak = allocation_counter::measure(|| output = Some(run())).bytes_max;
        (output.unwrap(), peak)
    };
    let (output, peak) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(2 * MIB).spawn_scoped(scope, measure);
        thread.unwrap().join().unwrap()
    });
    assert!(
        peak <= max_bytes as u64,
        "{peak} bytes were in use, more than the limit of {max_bytes}"
    );
    output
}

/// Returns the error of `result`, whose message must contain `expected_text`.
#[track_caller]
fn assert_rejected<T>(label: &str, result: Result<T>, expected_text: &str) -> Error {
    let Err(error) = result else {
        panic!("{label}: accepted, expected an error with {expected_text:?}")
    };
    assert!(
        error.message().contains(expected_text),
        "{label}: {error}, expected {expected_text:?}"
    );
    error
}

/// A veado count.
fn encode_varint(mut count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while count >= 0x80 {
        bytes.push(count as u8 | 0x80);
        count >>= 7;
    }
    bytes.push(count as u8);
    bytes
}

/// A veado entry whose value is 1. Only the first has no `pop`.
fn encode_entry(pop: Option<usize>, push: &str) -> Vec<u8> {
    let pop = pop.map(encode_varint).unwrap_or_default();
    [&[2], &pop[..], &encode_varint(push.len()), push.as_bytes(), &[1, 1]].concat()
}
