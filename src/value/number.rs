//! The number inside a `Value`.

use std::fmt;
use std::hash::{Hash, Hasher};

/// An integer of up to 128 bits, or any `f64`, NaN and the infinities included.
///
/// An integer never equals a float. So that `Eq` and `Hash` hold, NaN equals NaN, and `0.0` equals
/// `-0.0`. `Display` prints `NaN`, `inf` and `-inf`; `FromStr` takes JSON numbers only.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Repr);

/// Integers are split, because a `u128` field would raise the size and alignment of every `Value`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Repr {
    Positive { high: u64, low: u64 },
    Negative { high: i64, low: u64 },
    Float(Float),
}

/// The contents of a [`Number`]. Zero is `Positive`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Positive(u128),
    Negative(i128),
    Float(f64),
}

impl Number {
    /// Any float, finite or not.
    #[inline]
    pub(crate) fn from_any_f64(float: f64) -> Self {
        Self(Repr::Float(Float(float)))
    }

    /// The `f64` that prints as `float` does: 0.1, not 0.10000000149011612.
    pub(crate) fn from_f32(float: f32) -> Self {
        let printed = zmij::Buffer::new().format(float).parse::<f64>();
        // Rounding twice, to `f64` and then to `f32`, can land on a neighbour (7.038531e-26).
        let faithful = printed.ok().filter(|&wide| wide as f32 == float);
        Self::from_any_f64(faithful.unwrap_or(f64::from(float)))
    }

    #[inline]
    pub(crate) fn get_kind(&self) -> Kind {
        match self.0 {
            Repr::Positive { high, low } => Kind::Positive((high as u128) << 64 | low as u128),
            Repr::Negative { high, low } => Kind::Negative((high as i128) << 64 | low as i128),
            Repr::Float(Float(float)) => Kind::Float(float),
        }
    }

    fn to_integer<T: TryFrom<u128> + TryFrom<i128>>(&self) -> Option<T> {
        match self.get_kind() {
            Kind::Positive(n) => n.try_into().ok(),
            Kind::Negative(n) => n.try_into().ok(),
            Kind::Float(_) => None,
        }
    }

    /// A finite float, or `None`. For NaN or an infinity, use `Value::from`.
    pub fn from_f64(float: f64) -> Option<Number> {
        float.is_finite().then(|| Self::from_any_f64(float))
    }

    /// Always `Some`; the signature is serde_json's. `Number::from` does the same.
    pub fn from_i128(integer: i128) -> Option<Number> {
        Some(integer.into())
    }

    /// Always `Some`; the signature is serde_json's. `Number::from` does the same.
    pub fn from_u128(integer: u128) -> Option<Number> {
        Some(integer.into())
    }

    /// Whether this is an integer that fits `i64`.
    pub fn is_i64(&self) -> bool {
        self.as_i64().is_some()
    }

    /// Whether this is an integer that fits `u64`.
    pub fn is_u64(&self) -> bool {
        self.as_u64().is_some()
    }

    /// Whether this is a float. An integer is not one, though [`as_f64`](Self::as_f64) converts it.
    pub fn is_f64(&self) -> bool {
        matches!(self.0, Repr::Float(_))
    }

    /// The number, if it is an integer that fits `i64`.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        self.to_integer()
    }

    /// The number, if it is an integer that fits `u64`.
    #[inline]
    pub fn as_u64(&self) -> Option<u64> {
        self.to_integer()
    }

    /// The number, if it is an integer that fits `i128`.
    pub fn as_i128(&self) -> Option<i128> {
        self.to_integer()
    }

    /// The number, if it is an integer that fits `u128`.
    pub fn as_u128(&self) -> Option<u128> {
        self.to_integer()
    }

    /// The nearest `f64`. Always `Some`; the signature is serde_json's.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        Some(match self.get_kind() {
            Kind::Positive(n) => n as f64,
            Kind::Negative(n) => n as f64,
            Kind::Float(float) => float,
        })
    }
}

macro_rules! from_integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl From<$unsigned> for Number {
            #[inline]
            fn from(n: $unsigned) -> Self {
                let (high, low) = ((n as u128 >> 64) as u64, n as u64);
                Self(Repr::Positive { high, low })
            }
        }

        impl From<$signed> for Number {
            #[inline]
            fn from(n: $signed) -> Self {
                let (high, low) = ((n as i128 >> 64) as i64, n as u64);
                if n < 0 { Self(Repr::Negative { high, low }) } else { Self::from(n as u128) }
            }
        }
    )*};
}

from_integers!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.get_kind() {
            Kind::Positive(n) => f.write_str(itoa::Buffer::new().format(n)),
            Kind::Negative(n) => f.write_str(itoa::Buffer::new().format(n)),
            Kind::Float(float) => f.write_str(zmij::Buffer::new().format(float)),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Number({self})")
    }
}

#[derive(Clone, Copy)]
struct Float(f64);

impl Float {
    /// One bit pattern for all NaNs and one for both zeros, shared by `Eq` and `Hash`.
    fn to_canonical_bits(self) -> u64 {
        match self.0 {
            0.0 => 0,
            float if float.is_nan() => u64::MAX,
            float => float.to_bits(),
        }
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.to_canonical_bits() == other.to_canonical_bits()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_canonical_bits().hash(state);
    }
}
