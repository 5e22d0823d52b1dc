//! Lists, maps and variants on any [`Sink`], with the depth limit, annotations and error paths.

use serde::Serialize;

use super::annotation::{Annotator, Context, Scope};
use super::integer::try_get_integer;
use super::name::SimpleName;
use super::sink::{KeyOrigin, Sink, Subject};
use crate::key_hashes::KeyHashes;
use crate::text::number::BigInteger;
use crate::type_name;
use crate::{Error, Result};

pub struct Encoder<S> {
    pub sink: S,
    pub(super) annotator: Annotator,
    depth: usize,
    /// How many lists and maps have been begun.
    compound_count: usize,
    /// The keys that open maps were given separately from their values, for an error's path.
    keys: String,
    key_hashes: KeyHashes,
    /// The type inside the innermost newtype struct of the current map value.
    pub(super) newtype_content: Option<&'static str>,
}

/// An open list.
pub struct List<S: Sink> {
    frame: S::List,
    len: usize,
    outer_context: Context,
}

/// An open map or struct.
pub struct Map<S: Sink> {
    frame: S::Map,
    outer_context: Context,
    /// Whether another variant of an untagged enum may accept the map as a list.
    is_contested: bool,
}

/// What a map needs beyond what a struct does.
pub struct Keys {
    /// Where the current key starts in [`Encoder::keys`].
    start: usize,
    hash_count: usize,
    /// [`Encoder::compound_count`] when the map began, unless it has no length, as with `flatten`.
    compound_count: Option<usize>,
}

impl<S: Sink> Encoder<S> {
    #[inline]
    pub fn new(sink: S) -> Self {
        let annotator = Annotator::new(sink.get_settings());
        Self {
            sink,
            annotator,
            depth: 0,
            compound_count: 0,
            keys: String::new(),
            key_hashes: KeyHashes::default(),
            newtype_content: None,
        }
    }

    #[inline(always)]
    pub fn annotate(
        &mut self,
        output: S::Output,
        subject: Subject,
        scope: Option<Scope>,
    ) -> S::Output {
        match scope {
            Some(scope) => self.sink.annotate(output, subject, scope),
            None => output,
        }
    }

    #[inline(always)]
    pub fn write_unsigned(&mut self, value: u64) -> S::Output {
        let output = self.sink.write_unsigned(value);
        if self.annotator.context < Context::Opaque {
            output
        } else {
            self.annotate_integer(output, value)
        }
    }

    #[inline(always)]
    pub fn write_signed(&mut self, value: i64) -> S::Output {
        let output = self.sink.write_signed(value);
        if self.annotator.context < Context::Opaque || value < 0 {
            output
        } else {
            self.annotate_integer(output, value as u64)
        }
    }

    #[cold]
    #[inline(never)]
    fn annotate_integer(&mut self, output: S::Output, value: u64) -> S::Output {
        self.annotate(output, Subject::Integer(value.into()), self.annotator.get_integer_scope())
    }

    pub fn write_big_integer(&mut self, value: BigInteger) -> Result<S::Output> {
        Ok(match value {
            BigInteger::Positive(n) if value.fits_64_bits() => self.write_unsigned(n as u64),
            BigInteger::Negative(n) if value.fits_64_bits() => self.write_signed(n as i64),
            _ if self.sink.get_settings().native_only => {
                return Err(Error::create_not_native_error("an integer beyond 64 bits"));
            }
            BigInteger::Positive(n) => {
                let output = self.sink.write_big_integer(value);
                self.annotate(output, Subject::Integer(n), self.annotator.get_big_integer_scope())
            }
            BigInteger::Negative(_) => self.sink.write_big_integer(value),
        })
    }

    /// Counts a compound value, and applies `enter` to the annotator. Returns the outer context.
    #[inline(always)]
    fn descend(&mut self, enter: impl FnOnce(&mut Annotator)) -> Result<Context> {
        let settings = self.sink.get_settings();
        if self.depth >= settings.max_depth {
            return Err(settings.create_depth_error());
        }
        self.depth += 1;
        self.compound_count += 1;
        let outer_context = self.annotator.context;
        enter(&mut self.annotator);
        self.annotator.forget_type();
        Ok(outer_context)
    }

    /// Ends a compound value that has written `output`.
    #[inline(always)]
    fn ascend(&mut self, output: S::Output, subject: Subject, outer_context: Context) -> S::Output {
        self.depth -= 1;
        if self.annotator.context == Context::Plain {
            return output;
        }
        self.leave_context(output, subject, outer_context)
    }

    #[inline(never)]
    fn leave_context(
        &mut self,
        output: S::Output,
        subject: Subject,
        outer_context: Context,
    ) -> S::Output {
        let scope = self.annotator.get_scope();
        self.annotator.context = outer_context;
        self.annotate(output, subject, scope)
    }

    #[inline(always)]
    pub fn begin_list(
        &mut self,
        len: Option<usize>,
        is_tuple: bool,
        enter: impl FnOnce(&mut Annotator),
    ) -> Result<List<S>> {
        let outer_context = self.descend(enter)?;
        Ok(List { frame: self.sink.begin_list(len, is_tuple), len: 0, outer_context })
    }

    #[inline(always)]
    pub fn begin_map(
        &mut self,
        len: Option<usize>,
        origin: KeyOrigin,
        enter: impl FnOnce(&mut Annotator),
    ) -> Result<Map<S>> {
        let outer_context = self.descend(enter)?;
        let mut frame = self.sink.begin_map(len, origin, self.depth == 1);
        if self.annotator.context == Context::Exact {
            self.sink.annotate_order(&mut frame);
        }
        Ok(Map { frame, outer_context, is_contested: false })
    }

    #[inline(always)]
    pub fn begin_struct(&mut self, name: &str, len: usize) -> Result<Map<S>> {
        let mut is_contested = false;
        let map = self.begin_map(
            Some(len),
            KeyOrigin::Fields,
            #[inline(always)]
            |annotator| is_contested = annotator.enter_struct(name),
        )?;
        Ok(Map { is_contested, ..map })
    }

    /// Begins a map whose keys are values. `is_ordered` applies if it is a plain type.
    #[inline(always)]
    pub fn begin_keyed_map(
        &mut self,
        len: Option<usize>,
        is_ordered: bool,
        enter: impl FnOnce(&mut Annotator),
    ) -> Result<(Map<S>, Keys)> {
        let mut map = self.begin_map(len, KeyOrigin::Keys, enter)?;
        if is_ordered || self.annotator.get_scope().is_some() {
            self.sink.annotate_order(&mut map.frame);
        }
        Ok((
            map,
            Keys {
                start: self.keys.len(),
                hash_count: 0,
                compound_count: len.map(|_| self.compound_count),
            },
        ))
    }

    /// Begins the map of one entry that a variant with content is.
    #[inline(always)]
    pub fn begin_variant(&mut self, name: &'static str) -> Result<Map<S>> {
        let mut map = self.begin_map(Some(1), KeyOrigin::Variant, |_| {})?;
        let begun = match SimpleName::from_constant(name) {
            Some(name) => self.sink.begin_variant(&mut map.frame, name),
            None => self.sink.begin_entry(&mut map.frame, name),
        };
        prepend_key(name, begun)?;
        Ok(map)
    }

    #[inline(always)]
    pub fn end_variant(
        &mut self,
        map: &mut Map<S>,
        name: &'static str,
        content: Result<S::Output>,
    ) -> Result<S::Output> {
        prepend_key(name, content.and_then(|output| self.sink.end_entry(&mut map.frame, output)))?;
        map.close(self)
    }
}

#[inline(always)]
pub fn prepend_key<T>(key: &str, result: Result<T>) -> Result<T> {
    #[cold]
    #[inline(never)]
    fn prepend(key: &str, mut error: Error) -> Error {
        error.prepend_key(key);
        error
    }
    result.map_err(|error| prepend(key, error))
}

#[cold]
#[inline(never)]
fn prepend_index(index: usize, mut error: Error) -> Error {
    error.prepend_index(index);
    error
}

/// A value that can serialize itself into an encoder. `serializer` implements it for `Serialize`.
pub trait Encode<S: Sink>: Serialize {
    fn encode(&self, encoder: &mut Encoder<S>) -> Result<S::Output>;
}

impl Keys {
    /// Returns `key` as a simple name, if it is a short one.
    #[inline(always)]
    fn record_key<'a, S>(&mut self, to: &mut Encoder<S>, key: &'a str) -> Option<SimpleName<'a>> {
        let name = SimpleName::from_key(key);
        // Only an opaque type can have duplicate keys.
        if to.annotator.context >= Context::Opaque {
            match name {
                Some(name) => to.key_hashes.push_word(name.prefix),
                None => to.key_hashes.push(key.as_bytes()),
            }
            self.hash_count += 1;
        }
        name
    }
}

impl<S: Sink> List<S> {
    #[inline(always)]
    pub fn write_element<T: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        value: &T,
    ) -> Result<()> {
        let index = self.len;
        self.len += 1;
        if let Some(integer) = try_get_integer(value)
            && to.annotator.context < Context::Opaque
            && to.sink.try_write_integer_item(&mut self.frame, index, integer).is_some()
        {
            return Ok(());
        }
        if type_name::is_float::<T>() {
            to.sink.begin_float_item(&mut self.frame, index)
        } else {
            to.sink.begin_item(&mut self.frame, index)
        }
        let ended =
            value.encode(to).and_then(|output| to.sink.end_item(&mut self.frame, index, output));
        ended.map_err(|error| prepend_index(index, error))
    }

    #[inline(always)]
    pub fn close(&mut self, to: &mut Encoder<S>) -> Result<S::Output> {
        let output = to.sink.end_list(&mut self.frame, self.len)?;
        Ok(to.ascend(output, Subject::List { len: self.len }, self.outer_context))
    }
}

impl<S: Sink> Map<S> {
    /// Inlined, so that the compiler evaluates the checks on `name`.
    #[inline(always)]
    pub fn write_field<T: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        to.annotator.detect_tag::<T>();
        let Some(SimpleName { prefix, .. }) = SimpleName::from_constant(name) else {
            return self.write_escaped_field(to, name, value);
        };
        if type_name::may_be_integer::<T>() {
            self.write_integer_field(to, name, prefix, value)
        } else {
            self.write_simple_field(to, name, prefix, value)
        }
    }

    /// The slow path is a tail call, so this needs no stack frame.
    #[inline(never)]
    fn write_integer_field<T: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        text: &'static str,
        prefix: u64,
        value: &T,
    ) -> Result<()> {
        match self.try_write_integer(to, SimpleName { text, prefix }, value) {
            Some(()) => Ok(()),
            None => self.write_simple_field(to, text, prefix, value),
        }
    }

    #[inline(always)]
    fn try_write_integer<T: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        name: SimpleName,
        value: &T,
    ) -> Option<()> {
        let integer = try_get_integer(value).filter(|_| to.annotator.context != Context::Exact)?;
        to.sink.try_write_integer_field(&mut self.frame, name, integer)
    }

    /// Compiled once for each type, and not for each field. The name's parts are passed in registers.
    #[inline(never)]
    fn write_simple_field<T: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        text: &'static str,
        prefix: u64,
        value: &T,
    ) -> Result<()> {
        let begun = to.sink.begin_field(&mut self.frame, SimpleName { text, prefix });
        let output = begun.and_then(|()| value.encode(to));
        prepend_key(text, output.and_then(|output| to.sink.end_entry(&mut self.frame, output)))
    }

    #[inline(never)]
    fn write_escaped_field<T: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        name: &str,
        value: &T,
    ) -> Result<()> {
        let output = to.sink.begin_entry(&mut self.frame, name).and_then(|()| value.encode(to));
        to.sink.annotate_key(&mut self.frame, || to.annotator.get_scope().is_some());
        prepend_key(name, output.and_then(|output| to.sink.end_entry(&mut self.frame, output)))
    }

    #[inline]
    pub fn write_entry<V: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        keys: &mut Keys,
        key: &str,
        value: &V,
    ) -> Result<()> {
        let name = keys.record_key(to, key);
        if name.and_then(|name| self.try_write_integer(to, name, value)).is_some() {
            return Ok(());
        }
        let begun = self.begin_entry(to, key, name);
        prepend_key(key, begun.and_then(|()| self.write_keyed_value(to, value)))
    }

    pub fn write_key(&mut self, to: &mut Encoder<S>, keys: &mut Keys, key: &str) -> Result<()> {
        to.keys.truncate(keys.start);
        to.keys.push_str(key);
        let name = keys.record_key(to, key);
        prepend_key(key, self.begin_entry(to, key, name))
    }

    /// Writes the value of the key that `write_key` has written.
    #[inline]
    pub fn write_pending_value<V: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        keys: &mut Keys,
        value: &V,
    ) -> Result<()> {
        let key = keys.start..to.keys.len();
        self.write_keyed_value(to, value).or_else(|error| prepend_key(&to.keys[key], Err(error)))
    }

    #[inline(always)]
    fn begin_entry(
        &mut self,
        to: &mut Encoder<S>,
        key: &str,
        name: Option<SimpleName>,
    ) -> Result<()> {
        #[inline(never)]
        fn begin_entry_slow<S: Sink>(sink: &mut S, frame: &mut S::Map, key: &str) -> Result<()> {
            sink.begin_entry(frame, key)
        }
        match name {
            Some(name) => to.sink.begin_field(&mut self.frame, name),
            None => begin_entry_slow(&mut to.sink, &mut self.frame, key),
        }
    }

    #[inline(always)]
    fn write_keyed_value<V: Encode<S> + ?Sized>(
        &mut self,
        to: &mut Encoder<S>,
        value: &V,
    ) -> Result<()> {
        to.newtype_content = None;
        let output = value.encode(to)?;
        self.is_contested |= to.annotator.is_catch_all::<V>();
        to.sink.annotate_key(&mut self.frame, || {
            to.annotator.is_key_ambiguous::<V>(to.newtype_content)
        });
        to.sink.end_entry(&mut self.frame, output)
    }

    #[inline(always)]
    pub fn close(&mut self, to: &mut Encoder<S>) -> Result<S::Output> {
        let output = to.sink.end_map(&mut self.frame)?;
        if self.is_contested {
            to.annotator.context = Context::Exact;
        }
        Ok(to.ascend(output, Subject::Map, self.outer_context))
    }

    #[inline]
    pub fn close_keyed(&mut self, to: &mut Encoder<S>, keys: &Keys) -> Result<S::Output> {
        // A map's visitor receives each duplicate scalar. Compound values would be merged.
        let is_map_of_scalars = keys.compound_count == Some(to.compound_count);
        if !is_map_of_scalars && to.key_hashes.has_duplicates(keys.hash_count) {
            return Err(Error::data(
                "this map has a duplicate key, whose entries would not read back separately",
            ));
        }
        to.key_hashes.pop(keys.hash_count);
        to.keys.truncate(keys.start);
        self.close(to)
    }
}
