//! Runs the `console` blocks of a Markdown page, and compares them with what the commands print.
//!
//! Each block has its own copy of `files/`. A line that starts with `$ ` is run by `sh`, and is
//! followed by its standard output, its standard error and any exit status but 0. With
//! `SNAPSHOTS=overwrite`, the page is corrected instead.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use super::support;

const OPENING: &str = "```console\n";

/// Returns how many blocks it ran.
pub fn run_page(page: &Path) -> usize {
    let text = fs::read_to_string(page).unwrap();
    let overwrites = env::var("SNAPSHOTS").is_ok_and(|mode| mode == "overwrite");
    let mut pieces = text.split(OPENING);
    let (mut corrected, mut count) = (pieces.next().unwrap().to_owned(), 0);
    for piece in pieces {
        let (expected, after) = piece.split_at(piece.find("```").expect("an unclosed block"));
        let actual = run_block(expected);
        let page = page.display();
        assert!(
            overwrites || actual == expected,
            "{page} has:\n{expected}\nbut the output is:\n{actual}"
        );
        corrected.extend([OPENING, &actual, after]);
        count += 1;
    }
    if corrected != text {
        fs::write(page, corrected).unwrap();
    }
    count
}

/// Creates a temporary directory with a copy of `files/`.
pub fn copy_sample_files() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/files");
    for file in support::list_files(&files) {
        fs::write(directory.path().join(file.file_name().unwrap()), fs::read(&file).unwrap())
            .unwrap();
    }
    directory
}

fn run_block(block: &str) -> String {
    let directory = copy_sample_files();
    let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
    commands.map(|command| format!("$ {command}\n{}", run(command, directory.path()))).collect()
}

pub fn run(command: &str, directory: &Path) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_triform")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", command])
        .current_dir(directory)
        .env_clear()
        .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let mut printed: String = printed.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if !output.status.success() {
        printed += &format!("[{}]\n", output.status);
    }
    printed
}
