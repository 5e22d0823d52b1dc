//! What is written as a Moondust file, from a `Value` or from a model.

use triform::pgex::moondust::*;
use triform::validation::{Diagnostic, Validator};
use triform::{Value, pgex, value};

use super::{assert_round_trip, assert_unchanged, format_section};

fn encode_file(kind: Kind, value: &Value) -> triform::Result<String> {
    let bytes = kind.encode(value, &pgex::Options::new())?;
    assert!(!kind.validate(&bytes).iter().any(Diagnostic::is_error), "{value}");
    Ok(String::from_utf8(bytes).unwrap())
}

#[test]
fn rejects_values_that_moondust_would_not_read() {
    let create_npc = |npc| value!({ "NPC": [npc] });
    let cases = [
        (value!({}), "", "no section of a level"),
        (value!([]), "", "no section of a level"),
        (value!({ "error": { "code": 404 } }), "", "no section of a level"),
        (value!({ "HEAD": {}, "NPC": null }), "", "no section of a level"),
        (value!({ "TILES": [{ "ID": 1 }] }), "", "a world map, not a level"),
        (value!({ "NPCS": [{ "ID": 1 }] }), "/NPCS", "its name is `NPC`"),
        (value!({ "zones": [{ "X": 1 }] }), "/zones", "its name is `PHYSICS`"),
        (value!({ "BOLCK": [{ "X": 1 }] }), "/BOLCK", "its name is `BLOCK`"),
        (create_npc(value!({ "id": 1, "x": 64 })), "/NPC/0/id", "its name is `ID`"),
        (create_npc(value!({ "message": "a" })), "/NPC/0/message", "its name is `MG`"),
        (create_npc(value!({ "XTRA": { "a": 1 } })), "/NPC/0/XTRA", "a string of JSON text"),
        (create_npc(value!({ "MG": "a\0" })), "/NPC/0/MG", "NUL"),
        (create_npc(value!({ "ID": 1, "pos": { "a": 1 } })), "/NPC/0/pos", "sub-section"),
        (create_npc(value!({ "ID": 1, "pos": [{ "a": 1 }] })), "/NPC/0/pos", "sub-section"),
        (create_npc(value!({ "X": 0.5 })), "/NPC/0/X", "integer"),
        (create_npc(value!({ "GA": 1e-320 })), "/NPC/0/GA", "64-bit float"),
        (create_npc(value!({})), "/NPC/0", "at least one field"),
        (value!({ "CUSTOM_ITEMS_38A": [{ "ID": 1 }] }), "/CUSTOM_ITEMS_38A/0", "missing field `T`"),
        (
            value!({ "EVENTS_CLASSIC": [{ "SNPC": [{ "SX": 1.5 }] }] }),
            "/EVENTS_CLASSIC/0/SNPC/0/SX",
            "integer",
        ),
    ];
    for (value, pointer, cause) in cases {
        let error = encode_file(Kind::Level, &value).unwrap_err();
        assert!(error.pointer() == pointer && error.message().contains(cause), "{value}: {error}");
    }
}

#[test]
fn encodes_values_as_other_languages_produce_them() {
    let cases = [
        ("NPC", value!([{ "ID": 1.0, "X": -64.0, "FD": 1, "MG": null }]), "ID:1;X:-64;FD:1;"),
        ("NPC", value!({ "XTRA": "{ \"a\":  1 " }), r#"XTRA:"{ \"a\"\:  1 ";"#),
        ("NPC", value!([{ "A": true, "B": [false, true], "C": null, "E": [] }]), "A:1;B:01;E:[];"),
        ("EVENTS_CLASSIC", value!([{ "MG": null, "PC": [] }]), r#"ET:"";"#),
        ("CUSTOM_ITEMS_38A", value!([{ "ID": 5, "T": 0 }]), "T:0;ID:5;"),
        (
            "EVENTS_CLASSIC",
            value!([{ "SNPC": [{ "SX": 2.0 }, {}], "LS": {} }]),
            r#"SNPC:["SX\:2\;",""];"#,
        ),
        ("EVENTS_CLASSIC", value!([{ "SM": ["5"], "SSS": [] }]), r#"SM:["5"];SSS:[];"#),
    ];
    for (name, section, expected) in cases {
        let text = encode_file(Kind::Level, &value!({ name: section, "BGO": {} })).unwrap();
        assert_eq!(text, format_section(name, expected));
    }
    assert_eq!(encode_file(Kind::Level, &value!({ "NPC": {} })).unwrap(), "NPC\nNPC_END\n");
}

#[test]
fn writes_no_annotation() {
    let fork = value!([{ "on": true, "none": null, "inner": { "bits": [true, false] } }]);
    let text =
        encode_file(Kind::Level, &value!({ "NPC": [{ "FD": true }], "FORK": fork })).unwrap();
    assert_eq!(text, "NPC\nFD:1;\nNPC_END\nFORK\non:1;\ninner\nbits:10;\ninner_END\nFORK_END\n");

    let text = format_section("NPC", "ID:1;X:0;Y:0;D:1;FD:1;FORK:1;");
    let level: Level = assert_unchanged(&text);
    let wrapped = pgex::to_string(&Some(Box::new(level))).unwrap();
    assert_eq!(wrapped, text);
}

#[test]
fn keeps_scalar_fields_of_the_root() {
    let text =
        encode_file(Kind::Level, &value!({ "VERSION": 3, "ARRAYS": [{ "N": "a" }] })).unwrap();
    let level: Level = pgex::from_str(&text).unwrap();
    assert_eq!(level.unknown.get("VERSION"), Some("3"));
    assert_eq!(pgex::from_str::<Level>(&pgex::to_string(&level).unwrap()).unwrap(), level);

    let native = pgex::Options::new().native_only(true);
    let error = Kind::Level.encode(&value!({ "VERSION": 3, "NPC": [{ "ID": 1 }] }), &native);
    assert_eq!(error.unwrap_err().pointer(), "/VERSION");
}

#[test]
fn decodes_saved_data_by_key() {
    let text = format_section("USERDATA", r#"D:["\"a\\\\qb\"=\"1\"","\"c\"=\"\""];"#);
    let value = Kind::Save.decode(text.as_bytes()).unwrap();
    assert_eq!(value, value!({ "USERDATA": [{ "D": { "a=b": "1", "c": "" } }] }));
    assert_eq!(encode_file(Kind::Save, &value).unwrap(), text);

    let repeated = format_section("USERDATA", r#"D:["a=1","a=2"];"#);
    let value = Kind::Save.decode(repeated.as_bytes()).unwrap();
    assert_eq!(value["USERDATA"][0]["D"], value!(["a=1", "a=2"]));
    assert_eq!(encode_file(Kind::Save, &value).unwrap(), repeated);
}

#[test]
fn describes_the_expected_integer_of_a_field() {
    let error = Kind::Level.decode(format_section("BLOCK", "ID:1;X:-2.0;").as_bytes()).unwrap_err();
    assert_eq!(error.message(), "invalid value `-2.0`, expected a 64-bit integer");
}

#[test]
fn merges_the_lines_of_a_header() {
    let text = "HEAD\nTL:\"a\";A:1;\nTL:\"b\";B:2;A:3;\nHEAD_END\nHEAD\nSZ:4;\nHEAD_END\n";
    let expected = value!({ "HEAD": { "TL": "b", "A": 3, "B": 2, "SZ": 4 } });
    assert_eq!(Kind::Level.decode(text.as_bytes()).unwrap(), expected);
    let level: Level = pgex::from_str(text).unwrap();
    assert_eq!(assert_round_trip(&level), format_section("HEAD", r#"TL:"b";SZ:4;A:3;B:2;"#));
}

#[test]
fn describes_each_field() {
    let npc = Kind::Level.schema().get("NPC").and_then(Schema::item).unwrap();
    let describe =
        |marker| npc.get(marker).map(|field| (field.field_name(), field.default_value()));
    assert_eq!(describe("LR"), Some(("layer", value!("Default"))));
    assert_eq!(describe("GR"), Some(("generator_spread", value!(360))));
    assert_eq!(describe("GM"), Some(("generator_period", value!(20))));
    assert_eq!(describe("FORK"), None);
}

#[test]
fn rejects_models_that_moondust_would_not_read() {
    fn get_error_path(model: &impl serde::Serialize) -> String {
        pgex::to_string(model).unwrap_err().pointer()
    }
    let with_npc = |npc| Level { npcs: vec![npc], ..Level::default() };
    let with_event = |event| Level { events: vec![event], ..Level::default() };
    let unknown = pgex::from_str::<Npc>("FORK:\"\0\";").unwrap().unknown;
    let spawn = NpcSpawn { x: 1.5, ..Default::default() };
    let change = SectionChange { scroll_speed_x: 1e39, ..Default::default() };
    let cases = [
        (with_npc(Npc { message: "a\0".into(), ..Default::default() }), "/NPC/0/MG"),
        (with_npc(Npc { generator_angle: 1e-320, ..Default::default() }), "/NPC/0/GA"),
        (with_npc(Npc { unknown, ..Default::default() }), "/NPC/0/FORK"),
        (with_event(Event { show_layers: vec!["\0".into()], ..Default::default() }), "/LS/0"),
        (with_event(Event { npc_spawns: vec![spawn], ..Default::default() }), "/SNPC/0/SX"),
        (with_event(Event { section_changes: vec![change], ..Default::default() }), "/SSS/0/AX"),
    ];
    for (level, path) in cases {
        assert!(get_error_path(&level).ends_with(path), "{path}");
    }
    let players = vec![Player { character: 1 << 31, ..Default::default() }];
    assert_eq!(
        get_error_path(&Save { players, ..Save::default() }),
        "/CHARACTERS_PER_PLAYERS/0/ID"
    );
    let bookmarks = vec![Bookmark { x: 1e39, ..Default::default() }];
    assert_eq!(get_error_path(&Meta { bookmarks, ..Meta::default() }), "/META_BOOKMARKS");
}

#[test]
fn applies_legacy_lists_after_an_empty_new_list() {
    let read_music = |fields| {
        let level: Level = pgex::from_str(&format_section("EVENTS_CLASSIC", fields)).unwrap();
        Vec::from_iter(level.events[0].section_changes.iter().map(|change| change.music))
    };
    assert_eq!(read_music(r#"SSS:[];SM:["5"];"#), [5]);
    assert!(read_music(r#"SM:["5"];SSS:[];"#).is_empty());
}
#[test]
fn reads_empty_nested_records() {
    let text = format_section("EVENTS_CLASSIC", r#"MLA:[""];SNPC:[""];SEF:[""];UV:[""];"#);
    let event = pgex::from_str::<Level>(&text).unwrap().events.remove(0);
    assert_eq!(event.layer_moves, [LayerMove::default()]);
    assert_eq!(event.npc_spawns, [NpcSpawn::default()]);
    assert_eq!(event.effect_spawns, [EffectSpawn::default()]);
    assert_eq!(event.variable_updates, [VariableUpdate::default()]);
    let value = Kind::Level.decode(text.as_bytes()).unwrap();
    assert_eq!(encode_file(Kind::Level, &value).unwrap(), text);
}
