//! Sequences: the tokens of a value, the rows of a block, or attributes of one name.

use std::iter::repeat_n;

use super::{Checkpoint, Key, LaxCursor, Map, NO_OFFSET, Position, State};
use crate::de::{Cursor, Fields, SeqRequest, SeqType};
use crate::lax::read::{Annotation, LineStart, ValueSyntax};
use crate::name::{self, TypeSuffix};
use crate::text::{input, number, scan};
use crate::{Error, Result};

#[repr(u64)]
pub enum Seq {
    /// All tokens of a value. `end` is that value after it has been consumed.
    Tokens {
        end: Checkpoint,
    },
    /// A tuple inside a list of tokens, which takes a fixed number of them.
    Tuple {
        remaining_len: usize,
    },
    Items(Items),
    /// The children that are not among these fields.
    Rest(Map, Fields),
}

/// Consecutive attributes of one name.
pub struct Items {
    /// The current attribute.
    item: Checkpoint,
    name: Key,
    is_started: bool,
    /// Whether repetitions of the name are included.
    is_run: bool,
    /// For `$item` attributes, the column of their parent.
    wrapper_column: Option<u32>,
    /// Exists once a run has started, if it is short enough for the fast path.
    line_start: Option<RepeatedLineStart>,
}

impl Items {
    fn new(first: Position, name: Key, is_run: bool, wrapper_column: Option<u32>) -> Self {
        Self {
            item: (&first).into(),
            name,
            is_started: false,
            is_run,
            wrapper_column,
            line_start: None,
        }
    }
}

/// The LF, indentation and name that each further item starts with.
struct RepeatedLineStart {
    bytes: [u8; 32],
    len: u32,
    column: u32,
}

impl RepeatedLineStart {
    #[inline]
    fn new(name: &[u8], column: u32) -> Option<Self> {
        let mut bytes = [b' '; 32];
        bytes[0] = b'\n';
        bytes[..31].get_mut(column as usize..)?.get_mut(..name.len())?.copy_from_slice(name);
        Some(Self { bytes, len: column + name.len() as u32, column })
    }

    /// The item that starts after the LF at `offset`.
    #[inline(always)]
    fn find_repetition(&self, input: &[u8], offset: usize) -> Option<Position> {
        let (window, len) = (scan::get_window(input, offset)?, self.len as usize % 32);
        let start = LineStart {
            offset: offset + self.column as usize,
            column: self.column,
            ..LineStart::default()
        };
        (scan::compare_windows(window, &self.bytes).trailing_ones() >= self.len
            && matches!(window[len], b' ' | b'\n'))
        .then(|| Position::new(start, offset + len, State::Item))
    }
}

impl Default for Seq {
    #[inline(always)]
    fn default() -> Self {
        Self::Tuple { remaining_len: 0 }
    }
}

impl LaxCursor<'_> {
    /// Opens a tuple that fills one line.
    #[inline(never)]
    pub(super) fn try_open_tuple(&mut self, seq: &mut Seq) -> bool {
        let start = Position::from(self.get_checkpoint());
        let is_eligible =
            start.annotations.is_empty() && (start.state == State::Field || start.is_item());
        let value = is_eligible.then(|| self.find_leaf_value(|lanes| lanes.is(b',')));
        let Some((value, line_end)) = value.flatten() else { return false };
        *seq = Seq::Tokens { end: (&Position { offset: line_end, ..start }).into() };
        (self.position.anchor, self.position.state) = (value.end, State::AfterToken);
        true
    }

    #[inline(always)]
    pub(super) fn try_advance_seq(&mut self, seq: &mut Seq) -> Option<()> {
        let (bytes, &Position { offset, anchor, state, .. }) = (self.input.bytes(), &self.position);
        if state == State::AfterToken && !matches!(seq, Seq::Tuple { .. }) {
            // A bare token that is no comment, after one space.
            if let Some([b' ', b'-' | b'0'..]) = scan::get_window(bytes, offset)
                && offset + 1 < anchor
            {
                self.position.state = State::Token;
                return Some(());
            }
        }
        match seq {
            Seq::Items(Items { item, line_start: Some(line_start), .. })
                if !self.position.is_among_tokens() =>
            {
                self.position = line_start.find_repetition(bytes, offset)?;
                *item = self.get_checkpoint();
                Some(())
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn try_end_tokens(&mut self, seq: &Seq) -> bool {
        match seq {
            Seq::Tokens { end } if self.position.offset >= self.position.anchor => {
                self.restore(*end)
            }
            _ => return false,
        }
        true
    }

    #[inline(never)]
    pub(super) fn open_seq_slow(&mut self, request: SeqRequest, seq: &mut Seq) -> Result<bool> {
        let start = self.get_checkpoint();
        if self.try_open_records(request, seq) {
            return Ok(true);
        }
        let is_open = self.open_elements(request, seq);
        if !matches!(is_open, Ok(true)) {
            self.restore(start);
        }
        is_open
    }

    /// Opens a field that has only children as a list, of which it is the first element.
    #[inline]
    fn try_open_records(&mut self, request: SeqRequest, seq: &mut Seq) -> bool {
        let start = Position::from(self.get_checkpoint());
        let is_eligible = (start.state, request.target) == (State::Field, SeqType::List)
            && start.annotations.is_empty()
            && self.root.is_none();
        let name = start.anchor..start.offset;
        let is_open = is_eligible
            && self.find_canonical_child().is_some()
            && self.input.bytes()[start.offset - 1] != b'\r';
        if is_open {
            let state = if request.is_occurrence { State::Item } else { State::FirstItem };
            let first = Position { state, ..start };
            *seq = Seq::Items(Items::new(first, Key::from_verbatim(name), true, None));
            self.split_item = None;
        }
        is_open
    }

    fn open_elements(&mut self, request: SeqRequest, seq: &mut Seq) -> Result<bool> {
        let len = match request.target {
            SeqType::List => None,
            SeqType::Struct(len) if !self.is_positional(len)? => return Ok(false),
            SeqType::Tuple(len) | SeqType::Struct(len) => Some(len),
        };
        self.split_into_rows()?;
        let start = self.position;
        match start.state {
            State::Token => {
                *seq = Seq::Tuple { remaining_len: len.unwrap_or(usize::MAX) };
                self.position.state = State::AfterToken;
                Ok(true)
            }
            State::Root | State::Rest => {
                let fields = if start.state == State::Rest { self.fields } else { &[] };
                *seq = Seq::Rest(Map::new(start.column), fields);
                Ok(true)
            }
            State::Header | State::RestItem | State::AfterToken | State::AfterLine => Ok(false),
            State::Row | State::Content => self.open_tokens(seq),
            State::Children => Ok(!self.has_children()? && self.open_tokens(seq)?),
            State::Field => self.open_attribute(request, len, seq),
            _ if self.wraps_items()? => self.open_wrapped_items(request, len, seq),
            State::Single => self.open_attribute(request, len, seq),
            State::Item | State::FirstItem => match self.find_suffix()? {
                None if self.line.syntax == ValueSyntax::Absent && self.has_children()? => {
                    Ok(false)
                }
                None | Some(TypeSuffix::EmptyList) => self.open_tokens(seq),
                Some(_) => Ok(false),
            },
        }
    }

    /// Opens a field, which is its tokens if it is a tuple on one line, and otherwise its items.
    fn open_attribute(
        &mut self,
        request: SeqRequest,
        len: Option<usize>,
        seq: &mut Seq,
    ) -> Result<bool> {
        let (start, name) = (self.position, self.get_name()?);
        let may_be_sole = !request.is_occurrence && !start.annotations.contains(Annotation::List);
        let is_run = start.state == State::Field;
        let suffix = self.find_suffix()?;
        let may_be_tokens = len.is_some_and(|len| len != 1)
            || self.line.syntax == ValueSyntax::Absent
            || start.annotations.contains(Annotation::Words);
        if may_be_sole
            && may_be_tokens
            && !self.has_children()?
            && !(is_run && self.is_repeated()?)
        {
            match suffix {
                Some(TypeSuffix::Null | TypeSuffix::EmptyMap) => return Ok(false),
                Some(TypeSuffix::Encoded) => {}
                Some(TypeSuffix::EmptyList) | None => return self.open_tokens(seq),
            }
        }
        if let Some(root) = self.root.as_mut().filter(|root| root.position.anchor == start.anchor) {
            root.is_list = true;
        }
        let state = if may_be_sole { State::FirstItem } else { State::Item };
        *seq = Seq::Items(Items::new(Position { state, ..start }, name, is_run, None));
        self.split_item = None;
        Ok(true)
    }

    fn open_wrapped_items(
        &mut self,
        request: SeqRequest,
        len: Option<usize>,
        seq: &mut Seq,
    ) -> Result<bool> {
        let (column, child) = (self.position.column, self.find_next_line()?);
        let name = self.enter_line(child, State::Field)?;
        let (start, checkpoint) = (self.position, self.get_checkpoint());
        let has_sibling = self.skip_deeper_than(start.column)?.column > column;
        self.restore(checkpoint);
        // A sibling with another indent or name means that the child is not the whole list.
        if has_sibling && !self.is_repeated()? {
            let first = Position { state: State::Item, ..start };
            *seq = Seq::Items(Items::new(first, name, true, Some(column)));
            self.split_item = None;
            return Ok(true);
        }
        let is_open =
            self.open_attribute(SeqRequest { is_occurrence: false, ..request }, len, seq)?;
        if let Seq::Items(items) = seq {
            items.wrapper_column = Some(column);
        }
        Ok(is_open)
    }

    fn open_tokens(&mut self, seq: &mut Seq) -> Result<bool> {
        self.load_line()?;
        let start = self.position;
        let offset = if start.state == State::Row {
            start.anchor
        } else if self.line.syntax == ValueSyntax::Include {
            return Ok(false);
        } else {
            self.check_comment()?;
            self.get_line_end()
        };
        self.check_separators()?;
        *seq = Seq::Tokens { end: (&Position { offset, ..start }).into() };
        self.enter_tokens(self.get_token_range(), State::AfterToken);
        Ok(true)
    }

    /// Whether the attribute only wraps a list of `$item` attributes.
    pub(super) fn wraps_items(&mut self) -> Result<bool> {
        self.load_line()?;
        let child = self.find_first_child()?.filter(|_| self.line.syntax == ValueSyntax::Absent);
        Ok(child.is_some_and(|child| {
            let rest = self.input.bytes()[child.offset..].strip_prefix(name::ITEM.as_bytes());
            matches!(rest, Some([] | [..=b' ' | b'?', ..]))
        }))
    }

    /// Whether the value's tokens are the fields of a struct that has `field_count` of them.
    pub(super) fn is_positional(&mut self, field_count: usize) -> Result<bool> {
        self.load_line()?;
        if field_count == 0 || self.position.is_among_tokens() {
            return Ok(field_count > 0);
        } else if self.position.is_item() && self.line.syntax == ValueSyntax::Block {
            return Ok(!self.has_children()?);
        }
        let is_number = |token| number::parse_float::<f64>(&self.input.bytes()[token]).is_some();
        Ok(field_count > 1
            && self.iter_tokens().map(is_number).eq(repeat_n(true, field_count))
            && !self.has_children()?)
    }

    #[inline(never)]
    pub(super) fn next_element_slow(&mut self, seq: &mut Seq) -> Result<bool> {
        match seq {
            Seq::Tokens { end } => Ok(self.next_token() || {
                self.restore(*end);
                false
            }),
            Seq::Tuple { remaining_len: 0 } => {
                self.skip_token();
                Ok(false)
            }
            Seq::Tuple { remaining_len } => {
                *remaining_len -= 1;
                Ok(self.next_token())
            }
            Seq::Items(items) => self.next_item(items),
            Seq::Rest(map, fields) => {
                self.check_unread_children()?;
                Ok(self.next_unclaimed_child(map, fields)?.is_some())
            }
        }
    }

    fn next_item(&mut self, items: &mut Items) -> Result<bool> {
        let item = Position::from(items.item);
        if !std::mem::replace(&mut items.is_started, true) {
            let name = items.name.get_verbatim().filter(|_| items.is_run);
            items.line_start = name
                .and_then(|name| RepeatedLineStart::new(&self.input.bytes()[name], item.column));
            self.position = item;
            return Ok(true);
        } else if self.next_part(item)? {
            return Ok(true);
        }
        if !item.is_value_only() {
            self.check_unread_children()?;
        }
        if items.is_run && self.enter_repetition(items.name, item.column)? {
            items.item = self.get_checkpoint();
            return Ok(true);
        }
        if let Some(column) = items.wrapper_column
            && let next = self.skip_deeper_than(item.column)?
            && next.column > column
        {
            let name = self.enter_line(next, State::Item)?;
            if self.is_same_name(items.name, name) {
                items.item = self.get_checkpoint();
                return Ok(true);
            }
            let message = "an attribute beside `$item`, whose siblings are the elements of a list";
            return Err(Error::data(message).with_offset(next.offset));
        }
        Ok(false)
    }

    /// Moves to the next token or row of `item`, if that was split. After the last, consumes `item`.
    fn next_part(&mut self, item: Position) -> Result<bool> {
        if !self.position.is_among_tokens() {
            // A retry can have split the item in one pass, and consumed all of it in the last.
            let is_unconsumed =
                (self.get_value_id(), self.position.offset) == (item.get_id(), item.offset);
            match self.split_item.take_if(|(anchor, _)| *anchor == item.anchor) {
                Some((_, first)) if is_unconsumed => self.position = first,
                _ => return Ok(false),
            }
        }
        let Position { state, anchor, .. } = self.position;
        if state != State::Row && self.next_token() {
            return Ok(true);
        }
        self.position = Position { offset: NO_OFFSET, ..item };
        self.load_line()?;
        if state == State::Row && self.enter_row(input::find_line_end(self.input.bytes(), anchor)) {
            return Ok(true);
        }
        self.position.offset = self.get_line_end();
        Ok(false)
    }
}
