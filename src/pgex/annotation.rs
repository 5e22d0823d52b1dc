//! Type annotations: fields with an empty value, such as `on?bool:;`, that Moondust ignores.

use std::ops::Range;

use super::read;
use crate::name;
use crate::text::number::{self, BigInteger};
use crate::text::scan;

/// What an annotation states about the field or section that it names.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Annotation {
    /// These four directly follow their field. For an array, `(0,2)` selects the elements that
    /// have that many commas before them.
    Bool,
    Bits,
    Integer,
    Bytes,
    /// These two are in the only record of their section.
    List,
    Map,
    /// Is written among a record's fields where a sub-section is in the order of the keys.
    Section,
}

/// An annotation's marker, split into its parts.
pub struct Marker<'a> {
    pub name: &'a [u8],
    pub annotation: Annotation,
    indices: Option<&'a [u8]>,
}

impl Annotation {
    const ALL: [Self; 7] =
        [Self::Bool, Self::Bits, Self::Integer, Self::Bytes, Self::List, Self::Map, Self::Section];

    #[inline]
    pub fn get_suffix(self) -> &'static str {
        match self {
            Self::Bool => "?bool",
            Self::Bits => "?bits",
            Self::Integer => "?int",
            Self::Bytes => "?bytes",
            Self::List => "?list",
            Self::Map => "?map",
            Self::Section => "?section",
        }
    }

    /// Writes the annotation of the field `name`, or of the elements at `indices` if there are any.
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>, name: &[u8], indices: impl IntoIterator<Item = usize>) {
        out.extend_from_slice(name);
        match self {
            // The most frequent one is copied with a constant length.
            Self::Bool => out.extend_from_slice(Self::Bool.get_suffix().as_bytes()),
            _ => out.extend_from_slice(self.get_suffix().as_bytes()),
        }
        let mut separator = b'(';
        for index in indices {
            out.push(std::mem::replace(&mut separator, b','));
            number::write_unsigned(out, index as u64);
        }
        out.extend_from_slice(if separator == b',' { b"):;" } else { b":;" });
    }
}

/// Writes the annotations of the field `name`, whose value is `text[value]`. Each of `elements` is
/// an offset in `text`: of the value itself, or of an element of it.
pub fn write_all(
    out: &mut Vec<u8>,
    name: &[u8],
    text: &[u8],
    value: Range<usize>,
    elements: &[(usize, Annotation)],
) {
    if let &[(offset, annotation)] = elements
        && offset == value.start
    {
        return annotation.write(out, name, []);
    }
    let commas: Vec<_> = find_commas(&text[value.clone()]).collect();
    for annotation in Annotation::ALL {
        let offsets =
            elements.iter().filter(|element| element.1 == annotation).map(|element| element.0);
        let mut indices = offsets
            .map(|offset| commas.partition_point(|comma| value.start + comma < offset))
            .peekable();
        if indices.peek().is_some() {
            annotation.write(out, name, indices);
        }
    }
}

/// Whether digits that are all 0 or 1 are an integer when they have no annotation.
pub fn is_integer_literal(digits: &[u8]) -> bool {
    matches!(digits, [_] | [b'1', ..])
        && (digits.len() < 20 || BigInteger::parse(digits).is_some_and(BigInteger::fits_64_bits))
}

impl<'a> Marker<'a> {
    /// Parses the marker of a field whose value is empty.
    #[inline]
    pub fn parse(marker: &'a [u8]) -> Option<Self> {
        let (marker, indices) = match marker {
            [rest @ .., b')'] => {
                let open = rest.iter().rposition(|&byte| byte == b'(')?;
                (&rest[..open], Some(&rest[open + 1..]))
            }
            _ => (marker, None),
        };
        Annotation::ALL.iter().find_map(|&annotation| {
            Some(Self {
                name: marker.strip_suffix(annotation.get_suffix().as_bytes())?,
                annotation,
                indices,
            })
        })
    }

    /// Parses the field at `start` if it is an annotation, and returns it with the offset after it.
    #[inline(always)]
    pub fn parse_at(bytes: &'a [u8], start: usize) -> Option<(Self, usize)> {
        let colon = scan::find(bytes, start, read::ends_section_name);
        let is_empty = scan::get_window(bytes, colon) == Some(b":;");
        is_empty
            .then(|| Self::parse(bytes[start..colon].trim_ascii()))?
            .map(|marker| (marker, colon + 2))
    }

    /// The selected elements of an array. `None` if the annotation is about the whole value.
    pub fn parse_indices(&self) -> Option<impl Iterator<Item = usize> + use<'a>> {
        Some(self.indices?.split(|&byte| byte == b',').filter_map(name::parse_index))
    }
}

/// The offsets of the unescaped commas in `array`, by which annotations count elements.
pub fn find_commas(array: &[u8]) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    array.iter().enumerate().filter_map(move |(offset, &byte)| {
        let is_comma = byte == b',' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_comma.then_some(offset)
    })
}
