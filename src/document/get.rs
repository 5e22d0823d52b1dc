//! Finding and reading by path.

use serde::Deserializer;
use serde::de::{DeserializeOwned, Visitor};

use super::{Node, Position, Syntax};
use crate::error::create_excerpt;
use crate::path::{self, Navigate, parse_index};
use crate::{Error, Path, Result, Value};

impl<S: Syntax> Node<S> {
    /// The node at a [path](crate::document#paths) such as `NPC/3/MG` or `/page/0/matrix/4`, or
    /// at an [`Error::pointer`]. The empty path is this node. An item of a PGE-X bit list or of an
    /// annotated array has no node, so its field is returned.
    ///
    /// ```
    /// let level = triform::pgex::Document::parse("NPC\nID:1;\nID:89;L:[4,5];\nNPC_END\n")?;
    /// assert_eq!(level.get("NPC/1/ID").unwrap().value(), Some("89"));
    /// assert_eq!(level.get("NPC/1/L/1").unwrap().value(), Some("5"));
    /// assert!(level.get("NPC/0/MG").is_none());
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn get(&self, path: &str) -> Option<&Self> {
        self.find_position(&Path::parse(path)).map(|(position, _)| position.node)
    }

    /// The node at a [path](crate::document#paths), to be changed.
    pub fn get_mut(&mut self, path: &str) -> Option<&mut Self> {
        let slot_path =
            self.find_position(&Path::parse(path)).filter(|(_, rest)| rest.is_empty())?.0.slot_path;
        Some(self.borrow_descendant(&slot_path))
    }

    /// Reads the value at a [path](crate::document#paths) as a struct's field would, so a list
    /// gets every attribute or section of a repeated name. Where there is no value, an `Option` is
    /// `None`, and any other type is an error.
    ///
    /// ```
    /// let level = triform::pgex::Document::parse("NPC\nID:89;MG:\"Hi\\!\";\nNPC_END\n")?;
    /// assert_eq!(level.read_at::<String>("NPC/0/MG")?, "Hi!");
    /// assert_eq!(level.read_at::<Option<i64>>("NPC/0/X")?, None);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn read_at<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        // A short record is cloned, so that it does not keep a node for each field.
        const MAX_CLONED_LEN: usize = 4096;
        let is_cloned = Some(self.kind) == S::RECORD && self.get_original().len() <= MAX_CLONED_LEN;
        let clone = is_cloned.then(|| self.clone());
        match clone.as_ref().unwrap_or(self).find_position(&Path::parse(path)) {
            Some((position, [])) if position.exists() => position.read_value(),
            Some((list, rest @ [_, ..])) => match path::find(&list.read_value::<Value>()?, rest) {
                Some(item) => T::deserialize(item),
                None => T::deserialize(Absent(path)),
            },
            _ => T::deserialize(Absent(path)),
        }
    }

    /// Resolves `path`, including the segments that only a typed reader adds to an error's pointer.
    /// It stops at a packed list, and returns the segments that lead into that.
    fn find_position<'p>(&self, path: &'p [String]) -> Option<(Position<'_, S>, &'p [String])> {
        let (mut position, mut segments) = (Position::from_root(self), path);
        loop {
            (position, segments) = path::resolve(position, segments, Navigate::find_child);
            let [segment, rest @ ..] = segments else { return Some((position, segments)) };
            if S::is_packed_list(position.node) {
                let is_item = position
                    .read_value::<Value>()
                    .is_ok_and(|list| path::find(&list, segments).is_some());
                return is_item.then_some((position, segments));
            }
            if rest.is_empty() || !S::has_variant(position.node, segment) {
                position = position.find_tuple_item(parse_index(segment)?)?;
            }
            segments = rest;
        }
    }
}

impl<S: Syntax> Position<'_, S> {
    /// Returns the item at `index` of a value such as `1 x`, which starts as a list of numbers.
    fn find_tuple_item(&self, index: usize) -> Option<Self> {
        let occurrence =
            self.find_item(0).filter(|_| self.is_sole_item() && self.node.count_children() == 0)?;
        occurrence.find_item(0)?.node.value()?.parse::<f64>().ok()?;
        occurrence.find_item(index)
    }

    /// Returns `false` for the own value of a node that has none.
    pub fn exists(&self) -> bool {
        !self.is_own_value || S::get_own_value(self.node).is_some()
    }

    pub fn read_value<T: DeserializeOwned>(&self) -> Result<T> {
        let node = self.node;
        if let Some(value) = self.is_own_value.then(|| S::get_own_value(node)).flatten() {
            return value.read();
        } else if let Some(entry) =
            (node.kind != S::ROOT).then(|| self.find_reserved_entry()).flatten()
        {
            return entry.read_value();
        }
        match self.occurrences.last() {
            Some(last)
                if last.slots.len() > 1 && (S::REPEATS_NAMES || S::merges_children(node)) =>
            {
                read_occurrences(last.parent, node.key())
            }
            // Only the original node gives an error its position.
            None if !self.slot_path.is_empty() && S::is_annotated_list(node) => {
                S::remove_list_annotation(node).read().or_else(|_| node.read())
            }
            _ => node.read(),
        }
    }
}

/// Reads all children of `parent` that have `key` as one value.
fn read_occurrences<S: Syntax, T: DeserializeOwned>(parent: &Node<S>, key: &str) -> Result<T> {
    // Only printing gives moved and new children their siblings' indentation.
    if parent.is_edited() {
        return read_occurrences(&parent.reparse(), key);
    }
    let occurrences: Vec<_> = parent.find_children(key).collect();
    let Some(last) = occurrences.last() else { return T::deserialize(Absent(key)) };
    // The empty line keeps an indented block of text from continuing into the next node's comments.
    let text: String = occurrences.iter().flat_map(|node| [node.get_original(), "\n"]).collect();
    S::read_node(last, &text).map_err(|error| locate_error(error, &text, &occurrences))
}

/// Converts the position of `error` from the joined `text` of the `occurrences` to the file's.
fn locate_error<S: Syntax>(error: Error, text: &str, occurrences: &[&Node<S>]) -> Error {
    let (offset, line, column) = (error.offset(), error.line(), error.column());
    let mut start = 0;
    for node in occurrences.iter().filter(|_| line > 0) {
        let end = start + node.get_original().len();
        if offset <= end {
            let lines_above = text[..start].matches('\n').count();
            return node.locate_error(error.with_position(
                offset - start,
                line - lines_above,
                column,
            ));
        }
        start = end + 1;
    }
    error.without_position()
}

/// The deserializer for a path that has no value.
pub struct Absent<'a>(pub &'a str);

impl<'de> Deserializer<'de> for Absent<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Error::data(format_args!("there is nothing at `{}`", create_excerpt(self.0))))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
