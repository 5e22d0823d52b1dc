//! The slow paths of [`Merged`], which deliver a value from its occurrences.

use std::sync::Arc;

use super::entries::{Child, CompoundId, Entry, EntryCollector, Filter, Replay, collect_elements};
use super::{ElementSource, LastValue, Limits, MapState, Merged, RootDuplicates, SeqState};
use crate::de::cursor::{Cursor, DuplicateRule, SeqRequest, SeqType, Step};
use crate::de::kind::{Inference, ValueKind};
use crate::error::create_excerpt;
use crate::text::input::Text;
use crate::{Error, Result};

/// A listing of fewer bytes than this is cheaper to repeat than to keep.
const MIN_CACHED_SIZE: usize = 256;

impl<'de, C: Cursor<'de>> Merged<'de, C> {
    /// The entry of the value at the cursor, if that has several occurrences.
    #[inline(always)]
    pub(super) fn get_repeated_entry(&self) -> Option<&Entry<'de, C>> {
        let entry = self.is_in_repeated_entry.then(|| self.replays.last()?.current.as_ref())??;
        Some(entry).filter(|entry| entry.id == self.cursor.get_value_id())
    }

    /// Applies `edit` to the replays, and updates `is_in_repeated_entry`.
    #[inline]
    fn edit_replays<T>(&mut self, edit: impl FnOnce(&mut Vec<Replay<'de, C>>) -> T) -> T {
        let result = edit(&mut self.replays);
        let replay = self.replays.last().filter(|replay| replay.next_occurrence.is_none());
        self.is_in_repeated_entry = replay
            .and_then(|replay| replay.current.as_ref())
            .is_some_and(|entry| entry.is_repeated);
        result
    }

    pub(super) fn begin_replay(&mut self, replay: Replay<'de, C>) {
        self.edit_replays(|replays| replays.push(replay));
    }

    fn get_occurrences(&self) -> Option<Arc<Vec<C::Checkpoint>>> {
        self.get_repeated_entry()?.occurrences.clone()
    }

    /// The occurrences of the value at the cursor, which is one unless its key is repeated.
    pub(super) fn list_occurrences(&self) -> Arc<Vec<C::Checkpoint>> {
        self.get_occurrences().unwrap_or_else(|| vec![self.cursor.get_checkpoint()].into())
    }

    #[inline(never)]
    pub(super) fn is_appended_list(&self) -> bool {
        self.get_repeated_entry().is_some_and(|entry| entry.rule == DuplicateRule::Append)
    }

    /// Whether taking only the last occurrence would discard a map.
    #[inline(never)]
    pub(super) fn is_appended_list_of_maps(&mut self) -> Result<bool> {
        if !self.is_appended_list() {
            return Ok(false);
        }
        let (start, mut has_map) = (self.cursor.get_checkpoint(), false);
        for &occurrence in self.list_occurrences().iter() {
            self.cursor.restore(occurrence);
            let request = SeqRequest { target: SeqType::List, is_occurrence: true };
            let mut seq = C::Seq::default();
            has_map |= self.cursor.open_seq(request, &mut seq)?
                && self.cursor.next_element(&mut seq)?
                && self.cursor.infer_kind()?.kind == ValueKind::Map;
        }
        self.cursor.restore(start);
        Ok(has_map)
    }

    pub fn describe(&mut self) -> Result<String> {
        if self.is_appended_list_of_maps()? {
            return Ok(format!(
                "a list of {} entries with this name",
                self.list_occurrences().len()
            ));
        }
        self.cursor.describe()
    }

    pub fn read_verbatim(&mut self, newtype: &'static str) -> Result<Option<Text<'de, '_>>> {
        self.last_value = LastValue::Mergeable;
        let is_merged = self.cursor.get_duplicate_rule() == DuplicateRule::Merge;
        let Some(occurrences) = self.get_occurrences().filter(|_| is_merged) else {
            return self.cursor.read_verbatim(newtype, false);
        };
        let start = self.cursor.get_checkpoint();
        self.scratch.clear();
        for (index, &occurrence) in occurrences.iter().enumerate() {
            self.cursor.restore(occurrence);
            let Some(text) = self.cursor.read_verbatim(newtype, index > 0)? else {
                self.cursor.restore(start);
                return Ok(None);
            };
            self.scratch.push_str(&text);
        }
        Ok(Some(Text::Transient(&self.scratch)))
    }

    #[inline(never)]
    pub(super) fn infer_kind_slow(&mut self) -> Result<Inference> {
        if !self.is_filtering {
            return self.infer_merged_kind();
        }
        let id = self.get_value_id();
        if let Some(&inference) = self.cache.get_or_insert_default().inferences.get(&id) {
            return Ok(inference);
        }
        let inference = self.infer_merged_kind()?;
        if let ValueKind::Map | ValueKind::Seq = inference.kind {
            self.cache.get_or_insert_default().inferences.insert(id, inference);
        }
        Ok(inference)
    }

    fn infer_merged_kind(&mut self) -> Result<Inference> {
        match self.cursor.get_duplicate_rule() {
            DuplicateRule::KeyPrefix => self.infer_prefix_kind(),
            DuplicateRule::Append | DuplicateRule::Merge if self.get_occurrences().is_some() => {
                Ok(Inference::new(ValueKind::Seq))
            }
            _ => self.cursor.infer_kind(),
        }
    }

    #[inline(never)]
    pub(super) fn open_map_slow(
        &mut self,
        map: &mut MapState<'de, C>,
        filter: &mut dyn Filter,
    ) -> Result<bool> {
        let rejects_duplicates =
            std::mem::take(&mut self.root_duplicates) == RootDuplicates::RequireSeq;
        let (start, occurrences) = (self.cursor.get_checkpoint(), self.get_occurrences());
        if self.is_appended_list_of_maps()? {
            return Ok(false);
        }
        let occurrences = occurrences.filter(|_| !self.is_appended_list());
        let (first, others) =
            occurrences.as_deref().and_then(|all| all.split_first()).unwrap_or((&start, &[]));
        let compound = CompoundId { value_id: self.get_value_id(), is_map: true };
        let needs_replay = occurrences.is_some() || self.is_filtering;
        let needs_scan = self.may_have_duplicates() && (self.is_grouping || rejects_duplicates);
        if !(needs_replay || (needs_scan && self.scan_for_duplicates(map)?)) {
            return self.cursor.open_map(map.fields, &mut map.inner);
        }
        self.cursor.restore(*first);
        if !self.cursor.open_map(map.fields, &mut map.inner)? {
            self.cursor.restore(start);
            return Ok(false);
        }
        let mut resume = start;
        let entries = self.select_entries(compound, filter, |cursor| {
            let mut collector = EntryCollector::new();
            collector.add_open_map(cursor, &mut map.inner)?;
            if occurrences.is_none() {
                resume = cursor.get_checkpoint();
            }
            collector.add_maps(cursor, others, map.fields)?;
            Ok(Some(collector.into_entries()))
        });
        let entries = entries.inspect_err(|_| self.cursor.close_map(&map.inner))?;
        self.begin_replay(Replay {
            rejects_duplicates,
            ..Replay::new(entries.unwrap_or_default(), resume)
        });
        map.is_replayed = true;
        Ok(true)
    }

    /// Whether the value at the cursor is a map that may have duplicate keys.
    fn scan_for_duplicates(&mut self, map: &MapState<'de, C>) -> Result<bool> {
        let start = self.cursor.get_checkpoint();
        let mut scan = MapState::<C>::new(map.fields);
        if !self.cursor.open_map(scan.fields, &mut scan.inner)? {
            return Ok(false);
        }
        let result = self.hash_keys(&mut scan);
        self.key_hashes.pop(scan.key_count);
        self.cursor.close_map(&scan.inner);
        self.cursor.restore(start);
        result
    }

    /// Hashes the keys of `map`, and returns whether two are equal. It stops early at a run.
    fn hash_keys(&mut self, map: &mut MapState<'de, C>) -> Result<bool> {
        let mut is_consumed = true;
        loop {
            let step =
                if is_consumed { self.cursor.try_next_key(&mut map.inner) } else { Step::SlowPath };
            match step {
                Step::Entry(_, name) => self.key_hashes.push(name),
                Step::End => break,
                Step::SlowPath => match self.cursor.next_key(&mut map.inner)? {
                    Some(key) => self.key_hashes.push(self.cursor.get_key_bytes(key)),
                    None => break,
                },
            }
            map.key_count += 1;
            is_consumed = self.cursor.try_skip().is_some();
            if !is_consumed && self.key_hashes.has_duplicates(map.key_count.min(2)) {
                return Ok(true);
            }
        }
        Ok(self.key_hashes.has_duplicates(map.key_count))
    }

    /// Moves to the next replayed entry. Returns `None` if the cursor delivers the remaining ones.
    #[inline(never)]
    pub(super) fn next_replayed_key(
        &mut self,
        map: &mut MapState<'de, C>,
        filter: &dyn Filter,
        limits: Limits,
    ) -> Result<Option<bool>> {
        self.cursor.check_entry()?;
        self.check_root_duplicate()?;
        while let Some(key) = self.next_replayed_child() {
            map.key = key;
            if self.prepare_entry(map, filter, limits)? {
                return Ok(Some(true));
            }
        }
        if self.replays.last().is_some_and(|replay| replay.is_partial) {
            self.end_replay();
            map.is_replayed = false;
            return Ok(None);
        }
        Ok(Some(false))
    }

    fn check_root_duplicate(&mut self) -> Result<()> {
        let Some(Replay {
            current: Some(entry),
            rejects_duplicates: true,
            was_current_opened: false,
            ..
        }) = self.replays.last()
        else {
            return Ok(());
        };
        if !entry.is_repeated {
            return Ok(());
        }
        let mut error = Error::data(format_args!(
            "the root key `{}` is repeated and is not a list: this format has no separator between documents",
            create_excerpt(&entry.name)
        ));
        self.cursor.restore(entry.checkpoint);
        self.cursor.locate(&mut error, Some(entry.key));
        Err(error)
    }

    pub(super) fn next_replayed_child(&mut self) -> Option<C::Key> {
        let (key, checkpoint) = self.edit_replays(|replays| {
            let replay = replays.last_mut()?;
            (replay.current, replay.was_current_opened) = (replay.pending.pop(), false);
            replay.current.as_ref().map(|entry| (entry.key, entry.checkpoint))
        })?;
        self.cursor.restore(checkpoint);
        Some(key)
    }

    #[inline(never)]
    pub(super) fn end_replay(&mut self) {
        if let Some(replay) = self.edit_replays(Vec::pop) {
            self.cursor.restore(replay.resume);
        }
    }

    #[inline(never)]
    pub(super) fn open_seq_slow(
        &mut self,
        target: SeqType,
        seq: &mut SeqState<'de, C>,
        filter: &mut dyn Filter,
    ) -> Result<bool> {
        self.root_duplicates = RootDuplicates::Combine;
        let start = self.cursor.get_checkpoint();
        let compound = CompoundId { value_id: self.get_value_id(), is_map: false };
        let mut occurrences = self.get_occurrences();
        if let Some(all) = &occurrences
            && self.is_single_value(target, all.len())?
        {
            occurrences = None;
        }
        let first = occurrences.as_ref().map_or(start, |all| all[0]);
        self.cursor.restore(first);
        let is_indexed = self.is_key_prefix();
        if self.is_filtering
            || (is_indexed && (occurrences.is_some() || !self.has_ordered_indices()))
        {
            let checkpoints = occurrences.unwrap_or_else(|| vec![start].into());
            let elements = self.select_entries(compound, filter, |cursor| match is_indexed {
                true => super::key_prefix::collect_by_index(cursor, &checkpoints),
                false => collect_elements(cursor, &checkpoints, target),
            });
            self.cursor.restore(start);
            let Some(elements) = elements? else { return Ok(false) };
            self.begin_replay(Replay::new(elements, start));
            seq.source = ElementSource::Replay;
            return Ok(true);
        }
        let request = SeqRequest { target, is_occurrence: occurrences.is_some() };
        if !self.cursor.open_seq(request, &mut seq.inner)? {
            self.cursor.restore(start);
            return Ok(false);
        }
        if let (Some(replay), true) = (self.replays.last_mut(), request.is_occurrence) {
            (replay.next_occurrence, replay.was_current_opened) = (Some(1), true);
            (seq.source, self.is_in_repeated_entry) = (ElementSource::Occurrences, false);
        }
        Ok(true)
    }

    /// Whether the last occurrence alone is the value, so that it replaces the earlier ones. That
    /// is so for a scalar that is also a sequence, and for a repeated tuple.
    fn is_single_value(&mut self, target: SeqType, occurrence_count: usize) -> Result<bool> {
        let start = self.cursor.get_checkpoint();
        let is_single = match (self.cursor.get_duplicate_rule(), target) {
            (DuplicateRule::Replace, _) => self
                .cursor
                .open_seq(SeqRequest { target, is_occurrence: false }, &mut C::Seq::default())?,
            (DuplicateRule::Append, SeqType::Struct(_)) => true,
            (DuplicateRule::Append, SeqType::Tuple(len)) if len != occurrence_count => {
                let elements = collect_elements(&mut self.cursor, &[start], target)?;
                elements.is_some_and(|elements| elements.len() == len)
            }
            _ => false,
        };
        self.cursor.restore(start);
        Ok(is_single)
    }

    #[inline(never)]
    pub(super) fn next_element_slow(&mut self, seq: &mut SeqState<'de, C>) -> Result<bool> {
        if seq.source == ElementSource::Replay {
            return Ok(self.next_replayed_child().is_some());
        }
        while !self.cursor.next_element(&mut seq.inner)? {
            let Some(next) =
                self.replays.last_mut().and_then(|replay| replay.take_occurrence(&mut self.cursor))
            else {
                return Ok(false);
            };
            self.cursor.restore(next);
            let request = SeqRequest { target: SeqType::List, is_occurrence: true };
            if !self.cursor.open_seq(request, &mut seq.inner)? {
                let found = self.cursor.describe()?;
                let mut error = Error::data(format_args!("invalid type: {found}, expected a list"));
                self.cursor.locate(&mut error, None);
                return Err(error);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn close_seq_slow(&mut self, seq: &SeqState<'de, C>) {
        match (seq.source, self.replays.last_mut()) {
            (ElementSource::Occurrences, Some(replay)) => {
                (replay.next_occurrence, self.is_in_repeated_entry) = (None, true);
            }
            _ => self.end_replay(),
        }
    }

    pub fn set_filtering(&mut self, filter: &dyn Filter) {
        self.is_filtering = filter.is_active();
    }

    pub fn end_filtering(&mut self) {
        (self.is_filtering, self.cache) = (false, None);
    }

    /// The entries that `collect` lists, or those of them that an active `filter` selects.
    fn select_entries(
        &mut self,
        compound: CompoundId,
        filter: &mut dyn Filter,
        collect: impl FnOnce(&mut C) -> Result<Option<Vec<Entry<'de, C>>>>,
    ) -> Result<Option<Vec<Entry<'de, C>>>> {
        if !self.is_filtering {
            return collect(&mut self.cursor);
        }
        let parent_id =
            self.replays.last().and_then(|replay| Some(replay.current.as_ref()?.first_id));
        let listings = &mut self.cache.get_or_insert_default().listings;
        let (children, entries) = match listings.remove(&compound) {
            Some(listing) => listing,
            None => {
                let Some(entries) = collect(&mut self.cursor)? else { return Ok(None) };
                (
                    entries.iter().map(|entry| describe_child(&mut self.cursor, entry)).collect(),
                    entries,
                )
            }
        };
        let selected = filter.select(compound, parent_id, &children);
        let selected = selected.into_iter().map(|index| entries[index].clone()).collect();
        if children.len() >= MIN_CACHED_SIZE
            || children.iter().map(|child| child.size).sum::<usize>() >= MIN_CACHED_SIZE
        {
            listings.insert(compound, (children, entries));
        }
        Ok(Some(selected))
    }
}

fn describe_child<'de, C: Cursor<'de>>(cursor: &mut C, entry: &Entry<'de, C>) -> Child {
    let occurrences =
        entry.occurrences.as_deref().map_or(std::slice::from_ref(&entry.checkpoint), |all| all);
    Child {
        name: entry.name.to_string(),
        id: entry.first_id,
        size: measure_size(cursor, occurrences),
    }
}

/// Counts 4 bytes for each key and separator, which a value's span does not include.
fn measure_size<'de, C: Cursor<'de>>(cursor: &mut C, checkpoints: &[C::Checkpoint]) -> usize {
    let measure = |&checkpoint| {
        cursor.restore(checkpoint);
        4 + cursor.measure_size()
    };
    checkpoints.iter().map(measure).sum()
}
