//! Lists the chunks and keys of a veadotube file: `cargo run --example scene -- FILE`.
//!
//! Without a file, it edits and lists a scene of one object.

use std::io::{Write, stdout};
use std::process::ExitCode;

use triform::veado::Container;

fn main() -> ExitCode {
    let Err(error) = print_chunks() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn print_chunks() -> triform::Result<()> {
    let file = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(path)?,
        None => fade_objects(b"VEADOTUBE\x07\0\0\0LOBJ\x0b\0\0\0\x01\x04name\x03hat\0")?,
    };
    for chunk in Container::parse(&file)?.chunks() {
        writeln!(stdout(), "{} {}, {} bytes", chunk.id(), chunk.kind(), chunk.payload().len())?;
        if chunk.has_properties() {
            for (key, value) in chunk.properties()?.iter() {
                writeln!(stdout(), "  {key} = {value:?}")?;
            }
        }
    }
    Ok(())
}

/// Returns the scene with every object half transparent.
fn fade_objects(file: &[u8]) -> triform::Result<Vec<u8>> {
    let mut scene = Container::parse(file)?;
    let objects = scene.chunks().filter(|chunk| chunk.kind() == "LOBJ");
    for id in objects.map(|chunk| chunk.id()).collect::<Vec<_>>() {
        let mut properties = scene.properties(id)?;
        properties.insert("effects/opacity", 0.5);
        scene.set_properties(id, &properties)?;
    }
    Ok(scene.to_bytes())
}
