//! Dates, references, and their bounds.

use serde::{Deserialize, Serialize};
use triform::lax::{self, Flag};
use triform::{Value, value};

use crate::{create_options, read_error, read_value};

#[test]
fn reads_date_between_name_and_value() {
    for (text, expected) in [
        ("a 2024-01-02 \"x y\"", value!({ "$value": "x y", "$date": "2024-01-02" })),
        ("a 2024-01-02-03:04\n  b 1", value!({ "$date": "2024-01-02-03:04", "b": 1 })),
        ("a 2024-01-02 \\\n  x\n  y", value!({ "$value": "x\ny", "$date": "2024-01-02" })),
        ("define t\nt a 2024-01-02", value!({ "$date": "2024-01-02" })),
        ("a 2024-01-02", value!("2024-01-02")),
        ("a \"2024-13-02 x\"", value!("2024-13-02 x")),
        ("a 2024-01-02.png", value!("2024-01-02.png")),
        ("a\n  b 2024-13-02 x", value!({ "b": "2024-13-02 x" })),
    ] {
        assert_eq!(read_value(text)["a"], expected, "{text}");
    }
    let error = read_error("a 1\nb 2023-02-29 x\n");
    assert!(error.message().starts_with("invalid date"), "{error}");
    assert_eq!((error.line(), error.column()), (2, 3));
}

#[test]
fn resolves_bare_name_to_latest_entry() {
    let text = "ink red\nink blue\n  gloss 1\nbook\n  cover\n    ink\n  book\n  later\n  \"ink\"\nlater 1\n";
    let expected = value!({
        "cover": { "ink": { "$value": "blue", "gloss": 1 } }, "book": true, "later": true, "ink": true,
    });
    assert_eq!(read_value(text)["book"], expected);
    assert_eq!(lax::from_str::<Value>(text).unwrap()["book"]["cover"]["ink"], true);
}

#[test]
fn copies_multiline_values() {
    let text = "a \\\n x\n  y\n\n b << T\nraw\nT\n c << T\n  in\n  T\nd\n e\n      a\n";
    let entries = read_value(text);
    assert_eq!(entries["a"], value!({ "$value": "x\n y", "b": "raw", "c": "in" }));
    assert_eq!(entries["d"]["e"]["a"], entries["a"]);
}

#[test]
fn checks_reference_against_field_type() {
    let text = "define t\n  n: pint\nn 0\nt e\n  n\n";
    assert_eq!(read_error(text).line(), 5);
    assert_eq!(read_value(&text.replace("n 0", "n 4"))["e"]["n"], 4);
}

#[test]
fn counts_references_toward_limits() {
    let chain = |links| (0..links).map(|n| format!("e{}\n  e{n}\n", n + 1)).collect::<String>();
    assert!(create_options().from_str::<Value>(&chain(127)).is_ok());
    assert!(read_error(&chain(128)).message().contains("`max_depth`"));
    let error = create_options().max_bytes(1000).from_str::<Value>(&chain(50)).unwrap_err();
    assert!(error.message().contains("`max_bytes`"), "{error}");
}

#[test]
fn round_trips_data_resembling_definitions() {
    #[derive(Debug, Deserialize, PartialEq, Serialize)]
    struct Inner {
        note: Flag,
        nothing: Flag,
    }
    #[derive(Debug, Deserialize, PartialEq, Serialize)]
    struct Data {
        define: String,
        default: Vec<u8>,
        note: String,
        nothing: Option<u8>,
        pair: (String, String),
        inner: Inner,
    }
    let data = Data {
        define: "note".into(),
        default: vec![1],
        note: "2024-01-02 was a Tuesday".into(),
        nothing: None,
        pair: ("2024-99-99".into(), "a b".into()),
        inner: Inner { note: Flag(true), nothing: Flag(true) },
    };
    assert_eq!(
        create_options().from_str::<Data>(&create_options().to_string(&data).unwrap()).unwrap(),
        data
    );
    assert_eq!(create_options().from_value::<Data>(lax::to_value(&data).unwrap()).unwrap(), data);
    assert_eq!(read_value(&create_options().to_string(&data.note).unwrap()), data.note);
}
