//! Where results go: standard output, or a file that is never left half written.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::format::Format;
use crate::input::is_standard_stream;
use crate::signals;

pub fn write(path: &Path, bytes: &[u8], format: Format) -> Result {
    if !is_standard_stream(path) && find_descriptor(path).is_none_or(|descriptor| descriptor != "1")
    {
        return replace_file(path, bytes)
            .map_err(|error| Failure::io("write", path.display(), &error));
    } else if format == Format::Veado && io::stdout().is_terminal() {
        return Err(Failure::usage("veado is binary, and standard output is a terminal")
            .with_help("send it to a file or a pipe"));
    }
    print(bytes)
}

pub fn print(bytes: &[u8]) -> Result {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::io("write", "standard output", &error))
        }
        _ => Ok(()),
    }
}

/// Opens `path` without changing it. A rename would succeed even where the user may not write.
pub fn open_existing(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Waits for the exclusive lock on the file at `path`. Returns the lock and the file's bytes.
pub fn lock_and_read(path: &Path) -> io::Result<(Handle, Vec<u8>)> {
    loop {
        let handle = Handle::from_file(File::options().read(true).write(true).open(path)?)?;
        handle.as_file().lock()?;
        // The previous owner of the lock may have renamed a new file over this one.
        if handle == Handle::from_path(path)? {
            let mut bytes = Vec::new();
            return handle.as_file().read_to_end(&mut bytes).map(|_| (handle, bytes));
        }
    }
}

fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match open_existing(path) {
        // A device, a pipe or an inherited descriptor is written to, not replaced.
        Ok(mut old) if !old.metadata()?.is_file() || find_descriptor(path).is_some() => {
            return old.write_all(bytes);
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        old => old.ok(),
    };
    let path = follow_links(path).last().unwrap_or_else(|| path.into());
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if old.is_some() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    signals::defer_termination(|| {
        let directory = path.parent().unwrap_or(&path);
        let new = tempfile::Builder::new()
            .prefix(".triform")
            .make_in(directory, |path| options.open(path))?;
        new.as_file().write_all(bytes)?;
        old.iter().try_for_each(|old| copy_metadata(old, new.as_file()))?;
        new.as_file().sync_all()?;
        new.persist(&path)?;
        Ok(())
    })
}

fn copy_metadata(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        use xattr::FileExt;

        // Only root may change the owner, and others may choose only among their own groups.
        _ = fchown(new, None, Some(metadata.gid()));
        _ = fchown(new, Some(metadata.uid()), None);
        // Some file systems have no extended attributes, and some attributes need privileges.
        for name in old.list_xattr().into_iter().flatten() {
            _ = old.get_xattr(&name).map(|value| value.map(|value| new.set_xattr(&name, &value)));
        }
    }
    new.set_permissions(metadata.permissions())
}

/// Returns `path` and each target in its chain of symbolic links. The last need not exist.
fn follow_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// Linux's limit, which ends a loop.
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MAX_LINKS + 1)
}

/// Returns the number of the file descriptor that `path` names, as `/dev/stdout` does.
fn find_descriptor(path: &Path) -> Option<OsString> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let is_descriptor = |link: &PathBuf| {
        link.parent().and_then(|parent| parent.canonicalize().ok()).as_ref() == Some(&descriptors)
    };
    follow_links(path).find(is_descriptor)?.file_name().map(OsString::from)
}
