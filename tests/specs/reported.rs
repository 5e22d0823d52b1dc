//! Classes of bug that users of the original programs have reported.
//! Those that depend on Moondust's schema are in `tests/moondust`.

use triform::lax::Flag;
use triform::{Value, pgex, value};

use crate::formats::{Lax, Pgex};
use crate::{Check, a, s, types};

#[test]
fn writes_speed_without_extra_digits() {
    let text = "a\na:[0.1,-1.97];\na_END\n";
    Pgex::assert_round_trip(text, a(a([0.1f32, -1.97])));
    Pgex::assert_round_trip(text, a(a([0.1f64, -1.97])));
}

#[test]
fn reports_legacy_code_page() {
    let error = pgex::from_slice::<Value>(b"HEAD\nTL:\"\xcf\xf0\xe8\";\nHEAD_END\n").unwrap_err();
    assert!(error.line() == 2 && error.message().contains("UTF-8"), "{error}");
    Pgex::assert_round_trip("HEAD\nTL:\"При\";\nHEAD_END\n", value!({ "HEAD": { "TL": "При" } }));
}

#[test]
fn preserves_line_ends_in_credits() {
    let text = "HEAD\nTL:\"w\";CD:\"a\\nb\\nc\\nd\\ne\\r\\nf\\n\";\nHEAD_END\n";
    Pgex::assert_round_trip(text, value!({ "HEAD": { "TL": "w", "CD": "a\nb\nc\nd\ne\r\nf\n" } }));
}

#[test]
fn round_trips_escapes_in_arrays() {
    types! {
        #[serde(rename_all = "UPPERCASE")]
        struct Event { ls: Vec<String>, #[serde(with = "pgex::nested")] mla: Vec<Move> }
        #[serde(rename_all = "UPPERCASE")]
        struct Move { ln: String, sx: u8 }
    }
    let line = r#"LS:["x\ny","p\,q"];MLA:["LN\:\"p\\\,q\"\;SX\:1\;"];"#;
    let event = Event { ls: vec![s("x\ny"), s("p,q")], mla: vec![Move { ln: s("p,q"), sx: 1 }] };
    Pgex::assert_round_trip(format!("a\n{line}\na_END\n"), a(event));
}

#[test]
fn locates_merge_conflict() {
    let error = pgex::from_str::<Value>("<<<<<<< HEAD\nHEAD\nTL:\"a\";\nHEAD_END\n").unwrap_err();
    assert!(error.line() == 1 && error.message().contains("conflict"), "{error}");
}

#[test]
fn distinguishes_marker_from_its_prefix() {
    types! { struct Section { #[serde(rename = "MF")] music: String } }
    Pgex::assert_reads("MF:\"\";MF2:\"b.ogg\";MFSEC:0;", Section { music: s("") });
}

#[test]
fn reopens_saved_document() {
    let text = "#Laidout 0.097 Document\nsaveas My new book.laidout\nresources\n";
    let header = "Laidout 0.097 Document";
    Lax::assert_reads(
        text,
        value!({ "$header": header, "saveas": "My new book.laidout", "resources": true }),
    );
}

#[test]
fn round_trips_both_orientation_encodings() {
    types! {
        struct Paper {
            landscape: Flag,
            #[serde(skip_serializing_if = "Option::is_none")]
            orientation: Option<String>,
        }
    }
    let papers = vec![
        Paper { landscape: Flag(true), orientation: None },
        Paper { landscape: Flag(false), orientation: Some(s("landscape")) },
    ];
    Lax::assert_round_trip("a\n  landscape\na\n  orientation landscape\n", a(papers));
}

#[test]
fn preserves_quotes_of_colour() {
    Lax::assert_round_trip("a \"#ff102030\"\n", a(s("#ff102030")));
}

#[test]
fn adds_no_line_end_to_block() {
    Lax::assert_round_trip("a \\\n  up\n  .\n  down\n", a(s("up\n\ndown")));
}
