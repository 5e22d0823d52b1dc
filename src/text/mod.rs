//! Scanners, numbers and escapes, which the grammars share.

pub mod escape;
pub mod hex;
pub mod input;
pub mod number;
pub mod output;
pub mod scan;
pub mod tail;
