//! Which lines have no meaning to definitions, and how the writer keeps a user's data so.

use foldhash::HashSet;

use super::date;
use crate::Result;
use crate::lax::read::{Lexer, Line, ValueSyntax};
use crate::lax::write;

pub const DEFINE: &str = "define";
pub const DEFAULT: &str = "default";

/// Whether a line is only data, whatever its text: its name is quoted, annotated or reserved.
pub fn is_literal(bytes: &[u8], line: &Line) -> bool {
    matches!(bytes[line.name.start], b'"' | b'\'' | b'$') || line.find_suffix(bytes).is_some()
}

/// Quotes each name of a written document that would make its line a definition, a dated entry or
/// a reference.
pub fn quote_special_names(bytes: &[u8]) -> Result<Vec<u8>> {
    let (lexer, mut line) = (Lexer::default(), Line::default());
    let (mut out, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    let mut entries = HashSet::default();
    let mut next = lexer.find_attribute(bytes, 0);
    while next.column > 0 {
        lexer.parse_line(bytes, next, &mut line)?;
        next = lexer.find_attribute(bytes, line.end);
        let (name, is_entry) = (&bytes[line.name.clone()], line.start.column == 1);
        let is_special = if line.syntax == ValueSyntax::Absent {
            next.column <= line.start.column && entries.contains(name)
        } else {
            is_entry
                && ([DEFINE, DEFAULT].map(str::as_bytes).contains(&name)
                    || date::find_leading_date(&bytes[line.value.clone()]).is_some())
        };
        if is_special && !is_literal(bytes, &line) {
            out.extend_from_slice(&bytes[copied..line.name.start]);
            write::write_quoted_name(&mut out, name);
            copied = line.name.end;
        }
        if is_entry {
            let mark = line.find_suffix(bytes).map_or(0, |mark| mark.as_str().len());
            entries.insert(&name[..name.len() - mark]);
        }
    }
    out.extend_from_slice(&bytes[copied..]);
    Ok(out)
}
