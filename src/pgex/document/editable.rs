//! The type that text takes in a PGE-X file that has no model.

use super::Document;
use crate::edit::{Editable, typing};
use crate::{Result, Value};

/// Returns `text` as the value for `path`, or `None` after writing it into a plain-text section.
pub fn convert_text(document: &mut Document, path: &[String], text: &str) -> Result<Option<Value>> {
    let (position, len) = document.resolve_strictly(path);
    if len == path.len() && position.node.get_plain_text().is_some() {
        return document.set_text_with(path, text, |_| Ok(())).map(|()| None);
    }
    typing::parse_as(text, &document.find_template(path)?).map(Some)
}
