//! Each field of each record, alone.

use triform::pgex::moondust::{Kind, Level, Meta, Save, Shape, World};
use triform::{Value, pgex, value};

use super::{LEGACY_MARKERS, Model, assert_round_trip, format_section};

/// A value that no field has by default.
fn create_sample(record: &str, marker: &str, shape: Shape) -> Value {
    match (record, marker, shape) {
        (_, "PC", _) => (0..12).map(|bit| bit == 3).collect(),
        (_, "ASP", _) => value!([1, -2, 2, 4]),
        ("CUSTOM_ITEMS_38A", "D", _) => value!(["7=-576"]),
        ("USERDATA", "D", _) => value!([r#""key"="value""#]),
        ("SNPC" | "SEF", "SX" | "SY", _) => value!(-32),
        (.., Shape::Bool) => value!(true),
        (.., Shape::Integer) => value!(2),
        (.., Shape::Float) => value!(-1.97),
        (.., Shape::Text) => value!("a;b:\"c\"\n"),
        (.., Shape::List(&item)) => value!([create_sample(record, marker, item)]),
        (.., Shape::Record(_)) => unreachable!("records are taken apart"),
    }
}

/// Every way to set one value under `shape`: its JSON pointer, the value, and the complete value.
fn list_assignments(record: &str, marker: &str, shape: Shape) -> Vec<(String, Value, Value)> {
    match shape {
        Shape::Record(fields) => fields
            .iter()
            .filter(|field| marker != "EVENTS_CLASSIC" || !LEGACY_MARKERS.contains(&field.0))
            .flat_map(|&(name, shape)| {
                list_assignments(marker, name, shape).into_iter().map(move |(path, leaf, inner)| {
                    let mut complete = match marker {
                        "SSS" => value!({ "ID": 0 }),
                        "CUSTOM_ITEMS_38A" => value!({ "T": 0 }),
                        _ => value!({}),
                    };
                    complete[name] = inner;
                    (format!("/{name}{path}"), leaf, complete)
                })
            })
            .collect(),
        Shape::List(&item @ Shape::Record(_)) => list_assignments(record, marker, item)
            .into_iter()
            .map(|(path, leaf, inner)| (format!("/0{path}"), leaf, value!([inner])))
            .collect(),
        _ => vec![(
            String::new(),
            create_sample(record, marker, shape),
            create_sample(record, marker, shape),
        )],
    }
}

fn assert_fields_round_trip<T: Model>(kind: Kind) -> usize {
    let settings = list_assignments("", "", kind.shape());
    for (path, leaf, complete) in &settings {
        let file: T = serde_json::from_str(&complete.to_string()).unwrap();
        let loaded: T = pgex::from_str(&assert_round_trip(&file)).unwrap();
        assert_eq!(pgex::to_value(loaded).unwrap().pointer(path), Some(leaf), "{path}");
    }
    settings.len()
}

#[test]
fn round_trips_each_field_alone() {
    // The reference has 256 markers, of which three are legacy forms and five only contain records.
    assert_eq!(assert_fields_round_trip::<Level>(Kind::Level), 256 - 3 - 5);
    assert_eq!(assert_fields_round_trip::<World>(Kind::World), 72);
    assert_eq!(assert_fields_round_trip::<Save>(Kind::Save), 40);
    assert_eq!(assert_fields_round_trip::<Meta>(Kind::Meta), 3);
}

/// Each case is a section's name, a record, and that record after saving.
fn assert_saved_as<T: Model>(cases: &[(&str, &str, &str)]) {
    for (name, given, saved) in cases {
        let file: T = pgex::from_str(&format_section(name, given)).unwrap();
        assert_eq!(assert_round_trip(&file), format_section(name, saved));
    }
}

#[test]
fn writes_mandatory_level_fields() {
    assert_saved_as::<Level>(&[
        ("META_BOOKMARKS", "X:1.0;", r#"BM:"";X:1;Y:0;"#),
        ("META_SYS_CRASH", "UT:0;", r#"UT:0;MD:0;FF:0;FV:64;N:"";P:"";FP:"";"#),
        ("SECTION", "ME:-1;LT:0;", r#"SC:0;L:0;R:0;T:0;B:0;MZ:0;MF:"";BG:0;"#),
        ("STARTPOINT", "ID:1;", "ID:1;X:0;Y:0;D:1;"),
        ("BLOCK", r#"LR:"Default";"#, "ID:0;X:0;Y:0;W:0;H:0;"),
        ("BGO", "SP:-1;", "ID:0;X:0;Y:0;"),
        ("NPC", "OW:-1;OH:-1;GM:20;", "ID:0;X:0;Y:0;D:-1;"),
        ("PHYSICS", "FR:0.5;AD:-1;", "ET:0;X:0;Y:0;W:0;H:0;"),
        ("DOORS", "IL:32;OL:32;IH:32;OH:32;WX:-1;WY:-1;", "DT:0;ID:1;OD:1;"),
        ("LAYERS", "HD:0;", r#"LR:"";"#),
        ("EVENTS_CLASSIC", "PC:000;LH:[];SSS:[];", r#"ET:"";AS:0;AX:0;AY:0;"#),
        ("VARIABLES", "G:0;", r#"N:"unknown";"#),
        ("SCRIPTS", "L:0;", r#"N:"unknown";L:0;"#),
        ("CUSTOM_ITEMS_38A", "T:1;", "T:1;ID:0;"),
    ]);
}

#[test]
fn writes_fields_that_depend_on_a_flag() {
    assert_saved_as::<Level>(&[
        ("NPC", "GE:1;", "ID:0;X:0;Y:0;D:-1;GE:1;GT:1;GD:1;GM:20;"),
        ("NPC", "GE:1;GD:0;", "ID:0;X:0;Y:0;D:-1;GE:1;GT:1;GD:0;GM:20;GA:0;GB:1;GR:360;GS:10;"),
        ("PHYSICS", "ET:2;", "ET:2;X:0;Y:0;W:0;H:0;FR:0.5;"),
        ("DOORS", r#"PT:1;LF:"a";"#, r#"DT:0;ID:1;OD:1;LF:"a";LI:0;PT:1;PS:10;"#),
        ("EVENTS_CLASSIC", r#"ML:"a";"#, r#"ET:"";ML:"a";MX:0;MY:0;AS:0;AX:0;AY:0;"#),
        ("EVENTS_CLASSIC", "TMR:1;", r#"ET:"";AS:0;AX:0;AY:0;TMR:1;TMC:0;TMI:1000;TMD:0;TMV:0;"#),
        ("EVENTS_CLASSIC", "PC:01;", r#"ET:"";PC:010000000000;AS:0;AX:0;AY:0;"#),
    ]);
}

#[test]
fn writes_mandatory_world_fields() {
    assert_saved_as::<World>(&[
        ("HEAD", "SSS:-1;DC:00000;", "DC:00000;"),
        ("TILES", "ID:1;", "ID:1;X:0;Y:0;"),
        ("MUSICBOXES", "ID:1;", "ID:1;X:0;Y:0;"),
        ("AREARECTS", r#"LR:"Default";"#, "F:0;X:0;Y:0;W:32;H:32;"),
        ("LEVELS", "EL:-1;ET:-1;ER:-1;EB:-1;WX:-1;WY:-1;SSS:-1;", "ID:0;X:0;Y:0;"),
    ]);
}
