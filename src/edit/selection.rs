//! A pattern, and conditions on the records that it matches.

use std::str::FromStr;

use super::{Editable, typing};
use crate::path::{Match, Query, Star, parse_index};
use crate::{Error, Path, Pattern, Result};

/// The values that a [`Pattern`] matches, in the records that meet some [`Condition`]s.
#[derive(Clone, Debug)]
pub struct Selection {
    pattern: Pattern,
    conditions: Vec<Condition>,
}

/// A field of a record and the value that it must equal. It is parsed from `NAME=VALUE`, where
/// `NAME` is a path inside the record. An omitted field has its model's default.
#[derive(Clone, Debug)]
pub struct Condition {
    field: Path,
    text: String,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Purpose {
    List,
    /// The matches have their values.
    Read,
    /// The fields that records omit match too.
    Set,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(condition: &str) -> Result<Self> {
        let parts = condition.split_once('=').filter(|(name, _)| !name.is_empty());
        let (name, text) = parts.ok_or_else(|| Error::data("expected NAME=VALUE"))?;
        Ok(Self { field: Path::parse(name), text: text.into() })
    }
}

impl Condition {
    pub(super) fn get_field(&self) -> &Path {
        &self.field
    }

    /// Returns the path of the field for the match `found`. Its record is the innermost one whose
    /// model has the field, or else the one that the last wildcard selected or is in.
    pub(super) fn find_field(&self, file: &dyn Editable, found: &Match) -> Path {
        let join = |len: usize| Path::from_iter(found.path[..len].iter().chain(&*self.field));
        let has_default = |&len: &usize| file.find_default(&join(len)[..=len]).is_some();
        // An item of a list is a record even if it has no field, so it never has its parent's.
        let is_item = |len: usize| {
            len > 0 && len == found.wildcard_len && parse_index(&found.path[len - 1]).is_some()
        };
        let is_record = |&len: &usize| is_item(len) || file.is_record(&found.path[..len]);
        let innermost = if found.wildcard_len == 0 { found.path.len() } else { found.wildcard_len };
        join(
            (0..=found.path.len())
                .rev()
                .find(has_default)
                .or_else(|| (0..=innermost).rev().find(is_record))
                .unwrap_or(0),
        )
    }

    fn is_met(&self, file: &dyn Editable, found: &Match) -> Result<bool> {
        let field = self.find_field(file, found);
        let value = file.read_value(&field)?.or_else(|| file.find_default(&field));
        Ok(value.is_some_and(|value| typing::is_equal(&value, &self.text)))
    }
}

impl Selection {
    /// Selects every match of `pattern`.
    pub fn new(pattern: Pattern) -> Self {
        Self { pattern, conditions: Vec::new() }
    }

    /// Keeps only the matches whose record also meets `condition`.
    #[must_use]
    pub fn filter(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Returns the one path that this names, or `None` if it has a wildcard or a condition.
    pub fn to_path(&self) -> Option<Path> {
        self.pattern.to_path().filter(|_| self.conditions.is_empty())
    }

    pub(super) fn get_pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub(super) fn get_conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// Returns the matches that meet the conditions.
    pub(super) fn select_matches(
        &self,
        file: &dyn Editable,
        purpose: Purpose,
    ) -> Result<Vec<Match>> {
        let mut selected = Vec::new();
        'matches: for found in self.find_matches(file, purpose)? {
            if found.missing_len > 0 && !self.is_omitted_field(file, &found) {
                continue;
            }
            for condition in &self.conditions {
                if !condition.is_met(file, &found)? {
                    continue 'matches;
                }
            }
            selected.push(found);
        }
        Ok(selected)
    }

    /// After a name that occurs once, `*` is that occurrence. It is the entries instead if the
    /// pattern lists them, or if only they lead to a value.
    pub(super) fn find_matches(&self, file: &dyn Editable, purpose: Purpose) -> Result<Vec<Match>> {
        let (includes_missing, reads_values) = (purpose == Purpose::Set, purpose == Purpose::Read);
        let find = |star| {
            file.find_matches(Query {
                pattern: &self.pattern,
                star,
                includes_missing,
                reads_values,
            })
        };
        let exists = |matches: &[Match]| matches.iter().any(|found| found.missing_len == 0);
        let has_field = |found: &Match| {
            let is_present = |condition: &Condition| {
                !matches!(file.read_value(&condition.find_field(file, found)), Ok(None))
            };
            self.conditions.iter().any(is_present)
        };
        if !self.pattern.has_star() || self.pattern.is_listing() && self.conditions.is_empty() {
            return find(Star::Entries);
        }
        let items = find(Star::SoleItem)?;
        if exists(&items) && (!self.pattern.is_listing() || items.iter().any(has_field)) {
            return Ok(items);
        }
        let entries = find(Star::Entries)?;
        Ok(if exists(&entries) { entries } else { items })
    }

    /// Returns `true` if `found` is a field that a model knows or a part of one, or a field of a
    /// record that the pattern names explicitly.
    fn is_omitted_field(&self, file: &dyn Editable, found: &Match) -> bool {
        let (existing, missing) = found.path.split_at(found.path.len() - found.missing_len);
        let is_in_record = || self.pattern.selects_named_records() && file.is_record(existing);
        let is_explicit = self.pattern.selects_named_records() || found.wildcard_len == 0;
        match missing {
            _ if missing.iter().any(|segment| parse_index(segment).is_some()) => false,
            [_] if is_in_record() => true,
            _ => {
                (missing.len() == 1 || is_explicit)
                    && file.find_default(&found.path[..=existing.len()]).is_some()
            }
        }
    }
}
