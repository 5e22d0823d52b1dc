//! Keeps a field's name out of `$rest`, where it would read back as that field.

use foldhash::HashMap;

use super::{Map, Writer};
use crate::error::create_excerpt;
use crate::lax::read::{Lexer, Line};
use crate::{Error, Result};

/// The names of a struct that cannot be recovered from its finished lines.
#[derive(Default)]
pub struct RestNames {
    /// How many of the lines of each name are from `$rest`.
    rest: HashMap<String, usize>,
    /// The lines of fields that were omitted, such as a false flag's.
    omitted: Vec<u8>,
}

impl Writer {
    /// Records the current entry, which is `$rest`.
    pub(super) fn record_rest_names(&self, map: &mut Map) {
        let rest = &mut map.rest_names.get_or_insert_default().rest;
        for name in iter_names(&self.out[map.line..], map.indent) {
            *rest.entry(name).or_default() += 1;
        }
    }

    pub(super) fn record_omitted_field(&self, map: &mut Map) {
        let omitted = &mut map.rest_names.get_or_insert_default().omitted;
        omitted.extend_from_slice(&self.out[map.line..map.name_end]);
    }

    #[inline(never)]
    pub(super) fn check_rest_names(&self, map: &Map, rest_names: RestNames) -> Result<()> {
        let RestNames { mut rest, omitted } = rest_names;
        if rest.is_empty() {
            return Ok(());
        }
        // These fields leave no line of their name.
        let lineless = ["$rest"].iter().chain(map.is_root.then_some(&"$header"));
        let skipped =
            self.skipped[map.skipped..].iter().chain(lineless).map(|&name| name.to_owned());
        let lines =
            iter_names(&self.out[map.start..], map.indent).chain(iter_names(&omitted, map.indent));
        for name in lines.chain(skipped) {
            match rest.get_mut(&name) {
                Some(0) => {
                    let name = create_excerpt(&name);
                    return Err(Error::data(format_args!(
                        "`$rest` holds `{name}`, a field's name"
                    )));
                }
                Some(left) => *left -= 1,
                None => {}
            }
        }
        Ok(())
    }
}

/// The names of the attributes at one indent.
fn iter_names(lines: &[u8], indent: usize) -> impl Iterator<Item = String> {
    let (lexer, mut line) = (Lexer::default(), Line::default());
    std::iter::from_fn(move || {
        loop {
            let attribute = Some(lexer.find_attribute(lines, line.end))
                .filter(|attribute| attribute.column > 0)?;
            lexer.parse_line(lines, attribute, &mut line).ok()?;
            if attribute.column as usize == indent + 1 {
                return Some(line.decode_name(lines));
            }
        }
    })
}
