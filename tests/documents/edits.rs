//! Iterating over and changing a document by name or path.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use triform::lax::{self, Attribute, Lax};
use triform::pgex::{self, Pgex};
use triform::{Result, value};

use crate::{edit_text, in_each_text_format, support};

#[test]
fn builds_book_from_cloned_page() {
    let page =
        |n: usize| format!("# front\r\npage {n}\r\n\tlayer 0\r\n\t\ttext \\\r\n\t\t\tHi\r\n");
    let header = "#Laidout 0.097 Document\r\n";
    let book = edit_text::<Lax>(&format!("{header}{}last", page(0)), |book| {
        let template = book.get("page").unwrap().clone();
        (1..100).try_for_each(|n| book.insert(n, template.clone())?.set("", &n))
    });
    assert_eq!(book, format!("{header}{}last", String::from_iter((0..100).map(page))));
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn clones_real_page_hundred_times() {
    let text = std::fs::read_to_string(support::get_corpus_path("lax/booklet.laidout")).unwrap();
    let mut book = lax::Document::parse(&text).unwrap();
    let template = book.get("page/0").unwrap().clone();
    for n in book.named("page").count()..100 {
        book.push(template.clone()).unwrap().set("", &n).unwrap();
    }
    assert!(book.to_string().starts_with(&text));
    let book = lax::Document::parse(&book.to_string()).unwrap();
    assert_eq!(book.named("page").count(), 100);
    assert_eq!(book.get("page/99").unwrap().value(), Some("99"));
    assert!(book.get("page/99").unwrap().children().eq(template.children()));
}

#[test]
fn formats_new_lines_like_siblings() {
    assert_eq!(
        edit_text::<Lax>("a\r\n\tb 1\r\n", |d| d.set("a/c/d", &2)),
        "a\r\n\tb 1\r\n\tc\r\n\t\td 2\r\n"
    );
    assert_eq!(edit_text::<Lax>("a\n    b 1", |d| d.set("a/c", "x")), "a\n    b 1\n    c x");
    assert_eq!(
        edit_text::<Pgex>("A\r\nx:1\r\nA_END", |d| d.set("A/y", &2).and(d.set("B/z", "s"))),
        "A\r\nx:1;y:2;\r\nA_END\r\nB\r\nz:\"s\";\r\nB_END"
    );
}

#[test]
fn moves_node_between_documents_with_comments() {
    let mut from = lax::Document::parse("a\n\t# why\n\tb 1 # one\n\t\tc\n\td\n").unwrap();
    let moved = from.remove("a/b").unwrap();
    assert_eq!(from.to_string(), "a\n\td\n");
    assert_eq!(
        edit_text::<Lax>("z\r\n", |d| d.push(moved).map(drop)),
        "z\r\n# why\r\nb 1 # one\r\n\tc\r\n"
    );
}

#[test]
fn selects_indexed_or_last_occurrence() {
    let book = lax::Document::parse("p 5\n  a/b 1\np 6\n  x 2\n").unwrap();
    let value = |path| book.get(path).and_then(Attribute::value);
    assert_eq!(
        ["p/0", "/p/1/x", "p", "p/0/a~1b", "p/2"].map(value),
        [Some("5"), Some("2"), Some("6"), Some("1"), None]
    );

    let level = pgex::Document::parse("N\nx:1;\nN_END\nO\nO_END\nN\nx:2;x:3;\nN_END\n").unwrap();
    let value = |path| level.read_at::<Option<u8>>(path).unwrap();
    assert_eq!(
        ["N/0/x", "N/1/x", "N/x", "N/2/x", "O/x"].map(value),
        [Some(1), Some(3), Some(3), None, None]
    );
    assert_eq!(
        level.read_at::<u8>("N/0/y").unwrap_err().to_string(),
        "there is nothing at `N/0/y`"
    );
}

#[test]
fn replaces_exactly_one_value() {
    let twice = "H\na:1;\nH_END\nH\nb:1;\nH_END\n";
    assert_eq!(edit_text::<Pgex>(twice, |d| d.set("H", &value!({ "c": 2 }))), "H\nc:2;\nH_END\n");
    assert_eq!(
        edit_text::<Pgex>("N\nx:1;\nx:2;\nN_END", |d| d.set("N/x", &[3])),
        "N\nx:1;\nx:[3];\nN_END"
    );
    assert_eq!(edit_text::<Pgex>("a:1;\nc\nc_END\nc\nc_END\n", |d| d.set("c", &2)), "a:1;c:2;\n");
    assert_eq!(edit_text::<Lax>("a 1\nb\na 2\n", |d| d.set("a", &vec!["x", "y"])), "a x\nb\na y\n");
}

#[test]
fn reads_field_with_carriage_return() {
    let level = pgex::Document::parse("a:\"x\ry\";\n").unwrap();
    assert_eq!(level.read_at::<String>("a").unwrap(), "x\ry");
}

#[test]
fn filters_sorts_and_inserts_records() {
    let level = edit_text::<Pgex>("N\nx:3;q:1;\nx:2;\nx:1;r:\"a\";\nN_END\n", |level| {
        let section = level.get_mut("N").unwrap();
        section.retain(|record| record.read_at::<u8>("x").unwrap() != 2);
        section.sort_by_key(|record| record.read_at::<u8>("x").unwrap());
        section.insert(1, pgex::Node::record(&value!({ "x": 9 }))?).map(drop)
    });
    assert_eq!(level, "N\nx:1;r:\"a\";\nx:9;\nx:3;q:1;\nN_END\n");
}

#[test]
fn locates_node_error_in_file() {
    let level = pgex::Document::parse("\u{feff}N\nx:1;\né:1;x:left;\nN_END\n").unwrap();
    let book = lax::Document::parse("p\n  x 1\np\n  # note\n  x left\n").unwrap();
    let errors = [level.read_at::<u8>("N/1/x"), book.read_at("p/1/x")].map(Result::unwrap_err);
    assert_eq!(errors.map(|error| (error.line(), error.column())), [(3, 7), (5, 5)]);
}

#[test]
fn keeps_document_after_failed_edit() {
    let text = "N\nx:1;\nN_END\n";
    let mut level = pgex::Document::parse(text).unwrap();
    assert!(level.set("N/3/x", &1).is_err());
    assert!(level.set_text("N/0/x", "1;y:2").is_err());
    assert!(level.set_text("N/0/y", "bare words").is_err());
    assert!(level.get_mut("N").unwrap().push(pgex::Node::section("M")).is_err());
    assert!(level.insert(2, pgex::Node::section("M")).is_err());
    assert_eq!(level.to_string(), text);
}

#[derive(Clone, Debug)]
enum Edit {
    Set(&'static str, &'static str),
    Remove(&'static str),
    /// Copies the node at a path among the children of another.
    Copy(&'static str, &'static str, Index),
    Reverse(&'static str),
}

fn generate_edit() -> impl Strategy<Value = Edit> {
    const PATHS: &[&str] = &["a", "b", "c", "a/0", "a/1", "a/a", "a/b", "b/a", "a/0/b", "a/0/a/c"];
    const TEXTS: &[&str] =
        &["", "1", "x # y", "a_END", "one\nE\n", "\"", "\\", "< E", "a:1;", " \r"];
    let parent = || prop_oneof![Just(""), select(PATHS)];
    prop_oneof![
        (select(PATHS), select(TEXTS)).prop_map(|(path, text)| Edit::Set(path, text)),
        select(PATHS).prop_map(Edit::Remove),
        (select(PATHS), parent(), any::<Index>())
            .prop_map(|(from, to, index)| Edit::Copy(from, to, index)),
        parent().prop_map(Edit::Reverse),
    ]
}

in_each_text_format! {
    fn apply_edit(root: &mut Node, edit: Edit) -> Option<()> {
        match edit {
            Edit::Set(path, text) => {
                root.set(path, text).ok()?;
                let node = root.get(path).unwrap();
                // A string cannot skip the children of a Lax block, so that is read as a map.
                let value = match node.read::<String>() {
                    Err(_) if node.children().len() > 0 => {
                        node.read::<triform::Value>().unwrap()["$value"].clone()
                    }
                    result => result.unwrap().into(),
                };
                assert_eq!(value, text, "{path} in {root:?}");
            }
            Edit::Remove(path) => _ = root.remove(path),
            Edit::Copy(from, to, index) => {
                let (node, parent) = (root.get(from)?.clone(), root.get_mut(to)?);
                parent.insert(index.index(parent.children().len() + 1), node).ok()?;
            }
            Edit::Reverse(path) => {
                let mut keys = (0..usize::MAX).rev();
                root.get_mut(path)?.sort_by_key(|_| keys.next());
            }
        }
        Some(())
    }

    proptest! {
        #![proptest_config(support::create_seeded_config(3000))]

        #[test]
        fn parses_edited_tree_to_equal_tree(
            text in generate_text(),
            edits in proptest::collection::vec(generate_edit(), 1..4),
        ) {
            let Ok(mut document) = format::Document::parse(&text) else { return Ok(()) };
            edits.into_iter().for_each(|edit| _ = apply_edit(&mut document, edit));
            let parsed = format::Document::parse(&document.to_string());
            assert!(parsed.as_ref().is_ok_and(|parsed| **parsed == *document), "{document:?}");
        }
    }
}

#[test]
fn reads_all_occurrences_as_list() {
    let text = "book\n  page 1\n  cover\n  # next\n  page 2\n  page 3\n";
    let mut book = lax::Document::parse(text).unwrap();
    assert_eq!(book.read_at::<Vec<u8>>("book/page").unwrap(), [1, 2, 3]);
    assert_eq!(book.read_at::<u8>("book/page").unwrap(), 3);
    assert_eq!(book.read_at::<Vec<u8>>("book/page/1").unwrap(), [2]);

    let deeper = lax::Document::parse("a\n      page 4\n").unwrap().get("a/page").cloned();
    book.get_mut("book").unwrap().push(deeper.unwrap()).unwrap();
    assert_eq!(book.read_at::<Vec<u8>>("book/page").unwrap(), [1, 2, 3, 4]);

    let notes = lax::Document::parse("note \\\n  one\nx\n  # two\nnote three\n").unwrap();
    assert_eq!(notes.read_at::<Vec<String>>("note").unwrap(), ["one", "three"]);

    let text = "NPC\nID:1;\nNPC_END\nBGO\nBGO_END\nNPC\nID:2;\nNPC_END\n";
    let level = pgex::Document::parse(text).unwrap();
    let npcs = level.read_at::<triform::Value>("NPC").unwrap();
    assert_eq!(npcs, triform::value!([{ "ID": 1 }, { "ID": 2 }]));
    assert_eq!(level.read_at::<u8>("NPC/ID").unwrap(), 2);

    #[derive(serde::Deserialize)]
    struct Head {
        a: u8,
        b: u8,
    }
    let level = pgex::Document::parse("H\na:1;b:1;\nH_END\nH\nb:2;\nH_END\n").unwrap();
    let Head { a, b } = level.read_at("H").unwrap();
    assert_eq!((a, b), (1, 2));
}

#[test]
fn locates_occurrence_error_in_file() {
    let text = "book\n  page 1\n  cover\n  # next\n  page two\n  page 3\n";
    let error = lax::Document::parse(text).unwrap().read_at::<Vec<u8>>("book/page").unwrap_err();
    assert_eq!((error.line(), error.column()), (5, 8));
    assert_eq!(Some(error.offset()), text.find("two"));
}

#[test]
fn replaces_placeholder_by_children() {
    for suffix in ["?", "?[]", "?{}"] {
        let text = format!("a{suffix} # why\nz 1\n");
        let expected = "a # why\n  b 2\nz 1\n";
        assert_eq!(edit_text::<Lax>(&text, |doc| doc.set("a/b", &2)), expected);
        assert_eq!(edit_text::<Lax>(&text, |doc| doc.set_text("a/b", "2")), expected);
        let child = Attribute::new("b", Some("2"));
        assert_eq!(
            edit_text::<Lax>(&text, |doc| doc.get_mut("a").unwrap().push(child).map(drop)),
            expected
        );

        let text = format!("a{suffix}\r\na{suffix}_END\r\n");
        let expected = "a\r\nb:2;\r\na_END\r\n";
        assert_eq!(edit_text::<Pgex>(&text, |doc| doc.set("a/b", &2)), expected);
        let child = pgex::Node::record(&value!({ "b": 2 })).unwrap();
        assert_eq!(
            edit_text::<Pgex>(&text, |doc| doc.get_mut("a").unwrap().push(child).map(drop)),
            expected
        );

        let text = format!("N\na{suffix}:;z:1;\nN_END\n");
        assert_eq!(
            edit_text::<Pgex>(&text, |doc| doc.set("N/0/a/b", &2)),
            "N\nz:1;\na\nb:2;\na_END\nN_END\n"
        );
    }
}
