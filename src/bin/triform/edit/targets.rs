//! The files that `get`, `set` and `remove` apply to: one file, or the known ones in a directory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use triform::edit::{Editor, FieldCheck, Selection};
use triform::{pgex, veado};

use crate::args::{Exclusions, ReadOptions};
use crate::check::list_known_files;
use crate::failure::{self, Failure, Result};
use crate::format::Format;
use crate::input::Input;

pub struct Targets {
    /// Each file and, in a directory, its path relative to that.
    pub files: Vec<(PathBuf, Option<String>)>,
    pub is_directory: bool,
}

impl Targets {
    pub fn list(root: &Path, exclusions: &Exclusions) -> Result<Self> {
        if !root.is_dir() {
            return Ok(Self { files: vec![(root.into(), None)], is_directory: false });
        }
        let mut paths = list_known_files(root, &exclusions.globs)?;
        // A file that is also reached through a link must be edited once.
        let mut seen = HashSet::new();
        seen.extend(
            paths.iter().filter(|path| !path.is_symlink()).flat_map(|path| path.canonicalize()),
        );
        paths.retain(|path| {
            !path.is_symlink() || path.canonicalize().is_ok_and(|target| seen.insert(target))
        });
        let add_name = |path: PathBuf| {
            let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned();
            (path, Some(name))
        };
        Ok(Self { files: paths.into_iter().map(add_name).collect(), is_directory: true })
    }

    /// Calls `visit` with each file and its name. In a directory, it reports each failure and
    /// continues, and fails at the end.
    pub fn visit(
        &self,
        read_options: &ReadOptions,
        mut visit: impl FnMut(Input, Option<&str>) -> Result,
    ) -> Result {
        let mut read_options = read_options.clone();
        // Each file in a directory has its own format.
        read_options.from.take_if(|_| self.is_directory);
        let mut statuses = Vec::new();
        for (path, name) in &self.files {
            match Input::open(path, &read_options).and_then(|input| visit(input, name.as_deref())) {
                Err(failure) if !self.is_directory => return Err(failure),
                Err(failure) if failure.is_unsupported() => {
                    failure::warn(&format!(
                        "skipped {}, whose format is not supported",
                        path.display()
                    ));
                }
                result => statuses.extend(result.err().map(|failure| failure.report())),
            }
        }
        let message = format!("{} of {} files failed", statuses.len(), self.files.len());
        statuses.into_iter().max().map_or(Ok(()), |status| Err(Failure::new(status, message)))
    }
}

/// Rejects a `--where` whose field no record has, which would otherwise select nothing silently.
pub struct ConditionCheck<'a>(Option<FieldCheck<'a>>);

impl<'a> ConditionCheck<'a> {
    pub fn new(selection: Option<&'a Selection>) -> Self {
        Self(selection.map(FieldCheck::new))
    }

    /// Adds a file in which `value_count` values were selected. One value proves all conditions.
    pub fn add_file(&mut self, input: &Input, editor: &Editor, value_count: usize) -> Result {
        self.0.take_if(|_| value_count > 0);
        let result = self.0.as_mut().map_or(Ok(()), |check| check.add_file(editor));
        result.map_err(|error| input.convert_error(error))
    }

    pub fn finish(self) -> Result {
        self.0.map_or(Ok(()), FieldCheck::finish).map_err(Failure::data)
    }
}

pub fn create_editor(input: &Input, native_only: bool) -> Result<Editor<'_>> {
    let veado = veado::Options::new().native_only(native_only);
    let editor = match input.format {
        Format::Json => {
            return Err(Failure::usage("`set` and `remove` edit pgex, lax and veado, not json"));
        }
        Format::Lax => input
            .lax
            .clone()
            .native_only(native_only)
            .parse_document(input.get_text()?)
            .map(Editor::from),
        Format::Veado if input.is_container() => {
            veado.parse_container(&input.bytes).map(Editor::from)
        }
        Format::Veado => veado.parse_properties(&input.bytes).map(Editor::from),
        Format::Pgex => {
            let document =
                pgex::Options::new().native_only(native_only).parse_document(input.get_text()?);
            document.map(|document| match input.model {
                Some(model) => model.kind.edit(document),
                None => document.into(),
            })
        }
    };
    editor.map_err(|error| input.convert_error(error))
}
