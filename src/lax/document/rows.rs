//! A `\` block as a list of rows, so that an edit keeps the other rows and all their comments.

use serde::{Serialize, Serializer};

use super::normalize::{is_flat_list, join_fields};
use super::value::match_style;
use super::{Attribute, Kind, Lax, comments, items};
use crate::document::update::Normalized;
use crate::document::update::tokens::{Tokens, is_same_float};
use crate::document::{Grammar, detect_line_end};
use crate::error::create_excerpt;
use crate::lax::read::ValueSyntax;
use crate::lax::tokens;
use crate::text::input::is_space;
use crate::{Error, Result};

fn get_margin(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
}

fn get_block_body(block: &Attribute) -> &str {
    &block.get_head()[block.parse_line().body]
}

/// Returns the rows of `block` without its margin, and `old` and `new` as rows too.
pub fn normalize_block(
    block: &Attribute,
    old: &[&Attribute],
    new: &[&Attribute],
) -> Option<Normalized<Attribute>> {
    let body = get_block_body(block);
    let create_row = |line: &str| {
        Some(block.create_node(Kind::TextRow, line.strip_prefix(get_margin(body))?.into()))
    };
    let rows = body.split_inclusive('\n').map(create_row).collect::<Option<Vec<_>>>()?;
    let is_table = || items::parse_items(block).is_some_and(|items| items.is_list);
    let [old, new] = match (old, new) {
        ([old], [new]) if is_flat_list(new) && (is_flat_list(old) || is_table()) => {
            distribute_tokens(&rows, old, new)?
        }
        // `set` has no type that could make numbers out of text.
        ([old], [new, ..])
            if old.get_head() == block.get_head()
                && new.get_string_value().is_none()
                && !is_table() =>
        {
            return None;
        }
        _ => [convert_to_rows(body, old)?, convert_to_rows(body, new)?],
    };
    (old.len() == rows.len() && !new.is_empty()).then_some(Normalized {
        elements: Some(rows),
        old,
        new,
    })
}

/// Returns the serializer's `nodes` as rows for the block whose lines are `body`.
fn convert_to_rows(body: &str, nodes: &[&Attribute]) -> Option<Vec<Attribute>> {
    if let [node] = nodes
        && let Some(text) = node.get_string_value()
        && node.count_children() == 0
        && !Lax::is_annotated_list(node)
    {
        // Laxkit keeps the backslash of `\#`, so a block gets one only if it had one.
        let is_valid =
            !text.starts_with([' ', '\t']) && (!text.contains('#') || body.contains("\\#"));
        let has_comments = comments::find_comments(body).next().is_some();
        let create_row =
            |line| Some(node.create_node(Kind::TextRow, encode_line(line, has_comments)? + "\n"));
        return (is_valid && !text.is_empty())
            .then(|| text.split('\n').map(create_row).collect())?;
    }
    let create_row = |node: &&Attribute| {
        let tokens = if node.count_children() == 0 {
            node.get_token_list()?.into()
        } else {
            join_fields(node)?
        };
        Some(node.create_node(Kind::Row, tokens + "\n"))
    };
    nodes.iter().map(create_row).collect()
}

/// Returns one `line` of text as a block contains it, if a block can.
fn encode_line(line: &str, has_comment: bool) -> Option<String> {
    let is_invalid = line.contains(['\0', '\r', '\n'])
        || line.starts_with('\\')
        || line.bytes().last().is_some_and(is_space)
        || (line.contains('#') && line.contains(['\\', '"']))
        || (has_comment
            && (line.ends_with('\\') || !comments::can_precede_comment(&line.replace('#', ""))));
    (!is_invalid).then(|| match line {
        "" => ".".into(),
        "." => "\\.".into(),
        _ => line.replace('#', "\\#"),
    })
}

/// Divides the tokens of the flat lists `old` and `new` into rows, as `rows` has them.
fn distribute_tokens(
    rows: &[Attribute],
    old: &Attribute,
    new: &Attribute,
) -> Option<[Vec<Attribute>; 2]> {
    let (old_tokens, new_tokens) = (old.list_token_texts(), new.list_token_texts());
    let count_tokens = |row: &Attribute| {
        tokens::iter_tokens(row.get_original().as_bytes(), 0..row.get_original().len(), true)
            .count()
    };
    let lengths = Vec::from_iter(rows.iter().map(count_tokens));
    if lengths.iter().sum::<usize>() != old_tokens.len() || lengths.contains(&0) {
        return None;
    }
    let join = |tokens: &[&str]| old.create_node(Kind::Row, tokens.join(" ") + "\n");
    let old_rows = lengths.iter().scan(0, |end, len| {
        *end += len;
        Some(*end - len..*end)
    });
    let old_rows = Vec::from_iter(old_rows);
    let new_rows = if lengths.len() > 1 && lengths.iter().all(|&len| len == 1) {
        new_tokens.chunks(1).map(join).collect()
    } else {
        // A boundary between rows keeps its distance from the start, or from the end if only
        // unchanged tokens follow it.
        let is_same = |(old, new): &(&&str, &&str)| old == new || is_same_float(old, new);
        let prefix_len = old_tokens.iter().zip(&new_tokens).take_while(is_same).count();
        let suffix =
            old_tokens[prefix_len..].iter().rev().zip(new_tokens[prefix_len..].iter().rev());
        let suffix_len = suffix.take_while(is_same).count();
        let move_boundary = |index: usize| match old_tokens.len() - index {
            _ if index == 0 => 0,
            rest if rest <= suffix_len => new_tokens.len() - rest,
            _ => index.min(new_tokens.len() - suffix_len),
        };
        let rows = old_rows
            .iter()
            .map(|row| &new_tokens[move_boundary(row.start)..move_boundary(row.end)]);
        rows.filter(|row| !row.is_empty()).map(join).collect()
    };
    Some([old_rows.into_iter().map(|row| join(&old_tokens[row])).collect(), new_rows])
}

/// Returns `block` with `rows`, which have no margin.
pub fn repack_rows(block: &Attribute, rows: &[Attribute]) -> Attribute {
    let body = get_block_body(block);
    let (margin, line_end) = (get_margin(body), detect_line_end(body));
    let mut head = block.get_head()[..block.parse_line().body.start].to_owned();
    for row in rows.iter().map(Attribute::get_original) {
        let (row, line_end) =
            if row.ends_with("\r\n") { (row, "") } else { (row.trim_end_matches('\n'), line_end) };
        head.extend([margin, row, line_end]);
    }
    block.with_head(head)
}

/// Returns `row` with the content of `new`. It keeps its comment, and any unchanged tokens.
pub fn replace_row(row: &Attribute, old: Option<&Attribute>, new: &Attribute) -> Attribute {
    fn list_tokens(text: &str) -> Vec<&str> {
        tokens::iter_tokens(text.as_bytes(), 0..text.len(), false)
            .map(|range| &text[range])
            .collect()
    }
    let (text, new_content) = (row.to_text(), items::get_content(new));
    let content = items::find_content(&text);
    let old_content = old
        .map(items::get_content)
        .filter(|old| new.kind == Kind::Row || *old != text[content.clone()]);
    let (old_tokens, new_tokens) =
        (list_tokens(old_content.as_deref().unwrap_or("")), list_tokens(&new_content));
    let ranges = Vec::from_iter(tokens::iter_tokens(text.as_bytes(), content.clone(), false));
    let is_patchable =
        ranges.len() == old_tokens.len() && !ranges.is_empty() && !new_tokens.is_empty();
    let tokens = Tokens { text: &text, ranges: &ranges, default_separator: " " };
    let patched = is_patchable
        .then(|| tokens.apply_difference(&old_tokens, &new_tokens, match_style))
        .flatten();
    let replaced = patched.unwrap_or_else(|| {
        [get_margin(new.get_original()), &new_content, &text[content.end..]].concat()
    });
    row.create_node(row.kind, replaced)
}

/// Serializes `value` as a row with the margin of `template`.
pub fn write_row<T: Serialize + ?Sized>(template: &Attribute, value: &T) -> Result<Attribute> {
    struct Rows<'a, T: ?Sized>([&'a T; 1]);

    impl<T: Serialize + ?Sized> Serialize for Rows<'_, T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
            crate::lax::rows::serialize(&self.0[..], serializer)
        }
    }

    let attribute = template.write_attribute("_", value).ok();
    if let Ok(crate::Value::String(text)) = crate::to_value(value) {
        return write_text_row(template, &text);
    }
    let block = template
        .write_attribute("_", &Rows([value]))
        .ok()
        .filter(|block| block.parse_line().syntax == ValueSyntax::Block);
    let content = block.as_ref().and_then(Attribute::value).map(String::from).or_else(|| {
        let attribute = attribute?;
        if attribute.count_children() == 0 {
            attribute.get_bare_value().map(String::from)
        } else {
            join_fields(&attribute)
        }
    });
    let content = content.ok_or_else(|| {
        Error::data("expected a scalar, or a tuple, list or struct of scalars, as a row")
    })?;
    Ok(template
        .create_node(Kind::Row, [get_margin(template.get_original()), &content, "\n"].concat()))
}

/// Returns a row of `text` with the margin of `template`.
pub fn write_text_row(template: &Attribute, text: &str) -> Result<Attribute> {
    let has_comment = comments::find_comments(&template.to_text()).next().is_some();
    let line = encode_line(text, has_comment)
        .filter(|_| !text.contains('#') && !text.starts_with([' ', '\t']));
    let line = line.ok_or_else(|| {
        Error::data(format_args!("`{}` cannot be one line of a block", create_excerpt(text)))
    })?;
    Ok(template
        .create_node(Kind::TextRow, [get_margin(template.get_original()), &line, "\n"].concat()))
}
