//! Untyped edits by path or pattern, as the `triform` command makes them.
//!
//! An [`Editor`] is made `from` a document, a veadotube dictionary or container, or a [`Value`]
//! (which it only reads), and by `moondust::Kind::edit` for a Moondust file. Unlike a document's
//! `set`, it takes text and keeps the type of the value that it replaces.
//!
//! ```
//! use triform::edit::{Editor, NewValue, Selection};
//!
//! let mut level = Editor::from(triform::pgex::Document::parse("NPC\nID:1;X:0;\nID:9;X:32;\nNPC_END\n")?);
//! let selection = Selection::new("/NPC/*/X".parse()?).filter("ID=9".parse()?);
//! assert_eq!(level.set_all(&selection, &NewValue::Text("64".into()))?, 1);
//! assert!(level.set_all(&selection, &NewValue::Text("left".into())).is_err());
//! assert_eq!(level.to_bytes()?, b"NPC\nID:1;X:0;\nID:9;X:64;\nNPC_END\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod field_check;
mod lines;
mod selection;
pub(crate) mod typing;
pub(crate) mod value;

use std::fmt::{self, Debug, Display};

pub use field_check::FieldCheck;
pub use lines::{Line, format_value};
use selection::Purpose;
pub use selection::{Condition, Selection};

use crate::error::create_excerpt;
use crate::path::{Match, Query, parse_index};
use crate::{Error, Path, Result, Value};

/// What an [`Editor`] needs from a format. Only an index can follow a list in its paths.
pub(crate) trait Editable {
    fn find_matches(&self, query: Query) -> Result<Vec<Match>>;
    /// Returns `true` if the value at `path` is a map.
    fn is_record(&self, path: &[String]) -> bool;
    fn read_value(&self, path: &[String]) -> Result<Option<Value>>;
    /// Returns the value as the file has it.
    fn read_raw(&self, path: &[String]) -> Result<Option<Vec<u8>>>;
    /// Returns the value that a model gives the field at `path` if its record omits it.
    fn find_default(&self, _path: &[String]) -> Option<Value> {
        None
    }
    /// Returns the name in a model that the unknown last segment of `path` was probably meant to be.
    fn find_similar_name(&self, _path: &[String]) -> Option<&'static str> {
        None
    }

    /// Replaces or creates the value at `path`. The index after a list's last item appends one.
    fn assign_value(&mut self, path: &[String], value: &Value) -> Result<()>;
    /// Like `assign_value`, with `text` converted to the type of the value that it replaces.
    fn assign_text(&mut self, path: &[String], text: &str) -> Result<()>;
    /// Removes the values at `paths`, which exist and are in document order.
    fn remove_paths(&mut self, paths: &[Path]) -> Result<()>;
    fn encode_file(&self) -> Result<Vec<u8>>;

    /// Returns a value of the type that `path` has, or that the other items of its list have. It is
    /// null if there is none.
    fn find_template(&self, path: &[String]) -> Result<Value> {
        if let Some(value) = self.read_value(path)? {
            return Ok(value);
        }
        let previous = path.last().and_then(|last| parse_index(last)?.checked_sub(1));
        let read_item =
            |index| self.read_value(&Path::from_iter(&path[..path.len() - 1]).join(index)).ok()?;
        let items = Vec::from_iter(
            previous.into_iter().flat_map(|previous| [0, previous]).filter_map(read_item),
        );
        Ok(typing::find_item_template(&items)
            .filter(|item| !item.is_object())
            .cloned()
            .unwrap_or_default())
    }
}

/// The argument of [`Editor::set`].
#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    /// Text as [`format_value`] prints it, which takes the type of the value that it replaces.
    Text(String),
    /// A value that keeps its own type.
    Json(Value),
}

/// A file of any format, which is read and edited by path. Only the addressed bytes change.
pub struct Editor<'a>(Box<dyn Editable + 'a>);

impl<'a> Editor<'a> {
    pub(crate) fn new(file: impl Editable + 'a) -> Self {
        Self(Box::new(file))
    }

    /// Returns the value at `path`, or `None` if the file has none there.
    pub fn get(&self, path: &Path) -> Result<Option<Value>> {
        self.0.read_value(path)
    }

    /// Returns the value at `path` as it is written, or a container chunk's payload.
    pub fn get_raw(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.0.read_raw(path)
    }

    /// Returns the paths of the values that `selection` matches, in the file's order.
    pub fn select(&self, selection: &Selection) -> Result<Vec<Path>> {
        Ok(selection
            .select_matches(&*self.0, Purpose::List)?
            .into_iter()
            .map(|found| found.path)
            .collect())
    }

    /// Returns the paths and the values that `selection` matches, in the file's order.
    pub fn get_all(&self, selection: &Selection) -> Result<Vec<(Path, Value)>> {
        let read = |Match { path, value, .. }| {
            let value = value.map_or_else(|| self.get(&path), |value| Ok(Some(value)));
            value.map(|value| Some((path, value?))).transpose()
        };
        selection.select_matches(&*self.0, Purpose::Read)?.into_iter().filter_map(read).collect()
    }

    /// Replaces or creates the value at `path`, with any missing parents, and returns `true` if
    /// that changed it. The index after a list's last item appends one.
    pub fn set(&mut self, path: &Path, new: &NewValue) -> Result<bool> {
        // A value that cannot be read can still be replaced.
        let old = self.0.read_value(path).ok().flatten();
        let result = match new {
            _ if path.is_empty() => {
                Err(Error::data("it is the complete file; name one of its values"))
            }
            NewValue::Json(value) if old.as_ref() == Some(value) => return Ok(false),
            NewValue::Json(value) => self.0.assign_value(path, value),
            NewValue::Text(text)
                if old.as_ref().is_some_and(|old| typing::is_printed_form(old, text)) =>
            {
                return Ok(false);
            }
            NewValue::Text(text) => {
                match (&old, old.as_ref().and_then(|_| self.0.read_raw(path).ok()?)) {
                    (Some(Value::String(old)), raw)
                        if is_mangled_output(old, raw.as_deref(), text) =>
                    {
                        Err(Error::data(
                            "the text may be this value without its last line end, or with its quotes; give it as JSON",
                        ))
                    }
                    (Some(_), Some(raw)) if raw == text.as_bytes() => return Ok(false),
                    _ => self.0.assign_text(path, text),
                }
            }
        };
        result.map_err(|error| create_edit_error("set", path, error))?;
        Ok(self.0.read_value(path).ok().flatten() != old)
    }

    /// Calls [`set`](Self::set) for each match of `selection`, and returns how many values changed.
    /// A record that omits the selected field gains it. After an error, the earlier matches are set.
    pub fn set_all(&mut self, selection: &Selection, new: &NewValue) -> Result<usize> {
        let matches = selection.select_matches(&*self.0, Purpose::Set)?;
        matches.iter().map(|found| self.set(&found.path, new).map(usize::from)).sum()
    }

    /// Removes each match of `selection`, and returns their number.
    pub fn remove_all(&mut self, selection: &Selection) -> Result<usize> {
        let paths = self.select(selection)?;
        self.0
            .remove_paths(&paths)
            .map_err(|error| create_edit_error("remove", selection.get_pattern(), error))?;
        Ok(paths.len())
    }

    /// Returns the edited file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.0.encode_file()
    }
}

impl Debug for Editor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Editor").finish_non_exhaustive()
    }
}

/// Returns `true` if `text` is the `raw` form of `string`, or what a shell's `$(…)` makes of `string`.
fn is_mangled_output(string: &str, raw: Option<&[u8]>, text: &str) -> bool {
    raw == Some(text.as_bytes()) || string.replace('\0', "").trim_end_matches('\n') == text
}

fn create_edit_error(verb: &str, path: impl Display, error: Error) -> Error {
    let message =
        format!("cannot {verb} {}: {}", create_excerpt(&path.to_string()), error.message());
    if error.is_limit() { Error::limit(message) } else { Error::data(message) }
}

/// Creates the error for a segment that is not an index from 0 to `len` of the list at `path`.
pub(crate) fn create_index_error(path: &[String], len: usize) -> Error {
    let name = create_excerpt(path.last().map_or("/", String::as_str));
    Error::data(format_args!(
        "`{name}` is a list of {len}, so an index from 0 to {len} must follow it"
    ))
}

/// Creates the error for a segment after the scalar at `path`.
pub(crate) fn create_scalar_error(path: &[String]) -> Error {
    Error::data(format_args!(
        "`{}` is one value, with nothing inside it",
        create_excerpt(path.last().map_or("/", String::as_str))
    ))
}

/// Returns the missing segments `path[start..]` as those of a nested value: a key, or `None` for the
/// index 0, the only one of a new list.
pub(crate) fn convert_missing(path: &[String], start: usize) -> Result<Vec<Option<&str>>> {
    let convert = |len: usize| match parse_index(&path[len]) {
        None => Ok(Some(path[len].as_str())),
        Some(0) => Ok(None),
        Some(_) => Err(create_index_error(&path[..len], 0)),
    };
    (start..path.len()).map(convert).collect()
}
