//! The slow paths of a list: bit lists, and elements that convert an array into a section.

use super::{List, Writer, WrittenKind};
use crate::name::{self, TypeSuffix};
use crate::pgex::annotation::{self, Annotation};
use crate::pgex::read::{END, Elements};
use crate::text::output::{insert, replace};
use crate::{Error, Result};

const ITEM_FIELD: &[u8] = b"$item:";
const PLACEHOLDER: &[u8] = b"?:;\n";

impl Writer {
    /// Ends an element whose kind differs from the preceding ones, or that needs a wrapper.
    #[inline(never)]
    pub(super) fn end_item_slow(&mut self, list: &mut List, written: WrittenKind) -> Result<()> {
        // A record in a list is always a map, and a wrapped section is always a list.
        let written = written.remove_section_annotation();
        let is_inline = written.is_inline()
            || matches!(written, WrittenKind::Suffix(TypeSuffix::Null | TypeSuffix::EmptyList));
        let is_first_record = written == WrittenKind::Record && list.item == list.start + 1;
        if self.settings.native_only && !is_first_record {
            return Err(Error::create_not_native_error("this element of a list"));
        }
        match written {
            WrittenKind::Suffix(TypeSuffix::Null) => self.out.extend_from_slice(b"null"),
            WrittenKind::Suffix(TypeSuffix::EmptyList) => self.out.extend_from_slice(b"[]"),
            WrittenKind::Suffix(_) | WrittenKind::SubSections => {
                insert(&mut self.out, list.item, PLACEHOLDER)
            }
            WrittenKind::Lines => {
                let depth = self.open.iter().filter(|name| name.is_empty()).count();
                let name = if depth > 0 {
                    format!("{}{}", name::ITEM, depth + 1)
                } else {
                    name::ITEM.into()
                };
                insert(&mut self.out, list.item, &[PLACEHOLDER, name.as_bytes(), b"\n"].concat());
                self.out.extend_from_slice(format!("{name}{END}\n").as_bytes());
            }
            _ => {}
        }
        list.is_bits &= written == WrittenKind::Annotated(Annotation::Bool);
        match (is_inline, list.is_section) {
            (true, false) => {
                if let WrittenKind::Annotated(annotation) = written {
                    self.element_annotations.push((list.item, annotation));
                }
                self.out.push(b',');
            }
            (true, true) => {
                insert(&mut self.out, list.item, ITEM_FIELD);
                let inside = self
                    .element_annotations
                    .iter_mut()
                    .rev()
                    .take_while(|element| element.0 >= list.item);
                inside.for_each(|element| element.0 += ITEM_FIELD.len());
                self.end_field(list.item..list.item + name::ITEM.len(), written);
                self.out.push(b'\n');
            }
            (false, false) => self.unpack_array(list),
            (false, true) => {}
        }
        Ok(())
    }

    /// Gives each element before the current one a line of its own.
    fn unpack_array(&mut self, list: &mut List) {
        let mut lines = Vec::new();
        self.out[list.item - 1] = b']';
        if let Some(mut elements) = Elements::new(&self.out, list.start..list.item) {
            while let Some(element) = elements.next(&self.out) {
                lines.extend_from_slice(ITEM_FIELD);
                lines.extend_from_slice(&self.out[element.clone()]);
                lines.push(b';');
                let [first, end] = [element.start, element.end].map(|bound| {
                    self.element_annotations.partition_point(|element| element.0 < bound)
                });
                annotation::write_all(
                    &mut lines,
                    name::ITEM.as_bytes(),
                    &self.out,
                    element,
                    &self.element_annotations[first..end],
                );
                lines.push(b'\n');
            }
        }
        self.remove_element_annotations(list.start);
        replace(&mut self.out, list.start..list.item, &lines);
        list.is_section = true;
    }

    /// Removes the annotations from the offset `start` on, and returns whether there were any.
    #[inline]
    fn remove_element_annotations(&mut self, start: usize) -> bool {
        let old_len = self.element_annotations.len();
        while self.element_annotations.pop_if(|element| element.0 >= start).is_some() {}
        self.element_annotations.len() < old_len
    }

    #[inline(never)]
    pub(super) fn end_bits(&mut self, start: usize, len: usize) -> WrittenKind {
        for bit in 0..len {
            self.out[start + bit] = self.out[start + 1 + 2 * bit];
        }
        self.out.truncate(start + len);
        match self.remove_element_annotations(start) {
            _ if len == 0 => WrittenKind::Suffix(TypeSuffix::EmptyList),
            true if annotation::is_integer_literal(&self.out[start..]) => {
                WrittenKind::Annotated(Annotation::Bits)
            }
            _ => WrittenKind::Bits,
        }
    }
}
