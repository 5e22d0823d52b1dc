//! The encodings that a type can request. Each is a newtype struct of a special name, so other
//! formats see only the value inside.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

pub(super) const FLAG: &str = "$triform::lax::Flag";
pub(super) const ROWS: &str = "$triform::lax::rows";
/// In `$rest`: a string that is one attribute as Lax text, with its children and comments.
pub(super) const ATTRIBUTE: &str = "$triform::lax::Attribute";

/// A bool that is a bare name when true, and no line at all when false.
///
/// Laidout tests some names only for their presence, so `closed false` would close a path. A
/// missing `Flag` is false without `#[serde(default)]`. Since false leaves no trace, a map loses its
/// false flags, and `Some(Flag(false))` reads back as `None`. Reading `closed false` into a field is
/// an error.
///
/// ```
/// use triform::lax::{self, Flag};
///
/// #[derive(serde::Serialize)]
/// struct Paper { portrait: Flag, landscape: Flag }
///
/// assert_eq!(lax::to_string(&Paper { portrait: Flag(true), landscape: Flag(false) })?, "portrait\n");
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Flag(pub bool);

impl From<bool> for Flag {
    fn from(is_set: bool) -> Self {
        Self(is_set)
    }
}

impl From<Flag> for bool {
    fn from(flag: Flag) -> Self {
        flag.0
    }
}

impl Serialize for Flag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(FLAG, &self.0)
    }
}

impl<'de> Deserialize<'de> for Flag {
    /// Requests an option, the only type that serde accepts for a missing field.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(FlagVisitor)
    }
}

struct FlagVisitor;

impl<'de> Visitor<'de> for FlagVisitor {
    type Value = Flag;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a flag")
    }

    fn visit_none<E>(self) -> Result<Flag, E> {
        Ok(Flag(false))
    }

    fn visit_unit<E>(self) -> Result<Flag, E> {
        Ok(Flag(false))
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Flag, D::Error> {
        deserializer.deserialize_newtype_struct(FLAG, self)
    }

    fn visit_bool<E>(self, is_set: bool) -> Result<Flag, E> {
        Ok(Flag(is_set))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Flag, D::Error> {
        bool::deserialize(deserializer).map(Flag)
    }
}

crate::with::modules! {
    /// Writes a list as a block with a row on each line, where the name would otherwise be repeated.
    ///
    /// A row is a tuple, a list of scalars, or a variant that contains those.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Path {
    ///     #[serde(with = "triform::lax::rows")]
    ///     points: Vec<(char, u8, u8)>,
    /// }
    /// let text = triform::lax::to_string(&Path { points: vec![('v', 0, 1), ('p', 2, 3)] })?;
    /// assert_eq!(text, "points \\\n  v 0 1\n  p 2 3\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    rows = ROWS;
}
