//! A failed edit leaves the document unchanged, and text that resembles syntax is escaped.

use serde::{Deserialize, Serialize, Serializer, ser};
use triform::{Value, lax, pgex, value};

use crate::user_text::SYNTAX_LIKE_TEXTS;
use crate::{MIB, assert_rejected, run_with_memory_limit};

/// Writes its first field before its second can fail.
#[derive(Deserialize, Serialize)]
struct Fallible {
    x: u8,
    #[serde(serialize_with = "serialize_below_five")]
    y: u8,
}

fn serialize_below_five<S: Serializer>(&number: &u8, serializer: S) -> Result<S::Ok, S::Error> {
    if number < 5 { serializer.serialize_u8(number) } else { Err(ser::Error::custom("too large")) }
}

fn create_nested_value(depth: usize) -> Value {
    (0..depth).fold(value!(2), |inner, _| value!({ "a": inner }))
}

macro_rules! tests {
    ($module:ident, $format:ident, $text:literal) => {
        mod $module {
            use super::*;

            #[test]
            fn keeps_document_after_serialization_error() {
                let mut document = $format::Document::parse($text).unwrap();
                let value = Fallible { x: 3, y: 9 };
                assert_rejected("update", document.get_mut("a").unwrap().update(&value), "too large");
                assert_rejected("set", document.set("a", &value), "too large");
                assert_rejected("new name", document.set("b/c", &value), "too large");
                assert_eq!(document.to_string(), $text);
            }

            #[test]
            fn limits_depth_of_edits() {
                run_with_memory_limit(32 * MIB, || {
                    let mut document = $format::Document::parse($text).unwrap();
                    assert_rejected("update", document.update(&create_nested_value(129)), "`max_depth`");
                    assert_rejected("set", document.set("a/x", &create_nested_value(127)), "`max_depth`");
                    assert_rejected("long path", document.set(&"a/".repeat(10_000), &2), "`max_depth`");
                    assert_eq!(document.to_string(), $text);

                    document.update(&create_nested_value(128)).unwrap();
                    document.update(&value!({ "a": create_nested_value(126) })).unwrap();
                    let read = $format::from_str::<Value>(&document.to_string());
                    assert_eq!(read.unwrap(), create_nested_value(127));
                });
            }

            #[test]
            fn escapes_text_that_resembles_syntax() {
                for &text in SYNTAX_LIKE_TEXTS {
                    let mut document = $format::Document::parse($text).unwrap();
                    let read = |document: &$format::Document| {
                        $format::from_str::<Value>(&document.to_string()).ok()
                    };
                    document.set("a/x", text).unwrap();
                    assert_eq!(read(&document), Some(value!({ "a": { "x": text, "y": 2 } })));
                    let new = value!({ "a": { "y": text, text: text } });
                    document.update(&new).unwrap();
                    assert_eq!(read(&document), Some(new), "{document}");
                }
            }
        }
    };
}

tests!(in_pgex, pgex, "a\r\nx: 1;y:2\r\na_END");
tests!(in_lax, lax, "a # first\r\n\tx  1\r\n\ty 2");
