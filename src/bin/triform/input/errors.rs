//! Failures and messages with a position in an input.

use std::fmt::Display;

use triform::validation::Diagnostic;

use super::Input;
use crate::failure::{Failure, Level, Message};
use crate::format::Format;
use crate::json;

impl Input {
    pub fn create_failure(&self, text: impl Display) -> Failure {
        Failure::data(text).in_file(&self.name)
    }

    pub fn create_failure_at(&self, offset: usize, text: impl Display) -> Failure {
        self.create_failure(text).at(&self.bytes, offset, "")
    }

    pub fn create_failure_in_data(&self, pointer: &str, text: impl Display) -> Failure {
        let message = Message::new(Level::Error, text).in_file(&self.name);
        vec![self.locate_in_data(message, pointer)].into()
    }

    /// Converts an error in reading this file.
    pub fn convert_error(&self, error: triform::Error) -> Failure {
        match error.span() {
            Some(_) => vec![self.describe(&error.into(), &self.bytes)].into(),
            None => self.convert_error_at_path(error),
        }
    }

    /// Converts an error in writing this file's data, which has a path but no position.
    pub fn convert_data_error(&self, error: triform::Error) -> Failure {
        self.create_failure_in_data(&error.pointer(), replace_option_names(error.message()))
    }

    pub fn convert_error_at_path(&self, error: triform::Error) -> Failure {
        vec![self.create_message(&error.into())].into()
    }

    /// Converts `diagnostics` of `file`, which is this input or an edited version of it.
    pub fn describe_all(&self, diagnostics: &[Diagnostic], file: &[u8]) -> Vec<Message> {
        let mut messages: Vec<_> =
            diagnostics.iter().map(|diagnostic| self.describe(diagnostic, file)).collect();
        if let Some(hint) = self.model.and_then(|model| model.get_hint())
            && diagnostics.iter().any(Diagnostic::is_error)
        {
            let last = messages.pop();
            messages.extend(last.map(|message| message.with_help(hint)));
        }
        messages
    }

    fn describe(&self, diagnostic: &Diagnostic, file: &[u8]) -> Message {
        let (message, pointer) = (self.create_message(diagnostic), diagnostic.pointer());
        match diagnostic.line() {
            0 => message.at_value(Some(diagnostic.span()), pointer),
            _ => message.in_text(file, diagnostic.span(), pointer),
        }
    }

    /// Converts a diagnostic of a file that was written from this file's data.
    pub fn describe_in_data(&self, diagnostic: &Diagnostic) -> Message {
        self.locate_in_data(self.create_message(diagnostic), diagnostic.pointer())
    }

    fn locate_in_data(&self, message: Message, pointer: &str) -> Message {
        match self.get_text() {
            Ok(text) if self.format == Format::Json && !pointer.is_empty() => {
                let offset = json::find_offset(text, pointer);
                message.in_text(&self.bytes, offset..offset, pointer)
            }
            _ => message.at_value(None, pointer),
        }
    }

    fn create_message(&self, diagnostic: &Diagnostic) -> Message {
        let level = if diagnostic.is_error() { Level::Error } else { Level::Warning };
        let message = Message::new(level, replace_option_names(diagnostic.message().into()));
        let message = message.in_file(&self.name).at_value(None, diagnostic.pointer());
        diagnostic.help().into_iter().fold(message, Message::with_help)
    }
}

/// Replaces the names of the library's options by the command's flags.
pub fn replace_option_names(message: String) -> String {
    let message = message.replace("`Options::include_dir`", "`--include-dir`");
    message.replace("`native_only`", "`--native-only`")
}
