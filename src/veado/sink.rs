//! The [`Sink`] that writes a properties dictionary.
//!
//! An entry is begun when its first segment is known, and grows by a segment for each map or list
//! that opens, until a scalar completes it.

use super::annotation::Annotation;
use super::read::{self, FLOATS, NEGATIVE, POSITIVE, TEXT};
use super::{paths, write};
use crate::name::{self, TypeSuffix};
use crate::ser::{Format, KeyOrigin, Scope, SimpleName, Sink, Subject};
use crate::settings::Settings;
use crate::text::hex;
use crate::text::number::{self, BigInteger, Float};
use crate::text::output::{ShortText, append_prefix, copy_prefix, replace, try_append};
use crate::text::scan;
use crate::{Error, Result};

/// The kind of output that a value produced.
#[derive(Clone, Copy, Eq, PartialEq)]
#[repr(u8)]
pub enum WrittenKind {
    Entries,
    /// No output yet, since a list may pack the float. It is in [`Writer::float`].
    Float,
    /// No output: the key gets this suffix.
    Suffix(TypeSuffix),
}

pub struct Writer {
    out: Vec<u8>,
    settings: Settings,
    /// The offsets of the open entry's tag, and of the byte reserved for the length of its push.
    tag_offset: usize,
    len_offset: usize,
    /// The segments on the stack, with those of the open entry.
    stack_depth: usize,
    float: f64,
    has_map_root: bool,
    /// How many keys with a `/` have been written, for [`paths::resolve`].
    path_count: usize,
    /// Those keys that are annotated, by their index among all of them.
    annotated_paths: Vec<usize>,
}

pub struct Map {
    level: usize,
    is_empty: bool,
    key_origin: KeyOrigin,
    /// The output's length and the stack depth before the current entry.
    undo: (usize, usize),
    /// The `path_count` after the current key, if that has a `/`. Otherwise 0.
    path_number: usize,
}

pub struct List {
    map: Map,
    /// While all elements are floats: the offsets of their entry's push and of the first float.
    packed: Option<(usize, usize)>,
}

impl Writer {
    /// Prepares the output for the next segment of `map`.
    #[inline(always)]
    fn begin_segment(&mut self, map: &mut Map) {
        map.undo = (self.out.len(), self.stack_depth);
        if !map.is_empty {
            self.tag_offset = self.out.len();
            match self.stack_depth - map.level {
                pop @ ..0x80 => self.out.extend_from_slice(&[0, pop as u8, 0]),
                pop => self.begin_entry_slow(pop),
            }
            self.len_offset = self.out.len() - 1;
        } else if map.level > 0 {
            self.out.push(b'/');
        }
        self.stack_depth = map.level + 1;
    }

    #[cold]
    fn begin_entry_slow(&mut self, pop: usize) {
        self.out.push(0);
        write::write_count(&mut self.out, pop);
        self.out.push(0);
    }

    /// Ends the open entry's key. Its value follows.
    #[inline(always)]
    fn end_key(&mut self, tag: u8) {
        self.out[self.tag_offset] = tag;
        self.fill_count(self.len_offset);
    }

    /// Writes the number of bytes after `offset` into the byte reserved there, widening it if
    /// needed.
    #[inline(always)]
    fn fill_count(&mut self, offset: usize) {
        #[cold]
        fn write_long_count(out: &mut Vec<u8>, offset: usize, len: usize) {
            let mut count = Vec::new();
            write::write_count(&mut count, len);
            replace(out, offset..offset + 1, &count);
        }
        match self.out.len() - offset - 1 {
            len @ ..0x80 => self.out[offset] = len as u8,
            len => write_long_count(&mut self.out, offset, len),
        }
    }

    /// The slow path is a tail call, so this needs no stack frame.
    #[inline(never)]
    fn write_integer(&mut self, tag: u8, magnitude: u64) {
        let Self { out, tag_offset, len_offset, .. } = self;
        let push = out.len().wrapping_sub(*len_offset + 1);
        match write::encode_short_integer(magnitude) {
            Some((bytes, len)) if push < 0x80 && out.capacity() - out.len() >= 8 => {
                (out[*tag_offset], out[*len_offset]) = (tag, push as u8);
                append_prefix(out, &bytes, len);
            }
            _ => self.write_integer_slow(tag, magnitude),
        }
    }

    #[inline(never)]
    fn write_integer_slow(&mut self, tag: u8, magnitude: u64) {
        self.end_key(tag);
        write::write_integer(&mut self.out, magnitude);
    }

    #[inline(always)]
    fn try_write_integer_entry(
        &mut self,
        map: &mut Map,
        name: ShortText,
        value: i64,
    ) -> Option<()> {
        let magnitude = write::encode_short_integer(value.unsigned_abs())?;
        let tag = if value < 0 { NEGATIVE } else { POSITIVE };
        if !map.is_empty {
            let pop = Some(self.stack_depth - map.level).filter(|&pop| pop < 0x80)?;
            try_append_pieces(&mut self.out, [tag, pop as u8, name.1 as u8], name, magnitude)?;
        } else {
            let push = self.out.len() - self.len_offset + name.1;
            (push < 0x80 && map.level > 0).then_some(())?;
            try_append_pieces(&mut self.out, [b'/'], name, magnitude)?;
            (self.out[self.tag_offset], self.out[self.len_offset]) = (tag, push as u8);
        }
        (self.stack_depth, map.is_empty) = (map.level + 1, false);
        Some(())
    }

    #[inline(always)]
    fn write_pending_float(&mut self) {
        self.end_key(FLOATS);
        let mut value = [8; 9];
        value[1..].copy_from_slice(&self.float.to_le_bytes());
        self.out.extend_from_slice(&value);
    }

    #[cold]
    fn write_with_suffix(
        &mut self,
        suffix: TypeSuffix,
        value: impl FnOnce(&mut Vec<u8>),
    ) -> WrittenKind {
        paths::mark_slashes_literal(self.get_open_segment());
        self.out.extend_from_slice(suffix.as_str().as_bytes());
        self.end_key(TEXT);
        let size_offset = self.out.len();
        self.out.push(0);
        value(&mut self.out);
        self.fill_count(size_offset);
        WrittenKind::Entries
    }

    /// Writes an entry that annotates the one before it.
    #[inline(never)]
    fn write_annotation(&mut self, annotation: Annotation) {
        let key = read::parse_length_prefixed(&self.out, self.len_offset).unwrap_or_default();
        let name_start = self.out[key.clone()]
            .iter()
            .rposition(|&byte| byte == b'/')
            .map_or(0, |slash| slash + 1);
        (self.tag_offset, self.len_offset) = (self.out.len(), self.out.len() + 2);
        self.out.extend_from_slice(&[TEXT, 1, 0]);
        self.out.extend_from_within(key.start + name_start..key.end);
        self.out.extend_from_slice(TypeSuffix::Encoded.as_str().as_bytes());
        self.fill_count(self.len_offset);
        write::write_length_prefixed(&mut self.out, annotation.get_text().as_bytes());
    }

    fn get_open_segment(&mut self) -> &mut [u8] {
        self.out[self.len_offset + 1..].rsplit_mut(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// Writes a name that has a `/`, or that needs an escape.
    #[cold]
    fn write_name_slow(&mut self, map: &mut Map, name: &[u8]) -> Result<()> {
        let mut segments = name.split(|&byte| byte == b'/');
        let looks_indexed = self.would_start_list(map, segments.clone().next().unwrap_or_default());
        let is_shallow = map.level + read::count_segments(name) <= self.settings.max_depth;
        if !looks_indexed && is_shallow && !segments.any(name::is_reserved) {
            if name.contains(&b'/') {
                self.path_count += 1;
                map.path_number = self.path_count;
            }
            paths::write_name(&mut self.out, name, map.key_origin);
        } else if self.settings.native_only {
            return Err(Error::create_not_native_error("this name"));
        } else {
            name::escape(&mut self.out, name, 1);
        }
        Ok(())
    }

    #[inline(always)]
    fn would_start_list(&self, map: &Map, segment: &[u8]) -> bool {
        segment == b"0" && map.is_empty && map.level > 0 && !self.settings.native_only
    }

    /// Gives each of the packed floats before `end` an entry of its own.
    #[cold]
    fn unpack_floats(&mut self, (len_offset, start): (usize, usize), end: usize) -> Result<()> {
        let push = read::parse_length_prefixed(&self.out, len_offset)?;
        let mut entries = Vec::new();
        for (index, float) in self.out[start..end].chunks(8).enumerate() {
            if index == 0 {
                write::write_length_prefixed(
                    &mut entries,
                    &[&self.out[push.clone()], b"/0"].concat(),
                );
            } else {
                entries.extend_from_slice(&[FLOATS, 1]);
                write::write_length_prefixed(
                    &mut entries,
                    itoa::Buffer::new().format(index).as_bytes(),
                );
            }
            write::write_length_prefixed(&mut entries, float);
        }
        replace(&mut self.out, len_offset..end, &entries);
        Ok(())
    }
}

#[inline(always)]
fn try_append_pieces<const N: usize>(
    out: &mut Vec<u8>,
    head: [u8; N],
    name: ShortText,
    value: ShortText,
) -> Option<()> {
    try_append(
        out,
        &[0; 32],
        #[inline(always)]
        |block| {
            block[..N].copy_from_slice(&head);
            let key_end = copy_prefix(block, N, name);
            copy_prefix(block, key_end, value)
        },
    )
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
        self.end_key(POSITIVE);
        self.out.extend_from_slice(&[1, value.into()]);
        WrittenKind::Entries
    }

    #[inline]
    fn write_unsigned(&mut self, value: u64) -> WrittenKind {
        self.write_integer(POSITIVE, value);
        WrittenKind::Entries
    }

    #[inline]
    fn write_signed(&mut self, value: i64) -> WrittenKind {
        self.write_integer(if value < 0 { NEGATIVE } else { POSITIVE }, value.unsigned_abs());
        WrittenKind::Entries
    }

    fn write_big_integer(&mut self, value: BigInteger) -> WrittenKind {
        self.write_with_suffix(TypeSuffix::Encoded, |out| value.write(out))
    }

    #[inline]
    fn write_float<F: Float>(&mut self, value: F) -> Result<WrittenKind> {
        self.float = value.widen();
        Ok(WrittenKind::Float)
    }

    #[inline]
    fn write_string(&mut self, value: &str) -> Result<WrittenKind> {
        self.end_key(TEXT);
        write::write_length_prefixed(&mut self.out, value.as_bytes());
        Ok(WrittenKind::Entries)
    }

    fn write_bytes(&mut self, value: &[u8]) -> Option<WrittenKind> {
        (!self.settings.native_only).then(|| {
            self.write_with_suffix(TypeSuffix::Encoded, |out| {
                out.push(b'H');
                hex::write(out, value);
            })
        })
    }

    #[inline]
    fn write_unit_variant(&mut self, name: &str) -> Result<WrittenKind> {
        // A reader could take a segment of the key for the name of another variant.
        if self.path_count > 0 && !self.settings.native_only {
            paths::mark_slashes_literal(self.get_open_segment());
        }
        self.write_string(name)
    }

    #[inline(always)]
    fn begin_list(&mut self, _: Option<usize>, _: bool) -> List {
        List { map: self.begin_map(Some(0), KeyOrigin::Keys, false), packed: None }
    }

    #[inline(always)]
    fn begin_item(&mut self, list: &mut List, index: usize) {
        self.begin_segment(&mut list.map);
        number::write_signed(&mut self.out, index as i64);
    }

    /// A float that will be packed needs no key of its own.
    #[inline(always)]
    fn begin_float_item(&mut self, list: &mut List, index: usize) {
        if index == 0 || list.packed.is_some() {
            (list.map.undo.0, self.stack_depth) = (self.out.len(), list.map.level + 1);
        } else {
            self.begin_item(list, index);
        }
    }

    #[inline(always)]
    fn try_write_integer_item(&mut self, list: &mut List, index: usize, value: i64) -> Option<()> {
        let name = number::encode_short_integer(index as i64).filter(|_| list.packed.is_none())?;
        self.try_write_integer_entry(&mut list.map, name, value)
    }

    #[inline(always)]
    fn end_item(&mut self, list: &mut List, index: usize, written: WrittenKind) -> Result<()> {
        if written == WrittenKind::Float && (index == 0 || list.packed.is_some()) {
            self.out.truncate(list.map.undo.0);
            if index == 0 {
                self.end_key(FLOATS);
                self.out.push(0);
                (list.packed, list.map.is_empty) = (Some((self.len_offset, self.out.len())), false);
            }
            self.out.extend_from_slice(&self.float.to_le_bytes());
            return Ok(());
        }
        if written == WrittenKind::Entries && list.packed.is_none() {
            list.map.is_empty = false;
            return Ok(());
        }
        if let (WrittenKind::Suffix(suffix), true) = (written, self.settings.native_only) {
            return Err(Error::create_not_native_error(format_args!(
                "{} in a list",
                suffix.describe()
            )));
        }
        self.end_entry(&mut list.map, written)?;
        match list.packed.take() {
            Some(packed) => self.unpack_floats(packed, list.map.undo.0),
            None => Ok(()),
        }
    }

    #[inline]
    fn end_list(&mut self, list: &mut List, len: usize) -> Result<WrittenKind> {
        match (list.packed, len) {
            (_, 0) => return Ok(WrittenKind::Suffix(TypeSuffix::EmptyList)),
            // One packed float would be indistinguishable from a number.
            (Some(packed), 1) => self.unpack_floats(packed, self.out.len())?,
            (Some((_, start)), _) => {
                self.fill_count(start - 1);
                self.stack_depth = list.map.level;
            }
            (None, _) => {}
        }
        Ok(WrittenKind::Entries)
    }

    #[inline(always)]
    fn begin_map(&mut self, _: Option<usize>, key_origin: KeyOrigin, is_root: bool) -> Map {
        if is_root {
            self.out.truncate(self.len_offset + 1);
            (self.stack_depth, self.has_map_root) = (0, true);
        }
        Map { level: self.stack_depth, is_empty: true, key_origin, undo: (0, 0), path_number: 0 }
    }

    #[inline(always)]
    fn begin_entry(&mut self, map: &mut Map, name: &str) -> Result<()> {
        let name = name.as_bytes();
        self.begin_segment(map);
        if scan::any(name, |lanes| lanes.is(b'/'))
            || name::is_reserved(name)
            || self.would_start_list(map, name)
        {
            return self.write_name_slow(map, name);
        }
        self.out.extend_from_slice(name);
        Ok(())
    }

    #[inline(always)]
    fn begin_field(&mut self, map: &mut Map, name: SimpleName) -> Result<()> {
        self.begin_segment(map);
        name.write(&mut self.out);
        Ok(())
    }

    #[inline(always)]
    fn try_write_integer_field(
        &mut self,
        map: &mut Map,
        name: SimpleName,
        value: i64,
    ) -> Option<()> {
        self.try_write_integer_entry(map, name.get_short_form()?, value)
    }

    #[inline(always)]
    fn end_entry(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        match written {
            WrittenKind::Entries => {}
            WrittenKind::Float => self.write_pending_float(),
            WrittenKind::Suffix(_) if self.settings.native_only => {
                self.out.truncate(map.undo.0);
                self.stack_depth = map.undo.1;
                return Ok(());
            }
            WrittenKind::Suffix(suffix) => _ = self.write_with_suffix(suffix, |_| {}),
        }
        map.is_empty = false;
        Ok(())
    }

    #[inline]
    fn annotate(&mut self, written: WrittenKind, subject: Subject, scope: Scope) -> WrittenKind {
        match (subject, scope) {
            (Subject::Bool, _) => self.write_annotation(Annotation::Bool),
            (Subject::Integer(0 | 1), Scope::Ambiguous) => {
                self.write_annotation(Annotation::Integer)
            }
            _ => {}
        }
        written
    }

    #[inline]
    fn annotate_key(&mut self, map: &mut Map, is_needed: impl FnOnce() -> bool) {
        if let path_number @ 1.. = std::mem::take(&mut map.path_number)
            && is_needed()
        {
            self.annotated_paths.push(path_number - 1);
        }
    }

    #[inline(always)]
    fn end_map(&mut self, map: &mut Map) -> Result<WrittenKind> {
        Ok(if map.is_empty {
            WrittenKind::Suffix(TypeSuffix::EmptyMap)
        } else {
            WrittenKind::Entries
        })
    }
}

/// The initial output, for a root that is not a map. `begin_map` removes the name.
const ROOT_ENTRY: &[u8] = b"\0\0$root";

impl Format for Writer {
    #[inline]
    fn new(settings: Settings) -> Self {
        let mut out = Vec::with_capacity(256);
        out.extend_from_slice(ROOT_ENTRY);
        Self {
            out,
            settings,
            tag_offset: 0,
            len_offset: 1,
            stack_depth: 1,
            float: 0.0,
            path_count: 0,
            has_map_root: false,
            annotated_paths: Vec::new(),
        }
    }

    fn finish(&mut self, root: WrittenKind) -> Result<Vec<u8>> {
        if self.stack_depth == 0 {
            return Ok(vec![0]);
        }
        if self.settings.native_only && !self.has_map_root {
            return Err(Error::create_not_native_error("a root that is not a struct or a map"));
        }
        let mut map = self.begin_map(None, KeyOrigin::Fields, false);
        self.end_entry(&mut map, root)?;
        self.out.push(0);
        if self.path_count > 0 {
            self.annotated_paths.sort_unstable();
            paths::resolve_slashes(&self.out, &self.annotated_paths, self.settings)
        } else {
            Ok(std::mem::take(&mut self.out))
        }
    }
}
