//! Nothing here depends on the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::format::{self, Value, error::Category, json};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Game {
    player: String,
    best_time: Option<f32>,
    #[serde(flatten)]
    window: Window,
    items: Vec<Item>,
    friends: Vec<String>,
    stars: BTreeMap<u8, Vec<bool>>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Window {
    scale: u8,
    fullscreen: bool,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Item {
    Key { door: String },
    Potion { doses: u8, opened: bool },
}

/// Returns a saved game, and a report of what was read from it.
pub fn run() -> format::Result<(String, String)> {
    let game = Game {
        player: "007".into(),
        best_time: None,
        window: Window { scale: 1, fullscreen: true },
        items: vec![
            Item::Key { door: "tower: top".into() },
            Item::Potion { doses: 1, opened: true },
        ],
        friends: vec![],
        stars: BTreeMap::from([(1, vec![true, false]), (2, vec![true])]),
    };
    let saved = format::to_string_pretty(&game)?;
    assert_eq!(format::from_str::<Game>(&saved)?, game);
    assert_eq!(format::from_reader::<_, Game>(&format::to_vec(&game)?[..])?, game);

    let mut tree: Value = format::from_str(&saved)?;
    tree["friends"] = json!(["Ada"]);
    tree["items"][1]["doses"] = json!(3);
    let door = tree.pointer("/items/0/door").and_then(Value::as_str).map(String::from);
    let edited: Game = format::from_value(tree)?;

    let too_large = format::to_string(&json!({ "scale": 300, "fullscreen": true }))?;
    let error = format::from_str::<Window>(&too_large).unwrap_err();
    assert!(error.classify() == Category::Data && error.line() > 0);

    Ok((saved, format!("{door:?}\n{edited:?}")))
}
