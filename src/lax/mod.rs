#![doc = include_str!("../../docs/lax.md")]

mod cursor;
mod diff;
mod document;
#[cfg(feature = "definitions")]
mod expand;
mod functions;
mod loss;
mod read;
mod sink;
mod tokens;
mod validate;
mod with;
mod write;

pub use diff::diff;
pub use document::{Attribute, Document, Lax};
pub use functions::*;
pub use validate::Laidout;
pub use with::{Flag, rows};

#[doc(inline)]
pub use crate::{__value as value, __value as json};
#[doc(no_inline)]
pub use crate::{Error, Map, Number, Result, Value, error, map};

use std::borrow::Cow;
use std::path::PathBuf;

use crate::text::input::{Input, is_space};

#[derive(Clone, Debug)]
struct OwnOptions {
    tab_width: usize,
    #[cfg_attr(not(feature = "definitions"), allow(dead_code))]
    include_dir: Option<PathBuf>,
    /// A pointer, so that a program that never enables the pass does not link it.
    expand: Option<ExpandFn>,
    /// Whether the text is a part of a file that has Laidout's header.
    is_laidout: bool,
}

type ExpandFn = for<'de> fn(Cow<'de, str>, &Options) -> crate::Result<Input<'de>>;

impl Default for OwnOptions {
    fn default() -> Self {
        Self { tab_width: 1, include_dir: None, expand: None, is_laidout: false }
    }
}

/// The items of `serde_json::de`.
pub mod de {
    #[doc(no_inline)]
    pub use super::{Deserializer, StreamDeserializer, from_reader, from_slice, from_str};
}

/// The items of `serde_json::ser`.
pub mod ser {
    #[doc(no_inline)]
    pub use super::{
        Serializer, to_string, to_string_pretty, to_vec, to_vec_pretty, to_writer, to_writer_pretty,
    };
}

/// The items of `serde_json::value`, with this format's `from_value`.
pub mod value {
    #[doc(no_inline)]
    pub use super::from_value;
    #[doc(no_inline)]
    pub use crate::value::*;
}

crate::api::define_options!("lax");
crate::api::define_text_options!(cursor::LaxCursor);

/// `$rest` represents the keys that no other field has.
const IS_SPECIAL_FIELD: Option<fn(&str) -> bool> = Some(|name| name == "$rest");

impl Options {
    #[inline(always)]
    fn open_text<'de>(&self, text: std::borrow::Cow<'de, str>) -> Result<cursor::LaxCursor<'de>> {
        cursor::LaxCursor::from_text(text, self)
    }

    /// How many spaces a tab in the indentation counts for. The default is 1, as in Laxkit.
    #[must_use]
    pub fn tab_width(mut self, spaces: usize) -> Self {
        self.own.tab_width = spaces.max(1);
        self
    }
}

/// Whether `$header` with this text is the document's first comment. A map has not asked for a
/// header, so it gets only Laidout's, without which Laidout refuses the file.
fn is_header(text: &str, is_struct: bool) -> bool {
    (is_struct || text.starts_with("Laidout "))
        && !text.contains(['\n', '\r', '\0'])
        && !text.bytes().last().is_some_and(is_space)
        && !(text.starts_with('[') && read::is_annotation(format!("#{text}").as_bytes()))
}
