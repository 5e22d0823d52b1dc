//! Regression tests for the findings of the fuzz targets, with minimized inputs.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use triform::{Value, lax, pgex, value, veado};

use crate::assert_rejected;
use crate::entry_points::read_all;

#[derive(serde::Deserialize, serde::Serialize)]
struct All {
    #[serde(rename = "$rest")]
    rest: Vec<lax::Attribute>,
}

#[test]
fn validates_skipped_non_map_root() {
    let truncated_integer = b"\x02\x07$root/0\x01\x80\0";
    assert_rejected("veado", veado::from_bytes::<IgnoredAny>(truncated_integer), "not one varint");
    assert_rejected(
        "pgex",
        pgex::from_str::<IgnoredAny>("$root\nx:1;2;\n$root_END\n"),
        "no marker",
    );
}

#[test]
fn reads_bare_records_as_records() {
    assert_eq!(pgex::from_str::<Value>("a b:2;").unwrap(), value!({ "a b": 2 }));
    for (name, result) in read_all("pgex", b"S:o:") {
        assert!(result.is_err(), "{name}");
    }
}

#[test]
fn preserves_trailing_cr_in_attribute() {
    let all: All = lax::from_str("a << END\nx\r\r\nEND\n").unwrap();
    assert_eq!(all.rest[0].value(), Some("x\r"));
    let written = lax::to_string(&all).unwrap();
    assert_eq!(lax::from_str::<Value>(&written).unwrap(), value!({ "a": "x\r" }));
}

#[test]
fn accepts_empty_block_in_definition() {
    let options = lax::Options::new().definitions(true);
    let read = options.from_str::<Value>("define t\n  a \\\nt e\n  a 2\n");
    assert_eq!(read.unwrap(), value!({ "e": { "a": 2 } }));
}

#[cfg(feature = "moondust")]
#[test]
fn accepts_doubled_cr_in_unknown_section() {
    let read = |text: &str| pgex::from_str::<pgex::moondust::Level>(text).unwrap();
    assert_eq!(read("X\r\r\ntext\r\r\nX_END\r\r\n"), read("X\ntext\nX_END\n"));
}

#[test]
fn terminates_only_line_if_it_contains_cr() {
    let mut document = lax::Document::parse("a 1\r2\nb").unwrap();
    document.remove("b");
    assert_eq!(document.to_string(), "a 1\r2\n");
}

#[test]
fn escapes_moved_name() {
    for name in ["\u{feff}b", "<<<<<<<"] {
        let from = lax::Document::parse(&format!("a\n  {name} 2\n")).unwrap();
        let mut document = lax::Document::default();
        document.push(from.get(&format!("a/{name}")).unwrap().clone()).unwrap();
        assert_eq!(lax::from_str::<Value>(&document.to_string()).unwrap(), value!({ name: 2 }));
    }
    let mut document = pgex::Document::parse("a\na_END\n\u{feff}b\n\u{feff}b_END\n").unwrap();
    document.remove("a");
    assert_eq!(
        pgex::from_str::<Value>(&document.to_string()).unwrap(),
        value!({ "\u{feff}b": [] })
    );
}

#[test]
fn treats_vertical_tab_as_space_in_document() {
    let mut document = pgex::Document::parse("$fields\x0b\nx:2;\n$fields_END\n").unwrap();
    document.set("y", &3).unwrap();
    assert_eq!(document.read_at::<u8>("y").unwrap(), 3);
}

#[test]
fn distinguishes_empty_list_and_map_in_bare_record_update() {
    let mut document = pgex::Document::parse("$root:;").unwrap();
    assert_rejected("update", document.update(&value!({})), "would not read back");
}

#[test]
fn preserves_indented_heredoc_before_its_tag() {
    let all: All = lax::from_str(" a << E\n  x\n  E\n E\n").unwrap();
    let again: All = lax::from_str(&lax::to_string(&all).unwrap()).unwrap();
    let values: Vec<_> = again.rest.iter().map(|attribute| attribute.value()).collect();
    assert_eq!(values, [Some("x"), None]);
}

#[test]
fn reads_placeholder_beside_fields_as_record() {
    let value: Value = pgex::from_str("r\n?:;a:7;\nr_END\n").unwrap();
    assert_eq!(value["r"]["a"], 7);
}

#[test]
fn parses_entry_beside_root_wrapper() {
    let text = "$root\nw 1\n";
    assert_eq!(lax::Document::parse(text).unwrap().to_string(), text);
}

#[test]
fn sets_value_of_name_with_unclosed_quote() {
    let mut document = lax::Document::parse("\"a b\n").unwrap();
    document.set("a b", &7).unwrap();
    assert_eq!(lax::from_str::<Value>(&document.to_string()).unwrap(), value!({ "a b": 7 }));
}

#[test]
fn reads_node_named_root() {
    let document = lax::Document::parse("$root 7\n").unwrap();
    assert_eq!(document.get("$root").unwrap().read::<u8>().unwrap(), 7);
    let document = pgex::Document::parse("$root\nx:7;\n$root_END\n").unwrap();
    assert_eq!(document.get("$root").unwrap().read::<Value>().unwrap(), value!([{ "x": 7 }]));
}

#[test]
fn round_trips_plain_text_that_resembles_records() {
    #[derive(serde::Serialize)]
    struct Notes(#[serde(with = "pgex::plain_text")] &'static str);
    for text in [";", "ID:1;"] {
        let written = pgex::to_string(&BTreeMap::from([("a", Notes(text))]));
        assert_eq!(pgex::from_str::<Value>(&written.unwrap()).unwrap(), value!({ "a": text }));
    }
}

#[test]
fn excludes_white_space_line_from_new_block() {
    for spaces in ["   ", "\x0b\x0b\x0b"] {
        let mut document = lax::Document::parse(&format!("a\n{spaces}\nb\n")).unwrap();
        document.remove("b");
        document.set("a", "x\ny").unwrap();
        assert_eq!(lax::from_str::<Value>(&document.to_string()).unwrap(), value!({ "a": "x\ny" }));
    }
}

#[test]
fn preserves_key_under_empty_map() {
    let value: Value = veado::from_bytes(b"\x01\x04a?{}\0\x02\0\x01b\x01\x07\0").unwrap();
    assert_eq!(value, value!({ "a": {}, "a/b": 7 }));
}

#[test]
fn reads_unterminated_type_suffix_before_crlf() {
    assert_eq!(pgex::from_str::<Value>("a?:\r\n").unwrap(), value!({ "a": null }));
}

#[test]
fn terminates_record_when_field_is_set() {
    let mut document = pgex::Document::parse("r\nm:1\nr_END\n").unwrap();
    document.set("r/m", "\0").unwrap();
    assert_eq!(document.to_string(), "r\nm:H00;\nr_END\n");
}

#[test]
fn escapes_section_named_like_fields_wrapper() {
    let mut document = pgex::Document::parse("$fields\nb:2;\n$fields_END\n").unwrap();
    document.set("$fields/a", &1).unwrap();
    assert_eq!(document.read::<Value>().unwrap(), value!({ "b": 2, "$fields": { "a": 1 } }));
}

#[test]
fn rejects_field_name_in_rest() {
    #[derive(serde::Serialize)]
    struct Path {
        closed: lax::Flag,
        width: u8,
        #[serde(rename = "$rest")]
        rest: [lax::Attribute; 2],
        #[serde(skip_serializing_if = "Option::is_none")]
        color: Option<u8>,
    }
    let write = |name| {
        let rest = [name; 2].map(|name| lax::Attribute::new(name, None));
        lax::to_string(&[Path { closed: lax::Flag(false), width: 1, rest, color: None }])
    };
    for name in ["closed", "width", "color", "$rest"] {
        assert_rejected(name, write(name), &format!("`$rest` holds `{name}`"));
    }
    assert!(write("other").unwrap().ends_with("  width 1\n  other\n  other\n"));
}

#[test]
fn preserves_indented_heredoc_when_tag_is_appended() {
    let texts = [
        "a << END\n  x\n  END\nb << RAW\ny\nRAW\n",
        "\u{feff} b < X\n  x\n  X\n a << END\n  y\n  END\n c << RAW\n  y\nRAW\n",
        "a << END\n  x\n  END\nb < Q\n  END \n  c < END\n  Q\n",
        &"a << END\n  x\n  END\n".repeat(20_000),
    ];
    for text in texts {
        let mut document = lax::Document::parse(text).unwrap();
        document.push(lax::Attribute::new("z", Some("END"))).unwrap();
        assert!(document.to_string().starts_with(text));
        let raw = lax::Document::parse("z << END\nEND\n").unwrap();
        document.push(raw.children().next().unwrap().clone()).unwrap();
        assert!(document.to_string().starts_with(&text.replace("a << END", "a < END")));
    }
}

#[test]
fn preserves_children_of_name_with_bom_prefix() {
    let text = "\n\u{feff} t \\\n  v";
    let mut document = lax::Document::parse(text).unwrap();
    document.children_mut().for_each(|child| child.children_mut().for_each(drop));
    assert_eq!(document.to_string(), text);
}

#[test]
fn ends_unclosed_quote_at_line_end() {
    let value: Value = lax::from_str("#[words]\nx \\\n  \"a\r\n  b\n").unwrap();
    assert_eq!(value, value!({ "x": ["a", "b"] }));
}

#[test]
fn replaces_field_with_later_section() {
    #[derive(serde::Deserialize)]
    struct Record {
        a: Option<Vec<Value>>,
    }
    let record: Record = pgex::from_str("a?:;\na\nb:1;\na_END\n").unwrap();
    assert_eq!(record.a, Some(vec![value!({ "b": 1 })]));
    for fields in ["a:5;c:0;", "c:0;a:5;"] {
        let text = format!("c:0;\na\nb:0;\na_END\n{fields}\na\nb:1;\na_END\n");
        assert_eq!(pgex::from_str::<Record>(&text).unwrap().a, record.a, "{fields}");
    }
}

#[test]
fn preserves_record_when_first_field_is_removed() {
    for marker in ["<<<<<<< y", "a b"] {
        let mut document = pgex::Document::parse(&format!("a\nx:1;{marker}:2;\na_END\n")).unwrap();
        document.remove("a/x").unwrap();
        assert_eq!(document.read::<Value>().unwrap(), value!({ "a": { marker: 2 } }));
    }
}

#[test]
fn moves_trailing_comment_above_new_block() {
    let mut document = lax::Document::parse("a## note\n").unwrap();
    document.set("a", "x\ny").unwrap();
    assert_eq!(document.to_string(), "## note\na \\\n  x\n  y\n");
}

#[test]
fn preserves_comments_after_last_child() {
    let text = "a\n  b 1\n  # c 2\nd\n  # last\n";
    for read in [text, &format!("{text}  #[list]\n")] {
        assert_eq!(lax::to_string(&lax::from_str::<All>(read).unwrap()).unwrap(), text);
    }
}

#[test]
fn reads_node_with_bom_prefix_in_name() {
    let lax = lax::Document::parse("\n\u{feff} text\n").unwrap();
    assert_eq!(lax.get("\u{feff}").unwrap().read::<String>().unwrap(), "text");
    let pgex = pgex::Document::parse("\n\u{feff}a\nx:1;\n\u{feff}a_END\n").unwrap();
    assert_eq!(pgex.get("\u{feff}a").unwrap().read::<Value>().unwrap(), value!({ "x": 1 }));
}

#[test]
fn escapes_name_that_resembles_type_suffix() {
    let mut document = lax::Document::parse("a?= 1\nb? 1\n").unwrap();
    document.set("a?=", "").unwrap();
    document.set("b?", &2).unwrap();
    assert_eq!(document.to_string(), "\"a\\?=\" \"\"\nb? 2\n");
}

#[test]
fn reads_sub_section_with_line_that_resembles_closing_line() {
    for body in ["x:1;\ny:b_END\n", "x:1;\nt\ntext\nQ_END\nt_END\n"] {
        let text = format!("r\na\n{body}a_END\nr_END\n");
        assert!(pgex::from_str::<IgnoredAny>(&text).is_ok());
        let skipped = pgex::from_str::<BTreeMap<String, BTreeMap<String, IgnoredAny>>>(&text);
        assert!(skipped.unwrap()["r"].contains_key("a"), "{text}");
    }
}

#[test]
fn rejects_plain_text_in_fields_wrapper() {
    for (name, result) in read_all("pgex", b"$fields\na b ;on:1;\n$fields_END\n") {
        assert_rejected(name, result, "no marker");
    }
}

#[test]
fn rejects_closing_line_of_enclosing_section() {
    type Skipped = BTreeMap<String, BTreeMap<String, IgnoredAny>>;
    for text in [
        "r\nr\nx:1;\nr_END\ny:2;\nr_END\n",
        "r\na\nx:1;\nr\ny:2;\nr_END\na_END\nr_END\n",
        "r\r\na\r\nr\r\nr_END\r\na_END\r\nr_END\r\n",
    ] {
        assert!(pgex::from_str::<IgnoredAny>(text).is_err(), "{text}");
        assert!(pgex::from_str::<Value>(text).is_err(), "{text}");
        assert!(pgex::from_str::<Skipped>(text).is_err_and(|error| !error.is_data()), "{text}");
    }
}

#[test]
fn validates_skipped_root_section_with_type_suffix() {
    let text = "$root?\na:;b\n$root?_END\n";
    assert_rejected("pgex", pgex::from_str::<IgnoredAny>(text), "no marker");
}

#[test]
fn limits_span_of_synthetic_key_to_value() {
    let error = lax::from_str::<BTreeMap<String, BTreeMap<u8, u8>>>("q 0x\n").unwrap_err();
    assert_eq!(error.span(), Some(2..4));
}

#[test]
fn reads_retried_list_item_once() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(untagged)]
    enum Item {
        Bool(bool),
        Integer(i64),
        Text(String),
    }
    type Lists = BTreeMap<String, Vec<Item>>;
    let text = "u 1 t\nu 2 t\nu a\n";
    let expected = ["1 t", "2 t", "a"].map(|text| Item::Text(text.into()));
    assert_eq!(lax::from_str::<Lists>(text).unwrap()["u"], expected);
    let direct: Lists =
        serde::Deserialize::deserialize(&mut lax::Deserializer::from_str(text)).unwrap();
    assert_eq!(direct["u"], expected);
}

#[test]
fn rejects_colon_in_replaced_value() {
    let mut deserializer = pgex::Deserializer::from_str("p:0p:1;\np:2;\n");
    let result = <BTreeMap<String, u8> as serde::Deserialize>::deserialize(&mut deserializer);
    assert_rejected("pgex", result, "a `:` inside a value");
}

#[test]
fn reads_entries_after_skipped_entry_named_root() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Outer {
        last: Option<BTreeMap<String, u8>>,
    }
    let expected = Outer { last: Some([("z".into(), 1)].into()) };
    for name in ["$root", "$root?", "$roots"] {
        for first in ["", "first\nfirst_END\n"] {
            let text = format!("{first}{name}\n{name}_END\nlast\nz:1;\nlast_END\n");
            assert_eq!(pgex::from_str::<Outer>(&text).unwrap(), expected, "{text}");
        }
    }
}

#[test]
fn rejects_cr_line_end_in_leading_white_space() {
    assert_rejected("lax", lax::from_str::<Value>("\ra 1"), "CR alone");
}
