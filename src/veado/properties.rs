//! The flat dictionary, with every value as the file has it.

use std::fmt::{self, Debug};
use std::ops::Index;

use foldhash::HashSet;
use serde::de::DeserializeOwned;

use super::annotation::Annotation;
use super::entries::Entries;
use super::extent::Extent;
use super::read::Keys;
use super::write::{self, Dictionary};
use super::{Options, Property};
use crate::settings::ExpansionBudget;
use crate::{Error, Result};

/// A properties dictionary as veadotube reads it: complete keys such as `transform/rotation`, in order.
///
/// It keeps values of any type, and writes back the bytes that it was parsed from until it is
/// changed. The last value of a repeated key counts.
///
/// ```
/// use triform::veado::Properties;
///
/// let mut properties = Properties::new();
/// properties.insert("transform/position", [0.0, 1.5]);
/// properties.insert("transform/rotation", 90.0);
///
/// let parsed = Properties::parse(&properties.to_bytes())?;
/// assert_eq!(parsed["transform/rotation"].as_f64(), Some(90.0));
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Properties {
    entries: Entries,
    /// Present for as long as no key has been added or removed.
    source: Option<Source>,
    pub(super) options: Options,
}

/// The bytes that a dictionary was parsed from, and the keys whose values have changed since.
#[derive(Clone)]
struct Source {
    bytes: Vec<u8>,
    changed: HashSet<Vec<u8>>,
}

impl Options {
    /// [`Properties::parse`] with these options.
    pub fn parse_properties(&self, bytes: &[u8]) -> Result<Properties> {
        self.settings.check_size(bytes.len())?;
        let extent = Extent::of(bytes, self)?;
        if extent.len < bytes.len() {
            return Err(Error::syntax("bytes follow the end of the dictionary", extent.len));
        }
        ExpansionBudget::from_input_len(bytes.len())
            .consume_bytes(extent.key_bytes)
            .map_err(|error| error.with_offset(0))?;

        let (mut entries, mut keys) = (Entries::default(), Keys::new(0));
        while let Some(entry) = keys.next(bytes)? {
            let value = Property { tag: entry.tag, bytes: bytes[entry.value].to_vec() };
            entries.insert(&String::from_utf8_lossy(&keys.key), value);
        }
        let source = Source { bytes: bytes.to_vec(), changed: HashSet::default() };
        Ok(Properties { entries, source: Some(source), options: self.clone() })
    }
}

impl Properties {
    /// An empty dictionary.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses bytes that hold one dictionary.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Options::new().parse_properties(bytes)
    }

    /// Reads the dictionary into a type, as [`from_bytes`](super::from_bytes) would.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        self.options.from_slice(&self.to_bytes())
    }

    /// The dictionary's bytes, terminator included.
    pub fn to_bytes(&self) -> Vec<u8> {
        if let Some(source) = &self.source {
            return self.with_changed_values(source);
        }
        let mut dictionary = Dictionary::default();
        for (key, value) in self.iter() {
            dictionary.push(key.as_bytes(), value.tag, &value.bytes);
        }
        dictionary.finish()
    }

    fn with_changed_values(&self, Source { bytes, changed }: &Source) -> Vec<u8> {
        let (mut out, mut keys, mut start) = (Vec::with_capacity(bytes.len()), Keys::new(0), 0);
        while let Ok(Some(entry)) = keys.next(bytes) {
            if changed.contains(&keys.key) {
                let value = &self[&*String::from_utf8_lossy(&keys.key)];
                out.push(value.tag);
                out.extend_from_slice(&bytes[start + 1..entry.push.end]);
                write::write_length_prefixed(&mut out, &value.bytes);
            } else {
                out.extend_from_slice(&bytes[start..keys.offset]);
            }
            start = keys.offset;
        }
        out.extend_from_slice(&bytes[start..]);
        out
    }

    /// The value of a complete key.
    pub fn get(&self, key: &str) -> Option<&Property> {
        self.entries.get(key)
    }

    /// Sets a key's value and returns the old one. A new key goes last.
    pub fn insert(
        &mut self,
        key: impl Into<String>,
        value: impl Into<Property>,
    ) -> Option<Property> {
        let (key, value) = (key.into(), value.into());
        match (self.entries.get(&key), &mut self.source) {
            (None, source) => *source = None,
            (Some(old), Some(source)) if *old != value => {
                source.changed.insert(key.clone().into_bytes());
            }
            _ => {}
        }
        self.entries.insert(&key, value)
    }

    /// Removes a key, but not the keys under it, and returns its value. The others keep their order.
    pub fn remove(&mut self, key: &str) -> Option<Property> {
        self.entries.remove(key).inspect(|_| self.source = None)
    }

    /// Removes the entries for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &Property) -> bool) {
        let removed = self.iter().filter(|(key, value)| !keep(key, value));
        for key in Vec::from_iter(removed.map(|(key, _)| key.to_owned())) {
            self.remove(&key);
        }
    }

    /// Gives the entry `old` the unused key `new`, at the same position.
    pub(super) fn rename_key(&mut self, old: &str, new: String) {
        if let (Some(order), Some(value)) = (self.get_order(old), self.remove(old)) {
            self.entries.insert_at(order, &new, value);
        }
    }

    /// Replaces the keys `old`, which are in order, by the consecutive entries `new`.
    pub(super) fn splice_entries(&mut self, old: &[String], new: Vec<(String, Property)>) {
        if old.iter().eq(new.iter().map(|(key, _)| key)) {
            return self.extend(new);
        }
        let first = old.first().and_then(|key| self.get_order(key));
        old.iter().chain(new.iter().map(|(key, _)| key)).for_each(|key| _ = self.remove(key));
        match first.filter(|&first| self.entries.are_orders_unused(first..first + new.len() as u64))
        {
            Some(first) => (first..)
                .zip(new)
                .for_each(|(order, (key, value))| self.entries.insert_at(order, &key, value)),
            None => self.extend(new),
        }
    }

    /// Replaces all entries. Existing keys keep their order, and a new one follows its predecessor.
    pub(super) fn replace_entries(&mut self, entries: Vec<(String, Property)>) {
        if entries.len() == self.len() && entries.iter().all(|(key, _)| self.get(key).is_some()) {
            return self.extend(entries);
        }
        let mut order = None;
        let mut ordered = Vec::from_iter(entries.into_iter().map(|entry| {
            order = self.get_order(&entry.0).or(order);
            (order, entry)
        }));
        // A key's annotation directly precedes its entry.
        for index in (1..ordered.len()).rev() {
            let (key, value) = &ordered[index - 1].1;
            if value.to_annotation(key) == Some(Annotation::Key) {
                ordered[index - 1].0 = ordered[index].0;
            }
        }
        ordered.sort_by_key(|(order, _)| *order);
        (self.entries, self.source) = (Entries::default(), None);
        self.extend(ordered.into_iter().map(|(_, entry)| entry));
    }

    /// Returns a number by which `key` sorts as it does in [`iter`](Self::iter).
    pub(super) fn get_order(&self, key: &str) -> Option<u64> {
        self.entries.get_order(key)
    }

    pub(super) fn iter_sorted_keys(
        &self,
        prefix: Option<&str>,
    ) -> impl DoubleEndedIterator<Item = &str> + use<'_> {
        self.entries.iter_sorted_keys(prefix)
    }

    /// The keys and values, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Property)> + ExactSizeIterator {
        self.entries.iter()
    }

    /// How many keys there are.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Panics if the key is absent, as a map does.
impl Index<&str> for Properties {
    type Output = Property;

    fn index(&self, key: &str) -> &Property {
        self.get(key).expect("the key is absent")
    }
}

/// The same keys with the same values, in any order.
impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl Eq for Properties {}

impl Debug for Properties {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<K: Into<String>, V: Into<Property>> Extend<(K, V)> for Properties {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Into<String>, V: Into<Property>> FromIterator<(K, V)> for Properties {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut properties = Self::new();
        properties.extend(entries);
        properties
    }
}
