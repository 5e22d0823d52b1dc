//! Complete files: what they load as, and what is rejected.

use triform::pgex::moondust::*;
use triform::pgex::{self, from_str};

use super::{assert_round_trip, assert_unchanged, format_read_error, format_section};

fn format_event(fields: &str) -> String {
    format_section("EVENTS_CLASSIC", &format!(r#"ET:"e";{fields}AS:0;AX:0;AY:0;"#))
}

#[test]
fn creates_level_with_standard_content() {
    let expected = r#"SECTION
SC:0;L:-200000;R:-199200;T:-200600;B:-200000;MZ:0;MF:"";BG:0;
SECTION_END
STARTPOINT
ID:1;X:-199936;Y:-200096;D:1;
STARTPOINT_END
LAYERS
LR:"Default";
LR:"Destroyed Blocks";HD:1;
LR:"Spawned NPCs";
LAYERS_END
EVENTS_CLASSIC
ET:"Level - Start";AS:0;AX:0;AY:0;
ET:"P Switch - Start";AS:0;AX:0;AY:0;
ET:"P Switch - End";AS:0;AX:0;AY:0;
EVENTS_CLASSIC_END
"#;
    assert_eq!(assert_unchanged::<Level>(expected), Level::new());
}

#[test]
fn adds_no_default_content() {
    assert_eq!(assert_unchanged::<Level>(""), Level::default());
    assert_eq!(assert_unchanged::<World>(""), World::default());
    let level: Level = assert_unchanged(&format_section(
        "SECTION",
        r#"SC:0;L:0;R:800;T:-600;B:0;MZ:0;MF:"";BG:0;"#,
    ));
    assert_eq!(level.header.title, "");
}

#[test]
fn borrows_default_layer_name() {
    let level: Level = from_str(&format_section("BLOCK", "ID:1;")).unwrap();
    assert!(matches!(level.blocks[0].layer, Name::Borrowed("Default")));
}

#[test]
fn writes_shortest_finite_floats() {
    assert_unchanged::<Level>(&format_event(r#"ML:"a";MX:0.1;MY:-1.97;"#));
    assert_unchanged::<Level>(&format_event(r#"ML:"a";MX:2e-7;MY:1e+300;"#));
    let bookmark =
        |x| Meta { bookmarks: vec![Bookmark { x, ..Default::default() }], ..Meta::default() };
    assert!(assert_round_trip(&bookmark(-0.0)).contains("X:0;"));
    assert!(assert_round_trip(&bookmark(9_999_999_999_999_998.0)).contains("X:9999999999999998;"));
    let error = pgex::to_string(&bookmark(f64::NAN)).unwrap_err();
    assert_eq!(error.to_string(), "Moondust cannot read NaN, at META_BOOKMARKS[0].X");
    assert!(
        format_read_error::<Meta>(&format_section("META_BOOKMARKS", "X:inf;"))
            .contains("cannot read inf")
    );
}

#[test]
fn requires_utf8() {
    let error = pgex::from_slice::<Level>(b"HEAD\nTL:\"\xCF\xF0\xE8\";\nHEAD_END\n").unwrap_err();
    assert_eq!(error.line(), 2);
    assert!(error.message().contains("UTF-8"));
    assert_eq!(
        assert_unchanged::<Level>(&format_section("HEAD", r#"TL:"При";"#)).header.title,
        "При"
    );
}

#[test]
fn preserves_credit_lines() {
    let world: World =
        assert_unchanged(&format_section("HEAD", r#"TL:"w";CD:"a\nb\nc\nd\ne\r\nf\n";"#));
    assert_eq!(world.header.credits, "a\nb\nc\nd\ne\r\nf\n");
}

#[test]
fn reports_first_line_of_merge_conflict() {
    let error = from_str::<Level>("<<<<<<< HEAD\nHEAD\nTL:\"a\";\nHEAD_END\n").unwrap_err();
    assert_eq!(error.line(), 1);
}

#[test]
fn round_trips_escapes_in_arrays_and_nested_records() {
    let level: Level =
        assert_unchanged(&format_event(r#"LS:["x\ny","p\,q"];MLA:["LN\:\"p\\\,q\"\;SX\:1\;"];"#));
    assert_eq!(level.events[0].show_layers, ["x\ny", "p,q"]);
    let moved = LayerMove { layer: "p,q".into(), x: 1.0, ..Default::default() };
    assert_eq!(level.events[0].layer_moves, [moved]);
}

#[test]
fn preserves_fields_independently() {
    let level: Level = assert_unchanged(&format_section("BGO", "ID:1;X:0;Y:0;GXX:2;GXY:-3;"));
    assert_eq!((level.bgos[0].graphics_x, level.bgos[0].graphics_y), (2, -3));
    assert_unchanged::<Level>(&format_event(
        r#"SSS:["ID\:0\;SHX\:\"v+1\"\;"];MLA:["LN\:\"a\"\;SXX\:\"v*2\"\;"];"#,
    ));
    assert_unchanged::<Level>(&format_section(
        "NPC",
        r#"ID:1;X:0;Y:0;D:-1;GT:2;EA:"wake";EF:"tick";"#,
    ));
    assert_unchanged::<Level>(&format_section("SCRIPTS", r#"N:"main";L:2;S:"x = 1";"#));
}

#[test]
fn reads_spawns_and_variable_updates() {
    let text = format_section(
        "EVENTS_CLASSIC",
        concat!(
            r#"ET:"e";SNPC:["ID\:89\;SX\:32\;SYX\:\"y\\\,1\"\;SSX\:1.5\;SSS\:3\;"];"#,
            r#"SEF:["ID\:10\;SY\:-8\;FP\:0\;TTL\:-1\;GT\:1\;"];AS:0;AX:0;AY:0;"#,
            r#"UV:["N\:\"a\"\;V\:\"a+1\"\;","N\:\"b\"\;V\:\"\"\;"];"#,
        ),
    );
    let event = assert_unchanged::<Level>(&text).events.remove(0);
    let npc = NpcSpawn { id: 89, x: 32.0, speed_x: 1.5, special: 3, ..Default::default() };
    assert_eq!(event.npc_spawns, [NpcSpawn { y_formula: "y,1".into(), ..npc }]);
    let effect =
        EffectSpawn { id: 10, y: -8.0, frame_rate: 0, gravity: true, ..Default::default() };
    assert_eq!(event.effect_spawns, [effect]);
    let updates = event.variable_updates.iter().map(|update| (&*update.name, &*update.formula));
    assert_eq!(updates.collect::<Vec<_>>(), [("a", "a+1"), ("b", "")]);
}

#[test]
fn converts_legacy_section_changes() {
    let old = r#"SS:["-1\,0\,0\,0","-1\,-1\,-1\,-1","1\,2\,3\,4"];SM:["5","-1","-2"];SB:["-1","-1","7"];"#;
    let new = r#"SSS:["ID\:0\;MI\:5\;","ID\:2\;SL\:1\;ST\:2\;SB\:3\;SR\:4\;MI\:-2\;BG\:7\;"];"#;
    assert_eq!(
        assert_round_trip(&from_str::<Level>(&format_event(old)).unwrap()),
        format_event(new)
    );

    let unused = format!(r#"SM:[{}"9"];"#, r#""-1","#.repeat(21));
    assert_eq!(
        assert_round_trip(&from_str::<Level>(&format_event(&unused)).unwrap()),
        format_event("")
    );
}

#[test]
fn validates_superseded_legacy_section_changes() {
    let (old, new) = (r#"SM:["5"];"#, r#"SSS:["ID\:30\;BG\:1\;"];"#);
    for fields in [[old, new].concat(), [new, old].concat()] {
        assert_eq!(
            assert_round_trip(&from_str::<Level>(&format_event(&fields)).unwrap()),
            format_event(new)
        );
    }
    assert_eq!(
        format_read_error::<Level>(&format_event(&[new, r#"SS:["1\,2"];"#].concat())),
        "invalid element `1,2`, expected four integers: left, top, bottom, right, \
         at EVENTS_CLASSIC[0].SS, line 2 column 35"
    );
}

#[test]
fn reads_packed_lists() {
    let level: Level = assert_unchanged(&format_event(
        r#"SSS:["ID\:0\;ASP\:\[1\,2\,0\,4\]\;"];PC:1000000000011;"#,
    ));
    let path = &level.events[0].section_changes[0].scroll_path;
    assert_eq!(path, &[ScrollPoint { x: 1, y: 2, curve: 0, speed: 4 }]);
    let held = Controls { up: true, lock_input: true, unknown: vec![true], ..Default::default() };
    assert_eq!(level.events[0].controls, held);
    let level: Level =
        assert_unchanged(&format_section("CUSTOM_ITEMS_38A", r#"T:0;ID:5;D:["7=576","8=-1"];"#));
    assert_eq!(level.custom_items[0].settings, [(7, 576), (8, -1)]);
}

#[test]
fn reads_warp_with_one_end() {
    let level: Level = assert_unchanged(&format_section(
        "DOORS",
        "IX:0;IY:0;DT:1;ID:0;OD:1;\nOX:5;OY:6;DT:9;ID:1;OD:1;ET:1;",
    ));
    let ends: Vec<_> = level.warps.iter().map(|warp| (warp.entrance, warp.exit)).collect();
    assert_eq!(ends, [(Some(Point::default()), None), (None, Some(Point { x: 5, y: 6 }))]);
}

#[test]
fn rejects_invalid_values_with_path_and_line() {
    for (text, path) in [
        (format_section("SECTION", "SC:1001;"), "SECTION[0].SC"),
        (format_section("BLOCK", "W:-1;"), "BLOCK[0].W"),
        (format_section("BLOCK", "X:1.5;"), "BLOCK[0].X"),
        (format_section("NPC", "ID:1;\nGM:2147483648;"), "NPC[1].GM"),
        (format_section("NPC", "FD:2;"), "NPC[0].FD"),
        (format_section("CUSTOM_ITEMS_38A", "ID:1;"), "CUSTOM_ITEMS_38A[0]"),
        (format_section("CUSTOM_ITEMS_38A", "T:3;"), "CUSTOM_ITEMS_38A[0].T"),
        (format_section("CUSTOM_ITEMS_38A", r#"T:0;D:["-1=2"];"#), "CUSTOM_ITEMS_38A[0].D"),
        (format_event(r#"SSS:["MI\:1\;"];"#), "EVENTS_CLASSIC[0].SSS[0]"),
        (format_event(r#"SSS:["ID\:0\;ASP\:\[1\]\;"];"#), "EVENTS_CLASSIC[0].SSS[0].ASP"),
        (format_event(r#"SEF:["ID\:-1\;"];"#), "EVENTS_CLASSIC[0].SEF[0].ID"),
    ] {
        let error = from_str::<Level>(&text).unwrap_err();
        assert_eq!((error.path(), error.line()), (path, text.lines().count() - 1), "{error}");
    }
    let sections = vec![Section { number: 1001, ..Default::default() }];
    let error = pgex::to_string(&Level { sections, ..Level::new() }).unwrap_err();
    assert_eq!(error.path(), "SECTION[0].SC");
}

#[test]
fn merges_repeated_sections() {
    let parts =
        [("NPC", "ID:1;"), ("HEAD", "TL:\"a\";\nSZ:1;"), ("NPC", "ID:2;"), ("HEAD", "SZ:2;")];
    let level: Level =
        from_str(&parts.map(|(name, lines)| format_section(name, lines)).concat()).unwrap();
    assert_eq!(level.npcs.iter().map(|npc| npc.id).collect::<Vec<_>>(), [1, 2]);
    assert_eq!((&*level.header.title, level.header.stars), ("a", 2));
}

#[test]
fn ignores_annotations() {
    let annotated = triform::value!({
        "HEAD": null,
        "NPC": [{ "ID": 1, "MG": null, "S1": null, "OWN": null, "LIST": [], "MAP": {} }],
        "BLOCK": [],
    });
    let level: Level = from_str(&pgex::to_string(&annotated).unwrap()).unwrap();
    assert_eq!(assert_round_trip(&level), format_section("NPC", "ID:1;X:0;Y:0;D:-1;"));
}

#[test]
fn rejects_file_of_another_kind() {
    let world = format_section("HEAD", r#"TL:"w";"#) + &format_section("TILES", "ID:1;");
    let hub = format_section("HEAD", r#"TL:"w";IT:"hub.lvlx";HB:1;"#);
    for text in [&world, &hub] {
        assert!(format_read_error::<Level>(text).starts_with("this is a world map, not a level"));
        assert!(
            format_read_error::<Save>(text).starts_with("this is a world map, not a saved game")
        );
    }
    let (level, game) = (assert_round_trip(&Level::new()), assert_round_trip(&Save::default()));
    assert!(format_read_error::<World>(&level).starts_with("this is a level, not a world map"));
    assert!(format_read_error::<Level>(&game).starts_with("this is a saved game, not a level"));

    // A fork may use a name that another kind of file has.
    assert!(
        !assert_unchanged::<Level>(&(level + &format_section("PATHS", "A:1;"))).unknown.is_empty()
    );
}

#[test]
fn round_trips_saved_game() {
    let text = [
        (
            "SAVE_HEADER",
            r#"LV:-1;HN:1;CN:7;PT:900;TS:2;WX:32;WY:-64;HW:0;HL:"";MI:1;MF:"";GC:0;TI:4;"#,
        ),
        ("CHARACTERS", "ID:2;ST:3;IT:0;MT:0;MI:0;HL:1;"),
        ("CHARACTERS_PER_PLAYERS", "ID:2;"),
        ("VIZ_LEVELS", "ID:1;V:1;"),
        ("VIZ_PATHS", "ID:3;V:1;"),
        ("VIZ_SCENERY", "ID:2;V:0;"),
        ("STARS", r#"L:"a.lvlx";S:-3;"#),
        ("SAVED_LAYERS", r#"L:"gate";S:0;"#),
        ("LEVEL_INFO", r#"L:"a.lvlx";S:1;M:2;MG:01;MB:1;E:0;"#),
        ("USERDATA", r#"L:2;SN:"LunaDLL";D:["\"a\\\\qb\"=\"1\""];"#),
    ];
    let game: Save =
        assert_unchanged(&text.map(|(name, lines)| format_section(name, lines)).concat());
    assert_eq!((game.header.lives, game.stars[0].section), (-1, -3));
    assert_eq!(game.levels[0].medals_collected, [false, true]);
    assert_eq!(game.user_data[0].data, [("a=b".into(), "1".into())]);

    assert!(
        format_read_error::<Save>(&format_section("SAVE_HEADER", "CN:-1;"))
            .contains("SAVE_HEADER.CN")
    );
    assert!(assert_round_trip(&Save::default()).starts_with("SAVE_HEADER\nLV:3;HN:0;"));
}

#[test]
fn round_trips_or_rejects_saved_data() {
    let game: Save = from_str(&format_section("USERDATA", r#"D:["a=b"];"#)).unwrap();
    assert_eq!(game.user_data[0].data, [("a".into(), "b".into())]);
    assert!(
        format_read_error::<Save>(&format_section("USERDATA", r#"D:["a"];"#))
            .contains("a key, `=` and a value")
    );

    let with = |key: &str| {
        let store = UserData { data: vec![(key.into(), String::new())], ..Default::default() };
        Save { user_data: vec![store], ..Default::default() }
    };
    for key in ["", "==", "\\=", "\"", "q\\", "\n;:"] {
        assert_round_trip(&with(key));
    }
    assert_eq!(pgex::to_string(&with("a\\q")).unwrap_err().path(), "USERDATA[0].D");
}
