//! Lax's implementation of the shared tree's interface.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::layout::{self, Layout};
use super::{
    Attribute, Document, comments, editable, flags, header, items, parse_first_line, value,
};
use crate::document::{Entry, Grammar, Items, Nested, Placement, Span, Syntax, update};
use crate::lax::read::{self, Lexer, ValueSyntax};
use crate::lax::{Options, OwnOptions, write};
use crate::name;
use crate::settings::Settings;
use crate::text::input::is_space;
use crate::{Error, Result};

/// The [`Syntax`] of a Lax [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Lax;

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Kind {
    Root,
    Attribute,
    /// The lines of a `\` block. Its children are rows.
    Block,
    /// One line of a block, with its margin, comment and line end. Its children are tokens.
    Row,
    /// A new row that is text, so its separators are data.
    TextRow,
    /// A value on an attribute's line. Its children are tokens.
    TokenList,
    Token,
}

impl Attribute {
    /// Returns the name if it has no quote, escape or type suffix. Unlike `parse_line`, it does not
    /// scan the value.
    pub(super) fn find_plain_name(&self) -> Option<&str> {
        if self.kind != Kind::Attribute {
            return Some("");
        }
        let head = self.get_original_head();
        let rest = &head[self.create_lexer().find_attribute(head.as_bytes(), 0).offset..];
        let name = &rest[..rest.bytes().position(is_space)?];
        write::is_verbatim_name(name.as_bytes()).then_some(name)
    }

    /// Serializes `value` as the only attribute of a document with this node's options.
    pub(super) fn write_attribute<T: Serialize + ?Sized>(
        &self,
        key: &str,
        value: &T,
    ) -> Result<Self> {
        let text = self.get_options().to_string(&Nested { segments: &[Some(key)], value })?;
        match self.create_node(Kind::Root, text).get_nodes() {
            [attribute] => Ok(attribute.clone()),
            _ => Err(Error::data("the value is not one attribute; change the parent node")),
        }
    }
}

impl Syntax for Lax {}

impl Grammar<Self> for Lax {
    type Options = Options;
    type Layout = Layout;
    type Kind = Kind;

    const ROOT: Kind = Kind::Root;
    const RECORD: Option<Kind> = None;
    const REPEATS_NAMES: bool = true;
    const WRAPPER_KEY: Option<&'static str> = None;
    const OWN_VALUE_KEY: Option<&'static str> = Some("$value");

    fn get_settings(options: &mut Options) -> &mut Settings {
        &mut options.settings
    }

    fn check_text(text: &str, options: &Options) -> Result<()> {
        let own = OwnOptions { tab_width: options.own.tab_width, ..OwnOptions::default() };
        Options { own, settings: options.settings }.from_str(text).map(|IgnoredAny| ())
    }

    fn detect_layout(text: &str) -> Layout {
        let is_laidout = read::has_laidout_header(text);
        Layout { indent_step: layout::detect_indent_step(text), is_laidout }
    }

    fn measure_head(kind: Kind, text: &str, options: &Options) -> usize {
        match kind {
            Kind::Root => header::measure_signature(text),
            Kind::Attribute => {
                parse_first_line(&Lexer::new(options.own.tab_width), text).end.min(text.len())
            }
            _ => items::measure_head(kind, text),
        }
    }

    fn split_body(node: &Attribute) -> Vec<Span<Kind>> {
        if Self::is_item(node.kind) {
            items::split_body(node)
        } else {
            layout::split_attributes(node)
        }
    }

    fn align_head(node: &Attribute, written: &Attribute) -> Attribute {
        if written.get_head_header().is_some() {
            node.with_header_in_head()
        } else {
            node.reparse()
        }
    }

    fn find_start(node: &Attribute) -> usize {
        if node.kind == Kind::Attribute {
            node.create_lexer().find_attribute(node.get_original_head().as_bytes(), 0).offset
        } else {
            0
        }
    }

    fn decode_name(node: &Attribute) -> Cow<'_, str> {
        if let Some(name) = node.find_plain_name() {
            return name.into();
        }
        let (head, line) = (node.get_head(), node.parse_line());
        if line.is_verbatim || line.name.is_empty() {
            return head[line.name].into();
        }
        let name = line.decode_name(head.as_bytes());
        head[line.name]
            .get(..name.len())
            .filter(|&same| same == name)
            .map_or(name.into(), Cow::from)
    }

    fn decode_value(node: &Attribute) -> Option<Cow<'_, str>> {
        let (head, line, mut text) = (node.get_head(), node.parse_line(), String::new());
        if Self::is_item(node.kind) {
            return Some(items::get_content(node));
        } else if line.syntax == ValueSyntax::Absent {
            return None;
        } else if line.find_suffix(head.as_bytes()).is_some()
            && let Some(text) = line.decode_escaped_value(head.as_bytes())
        {
            return Some(text.into());
        }
        let range = node.create_lexer().decode_value(head, &line, &mut text);
        Some(range.map_or(text.into(), |range| head[range].into()))
    }

    fn get_raw_value(node: &Attribute) -> Cow<'_, str> {
        match node.kind {
            Kind::Root => node.to_text(),
            Kind::Attribute if node.count_children() == 0 => {
                node.get_value_text().trim_end_matches(['\r', '\n']).into()
            }
            Kind::Attribute => {
                let text = node.to_text();
                text[node.parse_line().name.end..]
                    .trim_start_matches([' ', '\t'])
                    .trim_matches(['\r', '\n'])
                    .to_owned()
                    .into()
            }
            _ => items::get_content(node),
        }
    }

    fn has_literal_name(node: &Attribute) -> bool {
        !node.get_original_head()[Self::find_start(node)..].starts_with(['"', '\''])
    }

    fn is_annotated_list(node: &Attribute) -> bool {
        node.kind == Kind::Attribute
            && node
                .create_lexer()
                .find_attribute(node.get_original_head().as_bytes(), 0)
                .annotations
                .contains(read::Annotation::List)
    }

    fn remove_list_annotation(node: &Attribute) -> Attribute {
        comments::remove_list_annotation(node)
    }

    fn is_item(kind: Kind) -> bool {
        !matches!(kind, Kind::Root | Kind::Attribute)
    }

    fn parse_items(node: &Attribute) -> Option<Items<Self>> {
        items::parse_items(node)
    }

    fn print_items<'a>(_: &'a str, items: &'a Attribute) -> Cow<'a, str> {
        items.to_text()
    }

    fn check_item(old: &Attribute, new: &Attribute) -> Result<()> {
        items::check_item(old, new)
    }

    fn get_own_value_key(node: &Attribute) -> Option<&'static str> {
        match node.kind {
            Kind::Root => Some("$header"),
            Kind::Attribute => Self::OWN_VALUE_KEY,
            _ => None,
        }
    }

    fn get_own_value(node: &Attribute) -> Option<Attribute> {
        match node.kind {
            Kind::Root => node.write_attribute("$value", node.find_first_comment()?).ok(),
            _ if node.count_children() == 0 => Some(comments::remove_list_annotation(node)),
            _ => node.value().map(|_| {
                comments::remove_list_annotation(
                    &node.create_node(node.kind, node.get_head().into()),
                )
            }),
        }
    }

    fn with_own_value(node: &Attribute, value: Option<&Attribute>) -> Result<Attribute> {
        match (node.kind, value) {
            (Kind::Root, _) => {
                node.with_header_in_head().with_checked_header(value.and_then(Attribute::value))
            }
            (_, None) => Ok(Self::remove_suffix(node)),
            (_, Some(value)) => {
                Ok(value::replace_value(node, None, &Self::with_name(value, node.key(), false)?))
            }
        }
    }

    fn has_variant(node: &Attribute, name: &str) -> bool {
        node.list_token_texts().iter().take(2).any(|&token| token == name)
    }

    fn check_child(parent: &Attribute, child: &Attribute) -> Result<()> {
        match (parent.kind, child.kind) {
            (Kind::Root | Kind::Attribute, Kind::Attribute) => Ok(()),
            (_, Kind::Root) => Err(Error::data("a document cannot be a child: add its children")),
            _ => Err(Error::data(
                "an item of a value can be neither a parent nor a child of an attribute",
            )),
        }
    }

    fn print_tail(
        node: &Attribute,
        tail: &str,
        out: &mut String,
        start: usize,
        trivia_start: usize,
    ) {
        if Self::is_item(node.kind) {
            out.push_str(tail)
        } else {
            layout::print_tail(node, tail, out, start, trivia_start)
        }
    }

    /// [`heredocs::keep_indented`](super::heredocs::keep_indented) finds heredocs through their nodes.
    fn can_print_as_trivia(body: &str) -> bool {
        !body.contains("<<")
    }

    fn fit_child(placement: &mut Placement<Self>, out: &mut String) {
        match placement.parent.kind {
            Kind::Root | Kind::Attribute => layout::fit_attribute(placement, out),
            Kind::Block => {}
            _ => placement.separate_item(out, " "),
        }
    }

    fn read_node<T: DeserializeOwned>(node: &Attribute, text: &str) -> Result<T> {
        let mut options = node.get_options().clone();
        options.own.is_laidout = node.get_layout().is_laidout;
        match node.kind {
            Kind::Root => options.from_str(text),
            // The reader itself descends into `$root`.
            Kind::Attribute if node.key() == name::ROOT && Self::has_literal_name(node) => {
                options.from_str(text)
            }
            Kind::Attribute => options.from_str(text).map(|Entry(value)| value),
            _ => items::read_item(node),
        }
    }

    fn write_node<T: Serialize + ?Sized>(template: &Attribute, value: &T) -> Result<Attribute> {
        match template.kind {
            Kind::Root => Ok(template
                .create_node(Kind::Root, template.get_options().to_string(value)?)
                .with_header_in_head()),
            Kind::Attribute => template.write_attribute(template.key(), value),
            _ => items::write_item(template, value),
        }
    }

    fn rewrite_node<T: Serialize + ?Sized>(template: &Attribute, value: &T) -> Result<Attribute> {
        if template.kind != Kind::Root {
            return Self::write_node(template, value);
        }
        Ok(template
            .create_node(Kind::Root, template.get_sized_options().to_string(value)?)
            .with_header_in_head())
    }

    fn write_item<T: Serialize + ?Sized>(list: &Attribute, value: &T) -> Result<Attribute> {
        items::write_next_item(list, value)
    }

    fn adapt_entry(old: Option<&Attribute>, written: Vec<Attribute>) -> Vec<Attribute> {
        flags::adapt_flag(old, written)
    }

    fn with_text(node: &Attribute, text: &str) -> Result<Attribute> {
        if node.kind == Kind::Root {
            return Err(Error::data("a document has no value"));
        } else if Self::is_item(node.kind) {
            return items::with_text(node, text);
        }
        let new = Attribute::new(node.key(), Some(text));
        if node.get_options().settings.native_only
            && new.parse_line().find_suffix(new.get_head().as_bytes()).is_some()
        {
            return Err(Error::create_not_native_error("this text"));
        }
        // A block keeps its style and comments, as it does for `set`.
        match node.parse_line().syntax {
            ValueSyntax::Block if new.get_string_value().is_some() => {
                update::overwrite_node(node, &new)
            }
            _ => Ok(value::replace_value(node, None, &new)),
        }
    }

    fn assign_text(document: &mut Document, path: &[String], text: &str) -> Result<()> {
        editable::assign_text(document, path, text)
    }

    fn with_name(node: &Attribute, name: &str, is_reserved: bool) -> Result<Attribute> {
        value::replace_name(node, name, is_reserved).ok_or_else(|| {
            Error::data(format_args!(
                "the value would be read differently after the name `{}`",
                crate::error::create_excerpt(name)
            ))
        })
    }

    fn remove_suffix(node: &Attribute) -> Attribute {
        value::replace_value(node, None, &Attribute::new(node.key(), None))
    }
}
