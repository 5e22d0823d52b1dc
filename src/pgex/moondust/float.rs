//! The floats that both Moondust parsers read.

use std::fmt::{self, Display};

use crate::Value;

/// The narrowest type that either parser converts a field to.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Precision {
    Double,
    Single,
    /// Only the classic parser reads an `f32`, and it checks the range after rounding.
    ClassicSingle,
    /// MDX reads an integer, and the classic parser reads an `f32` and truncates it.
    Integral,
}

impl Precision {
    /// Returns `true` if both parsers read `value`. The classic parser rejects subnormal numbers,
    /// for which the C library reports a range error.
    #[inline]
    pub fn accepts(self, value: f64) -> bool {
        value == 0.0
            || match self {
                Self::Double => value.is_normal(),
                Self::Single => value.abs() <= f32::MAX.into() && (value as f32).is_normal(),
                Self::ClassicSingle => (value as f32).is_normal(),
                Self::Integral => to_integer(value).is_some() && f64::from(value as f32) == value,
            }
    }

    #[inline]
    pub fn check(self, value: f64) -> Result<f64, String> {
        match self.accepts(value) {
            true => Ok(value),
            false if value.is_finite() => {
                Err(format!("invalid value `{value:?}`, expected {self}"))
            }
            false => Err(format!("Moondust cannot read {value}")),
        }
    }
}

/// Converts `value` if it is integral and has no exponent in its shortest form. Moondust writes such
/// a float without `.0`.
#[inline]
pub fn to_integer(value: f64) -> Option<i64> {
    (value.abs() < 1e16 && value as i64 as f64 == value).then_some(value as i64)
}

pub fn to_value(value: f64) -> Value {
    to_integer(value).map_or(value.into(), Value::from)
}

impl Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Double => "a decimal number within the range of a 64-bit float",
            Self::Single | Self::ClassicSingle => {
                "a decimal number within the range of a 32-bit float"
            }
            Self::Integral => "an integer that a 32-bit float represents exactly",
        })
    }
}
