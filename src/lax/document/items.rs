//! The parts of a value that a path can select: the tokens of `1 0 0 1`, `(8.5, 11)` and
//! `rgbaf(1, 0, 0, 1)`, and the rows of a block.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Attribute, Kind, Lax, parse_first_line, rows};
use crate::document::update::tokens::parse_number;
use crate::document::{Entry, Items, Span, detect_line_end, locate_at_start};
use crate::error::create_excerpt;
use crate::lax::read::{self, ValueSyntax};
use crate::lax::tokens;
use crate::text::input::trim;
use crate::{Error, Result};

/// Returns the name of a value such as `rgbaf(1, 0, 0, 1)`.
pub fn find_function_name(value: &str) -> Option<&str> {
    let (name, _) = value.strip_suffix(')')?.split_once('(')?;
    (name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
        .then_some(name)
}

/// Returns the tokens of the `text` of a node of `kind`, without a function's name.
fn find_tokens(kind: Kind, text: &str) -> impl Iterator<Item = Range<usize>> {
    let start = find_function_name(text).filter(|_| kind == Kind::TokenList).map_or(0, str::len);
    tokens::iter_tokens(text.as_bytes(), start..text.len(), kind != Kind::TokenList)
}

pub fn is_scalar(token: &str) -> bool {
    parse_number(token).is_some() || matches!(token, "true" | "false")
}

/// Returns how many tokens of `text` are numbers or bools, and how many are not.
fn count_numbers(kind: Kind, text: &str) -> (usize, usize) {
    find_tokens(kind, text).fold((0, 0), |(numbers, others), token| match is_scalar(&text[token]) {
        true => (numbers + 1, others),
        false => (numbers, others + 1),
    })
}

/// Returns `true` if at least half of the tokens in the rows of `text` are numbers.
fn is_table(text: &str) -> bool {
    let (numbers, others) = count_numbers(Kind::Block, text);
    numbers >= others.max(1)
}

pub fn parse_items(node: &Attribute) -> Option<Items<Lax>> {
    let head = node.get_original_head();
    let line =
        (node.kind == Kind::Attribute).then(|| parse_first_line(&node.create_lexer(), head))?;
    let range = match line.syntax {
        ValueSyntax::Block => {
            let (range, is_list) = (line.body.clone(), is_table(&head[line.body]));
            return Some(Items {
                node: node.slice_node(Kind::Block, range.clone()),
                range,
                is_list,
            });
        }
        ValueSyntax::Bare => line.value,
        ValueSyntax::Quoted if !head[line.value.clone()].contains('\\') => {
            line.value.start + 1..line.value.end - 1
        }
        _ => return None,
    };
    let (numbers, others) = count_numbers(Kind::TokenList, &head[range.clone()]);
    let is_list = line.syntax == ValueSyntax::Bare
        && (numbers > others.max(1)
            || line.start.annotations.contains(read::Annotation::Words)
            || tokens::is_list(head.as_bytes(), range.clone()));
    (numbers + others > usize::from(!is_list)).then(|| Items {
        node: node.slice_node(Kind::TokenList, range.clone()),
        range,
        is_list,
    })
}

pub fn measure_head(kind: Kind, text: &str) -> usize {
    match kind {
        Kind::Block => 0,
        Kind::Row | Kind::TokenList => {
            find_tokens(kind, text).next().map_or(text.len(), |token| token.start)
        }
        _ => text.len(),
    }
}

pub fn split_body(node: &Attribute) -> Vec<Span<Kind>> {
    let (body, mut offset) = (node.get_body(), 0);
    if node.kind != Kind::Block {
        let tokens = tokens::iter_tokens(body.as_bytes(), 0..body.len(), node.kind == Kind::Row);
        return tokens.map(|token| Span::new(Kind::Token, token)).collect();
    }
    let create_span = |row: &str| {
        offset += row.len();
        Span::new(Kind::Row, offset - row.len()..offset)
    };
    body.split_inclusive('\n').map(create_span).collect()
}

/// Returns the range of `row` without its margin, comment and line end.
pub fn find_content(row: &str) -> Range<usize> {
    let line = row.trim_end_matches('\n').as_bytes();
    trim(line, 0..read::find_comment(line, 0..line.len()).0)
}

pub fn get_content(item: &Attribute) -> Cow<'_, str> {
    match item.to_text() {
        text if !matches!(item.kind, Kind::Row | Kind::TextRow) => text,
        Cow::Borrowed(row) => row[find_content(row)].into(),
        Cow::Owned(row) => row[find_content(&row)].to_owned().into(),
    }
}

pub fn read_item<T: DeserializeOwned>(item: &Attribute) -> Result<T> {
    let content = get_content(item);
    // On an attribute's line, these would start another form of value.
    let is_special =
        content.starts_with(['<', '\\']) || (content == "." && item.kind != Kind::Token);
    let text = if is_special { format!("_ \\\n {content}\n") } else { format!("_ {content}\n") };
    item.get_options().from_str(&text).map(|Entry(value)| value).map_err(locate_at_start)
}

/// Returns an error if `new` is text in place of a number or a bool, since the value might then not
/// be a list.
pub fn check_item(old: &Attribute, new: &Attribute) -> Result<()> {
    let is_numeric = |item: &Attribute| match item.kind {
        Kind::Token => is_scalar(&get_content(item)),
        _ => is_table(&item.to_text()),
    };
    if is_numeric(old) && !is_numeric(new) {
        let [old, new] = [old, new].map(|item| create_excerpt(&get_content(item)));
        return Err(Error::data(format_args!(
            "expected numbers like `{old}` in this list, found `{new}`"
        )));
    }
    Ok(())
}

/// Serializes `value` as an item that can replace `template`.
pub fn write_item<T: Serialize + ?Sized>(template: &Attribute, value: &T) -> Result<Attribute> {
    if template.kind != Kind::Token {
        return rows::write_row(template, value);
    }
    let attribute = template.write_attribute("_", value)?;
    let is_scalar = attribute.count_children() == 0 && attribute.get_token_list().is_none();
    create_token(
        template,
        if is_scalar {
            attribute.get_value_text()
        } else {
            &attribute.get_original()[attribute.parse_line().name.end..]
        },
    )
}

/// Serializes `value` as a new last item of `list`.
pub fn write_next_item<T: Serialize + ?Sized>(list: &Attribute, value: &T) -> Result<Attribute> {
    let Some(template) = list.get_last_slot() else {
        return write_item(&list.create_node(Kind::Token, String::new()), value);
    };
    let mut item = write_item(template, value)?;
    if item.kind != Kind::Token {
        let row =
            [item.get_original().trim_end_matches('\n'), detect_line_end(template.get_original())]
                .concat();
        item = list.create_node(Kind::Row, row);
    }
    check_item(template, &item).map(|()| item)
}

pub fn with_text(item: &Attribute, text: &str) -> Result<Attribute> {
    match item.kind {
        Kind::Token => create_token(item, text),
        _ => Ok(rows::replace_row(item, None, &rows::write_text_row(item, text)?)),
    }
}

fn create_token(template: &Attribute, text: &str) -> Result<Attribute> {
    if !tokens::is_bare_token(text.as_bytes()) {
        return Err(Error::data(format_args!(
            "`{}` is not one unquoted token",
            create_excerpt(text.trim_ascii())
        )));
    }
    Ok(template.create_node(Kind::Token, text.into()))
}
