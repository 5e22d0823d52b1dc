//! Finding one value inside another.

use std::ops;

use super::{Map, Value};

/// What a [`Value`] can be indexed by: a string for an object, a `usize` for an array.
///
/// The trait is sealed.
pub trait Index: Sealed {}

impl<T: Sealed + ?Sized> Index for T {}

pub trait Sealed {
    fn to_step(&self) -> Step<'_>;
}

impl Sealed for usize {
    #[inline]
    fn to_step(&self) -> Step<'_> {
        Step::Position(*self)
    }
}

impl Sealed for str {
    #[inline]
    fn to_step(&self) -> Step<'_> {
        Step::Key(self)
    }
}

impl Sealed for String {
    #[inline]
    fn to_step(&self) -> Step<'_> {
        Step::Key(self)
    }
}

impl<T: Sealed + ?Sized> Sealed for &T {
    fn to_step(&self) -> Step<'_> {
        T::to_step(self)
    }
}

pub enum Step<'a> {
    Position(usize),
    Key(&'a str),
}

impl Step<'_> {
    #[inline]
    pub(super) fn find(self, value: &Value) -> Option<&Value> {
        match self {
            Self::Position(position) => value.as_array()?.get(position),
            Self::Key(key) => value.as_object()?.get(key),
        }
    }

    #[inline]
    pub(super) fn find_mut(self, value: &mut Value) -> Option<&mut Value> {
        match self {
            Self::Position(position) => value.as_array_mut()?.get_mut(position),
            Self::Key(key) => value.as_object_mut()?.get_mut(key),
        }
    }

    #[track_caller]
    fn find_or_insert(self, value: &mut Value) -> &mut Value {
        if let (Self::Key(_), Value::Null) = (&self, &value) {
            *value = Value::Object(Map::new());
        }
        match (self, value) {
            (Self::Position(position), Value::Array(items)) => &mut items[position],
            (Self::Key(key), Value::Object(map)) => map.entry(key).or_insert(Value::Null),
            (Self::Position(position), _) => panic!("no item {position}: this is not an array"),
            (Self::Key(key), _) => panic!("no key {key:?}: this is not an object"),
        }
    }
}

/// Anything missing reads as null, so lookups can be chained.
impl<I: Index> ops::Index<I> for Value {
    type Output = Value;

    fn index(&self, index: I) -> &Value {
        self.get(index).unwrap_or_default()
    }
}

/// A missing key is inserted, and null becomes an object that contains it.
///
/// # Panics
///
/// If a position is past the end of the array, or the value is of the wrong kind for the index.
impl<I: Index> ops::IndexMut<I> for Value {
    fn index_mut(&mut self, index: I) -> &mut Value {
        index.to_step().find_or_insert(self)
    }
}
