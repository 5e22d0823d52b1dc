//! Detects a misspelled field name in a condition.

use super::selection::Purpose;
use super::{Editor, Selection};
use crate::error::create_excerpt;
use crate::{Error, Result};

/// Distinguishes a [`Condition`](super::Condition) that no record meets from one whose field no
/// record has, in one file or in several.
///
/// ```
/// use triform::edit::{Editor, FieldCheck, Selection};
///
/// let level = Editor::from(triform::pgex::Document::parse("NPC\nID:1;\nID:9;\nNPC_END\n")?);
/// let selection = Selection::new("/NPC/*".parse()?).filter("DI=9".parse()?);
/// let mut check = FieldCheck::new(&selection);
/// check.add_file(&level)?;
/// assert_eq!(check.finish().unwrap_err().message(), "no record at /NPC/* has the field `DI`");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FieldCheck<'a> {
    selection: &'a Selection,
    /// One for each condition.
    states: Vec<FieldState>,
}

#[derive(Clone, Debug, PartialEq)]
enum FieldState {
    /// The pattern has matched no record yet.
    Untested,
    /// It has the similar name that a model knows, if there is one.
    Missing(Option<&'static str>),
    Found,
}

impl<'a> FieldCheck<'a> {
    /// Starts a check of the conditions of `selection`.
    pub fn new(selection: &'a Selection) -> Self {
        Self { selection, states: vec![FieldState::Untested; selection.get_conditions().len()] }
    }

    /// Looks for each field in the records that the pattern matches in `editor`, and in their model.
    pub fn add_file(&mut self, editor: &Editor) -> Result<()> {
        if self.states.iter().all(|state| *state == FieldState::Found) {
            return Ok(());
        }
        // A record that omits the selected field may be the one that has the condition's field.
        let file = &*editor.0;
        let matches = self.selection.find_matches(file, Purpose::Set)?;
        for (condition, state) in self.selection.get_conditions().iter().zip(&mut self.states) {
            for field in matches.iter().map(|found| condition.find_field(file, found)) {
                *state = match *state {
                    FieldState::Found => break,
                    _ if file.find_default(&field).is_some() => FieldState::Found,
                    _ if !matches!(file.read_value(&field), Ok(None)) => FieldState::Found,
                    FieldState::Missing(Some(_)) => continue,
                    _ => FieldState::Missing(file.find_similar_name(&field)),
                };
            }
        }
        Ok(())
    }

    /// Returns an error if the pattern matched some records, and none has the field of a condition.
    pub fn finish(self) -> Result<()> {
        for (condition, state) in self.selection.get_conditions().iter().zip(self.states) {
            if let FieldState::Missing(similar) = state {
                let field = condition.get_field().to_string();
                return Err(Error::data(format_args!(
                    "no record at {} has the field `{}`{}",
                    create_excerpt(&self.selection.get_pattern().to_string()),
                    create_excerpt(field.trim_start_matches('/')),
                    similar.map(|name| format!("; its name is `{name}`")).unwrap_or_default()
                )));
            }
        }
        Ok(())
    }
}
