#![no_main]

use triform::lax;
use triform_fuzz::formats::Lax;
use triform_fuzz::models::LaxEncodings;
use triform_fuzz::reader::{assert_round_trip, check_common_types, check_read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_common_types::<Lax>(bytes);

    let Some(value) = check_read::<Lax, LaxEncodings>(bytes) else { return };
    // The writer rejects some values of this type: `lax::rows` a string that needs quotes, and
    // `$rest` an attribute with the name of a field.
    let written = lax::to_vec(&value);
    if !written.as_ref().is_err_and(triform::Error::is_data) {
        assert_round_trip(&value, written, |written| lax::from_slice(written));
    }
});
