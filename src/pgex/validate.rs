//! Validation of PGE-X that has no schema.

use super::Options;
use crate::validation::{AnyValue, Report, Validator};

/// Checks the grammar, and that every value has a type.
impl Validator for Options {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        report.add_if_error(self.from_slice::<AnyValue>(file));
    }
}
