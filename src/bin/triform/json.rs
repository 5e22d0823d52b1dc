//! JSON input, and positions in it.

use std::fmt;
use std::marker::PhantomData;

use foldhash::{HashMap, HashSet};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use triform::{Path, Value};

use crate::failure::{Failure, Result};
use crate::input::Input;

/// Enough for the tree of the deepest text file, where a section takes four levels.
const MAX_LEVELS: usize = 600;

/// The text without a byte order mark, and where that starts.
fn strip_bom(text: &str) -> (&str, usize) {
    let content = text.trim_start_matches('\u{feff}');
    (content, text.len() - content.len())
}

pub fn parse(input: &Input) -> Result<Value> {
    let (json, start) = strip_bom(input.get_text()?);
    json.parse().map_err(|error: triform::Error| {
        input.create_failure_at(start + error.offset(), error.message())
    })
}

/// Converts UTF-16 that has a byte order mark, as PowerShell's `>` writes it, to UTF-8.
pub fn decode_utf16(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let decode_unit = match bytes[..] {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return Ok(bytes),
    };
    let (units, remainder) = bytes[2..].as_chunks();
    let text: std::result::Result<String, _> =
        char::decode_utf16(units.iter().copied().map(decode_unit)).collect();
    let text = text.ok().filter(|_| remainder.is_empty());
    text.map(String::into_bytes).ok_or_else(|| Failure::data("the text is not valid UTF-16"))
}

pub fn check_syntax(input: &Input) -> Result {
    deserialize_seed(input, PhantomData::<de::IgnoredAny>).map(drop)
}

/// Fails if an object has a key twice.
pub fn check_keys(input: &Input) -> Result {
    deserialize_seed(input, UniqueKeys { levels: MAX_LEVELS })
}

pub fn parse_as<'a, T: Deserialize<'a>>(input: &'a Input) -> Result<T> {
    // That check also bounds the depth.
    check_keys(input)?;
    deserialize_seed(input, PhantomData)
}

fn deserialize_seed<'a, S: DeserializeSeed<'a>>(input: &'a Input, seed: S) -> Result<S::Value> {
    let (json, start) = strip_bom(input.get_text()?);
    let mut from = serde_json::Deserializer::from_str(json);
    from.disable_recursion_limit();
    let value = seed.deserialize(&mut from).and_then(|value| from.end().map(|()| value));
    value.map_err(|error| -> Failure {
        let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let position = format!(" at line {} column {}", error.line(), error.column());
        let offset = start + (0..=offset).rfind(|&index| json.is_char_boundary(index)).unwrap_or(0);
        // serde_json has no accessor for the message without its position.
        let message = error.to_string();
        input.create_failure_at(offset, message.strip_suffix(&position).unwrap_or(&message))
    })
}

pub fn to_vec(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut json = serde_json::to_vec_pretty(value).map_err(Failure::data)?;
    json.push(b'\n');
    Ok(json)
}

/// Returns the offset of the value at `pointer`, or else of its nearest ancestor.
pub fn find_offset(text: &str, pointer: &str) -> usize {
    let mut value = strip_bom(text).0.trim_start();
    for segment in Path::parse(pointer).iter() {
        let Some(child) = find_child(value, segment) else { break };
        value = child.get();
    }
    value.as_ptr().addr() - text.as_ptr().addr()
}

fn find_child<'a>(json: &'a str, segment: &str) -> Option<&'a RawValue> {
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Ok(elements) => elements.get(segment.parse::<usize>().ok()?).copied(),
        Err(_) => serde_json::from_str::<HashMap<String, &RawValue>>(json).ok()?.remove(segment),
    }
}

/// Reads any JSON of at most `levels` levels in which no object has a key twice.
#[derive(Clone, Copy)]
struct UniqueKeys {
    levels: usize,
}

impl UniqueKeys {
    fn enter_level<E: de::Error>(self) -> std::result::Result<Self, E> {
        let levels = self.levels.checked_sub(1).ok_or_else(|| E::custom("nested too deeply"))?;
        Ok(Self { levels })
    }
}

impl<'de> DeserializeSeed<'de> for UniqueKeys {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> std::result::Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_str(&str));
    accept!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        let inner = self.enter_level()?;
        while items.next_element_seed(inner)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
        let (inner, mut keys) = (self.enter_level()?, HashSet::<String>::default());
        while let Some(key) = map.next_key()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format_args!(
                    "`{key}` is repeated, so one of its values would be lost"
                )));
            }
            map.next_value_seed(inner)?;
        }
        Ok(())
    }
}
