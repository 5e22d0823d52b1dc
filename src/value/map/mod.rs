//! [`Map`], the object inside a [`Value`], with its entries and iterators.

mod entry;
mod iter;

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::{fmt, mem, ops};

pub use entry::{Entry, OccupiedEntry, VacantEntry};
use indexmap::IndexSet;
pub use iter::{IntoIter, IntoValues, Iter, IterMut, Keys, Values, ValuesMut};

use super::Value;

/// Up to this many keys, a scan costs less than building a hash table.
const SCAN_LIMIT: usize = 32;

/// String keys and their values, in the order they were read or inserted.
///
/// Equality and `Hash` ignore that order. The parameters exist so that `Map<String, Value>` names
/// this type, as it does in serde_json. `Display` and `FromStr` use JSON, [as for
/// `Value`](Value#as-text).
#[derive(Clone)]
pub struct Map<K = String, V = Value> {
    entries: Vec<(K, V)>,
    /// The same keys in the same order. Most maps are small records, which are quicker without it.
    index: Option<Box<IndexSet<K, foldhash::fast::RandomState>>>,
}

/// Defines methods that find any borrowed form of a key, then act on its position.
macro_rules! by_key {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($this:ty) -> $output:ty = |$map:ident, $index:ident| $result:expr;
    )*) => {$(
        $(#[$doc])*
        pub fn $name<Q: ?Sized + Eq + Hash>(self: $this, key: &Q) -> Option<$output>
        where
            String: Borrow<Q>,
        {
            let $index = self.find_index(key)?;
            let $map = self;
            Some($result)
        }
    )*};
}

impl Map {
    /// The capacity for a typical record, so that reading one does not reallocate.
    pub(super) const RECORD_CAPACITY: usize = 8;

    /// An empty map.
    #[inline]
    pub const fn new() -> Self {
        Self { entries: Vec::new(), index: None }
    }

    /// An empty map with space for `capacity` entries.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), index: None }
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.index = None;
    }

    /// Whether the key is present.
    pub fn contains_key<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> bool
    where
        String: Borrow<Q>,
    {
        self.find_index(key).is_some()
    }

    by_key! {
        /// The key's value.
        fn get(&Self) -> &Value = |map, index| &map.entries[index].1;
        /// The key's value, to edit.
        fn get_mut(&mut Self) -> &mut Value = |map, index| &mut map.entries[index].1;
        /// The stored key and its value.
        fn get_key_value(&Self) -> (&String, &Value)
            = |map, index| (&map.entries[index].0, &map.entries[index].1);
        /// Removes a key and returns its value. The rest keep their order, which takes linear time.
        fn remove(&mut Self) -> Value = |map, index| map.shift_remove_index(index).1;
        /// Like [`remove`](Self::remove), and returns the key too.
        fn remove_entry(&mut Self) -> (String, Value) = |map, index| map.shift_remove_index(index);
        /// The same as [`remove`](Self::remove).
        fn shift_remove(&mut Self) -> Value = |map, index| map.shift_remove_index(index).1;
        /// The same as [`remove_entry`](Self::remove_entry).
        fn shift_remove_entry(&mut Self) -> (String, Value) = |map, index| map.shift_remove_index(index);
        /// Removes a key in constant time, by moving the last entry to its index.
        fn swap_remove(&mut Self) -> Value = |map, index| map.swap_remove_index(index).1;
        /// Like [`swap_remove`](Self::swap_remove), and returns the key too.
        fn swap_remove_entry(&mut Self) -> (String, Value) = |map, index| map.swap_remove_index(index);
    }

    /// Sets a key and returns its old value. A new key goes last; an existing one keeps its index.
    #[inline]
    pub fn insert(&mut self, key: String, value: Value) -> Option<Value> {
        match self.entry(key) {
            Entry::Occupied(mut entry) => Some(entry.insert(value)),
            Entry::Vacant(entry) => {
                entry.insert(value);
                None
            }
        }
    }

    /// Sets a key, moves it to `index` and returns its old value.
    ///
    /// # Panics
    ///
    /// If the map would have no such position.
    pub fn shift_insert(&mut self, index: usize, key: String, value: Value) -> Option<Value> {
        let others = self.len() - usize::from(self.contains_key(&key));
        assert!(index <= others, "position {index} is past the end of the map");
        let old = self.remove(&key);
        if let Some(keys) = &mut self.index {
            keys.shift_insert(index, key.clone());
        }
        self.entries.insert(index, (key, value));
        if self.index.is_none() {
            self.rebuild_index();
        }
        old
    }

    /// The entry for `key`, for in-place manipulation.
    #[inline]
    pub fn entry<S: Into<String>>(&mut self, key: S) -> Entry<'_> {
        let key = key.into();
        let position = match self.index {
            Some(_) => self.find_index(&key),
            // A record's keys are often of one length, so comparing one byte avoids a `memcmp` call.
            None => {
                let last = key.as_bytes().last();
                self.keys()
                    .position(|k| k.len() == key.len() && k.as_bytes().last() == last && *k == key)
            }
        };
        match position {
            Some(index) => Entry::Occupied(OccupiedEntry { map: self, index }),
            None => Entry::Vacant(VacantEntry { map: self, key }),
        }
    }

    /// Moves every entry of `other` into this map, as [`insert`](Self::insert) would.
    pub fn append(&mut self, other: &mut Self) {
        self.extend(mem::take(other));
    }

    /// Keeps, in order, the entries for which `keep` returns true.
    pub fn retain<F: FnMut(&String, &mut Value) -> bool>(&mut self, mut keep: F) {
        // Dropped first, so that a panic in `keep` cannot leave it stale.
        self.index = None;
        self.entries.retain_mut(|(key, value)| keep(key, value));
        self.rebuild_index();
    }

    /// Sorts this map's keys. [`Value::sort_all_objects`] sorts nested maps too.
    pub fn sort_keys(&mut self) {
        self.entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.rebuild_index();
    }

    /// The entries, in order.
    #[inline]
    pub fn iter(&self) -> Iter<'_> {
        Iter(self.entries.iter())
    }

    /// The entries, in order, with values to edit.
    pub fn iter_mut(&mut self) -> IterMut<'_> {
        IterMut(self.entries.iter_mut())
    }

    /// The keys, in order.
    #[inline]
    pub fn keys(&self) -> Keys<'_> {
        Keys(self.entries.iter())
    }

    /// The values, in order.
    pub fn values(&self) -> Values<'_> {
        Values(self.entries.iter())
    }

    /// The values, in order, to edit.
    pub fn values_mut(&mut self) -> ValuesMut<'_> {
        ValuesMut(self.entries.iter_mut())
    }

    /// The values, in order, moved out of the map.
    pub fn into_values(self) -> IntoValues {
        IntoValues(self.entries.into_iter())
    }

    fn find_index<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> Option<usize>
    where
        String: Borrow<Q>,
    {
        match &self.index {
            Some(keys) => keys.get_index_of(key),
            None => self.keys().position(|k| k.borrow() == key),
        }
    }

    /// Adds a key that is known to be missing.
    #[inline]
    fn push(&mut self, key: String, value: Value) -> &mut Value {
        let index = self.len();
        self.entries.push((key, value));
        if let Some(keys) = &mut self.index {
            keys.insert(self.entries[index].0.clone());
        } else if index >= SCAN_LIMIT {
            self.rebuild_index();
        }
        &mut self.entries[index].1
    }

    fn shift_remove_index(&mut self, index: usize) -> (String, Value) {
        if let Some(keys) = &mut self.index {
            keys.shift_remove_index(index);
        }
        self.entries.remove(index)
    }

    fn swap_remove_index(&mut self, index: usize) -> (String, Value) {
        if let Some(keys) = &mut self.index {
            keys.swap_remove_index(index);
        }
        self.entries.swap_remove(index)
    }

    fn rebuild_index(&mut self) {
        self.index = (self.len() > SCAN_LIMIT).then(|| Box::new(self.keys().cloned().collect()));
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl Eq for Map {}

impl Hash for Map {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Equal maps must hash alike, whatever their order.
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        entries.hash(state);
    }
}

/// Panics if the key is missing, unlike indexing a [`Value`].
impl<Q: ?Sized + Eq + Hash> ops::Index<&Q> for Map
where
    String: Borrow<Q>,
{
    type Output = Value;

    fn index(&self, key: &Q) -> &Value {
        self.get(key).expect("the map has no such key")
    }
}

/// Panics if the key is missing, unlike indexing a [`Value`].
impl<Q: ?Sized + Eq + Hash> ops::IndexMut<&Q> for Map
where
    String: Borrow<Q>,
{
    fn index_mut(&mut self, key: &Q) -> &mut Value {
        self.get_mut(key).expect("the map has no such key")
    }
}

impl FromIterator<(String, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut map = Self::with_capacity(entries.size_hint().0);
        map.extend(entries);
        map
    }
}

impl Extend<(String, Value)> for Map {
    fn extend<I: IntoIterator<Item = (String, Value)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}
