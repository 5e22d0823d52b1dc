//! The choice of rows, for every benchmark.

/// Whether a row has all the words that were given after `cargo bench --`.
pub fn is_selected(row: &str) -> bool {
    std::env::args().skip(1).all(|word| word.starts_with("--") || row.contains(&word))
}
