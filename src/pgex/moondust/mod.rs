//! [validation.md]: crate::validation
//!
#![doc = include_str!("../../../docs/moondust.md")]

mod decode;
mod diff;
mod editor;
mod encode;
mod encoding;
mod event;
mod float;
mod kind;
mod level;
mod macros;
mod meta;
mod objects;
mod packed;
mod record;
mod repair;
mod save;
mod schema;
mod unknown;
mod validate;
mod warp;
mod world;

pub use event::{
    Controls, EffectSpawn, Event, LayerMove, NpcSpawn, ScrollPoint, SectionChange, VariableUpdate,
};
pub use kind::{Kind, Shape, detect_legacy_format};
pub use level::{
    Array, CustomItem, Layer, Level, LevelHeader, Script, Section, StartPoint, Variable,
};
pub use meta::{Bookmark, Crash, Meta};
pub use objects::{Bgo, Block, Npc, Zone};
pub use save::{
    Character, LevelProgress, Player, Save, SaveHeader, SavedLayer, Star, UserData, Visibility,
};
pub use schema::Schema;
pub use unknown::Unknown;
pub use validate::Episode;
pub use warp::{Point, Warp};
pub use world::{Area, LevelEntrance, MusicBox, Tile, World, WorldHeader};

/// A name whose default is not empty. The default is borrowed, so it costs no allocation.
pub type Name = std::borrow::Cow<'static, str>;

/// The layer of everything that is put on no other.
pub const DEFAULT_LAYER: Name = Name::Borrowed("Default");
