//! The four kinds of file, and their fields as data.

use std::fmt;

use super::record::Record;
use super::{Level, Meta, Save, Schema, World};
use crate::{Error, Map, Value};

/// A kind of Moondust file, for tools that take any of them.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Kind {
    /// A [`Level`].
    Level,
    /// A [`World`].
    World,
    /// A [`Save`].
    Save,
    /// A [`Meta`].
    Meta,
}

/// The type of a value in a Moondust file, which the file itself does not specify.
///
/// ```
/// use triform::pgex::moondust::{Kind, Shape};
///
/// let Some(Shape::List(npc)) = Kind::Level.shape().field("NPC") else { panic!() };
/// assert_eq!(npc.field("FD"), Some(Shape::Bool));
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Shape {
    /// `0` or `1`.
    Bool,
    /// An integer.
    Integer,
    /// A number that may have a fraction.
    Float,
    /// A quoted string.
    Text,
    /// A section of records, an array or a bit list. Records in an array are inside strings.
    List(&'static Shape),
    /// A file's sections or a record's markers, in the order of writing.
    Record(&'static [(&'static str, Shape)]),
}

impl Shape {
    /// The shape of a file's section or of a record's marker, if Moondust knows that name.
    pub fn field(self, name: &str) -> Option<Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|field| field.0 == name).map(|field| field.1)
    }
}

impl Kind {
    /// The kind that has this extension, in any letter case: `lvlx`, `wldx`, `savx` or `meta`.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "lvlx" => Self::Level,
            "wldx" => Self::World,
            "savx" => Self::Save,
            "meta" => Self::Meta,
            _ => return None,
        })
    }

    /// The sections of this kind of file.
    pub fn shape(self) -> Shape {
        self.schema().shape
    }

    /// The exact types of this kind of file.
    pub fn schema(self) -> Schema {
        match self {
            Self::Level => Level::SCHEMA,
            Self::World => World::SCHEMA,
            Self::Save => Save::SCHEMA,
            Self::Meta => Meta::SCHEMA,
        }
    }

    /// The kind that knows the most of these sections, and then of these markers of `HEAD`.
    ///
    /// A file has no signature, so nothing else determines its kind. Of kinds that know as many, the
    /// first of meta, level, world and save is chosen. It is `None` if none knows any section.
    ///
    /// ```
    /// use triform::pgex::moondust::Kind;
    ///
    /// assert_eq!(Kind::guess(&["HEAD", "TILES"], &["TL"]), Some(Kind::World));
    /// assert_eq!(Kind::guess(&["settings"], &[]), None);
    /// ```
    pub fn guess(sections: &[&str], head: &[&str]) -> Option<Self> {
        let kinds = [Self::Save, Self::World, Self::Level, Self::Meta].into_iter();
        let known = kinds.map(|kind| (kind.count_known(sections, head), kind));
        known.max_by_key(|known| known.0).filter(|known| known.0.0 > 0).map(|known| known.1)
    }

    /// Returns how many of `sections`, and how many of the markers in `head`, this kind knows.
    fn count_known(self, sections: &[&str], head: &[&str]) -> (usize, usize) {
        let count_in = |schema: Schema, names: &[&str]| {
            names.iter().filter(|name| schema.get(name).is_some()).count()
        };
        let schema = self.schema();
        (count_in(schema, sections), schema.get("HEAD").map_or(0, |schema| count_in(schema, head)))
    }

    /// Fails if the names are those of another kind of file. A `Meta` reads the bookmarks of any.
    pub(super) fn check_names(self, sections: &[&str], head: &[&str]) -> Result<(), String> {
        let known_count = self.count_known(sections, head);
        match Self::guess(sections, head)
            .filter(|kind| kind.count_known(sections, head) > known_count)
        {
            Some(other) if self != Self::Meta && other != Self::Meta => {
                Err(format!("this is {other}, not {self}"))
            }
            _ => Ok(()),
        }
    }

    /// Fails if the keys of `file` are those of another kind of file.
    pub(super) fn check_keys(self, file: &Value) -> crate::Result<()> {
        self.check_names(&list_keys(file), &list_keys(&file["HEAD"])).map_err(Error::data)
    }

    /// Fails if `file`, which has unknown names, is not of this kind.
    pub(super) fn check_model(self, file: &impl Record) -> Result<(), String> {
        let sections = file.list_names();
        if file.get_unknown().has_fields() && self.count_known(&sections, &[]).0 == 0 {
            return Err(format!("this has a field outside any section, and no section of {self}"));
        }
        self.check_names(&sections, &file.list_head_names())
    }
}

pub(super) fn list_keys(value: &Value) -> Vec<&str> {
    value.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect()
}

/// The kind with its article, such as "a level".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Level => "a level",
            Self::World => "a world map",
            Self::Save => "a saved game",
            Self::Meta => "a file of bookmarks",
        })
    }
}

/// Returns the name of the older format that `file` starts like: `SMBX 1.3` or `SMBX-38A`.
///
/// Moondust's loaders recognize these by the same test. This crate does not read them.
///
/// ```
/// assert_eq!(triform::pgex::moondust::detect_legacy_format(b"64\r\n"), Some("SMBX 1.3"));
/// ```
pub fn detect_legacy_format(file: &[u8]) -> Option<&'static str> {
    let first_line = file.split(|byte| matches!(byte, b'\r' | b'\n')).next()?;
    match first_line {
        _ if first_line.starts_with(b"SMBXFile") => Some("SMBX-38A"),
        [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9'] | [b'6', b'0'..=b'4'] => Some("SMBX 1.3"),
        _ => None,
    }
}
