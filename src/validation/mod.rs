#![cfg_attr(
    feature = "moondust",
    doc = "[moondust.md#validation]: crate::pgex::moondust#validation\n"
)]
#![doc = include_str!("../../docs/validation.md")]

mod diagnostic;
pub(crate) mod loss;
mod report;
mod visit;

pub use diagnostic::{Diagnostic, Severity};
use foldhash::HashMap;
pub(crate) use report::Report;
pub(crate) use visit::AnyValue;

/// The maximum number of errors, and separately of warnings, that are reported for one file.
pub const MAX_DIAGNOSTICS: usize = 100;

/// Predicts whether the program that a file is meant for reads it correctly.
///
/// This trait is sealed. Its implementors are listed in the [module documentation](self).
pub trait Validator {
    /// Adds the diagnostics of `file` to `report`.
    #[doc(hidden)]
    fn run_checks(&self, file: &[u8], report: &mut Report);

    /// Returns the errors and warnings of `file`, ordered by position.
    ///
    /// After [`MAX_DIAGNOSTICS`] of one severity, a last diagnostic reports that more follow.
    fn validate(&self, file: &[u8]) -> Vec<Diagnostic> {
        Report::collect(self, file, &mut |_| true)
    }

    /// Returns the errors of `edited` that none of `originals` has, so that a file that is already
    /// invalid can still be edited. An edit has one original, and a merge has two.
    ///
    /// Two kinds of warning are errors when they are new: a name that resembles a known one, and
    /// invalid JSON in a field that contains JSON text.
    fn find_new_errors(&self, originals: &[&[u8]], edited: &[u8]) -> Vec<Diagnostic> {
        if Report::collect(self, edited, &mut Diagnostic::promote_if_new).is_empty() {
            return Vec::new();
        }
        let mut original_counts = HashMap::<_, usize>::default();
        for original in originals {
            Report::collect(self, original, &mut |diagnostic| {
                if diagnostic.promote_if_new() {
                    *original_counts.entry(diagnostic.get_identity()).or_default() += 1;
                }
                false
            });
        }
        Report::collect(self, edited, &mut |diagnostic| {
            diagnostic.promote_if_new()
                && match original_counts.get_mut(&diagnostic.get_identity()) {
                    Some(count @ 1..) => {
                        *count -= 1;
                        false
                    }
                    _ => true,
                }
        })
    }
}
