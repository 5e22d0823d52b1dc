//! Properties of the merge of random edits, with and without the model.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use triform::diff::{Merged, Version};
use triform::pgex::moondust::Kind;
use triform::pgex::{self, Document};

use crate::level::{ALL_EDITS, Edit, Fields, Generator, Level, SECTIONS, format_fields};
use crate::support;

fn list_seeds(default_count: u32) -> std::ops::Range<u64> {
    0..support::create_seeded_config(default_count).cases.into()
}

/// Returns the merge of ours, base and theirs with the model, and without it.
fn merge_levels(versions: [&Level; 3]) -> [Merged; 2] {
    let [ours, base, theirs] = versions.map(Level::format);
    [Kind::Level.merge(&ours, &base, &theirs).unwrap(), pgex::merge(&ours, &base, &theirs).unwrap()]
}

/// Returns the section and the sorted fields of each record, sorted.
fn list_records(text: &str) -> Vec<(&'static str, String)> {
    let document = Document::parse(text).unwrap();
    let mut records = Vec::new();
    for section in SECTIONS {
        for record in document.records(section) {
            let fields: BTreeMap<_, _> = record.fields().collect();
            records.push((
                section,
                fields.iter().map(|(marker, value)| format!("{marker}:{value};")).collect(),
            ));
        }
    }
    records.sort();
    records
}

/// The test oracle: merges by the hidden identities. It returns `None` for a conflict.
fn merge_by_identity(versions: [&Level; 3]) -> Option<Vec<(&'static str, String)>> {
    fn merge_values<T: PartialEq>([ours, base, theirs]: [T; 3]) -> Option<T> {
        if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
    }
    let mut merged = Vec::new();
    for (index, section) in SECTIONS.into_iter().enumerate() {
        let lists = versions.map(|level| &level.0[index]);
        for identity in
            lists.iter().copied().flatten().map(|record| record.identity).collect::<BTreeSet<_>>()
        {
            let records = lists.map(|list| list.iter().find(|record| record.identity == identity));
            let fields = match records.map(|record| record.map(|record| &record.fields)) {
                [Some(ours), Some(base), Some(theirs)] => {
                    let mut fields = Fields::new();
                    for marker in ours.keys().chain(base.keys()).chain(theirs.keys()) {
                        let value =
                            merge_values([ours, base, theirs].map(|fields| fields.get(marker)))?;
                        fields.extend(value.map(|value| (*marker, *value)));
                    }
                    Some(fields)
                }
                records => merge_values(records)?.cloned(),
            };
            merged.extend(fields.map(|fields| (section, format_fields(&fields))));
        }
    }
    merged.sort();
    Some(merged)
}

fn describe_case(seed: u64, versions: [&Level; 3], merged: &Merged) -> String {
    let [ours, base, theirs] = versions.map(Level::format);
    format!(
        "seed {seed}\nours:\n{ours}\nbase:\n{base}\ntheirs:\n{theirs}\nmerged:\n{}",
        merged.text
    )
}

#[test]
fn returns_other_side_if_one_is_unchanged() {
    for seed in list_seeds(500) {
        let mut generator = Generator::new(seed, seed % 2 == 0);
        let base = generator.generate_level();
        let edited = generator.edit_level(&base, &ALL_EDITS, |_| true);
        for versions in
            [[&edited, &base, &base], [&base, &base, &edited], [&edited, &base, &edited]]
        {
            for merged in merge_levels(versions) {
                assert_eq!(
                    (merged.text, merged.conflict_count),
                    (edited.format(), 0),
                    "seed {seed}"
                );
            }
        }
        // A side that is only reformatted has no line in common with the base, so it merges by record.
        let reformatted = base.format().replace(";\n", "; \n").replace("ID:", " ID:");
        let merged = Kind::Level.merge(edited.format(), base.format(), reformatted).unwrap();
        assert_eq!(merged.conflict_count, 0, "seed {seed}\n{}", merged.text);
        assert_eq!(
            Kind::Level.diff(edited.format(), &merged.text).unwrap().to_string(),
            "",
            "seed {seed}"
        );
    }
}

#[test]
fn keeps_edits_of_disjoint_records() {
    for seed in list_seeds(1000) {
        let mut generator = Generator::new(seed, false);
        let base = generator.generate_level();
        let [ours, theirs] = [0, 1]
            .map(|side| generator.edit_level(&base, &ALL_EDITS, |identity| identity % 2 == side));
        let versions = [&ours, &base, &theirs];
        let [merged, _] = merge_levels(versions);
        let records = (merged.conflict_count == 0).then(|| list_records(&merged.text));
        assert_eq!(
            records,
            merge_by_identity(versions),
            "{}",
            describe_case(seed, versions, &merged)
        );
    }
}

#[test]
fn loses_no_edit_without_conflict() {
    let mut clean_count = 0;
    for seed in list_seeds(2000) {
        let mut generator = Generator::new(seed, false);
        let base = generator.generate_level();
        let [ours, theirs] = [(); 2].map(|()| generator.edit_level(&base, &ALL_EDITS, |_| true));
        let versions = [&ours, &base, &theirs];
        let expected = merge_by_identity(versions);
        let [with_model, without_model] = merge_levels(versions);
        let describe = |merged| describe_case(seed, versions, merged);
        // These records are all distinct, so the model must also find no conflict that is not one.
        assert_eq!(with_model.conflict_count == 0, expected.is_some(), "{}", describe(&with_model));
        for merged in
            [&with_model, &without_model].into_iter().filter(|merged| merged.conflict_count == 0)
        {
            assert_eq!(Some(list_records(&merged.text)), expected, "{}", describe(merged));
            clean_count += 1;
        }
    }
    assert!(clean_count > list_seeds(2000).end);
}

/// A record whose `ID` alone is left may be the same one, so the other side's removal of it conflicts.
#[test]
fn loses_no_edit_of_replaced_record() {
    let mut conflict_count = 0;
    for seed in list_seeds(2000) {
        let mut generator = Generator::new(seed, false);
        let base = generator.generate_level();
        let ours = generator.edit_level(&base, &[Edit::Replace], |identity| identity % 4 == 0);
        let edits = if seed % 2 == 0 { &[Edit::Remove][..] } else { &ALL_EDITS };
        let theirs = generator.edit_level(&base, edits, |identity| identity % 4 == 0);
        for versions in [[&ours, &base, &theirs], [&theirs, &base, &ours]] {
            let ([merged, _], expected) = (merge_levels(versions), merge_by_identity(versions));
            conflict_count += u64::from(expected.is_none());
            if merged.conflict_count == 0 {
                let case = describe_case(seed, versions, &merged);
                assert_eq!(Some(list_records(&merged.text)), expected, "{case}");
            }
        }
    }
    assert!(conflict_count > list_seeds(2000).end / 10, "{conflict_count}");
}

/// Among similar and identical records the identities cannot be recovered from the text. But each side's
/// new values can be: they must be in the result, in or outside of a conflict.
#[test]
fn keeps_new_values_among_similar_records() {
    for seed in list_seeds(2000) {
        let mut generator = Generator::new(seed, true);
        let base = generator.generate_level();
        let mut tags = Vec::new();
        let [ours, theirs] = [(); 2].map(|()| {
            let mut level = generator.edit_level(&base, &ALL_EDITS, |_| true);
            for record in level.0.iter_mut().flatten().filter(|_| generator.rng.u8(..8) == 0) {
                tags.push(1000 + tags.len() as i64);
                record.fields.insert("S1", tags[tags.len() - 1]);
            }
            level
        });
        let versions = [&ours, &base, &theirs];
        for merged in merge_levels(versions) {
            let is_kept = |tag| merged.text.matches(&format!("S1:{tag};")).count() == 1;
            assert!(tags.iter().all(is_kept), "{}", describe_case(seed, versions, &merged));
        }
    }
}

#[test]
fn reports_no_difference_only_for_equal_levels() {
    for seed in list_seeds(1000) {
        let mut generator = Generator::new(seed, seed % 2 == 0);
        let old = generator.generate_level();
        let (old, new) = (old.format(), generator.edit_level(&old, &ALL_EDITS, |_| true).format());
        for diff in [Kind::Level.diff(&old, &new).unwrap(), pgex::diff(&old, &new).unwrap()] {
            assert_eq!(diff.is_empty(), old == new, "seed {seed}\n{old}\n{new}\n{diff}");
        }
    }
}

#[test]
fn equals_successful_merge_by_git() {
    let (directory, mut clean_count) = (tempfile::tempdir().unwrap(), 0);
    for seed in list_seeds(200) {
        let mut generator = Generator::new(seed, false);
        let base = generator.generate_level();
        let edits = [Edit::SetField, Edit::Move, Edit::Add, Edit::Remove];
        let [ours, theirs] = [(); 2].map(|()| generator.edit_level(&base, &edits, |_| true));
        let (versions, names) = ([&ours, &base, &theirs], ["ours", "base", "theirs"]);
        for (name, level) in names.iter().zip(versions) {
            std::fs::write(directory.path().join(name), level.format()).unwrap();
        }
        let git = Command::new("git")
            .args(["merge-file", "-p"])
            .args(names)
            .current_dir(&directory)
            .output()
            .unwrap();
        if git.status.success() {
            clean_count += 1;
            for merged in merge_levels(versions) {
                assert_eq!(
                    merged.text.as_bytes(),
                    git.stdout,
                    "{}",
                    describe_case(seed, versions, &merged)
                );
            }
        }
    }
    assert!(clean_count > list_seeds(200).end / 4);
}

/// Random lines make nested sections, plain text, annotations, repeated names and invalid files.
#[test]
fn handles_arbitrary_lines() {
    const LINES: [&str; 22] = [
        "NPC",
        "NPC_END",
        "HEAD",
        "HEAD_END",
        "s",
        "s_END",
        "",
        " ",
        "é text",
        "é: a: b",
        "?:;",
        "ID:1;X:0;Y:0;",
        "ID:1;X:32;Y:0;",
        "ID:1;X:1.5;X:2",
        "X:9223372036854775807;Y:-9223372036854775808;",
        "TL:\"é\\,\";",
        "s:1;s?bool:;",
        "s?:;",
        "SSS:[\"\",\"é\"];",
        "v:[[1],\"]\"];",
        "=======",
        "<<<<<<< a",
    ];
    let mut merged_count = 0;
    for seed in list_seeds(4000) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let base = vec![
            "HEAD", LINES[15], "HEAD_END", "NPC", LINES[11], "s", LINES[16], "s_END", LINES[12],
            "NPC_END",
        ];
        let [ours, base, theirs] = [2, 1, 2].map(|max_edit_count| {
            let mut lines = base.clone();
            for _ in 0..rng.usize(..=max_edit_count) {
                let start = rng.usize(..lines.len());
                let new = rng.bool().then(|| LINES[rng.usize(..LINES.len())]);
                lines.splice(start..start + rng.usize(..2), new);
            }
            lines.join(if rng.bool() { "\n" } else { "\r\n" })
        });
        let is_valid = |text: &str| Document::parse(text).is_ok();
        for diff in [Kind::Level.diff(&base, &ours), pgex::diff(&base, &ours)] {
            assert!(diff.is_ok() || !is_valid(&base) || !is_valid(&ours), "seed {seed}");
        }
        for merged in [Kind::Level.merge(&ours, &base, &theirs), pgex::merge(&ours, &base, &theirs)]
        {
            match merged {
                Ok(merged) if merged.conflict_count > 0 => {
                    assert!(merged.text.contains("<<<<<<< ours"))
                }
                Ok(merged) => {
                    assert!(is_valid(&merged.text), "seed {seed}\n{}", merged.text);
                    merged_count += 1;
                }
                Err(error) => assert!(
                    error.version == Version::Merged
                        || ![&ours, &base, &theirs].iter().all(|text| is_valid(text)),
                    "seed {seed}: {error}"
                ),
            }
        }
    }
    assert!(merged_count > list_seeds(4000).end / 2, "{merged_count}");
}
