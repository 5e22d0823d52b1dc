//! Movement from one attribute to another.

use std::ops::Range;

use super::{Key, LaxCursor, NO_OFFSET, Position, State};
use crate::Result;
use crate::de::Cursor;
use crate::lax::read::{self, Line, LineStart, ValueSyntax};
use crate::name::TypeSuffix;
use crate::text::input;
use crate::text::scan;

impl LaxCursor<'_> {
    /// Parses the current attribute into `self.line`. Among tokens, it does nothing.
    #[inline]
    pub(super) fn load_line(&mut self) -> Result<()> {
        let &Position { anchor, column, annotations, .. } = &self.position;
        let is_loaded = self.line.start.offset == anchor && self.line.start.column == column;
        if (is_loaded && column > 0) || self.position.is_among_tokens() {
            return Ok(());
        }
        self.parse_line(LineStart { offset: anchor, column, annotations })
    }

    #[inline(never)]
    fn parse_line(&mut self, start: LineStart) -> Result<()> {
        if start.column == 0 {
            self.line = Line { end: input::get_content_start(&self.input), ..Line::default() };
            return Ok(());
        }
        let result = self.lexer.parse_line(self.input.bytes(), start, &mut self.line);
        result.inspect_err(|_| self.line = Line::default())
    }

    #[inline(always)]
    pub(super) fn is_at_line_end(&self) -> bool {
        let (bytes, offset) = (self.input.bytes(), self.position.offset);
        bytes.get(offset).map_or(offset == bytes.len(), |&byte| byte == b'\n')
    }

    /// The offset of the LF that ends the loaded line's value, or the end of the input.
    #[inline]
    pub(super) fn get_line_end(&self) -> usize {
        self.get_end_before(self.line.end)
    }

    #[inline(always)]
    fn get_end_before(&self, line_start: usize) -> usize {
        line_start - usize::from(self.input.bytes()[..line_start].ends_with(b"\n"))
    }

    /// The first attribute after the current one's value.
    #[inline(always)]
    pub(super) fn find_next_line(&mut self) -> Result<LineStart> {
        let from = self.find_value_end()?;
        Ok(self.lexer.find_attribute(self.input.bytes(), from))
    }

    /// The start of the line after the current attribute's value.
    #[inline(always)]
    fn find_value_end(&mut self) -> Result<usize> {
        if self.is_at_line_end() {
            return Ok(self.input.len().min(self.position.offset + 1));
        } else if self.position.column == 0 {
            return Ok(input::get_content_start(&self.input));
        }
        match self.find_bare_value() {
            Some((_, line_end)) => Ok(line_end + 1),
            None => self.load_line().map(|()| self.line.end),
        }
    }

    /// The first child, if the value includes children and has one.
    pub(super) fn find_first_child(&mut self) -> Result<Option<LineStart>> {
        if self.position.is_value_only() || self.position.is_among_tokens() {
            return Ok(None);
        }
        Ok(Some(self.find_next_line()?).filter(|next| next.column > self.position.column))
    }

    /// The child on the next line, if the cursor is at the end of an attribute's line.
    #[inline(always)]
    pub(super) fn find_canonical_child(&self) -> Option<LineStart> {
        let (bytes, &Position { offset, column, .. }) = (self.input.bytes(), &self.position);
        bytes.get(offset).filter(|&&byte| byte == b'\n')?;
        LineStart::find_canonical(bytes, offset + 1).filter(|child| child.column > column)
    }

    #[inline]
    pub(super) fn has_children(&mut self) -> Result<bool> {
        Ok(self.find_first_child()?.is_some())
    }

    /// The type suffix of the current attribute. Children that were typed below it override it.
    pub(super) fn find_suffix(&mut self) -> Result<Option<TypeSuffix>> {
        if self.position.offset != NO_OFFSET || !self.position.is_attribute() {
            return Ok(None);
        }
        self.load_line()?;
        Ok(match self.line.find_suffix(self.input.bytes()) {
            Some(suffix) if suffix == TypeSuffix::Encoded || !self.has_children()? => Some(suffix),
            _ => None,
        })
    }

    /// Moves to the value of the attribute at `start`, and returns its name.
    #[inline(always)]
    pub(super) fn enter_line(&mut self, start: LineStart, state: State) -> Result<Key> {
        let bytes = self.input.bytes();
        let name_end = scan::find(bytes, start.offset, read::may_end_name);
        let offset = match bytes[name_end..] {
            _ if bytes[start.offset] == b'\'' => NO_OFFSET,
            [b' ' | b'\n', ..] => name_end,
            [b'\r', b'\n', ..] => name_end + 1,
            _ => NO_OFFSET,
        };
        self.position = Position::new(start, offset, state);
        if offset == NO_OFFSET {
            self.get_name()
        } else {
            Ok(Key::from_verbatim(start.offset..name_end))
        }
    }

    /// The name of the current attribute.
    pub(super) fn get_name(&mut self) -> Result<Key> {
        self.load_line()?;
        let Range { start, end } = self.line.name;
        if self.line.is_verbatim {
            return Ok(Key::from_verbatim(start..end));
        }
        let suffix = self.line.find_suffix(self.input.bytes()).map_or("", TypeSuffix::as_str);
        Ok(Key::from_encoded(start..end, suffix.len()))
    }

    /// Consumes the current line and the following ones that are deeper than `column`, and returns
    /// the attribute after them.
    #[inline(always)]
    pub(super) fn skip_deeper_than(&mut self, column: u32) -> Result<LineStart> {
        let mut from = self.find_value_end()?;
        if column == 1 && self.input.bytes().get(from) == Some(&b' ') {
            from = read::skip_indented_lines(self.input.bytes(), from).unwrap_or(from);
        }
        let next = self.lexer.find_attribute(self.input.bytes(), from);
        if next.column > column {
            return Ok(self.skip_lines(next, column)?.0);
        }
        self.move_before_line(from);
        Ok(next)
    }

    /// The same from the deeper attribute `next` on. Also returns the deepest column.
    #[inline(never)]
    fn skip_lines(&mut self, mut next: LineStart, column: u32) -> Result<(LineStart, u32)> {
        let mut max_column = column;
        loop {
            let from =
                match read::skip_simple_lines(self.input.bytes(), next, column, &mut max_column) {
                    Ok(next_line) => next_line,
                    Err(attribute) => self.parse_line(attribute).map(|()| self.line.end)?,
                };
            next = self.lexer.find_attribute(self.input.bytes(), from);
            if next.column <= column {
                self.move_before_line(from);
                return Ok((next, max_column));
            }
        }
    }

    #[inline(always)]
    fn move_before_line(&mut self, line_start: usize) {
        (self.position.offset, self.position.state) =
            (self.get_end_before(line_start), State::AfterLine);
    }

    /// Consumes a field that is one line with a bare value, unless its name may be mistyped.
    #[inline]
    pub(super) fn try_skip_line(&mut self) -> Option<()> {
        let (bytes, &Position { offset, anchor, column, state, .. }) =
            (self.input.bytes(), &self.position);
        let (_, line_end) =
            (state == State::Field && self.root.is_none()).then(|| self.find_bare_value())??;
        let separators =
            scan::get_range_mask(bytes, anchor..offset, |lanes| lanes.is(b':') | lanes.is(b'='))?;
        let is_leaf = LineStart::find_canonical(bytes, line_end + 1)?.column <= column;
        (separators == 0 && is_leaf)
            .then(|| (self.position.offset, self.position.state) = (line_end, State::AfterLine))
    }

    /// Consumes the value. Returns `false` if its children are nested deeper than `max_depth`.
    pub(super) fn skip_value(&mut self, max_depth: usize) -> Result<bool> {
        let start = Position::from(self.get_checkpoint());
        match start.state {
            State::Token => self.skip_token(),
            State::Row | State::Header | State::Rest => {}
            _ if start.is_value_only() => {}
            _ => {
                if start.state == State::Field {
                    self.check_unknown_name()?;
                    // If `$root` is ignored, its siblings are too.
                    self.root.take_if(|root| root.position.anchor == start.anchor);
                }
                let next = self.skip_deeper_than(u32::MAX)?;
                if next.column > start.column
                    && (self.skip_lines(next, start.column)?.1 - start.column) as usize > max_depth
                {
                    self.position = start;
                    return self.count_levels(max_depth);
                }
            }
        }
        Ok(true)
    }

    /// `skip_value` for indentation that is wide enough to be too deep.
    #[cold]
    fn count_levels(&mut self, max_depth: usize) -> Result<bool> {
        let mut open_columns = vec![self.position.column];
        let mut next = self.skip_deeper_than(u32::MAX)?;
        while next.column > open_columns[0] && open_columns.len() <= max_depth {
            self.position = Position::new(next, NO_OFFSET, State::Single);
            open_columns.push(next.column);
            next = self.skip_deeper_than(u32::MAX)?;
            let depth = open_columns.partition_point(|&column| column < next.column);
            open_columns.truncate(depth.max(1));
        }
        Ok(open_columns.len() <= max_depth)
    }

    /// The range of the value's text, or of the attribute if it has children. Moves the cursor.
    pub(super) fn find_extent(&mut self) -> Result<Range<usize>> {
        self.load_line()?;
        let Line { name, value, syntax, end, .. } = self.line.clone();
        let state = self.position.state;
        Ok(match state {
            State::Token => self.find_token().unwrap_or_default(),
            State::Row | State::AfterToken | State::Header => self.get_token_range(),
            _ if self.has_children()? => {
                self.skip_deeper_than(self.position.column)?;
                name.start..self.position.offset
            }
            _ if syntax == ValueSyntax::Absent => name,
            _ if syntax == ValueSyntax::Block || syntax.is_heredoc() => value.start..end,
            _ => value,
        })
    }

    /// The bare value that fills the rest of the line and the offset of the LF, if the attribute has
    /// neither children nor a repetition, and the value has no `excluded` byte.
    #[inline(always)]
    pub(super) fn find_leaf_value(
        &self,
        excluded: impl scan::Class,
    ) -> Option<(Range<usize>, usize)> {
        read::find_bare_value_without(self.input.bytes(), self.position.offset, excluded)
            .filter(|&(_, line_end)| self.is_leaf(line_end))
    }

    /// Whether the attribute, whose line ends at `line_end`, is known to have neither children nor
    /// a repetition.
    #[inline(always)]
    pub(super) fn is_leaf(&self, line_end: usize) -> bool {
        let (bytes, &Position { offset, anchor, column, state, .. }) =
            (self.input.bytes(), &self.position);
        match LineStart::find_canonical(bytes, line_end + 1) {
            Some(next) if next.column == column && state != State::Item => {
                !is_name_at(bytes, anchor..offset, next.offset)
            }
            Some(next) => next.column <= column,
            None => line_end + 1 == bytes.len(),
        }
    }

    /// Moves to the next sibling if it is at `column` and has this `name`. Otherwise the cursor
    /// stays after the children of the current attribute.
    pub(super) fn enter_repetition(&mut self, name: Key, column: u32) -> Result<bool> {
        let next = self.skip_deeper_than(column)?;
        let end = self.get_checkpoint();
        if next.column == column {
            let next_name = self.enter_line(next, State::Item)?;
            if self.is_same_name(name, next_name) {
                return Ok(true);
            }
        }
        self.restore(end);
        Ok(false)
    }

    /// Whether the next sibling has the name of the current attribute.
    pub(super) fn is_repeated(&mut self) -> Result<bool> {
        let (start, name) = (self.get_checkpoint(), self.get_name()?);
        let is_repeated = self.enter_repetition(name, self.position.column);
        self.restore(start);
        is_repeated
    }
}

/// Whether the verbatim `name` occurs at `offset`, possibly as a prefix of a name with a suffix.
#[inline(always)]
fn is_name_at(bytes: &[u8], name: Range<usize>, offset: usize) -> bool {
    let end = offset + name.len();
    bytes.get(name.start) == bytes.get(offset)
        && scan::is_repeated_at(bytes, name, offset)
        && matches!(bytes.get(end), None | Some(..=b'#' | b'?'))
}
