//! Numbers as decimal text, for keys and for both text formats.

mod read;
mod write;

pub use read::{
    get_comma_hint, parse_float, parse_float_prefix, parse_integer, parse_integer_prefix,
};
pub use write::{encode_short_integer, write_float, write_signed, write_unsigned};

/// An integer of any of Rust's types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BigInteger {
    Positive(u128),
    Negative(i128),
}

impl BigInteger {
    pub fn parse(text: &[u8]) -> Option<Self> {
        if let Some(n) = read::parse_integer(text) {
            return Some(i128::from(n).into());
        }
        let text = str::from_utf8(text).ok()?;
        let positive = text.parse().map(Self::Positive);
        positive.or_else(|_| text.parse::<i128>().map(Self::from)).ok()
    }

    /// Whether serde's buffer and the original programs can hold it.
    pub fn fits_64_bits(self) -> bool {
        match self {
            Self::Positive(n) => u64::try_from(n).is_ok(),
            Self::Negative(n) => i64::try_from(n).is_ok(),
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Positive(n) => n as f64,
            Self::Negative(n) => n as f64,
        }
    }

    pub fn write(self, out: &mut Vec<u8>) {
        let mut buffer = itoa::Buffer::new();
        out.extend_from_slice(match self {
            Self::Positive(n) => buffer.format(n).as_bytes(),
            Self::Negative(n) => buffer.format(n).as_bytes(),
        });
    }
}

impl From<i128> for BigInteger {
    fn from(n: i128) -> Self {
        u128::try_from(n).map_or(Self::Negative(n), Self::Positive)
    }
}

/// Whether each decimal digit of `value` is 0 or 1.
pub fn has_only_bit_digits(value: u128) -> bool {
    itoa::Buffer::new().format(value).bytes().all(|digit| digit <= b'1')
}

/// `f32` or `f64`. Each is parsed and printed as itself, since a detour can change it.
pub trait Float: Copy + fast_float2::FastFloat + zmij::Float {
    const IS_F32: bool;

    fn nearest(value: f64) -> Self;
    fn widen(self) -> f64;

    /// The nearest value, unless this one is too large.
    #[inline]
    fn narrow(value: f64) -> Option<Self> {
        let near = Self::nearest(value);
        (near.widen().is_finite() || !value.is_finite()).then_some(near)
    }
}

/// A cast may change a NaN's bits, so those are moved by hand.
impl Float for f32 {
    const IS_F32: bool = true;

    #[inline]
    fn nearest(value: f64) -> Self {
        let payload = (value.to_bits() >> 29) as u32 & 0x007F_FFFF;
        if value.is_nan() && payload != 0 {
            return Self::from_bits((value.to_bits() >> 32) as u32 & 0xFF80_0000 | payload);
        }
        value as f32
    }

    #[inline]
    fn widen(self) -> f64 {
        if self.is_nan() {
            let bits = u64::from(self.to_bits());
            return f64::from_bits(bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x007F_FFFF) << 29);
        }
        self.into()
    }
}

impl Float for f64 {
    const IS_F32: bool = false;

    #[inline]
    fn nearest(value: f64) -> Self {
        value
    }

    #[inline]
    fn widen(self) -> f64 {
        self
    }
}
