//! The slow paths of a map: entries that need a suffix, an annotation or a section.

use std::ops::Range;

use super::{Map, Writer, WrittenKind};
use crate::name::{self, TypeSuffix};
use crate::pgex::annotation::{self, Annotation};
use crate::pgex::read::{self, END};
use crate::text::input;
use crate::text::output::{insert, replace};
use crate::{Error, Result};

impl Writer {
    /// Returns an escaped form of `name` if an open section has that name, whose end it would match.
    fn disambiguate_section_name(&self, name: Range<usize>) -> Result<Option<Vec<u8>>> {
        let name = &self.out[name];
        let occurrence = 1 + self.get_open_names().filter(|open| *open == name).count();
        if occurrence == 1 {
            return Ok(None);
        } else if self.settings.native_only {
            return Err(Error::create_not_native_error("a section inside one of the same name"));
        }
        let mut other = Vec::new();
        name::escape(
            &mut other,
            name::unescape(name).as_ref().map_or(name, |name| name.as_bytes()),
            occurrence,
        );
        Ok(Some(other))
    }

    /// Turns `NAME:` and the lines after it into a section, which starts at `map.name` too.
    /// Returns the range of its name.
    fn make_section(&mut self, map: &Map) -> Result<Range<usize>> {
        let mut name = map.name..map.value - 1;
        self.out[name.end] = b'\n';
        if let Some(other) = self.disambiguate_section_name(name.clone())? {
            replace(&mut self.out, name.clone(), &other);
            name.end = name.start + other.len();
        }
        self.out.extend_from_within(name.clone());
        self.out.extend_from_slice(END.as_bytes());
        self.out.push(b'\n');
        Ok(name)
    }

    /// Ends an entry whose value does not fit in a field.
    #[inline(never)]
    pub(super) fn end_entry_slow(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        if written.is_inline() {
            self.end_field(map.name..map.value - 1, written);
            return Ok(());
        }
        self.end_section_entry(map, written)
    }

    #[inline(never)]
    fn end_section_entry(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        if let WrittenKind::Suffix(suffix) = written {
            if self.settings.native_only {
                self.out.truncate(map.name);
                return Ok(());
            }
            let is_section = map.is_root && map.line == map.name;
            self.out.pop();
            if !(is_section && suffix == TypeSuffix::EmptyList) {
                self.out.extend_from_slice(suffix.as_str().as_bytes());
            }
            self.out.push(b':');
            map.value = self.out.len();
            if !is_section {
                self.out.push(b';');
                return Ok(());
            }
        }
        let name = self.make_section(map)?;
        // A section that starts with a wrapped element is a list without an annotation.
        if let (WrittenKind::Annotated(annotation), false) =
            (written, read::is_wrapped_element(&self.out, name.end + 1))
        {
            let mut field = Vec::new();
            annotation.write(&mut field, &self.out[name.clone()], []);
            let line_end = input::find_line_end(&self.out, name.end + 1);
            insert(&mut self.out, line_end, &field);
        }
        if !map.is_root {
            self.check_moondust_value("a sub-section")?;
        }
        map.has_sections = true;
        if map.is_root {
            self.wrap_root_fields(map.line..map.name)?;
            map.line = self.out.len();
        } else if map.is_variant {
            // No field can follow, so the section need not be buffered.
            map.line = self.out.len();
        } else {
            self.pending_sections.extend_from_slice(&self.out[map.name..]);
            if map.annotates_order {
                self.out.truncate(name.end);
                Annotation::Section.write(&mut self.out, b"", []);
            } else {
                self.out.truncate(map.name);
            }
        }
        Ok(())
    }

    /// Writes the `;` after the value of the field `name`, and then the value's annotations.
    pub(super) fn end_field(&mut self, name: Range<usize>, written: WrittenKind) {
        self.out.push(b';');
        if let WrittenKind::Annotated(annotation) = written {
            self.out.extend_from_within(name);
            return annotation.write(&mut self.out, b"", []);
        }
        let first = self.element_annotations.partition_point(|&(offset, _)| offset < name.end);
        if first < self.element_annotations.len() {
            let (mut fields, value) = (Vec::new(), name.end + 1..self.out.len());
            annotation::write_all(
                &mut fields,
                &self.out[name],
                &self.out,
                value,
                &self.element_annotations[first..],
            );
            self.element_annotations.truncate(first);
            self.out.append(&mut fields);
        }
    }

    fn wrap_root_fields(&mut self, fields: Range<usize>) -> Result<()> {
        if fields.is_empty() {
            return Ok(());
        } else if self.settings.native_only {
            let marker = self.out[fields].split(|&byte| byte == b':').next().unwrap_or_default();
            return Err(Error::create_not_native_error("a field outside any section")
                .with_root_key(&String::from_utf8_lossy(marker)));
        }
        insert(&mut self.out, fields.end, b"\n$fields_END\n");
        insert(&mut self.out, fields.start, b"$fields\n");
        Ok(())
    }

    #[inline(never)]
    pub(super) fn end_map_slow(&mut self, map: &Map) -> Result<WrittenKind> {
        // A sub-section that no field follows is already in order.
        while map.annotates_order && self.out[map.line..].ends_with(b"?section:;") {
            let previous_end =
                self.out[map.line..self.out.len() - 1].iter().rposition(|&byte| byte == b';');
            self.out.truncate(previous_end.map_or(map.line, |end| map.line + end + 1));
        }
        let has_line = self.out.len() > map.line;
        if map.is_root {
            self.wrap_root_fields(map.line..self.out.len())?;
            return Ok(WrittenKind::SubSections);
        }
        if has_line {
            self.out.push(b'\n');
        }
        self.out.extend_from_slice(&self.pending_sections[map.pending_sections..]);
        self.pending_sections.truncate(map.pending_sections);
        Ok(match (has_line, map.has_sections) {
            (true, _) => WrittenKind::Record,
            (false, true) => WrittenKind::SubSections,
            (false, false) => WrittenKind::Suffix(TypeSuffix::EmptyMap),
        })
    }
}
