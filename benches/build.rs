//! The build time and binary size of a program that reads and writes 100 derived structs.
//!
//! Words after `cargo bench --` choose rows.

#[path = "speed/filter.rs"]
mod filter;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const STRUCTS: usize = 100;
const TYPES: [&str; 7] = ["u32", "i64", "String", "bool", "f64", "Option<String>", "Vec<u32>"];

/// Each struct has six fields, and nine in ten also contain the previous struct.
fn generate_program(module: &str) -> String {
    let mut source = format!("use {module} as format;\n");
    let mut main = String::from("fn main() { let input = std::fs::read(\"input\").unwrap();\n");
    for n in 0..STRUCTS {
        write!(source, "#[derive(serde::Serialize, serde::Deserialize)] struct S{n} {{").unwrap();
        for field in 0..6 {
            write!(source, "field_{n}_{field}: {},", TYPES[(n + field) % TYPES.len()]).unwrap();
        }
        if n % 10 > 0 {
            write!(source, "inner: {}<S{}>", ["Vec", "Option"][n % 2], n - 1).unwrap();
        }
        source += "}\n";
        if n % 10 == 9 {
            writeln!(main, "let value: S{n} = format::from_slice(&input).unwrap();").unwrap();
            main += "std::fs::write(\"output\", format::to_vec(&value).unwrap()).unwrap();\n";
        }
    }
    source + &main + "}\n"
}

/// Seconds for the program's own crate, and the bytes of its stripped binary.
fn measure_build(directory: &Path, module: &str) -> (f64, f64) {
    let compile = |source: String| {
        fs::write(directory.join("src/main.rs"), source).unwrap();
        let start = Instant::now();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--release", "--target-dir", "target"])
            .current_dir(directory);
        assert!(cargo.status().unwrap().success());
        start.elapsed().as_secs_f64()
    };
    compile("fn main() {}".into());
    let seconds = compile(generate_program(module));
    let binary = format!("target/release/structs{}", std::env::consts::EXE_SUFFIX);
    (seconds, fs::metadata(directory.join(binary)).unwrap().len() as f64)
}

fn main() {
    let is_selected = |module: &&str| filter::is_selected(&format!("{module} build"));
    let modules: Vec<_> = ["pgex", "veado", "lax"].into_iter().filter(is_selected).collect();
    if modules.is_empty() {
        return;
    }
    let (checkout, directory) =
        (env!("CARGO_MANIFEST_DIR"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("structs"));
    let manifest = format!(
        r#"package = {{ name = "structs", edition = "2024" }}
workspace = {{}}
profile.release.strip = true
dependencies.serde = {{ version = "1", features = ["derive"] }}
dependencies.serde_json = "1"
dependencies.triform.path = {checkout:?}
"#
    );
    fs::create_dir_all(directory.join("src")).unwrap();
    fs::write(directory.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(checkout).join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();

    let (json_seconds, json_bytes) = measure_build(&directory, "serde_json");
    println!("serde_json build: {json_seconds:.1} s, {json_bytes} bytes");
    for module in modules {
        let (seconds, bytes) = measure_build(&directory, &format!("triform::{module}"));
        let (time, size) = (seconds / json_seconds, bytes / json_bytes);
        println!("{module} build: {seconds:.1} s ({time:.2}×), {bytes} bytes ({size:.2}×)");
    }
}
