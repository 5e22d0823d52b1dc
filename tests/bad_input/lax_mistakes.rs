//! Hand-typed Lax that the grammar accepts, but of which a type would lose a part.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use triform::lax::{self, Attribute, Flag};
use triform::{Value, value};

use crate::entry_points::read_all;
use crate::{assert_rejected, types};

const LAIDOUT: &str = "#Laidout 0.097 Document\n";

types! {
    #[derive(Default)]
    #[serde(default)]
    struct Settings {
        name: String,
        port: u16,
        verbose: bool,
        note: String,
        proxy: Option<String>,
        tags: Vec<String>,
        weights: Vec<f64>,
        points: Vec<Vec<f64>>,
        size: (u8, u8),
        server: Server,
        backup: Option<Server>,
        mode: Option<Mode>,
        modes: Vec<Mode>,
        closed: Flag,
    }
    #[derive(Default)]
    #[serde(default)]
    struct Server { host: String, retries: u8 }
    enum Mode { A, B, Jump { height: u8 }, Go(u8) }
    struct Field<T> { a: T }
}

/// Reads `text` as it is, with CRLF, without its last LF, with a duplicate key that makes the root
/// be grouped, and through a bare `Deserializer`.
fn read_variants<T: DeserializeOwned>(text: &str) -> [triform::Result<T>; 5] {
    [
        lax::from_str(text),
        lax::from_str(&text.replace('\n', "\r\n")),
        lax::from_str(text.trim_end_matches('\n')),
        lax::from_str(&format!("{text}unknown 1\nunknown 2\n")),
        T::deserialize(&mut lax::Deserializer::from_str(text)),
    ]
}

#[track_caller]
fn assert_rejected_at<T: DeserializeOwned>(text: &str, line: usize, cause: &str) {
    for result in read_variants::<T>(text) {
        let error = assert_rejected(text, result, cause);
        assert_eq!(error.line(), line, "{error} in {text:?}");
    }
}

#[track_caller]
fn assert_reads<T: DeserializeOwned + Debug + PartialEq>(text: &str, expected: T) {
    for result in read_variants::<T>(text) {
        assert_eq!(result.unwrap(), expected, "{text:?}");
    }
}

#[test]
fn rejects_sibling_indented_as_child() {
    for parent in [
        "name app",
        "name \"a b\"",
        "verbose yes",
        "tags a",
        "weights 1 2",
        "size 1 2",
        "size (1, 2)",
        "mode Go 3",
        "name app\n    unknown\n      port 1",
    ] {
        let line = parent.lines().count() + 1;
        for rest in ["", "tags b\n", "note x\ntags b\n"] {
            let text = format!("{parent}\n port 80\n{rest}");
            assert_rejected_at::<Settings>(&text, line, "`port` is indented as a child");
        }
    }
    assert_rejected_at::<Settings>("server\n  host a\n   retries 1\n", 3, "indented as a child");
    assert_rejected_at::<Settings>("server\n  host a\n port 80\n", 3, "between two levels");
    assert_rejected_at::<Settings>("note \\\n  text\n port 80\n", 3, "`port` is indented");
    assert_rejected_at::<Settings>("verbose\n port 80\n", 1, "a group of attributes");
    assert_rejected_at::<Settings>("mode A\n port 80\n", 1, "a unit variant");
    assert_rejected_at::<BTreeMap<String, u16>>("http 80\n https 443\n", 2, "indented as a child");
}

#[test]
fn rejects_indented_sibling_under_flatten() {
    types! { struct Outer { #[serde(flatten)] inner: Settings } }
    assert!(lax::from_str::<Outer>("name app\n port 80\n").is_err());
}

#[test]
fn reads_partial_types() {
    assert_reads("a 0\n  layer 1\n", Field { a: 0 });
    assert_reads(
        "a x\n  size 1\na y\n  size 2\n",
        Field { a: ["x", "y"].map(String::from).to_vec() },
    );
    assert_reads("a main\n  retries 1\n", Field { a: Server { retries: 1, ..Server::default() } });
    assert_reads("a 3\n", Field { a: Server::default() });
    assert_reads("other x\n  a 2\na 1\n", Field { a: 1 });
    assert_reads(&format!("{LAIDOUT}a 0\n  a 1\n"), Field { a: 0 });
    assert_reads(&format!("{LAIDOUT}a Node48\n"), Field { a: Server::default() });
    assert_reads(&format!("{LAIDOUT}a 0 A\n  id 1\n"), Field { a: Mode::A });
    let document = lax::Document::parse(&format!("{LAIDOUT}a Node48\n")).unwrap();
    assert_eq!(document.get("a").unwrap().read::<Server>().unwrap(), Server::default());
}

#[test]
fn rejects_separator_after_field_name() {
    for text in ["port: 80\n", "port:80\n", "port=80\n", "port= 80\n", "server:\n  host a\n"] {
        assert_rejected_at::<Settings>(text, 1, "write a space after");
    }
    assert_reads("portal: 80\n", Settings::default());
    assert_eq!(lax::from_str::<Value>("port: 80\n").unwrap(), value!({ "port:": 80 }));
}

#[test]
fn rejects_rest_of_interrupted_block() {
    assert_rejected_at::<Settings>("note \\\n  One.\n\n  Two.\n", 4, "write `.`");
    assert_rejected_at::<Settings>("tags \\\n  One.\n\n  two\ntags b\n", 4, "write `.`");
    assert_rejected_at::<Settings>("weights \\\n  1\n\n  2\n", 4, "write `.`");
    let points = "points \\\n  0 0\n  1 2\n  # c\n  3 4\n";
    assert_rejected_at::<Settings>(points, 5, "a comment line ends the block");
    assert_rejected_at::<Settings>(
        &format!("{LAIDOUT}{points}"),
        6,
        "a comment line ends the block",
    );
}

#[test]
fn rejects_value_of_struct() {
    for text in ["server a.org\n", "backup \"a b\"\n", "server 1 2 3\n", "server \\\n  host a\n"] {
        assert_rejected_at::<Settings>(text, 1, "expected a struct");
    }
}

#[test]
fn rejects_dropped_variant_content() {
    for text in ["modes A B\n", "mode A nonsense\n", "mode B 3\n", "mode B\n  height 1\n"] {
        assert_rejected_at::<Settings>(text, 1, "a unit variant");
    }
    assert_rejected_at::<Settings>("mode\n  B 3\n", 2, "a unit variant");
    assert_rejected_at::<Settings>("mode Jump high\n  height 1\n", 1, "unexpected `high`");
    assert_rejected_at::<Settings>("mode Go 3 4\n", 1, "`3 4`");
    assert_reads("a\n  B\n", Field { a: Mode::B });
}

#[test]
fn rejects_struct_as_bool() {
    assert_rejected_at::<Field<bool>>("a\n  host x\n", 1, "expected a boolean");
    assert_rejected_at::<Field<Vec<bool>>>("a\n  host x\n", 1, "expected a boolean");
}

#[test]
fn rejects_ambiguous_commas() {
    for value in ["1,5 2,5", "1,000 2,000", "1,5, 2,5", "(1 2,5)", "\"1,5 2\"", "1,000.5 2"] {
        let text = format!("a {value}\n");
        assert_rejected_at::<Field<Vec<f64>>>(&text, 1, "decimal comma");
        assert_rejected_at::<Field<Vec<Vec<f64>>>>(&text, 1, "decimal comma");
        assert_rejected_at::<Field<[f64; 3]>>(&text, 1, "decimal comma");
    }
    for value in ["1,,3", "1, ,3", ",1,3", "(,1)"] {
        assert_rejected_at::<Field<Vec<u8>>>(&format!("a {value}\n"), 1, "no element before it");
    }
    for value in ["1,2,3,4", "1, 2 3, 4", "(1,2) (3,4)", "1,2,3,4,", "\\\n  1,2\n  3 4 # a,,b"] {
        assert_reads(&format!("a {value}\n"), Field { a: vec![1, 2, 3, 4] });
    }
}

#[test]
fn rejects_value_that_is_a_comment() {
    for text in ["name #ff0000\n", "proxy #general\n", "tags #f00 #0f0\n", "name #f00 # red\n"] {
        assert_rejected_at::<Settings>(text, 1, "quote");
    }
    assert_reads("name # not set\ntags #none yet\n", Settings::default());
    assert_reads("a #on\n", Field { a: true });
    assert_reads("a \\#f00\n", Field { a: "#f00".to_owned() });
}

#[test]
fn rejects_false_flag() {
    for value in ["false", "No", "0"] {
        assert_rejected_at::<Settings>(&format!("closed {value}\n"), 1, "remove the line");
    }
    assert_reads("a false true\n", Field { a: vec![Flag(false), Flag(true)] });
}

#[test]
fn rejects_json() {
    for text in ["{\"name\":\"x\",\"n\":5}", "{\n  \"name\": \"x\"\n}\n", "\u{feff}[{\"a\": 1},]"] {
        for (name, result) in read_all("lax", text.as_bytes()) {
            assert_rejected(name, result, "is JSON");
        }
    }
    assert_eq!(lax::from_str::<Value>("{ \"a\"\n").unwrap(), value!({ "{": "a" }));
}

#[test]
fn rejects_nul_outside_quotes() {
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| "# c\na 1\n".encode_utf16().flat_map(to_bytes).collect();
    for bytes in [
        vec![0; 64],
        b"a 1\n\0".to_vec(),
        b"a x\0".to_vec(),
        b"a x\0\0\0y\n".to_vec(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        for (name, result) in read_all("lax", &bytes) {
            assert_rejected(name, result, "NUL");
        }
    }
    assert_eq!(lax::from_str::<Value>("\"\0\" \"\0\"\n").unwrap(), value!({ "\0": "\0" }));
}

#[test]
fn rejects_no_break_space_under_flatten() {
    types! { struct Outer { #[serde(flatten)] inner: Server } }
    assert_rejected_at::<Outer>("host a\nretries\u{a0}3\n", 2, "no-break space");
}

#[test]
fn rejects_attribute_outside_rest() {
    for text in ["a 0 ImageData\n  filename a.jpg\n", "a 0 ImageData\n"] {
        assert_rejected_at::<Field<Vec<Attribute>>>(text, 1, "`$rest`");
    }
    let text = lax::to_string(&Field { a: vec![Attribute::new("b", Some("1"))] }).unwrap();
    assert_eq!(lax::from_str::<Field<Vec<Attribute>>>(&text).unwrap().a[0].value(), Some("1"));
}

#[test]
fn reads_or_rejects_value_beside_type_suffix() {
    assert_rejected_at::<Settings>("proxy? http://p\n", 1, "remove the `?`");
    assert_rejected_at::<Settings>("tags?[] a\n", 1, "remove the `?[]`");
    assert_rejected_at::<Value>("server?{} a\n", 1, "remove the `?{}`");
    assert_rejected_at::<Settings>("tags?[]\ntags a\n", 1, "remove the line `tags?[]`");
    let server = Server { host: "a".into(), retries: 0 };
    assert_reads("a?\n  host a\n", Field { a: Some(server) });
    assert_reads("a?\na x\n", Field { a: Some("x".to_owned()) });
    assert_eq!(lax::from_str::<Value>("when? soon\n").unwrap(), value!({ "when?": "soon" }));
}

#[test]
fn rejects_repeated_root_that_is_not_a_list() {
    let text = "$root 1\n$root 2\n";
    assert_eq!(assert_rejected(text, lax::from_str::<u8>(text), "`$root` is repeated").line(), 2);
    assert_eq!(lax::from_str::<Vec<u8>>(text).unwrap(), [1, 2]);
    assert_eq!(lax::from_str::<Value>(text).unwrap(), value!([1, 2]));
}

#[test]
fn rejects_attribute_beside_item() {
    assert_rejected_at::<Field<Vec<Vec<String>>>>("a\n  $item x\n  y\n", 3, "beside `$item`");
}

#[test]
fn names_position_and_value_in_messages() {
    types! { #[serde(deny_unknown_fields)] struct Strict { a: u8 } }
    let error =
        assert_rejected("", lax::from_str::<Strict>("a 1\nother 2\n"), "unknown field `other`");
    assert_eq!((error.line(), error.column()), (2, 1));
    assert_rejected_at::<Settings>("verbose \"\"\n", 1, "invalid value `\"\"`");
}
