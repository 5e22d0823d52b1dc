//! Detects a wrong interpretation after a root that cannot be retried has been read.
//!
//! An untagged enum tries its variants after the deserializer has returned. At the root there is no
//! enclosing call, so only `Deserializer::end` can report that a variant was rejected for it.

use std::cell::Cell;

use crate::de::kind::{KindSet, ValueKind};
use crate::{Error, Result};

/// For each literal kind, a set of other kinds.
type KindTable = [KindSet; ValueKind::ALL.len()];

thread_local! {
    /// The kinds that visitors have expected since the last such read, by the kind they found.
    static EXPECTED: Cell<KindTable> = Cell::default();
}

/// Records a type mismatch that a visitor constructs outside any read.
pub fn record_mismatch(found: ValueKind, mentioned: KindSet) {
    let mut expected = EXPECTED.get();
    expected[found as usize] = expected[found as usize].union(mentioned);
    EXPECTED.set(expected);
}

/// The other interpretations of the ambiguous values inside a root that has been read.
#[derive(Default)]
pub struct Unresolved(KindTable);

impl Unresolved {
    pub(super) fn new(alternatives: KindTable) -> Self {
        EXPECTED.take();
        Self(alternatives)
    }

    /// Fails if a visitor has expected one of them since the read.
    pub fn check(self) -> Result<()> {
        let is_expected = |(alternatives, expected): (KindSet, KindSet)| {
            alternatives.iter().any(|kind| expected.contains(kind))
        };
        if self.0 != KindTable::default()
            && self.0.into_iter().zip(EXPECTED.take()).any(is_expected)
        {
            return Err(create_root_error());
        }
        Ok(())
    }
}

#[cold]
pub fn create_root_error() -> Error {
    Error::data(
        "a value inside `flatten`, `tag` or `untagged` is ambiguous and must be read again, which a \
         bare `Deserializer` cannot do here: use a `from_*` function",
    )
}
