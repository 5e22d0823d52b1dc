//! PGE-X's implementation of the shared tree's interface.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::layout::{self, PLACEHOLDER};
use super::{Document, Node, annotations, editable, items, normalize};
use crate::document::update::MergeRules;
use crate::document::{Entry, Grammar, Items, Nested, Placement, Span, Syntax};
use crate::error::create_excerpt;
use crate::name::{self, TypeSuffix};
use crate::pgex::annotation::Annotation;
use crate::pgex::read::END;
use crate::pgex::{Options, read};
use crate::settings::Settings;
use crate::text::input::{find_next_line, get_content_start};
use crate::{Error, Result, Value};

/// The [`Syntax`] of a PGE-X [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Pgex;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum NodeKind {
    Document,
    Section,
    Record,
    Field,
    /// An array, whose children are items, or an item of an array.
    Item,
}

/// Returns the name as it is written, without any type suffix.
pub fn get_written_key(node: &Node) -> &str {
    let name = node.raw_name();
    &name[..name.len() - Pgex::get_suffix(node).map_or(0, |suffix| suffix.as_str().len())]
}

impl Syntax for Pgex {}

impl Grammar<Self> for Pgex {
    type Options = Options;
    type Layout = ();
    type Kind = NodeKind;

    const ROOT: NodeKind = NodeKind::Document;
    const RECORD: Option<NodeKind> = Some(NodeKind::Record);
    const REPEATS_NAMES: bool = false;
    const WRAPPER_KEY: Option<&'static str> = Some(name::FIELDS);

    fn get_settings(options: &mut Options) -> &mut Settings {
        &mut options.settings
    }

    fn check_text(text: &str, options: &Options) -> Result<()> {
        options.from_str(text).map(|IgnoredAny| ())
    }

    fn detect_layout(_: &str) {}

    fn measure_head(kind: NodeKind, text: &str, _: &Options) -> usize {
        match kind {
            NodeKind::Document => get_content_start(text),
            NodeKind::Section => find_next_line(text.as_bytes(), 0),
            NodeKind::Record => 0,
            NodeKind::Field => text.len(),
            NodeKind::Item => items::measure_head(text),
        }
    }

    fn split_body(node: &Node) -> Vec<Span<NodeKind>> {
        layout::split_body(node)
    }

    fn decode_name(node: &Node) -> Cow<'_, str> {
        let name = get_written_key(node);
        let unescaped = name.starts_with('$').then(|| name::unescape(name.as_bytes())).flatten();
        unescaped.map_or(name.into(), Cow::Owned)
    }

    fn decode_value(node: &Node) -> Option<Cow<'_, str>> {
        match node.kind {
            NodeKind::Item => Some(node.to_text()),
            NodeKind::Field => {
                Self::get_suffix(node).is_none().then(|| node.get_value_text().into())
            }
            _ => {
                node.get_plain_text().map(|text| text.lines().collect::<Vec<_>>().join("\n").into())
            }
        }
    }

    fn get_raw_value(node: &Node) -> Cow<'_, str> {
        match node.kind {
            NodeKind::Field | NodeKind::Item => node.get_value_text().into(),
            NodeKind::Section => {
                node.reparse().get_lines().trim_end_matches(['\r', '\n']).to_owned().into()
            }
            _ => node.to_text().trim_end_matches(['\r', '\n']).to_owned().into(),
        }
    }

    fn has_literal_name(node: &Node) -> bool {
        get_written_key(node) == node.key()
    }

    fn is_annotated_list(node: &Node) -> bool {
        node.kind == NodeKind::Section
            && annotations::list_annotations(node)
                .iter()
                .any(|suffix| suffix.starts_with(Annotation::List.get_suffix()))
    }

    fn remove_list_annotation(node: &Node) -> Node {
        node.clone()
    }

    fn is_item(kind: NodeKind) -> bool {
        kind == NodeKind::Item
    }

    fn is_packed_list(node: &Node) -> bool {
        items::is_bit_list(node) || items::is_annotated_array(node)
    }

    fn parse_items(node: &Node) -> Option<Items<Self>> {
        items::parse_items(node)
    }

    fn print_items<'a>(original: &'a str, items: &'a Node) -> Cow<'a, str> {
        items::print_items(original, items)
    }

    fn check_child(parent: &Node, child: &Node) -> Result<()> {
        let fits = match (parent.kind, child.kind) {
            (NodeKind::Document, NodeKind::Section) => !parent.accepts_records(),
            (NodeKind::Document, NodeKind::Record) => {
                parent.accepts_records() || parent.count_children() == 0
            }
            (NodeKind::Section, NodeKind::Record) => parent.get_plain_text().is_none(),
            (NodeKind::Record, NodeKind::Section) => !items::is_nested_record(parent),
            (parent, child) => (parent, child) == (NodeKind::Record, NodeKind::Field),
        };
        let [parent, child] = [parent, child].map(|node| format!("{:?}", node.kind).to_lowercase());
        fits.then_some(())
            .ok_or_else(|| Error::data(format!("this {parent} cannot hold a {child}")))
    }

    fn follows_tail(parent: NodeKind, child: NodeKind) -> bool {
        (parent, child) == (NodeKind::Record, NodeKind::Section)
    }

    fn print_tail(node: &Node, tail: &str, out: &mut String, start: usize, _: usize) {
        layout::print_tail(node, tail, out, start);
    }

    fn fit_child(placement: &mut Placement<Self>, out: &mut String) {
        layout::fit_child(placement, out);
    }

    fn read_node<T: DeserializeOwned>(node: &Node, text: &str) -> Result<T> {
        match node.kind {
            NodeKind::Document | NodeKind::Record => node.get_options().from_str(text),
            NodeKind::Item => items::read_item(node, text),
            // With no line end, a CR in the value would be read as one.
            NodeKind::Field if text.contains('\r') && !text.ends_with('\n') => {
                Self::read_node(node, &[text, "\n"].concat())
            }
            // The reader itself descends into `$root`.
            _ if node.key() == name::ROOT && text.starts_with(name::ROOT) => {
                node.get_options().from_str(text)
            }
            NodeKind::Section | NodeKind::Field => {
                node.get_options().from_str(text).map(|Entry(value)| value)
            }
        }
    }

    fn write_node<T: Serialize + ?Sized>(template: &Node, value: &T) -> Result<Node> {
        let name = [Some(template.key())];
        match template.kind {
            NodeKind::Document if template.accepts_records() => {
                match template.write_lines(value)? {
                    // Zero lines would not distinguish an empty list from an empty map.
                    lines if lines.is_empty() => template.write_document(&[], value),
                    // The merge pairs a section with a record inside a string only within a record.
                    lines
                        if items::has_nested_record(
                            template,
                            lines.lines().next().unwrap_or_default(),
                        ) =>
                    {
                        Ok(template.create_node(template.kind, format!("{PLACEHOLDER}\n{lines}")))
                    }
                    lines => Ok(template.create_node(template.kind, lines)),
                }
            }
            NodeKind::Document => template.write_document(&[], value).map(layout::merge_wrappers),
            NodeKind::Record => {
                let lines = template.write_lines(value)?;
                if read::find_record_end(&lines, 0..lines.len())? < lines.len() {
                    return Err(Error::data("a list cannot be one record"));
                }
                Ok(template.create_node(NodeKind::Record, lines))
            }
            NodeKind::Item => items::write_item(template, value),
            NodeKind::Section | NodeKind::Field => {
                let record = template.create_node(
                    NodeKind::Record,
                    template.write_lines(&Nested { segments: &name, value })?,
                );
                match (template.kind, record.get_nodes().first()) {
                    (NodeKind::Section, None) => Ok(Node::section(template.key())),
                    (NodeKind::Section, Some(empty)) if Self::get_suffix(empty).is_some() => {
                        Ok(template
                            .write_document(&name, value)?
                            .get_nodes()
                            .first()
                            .unwrap_or(empty)
                            .clone())
                    }
                    (_, Some(node)) => Ok(node.clone()),
                    (_, None) => Err(Error::create_not_native_error("an empty field")),
                }
            }
        }
    }

    fn rewrite_node<T: Serialize + ?Sized>(template: &Node, value: &T) -> Result<Node> {
        if template.kind != NodeKind::Document || template.has_records() {
            return Self::write_node(template, value);
        }
        let text = template.get_sized_options().to_string(value)?;
        Ok(layout::merge_wrappers(template.create_node(NodeKind::Document, text)))
    }

    fn write_item<T: Serialize + ?Sized>(list: &Node, value: &T) -> Result<Node> {
        if list.kind == NodeKind::Item {
            return items::write_item(list, value);
        }
        let record = Self::write_node(&list.create_node(NodeKind::Record, String::new()), value)?;
        Self::check_child(list, &record).map(|()| record)
    }

    fn with_text(node: &Node, text: &str) -> Result<Node> {
        let new = match node.kind {
            NodeKind::Item => {
                let field =
                    Self::with_text(&node.create_node(NodeKind::Field, "_:0;".into()), text);
                let is_one =
                    items::list_items(&format!("[{text}]")).is_some_and(|items| items.len() == 1);
                (field.is_ok() && is_one).then(|| node.create_node(NodeKind::Item, text.into()))
            }
            NodeKind::Field => {
                let name = layout::encode_name(node.key());
                let field = node.create_node(NodeKind::Field, format!("{name}:{text};"));
                let is_one = !text.contains('\n') && field.get_value_text() == text;
                (is_one && field.read::<Value>().is_ok()).then_some(field)
            }
            NodeKind::Section if node.get_nodes().is_empty() => {
                normalize::create_text_section(node, text)
                    .filter(|new| text.is_empty() || new.get_plain_text().is_some())
            }
            _ => return Err(Error::data("only a field or a section of plain text has a value")),
        };
        let new = new.ok_or_else(|| {
            let (text, name) = (create_excerpt(text), create_excerpt(node.key()));
            let hint = if node.kind != NodeKind::Section { "; a string needs quotes" } else { "" };
            Error::data(format_args!("`{text}` cannot be the value of `{name}`{hint}"))
        })?;
        Ok(Self::with_value(node, None, &new).unwrap_or(new))
    }

    fn assign_text(document: &mut Document, path: &[String], text: &str) -> Result<()> {
        editable::convert_text(document, path, text)?
            .map_or(Ok(()), |value| document.assign(path, &value))
    }

    fn with_name(node: &Node, name: &str, is_reserved: bool) -> Result<Node> {
        let (old, suffix) =
            (node.raw_name(), Self::get_suffix(node).map_or("", TypeSuffix::as_str));
        let new = if is_reserved { name.into() } else { layout::encode_name(name) } + suffix;
        if node.kind == NodeKind::Field {
            return Ok(node.with_head(annotations::rename_annotations(
                &node.get_head().replacen(old, &new, 1),
                old,
                &new,
            )));
        }
        // As an edited node, the section gets an escaped name if its body contains the new one.
        let unannotated = annotations::with_annotations(node, &[]);
        let renamed = unannotated.with_head(node.get_head().replacen(old, &new, 1));
        let renamed = annotations::with_annotations(&renamed, &annotations::list_annotations(node));
        Ok(renamed
            .with_tail(|tail| match tail.rsplit_once(&[old, END].concat()) {
                Some((before, after)) => [before, &new, END, after].concat(),
                None => tail.into(),
            })
            .reparse())
    }

    fn remove_suffix(node: &Node) -> Node {
        node.create_node(NodeKind::Section, Node::section(node.key()).to_string())
    }
}
