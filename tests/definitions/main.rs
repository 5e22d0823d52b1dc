//! Lax's optional parts: definitions, included files and the width of a tab.

mod entries;
mod include;
#[path = "../support/mod.rs"]
mod support;
mod types;
mod unchanged;

use triform::{Error, Value, lax, value};

fn create_options() -> lax::Options {
    lax::Options::new().definitions(true)
}

#[track_caller]
fn read_value(text: &str) -> Value {
    create_options().from_str(text).unwrap()
}

#[track_caller]
fn read_error(text: &str) -> Error {
    create_options().from_str::<Value>(text).unwrap_err()
}

#[test]
fn applies_tab_width() {
    let text = "a\n    b\n\tc 1\n";
    assert_eq!(lax::from_str::<Value>(text).unwrap(), value!({ "a": { "b": true, "c": 1 } }));
    for options in [lax::Options::new(), create_options()] {
        let wide: Value = options.tab_width(8).from_str(text).unwrap();
        assert_eq!(wide, value!({ "a": { "b": { "c": 1 } } }));
    }
}

#[test]
fn expands_with_names_and_numbers_as_written() {
    let text = "#Laidout 0.097 Document\nfontstyle\nw 1.0\nh 007\nw 2\npage\n\tlocks # none\n";
    let expected = text.replace("\tlocks # none", "  locks");
    for options in [create_options(), lax::Options::new().tab_width(4).native_only(true)] {
        assert_eq!(options.expand(text).unwrap(), expected);
    }
}

#[test]
fn expands_to_native_syntax() {
    let native = lax::Options::new().native_only(true);
    let text = "a?\n#[list]\nb x\nc?[]\nd << END\none\ntwo\nEND\ne x\\#y\n";
    assert_eq!(native.expand(text).unwrap(), "b x\nd \\\n  one\n  two\n\ne \"x#y\"\n");
    for (text, line) in [("a 1\nb?= \"%00\"\n", 2), ("$root 5\n", 1)] {
        let error = native.expand(text).unwrap_err();
        assert!(error.message().contains("no native form") && error.line() == line, "{error}");
    }
}
