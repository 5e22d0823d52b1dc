//! Duplicate keys, as a layer over a [`Cursor`].
//!
//! A read first assumes that keys are unique, and this layer only forwards calls. A duplicate is
//! then detected by the struct's own `duplicate_field` error, or by the hashes of a map's keys. The
//! read restarts in grouping mode, where each map is scanned before it is visited. A map that has
//! duplicates is replayed from a list with one entry for each key:
//!
//! ```text
//! a 1          key  occurrences
//! b 2    =>    a    line 1, line 3
//! a 3          b    line 2
//! ```
//!
//! The format's [`DuplicateRule`] determines how the occurrences combine.

mod entries;
mod key_prefix;
mod replay;

use std::ops::{Deref, DerefMut};

pub use self::entries::{Child, CompoundId, Filter};
use self::entries::{FilterCache, Replay};
use super::cursor::{Cursor, DuplicateRule, Fields, SeqRequest, SeqType, Step, VariantForm};
use super::kind::Inference;
use crate::key_hashes::{self, KeyHashes};
use crate::settings::Settings;
use crate::text::input::Text;
use crate::{Error, Result};

/// A cursor on which every map has unique keys. Methods that it does not define are the cursor's.
pub struct Merged<'de, C: Cursor<'de>> {
    pub cursor: C,
    is_grouping: bool,
    /// Whether a [`Filter`] selects the children of each compound value.
    is_filtering: bool,
    /// Whether the innermost replay's current entry has occurrences that have not been combined.
    is_in_repeated_entry: bool,
    /// One for each open compound value that is replayed, with the innermost last.
    replays: Vec<Replay<'de, C>>,
    /// The recorded keys of all open maps, with those of the innermost last.
    keys: Vec<C::Key>,
    key_hashes: KeyHashes,
    last_value: LastValue,
    has_duplicates: bool,
    /// The id of the first compound value that failed. Its error may be caused by a duplicate key,
    /// such as a missing field that a later occurrence has, and a visitor may have discarded it.
    first_failed_id: Option<usize>,
    /// Applies to the next compound value that is opened.
    pub root_duplicates: RootDuplicates,
    /// The bytes of keys that expanding prefixes has built, and the end of the input seen so far.
    expansion: (usize, usize),
    cache: Option<Box<FilterCache<'de, C>>>,
    scratch: String,
}

/// What a duplicate key of the root means.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum RootDuplicates {
    /// The same as any other.
    #[default]
    Combine,
    /// It may start another document, so it is an error unless it is read as a sequence.
    RequireSeq,
}

/// What a duplicate of the last value's key would mean.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
enum LastValue {
    /// Nothing: the visitor can simply see the key twice.
    #[default]
    Scalar,
    /// The same, unless the duplicate is mergeable.
    InferredScalar,
    /// The occurrences must be combined.
    Mergeable,
}

/// The state of one open map.
pub struct MapState<'de, C: Cursor<'de>> {
    pub key: C::Key,
    pub fields: Fields,
    inner: C::Map,
    key_count: usize,
    must_check_keys: bool,
    is_replayed: bool,
    pub has_ended: bool,
}

impl<'de, C: Cursor<'de>> MapState<'de, C> {
    #[inline(always)]
    pub fn new(fields: Fields) -> Self {
        let (key, inner) = Default::default();
        Self {
            key,
            fields,
            inner,
            key_count: 0,
            must_check_keys: false,
            is_replayed: false,
            has_ended: false,
        }
    }
}

/// The state of one open sequence.
pub struct SeqState<'de, C: Cursor<'de>> {
    inner: C::Seq,
    source: ElementSource,
    pub element_count: usize,
    pub has_ended: bool,
}

impl<'de, C: Cursor<'de>> Default for SeqState<'de, C> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            inner: C::Seq::default(),
            source: ElementSource::Cursor,
            element_count: 0,
            has_ended: false,
        }
    }
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum ElementSource {
    Cursor,
    /// The cursor, and then the later occurrences of the current entry.
    Occurrences,
    Replay,
}

/// The options of the read, and how many more levels may be opened.
pub type Limits<'a> = (&'a Settings, usize);

impl<'de, C: Cursor<'de>> Deref for Merged<'de, C> {
    type Target = C;

    #[inline(always)]
    fn deref(&self) -> &C {
        &self.cursor
    }
}

impl<'de, C: Cursor<'de>> DerefMut for Merged<'de, C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut C {
        &mut self.cursor
    }
}

/// Detection of duplicates, and the switch to grouping mode.
impl<'de, C: Cursor<'de>> Merged<'de, C> {
    #[inline]
    pub fn new(cursor: C) -> Self {
        Self {
            cursor,
            is_grouping: false,
            is_filtering: false,
            is_in_repeated_entry: false,
            replays: Vec::new(),
            key_hashes: KeyHashes::default(),
            keys: Vec::new(),
            last_value: LastValue::Scalar,
            has_duplicates: false,
            first_failed_id: None,
            root_duplicates: RootDuplicates::Combine,
            expansion: (0, 0),
            cache: None,
            scratch: String::new(),
        }
    }

    #[inline]
    pub fn assume_unique_keys(&mut self) {
        (self.is_grouping, self.has_duplicates, self.first_failed_id) = (false, false, None);
    }

    /// Switches to grouping mode. Returns whether the read that ended with `error` must restart.
    #[inline]
    pub fn begin_grouping(&mut self, error: Option<&Error>, has_duplicates: bool) -> bool {
        let has_failed = has_duplicates || self.has_duplicates || self.first_failed_id.is_some();
        let was_grouping = std::mem::replace(&mut self.is_grouping, true);
        !was_grouping && self.may_have_duplicates() && error.map_or(has_failed, Error::is_data)
    }

    /// Whether the read is certain to restart, so that its result does not matter.
    pub fn must_restart(&self) -> bool {
        self.has_duplicates && !self.is_grouping
    }

    /// Records that the compound value at the cursor has failed.
    pub fn record_error(&mut self, error: &Error) {
        if error.is_data() {
            let id = self.get_value_id();
            self.first_failed_id = Some(self.first_failed_id.map_or(id, |first| first.min(id)));
        }
    }

    /// Forgets the errors inside the value `id`, which has been read again.
    pub fn forget_errors_from(&mut self, id: usize) {
        self.first_failed_id.take_if(|first| *first >= id);
    }

    /// Records the key of the entry that has just been read, if a duplicate of it would matter.
    #[inline(always)]
    pub fn record_key(&mut self, map: &mut MapState<'de, C>) {
        let last_value = std::mem::take(&mut self.last_value);
        if last_value != LastValue::Scalar
            && self.may_have_duplicates()
            && !(self.is_grouping || map.is_replayed || map.has_ended)
        {
            self.keys.push(map.key);
            map.key_count += 1;
            map.must_check_keys |= last_value == LastValue::Mergeable;
        }
    }

    /// Fails if `map` had duplicate keys. The error causes a restart, so no user sees it.
    #[inline]
    pub fn check_keys(&mut self, map: &MapState<'de, C>) -> Result<()> {
        if map.must_check_keys && self.has_similar_keys(map.key_count) {
            for &key in &self.keys[self.keys.len() - map.key_count..] {
                self.key_hashes.push(self.cursor.get_key_bytes(key));
            }
            self.has_duplicates |= self.key_hashes.has_duplicates(map.key_count);
            self.key_hashes.pop(map.key_count);
        }
        if map.must_check_keys && self.has_duplicates {
            Err(Error::data("duplicate key"))
        } else {
            Ok(())
        }
    }

    /// Whether two of the last `count` keys agree in a fingerprint that is cheaper than a hash.
    #[inline]
    fn has_similar_keys(&mut self, count: usize) -> bool {
        let mut fingerprints = 0u64;
        self.keys[self.keys.len() - count..].iter().any(|&key| {
            let bit = 1 << key_hashes::compute_fingerprint(self.cursor.get_key_bytes(key));
            fingerprints ^= bit;
            fingerprints & bit == 0
        })
    }

    #[inline(always)]
    fn may_have_duplicates(&self) -> bool {
        self.cursor.get_duplicate_rule() != DuplicateRule::Unique
    }

    /// Whether every call can go directly to the cursor.
    #[inline(always)]
    fn is_transparent(&self) -> bool {
        let checks_root = self.root_duplicates == RootDuplicates::RequireSeq;
        !(self.is_grouping | self.is_filtering | self.is_in_repeated_entry | checks_root)
    }
}

/// The methods of [`Cursor`] that duplicates affect. Each slow path is in `replay`.
impl<'de, C: Cursor<'de>> Merged<'de, C> {
    #[inline(always)]
    pub fn get_value_id(&self) -> usize {
        self.get_repeated_entry().map_or_else(|| self.cursor.get_value_id(), |entry| entry.first_id)
    }

    #[inline(always)]
    pub fn is_null(&mut self) -> bool {
        self.cursor.is_null() && !self.is_appended_list()
    }

    #[inline(always)]
    pub fn infer_kind(&mut self) -> Result<Inference> {
        let is_scalar = self.cursor.get_duplicate_rule() == DuplicateRule::Replace;
        self.last_value = if is_scalar { LastValue::InferredScalar } else { LastValue::Mergeable };
        if self.is_transparent() { self.cursor.infer_kind() } else { self.infer_kind_slow() }
    }

    #[inline(always)]
    pub fn open_map(
        &mut self,
        map: &mut MapState<'de, C>,
        filter: &mut dyn Filter,
    ) -> Result<bool> {
        if !self.is_transparent() {
            return self.open_map_slow(map, filter);
        }
        self.cursor.open_map(map.fields, &mut map.inner)
    }

    #[inline(always)]
    pub fn try_open_map(&mut self, map: &mut MapState<'de, C>) -> bool {
        self.last_value = LastValue::Scalar;
        self.is_transparent() && self.cursor.try_open_map(map.fields, &mut map.inner)
    }

    #[inline(always)]
    pub fn try_next_key(&mut self, map: &mut MapState<'de, C>) -> Step<'_, C::Key> {
        if map.is_replayed {
            return Step::SlowPath;
        }
        let step = self.cursor.try_next_key(&mut map.inner);
        if let Step::Entry(key, _) = step {
            map.key = key;
        }
        step
    }

    /// Moves to the next entry, and returns `false` after the last.
    #[inline(always)]
    pub fn next_key(
        &mut self,
        map: &mut MapState<'de, C>,
        filter: &impl Filter,
        limits: Limits,
    ) -> Result<bool> {
        loop {
            if map.is_replayed
                && let Some(has_entry) = self.next_replayed_key(map, filter, limits)?
            {
                return Ok(has_entry);
            }
            let Some(key) = self.cursor.next_key(&mut map.inner)? else { return Ok(false) };
            map.key = key;
            if !(self.is_key_prefix() && self.queue_prefix(map, filter)) {
                return Ok(true);
            }
        }
    }

    #[inline(always)]
    pub fn get_key_text(&mut self, map: &MapState<'de, C>) -> Text<'de, '_> {
        match map.is_replayed.then(|| self.replays.last()?.get_current_key()).flatten() {
            Some(key) => key,
            None => self.cursor.get_key_text(map.key),
        }
    }

    #[inline(always)]
    pub fn get_key_bytes(&mut self, map: &MapState<'de, C>) -> &[u8] {
        if map.is_replayed {
            self.get_key_text(map).into_bytes()
        } else {
            self.cursor.get_key_bytes(map.key)
        }
    }

    /// The fast path of `check_keys` and `close_map`. Returns `false` if they must be called.
    #[inline(always)]
    pub fn try_close_map(&mut self, map: &MapState<'de, C>) -> bool {
        if !map.has_ended || map.is_replayed || map.must_check_keys {
            return false;
        } else if map.key_count > 0 {
            self.keys.truncate(self.keys.len() - map.key_count);
        }
        self.cursor.close_map(&map.inner);
        self.last_value = LastValue::Mergeable;
        true
    }

    #[inline]
    pub fn close_map(&mut self, map: &MapState<'de, C>) {
        self.keys.truncate(self.keys.len() - map.key_count);
        if map.is_replayed {
            self.end_replay();
        }
        self.cursor.close_map(&map.inner);
        self.last_value = LastValue::Mergeable;
    }

    #[inline(always)]
    pub fn open_seq(
        &mut self,
        target: SeqType,
        seq: &mut SeqState<'de, C>,
        filter: &mut dyn Filter,
    ) -> Result<bool> {
        if !self.is_transparent() {
            return self.open_seq_slow(target, seq, filter);
        }
        self.cursor.open_seq(SeqRequest { target, is_occurrence: false }, &mut seq.inner)
    }

    #[inline(always)]
    pub fn try_open_seq(&mut self, target: SeqType, seq: &mut SeqState<'de, C>) -> bool {
        self.is_transparent() && self.cursor.try_open_seq(target, &mut seq.inner)
    }

    #[inline(always)]
    pub fn try_next_element(&mut self, seq: &mut SeqState<'de, C>) -> bool {
        seq.source != ElementSource::Replay
            && !seq.has_ended
            && self.cursor.try_next_element(&mut seq.inner)
    }

    #[inline(always)]
    pub fn next_element(&mut self, seq: &mut SeqState<'de, C>) -> Result<bool> {
        match seq.source {
            ElementSource::Cursor => {
                Ok(!self.cursor.try_end_seq(&seq.inner)
                    && self.cursor.next_element(&mut seq.inner)?)
            }
            _ => self.next_element_slow(seq),
        }
    }

    #[inline(always)]
    pub fn get_remaining_len(&self, seq: &SeqState<'de, C>) -> Option<usize> {
        matches!(seq.source, ElementSource::Cursor)
            .then(|| self.cursor.get_remaining_len(&seq.inner))?
    }

    /// The fast path of `close_seq`, which also consumes the end of a tuple.
    #[inline(always)]
    pub fn try_close_seq(&mut self, seq: &SeqState<'de, C>) -> bool {
        self.last_value = LastValue::Mergeable;
        seq.source == ElementSource::Cursor
            && (seq.has_ended || self.cursor.try_end_seq(&seq.inner))
    }

    #[inline(always)]
    pub fn close_seq(&mut self, seq: &SeqState<'de, C>) {
        if !matches!(seq.source, ElementSource::Cursor) {
            self.close_seq_slow(seq);
        }
        self.last_value = LastValue::Mergeable;
    }

    #[inline(always)]
    pub fn open_variant(&mut self, variants: Fields) -> Result<Option<VariantForm<C::Key>>> {
        if self.is_in_repeated_entry && self.is_appended_list_of_maps()? {
            return Ok(None);
        }
        let form = self.cursor.open_variant(variants)?;
        if let Some(VariantForm::Tagged(_)) = form {
            self.last_value = LastValue::Mergeable;
        }
        Ok(form)
    }

    #[inline(always)]
    pub fn is_key_prefix(&self) -> bool {
        self.cursor.get_duplicate_rule() == DuplicateRule::KeyPrefix
    }
}
