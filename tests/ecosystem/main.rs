//! The crates that people use with a serde format, and the names that they expect of one.

#[path = "../support/formats.rs"]
mod formats;
#[path = "../support/mod.rs"]
mod support;

mod adapters;
mod helpers;
mod spans;
mod switch;
mod tokens;

use std::fmt::Debug;

use formats::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;

types! {
    struct Point { x: i32, y: i32 }
    struct A<T> { a: T }
}

/// Writes one value and reads it as another.
#[track_caller]
fn assert_reads_as<T: DeserializeOwned + Debug + PartialEq>(written: impl Serialize, read: T) {
    #[track_caller]
    fn check<F: Format, T: DeserializeOwned + Debug + PartialEq>(
        written: impl Serialize,
        read: &T,
    ) {
        let bytes = F::to_vec(&written).unwrap();
        let result = F::from_slice::<T>(&bytes).map_err(|error| error.to_string());
        assert_eq!(result.as_ref(), Ok(read), "in {}", F::show(&bytes));
    }
    check::<formats::Veado, T>(&written, &read);
    check::<formats::Pgex, T>(&written, &read);
    check::<formats::Lax, T>(&written, &read);
}

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + Debug + PartialEq + Clone>(value: T) {
    assert_reads_as(value.clone(), value);
}

/// Repeats a test for each format, whose module it calls `format`.
#[macro_export]
macro_rules! for_each_module {
    ($($test:item)*) => {
        mod veado { use {super::*, triform::veado as format}; $($test)* }
        mod pgex { use {super::*, triform::pgex as format}; $($test)* }
        mod lax { use {super::*, triform::lax as format}; $($test)* }
    };
}
