//! Three serde data formats, each called exactly as serde_json is.
//!
//! | Module | Format | Programs |
//! |---|---|---|
//! | [`pgex`] | PGE-X: levels, worlds and saves | Moondust, SMBX2, TheXTech |
//! | [`lax`] | indented attributes | Laidout, and others on Laxkit |
//! | [`veado`] | binary properties | veadotube |
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use triform::{lax, pgex, veado};
//!
//! #[derive(Serialize, Deserialize, Debug, PartialEq)]
//! struct Scene { light: Light }
//! #[derive(Serialize, Deserialize, Debug, PartialEq)]
//! struct Light { name: String, power: u8 }
//!
//! let scene = Scene { light: Light { name: "sun".into(), power: 3 } };
//! assert_eq!(pgex::to_string(&scene)?, "light\nname:\"sun\";power:3;\nlight_END\n");
//! assert_eq!(lax::to_string(&scene)?, "light\n  name sun\n  power 3\n");
//! assert_eq!(veado::from_bytes::<Scene>(&veado::to_bytes(&scene)?)?, scene);
//!
//! let error = lax::from_str::<Scene>("light\n  name sun\n  power high\n").unwrap_err();
//! assert_eq!(
//!     error.to_string(),
//!     "invalid value `high`, expected u8, at light.power, line 3 column 9"
//! );
//! # Ok::<(), triform::Error>(())
//! ```
//!
//! All three share one [`Error`] and one [`Value`], and keep four rules:
//!
//! 1. A data type that the format has is written in the format's native syntax.
//! 2. A type that round-trips through serde_json round-trips here, with no new attribute.
//! 3. What is written reads back equal, or the write fails. What cannot be read is an error with
//!    its position and path.
//! 4. Your type directs deserialization, and accepts every representation that real files use.
//!
//! To change a file and keep every other byte of it, see [`document`]. [`edit`] does so with no
//! type, by [`Path`] or [`Pattern`].
//!
//! The [`manual`] lists every page, including those on [limits and errors](manual::limits) and on
//! [performance](manual::performance).
//!
//! | Feature | Adds |
//! |---|---|
//! | `definitions` (default) | Lax's definitions, dates and included files |
//! | `moondust` | models of Moondust's files, as `pgex::moondust` |
//! | `cli` | the [`triform` command](manual::command) |
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod api;
pub mod de;
pub mod diff;
pub mod document;
pub mod edit;
pub mod error;
mod key_hashes;
pub mod lax;
#[cfg(any(doc, doctest))]
#[cfg_attr(docsrs, doc(auto_cfg(hide(doc, doctest))))]
pub mod manual;
mod name;
mod path;
pub mod pgex;
mod scalar;
pub mod ser;
mod settings;
mod text;
mod type_name;
pub mod validation;
pub mod value;
pub mod veado;
mod with;

pub use error::{Error, Result};
pub use path::{Path, Pattern};
pub use value::{Map, Number, Value, from_value, map, to_value};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
