//! `define`, `default` and typed entries.

use serde::Deserialize;
use serde_spanned::Spanned;
use triform::{Value, lax, value};

use crate::{create_options, read_error, read_value};

/// The shape of the published example.
const IMAGE: &str = r#"
define image
  filename: string untitled
  width: uint 0   # a type and a default
  height 0
  caption "No caption"
  referencecount: uint
  referencecount= uint #the other spelling
  real1to10: real:[1,10]
  anotherreal1to10: real(5):[1,10]
  areal: real1to10(8)

default image
  filename "blah.jpg"
  caption "Default image"

image animage
  filename "yadda.jpg" 
"#;

/// What an entry's field reads as, given the field's type and its text.
fn read_field(kind: &str, text: &str) -> triform::Result<Value> {
    let text = format!("define t\n  f: {kind}\nt e\n  f {text}\n");
    create_options().from_str::<Value>(&text).map(|entries| entries["e"]["f"].clone())
}

#[test]
fn reads_published_example() {
    let expected = concat!(
        r#"{"animage":{"filename":"yadda.jpg","caption":"Default image","width":0,"#,
        r#""height":"0","anotherreal1to10":5,"areal":8}}"#
    );
    assert_eq!(read_value(IMAGE).to_string(), expected);
    assert_eq!(
        read_value(&format!("\u{feff}{}", IMAGE.replace('\n', "\r\n"))).to_string(),
        expected
    );
    assert!(lax::from_str::<Value>(IMAGE).unwrap().get("define").is_some());
}

#[test]
fn borrows_defaults_from_original_text() {
    #[derive(Deserialize)]
    struct Image<'a> {
        filename: Spanned<String>,
        caption: &'a str,
        height: Spanned<u8>,
        areal: Spanned<f32>,
        referencecount: Option<u32>,
    }
    #[derive(Deserialize)]
    struct File<'a> {
        #[serde(borrow)]
        animage: Image<'a>,
    }
    let image = create_options().from_str::<File>(IMAGE).unwrap().animage;
    assert_eq!((image.caption, image.referencecount), ("Default image", None));
    let spans = [image.filename.span(), image.height.span(), image.areal.span()];
    assert_eq!(spans.map(|span| &IMAGE[span]), ["\"yadda.jpg\"", "0", "8"]);
}

#[test]
fn accepts_valid_values_of_each_type() {
    for (kind, text, expected) in [
        ("int", "-7", value!(-7)),
        ("int", "\"007\"", value!(7)),
        ("uint", "0", value!(0)),
        ("uint", "18446744073709551615", value!(u64::MAX)),
        ("pint", "+1", value!(1)),
        ("int[-3,-1]", "-3", value!(-3)),
        ("real", "1.50", value!(1.5)),
        ("real", "1E30", value!(1e30)),
        ("real[1,10]", "10", value!(10)),
        ("real:[ 0.5, ]", ".5", value!(0.5)),
        ("string", "5", value!("5")),
        ("string", "1 2 3", value!("1 2 3")),
        ("string", "", value!("")),
        ("string", "\\\n    one\n    two", value!("one\ntwo")),
        ("date", "2024-02-29", value!("2024-02-29")),
        ("date", "2024-02-29-23", value!("2024-02-29-23")),
        ("date", "2024-02-29-23:59:01.12345", value!("2024-02-29-23:59:01.12345")),
        ("date(%Y-%j)", "2024-366", value!("2024-366")),
        ("date(%d/%m/%y)", "1/2/24", value!("1/2/24")),
        ("date(%FT%T%:z)", "2024-02-29T10:00:00+01:00", value!("2024-02-29T10:00:00+01:00")),
        ("date(%s)", "86400", value!("86400")),
        ("date(%d %b %Y)", "29 Feb 2024", value!("29 Feb 2024")),
        ("date(\"%Y\")", "2024", value!("2024")),
    ] {
        assert_eq!(read_field(kind, text).unwrap(), expected, "{kind} {text}");
    }
}

#[test]
fn rejects_invalid_values_of_each_type() {
    for (kind, text, expected) in [
        ("int", "1.5", "an integer"),
        ("int", "34g", "an integer"),
        ("int", "", "an integer"),
        ("uint", "-1", "an integer of at least 0"),
        ("pint", "0", "an integer of at least 1"),
        ("uint[-5,5]", "-1", "an integer from 0 to 5"),
        ("int[,9007199254740992]", "9007199254740993", "an integer of at most 9007199254740992"),
        ("real", "wide", "a number"),
        ("real", "1,5", "a number (a number takes a decimal point"),
        ("real[1,10]", "10.001", "a number from 1 to 10"),
        ("real[1,10]", "NaN", "a number from 1 to 10"),
        ("string", "\n    child 1", "text"),
        ("date", "2023-02-29", "a date"),
        ("date", "2024-01-01-24:00", "a date"),
        ("date", "24-02-29", "a date as `yyyy-mm-dd`"),
        ("date", "2024- 1- 5", "a date as `yyyy-mm-dd`"),
        ("date", "2024-1-5", "a date as `yyyy-mm-dd`"),
        ("date", "2024-01-05-3:4", "a date as `yyyy-mm-dd`"),
        ("date(%Y-%j)", "2023-366", "a date that exists in the calendar"),
        ("date(%G-W%V-%u)", "2023-W53-1", "a date that exists in the calendar"),
        ("date(%a %F)", "Mon 2024-02-29", "a date that exists in the calendar"),
        ("date(%d/%m/%Y)", "29/02/24", "a date in the format `%d/%m/%Y`"),
        ("date", "yesterday", "a date"),
        ("date(%d/%m)", "31/04", "a date"),
        ("date(%d/%m/%Y)", "2024-01-01", "a date"),
    ] {
        let error = read_field(kind, text).unwrap_err();
        assert!(error.message().contains(&format!("expected {expected}")), "{error}");
        assert_eq!((error.path(), error.line()), ("e.f", 4), "{error}");
    }
}

#[test]
fn reads_defaults_in_every_value_syntax() {
    let text = r#"define t
  a:int(1)
  b = int 2
  "c d": string("x) y")
  e: string "z # z"
  f: string \
    one
    two
  g: string < END
    h: int
    END
  i: f
  j: date(%Y) 1999
  k: date(1999-01-02)
  l
t x
"#;
    let expected = value!({
        "a": 1, "b": 2, "c d": "x) y", "e": "z # z", "f": "one\ntwo", "g": "h: int",
        "i": "one\ntwo", "j": "1999", "k": "1999-01-02",
    });
    assert_eq!(read_value(text)["x"], expected);
}

#[test]
fn inherits_range_of_reused_field() {
    let define = "define t\n  a: real(2):[1,10]\n  b: a[0,5]\nt e\n";
    assert_eq!(read_value(define)["e"], value!({ "a": 2, "b": 2 }));
    let error = read_error(&format!("{define}  b 0.5\n"));
    assert_eq!(error.message(), "invalid value `0.5`, expected a number from 1 to 5");
}

#[test]
fn applies_new_defaults_to_later_entries() {
    let text = "define t\n  n: int 1\nt a\ndefault t\n  n 2\nt b\nt c\n  n 3\n  n 4\n  other x\nt d\n  n?\n";
    let expected = value!({
        "a": { "n": 1 }, "b": { "n": 2 }, "c": { "n": [3, 4], "other": "x" }, "d": { "n": null },
    });
    assert_eq!(read_value(text), expected);
}

#[test]
fn nests_defined_types() {
    let define = "define size\n  w: uint 1\n  h: uint 2\ndefine page\n  size: size\n    h 3\n";
    let entries = read_value(&format!("{define}page a\npage b first\n  size\n    w 9\n"));
    assert_eq!(entries["a"], value!({ "size": { "w": 1, "h": 3 } }));
    assert_eq!(entries["b"], value!({ "$value": "first", "size": { "w": 9, "h": 3 } }));
    let error = read_error(&format!("{define}page a\n  size\n    w -1\n"));
    assert_eq!((error.path(), error.line(), error.column()), ("a.size.w", 9, 7));
}

#[test]
fn reports_line_of_invalid_definition() {
    for (text, line, message) in [
        ("define t\n  a: colour\n", 2, "no type `colour`"),
        ("define t\n  a: t\n", 2, "no type `t`"),
        ("define t\n  a: b\n  b: int\n", 2, "no type `b`"),
        ("define t\n  a:\n", 2, "expected a type"),
        ("define t\n  a: int(5\n", 2, "never closed by `)`"),
        ("define t\n  a: int(5) 6\n", 2, "already has a default"),
        ("define t\n  a: pint 0\n", 2, "at least 1"),
        ("define t\n  a: real[1,10]\n  b: a(11)\n", 3, "from 1 to 10"),
        ("define t\n  a: real[10,1]\n", 2, "empty range"),
        ("define t\n  a: real[1]\n", 2, "expected a range"),
        ("define t\n  a: string[1,2]\n", 2, "only a number"),
        ("define t\n  a: int\ndefault t\n  a x\n", 4, "expected an integer"),
        ("define t\ndefine t\n", 2, "already defined"),
        ("define two words\n", 1, "one word"),
        ("define t\nt <<< file\n", 2, "expected a name"),
        ("\ndefault t\n  a 1\n", 2, "no type `t`"),
    ] {
        let error = read_error(text);
        assert!(error.message().contains(message) && error.line() == line, "{text}{error}");
    }
}

#[test]
fn locates_type_error_in_original_text() {
    type Entries = std::collections::BTreeMap<String, std::collections::BTreeMap<String, u8>>;
    let error =
        create_options().from_str::<Entries>("define t\n  n: int 300\n\nt e\n").unwrap_err();
    assert_eq!((error.path(), error.line(), error.column()), ("e.n", 2, 10));
}

#[test]
fn rejects_unparsable_date_format_at_its_definition() {
    let error = read_error("define t\n  made: date(%c)\nt a\n  made today\n");
    assert_eq!(error.message(), "dates cannot be parsed in the format `%c`");
    assert_eq!((error.line(), error.column()), (2, 14));
}

#[test]
fn reads_group_without_fields_as_empty_map() {
    let define = "define i\n  r: real\ndefine o\n  inner: i\n";
    assert_eq!(
        read_value(&format!("{define}i a\nb\n  a\n")),
        value!({ "a": {}, "b": { "a": {} } })
    );
    assert_eq!(
        read_value(&format!("{define}o c\n  inner\no d\n")),
        value!({ "c": { "inner": {} }, "d": {} })
    );
}
