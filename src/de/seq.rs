//! serde's `SeqAccess` for an open sequence.

use serde::de::{self, Deserialize, DeserializeSeed, Expected, Visitor};

use super::cursor::{Cursor, SeqType};
use super::decoder::Decoder;
use super::duplicates::SeqState;
use super::scalar::try_read_scalar;
use crate::{Error, Result, type_name};

/// Two references, so that a visitor keeps both in registers.
pub struct SeqAccess<'a, 'de, C: Cursor<'de>> {
    decoder: &'a mut Decoder<'de, C>,
    seq: &'a mut SeqState<'de, C>,
}

impl<'de, C: Cursor<'de>> Decoder<'de, C> {
    #[inline(always)]
    pub(super) fn read_seq<V: Visitor<'de>>(
        &mut self,
        target: SeqType,
        visitor: V,
    ) -> Result<V::Value> {
        let start = self.input.get_checkpoint();
        let mut seq = SeqState::default();
        self.open_seq(&mut seq, target, &visitor)?;
        let result = visitor.visit_seq(SeqAccess { decoder: self, seq: &mut seq });
        if result.is_ok() && self.input.try_close_seq(&seq) {
            self.remaining_depth += 1;
            return result;
        }
        match result {
            Ok(value) => self.close_seq(&mut seq, start).map(|()| value),
            Err(error) => Err(self.abort_seq(&seq, start, error)),
        }
    }

    #[inline(always)]
    fn open_seq(
        &mut self,
        seq: &mut SeqState<'de, C>,
        target: SeqType,
        expected: &dyn Expected,
    ) -> Result<()> {
        if self.remaining_depth > 0 && self.input.try_open_seq(target, seq) {
            self.remaining_depth -= 1;
            return Ok(());
        }
        self.open_seq_slow(seq, target, expected)
    }

    #[inline(never)]
    fn open_seq_slow(
        &mut self,
        seq: &mut SeqState<'de, C>,
        target: SeqType,
        expected: &dyn Expected,
    ) -> Result<()> {
        if self.remaining_depth == 0 {
            return Err(self.settings.create_depth_error());
        } else if !self.input.open_seq(target, seq, &mut self.ambiguity)? {
            return Err(self.create_type_error(expected));
        }
        self.remaining_depth -= 1;
        Ok(())
    }

    /// Moves to the next element, and returns `false` after the last.
    #[inline(always)]
    fn advance_seq(&mut self, seq: &mut SeqState<'de, C>) -> Result<bool> {
        let has_element = self.input.try_next_element(seq) || self.advance_seq_slow(seq)?;
        seq.element_count += usize::from(has_element);
        Ok(has_element)
    }

    #[inline(never)]
    fn advance_seq_slow(&mut self, seq: &mut SeqState<'de, C>) -> Result<bool> {
        seq.has_ended = seq.has_ended || !self.input.next_element(seq)?;
        Ok(!seq.has_ended)
    }

    #[inline(always)]
    fn read_element<T: Deserialize<'de>>(
        &mut self,
        seq: &mut SeqState<'de, C>,
    ) -> Result<Option<T>> {
        if !self.advance_seq(seq)? {
            return Ok(None);
        } else if const { type_name::may_be_scalar::<T>() } && type_name::is_scalar::<T>() {
            return match self.try_read_element() {
                Some(value) => Ok(Some(value)),
                None => self.read_element_slow(seq),
            };
        }
        Ok(Some(self.read_value(|_, error| prepend_index(seq, error))?))
    }

    /// An array calls this for each element, so the compiler inlines it only if it is short.
    #[inline]
    fn try_read_element<T: Deserialize<'de>>(&mut self) -> Option<T> {
        try_read_scalar(&mut self.input.cursor)
    }

    #[cold]
    #[inline(never)]
    fn read_element_slow<T: Deserialize<'de>>(
        &mut self,
        seq: &SeqState<'de, C>,
    ) -> Result<Option<T>> {
        self.read_once(|decoder| T::deserialize(decoder), |_, error| prepend_index(seq, error))
            .map(Some)
    }

    #[inline(never)]
    fn close_seq(&mut self, seq: &mut SeqState<'de, C>, start: C::Checkpoint) -> Result<()> {
        match self.advance_seq(seq) {
            Ok(false) => {}
            Ok(true) => return Err(self.reject_extra_element(seq, start)),
            Err(error) => return Err(self.abort_seq(seq, start, error)),
        }
        self.input.close_seq(seq);
        self.remaining_depth += 1;
        Ok(())
    }

    #[cold]
    fn reject_extra_element(&mut self, seq: &SeqState<'de, C>, start: C::Checkpoint) -> Error {
        let expected_len = seq.element_count - 1;
        let error = Error::data(format_args!("too many elements, expected {expected_len}"));
        self.abort_seq(seq, start, error)
    }

    #[cold]
    #[inline(never)]
    fn abort_seq(&mut self, seq: &SeqState<'de, C>, start: C::Checkpoint, error: Error) -> Error {
        self.input.close_seq(seq);
        self.abort_compound(start, &error);
        error
    }
}

#[cold]
#[inline(never)]
fn prepend_index<'de, C: Cursor<'de>>(seq: &SeqState<'de, C>, mut error: Error) -> Error {
    error.prepend_index(seq.element_count - 1);
    error
}

impl<'de, C: Cursor<'de>> de::SeqAccess<'de> for SeqAccess<'_, 'de, C> {
    type Error = Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if !self.decoder.advance_seq(self.seq)? {
            return Ok(None);
        }
        let add_path = |_: &mut _, error| prepend_index(self.seq, error);
        self.decoder.read_once(|decoder| seed.deserialize(decoder), add_path).map(Some)
    }

    #[inline(always)]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.decoder.read_element(self.seq)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.decoder.input.get_remaining_len(self.seq)
    }
}

/// The field values of a struct that is stored as a sequence. That is rare, so each step is a call
/// that all structs share.
pub struct PositionalFields<'a, 'de, C: Cursor<'de>> {
    decoder: &'a mut Decoder<'de, C>,
    seq: SeqState<'de, C>,
    start: C::Checkpoint,
    element_start: C::Checkpoint,
}

impl<'a, 'de, C: Cursor<'de>> PositionalFields<'a, 'de, C> {
    #[inline(never)]
    pub(super) fn new(decoder: &'a mut Decoder<'de, C>) -> Self {
        let start = decoder.input.get_checkpoint();
        Self { decoder, seq: SeqState::default(), start, element_start: start }
    }

    #[inline(never)]
    pub(super) fn open(&mut self, field_count: usize, expected: &dyn Expected) -> Result<()> {
        self.decoder.open_seq(&mut self.seq, SeqType::Struct(field_count), expected)
    }

    pub(super) fn close(&mut self) -> Result<()> {
        self.decoder.close_seq(&mut self.seq, self.start)
    }

    pub(super) fn abort(&mut self, error: Error) -> Error {
        self.decoder.abort_seq(&self.seq, self.start, error)
    }

    #[inline(never)]
    fn advance(&mut self) -> Result<bool> {
        let has_element = self.decoder.advance_seq(&mut self.seq)?;
        self.element_start = self.decoder.input.get_checkpoint();
        Ok(has_element)
    }

    #[inline(never)]
    fn locate_element(&mut self, error: Error) -> Error {
        prepend_index(&self.seq, self.decoder.locate_at(self.element_start, error))
    }
}

impl<'de, C: Cursor<'de>> de::SeqAccess<'de> for &mut PositionalFields<'_, 'de, C> {
    type Error = Error;

    #[inline(never)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if !self.advance()? {
            return Ok(None);
        }
        seed.deserialize(&mut *self.decoder).map(Some).map_err(|error| self.locate_element(error))
    }
}
