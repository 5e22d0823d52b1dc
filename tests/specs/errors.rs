//! The message, path and position of errors.

use std::error::Error as _;
use std::io;

use serde::{Deserialize, Serialize};
use triform::error::Category;
use triform::{Error, Value, lax, pgex, value, veado};

use crate::formats::{Format, Lax, Pgex, Veado};
use crate::{A, Check, Point, a, create_point, in_each_format, types};

types! {
    #[serde(try_from = "u8")]
    struct Even(u8);
}

impl TryFrom<u8> for Even {
    type Error = String;

    fn try_from(n: u8) -> Result<Self, String> {
        n.is_multiple_of(2).then_some(Self(n)).ok_or(format!("{n} is odd"))
    }
}

#[test]
fn reports_type_mismatch() {
    types! {
        struct Level { #[serde(rename = "NPC")] npcs: Vec<Npc> }
        struct Npc { #[serde(rename = "X")] x: i32 }
    }
    let text = format!("{}NPC\n{}ID:12;X:left;\nNPC_END\n", "\n".repeat(8986), "X:0;\n".repeat(12));
    let message = "invalid value `left`, expected i32, at NPC[12].X, line 9000 column 9";
    Pgex::assert_rejects::<Level>(&text, message);
    let error = pgex::from_str::<Level>(&text).unwrap_err();
    assert_eq!((error.path(), error.line(), error.column()), ("NPC[12].X", 9000, 9));
    assert_eq!(error.message(), "invalid value `left`, expected i32");
    assert!(text[error.offset()..].starts_with("left"));

    Lax::assert_rejects::<Level>(
        "NPC\n  X 0\nNPC\n  X 34g\n",
        "invalid value `34g`, expected i32, at NPC[1].X, line 4 column 5",
    );
    Veado::assert_rejects::<Level>(
        b"\x01\x07NPC/0/X\x04left\0",
        "invalid value `\"left\"`, expected i32, at NPC[0].X, byte offset 10",
    );
}

#[test]
fn counts_columns_in_characters_after_bom() {
    let error = pgex::from_str::<A<u8>>("\u{feff}b:\"é\";a:x;").unwrap_err();
    assert_eq!((error.line(), error.column(), error.offset()), (1, 9, 12));
}

#[test]
fn reports_number_out_of_range() {
    fn check<F: Format>() {
        let error = F::from_slice::<A<u8>>(&F::to_vec(&a(300)).unwrap()).unwrap_err();
        assert!(error.message().contains("`300`, expected u8"), "{error}");
        assert_eq!((error.classify(), error.path()), (Category::Data, "a"));
    }
    in_each_format!(check());
}

#[test]
fn adds_position_to_custom_error() {
    Pgex::assert_rejects::<A<Vec<A<Even>>>>(
        "a\na:2;\na:3;\na_END\n",
        "3 is odd, at a[1].a, line 3 column 3",
    );
    Pgex::assert_rejects::<A<Vec<Even>>>("a:[2,3];", "3 is odd, at a[1], line 1 column 6");
    Lax::assert_rejects::<A<A<Even>>>("a\n  a 3\n", "3 is odd, at a.a, line 2 column 5");
    Lax::assert_rejects::<A<Vec<Even>>>("a 2 3\n", "3 is odd, at a[1], line 1 column 5");
    Veado::assert_rejects::<A<A<Even>>>(
        b"\x02\x03a/a\x01\x03\0",
        "3 is odd, at a.a, byte offset 6",
    );
}

#[test]
fn reports_missing_field() {
    Pgex::assert_rejects::<A<Vec<Point>>>(
        "a\nx:1;y:2;\nx:1;\na_END\n",
        "missing field `y`, at a[1], line 3 column 1",
    );
    Lax::assert_rejects::<A<Point>>("b 1\na\n  x 1\n", "missing field `y`, at a, line 2 column 1");
}

#[test]
fn reports_field_in_wrong_letter_case() {
    fn check<F: Format>() {
        let bytes = F::to_vec(&a(value!({ "x": 1, "Y": 2 }))).unwrap();
        let message = F::from_slice::<A<Point>>(&bytes).unwrap_err().message();
        assert!(message.starts_with("missing field `y`") && message.contains("`Y`"), "{message}");
    }
    in_each_format!(check());
}

#[test]
fn passes_unknown_keys_to_visitor() {
    types! { #[serde(deny_unknown_fields)] struct Strict { x: i32 } }
    fn check<F: Format>() {
        let error =
            F::from_slice::<A<Strict>>(&F::to_vec(&a(create_point(1, 2))).unwrap()).unwrap_err();
        assert_eq!(error.message(), "unknown field `y`, expected `x`");
        assert!(error.offset() > 0 && error.path().starts_with('a'), "{error}");
    }
    in_each_format!(check());
}

#[test]
fn locates_flatten_error_at_struct() {
    types! { struct Flat { #[serde(flatten)] point: Point } }
    fn check<F: Format>() {
        let bytes = F::to_vec(&value!({ "b": 1, "a": { "x": "left", "y": 2 } })).unwrap();
        let error = F::from_slice::<A<Flat>>(&bytes).unwrap_err();
        assert!(error.message().contains("left") && error.offset() > 0, "{error}");
        assert!(error.path().starts_with('a'), "{error}");
    }
    in_each_format!(check());
}

#[test]
fn adds_hint_to_borrow_error() {
    #[derive(Deserialize, Debug)]
    struct Link<'a> {
        #[expect(dead_code)]
        url: &'a str,
    }
    let errors = [
        pgex::from_str::<Link>(r#"url:"https\://a";"#).unwrap_err(),
        lax::from_str::<Link>(r#"url "a\"b""#).unwrap_err(),
    ];
    for error in errors {
        assert!(error.message().contains("Cow"), "{error}");
    }
}

#[test]
fn adds_path_to_write_error() {
    struct Unwritable;
    impl Serialize for Unwritable {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("no"))
        }
    }
    fn check<F: Format>() {
        let mut file = Vec::new();
        let error = F::to_writer(&mut file, &a([a(None), a(Some(Unwritable))])).unwrap_err();
        assert_eq!((error.to_string().as_str(), file.len()), ("no, at a[1].a", 0));

        let error = F::to_native(&a(a([Some(1), None]))).unwrap_err();
        assert_eq!(error.path(), "a.a[1]");
        assert!(error.message().contains("native_only"), "{error}");
    }
    in_each_format!(check());
}

#[test]
fn preserves_io_error_kind() {
    let error = lax::to_writer(&mut [0u8; 2][..], &create_point(1, 2)).unwrap_err();
    assert_eq!((error.is_io(), error.io_error_kind()), (true, Some(io::ErrorKind::WriteZero)));
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::WriteZero);

    let cut_short = veado::from_bytes::<Value>(b"\x01").unwrap_err();
    assert!(cut_short.source().is_none());
    assert_eq!(io::Error::from(cut_short).kind(), io::ErrorKind::UnexpectedEof);
    let mismatch = lax::from_str::<A<u8>>("a x").unwrap_err();
    assert_eq!(io::Error::from(mismatch).kind(), io::ErrorKind::InvalidData);
}

#[test]
fn keeps_error_pointer_sized_and_thread_safe() {
    fn get_size<T: Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    assert_eq!(get_size::<Error>(), size_of::<usize>());
}
