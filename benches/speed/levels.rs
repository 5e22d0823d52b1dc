//! A level tool's own structs, with generated or real levels in them.

use std::path::Path;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// A record that leaves out each optional field that is `None`.
macro_rules! records {
    ($($name:ident { $($always:ident: $type:ty),*; $($optional:ident: $inner:ty),* })*) => {$(
        #[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
        #[serde(rename_all = "UPPERCASE")]
        pub struct $name {
            $(pub $always: $type,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $optional: Option<$inner>,)*
        }
    )*};
}

records! {
    Head { ; tl: String, sz: u32 }
    Section { sc: u32, l: i64, t: i64, b: i64, r: i64, mz: u32, mf: String, bg: u32; cs: bool, oe: bool, uw: bool }
    Block { id: u32, x: i64, y: i64, w: u32, h: u32; cn: i64, iv: bool, sl: bool, lr: String }
    Bgo { id: u32, x: i64, y: i64; zo: f64, lr: String }
    Npc { id: u32, x: i64, y: i64, d: i32; s1: i64, ge: bool, mg: String, fd: bool, nm: bool, lr: String, xtra: String }
    Layer { lr: String; hd: bool }
    Level { ; head: Head, section: Vec<Section>, block: Vec<Block>, bgo: Vec<Bgo>, npc: Vec<Npc>, layers: Vec<Layer> }
}

pub fn generate_word(rng: &mut Rng) -> String {
    (0..rng.usize(3..12)).map(|_| rng.lowercase()).collect()
}

pub fn generate_sentence(rng: &mut Rng, words: usize) -> String {
    (0..words).map(|_| generate_word(rng)).collect::<Vec<_>>().join(" ")
}

/// A level with about the mix of records that real ones have.
pub fn generate_level(blocks: usize) -> Level {
    let rng = &mut Rng::with_seed(1);
    let coordinate = |rng: &mut Rng| -200_000 + 32 * rng.i64(-20..2000);
    let layer = |rng: &mut Rng| (rng.u8(..12) == 0).then(|| generate_word(rng));
    let flag = |rng: &mut Rng| (rng.u8(..30) == 0).then_some(true);
    let block = |rng: &mut Rng| Block {
        id: rng.u32(1..700),
        x: coordinate(rng),
        y: coordinate(rng),
        w: 32,
        h: 32,
        cn: flag(rng).map(|_| -1),
        iv: flag(rng),
        sl: flag(rng),
        lr: layer(rng),
    };
    let bgo = |rng: &mut Rng| Bgo {
        id: rng.u32(1..200),
        x: coordinate(rng),
        y: coordinate(rng),
        zo: None,
        lr: layer(rng),
    };
    let npc = |rng: &mut Rng| Npc {
        id: rng.u32(1..300),
        x: coordinate(rng),
        y: coordinate(rng),
        d: -1,
        mg: flag(rng).map(|_| generate_sentence(rng, 9) + ", then: go!"),
        fd: flag(rng),
        lr: layer(rng),
        ..Npc::default()
    };
    Level {
        head: Some(Head { tl: Some(generate_sentence(rng, 3)), sz: Some(1) }),
        section: Some(vec![Section {
            l: coordinate(rng),
            t: coordinate(rng),
            b: coordinate(rng),
            r: coordinate(rng),
            ..Section::default()
        }]),
        block: Some((0..blocks).map(|_| block(rng)).collect()),
        bgo: Some((0..blocks / 2).map(|_| bgo(rng)).collect()),
        npc: Some((0..blocks / 10).map(|_| npc(rng)).collect()),
        layers: Some((0..3).map(|_| Layer { lr: generate_word(rng), hd: flag(rng) }).collect()),
    }
}

/// The text of every second file with one of these extensions in `TRIFORM_CORPUS`. `--tuning` takes
/// the other half, so that figures are never reported for the files that the code was tuned on.
pub fn read_corpus_texts(extensions: &[&str]) -> Vec<String> {
    let Some(directory) = std::env::var_os("TRIFORM_CORPUS") else { return Vec::new() };
    let paths = crate::support::list_files(Path::new(&directory)).into_iter();
    let paths =
        paths.filter(|path| extensions.iter().any(|one| path.extension() == Some(one.as_ref())));
    let is_tuning = crate::measure::has_flag("--tuning");
    let half = paths.skip(usize::from(!is_tuning)).step_by(2);
    half.filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}
