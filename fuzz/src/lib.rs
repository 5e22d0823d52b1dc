//! The properties that the fuzz targets share, and the types that they read.

pub mod document;
#[path = "../../tests/support/formats.rs"]
pub mod formats;
pub mod models;
pub mod reader;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::Value;

/// A type that can be read, written and compared.
pub trait Data: Serialize + DeserializeOwned {
    /// Values are compared in this form, because a NaN in a `Value` equals itself.
    fn to_comparable(&self) -> Value {
        let unlimited = triform::lax::Options::new().max_depth(usize::MAX);
        unlimited.to_value(self).unwrap()
    }
}

impl<T: Serialize + DeserializeOwned> Data for T {}
