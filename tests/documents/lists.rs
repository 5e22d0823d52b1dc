//! Pairing a list's records: unambiguous edits succeed, and no edit moves unknown data.

use std::fmt::Write;

use fastrand::Rng;
use triform::veado::Properties;
use triform::{Result, lax, pgex};

use crate::{read_corpus_files, support, types};

/// The fields of a record that the partial type has.
type Known = [i64; 3];

types! {
    #[serde(rename_all = "UPPERCASE")]
    struct Level { #[serde(default)] npc: Vec<Npc> }
    #[serde(rename_all = "UPPERCASE")]
    struct Npc { id: i64, x: i64, y: i64 }
    struct Book { #[serde(default)] page: Vec<Page> }
    struct Page { #[serde(rename = "$value")] id: i64, #[serde(default)] x: i64, #[serde(default)] y: i64 }
}

trait RecordList: Clone {
    /// Returns each record's known fields and its unknown data.
    fn list_records(&self) -> Vec<(Known, String)>;
    fn set_records(&mut self, records: &[Known]) -> Result<()>;
    fn encode_file(&self) -> Vec<u8>;
}

fn create_level(records: &[Known]) -> Level {
    Level { npc: records.iter().map(|&[id, x, y]| Npc { id, x, y }).collect() }
}

impl RecordList for pgex::Document {
    fn list_records(&self) -> Vec<(Known, String)> {
        let document = Self::parse(&self.to_string()).unwrap();
        let record = |record: &pgex::Node| {
            let Npc { id, x, y } = record.read().unwrap();
            let rest = record.fields().filter(|field| !["ID", "X", "Y"].contains(&field.0));
            ([id, x, y], rest.flat_map(|(marker, value)| [marker, value]).collect())
        };
        pgex::Node::records(&document, "NPC").map(record).collect()
    }

    fn set_records(&mut self, records: &[Known]) -> Result<()> {
        self.update(&create_level(records))
    }

    fn encode_file(&self) -> Vec<u8> {
        self.to_string().into()
    }
}

impl RecordList for lax::Document {
    fn list_records(&self) -> Vec<(Known, String)> {
        let record = |page: &lax::Attribute| {
            let (Page { id, x, y }, text) = (page.read().unwrap(), page.to_string());
            let rest = text.lines().filter_map(|line| match line.split_whitespace().next() {
                Some("page" | "x" | "y") => Some(line.split_once('#')?.1),
                _ => Some(line.trim()),
            });
            ([id, x, y], rest.collect())
        };
        Self::parse(&self.to_string()).unwrap().named("page").map(record).collect()
    }

    fn set_records(&mut self, records: &[Known]) -> Result<()> {
        self.update(&Book { page: records.iter().map(|&[id, x, y]| Page { id, x, y }).collect() })
    }

    fn encode_file(&self) -> Vec<u8> {
        self.to_string().into()
    }
}

impl RecordList for Properties {
    fn list_records(&self) -> Vec<(Known, String)> {
        let rest = |index| {
            self.get(&format!("NPC/{index}/note")).map_or("", |note| note.as_str().unwrap())
        };
        let npcs = self.read::<Level>().unwrap().npc.into_iter().enumerate();
        npcs.map(|(index, Npc { id, x, y })| ([id, x, y], rest(index).into())).collect()
    }

    fn set_records(&mut self, records: &[Known]) -> Result<()> {
        self.update(&create_level(records))
    }

    fn encode_file(&self) -> Vec<u8> {
        self.to_bytes()
    }
}

/// Returns the same records in each format. An empty note is left out.
fn create_documents(records: &[(Known, String)]) -> (pgex::Document, lax::Document, Properties) {
    let (mut level, mut book, mut properties) = (String::new(), String::new(), Properties::new());
    for (index, ([id, x, y], note)) in records.iter().enumerate() {
        let noted = |text: String| if note.is_empty() { String::new() } else { text };
        writeln!(level, "ID:{id};{}X:{x};Y:{y};", noted(format!("N:\"{note}\";"))).unwrap();
        let note_in_lax =
            noted(if note == "a" { " # a".into() } else { format!("\n\tnote {note}") });
        writeln!(book, "page {id}\n\tx {x}{note_in_lax}\n\ty {y}").unwrap();
        properties.extend(
            [("ID", id), ("X", x), ("Y", y)].map(|(key, &n)| (format!("NPC/{index}/{key}"), n)),
        );
        properties.extend((!note.is_empty()).then(|| (format!("NPC/{index}/note"), &**note)));
    }
    (format!("NPC\n{level}NPC_END\n").parse().unwrap(), book.parse().unwrap(), properties)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    InPlace,
    ReorderAndAdd,
    ReorderAndRemove,
    Any,
}

const EDITS: [Edit; 4] = [Edit::InPlace, Edit::ReorderAndAdd, Edit::ReorderAndRemove, Edit::Any];

/// Returns the new records, each with the index of the old one that it continues.
fn apply_random_edit(
    old: &[(Known, String)],
    edit: Edit,
    rng: &mut Rng,
) -> Vec<(Option<usize>, Known)> {
    let mut new: Vec<_> = (0..).map(Some).zip(old.iter().map(|record| record.0)).collect();
    let generate_unused = |rng: &mut Rng| rng.i64(1 << 40..1 << 60);
    if edit != Edit::InPlace && rng.bool() {
        let from = rng.usize(..=new.len());
        rng.shuffle(&mut new[from..]);
    }
    for _ in 0..rng.usize(1..4) {
        let index = rng.usize(..new.len().max(1));
        match if edit == Edit::Any { EDITS[rng.usize(..4)] } else { edit } {
            Edit::ReorderAndAdd => new.insert(
                index + rng.usize(..=new.len().min(1)),
                (None, [0, 0, generate_unused(rng)]),
            ),
            _ if new.is_empty() => {}
            Edit::InPlace => new[index].1[rng.usize(..3)] = generate_unused(rng),
            Edit::Any => new[index..].iter_mut().for_each(|record| record.1[1] += 32),
            Edit::ReorderAndRemove => {
                // If some equal records remained, the value would not show which was removed.
                let removed = new[index].1;
                new.retain(|record| record.1 != removed);
            }
        }
    }
    new
}

/// Checks one random `edit`, and returns `true` if `update` accepted it.
fn check_update(document: &impl RecordList, edit: Edit, rng: &mut Rng) -> bool {
    let (old, mut result) = (document.list_records(), document.clone());
    let (origins, new): (Vec<_>, Vec<_>) = apply_random_edit(&old, edit, rng).into_iter().unzip();
    let case = || format!("{edit:?} of {old:?} to {new:?} from {origins:?}");
    if let Err(error) = result.set_records(&new) {
        assert!(
            edit == Edit::Any && error.to_string().contains("each record"),
            "{error}: {}",
            case()
        );
        assert!(result.encode_file() == document.encode_file());
        return false;
    }
    let (known, rests): (Vec<_>, Vec<_>) = result.list_records().into_iter().unzip();
    assert_eq!(known, new);
    let mut unclaimed = vec![true; old.len()];
    for (index, rest) in rests.iter().enumerate() {
        let count_shared =
            |other: usize| (0..3).filter(|&i| old[other].0[i] == new[index][i]).count();
        let is_own = match (origins[index], edit) {
            (None, _) => edit == Edit::Any || rest.is_empty(),
            (Some(origin), Edit::InPlace) => *rest == old[origin].1,
            // The value is the same as if this record had been changed, and its origin left alone.
            (Some(origin), Edit::Any)
                if old.len() == new.len()
                    && new[origin] == old[origin].0
                    && *rest == old[index].1 =>
            {
                true
            }
            // The value does not distinguish a record from an equally similar one.
            (Some(origin), _) => (0..old.len()).any(|other| {
                old[other].1 == *rest
                    && count_shared(other) >= count_shared(origin)
                    && (edit == Edit::Any || std::mem::take(&mut unclaimed[other]))
            }),
        };
        assert!(is_own, "record {index} has {rest:?} after {}", case());
    }
    true
}

#[test]
fn keeps_unknown_fields_of_generated_records() {
    let (cases, mut accepted) = (support::create_seeded_config(500).cases, 0);
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed.into());
        let record = |_| {
            let known = [rng.i64(0..2), 32 * rng.i64(0..5), 32 * rng.i64(0..3)];
            (known, ["", "", "a", "b", "c"][rng.usize(..5)].to_owned())
        };
        let (level, book, properties) =
            create_documents(&Vec::from_iter((0..seed % 8).map(record)));
        for edit in EDITS {
            let is_accepted = check_update(&level, edit, &mut rng.clone());
            assert_eq!(check_update(&book, edit, &mut rng.clone()), is_accepted);
            assert_eq!(check_update(&properties, edit, rng), is_accepted);
            accepted += u32::from(is_accepted && edit == Edit::Any);
        }
    }
    assert!((cases / 10..cases * 9 / 10).contains(&accepted), "{accepted} of {cases}");
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn keeps_unknown_fields_of_real_records() {
    let rng = &mut Rng::with_seed(1);
    for (_, text) in read_corpus_files("pgex").iter().filter(|file| file.0.ends_with(".lvlx")) {
        let mut level = pgex::Document::parse(text).unwrap();
        level.update(&level.read::<Level>().unwrap()).unwrap();
        assert!(level.to_string() == *text);
        EDITS.into_iter().for_each(|edit| _ = check_update(&level, edit, rng));
    }
    for (_, text) in read_corpus_files("lax").iter().filter(|file| file.1.contains("\npage 0")) {
        let book = lax::Document::parse(text).unwrap();
        EDITS.into_iter().for_each(|edit| _ = check_update(&book, edit, rng));
    }
}

/// Returns the notes after `X` has gone from `old` to `new`, with `-` for none, or `None` after an error.
fn update_notes(old: &[i64], notes: &str, new: &[i64]) -> Option<String> {
    let record = |(&x, note): (&i64, char)| ([1, x, 0], note.to_string().replace('-', ""));
    let (_, _, mut properties) =
        create_documents(&Vec::from_iter(old.iter().zip(notes.chars()).map(record)));
    properties.set_records(&Vec::from_iter(new.iter().map(|&x| [1, x, 0]))).ok()?;
    Some(
        properties
            .list_records()
            .iter()
            .map(|record| record.1.chars().next().unwrap_or('-'))
            .collect(),
    )
}

#[test]
fn pairs_only_unambiguous_edits() {
    let row = [0, 32, 64];
    let cases: [(&[i64], _, &[i64], _); 15] = [
        (&row, "abc", &[1, 33, 65], Some("abc")),
        (&row, "abc", &[32, 32, 64], Some("abc")),
        (&row, "abc", &[64, 0, 32], Some("cab")),
        (&row, "abc", &[64, 7, 0, 32], Some("c-ab")),
        (&row, "abc", &[64, 0], Some("ca")),
        (&row, "abc", &[32, 64, 96], None),
        (&row, "abc", &[1, 64], None),
        (&row, "abc", &[1, 32, 64, 7], None),
        (&row, "abc", &[32, 0, 65], None),
        // Where all have the same note, the pairing does not matter.
        (&row, "aaa", &[32, 64, 96], Some("aaa")),
        (&row, "aaa", &[1, 64], Some("aa")),
        (&row, "---", &[1, 32, 64, 7], Some("----")),
        // Either equal record may be the one that was removed.
        (&[0, 0, 64], "abc", &[0, 64], None),
        (&[0, 0, 64], "aac", &[0, 64], Some("ac")),
        // Either new record may be the old one.
        (&[0], "a", &[1, 2], None),
    ];
    for (old, notes, new, expected) in cases {
        assert_eq!(update_notes(old, notes, new).as_deref(), expected, "{old:?} {notes} {new:?}");
    }
}

#[test]
fn names_list_and_remedy_in_error() {
    let (mut level, ..) = create_documents(&[([1, 0, 0], "a".into()), ([1, 32, 0], "b".into())]);
    assert_eq!(
        level.set_records(&[[1, 32, 0], [1, 64, 0]]).unwrap_err().to_string(),
        "cannot match the new records of this list to the existing ones, whose unknown fields or \
         comments differ; call `update` on each record by itself, at NPC"
    );
}
