//! The models' field tables as data, for code that has no Rust type of a file.

use std::fmt::{self, Display};

use super::Shape;
use super::float::Precision;
use crate::error::create_excerpt;
use crate::{Error, Result, Value};

/// The exact type of a Moondust file, section, record or field.
///
/// It converts between PGE-X text and [`Value`](crate::Value) as the `triform` command does: only
/// the fields that are present, in their order, each with its model's type.
///
/// ```
/// use triform::{pgex::moondust::Kind, value};
///
/// let event = Kind::Level.schema().get("EVENTS_CLASSIC").and_then(|list| list.item()).unwrap();
/// let moves = event.get("MLA").unwrap();
/// assert_eq!(moves.encode(&value!([{ "SX": 2.0 }]))?.unwrap(), r#"["SX\:2\;"]"#);
/// assert_eq!(event.decode("ET:\"e\";DS:1;")?, value!({ "ET": "e", "DS": true }));
/// assert!(event.check_new_name("message").unwrap_err().message().contains("`MG`"));
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Schema {
    pub(super) shape: Shape,
    pub(super) syntax: Syntax,
    pub(super) role: Role,
    pub(super) field_name: &'static str,
    pub(super) create_default: fn() -> Value,
}

/// The text that Moondust accepts for a value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Syntax {
    Bool,
    Integer {
        min: i64,
        max: u64,
    },
    Float(Precision),
    String,
    Bits,
    /// An array of integers, four for each point.
    ScrollPath,
    /// An array of strings.
    Strings(Element),
    /// An array of strings that each contain a record.
    Nested(&'static Schema),
    Record(&'static [Field]),
    /// A section of any number of records. A section of one record is a `Record` in a `File`.
    Section(&'static Schema),
    File(&'static [Field]),
}

/// The content of each string in an array.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Element {
    Text,
    /// This many integers, separated by commas.
    Integers(usize),
    /// `7=576`.
    Setting,
    /// `"key"="value"`.
    Entry,
}

/// The meaning of a value, where the validator checks more than its syntax.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Role {
    None,
    Json,
    Defines(Namespace),
    /// A name that one of these namespaces must define.
    Uses(&'static [Namespace]),
    LevelFile,
    MusicFile,
    /// The number of the built-in music. The record's `MusicFile` plays only if it is `custom`.
    MusicId {
        custom: i64,
    },
    /// An edge of a section, on axis 0 (x) or 1 (y).
    LowEdge(usize),
    HighEdge(usize),
}

pub(super) const USES_LAYER: Role = Role::Uses(&[Namespace::Layer]);
pub(super) const USES_EVENT: Role = Role::Uses(&[Namespace::Event]);
pub(super) const LEVEL_MUSIC: Role = Role::MusicId { custom: 24 };
pub(super) const WORLD_MUSIC: Role = Role::MusicId { custom: 17 };

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Namespace {
    Layer,
    Event,
    Script,
}

/// A section of a file, or a field of a record.
#[derive(Debug)]
pub(super) struct Field {
    pub marker: &'static str,
    /// See [`pack_marker`](super::validate::pack_marker).
    pub packed: (u64, u64),
    pub presence: Presence,
    pub schema: Schema,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Presence {
    Optional,
    Required,
    /// Required, and the classic parser accepts it only as the first field.
    Leading,
    /// Optional, but the two parsers have different defaults.
    Recommended,
    /// Only read. A later field with the same Rust name supersedes it.
    Legacy,
}

impl Schema {
    pub(super) const fn new(shape: Shape, syntax: Syntax) -> Self {
        Self { shape, syntax, role: Role::None, field_name: "", create_default: Value::default }
    }

    pub(super) const fn integer(min: i64, max: u64) -> Self {
        Self::new(Shape::Integer, Syntax::Integer { min, max })
    }

    pub(super) const fn strings(element: Element) -> Self {
        Self::new(Shape::List(&Shape::Text), Syntax::Strings(element))
    }

    /// The type without its limits.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The schema of a file's section or of a record's marker, if Moondust knows `name`.
    pub fn get(self, name: &str) -> Option<Self> {
        self.get_fields().iter().find(|field| field.marker == name).map(|field| field.schema)
    }

    /// The schema of each element, if this is a list.
    pub fn item(self) -> Option<Self> {
        match self.syntax {
            Syntax::Section(&record) | Syntax::Nested(&record) => Some(record),
            Syntax::Bits => Some(Self::new(Shape::Bool, Syntax::Bool)),
            Syntax::ScrollPath => Some(Self::integer(i64::MIN, i64::MAX as u64)),
            Syntax::Strings(_) => Some(Self::new(Shape::Text, Syntax::String)),
            _ => None,
        }
    }

    /// The name of the model's Rust field, such as `message`. It is empty for a file and for an
    /// element of a list.
    pub fn field_name(self) -> &'static str {
        self.field_name
    }

    /// The value that Moondust uses if the field is missing. A list and a record are empty.
    pub fn default_value(self) -> Value {
        match self.syntax {
            Syntax::Record(_) | Syntax::File(_) | Syntax::Strings(Element::Entry) => {
                crate::Map::new().into()
            }
            _ if self.item().is_some() => Value::Array(Vec::new()),
            _ => (self.create_default)(),
        }
    }

    /// Whether this is a string that contains JSON text, as every `XTRA` is.
    pub fn is_json(self) -> bool {
        self.role == Role::Json
    }

    /// Checks a `name` that is about to be added to this file or record.
    ///
    /// Forks of the engine use names of their own, so an unknown name is accepted unless it differs
    /// from a known one only in letter case, is the name of the model's Rust field, or is a section
    /// name one edit from a known one. The error contains the known name.
    pub fn check_new_name(self, name: &str) -> Result<()> {
        match self.find_similar_name(name) {
            Some(known) if self.get(name).is_none() => Err(Error::data(format_args!(
                "Moondust ignores `{}`; its name is `{known}`",
                create_excerpt(name)
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn get_fields(self) -> &'static [Field] {
        if let Syntax::Record(fields) | Syntax::File(fields) = self.syntax { fields } else { &[] }
    }

    /// Returns the known marker that the unknown `name` was probably meant to be.
    pub(super) fn find_similar_name(self, name: &str) -> Option<&'static str> {
        let (fields, name) = (self.get_fields(), name.trim());
        let is_rust_name = |field: &&Field| {
            field.presence != Presence::Legacy && field.schema.field_name.eq_ignore_ascii_case(name)
        };
        let is_misspelled_section = |field: &&Field| {
            matches!(self.syntax, Syntax::File(_))
                && name.chars().count().abs_diff(field.marker.len()) <= 1
                && strsim::osa_distance(field.marker, &name.to_ascii_uppercase()) == 1
        };
        (fields.iter().find(|field| field.marker.eq_ignore_ascii_case(name)))
            .or_else(|| fields.iter().find(is_rust_name))
            .or_else(|| fields.iter().find(is_misspelled_section))
            .map(|field| field.marker)
    }
}

/// Describes the values, after the word "expected".
impl Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Bool => f.write_str("a boolean, 0 or 1"),
            Self::Integer { min: i64::MIN, .. } => f.write_str("a 64-bit integer"),
            Self::Integer { min: 0, max } if max > u32::MAX.into() => {
                f.write_str("a non-negative 64-bit integer")
            }
            Self::Integer { min, max } => write!(f, "an integer from {min} to {max}"),
            Self::Float(precision) => precision.fmt(f),
            Self::String => f.write_str("a quoted string"),
            Self::Bits => f.write_str("a list of the digits 0 and 1"),
            Self::ScrollPath => f.write_str("an array of four integers for each point"),
            Self::Strings(Element::Text) => f.write_str("an array of quoted strings"),
            Self::Strings(element) => write!(f, "an array of strings that each contain {element}"),
            Self::Nested(_) => f.write_str("an array of strings that each contain a record"),
            Self::Record(_) => f.write_str("a record"),
            Self::Section(_) => f.write_str("a list of records"),
            Self::File(_) => f.write_str("a map of sections"),
        }
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text",
            Self::Integers(1) => "an integer",
            Self::Integers(_) => "four integers: left, top, bottom, right",
            Self::Setting => "a key from 0 to 2147483647, `=` and an integer",
            Self::Entry => "a key, `=` and a value",
        })
    }
}
