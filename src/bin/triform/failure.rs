//! The command's errors, warnings and notes, and how they are printed.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use triform::{Value, value};

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Status {
    InvalidData = 1,
    Usage = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// The exit status of a failed command, and its errors. The builder methods change the last one.
pub struct Failure {
    status: Status,
    messages: Vec<Message>,
    is_unsupported: bool,
}

impl Failure {
    pub fn new(status: Status, text: impl Display) -> Self {
        Self { status, ..Self::from(vec![Message::new(Level::Error, text)]) }
    }

    pub fn data(text: impl Display) -> Self {
        Self::new(Status::InvalidData, text)
    }

    pub fn usage(text: impl Display) -> Self {
        Self::new(Status::Usage, text)
    }

    /// Creates the failure for a file in a format that the command recognizes but does not read.
    pub fn unsupported(text: impl Display) -> Self {
        Self { is_unsupported: true, ..Self::data(text) }
    }

    /// Creates the failure of a command that has already printed its errors.
    pub fn reported(status: Status) -> Self {
        Self { status, ..Self::from(Vec::new()) }
    }

    /// Creates the failure to read or write `file`. A path that cannot exist is a usage error.
    pub fn io(verb: &str, file: impl Display, error: &io::Error) -> Self {
        use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
        let is_invalid_path = matches!(error.kind(), NotFound | IsADirectory | NotADirectory);
        let status = if is_invalid_path { Status::Usage } else { Status::InvalidData };
        Self::new(status, format_args!("cannot {verb} {file}: {error}")).map_last(|message| {
            Message { file: Some(file.to_string()), shows_file: false, ..message }
        })
    }

    fn map_last(mut self, change: impl FnOnce(Message) -> Message) -> Self {
        let last = self.messages.pop();
        self.messages.extend(last.map(change));
        self
    }

    pub fn in_file(self, file: &str) -> Self {
        self.map_last(|message| message.in_file(file))
    }

    /// Sets the position to `offset` in `text`, and the path of the value there to `pointer`.
    pub fn at(self, text: &[u8], offset: usize, pointer: &str) -> Self {
        self.map_last(|message| message.in_text(text, offset..offset, pointer))
    }

    /// Adds a hint after any existing ones.
    pub fn with_help(self, help: impl Display) -> Self {
        self.map_last(|message| message.with_help(help))
    }

    pub fn is_unsupported(&self) -> bool {
        self.is_unsupported
    }

    pub fn into_parts(self) -> (Status, Vec<Message>) {
        (self.status, self.messages)
    }

    pub fn report(&self) -> Status {
        self.messages.iter().for_each(Message::print);
        self.status
    }
}

impl From<Vec<Message>> for Failure {
    fn from(messages: Vec<Message>) -> Self {
        Self { status: Status::InvalidData, messages, is_unsupported: false }
    }
}

/// The text of the first error.
impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.messages.first().map_or("", |message| &message.text))
    }
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Level {
    Note,
    Warning,
    Error,
}

pub struct Message {
    pub level: Level,
    text: String,
    file: Option<String>,
    /// `false` if `text` already names the file.
    shows_file: bool,
    pointer: String,
    span: Option<Range<usize>>,
    source_line: Option<SourceLine>,
    hints: Vec<String>,
}

struct SourceLine {
    number: usize,
    column: usize,
    /// The line and the span in it, unless the line is too long to copy for each message.
    excerpt: Option<(String, Range<usize>)>,
}

impl SourceLine {
    const MAX_LEN: usize = 1 << 14;

    /// Finds the line of `span` in `text`, which need not be UTF-8.
    fn find(text: &[u8], span: Range<usize>) -> Self {
        let (before, after) = text.split_at(span.start.min(text.len()));
        let number = memchr::memchr_iter(b'\n', before).count() + 1;
        let before = match memchr::memrchr(b'\n', before) {
            Some(index) => &before[index + 1..],
            None => crate::format::strip_bom(before),
        };
        let after = &after[..memchr::memchr(b'\n', after).unwrap_or(after.len())];
        let before = String::from_utf8_lossy(before);
        let excerpt = (before.len() + after.len() <= Self::MAX_LEN).then(|| {
            let after = after.strip_suffix(b"\r").unwrap_or(after);
            let (marked, rest) = after.split_at(span.len().min(after.len()));
            let [marked, rest] = [marked, rest].map(String::from_utf8_lossy);
            // The renderer replaces only the ASCII control characters. `¿` has the same length.
            let line = format!("{before}{marked}{rest}")
                .replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "¿");
            (line, before.len()..before.len() + marked.len())
        });
        Self { number, column: before.chars().count() + 1, excerpt }
    }
}

impl Message {
    pub fn new(level: Level, text: impl Display) -> Self {
        Self {
            level,
            text: text.to_string(),
            file: None,
            shows_file: true,
            pointer: String::new(),
            span: None,
            source_line: None,
            hints: Vec::new(),
        }
    }

    pub fn warning(text: impl Display) -> Self {
        Self::new(Level::Warning, text)
    }

    pub fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub fn in_text(self, text: &[u8], span: Range<usize>, pointer: &str) -> Self {
        let source_line = Some(SourceLine::find(text, span.clone()));
        Self { source_line, ..self.at_value(Some(span), pointer) }
    }

    /// Sets a position that has no line: `span` is in a binary file, or is unknown.
    pub fn at_value(self, span: Option<Range<usize>>, pointer: &str) -> Self {
        Self { span, pointer: pointer.into(), ..self }
    }

    pub fn with_help(mut self, help: impl Display) -> Self {
        self.hints.push(help.to_string());
        self
    }

    pub fn to_json(&self) -> Value {
        let severity = match self.level {
            Level::Note => "note",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        value!({
            "file": self.file,
            "line": self.source_line.as_ref().map(|line| line.number),
            "column": self.source_line.as_ref().map(|line| line.column),
            "offset": self.span.as_ref().map(|span| span.start),
            "length": self.span.as_ref().map(Range::len),
            "path": self.pointer,
            "severity": severity,
            "message": self.text,
            "help": (!self.hints.is_empty()).then(|| self.hints.join("; ")),
        })
    }

    pub fn print(&self) {
        use annotate_snippets::Level as Title;
        let level = match self.level {
            Level::Note => Title::NOTE,
            Level::Warning => Title::WARNING,
            Level::Error => Title::ERROR,
        };
        let excerpt = self.source_line.as_ref().and_then(|line| line.excerpt.as_ref());
        let title = if excerpt.is_some() { self.text.clone() } else { self.format_with_position() };
        let mut group = Group::with_title(level.primary_title(escape_controls(&title)));
        let file = self.file.as_deref().filter(|_| self.shows_file).map(escape_controls);
        group = match (file, &self.source_line) {
            (Some(file), Some(SourceLine { number, excerpt: Some((line, span)), .. })) => {
                let label = (!self.pointer.is_empty()).then(|| escape_controls(&self.pointer));
                let annotation = AnnotationKind::Primary.span(span.clone()).label(label);
                group.element(
                    Snippet::source(line).path(file).line_start(*number).annotation(annotation),
                )
            }
            (Some(file), Some(line)) => {
                group.element(Origin::path(file).line(line.number).char_column(line.column))
            }
            (Some(file), None) => group.element(Origin::path(file)),
            (None, _) => group,
        };
        let hints = self.hints.iter().map(|hint| Title::HELP.message(escape_controls(hint)));
        // If standard error is closed, the exit status still reports the failure.
        _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group.elements(hints)]));
    }

    fn format_with_position(&self) -> String {
        let pointer = Some(self.pointer.clone()).filter(|pointer| !pointer.is_empty());
        let span = self.span.as_ref().filter(|_| self.source_line.is_none());
        let parts =
            pointer.into_iter().chain(span.map(|span| format!("byte offset {}", span.start)));
        match parts.collect::<Vec<_>>().join(", ") {
            position if position.is_empty() => self.text.clone(),
            position => format!("{}, at {position}", self.text),
        }
    }
}

/// Escapes control characters, so that a file's name or content cannot send commands to a terminal.
pub fn escape_controls(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(escape).collect()
}

pub fn warn(text: &str) {
    Message::warning(text).print();
}
