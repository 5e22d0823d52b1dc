//! An attribute's children as a map, with the keys `$value`, `$header` and `$rest`.

use std::ops::Range;

use super::{Key, LaxCursor, NO_OFFSET, Position, Scope, State};
use crate::de::{Cursor, Fields, Step};
use crate::lax::read::{self, Annotation, LineStart, ValueSyntax};
use crate::lax::write;
use crate::name::{self, TypeSuffix};
use crate::text::input::Text;
use crate::text::scan;
use crate::{Error, Result};

#[derive(Default)]
pub struct Map {
    /// The column of the attribute that owns the map.
    column: u32,
    /// The column of the current child.
    child_column: u32,
    /// One bit for the LF and for each space that the fast path expects before a child.
    indent_mask: u64,
    /// The fast path ends the map at a line that starts at or before this column.
    end_column: u32,
    pub(super) outer_fields: Fields,
    /// Most maps have no key other than their children, and need no allocation.
    synthetic: Option<SyntheticKeys>,
}

#[derive(Clone, Copy)]
struct SyntheticKeys {
    owner: Position,
    stage: Stage,
    has_rest: bool,
}

/// What a map with synthetic keys delivers next.
#[derive(Clone, Copy)]
enum Stage {
    Header,
    Value,
    /// The integer before a variant's name, as `$value`.
    Index,
    /// The owner itself, as the only entry.
    Owner,
    FirstChild,
    Children,
    /// Nothing. The last child's last line ends at this offset.
    End(usize),
}

impl Map {
    /// The last column that the fast path reads.
    const MAX_COLUMN: u32 = 31;

    /// The children of an attribute at `column`, for the slow path.
    #[inline(always)]
    pub(super) fn new(column: u32) -> Self {
        Self { column, child_column: u32::MAX, indent_mask: u64::MAX, ..Self::default() }
    }

    /// Lets the fast path read children at `child_column`.
    #[inline(always)]
    fn expect_column(&mut self, child_column: u32) {
        self.child_column = child_column;
        (self.indent_mask, self.end_column) = match child_column {
            ..=Self::MAX_COLUMN => ((1 << child_column) - 1, self.column),
            _ => (u64::MAX, 0),
        };
    }
}

impl<'de> LaxCursor<'de> {
    /// Opens the root, or an attribute that has no value and a child on the next line.
    #[inline(always)]
    pub(super) fn try_open_children(&mut self, map: &mut Map) -> bool {
        if self.position.state == State::Root && !self.is_laidout {
            // Only Laidout's header is a key of a map.
            *map = Map::new(0);
            return true;
        }
        let Some(child) = self.find_canonical_child() else { return false };
        map.column = self.position.column;
        map.expect_column(child.column);
        true
    }

    #[inline(always)]
    pub(super) fn try_next_child(&mut self, map: &Map) -> Step<'_, Key> {
        let offset = self.position.offset;
        let Some(line) = self.tail.get_window::<48>(self.input.bytes(), offset) else {
            return Step::SlowPath;
        };
        let (Some(actual), Some(expected)) =
            (line.first_chunk::<32>(), write::LINE_START.first_chunk())
        else {
            return Step::SlowPath;
        };
        let differences = !scan::compare_windows(actual, expected);
        if differences & map.indent_mask != 0 {
            let column = differences.trailing_zeros();
            let is_end =
                column.wrapping_sub(1) < map.end_column && line[column as usize % 32] > b'#';
            return if is_end { Step::End } else { Step::SlowPath };
        }
        // The column comes from `map`, so the name's offset does not wait for the comparison.
        let column = map.child_column as usize % 32;
        let Some(name) = line[column..].first_chunk::<16>() else { return Step::SlowPath };
        let Some(len) = measure_name(name) else { return Step::SlowPath };
        let name_start = offset + column;
        let start =
            LineStart { offset: name_start, column: map.child_column, ..LineStart::default() };
        self.position = Position::new(start, name_start + len, State::Field);
        Step::Entry(Key::from_verbatim(name_start..name_start + len), &name[..len])
    }

    #[inline(never)]
    pub(super) fn open_map_slow(&mut self, fields: Fields, map: &mut Map) -> Result<bool> {
        let owner = self.position;
        let is_offered = |name| fields.is_empty() || fields.contains(&name);
        let stage = match owner.state {
            _ if owner.is_value_only() || owner.is_among_tokens() => return Ok(false),
            State::Header | State::Rest => return Ok(false),
            State::RestItem => Stage::Owner,
            State::Root if self.find_header(fields).is_some() && is_offered("$header") => {
                Stage::Header
            }
            State::Root => Stage::FirstChild,
            _ => {
                self.load_line()?;
                if matches!(self.find_suffix()?, Some(TypeSuffix::Null | TypeSuffix::EmptyList))
                    || (!has_special_field(fields) && self.is_positional(fields.len())?)
                {
                    return Ok(false);
                }
                self.choose_value_stage(fields)?
            }
        };
        *map = Map::new(owner.column);
        map.outer_fields = std::mem::replace(&mut self.fields, fields);
        let has_rest = fields.contains(&"$rest");
        if has_rest || !matches!(stage, Stage::FirstChild) {
            map.synthetic = Some(SyntheticKeys { owner, stage, has_rest });
        }
        Ok(true)
    }

    /// Determines whether the loaded line has a `$value` for a map with these `fields`.
    fn choose_value_stage(&mut self, fields: Fields) -> Result<Stage> {
        let has_value_field = fields.contains(&"$value");
        if !self.position.is_attribute() {
            self.check_variant_tokens()?;
            let is_offered = has_value_field
                || (fields.is_empty() && self.position.annotations.contains(Annotation::Variant));
            let has_index = is_offered && self.find_index().is_some();
            return Ok(if has_index { Stage::Index } else { Stage::FirstChild });
        } else if self.line.syntax == ValueSyntax::Absent {
            return Ok(Stage::FirstChild);
        } else if has_value_field || fields.is_empty() {
            return Ok(Stage::Value);
        }
        self.check_unread_value().map(|()| Stage::FirstChild)
    }

    /// The text of the header comment, if a map with these `fields` would have been written so.
    pub(super) fn find_header(&self, fields: Fields) -> Option<Range<usize>> {
        read::find_header(&self.input)
            .filter(|header| crate::lax::is_header(&self.input[header.clone()], !fields.is_empty()))
    }

    #[inline(never)]
    pub(super) fn next_key_slow(&mut self, map: &mut Map) -> Result<Option<Key>> {
        if let Some(keys) = map.synthetic {
            return self.next_synthetic_key(map, keys);
        } else if self.position.offset + 1 == self.input.len() && self.is_at_line_end() {
            return Ok(None);
        }
        let previous_column = map.child_column;
        let key = self.next_checked_child(map)?;
        if let Some(key) = key {
            self.check_child(key, previous_column, map.outer_fields)?;
            map.expect_column(map.child_column);
        }
        Ok(key)
    }

    /// `next_child`, after checking that no child of the current one is lost.
    #[inline(always)]
    fn next_checked_child(&mut self, map: &mut Map) -> Result<Option<Key>> {
        self.check_unread_children()?;
        let next = self.skip_deeper_than(map.child_column)?;
        self.enter_child(map, next)
    }

    pub(super) fn next_child(&mut self, map: &mut Map) -> Result<Option<Key>> {
        let next = self.skip_deeper_than(map.child_column)?;
        self.enter_child(map, next)
    }

    #[inline(always)]
    fn enter_child(&mut self, map: &mut Map, next: LineStart) -> Result<Option<Key>> {
        if next.column <= map.column {
            return Ok(None);
        }
        map.child_column = next.column;
        self.enter_line(next, State::Field).map(Some)
    }

    #[inline(never)]
    fn next_synthetic_key(&mut self, map: &mut Map, keys: SyntheticKeys) -> Result<Option<Key>> {
        let SyntheticKeys { owner, stage, has_rest } = keys;
        let mut set_stage = |stage| map.synthetic = Some(SyntheticKeys { stage, ..keys });
        match stage {
            Stage::Header => {
                set_stage(Stage::FirstChild);
                self.position.state = State::Header;
                return Ok(Some(Key::HEADER));
            }
            Stage::Value => {
                set_stage(Stage::FirstChild);
                let annotations = Default::default();
                self.position =
                    Position { state: State::Single, scope: Scope::Value, annotations, ..owner };
                return Ok(Some(Key::VALUE));
            }
            Stage::Index => {
                set_stage(Stage::FirstChild);
                self.load_line()?;
                let index = self.find_index().unwrap_or_default();
                self.enter_tokens(index, State::Token);
                return Ok(Some(Key::VALUE));
            }
            Stage::Owner => {
                self.skip_deeper_than(owner.column)?;
                set_stage(Stage::End(self.position.offset));
                self.position = Position { state: State::Single, ..owner };
                return self.get_name().map(Some);
            }
            Stage::End(offset) => {
                self.position = Position { offset, state: State::AfterLine, ..owner };
                return Ok(None);
            }
            Stage::FirstChild => {
                set_stage(Stage::Children);
                self.position = owner;
            }
            Stage::Children => {}
        }
        if has_rest {
            return self.next_claimed_child(map, keys);
        }
        map.synthetic = None;
        self.next_key_slow(map)
    }

    /// Moves to the next child that is a field, and after the last one to `$rest`.
    fn next_claimed_child(&mut self, map: &mut Map, keys: SyntheticKeys) -> Result<Option<Key>> {
        while let Some(key) = self.next_checked_child(map)? {
            let fields = self.fields;
            match &*self.get_key_text(key) {
                // A map has written it, and to a map the name is like any other.
                "$rest" => map.synthetic = None,
                name if fields.contains(&name) => {}
                _ => continue,
            }
            return Ok(Some(key));
        }
        map.synthetic = Some(SyntheticKeys { stage: Stage::End(self.position.offset), ..keys });
        self.position = Position { offset: NO_OFFSET, state: State::Rest, ..keys.owner };
        Ok(Some(Key::REST))
    }

    /// Moves to the next child that is not one of `fields`.
    pub(super) fn next_unclaimed_child(
        &mut self,
        map: &mut Map,
        fields: Fields,
    ) -> Result<Option<Key>> {
        while let Some(key) = self.next_child(map)? {
            if !fields.contains(&&*self.get_key_text(key)) {
                (self.position.offset, self.position.state) = (NO_OFFSET, State::RestItem);
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    /// Reads an [`Attribute`](crate::lax::Attribute) of `$rest`, with its children and comments.
    #[inline(never)]
    pub(super) fn read_attribute(&mut self) -> Result<Option<Text<'de, '_>>> {
        self.load_line()?;
        if self.position.state != State::RestItem {
            return self.check_attribute_text().map(|()| None);
        }
        let (start, column) =
            (self.line.find_start_with_comments(&self.input), self.position.column);
        let next = self.skip_deeper_than(column)?;
        let (bytes, mut text) = (self.input.bytes(), Vec::new());
        let end = bytes.len().min(self.position.offset + 1);
        let end = self.lexer.find_end_with_comments(bytes, end, column, next);
        self.lexer.reindent(bytes, start..end, column, b"", &mut text)?;
        text.rotate_left(1);
        self.scratch = String::from_utf8(text).map_err(Error::data)?;
        Ok(Some(Text::Transient(&self.scratch)))
    }
}

/// Whether a struct has a field such as `$value`. The compiler evaluates this.
#[inline(always)]
pub fn has_special_field(fields: Fields) -> bool {
    fields.iter().any(|field| field.starts_with('$'))
}

/// The length of the verbatim name that `window` starts with, if a space or an LF follows it.
///
/// The shortest names have branches of their own, so that the branch predictor supplies the offset
/// of the value.
#[inline(always)]
fn measure_name(window: &[u8; 16]) -> Option<usize> {
    if !name::is_simple_byte(window[0]) {
        return None;
    } else if window[1] == b' ' {
        return Some(1);
    } else if window[2] == b' ' && name::is_simple_byte(window[1]) {
        return Some(2);
    }
    let len = scan::compute_mask(window, read::may_end_name).trailing_zeros() as usize;
    matches!(window.get(len), Some(b' ' | b'\n')).then_some(len)
}
