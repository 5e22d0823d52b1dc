//! Rejects a conversion that would lose a value or an order.

use triform::{Path, Value, pgex};

use crate::failure::{Failure, Result};
use crate::format::Format;
use crate::input::Input;
use crate::json;

/// Fails if the input has a value or an order that its data would lack.
pub fn check_lossless(input: &Input) -> Result {
    let result = match (input.format, input.model) {
        (Format::Json, _) => return json::check_keys(input),
        // A dictionary has no order, and only the last value of a key counts.
        (Format::Veado, _) => return Ok(()),
        (Format::Lax, _) => input.lax.check_lossless(input.get_text()?),
        (Format::Pgex, Some(model)) => model.kind.check_lossless(input.get_text()?),
        (Format::Pgex, None) => pgex::Options::new().check_lossless(input.get_text()?),
    };
    result.map_err(|error| match error.is_data() {
        true => add_tree_hint(input, input.convert_error(error)),
        // The reader's error for invalid syntax has a path too.
        false => input.read_data().err().unwrap_or_else(|| input.convert_error(error)),
    })
}

/// Returns the input's data.
pub fn read_data(input: &Input) -> Result<Value> {
    input.read_data().map_err(|failure| match input.validate() {
        // The file is valid, but only the program that wrote some value knows its type.
        Ok(found) if input.format == Format::Pgex && !found.iter().any(|one| one.is_error()) => {
            add_tree_hint(input, failure)
        }
        _ => failure,
    })
}

/// Fails if `data`, the value at `path`, has a NaN or an infinity, which JSON would have as `null`.
pub fn check_finite(input: &Input, data: &Value, path: &str) -> Result {
    let Some((reversed_path, float)) = find_non_finite(data) else { return Ok(()) };
    let inner = Path::from_iter(reversed_path.into_iter().rev());
    Err(input.create_failure(format_args!("JSON has no {float}, at {path}{inner}")))
}

/// Returns the first float that is not finite, with its path from the last segment to the first.
fn find_non_finite(value: &Value) -> Option<(Vec<String>, f64)> {
    let find_in = |segment: &dyn ToString, child| {
        let (mut reversed_path, float) = find_non_finite(child)?;
        reversed_path.push(segment.to_string());
        Some((reversed_path, float))
    };
    match value {
        Value::Array(list) => {
            list.iter().enumerate().find_map(|(index, child)| find_in(&index, child))
        }
        Value::Object(map) => map.iter().find_map(|(key, child)| find_in(key, child)),
        _ => value.as_f64().filter(|float| !float.is_finite()).map(|float| (Vec::new(), float)),
    }
}

/// Adds the hint for converting a text file without loss.
pub fn add_tree_hint(input: &Input, failure: Failure) -> Failure {
    match input.format {
        Format::Lax | Format::Pgex => {
            failure.with_help("`convert --to json --tree` keeps every name and value, in order")
        }
        _ => failure,
    }
}
