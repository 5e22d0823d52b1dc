//! Extracts the messages of a Moondust episode, and writes their translations back.
//!
//! ```sh
//! cargo run --example translate -- EPISODE > messages.json
//! cargo run --example translate -- EPISODE messages.json
//! ```
//!
//! The first prints each level's messages, each mapped to itself. Once the right-hand sides are
//! translated, the second changes those messages in the levels, and no other byte.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use triform::pgex::Document;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The sections that have messages, and the marker of the message in each.
const MESSAGES: [(&str, &str); 3] = [("NPC", "MG"), ("DOORS", "SM"), ("EVENTS_CLASSIC", "MG")];

/// For each level's path in the episode, the translation of each message.
type Catalog = BTreeMap<PathBuf, BTreeMap<String, String>>;

fn extract_messages(episode: &Path) -> Result<Catalog> {
    let mut catalog = Catalog::new();
    for (name, level) in parse_levels(episode)? {
        for (section, marker) in MESSAGES {
            for record in level.records(section) {
                let message: Option<String> = record.read_at(marker)?;
                if let Some(message) = message.filter(|message| !message.is_empty()) {
                    catalog.entry(name.clone()).or_default().insert(message.clone(), message);
                }
            }
        }
    }
    Ok(catalog)
}

fn apply_translations(episode: &Path, catalog: &Catalog) -> Result<()> {
    for (name, mut level) in parse_levels(episode)? {
        let Some(translations) = catalog.get(&name) else { continue };
        for (section, marker) in MESSAGES {
            for field in level.records_mut(section).filter_map(|record| record.get_mut(marker)) {
                if let Some(translation) = translations.get(&field.read::<String>()?) {
                    field.update(translation)?;
                }
            }
        }
        fs::write(episode.join(name), level.to_string())?;
    }
    Ok(())
}

/// Parses all the levels first, so that a corrupt one stops the program before it writes any.
fn parse_levels(episode: &Path) -> Result<Vec<(PathBuf, Document)>> {
    let mut levels = Vec::new();
    for entry in walkdir::WalkDir::new(episode) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lvlx")) {
            let level = Document::from_slice(&fs::read(&path)?)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            levels.push((path.strip_prefix(episode)?.into(), level));
        }
    }
    Ok(levels)
}

fn main() -> ExitCode {
    let Err(error) = run_command() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn run_command() -> Result<()> {
    match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] {
        [episode] if episode.is_dir() => Ok(writeln!(
            stdout(),
            "{}",
            serde_json::to_string_pretty(&extract_messages(episode)?)?
        )?),
        [episode, catalog] if episode.is_dir() => {
            apply_translations(episode, &serde_json::from_slice(&fs::read(catalog)?)?)
        }
        _ => Err("usage: translate FOLDER [MESSAGES.json]".into()),
    }
}

#[test]
fn changes_only_messages() {
    let episode = tempfile::tempdir().unwrap();
    let path = episode.path().join("intro.lvlx");
    let level = "NPC\r\nID:94;MG:\"Hi\\, you\";FD:1;\r\nID:1;\r\nID:2;MG:\"\\Ok\";\r\nNPC_END";
    fs::write(&path, level).unwrap();

    let mut catalog = extract_messages(episode.path()).unwrap();
    let messages = catalog.get_mut(Path::new("intro.lvlx")).unwrap();
    assert_eq!(Vec::from_iter(messages.keys()), ["Hi, you", "Ok"]);
    messages.insert("Hi, you".into(), "Hola; tú".into());
    apply_translations(episode.path(), &catalog).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), level.replace("Hi\\, you", "Hola\\; tú"));
}
