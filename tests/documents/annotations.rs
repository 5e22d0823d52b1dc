//! Type annotations in edited documents.

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::edit::{Editor, NewValue, Selection};
use triform::lax::{self, Lax};
use triform::pgex::{self, Pgex};
use triform::veado::{self, Properties};
use triform::{Path, Pattern, Value, value};

use crate::{edit_text, remove_path, types, update_text};

types! {
    struct Plain { on: bool }
    struct Flattened { #[serde(flatten)] plain: Plain }
}

fn update_properties<T: Serialize + DeserializeOwned>(before: &Value, value: &T) -> Properties {
    let mut properties = Properties::parse(&veado::to_vec(before).unwrap()).unwrap();
    properties.update(value).unwrap();
    properties
}

#[test]
fn adds_annotation_only_if_value_would_differ() {
    assert_eq!(update_text::<Pgex, _>("on:0;", |plain: &mut Plain| plain.on = true), "on:1;");
    assert_eq!(
        update_text::<Pgex, _>("on:0;", |flattened: &mut Flattened| flattened.plain.on = true),
        "on:1;"
    );
    assert_eq!(
        update_text::<Pgex, _>("on:0;n:1;", |data: &mut Value| data["on"] = true.into()),
        "on:1;on?bool:;n:1;"
    );
    assert_eq!(
        update_text::<Pgex, _>("N\nx:2;\nx:3;\nN_END\n", |data: &mut Value| data["N"] =
            value!([{ "x": 3 }])),
        "N\nx:3;N?list:;\nN_END\n"
    );
    assert_eq!(edit_text::<Pgex>("a:2;", |d| d.set("b", &true)), "a:2;b:1;");
    assert_eq!(edit_text::<Pgex>("a:2;", |d| d.set("a", &value!(true))), "a:1;a?bool:;");
    assert_eq!(
        edit_text::<Pgex>("", |d| d.set("A/B", &vec![Plain { on: true }])),
        "A\nB\non:1;\nB_END\nA_END\n"
    );

    types! { struct Names { a: Vec<String> } }
    assert_eq!(update_text::<Lax, _>("a x\na y\n", |names: &mut Names| _ = names.a.pop()), "a x\n");
    let shortened =
        update_text::<Lax, _>("a x\na y\n", |data: &mut Value| data["a"] = value!(["x"]));
    assert_eq!(shortened, lax::to_string(&value!({ "a": ["x"] })).unwrap());

    assert_eq!(
        update_properties(&value!({ "on": 0 }), &Flattened { plain: Plain { on: true } }).len(),
        1
    );
    let data = value!({ "on": true, "a/b": 2, "n": 3 });
    assert_eq!(
        update_properties(&value!({ "on": 0, "a": { "b": 2 }, "n": 3 }), &data)
            .read::<Value>()
            .unwrap(),
        data
    );
}

#[test]
fn keeps_valid_annotations_and_removes_stale_ones() {
    let text = "on:1;on?bool:;n:2;";
    assert_eq!(
        update_text::<Pgex, _>(text, |plain: &mut Plain| plain.on = false),
        "on:0;on?bool:;n:2;"
    );
    assert_eq!(update_text::<Pgex, _>(text, |data: &mut Value| data["on"] = 1.into()), "on:1;n:2;");
    assert_eq!(edit_text::<Pgex>(text, |d| d.set("on", &false)), "on:0;on?bool:;n:2;");
    assert_eq!(edit_text::<Pgex>(text, |d| d.set("on", &1)), "on:1;n:2;");
    assert_eq!(edit_text::<Pgex>(text, |d| d.set_text("on", "\"x\"")), "on:\"x\";n:2;");
    let array = "a:[5,1,0];a?bool(1):;";
    assert_eq!(remove_path::<Pgex>(array, "a/0"), "a:[1,0];a?bool(0):;");
    assert_eq!(edit_text::<Pgex>(array, |d| d.set("a/1", &7)), "a:[5,7,0];");

    let list = "N\nx:2;N?list:;\nN_END\n";
    assert_eq!(edit_text::<Pgex>(list, |d| d.set("N/0/y", &3)), "N\nx:2;y:3;N?list:;\nN_END\n");
    let push = |d: &mut pgex::Document| {
        d.get_mut("N").unwrap().push(pgex::Node::record(&value!({ "x": 3 }))?).map(drop)
    };
    assert_eq!(edit_text::<Pgex>(list, push), "N\nx:2;\nx:3;\nN_END\n");
    let list = lax::to_string(&value!({ "a": ["x"] })).unwrap();
    assert_eq!(
        update_text::<Lax, _>(&list, |data: &mut Value| data["a"] = value!(["x", "y"])),
        "a x\na y\n"
    );

    let data = value!({ "on": true });
    assert_eq!(
        update_properties(&data, &Plain { on: false }).read::<Value>().unwrap(),
        value!({ "on": false })
    );
    assert_eq!(update_properties(&data, &value!({ "on": 1 })).len(), 1);
}

#[test]
fn renames_and_removes_annotations_with_their_value() {
    let data = value!({ "r": { "s": { "x": 2 }, "on": true, "list": [{ "x": 2 }], "names": ["x"], "n": 3 } });
    let expected = value!({ "r": { "t": { "x": 2 }, "off": true, "rows": [{ "x": 2 }], "tags": ["x"], "n": 3 } });
    let renames = [("s", "t"), ("on", "off"), ("list", "rows"), ("names", "tags")];
    fn assert_edits<S: triform::document::Syntax>(
        text: &str,
        renames: &[(&str, &str)],
        expected: [String; 2],
    ) {
        let renamed = edit_text::<S>(text, |d| {
            renames
                .iter()
                .try_for_each(|(old, new)| d.get_mut(&format!("r/{old}")).unwrap().rename(new))
        });
        let removed = renames
            .iter()
            .fold(text.to_owned(), |text, (old, _)| remove_path::<S>(&text, &format!("r/{old}")));
        assert_eq!([renamed, removed], expected);
    }
    let results = [expected, value!({ "r": { "n": 3 } })];
    assert_edits::<Pgex>(
        &pgex::to_string(&data).unwrap(),
        &renames,
        results.each_ref().map(|data| pgex::to_string(data).unwrap()),
    );
    assert_edits::<Lax>(
        &lax::to_string(&data).unwrap(),
        &renames,
        results.each_ref().map(|data| lax::to_string(data).unwrap()),
    );
}

#[test]
fn excludes_annotations_from_paths() {
    let data = value!({ "r": { "on": true, "a/b": 2, "mixed": [2, true], "list": [{ "x": false }], "n": 3 } });
    let editors: [Editor; 3] = [
        pgex::Document::parse(&pgex::to_string(&data).unwrap()).unwrap().into(),
        lax::Document::parse(&lax::to_string(&data).unwrap()).unwrap().into(),
        Properties::parse(&veado::to_vec(&data).unwrap()).unwrap().into(),
    ];
    let expected = ["/r/a~1b", "/r/list/0/x", "/r/mixed/0", "/r/mixed/1", "/r/n", "/r/on"];
    for mut editor in editors {
        let mut paths = editor.select(&Selection::new(Pattern::parse("/**"))).unwrap();
        paths.sort();
        assert_eq!(paths, expected.map(Path::parse));
        for path in paths {
            assert_eq!(editor.get(&path).unwrap().as_ref(), data.pointer(&path.to_string()));
        }
        editor.set(&Path::parse("r/on"), &NewValue::Text("false".into())).unwrap();
        assert_eq!(editor.get(&Path::parse("r/on")).unwrap(), Some(false.into()));
        for name in ["on", "a~1b", "mixed", "list"] {
            editor.remove_all(&Selection::new(Pattern::parse(&format!("r/{name}")))).unwrap();
        }
        assert!(!editor.to_bytes().unwrap().iter().any(|byte| b"?#".contains(byte)));
    }
}
