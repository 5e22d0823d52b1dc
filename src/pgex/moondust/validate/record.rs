//! Checks the lines of a known section, and the records inside strings.

use std::ops::Range;

use super::Checker;
use super::fast_path::{ValidPrefix, pack_marker, skip_valid_fields};
use super::references::RecordReferences;
use super::value::{find_significant_crs, is_valid_value, parse_integer, split_array, unquote};
use crate::error::create_excerpt;
use crate::pgex::moondust::schema::{Field, Presence, Role, Syntax};
use crate::pgex::moondust::{Schema, repair};
use crate::pgex::read::{self, Fields, Line};
use crate::text::input::{self, find_next_line};
use crate::validation::{Diagnostic, Severity};

/// Returns a bit for each of `fields` that has one of `presences`.
fn select_fields(fields: &[Field], presences: &[Presence]) -> u64 {
    let bits = fields.iter().enumerate().filter(|(_, field)| presences.contains(&field.presence));
    bits.map(|(index, _)| 1 << index).sum()
}

/// A record's schema, with what is the same for every record of a section.
#[derive(Clone, Copy)]
struct RecordType {
    schema: Schema,
    /// A bit for each field whose absence is reported.
    expected_fields: u64,
}

impl RecordType {
    fn new(schema: Schema) -> Self {
        let presences = [Presence::Required, Presence::Leading, Presence::Recommended];
        Self { schema, expected_fields: select_fields(schema.get_fields(), &presences) }
    }
}

impl Checker<'_, '_> {
    pub(super) fn check_records(&mut self, schema: Schema, body: Range<usize>) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let (record_type, mut offset) = (RecordType::new(schema), body.start);
        let mut may_have_sub_section = true;
        while offset < body.end && !self.report.is_full(Severity::Error) {
            let prefix = skip_valid_fields(schema.get_fields(), self.file, offset);
            if prefix.fields != 0
                && record_type.expected_fields == 0
                && let [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] = &self.file[prefix.end..]
            {
                offset = self.file.len() - rest.len();
                self.count_record();
                continue;
            }
            let line = self.get_line(offset);
            offset = find_next_line(bytes, line.end);
            match read::classify_line(bytes, line.start) {
                Line::Record => {
                    if self.has_control_bytes {
                        self.check_control_bytes(line.start);
                    }
                    self.check_record(record_type, text, line, prefix);
                    self.count_record();
                }
                Line::Blank if line.is_empty() => {}
                Line::Blank => {
                    let message = "Moondust rejects a line of white space in a section";
                    self.add_to_section(Diagnostic::error(line, message), "remove the line");
                }
                Line::Name => {
                    let name = create_excerpt(input::trim_text(&text[line.clone()]));
                    // One failed search is enough, since each reads the rest of the section.
                    let section = may_have_sub_section
                        .then(|| read::parse_section(text, line.start..body.end));
                    let (message, help) = if let Some(Ok(section)) = section {
                        offset = section.after;
                        let help = "write the data as a field, or as a top-level section";
                        (format!("Moondust rejects the sub-section `{name}`"), help)
                    } else {
                        may_have_sub_section = false;
                        let help = "write each field as `MARKER:value;`, or remove the line";
                        (format!("`{name}` is not a record"), help)
                    };
                    self.add_to_section(Diagnostic::error(line, message), help);
                }
            }
        }
    }

    fn count_record(&mut self) {
        if let Some((_, Some(index))) = self.path.last_mut() {
            *index += 1;
        }
    }

    fn add_to_section(&mut self, diagnostic: Diagnostic, help: &str) {
        let pointer = format!("/{}", self.path[0].0);
        self.report.add(diagnostic.with_pointer(pointer).with_help(help));
    }

    fn check_control_bytes(&mut self, line_start: usize) {
        let line =
            self.file[line_start..input::find_line_end(self.file, line_start)].trim_ascii_end();
        let get_span = |offset| line_start + offset..line_start + offset + 1;
        if let Some(offset) = memchr::memchr(0, line) {
            let message = "Moondust cannot read a record with NUL";
            self.add(Diagnostic::error(get_span(offset), message), "", "remove the NUL");
        }
        if let Some(first_cr) = memchr::memchr(b'\r', line) {
            let diagnostic = match find_significant_crs(line).next().map(get_span) {
                Some(span) => Diagnostic::error(span, "Moondust drops a raw CR from a string"),
                None => Diagnostic::warning(get_span(first_cr), "Moondust ignores this raw CR"),
            };
            self.add(diagnostic, "", "write `\\r` inside a string, or remove the CR");
        }
    }

    /// Checks the record on `line`, after its `prefix`.
    fn check_record(
        &mut self,
        record_type: RecordType,
        text: &str,
        line: Range<usize>,
        prefix: ValidPrefix,
    ) {
        let (bytes, fields) = (text.as_bytes(), record_type.schema.get_fields());
        let mut parser = Fields::new(bytes, prefix.end);
        let mut references = RecordReferences::default();
        let (mut seen, mut end) = (prefix.fields, prefix.end);
        let mut is_first = seen == 0;
        while end < line.end {
            if self.report.is_full(Severity::Error) {
                return;
            }
            let (marker, value) = match parser.next(bytes) {
                Ok(Some(field)) => (field.marker, field.value),
                Ok(None) => break,
                Err(error) => {
                    let error = Diagnostic::error(error.offset()..error.offset(), error.message());
                    let help =
                        "write each field as `MARKER:value;`, with `\\:` and `\\;` in strings";
                    return self.add(error, "", help);
                }
            };
            end = value.end + 1;
            let name = &text[marker.clone()];
            let packed = pack_marker(name);
            let index = fields.iter().position(|field| field.packed == packed).or_else(|| {
                self.check_unknown_name(record_type.schema, name, marker.clone());
                fields.iter().position(|field| field.marker == input::trim_text(name))
            });
            let Some(index) = index else {
                is_first &= name.is_empty();
                continue;
            };
            let field = &fields[index];
            let name = field.marker;
            if seen >> index & 1 == 1 {
                let message = format_args!("`{name}` is repeated, so its earlier value is ignored");
                self.add(Diagnostic::warning(marker, message), name, "remove one of the fields");
            } else if field.presence != Presence::Optional {
                self.check_field_order(field, is_first, &text[line.start..marker.start], marker);
            }
            (seen, is_first) = (seen | 1 << index, false);
            self.check_value(field, text, value, &mut references);
        }
        if end > line.end {
            let error = Diagnostic::error(line.end..line.end, "the last field does not end in `;`");
            self.add(error, "", "add the `;`");
        } else if end < line.end {
            let error = Diagnostic::error(end..line.end, "white space after the last `;`");
            self.add(error, "", "remove it");
        }
        if record_type.expected_fields & !seen != 0 {
            self.report_missing_fields(fields, record_type.expected_fields & !seen, line);
        }
        self.finish_record(references);
    }

    /// Checks a name that `parent`, a file or a record, does not know.
    #[cold]
    pub(super) fn check_unknown_name(&mut self, parent: Schema, name: &str, span: Range<usize>) {
        let trimmed = input::trim_text(name);
        if parent.get(trimmed).is_some() {
            let message = format_args!("Moondust ignores `{trimmed}` with white space around it");
            self.add(Diagnostic::error(span, message), trimmed, "remove the white space");
        } else if !self.report.is_full(Severity::Warning)
            && let Some(known) = parent.find_similar_name(name)
        {
            let message =
                format_args!("Moondust ignores `{}`; its name is `{known}`", create_excerpt(name));
            self.add(
                Diagnostic::error_if_new(span, message),
                name,
                format_args!("write `{known}`"),
            );
        }
    }

    /// Checks the position of `field`, which follows the fields in `preceding`.
    fn check_field_order(
        &mut self,
        field: &Field,
        is_first: bool,
        preceding: &str,
        span: Range<usize>,
    ) {
        let marker = field.marker;
        if field.presence == Presence::Leading && !is_first {
            let message = format_args!("the classic parser requires `{marker}` as the first field");
            self.add(Diagnostic::error(span, message), marker, "move it to the start of the line");
        } else if field.presence == Presence::Legacy && preceding.contains("SSS:[];") {
            let message = format_args!(
                "the classic parser ignores `{marker}` after `SSS:[]`, but MDX applies it"
            );
            self.add(Diagnostic::warning(span, message), marker, "remove `SSS:[];`");
        }
    }

    #[cold]
    fn report_missing_fields(&mut self, fields: &[Field], missing: u64, line: Range<usize>) {
        for (_, field) in fields.iter().enumerate().filter(|(index, _)| missing >> index & 1 == 1) {
            let (marker, span) = (field.marker, line.clone());
            let diagnostic = match field.presence {
                Presence::Recommended => Diagnostic::warning(
                    span,
                    format_args!(
                        "`{marker}` is missing, and the two parsers have different defaults"
                    ),
                ),
                _ => Diagnostic::error(span, format_args!("missing field `{marker}`")),
            };
            self.add(diagnostic, "", format_args!("add `{marker}`, {}", field.schema.syntax));
        }
    }

    #[inline]
    fn check_value(
        &mut self,
        field: &'static Field,
        text: &str,
        span: Range<usize>,
        references: &mut RecordReferences,
    ) {
        let (bytes, Schema { syntax, role, .. }) = (text.as_bytes(), field.schema);
        let raw = &bytes[span.clone()];
        if !is_valid_value(syntax, raw) {
            return self.report_invalid_value(field, &text[span.clone()], span);
        }
        match syntax {
            Syntax::Integer { min, max } => {
                let (min_32, max_32) = match min {
                    0 if max != i64::MAX as u64 => (0, u32::MAX.into()),
                    _ => (i32::MIN.into(), i32::MAX as u64),
                };
                match parse_integer(raw, min_32, max_32) {
                    Some(integer) => references.add_integer(role, integer as i64, span),
                    None => {
                        let message = format!(
                            "`{}` exceeds 32 bits, the limit on Windows",
                            create_excerpt(&text[span.clone()])
                        );
                        self.add(
                            Diagnostic::warning(span, message),
                            field.marker,
                            "use a smaller value",
                        );
                    }
                }
            }
            Syntax::Nested(&record) => self.check_nested_records(field, record, raw, span),
            _ if role == Role::None => {}
            Syntax::Strings(_) => {
                for element in split_array(raw).unwrap_or_default() {
                    let element_span = span.start + element.start..span.start + element.end;
                    self.check_string(field, &raw[element], element_span, references);
                }
            }
            _ => self.check_string(field, raw, span, references),
        }
    }

    fn check_nested_records(
        &mut self,
        field: &Field,
        record: Schema,
        raw: &[u8],
        span: Range<usize>,
    ) {
        let (record_type, mut buffer) = (RecordType::new(record), Vec::new());
        for (index, element) in split_array(raw).unwrap_or_default().into_iter().enumerate() {
            let element_span = span.start + element.start..span.start + element.end;
            // Inside a string, Moondust reads an LF as any other byte that is not a delimiter.
            let text = unquote(&raw[element], &mut buffer).unwrap_or_default().replace('\n', "\t");
            self.path.push((field.marker, Some(index)));
            self.outer_span = Some(element_span);
            self.check_record(record_type, &text, 0..text.len(), ValidPrefix { end: 0, fields: 0 });
            self.outer_span = None;
            self.path.pop();
        }
    }

    #[cold]
    fn report_invalid_value(&mut self, field: &Field, raw: &str, span: Range<usize>) {
        let message = format_args!(
            "invalid value `{}`, expected {}",
            create_excerpt(raw),
            field.schema.syntax
        );
        let help = match repair::repair_value(field.schema, raw.as_bytes()) {
            Ok(Some(text)) => {
                format!("write `{}`", create_excerpt(&String::from_utf8_lossy(&text)))
            }
            Ok(None) => "remove the field".into(),
            Err(_) => format!("replace the value of `{}`", field.marker),
        };
        self.add(Diagnostic::error(span, message), field.marker, help);
    }
}
