//! The merge by line, and the cases in which its result is wrong although it has no conflict.

use foldhash::HashMap;

use super::model::RecordModel;
use super::syntax::{self, Lines, MemberTable};
use crate::diff::lines::merge_lines;
use crate::diff::{Merged, Output, plan};

/// Merges the complete texts of ours, base and theirs by line, if that gives a correct PGE-X file.
pub fn try_merge_lines(texts: [&str; 3], model: &RecordModel) -> Option<Merged> {
    let (contents, mut output) = (texts.map(syntax::strip_bom), Output::new(texts));
    let has_shared_removal = merge_lines(contents, &mut output)?.has_shared_removal;
    let merged = output.finish();
    let is_wrong =
        has_new_duplicate_key(syntax::check_grammar(&merged.text).ok()?, contents, model)
            || has_shared_removal && has_contested_record(contents, model);
    (!is_wrong).then_some(merged)
}

/// Editors sort records when they save, so one that a side changed may be on another line.
fn has_contested_record(contents: [&str; 3], model: &RecordModel) -> bool {
    let documents = contents.map(|text| [Lines::new(text)]);
    let documents = documents.each_ref().map(|document| &document[..]);
    let is_contested = |name, bodies: [&[Lines]; 3]| {
        model.get_child(name).with_records(bodies, |_, lists| plan::has_contested_record(lists))
    };
    if documents.iter().any(|document| document[0].starts_with_record()) {
        return is_contested("", documents);
    }
    MemberTable::new(documents).list_groups().any(|(name, group @ [ours, _, theirs])| {
        let bodies = syntax::get_bodies(group).filter(|_| !syntax::has_equal_text(ours, theirs));
        bodies.is_some_and(|bodies| is_contested(name, bodies.each_ref().map(Vec::as_slice)))
    })
}

/// Whether a section of `merged` has more records with one key than ours and theirs do.
fn has_new_duplicate_key(merged: &str, [ours, _, theirs]: [&str; 3], model: &RecordModel) -> bool {
    let count_keys = |text| {
        let mut counts = HashMap::<_, usize>::default();
        Lines::new(text).visit_members(|section| {
            let model = model.get_child(section.marker);
            if section.value.is_none()
                && (model.identity.is_single || !model.identity.key.is_empty())
            {
                for record in section.lines.split_section().1.split_records() {
                    let key = model.compute_fingerprint(record).key;
                    *counts.entry((section.marker, key)).or_default() += 1;
                }
            }
        });
        counts
    };
    let mut duplicates = count_keys(merged);
    duplicates.retain(|_, count| *count > 1);
    !duplicates.is_empty() && {
        let sides = [ours, theirs].map(count_keys);
        duplicates.iter().any(|(key, count)| sides.iter().all(|side| side.get(key) < Some(count)))
    }
}
