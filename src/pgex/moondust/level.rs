//! A level, and its sections that hold neither objects nor events.

use super::encoding::{AtMost, Merged, N32, N64};
use super::macros::records;
use super::packed::Packed;
use super::schema::{LEVEL_MUSIC, Namespace};
use super::{Bgo, Block, Bookmark, Crash, Event, Name, Npc, Warp, Zone};

/// The layers that the engine adds to every level, and whether each is hidden.
pub(super) const BUILT_IN_LAYERS: [(&str, bool); 3] =
    [("Default", false), ("Destroyed Blocks", true), ("Spawned NPCs", false)];

/// The events that the engine adds to every level.
pub(super) const BUILT_IN_EVENTS: [&str; 3] =
    ["Level - Start", "P Switch - Start", "P Switch - End"];

records! {
    /// A level: a `.lvlx` file. The default is empty, and [`Level::new`] is ready to build on.
    struct Level: Level(header) {
        /// The title, and settings of the whole level.
        header: LevelHeader => HEAD as Merged;
        /// The editor's saved views.
        bookmarks: Vec<Bookmark> => META_BOOKMARKS;
        /// Where the file came from, if it is a rescue copy.
        crash: Option<Crash> => META_SYS_CRASH as Merged;
        /// The rooms.
        sections: Vec<Section> => SECTION;
        /// Where the players start.
        start_points: Vec<StartPoint> => STARTPOINT;
        /// The blocks.
        blocks: Vec<Block> => BLOCK;
        /// The background objects.
        bgos: Vec<Bgo> => BGO;
        /// The enemies, items and other characters.
        npcs: Vec<Npc> => NPC;
        /// The water, quicksand and other zones.
        zones: Vec<Zone> => PHYSICS;
        /// The pipes and doors. Others refer to them by position, counting from 1.
        warps: Vec<Warp> => DOORS;
        /// The layers.
        layers: Vec<Layer> => LAYERS;
        /// The events.
        events: Vec<Event> => EVENTS_CLASSIC;
        /// The scripts' variables.
        variables: Vec<Variable> => VARIABLES;
        /// The scripts' arrays.
        arrays: Vec<Array> => ARRAYS;
        /// The scripts.
        scripts: Vec<Script> => SCRIPTS;
        /// Changes to kinds of object, from 38A.
        custom_items: Vec<CustomItem> => CUSTOM_ITEMS_38A;
    }

    /// The settings of a whole level.
    struct LevelHeader {
        /// The title.
        title: String => TL;
        /// How many stars the level holds. Saving does not count them again.
        stars: u32 => SZ as N32;
        /// The level to open after the player fails.
        level_on_failure: String => DL [Role::LevelFile];
        /// The warp to enter that level by; 0 is its start point.
        warp_on_failure: u32 => DE;
        /// Replacements for the players' names.
        player_names: Vec<String> => NO;
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
        /// The configuration pack, such as `SMBX2` or `TheXTech`.
        config_pack: String => CPID;
        /// The engine feature level that is needed.
        feature_level: u32 => EFL;
        /// The music files that a `music_file_index` refers to.
        music_files: Vec<String> => MUS;
    }

    /// A room of a level, with its own music and background.
    struct Section {
        /// Its number, from 0 to 1000.
        number: u32 => SC(always) as AtMost<1000>;
        /// The left edge.
        left: i64 => L(always) [Role::LowEdge(0)];
        /// The right edge.
        right: i64 => R(always) [Role::HighEdge(0)];
        /// The top edge.
        top: i64 => T(always) [Role::LowEdge(1)];
        /// The bottom edge.
        bottom: i64 => B(always) [Role::HighEdge(1)];
        /// The built-in music.
        music: u32 => MZ(always) [LEVEL_MUSIC];
        /// A music file.
        music_file: String => MF(always) [Role::MusicFile];
        /// An index into the header's `music_files`, or -1.
        music_file_index: i32 = -1 => ME;
        /// The built-in background.
        background: u32 => BG(always);
        /// The lighting: -1 unset, 0 off, else a size in pixels.
        lighting: i32 => LT;
        /// Whether leaving at one side enters at the other.
        wraps_horizontally: bool => CS;
        /// Whether leaving at the top or bottom enters at the other.
        wraps_vertically: bool => CSV;
        /// Whether walking off the screen ends the level.
        exits_off_screen: bool => OE;
        /// Whether the view cannot scroll left.
        no_scroll_left: bool => SR;
        /// Whether the view cannot scroll right.
        no_scroll_right: bool => SL;
        /// Whether the view cannot scroll up.
        no_scroll_up: bool => SD;
        /// Whether the view cannot scroll down.
        no_scroll_down: bool => SU;
        /// Whether all of it is under water.
        underwater: bool => UW;
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// Where a player starts.
    struct StartPoint {
        /// The player's number, from 1.
        player: u32 => ID(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The way that the player faces: -1 left, 1 right, 0 automatic.
        direction: i32 = 1 => D(always);
    }

    /// A group of objects that events show, hide and move.
    struct Layer {
        /// Its name.
        name: String => LR(always) [Role::Defines(Namespace::Layer)];
        /// Whether it starts hidden.
        hidden: bool => HD;
        /// Whether it is locked in the editor.
        locked: bool => LC;
    }

    /// A variable of the level's scripts.
    struct Variable {
        /// Its name.
        name: Name = "unknown".into() => N(Recommended);
        /// Its first value.
        value: String => V;
        /// Whether the whole episode shares it.
        global: bool => G;
    }

    /// An array of the level's scripts.
    struct Array {
        /// Its name.
        name: String => N(always);
    }

    /// A script that is stored in the level.
    struct Script {
        /// Its name.
        name: Name = "unknown".into() => N(Recommended) [Role::Defines(Namespace::Script)];
        /// Its language: 0 Lua, 1 Autocode, 2 TeaScript.
        language: i32 => L(always);
        /// Its text.
        source: String => S;
    }

    /// Changes to one kind of block, background object or effect, from 38A.
    struct CustomItem {
        /// What is changed: 0 a block, 1 a background object, 2 an effect.
        category: u32 => T(Leading) as AtMost<2>;
        /// The kind that is changed.
        id: u64 => ID(always) as N64;
        /// Each setting's key and value.
        settings: Vec<(u32, i64)> => D as Packed;
    }
}

impl Level {
    /// A level with one 800×600 section, a start point, and the standard layers and events.
    ///
    /// ```
    /// use triform::pgex::moondust::{Block, Level};
    ///
    /// let mut level = Level::new();
    /// let (x, y) = (level.sections[0].left, level.sections[0].bottom - 32);
    /// level.blocks.push(Block { id: 1, x, y, width: 32, height: 32, ..Default::default() });
    /// assert!(triform::pgex::to_string(&level)?.contains("ID:1;X:-200000;Y:-200032;W:32;H:32;"));
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn new() -> Self {
        // Where the editor puts the first section.
        let (left, bottom) = (-200_000, -200_000);
        let (right, top) = (left + 800, bottom - 600);
        let start = StartPoint { player: 1, x: left + 64, y: bottom - 96, ..Default::default() };
        let layers = BUILT_IN_LAYERS.map(|(name, hidden)| Layer {
            name: name.into(),
            hidden,
            ..Default::default()
        });
        let events = BUILT_IN_EVENTS.map(|name| Event { name: name.into(), ..Default::default() });
        Self {
            sections: vec![Section { left, right, top, bottom, ..Default::default() }],
            start_points: vec![start],
            layers: layers.into(),
            events: events.into(),
            ..Self::default()
        }
    }
}
