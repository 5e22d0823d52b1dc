//! The `triform` command, run as a user runs it.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod git;
mod transcript;
mod writes;

use std::path::Path;

fn run_pages(pages: impl IntoIterator<Item = std::path::PathBuf>) {
    let blocks: usize = pages.into_iter().map(|page| transcript::run_page(&page)).sum();
    assert!(blocks > 0, "no console block was found");
}

#[test]
fn matches_transcripts_in_manual() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = support::list_files(&root.join("docs")).into_iter();
    let docs = docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    run_pages(docs.chain([root.join("README.md")]));
}

macro_rules! snapshots {
    ($($page:ident),*) => {$(
        #[test]
        fn $page() {
            let page = concat!("tests/command/snapshots/", stringify!($page), ".md");
            run_pages([Path::new(env!("CARGO_MANIFEST_DIR")).join(page)]);
        }
    )*};
}

snapshots!(bulk, calls, check, convert, diff, files, get, merge, repair, set, set_items, tree);
