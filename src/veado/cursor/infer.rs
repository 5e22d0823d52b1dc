//! Determines a value's kind when no type is given, from its type byte and its annotation.

use super::entry::BOOL_ANNOTATION_END;
use super::{Kind, VeadoCursor};
use crate::de::{Fields, Inference, ValueKind};
use crate::text::scan;
use crate::veado::annotation::Annotation;
use crate::veado::read::{self, TEXT};

impl<'de> VeadoCursor<'de> {
    #[inline(always)]
    pub(super) fn infer(&self) -> Inference {
        let create = Inference::new;
        if self.position.is_prefix() {
            let is_list =
                self.input.get(self.position.offset) == Some(&b'0') && self.peek_name() == b"0";
            return create(if is_list { ValueKind::Seq } else { ValueKind::Map })
                .or_canonical(ValueKind::KeyPrefix, !is_list);
        }
        let value = self.input.get(self.position.key_end..).unwrap_or_default();
        create(match (self.position.kind, value) {
            (Kind::Text, _) => ValueKind::String,
            (Kind::Positive | Kind::Negative, [1, 2..0x80, ..] | [2, 0x80..=0xFF, 1..0x80, ..]) => {
                ValueKind::Number
            }
            (Kind::Positive, [1, 0 | 1, ..]) if self.has_bool_annotation() => {
                return Inference::annotated(ValueKind::Bool);
            }
            (Kind::Positive | Kind::Negative, [3, 0x80..=0xFF, 0x80..=0xFF, 1..0x80, ..]) => {
                ValueKind::Number
            }
            (Kind::Positive | Kind::Negative, _) => return self.infer_integer(),
            (Kind::Start | Kind::EmptyMap, _) => ValueKind::Map,
            (Kind::Null, _) => ValueKind::Null,
            (Kind::EmptyList, _) => ValueKind::Seq,
            (Kind::Floats, _) if self.get_value().is_some_and(|value| value.len() == 8) => {
                return create(ValueKind::Number).or_lenient(ValueKind::Seq, true);
            }
            (Kind::Floats, _) => ValueKind::Seq,
            (Kind::Encoded, _) if self.get_value().is_some_and(|value| value.starts_with(b"H")) => {
                ValueKind::Seq
            }
            _ => ValueKind::Number,
        })
    }

    /// The fast path of `get_annotation`, for a value of one byte.
    #[inline(always)]
    fn has_bool_annotation(&self) -> bool {
        let (key_end, name_start) = (self.position.key_end, self.position.key_end + 5);
        let Some(&[_, _, TEXT, 1, len @ 3..0x80]) = scan::get_window(&self.input, key_end) else {
            return false;
        };
        let name_len = usize::from(len) - "?=".len();
        let before = self.input.get(key_end.wrapping_sub(name_len + 1));
        before.is_some_and(|&byte| byte == b'/' || usize::from(byte) == name_len)
            && scan::get_window(&self.input, name_start + name_len) == Some(BOOL_ANNOTATION_END)
            && scan::is_repeated_at(&self.input, key_end - name_len..key_end, name_start)
    }

    #[inline(never)]
    fn infer_integer(&self) -> Inference {
        let max_bool = u64::from(self.position.kind == Kind::Positive);
        if self
            .get_value()
            .and_then(read::parse_varint)
            .is_none_or(|magnitude| magnitude > max_bool)
        {
            return Inference::new(ValueKind::Number);
        }
        match self.parse_next_entry().and_then(|next| self.get_annotation(&next)) {
            Some(Annotation::Bool) => Inference::annotated(ValueKind::Bool),
            Some(_) => Inference::annotated(ValueKind::Number),
            None => Inference::new(ValueKind::Number).or_canonical(ValueKind::Bool, true),
        }
    }

    /// Whether the group at the cursor is the start of a map's longer key, whose value is a unit
    /// variant. Otherwise its next segment names a variant.
    pub(super) fn is_path_to_variant(&self, variants: Fields) -> bool {
        let is_variant = |name: &[u8]| variants.iter().any(|variant| variant.as_bytes() == name);
        let name = self.peek_name();
        !(name.starts_with(b"$") || is_variant(name))
            && self.find_value().is_ok_and(|value| is_variant(&self.input[value]))
    }
}
