//! One finding of a validator.

use std::fmt::{self, Display};
use std::ops::Range;

use crate::Error;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Severity {
    /// The file loads, but probably not as its author intends.
    Warning,
    /// The original program rejects the file, or reads a different value.
    Error,
}

/// An error or a warning about a file, with its position, its cause and its fix.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Diagnostic {
    severity: Severity,
    is_error_if_new: bool,
    message: String,
    help: Option<String>,
    pointer: String,
    span: Range<usize>,
    pub(super) line: usize,
    pub(super) column: usize,
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The cause, without position and fix.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The fix. It is `None` for a reader's error, whose message includes any fix.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The path of the value as a JSON Pointer, such as `/NPC/12/X`. It is empty for the file.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// The byte range in the file. It may be empty.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line, from 1. It is 0 in a binary file.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1. It is 0 in a binary file.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl Diagnostic {
    #[cold]
    pub(crate) fn new(severity: Severity, span: Range<usize>, message: impl Display) -> Self {
        let (message, pointer) = (message.to_string(), String::new());
        let (line, column) = (0, 0);
        Self { severity, is_error_if_new: false, message, help: None, pointer, span, line, column }
    }

    pub(crate) fn error(span: Range<usize>, message: impl Display) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub(crate) fn warning(span: Range<usize>, message: impl Display) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    /// Creates a warning that is an error if an edit introduces it.
    #[cfg(feature = "moondust")]
    pub(crate) fn error_if_new(span: Range<usize>, message: impl Display) -> Self {
        Self { is_error_if_new: true, ..Self::warning(span, message) }
    }

    pub(crate) fn with_help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    pub(crate) fn with_pointer(self, pointer: String) -> Self {
        Self { pointer, ..self }
    }

    #[cfg(feature = "moondust")]
    pub(crate) fn with_span(self, span: Range<usize>) -> Self {
        Self { span, ..self }
    }

    /// Sets the severity that applies if an edit introduces this diagnostic, and returns `true` if
    /// that is an error.
    pub(super) fn promote_if_new(&mut self) -> bool {
        if self.is_error_if_new {
            self.severity = Severity::Error;
        }
        self.is_error()
    }

    /// Returns a key that is equal before and after an unrelated edit. It excludes the offset and
    /// the list indices, which an insertion or a removal shifts.
    pub(super) fn get_identity(&self) -> (String, String) {
        let names = self.pointer.split('/').filter(|segment| segment.parse::<usize>().is_err());
        (self.message.clone(), names.collect())
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let diagnostic = Self::error(error.span().unwrap_or_default(), error.message());
        Self { line: error.line(), column: error.column(), ..diagnostic }
            .with_pointer(error.pointer())
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, at ", self.message)?;
        if !self.pointer.is_empty() {
            write!(f, "{}, ", self.pointer)?;
        }
        match self.line {
            0 => write!(f, "byte offset {}", self.span.start)?,
            line => write!(f, "line {line} column {}", self.column)?,
        }
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}
