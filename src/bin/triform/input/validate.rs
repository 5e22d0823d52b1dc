//! Validation of an input, and of the files that are written from it.

use std::path::Path;

use triform::validation::{Diagnostic, Validator};
use triform::{lax, pgex, veado};

use super::Input;
use crate::failure::Result;
use crate::format::{Format, has_extension};
use crate::json;
use crate::model::Model;

/// Returns the validator of a file that has `format` and the name `path`, or `None` for JSON.
pub fn select_validator(
    format: Format,
    model: Option<Model>,
    path: &Path,
    lax_options: &lax::Options,
) -> Option<Box<dyn Validator>> {
    Some(match (format, model) {
        (Format::Json, _) => return None,
        (Format::Pgex, Some(model)) => Box::new(model.kind),
        (Format::Pgex, None) => Box::new(pgex::Options::new()),
        (Format::Lax, _) if has_extension(path, "laidout") => {
            Box::new(lax::Laidout(lax_options.clone()))
        }
        (Format::Lax, _) => Box::new(lax_options.clone()),
        (Format::Veado, _) if has_extension(path, "veadoscene") => {
            Box::new(veado::Scene::default())
        }
        (Format::Veado, _) => Box::new(veado::Options::new()),
    })
}

impl Input {
    fn get_validator(&self) -> Option<Box<dyn Validator>> {
        select_validator(self.format, self.model, &self.path, &self.lax)
    }

    /// Returns the errors and warnings of this file.
    pub fn validate(&self) -> Result<Vec<Diagnostic>> {
        match self.get_validator() {
            Some(validator) => Ok(validator.validate(&self.bytes)),
            None => json::check_syntax(self).map(|()| Vec::new()),
        }
    }

    /// Fails if `edited` has an error that this file does not have.
    pub fn check_edit(&self, edited: &[u8]) -> Result {
        self.check_result(&[&self.bytes], edited)
    }

    /// Fails if `result`, a file of this kind, has an error that none of `originals` has.
    pub fn check_result(&self, originals: &[&[u8]], result: &[u8]) -> Result {
        let errors =
            self.get_validator().map(|validator| validator.find_new_errors(originals, result));
        match errors.filter(|errors| !errors.is_empty()) {
            Some(errors) => Err(self.describe_all(&errors, result).into()),
            None => Ok(()),
        }
    }
}
