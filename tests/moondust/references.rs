//! Warnings about the layers, events and files that a level or a world map names.

use std::fs;

use triform::pgex::moondust::{Episode, Kind};
use triform::validation::Validator;

use super::format_section;

fn list_warnings(validator: impl Validator, sections: &[(&str, &str)]) -> Vec<String> {
    let text: String = sections.iter().map(|(name, lines)| format_section(name, lines)).collect();
    let diagnostics = validator.validate(text.as_bytes());
    assert!(!diagnostics.iter().any(|diagnostic| diagnostic.is_error()), "{diagnostics:?}");
    diagnostics.iter().map(|found| format!("{} {}", found.pointer(), found.message())).collect()
}

#[test]
fn warns_once_for_each_undefined_name() {
    let sections = [
        ("BLOCK", "LR:\"sky\";EH:\"Open\";\nLR:\"Sea\";\nLR:\"Sea\";ED:\"Sky\";"),
        ("NPC", r#"LR:"Spawned NPCs";LA:"";EA:"p switch - start";"#),
        ("PHYSICS", "EO:\"main\";\nEO:\"Open\";"),
        ("LAYERS", r#"LR:"Sky";"#),
        ("EVENTS_CLASSIC", r#"ET:"Open";LH:["Default","Ice"];MLA:["LN\:\"Lava\"\;"];"#),
        ("SCRIPTS", r#"N:"main";"#),
    ];
    let expected = [
        "/BLOCK/1/LR the layer `Sea` is used but not defined",
        "/BLOCK/2/ED the event `Sky` is used but not defined",
        "/EVENTS_CLASSIC/0/LH the layer `Ice` is used but not defined",
        "/EVENTS_CLASSIC/0/MLA/0/LN the layer `Lava` is used but not defined",
    ];
    assert_eq!(list_warnings(Kind::Level, &sections), expected);
}

#[test]
fn warns_about_reversed_edges() {
    let sections = [("SECTION", "L:0;R:800;T:-600;B:0;\nSC:1;L:8;R:0;T:0;B:0;\nSC:2;T:5;")];
    let expected = [
        "/SECTION/1 the edges are reversed: left 8 is greater than right 0",
        "/SECTION/2 the edges are reversed: top 5 is greater than bottom 0",
    ];
    assert_eq!(list_warnings(Kind::Level, &sections), expected);
}

#[test]
fn resolves_file_names_as_the_engine_does() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("Music")).unwrap();
    for name in ["Cave.lvlx", "Old.lvl", "1.2 Hill.lvlx", "Music/song.ogg"] {
        fs::write(directory.path().join(name), "").unwrap();
    }
    let episode = Episode::new(directory.path());
    let (other_case, other_extension) = (Some("letter case"), Some("another extension"));
    let cases = [
        (Kind::Level, "DOORS", r#"LF:"Cave.lvlx";"#, None),
        (Kind::Level, "DOORS", r#"LF:"Old";"#, None),
        (Kind::Level, "DOORS", r#"LF:"1.2 Hill";"#, None),
        (Kind::Level, "DOORS", r#"LF:"";"#, None),
        (Kind::Level, "DOORS", r#"LF:"cave.lvlx";"#, other_case),
        (Kind::Level, "DOORS", r#"LF:"Cave.lvl";"#, other_extension),
        (Kind::Level, "DOORS", r#"LF:"Music";"#, Some("does not exist")),
        (Kind::Level, "HEAD", r#"DL:"Hub.lvlx";"#, Some("does not exist")),
        (Kind::World, "LEVELS", r#"LF:"old";"#, other_case),
        (Kind::World, "HEAD", r#"IT:"Old.lvlx";"#, other_extension),
        (Kind::Level, "SECTION", r#"MZ:24;MF:"Music\\song.ogg|1\;g=2";"#, None),
        (Kind::Level, "SECTION", r#"MZ:24;MF:"Music/../Music/song.ogg";"#, None),
        (Kind::Level, "SECTION", r#"MF:"unused.ogg";MZ:3;"#, None),
        (Kind::Level, "SECTION", r#"MZ:24;MF:"music/song.ogg";"#, other_case),
        (Kind::Level, "SECTION", r#"MZ:24;MF:"Music/song.mp3";"#, other_extension),
        (Kind::Level, "SECTION", r#"MZ:24;MF:"Cave.ogg";"#, Some("does not exist")),
        (Kind::World, "MUSICBOXES", r#"ID:17;MF:"map.ogg";"#, Some("does not exist")),
        (Kind::World, "MUSICBOXES", r#"ID:1;MF:"map.ogg";"#, None),
    ];
    for (kind, name, record, cause) in cases {
        let warnings = list_warnings(episode.validator(kind), &[(name, record)]);
        assert_eq!(warnings.len(), usize::from(cause.is_some()), "{record}: {warnings:?}");
        assert!(cause.is_none_or(|cause| warnings[0].contains(cause)), "{record}: {warnings:?}");
        assert!(list_warnings(kind, &[(name, record)]).is_empty());
    }
}
