//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use globset::Glob;
use triform::edit::{Condition, Selection};
use triform::{Pattern, lax};

use crate::format::Format;

/// Converts, checks, reads and edits PGE-X, Lax and veadotube files.
#[derive(Parser)]
#[command(name = "triform", version)]
#[command(after_help = "The exit status is 0, 1 for invalid data, or 2 for a usage error.")]
pub enum Command {
    /// Convert a file to another format
    Convert(Convert),
    /// Report what the original programs would reject or misread
    Check(Check),
    /// Print the value at a path
    Get(Get),
    /// Change or create the value at a path, and nothing else
    #[command(
        override_usage = "triform set [OPTIONS] <FILE> <PATH> <VALUE>\n       triform set [OPTIONS] <FILE> --lines <INPUT>"
    )]
    Set(Set),
    /// Remove the fields or records at a path
    Remove(Remove),
    /// Compare two files by meaning
    #[command(override_usage = "triform diff [OPTIONS] <OLD> <NEW>")]
    #[command(after_help = "The exit status is 0 for equal, 1 for different, or 2 for an error.")]
    Diff(Diff),
    /// Merge two versions of a PGE-X file by record and field
    #[command(after_help = "The exit status is 0, 1 for a conflict, or 2 for an error.")]
    Merge(Merge),
}

#[derive(Args)]
pub struct Convert {
    /// The file to read, or `-` for standard input
    pub input: PathBuf,
    /// The format to write, if the output's extension does not determine it
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<Format>,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write or read JSON that has every name and value in order, in one fixed structure
    #[arg(long, conflicts_with_all = ["native_only", "definitions", "include_dir"])]
    pub tree: bool,
    /// Write only what the original programs write, or fail
    #[arg(long)]
    pub native_only: bool,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

#[derive(Args)]
pub struct Check {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Exit with status 1 for a warning too
    #[arg(long)]
    pub deny_warnings: bool,
    #[command(flatten)]
    pub exclusions: Exclusions,
    /// How to print the diagnostics
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

#[derive(Args)]
pub struct Exclusions {
    /// In a directory, skip the files and directories whose name or path matches; may be repeated
    #[arg(long = "exclude", value_name = "GLOB", value_parser = parse_glob)]
    pub globs: Vec<Glob>,
}

fn parse_glob(text: &str) -> Result<Glob, globset::Error> {
    Glob::new(text.trim_end_matches('/'))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ReportFormat {
    /// With source lines, on standard error
    Text,
    /// One array, on standard output
    Json,
}

#[derive(Args)]
pub struct Get {
    /// The file to read, a directory of them, or `-` for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub selector: Selector,
    #[command(flatten)]
    pub exclusions: Exclusions,
    /// Print the value as the file has it, or a container chunk's payload
    #[arg(long)]
    pub raw: bool,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

#[derive(Args)]
pub struct Set {
    /// The file to change, a directory of them, or `-` to filter standard input
    pub file: PathBuf,
    #[arg(help = PATH_HELP, required_unless_present = "lines")]
    pub path: Option<Pattern>,
    /// The new value, which takes the type of the old one: a string bare, a list as JSON
    #[arg(allow_hyphen_values = true, required_unless_present = "lines")]
    pub value: Option<String>,
    /// Take VALUE as JSON, which keeps its own type
    #[arg(long)]
    pub json: bool,
    #[arg(long = "where", value_name = "NAME=VALUE", help = WHERE_HELP)]
    pub conditions: Vec<Condition>,
    #[command(flatten)]
    pub exclusions: Exclusions,
    /// Apply lines in the format that `get` prints; `-` is standard input
    #[arg(long, value_name = "INPUT", conflicts_with_all = ["path", "value", "json", "conditions"])]
    pub lines: Option<PathBuf>,
    /// Print the differences, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write only what the original programs write, or fail
    #[arg(long)]
    pub native_only: bool,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

#[derive(Args)]
pub struct Remove {
    /// The file to change, a directory of them, or `-` to filter standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub selector: Selector,
    #[command(flatten)]
    pub exclusions: Exclusions,
    /// Print the differences, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

const PATH_HELP: &str = "A path such as /NPC/3/MG; `*` matches any one segment, and `**` any depth";
const WHERE_HELP: &str = "Select only the records whose field NAME equals VALUE; may be repeated";

#[derive(Args)]
pub struct Selector {
    #[arg(help = PATH_HELP)]
    pub path: Pattern,
    #[arg(long = "where", value_name = "NAME=VALUE", help = WHERE_HELP)]
    conditions: Vec<Condition>,
}

impl Selector {
    pub fn create_selection(&self) -> Selection {
        create_selection(&self.path, &self.conditions)
    }
}

pub fn create_selection(pattern: &Pattern, conditions: &[Condition]) -> Selection {
    conditions.iter().cloned().fold(Selection::new(pattern.clone()), Selection::filter)
}

#[derive(Args)]
pub struct Diff {
    /// The old file and the new file, or the arguments that git passes to an external diff
    #[arg(required = true, value_name = "FILES")]
    pub files: Vec<PathBuf>,
    /// Print every change, in place of one line with a count for a repeated one
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

#[derive(Args)]
pub struct Merge {
    /// The current version, which the result replaces
    pub ours: PathBuf,
    /// The common ancestor
    pub base: PathBuf,
    /// The other version
    pub theirs: PathBuf,
    /// The file to write in place of OURS, or `-` for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub read_options: ReadOptions,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading")]
pub struct ReadOptions {
    /// The input's format, if its extension or signature does not determine it
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<Format>,
    /// The kind of Moondust file, in place of the one that the extension or the sections determine
    #[arg(long)]
    pub model: Option<Model>,
    /// Lax: how many spaces a tab in the indentation counts for
    #[arg(long, value_name = "SPACES", default_value = "1")]
    tab_width: NonZeroUsize,
    /// Lax: the directory that `name <<< file` may read from
    #[arg(long, value_name = "DIRECTORY")]
    include_dir: Option<PathBuf>,
    /// Lax: apply `define`, `default`, types and references
    #[arg(long)]
    pub definitions: bool,
}

impl ReadOptions {
    /// Whether a flag makes the data differ from a plain reading of the file.
    pub fn changes_data(&self) -> bool {
        self.definitions || self.include_dir.is_some() || self.tab_width.get() > 1
    }

    pub fn lax(&self) -> lax::Options {
        let options = lax::Options::new().tab_width(self.tab_width.get());
        self.include_dir
            .iter()
            .fold(options.definitions(self.definitions), lax::Options::include_dir)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Model {
    Level,
    World,
    Save,
    Meta,
    None,
}
