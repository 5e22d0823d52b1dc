//! PGE-X.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;
use triform::{Value, pgex, value};

use crate::formats::Pgex;
use crate::{A, Case, Check, Point, a, create_map, create_point, s, types};

types! {
    struct Container<T> { #[serde(rename = "DATACONTAINER")] data: T }
}

/// A file in which `a.a` has this value.
fn create_field_file(value: &str) -> String {
    format!("a\na:{value};\na_END\n")
}

#[track_caller]
fn assert_round_trip(text: &str, value: impl Case) {
    Pgex::assert_round_trip(create_field_file(text), a(a(value)));
}

#[track_caller]
fn assert_reads(text: &str, value: impl Case) {
    Pgex::assert_reads(create_field_file(text), a(a(value)));
}

fn parse_bits(digits: &str) -> Vec<bool> {
    digits.chars().map(|digit| digit == '1').collect()
}

#[test]
fn round_trips_specified_record() {
    types! {
        #[serde(rename_all = "UPPERCASE")]
        struct Record { val1: String, val2: String, val3: u8 }
    }
    let text = "DATACONTAINER\nVAL1:\"test\";VAL2:\"Meow \\:3\";VAL3:45;\nDATACONTAINER_END\n";
    let record = Record { val1: s("test"), val2: s("Meow :3"), val3: 45 };
    Pgex::assert_round_trip(text, Container { data: record.clone() });
    Pgex::assert_round_trip(text, Container { data: vec![record] });
}

#[test]
fn round_trips_specified_sub_sections() {
    let text = "DATACONTAINER\nN:1;\nSUBCONTAINER\nN:2;\nSECONDSUBCONTAINER\nN:3;\n\
                SECONDSUBCONTAINER_END\nSUBCONTAINER_END\nDATACONTAINER_END\n";
    let data = value!({ "N": 1, "SUBCONTAINER": { "N": 2, "SECONDSUBCONTAINER": { "N": 3 } } });
    Pgex::assert_round_trip(text, Container { data });
}

#[test]
fn round_trips_specified_plain_text() {
    types! { struct Plain(#[serde(with = "pgex::plain_text")] String); }
    let lines = "This is plain text\nof two lines, with: a colon...";
    let text = format!("DATACONTAINER\n{lines}\nDATACONTAINER_END\n");
    Pgex::assert_round_trip(&text, Container { data: Plain(s(lines)) });
    Pgex::assert_reads(&text, Container { data: s(lines) });
    Pgex::assert_reads(&text, value!({ "DATACONTAINER": lines }));
    Pgex::assert_reads(text.replace('\n', "\r\n"), Container { data: s(lines) });
}

#[test]
fn round_trips_specified_value_types() {
    types! {
        struct Hex(#[serde(with = "pgex::hex")] String);
        struct Packed(#[serde(with = "pgex::packed_bits")] Vec<bool>);
    }
    assert_round_trip("12345", 12345u32);
    assert_round_trip("-31414", -31414);
    assert_round_trip("13.45", 13.45);
    assert_round_trip("-34.772", -34.772f32);
    assert_round_trip("\"Hello world\"", s("Hello world"));
    assert_round_trip("H48656c6c6f20776f726c64", Hex(s("Hello world")));
    assert_reads("H48656c6c6f20776f726c64", s("Hello world"));
    assert_round_trip("H48656c", ByteBuf::from(*b"Hel"));
    assert_round_trip("[123,54,243,33]", vec![123, 54, 243, 33]);
    assert_round_trip(r#"["test","cat","dog"]"#, ["test", "cat", "dog"].map(s));
    assert_reads(r#"["test", "cat", "dog"]"#, ["test", "cat", "dog"].map(s).to_vec());
    assert_round_trip("0", false);
    assert_round_trip("1", true);
    assert_round_trip("011011010", parse_bits("011011010"));
    assert_round_trip("B12FD24", Packed(parse_bits("000100101111110100100100")));
    assert_reads("B12FD24", parse_bits("000100101111110100100100"));
}

#[test]
fn round_trips_specified_escapes() {
    assert_round_trip(r#""\n\"\\\;\:\[\]\,\%""#, s("\n\"\\;:[],%"));
    assert_round_trip("\"\\r\t\"", s("\r\t"));
    assert_round_trip(r#""\\""#, s("\\"));
    assert_reads(r#""[],%\t""#, s("[],%t"));
}

#[test]
fn parses_numbers_like_moondust() {
    for (text, value) in [("1", 1.0), ("1.", 1.0), ("-.5", -0.5), ("2e-07", 2e-7), ("1e+06", 1e6)] {
        assert_reads(text, value);
    }
    assert_reads("007", 7u8);
    assert_reads("-0", 0i8);
    for text in ["", "1.0", "1e3", "-1", "300", "34g", "\"1\""] {
        assert!(pgex::from_str::<A<A<u8>>>(&create_field_file(text)).is_err(), "{text}");
    }
    for text in ["", ".", "1e", "1,5", "1e999"] {
        assert!(pgex::from_str::<A<A<f64>>>(&create_field_file(text)).is_err(), "{text}");
    }
    assert!(pgex::from_str::<A<A<bool>>>(&create_field_file("2")).is_err());
}

#[test]
fn writes_decimal_point_unless_native() {
    assert_round_trip("2.0", 2.0);
    Pgex::assert_writes_native(create_field_file("2"), a(a(2.0)));
}

#[test]
fn reads_empty_values() {
    assert_reads("", Vec::<bool>::new());
    assert_reads("[]", Vec::<String>::new());
    Pgex::assert_round_trip("a\na_END\n", a(Vec::<Point>::new()));
    Pgex::assert_round_trip("", BTreeMap::<String, Point>::new());
}

#[test]
fn skips_unknown_markers_and_sections() {
    let text = "NEW\nanything; at: all\nINNER\nINNER_END\nNEW_END\n\
                a\nx:1;z:\"\\;\";:5;w:;y:2;\nMORE\nx:9;\nMORE_END\na_END\n";
    Pgex::assert_reads(text, a(create_point(1, 2)));
}

#[test]
fn reads_bare_record_as_struct() {
    Pgex::assert_reads("x:1;y:2;", create_point(1, 2));
}

#[test]
fn merges_lines_of_single_record() {
    Pgex::assert_reads("a\nx:9;\ny:2;x:1;\na_END\n", a(create_point(1, 2)));
    Pgex::assert_reads("a\nx:1;\na_END\nb\nb_END\na\ny:2;\na_END\n", a(create_point(1, 2)));
}

#[test]
fn appends_records_of_duplicate_section() {
    let text = "a\nx:1;y:2;\na_END\nb\nx:0;y:0;\nb_END\na\nx:3;y:4;\na_END\n";
    let points = vec![create_point(1, 2), create_point(3, 4)];
    Pgex::assert_reads(text, a(points.clone()));
    Pgex::assert_reads(text, create_map([("a", points), ("b", vec![create_point(0, 0)])]));
}

#[test]
fn replaces_value_of_duplicate_marker() {
    Pgex::assert_reads("a:[1,2];b:0;a:[3];", a(vec![3]));
}

#[test]
fn rejects_parameter_without_marker() {
    let error = pgex::from_str::<A<A<u8>>>("a\na:1;2;\na_END\n").unwrap_err();
    assert_eq!((error.is_syntax(), error.line(), error.column()), (true, 2, 5));
}

#[test]
fn rejects_unterminated_section() {
    assert!(pgex::from_str::<A<Point>>("a\nx:1;y:2;\n").unwrap_err().is_eof());
    assert!(pgex::from_str::<A<Point>>("a\nx:1;y:2;\na_END\nb\n").unwrap_err().is_eof());
    assert!(pgex::from_str::<Value>("a\nx:1;\nb_END\n").is_err());
}

#[test]
fn attaches_sub_sections_to_preceding_record() {
    types! { struct Node { n: u8, at: Point } }
    let text = "a\nn:1;\nat\nx:1;y:2;\nat_END\nn:2;\nat\nx:3;y:4;\nat_END\na_END\n";
    Pgex::assert_round_trip(
        text,
        a(vec![Node { n: 1, at: create_point(1, 2) }, Node { n: 2, at: create_point(3, 4) }]),
    );
}

#[test]
fn nests_records_in_strings() {
    types! {
        #[serde(rename_all = "UPPERCASE")]
        struct Move { ln: String, sx: u8 }
        struct Nested<T: Case>(#[serde(with = "pgex::nested", bound = "")] T);
    }
    let (text, step) = (r#""LN\:\"a\\\,b\"\;SX\:1\;""#, Move { ln: s("a,b"), sx: 1 });
    assert_round_trip(text, Nested(step.clone()));
    assert_round_trip(&format!("[{text},{text}]"), Nested(vec![step.clone(); 2]));
    assert_reads(&format!("[{text}]"), vec![step]);
}

#[test]
fn reads_non_canonical_files() {
    for text in [
        "a\r\nx:1;y:2;\r\na_END\r\n",
        "\u{feff}a\nx:1;y:2;\na_END",
        "a\nx:1;y:2\na_END\n",
        "a\nx: 1 ; y:\t2; \na_END\n",
        "\n  \na \n\n  x:1;y:2;\n \n a_END \n\n",
    ] {
        Pgex::assert_reads(text, a(create_point(1, 2)));
        Pgex::assert_reads(text, a(vec![create_point(1, 2)]));
        Pgex::assert_reads(text, value!({ "a": { "x": 1, "y": 2 } }));
    }
}

#[test]
fn escapes_runs_of_reserved_characters() {
    for len in 0..200 {
        let expected = format!("$fields\na:\"{}x\";\n$fields_END\n", "\\;".repeat(len));
        assert_eq!(pgex::to_string(&a(";".repeat(len) + "x")).unwrap(), expected);
    }
}

#[test]
fn reports_cr_line_ends_before_repeated_markers() {
    let error = pgex::Options::new().check_lossless("A\rX:1;Y:1;\rX:2;Y:2;\rA_END\r").unwrap_err();
    assert!(error.message().contains("CR alone"), "{error}");
}
