//! Lax's encoding of names and text, in the forms that Laxkit reads back.

use super::read::has_no_break_space;
use super::tokens;
use crate::name::{self, TypeSuffix};
use crate::text::input::{BOM, is_space, trim};
use crate::text::output::{append_prefix, insert};
use crate::text::scan;

/// An LF and the widest indentation that the fast paths handle.
pub const LINE_START: &[u8; 48] = b"\n                                               ";

/// Starts a line.
#[inline(always)]
pub fn begin_line(out: &mut Vec<u8>, indent: usize) {
    #[inline(never)]
    fn begin_line_slow(out: &mut Vec<u8>, indent: usize) {
        out.push(b'\n');
        out.resize(out.len() + indent, b' ');
    }
    if indent < LINE_START.len() && out.capacity() - out.len() >= LINE_START.len() {
        append_prefix(out, LINE_START, 1 + indent);
    } else {
        begin_line_slow(out, indent);
    }
}

#[inline(always)]
pub fn is_verbatim_name(name: &[u8]) -> bool {
    !(scan::any(name, |lanes| lanes.is_at_most(b'#') | lanes.is(b'\\') | lanes.is(b'?'))
        || has_no_break_space(name)
        || matches!(name, [] | [b'\'' | b'<', ..])
        || name == name::ROOT.as_bytes()
        || name == name::ITEM.as_bytes()
        || name.starts_with(BOM.as_bytes()))
}

#[cold]
pub fn write_quoted_name(out: &mut Vec<u8>, name: &[u8]) {
    out.push(b'"');
    for &byte in name {
        match byte {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\t' => out.extend_from_slice(b"\\t"),
            b'\\' | b'"' | b'#' | b'?' => out.extend_from_slice(&[b'\\', byte]),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}

/// A name as it is written.
pub fn encode_name(name: &str) -> Vec<u8> {
    let mut out = Vec::new();
    match is_verbatim_name(name.as_bytes()) {
        true => out.extend_from_slice(name.as_bytes()),
        false => write_quoted_name(&mut out, name.as_bytes()),
    }
    out
}

/// Adds a type suffix to the name that ends at `name_end`.
pub fn insert_suffix(out: &mut Vec<u8>, name_end: usize, suffix: TypeSuffix) {
    let offset = name_end - usize::from(out[name_end - 1] == b'"');
    insert(out, offset, suffix.as_str().as_bytes());
}

/// The syntax in which a text has been written.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum TextSyntax {
    Line,
    /// Several lines, which an empty line must separate from any children.
    Lines,
    /// One line in our own escapes, so the name needs [`TypeSuffix::Spelled`].
    Escaped,
}

/// Writes a space and a value. Any further lines get `indent`.
#[inline]
pub fn write_text(out: &mut Vec<u8>, text: &[u8], indent: usize) -> TextSyntax {
    let is_bare = matches!(text, [first, ..] if !matches!(first, b' ' | b'"' | b'<' | b'\\'))
        && !text.ends_with(b" ")
        && !scan::any(text, |lanes| lanes.is_at_most(b'\r') | lanes.is(b'#'))
        && tokens::infer_scalar(text, 0..text.len()).is_none()
        && !tokens::is_list(text, 0..text.len());
    if !is_bare {
        return write_text_slow(out, text, indent);
    }
    out.push(b' ');
    out.extend_from_slice(text);
    TextSyntax::Line
}

fn write_text_slow(out: &mut Vec<u8>, text: &[u8], indent: usize) -> TextSyntax {
    let start = out.len();
    let is_quotable = !scan::any(text, |lanes| lanes.is(0) | lanes.is(b'\r') | lanes.is(b'\n'));
    if is_quotable && !would_open_comment(out, text) && write_quoted(out, text) {
        return TextSyntax::Line;
    }
    out.truncate(start);
    write_unquoted(out, text, indent)
}

/// Writes text that cannot be bare or quoted: as a block, as a heredoc, or with percent escapes.
pub fn write_unquoted(out: &mut Vec<u8>, text: &[u8], indent: usize) -> TextSyntax {
    let start = out.len();
    let is_native = !scan::any(text, |lanes| lanes.is(0) | lanes.is(b'\r'));
    if is_native && scan::any(text, |lanes| lanes.is(b'\n')) && write_block(out, text, indent) {
        return TextSyntax::Lines;
    }
    out.truncate(start);
    if is_native && !text.first().copied().is_none_or(is_space) {
        write_heredoc(out, text, indent);
        return TextSyntax::Lines;
    }
    out.extend_from_slice(b" \"");
    name::percent_encode(out, text, b"\"#\\");
    out.push(b'"');
    TextSyntax::Escaped
}

/// Laxkit counts the name's quotes too, and after an odd number it takes a quoted `#` for a comment.
pub fn would_open_comment(out: &[u8], text: &[u8]) -> bool {
    let line = out.iter().rev().take_while(|&&byte| byte != b'\n');
    text.contains(&b'#') && line.filter(|&&byte| byte == b'"').count() % 2 == 1
}

/// Laxkit undoes only `\"`, and counts escaped quotes too when it looks for a comment.
fn write_quoted(out: &mut Vec<u8>, text: &[u8]) -> bool {
    let (mut from, mut is_protected) = (0, true);
    out.extend_from_slice(b" \"");
    loop {
        let offset = scan::find(text, from, |lanes| lanes.is_either(b'"', b'#'));
        out.extend_from_slice(&text[from..offset]);
        let backslashes =
            text[from..offset].iter().rev().take_while(|&&byte| byte == b'\\').count();
        match text.get(offset) {
            Some(b'#') if is_protected => out.push(b'#'),
            Some(b'"') if backslashes % 2 == 0 => {
                out.extend_from_slice(b"\\\"");
                is_protected = !is_protected;
            }
            None if backslashes % 2 == 0 => break,
            _ => return false,
        }
        from = offset + 1;
    }
    out.push(b'"');
    true
}

fn iter_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let line = text.get(from..crate::text::input::find_line_end(text, from))?;
        from += line.len() + 1;
        Some(line)
    })
}

fn write_block(out: &mut Vec<u8>, text: &[u8], indent: usize) -> bool {
    if scan::any(text, |lanes| lanes.is(b'#')) || (is_space(text[0]) && text[0] != b'\n') {
        return false;
    }
    out.extend_from_slice(b" \\");
    iter_lines(text).all(|line| {
        begin_line(out, indent);
        out.extend_from_slice(match line {
            b"" => b".",
            b"." => b"\\.",
            _ => line,
        });
        !(line.last().copied().is_some_and(is_space) || line.starts_with(b"\\\\") || line == b"\\.")
    })
}

fn write_heredoc(out: &mut Vec<u8>, text: &[u8], indent: usize) {
    const TAG: &[u8] = b"END";
    // One more `_` than any line of the text has after the tag.
    let similar_lines = iter_lines(text)
        .filter_map(|line| line[trim(line, 0..line.len())].strip_prefix(TAG))
        .filter(|rest| rest.iter().all(|&b| b == b'_'));
    let tag =
        [TAG, &b"_".repeat(similar_lines.map(|rest| rest.len() + 1).max().unwrap_or(0))].concat();
    out.extend_from_slice(b" < ");
    out.extend_from_slice(&tag);
    for line in iter_lines(text).chain([&tag[..]]) {
        begin_line(out, indent);
        out.extend_from_slice(line);
    }
}

/// Writes a space and text as one token of a list, if it can be one.
pub fn write_token(out: &mut Vec<u8>, text: &[u8]) -> bool {
    let is_bare =
        tokens::is_bare_token(text) && tokens::infer_scalar(text, 0..text.len()).is_none();
    let needs_escape =
        |lanes: scan::Lanes| lanes.is_at_most(b'\r') | lanes.is(b'"') | lanes.is(b'\\');
    if !is_bare && (scan::any(text, needs_escape) || would_open_comment(out, text)) {
        return false;
    }
    let quote = (!is_bare).then_some(b'"');
    out.push(b' ');
    out.extend(quote);
    out.extend_from_slice(text);
    out.extend(quote);
    true
}
