//! Lax as a tree of attributes.
//!
//! An attribute's head is its line, with the comments directly above it and any further lines of
//! its value. The root's head is the byte order mark and a signature such as `#Laidout`.

mod comments;
mod editable;
mod flags;
mod header;
mod heredocs;
mod items;
mod layout;
mod merge;
mod normalize;
mod rows;
mod syntax;
mod value;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use syntax::Kind;
pub use syntax::Lax;

use super::Options;
use super::read::{Lexer, Line};
use super::with::ATTRIBUTE;
use super::write::encode_name;
use crate::{Result, document};

/// A Lax file that can be changed without disturbing the rest of it. Its root is an [`Attribute`]
/// whose children are the top level, and it has the methods of every [node](document::Node). See
/// [the guide](crate::document).
///
/// ```
/// let book = triform::lax::Document::parse("#Laidout 0.097 Document\npage 0\npage 1\n")?;
/// assert_eq!(book.header(), Some("Laidout 0.097 Document"));
/// assert_eq!(book.children().len(), 2);
/// # Ok::<(), triform::Error>(())
/// ```
pub type Document = document::Document<Lax>;

/// A name with an optional value, its children and its comments. It is a [node](document::Node).
///
/// In a field renamed `$rest`, a `Vec<Attribute>` keeps the children that no other field claims.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Paper {
///     width: f64,
///     #[serde(rename = "$rest")]
///     rest: Vec<triform::lax::Attribute>,
/// }
/// let paper: Paper = triform::lax::from_str("dpi 360 # fine\nwidth 8.5\n")?;
/// assert_eq!(paper.rest[0].value(), Some("360"));
/// assert_eq!(triform::lax::to_string(&paper)?, "width 8.5\ndpi 360 # fine\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub type Attribute = document::Node<Lax>;

impl Options {
    /// [`Document::parse`] with these options. The tree is always the verbatim text: inclusions
    /// and definitions apply to `read` and `update`.
    pub fn parse_document(&self, text: &str) -> Result<Document> {
        Document::with_options(text, self.clone())
    }
}

impl Attribute {
    /// An attribute with no children. The value is written without quotes where it can be.
    pub fn new(name: &str, value: Option<&str>) -> Self {
        let mut line = encode_name(name);
        if let Some(value) = value {
            value::write_text(&mut line, value);
        }
        line.push(b'\n');
        Self::from_text(Kind::Attribute, String::from_utf8_lossy(&line).into())
    }

    fn create_lexer(&self) -> Lexer {
        Lexer::new(self.get_options().own.tab_width)
    }

    /// Parses the attribute's line, as ranges of the head. Any other node has an empty one.
    fn parse_line(&self) -> Line {
        match self.kind {
            Kind::Attribute => parse_first_line(&self.create_lexer(), self.get_head()),
            _ => Line::default(),
        }
    }
}

fn parse_first_line(lexer: &Lexer, text: &str) -> Line {
    let (attribute, mut line) = (lexer.find_attribute(text.as_bytes(), 0), Line::default());
    if attribute.column == 0 || lexer.parse_line(text.as_bytes(), attribute, &mut line).is_err() {
        return Line { end: text.len(), ..Line::default() };
    }
    line
}

/// In `$rest` it is written verbatim. Anywhere else it is a string of Lax text.
impl Serialize for Attribute {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let text = layout::reindent(self, &self.to_text(), "", "\n");
        serializer.serialize_newtype_struct(ATTRIBUTE, &text)
    }
}

impl<'de> Deserialize<'de> for Attribute {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text: String = crate::with::deserialize_newtype(ATTRIBUTE, deserializer)?;
        // After a signature line, so that nothing in it is read as the start of a file.
        match Document::parse(&format!("#!\n{text}")).map_err(de::Error::custom)?.get_nodes() {
            [attribute] => {
                Ok(attribute.create_node(Kind::Attribute, attribute.get_original().into()))
            }
            nodes => Err(de::Error::invalid_length(nodes.len(), &"one attribute")),
        }
    }
}
