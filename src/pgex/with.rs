//! The encodings that a field can select with `#[serde(with = …)]`.
//!
//! Each wraps the value in a newtype struct of a special name. The writer writes the value as usual
//! and then re-encodes it. Other formats see only the value, and the cursor reads every encoding.

use super::annotation::Annotation;
use super::read::{self, END};
use super::sink::{Writer, WrittenKind};
use super::write;
use crate::name;
use crate::ser::Sink;
use crate::text::input;
use crate::{Error, Result};

/// What the names of this format's newtype structs start with.
pub(super) const PREFIX: &str = "$triform::pgex::";
const PLAIN_TEXT: &str = "$triform::pgex::plain_text";
const HEX: &str = "$triform::pgex::hex";
const PACKED_BITS: &str = "$triform::pgex::packed_bits";
const NESTED: &str = "$triform::pgex::nested";

pub(super) use super::cursor::VERBATIM;

crate::with::modules! {
    /// Writes a string as a section of plain text. Text that a section cannot contain, such as the
    /// section's own closing line, or that starts like a record, stays a quoted string.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct File {
    ///     #[serde(rename = "NOTES", with = "triform::pgex::plain_text")]
    ///     notes: &'static str,
    /// }
    /// let text = triform::pgex::to_string(&File { notes: "one\ntwo" })?;
    /// assert_eq!(text, "NOTES\none\ntwo\nNOTES_END\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    plain_text = PLAIN_TEXT;

    /// Writes a string as `H` and its bytes in hexadecimal.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Greeting(#[serde(with = "triform::pgex::hex")] &'static str);
    /// assert!(triform::pgex::to_string(&Greeting("Hel"))?.contains(":H48656c;"));
    /// # Ok::<(), triform::Error>(())
    /// ```
    hex = HEX;

    /// Writes a list of bools as `B` and hexadecimal digits, the highest bit of each first.
    ///
    /// No bit order is published and no known program reads this form. It stores no length, so
    /// a list that does not fill whole bytes stays a plain bit list.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Keys(#[serde(with = "triform::pgex::packed_bits")] [bool; 8]);
    /// let keys = Keys([true, false, false, false, true, true, true, true]);
    /// assert!(triform::pgex::to_string(&keys)?.contains(":B8F;"));
    /// # Ok::<(), triform::Error>(())
    /// ```
    packed_bits = PACKED_BITS;

    /// Writes a struct as a string that contains its record, and a list of structs as an array of
    /// such
    /// strings, like Moondust's `SSS` and `MLA`.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Move { x: i32 }
    /// #[derive(serde::Serialize)]
    /// struct Moves(#[serde(with = "triform::pgex::nested")] Vec<Move>);
    /// let text = triform::pgex::to_string(&Moves(vec![Move { x: 1 }]))?;
    /// assert!(text.contains(r#":["x\:1\;"];"#));
    /// # Ok::<(), triform::Error>(())
    /// ```
    nested = NESTED;
}

impl Writer {
    /// Rewrites the value at `start` in the encoding that the name `newtype` selects.
    #[cold]
    pub(super) fn reencode_value(
        &mut self,
        newtype: &str,
        start: usize,
        written: WrittenKind,
    ) -> Result<WrittenKind> {
        let source =
            String::from_utf8_lossy(self.out.get(start..).unwrap_or_default()).into_owned();
        let text = super::cursor::PgexCursor::decode_string(&source)
            .filter(|_| written == WrittenKind::Inline);
        match (newtype, text) {
            (HEX, Some(text)) => {
                self.out.truncate(start);
                Ok(self.write_hex(text.as_bytes()))
            }
            (VERBATIM, Some(text)) => {
                self.out.truncate(start);
                let lines = text.strip_prefix('\n');
                self.out.extend_from_slice(lines.unwrap_or(&text).as_bytes());
                Ok(if lines.is_some() { WrittenKind::Lines } else { WrittenKind::Inline })
            }
            (PLAIN_TEXT, Some(text)) => Ok(self.write_plain_text(start, &text).unwrap_or(written)),
            (PACKED_BITS, _)
                if matches!(
                    written,
                    WrittenKind::Bits | WrittenKind::Annotated(Annotation::Bits)
                ) =>
            {
                Ok(self.write_packed_bits(start, &source).unwrap_or(written))
            }
            (NESTED, _)
                if matches!(
                    written.remove_section_annotation(),
                    WrittenKind::Record | WrittenKind::Lines | WrittenKind::SubSections
                ) =>
            {
                self.write_nested_records(start, &source, written.remove_section_annotation())
            }
            _ => Ok(written),
        }
    }

    fn write_plain_text(&mut self, start: usize, text: &str) -> Option<WrittenKind> {
        let name = self.get_name_before(start)?;
        let closes = |line: &str| {
            line.trim_matches(|c: char| c.is_ascii() && input::is_space(c as u8))
                .strip_suffix(END)
                .is_some_and(|closed| {
                    let mut open = self.get_open_names().chain([&self.out[name.clone()]]);
                    closed.starts_with('$') || open.any(|name| name == closed.as_bytes())
                })
        };
        if text.contains(['\r', '\0'])
            || text.lines().any(closes)
            || !(input::trim_text(text).is_empty() || read::is_plain_text(text, 0..text.len()))
            || input::find_conflict(text).is_some()
        {
            return None;
        }
        self.out.truncate(start);
        self.out.extend_from_slice(text.as_bytes());
        self.out.extend((!text.is_empty()).then_some(b'\n'));
        Some(WrittenKind::Lines)
    }

    fn write_packed_bits(&mut self, start: usize, bits: &str) -> Option<WrittenKind> {
        let byte = |bits: &[u8; 8]| u8::from_str_radix(str::from_utf8(bits).ok()?, 2).ok();
        if let (bytes, []) = bits.as_bytes().as_chunks()
            && let Some(bytes) = bytes.iter().map(byte).collect::<Option<Vec<_>>>()
        {
            self.out.truncate(start);
            self.out.push(b'B');
            crate::text::hex::write(&mut self.out, &bytes);
            self.out[start..].make_ascii_uppercase();
            return Some(WrittenKind::Inline);
        }
        None
    }

    fn write_nested_records(
        &mut self,
        start: usize,
        lines: &str,
        written: WrittenKind,
    ) -> Result<WrittenKind> {
        let is_record = |line: &str| {
            read::classify_line(line.as_bytes(), 0) == read::Line::Record
                && !line.starts_with(name::ITEM)
        };
        if !lines.lines().all(is_record) || written == WrittenKind::SubSections {
            return Err(Error::data(
                "only a record with no sub-section can be written inside a string",
            ));
        }
        self.out.truncate(start);
        self.out.extend((written == WrittenKind::Lines).then_some(b'['));
        for line in lines.lines() {
            write::write_string(&mut self.out, line.as_bytes());
            self.out.push(b',');
        }
        self.out.pop();
        self.out.extend((written == WrittenKind::Lines).then_some(b']'));
        // Each level of nesting doubles the escapes.
        self.get_settings().check_size(self.out.len())?;
        Ok(WrittenKind::Inline)
    }
}
