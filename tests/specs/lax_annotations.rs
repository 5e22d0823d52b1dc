//! Lax's annotation comments, and values that need a particular syntax for Laxkit.

use std::collections::BTreeMap;

use triform::{Value, lax, value};

use crate::formats::Lax;
use crate::{Check, a, create_map, s, types};

types! {
    struct Flattened<T> { #[serde(flatten)] inner: T }
    struct Valued<T> { #[serde(rename = "$value")] value: T }
    enum Kind { Image { file: String }, Indexed(Valued<u8>) }
    #[expect(non_camel_case_types, reason = "the names are Laxkit's")]
    enum Color { rgbaf(f64, f64, f64, f64), rgb(u8, u8, u8), gray(f64) }
}

fn flatten<T>(value: T) -> Flattened<crate::A<T>> {
    Flattened { inner: a(value) }
}

#[test]
fn ignores_annotation_of_another_name() {
    Lax::assert_reads("#[list] recent\nvolume 0.8\n", value!({ "volume": 0.8 }));
    Lax::assert_reads("#[words] a\nab 1\n#[variant] b\nc X\n", value!({ "ab": 1, "c": "X" }));
    Lax::assert_reads("#[list] of things\na x\n", value!({ "a": "x" }));
    Lax::assert_reads("#[list] a\n# comment\n\na x\n", value!({ "a": ["x"] }));
    Lax::assert_reads("#[list]\na x\n#[words]\nb 1\n", value!({ "a": ["x"], "b": [1] }));
}

#[test]
fn names_encoded_key_in_annotation() {
    Lax::assert_round_trip("#[list] \"a b\"\n\"a b?\"\n", value!({ "a b": [null] }));
    Lax::assert_round_trip("#[list] \"b\\?\"\n\"b\\?\" x\n", value!({ "b?": ["x"] }));
    Lax::assert_round_trip("#[list] $root\n#[words] $root\n$root 1\n", value!([[1]]));
}

#[test]
fn annotates_buffered_variants() {
    let image = Kind::Image { file: s("f") };
    Lax::assert_round_trip("#[variant] a\na Image\n  file f\n", flatten(image.clone()));
    Lax::assert_round_trip(
        "#[variant] a\na 3 Indexed\n",
        flatten(Kind::Indexed(Valued { value: 3 })),
    );
    Lax::assert_round_trip("#[variant] a\na rgb(1, 2, 3)\n", flatten(Color::rgb(1, 2, 3)));
    let text = "#[variant] a\na Image\n  file f\n".repeat(2);
    Lax::assert_round_trip(text, flatten(vec![image; 2]));
}

#[test]
fn annotates_buffered_rows_and_value_fields() {
    types! { struct Rows(#[serde(with = "lax::rows")] Vec<(String, u8)>); }
    let rows = Rows(vec![(s("v"), 1), (s("p"), 2)]);
    Lax::assert_round_trip("#[rows] a\na \\\n  v 1\n  p 2\n", flatten(rows));
    Lax::assert_round_trip("#[map] a\na 7\n", flatten(Valued { value: 7 }));

    let value = value!({ "a": { "$value": "Image", "file": "f" } });
    let text = lax::Options::new().self_describing(true).to_string(&value).unwrap();
    assert_eq!(text, "#[map] a\na Image\n  file f\n");
    assert_eq!(lax::from_str::<Value>(&text).unwrap(), value);
}

#[test]
fn round_trips_colors() {
    let red = a(Color::rgbaf(1.0, 0.0, 0.5, 1.0));
    Lax::assert_round_trip("a rgbaf(1.0, 0.0, 0.5, 1.0)\n", red.clone());
    Lax::assert_writes_native("a rgbaf(1, 0, 0.5, 1)\n", &red);
    Lax::assert_reads("a rgbaf(1,0,.5,1)\n", red.clone());
    Lax::assert_reads("a\n  rgbaf 1.0 0.0 0.5 1.0\n", red);
    Lax::assert_round_trip(
        "a rgb(255, 0, 0)\na gray(1.0)\n",
        a(vec![Color::rgb(255, 0, 0), Color::gray(1.0)]),
    );
    Lax::assert_writes_native("a gray(1.0)\n", a(Color::gray(1.0)));
}

#[test]
fn keeps_decimal_points_of_possible_color() {
    Lax::assert_writes_native("a 1.0 0.0 0.0 1.0\n", a([1.0, 0.0, 0.0, 1.0]));
    Lax::assert_writes_native("a 1.0 -2.0 0.5\n", a(vec![1.0f32, -2.0, 0.5]));
    Lax::assert_writes_native("a 1 0 0 1 0 0\n", a([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]));
    Lax::assert_writes_native("a 1 0 2\n", a((1.0, 0.0, 2)));
}

#[test]
fn protects_value_after_name_with_one_quote() {
    let value = value!({ "12\"": { "$value": "#1", "x": 1 } });
    Lax::assert_round_trip("\"12\\\"\" < END\n    #1\n    END\n\n  x 1\n", value);
    let tuple: BTreeMap<_, _> = create_map([("12\"", (s("#1"), 2))]);
    Lax::assert_round_trip("\"12\\\"\" < END\n  #1\n  END\n\"12\\\"\" 2\n", tuple);
}
