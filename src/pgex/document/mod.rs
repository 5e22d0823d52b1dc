//! PGE-X as a tree of sections, records and fields.
//!
//! A section's head is its opening line and its tail is the closing one. A record's children are
//! its fields, then its sub-sections, and its tail is the line end between them.

mod annotations;
mod editable;
mod items;
mod layout;
mod merge;
mod normalize;
mod raw;
mod syntax;

use std::ops::Range;

#[cfg(feature = "moondust")]
pub(super) use editable::convert_text;
pub(super) use layout::encode_name;
use serde::Serialize;
use syntax::NodeKind;
pub use syntax::Pgex;

use super::Options;
use super::read::{self, END, Fields};
use crate::document::update::MergeRules;
use crate::document::{self, Grammar, Nested};
use crate::name::TypeSuffix;
use crate::text::input::{trim, trim_text};
use crate::{Error, Result};

/// A PGE-X file that can be changed without disturbing the rest of it. Its root is a [`Node`] whose
/// children are the sections, and it has the methods of every [node](document::Node). See
/// [the guide](crate::document).
///
/// ```
/// let mut level = triform::pgex::Document::parse("BLOCK\nID:1;X:0;\nID:2;X:64;\nBLOCK_END\n")?;
/// for block in level.records_mut("BLOCK") {
///     let x: i64 = block.read_at("X")?;
///     block.set("X", &(x + 32))?;
/// }
/// assert_eq!(level.to_string(), "BLOCK\nID:1;X:32;\nID:2;X:96;\nBLOCK_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub type Document = document::Document<Pgex>;

/// A section, a record or a field of a [`Document`].
pub type Node = document::Node<Pgex>;

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Kind {
    /// The root. It contains sections or, if the text has none around them, records.
    Document,
    /// It contains records, or has plain text for its value.
    Section,
    /// It contains fields, then sub-sections.
    Record,
    /// A marker and its value. An item of an array is a field with no marker.
    Field,
}

impl Options {
    /// [`Document::parse`] with these options.
    pub fn parse_document(&self, text: &str) -> Result<Document> {
        Document::with_options(text, self.clone())
    }
}

impl Node {
    /// An empty section.
    pub fn section(name: &str) -> Self {
        let name = encode_name(name);
        Self::from_text(NodeKind::Section, format!("{name}\n{name}{END}\n"))
    }

    /// A section of plain text. It is an error if a section cannot hold the text.
    pub fn text_section(name: &str, text: &str) -> Result<Self> {
        Pgex::with_text(&Self::section(name), text)
    }

    /// The record that a struct or a map is written as.
    ///
    /// ```
    /// use triform::pgex::{Document, Node, value};
    ///
    /// let mut level = Document::default();
    /// level.push(Node::section("NPC"))?.push(Node::record(&value!({ "ID": 89 }))?)?;
    /// assert_eq!(level.to_string(), "NPC\nID:89;\nNPC_END\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn record<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        Pgex::write_node(&Self::from_text(NodeKind::Record, String::new()), value)
    }

    /// A field, from its value as it is written. It is an error if that is not one value.
    pub fn field(name: &str, value: &str) -> Result<Self> {
        Pgex::with_text(
            &Self::from_text(NodeKind::Field, format!("{}:0;", encode_name(name))),
            value,
        )
    }

    /// A record's markers and values, as they are written. Unlike [`children`](Self::children) it
    /// makes no nodes, and so adds nothing to the document's memory.
    ///
    /// ```
    /// let level = triform::pgex::Document::parse("NPC\nID:89;LR:\"Default\";\nNPC_END\n")?;
    /// let fields: Vec<_> = level.records("NPC").flat_map(|npc| npc.fields()).collect();
    /// assert_eq!(fields, [("ID", "89"), ("LR", "\"Default\"")]);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        let is_field = |kind| kind == NodeKind::Field;
        let fields: Vec<_> = match self.kind {
            NodeKind::Record if self.is_edited() => self
                .get_nodes()
                .iter()
                .filter(|node| is_field(node.kind))
                .map(Self::get_head)
                .collect(),
            NodeKind::Record => {
                let spans = layout::split_body(self).into_iter().filter(|span| is_field(span.kind));
                spans.map(|span| &self.get_body()[span.to_range()]).collect()
            }
            _ => Vec::new(),
        };
        fields.into_iter().filter_map(|field| {
            let (marker, value) = find_field_parts(field)?;
            Some((&field[marker], &field[value]))
        })
    }

    /// Like [`fields`](Self::fields), if those are all of this node's entries and their keys: it is
    /// an unedited record of one short line, whose markers are distinct and alphanumeric.
    #[cfg(feature = "moondust")]
    pub(crate) fn try_split_fields(&self) -> Option<smallvec::SmallVec<[(&str, &str); 8]>> {
        /// A longer record has an index of its nodes, so that a loop over its fields is linear.
        const MAX_LEN: usize = 256;

        let line = self.get_body();
        if self.kind != NodeKind::Record || self.is_edited() || line.len() > MAX_LEN {
            return None;
        }
        let mut fields = smallvec::SmallVec::new();
        let mut reader = super::read::Fields::new(line.as_bytes(), 0);
        while let Some(field) = reader.next(line.as_bytes()).ok()? {
            let marker = &line[field.marker];
            let is_repeated = fields.iter().any(|&(other, _)| other == marker);
            if is_repeated || !marker.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                return None;
            }
            fields.push((marker, &line[field.value]));
        }
        (reader.offset == line.len()).then_some(fields)
    }

    /// What this node is.
    pub fn kind(&self) -> Kind {
        match self.kind {
            NodeKind::Document => Kind::Document,
            NodeKind::Section => Kind::Section,
            NodeKind::Record => Kind::Record,
            NodeKind::Field | NodeKind::Item => Kind::Field,
        }
    }

    /// The [`name`](Self::name) as it is written, with any escape and type suffix.
    pub fn raw_name(&self) -> &str {
        let head = self.get_original_head();
        match self.kind {
            NodeKind::Field => {
                trim_text(&head[..head.bytes().position(|byte| byte == b':').unwrap_or(0)])
            }
            NodeKind::Section => trim_text(head),
            _ => "",
        }
    }

    /// The records of every section of that name among the children.
    pub fn records<'a>(&'a self, section: &str) -> impl DoubleEndedIterator<Item = &'a Self> {
        self.named(section).flat_map(Self::children)
    }

    /// The same records, to be changed.
    pub fn records_mut<'a>(
        &'a mut self,
        section: &str,
    ) -> impl DoubleEndedIterator<Item = &'a mut Self> {
        self.named_mut(section).flat_map(Self::children_mut)
    }

    /// Returns the name and a field's value, as ranges of the head without the spaces around them.
    fn find_parts(&self) -> (Range<usize>, Range<usize>) {
        let head = self.get_head();
        match self.kind {
            NodeKind::Field => find_field_parts(head).unwrap_or_default(),
            NodeKind::Section => (trim(head.as_bytes(), 0..head.len()), 0..0),
            _ => (0..0, 0..0),
        }
    }

    /// Returns the lines between a section's opening and closing ones.
    fn get_lines(&self) -> &str {
        let text = self.get_original();
        read::parse_section(text, 0..text.len()).map_or("", |section| &text[section.body])
    }

    fn get_plain_text(&self) -> Option<&str> {
        let is_childless = self.kind == NodeKind::Section && self.count_children() == 0;
        let lines = is_childless.then(|| self.get_lines())?;
        read::is_plain_text(lines, 0..lines.len()).then_some(lines)
    }

    /// Returns the value as it is written.
    fn get_value_text(&self) -> &str {
        match self.kind {
            NodeKind::Field => &self.get_head()[self.find_parts().1],
            NodeKind::Item => self.value().unwrap_or_default(),
            _ => self.get_plain_text().unwrap_or_default(),
        }
    }

    fn accepts_records(&self) -> bool {
        self.kind == NodeKind::Section || self.has_records()
    }

    fn with_field_value(&self, value: &str) -> Self {
        let (head, old) = (self.get_head(), self.find_parts().1);
        // With no `;` on its line, a value that starts with a letter would look like plain text.
        let needs_end = !head[old.end..].contains(';') && value.starts_with(char::is_alphabetic);
        let end = if needs_end { ";" } else { "" };
        self.with_head([&head[..old.start], value, end, &head[old.end..]].concat())
    }

    /// Serializes `value` as the lines of a section.
    fn write_lines<T: Serialize + ?Sized>(&self, value: &T) -> Result<String> {
        let root = self.write_document(&[Some("_")], value)?;
        match root.get_nodes() {
            [] => Ok(String::new()),
            [one] if one.key() == "_" && Pgex::get_suffix(one) != Some(TypeSuffix::Null) => {
                Ok(one.get_lines().into())
            }
            _ => Err(Error::data("only a struct or a map can be a record")),
        }
    }

    fn write_document<T: Serialize + ?Sized>(
        &self,
        segments: &[Option<&str>],
        value: &T,
    ) -> Result<Self> {
        Ok(self.create_node(
            NodeKind::Document,
            self.get_options().to_string(&Nested { segments, value })?,
        ))
    }
}

fn find_field_parts(text: &str) -> Option<(Range<usize>, Range<usize>)> {
    let bytes = text.as_bytes();
    let field = Fields::new(bytes, 0).next(bytes).ok()??;
    Some((trim(bytes, field.marker), trim(bytes, field.value)))
}
