//! What the writer requires of a format.

use super::annotation::Scope;
use super::name::SimpleName;
use crate::Result;
use crate::settings::Settings;
use crate::text::number::{BigInteger, Float};

/// Where a map's keys come from.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum KeyOrigin {
    /// A struct's field names.
    Fields,
    /// A map's keys, which are a user's text.
    Keys,
    /// The name of a variant with content, which is a map of one entry.
    Variant,
}

/// The kind of value that [`Sink::annotate`] is called for.
#[derive(Clone, Copy)]
pub enum Subject {
    Bool,
    /// An integer that is not negative.
    Integer(u128),
    Bytes,
    List {
        len: usize,
    },
    /// A map, a struct, or a variant with content.
    Map,
}

/// A format's encoding of values.
///
/// Each value is seen once, and its kind is not known in advance. So a value writes itself in the
/// most likely form and reports what it was. Its parent adds the framing, and rewrites it if needed.
pub trait Sink {
    /// What a written value reports to its parent.
    type Output;
    type List;
    type Map;

    fn get_settings(&self) -> &Settings;

    fn write_null(&mut self) -> Self::Output;
    fn write_bool(&mut self, value: bool) -> Self::Output;
    fn write_unsigned(&mut self, value: u64) -> Self::Output;
    fn write_signed(&mut self, value: i64) -> Self::Output;
    /// Writes an integer beyond 64 bits.
    fn write_big_integer(&mut self, value: BigInteger) -> Self::Output;
    fn write_float<F: Float>(&mut self, value: F) -> Result<Self::Output>;
    fn write_string(&mut self, value: &str) -> Result<Self::Output>;

    /// Returns `None` to have the bytes written as a list of numbers.
    fn write_bytes(&mut self, _value: &[u8]) -> Option<Self::Output> {
        None
    }

    #[inline]
    fn write_unit_variant(&mut self, name: &str) -> Result<Self::Output> {
        self.write_string(name)
    }

    /// Called before a newtype struct, whose name may request a special encoding.
    #[inline]
    fn begin_newtype(&mut self, _name: &'static str) -> usize {
        0
    }

    /// Called after it, with the `start` that `begin_newtype` returned.
    #[inline]
    fn end_newtype(
        &mut self,
        _name: &'static str,
        _start: usize,
        output: Self::Output,
    ) -> Result<Self::Output> {
        Ok(output)
    }

    fn begin_list(&mut self, len: Option<usize>, is_tuple: bool) -> Self::List;
    fn begin_item(&mut self, list: &mut Self::List, index: usize);

    /// `begin_item` for an element that is known to be a float.
    #[inline(always)]
    fn begin_float_item(&mut self, list: &mut Self::List, index: usize) {
        self.begin_item(list, index);
    }

    /// The fast path of `begin_item`, `write_signed` and `end_item`. If it returns `None`, it has
    /// written nothing.
    #[inline(always)]
    fn try_write_integer_item(
        &mut self,
        _list: &mut Self::List,
        _index: usize,
        _value: i64,
    ) -> Option<()> {
        None
    }

    fn end_item(&mut self, list: &mut Self::List, index: usize, output: Self::Output)
    -> Result<()>;
    fn end_list(&mut self, list: &mut Self::List, len: usize) -> Result<Self::Output>;

    fn begin_map(&mut self, len: Option<usize>, origin: KeyOrigin, is_root: bool) -> Self::Map;
    fn begin_entry(&mut self, map: &mut Self::Map, name: &str) -> Result<()>;

    /// The same for a name that needs no escape.
    #[inline(always)]
    fn begin_field(&mut self, map: &mut Self::Map, name: SimpleName) -> Result<()> {
        self.begin_entry(map, name.text)
    }

    /// The fast path of `begin_field`, `write_signed` and `end_entry`. If it returns `None`, it has
    /// written nothing.
    #[inline(always)]
    fn try_write_integer_field(
        &mut self,
        _map: &mut Self::Map,
        _name: SimpleName,
        _value: i64,
    ) -> Option<()> {
        None
    }

    /// `begin_field` for the name of a variant.
    #[inline(always)]
    fn begin_variant(&mut self, map: &mut Self::Map, name: SimpleName) -> Result<()> {
        self.begin_field(map, name)
    }

    fn end_entry(&mut self, map: &mut Self::Map, output: Self::Output) -> Result<()>;

    /// Called for a field that the struct omits.
    #[inline(always)]
    fn skip_field(&mut self, _name: &'static str) {}

    fn end_map(&mut self, map: &mut Self::Map) -> Result<Self::Output>;

    /// Annotates the value that has just been written, if it is in `scope`. It is called only where
    /// the value may be read without its type.
    #[inline]
    fn annotate(&mut self, output: Self::Output, _subject: Subject, _scope: Scope) -> Self::Output {
        output
    }

    /// Makes the later entries of `map` read back in the order in which they are written.
    #[inline]
    fn annotate_order(&mut self, _map: &mut Self::Map) {}

    /// Called after the value of an entry that `begin_entry` began. If the key could be read as
    /// nested keys, annotates it unless `is_needed` returns `false`.
    #[inline]
    fn annotate_key(&mut self, _map: &mut Self::Map, _is_needed: impl FnOnce() -> bool) {}
}

/// A sink that produces bytes.
pub trait Format: Sink {
    fn new(settings: Settings) -> Self;
    /// The whole document, given the output of its root.
    fn finish(&mut self, root: Self::Output) -> Result<Vec<u8>>;
}
