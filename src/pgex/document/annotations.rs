//! Type annotations in the tree. They are not nodes: `a?bool:;` is part of the text of the field
//! `a`, and `NAME?list:;`, `NAME?map:;` and `NAME?section:;` are trivia of their record.

use std::ops::Range;

use super::{Node, NodeKind, items};
use crate::pgex::annotation::{Annotation, Marker, find_commas};
use crate::pgex::read::{Field, Fields};
use crate::text::input::{find_line_end, trim};

/// Returns the annotation that `field` of `line` is, if it is one.
pub fn parse_annotation<'a>(line: &'a [u8], field: &Field) -> Option<Marker<'a>> {
    trim(line, field.value.clone())
        .is_empty()
        .then(|| Marker::parse(line[field.marker.clone()].trim_ascii()))?
}

pub fn is_about_value(marker: &Marker) -> bool {
    !matches!(marker.annotation, Annotation::List | Annotation::Map | Annotation::Section)
}

fn is_about_record(marker: &Marker) -> bool {
    matches!(marker.annotation, Annotation::List | Annotation::Map)
}

/// Returns the annotations in the first line of `text`, each with its range.
fn find_annotations(text: &str) -> Vec<(Marker<'_>, Range<usize>)> {
    let line = &text.as_bytes()[..find_line_end(text.as_bytes(), 0)];
    let (mut fields, mut annotations) = (Fields::new(line, 0), Vec::new());
    let has_annotation = line.contains(&b'?');
    while has_annotation && let Ok(Some(field)) = fields.next(line) {
        annotations.extend(
            parse_annotation(line, &field)
                .map(|marker| (marker, field.marker.start..fields.offset)),
        );
    }
    annotations
}

pub fn has_annotation(line: &str) -> bool {
    !find_annotations(line).is_empty()
}

/// Returns `text` with each annotation in its first line replaced by the result of `replace`.
fn replace_annotations(text: &str, replace: impl Fn(&Marker, &str) -> String) -> String {
    let (mut out, mut offset) = (String::new(), 0);
    for (marker, range) in find_annotations(text) {
        out.extend([&text[offset..range.start], &replace(&marker, &text[range.clone()])]);
        offset = range.end;
    }
    out + &text[offset..]
}

fn remove_annotations(text: &str, is_removed: impl Fn(&Marker) -> bool) -> String {
    replace_annotations(
        text,
        |marker, written| if is_removed(marker) { String::new() } else { written.into() },
    )
}

/// Returns the text that has the annotations of `node`: a field's own, or the tail of a section's
/// only record.
fn find_annotated_text(node: &Node) -> Option<&str> {
    match node.kind {
        NodeKind::Field => Some(node.get_original_head()),
        NodeKind::Section if node.count_children() == 1 => {
            node.children().next().map(Node::get_tail)
        }
        _ => None,
    }
}

/// Returns the annotations of `node`, each without its name: `?bool(0,2):;`.
pub fn list_annotations(node: &Node) -> Vec<&str> {
    let (Some(text), name) = (find_annotated_text(node), node.raw_name()) else {
        return Vec::new();
    };
    let is_own = |marker: &Marker| {
        marker.name == name.as_bytes() && (node.kind == NodeKind::Field || is_about_record(marker))
    };
    let annotations = find_annotations(text).into_iter().filter(|(marker, _)| is_own(marker));
    annotations.map(|(_, range)| &text[range].trim_ascii_start()[name.len()..]).collect()
}

/// Returns `node` with the `annotations` that `list_annotations` gave for another node.
pub fn with_annotations(node: &Node, annotations: &[&str]) -> Node {
    let added = String::from_iter(annotations.iter().flat_map(|suffix| [node.raw_name(), suffix]));
    match node.kind {
        NodeKind::Record if annotations.is_empty() => {
            node.clone().map_trivia(|text| remove_annotations(text, |_| true))
        }
        _ if list_annotations(node) == annotations => node.clone(),
        NodeKind::Field => {
            let field = remove_annotations(node.get_head(), |_| true);
            let terminator = if field.ends_with(';') || added.is_empty() { "" } else { ";" };
            node.with_head([&field, terminator, &added].concat())
        }
        NodeKind::Section if node.count_children() == 1 => {
            let record = node.get_nodes()[0].clone().with_tail(|tail| {
                let tail = remove_annotations(tail, is_about_record);
                let (fields, line_end) = tail.split_at(tail.trim_ascii_end().len());
                [fields, &added, line_end].concat()
            });
            node.with_nodes(vec![(Some(0), record)])
        }
        _ => node.clone(),
    }
}

/// Returns the `edited` field without the annotations that its new value has made stale.
pub fn remove_stale_annotations(original: &Node, edited: Node) -> Node {
    if list_annotations(original).is_empty() {
        return edited;
    }
    let [old, new] = [original, &edited].map(Node::get_value_text);
    let is_valid = |annotation, text: &str| match annotation {
        Annotation::Bool => matches!(text, "0" | "1"),
        Annotation::Bytes => text.starts_with('H'),
        _ => {
            text.bytes().all(|byte| byte.is_ascii_digit())
                && (annotation != Annotation::Bits || !text.contains(|c| c > '1'))
        }
    };
    // An index counts the commas before an element.
    let commas = Vec::from_iter(find_commas(new.as_bytes()));
    let get_element = |index: usize| {
        let start =
            index.checked_sub(1).map_or(Some(0), |previous| Some(commas.get(previous)? + 1))?;
        Some(
            new[start..commas.get(index).copied().unwrap_or(new.len())]
                .trim_matches(['[', ']', ' ']),
        )
    };
    let is_stale = |marker: &Marker| match marker.parse_indices() {
        None => !is_valid(marker.annotation, new),
        Some(mut indices) => {
            items::list_items(new).is_none()
                || commas.len() != find_commas(old.as_bytes()).count()
                || !indices.all(|index| {
                    get_element(index).is_some_and(|text| is_valid(marker.annotation, text))
                })
        }
    };
    edited.with_head(remove_annotations(edited.get_head(), is_stale))
}

/// Returns `text`, a part of a record, with the annotations of the name `old` renamed to `new`.
pub fn rename_annotations(text: &str, old: &str, new: &str) -> String {
    replace_annotations(text, |marker, written| {
        if marker.name == old.as_bytes() { written.replacen(old, new, 1) } else { written.into() }
    })
}

/// Corrects the annotations in the line at `start` of `out`, which is the printed `record`, for
/// the sub-sections that an edit has removed or renamed.
pub fn update_section_annotations(record: &Node, out: &mut String, start: usize) {
    if !record.get_original().contains(Annotation::Section.get_suffix()) {
        return;
    }
    let list_sections = |record: &Node| {
        let sections = record.children().filter(|child| child.kind == NodeKind::Section);
        Vec::from_iter(sections.map(|section| section.raw_name().to_owned()))
    };
    let [old, new] = [&record.create_node(NodeKind::Record, record.get_original().into()), record]
        .map(list_sections);
    let line = replace_annotations(&out[start..], |marker, written| {
        let index =
            old.iter().position(|name| name.as_bytes() == marker.name && !new.contains(name));
        match index.filter(|_| marker.annotation == Annotation::Section) {
            None => written.into(),
            Some(index) if old.len() == new.len() && !old.contains(&new[index]) => {
                written.replacen(&old[index], &new[index], 1)
            }
            Some(_) => String::new(),
        }
    });
    out.replace_range(start.., &line);
}

/// Removes `?list` and `?map` from the record at `start` of `out`, since an edit has added a second
/// record to its section.
pub fn remove_record_annotations(out: &mut String, start: usize) {
    let end = find_line_end(out.as_bytes(), start);
    let line = remove_annotations(&out[start..end], is_about_record);
    let line = if line.trim_ascii().is_empty() {
        [super::layout::PLACEHOLDER, &line].concat()
    } else {
        line
    };
    out.replace_range(start..end, &line);
}
