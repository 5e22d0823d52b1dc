//! `triform check`.

mod directory;
mod reporter;

use std::path::{Path, PathBuf};

pub use directory::list_known_files;
use triform::pgex::moondust::Episode;
use triform::validation::Validator;

use self::directory::Entry;
use self::reporter::Reporter;
use crate::args::{Check, ReadOptions};
use crate::failure::{Message, Result};
use crate::input::Input;

pub fn run(args: &Check) -> Result {
    let mut reporter = Reporter::new(args);
    for path in &args.paths {
        if path.is_dir() {
            check_directory(path, args, &mut reporter)?;
        } else {
            reporter.add_file(check_file(path, &args.read_options, None));
        }
    }
    reporter.finish()
}

fn check_file(
    path: &Path,
    read_options: &ReadOptions,
    episode: Option<&Episode>,
) -> Result<Vec<Message>> {
    let input = Input::open(path, read_options)?;
    let diagnostics = match episode.zip(input.model) {
        Some((episode, model)) => episode.validator(model.kind).validate(&input.bytes),
        None => input.validate()?,
    };
    Ok(input.describe_all(&diagnostics, &input.bytes))
}

fn check_directory(root: &Path, args: &Check, reporter: &mut Reporter) -> Result {
    // The format of each file in a directory is determined by its name or signature.
    let mut read_options = args.read_options.clone();
    read_options.from = None;
    let entries = directory::list_entries(root, &args.exclusions.globs)?;
    if entries.is_empty() {
        let text = format!("{} has no file of a known kind", root.display());
        reporter.add_message(&Message::warning(text));
    }
    let mut episode = Episode::new(PathBuf::new());
    for (index, entry) in entries.iter().enumerate() {
        reporter.show_progress(index, entries.len());
        match entry {
            Entry::File(path) => {
                let parent = path.parent().unwrap_or(root);
                if episode.directory() != parent {
                    episode = Episode::new(parent);
                }
                match check_file(path, &read_options, Some(&episode)) {
                    Err(failure) if failure.is_unsupported() => reporter.add_skipped(path, failure),
                    result => reporter.add_file(result),
                }
            }
            Entry::Skipped(path, reason) => reporter.add_skipped(path, reason),
            Entry::Unreadable(error) => {
                reporter.add_file(Err(crate::failure::Failure::data(error)))
            }
        }
    }
    Ok(())
}
