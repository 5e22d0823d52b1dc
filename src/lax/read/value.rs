//! The syntaxes of a value beyond bare text: quotes, blocks and heredocs.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::{
    Lexer, Line, LineStart, ValueSyntax, find_closing_quote, find_comment,
    find_line_end_and_comment, iter_lines,
};
use crate::error::create_excerpt;
use crate::text::input::{find_line_end, find_next_line, is_space, trim};
use crate::text::scan;
use crate::{Error, Result};

impl Lexer {
    pub(super) fn parse_special_value(&self, bytes: &[u8], line: &mut Line) -> Result<()> {
        let Range { start, end } = line.value;
        line.body = line.end..line.end;
        match &bytes[start..end] {
            [] => line.syntax = ValueSyntax::Absent,
            [b'"', ..] if find_closing_quote(bytes, start..end) == Some(end - 1) => {
                line.syntax = ValueSyntax::Quoted
            }
            b"\\" => {
                let mut lines = self.iter_block(line);
                line.outdented_line = lines.skip_to_end(bytes);
                (line.body.end, line.end) = (lines.offset, lines.offset);
                line.syntax =
                    if line.body.is_empty() { ValueSyntax::Absent } else { ValueSyntax::Block };
            }
            [b'<', b'<', b'<', file @ ..] if !file.is_empty() => line.syntax = ValueSyntax::Include,
            [b'<', b'<', b'<'] => {}
            [b'<', ..] => self.parse_heredoc(bytes, line)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn parse_heredoc(&self, bytes: &[u8], line: &mut Line) -> Result<()> {
        let is_raw = bytes[line.value.clone()].starts_with(b"<<");
        let tag = &bytes[trim(bytes, line.value.start + 1 + usize::from(is_raw)..line.value.end)];
        if tag.is_empty() || tag.iter().any(|&byte| is_space(byte) || byte == b'>') {
            return Ok(());
        }
        let mut closing = is_raw.then(|| self.find_unindented_line(bytes, tag, line.end)).flatten();
        line.syntax =
            if closing.is_some() { ValueSyntax::RawHeredoc } else { ValueSyntax::Heredoc };
        let mut margin = u32::MAX;
        let mut lines = iter_lines(bytes, line.end..bytes.len());
        while closing.is_none() {
            let Some(next) = lines.next() else {
                return Err(create_unclosed_error(bytes, tag, line));
            };
            closing = (&bytes[self.strip_margin(bytes, next.clone(), &mut margin)] == tag)
                .then_some(next.start);
        }
        line.body.end = closing.unwrap_or_default();
        line.end = find_next_line(bytes, line.body.end);
        check_closing_tag(bytes, tag, line.body.clone())
    }

    /// The first line from `from` on that is exactly `tag`.
    pub fn find_unindented_line(&self, bytes: &[u8], tag: &[u8], from: usize) -> Option<usize> {
        let (hasher, unindented) = self.unindented_lines.get_or_init(|| {
            let hasher = RandomState::default();
            let candidates = iter_lines(bytes, 0..bytes.len())
                .filter(|line| !line.is_empty() && !bytes[line.clone()].contains(&b' '));
            let mut unindented: Vec<_> = candidates
                .map(|line| (hasher.hash_one(&bytes[line.clone()]), line.start))
                .collect();
            unindented.sort_unstable();
            (hasher, unindented)
        });
        let hash = hasher.hash_one(tag);
        let later = unindented[unindented.partition_point(|&line| line < (hash, from))..].iter();
        let mut starts = later.take_while(|line| line.0 == hash).map(|line| line.1);
        starts.find(|&start| {
            iter_lines(bytes, start..bytes.len()).next().is_some_and(|line| &bytes[line] == tag)
        })
    }

    /// A heredoc's line without the margin, which is the least indent so far of a line with text.
    pub(super) fn strip_margin(
        &self,
        bytes: &[u8],
        line: Range<usize>,
        margin: &mut u32,
    ) -> Range<usize> {
        let (width, offset) = self.measure_indent(bytes, line.clone(), *margin);
        if offset < line.end {
            *margin = width.min(*margin);
        }
        offset..line.end
    }

    pub fn iter_block(&self, line: &Line) -> Block<'_> {
        Block { lexer: self, offset: line.body.start, column: line.start.column, margin: u32::MAX }
    }

    /// The text of a value: a range of the input if it is verbatim, or else in `out`.
    /// An inclusion gives its own line.
    pub fn decode_value(&self, text: &str, line: &Line, out: &mut String) -> Option<Range<usize>> {
        let bytes = text.as_bytes();
        let Range { start, end } = line.value;
        out.clear();
        match line.syntax {
            ValueSyntax::Absent => return Some(start..start),
            ValueSyntax::Bare | ValueSyntax::Include => return Some(start..end),
            ValueSyntax::Quoted if !scan::any(&bytes[start..end], |lanes| lanes.is(b'\\')) => {
                return Some(start + 1..end - 1);
            }
            ValueSyntax::Quoted => unescape_byte(b'"', &text[start + 1..end - 1], out),
            ValueSyntax::Escaped => unescape_byte(b'#', &text[start..end], out),
            ValueSyntax::Block => {
                let mut lines = self.iter_block(line);
                out.reserve(line.body.len());
                while lines.offset < line.body.end
                    && let Some((content, syntax)) = lines.next(bytes)
                {
                    match &text[content.clone()] {
                        "." => {}
                        dot if dot.starts_with('\\') && dot.trim_start_matches('\\') == "." => {
                            out.push_str(&dot[1..])
                        }
                        escaped if syntax == ValueSyntax::Escaped => {
                            unescape_byte(b'#', escaped, out)
                        }
                        _ if out.is_empty() && lines.offset == line.body.end => {
                            return Some(content);
                        }
                        verbatim => out.push_str(verbatim),
                    }
                    out.push('\n');
                }
                out.pop();
            }
            ValueSyntax::Heredoc | ValueSyntax::RawHeredoc => {
                let mut margin = if line.syntax == ValueSyntax::Heredoc { u32::MAX } else { 0 };
                for next in iter_lines(bytes, line.body.clone()) {
                    out.push_str(&text[self.strip_margin(bytes, next, &mut margin)]);
                    out.push('\n');
                }
                out.pop();
            }
        }
        None
    }

    /// Appends complete lines that contain attributes at column `from`, each after a line end and with
    /// the indentation `to`. A heredoc's lines stay as they are, since its margin is its own.
    pub fn reindent(
        &self,
        bytes: &[u8],
        range: Range<usize>,
        from: u32,
        to: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (mut line, mut fixed) = (Line::default(), 0..0);
        let mut attribute = self.find_attribute(bytes, range.start);
        for next in iter_lines(bytes, range) {
            out.push(b'\n');
            let mut start = next.start;
            if !fixed.contains(&start) {
                start = self.measure_indent(bytes, next.clone(), from - 1).1;
                if start < next.end {
                    out.extend_from_slice(to);
                }
            }
            out.extend_from_slice(&bytes[start..next.end]);

            if next.contains(&attribute.offset) {
                self.parse_line(bytes, attribute, &mut line)?;
                attribute = self.find_attribute(bytes, line.end);
                if line.syntax.is_heredoc() {
                    fixed = line.body.start..line.end;
                }
                // Elsewhere, a later line with the tag at the left edge would make this raw.
                if line.syntax == ValueSyntax::Heredoc
                    && bytes[line.value.clone()].starts_with(b"<<")
                {
                    out.remove(out.len() - (next.end - line.value.start));
                }
            }
            // A line's own last CR is not to be taken for part of its end.
            out.extend(out.ends_with(b"\r").then_some(b'\r'));
        }
        Ok(())
    }
}

/// A closing tag with spaces after it closes nothing, so the value would take in the next heredoc
/// of that tag and all the attributes before it.
fn check_closing_tag(bytes: &[u8], tag: &[u8], body: Range<usize>) -> Result<()> {
    let mut lines = iter_lines(bytes, body);
    let is_spaced_tag = |line: &Range<usize>| {
        !bytes[line.clone()].ends_with(tag) && bytes[trim(bytes, line.clone())] == *tag
    };
    let opens = |line: Range<usize>| {
        let before = bytes[line.start..find_comment(bytes, line).0].trim_ascii_end();
        before.strip_suffix(tag).is_some_and(|rest| rest.trim_ascii_end().ends_with(b"<"))
    };
    match lines.find(is_spaced_tag) {
        Some(spaced) if lines.any(opens) => Err(Error::syntax(
            format_args!("this line does not end the heredoc; {REMOVE_SPACES}"),
            spaced.start,
        )),
        _ => Ok(()),
    }
}

/// What has ended a block before the text `rest`, and how to continue the block instead.
pub fn explain_block_end(rest: &[u8]) -> (&'static str, &'static str) {
    match rest.trim_ascii_start().starts_with(b"#") {
        true => ("a comment line", "move the comment to the end of a line of the block"),
        false => ("an empty line", "write `.` for an empty line inside a block"),
    }
}

const REMOVE_SPACES: &str = "remove the spaces around the closing tag";

#[cold]
pub(super) fn create_unclosed_error(bytes: &[u8], tag: &[u8], line: &Line) -> Error {
    let spaced =
        iter_lines(bytes, line.end..bytes.len()).any(|next| bytes[trim(bytes, next)] == *tag);
    let hint = match spaced {
        true => REMOVE_SPACES,
        false => "quote text that starts with `<`",
    };
    let tag = create_excerpt(&String::from_utf8_lossy(tag));
    Error::eof(format_args!("this value is never closed by `{tag}`; {hint}"), line.value.start)
}

pub(super) fn unescape_byte(special: u8, text: &str, out: &mut String) {
    let (bytes, mut copied, mut offset) = (text.as_bytes(), 0, 0);
    while offset < bytes.len() {
        offset = scan::find(bytes, offset, |lanes| lanes.is(b'\\'));
        if bytes.get(offset + 1) == Some(&special) {
            out.push_str(&text[copied..offset]);
            copied = offset + 1;
        }
        offset += 2;
    }
    out.push_str(&text[copied..]);
}

/// The lines of a block.
pub struct Block<'a> {
    lexer: &'a Lexer,
    /// The start of the next line.
    pub offset: usize,
    column: u32,
    margin: u32,
}

impl Block<'_> {
    /// Moves to the end, and returns the text of the first line that lowers the margin.
    fn skip_to_end(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut outdented_line = None;
        loop {
            let margin = self.margin;
            let start = match LineStart::find_canonical(bytes, self.offset) {
                Some(attribute) if attribute.column > self.column => {
                    let end = scan::find_far(bytes, attribute.offset, |lanes| lanes.is(b'\n'));
                    self.margin = margin.min(attribute.column - 1);
                    self.offset = (end + 1).min(bytes.len());
                    Some(attribute.offset)
                }
                Some(_) => None,
                None => self.next(bytes).map(|(text, _)| text.start),
            };
            if start.is_none() {
                return outdented_line;
            } else if self.margin < margin && margin != u32::MAX {
                outdented_line = outdented_line.or(start);
            }
        }
    }

    /// The next line without margin, comment and trailing space, and whether it has `\#` in it.
    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8]) -> Option<(Range<usize>, ValueSyntax)> {
        let (width, start) =
            self.lexer.measure_indent(bytes, self.offset..bytes.len(), self.margin);
        if width < self.column || start == bytes.len() {
            return None;
        }
        let (line_end, stop, syntax) = find_line_end_and_comment(bytes, start);
        let stop = stop - usize::from(stop == line_end && bytes[stop - 1] == b'\r');
        let text = trim(bytes, start..stop);
        let end = if text.is_empty() { stop } else { text.end };
        if start >= end {
            return None;
        }
        (self.offset, self.margin) = ((line_end + 1).min(bytes.len()), width.min(self.margin));
        Some((start..end, syntax))
    }
}

/// The comment after a name that ends at `name_end`, if it reads as one token, such as a color.
pub fn find_value_like_comment(text: &str, name_end: usize) -> Option<Range<usize>> {
    let rest = trim(text.as_bytes(), name_end..find_line_end(text.as_bytes(), name_end));
    let mut tokens = text[rest.clone()].split_ascii_whitespace();
    let first = tokens.next()?;
    let is_value = first.strip_prefix('#')?.starts_with(char::is_alphanumeric)
        && tokens.next().is_none_or(|token| token.starts_with('#'));
    is_value.then_some(rest.start..rest.start + first.len())
}
