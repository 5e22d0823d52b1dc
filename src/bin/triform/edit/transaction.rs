//! Applies an edit to its files. Every result is checked before the first one is written.

use std::io::{self, Write};

use triform::edit::{Editor, Selection};

use super::targets::{ConditionCheck, Targets, create_editor};
use crate::args::ReadOptions;
use crate::failure::{Failure, Result, escape_controls};
use crate::input::{Input, is_standard_stream};
use crate::{diff, output};

pub struct Transaction<'a> {
    pub targets: &'a Targets,
    pub selection: Option<&'a Selection>,
    pub read_options: &'a ReadOptions,
    pub dry_run: bool,
    pub native_only: bool,
    /// The verb with which the counts are reported, if they are.
    pub summary_verb: Option<&'static str>,
}

/// Edits the file with the given input and name, and returns the number of changed values.
type Edit<'a> = dyn Fn(&mut Editor, &Input, Option<&str>) -> Result<usize> + 'a;

struct EditedFile {
    input: Input,
    name: Option<String>,
    bytes: Vec<u8>,
    value_count: usize,
}

impl Transaction<'_> {
    pub fn run(&self, edit: impl Fn(&mut Editor, &Input, Option<&str>) -> Result<usize>) -> Result {
        let (mut files, mut check) = (Vec::new(), ConditionCheck::new(self.selection));
        let visited = self.targets.visit(self.read_options, |input, name| {
            let file = self.edit_file(input, name.map(String::from), &edit, &mut check)?;
            files.extend(
                (file.bytes != file.input.bytes || is_standard_stream(&file.input.path))
                    .then_some(file),
            );
            Ok(())
        });
        visited.map_err(|failure| {
            if self.targets.is_directory {
                failure.with_help("no file was changed; `--exclude GLOB` skips a file")
            } else {
                failure
            }
        })?;
        check.finish()?;

        let (mut value_count, file_count) =
            (0, files.iter().filter(|file| file.bytes != file.input.bytes).count());
        for (index, file) in files.into_iter().enumerate() {
            let result =
                if self.dry_run { print_diff(&file) } else { self.write_file(file, &edit) };
            value_count += result.map_err(|failure| match index {
                1.. if !self.dry_run => failure.with_help(format_args!(
                    "the first {index} of {file_count} files, in name order, were changed"
                )),
                _ => failure,
            })?;
        }
        if let Some(verb) = self.summary_verb {
            let action = if self.dry_run { format!("would {verb}") } else { format!("{verb}d") };
            let [values, files] =
                [(value_count, "value"), (file_count, "file")].map(|(count, noun)| {
                    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
                });
            // The edit has succeeded even if standard error is closed.
            _ = writeln!(io::stderr(), "{action} {values} in {files}");
        }
        Ok(())
    }

    fn edit_file(
        &self,
        input: Input,
        name: Option<String>,
        edit: &Edit,
        check: &mut ConditionCheck,
    ) -> Result<EditedFile> {
        let mut editor = create_editor(&input, self.native_only)?;
        let value_count = edit(&mut editor, &input, name.as_deref())?;
        check.add_file(&input, &editor, value_count)?;
        let bytes = editor.to_bytes().map_err(|error| input.convert_error(error))?;
        drop(editor);
        if bytes != input.bytes {
            input
                .check_edit(&bytes)
                .map_err(|failure| failure.with_help("the file was left as it was"))?;
            if !self.dry_run && input.path.is_file() {
                output::open_existing(&input.path)
                    .map_err(|error| Failure::io("write", &input.name, &error))?;
            }
        }
        Ok(EditedFile { input, name, bytes, value_count })
    }

    /// Writes `file` under its lock. If another process has changed it, the edit is repeated.
    fn write_file(&self, mut file: EditedFile, edit: &Edit) -> Result<usize> {
        let path = file.input.path.clone();
        let lock = (!is_standard_stream(&path) && path.is_file())
            .then(|| output::lock_and_read(&path))
            .transpose();
        let mut lock = lock.map_err(|error| Failure::io("lock", &file.input.name, &error))?;
        if let Some((_, bytes)) = lock.as_mut().filter(|(_, bytes)| *bytes != file.input.bytes) {
            file = self.edit_file(
                Input { bytes: std::mem::take(bytes), ..file.input },
                file.name,
                edit,
                &mut ConditionCheck::new(None),
            )?;
        }
        output::write(&path, &file.bytes, file.input.format).map(|()| file.value_count)
    }
}

fn print_diff(file: &EditedFile) -> Result<usize> {
    let diff = diff::compare(&file.input, &file.input.bytes, &file.bytes)
        .map_err(|error| file.input.convert_error(error))?;
    let heading =
        file.name.as_ref().map(|name| format!("{}:\n", escape_controls(name))).unwrap_or_default();
    output::print(format!("{heading}{diff}").as_bytes()).map(|()| file.value_count)
}
