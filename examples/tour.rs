//! Reads, changes and writes a small sample of each format: `cargo run --example tour`.

use serde::{Deserialize, Serialize};
use triform::lax::Flag;
use triform::{Result, lax, pgex, veado};

fn main() -> Result<()> {
    edit_level()?;
    edit_document()?;
    edit_properties()
}

/// PGE-X: a struct's fields are sections, and each line of a section is a record.
fn edit_level() -> Result<()> {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Level {
        head: Head,
        npc: Vec<Npc>,
    }
    #[derive(Serialize, Deserialize)]
    struct Head {
        #[serde(rename = "TL")]
        title: String,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Npc {
        id: u32,
        x: i32,
        y: i32,
    }

    let text = "HEAD\nTL:\"Green hill\";\nHEAD_END\nNPC\nID:1;X:64;Y:-32;\nNPC_END\n";
    let mut level: Level = pgex::from_str(text)?;
    level.head.title += ": the return";
    level.npc.push(Npc { id: 89, x: 128, y: -32 });
    print_comparison("pgex: a Moondust level", text, &pgex::to_string(&level)?);

    if let Err(error) = pgex::from_str::<Level>(&text.replace("64", "left")) {
        println!("and a mistake in it gives:\n    {error}\n");
    }
    Ok(())
}

/// Lax: a struct's fields are attributes, and a nested struct is indented.
fn edit_document() -> Result<()> {
    #[derive(Serialize, Deserialize)]
    struct Document {
        #[serde(rename = "$header")]
        header: String,
        paper: Paper,
    }
    #[derive(Serialize, Deserialize)]
    struct Paper {
        #[serde(rename = "$value")]
        name: String,
        size: (u32, u32),
        landscape: Flag,
    }

    let text = "#Laidout 0.097 Document\npaper A4\n  size 210 297\n";
    let mut document: Document = lax::from_str(text)?;
    let (width, height) = document.paper.size;
    document.paper.size = (height, width);
    document.paper.landscape = Flag(true);
    print_comparison("lax: a Laidout document", text, &lax::to_string(&document)?);
    Ok(())
}

/// veado: a nested struct's fields are keys such as `window/width`, in binary.
fn edit_properties() -> Result<()> {
    #[derive(Serialize, Deserialize)]
    struct Object<'a> {
        name: &'a str,
        window: Window,
    }
    #[derive(Serialize, Deserialize)]
    struct Window {
        width: u32,
        shown: bool,
    }

    let bytes = b"\x01\x04name\x03hat\x02\x01\x0cwindow/width\x01\x10\x02\x01\x05shown\x01\x00\x00";
    let mut object: Object = veado::from_bytes(bytes)?;
    object.name = "crown";
    object.window.shown = true;
    let [before, after] =
        [bytes, &veado::to_bytes(&object)?[..]].map(|bytes| bytes.escape_ascii().to_string());
    print_comparison("veado: a veadotube dictionary", &before, &after);
    Ok(())
}

fn print_comparison(title: &str, before: &str, after: &str) {
    for (heading, text) in [(title, before), ("becomes", after)] {
        println!("{heading}");
        text.lines().for_each(|line| println!("    {line}"));
    }
    println!();
}
