//! Lists the pages of a Laidout document: `cargo run --example pages -- FILE.laidout`.
//!
//! The structs name only what they need. All other attributes are skipped.

use std::error::Error;
use std::io::{self, Write, stdout};
use std::process::ExitCode;

use serde::Deserialize;

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "$header", default)]
    header: String,
    #[serde(default)]
    page: Vec<Group>,
}

/// A page, a layer or an object. Each can contain others.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Group {
    /// What follows the name: `0` in `page 0`, and `0 ImageData` in `object 0 ImageData`.
    #[serde(rename = "$value")]
    label: String,
    id: String,
    layer: Vec<Group>,
    object: Vec<Group>,
    kids: Option<Box<Group>>,
}

impl Group {
    fn print_tree(&self, name: &str, indent: usize) -> io::Result<()> {
        writeln!(stdout(), "{:indent$}{}", "", [name, &self.label, &self.id].join(" ").trim_end())?;
        self.layer.iter().try_for_each(|layer| layer.print_tree("layer", indent + 2))?;
        let kids = self.kids.iter().flat_map(|kids| &kids.object);
        self.object
            .iter()
            .chain(kids)
            .try_for_each(|object| object.print_tree("object", indent + 2))
    }
}

fn main() -> ExitCode {
    let Err(error) = print_pages() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn print_pages() -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: pages FILE.laidout")?)?;
    let document: Document = triform::lax::from_slice(&bytes)?;

    writeln!(stdout(), "{}: {} pages", document.header, document.page.len())?;
    Ok(document.page.iter().try_for_each(|page| page.print_tree("page", 0))?)
}
