//! Diff and three-way merge of PGE-X, by section, record and field.

mod compare;
mod line_merge;
mod merge;
pub(super) mod model;
mod syntax;
pub(super) mod value;

use model::RecordModel;
use syntax::{check_grammar, strip_bom};

use super::Options;
use crate::Error;
use crate::diff::conflicts::compare_texts;
use crate::diff::{Diff, InputError, Merged, Output, Version};
use crate::text::input::validate_utf8;
use crate::validation::Validator;

/// Compares two PGE-X files by meaning. See [the guide](crate::diff).
///
/// For a Moondust file, `moondust::Kind::diff` also applies the names, defaults and positions of its
/// model.
///
/// ```
/// let diff = triform::pgex::diff("item\nid:1;n:5;\nitem_END\n", "item\r\nn:6;id:1;\r\nitem_END")?;
/// assert_eq!(diff.to_string(), "item 0: n 5 -> 6\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn diff(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Result<Diff, InputError> {
    compare_files([old.as_ref(), new.as_ref()], &RecordModel::default())
}

/// Merges the changes from `base` to `theirs` into `ours`. See [the guide](crate::diff).
///
/// For a Moondust file, `moondust::Kind::merge` matches more records, by the keys and positions of
/// its model.
///
/// ```
/// let merged = triform::pgex::merge("x:2;y:1;\n", "x:1;y:1;\n", "x:1;y:3;\n")?;
/// assert_eq!((merged.text.as_str(), merged.conflict_count), ("x:2;y:3;\n", 0));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn merge(
    ours: impl AsRef<[u8]>,
    base: impl AsRef<[u8]>,
    theirs: impl AsRef<[u8]>,
) -> Result<Merged, InputError> {
    merge_files(
        [ours.as_ref(), base.as_ref(), theirs.as_ref()],
        &RecordModel::default(),
        &Options::new(),
    )
}

pub(super) fn compare_files(files: [&[u8]; 2], model: &RecordModel) -> Result<Diff, InputError> {
    compare_texts(files, |old, new| {
        let old = Version::Old.attribute(check_grammar(old))?;
        let new = Version::New.attribute(check_grammar(new))?;
        Ok(compare::compare_documents([old, new], model))
    })
}

/// Merges ours, base and theirs by line if that gives a result that `validator` accepts, or else by record.
pub(super) fn merge_files(
    files: [&[u8]; 3],
    model: &RecordModel,
    validator: &dyn Validator,
) -> Result<Merged, InputError> {
    const VERSIONS: [Version; 3] = [Version::Ours, Version::Base, Version::Theirs];
    let [ours, base, theirs] =
        [0, 1, 2].map(|index| VERSIONS[index].attribute(validate_utf8(files[index])));
    let texts = [ours?, base?, theirs?];
    let find_new_error = |merged: &Merged| {
        validator.find_new_errors(&[files[0], files[2]], merged.text.as_bytes()).into_iter().next()
    };

    let by_line = line_merge::try_merge_lines(texts, model);
    if let Some(merged) = by_line.filter(|merged| find_new_error(merged).is_none()) {
        return Ok(merged);
    }
    for (version, text) in VERSIONS.into_iter().zip(texts) {
        version.attribute(check_grammar(text))?;
    }
    let mut output = Output::new(texts);
    merge::merge_documents(texts.map(strip_bom), model, &mut output);
    let merged = output.finish();
    if merged.conflict_count == 0
        && let Some(error) = find_new_error(&merged)
    {
        let (message, pointer) = (error.message(), error.pointer());
        let error =
            Error::data(format_args!("the merged file would be invalid: {message}, at {pointer}"));
        return Err(InputError { version: Version::Merged, error });
    }
    Ok(merged)
}
