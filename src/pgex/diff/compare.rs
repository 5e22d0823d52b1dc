//! The changes between two PGE-X documents, named by section, record and field.
//!
//! Each array of two is the old version and the new one.

use std::borrow::Cow;

use super::model::{RecordModel, Role};
use super::syntax::{self, Entry, Group, Lines, MemberTable, Records};
use super::value::{decode_string, split_array};
use crate::diff::matching::{List, Matching};
use crate::diff::{Diff, Subject, describe_change, escape_controls};
use crate::name;

pub fn compare_documents(texts: [&str; 2], model: &RecordModel) -> Diff {
    let mut diff = Diff::default();
    let mut root = Comparer::new(Subject::default(), model, &mut diff);
    let documents = texts.map(|text| [Lines::new(text)]);
    let documents = documents.each_ref().map(|document| &document[..]);
    if documents.iter().any(|document| document[0].starts_with_record()) {
        root.enter_member("", "record").compare_lists(documents);
    } else {
        root.compare_members(&MemberTable::new(documents));
    }
    diff
}

/// Reports the changes of one document, section or record.
struct Comparer<'a> {
    subject: Subject,
    model: &'a RecordModel,
    diff: &'a mut Diff,
    /// A buffer that is reused for each record.
    description: String,
    /// The last offset that was reported, and its summary.
    last_move: ([i64; 2], String),
}

impl<'a> Comparer<'a> {
    fn new(subject: Subject, model: &'a RecordModel, diff: &'a mut Diff) -> Self {
        Self { subject, model, diff, description: String::new(), last_move: Default::default() }
    }

    fn enter_member(&mut self, marker: &str, name: &str) -> Comparer<'_> {
        Comparer::new(self.subject.join(name), self.model.get_child(marker), self.diff)
    }

    fn get_display_name<'m>(&self, marker: &'m str) -> Cow<'m, str> {
        self.model
            .find_member(marker)
            .map_or_else(|| escape_controls(marker), |member| member.name.into())
    }

    /// Compares the members of two versions of a record, except for its integer coordinates.
    fn compare_members(&mut self, table: &MemberTable) {
        let is_coordinate = |entry: &Entry| {
            matches!(self.model.identity.get_role(entry.member.marker), Role::Position(_))
                && entry.member.parse_integer().is_some()
        };
        let is_changed = |(_, [old, new]): &(&str, Group<2>)| {
            !syntax::has_equal_text(old, new) && !old.iter().chain(*new).all(is_coordinate)
        };
        let mut groups: Vec<_> = table.list_groups().filter(is_changed).collect();
        groups.sort_by_key(|&(name, [old, new])| {
            (new.first().or(old.first()).map(|entry| entry.index), name)
        });
        for (marker, group) in groups {
            match syntax::get_bodies(group) {
                Some(bodies) => {
                    let mut section = self.enter_member(marker, &escape_controls(marker));
                    section.compare_sections(marker, bodies.each_ref().map(Vec::as_slice));
                }
                None => self.compare_fields(marker, group),
            }
        }
    }

    fn compare_fields(&mut self, marker: &str, group: Group<2>) {
        let [old, new] = group.map(|entries| self.model.normalize_entries(marker, entries));
        if old == new {
            return;
        }
        let name = self.get_display_name(marker);
        if self.model.get_child(marker).is_known()
            && let [Some(old), Some(new)] = group.map(decode_nested_records)
        {
            let mut field = self.enter_member(marker, &name);
            return field.compare_lists([&[Lines::new(&old)], &[Lines::new(&new)]]);
        }
        let [old, new] = [&old, &new].map(|value| value.as_deref().unwrap_or("(none)"));
        self.diff.push(&self.subject, &[&name, " ", &describe_change(old, new)].concat());
    }

    fn compare_sections(&mut self, name: &str, bodies: [&[Lines]; 2]) {
        // Moondust omits an empty section, so for one that it knows only the records are reported.
        match bodies {
            [[], _] if !self.model.is_known() => self.diff.push(&self.subject, "section added"),
            [_, []] if !self.model.is_known() => self.diff.push(&self.subject, "section removed"),
            _ => {}
        }
        if bodies.iter().copied().flatten().any(|body| body.is_plain_text()) {
            let [old, new] = bodies.map(syntax::concatenate);
            for change in Diff::from_lines(old.as_bytes(), new.as_bytes()).changes() {
                self.diff.push_line(&[&self.subject.label, " ", change], None);
            }
        } else if self.model.identity.is_single || name == name::FIELDS {
            self.compare_members(&MemberTable::new(bodies));
        } else {
            self.compare_lists(bodies);
        }
    }

    fn compare_lists(&mut self, bodies: [&[Lines]; 2]) {
        self.model.with_records(bodies, |records, lists| {
            // Without a model, a section of one record is a struct.
            if self.model.is_known() || records.map(Records::len) != [1, 1] {
                return self.compare_records(records, lists);
            }
            let [old, new] = records.map(|list| list.get(0));
            self.select_record(self.subject.label.len(), 0, new);
            self.compare_members(&MemberTable::new([&[old], &[new]]));
        });
    }

    fn compare_records(&mut self, records: [&Records; 2], [old, new]: [List; 2]) {
        let (matching, prefix_len) = (Matching::new(old, new), self.subject.label.len());
        for index in matching.list_removed() {
            self.select_record(prefix_len, index, records[0].get(index));
            self.report_unpaired("removed", records[0].get(index));
        }
        for (index, origin) in matching.list_origins().enumerate() {
            let record = records[1].get(index);
            let Some(origin) = origin else {
                self.select_record(prefix_len, index, record);
                self.report_unpaired("added", record);
                continue;
            };
            let Some(partner) = matching.partners[origin] else { continue };
            if old.tokens[origin] != new.tokens[index] {
                let position = self.select_record(prefix_len, index, record);
                let is_moved = partner.offset != [0, 0];
                if is_moved {
                    self.report_move(position, partner.offset);
                }
                if partner.is_edited || !is_moved {
                    let old = records[0].get(origin);
                    self.compare_members(&MemberTable::from_differences([old, record]));
                }
            } else if partner.is_reordered {
                self.select_record(prefix_len, index, record);
            }
            if partner.is_reordered {
                let description = &mut self.description;
                "reordered from index ".clone_into(description);
                description.push_str(itoa::Buffer::new().format(origin));
                self.diff.push_with_summary(&self.subject, description, "reordered");
            }
        }
    }

    /// Reports that the selected record moved by `offset` to `position`.
    fn report_move(&mut self, position: [i64; 2], offset: [i64; 2]) {
        let (description, (last_offset, summary)) = (&mut self.description, &mut self.last_move);
        "moved from ".clone_into(description);
        push_vector(description, [0, 1].map(|axis| position[axis].wrapping_sub(offset[axis])));
        if std::mem::replace(last_offset, offset) != offset {
            "moved by ".clone_into(summary);
            push_vector(summary, offset);
        }
        self.diff.push_with_summary(&self.subject, description, summary);
    }

    /// Reports an added or a removed record, with the fields that its label does not show.
    fn report_unpaired(&mut self, verb: &str, record: Lines) {
        let [mut description, mut summary] =
            [verb, verb].map(|verb| String::with_capacity(64) + verb);
        record.visit_members(|member| {
            let marker = member.get_name();
            let role = self.model.identity.get_role(member.marker);
            if let Role::Position(_) = role {
                return;
            }
            let (name, (value, is_default)) =
                (self.get_display_name(marker), self.model.normalize_member(&member));
            let is_in_label = role == self.get_label_role();
            for (text, is_shown) in [(&mut description, !is_in_label), (&mut summary, true)] {
                if is_shown && !is_default {
                    text.extend([
                        if text.len() == verb.len() { " with " } else { ", " },
                        &name,
                        " ",
                        &value,
                    ]);
                }
            }
        });
        self.diff.push_with_summary(&self.subject, &description, &summary);
    }

    /// Replaces the label after its first `prefix_len` bytes by that of `record`, as in
    /// `NPC 12 (ID 89 at 64,-32)`, and returns the record's position.
    fn select_record(&mut self, prefix_len: usize, index: usize, record: Lines) -> [i64; 2] {
        let label_role = self.get_label_role();
        let label = &mut self.subject.label;
        label.truncate(prefix_len);
        label.push(' ');
        label.push_str(itoa::Buffer::new().format(index));
        let (start, mut position) = (label.len(), None);
        let push_field = |label: &mut String, name: &str, value: &str| {
            label.push(' ');
            if label.len() == start + 1 {
                label.push('(');
            }
            label.push_str(name);
            label.push(' ');
            label.push_str(value);
        };
        let rest = self.model.visit_leading_integers(record, |member, integer, range| {
            if let Role::Position(axis) = member.role {
                position.get_or_insert([0; 2])[axis] = integer;
            } else if member.role == label_role {
                push_field(label, member.marker, &record.as_str()[range]);
            }
        });
        if let Some(rest) = rest {
            rest.visit_members(|member| match self.model.identity.get_role(member.marker) {
                Role::Position(axis) => {
                    position.get_or_insert([0; 2])[axis] = member.parse_integer().unwrap_or(0)
                }
                role if role == label_role => {
                    push_field(label, member.marker, &self.model.normalize_member(&member).0)
                }
                _ => {}
            });
        }
        if let Some(position) = position {
            push_field(label, "at", "");
            push_vector(label, position);
        }
        if label.len() > start {
            label.push(')');
        }
        position.unwrap_or_default()
    }

    /// Returns the role of the fields that a record's label shows by name.
    fn get_label_role(&self) -> Role {
        if self.model.identity.class.len() == 1 { Role::Class } else { Role::Key }
    }
}

fn push_vector(text: &mut String, [x, y]: [i64; 2]) {
    text.push_str(itoa::Buffer::new().format(x));
    text.push(',');
    text.push_str(itoa::Buffer::new().format(y));
}

/// Returns the records that a field has inside an array of strings, one on each line.
fn decode_nested_records(entries: &[Entry]) -> Option<String> {
    let array = match entries {
        [] => "[]",
        [entry] => entry.member.value.filter(|value| value.starts_with('['))?,
        _ => return None,
    };
    let decode_record = |element| {
        let line = decode_string(element).filter(|line| !line.contains('\n'))? + "\n";
        let is_record =
            Lines::new(&line).starts_with_record() && syntax::check_grammar(&line).is_ok();
        is_record.then_some(line)
    };
    split_array(array).map(decode_record).collect()
}
