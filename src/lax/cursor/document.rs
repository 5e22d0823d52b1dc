//! The start and the end of the input, and a root that is stored under `$root`.

use std::borrow::Cow;

use super::{LaxCursor, NO_OFFSET, Position, State, mistakes};
use crate::de::{Cursor, Documents};
use crate::lax::Options;
use crate::lax::read::{self, Lexer};
use crate::text::input::{self, Input};
use crate::{Error, Result, name};

/// The first `$root` attribute of a document whose root is not a map.
#[derive(Clone, Copy)]
pub struct RootAttribute {
    pub position: Position,
    /// Whether it has been opened as a list, which includes the repetitions of its name.
    pub is_list: bool,
}

impl<'de> LaxCursor<'de> {
    #[inline(always)]
    pub(in crate::lax) fn from_text(text: Cow<'de, str>, options: &Options) -> Result<Self> {
        options.settings.check_size(text.len())?;
        mistakes::check_text(&text)?;
        Ok(Self {
            is_laidout: options.own.is_laidout || read::has_laidout_header(&text),
            input: match options.own.expand {
                Some(expand) => expand(text, options)?,
                None => Input::new(text),
            },
            lexer: Lexer::new(options.own.tab_width),
            ..Self::default()
        })
    }

    /// Moves to the first attribute, if its name is `$root`.
    #[inline(never)]
    fn enter_root_attribute(&mut self) -> Result<()> {
        let first = self.find_next_line()?;
        let key = self.enter_line(first, State::Field)?;
        if self.get_key_bytes(key) == name::ROOT.as_bytes() {
            self.position.offset = NO_OFFSET;
            self.root = Some(RootAttribute { position: self.position, is_list: false });
        } else {
            self.position = Position::default();
        }
        Ok(())
    }

    /// Fails if a top-level attribute is not part of the value of `root`.
    #[inline(never)]
    fn check_root_siblings(&mut self, root: RootAttribute) -> Result<()> {
        let column = root.position.column;
        loop {
            let next = self.skip_deeper_than(column)?;
            if next.column == 0 {
                return Ok(());
            }
            let key = self.enter_line(next, State::Field)?;
            if self.get_key_bytes(key) != name::ROOT.as_bytes() {
                return Err(name::create_beside_root_error());
            } else if !(root.is_list && next.column == column) {
                let message = "`$root` is repeated and is not a list: \
                               this format has no separator between documents";
                return Err(Error::data(message).with_offset(next.offset));
            }
        }
    }
}

impl<'de> Documents<'de> for LaxCursor<'de> {
    fn has_terminator(&self) -> bool {
        false
    }

    fn get_input_len(&self) -> usize {
        self.input.len()
    }

    #[inline]
    fn next_document(&mut self) -> Result<bool> {
        self.position = Position::default();
        self.tail.load(self.input.bytes());
        let start = input::get_content_start(&self.input);
        let first = self.lexer.find_attribute(self.input.bytes(), start);
        if self.input.bytes()[first.offset..].starts_with(name::ROOT.as_bytes()) {
            self.enter_root_attribute()?;
        }
        let has_text = first.column > 0 || !self.input[start..].trim_ascii().is_empty();
        Ok(!std::mem::replace(&mut self.is_read, true) && has_text)
    }

    #[inline]
    fn end_document(&mut self) -> Result<usize> {
        if let Some(root) = self.root.take() {
            self.check_root_siblings(root)?;
        } else if self.position.offset.wrapping_add(1) != self.input.len() {
            self.skip_deeper_than(0)?;
        }
        Ok(self.input.len())
    }
}
