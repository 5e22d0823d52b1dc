//! Lists the children of a compound value, with one entry for each key.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::Result;
use crate::de::cursor::{Cursor, DuplicateRule, Fields, SeqRequest, SeqType};
use crate::de::kind::Inference;
use crate::text::input::Text;

/// One key of a map with all of its occurrences, or one element of a sequence.
pub struct Entry<'de, C: Cursor<'de>> {
    pub key: C::Key,
    pub name: Cow<'de, str>,
    /// The occurrence that a scalar is read from, which is the last one that can be a scalar.
    pub checkpoint: C::Checkpoint,
    pub rule: DuplicateRule,
    /// The value ids of that occurrence and of the first.
    pub id: usize,
    pub first_id: usize,
    /// The occurrences that combine into a sequence or map, unless that is only `checkpoint`.
    pub occurrences: Option<Arc<Vec<C::Checkpoint>>>,
    pub is_repeated: bool,
    /// Whether `name` joins several keys of nested maps.
    pub is_path: bool,
}

impl<'de, C: Cursor<'de>> Clone for Entry<'de, C> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), occurrences: self.occurrences.clone(), ..*self }
    }
}

impl<'de, C: Cursor<'de>> Entry<'de, C> {
    /// The value at `cursor`, with an empty name.
    pub fn new(cursor: &C, key: C::Key) -> Self {
        let id = cursor.get_value_id();
        Self {
            key,
            name: Cow::Borrowed(""),
            checkpoint: cursor.get_checkpoint(),
            rule: cursor.get_duplicate_rule(),
            id,
            first_id: id,
            occurrences: None,
            is_repeated: false,
            is_path: false,
        }
    }

    /// Adds the value at `cursor` as a later occurrence.
    #[inline]
    fn add_occurrence(&mut self, occurrences: &mut Vec<C::Checkpoint>, cursor: &C, key: C::Key) {
        use DuplicateRule::{Append, KeyPrefix, Merge, Replace};
        let (rule, checkpoint) = (cursor.get_duplicate_rule(), cursor.get_checkpoint());
        self.is_repeated = true;
        match (self.rule, rule) {
            // A scalar and a prefix with the same key coexist.
            (Replace, KeyPrefix) => return occurrences.push(checkpoint),
            (Replace, _) => {}
            (Append | Merge, Replace) => occurrences.clear(),
            _ => {
                if occurrences.is_empty() {
                    occurrences.push(self.checkpoint);
                }
                occurrences.extend((rule != Replace).then_some(checkpoint));
            }
        }
        (self.key, self.checkpoint, self.rule, self.id) =
            (key, checkpoint, rule, cursor.get_value_id());
    }
}

pub fn read_name<'de, C: Cursor<'de>>(cursor: &mut C, key: C::Key) -> Cow<'de, str> {
    match cursor.get_key_text(key) {
        Text::Borrowed(name) => Cow::Borrowed(name),
        Text::Transient(name) => Cow::Owned(name.to_owned()),
    }
}

/// Groups the entries of one or more maps by key, in order of first occurrence.
pub struct EntryCollector<'de, C: Cursor<'de>> {
    entries: IndexMap<Cow<'de, str>, OpenEntry<'de, C>, foldhash::fast::RandomState>,
}

/// An entry and its occurrences, which are not shared until all have been added.
type OpenEntry<'de, C> = (Entry<'de, C>, Vec<<C as Cursor<'de>>::Checkpoint>);

impl<'de, C: Cursor<'de>> EntryCollector<'de, C> {
    pub fn new() -> Self {
        Self { entries: IndexMap::default() }
    }

    /// Adds the remaining entries of the open `map`.
    pub fn add_open_map(&mut self, cursor: &mut C, map: &mut C::Map) -> Result<()> {
        let mut index = 0;
        while let Some(key) = cursor.next_key(map)? {
            // A long list is a run of one key, which needs no hashing.
            let previous = self.entries.get_index(index).map(|(name, _)| name.as_bytes());
            if previous != Some(cursor.get_key_bytes(key)) {
                let slot = self.entries.entry(read_name(cursor, key));
                index = slot.index();
                if let indexmap::map::Entry::Vacant(slot) = slot {
                    slot.insert((Entry::new(cursor, key), Vec::new()));
                    continue;
                }
            }
            let (entry, occurrences) = &mut self.entries[index];
            entry.add_occurrence(occurrences, cursor, key);
        }
        Ok(())
    }

    /// Adds the entries of the maps at `checkpoints`.
    pub fn add_maps(
        &mut self,
        cursor: &mut C,
        checkpoints: &[C::Checkpoint],
        fields: Fields,
    ) -> Result<()> {
        for &checkpoint in checkpoints {
            cursor.restore(checkpoint);
            let mut map = C::Map::default();
            if cursor.open_map(fields, &mut map)? {
                let added = self.add_open_map(cursor, &mut map);
                cursor.close_map(&map);
                added?;
            }
        }
        Ok(())
    }

    pub fn into_entries(self) -> Vec<Entry<'de, C>> {
        let close = |(name, (entry, occurrences)): (_, OpenEntry<'de, C>)| {
            let occurrences = (!occurrences.is_empty()).then(|| occurrences.into());
            Entry { name, occurrences, ..entry }
        };
        self.entries.into_iter().map(close).collect()
    }
}

/// Lists the elements of the sequences at `checkpoints`. Returns `None` if one is not a sequence.
pub fn collect_elements<'de, C: Cursor<'de>>(
    cursor: &mut C,
    checkpoints: &[C::Checkpoint],
    target: SeqType,
) -> Result<Option<Vec<Entry<'de, C>>>> {
    let mut elements = Vec::new();
    let mut remaining = checkpoints;
    while let [checkpoint, later @ ..] = remaining {
        cursor.restore(*checkpoint);
        let mut seq = C::Seq::default();
        if !cursor
            .open_seq(SeqRequest { target, is_occurrence: checkpoints.len() > 1 }, &mut seq)?
        {
            return Ok(None);
        }
        while cursor.next_element(&mut seq)? {
            // Where an element ends can depend on its kind.
            cursor.infer_kind()?;
            elements.push(Entry::new(cursor, C::Key::default()));
        }
        remaining = &later[count_passed(cursor, later)..];
    }
    Ok(Some(elements))
}

/// How many of `occurrences` are before the cursor, since an earlier one's sequence included them.
fn count_passed<'de, C: Cursor<'de>>(cursor: &mut C, occurrences: &[C::Checkpoint]) -> usize {
    let (end, end_id) = (cursor.get_checkpoint(), cursor.get_value_id());
    let is_passed = |&&occurrence: &&C::Checkpoint| {
        cursor.restore(occurrence);
        cursor.get_value_id() <= end_id
    };
    let count = occurrences.iter().take_while(is_passed).count();
    cursor.restore(end);
    count
}

/// The children of one open compound value that are still to be delivered.
pub struct Replay<'de, C: Cursor<'de>> {
    /// In reverse order.
    pub pending: Vec<Entry<'de, C>>,
    pub current: Option<Entry<'de, C>>,
    /// While `current` is open as a sequence of its occurrences: the index of the next one.
    pub next_occurrence: Option<usize>,
    /// Whether it has been.
    pub was_current_opened: bool,
    /// Where the cursor returns at the end: after the value, or before it, so that it is skipped.
    pub resume: C::Checkpoint,
    /// Whether `resume` is an entry of the map, after which the cursor delivers the others.
    pub is_partial: bool,
    pub rejects_duplicates: bool,
}

impl<'de, C: Cursor<'de>> Replay<'de, C> {
    pub fn new(mut entries: Vec<Entry<'de, C>>, resume: C::Checkpoint) -> Self {
        entries.reverse();
        Self {
            pending: entries,
            current: None,
            next_occurrence: None,
            was_current_opened: false,
            resume,
            is_partial: false,
            rejects_duplicates: false,
        }
    }

    /// The first occurrence of `current` after `cursor`.
    pub fn take_occurrence(&mut self, cursor: &mut C) -> Option<C::Checkpoint> {
        let index = self.next_occurrence.as_mut()?;
        let occurrences = self.current.as_ref()?.occurrences.as_ref()?;
        *index += count_passed(cursor, occurrences.get(*index..)?) + 1;
        occurrences.get(*index - 1).copied()
    }

    pub fn get_current_key(&self) -> Option<Text<'de, '_>> {
        Some(match &self.current.as_ref()?.name {
            Cow::Borrowed(name) => Text::Borrowed(name),
            Cow::Owned(name) => Text::Transient(name),
        })
    }
}

/// Identifies a value and whether it is opened as a map or as a sequence.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub struct CompoundId {
    pub value_id: usize,
    pub is_map: bool,
}

/// What a [`Filter`] sees of an [`Entry`].
pub struct Child {
    pub name: String,
    pub id: usize,
    /// In bytes of input.
    pub size: usize,
}

/// Lets another layer choose which children of a compound value are delivered.
pub trait Filter {
    fn is_active(&self) -> bool;
    /// The indices of the `children` to deliver, in order. `parent_id` is the id of the child that
    /// `compound` is in. The listing is cached if it is long, so that the call can be repeated.
    fn select(
        &mut self,
        compound: CompoundId,
        parent_id: Option<usize>,
        children: &Arc<[Child]>,
    ) -> Vec<usize>;
    /// Whether the value `id` is to be replaced by the longer keys that its key is a prefix of.
    fn expands_prefix(&self, id: usize) -> bool;
}

/// What takes a scan of a whole value, and is needed again in each filtered pass over a part of it.
pub struct FilterCache<'de, C: Cursor<'de>> {
    pub listings: HashMap<CompoundId, Listing<'de, C>>,
    pub inferences: HashMap<usize, Inference>,
}

type Listing<'de, C> = (Arc<[Child]>, Vec<Entry<'de, C>>);

impl<'de, C: Cursor<'de>> Default for FilterCache<'de, C> {
    fn default() -> Self {
        Self { listings: HashMap::default(), inferences: HashMap::default() }
    }
}
