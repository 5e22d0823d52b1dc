//! What attributes mean to the merge.

use std::borrow::Cow;

use super::{Attribute, Kind, Lax, comments, items, normalize, rows, value};
use crate::document::Grammar;
use crate::document::update::tokens::{is_same_float, normalize_token};
use crate::document::update::{MergeRules, Normalized};
use crate::lax::read::ValueSyntax;
use crate::lax::tokens;
use crate::name::TypeSuffix;

impl Attribute {
    /// Returns the value as it is written, with all its lines.
    pub(super) fn get_value_text(&self) -> &str {
        let (head, line) = (self.get_head(), self.parse_line());
        match (self.kind, line.syntax) {
            (Kind::Root, _) => self.get_head_header().unwrap_or_default(),
            (Kind::Attribute, ValueSyntax::Absent) => "",
            (
                Kind::Attribute,
                ValueSyntax::Block | ValueSyntax::Heredoc | ValueSyntax::RawHeredoc,
            ) => &head[line.value.start..],
            (Kind::Attribute, _) => &head[line.value],
            // The indentation of a line of text is data.
            (Kind::TextRow, _) => {
                &self.get_original()[..items::find_content(self.get_original()).end]
            }
            _ => self.value().unwrap_or_default(),
        }
    }
}

impl MergeRules<Attribute> for Lax {
    fn get_entry_name(node: &Attribute) -> &str {
        node.key()
    }

    fn get_encoded_value(node: &Attribute) -> &[u8] {
        node.get_value_text().as_bytes()
    }

    fn normalize_value(node: &Attribute) -> Cow<'_, [u8]> {
        let text = if node.kind == Kind::Root {
            node.get_value_text().into()
        } else {
            Self::decode_value(node).unwrap_or_default()
        };
        let mut normalized = Vec::new();
        for token in
            tokens::iter_tokens(text.as_bytes(), 0..text.len(), false).map(|range| &text[range])
        {
            let bool = token
                .starts_with(char::is_alphabetic)
                .then(|| tokens::parse_bool(token.as_bytes()))
                .flatten();
            normalize_token(
                bool.map_or(token, |bool| if bool { "1" } else { "0" }),
                &mut normalized,
            );
        }
        normalized.into()
    }

    fn can_represent(doc: &Attribute, new: &Attribute) -> bool {
        match (doc.get_bare_value(), new.get_bare_value()) {
            _ if doc.kind != Kind::Attribute => false,
            (None, Some("true")) => doc.is_bare_name(),
            (Some(written), Some(new)) => is_same_float(written, new),
            _ => new.get_string_value().is_some_and(|text| doc.get_string_value() == Some(text)),
        }
    }

    fn get_suffix(node: &Attribute) -> Option<TypeSuffix> {
        let suffix = node
            .find_plain_name()
            .is_none()
            .then(|| node.parse_line().find_suffix(node.get_head().as_bytes()));
        suffix.flatten().filter(|&suffix| suffix != TypeSuffix::Encoded)
    }

    fn collect_comments(node: &Attribute) -> String {
        comments::collect_comments(node)
    }

    fn is_line(node: &Attribute) -> bool {
        Self::is_item(node.kind)
    }

    fn is_cleared_by(doc: &Attribute, new: &Attribute) -> bool {
        doc.is_bare_name() && new.get_value_text() == "false"
    }

    fn list_annotations(node: &Attribute) -> Vec<&str> {
        comments::list_annotations(node)
    }

    fn with_annotations(node: &Attribute, source: Option<&Attribute>) -> Attribute {
        comments::with_annotations(node, source)
    }

    fn with_value(doc: &Attribute, old: Option<&Attribute>, new: &Attribute) -> Option<Attribute> {
        Some(match doc.kind {
            Kind::Attribute => value::replace_value(doc, old, new),
            Kind::Root => {
                // A signature that the type does not read is kept.
                let header = doc.get_head_header();
                let is_known =
                    header.is_none() || header == old.and_then(Attribute::get_head_header);
                let is_set = is_known || (old.is_none() && new.get_head_header().is_some());
                if is_set { doc.with_header(new.get_head_header()) } else { doc.clone() }
            }
            Kind::Row | Kind::TextRow => rows::replace_row(doc, old, new),
            _ => new.clone(),
        })
    }

    fn normalize_nodes(
        doc: &[&Attribute],
        old: &[&Attribute],
        new: &[&Attribute],
    ) -> Option<Normalized<Attribute>> {
        normalize::normalize_nodes(doc, old, new)
    }

    fn repack_elements(doc: &Attribute, elements: Vec<Attribute>) -> Vec<Attribute> {
        vec![rows::repack_rows(doc, &elements)]
    }
}
