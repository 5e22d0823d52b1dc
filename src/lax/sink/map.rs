//! Entries that are more than a name and a value: variants, `$value`, `$rest` and suffixes.

use super::{Context, Map, Writer, WrittenKind};
use crate::lax::read::Annotation;
use crate::lax::tokens;
use crate::lax::write::{self, TextSyntax};
use crate::name::TypeSuffix;
use crate::ser::KeyOrigin;
use crate::text::number;
use crate::text::output::insert;
use crate::{Error, Result};

impl Writer {
    /// Begins an entry whose name needs quotes, means something to the format, or is a variant's.
    #[inline(never)]
    pub(super) fn begin_entry_slow(
        &mut self,
        map: &mut Map,
        name: &str,
        is_tag: bool,
    ) -> Result<()> {
        (map.line, self.line, self.indent) = (self.out.len(), self.out.len(), map.indent);
        if (map.origin, name) == (KeyOrigin::Fields, "$rest") {
            (self.context, map.name_end) = (Context::Rest, map.line);
            return Ok(());
        } else if map.context == Context::Row {
            self.context = Context::Row;
            if !is_tag || !write::write_token(&mut self.out, name.as_bytes()) {
                return Err(Error::data("a row takes only numbers, bools and words"));
            }
            return Ok(());
        }
        write::begin_line(&mut self.out, map.indent);
        self.write_name(name)?;
        map.name_end = self.out.len();
        let has_line = !map.is_root && map.context != Context::Rest;
        self.context = match (map.origin, name) {
            _ if map.context == Context::Rest => Context::Item,
            (KeyOrigin::Variant, _) if has_line && is_tag => Context::Variant,
            (KeyOrigin::Variant, _) => Context::Field,
            (KeyOrigin::Fields, "$header") if map.is_root => Context::StructHeader,
            (_, "$header") if map.is_root => Context::MapHeader,
            _ => Context::Field,
        };
        map.may_move_up = has_line
            && match map.origin {
                KeyOrigin::Variant => tokens::is_color_function(name.as_bytes()),
                _ => name == "$value",
            };
        self.float_count = 0;
        Ok(())
    }

    #[inline(never)]
    pub(super) fn end_entry_slow(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        let is_rest = map.name_end == map.line;
        let is_suffix = matches!(written, WrittenKind::Suffix(_));
        if written == WrittenKind::Omitted
            || (is_suffix
                && (is_rest || (self.settings.native_only && map.origin != KeyOrigin::Variant)))
        {
            if map.origin == KeyOrigin::Fields && !is_rest {
                self.record_omitted_field(map);
            }
            self.out.truncate(map.line);
            map.has_omissions |= is_rest || !is_suffix;
        } else if is_rest && written != WrittenKind::Complete {
            return Err(Error::data("`$rest` takes attributes or enums, in a list or an `Option`"));
        } else if is_rest {
            self.record_rest_names(map);
        } else if !std::mem::take(&mut map.may_move_up) {
            self.end_line(map.line, map.name_end, written)?;
        } else if map.origin == KeyOrigin::Variant {
            self.end_color(map, written)?;
        } else {
            self.end_value_entry(map, written)?;
        }
        Ok(())
    }

    /// Ends the entry `$value`, and records whether it can move to the owner's line.
    fn end_value_entry(&mut self, map: &mut Map, mut written: WrittenKind) -> Result<()> {
        let value = &self.out[map.name_end..];
        let is_cut = write::would_open_comment(&self.out[..map.start], value);
        if let (true, WrittenKind::Text(TextSyntax::Line), [b' ', b'"', quoted @ .., b'"']) =
            (is_cut, written, value)
        {
            let text = String::from_utf8_lossy(quoted).replace("\\\"", "\"");
            self.out.truncate(map.name_end);
            let text = write::write_unquoted(&mut self.out, text.as_bytes(), map.indent + 2);
            written = WrittenKind::Text(text);
        }
        if can_move_up(map, written) && !(is_cut && matches!(written, WrittenKind::Tokens { .. })) {
            map.value = Some((map.line..self.out.len(), map.name_end, written));
            return Ok(());
        }
        self.end_line(map.line, map.name_end, written)
    }

    /// Ends a map that has no line, or that has something to put on its owner's line.
    #[inline(never)]
    pub(super) fn end_map_slow(&mut self, map: &mut Map) -> Result<WrittenKind> {
        let is_empty = self.out.len() == map.start;
        if is_empty
            && !map.has_omissions
            && !(map.context == Context::Variant && self.settings.native_only)
        {
            return Ok(if map.is_root {
                WrittenKind::Complete
            } else {
                WrittenKind::Suffix(TypeSuffix::EmptyMap)
            });
        }
        let (mut value, mut kind) = (Vec::new(), WrittenKind::Complete);
        if let Some((line, name_end, written)) = map.value.take() {
            let text = &self.out[name_end..line.end];
            let is_index =
                || number::parse_integer(&text[1..]).is_some() && map.origin == KeyOrigin::Fields;
            let is_alone = line == (map.start..self.out.len());
            if if map.context == Context::Variant {
                is_index()
            } else {
                !is_alone || map.origin == KeyOrigin::Fields
            } {
                value.extend_from_slice(text);
                value.extend(
                    (written == WrittenKind::Text(TextSyntax::Lines) && !is_alone).then_some(b'\n'),
                );
                self.out.drain(line);
                kind = match is_alone {
                    true => WrittenKind::NonLiteral(Annotation::Map),
                    false => WrittenKind::ValueAndChildren,
                };
            } else {
                self.end_line(line.start, name_end, written)?;
            }
        }
        let mut at = map.start;
        if map.context == Context::Variant {
            // The variant's line joins the one above.
            (at, kind) = (map.owner, WrittenKind::Tagged);
            self.out[at] = b' ';
            self.out.drain(at + 1..at + 1 + map.indent);
        }
        if !value.is_empty() {
            insert(&mut self.out, at, &value);
        }
        Ok(kind)
    }
}

/// Whether a variant's name can be a line's value.
#[inline(always)]
pub(super) fn is_tag(name: &str) -> bool {
    let name = name.as_bytes();
    write::is_verbatim_name(name)
        && tokens::is_bare_token(name)
        && !matches!(name[0], b'0'..=b'9' | b'-' | b'+')
        && tokens::infer_scalar(name, 0..name.len()).is_none()
}

/// Whether a `$value` can be its owner's value. A map's must read back as it was, and in the same order.
fn can_move_up(map: &Map, written: WrittenKind) -> bool {
    let is_field = map.origin == KeyOrigin::Fields;
    (is_field || map.line == map.start)
        && match written {
            WrittenKind::Scalar | WrittenKind::Text(TextSyntax::Line | TextSyntax::Lines) => true,
            WrittenKind::Tokens { needs_annotation } => is_field || !needs_annotation,
            _ => false,
        }
}
