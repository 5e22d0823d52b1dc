//! A section ends at the first line that closes it, even one inside a sub-section. The cursor does
//! not search for that line in advance, so it checks afterwards that it has not passed one.

use std::ops::Range;

use super::PgexCursor;
use crate::Result;
use crate::key_hashes::compute_fingerprint;
use crate::pgex::read::{self, Section};

/// The offset of the last consumed closing line, by a fingerprint of the section's name.
#[derive(Default)]
pub struct ClosingLines([usize; 16]);

impl ClosingLines {
    /// Records the closing `line` of the section `name`, unless the section may contain another.
    #[inline(always)]
    pub fn try_record(&mut self, bytes: &[u8], name: &Range<usize>, line: usize) -> bool {
        let last = self.get_slot(&bytes[name.clone()]);
        let is_first = *last <= name.start;
        if is_first {
            *last = line;
        }
        is_first
    }

    #[inline]
    pub fn record(&mut self, name: &[u8], line: usize) {
        *self.get_slot(name) = line;
    }

    /// Records a section that has been skipped, with any closing lines inside it.
    pub fn record_section(&mut self, bytes: &[u8], section: &Section) {
        if section.is_flat {
            self.record(&bytes[section.name.clone()], section.body.end);
        } else {
            self.0.fill(section.body.end);
        }
    }

    #[inline(always)]
    fn get_slot(&mut self, name: &[u8]) -> &mut usize {
        &mut self.0[compute_fingerprint(name) % 16]
    }
}

impl PgexCursor<'_> {
    /// Consumes the closing `line` of the section `name`.
    #[inline]
    pub(super) fn close_section(&mut self, name: &Range<usize>, line: Range<usize>) -> Result<()> {
        if !self.closing_lines.try_record(self.input.bytes(), name, line.start) {
            let section = read::parse_section(&self.input, name.start..self.input.len())?;
            if section.after <= line.start {
                return Err(self.create_structure_error(line.start));
            }
            self.closing_lines.record(&self.input.bytes()[name.clone()], line.start);
        }
        self.offset = line.end;
        Ok(())
    }
}
