//! The formats, and how a file's format is detected.

use std::path::Path;

use clap::ValueEnum;
use triform::pgex::moondust::Kind;

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
pub enum Format {
    Json,
    Pgex,
    Lax,
    Veado,
}

impl Format {
    pub fn from_path(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?.to_ascii_lowercase();
        Some(match extension.as_str() {
            "json" => Self::Json,
            "lax" | "laidout" | "att" => Self::Lax,
            "veado" | "veadoscene" => Self::Veado,
            "pgex" => Self::Pgex,
            other => Kind::from_extension(other).map(|_| Self::Pgex)?,
        })
    }

    pub fn from_signature(bytes: &[u8]) -> Option<Self> {
        if is_container(bytes) {
            return Some(Self::Veado);
        }
        strip_bom(bytes).starts_with(b"#Laidout").then_some(Self::Lax)
    }
}

pub const LEGACY_FORMAT: &str = "this is an SMBX 1.3 or SMBX-38A file, which is not supported";

pub fn has_extension(path: &Path, expected: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
}

pub fn has_legacy_extension(path: &Path) -> bool {
    has_extension(path, "lvl") || has_extension(path, "wld")
}

pub fn is_container(bytes: &[u8]) -> bool {
    bytes.starts_with(triform::veado::Container::SIGNATURE)
}

pub fn strip_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
