//! Real files, against what the original programs read from them.

#[path = "../support/mod.rs"]
mod support;

mod laidout;
mod lax;
mod pgex;
