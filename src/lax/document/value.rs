//! Changing an attribute's value or name, and as little else as possible.

use std::ops::Range;

use super::{Attribute, Kind, comments, encode_name, heredocs, items, layout, parse_first_line};
use crate::document::detect_line_end;
use crate::document::update::tokens::{Tokens, match_number_style};
use crate::lax::read::{self, ValueSyntax};
use crate::lax::tokens;
use crate::lax::write::{self, TextSyntax};
use crate::name::TypeSuffix;
use crate::text::input::{find_line_end, is_space};
use crate::text::number;

/// Appends untyped `text` as the value of the name in `line`. Unlike a string, it may look like numbers.
pub fn write_text(line: &mut Vec<u8>, text: &str) {
    let name_end = line.len();
    if tokens::is_list(text.as_bytes(), 0..text.len()) || tokens::is_bare_token(text.as_bytes()) {
        line.push(b' ');
        line.extend_from_slice(text.as_bytes());
    } else if write::write_text(line, text.as_bytes(), 2) == TextSyntax::Escaped {
        write::insert_suffix(line, name_end, TypeSuffix::Encoded);
    }
}

impl Attribute {
    /// Returns the value, if it is unquoted and on the attribute's line.
    pub(super) fn get_bare_value(&self) -> Option<&str> {
        let line = self.parse_line();
        (line.syntax == ValueSyntax::Bare).then(|| &self.get_head()[line.value])
    }

    /// Returns the value, if the serializer wrote it for a list of tokens.
    pub(super) fn get_token_list(&self) -> Option<&str> {
        let is_annotated = self.parse_line().start.annotations.contains(read::Annotation::Words);
        self.get_bare_value()
            .filter(|value| is_annotated || tokens::is_list(value.as_bytes(), 0..value.len()))
    }

    /// Returns the value, if a reader that has no type reads it as a string.
    pub(super) fn get_string_value(&self) -> Option<&str> {
        let is_scalar =
            |value: &str| tokens::infer_scalar(value.as_bytes(), 0..value.len()).is_some();
        let is_string =
            self.get_token_list().is_none() && !self.get_bare_value().is_some_and(is_scalar);
        self.value().filter(|_| is_string && self.parse_line().syntax != ValueSyntax::Include)
    }

    /// Returns `true` for a name with no value, no type suffix and no children.
    pub(super) fn is_bare_name(&self) -> bool {
        let line = self.parse_line();
        self.kind == Kind::Attribute
            && line.syntax == ValueSyntax::Absent
            && line.find_suffix(self.get_head().as_bytes()).is_none()
            && self.count_children() == 0
    }

    /// Returns the tokens of the value, as ranges of the head.
    pub(super) fn list_tokens(&self) -> Vec<Range<usize>> {
        let line = self.parse_line();
        let range = match line.syntax {
            ValueSyntax::Bare => line.value,
            ValueSyntax::Quoted => line.value.start + 1..line.value.end - 1,
            ValueSyntax::Block => line.body,
            _ => 0..0,
        };
        tokens::iter_tokens(self.get_head().as_bytes(), range, line.syntax == ValueSyntax::Block)
            .collect()
    }

    pub(super) fn list_token_texts(&self) -> Vec<&str> {
        self.list_tokens().into_iter().map(|range| &self.get_head()[range]).collect()
    }
}

/// Returns `node` with the value of `new`. `old` is how the serializer writes the current value.
pub fn replace_value(node: &Attribute, old: Option<&Attribute>, new: &Attribute) -> Attribute {
    // A type that skips the children would report them as the rest of a block, after an empty line.
    let keeps_children = node.count_children() > 0 && new.count_children() == 0;
    let heredoc = (keeps_children && node.parse_line().syntax != ValueSyntax::Block)
        .then(|| heredocs::convert_block(new))
        .flatten();
    let new = heredoc.as_ref().unwrap_or(new);
    let head = match new.get_string_value() {
        Some(text) if node.parse_line().syntax.is_heredoc() => heredocs::replace_lines(node, text),
        _ => old.and_then(|old| replace_tokens(node, old, new)),
    };
    node.with_head(head.unwrap_or_else(|| rewrite_value(node, old, new)))
}

/// Replaces only the tokens that differ, which keeps commas, parentheses and the other tokens' text.
fn replace_tokens(node: &Attribute, old: &Attribute, new: &Attribute) -> Option<String> {
    let is_call =
        |node: &Attribute| node.get_bare_value().and_then(items::find_function_name).is_some();
    let is_list = match (is_call(node), new.get_token_list()) {
        // If the document has the text of `old`, the type may be a string.
        (true, None) => {
            is_call(new) && is_call(old) && node.get_bare_value() != old.get_bare_value()
        }
        (true, Some(tokens)) => {
            !items::is_scalar(tokens.split(' ').next().unwrap_or_default()) && !tokens.contains('"')
        }
        (false, None) => false,
        (false, Some(tokens)) => {
            !tokens.contains('"')
                && (old.get_token_list().is_some()
                    || (!new.parse_line().start.annotations.contains(read::Annotation::List)
                        && items::parse_items(old).is_some_and(|items| items.is_list)))
        }
    };
    let (ranges, old_tokens, new_tokens) =
        is_list.then(|| (node.list_tokens(), old.list_token_texts(), new.list_token_texts()))?;
    // A type may skip the index before a variant's name.
    let ranges = ranges
        .get(ranges.len().checked_sub(old_tokens.len()).filter(|&skipped| skipped <= 1)?..)?;
    // In a block, removing a token could remove a line or a comment with it.
    let can_resize = node.parse_line().syntax != ValueSyntax::Block;
    let tokens = Tokens { text: node.get_head(), ranges, default_separator: " " };
    (!ranges.is_empty()
        && !new_tokens.is_empty()
        && (can_resize || old_tokens.len() == new_tokens.len()))
    .then(|| tokens.apply_difference(&old_tokens, &new_tokens, match_style))?
}

/// Returns `new` in the style in which `written` encodes `old`.
pub fn match_style(written: &str, old: &str, new: &str) -> String {
    const BOOLS: [[&str; 2]; 7] = [
        ["0", "1"],
        ["no", "yes"],
        ["No", "Yes"],
        ["NO", "YES"],
        ["false", "true"],
        ["False", "True"],
        ["FALSE", "TRUE"],
    ];
    let is_integer = |token: &str| number::parse_integer(token.as_bytes()).is_some();
    let index = written.strip_suffix(old).filter(|index| index.ends_with(' '));
    if let ("true" | "false", "true" | "false") = (old, new)
        && let Some(pair) = BOOLS.iter().find(|pair| pair.contains(&written))
    {
        pair[usize::from(new == "true")].into()
    } else if let Some(index) = index.filter(|index| is_integer(index.trim_end())) {
        [index, new].concat()
    } else {
        match_number_style(written, old, new).into()
    }
}

fn rewrite_value(node: &Attribute, old: Option<&Attribute>, new: &Attribute) -> String {
    let (head, line, indent) = (node.get_head(), node.parse_line(), node.get_indent());
    let end = detect_line_end(&head[line.start.offset..]);
    let other = layout::reindent(new, &new.get_head()[new.find_line_start()..], indent, end);
    let new_line = parse_first_line(&node.create_lexer(), &other);

    // Whether a name's end is a type suffix depends on the value after it.
    let kept = [&head[line.name.clone()], &other[new_line.name.end..]].concat();
    let suffixes = [
        line.find_suffix(head.as_bytes()),
        parse_first_line(&node.create_lexer(), &kept).find_suffix(kept.as_bytes()),
    ];
    let is_same_name = suffixes == [new_line.find_suffix(other.as_bytes()); 2];
    // A name whose quote is never closed would include the value.
    let is_open = head[line.name.clone()].starts_with(['"', '\''])
        && read::find_closing_quote(head.as_bytes(), line.name.clone()).is_none();
    let name = if is_same_name && !is_open {
        &head[line.name.clone()]
    } else {
        &other[new_line.name.clone()]
    };
    let value = match (old.and_then(Attribute::get_bare_value), new.get_bare_value(), line.syntax) {
        (Some(old), Some(new), ValueSyntax::Bare) => {
            match_style(&head[line.value.clone()], old, new)
        }
        (Some(_), Some(new), ValueSyntax::Quoted) if !new.contains(['"', '\\']) => {
            format!("\"{new}\"")
        }
        _ => other[new_line.value.clone()].into(),
    };
    let space = match &head[line.name.end..line.value.start.max(line.name.end)] {
        _ if value.is_empty() => "",
        "" => " ",
        space => space,
    };
    let stop = find_line_end(head.as_bytes(), line.start.offset);
    let comment = &head[line.value.end.max(line.name.end)..stop];
    let comment = comment.strip_suffix('\r').unwrap_or(comment);
    let text = [name, space, &value].concat();
    let below = other.split_once('\n').unwrap_or_default().1;
    // The comments in a block's lines move above the attribute.
    let mut above = head[..node.find_line_start()].to_owned();
    if line.syntax == ValueSyntax::Block {
        above.extend(
            comments::find_comments(&head[line.body]).flat_map(|comment| [indent, comment, end]),
        );
    }
    let above = above.as_str();

    if comment.bytes().all(is_space)
        || comments::can_precede_comment(
            &[&text, &comment[..comment.len() - comment.trim_ascii_start().len()]].concat(),
        )
    {
        [above, indent, &text, comment, end, below].concat()
    } else {
        [above, indent, comment.trim_ascii_start(), end, indent, &text, end, below].concat()
    }
}

/// Returns `node` under another `name`, or `None` if its line would then be read differently.
pub fn replace_name(node: &Attribute, name: &str, is_reserved: bool) -> Option<Attribute> {
    let (head, line) = (node.get_head(), node.parse_line());
    let mut encoded = if is_reserved { name.into() } else { encode_name(name) };
    let above =
        comments::rename_annotations(&head[..line.name.start], str::from_utf8(&encoded).ok()?);
    if let Some(suffix) = line.find_suffix(head.as_bytes()) {
        let name_end = encoded.len();
        write::insert_suffix(&mut encoded, name_end, suffix);
    }
    let renamed =
        node.with_head([&above, str::from_utf8(&encoded).ok()?, &head[line.name.end..]].concat());
    (renamed.key() == name && renamed.value() == node.value()).then_some(renamed)
}
