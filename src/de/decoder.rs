//! The state of one read, and what happens around each value: depth, errors and the retry.

use serde::Deserialize;
use serde::de::Expected;

use super::ambiguous::{self, Ambiguity, Runner, Unresolved};
use super::cursor::{Cursor, Documents};
use super::duplicates::{Merged, RootDuplicates};
use crate::settings::Settings;
use crate::text::number;
use crate::{Error, Result};

pub struct Decoder<'de, C: Cursor<'de>> {
    pub(super) input: Merged<'de, C>,
    pub(super) ambiguity: Ambiguity,
    /// What the last `read_root_once` has left for `Deserializer::end` to check.
    pub(super) unresolved: Unresolved,
    pub(super) settings: Settings,
    /// How many more sequences and maps may be opened inside one another.
    pub(super) remaining_depth: usize,
    /// The `remaining_depth` at the last type mismatch.
    pub(super) mismatch_depth: Option<usize>,
}

impl<'de, C: Cursor<'de>> Decoder<'de, C> {
    #[inline]
    pub fn new(cursor: C, settings: Settings) -> Self {
        Self {
            input: Merged::new(cursor),
            ambiguity: Ambiguity::default(),
            unresolved: Unresolved::default(),
            settings,
            remaining_depth: settings.max_depth,
            mismatch_depth: None,
        }
    }

    /// Whether any value has had the wrong type, even if the visitor discarded the error.
    pub fn has_type_mismatch(&self) -> bool {
        self.mismatch_depth.is_some()
    }

    /// Reads the value at the cursor, and reads it again if it may have duplicate keys.
    pub fn read_root<T: Deserialize<'de>>(&mut self) -> Result<T> {
        self.read_root_with(RootDuplicates::Combine)
    }

    pub(super) fn read_root_with<T: Deserialize<'de>>(
        &mut self,
        root_duplicates: RootDuplicates,
    ) -> Result<T> {
        let start = self.input.get_checkpoint();
        self.input.assume_unique_keys();
        let duplicate_count = ambiguous::get_duplicate_count();
        loop {
            self.input.root_duplicates = root_duplicates;
            let result = self.read_value(|_, error| error);
            let has_duplicates = ambiguous::get_duplicate_count() != duplicate_count;
            if !self.input.begin_grouping(result.as_ref().err(), has_duplicates) {
                return result;
            }
            self.input.restore(start);
        }
    }

    /// Reads the value at the cursor with a function that can be called only once.
    pub fn read_root_once<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.input.get_checkpoint();
        self.input.begin_grouping(None, false);
        let result = self.read_once(read, |_, error| error);
        let finished = self.finish_root(start);
        result.and_then(|value| finished.map(|()| value))
    }

    fn finish_root(&mut self, start: C::Checkpoint) -> Result<()> {
        let id = self.get_id_at(start);
        self.unresolved =
            self.ambiguity.finish(id).map_err(|error| self.locate_at(start, error))?;
        Ok(())
    }

    /// Reads a value by its type, which unlike a seed can deserialize more than once. An error
    /// passes through `add_path`.
    #[inline(always)]
    pub(super) fn read_value<T: Deserialize<'de>>(
        &mut self,
        add_path: impl FnOnce(&mut Self, Error) -> Error,
    ) -> Result<T> {
        let start = self.input.get_checkpoint();
        loop {
            match T::deserialize(&mut *self) {
                Ok(value)
                    if !(self.ambiguity.has_mismatches()
                        && self.prepare_retry(start, run_pass::<C, T>, true)) =>
                {
                    return Ok(value);
                }
                Err(error) if !self.prepare_retry(start, run_pass::<C, T>, false) => {
                    let error = self.locate_at(start, error);
                    return Err(add_path(self, error));
                }
                _ => {}
            }
        }
    }

    /// If other interpretations are needed, prepares the pass that uses them and returns `true`.
    #[cold]
    #[inline(never)]
    fn prepare_retry(
        &mut self,
        start: C::Checkpoint,
        run_pass: RunPass<'de, C>,
        is_ok: bool,
    ) -> bool {
        let owner = (self.get_id_at(start), self.remaining_depth);
        if self.ambiguity.end_retry(owner)
            || !self.ambiguity.take_mismatches(owner.0, is_ok)
            || self.input.must_restart()
        {
            return false;
        }
        let end = self.input.get_checkpoint();
        let has_changes =
            ambiguous::search(&mut Retry { decoder: self, start, run_pass }, owner, is_ok);
        self.input.end_filtering();
        self.input.forget_errors_from(owner.0);
        self.input.restore(if has_changes { start } else { end });
        has_changes
    }

    /// Reads a value that cannot be retried. An enclosing value inherits its type mismatches.
    #[inline(always)]
    pub(super) fn read_once<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
        add_path: impl FnOnce(&mut Self, Error) -> Error,
    ) -> Result<T> {
        let start = self.input.get_checkpoint();
        let mut result = read(self);
        if result.is_err() || self.ambiguity.has_mismatches() {
            self.defer_mismatches(start, result.is_ok());
            if let Err(error) = result {
                let error = self.locate_at(start, error);
                result = Err(add_path(self, error));
            }
        }
        result
    }

    #[cold]
    #[inline(never)]
    fn defer_mismatches(&mut self, start: C::Checkpoint, is_ok: bool) {
        let id = self.get_id_at(start);
        self.ambiguity.defer_mismatches(id, is_ok);
    }

    fn get_id_at(&mut self, start: C::Checkpoint) -> usize {
        let end = self.input.get_checkpoint();
        self.input.restore(start);
        let id = self.input.get_value_id();
        self.input.restore(end);
        id
    }

    /// Counts a sequence or map that is about to be opened.
    #[inline(always)]
    pub(super) fn descend(&mut self) -> Result<()> {
        match self.remaining_depth.checked_sub(1) {
            Some(remaining_depth) => self.remaining_depth = remaining_depth,
            None => return Err(self.settings.create_depth_error()),
        }
        Ok(())
    }

    /// Leaves the compound value at `start` after an error, as if it had never been opened. So a
    /// visitor that discards the error can continue with the next value.
    #[cold]
    pub(super) fn abort_compound(&mut self, start: C::Checkpoint, error: &Error) {
        self.remaining_depth += 1;
        self.input.restore(start);
        self.input.record_error(error);
    }

    /// The error for a value that cannot be read as the `expected` type.
    #[cold]
    #[inline(never)]
    pub(super) fn create_type_error(&mut self, expected: &dyn Expected) -> Error {
        self.mismatch_depth = Some(self.remaining_depth);
        let found = match self.input.describe() {
            Ok(found) => found,
            Err(error) => return error,
        };
        let hint = number::get_comma_hint(&found).unwrap_or_default();
        let subject = if found.starts_with('`') { "value" } else { "type:" };
        Error::data(format_args!("invalid {subject} {found}, expected {expected}{hint}"))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn locate_at(&mut self, start: C::Checkpoint, mut error: Error) -> Error {
        self.input.restore(start);
        self.locate(&mut error, None);
        error
    }

    /// Gives `error` the position of `key`, or else of the value at the cursor, unless it has one.
    #[cold]
    pub(super) fn locate(&mut self, error: &mut Error, key: Option<C::Key>) {
        if error.is_located() || self.ambiguity.is_experiment() {
            return;
        }
        let has_offset = error.span().is_some();
        self.input.locate(error, key);
        let end = match key {
            _ if has_offset => return,
            Some(key) if self.input.is_path_segment(key) => {
                Ok(error.offset() + self.input.cursor.get_key_bytes(key).len())
            }
            _ => self.input.get_span().map(|span| span.end),
        };
        error.set_span_end(end.unwrap_or_default());
    }
}

impl<'de, C: Documents<'de>> Decoder<'de, C> {
    /// Reads an input that contains one document.
    #[inline]
    pub fn read_input<T: Deserialize<'de>>(&mut self) -> Result<T> {
        self.begin_document()?;
        let value = self.read_root().map_err(|error| self.prefer_syntax_error(error))?;
        self.end_input()?;
        Ok(value)
    }

    /// A type mismatch can be the symptom of a syntax error after it, and either of a truncation.
    #[cold]
    fn prefer_syntax_error(&mut self, error: Error) -> Error {
        let is_symptom = error.is_data() || (error.is_syntax() && !error.is_limit());
        let is_cause = |later: &Error| later.is_eof() || (error.is_data() && !later.is_data());
        is_symptom.then(|| self.end_document().err()).flatten().filter(is_cause).unwrap_or(error)
    }

    pub fn begin_document(&mut self) -> Result<bool> {
        self.input.next_document().map_err(|error| self.locate_here(error))
    }

    pub fn end_document(&mut self) -> Result<usize> {
        self.input.end_document().map_err(|error| self.locate_here(error))
    }

    pub fn end_input(&mut self) -> Result<()> {
        let end = self.end_document()?;
        if end < self.input.get_input_len() {
            return Err(self.locate_here(Error::syntax("trailing bytes", end)));
        }
        Ok(())
    }

    #[cold]
    fn locate_here(&mut self, mut error: Error) -> Error {
        self.locate(&mut error, None);
        error
    }
}

/// Deserializes the value at the cursor, discards it, and returns whether that succeeded. It erases
/// the value's type, so that the retry is compiled once.
type RunPass<'de, C> = fn(&mut Decoder<'de, C>) -> bool;

fn run_pass<'de, C: Cursor<'de>, T: Deserialize<'de>>(decoder: &mut Decoder<'de, C>) -> bool {
    T::deserialize(decoder).is_ok()
}

struct Retry<'a, 'de, C: Cursor<'de>> {
    decoder: &'a mut Decoder<'de, C>,
    start: C::Checkpoint,
    run_pass: RunPass<'de, C>,
}

impl<'de, C: Cursor<'de>> Runner for Retry<'_, 'de, C> {
    fn get_ambiguity(&mut self) -> &mut Ambiguity {
        &mut self.decoder.ambiguity
    }

    fn run_pass(&mut self) -> bool {
        self.decoder.input.restore(self.start);
        self.decoder.input.set_filtering(&self.decoder.ambiguity);
        (self.run_pass)(self.decoder)
    }
}
