//! Laxkit's attribute format.

use triform::{Value, lax, value};

use crate::formats::Lax;
use crate::{A, Check, Point, a, create_map, create_point, s};

/// The specification's long example at its original columns, with shorter prose.
const EXAMPLE: &str = r#"# comment
name value
   subattname value

[entrytype] entryname [value]
   attribute1 value
   attribute2 value
   attribute2.5 "all in" "quotes is the \"value\"" #<-- several quoted pieces
   attribute3 "all in quotes is the \"value\"" #<-- one quoted piece
     subattribute1 value
     subattribute2 value
       subsubatt1 \ #<-- a block
          The first line
          goes on \#this is included
          and on. #this comment is not included
            Initial whitespace is included.
          .
          \.
          \\.
          \\\.

          subsubsubatt1 "a child"
       subsubatt3 << BLAH #<-(comment not included in tag)
Raw, until BLAH is on its own line.

  Indented. #this is included.
BLAH
       subsubatt4 < BLAH
          Indented, until BLAH.

          Not stripped, so #this is included
          BLAH
          subsubsubatt1 "subatt of subsubatt4"
   attribute4 value
   anotherentry #<-- null
"#;

#[test]
fn reads_specified_example() {
    let block = "The first line\ngoes on #this is included\nand on.\n  \
                 Initial whitespace is included.\n\n.\n\\.\n\\\\.";
    let expected = value!({
        "name": { "$value": "value", "subattname": "value" },
        "[entrytype]": {
            "$value": "entryname [value]",
            "attribute1": "value",
            "attribute2": "value",
            "attribute2.5": r#""all in" "quotes is the \"value\"""#,
            "attribute3": {
                "$value": "all in quotes is the \"value\"",
                "subattribute1": "value",
                "subattribute2": {
                    "$value": "value",
                    "subsubatt1": { "$value": block, "subsubsubatt1": "a child" },
                    "subsubatt3": "Raw, until BLAH is on its own line.\n\n  Indented. #this is included.",
                    "subsubatt4": {
                        "$value": "Indented, until BLAH.\n\nNot stripped, so #this is included",
                        "subsubsubatt1": "subatt of subsubatt4",
                    },
                },
            },
            "attribute4": "value",
            "anotherentry": true,
        },
    });
    Lax::assert_reads(EXAMPLE, expected.clone());
    Lax::assert_reads(EXAMPLE.replace('\n', "\r\n"), expected.clone());
    Lax::assert_reads(lax::to_string(&expected).unwrap(), expected);
}

#[test]
fn writes_specified_value_syntaxes() {
    let tree = value!({ "name": { "$value": "value", "subattname": "value" } });
    Lax::assert_round_trip("name value\n  subattname value\n", tree);
    Lax::assert_round_trip("a \"\\\"all\\\" in quotes\"\n", a(s("\"all\" in quotes")));
    Lax::assert_round_trip("a \\\n  one\n    two\n  .\n  \\.\n", a(s("one\n  two\n\n.")));
    let with_child = a(value!({ "$value": "one\ntwo", "child": 1 }));
    Lax::assert_round_trip("a \\\n    one\n    two\n\n  child 1\n", with_child);
    Lax::assert_round_trip("a < END\n  one #1\n  \n  two \n  END\n", a(s("one #1\n\ntwo ")));
}

#[test]
fn quotes_only_ambiguous_text() {
    Lax::assert_round_trip("a two  words\n", a(s("two  words")));
    Lax::assert_round_trip("a C:\\new\n", a(s("C:\\new")));
    for text in ["", " a", "a ", "#fff", "<b>", "1", "1.5", "true", "1 2"] {
        Lax::assert_round_trip(format!("a \"{text}\"\n"), a(s(text)));
    }
    Lax::assert_reads("a 42\n", a(s("42")));
    Lax::assert_reads("a 007\nb 1.50\n", value!({ "a": "007", "b": "1.50" }));
}

#[test]
fn quotes_names_where_needed() {
    Lax::assert_round_trip("\"\" 1\n\"a b\" 2\n", create_map([("", 1), ("a b", 2)]));
    Lax::assert_reads(
        "'a b' 1\na\\#b 2\n+^G 3\n",
        create_map([("a b", 1), ("a#b", 2), ("+^G", 3)]),
    );
}

#[test]
fn parses_numbers_strictly() {
    Lax::assert_round_trip("a -31414\n", a(-31414));
    Lax::assert_round_trip("a 2.0\n", a(2.0));
    Lax::assert_writes_native("a 2\n", a(2.0));
    for text in ["010", "+10", "\"10\"", "10 # ten"] {
        Lax::assert_reads(format!("a {text}"), a(10u8));
    }
    for (text, value) in [(".5", 0.5), ("5.", 5.0), ("1e3", 1e3), ("inf", f64::INFINITY)] {
        Lax::assert_reads(format!("a {text}"), a(value));
    }
    for text in ["34g", "1.9", "0x10", "300", "-1", "1 2", ""] {
        assert!(lax::from_str::<A<u8>>(&format!("a {text}")).is_err(), "{text}");
    }
    assert!(lax::from_str::<A<f64>>("a 1.5in").is_err());
    assert!(lax::from_str::<A<Vec<u8>>>("a 1 34g").is_err());
}

#[test]
fn reads_bools() {
    Lax::assert_round_trip("a true\n", a(true));
    Lax::assert_round_trip("a false\n", a(false));
    for (word, value) in [("yes", true), ("No", false), ("TRUE", true), ("0", false), ("2", true)] {
        Lax::assert_reads(format!("a {word}"), a(value));
    }
    Lax::assert_reads("a", a(true));
    Lax::assert_round_trip("a true false\n", a(vec![true, false]));
    assert!(lax::from_str::<A<bool>>("a maybe").is_err());
}

#[test]
fn round_trips_lists_of_numbers() {
    Lax::assert_round_trip("a 1 0 2\n", a(vec![1, 0, 2]));
    for text in ["a 1,0,2", "a (1, 0, 2)", "a \"1 0 2\"", "a 1\na 0\na 2", "a \\\n  1 0\n  2 #last"]
    {
        Lax::assert_reads(text, a(vec![1, 0, 2]));
        Lax::assert_reads(text, a([1.0, 0.0, 2.0]));
    }
    Lax::assert_reads("a (1, 2)", a(create_point(1, 2)));
    assert!(lax::from_str::<A<[u8; 2]>>("a 1 2 3").is_err());
    assert!(lax::from_str::<A<[u8; 2]>>("a 1").is_err());
}

#[test]
fn repeats_name_for_other_lists() {
    Lax::assert_round_trip("a one\na two words\n", a(vec![s("one"), s("two words")]));
    Lax::assert_round_trip(
        "a\n  x 1\n  y 2\na\n  x 3\n  y 4\n",
        a(vec![create_point(1, 2), create_point(3, 4)]),
    );
    Lax::assert_reads("a two words\n", a(vec![s("two words")]));
    Lax::assert_reads("a\n  x 1\n  y 2\n", a(vec![create_point(1, 2)]));
}

#[test]
fn groups_duplicate_names() {
    let text = "a 1\nb 9\na 2\n";
    Lax::assert_reads(text, a(vec![1, 2]));
    Lax::assert_reads(text, a(2));
    Lax::assert_reads(text, create_map([("a", vec![1, 2]), ("b", vec![9])]));
    Lax::assert_reads(text, value!({ "a": [1, 2], "b": 9 }));
    Lax::assert_rejects::<A<Point>>(
        "a\n  x 0\n  y 0\na\n  x 1\n  y 2\n",
        "invalid type: a list of 2 entries with this name, expected struct Point, at a, line 4 column 1",
    );
}

#[test]
fn reads_non_canonical_files() {
    for text in [
        "a\r\n  x 1\r\n  y 2\r\n",
        "\u{feff}a\n  x 1\n  y 2",
        "a \n\tx\t1 \n\ty   2\t\n",
        "  a # one\n\n      x 1#two\n# three\n    y 2\n",
    ] {
        Lax::assert_reads(text, a(create_point(1, 2)));
        Lax::assert_reads(text, value!({ "a": { "x": 1, "y": 2 } }));
    }
}

#[test]
fn rejects_heredoc_without_tag() {
    let text = "a\n  x 1\n  y 2\nb < END\n  text\n";
    for error in [lax::from_str::<Value>(text).err(), lax::from_str::<A<Point>>(text).err()] {
        assert_eq!(error.map(|error| (error.is_eof(), error.line())), Some((true, 4)));
    }
}

#[test]
fn avoids_laxkit_comment_after_quote_in_name() {
    Lax::assert_round_trip("\"5\\\"\" < END\n  #fff\n  END\n", create_map([("5\"", s("#fff"))]));
    Lax::assert_round_trip("\"\\\"5\\\"\" \"#fff\"\n", create_map([("\"5\"", s("#fff"))]));
}

#[test]
fn reads_children_added_under_annotation() {
    Lax::assert_reads("#[words]\na 1\n  b 2\n", value!({ "a": { "$value": 1, "b": 2 } }));
}

#[test]
fn preserves_null_suffix_in_tree() {
    let notes = lax::Document::parse("why?\n\"how so??\"\nwhen? soon\n").unwrap();
    let names: Vec<_> = notes.children().map(|note| (note.name(), note.key())).collect();
    assert_eq!(names, [("why?", "why"), ("how so??", "how so?"), ("when?", "when?")]);
    assert_eq!(notes.named("why?").count(), 1);
}

#[test]
fn accounts_for_every_sibling_of_wrapped_item() {
    let read = |text| lax::from_str::<triform::Value>(text).map(|value| value.to_string());
    assert_eq!(read("a\n  $item 1\n $item 2\n").unwrap(), r#"{"a":[[1,2]]}"#);
    assert!(read("a\n  $item\n  other 2\n").unwrap_err().message().contains("beside `$item`"));
}
