//! The output of `triform check`: messages as text or JSON, progress, and the exit status.

use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use crate::args::{Check, ReportFormat};
use crate::failure::{Failure, Level, Message, Result, Status};
use crate::output;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);

pub struct Reporter<'a> {
    args: &'a Check,
    start_time: Instant,
    /// It draws only if standard error is a terminal.
    progress_bar: Option<ProgressBar>,
    message_count: usize,
    file_count: usize,
    failed_count: usize,
    status: Option<Status>,
    output_result: Result,
}

impl<'a> Reporter<'a> {
    pub fn new(args: &'a Check) -> Self {
        Self {
            args,
            start_time: Instant::now(),
            progress_bar: None,
            message_count: 0,
            file_count: 0,
            failed_count: 0,
            status: None,
            output_result: Ok(()),
        }
    }

    pub fn show_progress(&mut self, checked_count: usize, total_count: usize) {
        if self.start_time.elapsed() > PROGRESS_DELAY {
            let create_bar = || ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
            let bar = self.progress_bar.get_or_insert_with(create_bar);
            bar.set_length(total_count as u64);
            bar.set_position(checked_count as u64);
        }
    }

    pub fn add_file(&mut self, result: Result<Vec<Message>>) {
        let (status, messages) = match result {
            Ok(messages) => (Status::InvalidData, messages),
            Err(failure) => failure.into_parts(),
        };
        let threshold = if self.args.deny_warnings { Level::Warning } else { Level::Error };
        self.file_count += 1;
        if messages.iter().any(|message| message.level >= threshold) {
            self.failed_count += 1;
            self.status = self.status.max(Some(status));
        }
        messages.iter().for_each(|message| self.add_message(message));
    }

    pub fn add_skipped(&mut self, path: &Path, reason: impl Display) {
        let note = Message::new(Level::Note, format_args!("not checked: {reason}"));
        self.add_message(&note.in_file(&path.display().to_string()));
    }

    pub fn add_message(&mut self, message: &Message) {
        match (self.args.format, &self.progress_bar) {
            (ReportFormat::Text, Some(bar)) => bar.suspend(|| message.print()),
            (ReportFormat::Text, None) => message.print(),
            (ReportFormat::Json, _) => {
                let separator = if self.message_count == 0 { '[' } else { ',' };
                self.print_json(&format!("{separator}\n  {}", message.to_json()));
            }
        }
        self.message_count += 1;
    }

    fn print_json(&mut self, text: &str) {
        let print = || output::print(text.as_bytes());
        if self.output_result.is_ok() {
            self.output_result =
                self.progress_bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
        }
    }

    pub fn finish(mut self) -> Result {
        let is_json = self.args.format == ReportFormat::Json;
        if is_json {
            self.print_json(if self.message_count == 0 { "[]\n" } else { "\n]\n" });
        }
        let Self { file_count, failed_count, status, output_result, .. } = self;
        output_result?;
        match status {
            Some(status) if file_count == 1 || is_json => Err(Failure::reported(status)),
            Some(status) => Err(Failure::new(
                status,
                format_args!("{failed_count} of {file_count} files failed"),
            )),
            None => Ok(()),
        }
    }
}
