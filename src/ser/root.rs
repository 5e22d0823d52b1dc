//! A whole document, written to bytes or to a writer.

use std::fmt;
use std::io::Write;

use serde::Serialize;

use super::encoder::{Encode, Encoder};
use super::serializer::{EncoderOwner, ValueSerializer, forward_to_serializer};
use super::sink::Format;
use crate::Result;
use crate::settings::Settings;

pub fn to_vec<F: Format, T: Serialize + ?Sized>(value: &T, settings: Settings) -> Result<Vec<u8>> {
    let mut encoder = Encoder::new(F::new(settings));
    let root = value.encode(&mut encoder)?;
    finish(&mut encoder.sink, root)
}

fn finish<F: Format>(sink: &mut F, root: F::Output) -> Result<Vec<u8>> {
    let bytes = sink.finish(root)?;
    // Anything longer could not be read back.
    sink.get_settings().check_size(bytes.len())?;
    Ok(bytes)
}

/// Writes each value as one document, in one call to the writer once the value is complete.
pub struct Serializer<W, F> {
    writer: W,
    settings: Settings,
    /// The document in progress.
    encoder: Option<Encoder<F>>,
}

impl<W: Write, F: Format> Serializer<W, F> {
    /// A serializer with the default options.
    pub fn new(writer: W) -> Self {
        Self::with_settings(writer, Settings::default())
    }

    /// The same as [`new`](Self::new): each format has one layout.
    pub fn pretty(writer: W) -> Self {
        Self::new(writer)
    }

    pub(crate) fn with_settings(writer: W, settings: Settings) -> Self {
        let encoder = None;
        Self { writer, settings, encoder }
    }

    /// Discards the state of an earlier value.
    fn begin_document(&mut self) -> &mut Self {
        self.encoder = None;
        self
    }

    /// Gives the writer back.
    pub fn into_inner(self) -> W {
        self.writer
    }
}

impl<W: Write, F: Format> EncoderOwner for &mut Serializer<W, F> {
    type Sink = F;
    type Ok = ();

    fn get_encoder(&mut self) -> &mut Encoder<F> {
        self.encoder.get_or_insert_with(|| Encoder::new(F::new(self.settings)))
    }

    fn finish(mut self, root: F::Output) -> Result<()> {
        let bytes = finish(&mut self.get_encoder().sink, root)?;
        Ok(self.writer.write_all(&bytes)?)
    }
}

impl<W: Write, F: Format> serde::Serializer for &mut Serializer<W, F> {
    forward_to_serializer!(Self);
}

impl<W: fmt::Debug, F> fmt::Debug for Serializer<W, F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Serializer").field("writer", &self.writer).finish_non_exhaustive()
    }
}
