//! Validation of Lax text, and of Laidout's header.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::Options;
use super::read::{Lexer, Line, ValueSyntax, explain_block_end};
use crate::Result;
use crate::error::create_excerpt;
use crate::text::input::{self, find_line_end, is_space};
use crate::validation::{Diagnostic, Report, Severity, Validator};

/// Checks the grammar and any definitions, and warns about lines that are valid but probably do not
/// mean what their author intended.
impl Validator for Options {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        report.add_if_error(self.from_slice::<IgnoredAny>(file));
        // The reader has reported any error of the lexer.
        _ = input::validate_utf8(file)
            .and_then(|text| check_lines(text, self.own.tab_width, report));
    }
}

/// The [`Validator`] of a `.laidout` file, which must also start with Laidout's header.
#[derive(Clone, Debug, Default)]
pub struct Laidout(pub Options);

impl Validator for Laidout {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        check_header(file, report);
        self.0.run_checks(file, report);
    }
}

fn check_header(file: &[u8], report: &mut Report) {
    const SIGNATURE: &[u8] = b"#Laidout ";
    let first_line = &file[..find_line_end(file, 0)];
    let count_tokens =
        |text: &[u8]| text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()).count();
    let help = match first_line.strip_prefix(SIGNATURE) {
        Some(rest) if count_tokens(rest) >= 2 => return,
        _ if file.starts_with(input::BOM.as_bytes()) => "save the file without a byte order mark",
        None if file.trim_ascii_start().starts_with(SIGNATURE) => {
            "remove the white space before `#Laidout`"
        }
        _ => "make the first line `#Laidout 0.097 Document`; in JSON it is the key `$header`",
    };
    let message = "Laidout requires `#Laidout <version> <Kind>` at the start of the file";
    report.add(Diagnostic::error(0..first_line.trim_ascii_end().len(), message).with_help(help));
}

fn check_lines(text: &str, tab_width: usize, report: &mut Report) -> Result<()> {
    let (bytes, lexer, mut line) = (text.as_bytes(), Lexer::new(tab_width), Line::default());
    let mut next = lexer.find_attribute(bytes, input::get_content_start(text));
    while next.column > 0 {
        lexer.parse_line(bytes, next, &mut line)?;
        next = lexer.find_attribute(bytes, line.end);
        if !report.is_full(Severity::Warning) {
            check_value(text, &line).into_iter().for_each(|warning| report.add(warning));
        }
        if line.syntax == ValueSyntax::Block && next.column > line.start.column {
            report.add(describe_block_remainder(
                text,
                &line,
                next.offset..find_line_end(bytes, next.offset),
            ));
        }
    }
    Ok(())
}

fn check_value(text: &str, line: &Line) -> Option<Diagnostic> {
    let (bytes, value) = (text.as_bytes(), line.value.clone());
    let comment = || value.end..input::trim(bytes, value.end..find_line_end(bytes, value.end)).end;
    let name = || create_excerpt(&text[line.name.clone()]);
    let (span, message, help) = match line.syntax {
        ValueSyntax::Bare | ValueSyntax::Escaped if bytes.get(value.end) == Some(&b'#') => (
            comment(),
            format!(
                "`#` starts a comment, so the value is `{}`",
                create_excerpt(&text[value.clone()])
            ),
            "quote the value, or put a space before the comment",
        ),
        ValueSyntax::Bare | ValueSyntax::Escaped
            if matches!(bytes[value.clone()], [b'=', b' ' | b'\t', ..]) =>
        {
            (
                value.start..value.start + 1,
                format!("`=` is part of the value of `{}`", name()),
                "separate the name and the value by a space alone, or quote the value",
            )
        }
        ValueSyntax::Absent => {
            let rest = input::trim(bytes, line.name.end..find_line_end(bytes, line.name.end));
            let digits = text[rest.clone()].strip_prefix('#')?;
            // Laidout writes indices such as `#100` as comments.
            let has_letter = || digits.bytes().any(|digit| digit.is_ascii_alphabetic());
            let is_color = digits.bytes().all(|digit| digit.is_ascii_hexdigit())
                && (matches!(digits.len(), 6 | 8) || (digits.len() == 3 && has_letter()));
            let message = || format!("`#` starts a comment, so `{}` has no value", name());
            (rest, is_color.then(message)?, "quote the color")
        }
        _ => return None,
    };
    Some(Diagnostic::warning(span, message).with_help(help))
}

/// Describes the first `child` of an attribute whose value is a block. The grammar allows children
/// there, so only one that reads as a sentence is an error.
fn describe_block_remainder(text: &str, block: &Line, child: Range<usize>) -> Diagnostic {
    let child = input::trim(text.as_bytes(), child);
    let is_sentence = text[child.clone()].starts_with(char::is_uppercase)
        && text[child.clone()].ends_with(['.', '!', '?']);
    let severity = if is_sentence { Severity::Error } else { Severity::Warning };
    let (cause, help) = explain_block_end(&text.as_bytes()[block.end..]);
    let name = create_excerpt(&text[block.name.clone()]);
    let message = format_args!("{cause} ends the block of `{name}`, so this line is a child");
    Diagnostic::new(severity, child, message).with_help(help)
}
