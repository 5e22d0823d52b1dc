//! Detects what a map cannot represent: a duplicate key, or the order of interleaved keys.

use std::borrow::Cow;

use foldhash::HashSet;

use crate::Error;
use crate::error::create_excerpt;

/// The names of one parent's children so far.
#[derive(Default)]
pub struct NameOrder<'a> {
    previous: Option<Cow<'a, str>>,
    /// The names before the current run of `previous`.
    earlier: HashSet<Cow<'a, str>>,
}

impl<'a> NameOrder<'a> {
    /// Adds the next `name`, and fails if it occurred before with another name in between.
    pub fn push(&mut self, name: Cow<'a, str>, offset: usize) -> Result<(), Error> {
        if let Some(previous) = self.previous.take().filter(|previous| *previous != name) {
            if self.earlier.contains(&name) {
                let [name, previous] = [&name, &previous].map(|name| create_excerpt(name));
                let message = format_args!(
                    "`{name}` comes again after `{previous}`, and that order would be lost"
                );
                return Err(Error::data(message).with_offset(offset));
            }
            self.earlier.insert(previous);
        }
        self.previous = Some(name);
        Ok(())
    }
}

pub fn create_duplicate_error(name: &str, offset: usize) -> Error {
    let name = create_excerpt(name);
    Error::data(format_args!("`{name}` is repeated, so one of its values would be lost"))
        .with_offset(offset)
}
