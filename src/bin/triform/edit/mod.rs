//! `triform set` and `triform remove`.

pub mod targets;
mod transaction;

use std::collections::HashMap;
use std::path::Path;

use targets::Targets;
use transaction::Transaction;
use triform::edit::{Line, NewValue, Selection};

use crate::args::{Remove, Set};
use crate::failure::{Failure, Result};
use crate::format::Format;
use crate::get::create_missing_error;
use crate::input::{self, Input};

pub fn run_set(args: &Set) -> Result {
    let targets = Targets::list(&args.file, &args.exclusions)?;
    let (Some(pattern), Some(text)) = (&args.path, &args.value) else {
        return apply_lines(args, targets, args.lines.as_deref().unwrap_or("-".as_ref()));
    };
    let selection = crate::args::create_selection(pattern, &args.conditions);
    let path = selection.to_path().filter(|_| !targets.is_directory);
    if pattern.to_path().is_some_and(|path| path.is_empty()) {
        return Err(Failure::usage("`set` needs the path of a value, not of the whole file"));
    }
    let new = match args.json {
        true => NewValue::Json(
            text.parse()
                .map_err(|error| Failure::usage(format_args!("VALUE is not JSON: {error}")))?,
        ),
        false => NewValue::Text(text.clone()),
    };
    create_transaction(args, &targets, Some(&selection), path.is_none()).run(|editor, input, _| {
        let count = match &path {
            Some(path) => editor.set(path, &new).map(usize::from),
            None => editor.set_all(&selection, &new),
        };
        count.map_err(|error| input.convert_error(error))
    })
}

fn create_transaction<'a>(
    args: &'a Set,
    targets: &'a Targets,
    selection: Option<&'a Selection>,
    is_bulk: bool,
) -> Transaction<'a> {
    let (read_options, dry_run, native_only) = (&args.read_options, args.dry_run, args.native_only);
    Transaction {
        targets,
        selection,
        read_options,
        dry_run,
        native_only,
        summary_verb: is_bulk.then_some("change"),
    }
}

/// Applies the lines in the file `source`, which have the format that `get` prints.
fn apply_lines(args: &Set, mut targets: Targets, source: &Path) -> Result {
    if input::is_standard_stream(source) && input::is_standard_stream(&args.file) {
        return Err(Failure::usage("FILE and `--lines` cannot both be standard input"));
    }
    // As JSON, the file may be UTF-16, which PowerShell's `>` writes.
    let mut read_options = args.read_options.clone();
    read_options.from = Some(Format::Json);
    let source = Input::open(source, &read_options)?;
    let lines = Line::parse_all(source.get_text()?, targets.is_directory)
        .map_err(|error| source.convert_error(error))?;
    let mut lines_by_file = HashMap::<_, Vec<_>>::new();
    for Line { file, path, text } in lines {
        let is_named = |(path, name): &&(std::path::PathBuf, Option<String>)| {
            *name == file || path.to_str() == file.as_deref()
        };
        let name = match lines_by_file.contains_key(&file) {
            true => file,
            false => targets.files.iter().find(is_named).map(|(_, name)| name.clone()).ok_or_else(
                || {
                    source.create_failure(format_args!(
                        "{} has no file `{}` of a known kind",
                        args.file.display(),
                        file.as_deref().unwrap_or_default()
                    ))
                },
            )?,
        };
        lines_by_file.entry(name).or_default().push((path, NewValue::Text(text)));
    }
    targets.files.retain(|(_, name)| name.is_none() || lines_by_file.contains_key(name));
    create_transaction(args, &targets, None, true).run(|editor, input, name| {
        let lines = lines_by_file.get(&name.map(String::from)).into_iter().flatten();
        lines
            .map(|(path, new)| {
                editor.set(path, new).map(usize::from).map_err(|error| input.convert_error(error))
            })
            .sum()
    })
}

pub fn run_remove(args: &Remove) -> Result {
    let (targets, selection) =
        (Targets::list(&args.file, &args.exclusions)?, args.selector.create_selection());
    let path = selection.to_path().filter(|_| !targets.is_directory);
    if args.selector.path.to_path().is_some_and(|path| path.is_empty()) {
        return Err(Failure::usage("`remove` needs the path of a value, not of the whole file"));
    }
    let transaction = Transaction {
        targets: &targets,
        selection: Some(&selection),
        read_options: &args.read_options,
        dry_run: args.dry_run,
        native_only: false,
        summary_verb: path.is_none().then_some("remove"),
    };
    transaction.run(|editor, input, _| match (editor.remove_all(&selection), &path) {
        (Ok(0), Some(path)) => Err(create_missing_error(input, path)),
        (count, _) => count.map_err(|error| input.convert_error(error)),
    })
}
