//! Detects what a PGE-X text has that its `Value` would lack.

use std::ops::Range;

use foldhash::HashMap;

use super::Options;
use super::read::{self, Elements, Fields, Line};
use crate::Result;
use crate::name::{self, TypeSuffix};
use crate::text::input::{self, trim_text};
use crate::validation::loss::{NameOrder, create_duplicate_error};

/// What a schema specifies about the top-level sections. The defaults apply without one.
pub(super) trait SectionRules {
    /// Whether the order of differently named sections is data.
    const IS_ORDERED: bool = true;

    /// Returns `true` if all lines of all sections named `section` are one record.
    fn is_single_record(&self, _section: &str) -> bool {
        false
    }

    /// Returns `true` if the field `marker` of `section` is an array of records inside strings.
    fn has_nested_records(&self, _section: &str, _marker: &str) -> bool {
        false
    }
}

struct NoSchema;

impl SectionRules for NoSchema {}

impl Options {
    /// Fails if reading `text` into a [`Value`](crate::Value) would lose a value, or the order of
    /// interleaved sections.
    ///
    /// ```
    /// let error = triform::pgex::Options::new().check_lossless("X:1;X:2;").unwrap_err();
    /// assert_eq!(error.message(), "`X` is repeated, so one of its values would be lost");
    /// ```
    pub fn check_lossless(&self, text: &str) -> Result<()> {
        check_document(text, self, NoSchema)
    }
}

pub(super) fn check_document(
    text: &str,
    options: &Options,
    rules: impl SectionRules,
) -> Result<()> {
    input::reject_corrupt_text(text)?;
    let mut checker = Checker { text, options, rules, single_records: HashMap::default() };
    let result = checker.check_lines(input::get_content_start(text)..text.len(), "", 0, None);
    result.map_err(|error| input::locate_error(error, text))
}

/// The value of each name in one record. A section of records has none.
type Values<'a> = HashMap<&'a str, Option<&'a str>>;

fn insert_value<'a>(
    values: &mut Values<'a>,
    name: &'a str,
    value: Option<&'a str>,
    offset: usize,
) -> Result<()> {
    match values.insert(name, value) {
        Some(previous) if previous != value => Err(create_duplicate_error(name, offset)),
        _ => Ok(()),
    }
}

/// Adds the fields of the line at `start` to `values`, calls `visit` with each marker and value, and
/// returns the start of the next line.
fn insert_fields<'a>(
    values: &mut Values<'a>,
    text: &'a str,
    start: usize,
    mut visit: impl FnMut(&str, Range<usize>) -> Result<()>,
) -> Result<usize> {
    let mut fields = Fields::new(text.as_bytes(), start);
    while let Some(field) = fields.next(text.as_bytes())? {
        let [marker, value] =
            [&field.marker, &field.value].map(|range| trim_text(&text[range.clone()]));
        let annotation = TypeSuffix::from_name(marker.as_bytes()).filter(|_| value.is_empty());
        let name = &marker[..marker.len() - annotation.map_or(0, |mark| mark.as_str().len())];
        insert_value(values, name, Some(value), field.marker.start)?;
        visit(name, input::trim(text.as_bytes(), field.value))?;
    }
    Ok(fields.offset)
}

fn check_nested_records(bytes: &[u8], array: Range<usize>) -> Result<()> {
    let Some(mut elements) = Elements::new(bytes, array) else { return Ok(()) };
    let mut buffer = Vec::new();
    while let Some(element) = elements.next(bytes) {
        let Range { start, end } = input::trim(bytes, element);
        if let [b'"', .., b'"'] = bytes[start..end]
            && let Some(record) = read::unescape(bytes, start + 1..end - 1, &mut buffer)
        {
            let result = insert_fields(&mut Values::default(), record, 0, |_, _| Ok(()));
            result.map_err(|error| error.without_position().with_offset(start))?;
        }
    }
    Ok(())
}

struct Checker<'a, Rules> {
    text: &'a str,
    options: &'a Options,
    rules: Rules,
    single_records: HashMap<&'a str, Values<'a>>,
}

impl<'a, Rules: SectionRules> Checker<'a, Rules> {
    /// Checks the `lines` of `section`, or of the document at `depth` 0. With `merged`, they all
    /// continue that one record.
    fn check_lines(
        &mut self,
        mut lines: Range<usize>,
        section: &str,
        depth: usize,
        merged: Option<&mut Values<'a>>,
    ) -> Result<()> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        if depth > self.options.settings.max_depth {
            return Err(self.options.settings.create_depth_error().with_offset(lines.start));
        }
        let (is_merged, mut own_values) = (merged.is_some(), Values::default());
        let (values, mut order) = (merged.unwrap_or(&mut own_values), NameOrder::default());
        loop {
            lines.start = read::skip_blank(bytes, lines.clone());
            if lines.is_empty() {
                return Ok(());
            } else if read::classify_line(bytes, lines.start) == Line::Record {
                if !is_merged {
                    // `clear` takes time in proportion to the capacity.
                    values.clear();
                    values.shrink_to(64);
                    order = NameOrder::default();
                }
                lines.start = insert_fields(values, text, lines.start, |marker, value| {
                    match depth == 1 && self.rules.has_nested_records(section, marker) {
                        true => check_nested_records(bytes, value),
                        false => Ok(()),
                    }
                })?;
                continue;
            }
            let inner = read::parse_section(text, lines.clone())?;
            let name = &text[inner.name.clone()];
            let plain_text =
                read::is_plain_text(text, inner.body.clone()).then(|| &text[inner.body.clone()]);
            insert_value(values, name, plain_text, inner.name.start)?;
            if (depth > 0 || Rules::IS_ORDERED) && name != name::FIELDS {
                order.push(name.into(), inner.name.start)?;
            }
            if depth == 0 && (name == name::FIELDS || self.rules.is_single_record(name)) {
                let mut record = self.single_records.remove(name).unwrap_or_default();
                self.check_lines(inner.body, name, 1, Some(&mut record))?;
                self.single_records.insert(name, record);
            } else if plain_text.is_none() {
                self.check_lines(inner.body, name, depth + 1, None)?;
            }
            lines.start = inner.after;
        }
    }
}
