//! The size of a sound dictionary, found before any of its keys is copied.

use serde::de::IgnoredAny;

use super::Options;
use super::read::Keys;
use crate::{Error, Result};

pub struct Extent {
    pub len: usize,
    /// What the whole keys add up to.
    pub key_bytes: usize,
}

impl Extent {
    /// Checks the dictionary that `bytes` start with.
    pub fn of(bytes: &[u8], options: &Options) -> Result<Self> {
        let (IgnoredAny, _) = options.take_from_bytes(bytes).map_err(|e| with_key(e, bytes))?;
        let (mut keys, mut key_bytes) = (Keys::new(0), 0usize);
        while keys.next(bytes)?.is_some() {
            key_bytes = key_bytes.saturating_add(keys.key.len());
        }
        Ok(Self { len: keys.offset, key_bytes })
    }
}

/// Names the key of a faulty value, which the reader does not know while it skips.
fn with_key(mut error: Error, bytes: &[u8]) -> Error {
    let mut keys = Keys::new(0);
    while let Ok(Some(entry)) = keys.next(bytes) {
        if error.is_syntax() && entry.value.start == error.offset() {
            error.prepend_key(&String::from_utf8_lossy(&keys.key));
        }
    }
    error
}
