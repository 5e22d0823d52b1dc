//! The keys and values of a dictionary: an ordered map in which removal takes logarithmic time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, Range};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::Property;

/// Leaves room for the entries of a value that replaces one with fewer.
const ORDER_STEP: u64 = 1 << 16;

#[derive(Clone, Default)]
pub struct Entries {
    /// The entries by their order, a number that increases with each new key.
    ordered: BTreeMap<u64, (Arc<str>, Property)>,
    orders: HashMap<Arc<str>, u64>,
    /// Built by the first search for a prefix, and kept current from then on.
    sorted_keys: OnceLock<BTreeSet<Arc<str>>>,
}

impl Entries {
    pub fn get_order(&self, key: &str) -> Option<u64> {
        self.orders.get(key).copied()
    }

    pub fn are_orders_unused(&self, orders: Range<u64>) -> bool {
        self.ordered.range(orders).next().is_none()
    }

    pub fn get(&self, key: &str) -> Option<&Property> {
        Some(&self.ordered.get(self.orders.get(key)?)?.1)
    }

    /// Sets the value of `key` and returns the old one. A new key goes last.
    pub fn insert(&mut self, key: &str, value: Property) -> Option<Property> {
        if let Some((_, old)) = self.orders.get(key).and_then(|order| self.ordered.get_mut(order)) {
            return Some(std::mem::replace(old, value));
        }
        self.insert_at(
            self.ordered.last_key_value().map_or(0, |(last, _)| last + ORDER_STEP),
            key,
            value,
        );
        None
    }

    /// Inserts a new `key` with an unused `order`.
    pub fn insert_at(&mut self, order: u64, key: &str, value: Property) {
        let key = Arc::<str>::from(key);
        self.sorted_keys.get_mut().map(|keys| keys.insert(key.clone()));
        self.orders.insert(key.clone(), order);
        self.ordered.insert(order, (key, value));
    }

    pub fn remove(&mut self, key: &str) -> Option<Property> {
        self.sorted_keys.get_mut().map(|keys| keys.remove(key));
        Some(self.ordered.remove(&self.orders.remove(key)?)?.1)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Property)> + ExactSizeIterator {
        self.ordered.values().map(|(key, value)| (&**key, value))
    }

    /// Returns the keys below `prefix`, or all keys, in lexicographic order.
    pub fn iter_sorted_keys(
        &self,
        prefix: Option<&str>,
    ) -> impl DoubleEndedIterator<Item = &str> + use<'_> {
        let keys = self.sorted_keys.get_or_init(|| self.orders.keys().cloned().collect());
        // `0` is the character after `/`.
        let [start, end] = ['/', '0'].map(|next| prefix.map(|prefix| format!("{prefix}{next}")));
        let bounds = (
            start.as_deref().map_or(Bound::Unbounded, Bound::Included),
            end.as_deref().map_or(Bound::Unbounded, Bound::Excluded),
        );
        keys.range::<str, _>(bounds).map(|key| &**key)
    }
}
