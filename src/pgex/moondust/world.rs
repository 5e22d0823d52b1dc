//! A world map.

use super::encoding::{Merged, N64};
use super::macros::records;
use super::schema::WORLD_MUSIC;
use super::{Bookmark, Crash, DEFAULT_LAYER, Name};

records! {
    /// An episode's world map: a `.wldx` file. Saved games refer to positions in its lists.
    struct World: World(header) {
        /// The title, and settings of the whole episode.
        header: WorldHeader => HEAD as Merged;
        /// The editor's saved views.
        bookmarks: Vec<Bookmark> => META_BOOKMARKS;
        /// Where the file came from, if it is a rescue copy.
        crash: Option<Crash> => META_SYS_CRASH as Merged;
        /// The ground.
        tiles: Vec<Tile> => TILES;
        /// What stands on the ground.
        scenery: Vec<Tile> => SCENERY;
        /// The paths between levels.
        paths: Vec<Tile> => PATHS;
        /// The places where the music changes.
        music_boxes: Vec<MusicBox> => MUSICBOXES;
        /// The rectangles that have an effect.
        areas: Vec<Area> => AREARECTS;
        /// The entrances to levels.
        levels: Vec<LevelEntrance> => LEVELS;
    }

    /// The settings of a whole episode.
    struct WorldHeader {
        /// The episode's title.
        title: String => TL;
        /// For each character from the first, whether it is barred.
        barred_characters: Vec<bool> => DC;
        /// The level that opens the episode.
        intro_level: String => IT [Role::LevelFile];
        /// The level to open when the game is over.
        game_over_level: String => GO [Role::LevelFile];
        /// Whether a hub level stands in for the map.
        hub: bool => HB;
        /// Whether a level restarts when the player fails.
        restart_on_failure: bool => RL;
        /// How many stars the episode holds.
        stars: u32 => SZ;
        /// The credits, one on each line.
        credits: String => CD;
        /// The music file for the credits.
        credits_music: String => CM [Role::MusicFile];
        /// The star counter: -1 unset, 0 hidden, 1 those collected, 2 those and the total.
        star_counter: i32 = -1 => SSS;
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
        /// The configuration pack, such as `SMBX2` or `TheXTech`.
        config_pack: String => CPID;
        /// The engine feature level that is needed.
        feature_level: u32 => EFL;
    }

    /// A piece of ground, scenery or path.
    struct Tile {
        /// Its kind.
        id: u64 => ID(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// A place on the map where the music changes.
    struct MusicBox {
        /// The built-in music.
        music: u64 => ID(always) [WORLD_MUSIC];
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// A music file.
        music_file: String => MF [Role::MusicFile];
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// A rectangle on the map that has an effect.
    struct Area {
        /// A sum of 1 music, 2 view, 4 object route, 8 forced walk, 16 item events, 32 automatic walk.
        flags: u32 => F(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The width.
        width: u64 = 32 => W(always) as N64;
        /// The height.
        height: u64 = 32 => H(always) as N64;
        /// The built-in music.
        music: u64 => MI [WORLD_MUSIC];
        /// A music file.
        music_file: String => MF [Role::MusicFile];
        /// Its layer.
        layer: Name = DEFAULT_LAYER => LR;
        /// The event for the break item.
        on_break: String => EB;
        /// The event for the warp item.
        on_warp: String => EW;
        /// The event for the anchor item.
        on_anchor: String => EA;
        /// The event when it is touched.
        on_touch: String => ET;
        /// When that fires: 0 on each entry, 1 also after finishing a level, 2 once.
        touch_policy: u32 => TP;
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }

    /// The entrance to a level on the map.
    struct LevelEntrance {
        /// Its icon.
        id: u64 => ID(always);
        /// The left edge.
        x: i64 => X(always);
        /// The top edge.
        y: i64 => Y(always);
        /// The title that the map shows.
        title: String => LT;
        /// The level's file.
        level_file: String => LF [Role::LevelFile];
        /// The warp to enter it by; 0 is its start point.
        level_warp: u64 => EI;
        /// The kind of exit that opens the left path; -1 is any.
        left_exit: i32 = -1 => EL;
        /// The kind of exit that opens the top path; -1 is any.
        top_exit: i32 = -1 => ET;
        /// The kind of exit that opens the right path; -1 is any.
        right_exit: i32 = -1 => ER;
        /// The kind of exit that opens the bottom path; -1 is any.
        bottom_exit: i32 = -1 => EB;
        /// The x to teleport to, or -1.
        teleport_x: i64 = -1 => WX;
        /// The y to teleport to, or -1.
        teleport_y: i64 = -1 => WY;
        /// Whether it is visible before a path reaches it.
        always_visible: bool => AV;
        /// Whether the game starts here.
        game_start: bool => SP;
        /// Whether a path is drawn behind it.
        path_background: bool => BP;
        /// Whether a large path is drawn behind it.
        large_background: bool => BG;
        /// The star counter, as in [`WorldHeader::star_counter`].
        star_counter: i32 = -1 => SSS;
        /// Extra settings, usually JSON.
        extra: String => XTRA [Role::Json];
    }
}
