//! A node's parsed body, and the structures that make one edit by path independent of its size.
//!
//! A *slot* is an index into [`Contents::children`]. In a node with many children, an index maps
//! each key to its slots, and a removed child stays as a tombstone so that no slot changes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashMap;
use once_cell::race::OnceBox;

use super::{Node, Span, Syntax};

/// Up to this many children, a linear search is faster than an index.
const MAX_UNINDEXED: usize = 16;
/// A search that finds one slot borrows it from here, and so allocates nothing.
static ALL_SLOTS: [u32; MAX_UNINDEXED] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Clone)]
pub(super) struct Contents<S: Syntax> {
    pub children: Vec<Node<S>>,
    /// The white space and comments that belong to no child, each with the slot that it precedes.
    pub trivia: Box<[(usize, Arc<str>)]>,
    /// The text after the children.
    pub tail: Box<str>,
    /// The name and the value, where the text has them escaped.
    pub decoded: OnceBox<[Box<str>; 2]>,
    lookup: OnceLock<Box<Lookup<S>>>,
}

/// What only access by path needs.
#[derive(Clone)]
struct Lookup<S: Syntax> {
    index: OnceLock<KeyIndex>,
    items: OnceLock<Items<S>>,
    has_edited_items: bool,
    /// The cached results of `compact` and `splice_items`.
    compacted: OnceLock<Contents<S>>,
    head: OnceLock<String>,
}

#[derive(Clone, Default)]
struct KeyIndex {
    /// The slots of each key, ascending and without tombstones.
    slots: HashMap<Box<str>, Vec<u32>>,
    tombstones: Vec<u32>,
    /// The slot and the former key of the child that was last borrowed mutably, which may have
    /// been renamed or replaced.
    borrowed: Option<(u32, Box<str>)>,
}

/// A node's value, parsed as a tree of its own.
#[derive(Clone)]
pub struct Items<S: Syntax> {
    /// The value's range in the node's original head.
    pub range: Range<usize>,
    /// A node whose children are the items, or a record that a string contains.
    pub node: Node<S>,
    /// Whether the value is a list even to a reader that has no type.
    pub is_list: bool,
}

impl<S: Syntax> Contents<S> {
    fn new(children: Vec<Node<S>>, trivia: Box<[(usize, Arc<str>)]>, tail: Box<str>) -> Self {
        Self { children, trivia, tail, decoded: OnceBox::new(), lookup: OnceLock::new() }
    }

    pub fn parse(node: &Node<S>) -> Self {
        let spans = if node.get_body().is_empty() { Vec::new() } else { S::split_body(node) };
        Self::from_spans(node, &spans, true)
    }

    /// Creates the contents of `node` with the children at `spans`. The text between them is trivia
    /// if `keeps_trivia`, and is dropped otherwise.
    pub fn from_spans(node: &Node<S>, spans: &[Span<S::Kind>], keeps_trivia: bool) -> Self {
        let body = node.get_body();
        let (mut children, mut trivia) = (Vec::with_capacity(spans.len()), Vec::new());
        let (mut offset, mut tail) = (0, None);
        for span in spans {
            let (kind, range) = (span.kind, span.to_range());
            let before = &body[offset..range.start];
            if tail.is_none() && S::follows_tail(node.kind, kind) {
                tail = Some(before);
            } else if keeps_trivia && !before.is_empty() {
                trivia.push((children.len(), share_trivia(before)));
            }
            children.push(node.slice_child(span));
            offset = range.end;
        }
        Self::new(children, trivia.into(), tail.unwrap_or(&body[offset..]).into())
    }

    /// Clones all but what is derived from the head.
    pub fn clone_body(&self) -> Self {
        Self::new(self.children.clone(), self.trivia.clone(), self.tail.clone())
    }

    /// Returns these contents with other `children`.
    pub fn with_children(&self, children: Vec<Node<S>>) -> Self {
        let mut contents = Self::new(children, self.trivia.clone(), self.tail.clone());
        if let Some(Lookup { items, has_edited_items: true, .. }) = self.find_lookup() {
            let lookup = Lookup { items: items.clone(), has_edited_items: true, ..Lookup::new() };
            contents.lookup = Box::new(lookup).into();
        }
        contents
    }

    fn find_lookup(&self) -> Option<&Lookup<S>> {
        self.lookup.get().map(Box::as_ref)
    }

    fn get_lookup(&self) -> &Lookup<S> {
        self.lookup.get_or_init(|| Box::new(Lookup::new()))
    }

    pub fn invalidate_caches(&mut self) {
        if let Some(lookup) = self.lookup.get_mut() {
            lookup.compacted.take();
        }
    }

    pub fn count_tombstones(&self) -> usize {
        self.find_lookup()
            .and_then(|lookup| lookup.index.get())
            .map_or(0, |index| index.tombstones.len())
    }

    /// Returns the contents of a node of `kind` without tombstones.
    pub fn compact(&self, kind: S::Kind) -> &Self {
        match self.find_lookup().and_then(|lookup| Some((lookup, lookup.index.get()?))) {
            Some((lookup, index)) if !index.tombstones.is_empty() => {
                lookup.compacted.get_or_init(|| {
                    let mut compacted = self.with_children(self.children.clone());
                    compacted.delete_slots(kind, index.tombstones.clone());
                    compacted
                })
            }
            _ => self,
        }
    }

    /// Deletes the index, and the tombstones with it.
    pub fn drop_index(&mut self, kind: S::Kind) {
        if let Some(index) = self.lookup.get_mut().and_then(|lookup| lookup.index.take()) {
            self.delete_slots(kind, index.tombstones);
        }
    }

    fn delete_slots(&mut self, kind: S::Kind, mut slots: Vec<u32>) {
        slots.sort_unstable();
        let is_deleted = |slot: usize| slots.binary_search(&(slot as u32)).is_ok();
        let mut trivia = std::mem::take(&mut self.trivia).into_vec();
        trivia.retain_mut(|(slot, _)| {
            let was_deleted = is_deleted(*slot);
            *slot -= slots.partition_point(|&deleted| (deleted as usize) < *slot);
            // Between items, the trivia is a separator that belongs to the item after it.
            !(S::is_item(kind) && (was_deleted || *slot == 0))
        });
        self.trivia = trivia.into();
        let mut all_slots = 0..;
        self.children.retain(|_| !all_slots.next().is_some_and(is_deleted));
    }

    /// Returns the slots of the children that have `key`.
    pub fn find_slots(&self, key: &str) -> Cow<'_, [u32]> {
        let children = (0..).zip(&self.children);
        if self.children.len() <= MAX_UNINDEXED {
            let mut slots = children.filter(|(_, child)| child.has_key(key)).map(|(slot, _)| slot);
            return match (slots.next(), slots.next()) {
                (Some(first), Some(second)) => [first, second].into_iter().chain(slots).collect(),
                (Some(slot), None) => ALL_SLOTS[slot as usize..][..1].into(),
                (None, _) => Cow::default(),
            };
        }
        let index = self.get_lookup().index.get_or_init(|| {
            let mut index = KeyIndex::default();
            children.for_each(|(slot, child)| index.insert(child.key(), slot));
            index
        });
        let mut slots = Cow::Borrowed(index.slots.get(key).map_or(&[][..], Vec::as_slice));
        if let Some((slot, _)) = index.borrowed {
            match (slots.binary_search(&slot), self.children[slot as usize].key() == key) {
                (Ok(position), false) => _ = slots.to_mut().remove(position),
                (Err(position), true) => slots.to_mut().insert(position, slot),
                _ => {}
            }
        }
        slots
    }

    /// Returns the index if there is one, corrected for the child that was last borrowed.
    fn refresh_index(&mut self) -> Option<(&mut KeyIndex, &[Node<S>])> {
        let index = self.lookup.get_mut()?.index.get_mut()?;
        if let Some((slot, old_key)) = index.borrowed.take()
            && let key = self.children[slot as usize].key()
            && key != &*old_key
        {
            index.remove(&old_key, slot);
            index.insert(key, slot);
        }
        Some((index, &self.children))
    }

    pub fn borrow_slot(&mut self, slot: u32) -> &mut Node<S> {
        if let Some((index, children)) = self.refresh_index() {
            index.borrowed = Some((slot, children[slot as usize].key().into()));
        }
        &mut self.children[slot as usize]
    }

    /// Removes the child in `slot` from a node of `kind`. Lower slots stay valid.
    pub fn remove_slot(&mut self, kind: S::Kind, slot: u32) {
        let Some((index, children)) = self.refresh_index() else {
            return self.delete_slots(kind, vec![slot]);
        };
        index.remove(children[slot as usize].key(), slot);
        index.tombstones.push(slot);
        if index.tombstones.len() == children.len() {
            self.drop_index(kind);
        }
    }

    /// Inserts `child` at `slot`. It directly follows the previous child or, if there is none, the
    /// trivia that introduces all of them.
    pub fn insert_slot(&mut self, slot: u32, child: Node<S>) {
        if let Some((index, children)) = self.refresh_index() {
            if (slot as usize) < children.len() {
                index.shift_slots(slot);
            }
            index.insert(child.key(), slot);
        }
        let later =
            self.trivia.iter_mut().rev().take_while(|(next, _)| *next >= slot.max(1) as usize);
        later.for_each(|(next, _)| *next += 1);
        self.children.insert(slot as usize, child);
    }

    pub fn find_cached_items(&self) -> Option<&Items<S>> {
        self.find_lookup()?.items.get()
    }

    pub fn cache_items(&self, items: Items<S>) -> &Items<S> {
        self.get_lookup().items.get_or_init(|| items)
    }

    /// Returns the items for editing, if they are cached.
    pub fn get_items_mut(&mut self) -> Option<&mut Items<S>> {
        let lookup = self.lookup.get_mut()?;
        (lookup.has_edited_items, lookup.head) = (true, OnceLock::new());
        self.decoded = OnceBox::new();
        lookup.items.get_mut()
    }

    /// Returns `original_head` with any edits to the value's items.
    pub fn splice_items<'a>(&'a self, original_head: &'a str) -> &'a str {
        let lookup = self.find_lookup().filter(|lookup| lookup.has_edited_items);
        let Some((lookup, Some(items))) = lookup.map(|lookup| (lookup, lookup.items.get())) else {
            return original_head;
        };
        lookup.head.get_or_init(|| {
            let Range { start, end } = items.range;
            let value = S::print_items(&original_head[start..end], &items.node);
            [&original_head[..start], &value, &original_head[end..]].concat()
        })
    }
}

/// Most trivia is one empty line, which so needs no allocation.
fn share_trivia(text: &str) -> Arc<str> {
    static EMPTY_LINES: LazyLock<[Arc<str>; 2]> = LazyLock::new(|| ["\n", "\r\n"].map(Arc::from));
    EMPTY_LINES.iter().find(|line| ***line == *text).cloned().unwrap_or_else(|| text.into())
}

/// Iterative, since a raised `max_depth` allows a tree that would overflow the stack.
impl<S: Syntax> Drop for Contents<S> {
    fn drop(&mut self) {
        while let Some(child) = self.children.pop() {
            self.children.append(&mut child.into_unique_children());
        }
    }
}

impl<S: Syntax> Lookup<S> {
    fn new() -> Self {
        Self {
            index: OnceLock::new(),
            items: OnceLock::new(),
            has_edited_items: false,
            compacted: OnceLock::new(),
            head: OnceLock::new(),
        }
    }
}

impl KeyIndex {
    fn insert(&mut self, key: &str, slot: u32) {
        match self.slots.get_mut(key) {
            Some(slots) => slots.insert(slots.partition_point(|&other| other < slot), slot),
            None => _ = self.slots.insert(key.into(), vec![slot]),
        }
    }

    fn remove(&mut self, key: &str, slot: u32) {
        if let Some(slots) = self.slots.get_mut(key)
            && let Ok(position) = slots.binary_search(&slot)
        {
            slots.remove(position);
        }
    }

    /// Increments every slot from `first` on.
    fn shift_slots(&mut self, first: u32) {
        for slots in self.slots.values_mut() {
            slots.iter_mut().rev().take_while(|slot| **slot >= first).for_each(|slot| *slot += 1);
        }
        self.tombstones.iter_mut().for_each(|slot| *slot += u32::from(*slot >= first));
    }
}
