//! Several versions of one file, as `diff` and `merge` read them.

use std::path::Path;

use triform::diff::{InputError, Version};
use triform::pgex::moondust::Kind;

use crate::args::ReadOptions;
use crate::failure::{Failure, Result, Status};
use crate::format::Format;
use crate::input::Input;

/// Opens files of one format, which the name of any of them or else `default_format` determines.
/// Without either, the signature of the first one does.
pub fn open_versions(
    paths: &[&Path],
    read_options: &ReadOptions,
    default_format: Option<Format>,
) -> Result<Vec<Input>> {
    let mut named = paths.iter().filter_map(|path| Some((path, Format::from_path(path)?)));
    let first = named.next();
    if read_options.from.is_none()
        && let Some((first, format)) = first
        && let Some((other, _)) = named.find(|named| named.1 != format)
    {
        let [first, other] = [first, other].map(|path| path.display());
        return Err(Failure::usage(format_args!("{first} and {other} have different formats")));
    }
    let mut read_options = read_options.clone();
    read_options.from = read_options.from.or(first.map(|named| named.1)).or(default_format);
    let open = |path: &&Path| {
        Input::open(path, &read_options).inspect(|input| read_options.from = Some(input.format))
    };
    paths.iter().map(open).collect()
}

/// Returns the kind of the longest version that has one, since that has the most sections.
pub fn select_kind<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Option<Kind> {
    let kinds = inputs.into_iter().filter_map(|input| Some((input.bytes.len(), input.model?.kind)));
    kinds.max_by_key(|kind| kind.0).map(|kind| kind.1)
}

/// Locates `error` in its version. `inputs` are old and new, or ours, base and theirs.
pub fn locate_error(inputs: &[&Input], InputError { version, error }: InputError) -> Failure {
    let index = match version {
        Version::Old | Version::Ours => 0,
        Version::New | Version::Base => 1,
        Version::Theirs => 2,
        Version::Merged => return inputs[0].create_failure(error),
    };
    inputs[index].convert_error(error)
}

/// Prints `failure` and gives it the exit status 2, since 1 means a difference or a conflict.
pub fn report_error(failure: Failure) -> Failure {
    failure.report();
    Failure::reported(Status::Usage)
}
