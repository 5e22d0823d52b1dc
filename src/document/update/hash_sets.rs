//! Distinguishes a hash set, whose order has no meaning, from a list. Serde writes both alike, but
//! a set has another order each time it is deserialized.

use super::digest::compute_hash;
use crate::Value;

/// Even a set of two elements does not keep its order for this many deserializations.
const MAX_SAMPLES: usize = 64;

pub fn differ_only_in_hash_sets(
    read: &Value,
    mut expected: Value,
    read_again: impl FnMut() -> Option<Value>,
) -> bool {
    if hash_unordered(read) != hash_unordered(&expected) {
        return false;
    }
    let mut unchanged_count = 0;
    for again in std::iter::from_fn(read_again).take(MAX_SAMPLES) {
        unchanged_count += usize::from(again == *read);
        copy_set_orders(read, &again, &mut expected);
        // The more elements are displaced, the fewer samples it takes to observe a set.
        match count_displaced(read, &expected) {
            0 => return true,
            count if unchanged_count * count >= MAX_SAMPLES => break,
            _ => {}
        }
    }
    false
}

/// Gives `expected` the order of `read` wherever `read` and `again` differ only in order.
fn copy_set_orders(read: &Value, again: &Value, expected: &mut Value) {
    match (read, again, &mut *expected) {
        (Value::Array(items), Value::Array(others), Value::Array(targets)) => {
            let pairs = || items.iter().zip(others);
            if pairs().all(|(item, other)| hash_unordered(item) == hash_unordered(other)) {
                pairs()
                    .zip(targets)
                    .for_each(|((item, other), to)| copy_set_orders(item, other, to));
            } else if hash_unordered(read) == hash_unordered(expected) {
                expected.clone_from(read);
            }
        }
        (Value::Object(_), Value::Object(_), Value::Object(targets)) => {
            targets.iter_mut().for_each(|(key, to)| copy_set_orders(&read[key], &again[key], to));
        }
        _ => {}
    }
}

/// Returns how many elements of the outermost lists differ.
fn count_displaced(one: &Value, other: &Value) -> usize {
    match (one, other) {
        _ if one == other => 0,
        (Value::Array(one), Value::Array(other)) => {
            one.iter().zip(other).filter(|(one, other)| one != other).count().max(1)
        }
        (Value::Object(map), _) => {
            map.iter().map(|(key, value)| count_displaced(value, &other[key])).sum::<usize>().max(1)
        }
        _ => 1,
    }
}

/// Returns a hash that does not depend on any order.
fn hash_unordered(value: &Value) -> u64 {
    let sum = |parts: &mut dyn Iterator<Item = u64>| compute_hash(parts.fold(0, u64::wrapping_add));
    match value {
        Value::Array(items) => sum(&mut items.iter().map(hash_unordered)),
        Value::Object(map) => {
            sum(&mut map.iter().map(|(key, value)| compute_hash((key, hash_unordered(value)))))
        }
        scalar => compute_hash(scalar),
    }
}
