//! Which text belongs to a node, and what it needs around it at its position.

use super::{Node, NodeKind, Pgex, annotations};
use crate::document::update::MergeRules;
use crate::document::{Placement, Span, detect_line_end};
use crate::name;
use crate::pgex::read::{self, END, Fields, Line};
use crate::pgex::write;
use crate::text::input::{find_conflict, find_line_end, find_next_line, trim, trim_text};

/// The line of a record that has no field.
pub const PLACEHOLDER: &str = "?:;";

type Spans = Vec<Span<NodeKind>>;

pub fn split_body(node: &Node) -> Spans {
    let body = node.get_body();
    let first = read::skip_blank(body.as_bytes(), 0..body.len());
    let starts_with_record = read::classify_line(body.as_bytes(), first) == Line::Record;
    match node.kind {
        NodeKind::Document if starts_with_record => split_records(body),
        NodeKind::Document => split_sections(body, first).collect(),
        NodeKind::Section if read::is_plain_text(node.get_lines(), 0..node.get_lines().len()) => {
            Vec::new()
        }
        NodeKind::Section => split_records(node.get_lines()),
        NodeKind::Record => {
            let (mut spans, after) = if starts_with_record {
                (split_fields(body), find_next_line(body.as_bytes(), 0))
            } else {
                (vec![], 0)
            };
            // A sub-section extends to the next, so that no trivia is printed inside the record's line.
            let starts: Vec<_> =
                split_sections(body, after).map(|span| span.to_range().start).collect();
            let ends = starts.iter().skip(1).copied().chain([body.len()]);
            spans.extend(
                starts
                    .iter()
                    .zip(ends)
                    .map(|(&start, end)| Span::new(NodeKind::Section, start..end)),
            );
            spans
        }
        NodeKind::Field => Vec::new(),
        NodeKind::Item => super::items::split_array(node),
    }
}

fn split_sections(text: &str, mut offset: usize) -> impl Iterator<Item = Span<NodeKind>> {
    std::iter::from_fn(move || {
        let start = read::skip_blank(text.as_bytes(), offset..text.len());
        offset =
            (start < text.len()).then(|| read::parse_section(text, start..text.len()).ok())??.after;
        Some(Span::new(NodeKind::Section, start..offset))
    })
}

fn split_records(text: &str) -> Spans {
    let (mut spans, mut offset) = (Vec::new(), read::skip_blank(text.as_bytes(), 0..text.len()));
    while offset < text.len() {
        let end = read::find_record_end(text, offset..text.len()).unwrap_or(text.len());
        // The blank lines after a record are not its own.
        let own_end = find_next_line(text.as_bytes(), trim(text.as_bytes(), offset..end).end);
        spans.push(Span::new(NodeKind::Record, offset..own_end));
        offset = end;
    }
    spans.shrink_to_fit();
    spans
}

fn split_fields(record: &str) -> Spans {
    let line =
        &record.as_bytes()[..trim(record.as_bytes(), 0..find_line_end(record.as_bytes(), 0)).end];
    let (mut fields, mut spans) = (Fields::new(line, 0), Spans::new());
    let mut previous_name = None;
    while line != PLACEHOLDER.as_bytes()
        && let Ok(Some(field)) = fields.next(line)
    {
        match (annotations::parse_annotation(line, &field), spans.last_mut()) {
            (None, _) => {
                previous_name = Some(line[field.marker.clone()].trim_ascii());
                spans.push(Span::new(NodeKind::Field, field.marker.start..fields.offset));
            }
            (Some(marker), Some(previous))
                if annotations::is_about_value(&marker) && previous_name == Some(marker.name) =>
            {
                *previous = Span::new(NodeKind::Field, previous.to_range().start..fields.offset);
            }
            (Some(_), _) => previous_name = None,
        }
    }
    spans
}

pub fn print_tail(node: &Node, tail: &str, out: &mut String, start: usize) {
    // A last field with no `;` would run into an annotation.
    if node.kind == NodeKind::Record
        && out.len() > start
        && !out.ends_with(';')
        && tail.contains('?')
    {
        out.push(';');
    }
    match (node.kind, tail.strip_prefix(PLACEHOLDER).unwrap_or(tail)) {
        (NodeKind::Record, "") if out.len() > start => {
            out.push_str(detect_line_end(node.get_original()))
        }
        (NodeKind::Record, line_end) if out.len() > start => out.push_str(line_end),
        (NodeKind::Record, _) if tail.trim_ascii().is_empty() => {}
        (NodeKind::Section, _) => close_section(node, tail, out, start),
        _ => out.push_str(tail),
    }
    if node.kind == NodeKind::Record {
        annotations::update_section_annotations(node, out, start);
    }
}

/// A sub-section that was added under its ancestor's name gets an escaped name. Where the
/// closing line is in plain text, which cannot change, the ancestor does.
fn close_section(node: &Node, tail: &str, out: &mut String, start: usize) {
    let (name, body) = (trim_text(node.get_head()), start + node.get_head().len());
    let closing = [name, END].concat();
    let has_line = |text: &str| out[body..].lines().any(|line| trim_text(line) == text);
    if !out[body..].contains(&closing) || !has_line(&closing) {
        return out.push_str(tail);
    }
    let mut candidates = (2..).map(|ordinal| escape_name(node.key(), ordinal));
    let other = candidates.find(|other| !out[start..].contains(other)).unwrap_or_default();
    if has_line(name) {
        let rename = |line: &str| match trim_text(line) {
            own if own == name || own == closing => line.replacen(name, &other, 1),
            _ => line.into(),
        };
        let lines: String = out[body..].split_inclusive('\n').map(rename).collect();
        out.replace_range(body.., &lines);
        out.push_str(tail);
    } else {
        out.replace_range(start..body, &node.get_head().replacen(name, &other, 1));
        out.push_str(&tail.replacen(name, &other, 1));
    }
}

pub fn fit_child(placement: &mut Placement<Pgex>, out: &mut String) {
    let Placement { child, previous_start: previous, start, .. } = *placement;
    if placement.parent.kind == NodeKind::Item {
        return placement.separate_item(out, ",");
    } else if child.kind == NodeKind::Field {
        let before = &out.as_bytes()[previous.unwrap_or(start)..start];
        if matches!(Fields::new(before, 0).next(before), Ok(Some(field)) if field.value.end == before.len())
        {
            out.insert(start, ';');
            placement.start += 1;
        }
        return;
    }
    let is_grown = || {
        let parent = placement.parent;
        let has_one_record =
            || parent.create_node(parent.kind, parent.get_original().into()).count_children() == 1;
        let text = &out[start..find_next_line(out.as_bytes(), start)];
        (text.contains("?list:") || text.contains("?map:"))
            && parent.count_children() > 1
            && (child.is_new || has_one_record())
    };
    if child.kind == NodeKind::Record && is_grown() {
        annotations::remove_record_annotations(out, start);
    }
    let line_end = placement.get_line_end(out);
    if child.is_new {
        let text: String = out[start..].lines().flat_map(|line| [line, line_end]).collect();
        out.replace_range(start.., &text);
    }
    let needs_line =
        previous.is_some() || start == out.len() || placement.parent.kind == NodeKind::Document;
    if child.kind == NodeKind::Record
        && needs_line
        && read::classify_line(out.as_bytes(), start) != Line::Record
    {
        out.insert_str(start, &[PLACEHOLDER, line_end].concat());
    }
    // A field that has come to the front could be read as a merge conflict, or for plain text.
    let is_first = previous.is_none() && placement.parent.kind == NodeKind::Section;
    let text = &out[start..];
    let opens_conflict = find_conflict(&text[..find_next_line(text.as_bytes(), 0)]) == Some(0);
    if opens_conflict || (is_first && read::is_plain_text(text, 0..text.len())) {
        out.insert_str(start, PLACEHOLDER);
    }
}

fn escape_name(name: &str, ordinal: usize) -> String {
    let mut out = Vec::new();
    name::escape(&mut out, name.as_bytes(), ordinal);
    String::from_utf8_lossy(&out).into()
}

/// Returns a user's `name` as it is written.
pub fn encode_name(name: &str) -> String {
    if write::is_unescaped_name(name.as_bytes()) { name.into() } else { escape_name(name, 1) }
}

/// Merges the root's scalar fields, which the serializer wraps wherever they occur, into one record.
pub fn merge_wrappers(root: Node) -> Node {
    let wrappers = || root.children().filter(|section| Pgex::is_wrapper(section));
    if wrappers().count() > 1 {
        let fields: String =
            wrappers().map(|section| section.get_lines().trim_ascii_end()).collect();
        let wrapper =
            root.create_node(NodeKind::Section, format!("{0}\n{fields}\n{0}{END}\n", name::FIELDS));
        let sections = root.children().filter(|section| !Pgex::is_wrapper(section)).cloned();
        let children = [wrapper].into_iter().chain(sections).map(|child| (None, child)).collect();
        return root.with_nodes(children);
    }
    root
}
