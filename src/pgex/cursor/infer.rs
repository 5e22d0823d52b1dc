//! Determines a value's kind when no type is given, from its syntax and its annotation.

use std::ops::Range;

use super::map::{Line, measure_marker};
use super::seq::{is_bit_list, is_hexadecimal};
use super::{Kind, PgexCursor};
use crate::de::{Cursor, Inference, ValueKind};
use crate::name;
use crate::pgex::annotation::{self, Annotation, Marker};
use crate::pgex::read::{self, Fields};
use crate::text::input::{self, trim};
use crate::text::number;
use crate::text::{hex, scan};
use crate::{Error, Result};

/// The annotations of the array that was last inferred.
pub struct ArrayAnnotations {
    array: Range<usize>,
    commas: Vec<usize>,
    /// By the number of commas before the element.
    by_index: foldhash::HashMap<usize, Annotation>,
}

impl<'de> PgexCursor<'de> {
    #[inline(always)]
    pub(super) fn infer(&mut self) -> Result<Inference> {
        Ok(Inference::new(match self.kind {
            Kind::Field | Kind::Element => return self.infer_inline(),
            Kind::Section | Kind::SubSection => return self.infer_section(),
            Kind::Root | Kind::Record | Kind::EmptyMap => ValueKind::Map,
            Kind::EmptyList => ValueKind::Seq,
            Kind::Null => ValueKind::Null,
            Kind::False | Kind::True => ValueKind::Bool,
            Kind::Byte => ValueKind::Number,
        }))
    }

    #[inline(always)]
    fn infer_inline(&mut self) -> Result<Inference> {
        let (Some(window), Kind::Field) = (self.get_window(), self.kind) else {
            return self.infer_token();
        };
        let find_first = |bits: u64| window.get(1 + (bits >> 1).trailing_zeros() as usize);
        let find_non_digit = || find_first(scan::compute_mask(window, |lanes| !lanes.is_digit()));
        Ok(Inference::new(match window[0] {
            // A record inside a string would have an escape first.
            b'"' if find_first(scan::compute_mask(window, |lanes| {
                lanes.is(b'"') | lanes.is(b'\\')
            })) == Some(&b'"') =>
            {
                ValueKind::String
            }
            b'1' if matches!(window[1], b'2'..=b'9') && find_non_digit() == Some(&b';') => {
                ValueKind::Number
            }
            b'2'..=b'9' | b'-' if window[1] != b';' || window[0] != b'-' => {
                match find_non_digit() {
                    Some(b';') => ValueKind::Number,
                    _ => return self.infer_token(),
                }
            }
            b'0' | b'1' if window[1] == b';' => {
                if let Some(end) = find_bool_annotation(self.input.bytes(), self.offset) {
                    self.annotation = self.offset + 2..end;
                    return Ok(Inference::annotated(ValueKind::Bool));
                }
                return Ok(self.apply_annotation(infer_bits(&window[..1]), self.offset + 2, false));
            }
            b'[' => ValueKind::Seq,
            _ => return self.infer_token(),
        }))
    }

    #[inline(never)]
    fn infer_token(&mut self) -> Result<Inference> {
        let (range, next) = self.parse_inline()?;
        let token = &self.input.bytes()[trim(self.input.bytes(), range)];
        let create = Inference::new;
        let literal = match token {
            [b'"', ..] => {
                return Ok(create(ValueKind::String)
                    .or_canonical(ValueKind::Map, token.ends_with(b"\\;\"")));
            }
            [] | [b'[', ..] => return Ok(create(ValueKind::Seq)),
            b"null" => return Ok(create(ValueKind::Null)),
            [b'B', digits @ ..] if is_hexadecimal(digits) => return Ok(create(ValueKind::Seq)),
            [b'H', digits @ ..] if is_hexadecimal(digits) && digits.len().is_multiple_of(2) => {
                match String::from_utf8(hex::parse(digits).unwrap_or_default()) {
                    Ok(_) => create(ValueKind::String).or_canonical(ValueKind::Seq, true),
                    Err(_) => return Ok(create(ValueKind::Seq)),
                }
            }
            _ if is_bit_list(token) => infer_bits(token),
            _ if number::parse_integer(token).is_some()
                || number::parse_float::<f64>(token).is_some() =>
            {
                return Ok(create(ValueKind::Number));
            }
            _ => {
                let found = self.describe()?;
                let hint = number::get_comma_hint(&found).unwrap_or("; a string needs quotes");
                return Err(Error::data(format_args!("{found} is not a value{hint}")));
            }
        };
        Ok(self.apply_annotation(literal, next, token[0] == b'H'))
    }

    /// Narrows `literal` by the annotation of the inline value, which is consumed at `next`.
    #[inline(never)]
    fn apply_annotation(
        &mut self,
        literal: Inference,
        next: usize,
        is_hexadecimal: bool,
    ) -> Inference {
        let annotated = match self.find_annotation(next) {
            Some(Annotation::Bool) => ValueKind::Bool,
            Some(Annotation::Integer) => ValueKind::Number,
            Some(Annotation::Bits) if !is_hexadecimal => ValueKind::Seq,
            Some(Annotation::Bytes) if is_hexadecimal => ValueKind::Seq,
            _ => return literal,
        };
        // An annotation that an edit has made stale is ignored.
        let is_applicable = annotated == literal.kind || literal.alternatives.contains(annotated);
        if is_applicable { Inference::annotated(annotated) } else { literal }
    }

    /// The annotation of the inline value at the cursor, which is consumed at `next`.
    #[inline(always)]
    fn find_annotation(&mut self, next: usize) -> Option<Annotation> {
        let bytes = self.input.bytes();
        if self.kind == Kind::Field {
            let (marker, end) = parse_annotation(bytes, self.offset, next)?;
            if matches!(marker.annotation, Annotation::Bool | Annotation::Integer) {
                self.annotation = next..end;
            }
            return marker.parse_indices().is_none().then_some(marker.annotation);
        }
        if !self
            .array_annotations
            .as_ref()
            .is_some_and(|cached| cached.array.contains(&self.offset))
        {
            self.array_annotations = Some(Box::new(parse_array_annotations(bytes, self.offset)?));
        }
        let ArrayAnnotations { array, commas, by_index } = &**self.array_annotations.as_ref()?;
        by_index.get(&commas.partition_point(|comma| array.start + comma < self.offset)).copied()
    }

    #[inline(never)]
    fn infer_section(&mut self) -> Result<Inference> {
        let (create, start) = (Inference::new, self.get_checkpoint());
        let name = self.get_section_name();
        let record = match self.find_line(self.offset + 1) {
            Line::Name { name: line, .. } if self.is_end_of(&line, &name) => {
                return Ok(create(ValueKind::Seq)
                    .or_lenient(ValueKind::String, true)
                    .or_lenient(ValueKind::Map, true));
            }
            // The first line alone determines whether a section that starts with a record is text.
            Line::Record { start }
                if !read::is_plain_text(&self.input, start..self.input.len()) =>
            {
                start
            }
            Line::Name { .. } if !read::is_plain_text(&self.input, self.find_section()?.body) => {
                return Ok(create(ValueKind::Map));
            }
            _ => return Ok(create(ValueKind::String)),
        };
        let is_wrapper = [name::ITEM, name::ROOT]
            .iter()
            .any(|wrapper| self.input[name.clone()].starts_with(wrapper));
        if is_wrapper || read::is_wrapped_element(self.input.bytes(), record) {
            return Ok(create(ValueKind::Seq));
        }
        self.move_to(Kind::Record, record);
        let has_second =
            self.consume().map(|()| matches!(self.find_line(self.offset + 1), Line::Record { .. }));
        self.restore(start);
        if has_second? {
            return Ok(create(ValueKind::Seq));
        }
        let bytes = self.input.bytes();
        if bytes[record..input::find_line_end(bytes, record)].contains(&b'?') {
            let mut fields = Fields::new(bytes, record);
            while let Some(field) = fields.next(bytes)? {
                let marker = Marker::parse(bytes[field.marker].trim_ascii())
                    .filter(|_| field.value.is_empty());
                match marker
                    .filter(|marker| *marker.name == bytes[name.clone()])
                    .map(|marker| marker.annotation)
                {
                    Some(Annotation::List) => return Ok(create(ValueKind::Seq)),
                    Some(Annotation::Map) => return Ok(Inference::annotated(ValueKind::Map)),
                    _ => {}
                }
            }
        }
        Ok(create(ValueKind::Map).or_canonical(ValueKind::Seq, true))
    }
}

/// Infers digits that are all 0 or 1.
#[inline]
fn infer_bits(digits: &[u8]) -> Inference {
    match annotation::is_integer_literal(digits) {
        true => Inference::new(ValueKind::Number)
            .or_canonical(ValueKind::Bool, digits.len() == 1)
            .or_canonical(ValueKind::Seq, true),
        false => Inference::new(ValueKind::Seq).or_lenient(ValueKind::Number, true),
    }
}

/// The annotation at `next`, if it names the field whose value starts at `value_start`, and the
/// offset after it.
#[inline(always)]
fn parse_annotation(bytes: &[u8], value_start: usize, next: usize) -> Option<(Marker<'_>, usize)> {
    let (marker, end) = Marker::parse_at(bytes, next)?;
    let before = bytes[..value_start - 1].trim_ascii_end();
    let name_start = before.len().checked_sub(marker.name.len())?;
    // The name must be complete. A byte above ASCII can end a byte order mark.
    let is_complete = matches!(before[..name_start].last(), None | Some(b';' | ..=b' ' | 0xBF));
    (is_complete && before[name_start..].iter().eq(marker.name)).then_some((marker, end))
}

/// The fast path of [`parse_annotation`] for the bool at `value_start`, which returns the offset.
#[inline(always)]
fn find_bool_annotation(bytes: &[u8], value_start: usize) -> Option<usize> {
    const SUFFIX: &[u8; 7] = b"?bool:;";
    let next = value_start + 2;
    let name_len = measure_marker(scan::get_window(bytes, next)?);
    let name_start = value_start.checked_sub(name_len + 1)?;
    let is_annotation = scan::get_window(bytes, next + name_len) == Some(SUFFIX)
        && matches!(bytes.get(name_start.wrapping_sub(1)), Some(b';' | b'\n'))
        && scan::is_repeated_at(bytes, name_start..name_start + name_len, next);
    is_annotation.then_some(next + name_len + SUFFIX.len())
}

/// Parses the annotations of the array that contains `offset`.
#[cold]
fn parse_array_annotations(bytes: &[u8], offset: usize) -> Option<ArrayAnnotations> {
    let is_unescaped = |&colon: &usize| {
        bytes[..colon].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
    };
    let start = memchr::memrchr_iter(b':', &bytes[..offset]).find(is_unescaped)? + 1;
    let (array, mut next) = read::parse_value(bytes, start)
        .unwrap_or((start..input::find_line_end(bytes, start), bytes.len()));
    let mut by_index = foldhash::HashMap::default();
    while let Some((marker, end)) = parse_annotation(bytes, start, next) {
        next = end;
        by_index.extend(
            marker.parse_indices().into_iter().flatten().map(|index| (index, marker.annotation)),
        );
    }
    let commas = if by_index.is_empty() {
        Vec::new()
    } else {
        annotation::find_commas(&bytes[array.clone()]).collect()
    };
    Some(ArrayAnnotations { array, commas, by_index })
}
