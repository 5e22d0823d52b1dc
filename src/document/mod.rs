#![doc = include_str!("../../docs/editing.md")]

mod children;
mod contents;
mod editable;
mod get;
mod narrow;
mod node;
mod position;
mod print;
mod set;
mod source;
mod syntax;
mod typed;
pub(crate) mod update;

use std::fmt::{self, Debug, Display};
use std::ops::{Deref, DerefMut};
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use contents::Items;
#[cfg(feature = "moondust")]
pub(crate) use editable::Cursor;
pub(crate) use get::Absent;
pub use node::Node;
pub(crate) use position::Position;
pub(crate) use print::{Placement, detect_line_end};
use serde::Serialize;
use serde::de::DeserializeOwned;
use source::{Context, Source};
pub use syntax::Syntax;
pub(crate) use syntax::{Grammar, Span};
pub(crate) use typed::{Entry, Nested, locate_at_start};

use crate::text::input::{find_cr_line_end, get_content_start, validate_utf8};
use crate::{Error, Result};

/// A text file that can be changed without disturbing the rest of it.
///
/// This is [`lax::Document`](crate::lax::Document) and [`pgex::Document`](crate::pgex::Document).
/// It dereferences to its root [`Node`], and prints as the text that it was parsed from.
///
/// ```
/// let mut settings = triform::lax::Document::parse("volume   3 # quiet\r\nmuted no")?;
/// settings.set("volume", &4)?;
/// assert_eq!(settings.to_string(), "volume   4 # quiet\r\nmuted no");
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone)]
pub struct Document<S: Syntax> {
    root: Node<S>,
    /// The line end that the last line lacked. The nodes have it, so that any line can be moved.
    added_line_end: &'static str,
}

impl<S: Syntax> Document<S> {
    /// Checks the grammar of a text, and keeps a copy of it.
    pub fn parse(text: &str) -> Result<Self> {
        Self::with_options(text, S::Options::default())
    }

    /// Parses a file's bytes. If they are not UTF-8, the error gives the line.
    pub fn from_slice(bytes: &[u8]) -> Result<Self> {
        Self::parse(validate_utf8(bytes)?)
    }

    /// Changes only what differs between `value` and the document, deserialized as the same type.
    /// It is [`Node::update`] on the root.
    pub fn update<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<()> {
        self.root.update(value)
    }

    pub(crate) fn with_options(text: &str, mut options: S::Options) -> Result<Self> {
        let settings = S::get_settings(&mut options);
        settings.max_bytes = settings.max_bytes.min(node::MAX_LEN);
        S::check_text(text, &options)?;
        let added_line_end = match text.as_bytes()[get_content_start(text)..].last() {
            None | Some(b'\n') => "",
            Some(b'\r') => "\n",
            Some(_) => detect_line_end(text),
        };
        let context = Context { options, layout: S::detect_layout(text) };
        let source = Source::from_file([text, added_line_end].concat(), Arc::new(context));
        Ok(Self { root: Node::from_source(S::ROOT, source), added_line_end })
    }
}

/// An empty document.
impl<S: Syntax> Default for Document<S> {
    fn default() -> Self {
        Self { root: Node::from_text(S::ROOT, String::new()), added_line_end: "" }
    }
}

impl<S: Syntax> FromStr for Document<S> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl<S: Syntax> Deref for Document<S> {
    type Target = Node<S>;

    fn deref(&self) -> &Node<S> {
        &self.root
    }
}

impl<S: Syntax> DerefMut for Document<S> {
    fn deref_mut(&mut self) -> &mut Node<S> {
        &mut self.root
    }
}

impl<S: Syntax> Display for Document<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = self.root.to_text();
        let unterminated =
            text.strip_suffix(self.added_line_end).or_else(|| text.strip_suffix('\n'));
        f.write_str(unterminated.filter(|text| find_cr_line_end(text).is_none()).unwrap_or(&text))
    }
}

impl<S: Syntax> Debug for Document<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Document").field(&self.to_string()).finish()
    }
}
