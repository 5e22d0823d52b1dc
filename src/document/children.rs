//! Iterating over and rearranging a node's children.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use super::contents::Contents;
use super::{Node, Syntax};
use crate::{Error, Result};

impl<S: Syntax> Node<S> {
    /// The children, in order.
    pub fn children(&self) -> std::slice::Iter<'_, Self> {
        self.get_nodes().iter()
    }

    /// The children, to be changed.
    pub fn children_mut(&mut self) -> std::slice::IterMut<'_, Self> {
        if self.is_leaf() {
            return [].iter_mut();
        }
        let levels_left = self.levels_left;
        let children = &mut self.get_contents_mut().children;
        children
            .iter_mut()
            .for_each(|child| child.levels_left = Self::subtract_level(levels_left, child.kind));
        children.iter_mut()
    }

    fn is_named(&self, name: &str) -> bool {
        self.key() == name || self.name() == name
    }

    /// The children that have this for their name or their [`key`](Self::key).
    pub fn named<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a Self> {
        self.children().filter(move |child| child.is_named(name))
    }

    /// The children of one name, to be changed.
    pub fn named_mut<'a>(
        &'a mut self,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = &'a mut Self> {
        self.children_mut().filter(move |child| child.is_named(name))
    }

    /// Adds a last child, which takes the indentation and line ends of its neighbours.
    ///
    /// It is an error if the format has no such child here, as for a record inside a record, or if
    /// the child would exceed `max_depth`.
    ///
    /// ```
    /// let mut book = triform::lax::Document::parse("page 0\n\tlabel Blank\n")?;
    /// let template = book.get("page").unwrap().clone();
    /// book.push(template)?.set_text("", "1")?;
    /// assert_eq!(book.to_string(), "page 0\n\tlabel Blank\npage 1\n\tlabel Blank\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn push(&mut self, child: Self) -> Result<&mut Self> {
        self.insert(self.count_children(), child)
    }

    /// Adds a child at an index among all the children, as [`push`](Self::push) does at the end.
    /// A PGE-X record's fields stay before its sub-sections.
    pub fn insert(&mut self, index: usize, child: Self) -> Result<&mut Self> {
        let child_count = self.count_children();
        if index > child_count {
            return Err(Error::data(format_args!(
                "the index {index} is past the {child_count} children"
            )));
        }
        self.check_new_child(&child)?;
        if S::get_suffix(self).is_some() {
            self.replace_with(S::remove_suffix(self));
        }
        let slot = if index == child_count {
            self.get_slots().children.len()
        } else {
            // Without tombstones, an index is a slot.
            self.get_contents_mut();
            index
        };
        Ok(self.insert_slot(slot as u32, child))
    }

    pub(super) fn check_new_child(&self, child: &Self) -> Result<()> {
        S::check_child(self, child)?;
        self.check_child_depth(child)
    }

    /// Inserts `child` at the valid position that is nearest to `slot`.
    pub(super) fn insert_slot(&mut self, slot: u32, child: Self) -> &mut Self {
        let kind = self.kind;
        let contents = self.get_slots_mut();
        let follows_tail = |node: &Self| S::follows_tail(kind, node.kind);
        let tail = contents.children.partition_point(|node| !follows_tail(node)) as u32;
        let slot = if follows_tail(&child) {
            slot.clamp(tail, contents.children.len() as u32)
        } else {
            slot.min(tail)
        };
        contents.insert_slot(slot, child.into_new());
        self.borrow_slot(slot)
    }

    pub(super) fn borrow_slot(&mut self, slot: u32) -> &mut Self {
        let levels_left = self.levels_left;
        let child = self.get_slots_mut().borrow_slot(slot);
        child.levels_left = Self::subtract_level(levels_left, child.kind);
        child
    }

    pub(super) fn remove_slot(&mut self, slot: u32) {
        let kind = self.kind;
        self.get_slots_mut().remove_slot(kind, slot);
    }

    /// Returns `children().len()` in constant time, also after removals.
    pub(crate) fn count_children(&self) -> usize {
        if self.is_leaf() {
            0
        } else {
            self.get_slots().children.len() - self.get_slots().count_tombstones()
        }
    }

    /// Returns the last child in constant time, even if it has been removed.
    pub(crate) fn get_last_slot(&self) -> Option<&Self> {
        if self.is_leaf() { None } else { self.get_slots().children.last() }
    }

    /// Returns `true` if the children are records, in constant time.
    pub(crate) fn has_records(&self) -> bool {
        self.get_last_slot().is_some_and(|child| Some(child.kind) == S::RECORD)
    }

    /// Returns the children that have `key`, in time that does not depend on the others.
    pub(crate) fn find_children(
        &self,
        key: &str,
    ) -> impl DoubleEndedIterator<Item = &Self> + use<'_, S> {
        let slots = self.find_slots(key).into_owned();
        slots.into_iter().map(|slot| &self.get_slots().children[slot as usize])
    }

    pub(super) fn find_slots(&self, key: &str) -> Cow<'_, [u32]> {
        if self.is_leaf() { Cow::default() } else { self.get_slots().find_slots(key) }
    }

    /// Changes the name, and keeps the value, the children and the comments.
    ///
    /// It is an error for a node that has no name, such as a document or a PGE-X record.
    ///
    /// ```
    /// let mut paper = triform::lax::Document::parse("marginl  0.5 # inches\n")?;
    /// paper.get_mut("marginl").unwrap().rename("marginleft")?;
    /// assert_eq!(paper.to_string(), "marginleft  0.5 # inches\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn rename(&mut self, name: &str) -> Result<()> {
        if self.kind == S::ROOT || Some(self.kind) == S::RECORD || S::is_item(self.kind) {
            return Err(Error::data(
                "cannot rename a document, a record or an item: it has no name",
            ));
        } else if self.key() != name {
            self.replace_with(S::with_name(self, name, false)?);
        }
        Ok(())
    }

    /// Removes the children for which `keep` is false, with the comments that are attached to them.
    ///
    /// ```
    /// let mut level = triform::pgex::Document::parse("NPC\nID:1;\nID:89;\nNPC_END\n")?;
    /// for section in level.named_mut("NPC") {
    ///     section.retain(|npc| npc.read_at::<u32>("ID").ok() != Some(1));
    /// }
    /// assert_eq!(level.to_string(), "NPC\nID:89;\nNPC_END\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(&Self) -> bool) {
        self.retain_nodes(|_, node| keep(node));
    }

    fn retain_nodes(&mut self, mut keep: impl FnMut(usize, &Self) -> bool) {
        let kept = self.get_nodes().iter().enumerate().filter(|&(slot, node)| keep(slot, node));
        *self = self.with_nodes(kept.map(|(slot, node)| (Some(slot), node.clone())).collect());
    }

    /// Sorts the children stably, calling `key` once for each. Blank lines and comments that are
    /// attached to no child stay where they are.
    ///
    /// ```
    /// let mut words = triform::lax::Document::parse("pear\n\napple # red\n")?;
    /// words.sort_by_key(|word| word.name().to_owned());
    /// assert_eq!(words.to_string(), "apple # red\n\npear\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn sort_by_key<K: Ord>(&mut self, key: impl FnMut(&Self) -> K) {
        self.sort_by_keys(self.children().map(key).collect());
    }

    /// Like [`retain`](Self::retain), reading each child as a type. If one fails to deserialize, nothing
    /// is removed.
    ///
    /// ```
    /// let mut sizes = triform::lax::Document::parse("a 1\nb 20 # big\n")?;
    /// sizes.try_retain(|size: u8| size > 9)?;
    /// assert_eq!(sizes.to_string(), "b 20 # big\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn try_retain<T: DeserializeOwned>(&mut self, keep: impl FnMut(T) -> bool) -> Result<()> {
        let kept = self.read_children(keep)?;
        self.retain_nodes(|index, _| kept[index]);
        Ok(())
    }

    /// Like [`sort_by_key`](Self::sort_by_key), reading each child as a type. If one fails to deserialize,
    /// nothing moves.
    ///
    /// ```
    /// let mut sizes = triform::lax::Document::parse("b 20 # big\na 3\n")?;
    /// sizes.try_sort_by_key(|size: u8| size)?;
    /// assert_eq!(sizes.to_string(), "a 3\nb 20 # big\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn try_sort_by_key<T: DeserializeOwned, K: Ord>(
        &mut self,
        key: impl FnMut(T) -> K,
    ) -> Result<()> {
        let keys = self.read_children(key)?;
        self.sort_by_keys(keys);
        Ok(())
    }

    fn read_children<T: DeserializeOwned, U>(
        &self,
        mut convert: impl FnMut(T) -> U,
    ) -> Result<Vec<U>> {
        self.children().map(|child| child.read().map(&mut convert)).collect()
    }

    fn sort_by_keys<K: Ord>(&mut self, keys: Vec<K>) {
        let mut keyed: Vec<_> = keys.into_iter().zip(self.children().cloned()).collect();
        keyed.sort_by(|one, other| one.0.cmp(&other.0));
        *self =
            self.with_nodes((0..).map(Some).zip(keyed.into_iter().map(|pair| pair.1)).collect());
    }

    /// Returns this node with `nodes` as its children. A node with an index takes the position of
    /// the child that had that index, relative to the trivia. Any other is new.
    pub(crate) fn with_nodes(&self, mut nodes: Vec<(Option<usize>, Self)>) -> Self {
        nodes.sort_by_key(|(_, node)| S::follows_tail(self.kind, node.kind));
        let mut contents = self.get_contents().with_children(Vec::with_capacity(nodes.len()));
        let Contents { children, trivia, .. } = &mut contents;
        let mut slots =
            trivia.iter_mut().map(|(slot, _)| slot).skip_while(|slot| **slot == 0).peekable();
        for (index, node) in nodes {
            while let Some(slot) = slots.next_if(|slot| Some(**slot) <= index) {
                *slot = children.len();
            }
            children.push(if index.is_some() { node } else { node.into_new() });
        }
        slots.for_each(|slot| *slot = children.len());
        self.with_contents(contents)
    }
}
