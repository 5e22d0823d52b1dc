//! The three-way merge: applies the difference between `old` and `new` to `doc`.

use foldhash::{HashMap, HashSet};

use super::aliases::{collect_values, find_alias, is_set};
use super::digest::{compute_hash, hash_unknown};
use super::layout::{Item, Layout, Run};
use super::pairing::{pair_closest, pair_records};
use super::tree::{Groups, MergeRules, Tree, are_identical, borrow_all, get_name};
use crate::name::TypeSuffix;
use crate::{Error, Result};

/// A hash of the names that lead to a node. All records of a list share it.
pub type PathHash = u64;
pub const ROOT_PATH: PathHash = 0;

#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum Mode {
    /// For `update`: omits annotations until the merged document shows that they are needed.
    #[default]
    Minimal,
    /// The last attempt of `update`: takes the serializer's encoding and order wherever that loses
    /// no unknown data.
    Literal,
    /// For `set`: writes every annotation, and pairs records even where that is ambiguous.
    Overwrite,
}

#[derive(Default)]
pub struct Merge {
    pub mode: Mode,
    /// Where the deserialized value has differed, so a null or empty value must be written.
    differing_paths: HashSet<PathHash>,
    /// Where it has had another type, so the annotations must be written.
    mistyped_paths: HashSet<PathHash>,
    required_names: HashSet<&'static str>,
    /// Fields that the document has under another name.
    aliased_names: HashSet<&'static str>,
}

impl Merge {
    pub fn new(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// Merges one node, which must remain one node.
    pub fn merge_root<T: Tree>(&self, doc: &T, old: &T, new: &T) -> Result<T> {
        // Clones, so that the children that are parsed here are freed with them.
        let [doc, old, new] = [doc, old, new].map(T::clone);
        let merged = self.merge_present(&[&doc], &[&old], &[&new], ROOT_PATH)?;
        let [(_, merged)] = <[_; 1]>::try_from(merged).map_err(|_| {
            Error::data("the value needs several nodes; call `update` on the parent node")
        })?;
        Ok(merged)
    }

    /// Records the field that `error` reports as missing or duplicate. Returns `true` if it is new.
    pub fn record_error(&mut self, error: &Error) -> bool {
        error.get_missing_field().is_some_and(|name| self.required_names.insert(name))
            || error.get_duplicate_field().is_some_and(|name| self.aliased_names.insert(name))
    }

    /// Records the paths at which `actual` differs from `expected`. Returns `true` if any is new.
    pub fn record_differences<T: Tree>(
        &mut self,
        actual: Option<&T>,
        expected: &T,
        path: PathHash,
    ) -> bool {
        let (actual, mut has_new_path) =
            (Groups::from_nodes(actual.map_or(&[][..], T::get_children)), false);
        for (name, group) in Groups::from_nodes(expected.get_children()).0 {
            let (actual, path) = (actual.get(name), compute_hash((path, name)));
            for (index, expected) in group.into_iter().enumerate() {
                let actual = actual.get(index).copied();
                if !actual.is_some_and(|actual| actual.is_identical(expected)) {
                    let list_annotations = T::Rules::list_annotations;
                    let is_mistyped = actual.is_none_or(|actual| {
                        list_annotations(actual) != list_annotations(expected)
                    });
                    has_new_path |= (is_mistyped && self.mistyped_paths.insert(path))
                        | self.differing_paths.insert(path)
                        | self.record_differences(actual, expected, path);
                }
            }
        }
        has_new_path
    }

    fn needs_placeholder(&self, name: &str, path: PathHash) -> bool {
        self.mode != Mode::Minimal
            || self.differing_paths.contains(&path)
            || self.required_names.contains(name)
    }

    fn needs_annotations(&self, path: PathHash) -> bool {
        self.mode != Mode::Minimal || self.mistyped_paths.contains(&path)
    }

    /// Returns `true` if the best encoding of `new` in place of `doc` is no node at all.
    fn is_omitted<T: Tree>(&self, doc: &[&T], new: &[&T], path: PathHash) -> bool {
        let [new] = new else { return new.is_empty() };
        (T::Rules::get_suffix(new).is_some()
            || doc.last().is_some_and(|doc| T::Rules::is_cleared_by(doc, new)))
            && !self.needs_placeholder(get_name(*new), path)
    }

    /// Returns a node of the new value, without the annotations that the type does not need.
    pub fn copy_new<T: Tree>(&self, new: &T, path: PathHash) -> T {
        let source = self.needs_annotations(path).then_some(new);
        if new.get_children().is_empty() {
            return T::Rules::with_annotations(new, source).into_inserted();
        }
        let groups = Groups::from_nodes(new.get_children());
        let children = new.get_children().iter().enumerate().filter_map(|(index, child)| {
            let path = compute_hash((path, get_name(child)));
            let is_omitted = self.is_omitted(&[], groups.get(get_name(child)), path);
            (!is_omitted).then(|| (Some(index), self.copy_new(child, path)))
        });
        T::Rules::with_annotations(&new.with_children(children.collect()), source).into_inserted()
    }

    fn add_all<T: Tree>(&self, new: &[&T], path: PathHash) -> Vec<Item<T>> {
        new.iter().map(|&new| (None, self.copy_new(new, path))).collect()
    }

    /// Merges all the nodes of one name.
    pub fn merge_group<T: Tree>(
        &self,
        doc: &[&T],
        old: &[&T],
        new: &[&T],
        path: PathHash,
    ) -> Result<Vec<Item<T>>> {
        if are_identical(old, new) {
            Ok(keep_all(doc))
        } else if self.is_omitted(doc, new, path) && !is_emptied(doc, old, new) {
            Ok(Vec::new())
        } else {
            self.merge_present(doc, old, new, path)
        }
    }

    /// Like `merge_group`, for a name that remains in the document.
    fn merge_present<T: Tree>(
        &self,
        doc: &[&T],
        old: &[&T],
        new: &[&T],
        path: PathHash,
    ) -> Result<Vec<Item<T>>> {
        let is_flat = doc.iter().all(|node| node.get_children().is_empty());
        if doc.is_empty() || (self.mode == Mode::Literal && is_flat && hash_unknown(doc, old) == 0)
        {
            return Ok(self.add_all(new, path));
        } else if let Some(normalized) = T::Rules::normalize_nodes(doc, old, new) {
            let (old, new) = (borrow_all(&normalized.old), borrow_all(&normalized.new));
            let Some(elements) = normalized.elements else {
                return self.merge_present(doc, &old, &new, path);
            };
            let elements = self.merge_present(&borrow_all(&elements), &old, &new, path)?;
            let packed = T::Rules::repack_elements(
                doc[0],
                elements.into_iter().map(|(_, node)| node).collect(),
            );
            return Ok([Some(0)].into_iter().chain(std::iter::repeat(None)).zip(packed).collect());
        } else if is_emptied(doc, old, new) {
            return self.merge_present(doc, old, &[&remove_entries(old[0])], path);
        }
        let is_placeholder = || old.first().is_some_and(|old| T::Rules::get_suffix(old).is_some());
        match (old, new) {
            _ if is_flat && self.mode == Mode::Minimal && is_set(doc, old) => {
                Ok(self.merge_set(doc, new, path))
            }
            ([] | [_], [new]) => self.merge_single(doc, old.first().copied(), new, path),
            ([] | [_], [first, others @ ..])
                if doc.len() == 1 && is_flat && (old.is_empty() || is_placeholder()) =>
            {
                let first = self.merge_single(doc, old.first().copied(), first, path)?;
                Ok([first, self.add_all(others, path)].concat())
            }
            _ if doc.len() == old.len() => self.merge_list(doc, old, new, path),
            _ if self.mode == Mode::Overwrite || hash_unknown(doc, old) == 0 => {
                Ok(self.add_all(new, path))
            }
            _ => Err(Error::data(format_args!(
                "the type reads {} records where the document has {}, so their unknown fields or \
                 comments would be lost; call `update` on each record by itself",
                old.len(),
                doc.len(),
            ))),
        }
    }

    fn merge_list<T: Tree>(
        &self,
        doc: &[&T],
        old: &[&T],
        new: &[&T],
        path: PathHash,
    ) -> Result<Vec<Item<T>>> {
        let pairs = match self.mode == Mode::Overwrite || T::Rules::is_line(doc[0]) {
            true => pair_closest(old, new),
            false => pair_records(doc, old, new)?,
        };
        let mut items = Vec::with_capacity(new.len());
        for (index, (&new, pair)) in new.iter().zip(pairs).enumerate() {
            match pair {
                None => items.push((None, self.copy_new(new, path))),
                Some(old_index) if old[old_index].is_identical(new) => {
                    items.push((pair, doc[old_index].clone()))
                }
                Some(old_index) => {
                    // Clones, so that each record's children exist only while it is merged.
                    let [doc, old, new] = [doc[old_index], old[old_index], new].map(T::clone);
                    let merged = self.merge_present(&[&doc], &[&old], &[&new], path);
                    let merged = prepend_error_path(merged, |error| error.prepend_index(index))?;
                    let indices = [pair].into_iter().chain(std::iter::repeat(None));
                    items.extend(indices.zip(merged.into_iter().map(|(_, node)| node)));
                }
            }
        }
        Ok(items)
    }

    /// Merges values whose order the type does not preserve, so the document's order is kept.
    fn merge_set<T: Tree>(&self, doc: &[&T], new: &[&T], path: PathHash) -> Vec<Item<T>> {
        let [doc_values, new_values] = [doc, new].map(collect_values);
        let mut items = keep_all(doc);
        items.retain(|(_, node)| new_values.contains(T::Rules::get_encoded_value(node)));
        let added =
            new.iter().filter(|node| !doc_values.contains(T::Rules::get_encoded_value(node)));
        items.extend(added.map(|&node| (None, self.copy_new(node, path))));
        items
    }

    /// Merges one value, which the document may have in several parts or several times.
    fn merge_single<T: Tree>(
        &self,
        doc: &[&T],
        old: Option<&T>,
        new: &T,
        path: PathHash,
    ) -> Result<Vec<Item<T>>> {
        let last = doc.len() - 1;
        let is_replaced = self.mode == Mode::Literal
            && !get_name(new).is_empty()
            && doc.len() == 1
            && old.is_some_and(|old| hash_unknown(doc, &[old]) == 0);
        let Some(revalued) = T::Rules::with_value(doc[last], old, new).filter(|_| !is_replaced)
        else {
            return Ok(vec![(Some(last), self.copy_new(new, path))]);
        };
        let describe = |node| (T::Rules::get_encoded_value(node), T::Rules::get_suffix(node));
        // `set` writes the value that it was called for exactly, and keeps equal values inside it.
        let is_equivalent = self.mode == Mode::Overwrite
            && path != ROOT_PATH
            && T::Rules::can_represent(doc[last], new);
        let mut items = keep_all(doc);
        if !is_equivalent && old.is_none_or(|old| describe(old) != describe(new)) {
            items[last].1 = revalued;
        }
        // An annotation in the document is stale if the type of its value has changed.
        let list_annotations = T::Rules::list_annotations;
        let is_retyped = old.is_some_and(|old| list_annotations(old) != list_annotations(new))
            && !list_annotations(doc[last]).is_empty();
        let first = if doc.iter().all(|node| T::Rules::merges_children(node)) { 0 } else { last };
        let parts: Vec<_> = items.drain(first..).map(|(_, part)| part).collect();
        // A null or empty value has no children, not even unknown ones.
        let old = match T::Rules::get_suffix(new) {
            Some(_) => parts[0].get_children(),
            None => old.map_or(&[][..], T::get_children),
        };
        let parts = self.merge_children(&parts, old, new.get_children(), path)?;
        items.extend((first..).map(Some).zip(parts));
        if is_retyped || self.needs_annotations(path) {
            items[last].1 = T::Rules::with_annotations(&items[last].1, Some(new));
        }
        Ok(items)
    }

    /// Merges the children of `parts`, which together are one node.
    fn merge_children<T: Tree>(
        &self,
        parts: &[T],
        old: &[T],
        new: &[T],
        path: PathHash,
    ) -> Result<Vec<T>> {
        if old.is_empty() && new.is_empty() {
            return Ok(parts.to_vec());
        }
        let doc: Vec<_> = parts.iter().flat_map(T::get_children).collect();
        let mut slots = HashMap::<_, Vec<_>>::default();
        for (slot, &node) in doc.iter().enumerate() {
            slots.entry(get_name(node)).or_default().push(slot);
        }
        let (old_groups, new_groups) = (Groups::from_nodes(old), Groups::from_nodes(new));
        let first_known = new_groups.0.keys().find_map(|name| slots.get(name));
        let mut layout = Layout::new(first_known.map_or(doc.len(), |slots| slots[0]));

        let mut runs = HashMap::default();
        let removed = old_groups.0.keys().filter(|name| new_groups.get(name).is_empty());
        for &name in new_groups.0.keys().chain(removed.clone()) {
            let (old, new) = (old_groups.get(name), new_groups.get(name));
            let is_aliased = self.aliased_names.contains(name) && !slots.contains_key(name);
            let alias = old.first().filter(|_| is_aliased).and_then(|&old| {
                let is_unknown = |name| old_groups.get(name).is_empty() && slots.contains_key(name);
                find_alias(doc.iter().copied().filter(|&node| is_unknown(get_name(node))), old)
            });
            let slots = slots.remove(alias.unwrap_or(name)).unwrap_or_default();
            let group: Vec<_> = slots.iter().map(|&slot| doc[slot]).collect();
            let items = self.merge_group(&group, old, new, compute_hash((path, name)));
            let mut items = prepend_error_path(items, |error| {
                if !name.is_empty() {
                    error.prepend_key(name);
                }
            })?;
            // Under its own name, a value would read back even if it had replaced the wrong node.
            items.retain(|(_, node)| alias.is_none_or(|alias| get_name(node) == alias));
            runs.insert(name, Run::new(items, &slots, new.len().max(1)));
        }
        for name in new.iter().map(get_name).chain(removed.copied()) {
            runs.entry(name).and_modify(|run| layout.take_next(run));
        }
        if self.mode == Mode::Literal
            && list_shared_names(old, &new_groups) != list_shared_names(new, &old_groups)
        {
            layout.keep_order();
        }
        slots.into_values().flatten().for_each(|slot| layout.keep_node(slot, doc[slot].clone()));
        Ok(layout.fill_parts(parts))
    }
}

fn keep_all<T: Tree>(doc: &[&T]) -> Vec<Item<T>> {
    (0..).map(Some).zip(doc.iter().copied().cloned()).collect()
}

/// Returns `true` if a map has lost all its known entries, but has unknown ones.
fn is_emptied<T: Tree>(doc: &[&T], old: &[&T], new: &[&T]) -> bool {
    let is_empty = match (old, new) {
        ([old], []) => T::Rules::is_wrapper(old),
        ([old], [new]) => {
            T::Rules::get_suffix(old).is_none()
                && T::Rules::get_suffix(new) == Some(TypeSuffix::EmptyMap)
        }
        _ => false,
    };
    is_empty && hash_unknown(doc, old) != 0
}

/// Returns `map` without its entries, which may be inside its one nameless record.
fn remove_entries<T: Tree>(map: &T) -> T {
    map.with_children(match map.get_children() {
        [record] if get_name(record).is_empty() => vec![(Some(0), remove_entries(record))],
        _ => Vec::new(),
    })
}

/// Returns the names of `nodes` that `others` has too, in order.
fn list_shared_names<'a, T: Tree>(nodes: &'a [T], others: &Groups<T>) -> Vec<&'a str> {
    let mut names: Vec<_> = nodes.iter().map(get_name).collect();
    names.retain(|name| !others.get(name).is_empty());
    names.dedup();
    names
}

fn prepend_error_path<T>(result: Result<T>, prepend: impl FnOnce(&mut Error)) -> Result<T> {
    result.map_err(|mut error| {
        prepend(&mut error);
        error
    })
}
