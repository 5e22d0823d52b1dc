//! Generated values other than levels.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::levels::{generate_sentence, generate_word};

macro_rules! types {
    ($($item:item)*) => {$(#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)] $item)*};
}

types! {
    pub struct Items<T> { pub items: T }

    pub struct Node { name: String, kind: String, visible: bool, transform: Transform, effects: Effects }
    pub struct Transform { position: [f64; 2], rotation: f64, scale: [f64; 2] }
    pub struct Effects { opacity: f64, tint: [f64; 4] }

    pub struct Layout { saveas: String, page: Vec<Page> }
    pub struct Page { label: String, width: f64, height: f64, layer: Vec<Layer> }
    pub struct Layer { id: String, visible: bool, prints: bool, object: Vec<Object> }
    pub struct Object { id: String, filename: String, matrix: [f64; 6], minx: u32, maxx: u32, miny: u32, maxy: u32 }

    pub struct Settings { name: String, volume: u8, scale: f32, muted: bool, window: Window }
    pub struct Window { title: String, width: u32, height: u32 }

    pub enum Command { Stop, Wait(u32), Say(String), Move { x: i32, y: i32 } }
    #[serde(tag = "type")]
    pub enum Tagged { Wait { frames: u32 }, Move { x: i32, y: i32 } }
    #[serde(tag = "type")]
    pub enum Event { Toggle { name: String, on: bool }, Move { x: i32, y: i32, relative: bool } }
    pub struct Flattened<T> { id: u32, #[serde(flatten)] inner: T }
    pub struct Switch { name: String, on: bool, level: u8 }
}

pub fn generate_items<T>(count: usize, mut item: impl FnMut(&mut Rng) -> T) -> Items<Vec<T>> {
    let mut rng = Rng::with_seed(2);
    Items { items: (0..count).map(|_| item(&mut rng)).collect() }
}

/// Half have at most two decimals, like typed values, and half have seven, like dragged ones.
pub fn generate_float(rng: &mut Rng) -> f64 {
    let digits = if rng.bool() { 4.0 } else { 1e7 };
    (rng.f64() * 100.0 * digits).round() / digits
}

pub fn generate_node(rng: &mut Rng) -> Node {
    Node {
        name: generate_word(rng),
        kind: "sprite".into(),
        visible: rng.bool(),
        transform: Transform {
            position: [(); 2].map(|()| generate_float(rng)),
            rotation: generate_float(rng),
            scale: [1.0; 2],
        },
        effects: Effects {
            opacity: generate_float(rng),
            tint: [(); 4].map(|()| generate_float(rng)),
        },
    }
}

pub fn generate_layout(pages: usize) -> Layout {
    let object = |rng: &mut Rng| Object {
        id: generate_word(rng),
        filename: format!("images/{}.png", generate_word(rng)),
        matrix: [
            generate_float(rng),
            0.0,
            0.0,
            generate_float(rng),
            generate_float(rng),
            generate_float(rng),
        ],
        minx: 0,
        maxx: rng.u32(..4000),
        miny: 0,
        maxy: rng.u32(..4000),
    };
    let page = |rng: &mut Rng| {
        let object = (0..rng.usize(2..6)).map(|_| object(rng)).collect();
        let layer =
            vec![Layer { id: generate_word(rng), visible: true, prints: rng.bool(), object }];
        Page { label: generate_sentence(rng, 2), width: 8.5, height: 11.0, layer }
    };
    Layout { saveas: "My book.laidout".into(), page: generate_items(pages, page).items }
}

pub fn generate_window(rng: &mut Rng) -> Window {
    Window { title: generate_word(rng), width: rng.u32(2..4000), height: rng.u32(2..4000) }
}

pub fn generate_settings(rng: &mut Rng) -> Settings {
    Settings {
        name: generate_word(rng),
        volume: 80,
        scale: 1.5,
        muted: false,
        window: generate_window(rng),
    }
}

pub fn generate_command(rng: &mut Rng) -> Command {
    match rng.u8(..4) {
        0 => Command::Stop,
        1 => Command::Wait(rng.u32(..600)),
        2 => Command::Say(generate_sentence(rng, 3)),
        _ => Command::Move { x: rng.i32(-999..999), y: rng.i32(-999..999) },
    }
}

pub fn generate_dialogue(rng: &mut Rng) -> Command {
    match generate_command(rng) {
        Command::Say(_) => Command::Say(generate_escaped(rng)),
        command => command,
    }
}

pub fn generate_event(rng: &mut Rng) -> Event {
    match generate_command(rng) {
        Command::Move { x, y } => Event::Move { x, y, relative: rng.bool() },
        _ => Event::Toggle { name: generate_word(rng), on: rng.bool() },
    }
}

pub fn generate_tagged(rng: &mut Rng) -> Tagged {
    match generate_command(rng) {
        Command::Move { x, y } => Tagged::Move { x, y },
        _ => Tagged::Wait { frames: rng.u32(..600) },
    }
}

pub fn generate_flattened<T>(inner: fn(&mut Rng) -> T) -> impl FnMut(&mut Rng) -> Flattened<T> {
    move |rng| Flattened { id: rng.u32(..9999), inner: inner(rng) }
}

pub fn generate_switch(rng: &mut Rng) -> Switch {
    Switch { name: generate_word(rng), on: rng.bool(), level: rng.u8(..3) }
}

pub fn generate_escaped(rng: &mut Rng) -> String {
    format!(
        "{}: \"{}\"\n{}, {}\\{}",
        generate_word(rng),
        generate_sentence(rng, 3),
        generate_sentence(rng, 4),
        generate_word(rng),
        generate_word(rng)
    )
}

pub fn generate_map(count: usize) -> Items<BTreeMap<String, u32>> {
    Items {
        items: generate_items(count, |rng| (generate_word(rng), rng.u32(..99_999)))
            .items
            .into_iter()
            .collect(),
    }
}
