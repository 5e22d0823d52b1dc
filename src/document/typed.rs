//! A node as a value of the user's type.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::narrow::narrow_trees;
use super::{Node, Syntax};
use crate::document::update::{self, Tree, TypedTree};
use crate::text::input::BOM;
use crate::{Error, Result};

impl<S: Syntax> Node<S> {
    /// Reads this node alone into a type, which may have only some of its fields.
    ///
    /// An error has its position in the parsed text, unless the node has been changed since.
    ///
    /// ```
    /// let image = triform::lax::Document::parse("object\n  position (0.5, 2)\n")?;
    /// assert_eq!(image.get("object/position").unwrap().read::<[f64; 2]>()?, [0.5, 2.0]);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let text = self.to_text();
        if self.kind != S::ROOT && text.starts_with(BOM) {
            // The name starts with U+FEFF, which the reader would strip as a byte order mark.
            return S::read_node(self, &[BOM, &text].concat()).map_err(Error::without_position);
        }
        S::read_node(self, &text).map_err(|error| self.locate_error(error))
    }

    /// Changes only what differs between `value` and this node, deserialized as the same type.
    ///
    /// Afterwards the node reads as `value`, and all data that the type ignores is unchanged.
    /// Where that cannot be ensured it is an error, and nothing has changed: see
    /// [Lists](crate::document#lists).
    ///
    /// ```
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Sound { volume: u8, device: Option<String> }
    ///
    /// let mut settings = triform::lax::Document::parse("volume 3 # quiet\ndevice usb\nbass 1.50\n")?;
    /// settings.update(&Sound { volume: 4, device: None })?;
    /// assert_eq!(settings.to_string(), "volume 4 # quiet\nbass 1.50\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn update<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<()> {
        if let Some(updated) = update::compute_update(self, value)? {
            self.check_replacement_depth(&updated)?;
            self.replace_with(updated);
        }
        Ok(())
    }
}

impl<S: Syntax> TypedTree for Node<S> {
    fn read_value<T: DeserializeOwned>(&self) -> Result<T> {
        self.read()
    }

    fn write_value<T: Serialize>(&self, value: &T) -> Result<Self> {
        S::rewrite_node(self, value)
    }

    fn to_bytes(&self) -> Cow<'_, [u8]> {
        match self.to_text() {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }
    }

    fn prepare_merge(&self, old: &Self) -> Self {
        S::align_head(self, old)
    }

    fn narrow_trees(trees: &[Self; 3]) -> Option<[Self; 3]> {
        let [doc, old, new] = narrow_trees(trees.each_ref());
        // As text of their own, the small trees do not keep the complete ones alive.
        let copy = |written: Self| written.reparse().with_head_len(written.get_head().len());
        doc.is_edited().then(|| [doc, copy(old), copy(new)])
    }

    fn finalize_merged(&self, merged: Self) -> Result<Self> {
        if merged.kind != self.kind {
            return Err(Error::data(
                "the value needs another kind of node; call `update` on the parent node",
            ));
        }
        Ok(merged.reparse())
    }
}

impl<S: Syntax> Tree for Node<S> {
    type Rules = S;

    /// The items of a value are not entries, so they are merged as part of that value.
    fn get_children(&self) -> &[Self] {
        if S::is_item(self.kind) { &[] } else { self.get_nodes() }
    }

    fn is_identical(&self, other: &Self) -> bool {
        self.to_text() == other.to_text()
    }

    fn with_children(&self, children: Vec<(Option<usize>, Self)>) -> Self {
        self.with_nodes(children)
    }

    fn into_inserted(self) -> Self {
        self.into_new()
    }
}

/// Moves `error` to the start of an item, which is deserialized from other text than its own.
pub fn locate_at_start(error: Error) -> Error {
    error.with_position(0, 1, 1)
}

/// Serializes `value` inside one map for each segment. The segment `None` is a list of one item.
pub struct Nested<'a, T: ?Sized> {
    pub segments: &'a [Option<&'a str>],
    pub value: &'a T,
}

impl<T: Serialize + ?Sized> Serialize for Nested<'_, T> {
    fn serialize<W: Serializer>(&self, serializer: W) -> std::result::Result<W::Ok, W::Error> {
        // A newtype passes the type of its content to the serializer, which annotates by type.
        const NAME: &str = "Nested";
        let inner = |segments| Nested { segments, value: self.value };
        match self.segments {
            [] => serializer.serialize_newtype_struct(NAME, self.value),
            [Some(key), rest @ ..] => {
                serializer.serialize_newtype_struct(NAME, &BTreeMap::from([(key, inner(rest))]))
            }
            [None, rest @ ..] => serializer.serialize_newtype_struct(NAME, &[inner(rest)][..]),
        }
    }
}

/// Reads the value of a document's only entry, whatever its name.
pub struct Entry<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entry<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        // As a struct, since a map would also get an entry for a comment that is the file's header.
        deserializer.deserialize_struct("Entry", &[""], EntryVisitor(PhantomData))
    }
}

struct EntryVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntryVisitor<T> {
    type Value = Entry<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name with a value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Entry<T>, A::Error> {
        let name = map.next_key::<String>()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let value = map.next_value()?;
        while let Some((other, IgnoredAny)) = map.next_entry::<String, _>()? {
            // As in a derived struct, this error makes the reader restart and group the duplicates.
            if other == name {
                return Err(de::Error::duplicate_field(""));
            }
        }
        Ok(Entry(value))
    }
}
