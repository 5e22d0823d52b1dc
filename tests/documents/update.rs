//! `update` changes what differs, and nothing else.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use serde::{Deserialize, Serialize, Serializer};
use triform::lax::{self, Attribute, Flag, Lax};
use triform::pgex::{self, Pgex};
use triform::veado;

use crate::{list_changed_lines, types, update_text};

types! {
    #[serde(rename_all = "UPPERCASE")]
    struct Level { block: Vec<Block> }
    #[serde(rename_all = "UPPERCASE")]
    struct Block { x: i64, mg: Option<String> }
    struct Point { x: f64, y: f64 }
}

#[test]
fn changes_one_line_of_large_level() {
    let mut text = String::from("HEAD\r\nTL:\"Big\";\r\nHEAD_END\r\nBLOCK\r\n");
    for n in 0..24_000 {
        write!(text, "ID:{};X:{};Y:-200000;W:32;H:32;\r\n", n % 700, n * 32).unwrap();
    }
    text.push_str("BLOCK_END");
    assert!(text.len() > 900_000);
    let moved = update_text::<Pgex, _>(&text, |level: &mut Level| level.block[701].x += 32);
    assert_eq!(
        list_changed_lines(&text, &moved),
        [("ID:1;X:22432;Y:-200000;W:32;H:32;\r\n", "ID:1;X:22464;Y:-200000;W:32;H:32;\r\n")]
    );
}

#[test]
fn keeps_comment_spacing_and_style() {
    types! { struct Sound { volume: u8, on: bool, gain: f64, name: String, at: Point, size: [f64; 2] } }
    let text = "volume  3 # quiet\non Yes\ngain 2\nname \"a\"\nat (1.50, 2)\nsize 1.50,2\n";
    let after = update_text::<Lax, _>(text, |sound: &mut Sound| {
        (sound.volume, sound.on, sound.gain, sound.name) = (4, false, 3.0, "b".into());
        (sound.at.y, sound.size[1]) = (7.0, 2.5);
    });
    assert_eq!(
        after,
        "volume  4 # quiet\non No\ngain 3\nname \"b\"\nat (1.50, 7)\nsize 1.50,2.5\n"
    );
}

#[test]
fn removes_none_and_false_flag() {
    types! { struct Path { #[serde(default)] open: bool, #[serde(default)] closed: Flag, id: Option<u8> } }
    let clear = |path: &mut Path| *path = Path { open: false, closed: Flag(false), id: None };
    assert_eq!(update_text::<Lax, _>("open\nclosed\nid 1\nother\n", clear), "other\n");
    assert_eq!(
        update_text::<Pgex, _>("BLOCK\nMG:\"a\";X:1;Q:2;\nBLOCK_END\n", |level: &mut Level| {
            level.block[0].mg = None
        }),
        "BLOCK\nX:1;Q:2;\nBLOCK_END\n"
    );
}

#[test]
fn writes_placeholder_only_if_needed() {
    types! {
        struct Layer {
            visible: bool,
            #[serde(default = "get_default_dpi")]
            dpi: Option<u8>,
            id: Option<u8>,
            tags: Vec<String>,
        }
    }
    fn get_default_dpi() -> Option<u8> {
        Some(72)
    }
    let clear =
        |layer: &mut Layer| *layer = Layer { visible: false, dpi: None, id: None, tags: vec![] };
    assert_eq!(
        update_text::<Lax, _>("visible\ndpi 3\nid 1\ntags a\n", clear),
        "visible false\ndpi?\ntags?[]\n"
    );
    assert_eq!(
        update_text::<Pgex, _>("visible:1;dpi:3;id:1;tags:[\"a\"];", clear),
        "visible:0;dpi?:;tags?[]:;"
    );
}

#[test]
fn keeps_defaults_omitted() {
    types! { #[derive(Default)] #[serde(default)] struct Npc { x: u8, y: u8, z: u8, tags: Vec<u8> } }
    assert_eq!(update_text::<Lax, _>("q 1\nx 1\n", |npc: &mut Npc| npc.y = 2), "q 1\nx 1\ny 2\n");
    assert_eq!(update_text::<Pgex, _>("q:1;x:1;\n", |npc: &mut Npc| npc.y = 2), "q:1;x:1;y:2;\n");
}

#[test]
fn fills_empty_document() {
    let block = Block { x: 1, mg: None };
    let mut book = lax::Document::parse("# Settings\r\n").unwrap();
    let (mut level, mut properties) = (pgex::Document::default(), veado::Properties::new());
    book.update(&block).unwrap();
    level.update(&Level { block: vec![block.clone()] }).unwrap();
    properties.update(&block).unwrap();
    assert_eq!(
        [book.to_string(), level.to_string()],
        ["# Settings\r\nX 1\r\n", "BLOCK\nX:1;\nBLOCK_END\n"]
    );
    assert_eq!(properties, veado::Properties::from_iter([("X", 1)]));

    let error = lax::Document::parse("other 1\n").unwrap().update(&block).unwrap_err();
    assert_eq!(error.message(), "missing field `X`");
}

#[test]
fn omits_placeholders_in_new_record() {
    let push = |level: &mut Level| level.block.push(Block { x: 2, mg: None });
    assert_eq!(
        update_text::<Pgex, _>("BLOCK\nX:1;W:3;\nBLOCK_END\n", push),
        "BLOCK\nX:1;W:3;\nX:2;\nBLOCK_END\n"
    );
    assert_eq!(
        update_text::<Lax, _>("BLOCK\n\tX 1\nlast\n", push),
        "BLOCK\n\tX 1\nBLOCK\n\tX 2\nlast\n"
    );
}

#[test]
fn keeps_list_in_several_sections() {
    let text = "BLOCK\nX:1;a:1;\nBLOCK_END\nBGO\nBGO_END\nBLOCK\nX:2;a:2;\nBLOCK_END\n";
    assert_eq!(
        update_text::<Pgex, _>(text, |level: &mut Level| level.block[1].x = 9),
        text.replace("X:2", "X:9")
    );
    assert_eq!(
        update_text::<Pgex, _>(text, |level: &mut Level| level.block[0].x = 9),
        text.replace("X:1", "X:9")
    );
}

#[test]
fn keeps_alias_of_field() {
    types! { struct Paper { #[serde(alias = "w")] width: u8, height: u8 } }
    let widen = |paper: &mut Paper| paper.width = 5;
    assert_eq!(
        update_text::<Lax, _>("w 1 # inches\nheight 2\n", widen),
        "w 5 # inches\nheight 2\n"
    );
    assert_eq!(update_text::<Pgex, _>("q:3;w:1;height:2;", widen), "q:3;w:5;height:2;");

    // The wrong one of two that look alike is never changed.
    let mut paper = lax::Document::parse("q 1\nw 1\nheight 2\n").unwrap();
    let updated = paper.update(&Paper { width: 5, height: 2 });
    assert_eq!(
        paper.to_string(),
        format!("q 1\nw {}\nheight 2\n", if updated.is_ok() { 5 } else { 1 })
    );
}

#[test]
fn keeps_unknown_markers_of_nested_records() {
    types! { struct Event { #[serde(with = "pgex::nested")] moves: Vec<Block> } }
    assert_eq!(
        update_text::<Pgex, _>(r#"moves:["X\:1\;Q\:7\;","X\:2\;"];"#, |event: &mut Event| event
            .moves[0]
            .x =
            5),
        r#"moves:["X\:5\;Q\:7\;","X\:2\;"];"#
    );
}

#[test]
fn updates_laidout_values_in_place() {
    types! {
        struct Book {
            #[serde(rename = "$header")]
            header: String,
            object: Vec<Object>,
            #[serde(rename = "$rest")]
            rest: Vec<Attribute>,
        }
        enum Object { PathsData { points: Vec<(String, f64, f64)> } }
    }
    let text = "#Laidout 0.09\nid  7\nobject 0 PathsData\n  w 1\n  points \\\n    v 1.0 2\n    p 3 4\nz 1\n";
    let after = update_text::<Lax, _>(text, |book: &mut Book| {
        let Object::PathsData { points } = &mut book.object[0];
        points[1].2 = 8.0;
        book.header = "Laidout 0.1".into();
        book.rest[1].set("", &2).unwrap();
    });
    assert_eq!(after, text.replace("0.09", "0.1").replace("3 4", "3 8").replace("z 1", "z 2"));
}

#[test]
fn updates_hash_maps_and_sets_minimally() {
    types! { struct Index { sizes: HashMap<String, u8>, tags: HashSet<String> } }
    let text = "sizes\n  d 4\n  a 1 # one\n  c 3\n  b 2\ntags z # last\ntags x\n";
    let more: String = (0..20).map(|n| format!("tags t{n}\n")).collect();
    for _ in 0..20 {
        assert_eq!(update_text::<Lax, _>(text, |_: &mut Index| ()), text);
    }
    let text = &[text, &more].concat();
    let after = update_text::<Lax, _>(text, |index: &mut Index| {
        index.sizes.insert("a".into(), 9);
        index.tags.remove("x");
        index.tags.insert("y".into());
    });
    assert_eq!(after, text.replace("a 1", "a 9").replace("tags x\n", "") + "tags y\n");
}

#[test]
fn reorders_list_beside_hash_set() {
    types! { struct Both { set: HashSet<String>, list: Vec<String> } }
    for _ in 0..20 {
        let reverse = |both: &mut Both| both.list.reverse();
        let after = update_text::<Lax, _>("set a\nset b\nset c\nlist x # one\nlist y\n", reverse);
        assert!(after.ends_with("list y\nlist x # one\n"), "{after}");
        let after = update_text::<Pgex, _>(r#"set:["a","b","c"];list:["x","y"];"#, reverse);
        assert!(after.ends_with(r#"list:["y","x"];"#), "{after}");
    }
}

#[test]
fn updates_single_record() {
    let mut level = pgex::Document::parse("BLOCK\nX:0;a:1;\nX:32;a:2;\nBLOCK_END\n").unwrap();
    let mut book = lax::Document::parse("b\n\tX 0 # one\nb\n\tX 32 # two\n").unwrap();
    let shifted = |block: Block| Block { x: block.x + 32, ..block };
    for record in level.records_mut("BLOCK") {
        record.update(&shifted(record.read().unwrap())).unwrap();
    }
    for record in book.named_mut("b") {
        record.update(&shifted(record.read().unwrap())).unwrap();
    }
    assert_eq!(level.to_string(), "BLOCK\nX:32;a:1;\nX:64;a:2;\nBLOCK_END\n");
    assert_eq!(book.to_string(), "b\n\tX 32 # one\nb\n\tX 64 # two\n");
}

#[test]
fn keeps_document_after_serialization_error() {
    #[derive(Serialize, Deserialize)]
    struct Pair {
        a: u8,
        #[serde(serialize_with = "reject_nine")]
        b: u8,
    }
    fn reject_nine<S: Serializer>(&n: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        if n == 9 { Err(serde::ser::Error::custom("nine")) } else { serializer.serialize_u8(n) }
    }

    let bad = Pair { a: 5, b: 9 };
    let mut book = lax::Document::parse("a 1\nb 2\n").unwrap();
    let mut level = pgex::Document::parse("a:1;b:2;").unwrap();
    let mut properties = veado::Properties::from_iter([("a", 1), ("b", 2)]);
    let results = [
        book.update(&bad),
        book.set("c/d", &bad),
        level.update(&bad),
        level.set("a", &bad),
        properties.update(&bad),
    ];
    assert!(results.into_iter().all(|result| result.unwrap_err().message() == "nine"));
    assert_eq!([book.to_string(), level.to_string()], ["a 1\nb 2\n", "a:1;b:2;"]);
    assert_eq!(properties, veado::Properties::from_iter([("a", 1), ("b", 2)]));
}
