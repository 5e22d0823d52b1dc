//! Converts a text file without building a `Value`, which takes many times the file's size.

use std::collections::BTreeMap;

use serde::Deserializer;
use serde::de::IgnoredAny;
use triform::{Value, lax, pgex, veado};

use crate::format::Format;
use crate::input::Input;

/// An output format, with its options.
pub enum Target {
    Json,
    Pgex(pgex::Options),
    Lax(lax::Options),
    Veado(veado::Options),
}

impl Target {
    fn write<'de>(&self, deserializer: impl Deserializer<'de>) -> Option<Vec<u8>> {
        let data = serde_transcode::Transcoder::new(deserializer);
        match self {
            Self::Json => serde_json::to_vec_pretty(&data).ok(),
            Self::Pgex(options) => options.to_vec(&data).ok(),
            Self::Lax(options) => options.to_vec(&data).ok(),
            Self::Veado(options) => options.to_vec(&data).ok(),
        }
    }
}

/// Converts `input` to `target`. Returns `None` if the input needs a model, is not PGE-X or Lax, or
/// causes an error, whose position only the `Value` path reports.
pub fn transcode(input: &Input, target: &Target) -> Option<Vec<u8>> {
    match (input.format, input.model) {
        (Format::Lax, _) => {
            let mut deserializer = input.lax.deserializer(&input.bytes);
            target.write(&mut deserializer).filter(|_| deserializer.end().is_ok())
        }
        (Format::Pgex, None) => {
            let mut deserializer = pgex::Deserializer::new(&input.bytes);
            target.write(&mut deserializer).filter(|_| deserializer.end().is_ok())
        }
        _ => None,
    }
}

/// Returns the JSON of `input`, unless it has a `null`, which is also how serde_json writes a NaN.
pub fn transcode_to_json(input: &Input) -> Option<Vec<u8>> {
    let mut json = transcode(input, &Target::Json)?;
    json.push(b'\n');
    let has_null =
        [&b"null\n"[..], b"null,\n"].iter().any(|end| memchr::memmem::find(&json, end).is_some());
    (!has_null).then_some(json)
}

/// Returns an object that has the root keys of `input` and no values, if its root is a map.
pub fn read_root_keys(input: &Input) -> Option<Value> {
    let keys: BTreeMap<String, IgnoredAny> = match input.format {
        Format::Lax => input.lax.from_slice(&input.bytes).ok()?,
        Format::Pgex => pgex::from_slice(&input.bytes).ok()?,
        _ => return None,
    };
    Some(keys.into_keys().map(|key| (key, Value::Null)).collect())
}
