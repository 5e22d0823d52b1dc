//! [`Value`], a document of any structure, for when there is no type to read into.
//!
//! ```
//! use triform::value;
//!
//! let mut level = value!({ "title": "Cave", "blocks": [{ "x": 32 }] });
//! level["blocks"][0]["y"] = value!(-64);
//!
//! assert_eq!(level["title"], "Cave");
//! assert!(level["music"].is_null());
//! assert_eq!(level["blocks"].to_string(), r#"[{"x":32,"y":-64}]"#);
//! ```

mod convert;
mod cursor;
mod de;
mod index;
mod json;
mod macros;
pub mod map;
mod number;
mod ser;
mod traits;

use std::{fmt, mem};

pub use de::from_value;
pub use index::Index;
pub use map::Map;
pub(crate) use number::Kind;
pub use number::Number;
pub(crate) use ser::Builder;
pub use ser::{Serializer, to_value};

use crate::path::{self, Navigate};

/// A document or a part of one, in any of the three formats.
///
/// It has the API of `serde_json::Value`. Objects keep the order of their keys, and a [`Number`]
/// can also be a 128-bit integer, NaN or an infinity.
///
/// # As text
///
/// One `Value` serves three formats, so `Display` (`{:#}` to indent) and `FromStr` use JSON. NaN
/// and the infinities print as `null` there; each format's own functions keep them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// No value: `None` or `()`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// An integer or a float.
    Number(Number),
    /// Text.
    String(String),
    /// A list.
    Array(Vec<Value>),
    /// Named values, in the order they were read or inserted.
    Object(Map<String, Value>),
}

/// Defines an `as_*` method for each line, with its `is_*` test where one is named.
macro_rules! views {
    ($(
        $what:literal: $view:ident($this:ty) $(, $test:ident)? -> $output:ty
        { $pattern:pat => $result:expr }
    )*) => {$(
        #[doc = concat!("Returns ", $what, ", or `None` if the value is anything else.")]
        #[inline]
        pub fn $view(self: $this) -> Option<$output> {
            match self {
                $pattern => $result,
                _ => None,
            }
        }
        views!(@test $what, $view $(, $test)?);
    )*};
    (@test $what:literal, $view:ident) => {};
    (@test $what:literal, $view:ident, $test:ident) => {
        #[doc = concat!("Whether [`", stringify!($view), "`](Self::", stringify!($view), ")")]
        #[doc = concat!("would return ", $what, ".")]
        #[inline]
        pub fn $test(&self) -> bool {
            self.$view().is_some()
        }
    };
}

impl Value {
    views! {
        "`()` for null": as_null(&Self), is_null -> () { Self::Null => Some(()) }
        "a bool": as_bool(&Self), is_boolean -> bool { Self::Bool(b) => Some(*b) }
        "a number": as_number(&Self), is_number -> &Number { Self::Number(n) => Some(n) }
        "an integer that fits `i64`": as_i64(&Self), is_i64 -> i64 { Self::Number(n) => n.as_i64() }
        "an integer that fits `u64`": as_u64(&Self), is_u64 -> u64 { Self::Number(n) => n.as_u64() }
        "a number as the nearest `f64`": as_f64(&Self) -> f64 { Self::Number(n) => n.as_f64() }
        "a string": as_str(&Self), is_string -> &str { Self::String(s) => Some(s) }
        "an array": as_array(&Self), is_array -> &Vec<Value> { Self::Array(a) => Some(a) }
        "an array to edit": as_array_mut(&mut Self) -> &mut Vec<Value> { Self::Array(a) => Some(a) }
        "an object": as_object(&Self), is_object -> &Map { Self::Object(o) => Some(o) }
        "an object to edit": as_object_mut(&mut Self) -> &mut Map { Self::Object(o) => Some(o) }
    }

    /// Whether this is a float. An integer is not one, though [`as_f64`](Self::as_f64) converts it.
    pub fn is_f64(&self) -> bool {
        self.as_number().is_some_and(Number::is_f64)
    }

    /// Looks up a string in an object, or a `usize` in an array.
    pub fn get<I: Index>(&self, index: I) -> Option<&Value> {
        index.to_step().find(self)
    }

    /// Like [`get`](Self::get), for editing. It inserts nothing.
    pub fn get_mut<I: Index>(&mut self, index: I) -> Option<&mut Value> {
        index.to_step().find_mut(self)
    }

    /// Follows a JSON Pointer such as `/blocks/0/x`. In a key, `~1` means `/` and `~0` means `~`.
    pub fn pointer(&self, pointer: &str) -> Option<&Value> {
        path::split_pointer(pointer)?.try_fold(self, |value, segment| value.find_child(&segment))
    }

    /// Like [`pointer`](Self::pointer), for editing. It inserts nothing.
    pub fn pointer_mut(&mut self, pointer: &str) -> Option<&mut Value> {
        path::split_pointer(pointer)?.try_fold(self, |value, segment| match value {
            Self::Array(items) => items.get_mut(path::parse_index(&segment)?),
            _ => value.get_mut(&*segment),
        })
    }

    /// Moves the value out and leaves null in its place.
    pub fn take(&mut self) -> Value {
        mem::take(self)
    }

    /// Sorts the keys of every object, at any depth.
    pub fn sort_all_objects(&mut self) {
        match self {
            Self::Array(items) => items.iter_mut().for_each(Self::sort_all_objects),
            Self::Object(map) => {
                map.sort_keys();
                map.values_mut().for_each(Self::sort_all_objects);
            }
            _ => {}
        }
    }
}

impl Default for &Value {
    fn default() -> Self {
        &Value::Null
    }
}

// Not derived, so that snapshots taken with serde_json still match.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("Null"),
            Self::Bool(b) => write!(f, "Bool({b})"),
            Self::Number(n) => n.fmt(f),
            Self::String(s) => write!(f, "String({s:?})"),
            Self::Array(items) => f.write_str("Array ").and_then(|()| items.fmt(f)),
            Self::Object(map) => f.write_str("Object ").and_then(|()| map.fmt(f)),
        }
    }
}

impl Navigate for &Value {
    fn find_child(&self, segment: &str) -> Option<Self> {
        match *self {
            Value::Array(items) => items.get(path::parse_index(segment)?),
            value => value.get(segment),
        }
    }

    fn count_items(&self) -> Option<usize> {
        self.as_array().map(Vec::len)
    }

    fn list_keys(&self) -> Vec<String> {
        self.as_object().into_iter().flat_map(Map::keys).cloned().collect()
    }
}
