//! serde's `MapAccess` for an open map or struct.

use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::ambiguous;
use super::cursor::{Cursor, Fields, Step};
use super::decoder::Decoder;
use super::duplicates::MapState;
use super::key::KeyDeserializer;
use super::scalar::{try_read_field_name, try_read_scalar};
use crate::error::create_excerpt;
use crate::{Error, Result, type_name};

/// Two references, so that a visitor keeps both in registers.
pub struct MapAccess<'a, 'de, C: Cursor<'de>> {
    pub(super) decoder: &'a mut Decoder<'de, C>,
    pub(super) map: &'a mut MapState<'de, C>,
}

impl<'de, C: Cursor<'de>> Decoder<'de, C> {
    /// Opens the value as a map and calls `visit`. A struct can also be a sequence of its `fields`.
    #[inline(always)]
    pub(super) fn read_map<V: Visitor<'de>>(
        &mut self,
        fields: Option<Fields>,
        visitor: V,
        visit: impl FnOnce(V, MapAccess<'_, 'de, C>) -> Result<V::Value>,
    ) -> Result<V::Value> {
        let start = self.input.get_checkpoint();
        let mut map = MapState::new(fields.unwrap_or_default());
        if self.remaining_depth > 0 && self.input.try_open_map(&mut map) {
            self.remaining_depth -= 1;
        } else if !self.open_map_slow(&mut map)? {
            return match fields {
                Some(fields) => self.deserialize_positional(fields, visitor),
                None => Err(self.create_type_error(&visitor)),
            };
        }
        let result = visit(visitor, MapAccess { decoder: self, map: &mut map });
        if result.is_ok() && self.input.try_close_map(&map) {
            self.remaining_depth += 1;
            return result;
        }
        match result {
            Ok(value) => self.close_map_slow(&mut map, start).map(|()| value),
            Err(error) => Err(self.abort_map(&map, start, error)),
        }
    }

    #[inline(never)]
    fn open_map_slow(&mut self, map: &mut MapState<'de, C>) -> Result<bool> {
        if self.remaining_depth == 0 {
            return Err(self.settings.create_depth_error());
        }
        let is_map = self.input.open_map(map, &mut self.ambiguity)?;
        self.remaining_depth -= usize::from(is_map);
        Ok(is_map)
    }

    /// Moves to the next entry, and returns `false` after the last.
    #[inline(always)]
    pub(super) fn advance_map(&mut self, map: &mut MapState<'de, C>) -> Result<bool> {
        if map.has_ended {
            return Ok(false);
        }
        match self.input.try_next_key(map) {
            Step::Entry(..) => Ok(true),
            Step::End => {
                map.has_ended = true;
                Ok(false)
            }
            Step::SlowPath => self.next_name_slow(map).map(|name| name.is_some()),
        }
    }

    #[inline(never)]
    fn next_name_slow(&mut self, map: &mut MapState<'de, C>) -> Result<Option<&[u8]>> {
        let limits = (&self.settings, self.remaining_depth);
        map.has_ended = map.has_ended || !self.input.next_key(map, &self.ambiguity, limits)?;
        Ok((!map.has_ended).then(|| self.input.get_key_bytes(map)))
    }

    #[inline(always)]
    fn read_key<K: DeserializeSeed<'de>>(
        &mut self,
        map: &MapState<'de, C>,
        seed: K,
    ) -> Result<K::Value> {
        let key = KeyDeserializer(self.input.get_key_text(map));
        seed.deserialize(key).map_err(|error| self.locate_key(map, error))
    }

    #[cold]
    #[inline(never)]
    fn read_key_slow<K: Deserialize<'de>>(&mut self, map: &MapState<'de, C>) -> Result<K> {
        self.read_key(map, PhantomData)
    }

    /// For a scalar, the slow path is a tail call, so this needs no stack frame.
    #[inline]
    fn read_field<V: Deserialize<'de>>(&mut self, map: &MapState<'de, C>) -> Result<V> {
        if const { type_name::may_be_scalar::<V>() } && type_name::is_scalar::<V>() {
            return try_read_scalar(&mut self.input.cursor)
                .map_or_else(|| self.read_field_slow(map), Ok);
        }
        self.read_value(|decoder, error| decoder.prepend_key(map, error))
    }

    #[cold]
    #[inline(never)]
    fn read_field_slow<V: Deserialize<'de>>(&mut self, map: &MapState<'de, C>) -> Result<V> {
        self.read_once(
            |decoder| V::deserialize(decoder),
            |decoder, error| decoder.prepend_key(map, error),
        )
    }

    #[cold]
    #[inline(never)]
    fn locate_key(&mut self, map: &MapState<'de, C>, mut error: Error) -> Error {
        self.locate(&mut error, Some(map.key));
        error
    }

    #[cold]
    #[inline(never)]
    pub(super) fn prepend_key(&mut self, map: &MapState<'de, C>, mut error: Error) -> Error {
        if self.input.is_path_segment(map.key) {
            error.prepend_key(&self.input.get_key_text(map));
        }
        error
    }

    #[inline(never)]
    fn close_map_slow(&mut self, map: &mut MapState<'de, C>, start: C::Checkpoint) -> Result<()> {
        self.input.record_key(map);
        if let Err(error) = self.expect_map_end(map).and_then(|()| self.input.check_keys(map)) {
            return Err(self.abort_map(map, start, error));
        }
        self.input.close_map(map);
        self.remaining_depth += 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn expect_map_end(&mut self, map: &mut MapState<'de, C>) -> Result<()> {
        if self.advance_map(map)? { Err(self.create_entry_error(map)) } else { Ok(()) }
    }

    #[cold]
    fn create_entry_error(&mut self, map: &MapState<'de, C>) -> Error {
        let key = create_excerpt(&self.input.get_key_text(map));
        self.locate_key(map, Error::data(format_args!("unexpected entry `{key}`")))
    }

    #[cold]
    #[inline(never)]
    fn abort_map(
        &mut self,
        map: &MapState<'de, C>,
        start: C::Checkpoint,
        mut error: Error,
    ) -> Error {
        self.input.close_map(map);
        if let Some(field) = error.get_own_missing_field()
            && !self.ambiguity.is_experiment()
        {
            self.input.restore(start);
            error = explain_missing_field(&mut self.input.cursor, field).unwrap_or(error);
        }
        self.abort_compound(start, &error);
        error
    }
}

/// An error that names the key of the map at `cursor` that is a mistyped `field`, if there is one.
fn explain_missing_field<'de, C: Cursor<'de>>(cursor: &mut C, field: &str) -> Option<Error> {
    let (mut map, mut error) = (C::Map::default(), None);
    cursor.open_map(&[], &mut map).ok()?.then_some(())?;
    while let (None, Ok(Some(key))) = (&error, cursor.next_key(&mut map)) {
        let key = cursor.get_key_text(key);
        let cause = if &*key != field && key.to_lowercase() == field.to_lowercase() {
            "differs in letter case"
        } else if key.contains('\u{a0}') && key.split_whitespace().next() == Some(field) {
            "has a no-break space in place of a space"
        } else {
            continue;
        };
        let key = create_excerpt(&key);
        error = Some(Error::data(format_args!("missing field `{field}` (`{key}` {cause})")));
    }
    cursor.close_map(&map);
    error
}

impl<'de, C: Cursor<'de>> de::MapAccess<'de> for MapAccess<'_, 'de, C> {
    type Error = Error;

    #[inline(always)]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Self { decoder, map } = self;
        decoder.input.record_key(map);
        if decoder.advance_map(map)? { decoder.read_key(map, seed).map(Some) } else { Ok(None) }
    }

    #[inline(always)]
    fn next_key<K: Deserialize<'de>>(&mut self) -> Result<Option<K>> {
        if const { size_of::<K>() > 1 } && self.map.fields.is_empty() {
            return self.next_key_seed(PhantomData);
        }
        // A derived struct rejects a duplicate field by itself, so its keys need not be recorded.
        if !ambiguous::is_derived_identifier::<K>() {
            if self.map.has_ended {
                return Ok(None);
            }
            self.decoder.input.record_key(self.map);
        }
        let Self { decoder, map } = self;
        let name = match decoder.input.try_next_key(map) {
            Step::Entry(_, name) => name,
            Step::End => {
                map.has_ended = true;
                return Ok(None);
            }
            Step::SlowPath => match decoder.next_name_slow(map)? {
                Some(name) => name,
                None => return Ok(None),
            },
        };
        try_read_field_name(name).map_or_else(|| decoder.read_key_slow(map), Ok).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        self.decoder.read_once(
            |decoder| seed.deserialize(decoder),
            |decoder, error| decoder.prepend_key(self.map, error),
        )
    }

    #[inline(always)]
    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V> {
        self.decoder.read_field(self.map)
    }

    /// Where keys are paths, the types `K` and `V` determine how much of a path is the key.
    #[inline]
    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(&mut self) -> Result<Option<(K, V)>> {
        let Self { decoder, map } = self;
        decoder.input.record_key(map);
        while decoder.advance_map(map)? {
            let is_prefix = decoder.input.is_key_prefix();
            if is_prefix {
                decoder.mismatch_depth = None;
            }
            let (error, is_mismatch) = match decoder.read_key(map, PhantomData) {
                Ok(key) => match decoder.read_field(map) {
                    Ok(value) => return Ok(Some((key, value))),
                    Err(error) => (error, decoder.mismatch_depth == Some(decoder.remaining_depth)),
                },
                Err(error) => (error, true),
            };
            if !(is_prefix && is_mismatch) {
                return Err(error);
            }
            decoder.input.expand_key_prefix(map, (&decoder.settings, decoder.remaining_depth))?;
        }
        Ok(None)
    }
}
