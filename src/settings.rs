//! The options that every format has, and the limits that they set.

use std::io::Read;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub max_depth: usize,
    pub max_bytes: usize,
    pub native_only: bool,
    pub annotations: Annotations,
    /// Whether Lax definitions are enabled, which changes what the writer must quote.
    pub definitions: bool,
    /// The initial capacity of a text writer's output.
    pub output_capacity: usize,
}

/// Which ambiguous values are written with a type annotation.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Annotations {
    Never,
    /// Those of a type that may be read through `deserialize_any`.
    WhereNeeded,
    Always,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_depth: 128,
            max_bytes: 1 << 30,
            native_only: false,
            annotations: Annotations::WhereNeeded,
            definitions: false,
            output_capacity: 256,
        }
    }
}

impl Settings {
    #[cold]
    pub fn create_depth_error(&self) -> Error {
        Error::limit(format_args!(
            "nested deeper than the limit of {} (`max_depth`)",
            self.max_depth
        ))
    }

    #[cold]
    fn create_size_error(&self) -> Error {
        Error::limit(format_args!(
            "longer than the limit of {} bytes (`max_bytes`)",
            self.max_bytes
        ))
    }

    #[inline]
    pub fn check_size(&self, bytes: usize) -> Result<()> {
        if bytes > self.max_bytes {
            return Err(self.create_size_error());
        }
        Ok(())
    }

    /// Reads `reader` to its end, and allocates at most one byte more than `max_bytes`.
    pub fn read_to_end(&self, reader: &mut dyn Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let allowed = (self.max_bytes - bytes.len()).saturating_add(1);
            let chunk_len = bytes.len().max(1000).min(allowed);
            bytes.reserve_exact(chunk_len);
            let read = reader.take(chunk_len as u64).read_to_end(&mut bytes)?;
            self.check_size(bytes.len())?;
            if read < chunk_len {
                return Ok(bytes);
            }
        }
    }
}

/// The number of bytes that an input may expand into, through reused key prefixes or references.
#[derive(Clone, Copy, Debug)]
pub struct ExpansionBudget {
    remaining_bytes: usize,
}

impl ExpansionBudget {
    const FACTOR: usize = 64;
    const MIN_BYTES: usize = 16 << 20;

    pub fn from_input_len(input_bytes: usize) -> Self {
        let remaining_bytes = input_bytes.saturating_mul(Self::FACTOR).max(Self::MIN_BYTES);
        Self { remaining_bytes }
    }

    pub fn consume_bytes(&mut self, bytes: usize) -> Result<()> {
        self.remaining_bytes = self.remaining_bytes.checked_sub(bytes).ok_or_else(|| {
            Error::limit(format_args!(
                "the input expands past the limit of {} times its size, or {} MiB if that is more",
                Self::FACTOR,
                Self::MIN_BYTES >> 20
            ))
        })?;
        Ok(())
    }
}
