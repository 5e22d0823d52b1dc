//! Unchanged text is printed byte for byte.

use std::hint::black_box;

use proptest::prelude::*;
use serde::de::IgnoredAny;
use triform::{Value, lax, pgex};

use crate::{in_each_text_format, read_corpus_files, support};

trait Traverse {
    /// Accesses every name and value.
    fn visit_nodes(&self);
}

impl Traverse for lax::Attribute {
    fn visit_nodes(&self) {
        black_box((self.name(), self.value()));
        self.children().for_each(Self::visit_nodes);
    }
}

impl Traverse for pgex::Node {
    fn visit_nodes(&self) {
        black_box((self.name(), self.value(), self.fields().count()));
        if self.kind() == pgex::Kind::Record {
            black_box(self.read_at::<Option<IgnoredAny>>("ID").unwrap());
        } else {
            self.children().for_each(Self::visit_nodes);
        }
    }
}

in_each_text_format! {
    /// Makes every node print from its parts.
    fn mark_as_edited(node: &mut Node) {
        node.children_mut().for_each(mark_as_edited);
    }

    fn assert_lossless(name: &str, text: &str) {
        let mut document = format::Document::parse(text).unwrap();
        assert!(document.to_string() == text, "{name:?} after parsing");
        // Large levels would take minutes in a debug build. `lists` updates them by a partial type.
        if text.len() < 170_000 && let Ok(value) = document.read::<Value>() {
            document.update(&value).unwrap();
            assert!(document.to_string() == text, "{name:?} after an update");
        }
        mark_as_edited(&mut document);
        assert!(document.to_string() == text, "{name:?} after mutable access");
    }

    fn read_format_files() -> Vec<(String, String)> {
        read_corpus_files(module_path!().rsplit('_').next().unwrap())
    }

    #[test_with::env(TRIFORM_CORPUS)]
    #[test]
    fn prints_real_files_unchanged() {
        read_format_files().iter().for_each(|(name, text)| assert_lossless(name, text));
    }

    #[test_with::env(TRIFORM_CORPUS)]
    #[test]
    fn limits_memory_of_traversed_document() {
        for (name, text) in read_format_files() {
            let parse = || format::Document::parse(&text).unwrap();
            let peak = allocation_counter::measure(|| parse().visit_nodes()).bytes_max as usize;
            assert!(peak <= 4 * text.len() + 1024, "{name}: {peak} for {}", text.len());
        }
    }

    proptest! {
        #![proptest_config(support::create_seeded_config(2000))]

        #[test]
        fn prints_generated_text_unchanged(text in generate_text()) {
            let skipped = format::from_str::<IgnoredAny>(&text);
            assert_eq!(format::Document::parse(&text).is_ok(), skipped.is_ok());
            if skipped.is_ok() {
                assert_lossless(&text, &text);
            }
        }
    }
}

#[test]
fn applies_depth_and_size_limits() {
    let (attributes, sections) = ("a\n b\n  c\n   d\n", "a\nb\nc\nd\nd_END\nc_END\nb_END\na_END\n");
    let errors = [
        lax::Options::new().max_depth(2).parse_document(attributes).unwrap_err(),
        pgex::Options::new().max_depth(2).parse_document(sections).unwrap_err(),
        lax::Options::new().max_bytes(9).parse_document(attributes).unwrap_err(),
        pgex::Options::new().max_bytes(9).parse_document(sections).unwrap_err(),
    ];
    for (error, limit) in errors.iter().zip(["max_depth", "max_depth", "max_bytes", "max_bytes"]) {
        assert!(error.to_string().contains(limit), "{error}");
    }
    assert!(lax::Document::parse(attributes).is_ok() && pgex::Document::parse(sections).is_ok());
}

#[test]
fn reports_line_of_corrupt_input() {
    let levels: [&[u8]; 4] = [
        b"A\nx:1;\nx:1;y;\nA_END\n",
        b"A\nx:1;\nx:1y:2;\nA_END\n",
        b"A\nA_END\nB\nx:1;\n",
        b"A\nx:1;\nx:\"\xe9\";\nA_END\n",
    ];
    for level in levels {
        assert_eq!(pgex::Document::from_slice(level).unwrap_err().line(), 3);
    }
    for book in ["a\nb\nc < END\n", "a\nb\n<<<<<<< HEAD\nc\n"] {
        assert_eq!(lax::Document::parse(book).unwrap_err().line(), 3);
    }
}

#[test]
fn keeps_inclusion_as_line() {
    let mut document = lax::Document::parse("text <<< missing.txt\nsize 1\n").unwrap();
    document.set("size", &2).unwrap();
    assert_eq!(document.to_string(), "text <<< missing.txt\nsize 2\n");
}

#[test]
fn handles_deep_tree_without_recursion() {
    let mut document = lax::Options::new().max_depth(usize::MAX).parse_document("").unwrap();
    let mut node: &mut lax::Attribute = &mut document;
    for _ in 0..100_000 {
        node = node.push(lax::Attribute::new("a", None)).unwrap();
    }
    assert!(*document.clone() == *document);
}
