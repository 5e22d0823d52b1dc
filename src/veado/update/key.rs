//! A dictionary as a tree of its keys' segments.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::normalize;
use crate::Value;
use crate::document::update::{MergeRules, Normalized, Tree};
use crate::name::{self, TypeSuffix};
use crate::veado::annotation::{Annotation, encode_key_annotation};
use crate::veado::{Properties, Property};

/// A segment, with the value of the key that ends there and the keys that continue it.
#[derive(Clone, Default)]
pub struct Key {
    /// As it is written, without its type suffix.
    pub segment: Rc<str>,
    /// Without its escapes. A list's element has none while it is merged.
    pub name: Rc<str>,
    suffix: Option<TypeSuffix>,
    /// The value's type, then its bytes. It is empty if no key ends here.
    value: Rc<[u8]>,
    /// The annotation of the value.
    annotation: Option<Annotation>,
    /// How many of the key's last segments are annotated as one name, or 0.
    name_segment_count: usize,
    pub children: Rc<[Key]>,
    /// Whether this is only the start of a name such as `effects/opacity`, and no struct.
    is_prefix: bool,
    /// A root's entries.
    dictionary: Option<Rc<Properties>>,
}

/// A value with its annotations, and the rest of its key.
pub struct Entry<'a> {
    key: Option<&'a str>,
    property: &'a Property,
    annotation: Option<Annotation>,
    name_segment_count: usize,
}

impl<'a> From<&'a Property> for Entry<'a> {
    fn from(property: &'a Property) -> Self {
        Self { key: None, property, annotation: None, name_segment_count: 0 }
    }
}

/// Returns the entries of `dictionary`, with each annotation attached to the one that it is about.
/// A stale annotation is dropped.
fn attach_annotations(dictionary: &Properties) -> Vec<Entry<'_>> {
    let (mut entries, mut key_annotation) = (Vec::<Entry>::new(), None);
    for (key, property) in dictionary.iter() {
        match (property.to_annotation(key), entries.last_mut()) {
            (Some(Annotation::Key), _) => key_annotation = Some(key),
            (Some(annotation), Some(last)) if last.key == key.strip_suffix("?=") => {
                last.annotation = Some(annotation)
            }
            (Some(_), _) => {}
            (None, _) => {
                let find_start =
                    |annotation: &str| annotation.rfind('/').map_or(0, |slash| slash + 1);
                let start =
                    key_annotation.take().map(|annotation| (annotation, find_start(annotation)));
                let start = start.filter(|&(annotation, start)| {
                    key.is_char_boundary(start) && encode_key_annotation(key, start) == annotation
                });
                let name_segment_count =
                    start.map_or(0, |(_, start)| key[start..].split('/').count());
                entries.push(Entry { key: Some(key), name_segment_count, ..property.into() });
            }
        }
    }
    entries
}

impl Key {
    pub fn from_dictionary(dictionary: Properties) -> Self {
        let root = Self::new("", attach_annotations(&dictionary));
        Self { dictionary: Some(dictionary.into()), ..root }
    }

    pub fn new(written: &str, entries: Vec<Entry>) -> Self {
        let suffix = TypeSuffix::from_name(written.as_bytes());
        let segment = &written[..written.len() - suffix.map_or(0, |suffix| suffix.as_str().len())];
        let (mut value, mut below) = (Vec::new(), IndexMap::<_, Vec<_>, RandomState>::default());
        let (mut annotation, mut name_segment_count) = (None, 0);
        for entry in entries {
            let Some(key) = entry.key else {
                (value, annotation, name_segment_count) =
                    (encode_property(entry.property), entry.annotation, entry.name_segment_count);
                continue;
            };
            let (first, rest) =
                key.split_once('/').map_or((key, None), |(first, rest)| (first, Some(rest)));
            below.entry(first).or_default().push(Entry { key: rest, ..entry });
        }
        Self {
            segment: segment.into(),
            name: name::unescape(segment.as_bytes()).as_deref().unwrap_or(segment).into(),
            suffix,
            value: value.into(),
            annotation,
            name_segment_count,
            children: below.into_iter().map(|(first, entries)| Self::new(first, entries)).collect(),
            ..Self::default()
        }
    }

    pub fn get_dictionary(&self) -> &Properties {
        self.dictionary.as_deref().expect("only a root is read or written")
    }

    pub fn to_property(&self) -> Option<Property> {
        self.value.split_first().map(|(&tag, bytes)| Property { tag, bytes: bytes.to_vec() })
    }

    /// Returns the complete keys below this one, with their values.
    pub fn list_entries(&self) -> Vec<(String, Property)> {
        let mut entries = Vec::new();
        self.add_entries("", &mut entries);
        entries
    }

    fn add_entries(&self, prefix: &str, entries: &mut Vec<(String, Property)>) {
        for child in self.children.iter() {
            let key =
                [prefix, &child.segment, child.suffix.map_or("", TypeSuffix::as_str)].concat();
            let annotate = |key, annotation: Annotation| (key, annotation.get_text().into());
            if let Some(value) = child.to_property() {
                if let Some(last) = child.name_segment_count.checked_sub(1) {
                    let start = key.rmatch_indices('/').nth(last).map_or(0, |(slash, _)| slash + 1);
                    entries.push(annotate(encode_key_annotation(&key, start), Annotation::Key));
                }
                entries.push((key.clone(), value));
                entries.extend(
                    child.annotation.map(|annotation| annotate(format!("{key}?="), annotation)),
                );
            }
            child.add_entries(&(key + "/"), entries);
        }
    }

    /// Records the segments for which `value`, the source of these keys, has no map or list.
    pub fn find_prefixes(&mut self, value: &Value) {
        for child in Rc::make_mut(&mut self.children) {
            child.find_prefixes_under("", value);
        }
    }

    fn find_prefixes_under(&mut self, prefix: &str, outer: &Value) {
        let name = [prefix, &self.name].concat();
        let own = match outer {
            Value::Array(items) => name.parse().ok().and_then(|index: usize| items.get(index)),
            _ => outer.get(name.as_str()),
        };
        if let Some(own @ (Value::Array(_) | Value::Object(_))) = own {
            return self.find_prefixes(own);
        }
        self.is_prefix = own.is_none();
        for child in Rc::make_mut(&mut self.children) {
            child.find_prefixes_under(&format!("{name}/"), outer);
        }
    }
}

impl Tree for Key {
    type Rules = Self;

    fn get_children(&self) -> &[Self] {
        &self.children
    }

    fn is_identical(&self, other: &Self) -> bool {
        (&self.name, self.suffix, &self.value) == (&other.name, other.suffix, &other.value)
            && (self.annotation, self.name_segment_count)
                == (other.annotation, other.name_segment_count)
            && self.children.len() == other.children.len()
            && self
                .children
                .iter()
                .zip(other.get_children())
                .all(|(one, other)| one.is_identical(other))
    }

    fn with_children(&self, children: Vec<(Option<usize>, Self)>) -> Self {
        Self { children: children.into_iter().map(|(_, child)| child).collect(), ..self.clone() }
    }
}

impl MergeRules<Self> for Key {
    fn get_entry_name(node: &Self) -> &str {
        &node.name
    }

    fn get_encoded_value(node: &Self) -> &[u8] {
        &node.value
    }

    /// An integer is the same value as the float that equals it.
    fn normalize_value(node: &Self) -> Cow<'_, [u8]> {
        let integer =
            node.to_property().and_then(|property| i32::try_from(property.as_i128()?).ok());
        integer.map_or(Cow::Borrowed(&node.value), |integer| {
            encode_property(&f64::from(integer).into()).into()
        })
    }

    fn collect_numbers(node: &Self, numbers: &mut Vec<f64>) {
        if let Some(property) = node.to_property() {
            numbers
                .extend(property.to_floats().unwrap_or_else(|| Vec::from_iter(property.as_f64())));
        }
    }

    fn get_suffix(node: &Self) -> Option<TypeSuffix> {
        node.suffix.filter(|&suffix| suffix != TypeSuffix::Encoded)
    }

    fn is_wrapper(node: &Self) -> bool {
        node.is_prefix
    }

    fn list_annotations(node: &Self) -> Vec<&str> {
        let key = (node.name_segment_count > 0).then_some(Annotation::Key);
        key.into_iter().chain(node.annotation).map(Annotation::get_text).collect()
    }

    fn with_annotations(node: &Self, source: Option<&Self>) -> Self {
        let (annotation, name_segment_count) =
            source.map_or((None, 0), |source| (source.annotation, source.name_segment_count));
        Self { annotation, name_segment_count, ..node.clone() }
    }

    fn with_value(doc: &Self, _: Option<&Self>, new: &Self) -> Option<Self> {
        let is_bit = new.to_property().is_some_and(|value| value.as_bool().is_some());
        let annotation = doc.annotation.filter(|_| is_bit);
        // A suffix would become a part of the keys below.
        (doc.suffix == new.suffix).then(|| Self {
            value: new.value.clone(),
            annotation,
            ..doc.clone()
        })
    }

    fn normalize_nodes(doc: &[&Self], old: &[&Self], new: &[&Self]) -> Option<Normalized<Self>> {
        let ([node], [old], [new]) = (doc, old, new) else { return None };
        normalize::normalize_node(node, old, new)
    }

    fn repack_elements(_: &Self, elements: Vec<Self>) -> Vec<Self> {
        elements.into_iter().map(normalize::restore_indices).collect()
    }
}

fn encode_property(property: &Property) -> Vec<u8> {
    [&[property.tag][..], &property.bytes].concat()
}
