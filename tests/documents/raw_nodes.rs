//! PGE-X nodes from names and values as they are written.

use triform::pgex::{Document, Node, value};

#[test]
fn keeps_escapes_and_suffixes_in_raw_names() {
    let mut record = Node::record(&value!({ "ID": 1 })).unwrap();
    record.push(Node::raw_field("a?", "").unwrap()).unwrap();
    record.push(Node::raw_text_section("b c", "two\nlines").unwrap()).unwrap();
    let mut document = Document::default();
    document.push(Node::raw_section("S?", [record]).unwrap()).unwrap();
    document.push(Node::raw_section("$root", []).unwrap()).unwrap();

    let expected = "S?\nID:1;a?:;\nb c\ntwo\nlines\nb c_END\nS?_END\n$root\n$root_END\n";
    assert_eq!(document.to_string(), expected);
    assert_eq!(Vec::from_iter(document.children().map(Node::raw_name)), ["S?", "$root"]);
}

#[test]
fn rejects_raw_text_that_would_be_syntax() {
    for name in [" a", "a:b", "a;", "a\nb"] {
        assert!(Node::raw_field(name, "1").is_err(), "{name:?}");
        assert!(Node::raw_section(name, []).is_err(), "{name:?}");
        assert!(Node::raw_text_section(name, "text").is_err(), "{name:?}");
    }
    for value in ["1;Y:2", "1\n", " 1", "a\\"] {
        assert!(Node::raw_field("X", value).is_err(), "{value:?}");
    }
    assert!(Node::raw_field("X?bool", "").is_err());
    for text in ["", "A_END", "X:1;"] {
        assert!(Node::raw_text_section("A", text).is_err(), "{text:?}");
    }
    assert!(Node::raw_section("", []).is_err());
    assert!(Node::raw_section("A", [Node::section("B")]).is_err());
}
