//! The kind of a value when no type is given.

use std::ops::Range;

use super::{LaxCursor, Position, State};
use crate::Result;
use crate::de::{Inference, ValueKind};
use crate::lax::read::{Annotation, ValueSyntax};
use crate::lax::tokens;
use crate::name::TypeSuffix;
use crate::text::input::trim;
use crate::text::number;

/// Whether `text` is written like a variant that is one of Laxkit's color functions.
#[inline]
fn is_color(text: &[u8]) -> bool {
    text.ends_with(b")")
        && text.split(|&byte| byte == b'(').next().is_some_and(tokens::is_color_function)
}

/// Infers a bare bool or number.
#[inline(always)]
fn infer_literal(kind: ValueKind, is_integer: bool, is_token: bool) -> Inference {
    Inference::new(kind)
        .or_lenient(ValueKind::Seq, !is_token)
        .or_lenient(ValueKind::String, true)
        .or_lenient(ValueKind::Map, true)
        .or_lenient(ValueKind::Bool, is_integer)
}

impl LaxCursor<'_> {
    /// Infers an attribute that is one line with a bare value, or a list item that has only children.
    #[inline(always)]
    pub(super) fn try_infer_kind(&self) -> Option<Inference> {
        let &Position { state, annotations, .. } = &self.position;
        if !(matches!(state, State::Field | State::Item) && annotations.is_empty()) {
            return None;
        } else if let Some(child) = self.find_canonical_child() {
            let is_map = state == State::Item
                && !self.position.is_value_only()
                && self.input.bytes()[child.offset] != b'$';
            return is_map.then(|| self.infer_children(false));
        }
        if let Some([b' ', digits @ ..]) = self.get_window::<17>()
            && let Some((_, len)) = number::parse_integer_prefix(digits)
            && (digits[len % 16], digits[0] == b'0' && len > 1) == (b'\n', false)
        {
            return self
                .is_leaf(self.position.offset + 1 + len)
                .then(|| infer_literal(ValueKind::Number, true, false));
        }
        Some(self.infer_bare(self.find_leaf_value(|lanes| lanes.is(b'#'))?.0))
    }

    #[inline(never)]
    pub(super) fn infer_kind_slow(&mut self) -> Result<Inference> {
        if self.position.annotations.contains(Annotation::Rows) {
            self.split_into_rows()?;
        }
        self.load_line()?;
        let bytes = self.input.bytes();
        Ok(match self.position.state {
            State::Root | State::RestItem | State::Children => Inference::new(ValueKind::Map),
            State::Rest => Inference::new(ValueKind::Seq),
            State::Header => Inference::new(ValueKind::String),
            State::Token => match self.find_token() {
                Some(token) if bytes[token.start] != b'"' => self.infer_bare(token),
                _ => Inference::new(ValueKind::String),
            },
            State::Row | State::Content => self.infer_tokens(),
            _ => return self.infer_attribute(),
        })
    }

    /// Infers a row, or the tokens after a variant's name.
    fn infer_tokens(&self) -> Inference {
        let text = trim(self.input.bytes(), self.get_token_range());
        let mut tokens = self.iter_tokens();
        let (Some(first), second) = (tokens.next(), tokens.next()) else {
            return Inference::new(ValueKind::Null);
        };
        let is_text = tokens::infer_scalar(self.input.bytes(), first.clone()).is_none();
        match second {
            None if self.input.bytes()[first.start] != b'"' => {
                self.infer_bare(first).or_canonical(ValueKind::Seq, true)
            }
            _ => Inference::new(ValueKind::Seq)
                .or_canonical(ValueKind::Enum, is_text && self.position.state == State::Row)
                .or_lenient(ValueKind::String, !text.is_empty()),
        }
    }

    fn infer_attribute(&mut self) -> Result<Inference> {
        let (state, annotations) = (self.position.state, self.position.annotations);
        let is_list = annotations.contains(Annotation::List)
            || (annotations.contains(Annotation::Rows) && self.line.syntax == ValueSyntax::Block);
        if state == State::Field && is_list {
            return Ok(Inference::annotated(ValueKind::Seq));
        } else if state == State::Field && self.is_repeated()? {
            return Ok(Inference::new(ValueKind::Seq));
        }
        self.load_line()?;
        let (syntax, value) = (self.line.syntax, self.line.value.clone());
        let has_children = self.has_children()?;
        if annotations.contains(Annotation::Variant) && syntax == ValueSyntax::Bare {
            return Ok(Inference::annotated(ValueKind::Enum));
        } else if annotations.contains(Annotation::Map) && syntax != ValueSyntax::Absent {
            return Ok(Inference::annotated(ValueKind::Map));
        } else if has_children {
            let is_list = self.wraps_items()?;
            return Ok(if is_list {
                Inference::new(ValueKind::Seq)
            } else {
                self.infer_children(syntax != ValueSyntax::Absent)
            });
        } else if annotations.contains(Annotation::Words) {
            return Ok(Inference::annotated(ValueKind::Seq));
        } else if state == State::FirstItem
            && syntax == ValueSyntax::Bare
            && tokens::is_list(self.input.bytes(), value.clone())
            && (self.position.is_value_only() || !self.is_repeated()?)
        {
            self.split_into_tokens()?;
            return self.infer_kind_slow();
        }
        let create = |kind| Inference::new(kind).or_lenient(ValueKind::Seq, true);
        Ok(match (self.find_suffix()?, syntax) {
            (Some(TypeSuffix::Null), _) => Inference::new(ValueKind::Null),
            (Some(TypeSuffix::EmptyList), _) => Inference::new(ValueKind::Seq),
            (Some(TypeSuffix::EmptyMap), _) => Inference::new(ValueKind::Map),
            (_, ValueSyntax::Absent) => create(ValueKind::Bool)
                .or_lenient(ValueKind::String, true)
                .or_lenient(ValueKind::Map, true),
            (_, ValueSyntax::Bare) => self.infer_bare(value),
            _ => create(ValueKind::String).or_lenient(ValueKind::Map, true),
        })
    }

    /// Infers an attribute that has children. Only Laidout's may lose them to a scalar.
    #[inline]
    fn infer_children(&self, has_value: bool) -> Inference {
        Inference::new(ValueKind::Map)
            .or_lenient(ValueKind::Seq, true)
            .or_canonical(ValueKind::Enum, has_value)
            .or_lenient(ValueKind::String, has_value && self.is_laidout)
            .or_lenient(ValueKind::Number, has_value && self.is_laidout)
    }

    #[inline(always)]
    fn infer_bare(&self, range: Range<usize>) -> Inference {
        let bytes = self.input.bytes();
        let (text, is_token) = (&bytes[range.clone()], self.position.state == State::Token);
        match tokens::infer_scalar(bytes, range.clone()) {
            Some(kind) => infer_literal(
                kind,
                kind == ValueKind::Number && number::parse_integer(text).is_some(),
                is_token,
            ),
            None if !is_token && tokens::is_list(bytes, range) => {
                Inference::new(ValueKind::Seq).or_lenient(ValueKind::String, true)
            }
            None => {
                let is_numeric = matches!(text, [b'0'..=b'9' | b'+' | b'-' | b'.', ..]);
                let is_bool = text.len() <= "false".len() && tokens::parse_bool(text).is_some();
                Inference::new(ValueKind::String)
                    .or_lenient(ValueKind::Seq, !is_token)
                    .or_lenient(ValueKind::Map, true)
                    .or_lenient(ValueKind::Number, is_numeric)
                    .or_lenient(ValueKind::Enum, is_numeric)
                    .or_canonical(ValueKind::Enum, !is_token && is_color(text))
                    .or_lenient(ValueKind::Bool, is_bool)
            }
        }
    }
}
