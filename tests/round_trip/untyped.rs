//! A `Value` reads back with no type to guide the reader.

use proptest::collection::vec;
use proptest::prelude::*;
use serde::de::IgnoredAny;
use triform::Value;

use crate::formats::{Format, Lax, Pgex, Veado};
use crate::{generate_float, generate_integer, generate_text, support};

pub fn generate_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        1 => Just(Value::Null),
        3 => any::<bool>().prop_map(Value::from),
        2 => generate_integer().prop_map(Value::from),
        1 => any::<i128>().prop_map(Value::from),
        2 => generate_float().prop_map(Value::from),
        4 => generate_text().prop_map(Value::from),
    ];
    leaf.prop_recursive(5, 24, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((generate_text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// Whether the maps of two equal values also have the same order.
fn has_same_order(one: &Value, other: &Value) -> bool {
    let [one, other] = [one, other].map(ToString::to_string);
    one == other
}

fn assert_round_trip<F: Format>(value: Value) {
    // JSON has no infinity and no 128-bit integer, so this is another value.
    let json: serde_json::Value = serde_json::from_str(&value.to_string()).unwrap();
    let bytes = F::to_vec(&json).unwrap();
    assert_eq!(F::from_slice(&bytes).ok(), Some(json), "{}", F::show(&bytes));

    let bytes = F::to_vec(&value).unwrap();
    for read in [
        F::from_slice::<Value>(&bytes),
        F::deserialize_direct(&bytes),
        F::deserialize_through_adapter(&bytes),
    ] {
        assert!(
            read.as_ref().is_ok_and(|read| *read == value && has_same_order(read, &value)),
            "{read:?} from {}",
            F::show(&bytes)
        );
    }
    let skipped = F::from_slice::<IgnoredAny>(&bytes);
    assert!(skipped.is_ok(), "{skipped:?} from {}", F::show(&bytes));
}

proptest! {
    #![proptest_config(support::create_seeded_config(2000))]

    #[test]
    fn round_trips_values_in_veado(value in generate_value()) {
        assert_round_trip::<Veado>(value);
    }

    #[test]
    fn round_trips_values_in_pgex(value in generate_value()) {
        assert_round_trip::<Pgex>(value);
    }

    #[test]
    fn round_trips_values_in_lax(value in generate_value()) {
        assert_round_trip::<Lax>(value);
    }
}
