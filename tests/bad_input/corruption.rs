//! Files that are truncated, have a merge conflict or another encoding, or were mutated at random.

use triform::{Value, value};

use crate::entry_points::read_all;
use crate::formats::{Format, Lax, Pgex, Veado};
use crate::{assert_rejected, in_each_format};

fn create_sample() -> Value {
    value!({
        "HEAD": { "title": "Café; one\ntwo", "size": [1.5, -2.0], "none": null },
        "NPC": [{ "id": 300, "path": { "x": 1, "tags": ["p", "q"] } }, { "id": -4, "path": {} }],
    })
}

#[test]
fn rejects_truncated_dictionary() {
    let bytes = Veado::to_vec(&create_sample()).unwrap();
    for length in 0..bytes.len() {
        for (name, result) in read_all("veado", &bytes[..length]) {
            let error = assert_rejected(name, result, "ends before");
            assert!(
                error.is_eof() && error.offset() == length,
                "{name}, truncated to {length}: {error}"
            );
        }
    }
}

#[test]
fn rejects_pgex_truncated_inside_section() {
    let text = String::from_utf8(Pgex::to_vec(&create_sample()).unwrap()).unwrap();
    for length in (1..text.len()).filter(|&length| text.is_char_boundary(length)) {
        let is_complete =
            ["HEAD_END", "NPC_END"].iter().any(|end| text[..length].trim_end().ends_with(end));
        for (name, result) in read_all("pgex", &text.as_bytes()[..length]) {
            match result {
                Ok(()) => assert!(is_complete, "{name} accepts {:?}", &text[..length]),
                Err(error) => {
                    assert!(!is_complete && error.is_eof() && error.line() > 0, "{name}: {error}")
                }
            }
        }
    }
}

#[test]
fn reports_merge_conflict_at_first_marker() {
    for (format, before, ours, after) in [
        ("pgex", "NPC\nID:1;\n", "ID:2;", "NPC_END\n"),
        ("pgex", "", "A\nA_END", ""),
        ("pgex", "NOTES\nplain text\n", "more", "NOTES_END\n"),
        ("lax", "page\n  width 1\n", "  height 2", "last 1\n"),
        ("lax", "\u{feff}", "a 1", ""),
        ("lax", "text \\\n  one\n", "  two", ""),
        ("lax", "text << END\none\n", "two", "END\n"),
    ] {
        let conflict =
            format!("<<<<<<< HEAD\n{ours}\n||||||| base\n=======\n{ours}\n>>>>>>> theirs\n");
        for line_end in ["\n", "\r\n"] {
            let text = format!("{before}{conflict}{conflict}{after}").replace('\n', line_end);
            for (name, result) in read_all(format, text.as_bytes()) {
                let error = assert_rejected(name, result, "merge conflict");
                assert_eq!((error.line(), error.column()), (before.matches('\n').count() + 1, 1));
            }
        }
    }
}

#[test]
fn reports_line_of_invalid_utf8() {
    for (format, bytes, line) in [
        ("pgex", &b"A\nT:\"caf\xe9\";\nA_END\n"[..], 2),
        ("pgex", b"\xff\xfeA\0\n\0", 1),
        ("lax", b"a 1\n\n# caf\xe9\n", 3),
        ("lax", b"\xef\xbb\xbfa \xc3", 1),
    ] {
        for (name, result) in read_all(format, bytes) {
            assert_eq!(assert_rejected(name, result, "not UTF-8").line(), line, "{name}");
        }
    }
    for (bytes, offset) in [(b"\x01\x01\xe9\x01x\0", 2), (b"\x01\x01a\x01\xe9\0", 4)] {
        let results = [
            Veado::from_slice::<Value>(bytes).map(drop),
            Veado::from_slice::<serde::de::IgnoredAny>(bytes).map(drop),
            triform::veado::Properties::parse(bytes).map(drop),
        ];
        for result in results {
            assert_eq!(assert_rejected("veado", result, "not UTF-8").offset(), offset);
        }
    }
}

#[test]
fn reports_position_for_mutated_input() {
    fn check<F: Format>() {
        let (original, mut random) =
            (F::to_vec(&create_sample()).unwrap(), fastrand::Rng::with_seed(1));
        for _ in 0..1000 {
            let mut bytes = original.clone();
            for _ in 0..random.usize(1..4) {
                let index = random.usize(..bytes.len());
                let byte = *random.choice(b"\0\x01\x04\x80\n\r \"#$?/:;<[\\]").unwrap();
                match random.u8(..3) {
                    0 => bytes[index] = byte,
                    1 => bytes.insert(index, byte),
                    _ => _ = bytes.remove(index),
                }
            }
            for (name, result) in read_all(F::NAME, &bytes) {
                let Err(error) = result else { continue };
                let has_position = error.line() > 0 || error.to_string().contains("byte offset");
                assert!(
                    has_position && error.offset() <= bytes.len(),
                    "{name}: {error}\n{}",
                    F::show(&bytes)
                );
            }
        }
    }
    in_each_format!(check());
}

#[test]
fn rejects_other_formats_as_pgex_and_veado() {
    for bytes in [Lax::to_vec(&create_sample()).unwrap(), create_sample().to_string().into()] {
        assert!(Pgex::from_slice::<Value>(&bytes).is_err());
        assert!(Veado::from_slice::<Value>(&bytes).is_err());
    }
}
