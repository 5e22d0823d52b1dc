//! What the validator reports for text that Moondust rejects or misreads, and how it is repaired.

use std::borrow::Cow;

use triform::pgex::moondust::Kind::{self, Level, Meta, Save, World};
use triform::validation::{Diagnostic, MAX_DIAGNOSTICS, Validator};

use super::format_section;

/// Asserts that `text` has exactly one diagnostic, with a fix, and returns it.
#[track_caller]
fn get_only_diagnostic(kind: Kind, text: &str) -> Diagnostic {
    let diagnostics = kind.validate(text.as_bytes());
    let [diagnostic] = &diagnostics[..] else { panic!("{text:?} has {diagnostics:#?}") };
    assert!(diagnostic.help().is_some(), "{diagnostic}");
    diagnostic.clone()
}

#[track_caller]
fn repair_text(kind: Kind, text: &str) -> Option<String> {
    let repaired = kind.repair(text.as_bytes()).ok()?;
    assert!(!kind.validate(&repaired).iter().any(Diagnostic::is_error), "{text:?}");
    Some(String::from_utf8(repaired.into()).unwrap())
}

const EVENTS: &str = "EVENTS_CLASSIC";

#[test]
fn reports_and_repairs_invalid_records() {
    // The section, its record, the error's path after the section, and the repaired record.
    let cases = [
        ("NPC", "ID:1;X:2", "/0", Some("ID:1;X:2;")),
        ("NPC", "ID:1; ", "/0", Some("ID:1;")),
        ("NPC", "ID: 1;", "/0/ID", Some("ID:1;")),
        ("NPC", "ID:1; X:64;", "/0/X", Some("ID:1;X:64;")),
        ("NPC", "\tID:1;", "/0/ID", Some("ID:1;")),
        ("NPC", "ID :1;", "/0/ID", Some("ID:1;")),
        ("NPC", "X:+5;FORK:007;", "/0/X", Some("X:5;FORK:007;")),
        ("NPC", "ID:-0;", "/0/ID", Some("ID:0;")),
        ("NPC", "X:64.0;", "/0/X", Some("X:64;")),
        ("NPC", "X:zz;X:5;", "/0/X", Some("X:5;")),
        ("NPC", "X:zz;", "/0/X", None),
        ("NPC", "GM:2147483648;", "/0/GM", None),
        ("NPC", "FD:true;", "/0/FD", Some("FD:1;")),
        ("NPC", "FD:2;", "/0/FD", None),
        ("NPC", "GA:1E5;", "/0/GA", Some("GA:100000;")),
        ("NPC", "GA:1e00005;", "/0/GA", Some("GA:100000;")),
        ("NPC", "GA:0e309;", "/0/GA", Some("GA:0;")),
        ("NPC", "GA:1e-320;", "/0/GA", None),
        ("NPC", "GA:1e-999;", "/0/GA", None),
        ("NPC", "GA:inf;", "/0/GA", None),
        ("NPC", "ID:1;MG:null;", "/0/MG", Some("ID:1;")),
        ("NPC", "MG:H4142;", "/0/MG", Some(r#"MG:"AB";"#)),
        ("NPC", "MG:\"a\0\";", "/0", None),
        ("NPC", "MG:\"a\rb\";", "/0", Some(r#"MG:"a\rb";"#)),
        ("NPC", r#"MG:"a"b";"#, "/0/MG", None),
        ("NPC", r#"MG:"a:b";"#, "/0", None),
        ("NPC", "ID:1;\n  ", "", Some("ID:1;")),
        ("NPC", "ID:1;\nSUB\nA:1;\nSUB_END", "", None),
        ("NPC", "ID:1;\nwords", "", None),
        ("SECTION", "SC:1001;", "/0/SC", None),
        ("CUSTOM_ITEMS_38A", "ID:5;T:0;", "/0/T", Some("T:0;ID:5;")),
        ("CUSTOM_ITEMS_38A", "ID:5;", "/0", None),
        ("CUSTOM_ITEMS_38A", r#"T:0;D:["+1=2"];"#, "/0/D", Some(r#"T:0;D:["1=2"];"#)),
        (EVENTS, r#"ET:"e";LS:;"#, "/0/LS", Some(r#"ET:"e";"#)),
        (EVENTS, r#"NO:1;LS:["Default", ""];"#, "/0/LS", Some(r#"NO:1;LS:["Default",""];"#)),
        (EVENTS, r#"LS:[ "Default"];"#, "/0/LS", Some(r#"LS:["Default"];"#)),
        (EVENTS, "PC:[1,0];", "/0/PC", Some("PC:10;")),
        (EVENTS, "PC:B8F;", "/0/PC", Some("PC:10001111;")),
        (EVENTS, r#"SM:["+5"];"#, "/0/SM", Some(r#"SM:["5"];"#)),
        (EVENTS, r#"SS:["1\,2"];"#, "/0/SS", None),
        (EVENTS, r#"MLA:["SX\:1"];"#, "/0/MLA/0", Some(r#"MLA:["SX\:1\;"];"#)),
        (EVENTS, "DS:1;\nMLA\nSX:1;\nMLA_END", "", Some(r#"DS:1;MLA:["SX\:1\;"];"#)),
        (EVENTS, r#"SSS:["MI\:1\;"];"#, "/0/SSS/0", None),
        (EVENTS, r#"SSS:["ID\:0\;AX\:1e39\;"];"#, "/0/SSS/0/AX", None),
        (EVENTS, r#"SSS:["ID\:0\;AX\:1e-50\;"];"#, "/0/SSS/0/AX", None),
        (EVENTS, r#"SSS:["ID\:0\;ASP\:[]\;"];"#, "/0/SSS/0/ASP", Some(r#"SSS:["ID\:0\;"];"#)),
        (EVENTS, r#"SSS:["ID\:0\;ASP\:[1]\;"];"#, "/0/SSS/0/ASP", None),
        (EVENTS, r#"SNPC:["SX\:1.5\;"];"#, "/0/SNPC/0/SX", None),
        (EVENTS, r#"SNPC:["SY\:16777217\;"];"#, "/0/SNPC/0/SY", None),
        (EVENTS, r#"SEF:["","SX\:2.0\;"];"#, "/0/SEF/1/SX", Some(r#"SEF:["","SX\:2\;"];"#)),
    ];
    for (name, record, path, repaired) in cases {
        let text = format_section(name, record);
        let mut errors = Level.validate(text.as_bytes());
        errors.retain(Diagnostic::is_error);
        let [error] = &errors[..] else { panic!("{record:?} has {errors:#?}") };
        assert_eq!(error.pointer(), format!("/{name}{path}"), "{record:?}");
        assert_eq!(error.line(), 2 + usize::from(record.contains('\n')), "{record:?}");
        assert!(error.help().is_some());
        assert_eq!(repair_text(Level, &text), repaired.map(|line| format_section(name, line)));
    }
}

#[test]
fn reports_and_repairs_invalid_sections() {
    let (npc, head) = ("NPC\nID:1;\nNPC_END\n", "HEAD\nTL:\"a\";\nHEAD_END\n");
    let cases = [
        (format!("\u{feff}{npc}"), 1, "byte order mark", Some(npc)),
        ("NPC \nID:1;\nNPC_END\n".into(), 1, "white space", Some(npc)),
        ("NPC\nID:1;\n NPC_END\n".into(), 3, "white space", Some(npc)),
        (format!("{npc}\t\n"), 4, "a tab", Some(npc)),
        (format!("HEAD\nHEAD_END\n{npc}"), 1, "empty `HEAD`", Some(npc)),
        (head.replace(";\n", ";\n\n"), 3, "empty line in `HEAD`", Some(head)),
        (format!("FORK\nHEAD\nFORK_END\n{npc}"), 2, "header", None),
        (format!("{npc}X:1;\n"), 4, "outside any section", None),
        ("NPC\nID:1;\nnpc_end\n".into(), 1, "letter case", None),
        (format!("BGO\nID:1;\n{npc}"), 1, "never closed", None),
        ("<a>\n<b c:d>\n<e>\n".into(), 1, "never closed", None),
        (format!("{npc}<<<<<<< ours\n"), 4, "merge conflict", None),
        (npc.replace('\n', "\r"), 1, "CR alone", None),
        ("TILES\nID:1;\nTILES_END\n".into(), 1, "a world map, not a level", None),
        ("64\r\n0\r\n".into(), 1, "SMBX 1.3", None),
        ("SMBXFile66\nA|1\n".into(), 1, "SMBX-38A", None),
    ];
    for (text, line, cause, repaired) in cases {
        let error = get_only_diagnostic(Level, &text);
        assert!(error.is_error() && error.message().contains(cause), "{error}");
        assert_eq!(
            (error.line(), repair_text(Level, &text).as_deref()),
            (line, repaired),
            "{error}"
        );
    }
}

#[test]
fn applies_the_limits_of_each_kind_of_file() {
    let bookmark = format_section("META_BOOKMARKS", "X:1e39;");
    assert!(get_only_diagnostic(Meta, &bookmark).is_error());
    assert_eq!(Level.validate(bookmark.as_bytes()), []);
    let player = format_section("CHARACTERS_PER_PLAYERS", "ID:2147483648;");
    assert!(get_only_diagnostic(Save, &player).is_error());
    assert!(get_only_diagnostic(Save, &format_section("USERDATA", r#"D:["a"];"#)).is_error());
    assert!(get_only_diagnostic(World, "HEAD\nHEAD_END\n").is_error());
    assert_eq!(World.validate(b"\nHEAD\n\nTL:\"a\";\nHEAD_END\n"), []);
}

#[test]
fn accepts_non_canonical_text_that_moondust_loads() {
    let texts = [
        "  \r\nNPC\r\n\r\nX:-0;Y:007;GA:1.;GR:-.5e+02;MG:\"\\t[a,b]\t\";\r\nNPC_END",
        "NPC\nID:1; FORK:any thing;:;MG?:;\nNPC_END\n FORK\n\0 \n\t\n FORK_END\n",
        "$fields\nVERSION:3;\n$fields_END\nN\rPC\nID:1;\nNPC_END\n",
        "EVENTS_CLASSIC\nMLA:[\"\"];SNPC:[\"\"];SEF:[\"\"];UV:[\"\"];LS:[];PC:;\nEVENTS_CLASSIC_END\n",
    ];
    for text in texts {
        assert_eq!(Level.validate(text.as_bytes()), [], "{text:?}");
    }
    assert!(matches!(Level.repair(texts[0].as_bytes()), Ok(Cow::Borrowed(_))));
}

#[test]
fn warns_about_text_that_loads() {
    let cases = [
        (Level, "\nHEAD\nTL:\"a\";\nHEAD_END\n".into(), "lose the title"),
        (Level, format_section("HEAD", "SZ:1;").repeat(2), "only the first `HEAD`"),
        (Level, format_section("NPC", "X:1;X:2;"), "`X` is repeated"),
        (Level, format_section("NPC", "X:2147483648;"), "32 bits"),
        (Level, format_section("NPC", "MG:\"a\r\\nb\";"), "raw CR"),
        (Level, format_section("NPC", r#"XTRA:"{broken";"#), "not valid JSON"),
        (Level, format_section("NPC", r#"message:"a";"#), "its name is `MG`"),
        (Level, format_section("NPC", "ID:1;") + "BLOCKS\nBLOCKS_END\n", "its name is `BLOCK`"),
        (Level, format_section(EVENTS, r#"SSS:[];SM:["5"];"#), "MDX applies it"),
        (Level, String::new(), "no section of a level"),
        (Save, format_section("CHARACTERS", "ID:1;"), "`HL` is missing"),
    ];
    for (kind, text, cause) in cases {
        let warning = get_only_diagnostic(kind, &text);
        assert!(!warning.is_error() && warning.message().contains(cause), "{warning}");
    }
    assert_eq!(repair_text(Level, "\nHEAD\nSZ:1;\nHEAD_END\n").unwrap(), "HEAD\nSZ:1;\nHEAD_END\n");
    assert_eq!(repair_text(Level, ""), None);
}

#[test]
fn checks_and_repairs_text_in_a_legacy_encoding() {
    let text = b"HEAD\nTL:\"\xCF\xF0\"; SZ:1;\nHEAD_END\n";
    let severities: Vec<_> = Level.validate(text).iter().map(Diagnostic::is_error).collect();
    assert_eq!(severities, [false, true]);
    assert_eq!(*Level.repair(text).unwrap(), *b"HEAD\nTL:\"\xCF\xF0\";SZ:1;\nHEAD_END\n");
}

#[test]
fn removes_annotations_and_keeps_unknown_data_in_repair() {
    let notes = "NOTES\n  free: text\n\nNOTES_END\n";
    let text = format!("NPC\nFD:1;FD?bool:;A:0110;E:;\nNPC_END\nBGO?[]\nBGO?[]_END\n{notes}");
    let expected = format!("NPC\nFD:1;A:0110;E:;\nNPC_END\n{notes}");
    assert_eq!(repair_text(Level, &text).unwrap(), expected);
}

#[test]
fn reports_unrepairable_errors_at_their_original_line() {
    let errors = Level.repair(b"\n\nNPC\n ID:1;\n\nX:left;\nNPC_END\n").unwrap_err();
    let positions: Vec<_> = errors.iter().map(|error| (error.line(), error.pointer())).collect();
    assert_eq!(positions, [(6, "/NPC/1/X")]);
}

#[test]
fn reports_every_error_of_a_record() {
    let errors = Level.validate(b"NPC\nID:-1; X:left;Y:1.5\nNPC_END\n");
    let columns: Vec<_> = errors.iter().map(Diagnostic::column).collect();
    assert_eq!(columns, [4, 7, 10, 17, 20]);
}

#[test]
fn limits_errors_and_warnings_separately() {
    let lines = ["id:1;\n".repeat(500), "X:z;\n".repeat(500)].concat();
    let diagnostics = Level.validate(format_section("NPC", &lines).as_bytes());
    let (warnings, errors) = diagnostics.split_at(MAX_DIAGNOSTICS + 1);
    assert!(errors.iter().all(Diagnostic::is_error) && errors.len() == warnings.len());
    assert_eq!(warnings[MAX_DIAGNOSTICS].message(), "more than 100 warnings; the rest are omitted");
    assert_eq!(errors[MAX_DIAGNOSTICS].message(), "more than 100 errors; the rest are omitted");
}

#[test]
fn finds_only_the_errors_that_an_edit_introduces() {
    let invalid = "X:z;id:1;XTRA:\"{\";\n".repeat(300);
    let find_new = |lines: &str| {
        let [before, after] = [&invalid, lines].map(|lines| format_section("NPC", lines));
        let errors = Level.find_new_errors(&[before.as_bytes()], after.as_bytes());
        assert!(errors.iter().all(Diagnostic::is_error));
        Vec::from_iter(errors.iter().map(|error| error.pointer().to_owned()))
    };
    assert!(find_new(&format!("ID:1;FORK:2;\n{invalid}")).is_empty());
    assert!(find_new(&invalid.replacen("X:z", "X:1", 1)).is_empty());
    for (record, marker) in [("X:z;", "X"), ("Y:z;", "Y"), ("y:1;", "y"), ("XTRA:\"[\";", "XTRA")] {
        assert_eq!(find_new(&format!("{invalid}{record}")), [format!("/NPC/300/{marker}")]);
    }
}
