//! The [`Sink`] that writes PGE-X.
//!
//! Every entry starts as a field, `NAME:`, and every list as an array. A value that turns out to
//! be made of lines is then moved into a section.

mod list;
mod map;

use std::ops::Range;

use super::annotation::Annotation;
use super::write;
use crate::name::{self, TypeSuffix};
use crate::ser::{Format, KeyOrigin, Scope, SimpleName, Sink, Subject};
use crate::settings::Settings;
use crate::text::hex;
use crate::text::number::{self, BigInteger, Float};
use crate::text::output::{copy_prefix, try_append};
use crate::{Error, Result};

/// The kind of output that a value produced.
#[derive(Clone, Copy, Eq, PartialEq)]
#[repr(u8)]
pub enum WrittenKind {
    /// A value that fits in a field.
    Inline,
    Bool,
    Bits,
    /// A field's value, or the lines of a section of one record, with its annotation.
    Annotated(Annotation),
    /// An array with annotations in [`Writer::element_annotations`].
    AnnotatedArray,
    /// A record's line, with any sub-sections.
    Record,
    /// A record's sub-sections, with no line before them.
    SubSections,
    /// A section's complete body.
    Lines,
    /// No output: the name gets this suffix.
    Suffix(TypeSuffix),
}

pub struct Writer {
    pub(super) out: Vec<u8>,
    settings: Settings,
    /// Finished sub-sections, which are buffered until their record's line is complete.
    pending_sections: Vec<u8>,
    /// The offset of the current value's name, or of the value itself if it is a list element.
    name: usize,
    /// The names of the open lists and maps. An empty range represents a list inside a list.
    open: Vec<Range<usize>>,
    /// The offsets and annotations of the elements of unfinished arrays, in order.
    element_annotations: Vec<(usize, Annotation)>,
}

pub struct List {
    start: usize,
    item: usize,
    is_section: bool,
    is_bits: bool,
}

pub struct Map {
    /// The offset of the record's line.
    line: usize,
    pending_sections: usize,
    name: usize,
    value: usize,
    is_root: bool,
    is_named: bool,
    is_variant: bool,
    has_sections: bool,
    annotates_order: bool,
}

impl WrittenKind {
    /// Whether the value fits in a field.
    fn is_inline(self) -> bool {
        matches!(
            self.remove_section_annotation(),
            Self::Inline | Self::Bool | Self::Bits | Self::Annotated(_) | Self::AnnotatedArray
        )
    }

    pub fn remove_section_annotation(self) -> Self {
        match self {
            Self::Annotated(Annotation::List) => Self::Lines,
            Self::Annotated(Annotation::Map) => Self::Record,
            written => written,
        }
    }
}

/// The sections of Moondust's levels, worlds, saves and meta files.
const MOONDUST_SECTIONS: &str = "HEAD META_BOOKMARKS META_SYS_CRASH SECTION STARTPOINT BLOCK BGO NPC \
    PHYSICS DOORS LAYERS EVENTS_CLASSIC VARIABLES ARRAYS SCRIPTS CUSTOM_ITEMS_38A TILES SCENERY PATHS \
    MUSICBOXES AREARECTS LEVELS SAVE_HEADER CHARACTERS CHARACTERS_PER_PLAYERS VIZ_LEVELS VIZ_PATHS \
    VIZ_SCENERY STARS SAVED_LAYERS LEVEL_INFO USERDATA";

impl Writer {
    /// The name of the value that starts at `start`.
    #[inline]
    pub(super) fn get_name_before(&self, start: usize) -> Option<Range<usize>> {
        (self.name < start).then(|| self.name..start - 1)
    }

    /// The names that a line inside the current value must not close.
    pub(super) fn get_open_names(&self) -> impl Iterator<Item = &[u8]> {
        self.open.iter().map(|name| &self.out[name.clone()])
    }

    #[cold]
    fn write_escaped_name(&mut self, name: &str) -> Result<()> {
        if self.settings.native_only {
            return Err(Error::create_not_native_error("this name"));
        }
        name::escape(&mut self.out, name.as_bytes(), 1);
        Ok(())
    }

    /// Fails under `native_only` inside a section where Moondust would reject `what`.
    #[inline(always)]
    pub(super) fn check_moondust_value(&self, what: &str) -> Result<()> {
        if self.settings.native_only { self.reject_in_moondust_section(what) } else { Ok(()) }
    }

    #[inline(never)]
    fn reject_in_moondust_section(&self, what: &str) -> Result<()> {
        match self.get_open_names().next() {
            Some(section)
                if MOONDUST_SECTIONS.split(' ').any(|known| known.as_bytes() == section) =>
            {
                Err(Error::create_not_native_error(format_args!(
                    "{what} inside a section that Moondust reads"
                )))
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn write_quoted_or_hex(&mut self, text: &[u8]) -> Result<WrittenKind> {
        let start = self.out.len();
        if !write::write_string(&mut self.out, text) {
            self.out.truncate(start);
            self.check_moondust_value("a string with a NUL")?;
            self.write_hex(text);
        }
        Ok(WrittenKind::Inline)
    }

    pub(super) fn write_hex(&mut self, bytes: &[u8]) -> WrittenKind {
        self.out.push(b'H');
        hex::write(&mut self.out, bytes);
        WrittenKind::Inline
    }
}

impl Sink for Writer {
    type Output = WrittenKind;
    type List = List;
    type Map = Map;

    #[inline(always)]
    fn get_settings(&self) -> &Settings {
        &self.settings
    }

    #[inline]
    fn write_null(&mut self) -> WrittenKind {
        WrittenKind::Suffix(TypeSuffix::Null)
    }

    #[inline]
    fn write_bool(&mut self, value: bool) -> WrittenKind {
        self.out.push(b'0' + u8::from(value));
        WrittenKind::Bool
    }

    #[inline]
    fn write_unsigned(&mut self, value: u64) -> WrittenKind {
        number::write_unsigned(&mut self.out, value);
        WrittenKind::Inline
    }

    #[inline]
    fn write_signed(&mut self, value: i64) -> WrittenKind {
        number::write_signed(&mut self.out, value);
        WrittenKind::Inline
    }

    fn write_big_integer(&mut self, value: BigInteger) -> WrittenKind {
        value.write(&mut self.out);
        WrittenKind::Inline
    }

    #[inline]
    fn write_float<F: Float>(&mut self, value: F) -> Result<WrittenKind> {
        if self.settings.native_only && !value.widen().is_finite() {
            return Err(Error::create_not_native_error(value.widen()));
        }
        number::write_float(&mut self.out, value, self.settings.native_only);
        Ok(WrittenKind::Inline)
    }

    #[inline(never)]
    fn write_string(&mut self, value: &str) -> Result<WrittenKind> {
        match write::try_write_string(&mut self.out, value.as_bytes()) {
            Some(()) => Ok(WrittenKind::Inline),
            None => self.write_quoted_or_hex(value.as_bytes()),
        }
    }

    fn write_bytes(&mut self, value: &[u8]) -> Option<WrittenKind> {
        Some(self.write_hex(value))
    }

    #[inline]
    fn begin_newtype(&mut self, _: &'static str) -> usize {
        self.out.len()
    }

    #[inline]
    fn end_newtype(
        &mut self,
        name: &'static str,
        start: usize,
        written: WrittenKind,
    ) -> Result<WrittenKind> {
        if name.starts_with(super::with::PREFIX) {
            self.reencode_value(name, start, written)
        } else {
            Ok(written)
        }
    }

    #[inline(always)]
    fn begin_list(&mut self, _: Option<usize>, _: bool) -> List {
        self.open.push(self.get_name_before(self.out.len()).unwrap_or_default());
        let start = self.out.len();
        self.out.push(b'[');
        List { start, item: start, is_section: false, is_bits: true }
    }

    #[inline(always)]
    fn begin_item(&mut self, list: &mut List, _: usize) {
        (self.name, list.item) = (self.out.len(), self.out.len());
    }

    #[inline(always)]
    fn end_item(&mut self, list: &mut List, _: usize, written: WrittenKind) -> Result<()> {
        match (written, list.is_section) {
            (WrittenKind::Record, true) => {}
            (WrittenKind::Inline | WrittenKind::Bool | WrittenKind::Bits, false) => {
                list.is_bits &= written == WrittenKind::Bool;
                self.out.push(b',');
            }
            _ => return self.end_item_slow(list, written),
        }
        Ok(())
    }

    #[inline]
    fn end_list(&mut self, list: &mut List, len: usize) -> Result<WrittenKind> {
        let is_in_list = self.open.pop().is_some_and(|name| name.is_empty());
        if self.settings.native_only && is_in_list {
            return Err(Error::create_not_native_error("a list inside a list"));
        } else if list.is_section {
            return Ok(WrittenKind::Lines);
        } else if list.is_bits {
            return Ok(self.end_bits(list.start, len));
        } else if let Some(comma) = self.out.last_mut() {
            *comma = b']';
        }
        let is_annotated =
            self.element_annotations.last().is_some_and(|element| element.0 > list.start);
        Ok(if is_annotated { WrittenKind::AnnotatedArray } else { WrittenKind::Inline })
    }

    #[inline]
    fn annotate(&mut self, written: WrittenKind, subject: Subject, scope: Scope) -> WrittenKind {
        let is_all = scope == Scope::Ambiguous;
        WrittenKind::Annotated(match (subject, written) {
            (Subject::Bool, _) => Annotation::Bool,
            (Subject::Bytes, _) => Annotation::Bytes,
            (Subject::Integer(value), _)
                if (is_all || value > u64::MAX.into()) && number::has_only_bit_digits(value) =>
            {
                Annotation::Integer
            }
            (Subject::List { .. }, WrittenKind::Bits) if is_all => Annotation::Bits,
            (Subject::List { len: 1 }, WrittenKind::Lines) => Annotation::List,
            (Subject::Map, WrittenKind::Record) if is_all => Annotation::Map,
            _ => return written,
        })
    }

    #[inline]
    fn annotate_order(&mut self, map: &mut Map) {
        map.annotates_order = true;
    }

    #[inline(always)]
    fn begin_map(&mut self, _: Option<usize>, key_origin: KeyOrigin, is_root: bool) -> Map {
        if is_root {
            self.out.clear();
        }
        let is_named =
            self.get_name_before(self.out.len()).map(|name| self.open.push(name)).is_some();
        Map {
            line: self.out.len(),
            pending_sections: self.pending_sections.len(),
            name: 0,
            value: 0,
            is_root,
            is_named,
            is_variant: key_origin == KeyOrigin::Variant,
            has_sections: false,
            annotates_order: false,
        }
    }

    #[inline(always)]
    fn begin_entry(&mut self, map: &mut Map, name: &str) -> Result<()> {
        map.name = self.out.len();
        self.name = map.name;
        if write::is_unescaped_name(name.as_bytes()) {
            self.out.extend_from_slice(name.as_bytes());
        } else {
            self.write_escaped_name(name)?;
        }
        self.out.push(b':');
        map.value = self.out.len();
        Ok(())
    }

    #[inline(always)]
    fn begin_field(&mut self, map: &mut Map, name: SimpleName) -> Result<()> {
        (map.name, self.name) = (self.out.len(), self.out.len());
        name.write(&mut self.out);
        self.out.push(b':');
        map.value = self.out.len();
        Ok(())
    }

    #[inline(always)]
    fn try_write_integer_field(&mut self, _: &mut Map, name: SimpleName, value: i64) -> Option<()> {
        let (name, value) = (name.get_short_form()?, number::encode_short_integer(value)?);
        try_append(
            &mut self.out,
            &[0; 32],
            #[inline(always)]
            |block| {
                let colon = copy_prefix(block, 0, name);
                let end = copy_prefix(block, colon + 1, value);
                (block[colon], block[end]) = (b':', b';');
                end + 1
            },
        )
    }

    #[inline(always)]
    fn end_entry(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        if let WrittenKind::Inline | WrittenKind::Bool = written {
            self.out.push(b';');
            return Ok(());
        }
        self.end_entry_slow(map, written)
    }

    #[inline(always)]
    fn end_map(&mut self, map: &mut Map) -> Result<WrittenKind> {
        if map.is_named {
            self.open.pop();
        }
        if map.is_root || map.has_sections || self.out.len() == map.line {
            return self.end_map_slow(map);
        }
        self.out.push(b'\n');
        Ok(WrittenKind::Record)
    }
}

/// The initial output, for a root that is not a map. `begin_map` removes it.
const ROOT_FIELD: &[u8] = b"$root:";

impl Format for Writer {
    #[inline]
    fn new(settings: Settings) -> Self {
        let mut out = Vec::with_capacity(settings.output_capacity);
        out.extend_from_slice(ROOT_FIELD);
        Self {
            out,
            settings,
            pending_sections: Vec::new(),
            name: 0,
            open: Vec::new(),
            element_annotations: Vec::new(),
        }
    }

    fn finish(&mut self, root: WrittenKind) -> Result<Vec<u8>> {
        if root != WrittenKind::SubSections {
            if self.settings.native_only {
                return Err(Error::create_not_native_error("a root that is not a struct or a map"));
            }
            let value = ROOT_FIELD.len();
            let mut map = Map {
                line: 0,
                pending_sections: 0,
                name: 0,
                value,
                is_root: true,
                is_named: false,
                is_variant: false,
                has_sections: false,
                annotates_order: false,
            };
            self.end_entry(&mut map, root)?;
            self.end_map(&mut map)?;
        }
        Ok(std::mem::take(&mut self.out))
    }
}
