#![no_main]

use triform::{Value, pgex};
use triform_fuzz::document::Edit;
use triform_fuzz::formats;
use triform_fuzz::models::PgexEncodings;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(edit) = Edit::<pgex::Pgex, formats::Pgex>::parse(input) else { return };
    edit.check_update::<Value>();
    edit.check_update::<PgexEncodings>();
    edit.check_unknown_names();
    edit.check_set_and_remove();
    edit.check_reverse();
});
