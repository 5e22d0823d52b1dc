//! Diff and three-way merge, through the library.

mod diff;
mod level;
mod merge;
mod properties;
#[path = "../support/mod.rs"]
mod support;

/// Returns the text of a section with one record for each item of `records`.
fn format_section<T: AsRef<str>>(name: &str, records: impl IntoIterator<Item = T>) -> String {
    let lines: String = records.into_iter().map(|line| format!("{}\n", line.as_ref())).collect();
    if lines.is_empty() { lines } else { format!("{name}\n{lines}{name}_END\n") }
}

/// Returns `row_count` rows of 10 equal blocks, whose first block is at `x`.
fn format_rows(row_count: i64, x: i64) -> Vec<String> {
    let format_block = |n| format!("ID:1;X:{};Y:{};W:32;H:32;", x + n % 10 * 32, n / 10 * 64);
    (0..10 * row_count).map(format_block).collect()
}
