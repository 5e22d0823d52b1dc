#![doc = include_str!("../../docs/git.md")]

pub(crate) mod conflicts;
mod error;
pub(crate) mod hash;
pub(crate) mod lines;
pub(crate) mod matching;
mod merged;
pub(crate) mod plan;
mod report;
pub(crate) mod sequence;

pub use error::{InputError, Version};
pub use merged::Merged;
pub(crate) use merged::Output;
pub use report::Diff;
pub(crate) use report::{Subject, describe_change, escape_controls, quote};
