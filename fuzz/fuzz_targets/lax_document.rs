#![no_main]

use triform::{Value, lax};
use triform_fuzz::document::Edit;
use triform_fuzz::formats;
use triform_fuzz::models::LaxEncodings;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(edit) = Edit::<lax::Lax, formats::Lax>::parse(input) else { return };
    edit.check_update::<Value>();
    edit.check_update::<LaxEncodings>();
    edit.check_unknown_names();
    edit.check_set_and_remove();
    edit.check_reverse();
});
