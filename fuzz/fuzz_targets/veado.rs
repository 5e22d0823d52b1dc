#![no_main]

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use triform::veado::{self, Properties};
use triform_fuzz::formats::Veado;
use triform_fuzz::reader::{assert_same_validity, check_common_types, check_type};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_common_types::<Veado>(bytes);
    check_type::<Veado, BTreeMap<String, f64>>(bytes);

    let properties = Properties::parse(bytes);
    assert_same_validity(&properties, &veado::from_bytes::<IgnoredAny>(bytes));
    if let Ok(properties) = properties {
        assert_eq!(properties.to_bytes(), bytes);
        let rebuilt: Properties =
            properties.iter().map(|(key, value)| (key, value.clone())).collect();
        assert_eq!(Properties::parse(&rebuilt.to_bytes()).unwrap(), properties);
    }
});
