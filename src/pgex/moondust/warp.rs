//! Pipes and doors.

use serde::{Deserializer, Serialize, Serializer};

use super::encoding::{Encoding, N32, N64, Standard};
use super::macros::records;
use super::schema::{USES_EVENT, USES_LAYER};
use super::{DEFAULT_LAYER, Name, Schema};

records! {
    /// A pipe, a door or another way from one place to another.
    struct Warp {
        /// Where the player goes in. A way into the level has none.
        entrance: Option<Point> => IX as X, IY as Y;
        /// Where the player comes out. A way out of the level has none.
        exit: Option<Point> => OX as X, OY as Y;
        /// The entrance's length.
        entrance_length: u32 = 32 => IL;
        /// The exit's length.
        exit_length: u32 = 32 => OL;
        /// The entrance's height.
        entrance_height: u32 = 32 => IH;
        /// The exit's height.
        exit_height: u32 = 32 => OH;
        /// Its kind: 0 instant, 1 a pipe, 2 a door, 3 a portal.
        kind: u32 => DT(always) as N32;
        /// The way in: 1 up, 2 left, 3 down, 4 right.
        entrance_direction: u32 = 1 => ID(always) as N32;
        /// The way out: 1 down, 2 right, 3 up, 4 left.
        exit_direction: u32 = 1 => OD(always) as N32;
        /// The x on the world map to leave to, or -1.
        world_x: i64 = -1 => WX;
        /// The y on the world map to leave to, or -1.
        world_y: i64 = -1 => WY;
        /// The level to go to.
        level_file: String => LF [Role::LevelFile];
        /// The warp to enter that level by; 0 is its start point.
        level_warp: u64 => LI(if |warp| !warp.level_file.is_empty()) as N64;
        /// Whether it is only a way into the level.
        enters_level: bool => ET;
        /// Whether it is a way out of the level.
        exits_level: bool => EX;
        /// How many stars are needed to pass.
        stars_needed: u32 => SL as N32;
        /// The message for a player with fewer.
        stars_message: String => SM;
        /// Whether the count of stars is hidden.
        hide_stars: bool => SH;
        /// Whether mounts stay behind.
        no_mounts: bool => NV;
        /// Whether carried items pass.
        allow_items: bool => AI;
        /// Whether it needs a key.
        locked: bool => LC;
        /// Whether it needs a bomb.
        needs_bomb: bool => LB;
        /// Whether the screen between levels is skipped.
        skip_level_screen: bool => HS;
        /// Whether carried items pass to another level.
        allow_items_between_levels: bool => AL;
        /// Whether the player must be in a special state.
        needs_special_state: bool => SR;
        /// Whether the player must be standing.
        needs_standing: bool => STR;
        /// The transition: 0 none, 1 scroll, 2 fade, 3 circle, 4 and 5 flips.
        transition: i32 => TE;
        /// Whether the exit shoots the player out.
        cannon: bool => PT;
        /// The speed of that shot.
        cannon_speed: f64 = 10.0 => PS(if |warp| warp.cannon);
        /// Its layer.
        layer: Name = DEFAULT_LAYER => LR [USES_LAYER];
        /// The event when it is entered.
        on_enter: String => EE [USES_EVENT];
        /// The event when it is left.
        on_exit: String => EEX [USES_EVENT];
        /// Whether it also works from exit to entrance.
        two_way: bool => TW;
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }
}

/// One end of a [`Warp`].
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct Point {
    /// The left edge.
    pub x: i64,
    /// The top edge.
    pub y: i64,
}

macro_rules! coordinates {
    ($($encoding:ident: $field:ident),*) => {$(
        /// One coordinate of an end. If only one is present, the other is 0.
        struct $encoding;

        impl Encoding<Option<Point>> for $encoding {
            const SCHEMA: Schema = <Standard as Encoding<i64>>::SCHEMA;

            fn deserialize_into<'de, D: Deserializer<'de>>(end: &mut Option<Point>, from: D) -> Result<(), D::Error> {
                Standard::deserialize_into(&mut end.get_or_insert_default().$field, from)
            }

            fn serialize<S: Serializer>(end: &Option<Point>, to: S) -> Result<S::Ok, S::Error> {
                end.map(|point| point.$field).serialize(to)
            }

            fn to_scalar(end: &Option<Point>) -> crate::Value {
                end.unwrap_or_default().$field.into()
            }
        }
    )*};
}

coordinates!(X: x, Y: y);
