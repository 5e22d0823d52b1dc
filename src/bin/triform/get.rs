//! `triform get`.

use std::fmt::Write;

use triform::edit::{Editor, Line, Selection, format_value};
use triform::{Path, Value, lax};

use crate::args::{Get, ReadOptions};
use crate::edit::targets::{ConditionCheck, Targets, create_editor};
use crate::failure::{Failure, Result};
use crate::format::Format;
use crate::input::Input;
use crate::{loss, output};

pub fn run(args: &Get) -> Result {
    let targets = Targets::list(&args.file, &args.exclusions)?;
    let selection = args.selector.create_selection();
    let mut check = ConditionCheck::new(Some(&selection));
    targets.visit(&args.read_options, |input, name| {
        let editor = open_for_reading(&input, &args.read_options)?;
        let matches = match selection.to_path().filter(|_| name.is_none()) {
            Some(path) if args.raw => return print_raw(&input, &editor, &path),
            Some(path) => return print_value(&input, &editor, &path),
            None if args.raw => read_raw_matches(&input, &editor, &selection)?,
            None => editor.get_all(&selection).map_err(|error| input.convert_error(error))?,
        };
        check.add_file(&input, &editor, matches.len())?;
        print_lines(&input, name, matches)
    })?;
    check.finish()
}

/// With definitions or inclusions, paths lead through the expanded text.
fn open_for_reading<'a>(input: &'a Input, read_options: &ReadOptions) -> Result<Editor<'a>> {
    match input.format {
        Format::Json => input.read_data().map(Editor::from),
        Format::Lax if read_options.changes_data() => {
            let document =
                input.lax.expand(input.get_text()?).and_then(|text| lax::Document::parse(&text));
            document.map(Editor::from).map_err(|error| input.convert_error(error))
        }
        _ => create_editor(input, false),
    }
}

pub fn create_missing_error(input: &Input, path: &Path) -> Failure {
    input.create_failure(format_args!("there is no value at {path}"))
}

/// A number by itself is printed as it is, and one inside a list or a map as JSON.
fn check_printable(input: &Input, path: &Path, value: &Value) -> Result {
    if value.is_array() || value.is_object() {
        loss::check_finite(input, value, &path.to_string())
    } else {
        Ok(())
    }
}

fn is_chunk(input: &Input, path: &Path) -> bool {
    input.is_container() && path.len() == 1
}

fn print_value(input: &Input, editor: &Editor, path: &Path) -> Result {
    let value = editor.get(path).map_err(|error| match input.convert_error(error) {
        failure if is_chunk(input, path) => {
            failure.with_help("`get --raw` writes a chunk's payload")
        }
        failure => failure,
    })?;
    let value = value.ok_or_else(|| create_missing_error(input, path))?;
    check_printable(input, path, &value)?;
    output::print((format_value(&value) + "\n").as_bytes())
}

fn print_raw(input: &Input, editor: &Editor, path: &Path) -> Result {
    let raw = editor.get_raw(path).map_err(|error| input.convert_error(error))?;
    let mut raw = raw.ok_or_else(|| create_missing_error(input, path))?;
    if is_chunk(input, path) {
        return output::write("-".as_ref(), &raw, Format::Veado);
    }
    raw.extend((!raw.is_empty()).then_some(b'\n'));
    output::print(&raw)
}

fn read_raw_matches(
    input: &Input,
    editor: &Editor,
    selection: &Selection,
) -> Result<Vec<(Path, Value)>> {
    let read_raw = |path: Path| {
        let raw = editor.get_raw(&path).map_err(|error| input.convert_error(error))?;
        match String::from_utf8(raw.unwrap_or_default()) {
            Ok(text) => Ok((path, text.into())),
            Err(_) => {
                Err(input.create_failure(format_args!("{path} is binary; get it by its own path")))
            }
        }
    };
    let paths = editor.select(selection).map_err(|error| input.convert_error(error))?;
    paths.into_iter().map(read_raw).collect()
}

fn print_lines(input: &Input, name: Option<&str>, matches: Vec<(Path, Value)>) -> Result {
    let mut lines = String::new();
    for (path, value) in matches {
        check_printable(input, &path, &value)?;
        _ = writeln!(lines, "{}", Line::new(name.map(String::from), path, &value));
    }
    output::print(lines.as_bytes())
}
