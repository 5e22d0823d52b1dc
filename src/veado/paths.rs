//! Names with a `/` in them, which is a separator only where that is unambiguous to a reader.
//!
//! That depends on the value and on the other keys, which come later. So the writer first puts a
//! byte that UTF-8 never has in place of each such `/`, and a second pass resolves them.

use foldhash::HashSet;

use super::annotation::Annotation;
use super::read::{FLOATS, Keys, TEXT};
use super::write::Dictionary;
use crate::name::{self, TypeSuffix};
use crate::ser::KeyOrigin;
use crate::settings::Settings;
use crate::{Error, Result};

/// In a field's name: always a separator.
const SEPARATOR: u8 = 0xFF;
/// In a map's key: a separator if the value is one plain entry.
const UNDECIDED: u8 = 0xFE;
/// Part of the name, which is therefore escaped.
const LITERAL: u8 = 0xFD;

pub fn write_name(out: &mut Vec<u8>, name: &[u8], key_origin: KeyOrigin) {
    let slash = match key_origin {
        KeyOrigin::Fields => SEPARATOR,
        KeyOrigin::Keys => UNDECIDED,
        KeyOrigin::Variant => LITERAL,
    };
    out.extend(name.iter().map(|&byte| if byte == b'/' { slash } else { byte }));
}

/// Makes each undecided `/` literal, in a `segment` that [`write_name`] wrote.
pub fn mark_slashes_literal(segment: &mut [u8]) {
    segment.iter_mut().filter(|byte| **byte == UNDECIDED).for_each(|byte| *byte = LITERAL);
}

fn restore_slashes(name: &[u8]) -> impl Iterator<Item = u8> {
    name.iter().map(|&byte| if byte >= LITERAL { b'/' } else { byte })
}

/// A map's first key is escaped if it is `0`, and is still the same key as a plain `0` after it.
fn normalize_prefix(prefix: &[u8]) -> Vec<u8> {
    prefix.strip_suffix(b"/$(0)").map_or_else(|| prefix.to_vec(), |map| [map, b"/0"].concat())
}

/// Writes `draft` again with each `/` resolved. `annotated_paths` are the sorted indices, among the
/// names that contain one, of those that need a [`Annotation::Key`].
pub fn resolve_slashes(
    draft: &[u8],
    annotated_paths: &[usize],
    settings: Settings,
) -> Result<Vec<u8>> {
    // A key that starts like a nested sibling would be read as part of that sibling.
    let mut prefixes = HashSet::default();
    let mut keys = Keys::new(0);
    while let Some(entry) = keys.next(draft)? {
        let pushed = keys.key.len() - entry.push.len();
        let ends = memchr::memchr_iter(b'/', &keys.key[pushed..]);
        prefixes.extend(ends.map(|end| normalize_prefix(&keys.key[..pushed + end])));
    }

    let (mut dictionary, mut key) = (Dictionary::default(), Vec::new());
    // Two fields can have one key only if one of them is a path and the other nests.
    let mut written = (!prefixes.is_empty() && draft.contains(&SEPARATOR)).then(HashSet::default);
    // For each segment of the current key: whether it is annotated.
    let (mut is_annotated, mut path_indices) = (Vec::new(), 0..);
    keys = Keys::new(0);
    while let Some(entry) = keys.next(draft)? {
        let value = &draft[entry.value];
        let is_annotation =
            entry.tag == TEXT && keys.key.ends_with(b"?=") && Annotation::parse(value).is_some();
        if !is_annotation {
            is_annotated.truncate(is_annotated.len() - entry.pop);
            is_annotated.extend(draft[entry.push].split(|&byte| byte == b'/').map(|segment| {
                let index = segment
                    .iter()
                    .any(|&byte| byte >= LITERAL)
                    .then(|| path_indices.next())
                    .flatten();
                index.is_some_and(|index| annotated_paths.binary_search(&index).is_ok())
            }));
        }
        let mut end = 0;
        key.clear();
        for (segment, &is_annotated) in keys.key.split(|&byte| byte == b'/').zip(&is_annotated) {
            let start = end;
            end += segment.len() + 1;
            let is_undecided =
                |&byte: &u8| byte == UNDECIDED || (byte == SEPARATOR && is_annotated);
            let is_escaped = segment
                .iter()
                .position(|byte| *byte == LITERAL || is_undecided(byte))
                .is_some_and(|first| {
                    let has_index = || segment.split(is_undecided).skip(1).any(|name| name == b"0");
                    segment[first] == LITERAL
                        || end <= keys.key.len()
                        || keys.stack_depth
                            + segment.iter().filter(|byte| is_undecided(byte)).count()
                            > settings.max_depth
                        || prefixes.contains(&keys.key[..start + first])
                        || (entry.tag == FLOATS && value.len() > 8 && has_index())
                });
            if is_escaped && settings.native_only {
                return Err(add_error_path(
                    Error::create_not_native_error("a `/` in this key"),
                    &keys.key[..end - 1],
                ));
            }
            key.extend((start > 0).then_some(b'/'));
            let parent_len = key.len();
            if is_escaped || (is_annotated && !is_annotation) {
                let suffix = TypeSuffix::from_name(segment).map_or("", TypeSuffix::as_str);
                name::escape(
                    &mut key,
                    &restore_slashes(&segment[..segment.len() - suffix.len()]).collect::<Vec<_>>(),
                    1,
                );
                if is_escaped {
                    key.extend_from_slice(suffix.as_bytes());
                    continue;
                }
                key.extend_from_slice(TypeSuffix::Encoded.as_str().as_bytes());
                dictionary.push(&key, TEXT, Annotation::Key.get_text().as_bytes());
                key.truncate(parent_len);
            }
            key.extend(restore_slashes(segment));
        }
        if written.as_mut().is_some_and(|written| !written.insert(key.clone())) {
            return Err(add_error_path(Error::data("two fields have this key"), &keys.key));
        }
        dictionary.push(&key, entry.tag, value);
    }
    Ok(dictionary.finish())
}

fn add_error_path(mut error: Error, draft_key: &[u8]) -> Error {
    for segment in draft_key.rsplit(|&byte| byte == b'/') {
        error.prepend_key(&String::from_utf8_lossy(&restore_slashes(segment).collect::<Vec<_>>()));
    }
    error
}
