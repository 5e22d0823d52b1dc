//! A program written for serde_json, which runs on PGE-X or Lax by its `use` line alone:
//! `cargo run --example switch`.

// Or `use serde_json as format;`, or `use triform::pgex as format;`.
use triform::lax as format;

mod program;

fn main() -> format::Result<()> {
    let (saved, report) = program::run()?;
    println!("{saved}\n{report}");
    Ok(())
}
