//! Real files, against what Moondust's library read from them.

use serde_json::{Value as Json, json};
use triform::pgex::moondust::{Kind, Level, Meta, Tile, World};
use triform::validation::{Diagnostic, Validator};
use triform::{Value, pgex};

use super::{LEGACY_MARKERS, Model, assert_round_trip, support};

/// A section's count of records, and its sums of `ID`, `X` and `Y`.
macro_rules! sums {
    ($records:expr) => {{
        let (id, x, y) = $records
            .iter()
            .fold((0, 0, 0), |(id, x, y), record| (id + record.id, x + record.x, y + record.y));
        json!([$records.len(), id, x, y])
    }};
}

fn summarize_level(level: &Level) -> Json {
    json!({
        "title": level.header.title,
        "BLOCK": sums!(level.blocks),
        "BGO": sums!(level.bgos),
        "NPC": sums!(level.npcs),
        "npc_message_bytes": level.npcs.iter().map(|npc| npc.message.len()).sum::<usize>(),
        "blocks_off_default_layer":
            level.blocks.iter().filter(|block| block.layer != "Default").count(),
        "doors": level.warps.len(),
    })
}

fn summarize_world(world: &World) -> Json {
    let tiles = |tiles: &[Tile]| sums!(tiles);
    json!({
        "title": world.header.title,
        "TILES": tiles(&world.tiles),
        "SCENERY": tiles(&world.scenery),
        "PATHS": tiles(&world.paths),
        "LEVELS": sums!(world.levels),
    })
}

/// The records of a section, or the one record that it reads as.
fn get_records(section: &Value) -> &[Value] {
    section.as_array().map_or(std::slice::from_ref(section), |records| records)
}

/// Compares a record with its saved form, both read without the model.
fn assert_kept<T: Model>(name: &str, before: &Value, after: &Value) {
    let load = |record: &Value| {
        pgex::from_str::<T>(&pgex::to_string(&triform::value!({ name: record })).unwrap()).unwrap()
    };
    for (marker, value) in before.as_object().unwrap() {
        match after.get(marker) {
            Some(saved) => assert_same(value, saved),
            None if name == "EVENTS_CLASSIC" && LEGACY_MARKERS.contains(&marker.as_str()) => {
                assert_carried_over(marker, value, after)
            }
            None => {
                let mut without = before.clone();
                without.as_object_mut().unwrap().remove(marker);
                assert!(load(&without) == load(before), "{name} lost {marker}:{value}");
            }
        }
    }
}

/// Finds each element of an old list in the event's `SSS`, unless it leaves its section alone.
fn assert_carried_over(marker: &str, list: &Value, event: &Value) {
    let changes = event.get("SSS").map_or(&[][..], get_records).iter();
    let changes: Vec<Value> =
        changes.map(|text| pgex::from_str(text.as_str().unwrap()).unwrap()).collect();
    let markers: &[&str] = match marker {
        "SM" => &["MI"],
        "SB" => &["BG"],
        _ => &["SL", "ST", "SB", "SR"],
    };
    for (section, element) in get_records(list).iter().enumerate() {
        let change = changes.iter().find(|change| change["ID"] == section).unwrap_or_default();
        let old: Vec<i64> =
            element.as_str().unwrap().split(',').map(|n| n.parse().unwrap()).collect();
        assert_eq!(change[markers[0]].as_i64().unwrap_or(-1), old[0]);
        if !(-2..0).contains(&old[0]) {
            let new = markers[1..].iter().map(|marker| change[marker].as_i64().unwrap_or(0));
            assert_eq!(new.collect::<Vec<_>>(), old[1..]);
        }
    }
}

fn assert_same(before: &Value, after: &Value) {
    if before == after {
        return;
    }
    // Only records in strings may differ: in their order, and by fields at their default.
    assert_eq!(get_records(before).len(), get_records(after).len());
    for (before, after) in get_records(before).iter().zip(get_records(after)) {
        let [before, after] =
            [before, after].map(|text| pgex::from_str::<Value>(text.as_str().unwrap()).unwrap());
        for (marker, value) in before.as_object().unwrap() {
            let is_default = *value == 0 || *value == "";
            assert_eq!(after.get(marker).or(is_default.then_some(value)), Some(value));
        }
    }
}

fn check_file<T: Model>(bytes: &[u8], figures: impl Fn(&T) -> Json) -> triform::Result<Json> {
    let file: T = pgex::from_slice(bytes)?;
    let (before, after): (Value, Value) =
        (pgex::from_slice(bytes)?, pgex::from_str(&assert_round_trip(&file))?);
    for (name, section) in before.as_object().unwrap() {
        let (before, after) = (get_records(section), after.get(name).map(get_records));
        let blank = [triform::value!({})];
        let after = after.unwrap_or(&blank);
        assert_eq!(before.len(), after.len(), "{name}");
        before.iter().zip(after).for_each(|(before, after)| assert_kept::<T>(name, before, after));
    }
    assert!(after.as_object().unwrap().keys().all(|name| before.get(name).is_some()));
    Ok(figures(&file))
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn round_trips_every_loadable_file() {
    let directory = support::get_corpus_path("pgex");
    let expected = std::fs::read(directory.join("expected.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_slice(&expected).unwrap();
    for (name, mut expected) in expected {
        println!("{name}");
        let bytes = std::fs::read(directory.join(&name)).unwrap();
        if bytes.contains(&0) {
            let saved = pgex::from_slice::<Level>(&bytes).and_then(|level| pgex::to_vec(&level));
            assert!(saved.unwrap_err().message().contains("NUL"));
            continue;
        }
        let figures = match name.rsplit('.').next().unwrap() {
            "lvlx" => check_file(&bytes, summarize_level),
            "wldx" => check_file(&bytes, summarize_world),
            "meta" => {
                check_file(&bytes, |meta: &Meta| json!({ "bookmarks": meta.bookmarks.len() }))
            }
            _ => check_file(&bytes, |_: &pgex::moondust::Save| json!({})),
        };
        let loads = expected.as_object_mut().unwrap().remove("loads").unwrap();
        if loads == true && expected["utf8"] != false {
            assert_eq!(figures.unwrap(), expected);
        } else {
            assert!(figures.unwrap_err().line() > 0);
        }
    }
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reports_errors_for_exactly_the_files_that_do_not_load() {
    let directory = support::get_corpus_path("pgex");
    let expected = std::fs::read(directory.join("expected.json")).unwrap();
    for (name, expected) in serde_json::from_slice::<serde_json::Map<_, _>>(&expected).unwrap() {
        let kind = Kind::from_extension(name.rsplit('.').next().unwrap()).unwrap();
        let diagnostics = kind.validate(&std::fs::read(directory.join(&name)).unwrap());
        assert_eq!(expected["loads"], !diagnostics.iter().any(Diagnostic::is_error), "{name}");
    }
}
