//! The bytes of every data type: pinned by a golden file, and shown by the format's page in `docs`.
//!
//! Files written by a released version must open for ever, so a golden file only ever grows.

#[path = "../support/formats.rs"]
mod formats;
#[path = "../support/mod.rs"]
mod support;

mod samples;

use std::fmt::Debug;
use std::path::Path;

use formats::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;

types! {
    struct Field<T> { a: T }
    /// In PGE-X a field must be inside a record.
    struct Record<T> { r: Field<T> }
}

struct Sample {
    /// Its part of the golden file.
    golden: String,
    /// Its row in the page's tables.
    row: String,
}

fn create_root_sample<F: Format, T: Serialize + DeserializeOwned + Debug>(
    label: &str,
    value: T,
) -> Sample {
    create_sample::<F, _>(label, &format!("{value:?}"), &value, ("", ""))
}

fn create_field_sample<F: Format, T: Serialize + DeserializeOwned + Debug>(
    label: &str,
    a: T,
) -> Sample {
    let rust = format!("{a:?}");
    match F::NAME {
        "pgex" => {
            create_sample::<F, _>(label, &rust, &Record { r: Field { a } }, ("r\n", "r_END\n"))
        }
        _ => create_sample::<F, _>(label, &rust, &Field { a }, ("", "")),
    }
}

/// `frame` is the text around the value, which the page leaves out.
fn create_sample<F: Format, T: Serialize + DeserializeOwned + Debug>(
    label: &str,
    rust: &str,
    value: &T,
    frame: (&str, &str),
) -> Sample {
    let bytes = F::to_vec(value).unwrap();
    // Compared as text, since NaN does not equal itself.
    assert_eq!(format!("{:?}", F::from_slice::<T>(&bytes).unwrap()), format!("{value:?}"));

    let cell = |bytes: &[u8]| match F::NAME {
        "veado" => format!("`{}`", format_dictionary(bytes)),
        _ => format_text(str::from_utf8(bytes).unwrap(), frame),
    };
    let native = match F::to_native(value) {
        Ok(native) if native == bytes => "the same".into(),
        Ok(native) => cell(&native),
        Err(_) => "an error".into(),
    };
    let exact = F::show(&bytes).split_once('\n').unwrap().1.to_owned();
    Sample {
        golden: format!("=== {label}\n{exact}\n"),
        row: format!("| {label} | `{rust}` | {} | {native} |", cell(&bytes)),
    }
}

/// Text on one line, with `⏎` between lines and `·` for each space of an indent.
fn format_text(text: &str, (start, end): (&str, &str)) -> String {
    let text = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)).unwrap_or(text);
    let dotted = |line: &str| {
        let content = line.trim_start_matches(' ');
        "·".repeat(line.len() - content.len()) + content
    };
    let lines: Vec<_> = text.lines().map(dotted).collect();
    if lines.is_empty() { "nothing".into() } else { format!("`{}`", lines.join("⏎")) }
}

/// A dictionary in hexadecimal, with its texts in quotes and a comma after each entry.
fn format_dictionary(mut bytes: &[u8]) -> String {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02X} ")).collect::<String>();
    let text = |bytes: &[u8]| format!("\"{}\" ", bytes.escape_ascii());
    let mut shown = String::new();
    while let [tag @ 1..=4, ..] = *bytes {
        // Every count in these samples is one byte.
        let (head, rest) = bytes.split_at(if shown.is_empty() { 2 } else { 3 });
        let (push, rest) = rest.split_at(head[head.len() - 1].into());
        let (size, rest) = rest.split_at(1);
        let (value, rest) = rest.split_at(size[0].into());
        let value = if tag == 1 && !value.is_empty() { text(value) } else { hex(value) };
        shown += [hex(head), text(push), hex(size), value].concat().trim_end();
        shown += ", ";
        bytes = rest;
    }
    shown + hex(bytes).trim_end()
}

fn read_project_file(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn writes_golden_bytes() {
    fn check<F: Format>() {
        let written: String =
            samples::create_samples::<F>().into_iter().map(|sample| sample.golden).collect();
        let golden = read_project_file(&format!("tests/golden/{}.txt", F::NAME));
        written.split("=== ").zip(golden.split("=== ")).for_each(|(new, old)| assert_eq!(new, old));
        assert_eq!(written, golden);
    }
    in_each_format!(check());
}

#[test]
fn documents_every_sample() {
    fn check<F: Format>() {
        let page = read_project_file(&format!("docs/{}.md", F::NAME));
        let rows = samples::create_samples::<F>().into_iter().map(|sample| sample.row);
        let missing: Vec<_> = rows.filter(|row| !page.lines().any(|line| line == row)).collect();
        assert!(missing.is_empty(), "docs/{}.md lacks:\n{}", F::NAME, missing.join("\n"));
    }
    in_each_format!(check());
}
