//! Values with [`DuplicateRule::KeyPrefix`]. Their entries are a sequence if the keys are indices,
//! and can be spliced into the parent map under keys such as `a/b`.

use super::entries::{Entry, EntryCollector, Filter, Replay, read_name};
use super::{Limits, MapState, Merged};
use crate::de::cursor::{Cursor, DuplicateRule, Fields, SeqRequest, SeqType};
use crate::de::kind::{Inference, ValueKind};
use crate::settings::ExpansionBudget;
use crate::{Result, name};

/// Whether one of `fields` starts with `key` and a `/`.
#[inline]
fn has_field_under(fields: Fields, key: &[u8]) -> bool {
    let mut fields = fields.iter().map(|field| field.as_bytes());
    fields.any(|field| field.get(key.len()) == Some(&b'/') && field.starts_with(key))
}

/// Lists the entries of the maps at `checkpoints` by index, if their keys are 0 to their count.
pub fn collect_by_index<'de, C: Cursor<'de>>(
    cursor: &mut C,
    checkpoints: &[C::Checkpoint],
) -> Result<Option<Vec<Entry<'de, C>>>> {
    let mut collector = EntryCollector::new();
    collector.add_maps(cursor, checkpoints, &[])?;
    let mut entries = collector.into_entries();
    let parse_index = |entry: &Entry<'de, C>| name::parse_index(entry.name.as_bytes());
    entries.sort_by_cached_key(parse_index);
    let is_complete =
        entries.iter().enumerate().all(|(index, entry)| parse_index(entry) == Some(index));
    Ok(is_complete.then_some(entries))
}

impl<'de, C: Cursor<'de>> Merged<'de, C> {
    /// Called at a prefix. Returns whether it may be the start of longer keys of `map`, which
    /// [`next_key`](Self::next_key) then delivers.
    #[inline]
    pub fn queue_prefix(&mut self, map: &mut MapState<'de, C>, filter: &impl Filter) -> bool {
        let must_expand = match map.fields {
            [] => filter.expands_prefix(self.cursor.get_value_id()),
            fields => has_field_under(fields, self.cursor.get_key_bytes(map.key)),
        };
        if must_expand {
            self.replay_current_entry(map);
        }
        must_expand
    }

    /// Queues the entry at the cursor, so that the next replayed key can expand it.
    #[cold]
    pub(super) fn replay_current_entry(&mut self, map: &mut MapState<'de, C>) {
        let name = read_name(&mut self.cursor, map.key);
        let entry = Entry { name, ..Entry::new(&self.cursor, map.key) };
        let replay = Replay::new(vec![entry], self.cursor.get_checkpoint());
        self.begin_replay(Replay { is_partial: true, ..replay });
        map.is_replayed = true;
    }

    /// Replaces the current entry of `map` by the complete keys under it.
    #[cold]
    pub fn expand_key_prefix(&mut self, map: &mut MapState<'de, C>, limits: Limits) -> Result<()> {
        if !map.is_replayed {
            self.replay_current_entry(map);
            self.next_replayed_child();
        }
        self.queue_children(map.fields, limits)
    }

    /// Queues the keys under the current replayed entry if they belong to `map`. Returns whether
    /// the entry itself is to be delivered too.
    pub(super) fn prepare_entry(
        &mut self,
        map: &MapState<'de, C>,
        filter: &dyn Filter,
        limits: Limits,
    ) -> Result<bool> {
        let Some(entry) = self.replays.last().and_then(|replay| replay.current.as_ref()) else {
            return Ok(false);
        };
        let is_prefix = entry.rule == DuplicateRule::KeyPrefix;
        let is_scalar_and_prefix =
            entry.rule == DuplicateRule::Replace && entry.occurrences.is_some();
        // A map's key is one segment or a complete path, since only those are written back unchanged.
        let must_expand = match map.fields {
            _ if !(is_prefix || is_scalar_and_prefix) => false,
            [] => is_scalar_and_prefix || entry.is_path || filter.expands_prefix(entry.first_id),
            fields => has_field_under(fields, entry.name.as_bytes()),
        };
        if !must_expand {
            return Ok(true);
        }
        let is_delivered = is_scalar_and_prefix || map.fields.contains(&&*entry.name);
        self.queue_children(map.fields, limits)?;
        if let (Some(Replay { current: Some(entry), .. }), []) =
            (self.replays.last_mut(), map.fields)
        {
            entry.occurrences = None;
        }
        Ok(is_delivered)
    }

    fn queue_children(
        &mut self,
        fields: Fields,
        (settings, remaining_depth): Limits,
    ) -> Result<()> {
        let (start, occurrences) = (self.cursor.get_checkpoint(), self.list_occurrences());
        let mut collector = EntryCollector::new();
        collector.add_maps(&mut self.cursor, &occurrences, &[])?;
        let Some(Replay { current: Some(parent), pending, .. }) = self.replays.last_mut() else {
            return Ok(());
        };
        if fields.is_empty() && parent.name.matches('/').count() >= remaining_depth {
            return Err(settings.create_depth_error());
        }
        let (expanded_len, input_len) = &mut self.expansion;
        self.cursor.restore(start);
        *input_len = self.cursor.get_span()?.end.max(*input_len);
        for child in collector.into_entries().into_iter().rev() {
            let name = [&parent.name, "/", &child.name].concat();
            *expanded_len += name.len();
            ExpansionBudget::from_input_len(*input_len).consume_bytes(*expanded_len)?;
            pending.push(Entry { name: name.into(), is_path: true, ..child });
        }
        Ok(())
    }

    /// Whether the sequence at the cursor can be read without sorting its keys.
    pub(super) fn has_ordered_indices(&mut self) -> bool {
        let (start, mut seq) = (self.cursor.get_checkpoint(), C::Seq::default());
        let request = SeqRequest { target: SeqType::List, is_occurrence: false };
        let mut result = self.cursor.open_seq(request, &mut seq);
        while let Ok(true) = result {
            result = self.cursor.next_element(&mut seq);
        }
        self.cursor.restore(start);
        result.is_ok()
    }

    /// The first key distinguishes a sequence from a map, provided that the other keys agree.
    pub(super) fn infer_prefix_kind(&mut self) -> Result<Inference> {
        let (start, occurrences) = (self.cursor.get_checkpoint(), self.list_occurrences());
        self.cursor.restore(occurrences[0]);
        let mut inference = self.cursor.infer_kind()?;
        if inference.kind == ValueKind::Seq
            && (occurrences.len() > 1 || !self.has_ordered_indices())
        {
            // Only a map can contain both a scalar and the longer keys under it.
            let is_single = |entry: &Entry<'de, C>| {
                entry.rule != DuplicateRule::Replace || entry.occurrences.is_none()
            };
            if !collect_by_index(&mut self.cursor, &occurrences)?
                .is_some_and(|all| all.iter().all(is_single))
            {
                inference = Inference::new(ValueKind::Map);
            }
        }
        self.cursor.restore(start);
        Ok(inference)
    }
}
