//! Prunes a large value to one small window at a time, so that a pass takes constant time.
//!
//! A pass sees the window's children, their ancestors, and as much of the ancestors' other entries
//! as a struct is likely to require. Pruned passes only propose decisions: a pass over the complete
//! value produces the result.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::log::{Cause, Event};
use crate::de::duplicates::{Child, CompoundId};

/// A value of more bytes than this is pruned.
const WINDOW_SIZE: usize = 256;
/// A map or sequence with at most this many children may be a struct or a tuple.
const MAX_FIELD_COUNT: usize = 32;
/// An entry of at most this many bytes may be a tag that hand-written code depends on.
const MAX_TAG_SIZE: usize = 24;
/// How many large values outside the window's ancestors keep their large children, in one pass.
const CONTEXT_BUDGET: usize = 8;

#[derive(Default)]
pub struct Window {
    pub is_pruning: bool,
    /// The window's ancestors from the root down, each with the range of children that leads on.
    pub path: Vec<(CompoundId, Range<usize>)>,
    /// The ids of values that are delivered after their siblings.
    pub last_ids: Vec<usize>,
    /// The first large value that the pass opened, and the one that it opened in each child.
    pub root: Option<CompoundId>,
    pub opened: HashMap<usize, CompoundId>,
    listings: HashMap<CompoundId, Listing>,
    required_fields: HashSet<&'static str>,
    has_tuples: bool,
    context_count: usize,
}

struct Listing {
    children: Arc<[Child]>,
    /// Only for a map of more than [`MAX_FIELD_COUNT`] entries.
    index_by_name: HashMap<String, usize>,
}

pub fn is_large(child: &Child) -> bool {
    child.size > WINDOW_SIZE
}

impl Window {
    pub fn is_active(&self) -> bool {
        self.is_pruning || !self.last_ids.is_empty()
    }

    pub fn begin_pass(&mut self) {
        (self.root, self.context_count) = (None, 0);
        self.opened.clear();
    }

    /// Whether the pass has kept all the context that a type is known to require.
    pub fn has_complete_context(&self) -> bool {
        self.context_count <= CONTEXT_BUDGET
    }

    pub fn get_children(&self, compound: CompoundId) -> Option<Arc<[Child]>> {
        self.listings.get(&compound).map(|listing| listing.children.clone())
    }

    /// Keeps more context if `events` show that pruning removed something that a type requires.
    /// Returns whether anything changed.
    pub fn extend_context(&mut self, events: &[Event]) -> bool {
        let extend = |event: &Event| match event.cause {
            Cause::MissingField(name) => self.required_fields.insert(name),
            Cause::InvalidLength => !std::mem::replace(&mut self.has_tuples, true),
            _ => false,
        };
        events.iter().map(extend).filter(|&has_changed| has_changed).count() > 0
    }

    pub fn select(
        &mut self,
        compound: CompoundId,
        parent_id: Option<usize>,
        children: &Arc<[Child]>,
    ) -> Vec<usize> {
        let is_small = || {
            children.len() <= WINDOW_SIZE
                && children.iter().map(|child| child.size).sum::<usize>() <= WINDOW_SIZE
        };
        let mut selected = if self.is_pruning && !is_small() {
            self.root.get_or_insert(compound);
            self.opened.extend(parent_id.map(|id| (id, compound)));
            self.prune(compound, children)
        } else {
            (0..children.len()).collect()
        };
        if let Some(position) =
            selected.iter().position(|&index| self.last_ids.contains(&children[index].id))
        {
            // The elements of a tuple cannot be reordered.
            if compound.is_map || children.len() > MAX_FIELD_COUNT {
                selected[position..].rotate_left(1);
            } else {
                selected.truncate(position + 1);
            }
        }
        selected
    }

    fn prune(&mut self, compound: CompoundId, children: &Arc<[Child]>) -> Vec<usize> {
        let is_short = children.len() <= MAX_FIELD_COUNT;
        let listing = self.listings.entry(compound).or_insert_with(|| {
            let names = children
                .iter()
                .filter(|_| compound.is_map && !is_short)
                .map(|child| child.name.clone());
            Listing { children: children.clone(), index_by_name: names.zip(0..).collect() }
        });
        let on_path = self.path.iter().find(|step| step.0 == compound).map(|step| step.1.clone());
        let mut selected: Vec<_> = if is_short {
            let is_context = |child: &Child| match compound.is_map {
                true => child.size <= MAX_TAG_SIZE || self.required_fields.contains(&*child.name),
                false => self.has_tuples,
            };
            (0..children.len()).filter(|&index| is_context(&children[index])).collect()
        } else {
            self.required_fields
                .iter()
                .filter_map(|&name| listing.index_by_name.get(name).copied())
                .collect()
        };
        if on_path.is_none() && selected.iter().any(|&index| is_large(&children[index])) {
            self.context_count += 1;
            selected.retain(|&index| {
                self.context_count <= CONTEXT_BUDGET || !is_large(&children[index])
            });
        }
        let focus = on_path.unwrap_or_default();
        selected.extend(focus.clone());
        // A pruned sibling may be invalid, so it comes after the window.
        let is_deferred =
            |index: usize| compound.is_map && is_large(&children[index]) && !focus.contains(&index);
        selected.sort_unstable_by_key(|&index| (is_deferred(index), index));
        selected.dedup();
        selected
    }
}

/// Divides `children` into windows. A large child is a window by itself.
pub fn split_windows(children: &[Child]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let mut size = children.get(start)?.size;
        let fitting = children[start + 1..].iter().take_while(|child| {
            size += child.size;
            size <= WINDOW_SIZE
        });
        let window = start..start + 1 + fitting.count();
        start = window.end;
        Some(window)
    })
}
