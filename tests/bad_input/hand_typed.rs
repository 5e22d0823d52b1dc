//! Hand-edited files: formatting variations and common typing errors.

use triform::{Value, lax, pgex};

use crate::entry_points::read_all;
use crate::formats::{Format, Lax, Pgex};
use crate::{assert_rejected, types};

types! {
    struct File { #[serde(rename = "HEAD")] head: Head, #[serde(rename = "NPC")] npcs: Vec<Npc> }
    struct Head { title: String, speed: f64, size: (u8, u8), notes: String }
    struct Npc { id: u32, shown: bool }
}

const PGEX: &str = "HEAD
title:\"A b\";speed:1.5;size:[1,2];notes:\"x\\ny\";
HEAD_END
NPC
id:1;shown:1;
id:2;shown:0;
NPC_END
";

const LAX: &str = "HEAD
  title A b
  speed 1.5
  size 1 2
  notes \\
    x
    y
NPC
  id 1
  shown true
NPC
  id 2
  shown false
";

#[test]
fn reads_every_combination_of_formatting_variations() {
    fn check<F: Format>(clean: &str) {
        let habits: [fn(String) -> String; 7] = [
            |text| text.replace("  ", "\t"),
            |text| text.replace("\nNPC", "\n\n \t\nNPC"),
            |text| format!("\n{text}\n"),
            |text| text.replace('\n', " \t\n"),
            |text| text.replace('\n', "\r\n"),
            |text| text.trim_end().into(),
            |text| format!("\u{feff}{text}"),
        ];
        let read = |text: &str| {
            let bytes = text.as_bytes();
            Ok((
                F::from_slice::<File>(bytes)?,
                F::deserialize_direct::<File>(bytes)?,
                F::from_slice::<Value>(bytes)?,
            ))
        };
        for mix in 0..1 << habits.len() {
            let chosen = habits.iter().enumerate().filter(|(number, _)| mix >> number & 1 == 1);
            let text = chosen.fold(clean.to_owned(), |text, (_, habit)| habit(text));
            let saved: triform::Result<_> = read(&text);
            assert_eq!(saved.unwrap(), read(clean).unwrap(), "{text:?}");
            for (name, result) in read_all(F::NAME, text.as_bytes()) {
                result.unwrap_or_else(|error| panic!("{name}: {error} in {text:?}"));
            }
        }
    }
    check::<Pgex>(PGEX);
    check::<Lax>(LAX);
}

#[test]
fn reads_lax_bool_in_any_letter_case() {
    for (yes, no) in [("Yes", "No"), ("TRUE", "FALSE")] {
        let text = LAX.replace("true", yes).replace("false", no);
        assert_eq!(lax::from_str::<File>(&text).unwrap(), lax::from_str(LAX).unwrap());
    }
}

#[test]
fn reports_decimal_comma() {
    for number in ["1,5", "-0,25", ",5", "1,5e3"] {
        let error = assert_rejected(
            number,
            pgex::from_str::<File>(&PGEX.replace("1.5", number)),
            "decimal comma",
        );
        assert_eq!((error.path(), error.line()), ("HEAD.speed", 2));
        let error = assert_rejected(
            number,
            lax::from_str::<File>(&LAX.replace("1.5", number)),
            "decimal comma",
        );
        assert_eq!((error.path(), error.line()), ("HEAD.speed", 3));
    }
    assert_rejected(
        "untyped",
        pgex::from_str::<Value>(&PGEX.replace("1.5", "1,5")),
        "decimal comma",
    );
}

#[test]
fn reports_name_in_wrong_letter_case() {
    fn check<F: Format>(clean: &str) {
        for (right, wrong) in [("HEAD", "Head"), ("speed", "SPEED"), ("id", "ID")] {
            let text = clean.replace(right, wrong);
            for result in
                [F::from_slice::<File>(text.as_bytes()), F::deserialize_direct(text.as_bytes())]
            {
                let error = assert_rejected(F::NAME, result, &format!("missing field `{right}`"));
                assert!(error.message().contains(&format!("`{wrong}`")), "{error}");
                assert!(error.message().contains("case"), "{error}");
            }
        }
    }
    check::<Pgex>(PGEX);
    check::<Lax>(LAX);
    for (name, result) in read_all("pgex", PGEX.replace("NPC_END", "npc_end").as_bytes()) {
        assert_rejected(name, result, "`npc_end` differs in letter case");
    }
}

#[test]
fn reports_cr_line_ends() {
    for (format, clean) in [("pgex", PGEX), ("lax", LAX), ("lax", "# comment\na 1")] {
        for (name, result) in read_all(format, clean.replace('\n', "\r").as_bytes()) {
            assert_eq!(
                assert_rejected(name, result, "CR alone").offset(),
                clean.find('\n').unwrap()
            );
        }
    }
}

#[test]
fn reports_no_break_space() {
    for pasted in ["  speed\u{a0}1.5", "  \u{a0}speed 1.5"] {
        let text = LAX.replace("  speed 1.5", pasted);
        assert_rejected(pasted, lax::from_str::<File>(&text), "no-break space");
    }
}

#[test]
fn reports_no_break_space_in_optional_field() {
    #[derive(serde::Deserialize, Debug)]
    struct Paper {
        width: Option<f64>,
    }
    for pasted in ["width\u{a0}8.5", "\u{a0}width 8.5", "width\u{a0}\"8.5\""] {
        assert_rejected(pasted, lax::from_str::<Paper>(pasted), "no-break space");
        let key = lax::to_string(&triform::value!({ pasted: 1 })).unwrap();
        assert_eq!(lax::from_str::<Paper>(&key).unwrap().width, None);
    }
    assert_eq!(lax::from_str::<Paper>("\u{a0}\nwidth 1\n").unwrap().width, Some(1.0));
}

/// In a heredoc, a line that only resembles the tag is text.
#[test]
fn reports_space_after_closing_tag() {
    let (raw, indented) = ("a << END\nx\nEND \n", "a < END\n  x\n  END\t\n");
    let running_on = [raw, indented].map(|text| text.repeat(2).trim_end().to_owned());
    let lookalike = "x #\nEND \nb < END";
    assert_eq!(lax::from_str::<String>(&lax::to_string(lookalike).unwrap()).unwrap(), lookalike);
    for text in [raw, indented, &running_on[0], &running_on[1]] {
        for (name, result) in read_all("lax", text.as_bytes()) {
            assert_rejected(name, result, "spaces around the closing tag");
        }
    }
}

#[test]
fn detects_entry_beside_root_wrapper() {
    let lax = lax::from_str::<Value>("$root 1\nextra 2\n$root 3\n");
    let veado =
        triform::veado::from_bytes::<Value>(b"\x02\x05$root\x01\x01\x02\x01\x01x\x01\x02\0");
    for error in [lax, veado].map(Result::unwrap_err) {
        assert!(error.message().contains("beside `$root`"), "{error}");
    }
}
