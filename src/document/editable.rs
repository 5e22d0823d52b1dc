//! A document as the file of an [`Editor`].

use serde::Serialize;

use super::set::Plan;
use super::{Document, Node, Position, Syntax};
use crate::edit::value::{assign_inside, remove_inside};
use crate::edit::{Editable, Editor, convert_missing, create_index_error, create_scalar_error};
use crate::path::{self, Match, Navigate, Query, parse_index};
use crate::{Error, Path, Result, Value, to_value};

/// A position in a document, or in the decoded form of a value whose parts have no nodes.
#[derive(Clone)]
pub enum Cursor<'a, S: Syntax> {
    Node(Position<'a, S>),
    Decoded(Value),
}

impl<S: Syntax> Cursor<'_, S> {
    /// Returns this cursor, or its decoded form if it is a packed list.
    fn unpack(&self) -> Option<Self> {
        let Self::Node(position) = self else { return None };
        S::is_packed_list(position.node).then(|| position.read_value().ok().map(Self::Decoded))?
    }

    pub fn read_value(&self) -> Result<Option<Value>> {
        match self {
            Self::Node(position) => position.exists().then(|| position.read_value()).transpose(),
            Self::Decoded(value) => Ok(Some(value.clone())),
        }
    }

    pub fn read_raw(&self) -> Vec<u8> {
        match self {
            Self::Node(position) => position.read_raw().into(),
            Self::Decoded(value) => value.to_string().into(),
        }
    }

    pub fn is_record(&self) -> bool {
        match self {
            Self::Node(position) => {
                !S::is_item(position.node.kind)
                    && position.count_items().is_none()
                    && position.node.count_children() > 0
            }
            Self::Decoded(value) => value.is_object(),
        }
    }
}

impl<S: Syntax> Navigate for Cursor<'_, S> {
    fn find_child(&self, segment: &str) -> Option<Self> {
        match self.unpack().as_ref().unwrap_or(self) {
            Self::Node(position) => {
                position.find_child(segment).filter(Position::exists).map(Self::Node)
            }
            Self::Decoded(value) => value.find_child(segment).cloned().map(Self::Decoded),
        }
    }

    fn count_items(&self) -> Option<usize> {
        match self.unpack().as_ref().unwrap_or(self) {
            Self::Node(position) => position.count_items(),
            Self::Decoded(value) => value.count_items(),
        }
    }

    fn list_keys(&self) -> Vec<String> {
        match self {
            Self::Node(position) => position.list_keys(),
            Self::Decoded(value) => value.list_keys(),
        }
    }

    fn try_read_value(&self) -> Option<Value> {
        self.read_value().ok()?
    }

    fn is_sole_item(&self) -> bool {
        matches!(self, Self::Node(position) if position.is_sole_item())
    }
}

impl<S: Syntax> Node<S> {
    fn find_cursor(&self, path: &[String]) -> Option<Cursor<'_, S>> {
        path::find(Cursor::Node(Position::from_root(self)), path)
    }

    /// Returns the position of the longest existing prefix of `path`, and that prefix's length.
    pub(crate) fn resolve_strictly(&self, path: &[String]) -> (Position<'_, S>, usize) {
        let (position, missing) =
            path::resolve(Position::from_root(self), path, Navigate::find_child_strictly);
        (position, path.len() - missing.len())
    }

    /// Like [`set`](Self::set), but only an index can follow a list, and the one after its last
    /// item appends.
    pub(crate) fn assign<T: Serialize + ?Sized>(
        &mut self,
        path: &[String],
        value: &T,
    ) -> Result<()> {
        let (position, len) = self.resolve_strictly(path);
        let plan = position.plan_assignment(path, len, value)?;
        self.apply_plan(plan)
    }
}

impl<S: Syntax> Position<'_, S> {
    /// Plans to put `value` at `path`, whose first `len` segments lead to this position.
    fn plan_assignment<T: Serialize + ?Sized>(
        &self,
        path: &[String],
        len: usize,
        value: &T,
    ) -> Result<Plan<S>> {
        let (existing, missing) = path.split_at(len);
        let item = if missing.is_empty() {
            Some(self.node)
        } else {
            self.find_item(0).map(|item| item.node)
        };
        if item.is_some_and(|item| S::is_item(item.kind))
            && missing.len() <= 1
            && to_value(value)?.is_object()
        {
            return Err(Error::data(
                "expected a scalar or a list as an item of this value, found a map",
            ));
        }
        let Some(first) = missing.first() else {
            if S::REPEATS_NAMES && self.count_occurrences() > 1 && !to_value(value)?.is_array() {
                return Err(create_index_error(existing, self.count_occurrences()));
            }
            return self.plan_set(&[], value);
        };
        if S::is_packed_list(self.node) {
            return self.plan_decoded_edit(|list| {
                let item = to_value(value)?;
                let is_bit_list = S::get_encoded_value(self.node).first() != Some(&b'[');
                if is_bit_list && !item.is_boolean() {
                    return Err(Error::data("expected true or false as an item of a bit list"));
                }
                assign_inside(list, path, len, item)
            });
        }
        // The own value of a new node is all of it.
        let path = &path[..path.len()
            - usize::from(
                missing.len() > 1 && path.last().map(String::as_str) == S::OWN_VALUE_KEY,
            )];
        let index = parse_index(first);
        let rest = omit_implicit_lists::<S>(index.is_none(), &convert_missing(path, len + 1)?);
        let has_numeric_keys = || self.list_keys().iter().any(|key| parse_index(key).is_some());
        let can_append =
            self.find_list().is_some() && (!self.occurrences.is_empty() || self.node.has_records());
        if self.count_items().is_some() || (index.is_some() && can_append && !has_numeric_keys()) {
            return match self.count_records() {
                count if index == Some(count) => self.plan_append(&rest, value),
                _ if !S::REPEATS_NAMES
                    && self.count_items().is_none()
                    && !S::merges_children(self.node) =>
                {
                    Err(create_scalar_error(existing))
                }
                count => Err(create_index_error(existing, count)),
            };
        } else if index.is_some() && len > 0 && self.node.count_children() == 0 {
            return Err(create_scalar_error(existing));
        }
        self.plan_set(&[&[Some(first.as_str())], &rest[..]].concat(), value)
    }

    /// Returns the value as it is written. Several occurrences are on separate lines.
    fn read_raw(&self) -> String {
        if let Some(value) = self.is_own_value.then(|| S::get_own_value(self.node)).flatten() {
            return S::get_raw_value(&value).into();
        }
        let is_joined =
            self.count_occurrences() > 1 && (S::REPEATS_NAMES || S::merges_children(self.node));
        let occurrences = self
            .occurrences
            .iter()
            .flat_map(|siblings| siblings.iter())
            .map(|occurrence| occurrence.node);
        let nodes = if is_joined { occurrences.collect() } else { vec![self.node] };
        Vec::from_iter(nodes.into_iter().map(S::get_raw_value)).join("\n")
    }
}

/// Removes the lists from `segments` that the format writes as their only item: a record, or an
/// occurrence of a name. `follows_key` is `true` if a key precedes the first segment.
fn omit_implicit_lists<'a, S: Syntax>(
    follows_key: bool,
    segments: &[Option<&'a str>],
) -> Vec<Option<&'a str>> {
    let is_implicit = |index: usize| {
        let follows_key =
            index.checked_sub(1).map_or(follows_key, |previous| segments[previous].is_some());
        segments[index].is_none()
            && follows_key
            && (S::REPEATS_NAMES || matches!(segments.get(index + 1), Some(Some(_))))
    };
    (0..segments.len()).filter(|&index| !is_implicit(index)).map(|index| segments[index]).collect()
}

fn contains_bool(value: &Value) -> bool {
    value.as_array().map_or(value.is_boolean(), |items| items.iter().any(contains_bool))
}

impl<S: Syntax> From<Document<S>> for Editor<'_> {
    fn from(document: Document<S>) -> Self {
        Self::new(document)
    }
}

impl<S: Syntax> Editable for Document<S> {
    fn find_matches(&self, query: Query) -> Result<Vec<Match>> {
        Ok(query.find_matches(&Cursor::Node(Position::from_root(self))))
    }

    fn is_record(&self, path: &[String]) -> bool {
        self.find_cursor(path).is_some_and(|cursor| cursor.is_record())
    }

    fn read_value(&self, path: &[String]) -> Result<Option<Value>> {
        self.find_cursor(path).map_or(Ok(None), |cursor| cursor.read_value())
    }

    fn read_raw(&self, path: &[String]) -> Result<Option<Vec<u8>>> {
        Ok(self.find_cursor(path).map(|cursor| cursor.read_raw()))
    }

    fn assign_value(&mut self, path: &[String], value: &Value) -> Result<()> {
        // The annotation of a bool in an array belongs to the array's field.
        let owner = (0..path.len())
            .rev()
            .filter(|_| !S::REPEATS_NAMES && contains_bool(value))
            .map(|len| self.resolve_strictly(&path[..len]))
            .find(|(position, _)| !S::is_item(position.node.kind));
        match owner
            .filter(|(owner, _)| owner.node.count_children() == 0 && owner.count_items().is_some())
        {
            Some((owner, len)) => {
                let plan = owner
                    .plan_decoded_edit(|list| assign_inside(list, path, len, value.clone()))?;
                self.apply_plan(plan)
            }
            None => self.assign(path, value),
        }
    }

    fn assign_text(&mut self, path: &[String], text: &str) -> Result<()> {
        S::assign_text(self, path, text)
    }

    /// One plan for all paths, since a removal can change what an index selects.
    fn remove_paths(&mut self, paths: &[Path]) -> Result<()> {
        let (mut plan, mut packed) = (Plan::new(), Vec::new());
        for path in paths {
            match self.resolve_strictly(path) {
                (position, len) if len == path.len() => plan.extend(position.plan_remove()?),
                (_, len) => packed.push(path.split_at(len)),
            }
        }
        // Replacing a packed list moves no slot.
        for items in packed.chunk_by(|one, other| one.0 == other.0) {
            let mut list = self.resolve_strictly(items[0].0).0.read_value()?;
            items.iter().rev().for_each(|(_, item)| remove_inside(&mut list, item));
            self.assign(items[0].0, &list)?;
        }
        self.apply_plan(plan)
    }

    fn encode_file(&self) -> Result<Vec<u8>> {
        Ok(self.to_string().into())
    }
}
