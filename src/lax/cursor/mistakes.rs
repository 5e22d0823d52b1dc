//! Input that the grammar accepts, but of which the type would lose a part: typing mistakes.
//!
//! Only slow paths call these checks, because the writer emits none of these inputs.

use std::fmt::Display;

use super::{Key, LaxCursor, Map, NO_OFFSET, Position, State};
use crate::de::{Cursor, Fields};
use crate::error::create_excerpt;
use crate::lax::read::{self, ValueSyntax};
use crate::lax::tokens;
use crate::name::TypeSuffix;
use crate::text::input::{self, is_space, trim};
use crate::text::scan;
use crate::{Error, Result};

#[cold]
fn reject<T>(message: impl Display, offset: usize) -> Result<T> {
    Err(Error::data(message).with_offset(offset))
}

/// Rejects a text that is not Lax: corrupt, in another encoding, or JSON.
#[inline]
pub fn check_text(text: &str) -> Result<()> {
    let bytes = text.as_bytes();
    let content = bytes[input::get_content_start(text)..].trim_ascii_start();
    let is_suspect =
        matches!(content, [b'{' | b'[', ..]) || memchr::memchr3(0, b'<', b'\r', bytes).is_some();
    if is_suspect { check_text_slow(text, content) } else { Ok(()) }
}

#[inline(never)]
fn check_text_slow(text: &str, content: &[u8]) -> Result<()> {
    let create_error = |message, offset| input::locate_error(Error::syntax(message, offset), text);
    if let Some(offset) = find_stray_nul(text.as_bytes()) {
        let message = "a NUL byte outside quotes: the file is corrupt, or is UTF-16 and not UTF-8";
        return Err(create_error(message, offset));
    } else if is_json(content) {
        return Err(create_error("the text is JSON, not Lax", text.len() - content.len()));
    }
    input::reject_corrupt_text(text)
}

/// The first NUL that is neither in quotes nor between two characters of a value.
fn find_stray_nul(bytes: &[u8]) -> Option<usize> {
    let mut offset = input::find_line_start(bytes, memchr::memchr(0, bytes)?);
    let (mut is_quoted, mut token_count) = (false, 0);
    loop {
        let starts_token = !is_space(*bytes.get(offset)?)
            && bytes[..offset].last().is_none_or(|&previous| is_space(previous));
        token_count += usize::from(starts_token);
        match bytes[offset..] {
            [0, b'!'..=0xFF, ..] if token_count > 1 && !starts_token => {}
            [0, ..] if !is_quoted => return Some(offset),
            [b'"', ..] => is_quoted = !is_quoted,
            [b'\n', ..] => (is_quoted, token_count) = (false, 0),
            [b'\\', b'\\' | b'"', ..] => offset += 1,
            _ => {}
        }
        offset += 1;
    }
}

/// Whether `text` starts with a JSON object's first key, possibly inside an array.
fn is_json(text: &[u8]) -> bool {
    let text = text.strip_prefix(b"[").unwrap_or(text).trim_ascii_start();
    let key = text.strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
    key.filter(|key| key.starts_with(b"\"")).is_some_and(|key| {
        read::find_closing_quote(key, 0..key.len())
            .is_some_and(|end| key[end + 1..].starts_with(b":"))
    })
}

impl LaxCursor<'_> {
    /// The loaded line's name as it is written, for a message.
    fn get_name_excerpt(&self) -> String {
        create_excerpt(&self.input[self.line.name.clone()])
    }

    /// Fails if the attribute's value has been read without its children, and they look like the
    /// rest of its block or like its siblings.
    #[inline(always)]
    pub(super) fn check_unread_children(&mut self) -> Result<()> {
        let has_value = self.position.is_attribute() || self.position.state == State::Content;
        let line = self.position.anchor..self.position.offset;
        let is_name_only = || {
            scan::get_range_mask(self.input.bytes(), line, |lanes| lanes.is_at_most(b' '))
                == Some(0)
        };
        if !(has_value && self.is_at_line_end() && !is_name_only() && self.has_children()?) {
            return Ok(());
        }
        let start = self.get_checkpoint();
        let result = self.check_children();
        self.restore(start);
        result
    }

    #[inline(never)]
    fn check_children(&mut self) -> Result<()> {
        self.load_line()?;
        if self.line.syntax == ValueSyntax::Absent
            || (self.is_laidout && self.line.syntax != ValueSyntax::Block)
        {
            return Ok(());
        }
        let (parent, syntax, end) = (self.get_name_excerpt(), self.line.syntax, self.line.end);
        let mut children = Map::new(self.position.column);
        if syntax == ValueSyntax::Block {
            let (cause, hint) = read::explain_block_end(&self.input.bytes()[end..]);
            let message = format!("{cause} ends the block of `{parent}` before this line; {hint}");
            return reject(message, self.find_next_line()?.offset);
        }
        while let Some(key) = self.next_child(&mut children)? {
            let (fields, offset) = (self.fields, self.position.anchor);
            let name = self.get_key_text(key);
            // Any name is a key of a map.
            if fields.is_empty() || fields.contains(&&*name) {
                let name = create_excerpt(&name);
                return reject(
                    format_args!(
                        "`{name}` is indented as a child of `{parent}`, which takes no children; \
                         align the two names"
                    ),
                    offset,
                );
            }
        }
        Ok(())
    }

    /// Fails if a field's name is indented enough to be a line of the loaded block, but not as much
    /// as the block's other lines.
    #[inline]
    pub(super) fn check_block_margin(&self) -> Result<()> {
        let Some(offset) = self.line.outdented_line.filter(|_| !self.is_laidout) else {
            return Ok(());
        };
        match self.input[offset..].split_ascii_whitespace().next() {
            Some(name) if self.fields.contains(&name) => {
                let block = self.get_name_excerpt();
                let message = "align the two names, or align it with the other lines of the block";
                reject(
                    format_args!("`{name}` is indented as a line of `{block}`; {message}"),
                    offset,
                )
            }
            _ => Ok(()),
        }
    }

    /// Checks a child that the slow path has entered. Its previous sibling is at `previous_column`.
    #[inline]
    pub(super) fn check_child(
        &mut self,
        key: Key,
        previous_column: u32,
        outer_fields: Fields,
    ) -> Result<()> {
        let &Position { offset, anchor, column, .. } = &self.position;
        if column < previous_column && previous_column != u32::MAX && !self.is_laidout {
            let fields = self.fields;
            let name = self.get_key_text(key);
            if !fields.is_empty() && !fields.contains(&&*name) && outer_fields.contains(&&*name) {
                return reject(
                    format_args!(
                        "`{}` is indented between two levels, which makes it a child; \
                         align it with its siblings",
                        create_excerpt(&name)
                    ),
                    anchor,
                );
            }
        }
        if offset == NO_OFFSET { self.check_name() } else { Ok(()) }
    }

    /// Checks a name that has a special character.
    #[inline(never)]
    fn check_name(&mut self) -> Result<()> {
        self.load_line()?;
        let name = &self.input[self.line.name.clone()];
        if self.fields.contains(&name) {
            return Ok(());
        } else if self.line.has_unquoted_no_break_space(&self.input) {
            let message = "a name has a no-break space in place of a space; \
                           quote the name if that is intended";
            return reject(message, self.line.name.start);
        }
        let Some(suffix) = TypeSuffix::from_name(name.as_bytes())
            .filter(|_| self.line.syntax != ValueSyntax::Absent)
        else {
            return Ok(());
        };
        let key = &name[..name.len() - suffix.as_str().len()];
        // In a file of another program, a question can be a name.
        let is_suffix = match suffix {
            TypeSuffix::Null => self.fields.contains(&key),
            TypeSuffix::EmptyList | TypeSuffix::EmptyMap => !key.ends_with('\\'),
            TypeSuffix::Encoded => false,
        };
        if !is_suffix {
            return Ok(());
        }
        let (name, meaning, suffix) = (create_excerpt(name), suffix.describe(), suffix.as_str());
        let message = format!("`{name}` means {meaning}, but has a value; remove the `{suffix}`");
        reject(message, self.line.name.start)
    }

    /// Fails if the name of an ignored attribute is a field with `:` or `=` after it.
    #[inline]
    pub(super) fn check_unknown_name(&mut self) -> Result<()> {
        let (bytes, start) = (self.input.bytes(), self.position.anchor);
        let end = scan::find(bytes, start, |lanes| {
            lanes.is_at_most(b' ') | lanes.is(b':') | lanes.is(b'=')
        });
        let Some(&separator @ (b':' | b'=')) = bytes.get(end) else { return Ok(()) };
        self.load_line()?;
        let (field, name) = (&self.input[start..end], &self.input[self.line.name.clone()]);
        if !self.fields.contains(&field) || self.fields.contains(&name) {
            return Ok(());
        }
        let separator = char::from(separator);
        reject(format_args!("write a space after `{field}`, without `{separator}`"), end)
    }

    /// Fails if a struct without `$value` would lose all the data of the loaded attribute.
    pub(super) fn check_unread_value(&mut self) -> Result<()> {
        if self.is_laidout || self.is_integer(self.get_token_range()) || self.has_children()? {
            return Ok(());
        }
        let (found, name) = (self.describe_value()?, self.get_name_excerpt());
        let message = "expected a struct, with each field on an indented line below";
        reject(format_args!("invalid value {found}, {message} `{name}`"), self.line.value.start)
    }

    /// Fails if a struct variant would lose the tokens after its name.
    pub(super) fn check_variant_tokens(&mut self) -> Result<()> {
        let tokens = trim(self.input.bytes(), self.get_token_range());
        if tokens.is_empty() || self.is_laidout || self.is_integer(tokens.clone()) {
            return Ok(());
        }
        let found = create_excerpt(&self.input[tokens.clone()]);
        reject(format_args!("unexpected `{found}` after the name of the variant"), tokens.start)
    }

    /// Fails if the loaded line's only value is a comment that reads as one token, such as a color.
    pub(super) fn check_comment(&self) -> Result<()> {
        if self.line.syntax != ValueSyntax::Absent {
            return Ok(());
        }
        let Some(range) = read::find_value_like_comment(&self.input, self.line.name.end) else {
            return Ok(());
        };
        let (name, value) = (self.get_name_excerpt(), create_excerpt(&self.input[range.clone()]));
        let message = format!("`#` starts a comment, so `{name}` has no value; quote \"{value}\"");
        reject(message, range.start)
    }

    /// Fails if the commas between the value's tokens are ambiguous. The line must be loaded.
    #[inline]
    pub(super) fn check_separators(&self) -> Result<()> {
        let has_comma = self.input.bytes()[self.get_token_range()].contains(&b',');
        if has_comma { self.check_commas() } else { Ok(()) }
    }

    #[inline(never)]
    fn check_commas(&self) -> Result<()> {
        let bytes = self.input.bytes();
        let mut gap_start = trim(bytes, self.get_token_range()).start;
        // These hold for the tokens of one line, or of one pair of parentheses.
        let (mut digit_comma, mut has_space, mut is_first) = (None, false, true);
        for token in self.iter_tokens() {
            let gap = &bytes[gap_start..token.start];
            let mut line = gap.iter().take_while(|&&byte| !matches!(byte, b'\n' | b'#'));
            let max_commas = usize::from(!is_first);
            if line.by_ref().filter(|&&byte| byte == b',').count() > max_commas {
                return reject("a comma has no element before it", gap_start);
            } else if is_first || gap.iter().any(|byte| matches!(byte, b'\n' | b'(' | b')')) {
                (digit_comma, has_space) = (None, false);
            } else if gap.iter().copied().any(is_space) {
                has_space = true;
            } else if let [b'0'..=b'9', b',', b'0'..=b'9', ..] = bytes[gap_start - 1..] {
                digit_comma.get_or_insert(gap_start);
            }
            if let (Some(offset), true) = (digit_comma, has_space) {
                let message = "this comma could be a decimal comma or separate thousands; \
                               write a decimal point, or use one separator between all numbers";
                return reject(message, offset);
            }
            (gap_start, is_first) = (token.end, false);
        }
        Ok(())
    }

    /// Fails if a struct's [`Flag`](crate::lax::Flag) has a value that means false.
    pub(super) fn check_flag(&mut self) -> Result<()> {
        if self.position.state != State::Field || self.fields.is_empty() {
            return Ok(());
        }
        self.load_line()?;
        let value = trim(self.input.bytes(), self.get_token_range());
        if tokens::parse_bool(&self.input.bytes()[value.clone()]) != Some(false) {
            return Ok(());
        }
        let name = self.get_name_excerpt();
        let message =
            format!("`{name}` is a flag, which any value sets; remove the line to clear it");
        reject(message, value.start)
    }

    /// Outside `$rest`, an `Attribute` is a string of Lax text. Fails if the loaded line is not one.
    pub(super) fn check_attribute_text(&mut self) -> Result<()> {
        let is_unquoted = matches!(
            self.line.syntax,
            ValueSyntax::Absent | ValueSyntax::Bare | ValueSyntax::Escaped
        );
        if !(self.position.is_attribute() && (is_unquoted || self.has_children()?)) {
            return Ok(());
        }
        let message = "an `Attribute` can take this line only in a field renamed `$rest`";
        reject(message, self.position.anchor)
    }

    /// The value for a type mismatch, or an error that names a more likely cause.
    pub(super) fn describe_value(&mut self) -> Result<String> {
        self.load_line()?;
        let start = self.position;
        if start.is_attribute() {
            if self.line.syntax == ValueSyntax::Include {
                let message =
                    "this value is included from a file, which needs `Options::include_dir`";
                return Err(Error::data(message));
            } else if self.line.syntax == ValueSyntax::Block {
                self.check_block_margin()?;
            } else if !self.has_children()? {
                self.check_comment()?;
            }
            if start.is_item() {
                self.check_separators()?;
            }
        }
        match self.find_suffix()? {
            Some(TypeSuffix::Encoded) | None => {}
            Some(suffix) if start.is_item() => {
                let (name, meaning) = (self.get_name_excerpt(), suffix.describe());
                return Ok(format!(
                    "{meaning} (remove the line `{name}` if other lines replace it)"
                ));
            }
            Some(suffix) => return Ok(suffix.describe().into()),
        }
        let text = self.read_string().map(|text| create_excerpt(&text));
        self.position = start;
        self.load_line()?;
        Ok(match text {
            Some(text) if !text.is_empty() => format!("`{text}`"),
            _ if self.has_children()? => "a group of attributes".into(),
            _ if start.state == State::Token || self.line.syntax == ValueSyntax::Quoted => {
                "`\"\"`".into()
            }
            _ => "a name with no value".into(),
        })
    }
}
