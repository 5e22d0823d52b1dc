//! Prints a Lax file with its defaults, references and included files filled in:
//! `cargo run --example definitions -- FILE`.
//!
//! Without a file, it prints a small catalogue.

use std::path::PathBuf;

use triform::{Value, lax};

const CATALOGUE: &str = "
define book
  pages: pint 64
  width: real(14.8):[5,30]
  binding stapled

paper
  weight 90

book atlas
  pages 200
  binding sewn
  paper

book zine 2024-02-29
";

fn main() -> triform::Result<()> {
    let options = lax::Options::new().definitions(true);
    let entries: Value = match std::env::args_os().nth(1).map(PathBuf::from) {
        Some(path) => {
            let directory = path.parent().unwrap_or(&path);
            options.include_dir(directory).from_slice(&std::fs::read(&path)?)?
        }
        None => options.from_str(CATALOGUE)?,
    };
    print!("{}", lax::to_string(&entries)?);
    Ok(())
}
