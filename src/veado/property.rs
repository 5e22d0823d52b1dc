//! One value of a properties dictionary.

use std::fmt::{self, Debug};

use super::annotation::Annotation;
use super::read::{self, FLOATS, NEGATIVE, POSITIVE, TEXT};
use super::write;
use crate::{Error, Result};

/// A value of [`Properties`](super::Properties): text, an integer, floats, or a type that the
/// format does not document. Two values are equal when their type and bytes are.
///
/// ```
/// use triform::veado::Property;
///
/// assert_eq!(Property::from("hat").as_str(), Some("hat"));
/// assert_eq!(Property::from(true).as_i64(), Some(1));
/// assert_eq!(Property::from([0.5, 2.0]).to_floats(), Some(vec![0.5, 2.0]));
/// ```
#[derive(Clone, Eq, Hash, PartialEq)]
pub struct Property {
    pub(super) tag: u8,
    pub(super) bytes: Vec<u8>,
}

impl Property {
    /// A value of any type, from its bytes in a file. They must be valid if the type is documented.
    pub fn from_raw(tag: u8, bytes: &[u8]) -> Result<Self> {
        match read::find_validation_error(tag, bytes, 0..bytes.len()) {
            Some(fault) => Err(Error::data(fault)),
            None if tag == 0 => Err(Error::data("the type 0 ends a dictionary, and has no values")),
            None => Ok(Self { tag, bytes: bytes.to_vec() }),
        }
    }

    /// The type in the file: 1 for text, 2 and 3 for integers by sign, 4 for floats.
    pub fn tag(&self) -> u8 {
        self.tag
    }

    /// The bytes in the file, without their count.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok().filter(|_| self.tag == TEXT)
    }

    /// The integer, if this is one. Every integer of the format fits.
    pub fn as_i128(&self) -> Option<i128> {
        let magnitude = || read::parse_varint(&self.bytes).map(i128::from);
        match self.tag {
            POSITIVE => magnitude(),
            NEGATIVE => magnitude().map(|magnitude| -magnitude),
            _ => None,
        }
    }

    /// The integer, if this is one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_i128()?.try_into().ok()
    }

    /// The integer, if this is one that fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.as_i128()?.try_into().ok()
    }

    /// The truth value, if this is the integer 0 or 1.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_u64().filter(|&n| n <= 1).map(|n| n == 1)
    }

    /// The number, if this is one float or an integer.
    pub fn as_f64(&self) -> Option<f64> {
        match self.tag {
            FLOATS => self.bytes[..].try_into().ok().map(f64::from_le_bytes),
            _ => self.as_i128().map(|n| n as f64),
        }
    }

    /// The floats, if this has that type: one for a number, two for a vector, four for a colour.
    pub fn to_floats(&self) -> Option<Vec<f64>> {
        let floats = self.bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
        (self.tag == FLOATS).then(|| floats.collect())
    }

    /// Returns the annotation that this is as the value of `key`, if it is one.
    pub(super) fn to_annotation(&self, key: &str) -> Option<Annotation> {
        (self.tag == TEXT && key.ends_with("?=")).then(|| Annotation::parse(&self.bytes))?
    }

    pub(super) fn is_documented(&self) -> bool {
        matches!(self.tag, TEXT | POSITIVE | NEGATIVE | FLOATS)
    }

    fn from_integer(tag: u8, magnitude: impl Into<u64>) -> Self {
        let mut sized = Vec::new();
        write::write_integer(&mut sized, magnitude.into());
        Self { tag, bytes: sized[1..].to_vec() }
    }
}

impl Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.as_str(), self.as_i128(), self.to_floats().as_deref()) {
            (Some(text), ..) => text.fmt(f),
            (_, Some(integer), _) => integer.fmt(f),
            (.., Some([float])) => float.fmt(f),
            (.., Some(floats)) => floats.fmt(f),
            _ => write!(f, "type {} {:02x?}", self.tag, self.bytes),
        }
    }
}

macro_rules! conversions {
    ($(|$value:ident: $($type:ty),+| $property:expr;)*) => {$($(
        impl From<$type> for Property {
            fn from($value: $type) -> Self {
                $property
            }
        }
    )+)*};
}

conversions! {
    |text: &str, String| Self { tag: TEXT, bytes: text.into() };
    |n: bool, u8, u16, u32, u64| Self::from_integer(POSITIVE, n);
    |n: i8, i16, i32, i64| Self::from_integer(if n < 0 { NEGATIVE } else { POSITIVE }, n.unsigned_abs());
    |float: f64| [float].into();
    |floats: &[f64], Vec<f64>| Self { tag: FLOATS, bytes: floats.iter().flat_map(|x| x.to_le_bytes()).collect() };
}

impl<const N: usize> From<[f64; N]> for Property {
    fn from(floats: [f64; N]) -> Self {
        floats[..].into()
    }
}
