//! Summarizes a Moondust level: `cargo run --example level -- FILE.lvlx`.
//!
//! The structs name only what they need. All other sections and markers are skipped.

use std::borrow::Cow;
use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use serde::Deserialize;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "UPPERCASE")]
struct Level<'a> {
    #[serde(borrow)]
    head: Head<'a>,
    block: Vec<Object<'a>>,
    bgo: Vec<Object<'a>>,
    npc: Vec<Object<'a>>,
}

#[derive(Deserialize, Default)]
struct Head<'a> {
    #[serde(rename = "TL", borrow, default)]
    title: Cow<'a, str>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "UPPERCASE")]
struct Object<'a> {
    id: u32,
    x: i64,
    y: i64,
    #[serde(rename = "MG", borrow)]
    message: Cow<'a, str>,
}

fn main() -> ExitCode {
    let Err(error) = print_summary() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn print_summary() -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: level FILE.lvlx")?)?;
    let Level { head, block, bgo, npc } = triform::pgex::from_slice(&bytes)?;

    writeln!(stdout(), "title: {:?}", head.title)?;
    writeln!(
        stdout(),
        "{} blocks, {} background objects, {} NPCs",
        block.len(),
        bgo.len(),
        npc.len()
    )?;
    for Object { id, x, y, message } in npc.iter().filter(|npc| !npc.message.is_empty()) {
        writeln!(stdout(), "NPC {id} at ({x}, {y}) says {message:?}")?;
    }
    Ok(())
}
