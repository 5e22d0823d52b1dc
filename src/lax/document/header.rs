//! The comment that a file starts with.
//!
//! Only a signature is part of the root's head. Any other first comment belongs to the attribute
//! below it, and is moved into the head for as long as it is edited as a header.

use super::{Attribute, Document, Kind};
use crate::document::detect_line_end;
use crate::lax::{is_header, read};
use crate::text::input::{find_next_line, get_content_start};
use crate::{Error, Result};

/// Returns the length of the byte order mark and the signature line that `text` starts with. If
/// `text` has only comments, new attributes follow all of them.
pub fn measure_signature(text: &str) -> usize {
    if read::Lexer::default().find_attribute(text.as_bytes(), get_content_start(text)).column == 0 {
        return text.len();
    }
    let is_signature = |header: &str| {
        let (name, version) = header.split_once(' ').unwrap_or((header, ""));
        let has_version =
            version.starts_with(|c: char| c.is_ascii_digit()) && version.contains('.');
        matches!(name, "Laidout" | "Polyp")
            || name.starts_with('!')
            || (!name.is_empty() && has_version)
    };
    let header = read::find_header(text).filter(|header| is_signature(&text[header.clone()]));
    header.map_or(get_content_start(text), |header| find_next_line(text.as_bytes(), header.end))
}

fn find_header(text: &str) -> Option<&str> {
    read::find_header(text).map(|header| &text[header])
}

impl Document {
    /// The comment that the file starts with, without its `#`.
    pub fn header(&self) -> Option<&str> {
        self.find_first_comment()
    }

    /// Replaces or adds the [header](Self::header), which must be one line.
    pub fn set_header(&mut self, text: &str) -> Result<()> {
        **self = self.with_header_in_head().with_checked_header(Some(text))?;
        Ok(())
    }
}

impl Attribute {
    /// Returns the comment that a root starts with.
    pub(super) fn find_first_comment(&self) -> Option<&str> {
        let first_child = self.children().next().map(Attribute::get_head);
        let mut pieces =
            [self.get_head(), self.get_leading_trivia()].into_iter().chain(first_child);
        find_header(
            pieces.find(|piece| !piece[get_content_start(piece)..].trim_ascii().is_empty())?,
        )
    }

    /// Returns the header in a root's head.
    pub(super) fn get_head_header(&self) -> Option<&str> {
        find_header(self.get_original_head()).filter(|_| self.kind == Kind::Root)
    }

    /// Returns this root with its first comment in its head, even if that is not a signature.
    pub(super) fn with_header_in_head(&self) -> Self {
        let root = self.reparse();
        let text = root.get_original();
        read::find_header(text).filter(|_| root.get_head_header().is_none()).map_or_else(
            || root.clone(),
            |header| root.with_head_len(find_next_line(text.as_bytes(), header.end)),
        )
    }

    pub(super) fn with_checked_header(&self, header: Option<&str>) -> Result<Self> {
        if header.is_some_and(|header| !is_header(header, true)) {
            return Err(Error::data("a header is one line, with no space at its end"));
        }
        Ok(self.with_header(header))
    }

    pub(super) fn with_header(&self, header: Option<&str>) -> Self {
        let (head, line_end) = (self.get_head(), detect_line_end(self.get_original()));
        let bom = &head[..get_content_start(head)];
        self.with_head(match (read::find_header(head), header) {
            (Some(old), Some(new)) => [&head[..old.start], new, &head[old.end..]].concat(),
            (None, Some(new)) => [bom, "#", new, line_end, &head[bom.len()..]].concat(),
            (Some(old), None) => [bom, &head[find_next_line(head.as_bytes(), old.end)..]].concat(),
            (None, None) => head.into(),
        })
    }
}
