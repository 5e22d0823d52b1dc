//! Makes a Moondust level from code: a floor, a sign and a pipe.
//!
//! `cargo run --features moondust --example new_level > first.lvlx`

use triform::pgex;
use triform::pgex::moondust::{Block, Level, Npc, Point, Warp};

const TILE: i64 = 32;

fn main() -> triform::Result<()> {
    let mut level = Level::new();
    level.header.title = "First steps".into();

    let room = &level.sections[0];
    let (left, floor) = (room.left, room.bottom - TILE);
    let ground = Block { id: 1, y: floor, width: 32, height: 32, ..Default::default() };
    level.blocks.extend((0..25).map(|column| Block { x: left + column * TILE, ..ground.clone() }));

    level.npcs.push(Npc {
        id: 151,
        x: left + 6 * TILE,
        y: floor - TILE,
        message: "Press down at the far end; it leads out.".into(),
        friendly: true,
        ..Default::default()
    });
    level.warps.push(Warp {
        entrance: Some(Point { x: left + 22 * TILE, y: floor - TILE }),
        kind: 1,
        entrance_direction: 3,
        exits_level: true,
        ..Default::default()
    });

    pgex::to_writer(std::io::stdout(), &level)
}
