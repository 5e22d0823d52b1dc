//! Whatever round-trips through serde_json round-trips through each format.

mod ambiguous;
mod annotations;
#[path = "../support/formats.rs"]
mod formats;
mod mismatches;
mod oracle;
mod serde_behaviour;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod unannotated;

/// A `BTreeMap` from pairs.
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),*) => {
        std::collections::BTreeMap::from([$(($key, $value)),*])
    };
}

fn s(text: &str) -> String {
    text.into()
}
