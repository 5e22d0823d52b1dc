//! The text that `triform get` prints and `triform set` reads.

use std::borrow::Cow;
use std::fmt::{self, Display};

use crate::text::input::{get_content_start, locate_error};
use crate::{Error, Path, Result, Value};

/// Formats one `value`: a string or a number as it is, and anything else as indented JSON.
pub fn format_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => format!("{value:#}"),
    }
}

/// One match, as a line of tab-separated columns: an optional file name, a path and a value.
///
/// A column that starts with `"` or has a control character is a JSON string.
///
/// ```
/// use triform::{Path, edit::Line};
///
/// let line = Line::new(None, Path::parse("NPC/0/MG"), &"Two\nlines".into());
/// assert_eq!(line.to_string(), "/NPC/0/MG\t\"Two\\nlines\"");
/// assert_eq!(Line::parse_all(&line.to_string(), false)?, [line]);
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Line {
    /// The file's path inside a directory.
    pub file: Option<String>,
    /// The value's path inside the file.
    pub path: Path,
    /// The value, as [`NewValue::Text`](super::NewValue::Text) takes it.
    pub text: String,
}

impl Line {
    /// Creates the line for a `value`. A list or a map is compact JSON.
    pub fn new(file: Option<String>, path: Path, value: &Value) -> Self {
        let text = if value.is_array() || value.is_object() {
            value.to_string()
        } else {
            format_value(value)
        };
        Self { file, path, text }
    }

    /// Parses the lines of `text`, which start with a file name if `has_file`. It skips empty lines,
    /// and accepts CRLF and a byte order mark.
    pub fn parse_all(text: &str, has_file: bool) -> Result<Vec<Self>> {
        let (mut lines, mut offset) = (Vec::new(), get_content_start(text));
        for line in text[offset..].split_inclusive('\n') {
            if !line.trim_ascii().is_empty() {
                let parsed = Self::parse(line.trim_end_matches(['\r', '\n']), has_file);
                lines.push(
                    parsed.map_err(|message| locate_error(Error::syntax(message, offset), text))?,
                );
            }
            offset += line.len();
        }
        Ok(lines)
    }

    fn parse(line: &str, has_file: bool) -> std::result::Result<Self, &'static str> {
        let columns = Vec::from_iter(line.splitn(2 + usize::from(has_file), '\t'));
        let columns = columns.into_iter().map(parse_column).collect::<Option<Vec<_>>>();
        match (
            &columns.ok_or("a column that starts with `\"` must be one JSON string")?[..],
            has_file,
        ) {
            ([path, text], false) if path.starts_with('/') => {
                Ok(Self { file: None, path: Path::parse(path), text: text.clone() })
            }
            ([file, path, text], _) if path.starts_with('/') => {
                Ok(Self { file: Some(file.clone()), path: Path::parse(path), text: text.clone() })
            }
            (_, false) => Err("expected a path that starts with `/`, a tab and a value"),
            (_, true) => {
                Err("expected a file name, a tab, a path that starts with `/`, a tab and a value")
            }
        }
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{}\t", format_column(file)))?;
        write!(f, "{}\t{}", format_column(&self.path.to_string()), format_column(&self.text))
    }
}

fn format_column(text: &str) -> Cow<'_, str> {
    if text.starts_with('"') || text.contains(char::is_control) {
        Value::from(text).to_string().into()
    } else {
        text.into()
    }
}

fn parse_column(column: &str) -> Option<String> {
    if !column.starts_with('"') {
        return Some(column.into());
    }
    column.parse::<Value>().ok()?.as_str().map(String::from)
}
