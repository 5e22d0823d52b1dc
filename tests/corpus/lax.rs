//! The attribute tree of each real file and each constructed case.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use triform::Value;
use triform::lax::{self, Attribute, Document};

use crate::support;

/// Each attribute as `[name, value, children]`.
fn convert_tree<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Json {
    attributes
        .into_iter()
        .map(|a| json!([a.name(), a.value(), convert_tree(a.children())]))
        .collect()
}

/// The path and text of each real file.
fn read_files() -> impl Iterator<Item = (PathBuf, String)> {
    let directory = support::get_corpus_path("lax");
    let paths = support::list_files(&directory).into_iter();
    paths.filter(move |path| path.parent() == Some(&directory)).map(|path| {
        println!("{}", path.display());
        let text = fs::read_to_string(&path).unwrap();
        (path, text)
    })
}

/// Checks the tree of a document, of `$rest`, and of what `$rest` writes.
#[track_caller]
fn assert_tree(text: &str, expected: &Json) {
    #[derive(Serialize, Deserialize)]
    struct Root {
        #[serde(rename = "$rest")]
        rest: Vec<Attribute>,
    }
    assert_eq!(&convert_tree(Document::parse(text).unwrap().children()), expected);
    let root: Root = lax::from_str(text).unwrap();
    assert_eq!(&convert_tree(&root.rest), expected);
    let written = lax::to_string(&root).unwrap();
    assert_eq!(&convert_tree(Document::parse(&written).unwrap().children()), expected, "{written}");
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn parses_expected_tree() {
    for (path, text) in read_files() {
        let expected = format!("lax/expected/{}.json", path.file_name().unwrap().display());
        let expected = fs::read(support::get_corpus_path(&expected)).unwrap();
        assert_tree(&text, &serde_json::from_slice(&expected).unwrap());
    }
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn round_trips_files_through_value() {
    for (_, text) in read_files() {
        let value: Value = lax::from_str(&text).unwrap();
        assert!(lax::from_str::<Value>(&lax::to_string(&value).unwrap()).unwrap() == value);
    }
}

#[derive(Deserialize)]
struct Case {
    name: String,
    input: String,
    expected: Json,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn parses_constructed_cases() {
    let cases = fs::read(support::get_corpus_path("lax-cases.json")).unwrap();
    for Case { name, input, expected, files } in serde_json::from_slice::<Vec<_>>(&cases).unwrap() {
        println!("{name}");
        if expected == "error" {
            assert_eq!(Document::parse(&input).unwrap_err().line(), 1);
            assert_eq!(lax::from_str::<Value>(&input).unwrap_err().line(), 1);
        } else if files.is_empty() {
            assert_tree(&input, &expected);
        } else {
            // A `Document` does not expand inclusions; only deserialization does.
            let directory = tempfile::tempdir().unwrap();
            files
                .iter()
                .for_each(|(name, text)| fs::write(directory.path().join(name), text).unwrap());
            let options = lax::Options::new().include_dir(directory.path());
            let read: BTreeMap<String, String> = options.from_str(&input).unwrap();
            assert_eq!(Json::from_iter(read.iter().map(|(k, v)| json!([k, v, []]))), expected);
        }
    }
}
