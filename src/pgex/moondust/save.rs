//! A saved game.

use super::Name;
use super::encoding::{Merged, N32};
use super::macros::records;
use super::packed::Packed;

records! {
    /// A saved game: a `.savx` file.
    ///
    /// It follows the source of Moondust's library. No real file was available to test against.
    struct Save: Save {
        /// The counters, and the place on the map.
        header: SaveHeader => SAVE_HEADER(always) as Merged;
        /// The state of each character.
        characters: Vec<Character> => CHARACTERS;
        /// Each player's choice of character.
        players: Vec<Player> => CHARACTERS_PER_PLAYERS;
        /// Which of the map's levels are visible.
        visible_levels: Vec<Visibility> => VIZ_LEVELS;
        /// Which of the map's paths are visible.
        visible_paths: Vec<Visibility> => VIZ_PATHS;
        /// Which of the map's scenery is visible.
        visible_scenery: Vec<Visibility> => VIZ_SCENERY;
        /// The stars that have been collected.
        stars: Vec<Star> => STARS;
        /// The layers whose state is kept.
        layers: Vec<SavedLayer> => SAVED_LAYERS;
        /// What has been done in each level.
        levels: Vec<LevelProgress> => LEVEL_INFO;
        /// What scripts have stored.
        user_data: Vec<UserData> => USERDATA;
    }

    /// A saved game's counters, and its place on the map.
    struct SaveHeader {
        /// The lives, which may be negative.
        lives: i32 = 3 => LV(always);
        /// Hundreds of coins: 0 is unset, and a count that is not negative is stored plus 1.
        hundreds: i32 => HN(always);
        /// The coins.
        coins: u32 => CN(always);
        /// The score.
        score: u32 => PT(always);
        /// How many stars the episode holds.
        total_stars: u32 => TS(always);
        /// The player's x on the map.
        world_x: i64 => WX(always);
        /// The player's y on the map.
        world_y: i64 => WY(always);
        /// The last warp that was used in a hub.
        hub_warp: u64 => HW(always);
        /// The last hub level.
        hub_level: String => HL(always);
        /// The map's built-in music.
        music: u32 => MI(always);
        /// The map's music file.
        music_file: String => MF(always);
        /// Whether the game has been finished.
        completed: bool => GC(always);
        /// How many levels and paths the map has together.
        level_and_path_count: u32 => TI(always);
    }

    /// The state of a playable character.
    struct Character {
        /// Which character it is.
        id: u64 = 1 => ID(always);
        /// Its power-up.
        state: u64 = 1 => ST(always);
        /// Its reserve item.
        reserve_item: u64 => IT(always);
        /// The variety of its mount.
        mount_variety: u32 => MT(always);
        /// Its mount.
        mount: u32 => MI(always);
        /// Its health. The default is that of Moondust's MDX parser, whose writer omits `HL:1`.
        /// The classic parser reads a missing `HL` as 0.
        health: u32 = 1 => HL(Recommended);
    }

    /// A player's choice of character.
    struct Player {
        /// The character.
        character: u64 => ID(always) as N32;
    }

    /// Whether one item of the map is visible.
    struct Visibility {
        /// Its position in the map's list; TheXTech counts from 1.
        id: u32 => ID(always);
        /// Whether it is visible.
        visible: bool => V(always);
    }

    /// A star that has been collected.
    struct Star {
        /// The level that it was in.
        level_file: String => L(always);
        /// The section that it was in or, if negative, the star's own number.
        section: i32 => S(always);
    }

    /// A layer whose state is kept between levels.
    struct SavedLayer {
        /// The layer.
        name: String => L(always);
        /// Its state: 1 visible, 0 hidden.
        state: i32 => S(always);
    }

    /// What has been done in one level.
    struct LevelProgress {
        /// The level.
        level_file: String => L(always);
        /// How many stars it holds.
        stars: u32 => S(always);
        /// How many medals it holds.
        medals: u32 => M(always);
        /// For each medal, whether it has ever been collected.
        medals_collected: Vec<bool> => MG;
        /// For each medal, whether the best run collected it.
        medals_of_best_run: Vec<bool> => MB;
        /// The exits that have been taken: exit `n` is bit `n - 1`.
        exits: u32 => E(always);
    }

    /// A store of a script's data.
    struct UserData {
        /// Its scope: 0 the world, 1 a level, 2 global.
        scope: i32 => L(always);
        /// The store's name.
        name: Name = "default".into() => SN;
        /// Its owner, such as a level's file.
        owner: String => LN;
        /// Each key and value. Neither can hold the two characters `\q`, which read as `=`.
        data: Vec<(String, String)> => D as Packed;
    }
}
