//! Time and memory for each byte, at the size of the largest real file and at 10 and 100 times that.
//!
//! Words after `cargo bench --` choose rows.

#[path = "speed/filter.rs"]
mod filter;
#[path = "../tests/support/formats.rs"]
mod formats;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use triform::{Value, lax, pgex, veado};

use formats::{Format, Lax, Pgex};

const LARGEST_REAL_FILE: usize = 900_000;

#[derive(Serialize, Deserialize)]
struct Level<T> {
    blocks: Vec<T>,
}

#[derive(Serialize, Deserialize)]
struct Block {
    id: usize,
    x: i64,
    hidden: bool,
}

#[derive(Deserialize)]
struct Flattened {
    #[serde(flatten)]
    _block: Block,
}

fn generate_blocks(count: usize) -> Level<Block> {
    let block = |n| Block { id: n % 700, x: 32 * n as i64 - 200_000, hidden: n % 3 == 0 };
    Level { blocks: (0..count).map(block).collect() }
}

fn encode_level<F: Format>(count: usize) -> Vec<u8> {
    F::to_vec(&generate_blocks(count)).unwrap()
}

fn encode_large_map<F: Format>(count: usize) -> Vec<u8> {
    F::to_vec(&(0..count).map(|n| (format!("key{n}"), n)).collect::<BTreeMap<_, _>>()).unwrap()
}

/// Two lists whose elements alternate.
fn encode_interleaved_lists<F: Format>(count: usize) -> Vec<u8> {
    let names = (0..count).map(|n| (["a", "b"][n % 2], n / 2));
    let text = |line: fn(&str, usize) -> String| {
        names.clone().map(|(name, n)| line(name, n)).collect::<String>().into_bytes()
    };
    match F::NAME {
        Pgex::NAME => text(|name, n| format!("{name}\nid:{n};x:0;hidden:0;\n{name}_END\n")),
        Lax::NAME => text(|name, n| format!("{name}\n  id {n}\n  x 0\n  hidden no\n")),
        _ => {
            let mut properties = veado::Properties::new();
            for (name, n) in names {
                for field in ["id", "x", "hidden"] {
                    properties.insert(format!("{name}/{n}/{field}"), 0);
                }
            }
            properties.to_bytes()
        }
    }
}

/// A map that keeps nothing, so that only the reader's cost is measured.
struct Entries(usize);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(0))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while map.next_entry::<&str, usize>()?.is_some() {
            self.0 += 1;
        }
        Ok(self)
    }
}

/// Prints the best time for each byte, and the peak memory for each byte of input.
fn print_row<T>(name: &str, input: fn(usize) -> Vec<u8>, run: impl Fn(&[u8]) -> T) {
    if !filter::is_selected(name) {
        return;
    }
    let count = LARGEST_REAL_FILE * 10_000 / input(10_000).len();
    let mut memory = (0.0, 0.0);
    let [once, tenfold, hundredfold] = [(1, 9), (10, 3), (100, 2)].map(|(times, rounds)| {
        let bytes = input(times * count);
        let per_byte = |amount: f64| amount / bytes.len() as f64;
        let round = |_| {
            let (start, mut result) = (Instant::now(), None);
            let allocations = allocation_counter::measure(|| result = Some(black_box(run(&bytes))));
            let kept = per_byte(allocations.bytes_current as f64);
            memory = (kept, per_byte(allocations.bytes_max as f64) - kept);
            per_byte(start.elapsed().as_nanos() as f64)
        };
        (0..rounds).map(round).fold(f64::INFINITY, f64::min)
    });
    let (growth, (kept, beyond)) = ([tenfold / once, hundredfold / once], memory);
    println!("{name:36}{once:8.2}{:8.2}×{:8.2}×{kept:8.2}{beyond:8.2}", growth[0], growth[1]);
}

fn print_read_row<F: Format, T: DeserializeOwned>(label: &str, input: fn(usize) -> Vec<u8>) {
    print_row(&format!("{} {label}", F::NAME), input, |bytes| F::from_slice::<T>(bytes).unwrap());
}

fn print_read_rows<F: Format>() {
    print_read_row::<F, Level<Block>>("records", encode_level::<F>);
    print_read_row::<F, Value>("records into Value", encode_level::<F>);
    print_read_row::<F, BTreeMap<String, Vec<Block>>>(
        "interleaved names",
        encode_interleaved_lists::<F>,
    );
    print_read_row::<F, Entries>("wide map", encode_large_map::<F>);
    print_read_row::<F, Level<Flattened>>("flattened records with bools", encode_level::<F>);
}

macro_rules! documents {
    ($($module:ident: $format:ident),*) => {$(
        let parse = |bytes: &[u8]| $module::Document::from_slice(bytes).unwrap();
        print_row(concat!(stringify!($module), " Document"), encode_level::<$format>, parse);
        print_row(concat!(stringify!($module), " Document and update"), encode_level::<$format>, |bytes| {
            let mut document = parse(bytes);
            let mut level: Level<Block> = document.read().unwrap();
            level.blocks[7].id += 1000;
            document.update(&level).unwrap();
            document
        });
        print_row(concat!(stringify!($module), " Document, set by path"), encode_level::<$format>, |bytes| {
            let mut document = parse(bytes);
            for index in 0..bytes.len() / 640 {
                document.set(&format!("blocks/{index}/id"), &1).unwrap();
            }
            document
        });
        print_row(concat!(stringify!($module), " Document, every node"), encode_level::<$format>, |bytes| {
            let document = parse(bytes);
            let mut nodes = vec![document.children()];
            while let Some(siblings) = nodes.last_mut() {
                match siblings.next() {
                    Some(node) => nodes.push(node.children()),
                    None => _ = nodes.pop(),
                }
            }
            drop(nodes);
            document
        });
    )*};
}

fn main() {
    println!("{:36} ns/byte   at 10×  at 100×  result  beyond (memory over the input's size)", "");
    in_each_format!(print_read_rows());
    documents!(pgex: Pgex, lax: Lax);
    let json = |count| serde_json::to_vec(&generate_blocks(count)).unwrap();
    print_row("serde_json records into Value", json, |bytes| {
        serde_json::from_slice::<serde_json::Value>(bytes).unwrap()
    });
}
