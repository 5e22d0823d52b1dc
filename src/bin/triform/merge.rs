//! `triform merge`, also as git's merge driver.

use triform::pgex;

use crate::args::Merge;
use crate::failure::{Failure, Result};
use crate::format::Format;
use crate::output;
use crate::versions::{locate_error, open_versions, report_error, select_kind};

pub fn run(args: &Merge) -> Result {
    match write_merged_file(args).map_err(report_error)? {
        0 => Ok(()),
        1 => Err(Failure::data("1 conflict is marked in the result")),
        count => Err(Failure::data(format_args!("{count} conflicts are marked in the result"))),
    }
}

/// Returns the number of conflicts.
fn write_merged_file(args: &Merge) -> Result<usize> {
    // Git's temporary files have no extension.
    let inputs = open_versions(
        &[&args.ours, &args.base, &args.theirs],
        &args.read_options,
        Some(Format::Pgex),
    )?;
    let [ours, base, theirs] = [0, 1, 2].map(|index| &inputs[index]);
    if ours.format != Format::Pgex {
        return Err(Failure::usage("`merge` reads only PGE-X").in_file(&ours.name));
    }
    let merged = match select_kind(&inputs) {
        Some(kind) => kind.merge(&ours.bytes, &base.bytes, &theirs.bytes),
        None => pgex::merge(&ours.bytes, &base.bytes, &theirs.bytes),
    };
    let merged = merged.map_err(|error| locate_error(&[ours, base, theirs], error))?;
    output::write(
        args.output.as_ref().unwrap_or(&args.ours),
        merged.text.as_bytes(),
        Format::Pgex,
    )?;
    Ok(merged.conflict_count)
}
