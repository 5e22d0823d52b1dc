//! Text that uses no definition reads the same with the option as without it.

use proptest::prelude::*;
use triform::{Value, lax};

use crate::support::{create_seeded_config, get_corpus_path, list_files};

/// Reads with and without the pass, which the comment sets off although it includes nothing.
fn read_with_and_without_expansion(text: &str, tab_width: usize) -> [Result<String, String>; 2] {
    let (text, plain) = (format!("{text}\n#<<<"), lax::Options::new().tab_width(tab_width));
    [plain.clone(), plain.include_dir("no such directory")].map(|options| {
        let read = options.from_str::<Value>(&text);
        read.map(|value| value.to_string()).map_err(|error| error.message())
    })
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_corpus_identically_after_expansion() {
    let directory = get_corpus_path("lax");
    let paths = list_files(&directory)
        .into_iter()
        .filter(|path| !path.starts_with(directory.join("expected")));
    let texts: Vec<_> = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(texts.len() > 10);
    for text in texts {
        let [plain, expanded] = read_with_and_without_expansion(&text, 1);
        assert_eq!(plain.unwrap(), expanded.unwrap());
    }
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]

    #[test]
    fn reads_non_canonical_lines_identically_after_expansion(
        text in r##"([ \t]{0,3}(a|T|a\?|'b'|\.|\$item|#\[list\]|#\[words\]|#c|)( (1|1 2|x\\#|"q"|\\|\\|<<? T|#c))?\r?\n){0,10}"##,
        tab_width in 1..4usize,
    ) {
        let [plain, expanded] = read_with_and_without_expansion(&text, tab_width);
        prop_assert_eq!(plain.ok(), expanded.ok());
    }
}
