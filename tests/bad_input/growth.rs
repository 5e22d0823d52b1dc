//! Inputs that could cause superlinear time or memory. Each is large enough that a quadratic
//! algorithm would not finish.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use triform::{Value, lax, pgex};

use crate::entry_points::read_all;
use crate::{MIB, assert_rejected, encode_entry, run_with_memory_limit};

const EXPANSION_ERROR: &str = "expands past the limit of 64 times its size";

fn generate_lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// Reads through every entry point. Only an error that contains `allowed_error` is accepted.
#[track_caller]
fn assert_bounded_read(format: &str, bytes: impl AsRef<[u8]> + Sync, allowed_error: Option<&str>) {
    run_with_memory_limit(64 * MIB, || {
        for (name, result) in read_all(format, bytes.as_ref()) {
            let Err(error) = result else { continue };
            assert!(
                allowed_error.is_some_and(|allowed_error| error.message().contains(allowed_error)),
                "{name}: {error}"
            );
        }
    });
}

#[test]
fn limits_veado_keys_under_long_prefix() {
    let mut bytes = encode_entry(None, &format!("{}/k", "p".repeat(MIB / 4)));
    bytes.extend((0..20_000).flat_map(|key| encode_entry(Some(1), &key.to_string())).chain([0]));
    assert_bounded_read("veado", &bytes, Some(EXPANSION_ERROR));
    run_with_memory_limit(64 * MIB, || {
        let flat = triform::veado::from_bytes::<BTreeMap<String, u8>>(&bytes);
        assert_rejected("flat map", flat, EXPANSION_ERROR);
    });
}

#[test]
fn limits_veado_duplicates_of_long_key() {
    let first = encode_entry(None, &"p".repeat(MIB / 4));
    let duplicate = encode_entry(Some(0), "");
    let as_value_and_prefix = [encode_entry(Some(0), "k"), encode_entry(Some(1), "")].concat();
    for repeat in [duplicate, as_value_and_prefix] {
        assert_bounded_read(
            "veado",
            [&first[..], &repeat.repeat(100_000), &[0]].concat(),
            Some(EXPANSION_ERROR),
        );
    }
}

#[test]
fn reads_veado_keys_with_alternating_prefixes() {
    let deep = |key: usize| format!("{}/{}k{key}", ["p", "q"][key % 2], "d/".repeat(100));
    let others = (1..1000).flat_map(|key| encode_entry(Some(102), &deep(key)));
    assert_bounded_read(
        "veado",
        [encode_entry(None, &deep(0)), others.collect(), vec![0]].concat(),
        None,
    );
}

#[test]
fn limits_exponential_lax_references() {
    let text =
        "e0 x\n".to_owned() + &generate_lines(100, |n| format!("e{}\n  e{n}\n  e{n}", n + 1));
    let options = lax::Options::new().definitions(true);
    let error = run_with_memory_limit(64 * MIB, || {
        assert_rejected("lax", options.from_str::<Value>(&text), EXPANSION_ERROR)
    });
    assert!(error.line() > 1);
}

#[test]
fn limits_expansion_of_lax_defaults() {
    let define = |n| format!("define t{}\n  a: t{n}\n  b: t{n}", n + 1);
    let doubling = format!("define t0\n  x 1\n{}", generate_lines(100, define));
    let wide = format!("define t\n{}", generate_lines(10_000, |n| format!("  field{n} 1")));
    let long = format!("define t\n  a {}\n", "x".repeat(MIB / 4));
    for text in [
        doubling + "t100 e\n",
        wide.clone() + &"t e\n".repeat(100_000),
        wide + &"default t\n".repeat(100_000),
        long + &"t e\n".repeat(10_000),
    ] {
        let options = lax::Options::new().definitions(true);
        run_with_memory_limit(128 * MIB, || {
            assert_rejected("lax", options.from_str::<Value>(&text), EXPANSION_ERROR)
        });
    }
}

#[test]
fn limits_depth_of_lax_definitions() {
    let text = format!(
        "define t0\n  x 1\n{}",
        generate_lines(20_000, |n| format!("define t{}\n  a: t{n}", n + 1))
    );
    let references = format!("e0 1\n{}", generate_lines(20_000, |n| format!("e{}\n  e{n}", n + 1)));
    for text in [text, references] {
        let options = lax::Options::new().definitions(true);
        run_with_memory_limit(64 * MIB, || {
            assert_rejected("lax", options.from_str::<Value>(&text), "`max_depth`")
        });
    }
}

#[test]
fn reads_many_indented_lax_heredocs() {
    assert_bounded_read("lax", generate_lines(30_000, |n| format!("a << T{n}\n T{n}")), None);
    assert_bounded_read("lax", "a << T\n T\n".repeat(30_000), None);
}

#[test]
fn rejects_many_unclosed_lax_heredocs() {
    let text = generate_lines(50_000, |n| format!("a << T{n}"));
    run_with_memory_limit(16 * MIB, || {
        for (name, result) in read_all("lax", text.as_bytes()) {
            assert_eq!(assert_rejected(name, result, "never closed by `T0`").line(), 1);
        }
    });
}

#[test]
fn reads_interleaved_lax_names_at_every_level() {
    let level = |n| ["p", "q", "p"].map(|name| format!("{}{name}", " ".repeat(n))).join("\n");
    assert_bounded_read("lax", generate_lines(60, level), None);
    assert_bounded_read("lax", "p 1\nq 2\n".repeat(20_000), None);
}

#[test]
fn reads_long_and_empty_lax_lines() {
    for piece in ["1 ", "\"\" ", "\\#", " ", "\n", "\n#", "(", ". "] {
        assert_bounded_read(
            "lax",
            format!("a x{}y\nc \\\n {}", piece.repeat(50_000), piece.repeat(50_000)),
            None,
        );
    }
}

#[test]
fn retries_each_lax_token() {
    #[derive(Deserialize, PartialEq)]
    #[serde(untagged)]
    enum Word {
        Flag(bool),
        Number(u8),
    }
    for text in [format!("a {}", "2 ".repeat(30_000)), format!("a \\\n{}", " 2 2\n".repeat(15_000))]
    {
        let lists: BTreeMap<String, Vec<Vec<Word>>> = lax::from_str(&text).unwrap();
        assert_eq!(
            lists["a"].iter().flatten().filter(|&word| *word == Word::Number(2)).count(),
            30_000
        );
    }
}

#[test]
fn reads_repeated_pgex_sections_and_false_terminators() {
    assert_bounded_read("pgex", "P\nx:1;\nP_END\nQ\nQ_END\n".repeat(10_000), None);
    assert_bounded_read("pgex", format!("P\n{}\nP_END\n", "_END ".repeat(50_000)), None);
    assert_bounded_read("pgex", format!("P\n{}P_END\n", "Q_END\n".repeat(50_000)), None);
    assert_bounded_read(
        "pgex",
        format!("P\n{}P_END\n", generate_lines(50_000, |n| format!("Q{n}"))),
        None,
    );
    assert_bounded_read("pgex", format!("P\n{}x:1;\nP_END\n", "\n".repeat(100_000)), None);
    assert_bounded_read("pgex", format!("P\n{}\nP_END\n", "p:1;q:2;".repeat(20_000)), None);
}

#[derive(Deserialize, Serialize)]
struct RecursiveRecord {
    #[serde(with = "pgex::nested", default, skip_serializing_if = "Option::is_none")]
    inner: Option<Box<RecursiveRecord>>,
    x: u8,
}

fn create_recursive_record(levels: usize) -> RecursiveRecord {
    (0..levels).fold(RecursiveRecord { inner: None, x: 0 }, |inner, _| RecursiveRecord {
        inner: Some(inner.into()),
        x: 1,
    })
}

#[test]
fn limits_nested_pgex_strings() {
    let options = pgex::Options::new().max_bytes(MIB);
    run_with_memory_limit(16 * MIB, || {
        assert_rejected("writing", options.to_string(&create_recursive_record(100)), "`max_bytes`");
        let text = options.to_string(&create_recursive_record(15)).unwrap();
        assert_eq!(
            options.to_string(&options.from_str::<RecursiveRecord>(&text).unwrap()).unwrap(),
            text
        );
        assert_rejected(
            "reading",
            options.max_depth(8).from_str::<RecursiveRecord>(&text),
            "`max_depth`",
        );
    });
}

/// Duplicate keys are merged periodically while the entries of a large map are grouped.
#[test]
fn preserves_elements_of_long_interleaved_lists() {
    for prefix_length in 1020..1028 {
        let mut names: Vec<_> = (0..prefix_length).map(|n| ["a", "b"][n % 2]).collect();
        names.extend(["c", "a", "c", "c", "b"]);
        let text: String = names.iter().zip(0..).map(|(name, n)| format!("{name} {n}\n")).collect();
        let mut expected = std::collections::BTreeMap::<_, Vec<usize>>::new();
        names.iter().zip(0..).for_each(|(&name, n)| expected.entry(name).or_default().push(n));
        assert_eq!(lax::from_str(&text).ok(), Some(expected), "{prefix_length}");
    }
}
