//! Which lines belong to an attribute, and how they are indented at its position.

use super::heredocs::{convert_to_crlf, keep_indented};
use super::{Attribute, Kind, Lax};
use crate::document::{Placement, Span, detect_line_end};
use crate::lax::read::{Lexer, Line};
use crate::text::input::{find_conflict, find_line_start, get_content_start, is_space};

/// What new text needs to know about the file.
#[derive(Default)]
pub struct Layout {
    /// One level of indentation. It is empty if the file indents nothing.
    pub indent_step: IndentStep,
    pub is_laidout: bool,
}

/// A number of tabs, then a number of spaces.
#[derive(Clone, Copy, Default)]
pub struct IndentStep(u8, u8);

impl IndentStep {
    /// Returns `outer` with one more level, which is two spaces if the file has none.
    fn append_to(self, outer: &str) -> String {
        let Self(tabs, spaces) = if self.0 + self.1 == 0 { Self(0, 2) } else { self };
        [outer, &"\t".repeat(tabs.into()), &" ".repeat(spaces.into())].concat()
    }
}

/// Returns the children in the body of `node`. Each has the comments directly above it, and the
/// deeper ones below it.
pub fn split_attributes(node: &Attribute) -> Vec<Span<Kind>> {
    let (lexer, bytes) = (node.create_lexer(), node.get_body().as_bytes());
    let (mut children, mut line, mut end) = (Vec::new(), Line::default(), 0);
    let mut next = lexer.find_attribute(bytes, 0);
    let mut start = find_comments_above(bytes, 0, next.offset);
    while next.column > 0 {
        let first = next;
        while next.offset == first.offset || next.column > first.column {
            end = lexer.parse_line(bytes, next, &mut line).map_or(bytes.len(), |()| line.end);
            next = lexer.find_attribute(bytes, end);
        }
        let mut next_start = if next.column > 0 {
            find_comments_above(bytes, end, next.offset)
        } else {
            bytes.len()
        };
        // After an empty line, even indented comments belong to the attribute directly below them.
        let limit = if next_start > end { next_start } else { bytes.len() };
        let limited = if next.column > 0 && next_start > end { Default::default() } else { next };
        end = lexer.find_end_with_comments(&bytes[..limit], end, first.column, limited);
        next_start = next_start.max(end);
        children.push(Span::new(Kind::Attribute, start..end));
        start = next_start;
    }
    children
}

/// Returns the start of the comment lines directly above `offset`, but not before `limit`.
fn find_comments_above(bytes: &[u8], limit: usize, offset: usize) -> usize {
    let mut start = find_line_start(bytes, offset).max(limit);
    while start > limit
        && let above = find_line_start(bytes, start - 1).max(limit)
        && bytes[above..start].trim_ascii_start().starts_with(b"#")
    {
        start = above;
    }
    start
}

/// Returns the indentation of the first indented line that is not a comment, if it is narrow.
pub fn detect_indent_step(text: &str) -> IndentStep {
    const MAX_WIDTH: usize = 8;

    let lines = text.lines().map(|line| (line, line.trim_start_matches([' ', '\t'])));
    let mut lines = lines.filter(|(_, rest)| !rest.is_empty() && !rest.starts_with('#'));
    let indent = lines.find_map(|(line, rest)| line.strip_suffix(rest).filter(|it| !it.is_empty()));
    let indent = indent.filter(|indent| indent.len() <= MAX_WIDTH).unwrap_or_default();
    IndentStep(indent.matches('\t').count() as u8, indent.matches(' ').count() as u8)
}

/// Returns the column and the indentation of the first attribute in a text.
fn find_indentation<'a>(lexer: &Lexer, text: &'a str) -> (u32, &'a str) {
    let attribute = lexer.find_attribute(text.as_bytes(), 0);
    (attribute.column, &text[find_line_start(text.as_bytes(), attribute.offset)..attribute.offset])
}

/// Returns the `text` of an attribute with another `indent` and `line_end`. `node` has the options.
pub fn reindent(node: &Attribute, text: &str, indent: &str, line_end: &str) -> String {
    let lexer = &node.create_lexer();
    let (column, mut lines) = (find_indentation(lexer, text).0.max(1), Vec::new());
    // The text has been read before, so it has no error.
    _ = lexer.reindent(text.as_bytes(), 0..text.len(), column, indent.as_bytes(), &mut lines);
    let text: String =
        String::from_utf8_lossy(&lines).split('\n').skip(1).flat_map(|line| [line, "\n"]).collect();
    if line_end == "\n" { text } else { convert_to_crlf(&node.create_lexer(), &text) }
}

pub fn fit_attribute(placement: &mut Placement<Lax>, out: &mut String) {
    let Placement { parent, child, parent_start, previous_start: previous, trivia_start, start } =
        *placement;
    let lexer = parent.create_lexer();
    let (outer, outer_indent) = match parent.kind {
        Kind::Root => (0, ""),
        _ => find_indentation(&lexer, parent.get_head()),
    };
    let column = find_indentation(&lexer, &out[start..]).0;
    let above = previous.map(|previous| find_indentation(&lexer, &out[previous..]));
    if child.is_new || column <= outer || above.is_some_and(|above| above.0 < column) {
        let sibling = || {
            let siblings = parent.children().filter(|sibling| !sibling.is_new);
            siblings
                .map(|sibling| find_indentation(&lexer, sibling.get_head()))
                .find(|one| one.0 > outer)
        };
        let indent = match (above.or_else(sibling), parent.kind) {
            (Some((_, indent)), _) => indent.into(),
            (None, Kind::Root) => String::new(),
            (None, _) => parent.get_layout().indent_step.append_to(outer_indent),
        };
        // The line above may be the end of a heredoc, which has LF in any file.
        let line_end = match placement.get_line_end(out) {
            "\n" if previous.is_some() || parent.kind != Kind::Root => {
                detect_line_end(&out[previous.unwrap_or(parent_start)..start])
            }
            line_end => line_end,
        };
        let text = reindent(parent, &out[start..], &indent, line_end);
        out.replace_range(start.., &text);
        // A name that has come to the left edge is escaped if it would open a merge conflict there.
        if let Some(offset) = find_conflict(&text) {
            out.insert(start + offset, '\\');
        }
    }
    if parent.kind == Kind::Attribute || previous.is_some() {
        placement.start += end_block(&lexer, out, previous.unwrap_or(parent_start), trivia_start);
    }
}

pub fn print_tail(
    node: &Attribute,
    tail: &str,
    out: &mut String,
    start: usize,
    trivia_start: usize,
) {
    out.push_str(tail);
    end_block(&node.create_lexer(), out, start, trivia_start);
    if node.kind == Kind::Root && out.contains("<<") {
        keep_indented(node, out);
    }
}

/// Inserts an empty line at `offset` if a block in the attributes from `start` on would continue
/// into the line there. Returns the number of bytes inserted.
fn end_block(lexer: &Lexer, out: &mut String, start: usize, offset: usize) -> usize {
    let (bytes, mut line) = (&out.as_bytes()[start..], Line::default());
    let is_indented =
        out.as_bytes().get(offset).is_some_and(|&byte| byte != b'\n' && is_space(byte));
    if !is_indented || !out[start..offset].contains('\\') {
        return 0;
    }
    let mut attribute =
        lexer.find_attribute(bytes, if start == 0 { get_content_start(out) } else { 0 });
    while start + attribute.offset < offset && lexer.parse_line(bytes, attribute, &mut line).is_ok()
    {
        attribute = lexer.find_attribute(bytes, line.end);
    }
    if start + line.end <= offset {
        return 0;
    }
    let line_end = detect_line_end(&out[start..]);
    out.insert_str(offset, line_end);
    line_end.len()
}

impl Attribute {
    /// Returns the offset in the head at which the attribute's own line starts.
    pub(super) fn find_line_start(&self) -> usize {
        find_line_start(
            self.get_head().as_bytes(),
            self.create_lexer().find_attribute(self.get_head().as_bytes(), 0).offset,
        )
    }

    pub(super) fn get_indent(&self) -> &str {
        find_indentation(&self.create_lexer(), self.get_head()).1
    }
}
