//! Markers and sections that Moondust does not know.

use proptest::prelude::*;
use serde_json::json;
use triform::pgex::moondust::{Block, Level, Npc};
use triform::pgex::{self, from_str};

use super::{assert_round_trip, assert_unchanged, format_read_error, format_section, support};

#[test]
fn preserves_unknown_markers_verbatim() {
    let fields =
        r#"SC:0;L:0;R:800;T:-600;B:0;MZ:1;MF:"";BG:1;MF2:"b.ogg";MFSEC:0;A:007;E:;F:x\;y;"#;
    let room = assert_unchanged::<Level>(&format_section("SECTION", fields)).sections.remove(0);
    assert_eq!((&*room.music_file, room.unknown.get("MF2")), ("", Some(r#""b.ogg""#)));

    let nested = r#"ET:"e";SEF:["ID\:1\;FP\:-1\;TTL\:-1\;FI\:\"a\\\,b\"\;"];AS:0;AX:0;AY:0;"#;
    let level: Level = assert_unchanged(&format_section("EVENTS_CLASSIC", nested));
    assert_eq!(level.events[0].effect_spawns[0].unknown.get("FI"), Some(r#""a\,b""#));
}

#[test]
fn preserves_unknown_sections_verbatim() {
    let others = "EMPTY\nEMPTY_END\nNOTES\n free: text\n\nINNER\nA:1;\nINNER_END\nNOTES_END\n";
    let known = format_section("ARRAYS", r#"N:"a";"#);
    let mut level: Level = from_str(&[others, &known].concat().replace('\n', "\r\n")).unwrap();
    assert_eq!(assert_round_trip(&level), [&known, others].concat());
    assert_eq!(level.unknown.get("NOTES"), Some(" free: text\n\nINNER\nA:1;\nINNER_END\n"));

    assert!(level.unknown.remove("NOTES") && level.unknown.remove("EMPTY"));
    assert!(!level.unknown.remove("EMPTY"));
    assert_eq!(level, assert_unchanged(&known));
}

#[test]
fn merges_repeated_unknown_names() {
    let (first, second) = (format_section("FORK", "A:1;"), format_section("FORK", "A:2;"));
    let block = format_section("BLOCK", "Q:1;R:2;Q:3;");
    for blocks in [1, 2] {
        let level: Level = from_str(&[&*first, &block.repeat(blocks), &second].concat()).unwrap();
        assert_eq!(level.unknown.get("FORK"), Some("A:1;\nA:2;\n"));
        assert_eq!(level.blocks[0].unknown.iter().collect::<Vec<_>>(), [("Q", "3"), ("R", "2")]);
    }
}

#[test]
fn rejects_misplaced_unknown_data() {
    assert!(format_read_error::<Level>("ID:1;X:2;\n").contains("a field outside any section"));
    assert!(
        format_read_error::<Level>("NPC\nID:1;\nSUB\nSUB_END\nNPC_END\n").contains("a sub-section")
    );

    let unknown = from_str::<Block>(r#"MG:"a";"#).unwrap().unknown;
    assert!(pgex::to_string(&Npc { unknown, ..Default::default() }).is_err());
    let unknown = from_str::<Level>("FORK\nFORK_END\n").unwrap().unknown;
    assert!(pgex::to_string(&Npc { unknown, ..Default::default() }).is_err());
}

#[test]
fn rejects_unknown_text_that_would_become_syntax() {
    for value in ["1;ID:2", "1\nID", "a:b", "1\\"] {
        assert!(serde_json::from_value::<Block>(json!({ "Q": value })).is_err(), "{value}");
    }
    for lines in ["\nQ_END\nNPC\nNPC_END\nQ\n", "\nopen", "\n Q_END \n", "\n<<<<<<< ours\n"] {
        assert!(serde_json::from_value::<Level>(json!({ "Q": lines })).is_err(), "{lines}");
    }
}

proptest! {
    #![proptest_config(support::create_seeded_config(2000))]

    #[test]
    fn round_trips_accepted_unknown_text(
        name in "Q|Q_END|a b|",
        text in r#"\n?(Q|_END|[\n;:\\" 1?])*\n?"#,
    ) {
        for file in [json!({ &name: text }), json!({ "BLOCK": [{ &name: text }] })] {
            if let Ok(level) = serde_json::from_value::<Level>(file) {
                prop_assert_eq!(from_str::<Level>(&pgex::to_string(&level).unwrap()).unwrap(), level);
            }
        }
    }
}

#[test]
fn reads_last_duplicate_even_if_null() {
    let level: Level = pgex::from_str("HEAD\nTL:\"a\";ZZ:1;TL?:;ZZ?:;\nHEAD_END\n").unwrap();
    assert_eq!(level, Level::default());
}
