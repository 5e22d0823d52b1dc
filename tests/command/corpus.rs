//! Real files, to JSON and back.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};
use triform::lax::{self, Attribute};
use triform::pgex::{self, moondust};

use super::support;

fn run_triform(args: &str, input: &[u8]) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_triform"));
    command.args(args.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{args}");
    output.stdout
}

fn read_json(file: &Path) -> Json {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn round_trips_real_moondust_files() {
    fn has_equal_models<T: serde::de::DeserializeOwned + PartialEq>(files: [&[u8]; 2]) -> bool {
        pgex::from_slice::<T>(files[0]).unwrap() == pgex::from_slice::<T>(files[1]).unwrap()
    }
    let directory = support::get_corpus_path("pgex");
    for (name, expected) in read_json(&directory.join("expected.json")).as_object().unwrap() {
        if expected["loads"] == false || expected["utf8"] == false {
            continue;
        }
        let text = std::fs::read(directory.join(name)).unwrap();
        let json = run_triform("convert - --from pgex --to json", &text);
        let files = [&text[..], &run_triform("convert - --from json --to pgex", &json)];
        let is_same = match name.rsplit('.').next().unwrap() {
            "lvlx" => has_equal_models::<moondust::Level>(files),
            "wldx" => has_equal_models::<moondust::World>(files),
            _ => has_equal_models::<moondust::Meta>(files),
        };
        assert!(is_same, "{name}");
        // The models would also read a list's records from sub-sections, and Moondust would not.
        let lines = files.map(|file| str::from_utf8(file).unwrap().split('\n'));
        let [before, after] = lines.map(|lines| lines.filter(|line| line.trim() != "").count());
        assert_eq!(before, after, "{name}");
    }
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn round_trips_real_lax_files_as_laxkit_reads_them() {
    fn children(parent: &Attribute) -> Json {
        parent
            .children()
            .map(|child| json!([child.name(), child.value(), children(child)]))
            .collect()
    }
    let directory = support::get_corpus_path("lax");
    for expected in support::list_files(&directory.join("expected")) {
        let name = expected.file_stem().unwrap();
        let text = std::fs::read_to_string(directory.join(name)).unwrap();
        let json = run_triform("convert - --from lax --to json --tree", text.as_bytes());
        let back = run_triform("convert - --from json --to lax --tree", &json);
        let back = lax::Document::parse(str::from_utf8(&back).unwrap()).unwrap();
        assert!(children(&back) == read_json(&expected), "{name:?}");
        assert_eq!(back.header(), lax::Document::parse(&text).unwrap().header(), "{name:?}");
    }
}

/// The lines that differ between two texts of as many lines.
fn list_changed_lines<'a>(before: &[u8], after: &'a [u8]) -> Vec<&'a str> {
    let before: Vec<_> = str::from_utf8(before).unwrap().split('\n').collect();
    let after: Vec<_> = str::from_utf8(after).unwrap().split('\n').collect();
    assert_eq!(before.len(), after.len());
    before.into_iter().zip(after).filter(|(old, new)| old != new).map(|(_, new)| new).collect()
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn sets_one_line_of_real_file() {
    let directory = support::get_corpus_path("pgex");
    let expected = read_json(&directory.join("expected.json"));
    let files = expected.as_object().unwrap().iter();
    let levels =
        files.filter(|(_, file)| file["utf8"] != false && file["BLOCK"][0].as_u64() > Some(0));
    let mut count = 0;
    for (name, expected) in levels.step_by(5) {
        let before = std::fs::read(directory.join(name)).unwrap();
        let path = format!("/BLOCK/{}/X", expected["BLOCK"][0].as_u64().unwrap() - 1);
        let after = run_triform(&format!("set - {path} -7 --from pgex"), &before);
        assert!(
            matches!(list_changed_lines(&before, &after)[..], [line] if line.contains("X:-7;"))
        );
        assert_eq!(run_triform(&format!("get - {path} --from pgex"), &after), b"-7\n");
        count += 1;
    }
    assert!(count > 0);

    let before = std::fs::read(support::get_corpus_path("lax/test-all-objects.laidout")).unwrap();
    let after = run_triform("set - /page/0/layer/0/kids/0/visible no", &before);
    assert_eq!(list_changed_lines(&before, &after), ["      visible no"]);
}
