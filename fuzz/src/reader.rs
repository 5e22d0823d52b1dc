//! Properties of a format's reader, for arbitrary input.
//!
//! Each property allows a limit error. Depth is counted in a type's own lists and maps, so a limit
//! can stop one read or write of a value and not another.

use serde::de::IgnoredAny;
use triform::{Error, Result, Value};

use crate::Data;
use crate::formats::Format;
use crate::models::{Buffered, NoFields, Plain};

/// Checks the types that every format supports.
pub fn check_common_types<F: Format>(bytes: &[u8]) {
    check_type::<F, Value>(bytes);
    check_type::<F, Plain>(bytes);
    check_type::<F, Buffered>(bytes);
}

/// Reads `bytes` as `T`, and round-trips the result.
pub fn check_type<F: Format, T: Data>(bytes: &[u8]) {
    if let Some(value) = check_read::<F, T>(bytes) {
        assert_round_trip(&value, F::to_vec(&value), |written| F::from_slice(written));
    }
}

/// Reads `bytes` as `T` through each entry point, and compares the results.
pub fn check_read<F: Format, T: Data>(bytes: &[u8]) -> Option<T> {
    let (typed, direct) = (F::from_slice::<T>(bytes), F::deserialize_direct::<T>(bytes));
    for error in [&typed, &direct].into_iter().filter_map(|result| result.as_ref().err()) {
        assert_has_position(error, bytes);
    }
    let skipped = F::from_slice::<IgnoredAny>(bytes);
    if skipped.is_ok() || has_frame_error::<F>(bytes) {
        assert_same_result(&typed, &direct);
        // In PGE-X, a type can request records where `IgnoredAny` finds plain text or a string.
        if F::NAME != "pgex" || skipped.is_err() {
            assert_same_validity(&typed, &skipped);
        }
    } else if typed.is_ok() && direct.is_ok() {
        // The syntax error is inside a value, which a read may skip: see docs/limits.md.
        assert_same_result(&typed, &direct);
    }
    typed.ok()
}

/// Whether `bytes` has a syntax error that a read detects without decoding any key or value.
fn has_frame_error<F: Format>(bytes: &[u8]) -> bool {
    F::from_slice::<NoFields>(bytes).is_err_and(|error| !error.is_data())
}

/// A type accepts no malformed input, and reports no syntax error for well-formed input.
pub fn assert_same_validity<T, U>(typed: &Result<T>, skipped: &Result<U>) {
    match (typed, skipped) {
        (Ok(_), Err(error)) => assert!(error.is_limit(), "only `IgnoredAny` rejects: {error}"),
        (Err(error), Ok(_)) => {
            assert!(error.is_data() || error.is_limit(), "only `IgnoredAny` accepts: {error}");
        }
        _ => {}
    }
}

/// Two reads return equal values, or both fail.
pub fn assert_same_result<T: Data>(first: &Result<T>, second: &Result<T>) {
    match (first, second) {
        (Ok(first), Ok(second)) => {
            assert_eq!(first.to_comparable(), second.to_comparable(), "two reads differ");
        }
        (Ok(_), Err(error)) => assert!(error.is_limit(), "only the second read fails: {error}"),
        (Err(error), Ok(_)) => assert!(error.is_limit(), "only the first read fails: {error}"),
        _ => {}
    }
}

pub fn assert_has_position(error: &Error, input: &[u8]) {
    let span = error.span();
    assert!(span.as_ref().is_some_and(|span| span.end <= input.len()), "span {span:?}: {error}");
}

/// `written`, the result of serializing `value`, is a success and reads back equal.
pub fn assert_round_trip<T: Data>(
    value: &T,
    written: Result<Vec<u8>>,
    read: impl Fn(&[u8]) -> Result<T>,
) {
    match written {
        Ok(bytes) => {
            let actual = read(&bytes).map(|actual| actual.to_comparable());
            let actual = actual.map_err(|error| error.to_string());
            assert_eq!(actual, Ok(value.to_comparable()), "read from {}", bytes.escape_ascii());
        }
        Err(error) => assert!(error.is_limit(), "cannot be written: {error}"),
    }
}
