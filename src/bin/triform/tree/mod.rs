//! `triform convert --tree`: a text file as JSON of one fixed structure, and back.

mod lax;
mod pgex;

use crate::failure::{Failure, Result};
use crate::format::Format;
use crate::input::Input;
use crate::json;

pub fn convert(input: &Input, to: Format) -> Result<Vec<u8>> {
    match (input.format, to) {
        (Format::Lax, Format::Json) => {
            json::to_vec(&lax::Tree::from_document(&input.parse_lax_document()?))
        }
        (Format::Pgex, Format::Json) => {
            json::to_vec(&pgex::Tree::from_document(&input.parse_pgex_document()?))
        }
        (Format::Json, Format::Lax) => json::parse_as::<lax::Tree>(input)?.print(input),
        (Format::Json, Format::Pgex) => json::parse_as::<pgex::Tree>(input)?.print(input),
        _ => Err(Failure::usage("`--tree` converts between json and either pgex or lax")),
    }
}
