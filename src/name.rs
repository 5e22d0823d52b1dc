//! Reserved names, the type suffixes of names, and the escape for names that a format cannot
//! contain.

use crate::Error;
use crate::text::hex;

/// The key of a root that is not a struct or a map.
pub const ROOT: &str = "$root";
/// The key of a list element that needs a wrapper.
pub const ITEM: &str = "$item";
/// The PGE-X section that contains the root's scalar fields.
pub const FIELDS: &str = "$fields";

/// The `expecting` text of our own `Value`, the only visitor that can infer a 128-bit integer.
pub const VALUE_EXPECTING: &str = "null, a bool, a number, a string, a list or a map";

/// The name of a newtype struct whose descendants get no type annotation.
#[allow(dead_code, reason = "only some features use it")]
pub const UNANNOTATED: &str = "$triform::unannotated";

/// Returns the error for a top-level entry in a document that also has [`ROOT`].
#[cold]
pub fn create_beside_root_error() -> Error {
    Error::data(format_args!("an entry beside `{ROOT}`, which stands for the whole document"))
}

/// A suffix that makes a name unknown to native readers, and gives the type of its value.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TypeSuffix {
    Null,
    EmptyList,
    EmptyMap,
    /// The value is in an encoding of this crate.
    Encoded,
}

impl TypeSuffix {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Null => "?",
            Self::EmptyList => "?[]",
            Self::EmptyMap => "?{}",
            Self::Encoded => "?=",
        }
    }

    /// Returns the suffix that `name` ends with.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            [.., b'?'] => Some(Self::Null),
            [.., b'?', b'[', b']'] => Some(Self::EmptyList),
            [.., b'?', b'{', b'}'] => Some(Self::EmptyMap),
            [.., b'?', b'='] => Some(Self::Encoded),
            _ => None,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::EmptyList => "an empty list",
            Self::EmptyMap => "an empty map",
            Self::Encoded => "an escaped value",
        }
    }
}

/// Whether `name` must be escaped: it is empty, reserved, has a type suffix or looks escaped.
#[inline(always)]
pub fn is_reserved(name: &[u8]) -> bool {
    #[cold]
    fn is_internal_name(name: &[u8]) -> bool {
        [ROOT, ITEM, FIELDS].iter().any(|ours| name.starts_with(ours.as_bytes()))
            || get_escaped_part(name).is_some()
    }
    name.first().is_none_or(|&first| first == b'$' && is_internal_name(name))
        || TypeSuffix::from_name(name).is_some()
}

/// Writes `$(name)`, or `$2(name)` if `occurrence` is 2, and so on.
#[cold]
pub fn escape(out: &mut Vec<u8>, name: &[u8], occurrence: usize) {
    out.push(b'$');
    if occurrence > 1 {
        out.extend_from_slice(itoa::Buffer::new().format(occurrence).as_bytes());
    }
    out.push(b'(');
    percent_encode(out, name, b" /:;\\");
    out.push(b')');
}

/// The inverse of [`escape`]. Returns `None` if `name` is not escaped.
#[cold]
pub fn unescape(name: &[u8]) -> Option<String> {
    percent_decode(get_escaped_part(name)?)
}

fn get_escaped_part(name: &[u8]) -> Option<&[u8]> {
    let name = name.strip_prefix(b"$")?.strip_suffix(b")")?;
    let digits = name.iter().take_while(|byte| byte.is_ascii_digit()).count();
    name[digits..].strip_prefix(b"(")
}

/// Writes control characters, `%` and `extra_bytes` as `%` and two hexadecimal digits.
pub fn percent_encode(out: &mut Vec<u8>, text: &[u8], extra_bytes: &[u8]) {
    for &byte in text {
        if byte < b' ' || byte == b'%' || extra_bytes.contains(&byte) {
            out.push(b'%');
            hex::write(out, &[byte]);
        } else {
            out.push(byte);
        }
    }
}

pub fn percent_decode(text: &[u8]) -> Option<String> {
    let mut pieces = text.split(|&byte| byte == b'%');
    let mut bytes = pieces.next()?.to_vec();
    for piece in pieces {
        let (&[high, low], rest) = piece.split_first_chunk()?;
        bytes.push(hex::parse_digit(high)? << 4 | hex::parse_digit(low)?);
        bytes.extend_from_slice(rest);
    }
    String::from_utf8(bytes).ok()
}

/// The number that `name` is the canonical decimal form of.
#[inline]
pub fn parse_index(name: &[u8]) -> Option<usize> {
    let is_canonical = matches!(name, [b'0'] | [b'1'..=b'9', ..]);
    usize::try_from(crate::text::number::parse_integer(name).filter(|_| is_canonical)?).ok()
}

/// Whether `byte` needs no escape anywhere in a name, in any format.
#[inline(always)]
pub fn is_simple_byte(byte: u8) -> bool {
    const TABLE: &[bool; 256] = &{
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 0x80 {
            table[byte as usize] = u8::is_ascii_alphanumeric(&byte) || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
