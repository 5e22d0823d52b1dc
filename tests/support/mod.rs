//! Helpers for several test programs. Each includes them with `#[path = "../support/mod.rs"]`.
#![allow(dead_code, reason = "no test program uses all of it")]

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

/// A path in the directory of real files that `TRIFORM_CORPUS` names.
///
/// Put `#[test_with::env(TRIFORM_CORPUS)]` above the `#[test]`, so that it is reported as ignored
/// without that variable. `option_env!` makes cargo build the tests again when it changes.
pub fn get_corpus_path(path: &str) -> PathBuf {
    let Some(directory) = option_env!("TRIFORM_CORPUS") else {
        panic!("TRIFORM_CORPUS is not set")
    };
    let path = Path::new(directory).join(path);
    assert!(path.exists(), "TRIFORM_CORPUS is set, but {} is missing", path.display());
    path
}

/// Every file under a directory, in order.
pub fn list_files(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] })
        .collect()
}

/// Settings for a property test that gives the same result on each run. `PROPTEST_CASES` selects
/// a longer one.
pub fn create_seeded_config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Declares types that can be written, read and compared.
#[macro_export]
macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(serde::Serialize, serde::Deserialize, Clone, Debug, PartialEq)]
        $item
    )*};
}
