//! Editing files without losing anything.

mod annotations;
mod cost;
mod dictionaries;
mod edits;
mod lists;
mod lossless;
mod minimal_edits;
mod paths;
mod raw_nodes;
mod set_property;
mod shapes;
#[path = "../support/mod.rs"]
mod support;
mod update;

use proptest::prelude::*;
use proptest::sample::select;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use triform::document::{Document, Syntax};

/// Returns `text` after `edit`.
#[track_caller]
fn edit_text<S: Syntax>(
    text: &str,
    edit: impl FnOnce(&mut Document<S>) -> triform::Result<()>,
) -> String {
    let mut document = Document::<S>::parse(text).unwrap();
    edit(&mut document).unwrap();
    document.to_string()
}

/// Returns `text` without the nodes at `path`.
#[track_caller]
fn remove_path<S: Syntax>(text: &str, path: &str) -> String {
    let mut document = Document::<S>::parse(text).unwrap();
    document.remove(path).unwrap();
    document.to_string()
}

/// Returns `text` after reading it as a `T`, applying `edit` and calling `update`.
#[track_caller]
fn update_text<S: Syntax, T: Serialize + DeserializeOwned>(
    text: &str,
    edit: impl FnOnce(&mut T),
) -> String {
    edit_text::<S>(text, |document| {
        let mut value = document.read()?;
        edit(&mut value);
        document.update(&value)
    })
}

/// Returns the names and texts of a format's real files, except those that are corrupt or not UTF-8.
fn read_corpus_files(format: &str) -> Vec<(String, String)> {
    let is_valid = |text: &String| match format {
        "lax" => triform::lax::from_str::<IgnoredAny>(text).is_ok(),
        _ => triform::pgex::from_str::<IgnoredAny>(text).is_ok(),
    };
    let paths = support::list_files(&support::get_corpus_path(format)).into_iter();
    let files =
        paths.filter(|path| path.extension().is_none_or(|end| end != "json")).filter_map(|path| {
            let text = std::fs::read_to_string(&path).ok().filter(is_valid)?;
            Some((path.display().to_string(), text))
        });
    let files = Vec::from_iter(files);
    assert!(files.len() > 40, "only {} files", files.len());
    files
}

/// Returns the lines that differ between two texts of as many lines.
fn list_changed_lines<'a>(before: &'a str, after: &'a str) -> Vec<(&'a str, &'a str)> {
    let [before, after] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    assert_eq!(before.len(), after.len());
    before.into_iter().zip(after).filter(|(before, after)| before != after).collect()
}

/// Joins `lines` with any indentation and line ends, perhaps with a BOM or without the last line end.
fn vary_layout(
    lines: impl Strategy<Value = Vec<String>>,
    indents: &'static [&str],
) -> impl Strategy<Value = String> {
    let layout = (select(indents), select(&["\n", "\n", "\n", "\r\n", " \n", "\n\n"]));
    let layouts = proptest::collection::vec(layout, 16);
    (lines, layouts, select(&["", "", "\u{feff}"]), any::<bool>()).prop_map(
        |(lines, layouts, bom, lacks_last_line_end)| {
            let lines = lines.iter().zip(layouts.iter().cycle());
            let text: String =
                lines.flat_map(|(line, (indent, end))| [*indent, line, end]).collect();
            [bom, text.strip_suffix('\n').filter(|_| lacks_last_line_end).unwrap_or(&text)].concat()
        },
    )
}

fn generate_lax_text() -> impl Strategy<Value = String> {
    const NAMES: &[&str] =
        &["a", "a", "b", "c", "\"a b\"", "a?", "é", "", "#", "#[list]", ".", "E"];
    const VALUES: &[&str] = &[
        "",
        "",
        " 1",
        "  1.50",
        " 1 2",
        " x y",
        " \"q # r\"",
        " 3 # c",
        " # c",
        " \\",
        " \\ # c",
        " < E",
        " << E",
        " x\\#y",
        " \"",
        "\t(1, 2)",
        " yes",
    ];
    let line = (select(NAMES), select(VALUES)).prop_map(|(name, value)| [name, value].concat());
    vary_layout(
        proptest::collection::vec(line, 0..10),
        &["", "", "", " ", "  ", "  ", "    ", "\t"],
    )
}

fn generate_pgex_text() -> impl Strategy<Value = String> {
    const RECORDS: &[&str] = &[
        "a:1;",
        "a:1;b:\"x\\;\";",
        "b:2;c:[1,2]",
        " a : 01 ; ",
        "a:1.50;a:2;",
        "?:;",
        "a?:;",
        "c:\"a\\:1\\;\";",
        "",
    ];
    let record = select(RECORDS).prop_map(|record| vec![record.to_owned()]);
    let section = |body: BoxedStrategy<Vec<String>>| {
        let text = Just(vec!["some words".to_owned(), String::new(), "a:1;".into()]);
        let body = proptest::collection::vec(body, 0..4).prop_map(|parts| parts.concat());
        (select(&["a", "b", "c", "d", "e"]), prop_oneof![1 => text, 8 => body]).prop_map(
            |(name, body)| [vec![name.into()], body, vec![format!("{name}_END")]].concat(),
        )
    };
    let inner = prop_oneof![4 => record.clone(), 1 => section(record.clone().boxed())];
    let outer = prop_oneof![1 => record, 9 => section(inner.boxed())];
    vary_layout(
        proptest::collection::vec(outer, 0..4).prop_map(|parts| parts.concat()),
        &["", "", "", " "],
    )
}

/// Declares a module for each text format, in which `format` is that one.
#[macro_export]
macro_rules! in_each_text_format {
    ($($item:item)*) => {
        mod in_lax {
            use triform::lax::{self as format, Attribute as Node};
            use $crate::generate_lax_text as generate_text;

            use super::*;
            $($item)*
        }
        mod in_pgex {
            use triform::pgex::{self as format, Node};
            use $crate::generate_pgex_text as generate_text;

            use super::*;
            $($item)*
        }
    };
}
