//! Every read entry point of each format, behind one signature.

use serde::Deserialize;
use serde::de::IgnoredAny;
use triform::{Result, Value, lax, pgex, veado};

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub depth: Option<usize>,
    pub bytes: Option<usize>,
}

pub type EntryPoint = (&'static str, fn(&[u8], Limits) -> Result<()>);

/// Skips every field.
#[derive(Deserialize)]
struct NoFields {}

/// Goes through serde's own buffer.
#[derive(Deserialize)]
struct Flat {
    #[serde(flatten)]
    _all: Value,
}

/// Follows the name `b` by type, and skips the rest.
#[derive(Deserialize)]
struct Chain {
    #[serde(rename = "b", default)]
    _b: Vec<Chain>,
}

macro_rules! options {
    ($format:ident, $limits:expr) => {{
        let options = $format::Options::new();
        let options = $limits.depth.into_iter().fold(options, $format::Options::max_depth);
        $limits.bytes.into_iter().fold(options, $format::Options::max_bytes)
    }};
}

/// The entry points that all formats have, then those given.
macro_rules! entry_points {
    ($format:ident, |$options:ident, $bytes:ident| $($name:literal => $read:expr,)*) => {
        entry_points!(@list $format $options $bytes
            "Value" => $options.from_slice::<Value>($bytes),
            "IgnoredAny" => $options.from_slice::<IgnoredAny>($bytes),
            "no fields" => $options.from_slice::<NoFields>($bytes),
            "flatten" => $options.from_slice::<Flat>($bytes),
            "recursive struct" => $options.from_slice::<Chain>($bytes),
            "from_reader" => $options.from_reader::<_, Value>($bytes),
            "Deserializer" => {
                let mut deserializer = $options.deserializer($bytes);
                Value::deserialize(&mut deserializer).and_then(|_| deserializer.end())
            },
            $($name => $read,)*
        )
    };
    (@list $format:ident $options:ident $bytes:ident $($name:literal => $read:expr,)*) => {
        &[$((concat!(stringify!($format), " ", $name), |$bytes, limits| {
            let $options = options!($format, limits);
            $read.map(drop)
        }),)*]
    };
}

/// Builds a document's whole tree, which must print back.
macro_rules! document {
    ($node:ty, $options:ident, $bytes:ident) => {{
        fn borrow_descendants(node: &mut $node) {
            node.children_mut().for_each(borrow_descendants);
        }
        // A document is made from text, so other bytes are left to the reader.
        let Ok(text) = str::from_utf8($bytes) else {
            return $options.from_slice($bytes).map(|IgnoredAny| ());
        };
        $options.parse_document(text).map(|mut document| {
            borrow_descendants(&mut document);
            assert!(document.to_string() == text, "printed differently");
        })
    }};
}

pub const VEADO: &[EntryPoint] = entry_points!(veado, |options, bytes|
    "take_from_bytes" => options.take_from_bytes::<Value>(bytes),
    "Properties" => options.parse_properties(bytes),
);

pub const PGEX: &[EntryPoint] = entry_points!(pgex, |options, bytes|
    "Document" => document!(pgex::Node, options, bytes),
    "into_iter" => options.deserializer(bytes).into_iter::<Value>().next().unwrap(),
);

pub const LAX: &[EntryPoint] = entry_points!(lax, |options, bytes|
    "Document" => document!(lax::Attribute, options, bytes),
    "into_iter" => options.deserializer(bytes).into_iter::<Value>().next().unwrap(),
    "definitions" => options.definitions(true).from_slice::<Value>(bytes),
);

/// The entry points of a format, by its name.
pub fn get_entry_points(format: &str) -> &'static [EntryPoint] {
    match format {
        "veado" => VEADO,
        "pgex" => PGEX,
        _ => LAX,
    }
}

/// The result of each entry point for `bytes`, with the default limits.
pub fn read_all(format: &str, bytes: &[u8]) -> impl Iterator<Item = (&'static str, Result<()>)> {
    get_entry_points(format).iter().map(move |(name, read)| (*name, read(bytes, Limits::default())))
}
