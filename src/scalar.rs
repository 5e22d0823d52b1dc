//! Gives a type of this crate the fast paths of the standard scalars.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value that is represented as one standard scalar. Deserializing and serializing it must have
/// no side effects, since either is repeated if the fast path fails.
#[allow(dead_code, reason = "only some features use it")]
pub struct Scalar<T>(pub T);

/// Whether `type_name` is that of a [`Scalar`].
#[inline(always)]
pub fn is_scalar_wrapper(type_name: &[u8]) -> bool {
    type_name.starts_with(concat!(module_path!(), "::Scalar<").as_bytes())
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Scalar<T> {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self)
    }
}

impl<T: Serialize> Serialize for Scalar<T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
