//! Reports what either Moondust parser, classic or MDX, rejects or misreads.
//!
//! The lenient grammar in `pgex::read` splits the file, and each piece is then compared with the
//! exact text that Moondust requires. This file checks the sections, `record` their lines, `value`
//! the values, and `references` and `episode` the names that values refer to.

mod episode;
mod fast_path;
mod record;
mod references;
pub(super) mod value;

use std::borrow::Cow;
use std::ops::Range;

pub use episode::Episode;
pub(super) use fast_path::pack_marker;
use foldhash::HashSet;

use self::references::References;
use super::schema::{Field, Syntax};
use super::{Kind, detect_legacy_format};
use crate::error::create_excerpt;
use crate::pgex::read::{self, END, Line};
use crate::text::input::{self, find_line_end, find_next_line};
use crate::validation::{Diagnostic, MAX_DIAGNOSTICS, Report, Severity, Validator};

const HEAD: &str = "HEAD";

impl Validator for Kind {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        check_file(*self, file, None, report);
    }
}

/// Returns `file` with each byte that is not UTF-8 replaced by `?`, which keeps every offset.
pub(super) fn replace_invalid_utf8(file: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::basic::from_utf8(file) {
        return text.into();
    }
    let chunks = file.utf8_chunks();
    chunks.flat_map(|chunk| [chunk.valid(), &"????"[..chunk.invalid().len()]]).collect()
}

/// Moondust discards a CR wherever it is. At the end of its line, the grammar does so too.
fn move_crs_to_line_ends(text: Cow<str>) -> Cow<str> {
    let bytes = text.as_bytes();
    if memchr::memchr_iter(b'\r', bytes).all(|offset| bytes.get(offset + 1) == Some(&b'\n')) {
        return text;
    }
    let move_crs = |line: &str| line.replace('\r', "") + &String::from_iter(line.matches('\r'));
    text.split('\n').map(move_crs).collect::<Vec<_>>().join("\n").into()
}

fn check_file(kind: Kind, file: &[u8], episode: Option<&Episode>, report: &mut Report) {
    if let Some(format) = detect_legacy_format(file) {
        let message = format_args!("this is an {format} file, not PGE-X");
        let help = "save it as PGE-X in Moondust's editor";
        return report.add(Diagnostic::error(0..0, message).with_help(help));
    } else if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = file {
        let help = "save the file as UTF-8 without a byte order mark";
        return report.add(Diagnostic::error(0..0, "the text is UTF-16").with_help(help));
    }
    let text = replace_invalid_utf8(file);
    if let Some(offset) = input::find_conflict(&text) {
        let help = "keep one version, and remove the conflict markers";
        let span = offset..find_line_end(file, offset);
        return report.add(Diagnostic::error(span, "unresolved merge conflict").with_help(help));
    } else if let Some(offset) = input::find_cr_line_end(&text) {
        let error = Diagnostic::error(offset..offset, "the lines end in CR alone");
        return report.add(error.with_help("save the file with LF or CRLF"));
    }
    if let Cow::Owned(_) = text {
        let offset = file.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
        let message = "the text is not UTF-8, so Moondust displays it incorrectly";
        let help = "convert the file from its legacy encoding";
        report.add(Diagnostic::warning(offset..offset, message).with_help(help));
    }
    let has_control_bytes = memchr::memchr2(b'\r', 0, file).is_some();
    let text = if has_control_bytes { move_crs_to_line_ends(text) } else { text };
    let mut checker = Checker {
        kind,
        file,
        text: &text,
        report,
        episode,
        has_control_bytes,
        path: Vec::new(),
        outer_span: None,
        references: References::collect(kind.schema(), &text),
        section_names: HashSet::default(),
        head_markers: HashSet::default(),
        record_counts: vec![0; kind.schema().get_fields().len()],
    };
    checker.check_sections();
}

struct Checker<'a, 'r> {
    kind: Kind,
    file: &'a [u8],
    /// `file` as valid UTF-8 with no CR inside a line. Each line has the same offset in both.
    text: &'a str,
    report: &'a mut Report<'r>,
    episode: Option<&'a Episode>,
    /// Whether the file has a CR or a NUL, so that each line must be searched for them.
    has_control_bytes: bool,
    /// The current section and nested field, each with the index of its current record.
    path: Vec<(&'static str, Option<usize>)>,
    /// While a record inside a string is checked: the span of that string.
    outer_span: Option<Range<usize>>,
    references: References,
    section_names: HashSet<&'a str>,
    head_markers: HashSet<&'a str>,
    /// For each known section, how many records its earlier occurrences have.
    record_counts: Vec<usize>,
}

impl<'a> Checker<'a, '_> {
    /// Returns `diagnostic` with its position in the file, and the path of the field `marker` of the
    /// current record. An empty `marker` is the record itself.
    fn locate(&self, diagnostic: Diagnostic, marker: &str) -> Diagnostic {
        let mut pointer = String::new();
        for (name, index) in &self.path {
            pointer.extend(["/", name]);
            pointer.extend(index.map(|index| format!("/{index}")));
        }
        if !marker.is_empty() {
            pointer.extend(["/", &marker.replace('~', "~0").replace('/', "~1")]);
        }
        let span = self.outer_span.clone().unwrap_or(diagnostic.span());
        diagnostic.with_pointer(pointer).with_span(span)
    }

    #[cold]
    fn add(&mut self, diagnostic: Diagnostic, marker: &str, help: impl std::fmt::Display) {
        self.report.add(self.locate(diagnostic.with_help(help), marker));
    }

    /// Returns the line that starts at `start`, without its line end.
    fn get_line(&self, start: usize) -> Range<usize> {
        let line = &self.text[start..find_line_end(self.text.as_bytes(), start)];
        start..start + line.trim_end_matches('\r').len()
    }

    fn check_sections(&mut self) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut offset = input::get_content_start(text);
        if offset > 0 {
            let error = Diagnostic::error(0..offset, "Moondust rejects a byte order mark");
            self.add(error, "", "save the file as UTF-8 without a byte order mark");
        }
        // Each search for a missing closing line reads the rest of the file.
        let mut unclosed_count = 0;
        // In text that is not PGE-X every line opens a section, so after an unclosed one
        // the check resumes at a known section.
        let mut is_after_unclosed = false;
        while offset < text.len() && !self.report.is_full(Severity::Error) {
            let line = self.get_line(offset);
            offset = find_next_line(bytes, offset);
            match read::classify_line(bytes, line.start) {
                Line::Blank if text[line.clone()].trim_matches(' ').is_empty() => {}
                Line::Blank => {
                    let message = "Moondust reads a line with a tab as the name of a section";
                    self.add(Diagnostic::error(line, message), "", "remove the line");
                }
                Line::Record if is_after_unclosed => {}
                Line::Record => {
                    let error = Diagnostic::error(line, "a record outside any section");
                    self.add(error, "", "move the record into its section");
                }
                Line::Name if unclosed_count > MAX_DIAGNOSTICS => {}
                Line::Name
                    if is_after_unclosed
                        && self.find_section(input::trim_text(&text[line.clone()])).is_none() => {}
                Line::Name => match read::parse_section(text, line.start..text.len()) {
                    Ok(section) => {
                        self.check_section_lines(line, &section);
                        self.check_body(section.name, section.body);
                        (offset, is_after_unclosed) = (section.after, false);
                    }
                    Err(error) => {
                        (unclosed_count, is_after_unclosed) = (unclosed_count + 1, true);
                        offset = self.check_unclosed_section(line, &error);
                    }
                },
            }
        }
        self.check_kind(unclosed_count == 0);
    }

    fn find_section(&self, name: &str) -> Option<(usize, &'static Field)> {
        self.kind.schema().get_fields().iter().enumerate().find(|(_, field)| field.marker == name)
    }

    /// Checks the opening and the closing line of `section`.
    fn check_section_lines(&mut self, opening: Range<usize>, section: &read::Section) {
        let (name, closing) = (&self.text[section.name.clone()], self.get_line(section.body.end));
        let [opening_text, closing_text] =
            [&opening, &closing].map(|line| &self.text[line.clone()]);
        let is_known = self.find_section(name).is_some();
        if name.contains('\0') {
            let error = Diagnostic::error(opening, "Moondust rejects NUL in the name of a section");
            self.add(error, "", "remove the NUL");
        } else if is_known || closing_text != format!("{opening_text}{END}") {
            let lines = [(opening, opening_text), (closing, closing_text)];
            for (line, text) in
                lines.into_iter().filter(|(_, text)| input::trim_text(text) != *text)
            {
                let name = create_excerpt(input::trim_text(text));
                let message = format_args!("Moondust does not recognize `{name}` with white space");
                self.add(Diagnostic::error(line, message), "", "remove the white space around it");
            }
        }
    }

    /// Reports a section that has no closing line, checks its records, and returns their end.
    fn check_unclosed_section(&mut self, opening: Range<usize>, error: &crate::Error) -> usize {
        let bytes = self.text.as_bytes();
        let name = input::trim(bytes, opening.clone());
        let help = match self.text[name.clone()].strip_suffix(END) {
            Some(opened) => {
                format!("open the section with `{}`, or remove the line", create_excerpt(opened))
            }
            None => format!(
                "close the section with the line `{}{END}`",
                create_excerpt(&self.text[name.clone()])
            ),
        };
        self.add(Diagnostic::error(opening.clone(), error.message()), "", help);
        let start = find_next_line(bytes, opening.start);
        let mut end = start;
        while end < bytes.len() && read::classify_line(bytes, end) != Line::Name {
            end = find_next_line(bytes, end);
        }
        if end > start {
            self.check_body(name, start..end);
        }
        // A misspelled closing line is part of the same mistake.
        let is_closing = self.text[self.get_line(end)].trim().to_ascii_uppercase().ends_with("END");
        if is_closing { find_next_line(bytes, end) } else { end }
    }

    fn check_body(&mut self, name_span: Range<usize>, body: Range<usize>) {
        let name = &self.text[name_span.clone()];
        if self.kind.schema().get(HEAD).is_some() {
            self.check_header_only_reader(name_span.clone(), body.clone());
        }
        if name == HEAD {
            self.head_markers.extend(super::unknown::list_markers(&self.text[body.clone()]));
        }
        self.section_names.insert(name);
        let Some((index, field)) = self.find_section(name) else {
            return self.check_unknown_name(self.kind.schema(), name, name_span);
        };
        let is_list = matches!(field.schema.syntax, Syntax::Section(_));
        self.path.push((field.marker, is_list.then_some(self.record_counts[index])));
        self.check_records(field.schema.item().unwrap_or(field.schema), body);
        self.record_counts[index] = self.path.pop().and_then(|(_, count)| count).unwrap_or(0);
    }

    /// The menus use a reader that stops after the first `HEAD`, and has rules of its own.
    fn check_header_only_reader(&mut self, name_span: Range<usize>, body: Range<usize>) {
        let name = &self.text[name_span.clone()];
        if self.section_names.contains(HEAD) {
            if name == HEAD {
                let message = "Moondust's menus read only the first `HEAD` section";
                self.add(Diagnostic::warning(name_span, message), HEAD, "merge the sections");
            }
        } else if name != HEAD {
            if self.find_section(name).is_none()
                && let Some(line) = self.find_line(body, HEAD)
            {
                let message = "Moondust's menus read this line as the start of the file's header";
                self.add(Diagnostic::error(line, message), name, "put a `HEAD` section first");
            }
        } else if self.kind == Kind::Level
            && let title_start = input::find_line_start(self.file, name_span.start)
            && let Some(line) = self.find_line(input::get_content_start(self.text)..title_start, "")
        {
            let message = "Moondust's menus lose the title after an empty line before `HEAD`";
            self.add(Diagnostic::warning(line, message), "", "remove the line");
        } else if body.is_empty() {
            let message = "Moondust's menus reject an empty `HEAD` section";
            self.add(Diagnostic::error(name_span, message), HEAD, "remove the section");
        } else if self.kind == Kind::Level
            && let Some(line) = self.find_line(body, "")
        {
            let message = "Moondust's menus reject an empty line in `HEAD`";
            self.add(Diagnostic::error(line, message), HEAD, "remove the line");
        }
    }

    /// Returns the first line in `range` whose text is `expected`.
    fn find_line(&self, mut range: Range<usize>, expected: &str) -> Option<Range<usize>> {
        while range.start < range.end {
            let line = self.get_line(range.start);
            if self.text[line.clone()] == *expected {
                return Some(line);
            }
            range.start = find_next_line(self.text.as_bytes(), line.end);
        }
        None
    }

    fn check_kind(&mut self, is_complete: bool) {
        let [sections, head] = [&self.section_names, &self.head_markers]
            .map(|names| Vec::from_iter(names.iter().copied()));
        let kind = self.kind;
        if let Err(message) = kind.check_names(&sections, &head) {
            self.add(Diagnostic::error(0..0, message), "", "correct the file's extension");
        } else if is_complete && sections.iter().all(|name| kind.schema().get(name).is_none()) {
            let message = format_args!("the file has no section of {kind}, so it loads as empty");
            self.add(Diagnostic::warning(0..0, message), "", "restore its content");
        }
    }
}
