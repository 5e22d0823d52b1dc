//! Finds the end of a value that no type reads.

use std::ops::Range;

use super::document::DocumentState;
use super::map::Map;
use super::{Kind, PgexCursor};
use crate::de::Cursor;
use crate::name;
use crate::pgex::read::{self, END, Fields, Line, Section};
use crate::text::input;
use crate::{Error, Result};

/// The depth to which sections are checked where the caller's limit is not available.
const MAX_CHECKED_DEPTH: usize = 128;

impl<'de> PgexCursor<'de> {
    /// The section at the cursor.
    pub(super) fn find_section(&self) -> Result<Section> {
        let name = self.get_section_name();
        let section = read::parse_section(&self.input, name.start..self.input.len());
        // A sub-section that is not closed must not extend past the closing line of its parent.
        let is_contained = |section: &Section| {
            self.kind == Kind::Section
                || section.is_flat
                || read::measure_nesting(&self.input[section.body.clone()]).is_balanced
                // A record or a line of plain text can resemble a closing line.
                || self.check_body(section.body.clone(), MAX_CHECKED_DEPTH).is_ok()
        };
        section.ok().filter(is_contained).ok_or_else(|| self.create_structure_error(name.start))
    }

    /// The range of the value at the cursor. For a section, that is its body.
    pub(super) fn find_extent(&mut self) -> Result<Range<usize>> {
        let start = self.get_checkpoint();
        Ok(match self.kind {
            Kind::Field | Kind::Element => self.parse_inline()?.0,
            Kind::Section | Kind::SubSection => self.find_section()?.body,
            Kind::Root => self.offset..self.input.len(),
            Kind::Record => {
                let end = self.consume().map(|()| self.offset);
                self.restore(start);
                start.offset..end?
            }
            Kind::False | Kind::True => self.offset..self.offset + 1,
            Kind::Byte => self.offset..self.offset + 2,
            Kind::Null | Kind::EmptyList | Kind::EmptyMap => {
                let before = self.input.bytes()[..self.offset].trim_ascii_end();
                let before = before.strip_suffix(b";").unwrap_or(before);
                before
                    .iter()
                    .rposition(|byte| matches!(byte, b';' | b'\n'))
                    .map_or(0, |end| end + 1)..self.offset
            }
        })
    }

    /// Consumes the value at the cursor, without decoding its fields.
    pub(super) fn consume(&mut self) -> Result<()> {
        let end = match self.kind {
            Kind::Field | Kind::Element => {
                return self.parse_inline().map(|(_, next)| self.offset = next);
            }
            Kind::Section | Kind::SubSection => {
                let section = self.find_section()?;
                self.closing_lines.record_section(self.input.bytes(), &section);
                input::find_line_end(self.input.bytes(), section.body.end)
            }
            Kind::Record | Kind::Root => {
                let mut map = Map::default();
                let is_record = self.kind == Kind::Record;
                self.open_map(&[], &mut map)?;
                if is_record {
                    self.offset = input::find_line_end(self.input.bytes(), self.offset);
                }
                while self.next_key(&mut map)?.is_some() {}
                self.offset
            }
            _ => return Ok(()),
        };
        self.move_to(Kind::Field, end);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn skip_value(&mut self, max_depth: usize) -> Result<bool> {
        if self.kind == Kind::Field {
            return self.consume().map(|()| true);
        }
        let start = self.offset;
        let is_root = self.kind == Kind::Section
            && matches!(self.document, DocumentState::InRoot { is_wrapped: true });
        if self.kind == Kind::Root || is_root {
            let lines = self.find_extent()?;
            let is_shallow = match is_root {
                true => self.check_body(lines, max_depth)?,
                false => self.check_lines(lines, max_depth)?,
            };
            self.move_to(Kind::Field, self.input.len());
            return Ok(is_shallow);
        }
        let is_section = self.is_section();
        let has_lines = is_section || self.kind == Kind::Record;
        self.consume()?;
        let bytes = self.input.bytes();
        let lines = start..if is_section {
            input::find_line_start(bytes, self.offset)
        } else {
            self.offset
        };
        // Each level takes a name, twice, and its two line ends.
        Ok(!has_lines
            || lines.len() / 8 < max_depth
            || memchr::memmem::find(&bytes[lines.clone()], END.as_bytes()).is_none()
            || read::measure_nesting(&self.input[lines]).depth < max_depth.max(1))
    }

    /// Like [`check_lines`](Self::check_lines), for the `body` of a section, which may be plain text.
    fn check_body(&self, body: Range<usize>, max_depth: usize) -> Result<bool> {
        Ok(read::is_plain_text(&self.input, body.clone()) || self.check_lines(body, max_depth)?)
    }

    /// Checks the grammar of `lines` and all sections in them. Returns `false` if they are nested
    /// deeper than `max_depth`.
    fn check_lines(&self, lines: Range<usize>, max_depth: usize) -> Result<bool> {
        let (bytes, is_input) = (self.input.bytes(), lines.end == self.input.len());
        let Some(inner_depth) = max_depth.checked_sub(1) else { return Ok(false) };
        let mut offset = read::skip_blank(bytes, lines.clone());
        let allows_records = !is_input || read::classify_line(bytes, offset) == Line::Record;
        while offset < lines.end {
            offset = match read::classify_line(bytes, offset) {
                Line::Blank => input::find_next_line(bytes, offset),
                Line::Record if allows_records => Fields::new(bytes, offset).skip_all(bytes)?,
                Line::Record => return Err(Error::syntax("a record outside any section", offset)),
                Line::Name => {
                    let section = read::parse_section(&self.input, offset..lines.end)?;
                    let name = &bytes[section.name.clone()];
                    let is_empty_value =
                        section.body.is_empty() && name::TypeSuffix::from_name(name).is_some();
                    // `$fields` is part of the root: it is not a level, and never plain text.
                    let is_shallow = match is_input && name == name::FIELDS.as_bytes() {
                        true => self.check_lines(section.body, max_depth)?,
                        false => is_empty_value || self.check_body(section.body, inner_depth)?,
                    };
                    if !is_shallow {
                        return Ok(false);
                    }
                    section.after
                }
            };
        }
        Ok(true)
    }

    /// The error for a section at `offset` that is not closed where it should be. Only a check from
    /// the root can determine which section is invalid.
    #[cold]
    pub(super) fn create_structure_error(&self, offset: usize) -> Error {
        let lines = input::get_content_start(&self.input)..self.input.len();
        let error = self.check_lines(lines, MAX_CHECKED_DEPTH).err();
        error.unwrap_or_else(|| {
            Error::syntax("this line is neither a record nor part of a closed section", offset)
        })
    }
}
