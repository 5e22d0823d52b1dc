#![no_main]

use serde::Deserialize;
use serde::de::IgnoredAny;
use triform::{Value, lax};
use triform_fuzz::reader::{
    assert_has_position, assert_round_trip, assert_same_result, assert_same_validity,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = lax::Options::new().definitions(true).max_bytes(1 << 16);
    let read =
        options.from_slice::<Value>(bytes).inspect_err(|error| assert_has_position(error, bytes));
    assert_same_validity(&read, &options.from_slice::<IgnoredAny>(bytes));

    let mut deserializer = options.deserializer(bytes);
    let direct = Value::deserialize(&mut deserializer);
    assert_same_result(&read, &direct.and_then(|value| deserializer.end().map(|()| value)));

    let Ok(value) = read else { return };

    assert_round_trip(&value, options.to_vec(&value), |written| options.from_slice(written));

    // A text with no definition, date or bare name has nothing to expand.
    let plain = lax::to_string(&value).unwrap_or_default();
    let has_date =
        plain.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'-');
    if !has_date && !["define", "default", "$rest"].iter().any(|word| plain.contains(word)) {
        assert_same_result::<Value>(&options.from_str(&plain), &lax::from_str(&plain));
    }
});
