//! Levels, worlds and bookmarks, through the small structs that a user would derive.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value as Json, json};
use triform::{Value, pgex};

use crate::support;

#[derive(Deserialize, Default, Debug, PartialEq)]
#[serde(default, rename_all = "UPPERCASE")]
struct File {
    head: Head,
    block: Vec<Object>,
    bgo: Vec<Object>,
    npc: Vec<Object>,
    doors: Vec<IgnoredAny>,
    tiles: Vec<Object>,
    scenery: Vec<Object>,
    paths: Vec<Object>,
    levels: Vec<Object>,
    meta_bookmarks: Vec<IgnoredAny>,
    events_classic: Vec<Event>,
}

#[derive(Deserialize, Default, Debug, PartialEq)]
#[serde(default, rename_all = "UPPERCASE")]
struct Head {
    tl: String,
}

#[derive(Deserialize, Default, Debug, PartialEq)]
#[serde(default, rename_all = "UPPERCASE")]
struct Object {
    id: u32,
    x: i64,
    y: i64,
    mg: String,
    lr: Option<String>,
    /// A bool, which a `Value` cannot distinguish from an integer.
    fd: bool,
}

#[derive(Deserialize, Default, Debug, PartialEq)]
#[serde(default, rename_all = "UPPERCASE")]
struct Event {
    /// A bit list, which may look like a number.
    pc: Vec<bool>,
}

/// The count of records, and the sums of `ID`, `X` and `Y`.
fn compute_sums(objects: &[Object]) -> Json {
    let sum = |field: fn(&Object) -> i64| objects.iter().map(field).sum::<i64>();
    json!([objects.len(), sum(|o| o.id.into()), sum(|o| o.x), sum(|o| o.y)])
}

fn compute_statistics(name: &str, file: &File) -> Json {
    let is_off_default = |block: &&Object| block.lr.as_ref().is_some_and(|name| name != "Default");
    match name.rsplit('.').next().unwrap() {
        "lvlx" => json!({
            "loads": true,
            "title": file.head.tl,
            "BLOCK": compute_sums(&file.block),
            "BGO": compute_sums(&file.bgo),
            "NPC": compute_sums(&file.npc),
            "npc_message_bytes": file.npc.iter().map(|npc| npc.mg.len()).sum::<usize>(),
            "blocks_off_default_layer": file.block.iter().filter(is_off_default).count(),
            "doors": file.doors.len(),
        }),
        "wldx" => json!({
            "loads": true,
            "title": file.head.tl,
            "TILES": compute_sums(&file.tiles),
            "SCENERY": compute_sums(&file.scenery),
            "PATHS": compute_sums(&file.paths),
            "LEVELS": compute_sums(&file.levels),
        }),
        _ => json!({ "loads": true, "bookmarks": file.meta_bookmarks.len() }),
    }
}

/// The name, bytes and expected statistics of each file whose validity equals `is_valid`.
fn read_files(is_valid: bool) -> impl Iterator<Item = (String, Vec<u8>, Json)> {
    let directory = support::get_corpus_path("pgex");
    let expected = std::fs::read(directory.join("expected.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_slice(&expected).unwrap();
    assert_eq!(
        expected.len() + 1,
        support::list_files(&directory).len(),
        "a file has no statistics"
    );
    expected
        .into_iter()
        .filter(move |(_, statistics)| {
            is_valid == (statistics["loads"] == true && statistics["utf8"] != false)
        })
        .map(move |(name, statistics)| {
            println!("{name}");
            let bytes = std::fs::read(directory.join(&name)).unwrap();
            (name, bytes, statistics)
        })
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_expected_statistics() {
    for (name, bytes, expected) in read_files(true) {
        assert_eq!(compute_statistics(&name, &pgex::from_slice(&bytes).unwrap()), expected);
    }
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn round_trips_files_through_value() {
    // Only the small files are quick to read in a debug build.
    for (_, bytes, _) in read_files(true).filter(|(_, bytes, _)| bytes.len() < 40_000) {
        let value: Value = pgex::from_slice(&bytes).unwrap();
        assert!(pgex::from_str::<Value>(&pgex::to_string(&value).unwrap()).unwrap() == value);
        assert!(pgex::from_value::<File>(value).unwrap() == pgex::from_slice(&bytes).unwrap());
    }
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reports_first_invalid_line_of_corrupt_file() {
    type IsBad = fn(&[u8]) -> bool;
    for (_, bytes, expected) in read_files(false) {
        let (cause, is_bad): (_, IsBad) = match expected["why"].as_str() {
            _ if expected["utf8"] == false => ("UTF-8", |line| str::from_utf8(line).is_err()),
            Some("merge conflict markers") => ("conflict", |line| line.starts_with(b"<<<<<<<")),
            Some("XML, not PGE-X") => ("<?xml", |line| line.starts_with(b"<")),
            // Moondust rejects this, but nothing is lost by reading it.
            Some("NUL inside a string") => {
                assert!(!pgex::from_slice::<File>(&bytes).unwrap().block.is_empty());
                continue;
            }
            why => panic!("no outcome is known for {why:?}"),
        };
        let error = pgex::from_slice::<File>(&bytes).unwrap_err();
        let line = bytes.split(|&byte| byte == b'\n').position(is_bad).unwrap() + 1;
        assert!(error.line() == line && error.message().contains(cause), "line {line}: {error}");
    }
}
