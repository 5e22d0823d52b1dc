//! The three-way merge of PGE-X documents by section, record and field.
//!
//! Each array of three is ours, base and theirs.

use super::model::RecordModel;
use super::syntax::{self, Entry, Group, Lines, MemberTable, concatenate};
use crate::diff::Output;
use crate::diff::lines::merge_lines;
use crate::diff::plan::{self, Resolution};
use crate::name;

pub fn merge_documents(texts: [&str; 3], model: &RecordModel, output: &mut Output) {
    let documents = texts.map(|text| [Lines::new(text)]);
    let has_records = documents.map(|[document]| document.starts_with_record());
    let is_blank = documents.map(|[document]| document.as_trimmed().is_empty());
    let documents = documents.each_ref().map(|document| &document[..]);
    output.push_ours(documents[0][0].get_leading_blank());
    if has_records == [false; 3] {
        merge_members(documents, model, output);
    } else if (0..3).all(|version| has_records[version] || is_blank[version]) {
        merge_bodies("", documents, model.get_child(""), output);
    } else {
        output.push_conflict(texts[0], texts[2]);
    }
}

/// Merges the records of the section `name`, each version of which may have several occurrences.
fn merge_bodies(name: &str, bodies: [&[Lines]; 3], model: &RecordModel, output: &mut Output) {
    let has_one_record = |bodies: &&[Lines]| {
        bodies.iter().flat_map(|body| body.split_records()).take(2).count() == 1
    };
    // Without a model, a section that has one record in each version is a struct.
    let is_struct = name == name::FIELDS || !model.is_known() && bodies.iter().all(has_one_record);
    if model.identity.is_single || is_struct {
        return merge_members(bodies, model, output);
    }
    model.with_records(bodies, |records, lists| {
        for step in plan::plan_merge(lists, !model.is_unordered) {
            let get_record = |version: usize| Some(records[version].get(step.get_index(version)?));
            let get_text = |version| get_record(version).map_or("", Lines::as_str);
            match step.resolution {
                Resolution::Ours => output.push_ours(get_text(0)),
                Resolution::Theirs => output.push_lines(get_text(2)),
                Resolution::Combine => {
                    let versions = [0, 1, 2].map(get_record);
                    merge_members(versions.each_ref().map(Option::as_slice), model, output)
                }
                Resolution::Conflict => output.push_conflict(get_text(0), get_text(2)),
            }
        }
    });
}

/// The members of one name, with the side that the result takes them from.
struct Choice<'t, 'a> {
    name: &'a str,
    group: Group<'t, 'a, 3>,
    resolution: Resolution,
}

/// Merges the versions of one record, or of a document: its line of fields, then its sections.
fn merge_members(versions: [&[Lines]; 3], model: &RecordModel, output: &mut Output) {
    let table = MemberTable::new(versions);
    let choose =
        |(name, group)| Choice { name, group, resolution: resolve_member(name, group, model) };
    let choices: Vec<_> = table.list_groups().map(choose).collect();
    let is_field_and_section = |choice: &Choice| {
        let mut entries = choice.group.iter().copied().flatten();
        entries.clone().any(is_field) && !entries.all(is_field)
    };
    if choices
        .iter()
        .any(|choice| choice.resolution == Resolution::Conflict && is_field_and_section(choice))
    {
        return output.push_conflict(&concatenate(versions[0]), &concatenate(versions[2]));
    }
    let members = order_members(&choices, model);
    let fields = members.iter().filter(|(_, entry)| is_field(entry));
    if fields.clone().any(|(choice, _)| choice.resolution == Resolution::Conflict) {
        output.push_conflict(&format_fields(versions[0]), &format_fields(versions[2]));
    } else {
        output.push_line(fields.flat_map(|(_, entry)| [entry.member.lines.as_str(), ";"]));
    }
    for (choice, entry) in members.into_iter().filter(|(_, entry)| !is_field(entry)) {
        match choice.resolution {
            Resolution::Ours => output.push_ours(entry.member.lines.as_str()),
            Resolution::Theirs => output.push_lines(entry.member.lines.as_str()),
            _ => merge_sections(choice, entry, model.get_child(choice.name), output),
        }
    }
}

fn is_field(entry: &Entry) -> bool {
    entry.member.value.is_some()
}

fn format_fields(parts: &[Lines]) -> String {
    let mut line = String::new();
    for part in parts {
        part.visit_members(|member| {
            line.extend(member.value.iter().flat_map(|_| [member.lines.as_str(), ";"]));
        });
    }
    line
}

fn resolve_member(
    name: &str,
    group @ [ours, base, theirs]: Group<3>,
    model: &RecordModel,
) -> Resolution {
    if syntax::has_equal_text(base, theirs) || syntax::has_equal_text(ours, theirs) {
        return Resolution::Ours;
    } else if syntax::has_equal_text(base, ours) {
        return Resolution::Theirs;
    } else if let Some(bodies) = syntax::get_bodies(group)
        && !bodies.iter().flatten().any(|body| body.is_plain_text())
        // Only for Moondust is a removed section the same as one with no records.
        && (model.get_child(name).is_known() || !ours.is_empty() && !theirs.is_empty())
    {
        return Resolution::Combine;
    }
    match group.map(|entries| model.normalize_entries(name, entries)) {
        [ours, base, theirs] if base == theirs || ours == theirs => Resolution::Ours,
        [ours, base, _] if ours == base => Resolution::Theirs,
        _ => Resolution::Conflict,
    }
}

/// Returns the members of the result in the order of ours. A member that only theirs has follows its
/// predecessor there. A name that is combined or in conflict is listed once.
fn order_members<'c, 't, 'a>(
    choices: &'c [Choice<'t, 'a>],
    model: &RecordModel,
) -> Vec<(&'c Choice<'t, 'a>, &'t Entry<'a>)> {
    // For each member of theirs, 1 + the index in ours of it or of its nearest predecessor.
    let mut anchors = vec![0; choices.iter().map(|choice| choice.group[2].len()).sum()];
    for Choice { group: [ours, _, theirs], .. } in choices {
        ours.iter().zip(*theirs).for_each(|(ours, theirs)| anchors[theirs.index] = ours.index + 1);
    }
    for index in 1..anchors.len() {
        if anchors[index] == 0 {
            anchors[index] = anchors[index - 1];
        }
    }
    let mut members = Vec::with_capacity(choices.len());
    for choice in choices {
        let [ours, _, theirs] = choice.group;
        let order_ours = |entry: &'t Entry<'a>| ((entry.index + 1, 0), choice, entry);
        let order_theirs =
            |entry: &'t Entry<'a>| ((anchors[entry.index], entry.index + 1), choice, entry);
        match (choice.resolution, ours) {
            (Resolution::Ours, _) => members.extend(ours.iter().map(order_ours)),
            (Resolution::Theirs, _) => members.extend(theirs.iter().map(order_theirs)),
            (_, [first, ..]) => members.push(order_ours(first)),
            (_, []) => members.extend(theirs.first().map(order_theirs)),
        }
    }
    members.sort_unstable_by_key(|member| member.0);
    // Where both sides inserted members at one point, the model's order decides.
    let is_new = |choice: &Choice| choice.group[1].is_empty();
    let get_rank =
        |choice: &Choice| model.members.iter().position(|member| member.marker == choice.name);
    for run in members.chunk_by_mut(|a, b| is_new(a.1) && is_new(b.1)) {
        run.sort_by_key(|member| {
            (get_rank(member.1).unwrap_or(usize::MAX), member.1.group[0].is_empty())
        });
    }
    members.into_iter().map(|(_, choice, entry)| (choice, entry)).collect()
}

/// Merges a section that both sides changed, between the opening and closing lines of `template`.
fn merge_sections(choice: &Choice, template: &Entry, model: &RecordModel, output: &mut Output) {
    let (opening, first_body, closing) = template.member.lines.split_section();
    let start = output.len();
    output.push_lines(opening);
    let body_start = output.len();
    let is_merged = match syntax::get_bodies(choice.group) {
        Some(bodies) if choice.resolution == Resolution::Combine => {
            output.push_lines(first_body.get_leading_blank());
            merge_bodies(choice.name, bodies.each_ref().map(Vec::as_slice), model, output);
            true
        }
        Some(bodies)
            if bodies.iter().all(|bodies| matches!(bodies[..], [body] if body.is_plain_text())) =>
        {
            merge_lines(bodies.map(|bodies| bodies[0].as_str()), output).is_some()
        }
        _ => false,
    };
    if !is_merged {
        output.truncate(start);
        let [ours, _, theirs] =
            choice.group.map(|entries| concatenate(entries.iter().map(|e| &e.member.lines)));
        output.push_conflict(&ours, &theirs);
    } else if model.is_known() && output.len() == body_start {
        // Moondust omits an empty section, and rejects an empty `HEAD`.
        output.truncate(start);
    } else {
        output.push_lines(closing);
    }
}
