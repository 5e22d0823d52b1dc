//! Validation of dictionaries and containers.

use super::{Container, Options};
use crate::validation::{Diagnostic, Report, Validator};

/// Returns a description of the older format that `file` starts like, which this crate does not read.
///
/// ```
/// assert!(triform::veado::detect_legacy_format(b"PK\x03\x04").unwrap().contains("ZIP"));
/// ```
pub fn detect_legacy_format(file: &[u8]) -> Option<&'static str> {
    file.starts_with(b"PK\x03\x04").then_some("a ZIP archive, as veadotube mini 1.4 saves avatars")
}

/// Checks a container and each of its dictionaries, or one bare dictionary.
impl Validator for Options {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        report.set_binary();
        if let Some(format) = detect_legacy_format(file) {
            let message = format_args!("this is {format}, not a container or a dictionary");
            let help = "save it in a newer version of veadotube";
            report.add(Diagnostic::error(0..4, message).with_help(help));
        } else if !file.starts_with(Container::SIGNATURE) {
            report.add_if_error(self.parse_properties(file));
        } else if let Some(container) = report.add_if_error(self.parse_container(file)) {
            for chunk in container.chunks().filter(|chunk| chunk.has_properties()) {
                report.add_if_error(chunk.properties());
            }
        }
    }
}

/// The [`Validator`] of a `.veadoscene` file, which must be a container.
#[derive(Clone, Debug, Default)]
pub struct Scene(pub Options);

impl Validator for Scene {
    fn run_checks(&self, file: &[u8], report: &mut Report) {
        if file.starts_with(Container::SIGNATURE) || self.0.parse_properties(file).is_err() {
            return self.0.run_checks(file, report);
        }
        report.set_binary();
        let message = "this is a bare dictionary, but a scene must be a container";
        let help =
            "store the dictionary in a chunk of an existing scene, or name the file `.veado`";
        report.add(Diagnostic::error(0..0, message).with_help(help));
    }
}
