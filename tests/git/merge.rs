//! Each case is ours, base, theirs and the expected result. In a list of records, `|` ends a line.

use triform::diff::Version;
use triform::pgex;
use triform::pgex::moondust::Kind;

use crate::{format_rows, format_section};

/// Expands the lines `<`, `=` and `>` to conflict markers.
fn expand_lines(text: &str) -> Vec<&str> {
    let expand = |line| match line {
        "<" => "<<<<<<< ours",
        "=" => "=======",
        ">" => ">>>>>>> theirs",
        _ => line,
    };
    text.split_terminator('|').map(expand).collect()
}

#[track_caller]
fn assert_section_merges(name: &str, case: [&str; 4]) {
    let [ours, base, theirs, expected] =
        case.map(|records| format_section(name, expand_lines(records)));
    let merged = Kind::Level.merge(&ours, &base, &theirs).unwrap();
    assert_eq!(merged.text, expected);
    assert_eq!(merged.conflict_count, expected.matches("<<<<<<<").count());
    let swapped = Kind::Level.merge(&theirs, &base, &ours).unwrap();
    assert_eq!(swapped.conflict_count, merged.conflict_count, "{}", swapped.text);
}

#[track_caller]
fn assert_merges_without_model(case: [&str; 4]) {
    let [ours, base, theirs, expected] = case.map(|text| expand_lines(text).join("\n") + "\n");
    assert_eq!(pgex::merge(ours, base, theirs).unwrap().text, expected);
}

#[test]
fn merges_different_fields_and_records() {
    for case in [
        ["ID:1;X:5;Y:0;", "ID:1;X:0;Y:0;", "ID:1;X:0;Y:7;", "ID:1;X:5;Y:7;"],
        ["ID:2;X:0;Y:0;", "ID:1;X:0;Y:0;", "ID:1;X:9;Y:9;FD:1;", "ID:2;X:9;Y:9;FD:1;"],
        [
            "ID:1;X:0;Y:0;FD:1;",
            "ID:1;X:0;Y:0;U:1;",
            "ID:1;X:0;Y:0;U:1;MG:\"a\";V:[2];",
            "ID:1;X:0;Y:0;MG:\"a\";FD:1;V:[2];",
        ],
        [
            "ID:1;X:1;|ID:1;X:50;",
            "ID:1;X:0;|ID:1;X:50;",
            "ID:1;X:0;|ID:1;X:51;",
            "ID:1;X:1;|ID:1;X:51;",
        ],
        [
            "ID:1;X:1;|ID:1;X:55;",
            "ID:1;X:0;|ID:1;X:50;",
            "ID:1;X:0;|ID:1;X:50;FD:1;",
            "ID:1;X:1;|ID:1;X:55;FD:1;",
        ],
        ["ID:2;X:9;", "ID:1;X:0;|ID:2;X:9;", "ID:1;X:0;|ID:2;X:9;FD:1;", "ID:2;X:9;FD:1;"],
        ["ID:1;|ID:2;X:1;", "ID:1;", "ID:1;|ID:3;X:2;", "ID:1;|ID:2;X:1;|ID:3;X:2;"],
        ["ID:2;X:1;", "", "ID:3;X:2;|X:1;ID:2;", "ID:2;X:1;|ID:3;X:2;"],
        ["", "ID:1;X:0;", "ID:1;X:0;|ID:2;X:9;", "ID:2;X:9;"],
        ["ID:1;X:0;", "ID:1;X:0;|ID:2;X:9;", "ID:2;X:9;", ""],
        ["ID:1;", "ID:1;|ID:2;X:9;", "ID:1;|ID:3;X:5;", "ID:1;|ID:3;X:5;"],
    ] {
        assert_section_merges("NPC", case);
    }
}

#[test]
fn treats_reformatting_as_no_change() {
    assert_section_merges(
        "NPC",
        ["X:0;ID:1;FD:0;GA:1.0;", "ID:1;X:0;GA:1;", "ID:1;X:0;GA:2;FD:1;", "X:0;ID:1;FD:1;GA:2;"],
    );
    assert_section_merges("NPC", ["X:0;ID:1;LR:\"Default\";", "ID:1;X:0;", "", ""]);
}

#[test]
fn marks_only_conflicting_records() {
    for case in [
        [
            "ID:1;X:1;|ID:2;FD:1;",
            "ID:1;X:0;|ID:2;",
            "ID:1;X:2;|ID:2;NM:1;",
            "<|ID:1;X:1;|=|ID:1;X:2;|>|ID:2;FD:1;NM:1;",
        ],
        ["ID:1;FD:1;|ID:2;X:9;", "ID:1;|ID:2;X:9;", "ID:2;X:8;", "<|ID:1;FD:1;|=|>|ID:2;X:8;"],
        ["", "ID:1;|ID:2;X:9;", "ID:1;|ID:2;X:8;", "<|=|ID:2;X:8;|>"],
        ["ID:1;", "ID:1;MG:\"a\";", "ID:1;MG:\"b\";", "<|ID:1;|=|ID:1;MG:\"b\";|>"],
        ["ID:2;X:2;", "ID:1;X:1;", "ID:3;X:3;", "<|ID:2;X:2;|=|ID:3;X:3;|>"],
    ] {
        assert_section_merges("NPC", case);
    }
}

#[test]
fn reports_conflict_for_uncertain_match() {
    for case in [
        // Ours moved either record and removed the other.
        [
            "ID:1;X:40;",
            "ID:1;X:0;|ID:1;X:99;",
            "ID:1;X:0;FD:1;|ID:1;X:99;",
            "<|ID:1;X:40;|=|ID:1;X:0;FD:1;|>",
        ],
        // Ours removed either copy.
        ["ID:1;", "ID:1;|ID:1;", "ID:1;FD:1;|ID:1;", "<|ID:1;|=|ID:1;FD:1;|>"],
        // Ours moved the first record, or removed it and added another like it.
        [
            "ID:1;X:5;|ID:2;|ID:1;X:70;",
            "ID:1;X:0;|ID:1;X:5;|ID:2;",
            "ID:1;X:0;FD:1;|ID:1;X:5;|ID:2;",
            "ID:1;X:5;|ID:2;|<|ID:1;X:70;|=|ID:1;X:0;FD:1;|>",
        ],
    ] {
        assert_section_merges("NPC", case);
    }
}

#[test]
fn follows_reordered_records() {
    let base = "ID:1;|ID:2;X:2;|ID:3;X:3;|ID:4;X:4;";
    let reordered = "ID:2;X:2;|ID:3;X:3;|ID:4;X:4;|ID:1;";
    let expected = "ID:2;X:2;|ID:3;X:3;|ID:4;X:4;|ID:1;FD:1;";
    assert_section_merges("NPC", [&base.replace("ID:1;", "ID:1;FD:1;"), base, reordered, expected]);
    // A merge by line would restore the record in the next two cases, and duplicate it in the third.
    assert_section_merges("NPC", [&base[6..], base, reordered, &base[6..]]);
    let moved = reordered.replace("ID:1;", "ID:1;X:9;");
    assert_section_merges(
        "NPC",
        [&base[6..], base, &moved, &format!("{}|<|=|ID:1;X:9;|>", &base[6..])],
    );
    let other_order = "ID:2;X:2;|ID:3;X:3;|ID:1;|ID:4;X:4;";
    assert_section_merges("NPC", [reordered, base, other_order, reordered]);

    let [ours, base, theirs] =
        [reordered, base, other_order].map(|records| records.replace("X:", "IX:"));
    let expected = "ID:2;IX:2;|ID:3;IX:3;|<|=|ID:1;|>|ID:4;IX:4;|<|ID:1;|=|>";
    assert_section_merges("DOORS", [&ours, &base, &theirs, expected]);
}

#[test]
fn reports_conflict_for_removal_of_replaced_record() {
    let (base, rest) = ("ID:1;X:0;|ID:2;X:2;|ID:3;X:3;", "ID:2;X:2;|ID:3;X:3;");
    // A merge by line has no conflict in these, since both sides remove the first line.
    let expected = format!("<|ID:1;X:9;FD:1;|=|>|{rest}");
    assert_section_merges("NPC", [&format!("{rest}|ID:1;X:9;FD:1;"), base, rest, &expected]);
    for added in ["ID:4;X:9;", "ID:2;X:9;"].map(|record| format!("{rest}|{record}")) {
        assert_section_merges("NPC", [&added, base, rest, &added]);
    }
    let added = format!("{rest}|ID:1;X:9;FD:1;");
    assert_section_merges("NPC", [&added, base, &added, &added]);
}

#[test]
fn applies_edit_to_tile_of_shifted_rows() {
    let edit = |mut blocks: Vec<String>| {
        blocks[10] += "CN:9;";
        blocks.join("|")
    };
    let (base, shifted) = (format_rows(3, 0), format_rows(3, 32));
    assert_section_merges(
        "BLOCK",
        [&shifted.join("|"), &base.join("|"), &edit(base), &edit(shifted)],
    );
}

#[test]
fn keeps_keys_unique() {
    let base = "LR:\"a\";|LR:\"b\";|LR:\"c\";";
    let (first, last) = (format!("LR:\"n\";|{base}"), format!("{base}|LR:\"n\";"));
    assert_section_merges("LAYERS", [&first, base, &last, &first]);
    let expected = format!("<|LR:\"n\";|=|LR:\"n\";HD:1;|>|{base}");
    assert_section_merges("LAYERS", [&first, base, &format!("{last}HD:1;"), &expected]);
    let expected = "<|LR:\"n\";|=|LR:\"a\";|>|LR:\"b\";|LR:\"c\";|<|=|LR:\"n\";|>";
    assert_section_merges("LAYERS", [&base.replace("\"a\"", "\"n\""), base, &last, expected]);
}

#[test]
fn merges_header_as_one_record() {
    assert_section_merges(
        "HEAD",
        ["TL:\"b\";SZ:1;", "TL:\"a\";\nSZ:1;", "TL:\"a\";SZ:2;", "TL:\"b\";SZ:2;"],
    );
    assert_section_merges("HEAD", ["TL:\"a\";", "", "SZ:2;", "TL:\"a\";SZ:2;"]);
    assert_section_merges("HEAD", ["TL:\"a\";", "TL:\"a\";SZ:1;", "SZ:1;", ""]);
}

#[test]
fn inserts_new_sections_in_model_order() {
    let [head, bgo, npc] =
        ["HEAD\nSZ:1;\nHEAD_END\n", "BGO\nID:1;\nBGO_END\n", "NPC\nID:1;\nNPC_END\n"];
    let fork = "FORK\nfree text\nFORK_END\n";
    let merged = Kind::Level.merge([head, npc].concat(), head, [head, bgo, fork].concat()).unwrap();
    assert_eq!(merged.text, [head, bgo, npc, fork].concat());
}

#[test]
fn keeps_line_ends_of_ours() {
    let base = "NPC\nID:1;\nID:2;X:2;\nID:3;X:3;\nNPC_END\n";
    // The first edit merges by line, and the second one by record.
    for (old, new) in [("X:3", "X:4"), ("X:2", "X:5")] {
        let (ours, theirs) = (base.replace("ID:1;", "ID:1;FD:1;"), base.replace(old, new));
        let expected = ours.replace(old, new);
        let conversions: [fn(&str) -> String; 4] = [
            |text| text.into(),
            |text| text.replace('\n', "\r\n"),
            |text| text.replace('\n', "\r\n").trim_end().into(),
            |text| format!("\u{feff}{text}"),
        ];
        for convert in conversions {
            let merged = pgex::merge(convert(&ours), base, theirs.replace('\n', "\r\n")).unwrap();
            assert_eq!(merged.text, convert(&expected));
            assert_eq!(Kind::Level.merge(convert(&ours), base, &theirs).unwrap(), merged);
        }
    }
    let merged = pgex::merge("a:2;\r\n", "a:1;\n", "a:3;\n").unwrap();
    assert_eq!(merged.text, "<<<<<<< ours\r\na:2;\r\n=======\r\na:3;\r\n>>>>>>> theirs\r\n");
}

#[test]
fn merges_nested_sections_and_plain_text() {
    for case in [
        [
            "a|x:2;|s|y:1;z:2;|s_END|a_END",
            "a|x:1;|s|y:1;z:1;|s_END|a_END",
            "a|x:1;|s|y:3;z:1;|s_END|a_END",
            "a|x:2;|s|y:3;z:2;|s_END|a_END",
        ],
        [
            "a|x:2;|s|y:2;|s_END|a_END",
            "a|x:1;|s|y:1;|s_END|a_END",
            "a|x:1;|s|y:3;|s_END|a_END",
            "a|x:2;|s|<|y:2;|=|y:3;|>|s_END|a_END",
        ],
        [
            "t|A|b|c|t_END|u|x:2;|u_END",
            "t|a|b|c|t_END|u|x:1;|u_END",
            "t|a|b|C|t_END|u|x:1;y:1;|u_END",
            "t|A|b|C|t_END|u|x:2;y:1;|u_END",
        ],
        ["t|b|t_END", "t|a|t_END", "t|c|t_END", "<|t|b|t_END|=|t|c|t_END|>"],
        [
            "u|x:1;|u_END",
            "s|y:1;|s_END|u|x:1;|u_END",
            "s|y:2;|s_END|u|x:1;|u_END",
            "<|=|s|y:2;|s_END|>|u|x:1;|u_END",
        ],
        ["x:1;x?bool:;y:1;", "x:1;y:1;", "x:5;y:1;", "<|x:1;x?bool:;y:1;|=|x:5;y:1;|>"],
        ["x?:;y:1;", "x:1;y:1;", "x:1;y:2;", "x?:;y:2;"],
        [
            "n:3;|n:2;v:5;|n:1;v:9;u:1;",
            "n:1;v:4;|n:3;|n:2;v:5;",
            "n:1;v:4;w:1;|n:3;|n:2;v:5;",
            "n:3;|n:2;v:5;|<|n:1;v:9;u:1;|=|n:1;v:4;w:1;|>",
        ],
    ] {
        assert_merges_without_model(case);
    }
}

#[test]
fn rejects_invalid_version() {
    let valid = "NPC\nID:1;\nNPC_END\n";
    assert_eq!(
        Kind::Level.merge(valid, valid, "NPC\nID:1;\n").unwrap_err().version,
        Version::Theirs
    );
    assert_eq!(Kind::Level.merge(b"\xff", valid, valid).unwrap_err().version, Version::Ours);
    let markers = "NPC\n<<<<<<< a\nID:1;\n=======\nID:2;\n>>>>>>> b\nNPC_END\n";
    assert_eq!(Kind::Level.merge(markers, markers, valid).unwrap().text, valid);
    let error = Kind::Level.merge(valid, markers, valid.replace('1', "2")).unwrap_err();
    assert_eq!(error.version, Version::Base);
}
