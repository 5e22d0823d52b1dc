//! Scalars, and the tokens that an attribute's value divides into.

use std::ops::Range;

use super::{LaxCursor, Map, Position, Scope, State};
use crate::Result;
use crate::lax::read::{self, Annotation, ValueSyntax};
use crate::lax::tokens;
use crate::name::TypeSuffix;
use crate::text::input::{self, Text, trim};
use crate::text::number;

impl<'de> LaxCursor<'de> {
    /// Consumes a scalar if the byte `next`, at `end`, terminates it.
    #[inline(always)]
    pub(super) fn try_end_scalar(&mut self, end: usize, next: u8) -> bool {
        if next == b'\n' {
            self.position.offset = end;
        } else if next == b' ' && self.position.state == State::Token {
            (self.position.offset, self.position.state) = (end, State::AfterToken);
        } else if next == b'\r' && self.input.bytes().get(end + 1) == Some(&b'\n') {
            self.position.offset = end + 1;
        } else {
            return false;
        }
        true
    }

    /// The `N` bytes at the offset. Past the end of the input, they are padding.
    #[inline(always)]
    pub(super) fn get_window<const N: usize>(&self) -> Option<&[u8; N]> {
        self.tail.get_window(self.input.bytes(), self.position.offset)
    }

    /// The bare value that fills the rest of the line, and the offset of the line's LF.
    #[inline(always)]
    pub(super) fn find_bare_value(&self) -> Option<(Range<usize>, usize)> {
        (self.position.state != State::Token)
            .then(|| read::find_bare_value(self.input.bytes(), self.position.offset))?
    }

    /// The range of the value's tokens. The line must be loaded.
    pub(super) fn get_token_range(&self) -> Range<usize> {
        let Position { offset, anchor, state, .. } = self.position;
        let Range { start, end } = self.line.value;
        let value = match self.line.syntax {
            ValueSyntax::Absent => start..start,
            ValueSyntax::Bare | ValueSyntax::Escaped | ValueSyntax::Include => start..end,
            ValueSyntax::Quoted => start + 1..end - 1,
            ValueSyntax::Block | ValueSyntax::Heredoc | ValueSyntax::RawHeredoc => {
                self.line.body.clone()
            }
        };
        match state {
            State::Row | State::Token | State::AfterToken => offset.min(anchor)..anchor,
            State::Content => offset.min(value.end)..value.end,
            State::Header => read::find_header(&self.input).unwrap_or_default(),
            _ if self.position.is_attribute() => value,
            _ => end..end,
        }
    }

    /// Whether comments can occur between the value's tokens. The line must be loaded.
    fn has_comments(&self) -> bool {
        match self.position.is_among_tokens() {
            true => self.position.scope == Scope::Block,
            false => self.line.syntax == ValueSyntax::Block,
        }
    }

    /// The tokens of the value. The line must be loaded.
    pub(super) fn iter_tokens(&self) -> impl Iterator<Item = Range<usize>> {
        tokens::iter_tokens(self.input.bytes(), self.get_token_range(), self.has_comments())
    }

    #[inline]
    pub(super) fn find_token(&self) -> Option<Range<usize>> {
        self.iter_tokens().next()
    }

    pub(super) fn is_integer(&self, range: Range<usize>) -> bool {
        let bytes = self.input.bytes();
        number::parse_integer(&bytes[trim(bytes, range)]).is_some()
    }

    /// Moves to the tokens in `range`. The line must be loaded.
    pub(super) fn enter_tokens(&mut self, range: Range<usize>, state: State) {
        let has_space = self.input.bytes()[..range.start].ends_with(b" ");
        if self.has_comments() {
            self.position.scope = Scope::Block;
        }
        let position = &mut self.position;
        (position.offset, position.anchor) = (range.start - usize::from(has_space), range.end);
        position.state = state;
    }

    /// Consumes the current token, unless that has happened already.
    pub(super) fn skip_token(&mut self) {
        if self.position.state == State::Token && !self.is_at_line_end() {
            self.position.offset =
                self.find_token().map_or(self.position.anchor, |token| token.end);
        }
        self.position.state = State::AfterToken;
    }

    /// Moves to the next token, and returns `false` after the last.
    pub(super) fn next_token(&mut self) -> bool {
        self.skip_token();
        let Some(token) = self.find_token() else { return false };
        self.enter_tokens(token.start..self.position.anchor, State::Token);
        true
    }

    /// Moves to the first row of the loaded block after `from`, and returns whether there is one.
    pub(super) fn enter_row(&mut self, from: usize) -> bool {
        let bytes = self.input.bytes();
        let Some(token) = tokens::find_token(bytes, from..self.line.body.end, true) else {
            return false;
        };
        let line =
            input::find_line_start(bytes, token.start)..input::find_line_end(bytes, token.start);
        let row = trim(bytes, line.start..read::find_comment(bytes, line).0);
        self.enter_tokens(row, State::Row);
        true
    }

    /// If the value is a list item with a block, makes each of its rows an element.
    pub(super) fn split_into_rows(&mut self) -> Result<()> {
        let anchor = self.position.anchor;
        self.load_line()?;
        if self.position.is_item()
            && self.line.syntax == ValueSyntax::Block
            && self.enter_row(self.line.body.start)
        {
            self.split_item = Some((anchor, self.position));
        }
        Ok(())
    }

    /// If the value is a list item with tokens, makes each of them an element.
    pub(super) fn split_into_tokens(&mut self) -> Result<()> {
        let anchor = self.position.anchor;
        self.load_line()?;
        if self.position.is_item()
            && self.line.syntax != ValueSyntax::Include
            && let Some(token) = self.find_token()
        {
            self.check_separators()?;
            self.enter_tokens(token.start..self.get_token_range().end, State::Token);
            self.split_item = Some((anchor, self.position));
        }
        Ok(())
    }

    /// Consumes a scalar whose text ends at `end`. The line must be loaded.
    fn end_scalar(&mut self, end: usize) {
        match self.position.state {
            State::Token => (self.position.offset, self.position.state) = (end, State::AfterToken),
            State::Row | State::Header => {}
            _ => self.position.offset = self.get_line_end(),
        }
    }

    /// Consumes a number or a bool, if `parse` accepts its text. In a list item, that is the first
    /// token.
    #[inline(never)]
    pub(super) fn read_token<T>(&mut self, parse: fn(&[u8]) -> Option<T>) -> Option<T> {
        self.split_into_tokens().ok()?;
        let may_have_separators = self.has_comments() || self.position.state == State::Content;
        let is_one_token = || may_have_separators && self.iter_tokens().nth(1).is_none();
        let token = match self.position.state == State::Token || is_one_token() {
            true => self.find_token()?,
            false => trim(self.input.bytes(), self.get_token_range()),
        };
        let value = parse(&self.input.bytes()[token.clone()])?;
        self.end_scalar(token.end);
        Some(value)
    }

    #[inline(never)]
    pub(super) fn read_bool_slow(&mut self) -> Option<bool> {
        self.load_line().ok()?;
        let is_bare_name = self.position.state == State::Children
            || (self.position.is_attribute() && self.line.syntax == ValueSyntax::Absent);
        if !is_bare_name {
            return self.read_token(tokens::parse_bool);
        }
        let has_data =
            self.find_suffix().ok()?.is_some() || (!self.is_laidout && self.has_children().ok()?);
        (!has_data).then_some(true)
    }

    #[inline(never)]
    pub(super) fn read_string_slow(&mut self) -> Option<Text<'de, '_>> {
        self.load_line().ok()?;
        let bytes = self.input.bytes();
        let range = match self.position.state {
            State::Root | State::Rest | State::RestItem => return None,
            State::Token => {
                let token = self.find_token()?;
                let is_quoted = bytes[token.start] == b'"';
                self.end_scalar(token.end);
                return Some(if is_quoted {
                    self.decode_name(token, 0)
                } else {
                    self.input.borrow_text(token)
                });
            }
            State::Header => Some(self.get_token_range()),
            State::Row | State::Content => Some(trim(bytes, self.get_token_range())),
            _ => match (self.find_suffix().ok()?, self.line.syntax) {
                (Some(TypeSuffix::Encoded), _) => {
                    self.scratch = self.line.decode_escaped_value(self.input.bytes())?;
                    None
                }
                (Some(_), _) | (_, ValueSyntax::Include) => return None,
                (_, syntax)
                    if syntax == ValueSyntax::Absent || self.position.state == State::Children =>
                {
                    let has_data = self.has_children().ok()? || self.check_comment().is_err();
                    Some((!has_data).then(|| self.get_token_range())?)
                }
                (_, ValueSyntax::Block) if self.check_block_margin().is_err() => return None,
                _ => self.lexer.decode_value(&self.input, &self.line, &mut self.scratch),
            },
        };
        self.end_scalar(self.position.anchor);
        Some(range.map_or(Text::Transient(&self.scratch), |range| self.input.borrow_text(range)))
    }

    #[inline(never)]
    pub(super) fn is_null_slow(&mut self) -> bool {
        let start = self.position;
        if start.state == State::Rest {
            let child = self.next_unclaimed_child(&mut Map::new(start.column), self.fields);
            self.position = start;
            return matches!(child, Ok(None));
        }
        let may_be_list = start.state == State::Field;
        matches!(self.find_suffix(), Ok(Some(TypeSuffix::Null)))
            && !(may_be_list
                && (start.annotations.contains(Annotation::List)
                    || self.is_repeated().unwrap_or(true)))
    }
}
