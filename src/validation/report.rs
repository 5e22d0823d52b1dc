//! The diagnostics of one file, while a validator runs.

use super::{Diagnostic, MAX_DIAGNOSTICS, Severity, Validator};
use crate::text::input::locate_error;
use crate::{Error, Result};

/// Collects diagnostics up to the limit.
pub struct Report<'a> {
    diagnostics: Vec<Diagnostic>,
    /// Indexed by `Severity`.
    counts: [usize; 2],
    /// Returns `true` for a diagnostic that is to be kept, and may change its severity.
    filter: &'a mut dyn FnMut(&mut Diagnostic) -> bool,
    is_binary: bool,
}

impl Report<'_> {
    /// Runs `validator` on `file`, and returns the diagnostics that `filter` accepts.
    pub(crate) fn collect(
        validator: &(impl Validator + ?Sized),
        file: &[u8],
        filter: &mut dyn FnMut(&mut Diagnostic) -> bool,
    ) -> Vec<Diagnostic> {
        let mut report =
            Report { diagnostics: Vec::new(), counts: [0; 2], filter, is_binary: false };
        validator.run_checks(file, &mut report);
        let Report { mut diagnostics, is_binary, .. } = report;
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().start);
        for diagnostic in diagnostics.iter_mut().filter(|_| !is_binary) {
            let position = locate_error(Error::syntax("", diagnostic.span().start), file);
            (diagnostic.line, diagnostic.column) = (position.line(), position.column());
        }
        diagnostics
    }

    /// Omits lines and columns.
    pub(crate) fn set_binary(&mut self) {
        self.is_binary = true;
    }

    /// Returns `true` if further diagnostics of `severity` are discarded.
    pub(crate) fn is_full(&self, severity: Severity) -> bool {
        self.counts[severity as usize] > MAX_DIAGNOSTICS
    }

    #[cold]
    pub(crate) fn add(&mut self, mut diagnostic: Diagnostic) {
        if !(self.filter)(&mut diagnostic) || self.is_full(diagnostic.severity()) {
            return;
        }
        let severity = diagnostic.severity();
        self.counts[severity as usize] += 1;
        if self.is_full(severity) {
            let noun = if diagnostic.is_error() { "errors" } else { "warnings" };
            let message = format_args!("more than {MAX_DIAGNOSTICS} {noun}; the rest are omitted");
            diagnostic = Diagnostic::new(severity, diagnostic.span(), message)
                .with_help(format_args!("fix the reported {noun}, and check the file again"));
        }
        self.diagnostics.push(diagnostic);
    }

    /// Returns the value of `result`, or adds its error.
    pub(crate) fn add_if_error<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error.into())).ok()
    }
}
