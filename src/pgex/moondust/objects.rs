//! What is placed in a level.

use super::encoding::{N32, N64};
use super::macros::records;
use super::schema::{Namespace, USES_EVENT, USES_LAYER};
use super::{DEFAULT_LAYER, Name};

records! {
    /// A block.
    struct Block {
        /// Its kind.
        id: u64 => ID(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The width.
        width: u64 => W(always) as N64;
        /// The height.
        height: u64 => H(always) as N64;
        /// Whether it is scaled automatically.
        auto_scale: bool => AS;
        /// The name of its graphics, from 38A.
        graphics_name: String => GXN;
        /// The texture's x offset.
        graphics_x: i64 => GXX;
        /// The texture's y offset.
        graphics_y: i64 => GXY;
        /// What it holds: a kind of NPC or, if negative, a number of coins.
        contents: i64 => CN;
        /// The special value of what it holds.
        contents_special: i64 => CS;
        /// Whether it is invisible until hit.
        invisible: bool => IV;
        /// Whether it is slippery.
        slippery: bool => SL;
        /// How it moves.
        motion: u32 => MA;
        /// A value whose meaning depends on the kind.
        special: i64 => S1;
        /// A second such value.
        special2: i64 => S2;
        /// Its layer.
        layer: Name = DEFAULT_LAYER => LR [USES_LAYER];
        /// The event when it is destroyed.
        on_destroy: String => ED [USES_EVENT];
        /// The event when it is hit.
        on_hit: String => EH [USES_EVENT];
        /// The event when its layer becomes empty.
        on_layer_empty: String => EE [USES_EVENT];
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// A background object.
    struct Bgo {
        /// Its kind.
        id: u64 => ID(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The texture's x offset.
        graphics_x: i64 => GXX;
        /// The texture's y offset.
        graphics_y: i64 => GXY;
        /// Its depth within its band.
        z_offset: f64 => ZO;
        /// Its band of depth, from -2 (far back) to 2 (far front).
        z_band: i32 => ZP;
        /// Its sorting priority when exported to SMBX 1.3, or -1.
        sort_priority: i64 = -1 => SP;
        /// Its layer.
        layer: Name = DEFAULT_LAYER => LR [USES_LAYER];
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// An enemy, an item or another character.
    struct Npc {
        /// Its kind.
        id: u64 => ID(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The name of its graphics, from 38A.
        graphics_name: String => GXN;
        /// The texture's x offset.
        graphics_x: i64 => GXX;
        /// The texture's y offset.
        graphics_y: i64 => GXY;
        /// A width in place of its kind's, or -1.
        width: i64 = -1 => OW;
        /// A height in place of its kind's, or -1.
        height: i64 = -1 => OH;
        /// Whether its graphics are scaled to that size.
        scale_graphics: bool => GAS;
        /// How it flies, from 38A: 0 not, 1 jumps, 2 and 3 hover, 4 chases, 5 forward, up to 8.
        wings: i64 => WGT;
        /// The look of its wings: 0 wings, 1 a propeller, 2 hidden.
        wings_style: i64 => WGS;
        /// The way that it faces: -1 left, 0 random, 1 right.
        direction: i32 = -1 => D(always);
        /// The kind of NPC that it holds.
        contents: i64 => CN;
        /// A value whose meaning depends on the kind.
        special: i64 => S1;
        /// A second such value.
        special2: i64 => S2;
        /// Whether it is a generator of its kind.
        generator: bool => GE;
        /// How the generated ones come: 0 appear, 1 warp, 2 shoot, 3 and 4 custom.
        generator_effect: i32 = 1 => GT(if |npc| npc.generator);
        /// Which way they go: 0 custom, 1 up, 2 left, 3 down, 4 right, 9 to 12 diagonal.
        generator_direction: i32 = 1 => GD(if |npc| npc.generator);
        /// The time between them, in tenths of a second.
        generator_period: u32 = 20 => GM(if |npc| npc.generator) as N32;
        /// The custom direction, in degrees.
        generator_angle: f64 => GA(if |npc| npc.has_custom_generator());
        /// How many go at once in a custom direction.
        generator_branches: u32 = 1 => GB(if |npc| npc.has_custom_generator()) as N32;
        /// The angle that they spread over, in degrees.
        generator_spread: f64 = 360.0 => GR(if |npc| npc.has_custom_generator());
        /// Their speed at the start.
        generator_speed: f64 = 10.0 => GS(if |npc| npc.has_custom_generator());
        /// What it says.
        message: String => MG;
        /// Whether it is harmless.
        friendly: bool => FD;
        /// Whether it stands still.
        stationary: bool => NM;
        /// Whether it is a boss.
        boss: bool => BS;
        /// Its layer.
        layer: Name = DEFAULT_LAYER => LR [USES_LAYER];
        /// A layer that follows it.
        attached_layer: String => LA [USES_LAYER];
        /// The variable that receives its identity.
        id_variable: String => SV;
        /// The event when it is activated.
        on_activate: String => EA [USES_EVENT];
        /// The event when it dies.
        on_death: String => ED [USES_EVENT];
        /// The event when it is talked to.
        on_talk: String => ET [USES_EVENT];
        /// The event when its layer becomes empty.
        on_layer_empty: String => EE [USES_EVENT];
        /// The event when it is grabbed.
        on_grab: String => EG [USES_EVENT];
        /// The event when it is touched.
        on_touch: String => EO [USES_EVENT];
        /// The event on every frame.
        on_frame: String => EF [USES_EVENT];
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// A rectangle of water, quicksand or other physics, or one that triggers something.
    struct Zone {
        /// Its kind: 0 water, 1 quicksand, 2 a custom liquid, 3 gravity, and more up to 16.
        kind: u32 => ET(always) as N32;
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The width.
        width: u64 => W(always) as N64;
        /// The height.
        height: u64 => H(always) as N64;
        /// A custom liquid's friction.
        friction: f64 = 0.5 => FR(if |zone| zone.kind == 2);
        /// The direction of its current in degrees, or -1.
        current_direction: f64 = -1.0 => AD;
        /// The current's acceleration.
        acceleration: f64 => AC;
        /// The current's top speed.
        max_speed: f64 => MV;
        /// Its layer.
        layer: Name = DEFAULT_LAYER => LR [USES_LAYER];
        /// The event or script when it is touched.
        on_touch: String => EO [Role::Uses(&[Namespace::Event, Namespace::Script])];
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }
}

impl Npc {
    fn has_custom_generator(&self) -> bool {
        self.generator && self.generator_direction == 0
    }
}
