//! What a path selects, and edits by path.

use serde::de::DeserializeOwned;
use triform::document::{Document, Syntax};
use triform::lax::{self, Attribute, Lax};
use triform::pgex::{self, Pgex};
use triform::veado::{self, Container, Properties};
use triform::{Path, Result, Value, value};

use crate::{edit_text, remove_path, types};

#[test]
fn enters_lax_value_only_if_it_is_a_list() {
    let text = "m 1 0 2.5\ns (8.5, 11)\nc rgbaf(1, 0.5, 0, 1)\nrows \\\n  v 1 2 # a\n  p 3 4\nn 7\n\
                words two words\nquoted \"1 2\"\ntext \\\n  Hello\n  you\nface 1 2\n  id 3\nr 1 2\nr 3 4\n";
    let document = lax::Document::parse(text).unwrap();
    for (path, expected) in [
        ("m/2", Some("2.5")),
        ("m/3", None),
        ("m/0/0", None),
        ("s/1", Some("11")),
        ("c/1", Some("0.5")),
        ("rows/0", Some("v 1 2")),
        ("rows/1/2", Some("4")),
        ("n/0", Some("7")),
        ("n/1", None),
        ("words/0", Some("two words")),
        ("words/1", None),
        ("quoted/0", Some("1 2")),
        ("quoted/0/1", Some("2")),
        ("text/0", Some("Hello\nyou")),
        ("face/0", Some("1 2")),
        ("face/0/id", Some("3")),
        ("face/$value/1", Some("2")),
        ("r/1", Some("3 4")),
        ("r/1/0", Some("3")),
    ] {
        assert_eq!(document.get(path).and_then(Attribute::value), expected, "{path}");
    }
    assert_eq!(document.read_at::<(String, u8, u8)>("rows/1").unwrap(), ("p".into(), 3, 4));
    assert_eq!(&text[document.get("s/1").unwrap().span().unwrap()], "11");
}

#[test]
fn changes_only_addressed_item() {
    assert_eq!(
        edit_text::<Lax>("matrix 1 0 0 1 0 0\n", |d| d.set("matrix/0", &2.5)),
        "matrix 2.5 0 0 1 0 0\n"
    );
    assert_eq!(
        edit_text::<Lax>("c rgbaf(1, 0, 0, 1) # red\n", |d| d.set("c/3", &0.5)),
        "c rgbaf(1, 0, 0, 0.5) # red\n"
    );
    assert_eq!(
        edit_text::<Lax>("p \\\r\n\t(1.50, 2) # a\r\n\t3 4\r\n", |d| d.set("p/0", &(1.5, 7))),
        "p \\\r\n\t(1.50, 7) # a\r\n\t3 4\r\n"
    );
    assert_eq!(edit_text::<Lax>("a 1,2\n", |d| d.get_mut("a/1").unwrap().update(&3)), "a 1,3\n");
    assert_eq!(
        edit_text::<Pgex>("a:[ 1.50 , [2,3] ];", |d| d.set("a/1/0", "x,")),
        r#"a:[ 1.50 , ["x\,",3] ];"#
    );
    assert_eq!(
        edit_text::<Pgex>(r#"a:["x\:1.50\;","x\:2\;"];"#, |d| d.set("a/0/y", &3)),
        r#"a:["x\:1.50\;y\:3\;","x\:2\;"];"#
    );

    let remove = remove_path::<Lax>;
    assert_eq!(remove("a 1 2 3\n", "a/0"), "a 2 3\n");
    assert_eq!(remove("a \\ # c\n  1 2\nb\n", "a/0"), "a?[] # c\nb\n");
    assert_eq!(remove("a (1, 2, 3) # c\n", "a/2"), "a (1, 2) # c\n");
    assert_eq!(remove("p \\\n  1 2 # a\n  3 4 # b\nq\n", "p/0"), "p \\\n  3 4 # b\nq\n");
    assert_eq!(remove_path::<Pgex>("a:[1,2,3];", "a/1"), "a:[1,3];");
}

#[test]
fn rejects_invalid_item_edits() {
    let text = "a 1 2\n";
    let mut document = lax::Document::parse(text).unwrap();
    for result in [
        document.set("a/2", &1),
        document.set("a/0", "x"),
        document.set("a/0", &[1, 2]),
        document.set("a/0/b", &1),
        document.set_text("a/0", "1 # x"),
        document.get_mut("a/0").unwrap().push(Attribute::new("b", None)).map(drop),
    ] {
        assert!(result.is_err());
    }
    assert_eq!(document.to_string(), text);
}

#[test]
fn limits_depth_of_edits() {
    fn assert_limited<S: Syntax>() {
        let mut document = Document::<S>::default();
        for depth in [129, 200, 50_000] {
            assert!(document.set(&"/a".repeat(depth), &1).unwrap_err().is_limit());
        }
        assert_eq!(document.to_string(), "");
        let path = "/a".repeat(127);
        document.set(&format!("{path}/a"), &1).unwrap();
        assert!(document.set(&format!("{path}/b/c"), &1).unwrap_err().is_limit());
        assert!(document.get_mut(&path).unwrap().set("b/c", &1).unwrap_err().is_limit());
        assert!(Document::<S>::parse(&document.to_string()).is_ok());
    }
    assert_limited::<Lax>();
    assert_limited::<Pgex>();

    let mut document = lax::Document::default();
    let pushed = (0..200).try_fold(&mut *document, |node, _| node.push(Attribute::new("a", None)));
    assert!(pushed.unwrap_err().is_limit());
    assert_eq!(
        lax::Document::parse(&document.to_string()).unwrap().to_string().lines().count(),
        128
    );
    assert!(Properties::new().set(&"/a".repeat(200), &1).unwrap_err().is_limit());
}

/// A list model checks the index and the tombstones that long lists use.
#[test]
fn edits_long_lists_like_vec() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut expected = Vec::from_iter((0..60).map(|number| ("n", number)));
    let print = |items: &[(&str, u32)]| {
        String::from_iter(items.iter().map(|(name, number)| format!("{name} {number}\n")))
    };
    let mut document = lax::Document::parse(&print(&expected)).unwrap();
    for number in 100..700 {
        let index = rng.usize(..expected.len());
        let name = expected[index].0;
        let path =
            format!("{name}/{}", expected[..index].iter().filter(|item| item.0 == name).count());
        assert_eq!(document.read_at::<u32>(&path).unwrap(), expected[index].1);
        match rng.u8(..6) {
            0 => {
                document.remove(&path).unwrap();
                expected.remove(index);
            }
            1 => {
                document.push(Attribute::new("n", Some(&number.to_string()))).unwrap();
                expected.push(("n", number));
            }
            2 => {
                expected[index].0 = ["m", "n"][rng.usize(..2)];
                document.get_mut(&path).unwrap().rename(expected[index].0).unwrap();
            }
            3 if number % 10 == 0 => {
                document.insert(index, Attribute::new("m", Some("1"))).unwrap();
                expected.insert(index, ("m", 1));
            }
            _ => {
                document.set(&path, &number).unwrap();
                expected[index].1 = number;
            }
        }
        assert_eq!(document.to_string(), print(&expected));
    }
}

#[test]
fn resolves_error_pointers() {
    types! {
        struct Root { item: Vec<Item> }
        #[derive(Default)] #[serde(default)]
        struct Item { n: u8, list: Vec<u8>, rows: Vec<(u8, u8)>, kind: Option<Kind>, #[serde(rename = "a/b")] odd: u8, inner: Vec<Inner> }
        struct Inner { x: u8 }
        enum Kind { Box { width: u8 } }
    }
    fn assert_resolves<S: Syntax>(text: &str) {
        let document = Document::<S>::parse(text).unwrap();
        let pointer = document.read::<Root>().unwrap_err().pointer();
        assert_eq!(
            document.get(&pointer).and_then(|node| node.value()),
            Some("bad"),
            "{pointer} in {text}"
        );
    }
    for field in [
        "n bad",
        "list 1 2 bad",
        "list 1 bad",
        "list 1\n list bad",
        "rows \\\n  1 2\n  3 bad",
        "kind Box\n  width bad",
        "a/b bad",
        "inner\n  x bad",
    ] {
        assert_resolves::<Lax>(&format!("item\n {field}\n"));
        assert_resolves::<Lax>(&format!("item\n n 1\nitem\n {field}\n"));
    }
    for field in [
        "n:bad;",
        "list:[1,bad];",
        "rows:[[1,2],[3,bad]];",
        "a/b:bad;",
        r#"inner:["x\:1\;","x\:bad\;"];"#,
        "n:1;\nkind\nBox\nwidth:bad;\nBox_END\nkind_END",
    ] {
        assert_resolves::<Pgex>(&format!("item\n{field}\nitem_END\n"));
        assert_resolves::<Pgex>(&format!("item\nn:1;\nitem_END\nitem\n{field}\nitem_END\n"));
    }
    for field in ["n", "list/0", "inner/0/x"] {
        let properties = Properties::from_iter([(format!("item/0/{field}"), "bad")]);
        let pointer = properties.read::<Root>().unwrap_err().pointer();
        assert_eq!(properties.read_at::<String>(&pointer).unwrap(), "bad");
    }
}

#[test]
fn resolves_same_paths_in_every_format() {
    fn assert_reads<T: DeserializeOwned + PartialEq + std::fmt::Debug>(
        data: &Value,
        path: &str,
        expected: T,
    ) {
        let results: [Result<T>; 4] = [
            lax::Document::parse(&lax::to_string(data).unwrap()).unwrap().read_at(path),
            pgex::Document::parse(&pgex::to_string(data).unwrap()).unwrap().read_at(path),
            Properties::parse(&veado::to_vec(data).unwrap()).unwrap().read_at(path),
            triform::from_value(data.pointer(path).cloned().unwrap_or_default()),
        ];
        results.into_iter().for_each(|result| assert_eq!(result.unwrap(), expected, "{path}"));
    }
    let data = value!({ "a~/b": 2, "l": [{ "x": [1.5, 2.5] }, { "x": [3.5, 4.5] }], "m": { "0": "zero" }, "n": [["a", "b"], ["c", "d"]] });
    assert_reads(&data, "/a~0~1b", 2);
    assert_reads(&data, "/l/1/x/0", 3.5);
    assert_reads(&data, "/m/0", "zero".to_owned());
    assert_reads(&data, "/n/1/0", "c".to_owned());
    assert_reads(&data, "/l/2/x", None::<Value>);
    assert_reads(&data, "/l/01", None::<Value>);
    assert_reads(&value!([{ "x": 2 }, { "x": 3 }]), "/1/x", 3);
    assert_eq!(
        Path::parse(&Path::from_iter(["*", "**", "~2", ""]).to_string())[..],
        ["*", "**", "~2", ""]
    );
}

#[test]
fn edits_dictionary_and_container_by_path() {
    let mut properties = Properties::parse(
        &veado::to_vec(&value!({ "l": ["a", "b"], "e": [], "big": u128::MAX })).unwrap(),
    )
    .unwrap();
    let original = properties.to_bytes();
    for path in ["l/3", "l/name", "l/-1", "e/1", "big/b", "l/0/x"] {
        assert!(properties.set(path, "x").is_err(), "{path}");
    }
    assert_eq!(properties.to_bytes(), original);
    properties.set("l/2", "c").unwrap();
    properties.set("e/0", &9_007_199_254_740_993u64).unwrap();
    properties.set("big", &2).unwrap();
    assert_eq!(
        properties.read::<Value>().unwrap(),
        value!({ "l": ["a", "b", "c"], "e": [9_007_199_254_740_993u64], "big": 2 })
    );

    let mut scene = Container::parse(b"VEADOTUBE\x07\0\0\0LOBJ\x01\0\0\0\0").unwrap();
    scene.set("7/size/w", &3).unwrap();
    assert_eq!(scene.read_at::<Value>("/7/size").unwrap(), value!({ "w": 3 }));
    assert!(scene.set("8/w", &3).is_err());
}

#[test]
fn renames_nodes() {
    let rename =
        |text, path, name| edit_text::<Lax>(text, |d| d.get_mut(path).unwrap().rename(name));
    assert_eq!(rename("# c\na  1 # d\n  b\n", "a", "x y#"), "# c\n\"x y\\#\"  1 # d\n  b\n");
    assert_eq!(rename("a?[]\n", "a", "b"), "b?[]\n");
    let rename =
        |text, path, name| edit_text::<Pgex>(text, |d| d.get_mut(path).unwrap().rename(name));
    assert_eq!(rename("A\r\nx : 1;\r\nA_END\r\n", "A", "B"), "B\r\nx : 1;\r\nB_END\r\n");
    assert_eq!(rename("A\nx:1;\nA_END\n", "A/x", "y:"), "A\n$(y%3a):1;\nA_END\n");
    assert_eq!(rename("A\nsome text\nA_END\n", "A", "B"), "B\nsome text\nB_END\n");
    let nested = rename("A\nx:1;\nB\ny:2;\nB_END\nA_END\n", "A", "B");
    assert_eq!(
        pgex::from_str::<Value>(&nested).unwrap(),
        value!({ "B": { "x": 1, "B": { "y": 2 } } })
    );
    assert!(
        pgex::Document::parse("A\nx:1;\nA_END\n")
            .unwrap()
            .get_mut("A/0")
            .unwrap()
            .rename("x")
            .is_err()
    );
}

#[test]
fn reports_spans_in_parsed_text() {
    let text = "\u{feff}A\r\nx:1; y:2;\r\nA_END";
    let mut level = pgex::Document::parse(text).unwrap();
    level.set("A/0/x", &100).unwrap();
    let find_text = |path| level.get(path).unwrap().span().map(|span| &text[span]);
    assert_eq!(["A", "A/0/y", "A/0/x"].map(find_text), [Some(&text[3..]), Some("y:2;"), None]);
}

#[test]
fn edits_comments() {
    let set_comment =
        |text, comment| edit_text::<Lax>(text, |d| d.get_mut("a").unwrap().set_comment(comment));
    assert_eq!(set_comment("a\r\n  b\r\n", Some("c")), "a # c\r\n  b\r\n");
    assert_eq!(set_comment("a \"x # y\"\t#old\n", Some("[list]")), "a \"x # y\"\t# [list]\n");
    assert_eq!(set_comment("a \\\n  x # row\n", Some("c")), "a \\ # c\n  x # row\n");
    assert_eq!(set_comment("a 1 # c\n", None), "a 1\n");

    let mut document = lax::Document::parse("a 12\"\nb \"#\"\n#[list]\nc x\n").unwrap();
    assert!(document.get_mut("a").unwrap().set_comment(Some("c")).is_err());
    assert!(document.get_mut("b").unwrap().set_comment(Some("c\nd 1")).is_err());
    assert_eq!(document.get("b").unwrap().comment(), None);
    document.get_mut("c").unwrap().set_comments_above("one\ntwo").unwrap();
    assert_eq!(Vec::from_iter(document.get("c").unwrap().comments_above()), ["one", "two"]);
    assert_eq!(document.read_at::<Value>("c").unwrap(), value!(["x"]));
}
