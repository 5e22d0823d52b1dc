//! Prints a Moondust level with every block one tile to the right:
//! `cargo run --example shift -- FILE.lvlx > MOVED.lvlx`.
//!
//! It goes record by record, so each block keeps its other markers even where it moves to the position
//! of its neighbour.

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use triform::pgex::Document;

const TILE: i64 = 32;

#[derive(Serialize, Deserialize)]
struct Block {
    #[serde(rename = "X", default)]
    x: i64,
}

fn shift_blocks(level: &mut Document) -> triform::Result<()> {
    for record in level.records_mut("BLOCK") {
        let mut block: Block = record.read()?;
        block.x += TILE;
        record.update(&block)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = print_shifted_level() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn print_shifted_level() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: shift FILE.lvlx")?;
    let mut level = Document::from_slice(&std::fs::read(path)?)?;
    shift_blocks(&mut level)?;
    Ok(write!(stdout(), "{level}")?)
}

#[test]
fn keeps_markers_of_each_block() {
    let mut level = Document::parse("BLOCK\r\nID:1;X:0;\r\nID:2;X:32;IV:1;\r\nBLOCK_END").unwrap();
    shift_blocks(&mut level).unwrap();
    assert_eq!(level.to_string(), "BLOCK\r\nID:1;X:32;\r\nID:2;X:64;IV:1;\r\nBLOCK_END");
}
