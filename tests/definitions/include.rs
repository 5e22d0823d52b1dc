//! `name <<< file`.

use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;
use triform::{Value, lax, value};

use crate::support::get_corpus_path;

/// A directory `inside` with these files, beside the file `secret`.
fn create_directory(files: &[(&str, &[u8])]) -> (TempDir, lax::Options) {
    let root = tempfile::tempdir().unwrap();
    let inside = root.path().join("inside");
    fs::create_dir_all(inside.join("sub")).unwrap();
    fs::write(root.path().join("secret"), "hidden").unwrap();
    for (name, content) in files {
        fs::write(inside.join(name), content).unwrap();
    }
    (root, lax::Options::new().include_dir(inside))
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_constructed_inclusion_case() {
    let path = get_corpus_path("lax-cases.json");
    let cases: Vec<serde_json::Value> = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let case = cases.iter().find(|case| case["name"] == "include").unwrap();
    let files = case["files"].as_object().unwrap().iter();
    let files: Vec<_> =
        files.map(|(name, text)| (&**name, text.as_str().unwrap().as_bytes())).collect();
    let (_root, options) = create_directory(&files);
    let read: BTreeMap<String, String> = options.from_str(case["input"].as_str().unwrap()).unwrap();
    let expected: Vec<(String, String, [(); 0])> =
        serde_json::from_value(case["expected"].clone()).unwrap();
    assert_eq!(read, expected.into_iter().map(|(name, value, _)| (name, value)).collect());
}

#[test]
fn includes_file_as_literal_text() {
    for text in ["", "5", "a\nb\n", " x\r\n#y\0", "<<< ../secret", "END\n# \nb 1", "\\", "\"\\\""] {
        let (_root, options) = create_directory(&[("sub/a #1", text.as_bytes())]);
        let file = "<<< \"sub/a #1\"";
        let input = format!("a {file}\n  b 1\n'c d' {file} # note\r\n#[list]\ne {file}");
        let expected = value!({ "a": { "$value": text, "b": 1 }, "c d": text, "e": [text] });
        assert_eq!(options.from_str::<Value>(&input).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn includes_numbers_and_defaults() {
    let (_root, options) =
        create_directory(&[("n", "\u{feff}42\n".as_bytes()), ("list", b"1 2\n\n3\n")]);
    let numbers: BTreeMap<String, u8> = options.from_str("a <<< n").unwrap();
    assert_eq!(numbers["a"], 42);
    let lists: BTreeMap<String, Vec<u8>> = options.from_str("a <<<./list").unwrap();
    assert_eq!(lists["a"], [1, 2, 3]);
    let entries: Value =
        options.definitions(true).from_str("define t\n  a: int <<< n\nt e").unwrap();
    assert_eq!(entries["e"]["a"], 42);
}

#[test]
fn names_missing_include_option() {
    for options in [lax::Options::new(), crate::create_options()] {
        let text = "a 1\nb <<< Cargo.toml\n";
        let errors = [
            options.from_str::<Value>(text).unwrap_err(),
            options.from_str::<BTreeMap<String, String>>(text).unwrap_err(),
            options.from_str::<BTreeMap<String, u8>>(text).unwrap_err(),
            options.from_str::<BTreeMap<String, Vec<u8>>>(text).unwrap_err(),
            options.from_str::<BTreeMap<String, Vec<String>>>(text).unwrap_err(),
            options.from_str::<BTreeMap<String, (String, String)>>(&text[3..]).unwrap_err(),
            options.from_str::<BTreeMap<String, BTreeMap<String, u8>>>(&text[3..]).unwrap_err(),
        ];
        for error in errors {
            assert!(error.message().contains("include_dir") && error.column() == 3, "{error}");
        }
    }
    let error = crate::read_error("define t\n  a: int\nt e\n  a <<< n\n");
    assert!(error.message().contains("include_dir"), "{error}");
}

#[test]
#[cfg(unix)]
fn rejects_paths_outside_include_directory() {
    use std::os::unix::fs::symlink;

    let (root, options) = create_directory(&[("own", b"mine")]);
    let inside = root.path().join("inside");
    symlink("../secret", inside.join("link")).unwrap();
    symlink("..", inside.join("up")).unwrap();
    symlink("own", inside.join("alias")).unwrap();
    let absolute = root.path().join("secret").display().to_string();
    for name in ["../secret", "../none", "sub/../../secret", &absolute, "link", "up/secret", "sub"]
    {
        let error = options.from_str::<Value>(&format!("\na <<< {name}")).unwrap_err();
        assert!(error.message().ends_with("not a file inside `include_dir`"), "{error}");
        assert_eq!(error.line(), 2);
    }
    assert_eq!(options.from_str::<Value>("a <<< alias").unwrap()["a"], "mine");
}

#[test]
fn reports_line_of_unreadable_inclusion() {
    let (_root, options) = create_directory(&[("latin", b"one\ncaf\xe9")]);
    let error = options.from_str::<Value>("a\n  b <<< none\n").unwrap_err();
    assert_eq!(error.io_error_kind(), Some(std::io::ErrorKind::NotFound));
    assert!(error.message().contains("`none`"), "{error}");
    assert_eq!((error.path(), error.line(), error.column()), ("a.b", 2, 5));
    let error = options.from_str::<Value>("a <<< latin\n").unwrap_err();
    assert_eq!(error.message(), "cannot include `latin`: its line 2 is not UTF-8");
}

#[test]
fn preserves_line_numbers_after_inclusion() {
    let (_root, options) = create_directory(&[("list", b"1\n2\n3\n4\n5\n6")]);
    let read = |text| options.from_str::<BTreeMap<String, Vec<u8>>>(text).unwrap_err();
    let error = read("a <<< list\nb 1 x\n");
    assert_eq!(error.to_string(), "invalid value `x`, expected u8, at b[1], line 2 column 5");
}

#[test]
fn counts_inclusions_toward_max_bytes() {
    let (_root, options) = create_directory(&[("f", "x\n".repeat(50).as_bytes())]);
    let text = "a <<< f\nb <<< f\n";
    assert!(options.clone().max_bytes(216).from_str::<Value>(text).is_ok());
    let error = options.max_bytes(215).from_str::<Value>(text).unwrap_err();
    assert!(error.message().contains("`max_bytes`") && error.line() == 2, "{error}");
}
