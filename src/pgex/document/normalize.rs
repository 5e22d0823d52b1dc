//! The ways in which a file encodes records or text differently from the serializer.

use serde::{Serialize, Serializer};

use super::layout::PLACEHOLDER;
use super::{Node, NodeKind, Pgex};
use crate::document::Grammar;
use crate::document::update::{MergeRules, Normalized};
use crate::pgex::read::END;
use crate::pgex::{plain_text, write};

pub fn normalize_node(node: &Node, old: &Node, new: &Node) -> Option<Normalized<Node>> {
    let (elements, [old, new]) = match (node.kind, old.kind) {
        // Records inside strings, which may have markers that the type ignores.
        (NodeKind::Field, _) => {
            let (unpacked, before) = (unpack_records(node)?, unpack_records(old)?);
            if old.kind == NodeKind::Field && unpacked.get_lines() == before.get_lines() {
                return None;
            }
            (Some(vec![unpacked]), [before, unpack_records(new)?])
        }
        // A section of plain text, for a string.
        (NodeKind::Section, NodeKind::Field) => match old.read::<String>() {
            Ok(text)
                if node.get_lines().lines().eq(text.split('\n').filter(|_| !text.is_empty())) =>
            {
                let new = create_text_section(node, &new.read::<String>().ok()?)?;
                (None, [create_text_section(node, &text)?, new])
            }
            _ => (None, [unpack_records(old)?, unpack_records(new)?]),
        },
        _ => return None,
    };
    Some(Normalized { elements, old: vec![old], new: vec![new] })
}

/// Returns the records in a section, a string or an array of strings, as a section.
fn unpack_records(node: &Node) -> Option<Node> {
    let value = node.get_value_text();
    let lines = match (node.kind, value.as_bytes()) {
        (NodeKind::Section, []) => return Pgex::get_suffix(node).is_none().then(|| node.clone()),
        (NodeKind::Field, _) if !value.contains("\\:") => return None,
        (NodeKind::Field, [b'[', ..]) => node.read::<Vec<String>>().ok()?,
        _ => vec![node.read::<String>().ok()?],
    };
    let name = &node.get_head()[node.find_parts().0];
    let text = format!("{name}\n{}\n{name}{END}\n", lines.join("\n"));
    Pgex::check_text(&text, node.get_options()).ok()?;
    let section = node.create_node(NodeKind::Section, text);
    section
        .children()
        .map(|record| record.get_original().trim_end_matches('\n'))
        .eq(&lines)
        .then_some(())?;
    Some(section)
}

/// Puts a section's records back into the field that they came from, if strings can contain them.
pub fn repack_records(field: &Node, section: Node) -> Node {
    let mut strings = Vec::new();
    for record in section.children() {
        let (text, mut string) = (record.to_text(), Vec::new());
        let line = text.lines().next().unwrap_or(PLACEHOLDER);
        let is_flat = record.children().all(|child| child.kind == NodeKind::Field);
        if !is_flat || !write::write_string(&mut string, line.as_bytes()) {
            return section;
        }
        strings.push(String::from_utf8_lossy(&string).into_owned());
    }
    match &strings[..] {
        [string] if !field.get_value_text().starts_with('[') => field.with_field_value(string),
        _ => field.with_field_value(&format!("[{}]", strings.join(","))),
    }
}

/// Returns a section with the name of `template` and plain `text`, if a section can contain it.
pub fn create_text_section(template: &Node, text: &str) -> Option<Node> {
    struct PlainText<'a>(&'a str);

    impl Serialize for PlainText<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            plain_text::serialize(self.0, serializer)
        }
    }

    let root = template.write_document(&[Some(template.key())], &PlainText(text)).ok()?;
    root.get_nodes()
        .first()
        .filter(|section| !Pgex::is_wrapper(section))
        .map(|one| one.clone().into_new())
}
