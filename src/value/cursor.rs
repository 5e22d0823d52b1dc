//! The [`Cursor`] over a [`Value`].

use std::marker::PhantomData;
use std::ops::Range;

use super::{Kind, Map, Value, map};
use crate::de::{
    Cursor, DuplicateRule, Fields, Inference, SeqRequest, Step, ValueKind, VariantForm,
};
use crate::error::create_excerpt;
use crate::text::input::Text;
use crate::text::number::{self, BigInteger, Float};
use crate::{Error, Result};

/// Whether strings of a `Value` that is borrowed for `'a` can be borrowed for `'de`.
pub trait StringOwnership<'a, 'de> {
    fn borrow_text(text: &'a str) -> Text<'de, 'a>;
}

pub struct Borrowed;
pub struct Owned;

impl<'de> StringOwnership<'de, 'de> for Borrowed {
    #[inline]
    fn borrow_text(text: &'de str) -> Text<'de, 'de> {
        Text::Borrowed(text)
    }
}

impl<'a, 'de> StringOwnership<'a, 'de> for Owned {
    #[inline]
    fn borrow_text(text: &'a str) -> Text<'de, 'a> {
        Text::Transient(text)
    }
}

pub struct ValueCursor<'a, O> {
    value: &'a Value,
    /// The contents of the root, if the caller has a `&Map` and no `Value` around it.
    root_map: Option<&'a Map>,
    /// The index of `value` in depth-first order.
    id: usize,
    /// Whether a format gives a field name a meaning other than the key of that name.
    is_special_field: Option<fn(&str) -> bool>,
    ownership: PhantomData<O>,
}

/// Replaces a list or map once it is opened, so that its descendants are not counted twice.
static CONSUMED: Value = Value::Null;

/// Represents a root whose contents are `ValueCursor::root_map`.
static ROOT_MAP: Value = Value::Object(Map::new());

#[inline(always)]
fn count_descendants(value: &Value) -> usize {
    #[inline(never)]
    fn count_all<'a>(children: impl Iterator<Item = &'a Value>) -> usize {
        children.map(|child| 1 + count_descendants(child)).sum()
    }
    match value {
        Value::Array(elements) => count_all(elements.iter()),
        Value::Object(map) => count_all(map.values()),
        _ => 0,
    }
}

impl<'a, O> ValueCursor<'a, O> {
    pub fn new(value: &'a Value, is_special_field: Option<fn(&str) -> bool>) -> Self {
        Self { value, root_map: None, id: 0, is_special_field, ownership: PhantomData }
    }

    pub fn from_map(map: &'a Map) -> Self {
        Self { root_map: Some(map), ..Self::new(&ROOT_MAP, None) }
    }

    #[inline]
    fn get_map(&self) -> Option<&'a Map> {
        if std::ptr::eq(self.value, &ROOT_MAP) { self.root_map } else { self.value.as_object() }
    }

    /// Skips the current value and moves to `next`. Returns whether there is one.
    #[inline(always)]
    fn move_to(&mut self, next: Option<&'a Value>) -> bool {
        self.id += count_descendants(self.value) + usize::from(next.is_some());
        self.value = next.unwrap_or(&CONSUMED);
        next.is_some()
    }
}

impl<'a, 'de, O: StringOwnership<'a, 'de>> Cursor<'de> for ValueCursor<'a, O> {
    type Checkpoint = (&'a Value, usize);
    type Key = &'a str;
    type Map = map::Iter<'a>;
    type Seq = std::slice::Iter<'a, Value>;

    fn get_checkpoint(&self) -> Self::Checkpoint {
        (self.value, self.id)
    }

    fn restore(&mut self, checkpoint: Self::Checkpoint) {
        (self.value, self.id) = checkpoint;
    }

    fn get_value_id(&self) -> usize {
        self.id
    }

    fn get_span(&mut self) -> Result<Range<usize>> {
        Ok(0..0)
    }

    fn measure_size(&mut self) -> usize {
        let count_entries =
            |map: &Map| map.values().map(|child| 1 + count_descendants(child)).sum();
        8 * self.get_map().map_or_else(|| count_descendants(self.value), count_entries)
    }

    fn is_null(&mut self) -> bool {
        self.value.is_null()
    }

    fn read_bool(&mut self) -> Option<bool> {
        self.value.as_bool().or_else(|| self.value.as_u64().filter(|&n| n <= 1).map(|n| n == 1))
    }

    #[inline]
    fn try_read_bool(&mut self) -> Option<bool> {
        self.value.as_bool()
    }

    #[inline]
    fn try_read_float<F: Float>(&mut self) -> Option<F> {
        self.read_float()
    }

    #[inline]
    fn try_read_integer<I: TryFrom<i64>>(&mut self) -> Option<I> {
        self.value.as_i64()?.try_into().ok()
    }

    fn read_integer(&mut self) -> Option<BigInteger> {
        match self.value.as_number()?.get_kind() {
            Kind::Positive(n) => Some(BigInteger::Positive(n)),
            Kind::Negative(n) => Some(BigInteger::Negative(n)),
            Kind::Float(_) => None,
        }
    }

    fn read_float<F: Float>(&mut self) -> Option<F> {
        let value = self.value.as_f64()?;
        // Halfway between two `f32`s, only the digits that were parsed determine the nearer one.
        if F::IS_F32 && value.is_finite() && value.to_bits().trailing_zeros() == 28 {
            return number::parse_float(zmij::Buffer::new().format(value).as_bytes());
        }
        F::narrow(value)
    }

    fn read_string(&mut self) -> Option<Text<'de, '_>> {
        self.value.as_str().map(O::borrow_text)
    }

    fn infer_kind(&mut self) -> Result<Inference> {
        let inference = Inference::new(match self.value {
            Value::Null => ValueKind::Null,
            Value::Bool(_) => ValueKind::Bool,
            Value::Number(_) => ValueKind::Number,
            Value::String(_) => ValueKind::String,
            Value::Array(_) => ValueKind::Seq,
            Value::Object(_) => ValueKind::Map,
        });
        Ok(inference.or_canonical(ValueKind::Bool, matches!(self.value.as_u64(), Some(0 | 1))))
    }

    fn skip(&mut self, _: usize) -> Result<bool> {
        Ok(true)
    }

    fn open_seq(&mut self, _: SeqRequest, seq: &mut Self::Seq) -> Result<bool> {
        let Some(elements) = self.value.as_array() else { return Ok(false) };
        (*seq, self.value) = (elements.iter(), &CONSUMED);
        Ok(true)
    }

    fn next_element(&mut self, seq: &mut Self::Seq) -> Result<bool> {
        Ok(self.move_to(seq.next()))
    }

    #[inline]
    fn try_next_element(&mut self, seq: &mut Self::Seq) -> bool {
        seq.next().is_some_and(|element| self.move_to(Some(element)))
    }

    fn get_remaining_len(&self, seq: &Self::Seq) -> Option<usize> {
        Some(seq.len())
    }

    #[inline]
    fn open_map(&mut self, fields: Fields, map: &mut Self::Map) -> Result<bool> {
        // Only the format can determine which entries a special field represents.
        let has_all = |object: &&Map| {
            self.is_special_field.is_none_or(|is_special| {
                fields.iter().all(|field| !is_special(field) || object.contains_key(*field))
            })
        };
        let Some(object) = self.get_map().filter(has_all) else { return Ok(false) };
        (*map, self.value) = (object.iter(), &CONSUMED);
        Ok(true)
    }

    #[inline(always)]
    fn try_open_map(&mut self, fields: Fields, map: &mut Self::Map) -> bool {
        self.is_special_field.is_none() && self.open_map(fields, map).is_ok_and(|is_map| is_map)
    }

    #[inline(always)]
    fn try_next_key(&mut self, map: &mut Self::Map) -> Step<'_, &'a str> {
        let (key, value) = map.next().unzip();
        self.move_to(value);
        key.map_or(Step::End, |key| Step::Entry(key, key.as_bytes()))
    }

    fn next_key(&mut self, map: &mut Self::Map) -> Result<Option<&'a str>> {
        Ok(if let Step::Entry(key, _) = self.try_next_key(map) { Some(key) } else { None })
    }

    fn get_key_text(&mut self, key: &'a str) -> Text<'de, '_> {
        O::borrow_text(key)
    }

    fn get_key_bytes(&mut self, key: &'a str) -> &[u8] {
        key.as_bytes()
    }

    fn open_variant(&mut self, _: Fields) -> Result<Option<VariantForm<&'a str>>> {
        Ok(Some(if self.value.is_object() { VariantForm::Map } else { VariantForm::Name }))
    }

    fn get_duplicate_rule(&self) -> DuplicateRule {
        DuplicateRule::Unique
    }

    fn describe(&mut self) -> Result<String> {
        Ok(match self.value {
            Value::Null => "null".into(),
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "a map".into(),
            scalar => format!("`{}`", create_excerpt(&scalar.to_string())),
        })
    }

    fn locate(&mut self, _: &mut Error, _: Option<&'a str>) {}
}
