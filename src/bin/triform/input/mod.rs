//! A file that has been read, and its data.

mod errors;
mod validate;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use triform::pgex::moondust;
use triform::veado::{self, Container};
use triform::{Value, lax, pgex};
pub use validate::select_validator;

use crate::args::ReadOptions;
use crate::failure::{Failure, Result};
use crate::format::{self, Format, is_container};
use crate::json;
use crate::model::Model;

/// The library's own limit, which also ends an endless input.
const MAX_BYTES: u64 = 1 << 30;

pub struct Input {
    pub name: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub format: Format,
    /// Which Moondust file this is, if it is one.
    pub model: Option<Model>,
    pub lax: lax::Options,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (reader, len): (Box<dyn Read>, u64) = if is_standard_stream(path) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        (Box::new(file), len)
    };
    let mut bytes = Vec::new();
    if len <= MAX_BYTES {
        bytes.reserve_exact(len as usize + 1);
        if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::Error::other("it is longer than the limit of 1 GiB"))
}

fn detect_format(path: &Path, name: &str, bytes: &[u8]) -> Result<Format> {
    let format = Format::from_path(path).or(Format::from_signature(bytes));
    let fail = |text: &dyn Display, program| {
        let help = format_args!("save it in the current format with {program}");
        Err(Failure::unsupported(text).in_file(name).with_help(help))
    };
    match (format, moondust::detect_legacy_format(bytes), veado::detect_legacy_format(bytes)) {
        (None | Some(Format::Pgex), Some(legacy), _) => fail(
            &format_args!("this is an {legacy} file, which is not supported"),
            "Moondust's editor",
        ),
        (Some(Format::Veado), _, Some(legacy)) => {
            fail(&format_args!("this is {legacy}, which is not supported"), "veadotube")
        }
        (Some(format), ..) => Ok(format),
        _ if format::has_legacy_extension(path) => {
            fail(&format::LEGACY_FORMAT, "Moondust's editor")
        }
        _ => Err(Failure::usage(format_args!("cannot determine the format of {name}"))
            .with_help("name it with `--from`: json, pgex, lax or veado")),
    }
}

impl Input {
    pub fn open(path: &Path, read_options: &ReadOptions) -> Result<Self> {
        let name =
            if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() };
        let mut bytes = read_file(path).map_err(|error| Failure::io("read", &name, &error))?;
        let format = read_options.from.map_or_else(|| detect_format(path, &name, &bytes), Ok)?;
        if format == Format::Json {
            bytes = json::decode_utf16(bytes).map_err(|failure| failure.in_file(&name))?;
        }
        let model = match format {
            Format::Pgex => Model::detect_in_text(read_options.model, path, &bytes),
            _ => None,
        };
        Ok(Self { name, path: path.into(), bytes, format, model, lax: read_options.lax() })
    }

    pub fn is_container(&self) -> bool {
        self.format == Format::Veado && is_container(&self.bytes)
    }

    pub fn parse_container(&self) -> Result<Container<'_>> {
        Container::parse(&self.bytes).map_err(|error| self.convert_error(error))
    }

    pub fn parse_lax_document(&self) -> Result<lax::Document> {
        self.lax.parse_document(self.get_text()?).map_err(|error| self.convert_error(error))
    }

    pub fn parse_pgex_document(&self) -> Result<pgex::Document> {
        pgex::Document::parse(self.get_text()?).map_err(|error| self.convert_error(error))
    }

    /// Returns the data that the file's JSON would contain.
    pub fn read_data(&self) -> Result<Value> {
        let data = match (self.format, self.model) {
            (_, Some(model)) => model.kind.decode(&self.bytes),
            (Format::Json, _) => return json::parse(self),
            (Format::Pgex, _) => pgex::from_slice(&self.bytes),
            (Format::Lax, _) => self.lax.from_slice(&self.bytes),
            _ if self.is_container() => self.parse_container()?.to_value(),
            (Format::Veado, _) => veado::from_slice(&self.bytes),
        };
        data.map_err(|error| self.convert_error(error))
    }

    pub fn get_text(&self) -> Result<&str> {
        str::from_utf8(&self.bytes).map_err(|error| {
            let message = "the text is not UTF-8; convert the file from its legacy encoding";
            self.create_failure_at(error.valid_up_to(), message)
        })
    }
}
