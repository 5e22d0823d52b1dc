//! The files in a directory that the command recognizes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Result};
use crate::format::{self, Format};

pub enum Entry {
    File(PathBuf),
    /// An entry that may be or contain a known kind of file, and why it is not read.
    Skipped(PathBuf, &'static str),
    Unreadable(walkdir::Error),
}

/// Returns the files under `root` that have a known format, other than JSON, in name order.
pub fn list_known_files(root: &Path, excluded: &[Glob]) -> Result<Vec<PathBuf>> {
    let paths = list_entries(root, excluded)?.into_iter().filter_map(|entry| match entry {
        Entry::File(path) => Some(Ok(path)),
        Entry::Skipped(..) => None,
        Entry::Unreadable(error) => Some(Err(Failure::data(error))),
    });
    paths.collect()
}

/// Walks `root`, except for hidden directories and the matches of `excluded`.
pub fn list_entries(root: &Path, excluded: &[Glob]) -> Result<Vec<Entry>> {
    let excluded = GlobSet::new(excluded).map_err(Failure::usage)?;
    let is_included = |entry: &DirEntry| {
        let (path, name) = (entry.path(), Path::new(entry.file_name()));
        let relative = path.strip_prefix(root).unwrap_or(path);
        // macOS stores the metadata of `NAME` as `._NAME` on other file systems.
        let is_hidden = match name.as_os_str().as_encoded_bytes() {
            [b'.', b'_', ..] => true,
            [b'.', ..] => path.is_dir(),
            _ => false,
        };
        !is_hidden && ![name, relative, path].iter().any(|path| excluded.is_match(path))
    };
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(is_included).filter_map(|entry| match entry {
        Ok(entry) => classify_entry(entry),
        Err(error) => Some(Entry::Unreadable(error)),
    });
    Ok(entries.collect())
}

fn classify_entry(entry: DirEntry) -> Option<Entry> {
    let (is_link, path) = (entry.path_is_symlink(), entry.into_path());
    let format = Format::from_path(&path);
    let reason = match path.metadata() {
        Ok(target) if target.is_dir() => is_link.then_some("it is a link to a directory")?,
        // JSON files belong to editors and other tools.
        _ if format == Some(Format::Json) => return None,
        Err(_) if is_link => "it is a dangling link",
        _ if format::has_legacy_extension(&path) => format::LEGACY_FORMAT,
        Ok(target) if !target.is_file() => format.map(|_| "it is not a regular file")?,
        _ => return format.or_else(|| read_signature(&path)).map(|_| Entry::File(path)),
    };
    Some(Entry::Skipped(path, reason))
}

fn read_signature(path: &Path) -> Option<Format> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(16).read_to_end(&mut start).ok()?;
    Format::from_signature(&start)
}
