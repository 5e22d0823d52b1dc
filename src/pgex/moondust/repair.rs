//! Rewrites a hand-typed file in the exact form that Moondust reads.
//!
//! It works on the text, so that valid values and unknown data keep their bytes. Text that has no
//! repair is copied, and the validator then reports it.

use std::borrow::Cow;
use std::ops::Range;

use super::encode::format_default_record;
use super::schema::{Element, Field, Presence, Syntax};
use super::validate::replace_invalid_utf8;
use super::validate::value::{find_significant_crs, is_valid_value};
use super::{Kind, Schema};
use crate::pgex::read::{self, END, Fields, Line};
use crate::pgex::write;
use crate::text::input::{self, find_next_line, trim};
use crate::validation::{Diagnostic, Report, Validator};
use crate::{Error, Result, Value};

impl Kind {
    /// Returns `file` in the canonical form that Moondust loads, with its unknown data.
    ///
    /// A file that needs no repair is borrowed. If an error has no repair that keeps the value,
    /// such as `X:left`, the result is those errors, with their positions in `file`. A file with no
    /// section of this kind is an error too.
    ///
    /// ```
    /// use triform::pgex::moondust::Kind;
    ///
    /// let repaired = Kind::Level.repair(b"NPC\n  ID: 1; X:+64; FORK:007\nNPC_END").unwrap();
    /// assert_eq!(*repaired, *b"NPC\nID:1;X:64;FORK:007;\nNPC_END\n");
    /// ```
    pub fn repair(self, file: &[u8]) -> std::result::Result<Cow<'_, [u8]>, Vec<Diagnostic>> {
        let text = replace_invalid_utf8(file);
        let mut repairer = Repairer {
            file,
            text: &text,
            out: Vec::new(),
            had_annotation: false,
            has_known_section: false,
        };
        repairer.write_file(self.schema());
        let (before, after) = (self.validate(file), self.validate(&repairer.out));
        let was_valid = !before.iter().any(Diagnostic::is_error);
        if !repairer.has_known_section && !after.iter().any(Diagnostic::is_error) {
            let error = Error::syntax(format_args!("the input has no section of {self}"), 0);
            return Err(vec![input::locate_error(error, file).into()]);
        }
        if was_valid && before.len() <= after.len() && !repairer.had_annotation {
            return Ok(file.into());
        }
        let remaining: Vec<_> = after.into_iter().filter(Diagnostic::is_error).collect();
        if remaining.is_empty() {
            return Ok(repairer.out.into());
        }
        let errors = Report::collect(&self, file, &mut |diagnostic| {
            let is_same = |error: &Diagnostic| {
                (error.pointer(), error.message()) == (diagnostic.pointer(), diagnostic.message())
            };
            remaining.iter().any(is_same)
        });
        // The repair of the surrounding white space can change a message.
        Err(if errors.is_empty() { before } else { errors })
    }
}

/// Returns the valid text of the value that `raw` reads as, or `None` if the field is to be omitted.
pub(super) fn repair_value(schema: Schema, raw: &[u8]) -> Result<Option<Vec<u8>>> {
    let raw = &raw[trim(raw, 0..raw.len())];
    let is_nested = matches!(schema.syntax, Syntax::Nested(_));
    if !is_nested && is_valid_value(schema.syntax, replace_invalid_utf8(raw).as_bytes()) {
        return Ok(Some(raw.into()));
    }
    let text = input::validate_utf8(raw)?;
    let value = match schema.syntax {
        Syntax::Nested(&record) => return repair_nested_records(record, text),
        // The readers accept neither `true` for a bool nor `64.0` for an integer.
        _ => schema.decode(text).or_else(|error| match text.parse() {
            Ok(value @ (Value::Bool(_) | Value::Number(_))) => Ok(value),
            _ => Err(error),
        })?,
    };
    // A nonzero float can underflow to 0.
    let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
    if value == 0 && mantissa.contains(|digit| matches!(digit, '1'..='9')) {
        return Err(Error::data("the number is too small"));
    }
    Ok(schema.encode(&value)?.map(String::into_bytes))
}

fn repair_nested_records(record: Schema, text: &str) -> Result<Option<Vec<u8>>> {
    let Value::Array(records) = Schema::strings(Element::Text).decode(text)? else {
        return Ok(None);
    };
    let lines = records.iter().map(|line| line.as_str().ok_or_else(|| Error::data("null record")));
    Ok(Some(format_nested_records(record, lines.collect::<Result<Vec<_>>>()?)))
}

fn format_nested_records(record: Schema, lines: Vec<&str>) -> Vec<u8> {
    let strings = lines.into_iter().map(|line| {
        let mut string = Vec::new();
        let fields = repair_fields(record, line.as_bytes(), &mut false);
        write::write_string(&mut string, fields.as_deref().unwrap_or(line.as_bytes()));
        string
    });
    [b"[", &*strings.collect::<Vec<_>>().join(&b','), b"]"].concat()
}

/// Returns `true` for a field that only this crate writes, such as `MG?:;` or `FD?bool:;`.
fn is_annotation(marker: &[u8], value: &[u8]) -> bool {
    value.is_empty() && marker.contains(&b'?')
}

/// Returns the repaired record, or `None` if `line` is not one record.
fn repair_fields(record: Schema, line: &[u8], had_annotation: &mut bool) -> Option<Vec<u8>> {
    let (mut parser, mut entries) = (Fields::new(line, 0), Vec::new());
    while let Some(field) = parser.next(line).ok()? {
        let (marker, value) = (&line[trim(line, field.marker)], &line[field.value]);
        let known = record.get_fields().iter().find(|field| field.marker.as_bytes() == marker);
        entries.push((marker, value, known));
    }
    if parser.offset < line.len() {
        return None;
    }
    *had_annotation |= entries.extract_if(.., |entry| is_annotation(entry.0, entry.1)).count() > 0;
    let is_leading = |field: &Field| field.presence == Presence::Leading;
    entries.sort_by_key(|(.., known)| !known.is_some_and(is_leading));

    let mut out = Vec::new();
    for (index, &(marker, raw, known)) in entries.iter().enumerate() {
        let value = match known.map(|field| repair_value(field.schema, raw)) {
            Some(Ok(Some(value))) => value,
            Some(Ok(None)) => continue,
            Some(Err(_)) if entries[index + 1..].iter().any(|later| later.0 == marker) => continue,
            Some(Err(_)) => raw.into(),
            None => raw[trim(raw, 0..raw.len())].into(),
        };
        out.extend([marker, b":", &value, b";"].concat());
    }
    Some(out)
}

struct Repairer<'a> {
    file: &'a [u8],
    /// `file` as valid UTF-8, with the same offsets.
    text: &'a str,
    out: Vec<u8>,
    had_annotation: bool,
    has_known_section: bool,
}

impl Repairer<'_> {
    fn write_file(&mut self, schema: Schema) {
        let mut offset = input::get_content_start(self.text);
        loop {
            offset = read::skip_blank(self.file, offset..self.file.len());
            let is_name = read::classify_line(self.file, offset) == Line::Name;
            let Some(Ok(section)) =
                is_name.then(|| read::parse_section(self.text, offset..self.text.len()))
            else {
                return self.out.extend_from_slice(&self.file[offset..]);
            };
            offset = section.after;
            self.write_section(schema.get(&self.text[section.name.clone()]), section);
        }
    }

    fn write_section(&mut self, schema: Option<Schema>, section: read::Section) {
        let (name, start) = (&self.file[section.name], self.out.len());
        if schema.is_none() && is_annotation(name, &self.file[section.body.clone()]) {
            self.had_annotation = true;
            return;
        }
        self.out.extend([name, b"\n"].concat());
        match schema {
            Some(schema) => self.write_records(schema.item().unwrap_or(schema), section.body),
            None => self.out.extend(self.file[section.body].iter().filter(|&&byte| byte != b'\r')),
        }
        if schema.is_some_and(|schema| schema.item().is_none())
            && self.out.len() == start + name.len() + 1
        {
            // Moondust's menus reject an empty `HEAD`.
            return self.out.truncate(start);
        }
        self.has_known_section |= schema.is_some();
        self.out.extend([name, END.as_bytes(), b"\n"].concat());
    }

    fn write_records(&mut self, record: Schema, mut body: Range<usize>) {
        let first_record = self.out.len();
        loop {
            body.start = read::skip_blank(self.file, body.clone());
            if body.is_empty() {
                return;
            } else if read::classify_line(self.file, body.start) == Line::Record {
                let end = find_next_line(self.file, body.start);
                self.write_record(record, &self.file[trim(self.file, body.start..end)]);
                body.start = end;
            } else if self.out.len() > first_record
                && let Some((field, end)) = self.convert_sub_section(record, body.clone())
            {
                self.out.pop();
                self.out.extend(field);
                body.start = end;
            } else {
                return self.out.extend_from_slice(&self.file[body]);
            }
        }
    }

    fn write_record(&mut self, record: Schema, line: &[u8]) {
        let mut significant_crs = find_significant_crs(line).peekable();
        let mut escaped = Vec::with_capacity(line.len());
        for (offset, &byte) in line.iter().enumerate() {
            match byte {
                b'\r' => {
                    escaped.extend(significant_crs.next_if_eq(&offset).map_or(&b""[..], |_| br"\r"))
                }
                _ => escaped.push(byte),
            }
        }
        match repair_fields(record, &escaped, &mut self.had_annotation) {
            // A record with no field still adds an element to its list.
            Some(fields) if fields.is_empty() => {
                self.out.extend(format_default_record(record).bytes())
            }
            Some(fields) => self.out.extend(fields),
            None => self.out.extend(line),
        }
        self.out.push(b'\n');
    }

    /// Converts the sub-section at the start of `lines` to a field and a line end, if Moondust has a
    /// field of that name for records inside strings. Also returns the end of the sub-section.
    fn convert_sub_section(&self, record: Schema, lines: Range<usize>) -> Option<(Vec<u8>, usize)> {
        let section = read::parse_section(self.text, lines).ok()?;
        let name = &self.text[section.name];
        let Syntax::Nested(&nested) = record.get(name)?.syntax else { return None };
        let body = str::from_utf8(&self.file[section.body]).ok()?;
        let lines = body.lines().map(input::trim_text).filter(|line| !line.is_empty());
        let records = format_nested_records(nested, lines.collect());
        Some(([name.as_bytes(), b":", &records, b";\n"].concat(), section.after))
    }
}
