#![no_main]

use std::collections::BTreeSet;

use serde::de::IgnoredAny;
use triform::pgex::moondust::Level;
use triform::{Value, pgex};
use triform_fuzz::formats::Pgex;
use triform_fuzz::models::PgexEncodings;
use triform_fuzz::reader::{assert_same_validity, check_common_types, check_type};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_common_types::<Pgex>(bytes);
    check_type::<Pgex, PgexEncodings>(bytes);
    // The models read a string that Moondust cannot load, but do not serialize it.
    if !pgex::from_slice::<Level>(bytes).is_ok_and(|level| triform::to_value(level).is_err()) {
        check_type::<Pgex, Level>(bytes);
    }

    // A `Value` reads every section, unless a field or section of the same name replaces it.
    let text = String::from_utf8_lossy(bytes);
    let ends: Vec<_> = text.lines().map(str::trim).filter(|line| line.ends_with("_END")).collect();
    let markers = text.split([';', '\n']).filter_map(|field| Some(field.split_once([':', '?'])?.0));
    let markers: BTreeSet<_> = markers.map(|marker| format!("{}_END", marker.trim())).collect();
    let is_replaced = ends.iter().any(|&end| markers.contains(end));
    if !is_replaced && ends.iter().collect::<BTreeSet<_>>().len() == ends.len() {
        assert_same_validity(
            &pgex::from_slice::<Value>(bytes),
            &pgex::from_slice::<IgnoredAny>(bytes),
        );
    }
});
