//! Resolves the level and music files that a level or a world map names, as TheXTech does.

use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::error::create_excerpt;
use crate::pgex::moondust::Kind;
use crate::validation::{Diagnostic, Report, Validator};

/// The directory of an episode, for checking the file names in its levels and world maps.
///
/// It caches the directory listings that it reads.
///
/// ```
/// use triform::pgex::moondust::{Episode, Kind};
/// use triform::validation::Validator;
///
/// let level = b"DOORS\nIX:0;IY:0;LF:\"missing.lvlx\";\nDOORS_END\n";
/// let warnings = Episode::new("src").validator(Kind::Level).validate(level);
/// assert_eq!(warnings[0].message(), "the level `missing.lvlx` does not exist");
/// ```
#[derive(Debug)]
pub struct Episode {
    directory: PathBuf,
    listings: RefCell<HashMap<PathBuf, Listing>>,
}

/// The entries of a directory, grouped by their name in lower case without its extension.
type Listing = HashMap<String, Vec<String>>;

/// How closely a file on disk matches a name, from best to worst.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Match {
    Exact,
    OtherCase,
    OtherExtension,
}

struct EpisodeValidator<'a>(&'a Episode, Kind);

impl Validator for EpisodeValidator<'_> {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        super::check_file(self.1, file, Some(self.0), report);
    }
}

const LEVEL_EXTENSIONS: [&str; 2] = [".lvlx", ".lvl"];

fn get_listing_key(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

fn is_level_name(name: &str) -> bool {
    LEVEL_EXTENSIONS.iter().any(|extension| name.to_ascii_lowercase().ends_with(extension))
}

impl Episode {
    /// Creates an episode whose file names are relative to `directory`, the directory of the files
    /// to validate.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into(), listings: RefCell::default() }
    }

    /// The directory that was passed to [`new`](Self::new).
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Returns a validator that reports what `kind` reports, and also warns about missing files.
    pub fn validator(&self, kind: Kind) -> impl Validator {
        EpisodeValidator(self, kind)
    }

    pub(super) fn check_level(&self, name: &str, span: Range<usize>) -> Option<Diagnostic> {
        // The engine appends an extension to a name that has none of these.
        let suffixes: &[_] = if is_level_name(name) { &[""] } else { &[".lvlx", ".lvl", ""] };
        let paths = suffixes.iter().map(|suffix| format!("{name}{suffix}"));
        let best = paths.filter_map(|path| self.find_file(&path, is_level_name)).min();
        create_warning("level", name, best, span)
    }

    pub(super) fn check_music(&self, name: &str, span: Range<usize>) -> Option<Diagnostic> {
        // The mixer's arguments, such as a track number, follow a `|`.
        let path = name.split('|').next().filter(|path| !path.is_empty())?;
        let is_candidate = |name: &str| name.contains('.') && !is_level_name(name);
        create_warning("music file", path, self.find_file(path, is_candidate), span)
    }

    /// Returns the closest match for `path` with its actual path. A file with another extension
    /// matches only if `is_candidate` accepts its name.
    fn find_file(&self, path: &str, is_candidate: fn(&str) -> bool) -> Option<(Match, String)> {
        let (mut worst, mut actual) = (Match::Exact, Vec::new());
        let mut directory = self.directory.clone();
        let mut components = path.split(['/', '\\']).filter(|name| !name.is_empty()).peekable();
        while let Some(component) = components.next() {
            let is_last = components.peek().is_none();
            let (quality, name) = match component {
                "." | ".." => (Match::Exact, component.into()),
                _ => {
                    self.find_entry(&directory, component, |name| is_last && is_candidate(name))?
                }
            };
            worst = worst.max(quality);
            directory.push(&name);
            actual.push(name);
        }
        directory.is_file().then(|| (worst, actual.join("/")))
    }

    fn find_entry(
        &self,
        directory: &Path,
        expected: &str,
        is_candidate: impl Fn(&str) -> bool,
    ) -> Option<(Match, String)> {
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(directory.into()).or_insert_with(|| list_directory(directory));
        let matches = listing.get(&get_listing_key(expected))?.iter().filter_map(|name| {
            let quality = match name {
                _ if name == expected => Match::Exact,
                _ if name.to_lowercase() == expected.to_lowercase() => Match::OtherCase,
                _ => is_candidate(name).then_some(Match::OtherExtension)?,
            };
            Some((quality, name.clone()))
        });
        matches.min()
    }
}

fn list_directory(directory: &Path) -> Listing {
    let mut listing = Listing::default();
    // The parent of a bare file name is the empty path, which cannot be opened.
    for entry in Path::new(".").join(directory).read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        listing.entry(get_listing_key(&name)).or_default().push(name);
    }
    listing
}

fn create_warning(
    noun: &str,
    name: &str,
    best: Option<(Match, String)>,
    span: Range<usize>,
) -> Option<Diagnostic> {
    let rename = |actual: &str| format!("write `{}`, or rename the file", create_excerpt(actual));
    let (cause, help) = match best {
        Some((Match::Exact, _)) => return None,
        Some((Match::OtherCase, actual)) => {
            ("exists only in another letter case, which fails on Linux", rename(&actual))
        }
        Some((Match::OtherExtension, actual)) => {
            ("exists only with another extension", rename(&actual))
        }
        None => ("does not exist", "add the file to the episode, or correct the name".into()),
    };
    let message = format_args!("the {noun} `{}` {cause}", create_excerpt(name));
    Some(Diagnostic::warning(span, message).with_help(help))
}
