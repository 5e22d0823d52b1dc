use triform::diff::Version;
use triform::pgex::moondust::Kind;
use triform::veado::{Container, Properties, Property};
use triform::{lax, pgex, veado};

use crate::{format_rows, format_section};

fn compare_records<T: AsRef<str>>(name: &str, old: &[T], new: &[T]) -> String {
    Kind::Level.diff(format_section(name, old), format_section(name, new)).unwrap().to_string()
}

#[test]
fn ignores_formatting_of_levels() {
    let old = "HEAD\nTL:\"a\\,b\";XTRA:\"{\\\"a\\\"\\:1}\";\nHEAD_END\nBGO\nID:1;X:0;Y:0;ZO:2;\nID:2;X:0;Y:0;\nBGO_END\n";
    for new in [
        old.replace('\n', "\r\n"),
        format!("\u{feff}{}", old.trim_end()),
        old.replace("\nBGO\n", "\n\nBGO\n\n").replace("ID:1;", " ID: 1 ;"),
        old.replace("ID:1;X:0;", "X:0;ID:1;"),
        old.replace("ZO:2", "ZO:2.0").replace("ID:2", "ID:02"),
        old.replace("ID:2;", "ID:2;LR:\"Default\";SP:-1;"),
        old.replace("a\\,b", "a,b").replace("\\:1}", "\\: 1\\n}"),
        old.replace(";XTRA", ";\nXTRA"),
        old.replace("\nID:2", "\nBGO_END\nNPC\nNPC_END\nBGO\nID:2"),
        [&old[old.find("BGO").unwrap()..], &old[..old.find("BGO").unwrap()]].concat(),
    ] {
        assert_eq!(Kind::Level.diff(old, &new).unwrap().to_string(), "", "{new}");
    }
}

#[test]
fn compares_all_occurrences_of_marker() {
    let diff = compare_records("NPC", &["ID:1;U:1;X:0;U:2;"], &["ID:1;U:1;X:0;U:3;"]);
    assert_eq!(diff, "NPC 0 (ID 1 at 0,0): U 1; 2 -> 1; 3\n");
}

/// The fields of the first record have a fast path, and those of the others do not.
#[test]
fn matches_integers_in_any_notation() {
    let format_npcs =
        |npc, x| [npc, &*format!("ID:2;X:{x};Y:0;MG:\"{:30}\";", "")].map(String::from);
    let old = format_npcs("ID:70;X:-5;Y:0;GA:12345678901;FD:0;", 0);
    for npc in ["Y:0;GA:12345678901.0;X:-5;ID:70;", "ID:070;X:-05;Y:-0;GA:12345678901;"] {
        let diff = compare_records("NPC", &old, &format_npcs(npc, 1));
        assert_eq!(diff, "NPC 1 (ID 2 at 1,0): moved from 0,0\n", "{npc}");
    }
}

#[test]
fn ignores_formatting_of_one_of_two_identical_records() {
    let old = ["ID:1;X:0;", "ID:2;X:0;", "ID:1;X:0;"];
    assert_eq!(compare_records("NPC", &old, &["X:0;ID:1;", old[1], old[2]]), "");
}

#[test]
fn distinguishes_moved_added_removed_and_reordered_records() {
    let old =
        ["ID:1;X:0;Y:0;", "ID:2;X:32;Y:0;", "ID:3;X:64;Y:0;", "ID:4;X:96;Y:0;", "ID:5;X:128;Y:0;"];
    let new =
        [old[4], "ID:1;X:8;Y:0;FD:1;", "ID:9;X:500;Y:0;MG:\"a\\nb\";FORK:[1];", old[2], old[3]];
    let expected = "NPC 1 (ID 2 at 32,0): removed\n\
        NPC 0 (ID 5 at 128,0): reordered from index 4\n\
        NPC 1 (ID 1 at 8,0): moved from 0,0\n\
        NPC 1 (ID 1 at 8,0): friendly 0 -> 1\n\
        NPC 2 (ID 9 at 500,0): added with message \"a\\nb\", FORK [1]\n";
    assert_eq!(compare_records("NPC", &old, &new), expected);
}

#[test]
fn summarizes_rows_that_move_onto_their_own_tiles() {
    for row_count in [1, 5] {
        let expected = format!("BLOCK ({} times): moved by 32,0\n", 10 * row_count);
        let (old, new) = (format_rows(row_count, 0), format_rows(row_count, 32));
        assert_eq!(compare_records("BLOCK", &old, &new), expected);
    }
}

#[test]
fn summarizes_each_repeated_change_separately() {
    let old = format_rows(2, 0);
    let mut new: Vec<_> = old[..15].iter().map(|block| block.replace("ID:1", "ID:7")).collect();
    new[3] += "CN:9;";
    let expected = "BLOCK (5 times): removed with id 1, width 32, height 32\n\
        BLOCK (15 times): id 1 -> 7\n\
        BLOCK 3 (ID 7 at 96,0): contents 0 -> 9\n";
    assert_eq!(compare_records("BLOCK", &old, &new), expected);
}

#[test]
fn finds_changed_copy_among_identical_records() {
    let old = vec!["ID:1;X:0;Y:0;"; 3000];
    let mut new = old.clone();
    (new[700], new[2000]) = ("ID:1;X:0;Y:0;FD:1;", "ID:1;X:5;Y:0;");
    let expected =
        "NPC 700 (ID 1 at 0,0): friendly 0 -> 1\nNPC 2000 (ID 1 at 5,0): moved from 0,0\n";
    assert_eq!(compare_records("NPC", &old, &new), expected);
}

#[test]
fn names_records_by_key() {
    let old = ["ET:\"a\";SSS:[\"ID\\:2\\;MI\\:5\\;\"];", "ET:\"b\";MG:\"x\";"];
    let new = ["ET:\"a\";SSS:[\"ID\\:2\\;MI\\:6\\;\"];LH:[\"l\"];", "ET:\"c\";MG:\"x\";"];
    let expected = "EVENTS_CLASSIC 0 (ET \"a\") section_changes 0 (ID 2): music 5 -> 6\n\
        EVENTS_CLASSIC 0 (ET \"a\"): hide_layers [] -> [\"l\"]\n\
        EVENTS_CLASSIC 1 (ET \"c\"): name \"b\" -> \"c\"\n";
    assert_eq!(compare_records("EVENTS_CLASSIC", &old, &new), expected);
}

#[test]
fn abbreviates_long_values_and_escapes_control_characters() {
    let [old, new] =
        ["a", "\u{1b}"].map(|middle| format!("t:\"{0}{middle}{0}\";", "é".repeat(100)));
    let expected = format!("record 0: t …{0}a{0}… -> …{0}\\u{{1b}}{0}…\n", "é".repeat(24));
    assert_eq!(pgex::diff(old, new).unwrap().to_string(), expected);
}

#[test]
fn compares_pgex_without_model() {
    let old = "a\nx:1;b:10;\nsub\ny:1;\nsub_END\na_END\nnote\none\ntwo\nnote_END\ngone\ngone_END\n";
    let new = "a\nx:1;x?bool:;b:010;\nsub\ny:2;\nsub_END\na_END\nnote\none\n2\nnote_END\n";
    let expected = "a 0: x 1 -> 1; ?bool\n\
        a 0: b 10 -> 010\n\
        a 0 sub 0: y 1 -> 2\n\
        note line 2: -two\n\
        note line 2: +2\n\
        gone: section removed\n";
    assert_eq!(pgex::diff(old, new).unwrap().to_string(), expected);
}

#[test]
fn compares_each_side_of_conflicts() {
    let old = "NPC\nID:1;X:0;Y:0;\nNPC_END\n";
    let new = "NPC\r\n<<<<<<< HEAD\r\nID:1;X:0;Y:0;FD:1;\r\n||||||| base\r\nID:5;\r\n=======\r\n>>>>>>> b\r\nNPC_END\r\n";
    let expected = "unresolved conflicts: 0 -> 1\n\
        NPC 0 (ID 1 at 0,0): friendly 0 -> 1\n\
        NPC 0 (ID 1 at 0,0): removed (second side of a conflict)\n";
    assert_eq!(Kind::Level.diff(old, new).unwrap().to_string(), expected);
    assert!(Kind::Level.diff(new, new).unwrap().is_empty());

    let unbalanced = "NPC\n<<<<<<< HEAD\nNPC_END\n=======\n>>>>>>> b\n";
    assert!(Kind::Level.diff(old, unbalanced).unwrap().to_string().contains("+<<<<<<< HEAD\n"));
    let diff = lax::diff("<<<<<<< a\nx 1\n=======\nx 2\n>>>>>>> b\n", "x 1\n").unwrap();
    assert_eq!(
        diff.to_string(),
        "unresolved conflicts: 1 -> 0\n/x: 2 -> 1 (second side of a conflict)\n"
    );
}

#[test]
fn reports_version_that_is_invalid() {
    let error = pgex::diff("a:1;", "a:1;\nb:1:2;").unwrap_err();
    assert_eq!((error.version, error.error.line()), (Version::New, 2));
    assert_eq!(lax::diff(b"\xff", "").unwrap_err().version, Version::Old);
    assert_eq!(veado::diff(b"\0", b"VEADOTUBE").unwrap_err().version, Version::Old);
}

#[test]
fn compares_lax_by_path() {
    let format_page =
        |number, label| format!("page {number}\n  label {label}\n  layer {label}\n    visible\n");
    let old = ["#Laidout 0.097 Document\n", &format_page(0, "A"), &format_page(1, "B")].concat();
    let new = [
        "#Laidout 0.098 Document\n",
        &format_page(0, "new one"),
        &format_page(1, "A"),
        &format_page(2, "B"),
    ];
    let expected = "/$header: \"Laidout 0.097 Document\" -> \"Laidout 0.098 Document\"\n\
        /page/0: added 0 {label \"new one\", layer \"new one\" {visible}}\n\
        /page/1: 0 -> 1\n\
        /page/2: 1 -> 2\n";
    assert_eq!(lax::diff(old, new.concat()).unwrap().to_string(), expected);

    let old: String = (0..9).map(|number| format_page(number, "A")).collect();
    let diff = lax::diff(&old, old.replace("visible", "visible no")).unwrap();
    assert_eq!(diff.to_string(), "/page/*/layer/visible (9 times): (no value) -> no\n");
}

#[test]
fn reports_order_of_lax_siblings_only_among_repeated_names() {
    assert!(
        lax::diff("# a\na 1\nb \\\n  x\n  y\n", "b << END\nx\ny\nEND\na 1 # c").unwrap().is_empty()
    );
    let diff = lax::diff("l 1\nl 2\nl 3\n", "l 3\nl 1\nl 2\n").unwrap();
    assert_eq!(diff.to_string(), "/l/0: reordered\n");
}

#[test]
fn compares_dictionaries_by_key() {
    let encode = |entries: Vec<(&str, Property)>| Properties::from_iter(entries).to_bytes();
    let old = encode(vec![
        ("a/b", 1.into()),
        ("p", [0.0, 1.5].into()),
        ("z", 0.into()),
        ("n", f64::NAN.into()),
    ]);
    let zero = Property::from_raw(3, &[0]).unwrap();
    let new = encode(vec![
        ("z", zero),
        ("n", f64::NAN.into()),
        ("p", [0.0, 2.0].into()),
        ("c", "x".into()),
    ]);
    let expected = "/a/b: removed 1\n/p: [0.0, 1.5] -> [0.0, 2.0]\n/c: added \"x\"\n";
    assert_eq!(veado::diff(old, new).unwrap().to_string(), expected);
}

#[test]
fn compares_every_part_of_containers() {
    let old = b"VEADOTUBE\x01\0\0\0NODX\x03\0\0\0\x01a\0\x02\0\0\0ABMP\x02\0\0\0ab\
        \x03\0\0\0LSTG\x02\0\0\0\0x\x04\0\0\0THMB\0\0\0\0\x05\0\0\0META\0\0\0\0";
    let mut new = Container::new();
    new.push(5, "META", b"").unwrap();
    new.push(1, "NODX", b"\x01b\x02\x01k\x01\x07\0").unwrap();
    new.push(2, "ABMP", b"abc").unwrap();
    new.push(3, "LSTG", b"\0y").unwrap();
    new.push(4, "ASFD", b"").unwrap();
    let new = new.to_bytes();
    let expected = "/4 (THMB): removed, 0 bytes\n\
        /5 (META): reordered\n\
        /1 (NODX): bytes before the dictionary changed, 2 -> 2 bytes\n\
        /1/k: added 7\n\
        /2 (ABMP): payload changed, 2 -> 3 bytes\n\
        /3 (LSTG): bytes after the dictionary changed, 1 -> 1 bytes\n\
        /4 (ASFD): added, 0 bytes\n\
        bytes after the last chunk changed, 0 -> 13 bytes\n";
    assert_eq!(veado::diff(old, [&new[..], b"!"].concat()).unwrap().to_string(), expected);
    assert!(veado::diff(&new, &new[..new.len() - 12]).unwrap().is_empty());
}

#[test]
fn aligns_long_lists_of_repeated_records() {
    let old: Vec<_> = (0..2000).map(|n| format!("ID:{};X:0;Y:0;", 1 + n * n % 7)).collect();
    let mut new = old.clone();
    new.insert(1500, "ID:9;X:5;Y:5;".into());
    new.remove(900);
    new.insert(100, old[3].clone());
    new.push(old[0].clone());
    let diff = Kind::Level.diff(format_section("NPC", old), format_section("NPC", new)).unwrap();
    assert_eq!(diff.changes().len(), 3, "{diff:#}");
}
