//! The grammar of a field under `define`: `name: type(argument):[min,max] default`.

use std::ops::Range;

use super::node::Source;
use crate::lax::read::{Line, find_closing_quote};
use crate::text::input::{is_space, trim};
use crate::{Error, Result};

pub struct Declaration {
    /// The field's name and the default that ends the line, as if they were adjacent.
    pub line: Line,
    pub type_name: Range<usize>,
    /// What is in the parentheses: a default, or a date's format.
    pub argument: Option<Range<usize>>,
    /// What is in the square brackets.
    pub range: Option<Range<usize>>,
}

impl Declaration {
    /// Reads a line that has a `:` or a `=` after its name.
    pub fn parse(source: &Source, line: &Line) -> Result<Option<Self>> {
        let end = if line.value.is_empty() { line.name.end } else { line.value.end };
        let bytes = &source.bytes()[..end];
        let is_quoted = matches!(bytes[line.name.start], b'"' | b'\'');
        let in_name = line.name.clone().filter(|_| !is_quoted && line.find_suffix(bytes).is_none());
        let mut offsets = in_name.chain(line.value.clone().take(1));
        let Some(sign) = offsets.find(|&offset| matches!(bytes[offset], b':' | b'=')) else {
            return Ok(None);
        };

        let start = trim(bytes, sign + 1..end).start;
        let ends_name =
            |&offset: &usize| is_space(bytes[offset]) || b"([:".contains(&bytes[offset]);
        let type_name = start..(start..end).find(ends_name).unwrap_or(end);
        let mut offset = type_name.end;
        let argument = parse_bracketed(bytes, &mut offset, b"(", b')')?;
        let mut range = None;
        for opening in ["[", ":[", ": ["] {
            range = range.or(parse_bracketed(bytes, &mut offset, opening.as_bytes(), b']')?);
        }
        if type_name.is_empty() || bytes.get(offset).is_some_and(|&byte| !is_space(byte)) {
            return Err(Error::syntax(
                "expected a type, such as `uint` or `real(5):[1,10]`",
                offset,
            ));
        }

        let name = line.name.start..sign.min(line.name.end);
        let last_token = if offset == type_name.end { type_name.start } else { offset - 1 };
        let line = Line {
            name,
            start: line.start,
            is_verbatim: false,
            ..source.parse_line_from(line, last_token)?
        };
        Ok(Some(Self { line, type_name, argument, range }))
    }
}

/// Returns the text between the brackets at `offset`, and moves `offset` past them.
fn parse_bracketed(
    bytes: &[u8],
    offset: &mut usize,
    opening: &[u8],
    closing: u8,
) -> Result<Option<Range<usize>>> {
    if !bytes[*offset..].starts_with(opening) {
        return Ok(None);
    }
    let rest = trim(bytes, *offset + opening.len()..bytes.len());
    let quote =
        (bytes.get(rest.start) == Some(&b'"')).then(|| find_closing_quote(bytes, rest.clone()));
    let from = quote.flatten().unwrap_or(rest.start);
    let end = (from..rest.end).find(|&end| bytes[end] == closing).ok_or_else(|| {
        Error::syntax(format_args!("this is never closed by `{}`", char::from(closing)), *offset)
    })?;
    *offset = end + 1;
    Ok(Some(trim(bytes, rest.start..end)))
}
