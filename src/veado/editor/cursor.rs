//! A position in a dictionary: a key or a prefix of keys, or one of several packed floats.

use foldhash::HashSet;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::document::Entry;
use crate::name::{self, TypeSuffix};
use crate::path::{Navigate, parse_index};
use crate::veado::annotation::encode_key_annotation;
use crate::veado::{Properties, Property};

const SUFFIXES: [TypeSuffix; 4] =
    [TypeSuffix::Null, TypeSuffix::EmptyList, TypeSuffix::EmptyMap, TypeSuffix::Encoded];

#[derive(Clone)]
pub struct KeyCursor<'a> {
    properties: &'a Properties,
    /// The key as it is written, without a type suffix. It is `None` for the root.
    pub key: Option<String>,
    pub float_index: Option<usize>,
}

impl<'a> KeyCursor<'a> {
    /// Returns the position of the root value, which may be under `$root`.
    pub fn from_root(properties: &'a Properties) -> Self {
        let root = Self { properties, key: None, float_index: None };
        root.find_written(name::ROOT).unwrap_or(root)
    }

    pub fn join_key(&self, segment: &str) -> String {
        self.key.as_ref().map_or_else(|| segment.into(), |key| format!("{key}/{segment}"))
    }

    fn is_annotation(&self, key: &str) -> bool {
        self.properties.get(key).is_some_and(|value| value.to_annotation(key).is_some())
    }

    /// Returns the annotations which declare that the last segments of this key are one name.
    pub fn list_key_annotations(&self) -> Vec<String> {
        let key = self.key.as_deref().unwrap_or_default();
        let starts = [0].into_iter().chain(key.match_indices('/').map(|(slash, _)| slash + 1));
        let candidates = starts
            .filter(|&start| key[start..].contains('/'))
            .map(|start| encode_key_annotation(key, start));
        candidates.filter(|key| self.is_annotation(key)).collect()
    }

    fn find_written(&self, segment: &str) -> Option<Self> {
        let child = Self {
            properties: self.properties,
            key: Some(self.join_key(segment)),
            float_index: None,
        };
        (child.find_property().is_some()
            || child.has_children()
            || child.list_suffixed_keys().iter().any(|key| !self.is_annotation(key)))
        .then_some(child)
    }

    /// Returns the sorted keys below this one, each without the prefix.
    fn iter_descendants(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        let len = self.key.as_ref().map_or(0, |key| key.len() + 1);
        self.properties.iter_sorted_keys(self.key.as_deref()).map(move |key| &key[len..])
    }

    pub fn has_children(&self) -> bool {
        self.float_index.is_none() && self.iter_descendants().next().is_some()
    }

    pub fn find_property(&self) -> Option<&'a Property> {
        self.properties.get(self.key.as_ref()?)
    }

    pub fn find_packed_floats(&self) -> Option<(String, Vec<f64>)> {
        Some((
            self.key.clone()?,
            self.find_property()?.to_floats().filter(|floats| floats.len() != 1)?,
        ))
    }

    fn list_suffixed_keys(&self) -> Vec<String> {
        let keys =
            self.key.iter().flat_map(|key| SUFFIXES.map(|suffix| [key, suffix.as_str()].concat()));
        keys.filter(|key| self.properties.get(key).is_some()).collect()
    }

    /// Returns the keys that represent this value as null or empty.
    pub fn list_placeholders(&self) -> Vec<String> {
        self.list_suffixed_keys()
            .into_iter()
            .filter(|key| TypeSuffix::from_name(key.as_bytes()) != Some(TypeSuffix::Encoded))
            .collect()
    }

    /// Returns `true` if this is a value that is not null or empty, with no keys below it.
    pub fn is_scalar(&self) -> bool {
        self.key.is_some() && !self.has_children() && self.list_placeholders().is_empty()
    }

    /// Returns the complete keys of this value, in the dictionary's order. Where a key is both a
    /// value and a prefix, only that value counts.
    pub fn list_entries(&self) -> Vec<String> {
        let mut keys = self.list_suffixed_keys();
        match self.find_property() {
            Some(_) => keys.extend(self.key.clone()),
            None => keys.extend(self.iter_descendants().map(|rest| self.join_key(rest))),
        }
        keys.sort_by_cached_key(|key| self.properties.get_order(key));
        keys
    }

    pub fn read_value<T: DeserializeOwned>(&self) -> Result<T> {
        let Some(key) = &self.key else { return self.properties.read() };
        // The value is read as the only entry of a dictionary, under its last segment.
        let start = key.rfind('/').map_or(0, |slash| slash + 1);
        let name = if parse_index(&key[start..]).is_some() || key.ends_with(name::ROOT) {
            "_"
        } else {
            &key[start..]
        };
        let entries = match (self.float_index, self.find_packed_floats()) {
            (Some(index), Some((_, floats))) => Properties::from_iter([(name, floats[index])]),
            _ => self
                .list_entries()
                .iter()
                .map(|entry| ([name, &entry[key.len()..]].concat(), self.properties[entry].clone()))
                .collect(),
        };
        let entry = self.properties.options.from_slice(&entries.to_bytes());
        entry.map(|Entry(value)| value).map_err(crate::Error::without_position)
    }
}

impl Navigate for KeyCursor<'_> {
    fn find_child(&self, segment: &str) -> Option<Self> {
        if self.float_index.is_some() {
            return None;
        }
        let mut escaped = Vec::new();
        name::escape(&mut escaped, segment.as_bytes(), 1);
        let is_literal = segment.is_empty() || !name::is_reserved(segment.as_bytes());
        let find_float = || {
            let index = parse_index(segment).filter(|&index| {
                self.find_packed_floats().is_some_and(|(_, floats)| index < floats.len())
            })?;
            Some(Self { float_index: Some(index), ..self.clone() })
        };
        (is_literal.then(|| self.find_written(segment)).flatten())
            .or_else(|| self.find_written(&String::from_utf8_lossy(&escaped)))
            .or_else(find_float)
    }

    /// Takes logarithmic time, by assuming that keys from `0` on have no gap.
    fn count_items(&self) -> Option<usize> {
        let has_item = |index: usize| self.find_written(&index.to_string()).is_some();
        let is_numeric = |key: Option<&str>| {
            key.is_some_and(|key| key.starts_with(|c: char| c.is_ascii_digit()))
        };
        if self.float_index.is_some() || self.key.is_none() {
            return None;
        } else if let Some((_, floats)) = self.find_packed_floats().filter(|_| !self.has_children())
        {
            return Some(floats.len());
        } else if self
            .list_placeholders()
            .iter()
            .any(|key| TypeSuffix::from_name(key.as_bytes()) == Some(TypeSuffix::EmptyList))
        {
            return Some(0);
        } else if !(has_item(0)
            && is_numeric(self.iter_descendants().next())
            && is_numeric(self.iter_descendants().next_back()))
        {
            return None;
        }
        let (mut present, mut absent) = (0, self.properties.len());
        while absent - present > 1 {
            let middle = present.midpoint(absent);
            *(if has_item(middle) { &mut present } else { &mut absent }) = middle;
        }
        Some(absent)
    }

    fn list_keys(&self) -> Vec<String> {
        let mut descendants =
            Vec::from_iter(self.iter_descendants().filter(|_| self.float_index.is_none()));
        descendants.sort_by_cached_key(|rest| self.properties.get_order(&self.join_key(rest)));
        let mut seen = HashSet::default();
        descendants.retain(|rest| !self.is_annotation(&self.join_key(rest)));
        let segments = descendants.into_iter().map(|rest| {
            let key = self.join_key(rest);
            let is_one_name =
                || self.is_annotation(&encode_key_annotation(&key, key.len() - rest.len()));
            rest.split_once('/').filter(|_| !is_one_name()).map_or(rest, |(first, _)| first)
        });
        let names = segments.map(|segment| {
            &segment[..segment.len()
                - TypeSuffix::from_name(segment.as_bytes())
                    .map_or(0, |suffix| suffix.as_str().len())]
        });
        names
            .filter(|name| seen.insert(*name))
            .map(|name| name::unescape(name.as_bytes()).unwrap_or_else(|| name.into()))
            .collect()
    }

    fn list_children(&self) -> Vec<String> {
        match self
            .find_packed_floats()
            .filter(|_| self.float_index.is_none() && !self.has_children())
        {
            Some((_, floats)) => (0..floats.len()).map(|index| index.to_string()).collect(),
            None => self.list_keys(),
        }
    }
}
