//! Lax's grammar: lines, names and the syntaxes of a value, as ranges of the input.

mod annotation;
mod value;

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::fast::RandomState;

pub use self::annotation::{Annotation, Annotations, is_annotation};
pub use self::value::{explain_block_end, find_value_like_comment};
use crate::Result;
use crate::name::{self, TypeSuffix};
use crate::text::input::{find_line_end, find_line_start, find_next_line, is_space, trim};
use crate::text::scan::{self, Lanes, MatchIterator};

/// Where an attribute's line begins.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub struct LineStart {
    /// The first byte of the name.
    pub offset: usize,
    /// The name's column, from 1. It is 0 at the end of the input, which so closes every level.
    pub column: u32,
    pub annotations: Annotations,
}

impl LineStart {
    /// The attribute on the line at `from`, if it has only spaces before it.
    #[inline(always)]
    pub fn find_canonical(bytes: &[u8], from: usize) -> Option<Self> {
        let offset = scan::find(bytes, from, |lanes| !lanes.is(b' '));
        let column = u32::try_from(offset + 1 - from).ok()?;
        (*bytes.get(offset)? > b'#').then_some(Self {
            offset,
            column,
            annotations: Annotations::default(),
        })
    }
}

/// How a value is written.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum ValueSyntax {
    #[default]
    Absent,
    Bare,
    /// Bare, with `\#` in it.
    Escaped,
    Quoted,
    /// `\` and the deeper lines after it.
    Block,
    /// `< TAG`, whose lines lose their margin.
    Heredoc,
    /// `<< TAG`, whose lines are verbatim.
    RawHeredoc,
    /// `<<< file`.
    Include,
}

impl ValueSyntax {
    pub fn is_heredoc(self) -> bool {
        matches!(self, Self::Heredoc | Self::RawHeredoc)
    }
}

/// One attribute without its children.
#[derive(Clone, Default)]
pub struct Line {
    pub start: LineStart,
    /// The name as it is written, quotes and suffix included.
    pub name: Range<usize>,
    /// Whether the name is exactly its bytes, with no quote, escape or suffix.
    pub is_verbatim: bool,
    /// What follows the name on its line, without the comment and the spaces around it.
    pub value: Range<usize>,
    pub syntax: ValueSyntax,
    /// The lines of a block or a heredoc, without the closing tag.
    pub body: Range<usize>,
    /// The text of a block's first line that is indented less than the lines above it.
    pub outdented_line: Option<usize>,
    /// The start of the line after the value.
    pub end: usize,
}

pub struct Lexer {
    tab_width: u32,
    /// The lines that could close a raw heredoc, by their hash and then their offset. Without it,
    /// each heredoc whose tag is never at the left edge would search the whole input.
    unindented_lines: OnceCell<(RandomState, Vec<(u64, usize)>)>,
}

impl Default for Lexer {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Lexer {
    /// A lexer for one text, which every call must pass.
    #[inline]
    pub fn new(tab_width: usize) -> Self {
        Self {
            tab_width: u32::try_from(tab_width).unwrap_or(u32::MAX),
            unindented_lines: OnceCell::new(),
        }
    }

    /// The same, but no line can close a raw heredoc.
    pub fn without_raw_heredocs(self) -> Self {
        Self { unindented_lines: OnceCell::from((RandomState::default(), Vec::new())), ..self }
    }

    /// The first attribute at or after the line that starts at `from`.
    #[inline(always)]
    pub fn find_attribute(&self, bytes: &[u8], from: usize) -> LineStart {
        LineStart::find_canonical(bytes, from)
            .unwrap_or_else(|| self.find_attribute_slow(bytes, from))
    }

    #[inline(never)]
    fn find_attribute_slow(&self, bytes: &[u8], start: usize) -> LineStart {
        let (mut from, mut annotations, mut has_annotation) =
            (start, Annotations::default(), false);
        while from < bytes.len() {
            let (indent, offset) = self.measure_indent(bytes, from..bytes.len(), u32::MAX);
            match bytes[offset..] {
                [] | [b'\n', ..] => {}
                [b'#', ref rest @ ..] => has_annotation |= rest.starts_with(b"["),
                _ => {
                    if has_annotation {
                        let (_, stop, _) = find_line_end_and_comment(bytes, offset);
                        let name = &bytes[offset..find_name_end(bytes, offset..stop)];
                        annotations = Annotations::collect(&bytes[start..from], name);
                    }
                    return LineStart { offset, column: indent.saturating_add(1), annotations };
                }
            }
            from = find_line_end(bytes, offset) + 1;
        }
        LineStart { offset: bytes.len(), ..LineStart::default() }
    }

    /// The width of a line's indentation, up to `max_width`, and the offset after that much of it.
    #[inline(always)]
    pub fn measure_indent(&self, bytes: &[u8], line: Range<usize>, max_width: u32) -> (u32, usize) {
        let spaces =
            scan::find(bytes, line.start, |lanes| !lanes.is(b' ')).min(line.end) - line.start;
        let mut width = u32::try_from(spaces).unwrap_or(max_width).min(max_width);
        let mut offset = line.start + width as usize;
        while offset < line.end
            && width < max_width
            && is_space(bytes[offset])
            && bytes[offset] != b'\n'
        {
            width = width.saturating_add(if bytes[offset] == b'\t' { self.tab_width } else { 1 });
            offset += 1;
        }
        (width, offset)
    }

    /// The end of an attribute at `column` whose last child ends at `end`, with the deeper comments
    /// that are between there and the `next` attribute. An annotation is the next one's.
    pub fn find_end_with_comments(
        &self,
        bytes: &[u8],
        mut end: usize,
        column: u32,
        next: LineStart,
    ) -> usize {
        let stop = if next.column > 0 { find_line_start(bytes, next.offset) } else { bytes.len() };
        for after in iter_lines(bytes, end..stop) {
            match self.measure_indent(bytes, after.clone(), u32::MAX) {
                (_, offset) if offset == after.end => {}
                (width, offset) if width >= column && !is_annotation(&bytes[after]) => {
                    end = find_next_line(bytes, offset)
                }
                _ => break,
            }
        }
        end
    }

    /// Parses `attribute` into `line`.
    #[inline(always)]
    pub fn parse_line(&self, bytes: &[u8], attribute: LineStart, line: &mut Line) -> Result<()> {
        match line.parse_canonical(bytes, attribute) {
            Some(_) => Ok(()),
            None => self.parse_line_slow(bytes, attribute, line),
        }
    }

    #[inline(never)]
    fn parse_line_slow(&self, bytes: &[u8], attribute: LineStart, line: &mut Line) -> Result<()> {
        let (end, stop, syntax) = find_line_end_and_comment(bytes, attribute.offset);
        let mut name_end = scan::find(bytes, attribute.offset, ends_verbatim_name);
        line.is_verbatim = matches!(bytes.get(name_end), Some(b' ' | b'\r' | b'\n' | b'\t') | None)
            && bytes[attribute.offset] != b'\'';
        if !line.is_verbatim {
            name_end = find_name_end(bytes, attribute.offset..stop);
        }
        (line.start, line.name, line.end) =
            (attribute, attribute.offset..name_end, (end + 1).min(bytes.len()));
        (line.value, line.syntax) = (trim(bytes, name_end..stop), syntax);
        if let [] | [b'"' | b'<' | b'\\', ..] = bytes[line.value.clone()] {
            self.parse_special_value(bytes, line)?;
        }
        Ok(())
    }
}

/// The start of the first line after `offset` that does not start with a space. Returns `None` if a
/// line before it may have a comment, a block or a heredoc, or if the last one is blank.
#[inline]
pub fn skip_indented_lines(bytes: &[u8], mut offset: usize) -> Option<usize> {
    let is_special = |lanes: Lanes| lanes.is(b'<') | lanes.is(b'\\') | lanes.is(b'#');
    loop {
        let window = scan::get_window::<33>(bytes, offset)?;
        let (current, next) = (window.first_chunk::<32>()?, window.last_chunk::<32>()?);
        let line_ends = scan::compute_mask(current, |lanes| lanes.is(b'\n'));
        let spaces = scan::compute_mask(next, |lanes| lanes.is(b' '));
        if let stops @ 1.. = (line_ends & !spaces) | scan::compute_mask(current, is_special) {
            let end = offset + stops.trailing_zeros() as usize;
            return matches!(bytes[..=end], [.., b'!'..=0xFF, b'\n']).then_some(end + 1);
        }
        offset += 32;
    }
}

/// Skips `attribute` and the following ones that are deeper than `column`, by their line ends alone.
/// Returns the start of the next line, or an attribute that may start a block or a heredoc.
#[inline]
pub fn skip_simple_lines(
    bytes: &[u8],
    mut attribute: LineStart,
    column: u32,
    max_column: &mut u32,
) -> std::result::Result<usize, LineStart> {
    let stops = |lanes: Lanes| lanes.is(b'\n') | lanes.is(b'<') | lanes.is(b'\\');
    let mut hits = MatchIterator::new(bytes, attribute.offset, stops);
    loop {
        *max_column = attribute.column.max(*max_column);
        let end = hits.next(bytes, stops);
        match (bytes.get(end), LineStart::find_canonical(bytes, end + 1)) {
            (Some(b'\n'), Some(next)) if next.column > column => attribute = next,
            (Some(b'\n'), _) => return Ok(end + 1),
            _ => return Err(attribute),
        }
    }
}

/// The lines in a range, without their LF or CRLF.
pub fn iter_lines(
    bytes: &[u8],
    Range { mut start, end }: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let line = (start < end).then(|| start..find_line_end(bytes, start))?;
        start = line.end + 1;
        Some(line.start..line.end - usize::from(bytes[line.clone()].ends_with(b"\r")))
    })
}

/// The end of the line that `from` is in, with what [`find_comment`] returns for its rest.
#[inline(always)]
fn find_line_end_and_comment(bytes: &[u8], from: usize) -> (usize, usize, ValueSyntax) {
    let end = scan::find_far(bytes, from, |lanes| lanes.is(b'\n') | lanes.is(b'#'));
    if bytes.get(end) != Some(&b'#') {
        return (end, end, ValueSyntax::Bare);
    }
    let end = find_line_end(bytes, end);
    let (stop, syntax) = find_comment(bytes, from..end);
    (end, stop, syntax)
}

/// Where a line's comment starts, or its end, and whether a `#` before that was escaped.
#[inline(never)]
pub fn find_comment(bytes: &[u8], line: Range<usize>) -> (usize, ValueSyntax) {
    let (mut offset, mut quoted, mut syntax) = (line.start, false, ValueSyntax::Bare);
    loop {
        offset = scan::find(bytes, offset, |lanes| {
            lanes.is_either(b'"', b'#') | lanes.is(b'\\') | lanes.is(b'\n')
        });
        match bytes.get(offset..line.end).unwrap_or_default() {
            [] => return (line.end, syntax),
            [b'#', ..] if !quoted => return (offset, syntax),
            [b'"', ..] => quoted = !quoted,
            [b'\\', b'#', ..] if !quoted => (offset, syntax) = (offset + 1, ValueSyntax::Escaped),
            [b'\\', _, ..] => offset += 1,
            _ => {}
        }
        offset += 1;
    }
}

/// The quote that closes the one which starts `range`.
pub fn find_closing_quote(bytes: &[u8], Range { start, end }: Range<usize>) -> Option<usize> {
    let (quote, mut offset) = (bytes[start], start + 1);
    loop {
        offset =
            scan::find(bytes, offset, |lanes| lanes.is(quote) | lanes.is(b'\\') | lanes.is(b'\n'));
        match *bytes[..end].get(offset)? {
            b'\\' => offset += 2,
            byte => return (byte == quote).then_some(offset),
        }
    }
}

#[inline(never)]
fn find_name_end(bytes: &[u8], line: Range<usize>) -> usize {
    let line = trim(bytes, line);
    match bytes[line.clone()] {
        [b'"' | b'\'', ..] => {
            find_closing_quote(bytes, line.clone()).map_or(line.end, |quote| quote + 1)
        }
        _ => line.clone().find(|&offset| is_space(bytes[offset])).unwrap_or(line.end),
    }
}

/// Puts the text of a name, or of a quoted word, into `out`.
pub fn decode_name(written: &str, out: &mut String) {
    let mut chars = written.chars();
    let quote =
        written.chars().next().filter(|c| matches!(c, '"' | '\'')).inspect(|_| _ = chars.next());
    out.clear();
    while let Some(c) = chars.next().filter(|&c| Some(c) != quote) {
        out.extend(match (c, quote) {
            ('\\', Some(_)) => Some(match chars.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                other => other.unwrap_or(c),
            }),
            ('\\', None) => chars.next(),
            _ => Some(c),
        });
    }
}

/// Text that is pasted from a page has these for spaces, and Laxkit takes them for letters.
#[inline(always)]
pub fn has_no_break_space(name: &[u8]) -> bool {
    scan::any(name, |lanes| lanes.is(0xA0)) && name.windows(2).any(|pair| pair == b"\xC2\xA0")
}

/// The bytes after which a name may not be verbatim, or may have a no-break space.
#[inline(always)]
pub fn may_end_name(lanes: Lanes) -> Lanes {
    ends_verbatim_name(lanes) | lanes.is(0xA0)
}

/// The bare value after the one space at `offset`, if it fills the rest of its line, and the offset
/// of that line's LF.
#[inline(always)]
pub fn find_bare_value(bytes: &[u8], offset: usize) -> Option<(Range<usize>, usize)> {
    find_bare_value_without(bytes, offset, |lanes| lanes.is(b'#'))
}

/// The same for a value that has no `excluded` byte.
#[inline(always)]
pub fn find_bare_value_without(
    bytes: &[u8],
    offset: usize,
    excluded: impl scan::Class,
) -> Option<(Range<usize>, usize)> {
    let &[b' ', first] = scan::get_window(bytes, offset)? else { return None };
    if matches!(first, 0..=b'#' | b'<' | b'\\') {
        return None;
    }
    let line_end = scan::find(bytes, offset + 1, move |lanes| {
        lanes.is(b'\n') | lanes.is(b'#') | excluded(lanes)
    });
    match bytes.get(line_end - 2..line_end + 1)? {
        [_, b'!'..=0xFF, b'\n'] => Some((offset + 1..line_end, line_end)),
        [b'!'..=0xFF, b'\r', b'\n'] => Some((offset + 1..line_end - 1, line_end)),
        _ => None,
    }
}

#[inline(always)]
fn ends_verbatim_name(lanes: Lanes) -> Lanes {
    lanes.is_at_most(b'#') | lanes.is(b'\\') | lanes.is(b'?')
}

impl Line {
    /// Reads a canonical line: a verbatim name, alone or with one space and a bare value.
    #[inline(always)]
    fn parse_canonical(&mut self, bytes: &[u8], attribute: LineStart) -> Option<()> {
        let name_end = scan::find(bytes, attribute.offset, ends_verbatim_name);
        let line_end;
        (self.value, self.syntax, line_end) = if *bytes.get(attribute.offset)? == b'\'' {
            return None;
        } else if *bytes.get(name_end)? == b'\n' {
            self.body = name_end + 1..name_end + 1;
            (name_end..name_end, ValueSyntax::Absent, name_end)
        } else {
            let (value, line_end) = find_bare_value(bytes, name_end)?;
            (value, ValueSyntax::Bare, line_end)
        };
        (self.start, self.name, self.is_verbatim) = (attribute, attribute.offset..name_end, true);
        self.end = line_end + 1;
        Some(())
    }

    /// The type suffix of the name. A user's own `?` is written `\?`, and so is none.
    #[inline]
    pub fn find_suffix(&self, bytes: &[u8]) -> Option<TypeSuffix> {
        if self.is_verbatim {
            return None;
        }
        let name = match &bytes[self.name.clone()] {
            [b'"', name @ .., b'"'] | name => name,
        };
        let suffix = TypeSuffix::from_name(name)?;
        let backslashes = name[..name.len() - suffix.as_str().len()]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\');
        let syntax =
            if suffix == TypeSuffix::Encoded { ValueSyntax::Quoted } else { ValueSyntax::Absent };
        (backslashes.count() % 2 == 0 && self.syntax == syntax).then_some(suffix)
    }

    /// Whether a no-break space replaces a space, in the indentation or after the name.
    #[inline]
    pub fn has_unquoted_no_break_space(&self, text: &str) -> bool {
        let Range { start, end } = self.name;
        has_no_break_space(&text.as_bytes()[start..end])
            && !text[start..].starts_with(['"', '\''])
            && !text[start..end.max(self.value.end)].trim().is_empty()
    }

    /// The name without quotes, escapes and suffix.
    pub fn decode_name(&self, bytes: &[u8]) -> String {
        let mut name = String::new();
        decode_name(&String::from_utf8_lossy(&bytes[self.name.clone()]), &mut name);
        let suffix = self.find_suffix(bytes).map_or("", TypeSuffix::as_str);
        name.truncate(name.strip_suffix(suffix).unwrap_or(&name).len());
        name
    }

    /// The text that a [`TypeSuffix::Spelled`] value represents.
    pub fn decode_escaped_value(&self, bytes: &[u8]) -> Option<String> {
        name::percent_decode(&bytes[self.value.start + 1..self.value.end - 1])
    }

    /// The start of the comment lines that are directly above, at the same indent, or else of
    /// this line. The document's header is not among them.
    pub fn find_start_with_comments(&self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let first = crate::text::input::get_content_start(text);
        let mut start = find_line_start(bytes, self.start.offset).max(first);
        let indent = &bytes[start..self.start.offset];
        while start > first {
            let above = find_line_start(bytes, start - 1).max(first);
            let is_comment =
                bytes[above..].strip_prefix(indent).is_some_and(|rest| rest.starts_with(b"#"));
            if !is_comment
                || find_header(text).is_some_and(|header| header.start == above + indent.len() + 1)
            {
                break;
            }
            start = above;
        }
        start
    }
}

#[inline]
pub fn has_laidout_header(text: &str) -> bool {
    find_header(text).is_some_and(|header| text[header].starts_with("Laidout"))
}

/// The text of the comment that a document starts with, such as `Laidout 0.097 Document`.
pub fn find_header(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = (crate::text::input::get_content_start(text)..bytes.len())
        .find(|&offset| !is_space(bytes[offset]))?;
    let line = (bytes[start] == b'#').then(|| trim(bytes, start..find_line_end(bytes, start)))?;
    (!is_annotation(&bytes[line.clone()])).then_some(line.start + 1..line.end)
}
