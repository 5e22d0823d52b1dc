//! `set` and `update` keep unchanged text, comments and unknown data.

use std::collections::{BTreeMap, BTreeSet};

use triform::lax::{self, Lax};
use triform::pgex::{self, Pgex};
use triform::{Value, value};

use crate::{edit_text, remove_path, types, update_text};

#[test]
fn treats_lossily_read_text_as_unknown_data() {
    types! {
        struct Root<T> { r: Vec<T> }
        struct Tagged { k: Kind, x: u8 }
        enum Kind { Known, #[serde(other)] Other }
        struct Narrow { k: f32, x: u8 }
        struct Flattened { x: u8, #[serde(flatten)] rest: BTreeMap<String, Value> }
    }
    let mut level = pgex::Document::parse("r\nk:\"Foo\";x:1;\nk:\"Bar\";x:2;\nr_END\n").unwrap();
    assert!(level.update(&Root { r: vec![Tagged { k: Kind::Other, x: 3 }] }).is_err());
    let mut level =
        pgex::Document::parse("r\nk:0.1000000001;x:1;\nk:0.1000000002;x:2;\nr_END\n").unwrap();
    assert!(level.update(&Root { r: vec![Narrow { k: 0.1, x: 3 }] }).is_err());
    let mut book = lax::Document::parse("r\n  x 1\n  k true\nr\n  x 2\n  k\n").unwrap();
    assert!(
        book.update(&Root {
            r: vec![Flattened { x: 3, rest: [("k".into(), value!(true))].into() }]
        })
        .is_err()
    );

    // Another encoding of the same value is not lost data.
    let removed =
        update_text::<Pgex, _>("r\nk:1;x:1;\nk:2.50;x:2;\nr_END\n", |root: &mut Root<Narrow>| {
            root.r.remove(0);
            root.r[0].x = 3;
        });
    assert_eq!(removed, "r\nk:2.50;x:3;\nr_END\n");
}

types! {
    struct Level { r: Vec<Record> }
    struct Record { x: i32, #[serde(default)] y: i32 }
}

#[test]
fn gives_new_record_no_unknown_data() {
    let text = "r\nx:1;y:7;locked:1;\nx:2;y:8;locked:1;\nr_END\n";
    let pushed = update_text::<Pgex, _>(text, |level: &mut Level| {
        level.r[1] = Record { x: 5, y: 5 };
        level.r.push(Record { x: 9, y: 9 });
    });
    assert_eq!(pushed, "r\nx:1;y:7;locked:1;\nx:5;y:5;locked:1;\nx:9;y:9;\nr_END\n");
    let inserted = update_text::<Pgex, _>(text, |level: &mut Level| {
        level.r[0].x = 5;
        level.r.insert(0, Record { x: 9, y: 9 });
    });
    assert_eq!(inserted, "r\nx:9;y:9;\nx:5;y:7;locked:1;\nx:2;y:8;locked:1;\nr_END\n");
}

#[test]
fn rejects_records_that_are_closer_to_each_other() {
    let text = "r\nx:50;y:5;u:\"a\";\nx:10;y:7;u:\"b\";\nr_END\n";
    let create_level =
        |records: [(i32, i32); 2]| Level { r: records.map(|(x, y)| Record { x, y }).into() };
    let mut level = pgex::Document::parse(text).unwrap();
    assert!(
        level
            .update(&create_level([(11, 8), (51, 6)]))
            .unwrap_err()
            .message()
            .contains("each record")
    );
    // An offset that brings one record near the other is not a swap.
    level.update(&create_level([(11, 6), (-29, 8)])).unwrap();
    assert_eq!(level.to_string(), "r\nx:11;y:6;u:\"a\";\nx:-29;y:8;u:\"b\";\nr_END\n");
}

#[test]
fn updates_nested_record_in_root_record() {
    types! { struct Root { a: Inner } struct Inner { x: u8 } }
    assert_eq!(
        update_text::<Pgex, _>(r#"a:"x\:1\;u\:7\;";"#, |root: &mut Root| root.a.x = 2),
        r#"a:"x\:2\;u\:7\;";"#
    );
}

#[test]
fn moves_first_comment_with_its_attribute() {
    let text = "# boss\nr\n  x 2\n# minion\nr\n  x 1\n";
    let sort = |level: &mut Level| level.r.sort_by_key(|record| record.x);
    assert_eq!(update_text::<Lax, _>(text, sort), "# minion\nr\n  x 1\n# boss\nr\n  x 2\n");
    assert_eq!(remove_path::<Lax>(text, "r/0"), "# minion\nr\n  x 1\n");
    let signed = text.replace("# boss", "#Laidout 0.097 Document");
    assert_eq!(
        update_text::<Lax, _>(&signed, sort),
        "#Laidout 0.097 Document\n# minion\nr\n  x 1\nr\n  x 2\n"
    );

    types! { struct Titled { #[serde(rename = "$header")] header: String, r: Vec<Record> } }
    assert_eq!(
        update_text::<Lax, _>(text, |titled: &mut Titled| _ = titled.r.remove(0)),
        "# boss\n# minion\nr\n  x 1\n"
    );
    let mut document = lax::Document::parse(text).unwrap();
    document.set("r/0/x", &3).unwrap();
    assert_eq!(document.header(), Some(" boss"));
    document.set_header("new").unwrap();
    assert!(document.to_string().starts_with("#new\nr\n  x 3\n"));
}

#[test]
fn inserts_field_above_comment_of_next_one() {
    types! { struct Settings { a: Option<u8>, first: Option<u8>, autosave: bool } }
    let add = |settings: &mut Settings| settings.first = Some(1);
    assert_eq!(
        update_text::<Lax, _>(" #Autosave settings\nautosave false\n", add),
        "first 1\n #Autosave settings\nautosave false\n"
    );
    assert_eq!(
        update_text::<Lax, _>("a 1\n\n #Autosave\nautosave false\n", add),
        "a 1\nfirst 1\n\n #Autosave\nautosave false\n"
    );
}

#[test]
fn keeps_unchanged_lines_of_list() {
    let text = "a x # one\na y # two\n";
    assert_eq!(edit_text::<Lax>(text, |d| d.set("a", &["x", "z"][..])), "a x # one\na z # two\n");
    assert_eq!(edit_text::<Lax>(text, |d| d.set("a", &["x", "z"])), "a x # one\na z # two\n");
    assert_eq!(
        edit_text::<Lax>(text, |d| d.set("a", &["w", "y", "x"][..])),
        "a w\na y # two\na x # one\n"
    );
    assert_eq!(
        edit_text::<Lax>("w 1 # a\nw 2 # b\n", |d| d.set("w", &[1, 3])),
        "w 1 # a\nw 3 # b\n"
    );
    assert_eq!(
        edit_text::<Lax>("m (1, 0.50, 2)\n", |d| d.set("m", &[1.0, 0.5, 3.0, 4.5])),
        "m (1, 0.50, 3, 4.5)\n"
    );
    assert_eq!(edit_text::<Pgex>("a:[1.50, 2];", |d| d.set("a", &(1.5, 7, 2))), "a:[1.50, 7, 2];");
    let paper = "p\n  w 1.50 # c\n  on\n  old 1\n";
    assert_eq!(
        edit_text::<Lax>(paper, |d| d.set("p", &value!({ "w": 1.5, "on": true }))),
        "p\n  w 1.50 # c\n  on\n"
    );

    types! { struct Names { a: Vec<String> } struct Tags { a: BTreeSet<u8> } }
    assert_eq!(
        update_text::<Lax, _>("a?[] # none yet\n", |names: &mut Names| names.a =
            vec!["x".into(), "y".into()]),
        "a x # none yet\na y\n"
    );
    assert_eq!(
        update_text::<Pgex, _>("a:[3,1,2];", |tags: &mut Tags| tags.a = [0, 1, 3].into()),
        "a:[3,1,0];"
    );
}

#[test]
fn keeps_unchanged_lines_of_block() {
    types! { struct Note { a: String } struct Numbers { a: Vec<u8> } }
    for (text, new, expected) in [
        ("a \\\n  x # one\n  y # two\n", "x\nz", "a \\\n  x # one\n  z # two\n"),
        (
            "a \\\r\n\tx # one\r\n\ty # two\r\n",
            "w\nx\n\n y",
            "a \\\r\n\tw\r\n\tx # one\r\n\t.\r\n\t y # two\r\n",
        ),
        ("a \\\n  Hello\n", "Bye", "a \\\n  Bye\n"),
        ("a \\\n  x # one\n", "#1", "# one\na \"#1\"\n"),
        ("a < EOT\n    x\n    y\n    EOT\n", "x\nz", "a < EOT\n    x\n    z\n    EOT\n"),
        ("a << EOT\nx\n y\nEOT\n", "x\n z", "a << EOT\nx\n z\nEOT\n"),
        ("a < EOT\n  x\n  EOT\n", "x\nEOT", "a \\\n  x\n  EOT\n"),
    ] {
        assert_eq!(update_text::<Lax, _>(text, |note: &mut Note| note.a = new.into()), expected);
        assert_eq!(edit_text::<Lax>(text, |d| d.set("a", new)), expected);
    }
    let numbers = "a \\\n  1 2 # one\n  3 4 # two\n";
    assert_eq!(
        update_text::<Lax, _>(numbers, |numbers: &mut Numbers| numbers.a.push(5)),
        numbers.replace('4', "4 5")
    );
    assert_eq!(edit_text::<Lax>(numbers, |d| d.set("a", &[1, 3, 4])), numbers.replace("1 2", "1"));
    assert_eq!(
        edit_text::<Lax>(numbers, |d| d.set("a", &vec![(3, 4), (5, 6)])),
        "a \\\n  3 4 # two\n  5 6\n"
    );
}

#[test]
fn changes_one_token_of_rows() {
    types! { struct Path { #[serde(with = "lax::rows")] points: Vec<(String, f64)> } }
    let text = "points \\\n  vS 1.50 #start\n  p 2\n";
    assert_eq!(
        update_text::<Lax, _>(text, |path: &mut Path| path.points[1].1 = 3.0),
        text.replace('2', "3")
    );
    assert_eq!(
        update_text::<Lax, _>(text, |path: &mut Path| path.points[0].0 = "v".into()),
        text.replace("vS", "v")
    );
    assert_eq!(
        update_text::<Lax, _>(text, |path: &mut Path| path.points.reverse()),
        "points \\\n  p 2\n  vS 1.50 #start\n"
    );
}

#[test]
fn updates_arguments_of_color() {
    types! { struct Style { color: Color } #[allow(non_camel_case_types)] enum Color { rgbaf(f64, f64, f64, f64), grayf(f64, f64) } }
    let text = "color rgbaf(1, 0, 0.50, 1) # red\n";
    let set_color =
        |color: Color| update_text::<Lax, _>(text, |style: &mut Style| style.color = color);
    assert_eq!(
        set_color(Color::rgbaf(0.0, 0.25, 0.5, 1.0)),
        "color rgbaf(0, 0.25, 0.50, 1) # red\n"
    );
    assert_eq!(set_color(Color::grayf(0.5, 1.0)), "color grayf(0.50, 1) # red\n");
    assert_eq!(
        edit_text::<Lax>(text, |d| d.set("color", &Color::rgbaf(1.0, 1.0, 0.5, 1.0))),
        "color rgbaf(1.0, 1.0, 0.5, 1.0) # red\n"
    );
}

#[test]
fn clears_only_presence_flags_by_removal() {
    let set_flag = |text, name, value: bool| edit_text::<Lax>(text, |d| d.set(name, &value));
    assert_eq!(set_flag("closed\nvisible\n", "closed", false), "visible\n");
    assert_eq!(set_flag("closed\nvisible\n", "visible", false), "closed\nvisible false\n");
    assert_eq!(set_flag("visible\n", "closed", true), "visible\nclosed\n");
    assert_eq!(set_flag("closed true\n", "closed", false), "closed false\n");
    assert_eq!(
        set_flag("#Laidout 0.097 Document\nclosed true\n", "closed", false),
        "#Laidout 0.097 Document\n"
    );
}

#[test]
fn ends_heredoc_with_lf_in_crlf_file() {
    assert_eq!(
        edit_text::<Lax>("a x\r\nb 1\r\n", |d| d.set("a", "one\n#2")),
        "a < END\r\n  one\n  #2\n  END\nb 1\r\n"
    );
    assert_eq!(
        edit_text::<Lax>("b 1\r\n", |d| d.set("c/a", "one\n#2")),
        "b 1\r\nc\r\n  a < END\r\n    one\n    #2\n    END\n"
    );
}
