//! The `triform` command, which converts, checks, reads and edits files of the three formats.
#![forbid(unsafe_code)]

mod args;
mod check;
mod convert;
mod diff;
mod edit;
mod failure;
mod format;
mod get;
mod input;
mod json;
mod loss;
mod merge;
mod model;
mod output;
mod signals;
mod stream;
mod tree;
mod versions;

use std::process::ExitCode;

use args::Command;
use clap::Parser;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Convert(args) => convert::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Get(args) => get::run(&args),
        Command::Set(args) => edit::run_set(&args),
        Command::Remove(args) => edit::run_remove(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Merge(args) => merge::run(&args),
    };
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}
