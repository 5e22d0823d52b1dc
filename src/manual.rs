//! The manual. The pages that document no module of their own are the modules below.
//!
//! | Page | Contents |
//! |---|---|
//! | [PGE-X](crate::pgex), [Lax](crate::lax), [veado](crate::veado) | each Rust data type with its bytes |
//! | [Editing](crate::document) | `Document` and `update` |
#![cfg_attr(feature = "moondust", doc = "| [Moondust files](crate::pgex::moondust) | the models |")]
//! | [Validation](crate::validation) | whether the original program reads a file correctly |
//! | [Diff, merge and git](crate::diff) | `diff` and `merge`, and git's configuration for them |

// A page links to another by a reference, which it defines as the file name. Markdown uses the first
// definition of a reference, so those here take precedence on docs.rs.

/// [containers.md#json]: crate::manual::containers#json
/// [editing.md#flags]: crate::document#flags
/// [editing.md#paths]: crate::document#paths
/// [git.md#diff]: mod@crate::diff#diff
/// [git.md#merge]: mod@crate::diff#merge
/// [validation.md]: crate::validation
#[cfg_attr(
    feature = "moondust",
    doc = "[moondust.md]: crate::pgex::moondust",
    doc = "[moondust.md#repair]: crate::pgex::moondust#repair",
    doc = "[moondust.md#values-without-a-rust-type]: crate::pgex::moondust#values-without-a-rust-type"
)]
///
#[doc = include_str!("../docs/command.md")]
pub mod command {}

/// [editing.md]: crate::document
///
#[doc = include_str!("../docs/containers.md")]
pub mod containers {}

#[cfg(feature = "definitions")]
#[doc = include_str!("../docs/lax-definitions.md")]
pub mod lax_definitions {}

/// [pgex.md#with-no-type]: crate::pgex#with-no-type
///
#[doc = include_str!("../docs/limits.md")]
pub mod limits {}

#[doc = include_str!("../docs/performance.md")]
pub mod performance {}

/// [performance.md]: crate::manual::performance
///
#[doc = include_str!("../docs/source.md")]
pub mod source {}
