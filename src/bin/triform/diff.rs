//! `triform diff`, also as git's external diff.

use std::path::{Path, PathBuf};

use triform::diff::{Diff, InputError};
use triform::pgex::moondust::Kind;
use triform::{pgex, veado};

use crate::failure::{self, Failure, Result, Status, escape_controls};
use crate::format::Format;
use crate::input::Input;
use crate::versions::{locate_error, open_versions, report_error, select_kind};
use crate::{args, output};

/// The file name that git passes for the missing version of an added or a deleted file.
const NO_FILE: &str = "/dev/null";

pub fn run(args: &args::Diff) -> Result {
    let is_run_by_git = std::env::var_os("GIT_DIFF_PATH_TOTAL").is_some();
    // See `GIT_EXTERNAL_DIFF` in git's manual. Git aborts unless the exit status is 0.
    let result = match &args.files[..] {
        [old, new] => match compare_files(args, old, new) {
            Ok(diff) if !diff.is_empty() => return Err(Failure::reported(Status::InvalidData)),
            result => result.map(drop),
        },
        [path] if is_run_by_git => print_line(&format!("unmerged {}", path.display())),
        [path, old, _, _, new, _, _] => compare_for_git(args, [path, path], [old, new]),
        [old_path, old, _, _, new, _, _, new_path, _] => {
            compare_for_git(args, [old_path, new_path], [old, new])
        }
        _ => Err(Failure::usage("expected two files, or the arguments of git's external diff")),
    };
    result.map_err(report_error)
}

/// Compares two versions of a file that has the format and the model of `input`.
pub fn compare(input: &Input, old: &[u8], new: &[u8]) -> triform::Result<Diff> {
    Ok(compare_as(input, select_kind([input]), old, new)?)
}

fn compare_as(
    input: &Input,
    kind: Option<Kind>,
    old: &[u8],
    new: &[u8],
) -> std::result::Result<Diff, InputError> {
    match (input.format, kind) {
        (_, Some(kind)) => kind.diff(old, new),
        (Format::Pgex, _) => pgex::diff(old, new),
        (Format::Lax, _) => input.lax.diff(old, new),
        (Format::Veado, _) => veado::diff(old, new),
        (Format::Json, _) => Ok(Diff::from_lines(old, new)),
    }
}

fn compare_inputs(old: &Input, new: &Input) -> Result<Diff> {
    let diff = compare_as(new, select_kind([old, new]), &old.bytes, &new.bytes);
    diff.map_err(|error| locate_error(&[old, new], error))
}

fn compare_files(args: &args::Diff, old: &Path, new: &Path) -> Result<Diff> {
    let inputs = open_versions(&[old, new], &args.read_options, None)?;
    if inputs[0].format == Format::Json {
        return Err(
            Failure::usage("`diff` does not compare JSON").with_help("convert both files first")
        );
    }
    let diff = compare_inputs(&inputs[0], &inputs[1])?;
    print_diff(args, &diff).map(|()| diff)
}

/// `paths` are the names in the repository, and `files` have the contents.
fn compare_for_git(args: &args::Diff, paths: [&PathBuf; 2], files: [&PathBuf; 2]) -> Result {
    let [old, new] = files.map(|file| open_for_git(args, paths[1], file));
    let (mut old, mut new) = (old?, new?);
    let format = Format::from_signature(&new.bytes).or(Format::from_signature(&old.bytes));
    if let Some(format) = format.filter(|_| args.read_options.from.is_none()) {
        (old.format, new.format) = (format, format);
    }
    [old.name, new.name] = [("a", 0), ("b", 1)].map(|(prefix, index)| match files[index] {
        file if file == Path::new(NO_FILE) => NO_FILE.into(),
        _ => format!("{prefix}/{}", paths[index].display()),
    });
    let header = format!("diff {} {}", old.name, new.name);
    let diff = match compare_inputs(&old, &new) {
        Ok(diff) if diff.is_empty() && paths[0] == paths[1] => return Ok(()),
        Ok(diff) => diff,
        Err(failure) if new.format == Format::Veado => {
            print_line(&header)?;
            return print_line(&format!("the bytes differ, and a version is corrupt: {failure}"));
        }
        Err(failure) => {
            failure::warn(&format!("comparing {} by line: {failure}", paths[1].display()));
            Diff::from_lines(&old.bytes, &new.bytes)
        }
    };
    print_line(&header)?;
    print_diff(args, &diff)
}

/// Opens `file`, which is a version of `path`.
fn open_for_git(args: &args::Diff, path: &Path, file: &Path) -> Result<Input> {
    let mut read_options = args.read_options.clone();
    read_options.from = read_options.from.or(Format::from_path(path)).or(Some(Format::Pgex));
    let is_null_device = cfg!(windows) && file == Path::new(NO_FILE);
    Input::open(if is_null_device { Path::new("NUL") } else { file }, &read_options)
}

fn print_line(line: &str) -> Result {
    output::print((escape_controls(line) + "\n").as_bytes())
}

fn print_diff(args: &args::Diff, diff: &Diff) -> Result {
    output::print(if args.all { format!("{diff:#}") } else { diff.to_string() }.as_bytes())
}
