//! What each segment of a path selects in a document.

use std::borrow::Cow;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::{Items, Node, Syntax};
use crate::name::{self, TypeSuffix};
use crate::path::{Navigate, parse_index};

/// The slot of each node from the root to a descendant.
pub(super) type SlotPath = SmallVec<[u32; 6]>;

pub(super) fn join_slot(parent: &[u32], slot: u32) -> SlotPath {
    let mut path = SlotPath::from_slice(parent);
    path.push(slot);
    path
}

/// In a [`SlotPath`], the step from a node to its [`Items::node`].
pub(super) const ITEMS: u32 = u32::MAX;

/// Some children of one parent.
#[derive(Clone)]
pub(super) struct Siblings<'a, S: Syntax> {
    pub parent: &'a Node<S>,
    pub parent_path: SlotPath,
    pub slots: Cow<'a, [u32]>,
}

impl<'a, S: Syntax> Siblings<'a, S> {
    pub fn find(parent: &Position<'a, S>, key: &str) -> Self {
        Self {
            parent: parent.node,
            parent_path: parent.slot_path.clone(),
            slots: parent.node.find_slots(key),
        }
    }

    fn get_position(&self, slot: u32) -> Position<'a, S> {
        let node = &self.parent.get_slots().children[slot as usize];
        Position::new(node, join_slot(&self.parent_path, slot))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Position<'a, S>> {
        self.slots.iter().map(|&slot| self.get_position(slot))
    }
}

/// The nodes that an index selects from.
pub(super) struct List<'a, S: Syntax> {
    pub items: Vec<Siblings<'a, S>>,
    /// Whether the value is a list even to a reader that has no type.
    pub is_certain: bool,
}

impl<'a, S: Syntax> List<'a, S> {
    pub fn len(&self) -> usize {
        self.items.iter().map(|siblings| siblings.slots.len()).sum()
    }

    fn get(&self, mut index: usize) -> Option<Position<'a, S>> {
        for siblings in &self.items {
            match siblings.slots.get(index) {
                Some(&slot) => return Some(siblings.get_position(slot)),
                None => index -= siblings.slots.len(),
            }
        }
        None
    }
}

/// The target of a path.
#[derive(Clone)]
pub struct Position<'a, S: Syntax> {
    /// The selected node, or the last occurrence of the selected name.
    pub node: &'a Node<S>,
    pub(super) slot_path: SlotPath,
    /// Every occurrence of the name. It is empty for the root and for a node selected by index.
    pub(super) occurrences: Vec<Siblings<'a, S>>,
    /// Whether only the value of `node` is selected, without its children.
    pub is_own_value: bool,
}

impl<'a, S: Syntax> Position<'a, S> {
    pub fn from_root(root: &'a Node<S>) -> Self {
        Self::new(root, SlotPath::new())
    }

    pub(super) fn new(node: &'a Node<S>, slot_path: SlotPath) -> Self {
        Self { node, slot_path, occurrences: Vec::new(), is_own_value: false }
    }

    pub fn count_occurrences(&self) -> usize {
        self.occurrences.iter().map(|siblings| siblings.slots.len()).sum()
    }

    /// Returns the nodes that together are this value: all sections of a name, or else one node.
    fn list_parts(&self) -> Vec<Self> {
        if self.count_occurrences() > 1 && S::merges_children(self.node) {
            return self.occurrences.iter().flat_map(Siblings::iter).collect();
        }
        vec![Self::new(self.node, self.slot_path.clone())]
    }

    fn find_value_items(&self) -> Option<(Self, &'a Items<S>)> {
        let items = self.node.get_items()?;
        Some((Self::new(&items.node, join_slot(&self.slot_path, ITEMS)), items))
    }

    /// Returns the record that the value contains as a string.
    pub(super) fn find_nested_record(&self) -> Option<Self> {
        let can_nest = S::RECORD.is_some() && self.node.count_children() == 0;
        let (record, _) = can_nest.then(|| self.find_value_items())??;
        (Some(record.node.kind) == S::RECORD).then_some(record)
    }

    /// Returns the nodes whose children are this value's entries.
    fn list_containers(&self) -> Vec<Self> {
        if let Some(record) = self.find_nested_record() {
            return vec![record];
        } else if self.is_own_value || S::is_item(self.node.kind) {
            return Vec::new();
        }
        let mut parts = self.list_parts();
        if let Some(key) = S::WRAPPER_KEY.filter(|_| self.node.kind == S::ROOT) {
            let wrappers = Siblings::find(self, key);
            parts.splice(..0, wrappers.iter().filter(|wrapper| S::is_wrapper(wrapper.node)));
        }
        let list_records = |part: Self| match part.node.has_records() {
            true => Siblings::find(&part, "").iter().collect(),
            false => vec![part],
        };
        parts.into_iter().flat_map(list_records).collect()
    }

    /// Returns the position of the entry `key`.
    pub fn find_entry(&self, key: &str) -> Option<Self> {
        // The usual case: the entries are this node's own children.
        let is_container =
            self.node.kind != S::ROOT && self.node.count_children() > 0 && !self.node.has_records();
        if is_container
            && !self.is_own_value
            && !S::is_item(self.node.kind)
            && self.count_occurrences() <= 1
        {
            let siblings = Siblings::find(self, key);
            let last = siblings.iter().next_back()?;
            return Some(Self { occurrences: vec![siblings], ..last });
        }
        let containers = self.list_containers();
        let mut occurrences =
            Vec::from_iter(containers.iter().map(|parent| Siblings::find(parent, key)));
        if Some(key) == S::WRAPPER_KEY {
            for Siblings { parent, slots, .. } in &mut occurrences {
                slots
                    .to_mut()
                    .retain(|&slot| !S::is_wrapper(&parent.get_slots().children[slot as usize]));
            }
        }
        occurrences.retain(|siblings| !siblings.slots.is_empty());
        let last = occurrences.last()?.iter().next_back()?;
        Some(Self { occurrences, ..last })
    }

    /// Returns the `$root` or `$item` entry that contains this value, if there is one.
    pub(super) fn find_reserved_entry(&self) -> Option<Self> {
        let is_list = self.count_occurrences() > 1
            || (!self.occurrences.is_empty()
                && (!S::REPEATS_NAMES || S::is_annotated_list(self.node)));
        let key = match self.node.kind == S::ROOT {
            true if self.node.count_children() != 1 && S::WRAPPER_KEY.is_some() => return None,
            true => name::ROOT,
            false
                if is_list
                    || self.node.get_last_slot().is_none_or(|last| last.key() != name::ITEM) =>
            {
                return None;
            }
            false => name::ITEM,
        };
        self.find_entry(key).filter(|entry| S::has_literal_name(entry.node))
    }

    /// Returns what an index selects from, or `None` if no index can follow.
    pub(super) fn find_list(&self) -> Option<List<'a, S>> {
        let node = self.node;
        let is_named = !self.occurrences.is_empty();
        let list_children = |parent: &Self, is_certain| List {
            items: vec![Siblings::find(parent, "")],
            is_certain,
        };
        let list_occurrences = |is_certain| List { items: self.occurrences.clone(), is_certain };

        if let Some(entry) = self.find_reserved_entry() {
            return entry.find_list();
        } else if node.has_records() || (is_named && S::merges_children(node)) {
            let items = self.list_parts().iter().map(|part| Siblings::find(part, "")).collect();
            let list = List { items, is_certain: true };
            let has_reserved_entry = || list.get(0)?.find_reserved_entry();
            let is_certain =
                list.len() > 1 || S::is_annotated_list(node) || has_reserved_entry().is_some();
            return Some(List { is_certain, ..list });
        } else if S::REPEATS_NAMES
            && is_named
            && (self.count_occurrences() > 1 || S::is_annotated_list(node))
        {
            return Some(list_occurrences(true));
        } else if S::get_suffix(node) == Some(TypeSuffix::EmptyList) {
            return Some(List { items: Vec::new(), is_certain: true });
        } else if S::is_item(node.kind) && !node.get_body().is_empty() {
            return Some(list_children(self, true));
        }
        if S::is_packed_list(node) {
            return None;
        }
        let has_entries = !self.is_own_value && node.count_children() > 0;
        match self.find_value_items().filter(|(list, _)| S::is_item(list.node.kind)) {
            Some((list, items)) if items.is_list && !has_entries => {
                Some(list_children(&list, true))
            }
            Some((list, _)) if !is_named => Some(list_children(&list, false)),
            _ => is_named.then(|| {
                let last = self.occurrences.last().cloned();
                let items = last.map(|last| Siblings {
                    slots: last.slots[last.slots.len() - 1..].to_vec().into(),
                    ..last
                });
                List { items: Vec::from_iter(items), is_certain: false }
            }),
        }
    }

    /// Returns the record or item at `index`, even where an entry has that number as its key.
    pub fn find_item(&self, index: usize) -> Option<Self> {
        self.find_list()?.get(index)
    }

    /// Returns the number of items or records, even where they could be read as one value.
    pub fn count_records(&self) -> usize {
        self.find_list().map_or(0, |list| list.len())
    }

    fn find_own_value(&self, key: &str) -> Option<Self> {
        (S::get_own_value_key(self.node) == Some(key) && !self.is_own_value)
            .then(|| Self { is_own_value: true, ..Self::new(self.node, self.slot_path.clone()) })
    }
}

impl<S: Syntax> Navigate for Position<'_, S> {
    fn find_child(&self, segment: &str) -> Option<Self> {
        let Some(index) = parse_index(segment) else {
            return (self.find_entry(segment))
                .or_else(|| self.find_own_value(segment))
                .or_else(|| self.find_reserved_entry()?.find_child(segment));
        };
        let list = self.find_list();
        // In a map, an entry whose key is a number comes before the map as a list of one.
        let find_in_map =
            || self.find_entry(segment).or_else(|| self.find_reserved_entry()?.find_entry(segment));
        let is_list = list.as_ref().is_some_and(|list| list.is_certain);
        (!is_list).then(find_in_map).flatten().or_else(|| list?.get(index))
    }

    fn count_items(&self) -> Option<usize> {
        self.find_list().filter(|list| list.is_certain).map(|list| list.len())
    }

    fn list_keys(&self) -> Vec<String> {
        if let Some(entry) = self.find_reserved_entry() {
            return entry.list_keys();
        } else if self.node.count_children() == 0 {
            return Vec::new();
        }
        let own_value_key =
            S::get_own_value_key(self.node).filter(|_| !S::get_encoded_value(self.node).is_empty());
        let containers = self.list_containers();
        let entries = containers.iter().flat_map(|container| container.node.children());
        let keys = entries.filter(|entry| !S::is_wrapper(entry)).map(Node::key);
        let mut seen = HashSet::default();
        let keys = own_value_key.filter(|_| !self.is_own_value).into_iter().chain(keys);
        keys.filter(|key| seen.insert(*key)).map(String::from).collect()
    }

    fn is_sole_item(&self) -> bool {
        !self.occurrences.is_empty()
            && self.find_list().is_some_and(|list| !list.is_certain && list.len() == 1)
    }
}

impl<S: Syntax> Node<S> {
    pub(super) fn borrow_descendant(&mut self, slot_path: &[u32]) -> &mut Self {
        slot_path.iter().fold(self, |node, &slot| match slot {
            ITEMS => node.borrow_items(),
            _ => node.borrow_slot(slot),
        })
    }

    fn borrow_items(&mut self) -> &mut Self {
        // Making the node editable can discard the items that the resolver has parsed.
        self.get_slots_mut();
        self.get_items();
        let levels_left = self.levels_left;
        let items = self.get_slots_mut().get_items_mut().expect("the resolver found these items");
        items.node.levels_left = levels_left;
        &mut items.node
    }
}
