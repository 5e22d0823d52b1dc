//! Maps: a record with its sub-sections, a section, the root, or a record inside a string.

use std::ops::Range;

use foldhash::HashMap;

use super::{Key, Kind, PgexCursor};
use crate::de::{self, Cursor, Step};
use crate::error::create_excerpt;
use crate::name::{self, TypeSuffix};
use crate::pgex::annotation::{Annotation, Marker};
use crate::pgex::read::{self, END, Fields};
use crate::text::input::{self, Input, trim};
use crate::text::scan;
use crate::{Error, Result};

#[derive(Default)]
pub struct Map {
    pub(super) scope: Scope,
    /// The record lines so far, in a section.
    record_count: u32,
    /// The fields of the struct that a section is read as.
    fields: de::Fields,
    /// The section's name.
    name: Range<usize>,
    /// The end of the last sub-section that was delivered before the end of its record's line.
    displaced_end: usize,
    /// While such a sub-section is the current value: the offset of the line's next field.
    resume: usize,
}

/// What ends a map.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) enum Scope {
    /// The next record line, or the section's end. Neither is consumed.
    #[default]
    Record,
    /// The same, but the fast path must not end it, since `displaced_end` is set.
    ReorderedRecord,
    /// The section's closing line.
    Section,
    /// The same, where records are known not to repeat a marker.
    MergedSection,
    /// The end of the input. Only sections are allowed.
    Root,
    /// The closing line of `$fields`, after which the root continues.
    RootFields,
    /// The end of an input that starts with a record.
    RootRecords,
    /// The end of the string that contains the record.
    Nested,
    /// Nothing: the map is empty.
    Empty,
}

/// A line that is not blank.
pub(super) enum Line {
    Record {
        start: usize,
    },
    /// The name of a section, or its closing line. `end` is the offset of the line's end.
    Name {
        name: Range<usize>,
        end: usize,
    },
    EndOfInput,
}

/// The length of the marker that `window` starts with, as far as it has only ordinary bytes.
#[inline(always)]
pub fn measure_marker(window: &[u8; 16]) -> usize {
    (scan::compute_mask(window, may_end_name) | 1 << 16).trailing_zeros() as usize
}

#[inline(always)]
fn may_end_name(lanes: scan::Lanes) -> scan::Lanes {
    lanes.is_at_most(b' ') | lanes.is_either(b':', b';') | lanes.is(b'?') | lanes.is(b'\\')
}

/// Whether `window` is a line end and then the start of a record.
#[inline(always)]
pub fn is_before_record(window: &[u8; 16]) -> bool {
    let colons = scan::compute_mask(window, |lanes| lanes.is(b':'));
    let line_ends = scan::compute_mask(window, |lanes| lanes.is(b'\n'));
    // The first colon must come before the second line end.
    line_ends & 1 == 1 && colons & ((line_ends - 1) ^ line_ends.wrapping_sub(2)) != 0
}

impl<'de> PgexCursor<'de> {
    /// The first line at or after `start` that is not blank.
    #[inline(always)]
    pub(super) fn find_line(&self, mut start: usize) -> Line {
        let bytes = self.input.bytes();
        while start < bytes.len() {
            let end = scan::find(bytes, start, read::ends_section_name);
            if let Some(b':' | b';') = bytes.get(end) {
                return Line::Record { start };
            }
            let name = trim(bytes, start..end);
            if !name.is_empty() {
                return Line::Name { name, end };
            }
            start = end + 1;
        }
        Line::EndOfInput
    }

    #[inline(always)]
    pub(super) fn is_closing_line(&self, line: &Range<usize>) -> bool {
        self.input.bytes()[line.clone()].ends_with(END.as_bytes())
    }

    #[inline(always)]
    fn is_fields_wrapper(&self, name: &Range<usize>) -> bool {
        self.input.bytes()[name.clone()] == *name::FIELDS.as_bytes()
    }

    /// Whether `line` closes the section `name`.
    #[inline(always)]
    pub(super) fn is_end_of(&self, line: &Range<usize>, name: &Range<usize>) -> bool {
        line.len() == name.len() + END.len()
            && self.is_closing_line(line)
            && scan::is_repeated_at(self.input.bytes(), name.clone(), line.start)
    }

    /// The name of the section at the cursor.
    #[inline(always)]
    pub(super) fn get_section_name(&self) -> Range<usize> {
        let bytes = self.input.bytes();
        match &self.title {
            (name, end) if *end == self.offset => name.clone(),
            _ => trim(
                bytes,
                input::find_line_start(bytes, self.offset)
                    .max(input::get_content_start(&self.input))..self.offset,
            ),
        }
    }

    /// Opens the section at the cursor, if its next line is a record with a simple first marker.
    #[inline(always)]
    pub(super) fn try_open_section(&mut self, fields: de::Fields, map: &mut Map) -> bool {
        let is_canonical = self.is_section()
            && self.title.1 == self.offset
            && self.get_window().is_some_and(|window| window[1] > b'?' && is_before_record(window));
        if is_canonical {
            (map.scope, map.fields, map.name) = (Scope::Section, fields, self.title.0.clone());
            map.record_count = 1;
            self.move_to(Kind::Field, self.offset + 1);
        }
        is_canonical
    }

    /// The fast path of `next_key` at the end of a line.
    #[inline(always)]
    pub(super) fn try_next_line(&mut self, map: &mut Map) -> Option<Option<Key>> {
        const FIELDS_END: &[u8; 13] = b"\n$fields_END\n";
        if self.kind != Kind::Field
            || map.resume | map.displaced_end != 0
            || !self.skip_to_line_end()
        {
            return None;
        }
        if map.scope == Scope::Record && self.get_window().is_some_and(is_before_record) {
            self.next_record = self.offset + 1;
            return Some(None);
        }
        let bytes = self.input.bytes();
        if map.scope == Scope::RootFields
            && scan::get_window(bytes, self.offset) == Some(FIELDS_END)
            && self.closing_lines.try_record(bytes, &map.name, self.offset + 1)
        {
            (map.scope, self.offset) = (Scope::Root, self.offset + FIELDS_END.len() - 1);
        }
        let start = self.offset + 1;
        if start == bytes.len() && map.scope == Scope::Root {
            self.offset = start;
            return Some(None);
        }
        bytes.get(start).filter(|&&first| first >= b'0')?;
        let name = start..scan::find(bytes, start, may_end_name);
        bytes.get(name.end).filter(|&&byte| byte == b'\n')?;
        let kind = match (self.is_closing_line(&name), map.scope) {
            (false, Scope::Record | Scope::Section) => Kind::SubSection,
            (false, Scope::Root) => Kind::Section,
            (true, Scope::Record) => return Some(None),
            (true, Scope::Section) if self.is_end_of(&name, &map.name) => {
                self.closing_lines.try_record(self.input.bytes(), &map.name, start).then_some(())?;
                self.offset = name.end;
                return Some(None);
            }
            _ => return None,
        };
        self.move_to(kind, name.end);
        self.title = (name.clone(), name.end);
        Some(Some((start, name.len())))
    }

    #[inline(never)]
    pub(super) fn open_map_slow(&mut self, fields: de::Fields, map: &mut Map) -> Result<bool> {
        match self.kind {
            Kind::Section | Kind::SubSection => {
                (map.scope, map.fields, map.name) =
                    (Scope::Section, fields, self.get_section_name());
                if let Line::Record { start } = self.find_line(self.offset + 1) {
                    if read::is_wrapped_element(self.input.bytes(), start) {
                        return Ok(false);
                    }
                    (map.record_count, self.offset) = (1, start);
                }
                self.kind = Kind::Field;
            }
            Kind::Root => match self.find_line(self.offset) {
                Line::Record { start } => {
                    (map.scope, self.kind, self.offset) = (Scope::RootRecords, Kind::Field, start)
                }
                Line::Name { name, end } if self.is_fields_wrapper(&name) => {
                    (map.scope, map.name) = (Scope::RootFields, name);
                    let has_record =
                        scan::get_window(self.input.bytes(), end).is_some_and(is_before_record);
                    self.move_to(Kind::Field, end + usize::from(has_record));
                }
                _ => map.scope = Scope::Root,
            },
            Kind::EmptyMap => map.scope = Scope::Empty,
            Kind::Field | Kind::Element => return self.open_nested(map),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Opens a record inside a string, by making its unescaped text the input until it is closed.
    fn open_nested(&mut self, map: &mut Map) -> Result<bool> {
        let string = self.get_checkpoint();
        // Moondust loads an empty string in an array as a record of defaults.
        let is_record =
            |text: &str| text.contains(':') || (text.is_empty() && string.kind == Kind::Element);
        let text = self.read_string().filter(|text| is_record(text)).map(|text| text.to_owned());
        self.restore(string);
        let Some(text) = text else { return Ok(false) };
        // Validated first, so that no later syntax error has an offset in the wrong text.
        let create_error = |cause| {
            Error::syntax(format_args!("in the record inside this string, {cause}"), string.offset)
        };
        let end = Fields::new(text.as_bytes(), 0).skip_all(text.as_bytes());
        if end.map_err(|error| create_error(error.message()))? < text.len() {
            return Err(create_error("there is a second line".into()));
        }
        self.outer.push((std::mem::replace(&mut self.input, Input::new(text.into())), string));
        map.scope = Scope::Nested;
        self.clear_caches();
        self.nested_base += string.offset + 1;
        self.move_to(Kind::Field, 0);
        Ok(true)
    }

    fn clear_caches(&mut self) {
        (self.array_annotations, self.annotation, self.next_record) = (None, 0..0, 0);
    }

    #[inline(never)]
    pub(super) fn close_nested(&mut self) {
        if let Some((outer, string)) = self.outer.pop() {
            self.input = outer;
            self.clear_caches();
            self.nested_base -= string.offset + 1;
            self.restore(string);
        }
    }

    #[inline(never)]
    pub(super) fn next_key_slow(&mut self, map: &mut Map) -> Result<Option<Key>> {
        if self.kind == Kind::Field && self.offset == self.annotation.start && map.resume == 0 {
            self.offset = self.annotation.end;
            match self.try_next_key(map) {
                Step::Entry(key, _) => return Ok(Some(key)),
                Step::End => return Ok(None),
                _ => {}
            }
        }
        if self.kind != Kind::Field || map.resume > 0 || !self.skip_to_line_end() {
            if map.scope == Scope::Empty {
                return Ok(None);
            } else if self.kind == Kind::Root {
                return self.next_line_key(map, self.offset);
            } else if let Some(key) = self.next_field_key(map)? {
                return Ok(Some(key));
            }
        }
        self.offset = self.offset.max(map.displaced_end);
        self.next_line_key(map, self.offset + 1)
    }

    /// Skips a CR, or the line `?:;`, and returns whether the cursor is then at a line end.
    #[inline(always)]
    fn skip_to_line_end(&mut self) -> bool {
        self.offset += match self.input.bytes().get(self.offset..) {
            Some([b'\n', ..]) => 0,
            Some([b'\r', b'\n', ..]) => 1,
            Some([b'?', b':', b';', b'\n', ..]) => 3,
            _ => return false,
        };
        true
    }

    /// Moves to the line's next field, or to the end of the line.
    #[inline(never)]
    fn next_field_key(&mut self, map: &mut Map) -> Result<Option<Key>> {
        self.finish_entry()?;
        if map.resume > 0 {
            (map.displaced_end, self.offset) = (self.offset, std::mem::take(&mut map.resume));
        }
        loop {
            if self.skip_to_line_end() {
                return Ok(None);
            } else if let Step::Entry(key, _) = self.try_next_key(map) {
                return Ok(Some(key));
            }
            let bytes = self.input.bytes();
            let mut fields = Fields::new(bytes, self.offset);
            let Some(field) = fields.next(bytes)? else {
                self.offset = input::find_line_end(bytes, self.offset);
                return Ok(None);
            };
            let marker = trim(bytes, field.marker);
            let is_empty = trim(bytes, field.value.clone()).is_empty();
            self.offset = if is_empty { fields.offset } else { field.value.start };
            match Marker::parse(&bytes[marker.clone()]).filter(|_| is_empty) {
                None => {}
                Some(Marker { annotation: Annotation::Section, name, .. }) => {
                    let name = marker.start..marker.start + name.len();
                    match self.move_to_displaced_section(map, name) {
                        Some(key) => return Ok(Some(key)),
                        None => continue,
                    }
                }
                Some(Marker { annotation: Annotation::List, name, .. })
                    if map.scope == Scope::Section && *name == bytes[map.name.clone()] =>
                {
                    return Err(Error::data(
                        "invalid type: a list of records, expected a struct or a map",
                    ));
                }
                Some(_) => continue,
            }
            let (key, kind) = self.split_suffix(marker);
            match kind.filter(|_| is_empty) {
                // `?:;` is the line of a record that has no field.
                Some(_) if key.1 == 0 => continue,
                Some(kind) => self.kind = kind,
                None => self.offset = field.value.start,
            }
            return Ok(Some(key));
        }
    }

    /// Consumes the current entry's value, unless that has been done.
    pub(super) fn finish_entry(&mut self) -> Result<()> {
        let is_before_value = self.input.bytes().get(self.offset.wrapping_sub(1)) == Some(&b':');
        if self.is_section() || (self.kind == Kind::Field && is_before_value) {
            self.consume()?;
        }
        self.kind = Kind::Field;
        Ok(())
    }

    /// Removes a type suffix from `name`. It only applies if the value is empty, so that a value
    /// that was typed beside it is read.
    #[inline(always)]
    fn split_suffix(&self, name: Range<usize>) -> (Key, Option<Kind>) {
        let (mark, kind) = match TypeSuffix::from_name(&self.input.bytes()[name.clone()]) {
            Some(mark @ TypeSuffix::Null) => (mark, Kind::Null),
            Some(mark @ TypeSuffix::EmptyList) => (mark, Kind::EmptyList),
            Some(mark @ TypeSuffix::EmptyMap) => (mark, Kind::EmptyMap),
            _ => return ((name.start, name.len()), None),
        };
        ((name.start, name.len() - mark.as_str().len()), Some(kind))
    }

    /// Moves to the record's next sub-section, if that has the `name` of the annotation before
    /// the cursor.
    fn move_to_displaced_section(&mut self, map: &mut Map, name: Range<usize>) -> Option<Key> {
        let bytes = self.input.bytes();
        let previous_end = if map.displaced_end > self.offset {
            map.displaced_end
        } else {
            input::find_line_end(bytes, self.offset)
        };
        let Line::Name { name: title, end } = self.find_line(previous_end + 1) else { return None };
        if bytes[title.clone()] != bytes[name] || self.is_closing_line(&title) {
            return None;
        } else if map.scope == Scope::Record {
            map.scope = Scope::ReorderedRecord;
        }
        map.resume = self.offset;
        Some(self.move_to_section(Kind::SubSection, title, end))
    }

    #[inline(always)]
    fn move_to_section(&mut self, kind: Kind, name: Range<usize>, line_end: usize) -> Key {
        self.move_to(kind, line_end);
        self.title = (name.clone(), line_end);
        let (key, empty_kind) = self.split_suffix(name.clone());
        if let Some(empty_kind) = empty_kind
            && let Line::Name { name: closing, end } = self.find_line(line_end + 1)
            && self.is_end_of(&closing, &name)
        {
            self.closing_lines.record(&self.input.bytes()[name], closing.start);
            self.move_to(empty_kind, end);
        }
        key
    }

    /// Continues `map` with the line at `start`.
    #[inline(never)]
    fn next_line_key(&mut self, map: &mut Map, mut start: usize) -> Result<Option<Key>> {
        use Scope::*;
        loop {
            match (self.find_line(start), map.scope) {
                (_, Nested)
                | (Line::Record { .. } | Line::EndOfInput, Record | ReorderedRecord) => {
                    return Ok(None);
                }
                (Line::EndOfInput, Root | RootRecords) => {
                    self.move_to(Kind::Field, self.input.len());
                    return Ok(None);
                }
                (Line::EndOfInput, _) => return Err(self.create_structure_error(map.name.start)),
                (Line::Record { start }, Root) => {
                    return Err(Error::syntax("a record outside any section", start));
                }
                (Line::Record { start }, _) => {
                    self.begin_record(map, start)?;
                    if let Some(key) = self.next_field_key(map)? {
                        return Ok(Some(key));
                    }
                }
                (Line::Name { name, end }, Root) if self.is_fields_wrapper(&name) => {
                    (map.scope, map.name) = (RootFields, name);
                    self.move_to(Kind::Field, end);
                }
                (Line::Name { name, end }, Root | RootRecords) => {
                    return Ok(Some(self.move_to_section(Kind::Section, name, end)));
                }
                (Line::Name { name, end }, _) if !self.is_closing_line(&name) => {
                    return Ok(Some(self.move_to_section(Kind::SubSection, name, end)));
                }
                (Line::Name { .. }, Record | ReorderedRecord) => return Ok(None),
                (Line::Name { name, end }, scope) if self.is_end_of(&name, &map.name) => {
                    self.close_section(&map.name, name.start..end)?;
                    if scope != RootFields {
                        return Ok(None);
                    }
                    map.scope = Root;
                }
                (Line::Name { name, .. }, _) => return Err(self.create_structure_error(name.start)),
            }
            start = self.offset + 1;
        }
    }

    fn begin_record(&mut self, map: &mut Map, start: usize) -> Result<()> {
        map.record_count = map.record_count.wrapping_add(1);
        if map.scope == Scope::Section && map.record_count > 1 {
            self.reject_repeated_markers(map.name.clone(), map.fields)?;
            map.scope = Scope::MergedSection;
        }
        self.move_to(Kind::Field, start);
        Ok(())
    }

    /// Fails if two records of the section `name` have the same marker, which makes it a list. A
    /// marker that is out of the order of `fields` was appended by hand, and overrides the first.
    #[cold]
    fn reject_repeated_markers(&mut self, name: Range<usize>, fields: de::Fields) -> Result<()> {
        self.move_to(Kind::Field, input::find_line_end(self.input.bytes(), name.end));
        let mut map = Map { scope: Scope::MergedSection, name, ..Map::default() };
        let (mut record_by_key, mut previous) = (HashMap::default(), (0, None));
        while let Some(key) = self.next_key_slow(&mut map)? {
            let key = self.get_key_text(key).to_owned();
            let (record, field_index) =
                (map.record_count, fields.iter().position(|&field| field == key));
            let is_appended =
                previous.0 == record && field_index.is_some() && field_index < previous.1;
            previous = (record, field_index);
            if *record_by_key.entry(key.clone()).or_insert(record) != record && !is_appended {
                return Err(Error::data(format_args!(
                    "invalid type: a list of records that each have `{}`, expected a struct or a map",
                    create_excerpt(&key)
                )));
            }
        }
        Ok(())
    }
}
