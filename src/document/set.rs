//! Setting and removing by path.
//!
//! An edit is first planned on the immutable tree, where every step that can fail runs. Applying
//! the plan cannot fail, so an error leaves the document unchanged.

use serde::Serialize;

use super::position::{ITEMS, Siblings, SlotPath, join_slot};
use super::update;
use super::{Nested, Node, Position, Syntax};
use crate::edit::value::{assign_inside, remove_inside};
use crate::error::create_excerpt;
use crate::name::{self, TypeSuffix};
use crate::path::{self, Navigate, parse_index};
use crate::{Error, Path, Result, Value};

/// One change to the node at a slot path. An insertion precedes the node that has the slot.
pub(super) enum Change<S: Syntax> {
    Replace(Node<S>),
    Insert(Node<S>),
    Remove,
}

pub(super) type Plan<S> = Vec<(SlotPath, Change<S>)>;

impl<S: Syntax> Node<S> {
    /// Puts a value at a [path](crate::document#paths), in place of the one that was there.
    /// Missing names are created, but not a missing index.
    ///
    /// The edit is minimal, as in [`update`](Self::update): unchanged items, lines and fields keep
    /// their text and comments. Unlike `update`, it removes the fields that `value` lacks, except
    /// that a scalar keeps a Lax attribute's children. After an error nothing has changed.
    ///
    /// ```
    /// let mut level = triform::pgex::Document::parse("HEAD\nTL:\"Old\";SZ:3;\nHEAD_END\n")?;
    /// level.set("HEAD/TL", "New: 1")?;
    /// level.set("HEAD/DL", &[1, 2])?;
    /// level.set("HEAD/DL/1", &5)?;
    /// assert_eq!(level.to_string(), "HEAD\nTL:\"New\\: 1\";SZ:3;DL:[1,5];\nHEAD_END\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn set<T: Serialize + ?Sized>(&mut self, path: &str, value: &T) -> Result<()> {
        let segments = Path::parse(path);
        let (position, missing) =
            path::resolve(Position::from_root(self), &segments, Navigate::find_child);
        if !missing.is_empty() && S::is_packed_list(position.node) {
            let (list, start) = (position.read_value::<Value>()?, segments.len() - missing.len());
            if path::find(&list, missing).is_some() {
                let plan = position.plan_decoded_edit(|list| {
                    assign_inside(list, &segments, start, crate::to_value(value)?)
                })?;
                return self.apply_plan(plan);
            }
        }
        if let Some(index) = missing.iter().find(|segment| parse_index(segment).is_some()) {
            return Err(Error::data(format_args!(
                "`{}` has no element {index}",
                create_excerpt(path)
            )));
        }
        let plan =
            position.plan_set(&Vec::from_iter(missing.iter().map(|key| Some(&**key))), value)?;
        self.apply_plan(plan)
    }

    /// Like [`set`](Self::set), with the text that [`value`](Self::value) is to give.
    ///
    /// Lax writes it without quotes where it can. In PGE-X it must be one value as it is written.
    ///
    /// ```
    /// let mut image = triform::lax::Document::default();
    /// image.set_text("object/matrix", "1 0 0 1 0 0")?;
    /// assert_eq!(image.to_string(), "object\n  matrix 1 0 0 1 0 0\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn set_text(&mut self, path: &str, text: &str) -> Result<()> {
        let segments = Path::parse(path);
        self.set_text_with(&segments, text, |root| root.set(path, &0))
    }

    /// Sets the `text` at `path`. If the path is missing, `create` first puts a number there.
    pub(crate) fn set_text_with(
        &mut self,
        path: &[String],
        text: &str,
        create: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let (_, [.., key]) = path::resolve(Position::from_root(self), path, Navigate::find_child)
        {
            // A trial on an empty document shows whether `text` is valid, before anything changes.
            let mut trial = self.create_node(S::ROOT, String::new());
            let key =
                Path::from_iter([if parse_index(key).is_some() { "_" } else { key }]).to_string();
            trial.set(&key, &0).and_then(|()| trial.set_text(&key, text))?;
            create(self)?;
        }
        let (position, _) = path::resolve(Position::from_root(self), path, Navigate::find_child);
        let plan = position.plan_set_text(text)?;
        self.apply_plan(plan)
    }

    /// Removes every node at a [path](crate::document#paths), and returns the last.
    ///
    /// ```
    /// let mut book = triform::lax::Document::parse("page 0\npage 1\nsize 1 2 3\n")?;
    /// assert_eq!(book.remove("page/0").unwrap().value(), Some("0"));
    /// assert_eq!(book.remove("size/1").unwrap().value(), Some("2"));
    /// assert_eq!(book.to_string(), "page 1\nsize 1 3\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn remove(&mut self, path: &str) -> Option<Self> {
        let segments = Path::parse(path);
        let (position, missing) =
            path::resolve(Position::from_root(self), &segments, Navigate::find_child);
        if !missing.is_empty() {
            let list: Value =
                S::is_packed_list(position.node).then(|| position.read_value().ok())??;
            let removed = S::write_node(position.node, path::find(&list, missing)?).ok()?;
            let plan = position
                .plan_decoded_edit(|list| {
                    remove_inside(list, missing);
                    Ok(())
                })
                .ok()?;
            return self.apply_plan(plan).ok().and(Some(removed));
        }
        let removed = if position.is_own_value {
            S::get_own_value(position.node)?
        } else {
            position.node.clone()
        };
        let plan = position.plan_remove().ok()?;
        self.apply_plan(plan).ok().and(Some(removed))
    }

    /// Applies `plan`, unless one of its nodes would exceed `max_depth`.
    pub(super) fn apply_plan(&mut self, mut plan: Plan<S>) -> Result<()> {
        for (slot_path, change) in &plan {
            let (Change::Replace(node) | Change::Insert(node)) = change else { continue };
            match slot_path.split_last() {
                Some((&slot, parent)) if slot != ITEMS => {
                    self.borrow_descendant(parent).check_child_depth(node)?
                }
                _ => self.borrow_descendant(slot_path).check_replacement_depth(node)?,
            }
        }
        // In descending order, no change moves the slot of a later one.
        plan.sort_by(|one, other| one.0.cmp(&other.0));
        plan.dedup_by(|next, previous| {
            next.0 == previous.0
                && matches!((&next.1, &previous.1), (Change::Remove, Change::Remove))
        });
        let mut shrunk_value = None;
        for (slot_path, change) in plan.into_iter().rev() {
            match (change, slot_path.split_last()) {
                (Change::Replace(node), _) => self.borrow_descendant(&slot_path).replace_with(node),
                (Change::Insert(node), Some((&slot, parent))) => {
                    _ = self.borrow_descendant(parent).insert_slot(slot, node)
                }
                (Change::Remove, Some((&slot, parent))) => {
                    self.borrow_descendant(parent).remove_slot(slot);
                    shrunk_value = parent.strip_suffix(&[ITEMS]).map(<[_]>::to_vec);
                }
                (_, None) => {}
            }
        }
        if let Some(owner) = shrunk_value {
            self.borrow_descendant(&owner).reparse_short_value();
        }
        Ok(())
    }

    /// Discards the parsed items if so few are left that the value may no longer be a list.
    fn reparse_short_value(&mut self) {
        let item_count = self.get_items().map_or(usize::MAX, |items| items.node.count_children());
        if item_count < 2 {
            *self = self.with_head(self.get_head().into());
        }
        // A name with no value would not read as a list.
        if item_count == 0
            && S::REPEATS_NAMES
            && let Ok(empty) = S::write_node(self, &[0; 0][..])
        {
            let emptied = self
                .get_nodes()
                .is_empty()
                .then(|| update::overwrite_node(self, &empty).ok())
                .flatten();
            self.replace_with(emptied.unwrap_or_else(|| S::remove_suffix(self)));
        }
    }
}

impl<'a, S: Syntax> Position<'a, S> {
    fn plan_replacement(&self, node: Node<S>) -> Plan<S> {
        vec![(self.slot_path.clone(), Change::Replace(node))]
    }

    /// Plans to replace the value by the result of `edit` on its decoded form.
    pub(super) fn plan_decoded_edit(
        &self,
        edit: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<Plan<S>> {
        let mut value = self.read_value()?;
        edit(&mut value)?;
        self.plan_set(&[], &value)
    }

    fn plan_last_child(&self, child: Node<S>) -> (SlotPath, Change<S>) {
        let end = self.node.get_slots().children.len() as u32;
        (join_slot(&self.slot_path, end), Change::Insert(child))
    }

    /// Plans to put `value` at the `missing` segments below this position, or here if there are none.
    pub(super) fn plan_set<T: Serialize + ?Sized>(
        &self,
        missing: &[Option<&str>],
        value: &T,
    ) -> Result<Plan<S>> {
        let settings = self.node.get_settings();
        if missing.len() > settings.max_depth {
            return Err(settings.create_depth_error());
        }
        let is_root = self.node.kind == S::ROOT && missing.is_empty();
        if let Some(entry) = (!is_root).then(|| self.find_reserved_entry()).flatten() {
            return entry.plan_set(missing, value);
        }
        let nested = Nested { segments: missing, value };
        // A null or empty value cannot have children, so it is replaced.
        if missing.is_empty() || S::get_suffix(self.node).is_some() {
            return self.plan_overwrite(&nested);
        }
        let parent = self.find_nested_record().unwrap_or_else(|| self.clone());
        let written = S::write_node(parent.node, &nested)?;
        if self.is_own_value || S::is_item(parent.node.kind) || written.kind != parent.node.kind {
            let key = create_excerpt(missing[0].unwrap_or("0"));
            return Err(Error::data(format_args!(
                "cannot add `{key}` to a value that is not a map"
            )));
        }
        let mut plan = Plan::new();
        parent.plan_children(&written, missing.len() == 1, &mut plan)?;
        Ok(plan)
    }

    /// Plans to add the children of `written`. The entries of a record go into the last record.
    fn plan_children(&self, written: &Node<S>, is_entry: bool, plan: &mut Plan<S>) -> Result<()> {
        let mut entries = Vec::new();
        for child in written.children() {
            let is_container = Some(child.kind) == S::RECORD || S::is_wrapper(child);
            let existing = is_container
                .then(|| Siblings::find(self, child.key()).iter().next_back())
                .flatten();
            match existing.filter(|existing| existing.node.kind == child.kind) {
                Some(existing) => existing.plan_children(child, is_entry, plan)?,
                None => entries.push(update::copy_written(child)),
            }
        }
        for entry in if is_entry { S::adapt_entry(None, entries) } else { entries } {
            S::check_child(self.node, &entry)?;
            plan.push(self.plan_last_child(entry));
        }
        Ok(())
    }

    fn plan_overwrite<T: Serialize + ?Sized>(&self, value: &T) -> Result<Plan<S>> {
        let node = self.node;
        if self.is_own_value {
            let root = node.create_node(S::ROOT, String::new());
            let holder = S::write_node(&root, &Nested { segments: &[Some("_")], value })?;
            return match holder.get_nodes() {
                [new] if new.count_children() == 0 && S::get_suffix(new).is_none() => {
                    Ok(self.plan_replacement(S::with_own_value(node, Some(new))?))
                }
                _ => Err(Error::data(
                    "expected a scalar or a list of numbers as the value of a node",
                )),
            };
        }
        let Some(siblings) = self.occurrences.last() else {
            // The only element of a list keeps the annotation that makes it one.
            let is_annotated = !self.slot_path.is_empty() && S::is_annotated_list(node);
            let written = S::write_node(
                node,
                &Nested { segments: &[None][..usize::from(is_annotated)], value },
            )?;
            let new = update::overwrite_node(node, &written)?;
            return self.check_list_item(&new).map(|()| self.plan_replacement(new));
        };
        // A typed value would have no annotation, and so change the type that the file declares.
        let is_annotated = !S::REPEATS_NAMES && !S::list_annotations(node).is_empty();
        let written = match is_annotated {
            true => self.write_entry(siblings.parent, &crate::to_value(value)?)?,
            false => self.write_entry(siblings.parent, value)?,
        };
        let written = S::adapt_entry(Some(node), written);
        if let [wrapper] = &written[..]
            && S::is_wrapper(wrapper)
            && !S::is_wrapper(node)
        {
            // A scalar replaces a section. Only plain text can stay a section.
            let text = crate::to_value(value).ok().filter(|_| node.value().is_some());
            let section = text.and_then(|text| S::with_text(node, text.as_str()?).ok());
            let new = vec![(
                Some(siblings.slots.len() - 1),
                section.unwrap_or_else(|| update::copy_written(wrapper)),
            )];
            return Ok(plan_siblings(&siblings.parent_path, &siblings.slots, new));
        }
        // Of a repeated name that is a list, a single value replaces only the last occurrence.
        let is_single = S::REPEATS_NAMES
            && siblings.slots.len() > 1
            && written.len() == 1
            && !matches!(crate::to_value(value), Ok(Value::Array(_) | Value::Null));
        let slots = &siblings.slots[if is_single { siblings.slots.len() - 1 } else { 0 }..];
        let old: Vec<_> = slots
            .iter()
            .map(|&slot| &siblings.parent.get_slots().children[slot as usize])
            .collect();
        let mut nodes = update::overwrite_nodes(&old, &written)?;
        // A node of another kind belongs at another position among its siblings.
        for (index, new) in &mut nodes {
            if index.take_if(|index| old[*index].kind != new.kind).is_some() {
                S::check_child(siblings.parent, new)?;
            }
        }
        Ok(plan_siblings(&siblings.parent_path, slots, nodes))
    }

    /// Serializes `value` as the children of `parent` that have this position's name.
    fn write_entry<T: Serialize + ?Sized>(
        &self,
        parent: &Node<S>,
        value: &T,
    ) -> Result<Vec<Node<S>>> {
        let key = self.node.key();
        let write = |key| S::write_node(parent, &Nested { segments: &[Some(key)], value });
        // The writer would escape a reserved name.
        if ![name::ROOT, name::ITEM].contains(&key) || !S::has_literal_name(self.node) {
            return Ok(write(key)?.get_nodes().to_vec());
        }
        write("_")?.children().map(|node| S::with_name(node, key, true)).collect()
    }

    pub(super) fn plan_set_text(&self, text: &str) -> Result<Plan<S>> {
        if let Some(entry) = self.find_reserved_entry() {
            return entry.plan_set_text(text);
        } else if self.is_own_value {
            let mut holder = self.node.create_node(S::ROOT, String::new());
            holder.set_text("_", text)?;
            return Ok(self.plan_replacement(S::with_own_value(self.node, holder.get("_"))?));
        }
        let new = S::with_text(self.node, text)?;
        self.check_list_item(&new).map(|()| self.plan_replacement(new))
    }

    /// Returns an error if `new` cannot replace this item of a value.
    fn check_list_item(&self, new: &Node<S>) -> Result<()> {
        if S::is_item(self.node.kind) { S::check_item(self.node, new) } else { Ok(()) }
    }

    /// Plans to add an item to the list at this position, with `value` at `missing` below the item.
    pub(super) fn plan_append<T: Serialize + ?Sized>(
        &self,
        missing: &[Option<&str>],
        value: &T,
    ) -> Result<Plan<S>> {
        if let Some(entry) = self.find_reserved_entry() {
            return entry.plan_append(missing, value);
        }
        let list = self.find_list().and_then(|mut list| list.items.pop());
        let Some(siblings) = list.filter(|_| {
            S::get_suffix(self.node) != Some(TypeSuffix::EmptyList) || self.count_occurrences() > 1
        }) else {
            return self.plan_set(&[&[None], missing].concat(), value);
        };
        let value = Nested { segments: missing, value };
        let parent = Position::new(siblings.parent, siblings.parent_path.clone());
        let last = siblings.iter().next_back();
        match last.filter(|last| !S::is_item(last.node.kind) && Some(last.node.kind) != S::RECORD) {
            None => Ok(vec![parent.plan_last_child(S::write_item(parent.node, &value)?)]),
            Some(last) if S::REPEATS_NAMES => {
                let is_reserved = S::has_literal_name(last.node)
                    && [name::ROOT, name::ITEM].contains(&last.node.key());
                let new = update::copy_written(&S::write_node(last.node, &value)?);
                let new =
                    if is_reserved { S::with_name(&new, last.node.key(), true)? } else { new };
                let mut next = last.slot_path.clone();
                next.last_mut().into_iter().for_each(|slot| *slot += 1);
                let mut plan = vec![(next, Change::Insert(new))];
                if S::is_annotated_list(last.node) {
                    plan.extend(last.plan_replacement(S::remove_list_annotation(last.node)));
                }
                Ok(plan)
            }
            Some(last) => Err(Error::data(format_args!(
                "`{}` is one value, not a list",
                create_excerpt(last.node.key())
            ))),
        }
    }

    pub(super) fn plan_remove(&self) -> Result<Plan<S>> {
        if self.is_own_value {
            return Ok(self.plan_replacement(S::with_own_value(self.node, None)?));
        } else if self.slot_path.is_empty() {
            return Err(Error::data("cannot remove the root"));
        } else if self.occurrences.is_empty() {
            return Ok(vec![(self.slot_path.clone(), Change::Remove)]);
        }
        let occurrences = self.occurrences.iter().flat_map(Siblings::iter);
        Ok(occurrences.map(|occurrence| (occurrence.slot_path, Change::Remove)).collect())
    }
}

/// Plans to replace the children in `slots` by `nodes`. The nodes that continue an old one fill
/// those ones' slots in order, and any other follows the node before it.
fn plan_siblings<S: Syntax>(
    parent: &[u32],
    slots: &[u32],
    nodes: Vec<(Option<usize>, Node<S>)>,
) -> Plan<S> {
    let mut is_kept = vec![false; slots.len()];
    nodes.iter().filter_map(|(index, _)| *index).for_each(|index| is_kept[index] = true);
    let select_slots = |kept| {
        slots
            .iter()
            .zip(&is_kept)
            .filter(move |(_, is_kept)| **is_kept == kept)
            .map(|(slot, _)| *slot)
    };
    let join = |slot: u32| join_slot(parent, slot);

    let (mut plan, mut kept_slots) = (Plan::new(), select_slots(true));
    // Insertions are applied after the changes to this slot and to all higher ones.
    let mut next = select_slots(true).next().unwrap_or(slots[0]);
    for (index, node) in nodes {
        match index.and_then(|_| kept_slots.next()) {
            Some(slot) => {
                plan.push((join(slot), Change::Replace(node)));
                next = slot + 1;
            }
            None => plan.push((join(next), Change::Insert(node))),
        }
    }
    plan.extend(select_slots(false).map(|slot| (join(slot), Change::Remove)));
    plan
}
