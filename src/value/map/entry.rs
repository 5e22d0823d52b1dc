//! The entry API of [`Map`].

use std::mem;

use super::Map;
use crate::Value;

/// An entry of a [`Map`], from [`Map::entry`].
#[derive(Debug)]
pub enum Entry<'a> {
    /// The key is missing.
    Vacant(VacantEntry<'a>),
    /// The key is present.
    Occupied(OccupiedEntry<'a>),
}

impl<'a> Entry<'a> {
    /// The key.
    pub fn key(&self) -> &String {
        match self {
            Self::Vacant(entry) => entry.key(),
            Self::Occupied(entry) => entry.key(),
        }
    }

    /// The key's value, set to `default` first if the key is missing.
    pub fn or_insert(self, default: Value) -> &'a mut Value {
        self.or_insert_with(|| default)
    }

    /// The key's value, set to `default()` first if the key is missing.
    pub fn or_insert_with<F: FnOnce() -> Value>(self, default: F) -> &'a mut Value {
        match self {
            Self::Vacant(entry) => entry.insert(default()),
            Self::Occupied(entry) => entry.into_mut(),
        }
    }

    /// Edits the value if the key is present.
    pub fn and_modify<F: FnOnce(&mut Value)>(mut self, edit: F) -> Self {
        if let Self::Occupied(entry) = &mut self {
            edit(entry.get_mut());
        }
        self
    }
}

/// The entry of a key that is absent from a [`Map`].
#[derive(Debug)]
pub struct VacantEntry<'a> {
    pub(super) map: &'a mut Map,
    pub(super) key: String,
}

impl<'a> VacantEntry<'a> {
    /// The key.
    pub fn key(&self) -> &String {
        &self.key
    }

    /// Adds the key at the end of the map.
    #[inline]
    pub fn insert(self, value: Value) -> &'a mut Value {
        self.map.push(self.key, value)
    }
}

/// The entry of a key that is present in a [`Map`].
#[derive(Debug)]
pub struct OccupiedEntry<'a> {
    pub(super) map: &'a mut Map,
    pub(super) index: usize,
}

impl<'a> OccupiedEntry<'a> {
    /// The key.
    pub fn key(&self) -> &String {
        &self.map.entries[self.index].0
    }

    /// The value.
    pub fn get(&self) -> &Value {
        &self.map.entries[self.index].1
    }

    /// The value, to edit.
    pub fn get_mut(&mut self) -> &mut Value {
        &mut self.map.entries[self.index].1
    }

    /// The value, to edit for as long as the map is borrowed.
    pub fn into_mut(self) -> &'a mut Value {
        &mut self.map.entries[self.index].1
    }

    /// Replaces the value and returns the old one.
    pub fn insert(&mut self, value: Value) -> Value {
        mem::replace(self.get_mut(), value)
    }

    /// Removes the entry and returns its value. The rest keep their order.
    pub fn remove(self) -> Value {
        self.remove_entry().1
    }

    /// Like [`remove`](Self::remove), and returns the key too.
    pub fn remove_entry(self) -> (String, Value) {
        self.map.shift_remove_index(self.index)
    }

    /// The same as [`remove`](Self::remove).
    pub fn shift_remove(self) -> Value {
        self.remove()
    }

    /// The same as [`remove_entry`](Self::remove_entry).
    pub fn shift_remove_entry(self) -> (String, Value) {
        self.remove_entry()
    }

    /// Removes the entry in constant time, by moving the last one to its index.
    pub fn swap_remove(self) -> Value {
        self.swap_remove_entry().1
    }

    /// Like [`swap_remove`](Self::swap_remove), and returns the key too.
    pub fn swap_remove_entry(self) -> (String, Value) {
        self.map.swap_remove_index(self.index)
    }
}
