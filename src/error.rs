//! The one error type of all three formats.

use std::fmt::{self, Debug, Display};
use std::io;
use std::ops::Range;

/// A `Result` whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A cause, with the path of the value and its position in the input.
///
/// ```
/// #[derive(serde::Deserialize, Debug)]
/// struct Npc {
///     #[serde(rename = "X")]
///     x: i32,
/// }
///
/// let error = triform::pgex::from_str::<Npc>("ID:12;X:left;").unwrap_err();
/// assert_eq!(error.to_string(), "invalid value `left`, expected i32, at X, line 1 column 9");
/// ```
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

/// The broad kind of an [`Error`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Category {
    /// Reading or writing bytes failed.
    Io,
    /// The input is not in the format, or is past a limit.
    Syntax,
    /// The input does not fit the type, or the value does not fit the format.
    Data,
    /// The input ends too early.
    Eof,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}{location}")]
struct Details {
    cause: Cause,
    location: ErrorLocation,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(io::Error),
    #[error("{1}")]
    Other(Category, String),
    #[error("{0}")]
    Limit(String),
    #[error("missing field `{0}`")]
    MissingField(&'static str),
    #[error("duplicate field `{0}`")]
    DuplicateField(&'static str),
}

#[derive(Debug, Default)]
struct ErrorLocation {
    path: String,
    pointer: String,
    /// Whether the path starts at the root, so that nothing more is prepended.
    is_path_complete: bool,
    offset: Option<usize>,
    /// The length in bytes of the value at `offset`, or 0 if the error is not about a value.
    len: usize,
    /// Zero in binary input. `None` until [`Error::locate`] has been called.
    line_and_column: Option<(usize, usize)>,
}

impl Error {
    /// The line, from 1. It is 0 in veado, and where there is no input.
    pub fn line(&self) -> usize {
        self.0.location.line_and_column.unwrap_or_default().0
    }

    /// The column in characters, from 1. It is 0 whenever [`line`](Self::line) is.
    pub fn column(&self) -> usize {
        self.0.location.line_and_column.unwrap_or_default().1
    }

    /// The offset in bytes from the start of the input, or 0 where there is no input.
    pub fn offset(&self) -> usize {
        self.0.location.offset.unwrap_or_default()
    }

    /// The path of the value, such as `NPC[12].X`. It is empty for the root.
    pub fn path(&self) -> &str {
        &self.0.location.path
    }

    /// The path of the value as a JSON Pointer, such as `/NPC/12/X`, which `Document::get` accepts.
    ///
    /// ```
    /// # use std::collections::BTreeMap;
    /// let error = triform::lax::from_str::<BTreeMap<String, Vec<u8>>>("a/b 1 x\n").unwrap_err();
    /// assert_eq!(error.pointer(), "/a~1b/1");
    /// ```
    pub fn pointer(&self) -> String {
        self.0.location.pointer.clone()
    }

    /// The bytes of the input that the error is about, or `None` where there is no input. The range
    /// starts at [`offset`](Self::offset), and is empty for an error between values.
    pub fn span(&self) -> Option<Range<usize>> {
        let ErrorLocation { offset, len, .. } = self.0.location;
        offset.map(|offset| offset..offset + len)
    }

    /// The cause alone, without path and position.
    pub fn message(&self) -> String {
        self.0.cause.to_string()
    }

    /// The broad kind of this error.
    pub fn classify(&self) -> Category {
        match self.0.cause {
            Cause::Io(_) => Category::Io,
            Cause::Other(category, _) => category,
            Cause::Limit(_) => Category::Syntax,
            Cause::MissingField(_) | Cause::DuplicateField(_) => Category::Data,
        }
    }

    /// Whether this is a [`Category::Io`] error.
    pub fn is_io(&self) -> bool {
        self.classify() == Category::Io
    }

    /// Whether this is a [`Category::Syntax`] error.
    pub fn is_syntax(&self) -> bool {
        self.classify() == Category::Syntax
    }

    /// Whether this is a [`Category::Data`] error.
    pub fn is_data(&self) -> bool {
        self.classify() == Category::Data
    }

    /// Whether this is a [`Category::Eof`] error.
    pub fn is_eof(&self) -> bool {
        self.classify() == Category::Eof
    }

    /// Whether a limit was exceeded, such as `max_depth` or `max_bytes`. The category of such an
    /// error is [`Category::Syntax`].
    pub fn is_limit(&self) -> bool {
        matches!(self.0.cause, Cause::Limit(_))
    }

    /// The kind of the I/O error that caused this one, if one did.
    pub fn io_error_kind(&self) -> Option<io::ErrorKind> {
        match &self.0.cause {
            Cause::Io(error) => Some(error.kind()),
            _ => None,
        }
    }
}

impl Error {
    #[cold]
    fn new(cause: Cause) -> Self {
        let location = ErrorLocation::default();
        Self(Box::new(Details { cause, location }))
    }

    #[cold]
    pub(crate) fn data(message: impl Display) -> Self {
        Self::new(Cause::Other(Category::Data, message.to_string()))
    }

    #[cold]
    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(Cause::Limit(message.to_string()))
    }

    #[cold]
    pub(crate) fn syntax(message: impl Display, offset: usize) -> Self {
        Self::new(Cause::Other(Category::Syntax, message.to_string())).with_offset(offset)
    }

    #[cold]
    pub(crate) fn eof(message: impl Display, offset: usize) -> Self {
        Self::new(Cause::Other(Category::Eof, message.to_string())).with_offset(offset)
    }

    #[cold]
    pub(crate) fn create_missing_field(field: &'static str) -> Self {
        Self::new(Cause::MissingField(field))
    }

    #[cold]
    pub(crate) fn create_duplicate_field(field: &'static str) -> Self {
        Self::new(Cause::DuplicateField(field))
    }

    /// Returns the error for `what`, a value that needs an extension of the native format.
    #[cold]
    pub(crate) fn create_not_native_error(what: impl Display) -> Self {
        Self::data(format_args!("{what} has no native form, and `native_only` is set"))
    }

    /// Sets the byte offset, unless an inner value has already set it.
    pub(crate) fn with_offset(mut self, offset: usize) -> Self {
        self.0.location.offset.get_or_insert(offset);
        self
    }

    /// Sets the position, once. `resolve` maps the error's offset, or else `fallback`, to the final
    /// offset, line and column.
    #[cold]
    pub(crate) fn locate(
        &mut self,
        fallback: usize,
        resolve: impl FnOnce(usize) -> (usize, usize, usize),
    ) {
        let location = &mut self.0.location;
        if location.line_and_column.is_none() {
            let (offset, line, column) = resolve(location.offset.unwrap_or(fallback));
            location.offset = Some(offset);
            location.line_and_column = Some((line, column));
        }
    }

    pub(crate) fn is_located(&self) -> bool {
        self.0.location.line_and_column.is_some()
    }

    pub(crate) fn set_span_end(&mut self, end: usize) {
        self.0.location.len = end.saturating_sub(self.offset());
    }

    /// Removes the position, for an error in intermediate text that the user never sees.
    pub(crate) fn without_position(mut self) -> Self {
        (self.0.location.offset, self.0.location.len) = (None, 0);
        self.0.location.line_and_column = None;
        self
    }

    /// Replaces the position by an offset, a line and a column, and keeps the length of the span.
    pub(crate) fn with_position(mut self, offset: usize, line: usize, column: usize) -> Self {
        self.0.location.offset = Some(offset);
        self.0.location.line_and_column = Some((line, column));
        self
    }

    /// Prepends a map's `key` to the path.
    #[cold]
    pub(crate) fn prepend_key(&mut self, key: &str) {
        self.prepend_segment(&create_excerpt(key), &key.replace('~', "~0").replace('/', "~1"));
    }

    /// Prepends a list's `index` to the path.
    #[cold]
    pub(crate) fn prepend_index(&mut self, index: usize) {
        self.prepend_segment(&format!("[{index}]"), &index.to_string());
    }

    /// Sets the path to the root's `key`, for an error that is detected while another is written.
    pub(crate) fn with_root_key(mut self, key: &str) -> Self {
        self.prepend_key(key);
        self.0.location.is_path_complete = true;
        self
    }

    fn prepend_segment(&mut self, path_segment: &str, pointer_segment: &str) {
        let ErrorLocation { path, pointer, is_path_complete: false, .. } = &mut self.0.location
        else {
            return;
        };
        let separator = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        *path = [path_segment, separator, path].concat();
        *pointer = ["/", pointer_segment, pointer].concat();
    }

    /// The field that some value lacks, if that is the error.
    pub(crate) fn get_missing_field(&self) -> Option<&'static str> {
        if let Cause::MissingField(name) = self.0.cause { Some(name) } else { None }
    }

    /// The field that some value has twice, if that is the error.
    pub(crate) fn get_duplicate_field(&self) -> Option<&'static str> {
        if let Cause::DuplicateField(name) = self.0.cause { Some(name) } else { None }
    }

    /// The field that the value being read lacks, if that is the error.
    pub(crate) fn get_own_missing_field(&self) -> Option<&'static str> {
        self.get_missing_field().filter(|_| self.path().is_empty())
    }
}

/// Truncates `text` and escapes its control characters, for use in a one-line message.
pub(crate) fn create_excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    let mut short = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == MAX_CHARS => return short + "…",
            _ if c.is_control() => short.extend(c.escape_default()),
            _ => short.push(c),
        }
    }
    short
}

impl Display for ErrorLocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = ", at ";
        if !self.path.is_empty() {
            write!(f, "{separator}{}", self.path)?;
            separator = ", ";
        }
        match (self.line_and_column, self.offset) {
            (Some((line @ 1.., column)), _) => write!(f, "{separator}line {line} column {column}"),
            (_, Some(offset)) => write!(f, "{separator}byte offset {offset}"),
            _ => Ok(()),
        }
    }
}

impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Error({:?})", self.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(Cause::Io(error))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error.0.cause {
            Cause::Io(error) => error,
            Cause::Other(Category::Eof, _) => Self::new(io::ErrorKind::UnexpectedEof, error),
            _ => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::data(message)
    }
}
