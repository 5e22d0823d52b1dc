//! Enums: a variant's name is an attribute's value, or the name of its only child.

use std::ops::Range;

use super::{Key, LaxCursor, Map, NO_OFFSET, State};
use crate::Result;
use crate::de::{Cursor, Fields, VariantForm};
use crate::lax::read::{Annotation, ValueSyntax};
use crate::lax::tokens;
use crate::text::input::trim;
use crate::text::scan;

impl LaxCursor<'_> {
    /// Opens an attribute whose value is one token, or that has only children.
    #[inline]
    pub(super) fn try_open_variant(&mut self) -> Option<VariantForm<Key>> {
        let (bytes, start) = (self.input.bytes(), &self.position);
        if !start.is_attribute() || start.is_value_only() {
            return None;
        }
        match bytes.get(start.offset..)? {
            [b'\n', ..] => self.find_canonical_child().map(|_| VariantForm::Map),
            [b' ', b'A'..=b'Z' | b'a'..=b'z', ..] => {
                let end = scan::find(bytes, start.offset + 1, tokens::may_end_token);
                (bytes.get(end) == Some(&b'\n')).then_some(())?;
                let name = Key::from_verbatim(start.offset + 1..end);
                (self.position.offset, self.position.state) = (end, State::Children);
                Some(VariantForm::Tagged(name))
            }
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn open_variant_slow(
        &mut self,
        variants: Fields,
    ) -> Result<Option<VariantForm<Key>>> {
        self.split_into_rows()?;
        Ok(Some(match (self.position.state, self.line.syntax) {
            (State::Rest, _) => return self.open_unclaimed_variant(variants),
            (State::RestItem, _) => {
                self.position.state = State::Single;
                VariantForm::Tagged(self.get_name()?)
            }
            (State::Token | State::Header, _) => VariantForm::Name,
            (State::Root | State::Children, _) => VariantForm::Map,
            (State::Row | State::Content, _) | (_, ValueSyntax::Bare) => {
                self.enter_content(variants)
            }
            (_, ValueSyntax::Quoted) if self.has_children()? => self.enter_content(variants),
            (_, ValueSyntax::Absent) if self.has_children()? => VariantForm::Map,
            _ => VariantForm::Name,
        }))
    }

    /// Opens the last child of `$rest` that is one of `variants`, or else its first child.
    fn open_unclaimed_variant(&mut self, variants: Fields) -> Result<Option<VariantForm<Key>>> {
        let start = self.position;
        let (mut map, mut chosen) = (Map::new(start.column), None);
        while let Some(key) = self.next_unclaimed_child(&mut map, self.fields)? {
            if chosen.is_none() || variants.contains(&&*self.get_key_text(key)) {
                chosen = Some(self.position);
            }
        }
        self.position = chosen.unwrap_or(start);
        chosen.map_or(Ok(None), |_| self.open_variant_slow(variants))
    }

    /// Consumes the variant's name that the value starts with, and an integer before that.
    fn enter_content(&mut self, variants: Fields) -> VariantForm<Key> {
        let value = trim(self.input.bytes(), self.get_token_range());
        let name = self.find_variant_name(value.clone(), variants);
        let has_tokens =
            tokens::find_token(self.input.bytes(), name.end..value.end, false).is_some();
        let position = &mut self.position;
        (position.offset, position.state) = match position.state {
            State::Row => (name.end, State::Row),
            _ if has_tokens => (name.end, State::Content),
            _ => (NO_OFFSET, State::Children),
        };
        if variants.is_empty() {
            // No type is known, so the index must be delivered.
            position.annotations.insert(Annotation::Variant);
        }
        VariantForm::Tagged(Key::from_verbatim(name))
    }

    /// With no `variants`, any token can be the name.
    fn find_variant_name(&self, value: Range<usize>, variants: Fields) -> Range<usize> {
        let is_variant = |range: &Range<usize>| variants.contains(&&self.input[range.clone()]);
        if value.len() <= 1 || is_variant(&value) {
            return value;
        }
        let mut tokens = self.iter_tokens().peekable();
        let index = tokens.next_if(|token| self.is_integer(token.clone()));
        match tokens.next() {
            Some(token) if variants.is_empty() || is_variant(&token) => token,
            Some(token) if index.is_some() => token.start..value.end,
            _ => value,
        }
    }

    /// The integer before the variant's name in the loaded line.
    pub(super) fn find_index(&self) -> Option<Range<usize>> {
        let mut tokens = tokens::iter_tokens(self.input.bytes(), self.line.value.clone(), false);
        tokens.next().filter(|token| self.is_integer(token.clone()))
    }

    /// Whether a unit variant can skip its content. Laidout's kinds of object need no fields.
    pub(super) fn is_content_empty(&mut self) -> Result<bool> {
        if self.position.state != State::Children {
            self.load_line()?;
            let is_skippable = self.is_laidout
                && (self.position.is_attribute() || self.is_integer(self.get_token_range()));
            if !is_skippable && self.find_token().is_some() {
                return Ok(false);
            }
        }
        Ok(self.is_laidout || !self.has_children()?)
    }
}
