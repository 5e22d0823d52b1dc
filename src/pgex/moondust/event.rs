//! A level's events, and the records inside them.

use super::Schema;
use super::encoding::{
    AtMost, ClassicSingle, Encoding, Integral, N32, N64, Nested, Single, Standard,
};
use super::macros::records;
use super::packed::{Backgrounds, Edges, Legacy, Music, Pack, Packed};
use super::schema::{LEVEL_MUSIC, Namespace, USES_EVENT, USES_LAYER};

records! {
    /// What happens when an object, a script or another event calls for it.
    struct Event {
        /// Its name.
        name: String => ET(always) [Role::Defines(Namespace::Event)];
        /// A message to show.
        message: String => MG;
        /// A sound to play.
        sound: u64 => SD as N64;
        /// How to end the game, or 0.
        end_game: u64 => EG as N64;
        /// The layers to hide.
        hide_layers: Vec<String> => LH [USES_LAYER];
        /// The layers to show.
        show_layers: Vec<String> => LS [USES_LAYER];
        /// The layers to toggle.
        toggle_layers: Vec<String> => LT [USES_LAYER];
        /// Changes to sections. The first three markers are legacy forms, and are saved as the last.
        section_changes: Vec<SectionChange> =>
            SM(Legacy) as Legacy<Music>, SB(Legacy) as Legacy<Backgrounds>,
            SS(Legacy) as Legacy<Edges>, SSS as Nested;
        /// The event to trigger next.
        next_event: String => TE [USES_EVENT];
        /// The delay before it, in tenths of a second.
        next_event_delay: u64 => TD as N64;
        /// A script to run.
        script: String => TSCR;
        /// An engine function to call.
        api_call: u32 => TAPI as N32;
        /// Whether layers change without smoke.
        no_smoke: bool => DS;
        /// When it starts: 0 if called, 1 with the level, 3 on its condition, 4 if called and on it.
        autostart: u32 => AU as N32;
        /// That condition.
        condition: String => AUC;
        /// The controls that it holds down.
        controls: Controls => PC as Packed;
        /// One layer to move.
        move_layer: String => ML [USES_LAYER];
        /// That layer's speed in x.
        move_speed_x: f64 => MX(if |event| !event.move_layer.is_empty());
        /// That layer's speed in y.
        move_speed_y: f64 => MY(if |event| !event.move_layer.is_empty());
        /// Any number of layers to move.
        layer_moves: Vec<LayerMove> => MLA as Nested;
        /// The NPCs to spawn.
        npc_spawns: Vec<NpcSpawn> => SNPC as Nested;
        /// The effects to spawn.
        effect_spawns: Vec<EffectSpawn> => SEF as Nested;
        /// The section to scroll.
        scroll_section: i64 => AS(always);
        /// Its speed in x.
        scroll_speed_x: f64 => AX(always);
        /// Its speed in y.
        scroll_speed_y: f64 => AY(always);
        /// The variables to set.
        variable_updates: Vec<VariableUpdate> => UV as Nested;
        /// Whether it starts the timer.
        timer: bool => TMR;
        /// The timer's count.
        timer_count: u64 => TMC(if |event| event.timer) as N64;
        /// The length of one tick.
        timer_interval: f64 = 1000.0 => TMI(if |event| event.timer);
        /// The way that it counts: 0 down, 1 up.
        timer_direction: u32 => TMD(if |event| event.timer) as N32;
        /// Whether it is shown.
        timer_visible: bool => TMV(if |event| event.timer);
    }

    /// What an event does to one section.
    struct SectionChange {
        /// The section's number, from 0 to 1000.
        section: u32 => ID(Required) as AtMost<1000>;
        /// The new left edge; -1 leaves all four edges alone, and -2 restores them.
        left: i64 = -1 => SL;
        /// The new top edge.
        top: i64 => ST;
        /// The new bottom edge.
        bottom: i64 => SB;
        /// The new right edge.
        right: i64 => SR;
        /// A formula for x.
        x_formula: String => SXX;
        /// A formula for y.
        y_formula: String => SYX;
        /// A formula for the width.
        width_formula: String => SWX;
        /// A formula for the height.
        height_formula: String => SHX;
        /// The new built-in music; -1 leaves it alone, and -2 restores it.
        music: i64 = -1 => MI [LEVEL_MUSIC];
        /// The new music file.
        music_file: String => MF [Role::MusicFile];
        /// An index into the header's `music_files`, or -1.
        music_file_index: i32 = -1 => ME;
        /// The new background; -1 leaves it alone, and -2 restores it.
        background: i64 = -1 => BG;
        /// Whether the section starts to scroll.
        scroll: bool => AS;
        /// How it scrolls: 0 steadily, 1 along the path.
        scroll_style: u32 => AST as N32;
        /// That path.
        scroll_path: Vec<ScrollPoint> => ASP as Packed;
        /// The steady speed in x.
        scroll_speed_x: f64 => AX as Single;
        /// The steady speed in y.
        scroll_speed_y: f64 => AY as Single;
        /// A formula for the speed in x.
        scroll_speed_x_formula: String => AXX;
        /// A formula for the speed in y.
        scroll_speed_y_formula: String => AYX;
    }

    /// A layer that an event moves.
    struct LayerMove {
        /// The layer.
        layer: String => LN(always) [USES_LAYER];
        /// The speed or position in x.
        x: f64 => SX;
        /// A formula for it.
        x_formula: String => SXX;
        /// The speed or position in y.
        y: f64 => SY;
        /// A formula for it.
        y_formula: String => SYX;
        /// What those are: 0 a speed, 1 a position.
        mode: u32 => MW as N32;
    }

    /// An NPC that an event spawns.
    struct NpcSpawn {
        /// Its kind.
        id: u64 => ID(always) as N64;
        /// Its x. It must be integral.
        x: f64 => SX as Integral;
        /// A formula for it.
        x_formula: String => SXX;
        /// Its y. It must be integral.
        y: f64 => SY as Integral;
        /// A formula for it.
        y_formula: String => SYX;
        /// Its speed in x.
        speed_x: f64 => SSX as ClassicSingle;
        /// A formula for it.
        speed_x_formula: String => SSXX;
        /// Its speed in y.
        speed_y: f64 => SSY as ClassicSingle;
        /// A formula for it.
        speed_y_formula: String => SSYX;
        /// A value whose meaning depends on the kind.
        special: u64 => SSS as N64;
    }

    /// An effect that an event spawns.
    struct EffectSpawn {
        /// Its kind.
        id: u64 => ID(always) as N64;
        /// Its x. It must be integral.
        x: f64 => SX as Integral;
        /// A formula for it.
        x_formula: String => SXX;
        /// Its y. It must be integral.
        y: f64 => SY as Integral;
        /// A formula for it.
        y_formula: String => SYX;
        /// Its speed in x.
        speed_x: f64 => SSX;
        /// A formula for it.
        speed_x_formula: String => SSXX;
        /// Its speed in y.
        speed_y: f64 => SSY;
        /// A formula for it.
        speed_y_formula: String => SSYX;
        /// Its frame rate, or -1.
        frame_rate: i32 = -1 => FP(always);
        /// Its lifetime in ticks, or -1.
        lifetime: i32 = -1 => TTL(always);
        /// Whether it falls.
        gravity: bool => GT;
    }

    /// A variable that an event sets.
    struct VariableUpdate {
        /// The variable.
        name: String => N(always);
        /// A formula for its new value.
        formula: String => V(always);
    }
}

/// A point on the path that a section scrolls along.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct ScrollPoint {
    /// Its x.
    pub x: i64,
    /// Its y.
    pub y: i64,
    /// The way to it: 0 straight, 1 curving right, 2 curving left.
    pub curve: i64,
    /// The speed on that way.
    pub speed: i64,
}

macro_rules! controls {
    ($($(#[$doc:meta])* $bit:ident,)*) => {
        /// The controls that an event holds down.
        #[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
        pub struct Controls {
            $($(#[$doc])* pub $bit: bool,)*
            /// Any bits after these, which Moondust ignores.
            pub unknown: Vec<bool>,
        }

        impl Pack for Controls {
            type Item = bool;
            const SCHEMA: Schema = <Standard as Encoding<Vec<bool>>>::SCHEMA;

            fn pack(&self) -> Result<Vec<bool>, String> {
                Ok([&[$(self.$bit),*], &self.unknown[..]].concat())
            }

            fn unpack(bits: Vec<bool>) -> Result<Self, String> {
                let mut bits = bits.into_iter();
                Ok(Self { $($bit: bits.next().unwrap_or(false),)* unknown: bits.collect() })
            }
        }
    };
}

controls! {
    /// Up.
    up,
    /// Down.
    down,
    /// Left.
    left,
    /// Right.
    right,
    /// Run.
    run,
    /// Jump.
    jump,
    /// Drop the reserve item.
    drop,
    /// Start.
    start,
    /// The second run button.
    alt_run,
    /// The second jump button.
    alt_jump,
    /// Whether the holding is on.
    enabled,
    /// Whether the player's own input is locked.
    lock_input,
}
