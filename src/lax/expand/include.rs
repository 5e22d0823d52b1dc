//! The files that `name <<< file` reads.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path};
use std::rc::Rc;

use crate::error::create_excerpt;
use crate::lax::read::decode_name;
use crate::settings::Settings;
use crate::text::input::{get_content_start, validate_utf8};
use crate::{Error, Result};

/// The text of the file that the value `<<< file` names. Its size is added to `bytes_read`.
pub fn read_file(
    directory: &Path,
    value: &str,
    settings: Settings,
    bytes_read: &mut usize,
) -> Result<Rc<str>> {
    let written = value["<<<".len()..].trim_ascii_start();
    let mut name = written.to_owned();
    if written.starts_with('"') {
        decode_name(written, &mut name);
    }
    let prefix = format!("cannot include `{}`", create_excerpt(&name));
    let add_context = |error: io::Error| io::Error::new(error.kind(), format!("{prefix}: {error}"));

    let Some(file) = open_inside(directory, name.as_ref()).map_err(add_context)? else {
        return Err(Error::data(format_args!("{prefix}: it is not a file inside `include_dir`")));
    };
    let mut bytes = Vec::new();
    let read_limit = (settings.max_bytes - *bytes_read).saturating_add(1);
    file.take(read_limit as u64).read_to_end(&mut bytes).map_err(add_context)?;
    *bytes_read += bytes.len();
    settings.check_size(*bytes_read)?;

    let text = validate_utf8(&bytes).map_err(|error| {
        Error::data(format_args!("{prefix}: its line {} is not UTF-8", error.line()))
    })?;
    Ok(text[get_content_start(text)..].into())
}

/// Opens a regular file. A pipe or a device could make a read wait for ever.
fn open_inside(directory: &Path, name: &Path) -> io::Result<Option<File>> {
    // This comes first, so that the error does not reveal whether a file outside exists.
    if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Ok(None);
    }
    let directory = Path::new(".").join(directory).canonicalize()?;
    let path = directory.join(name).canonicalize()?;
    (path.starts_with(directory) && path.is_file()).then(|| File::open(path)).transpose()
}
