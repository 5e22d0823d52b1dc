//! The error of a function that has several versions of a file as input.

use std::fmt::{self, Display};

use crate::Error;

/// One version of a file in a diff or a merge.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Version {
    /// The first argument of a diff.
    Old,
    /// The second argument of a diff.
    New,
    /// The first argument of a merge.
    Ours,
    /// The second argument of a merge: the common ancestor.
    Base,
    /// The third argument of a merge.
    Theirs,
    /// The result of a merge, if it has an error that neither ours nor theirs has.
    Merged,
}

/// An [`Error`], with the version of the file that it is in.
#[derive(Debug)]
pub struct InputError {
    /// The version that is invalid.
    pub version: Version,
    /// The cause, with its position in that version.
    pub error: Error,
}

impl Version {
    /// Attributes the error of `result` to this version.
    pub(crate) fn attribute<T>(self, result: crate::Result<T>) -> Result<T, InputError> {
        result.map_err(|error| InputError { version: self, error })
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let version = format!("{:?}", self.version).to_lowercase();
        write!(f, "in the version `{version}`: {}", self.error)
    }
}

impl std::error::Error for InputError {}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        error.error
    }
}
