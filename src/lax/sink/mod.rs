//! Lax's layout of values, as the shared serializer produces them.
//!
//! A line is begun with its line end, indent and name, and a value adds a space and itself. Every
//! list starts as tokens on that line, and repeats the name once an element is not a token.

mod color;
mod list;
mod map;
mod rest;

use std::ops::Range;

use self::map::is_tag;
use self::rest::RestNames;
use super::read::{Annotation, Lexer};
use super::write::{self, TextSyntax};
use super::{tokens, with};
use crate::name::TypeSuffix;
use crate::ser::{Format, KeyOrigin, Scope, SimpleName, Sink, Subject};
use crate::settings::Settings;
use crate::text::number::{self, BigInteger, Float};
use crate::text::output::{append_prefix, copy_prefix, insert, try_append};
use crate::{Error, Result};

/// What a value has written.
#[derive(Clone, Copy, Eq, PartialEq)]
#[repr(u8)]
pub enum WrittenKind {
    /// A number or a bool.
    Scalar,
    /// Text that is one token of a tuple.
    Token,
    Text(TextSyntax),
    /// A list on one line, and whether a reader with no type would miss that it is one.
    Tokens {
        needs_annotation: bool,
    },
    /// Children, a repeated name, or the name alone.
    Complete,
    /// The same, for a variant's content whose variant name has become the value of the line above.
    Tagged,
    /// The same, if a reader without the type would infer another kind, unless it is annotated so.
    NonLiteral(Annotation),
    /// The same, for a map with `$value` and children, which a retry could take for a variant.
    ValueAndChildren,
    /// The same, and the line gets this annotation.
    Annotated(Annotation),
    /// Nothing, and the line is omitted too.
    Omitted,
    /// Nothing, so the name needs this suffix.
    Suffix(TypeSuffix),
}

impl WrittenKind {
    /// Whether the value's line needs neither a suffix nor an annotation, and is not a token.
    #[inline(always)]
    fn is_complete(self) -> bool {
        matches!(self, Self::Complete | Self::NonLiteral(_) | Self::ValueAndChildren)
    }
}

/// What the next value is a part of.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Context {
    /// It has a name to itself, which a list may repeat.
    Field,
    /// Its line is one of several with that name.
    Item,
    /// The same, in a tuple, where text may be a token.
    TupleItem,
    /// It is a variant's content, whose name may move up to be the value of the line above.
    Variant,
    /// A list that is to be a block with a row on each line.
    Rows,
    Row,
    /// It makes lines of its own, with their own names.
    Rest,
    /// Text that is complete attributes.
    Attributes,
    /// The value of `$header`, in a struct or in a map.
    StructHeader,
    MapHeader,
}

pub struct Writer {
    out: Vec<u8>,
    settings: Settings,
    /// The current line's start, at its leading line end, and its indent.
    line: usize,
    indent: usize,
    context: Context,
    /// The line starts that open lists repeat.
    heads: Vec<u8>,
    /// The fields that the open structs have skipped.
    skipped: Vec<&'static str>,
    has_map_root: bool,
    /// With `native_only`, the number of floats since the last list or color began.
    float_count: usize,
}

pub struct Map {
    /// Where a value goes on the line that owns this map.
    start: usize,
    /// That line's start.
    owner: usize,
    indent: usize,
    origin: KeyOrigin,
    context: Context,
    is_root: bool,
    line: usize,
    name_end: usize,
    /// Whether the current entry may move to the owner's line: `$value`, or a color.
    may_move_up: bool,
    /// Whether the variant's name has moved to the owner's line.
    is_tagged: bool,
    /// The `$value` line and its name's end, until it is known whether that can move up.
    value: Option<(Range<usize>, usize, WrittenKind)>,
    has_omissions: bool,
    /// Where this map's fields start in [`Writer::skipped`].
    skipped: usize,
    rest_names: Option<Box<RestNames>>,
}

pub struct List {
    line: usize,
    /// Where the tokens start.
    start: usize,
    indent: usize,
    context: Context,
    is_tuple: bool,
    has_text: bool,
    item: usize,
    /// The line start in [`Writer::heads`], once the elements have a line each.
    head: Option<Range<usize>>,
}

impl Writer {
    fn reject_if_native(&self, description: &str) -> Result<()> {
        if self.settings.native_only {
            Err(Error::create_not_native_error(description))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn write_name(&mut self, name: &str) -> Result<()> {
        if write::is_verbatim_name(name.as_bytes()) {
            self.out.extend_from_slice(name.as_bytes());
            return Ok(());
        }
        self.write_name_slow(name)
    }

    #[cold]
    fn write_name_slow(&mut self, name: &str) -> Result<()> {
        if name.contains('\0') {
            self.reject_if_native("a NUL")?;
        }
        write::write_quoted_name(&mut self.out, name.as_bytes());
        Ok(())
    }

    /// Inserts a comment above the line that starts at `line`, whose name ends at `name_end`.
    fn insert_annotation(&mut self, annotation: Annotation, line: usize, name_end: usize) {
        if !self.settings.native_only {
            let comment = format_annotation(annotation, &self.out[line..name_end]);
            insert(&mut self.out, line, &comment);
        }
    }

    /// Adds the suffix or annotation that a line's value needs.
    #[inline(never)]
    fn end_line(&mut self, line: usize, name_end: usize, written: WrittenKind) -> Result<()> {
        match written {
            WrittenKind::Suffix(suffix) => {
                self.reject_if_native(suffix.describe())?;
                write::insert_suffix(&mut self.out, name_end, suffix);
            }
            WrittenKind::Text(TextSyntax::Escaped) => {
                self.reject_if_native("this text")?;
                write::insert_suffix(&mut self.out, name_end, TypeSuffix::Encoded);
            }
            WrittenKind::Tokens { needs_annotation: true } => {
                self.insert_annotation(Annotation::Words, line, name_end)
            }
            WrittenKind::Annotated(annotation) => {
                self.insert_annotation(annotation, line, name_end)
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn write_string_slow(&mut self, text: &str) -> Result<WrittenKind> {
        match self.context {
            Context::TupleItem | Context::Row
                if write::write_token(&mut self.out, text.as_bytes()) =>
            {
                return Ok(WrittenKind::Token);
            }
            Context::Attributes => {
                let indent = b" ".repeat(self.indent);
                Lexer::default().reindent(
                    text.as_bytes(),
                    0..text.len(),
                    1,
                    &indent,
                    &mut self.out,
                )?;
                return Ok(WrittenKind::Complete);
            }
            Context::StructHeader | Context::MapHeader
                if super::is_header(text, self.context == Context::StructHeader) =>
            {
                self.out.truncate(self.line);
                insert(&mut self.out, 0, format!("\n#{text}").as_bytes());
                return Ok(WrittenKind::Complete);
            }
            _ => {}
        }
        Ok(WrittenKind::Text(write::write_text(&mut self.out, text.as_bytes(), self.indent + 2)))
    }

    #[inline(always)]
    fn begin_verbatim_entry(
        &mut self,
        map: &mut Map,
        name: &str,
        write_name: impl FnOnce(&mut Vec<u8>),
    ) -> Result<()> {
        if matches!(map.context, Context::Rest | Context::Row) {
            return self.begin_entry_slow(map, name, false);
        }
        (map.line, self.line, self.indent) = (self.out.len(), self.out.len(), map.indent);
        write::begin_line(&mut self.out, map.indent);
        write_name(&mut self.out);
        (map.name_end, map.may_move_up, self.context) = (self.out.len(), false, Context::Field);
        Ok(())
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
        let (token, len) = if value { (b" true ", 5) } else { (b" false", 6) };
        append_prefix(&mut self.out, token, len);
        WrittenKind::Scalar
    }

    #[inline]
    fn write_unsigned(&mut self, value: u64) -> WrittenKind {
        self.out.push(b' ');
        number::write_unsigned(&mut self.out, value);
        WrittenKind::Scalar
    }

    #[inline]
    fn write_signed(&mut self, value: i64) -> WrittenKind {
        self.out.push(b' ');
        number::write_signed(&mut self.out, value);
        WrittenKind::Scalar
    }

    fn write_big_integer(&mut self, value: BigInteger) -> WrittenKind {
        self.out.push(b' ');
        value.write(&mut self.out);
        WrittenKind::Scalar
    }

    #[inline]
    fn write_float<F: Float>(&mut self, value: F) -> Result<WrittenKind> {
        self.out.push(b' ');
        self.float_count += usize::from(self.settings.native_only);
        number::write_float(&mut self.out, value, self.settings.native_only);
        Ok(WrittenKind::Scalar)
    }

    #[inline]
    fn write_string(&mut self, value: &str) -> Result<WrittenKind> {
        if !matches!(self.context, Context::Field | Context::Item | Context::Variant) {
            return self.write_string_slow(value);
        }
        Ok(WrittenKind::Text(write::write_text(&mut self.out, value.as_bytes(), self.indent + 2)))
    }

    #[inline]
    fn write_unit_variant(&mut self, name: &str) -> Result<WrittenKind> {
        match self.context {
            Context::Rest => {
                write::begin_line(&mut self.out, self.indent);
                self.write_name(name).map(|()| WrittenKind::Complete)
            }
            _ => self.write_string(name),
        }
    }

    #[inline]
    fn begin_newtype(&mut self, name: &'static str) -> usize {
        let (start, context) = (self.out.len(), self.context);
        match (name, context) {
            (with::ROWS, Context::Field | Context::Variant) => self.context = Context::Rows,
            (with::ATTRIBUTE, Context::Rest) => self.context = Context::Attributes,
            _ => {}
        }
        start
    }

    #[inline]
    fn end_newtype(
        &mut self,
        name: &'static str,
        start: usize,
        written: WrittenKind,
    ) -> Result<WrittenKind> {
        if name != with::FLAG || written != WrittenKind::Scalar || self.context != Context::Field {
            return Ok(written);
        }
        let is_set = self.out[start..] == *b" true";
        self.out.truncate(start);
        Ok(if is_set { WrittenKind::Complete } else { WrittenKind::Omitted })
    }

    #[inline(always)]
    fn begin_list(&mut self, _: Option<usize>, is_tuple: bool) -> List {
        let Self { line, context, .. } = *self;
        let indent =
            self.indent + if matches!(context, Context::Item | Context::TupleItem) { 2 } else { 0 };
        let start = self.out.len();
        self.float_count = 0;
        List { line, start, indent, context, is_tuple, has_text: false, item: start, head: None }
    }

    #[inline(always)]
    fn begin_item(&mut self, list: &mut List, index: usize) {
        (list.item, self.line, self.indent) = (self.out.len(), self.out.len(), list.indent);
        self.context = match (&list.head, list.context) {
            (Some(head), _) => {
                self.out.extend_from_slice(&self.heads[head.clone()]);
                Context::Item
            }
            (None, Context::Rows) => {
                self.out.extend_from_slice(if index == 0 { b" \\" } else { b"" });
                write::begin_line(&mut self.out, list.indent + 1);
                Context::Row
            }
            (None, Context::Rest | Context::Row) => list.context,
            (None, _) if list.is_tuple => Context::TupleItem,
            (None, _) => Context::Item,
        };
    }

    #[inline(always)]
    fn end_item(&mut self, list: &mut List, _: usize, written: WrittenKind) -> Result<()> {
        match written {
            WrittenKind::Scalar if list.context != Context::Rest => {}
            WrittenKind::Token if list.context != Context::Rows => list.has_text = true,
            WrittenKind::Text(TextSyntax::Line) if list.head.is_some() => {}
            _ if written.is_complete() && list.head.is_some() => {}
            _ => return self.end_item_slow(list, written),
        }
        Ok(())
    }

    #[inline]
    fn end_list(&mut self, list: &mut List, len: usize) -> Result<WrittenKind> {
        match list.context {
            _ if len == 0 => return Ok(WrittenKind::Suffix(TypeSuffix::EmptyList)),
            Context::Rest => return Ok(WrittenKind::Complete),
            Context::Rows => return Ok(WrittenKind::NonLiteral(Annotation::Rows)),
            Context::Row => {
                // Only a tuple has a length that determines where it ends inside a row.
                self.context = if list.is_tuple { Context::Row } else { Context::Item };
                return Ok(WrittenKind::Tokens { needs_annotation: false });
            }
            // One quoted token would read as a quoted value, and be split.
            _ if len == 1 && list.has_text && list.head.is_none() => {
                _ = self.split_into_lines(list, false)?
            }
            _ => {}
        }
        let Some(head) = list.head.take() else {
            if self.float_count == len && matches!(len, 3 | 4) {
                self.add_decimal_points(list.start);
            }
            let needs_annotation = len == 1
                || (list.has_text && !tokens::is_list(&self.out, list.start + 1..self.out.len()));
            return Ok(WrittenKind::Tokens { needs_annotation });
        };
        if len == 1 && !self.settings.native_only {
            let comment = format_annotation(Annotation::List, &self.heads[head.clone()]);
            insert(&mut self.out, list.line, &comment);
        }
        self.heads.truncate(head.start);
        Ok(WrittenKind::Complete)
    }

    #[inline(always)]
    fn begin_map(&mut self, _: Option<usize>, origin: KeyOrigin, is_root: bool) -> Map {
        if is_root {
            self.out.clear();
            self.has_map_root = true;
        }
        let context = match self.context {
            Context::Variant if origin == KeyOrigin::Variant => Context::Field,
            context => context,
        };
        let is_level = is_root || matches!(context, Context::Variant | Context::Rest);
        let (start, indent) = (self.out.len(), self.indent + if is_level { 0 } else { 2 });
        let (may_move_up, value, has_omissions) = (false, None, false);
        Map {
            start,
            owner: self.line,
            indent,
            origin,
            context,
            is_root,
            line: start,
            name_end: start,
            may_move_up,
            is_tagged: false,
            value,
            has_omissions,
            skipped: self.skipped.len(),
            rest_names: None,
        }
    }

    #[inline(always)]
    fn begin_entry(&mut self, map: &mut Map, name: &str) -> Result<()> {
        let is_variant = map.origin == KeyOrigin::Variant;
        if is_variant || name.starts_with('$') || !write::is_verbatim_name(name.as_bytes()) {
            return self.begin_entry_slow(map, name, is_variant && is_tag(name));
        }
        self.begin_verbatim_entry(map, name, |out| out.extend_from_slice(name.as_bytes()))
    }

    #[inline(always)]
    fn begin_field(&mut self, map: &mut Map, name: SimpleName) -> Result<()> {
        self.begin_verbatim_entry(map, name.text, |out| name.write(out))
    }

    #[inline(always)]
    fn try_write_integer_field(
        &mut self,
        map: &mut Map,
        name: SimpleName,
        value: i64,
    ) -> Option<()> {
        let (name, value) = (name.get_short_form()?, number::encode_short_integer(value)?);
        if matches!(map.context, Context::Rest | Context::Row) || map.indent >= 30 {
            return None;
        }
        try_append(
            &mut self.out,
            write::LINE_START,
            #[inline(always)]
            |block| {
                let space = copy_prefix(block, 1 + map.indent, name);
                block[space] = b' ';
                copy_prefix(block, space + 1, value)
            },
        )
    }

    #[inline(always)]
    fn begin_variant(&mut self, map: &mut Map, name: SimpleName) -> Result<()> {
        let is_tag = tokens::infer_scalar(name.text.as_bytes(), 0..name.text.len()).is_none();
        if map.is_root
            || tokens::is_color_function(name.text.as_bytes())
            || !is_tag
            || matches!(map.context, Context::Rest | Context::Row)
        {
            return self.begin_entry_slow(map, name.text, is_tag);
        }
        self.begin_field(map, name)?;
        self.context = Context::Variant;
        Ok(())
    }

    #[inline(always)]
    fn end_entry(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        match written {
            WrittenKind::Scalar
            | WrittenKind::Text(TextSyntax::Line)
            | WrittenKind::Tokens { needs_annotation: false }
                if !map.may_move_up && map.name_end != map.line =>
            {
                Ok(())
            }
            _ if written.is_complete()
                && map.context != Context::Row
                && map.name_end != map.line =>
            {
                Ok(())
            }
            WrittenKind::Tagged => {
                map.is_tagged = true;
                Ok(())
            }
            _ if map.context == Context::Row => match written {
                WrittenKind::Scalar | WrittenKind::Token | WrittenKind::Tokens { .. } => Ok(()),
                _ => Err(Error::data("a row takes only numbers, bools and words")),
            },
            _ => self.end_entry_slow(map, written),
        }
    }

    #[inline(always)]
    fn skip_field(&mut self, name: &'static str) {
        self.skipped.push(name);
    }

    #[inline(always)]
    fn end_map(&mut self, map: &mut Map) -> Result<WrittenKind> {
        if let Some(rest_names) = map.rest_names.take() {
            self.check_rest_names(map, *rest_names)?;
        }
        self.skipped.truncate(map.skipped);
        if map.context == Context::Row {
            self.context = Context::Item;
            return Ok(WrittenKind::Tokens { needs_annotation: false });
        } else if self.out.len() == map.start
            || map.value.is_some()
            || map.context == Context::Variant
        {
            return self.end_map_slow(map);
        }
        Ok(if map.is_tagged {
            WrittenKind::NonLiteral(Annotation::Variant)
        } else {
            WrittenKind::Complete
        })
    }

    #[inline]
    fn annotate(&mut self, written: WrittenKind, _: Subject, scope: Scope) -> WrittenKind {
        match (written, scope) {
            (WrittenKind::NonLiteral(annotation), _) => WrittenKind::Annotated(annotation),
            (WrittenKind::ValueAndChildren, Scope::Ambiguous) => {
                WrittenKind::Annotated(Annotation::Map)
            }
            _ => written,
        }
    }
}

/// The comment line for the attribute whose line starts with `head`: an LF, the indent and the name.
fn format_annotation(annotation: Annotation, head: &[u8]) -> Vec<u8> {
    let name = head.trim_ascii_start();
    let mut comment = Vec::with_capacity(head.len() + 16);
    comment.extend_from_slice(&head[..head.len() - name.len()]);
    annotation.write(&mut comment, name);
    comment
}

/// The line of a root that is not a map. A map drops it.
const ROOT_LINE: &[u8] = b"\n$root";

impl Format for Writer {
    #[inline]
    fn new(settings: Settings) -> Self {
        let mut out = Vec::with_capacity(settings.output_capacity);
        out.extend_from_slice(ROOT_LINE);
        Self {
            out,
            settings,
            line: 0,
            indent: 0,
            context: Context::Field,
            heads: Vec::new(),
            skipped: Vec::new(),
            has_map_root: false,
            float_count: 0,
        }
    }

    fn finish(&mut self, root: WrittenKind) -> Result<Vec<u8>> {
        if !self.has_map_root {
            self.reject_if_native("a root that is not a struct or a map")?;
            let root = if root == WrittenKind::Omitted { self.write_bool(false) } else { root };
            self.end_line(0, ROOT_LINE.len(), root)?;
        }
        // Each line was begun with a line end, where it should end with one.
        let first = usize::from(!self.out.is_empty());
        self.out.rotate_left(first);
        let out = std::mem::take(&mut self.out);
        #[cfg(feature = "definitions")]
        if self.settings.definitions {
            return super::expand::quote_special_names(&out);
        }
        Ok(out)
    }
}
