//! Making a `Value` from Rust's own types, and comparing it with them.

use std::borrow::Cow;

use super::{Map, Number, Value};

macro_rules! from {
    ($($($source:ty),+ => |$it:pat_param| $value:expr;)*) => {$($(
        impl From<$source> for Value {
            #[inline]
            fn from($it: $source) -> Self {
                $value
            }
        }
    )+)*};
}

from! {
    () => |()| Self::Null;
    bool => |b| Self::Bool(b);
    u8, u16, u32, u64, u128, usize => |n| Self::Number(n.into());
    i8, i16, i32, i64, i128, isize => |n| Self::Number(n.into());
    f32 => |float| Self::Number(Number::from_f32(float));
    f64 => |float| Self::Number(Number::from_any_f64(float));
    Number => |n| Self::Number(n);
    String => |text| Self::String(text);
    &str, Cow<'_, str> => |text| Self::String(text.into());
    Map => |map| Self::Object(map);
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, T::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Clone + Into<Value>> From<&[T]> for Value {
    fn from(items: &[T]) -> Self {
        items.iter().cloned().collect()
    }
}

/// Collects an array.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(T::into).collect())
    }
}

/// Collects an object.
impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let pairs = pairs.into_iter();
        Self::Object(pairs.map(|(k, v)| (k.into(), v.into())).collect())
    }
}

/// `==` in both directions. With `by_ref`, also for the references that `get` and `get_mut` return.
macro_rules! eq {
    (by_ref $($other:ty),+ => |$value:ident, $it:ident| $test:expr) => {$(
        eq!($other => |$value, $it| $test);
        eq!(@left &Value, $other, |value, it| **value == *it);
        eq!(@left &mut Value, $other, |value, it| **value == *it);
    )+};
    (@left $left:ty, $right:ty, |$a:ident, $b:ident| $test:expr) => {
        impl PartialEq<$right> for $left {
            fn eq(&self, $b: &$right) -> bool {
                let $a = self;
                $test
            }
        }
    };
    ($($other:ty),+ => |$value:ident, $it:ident| $test:expr) => {$(
        eq!(@left Value, $other, |$value, $it| $test);
        eq!(@left $other, Value, |it, value| *value == *it);
    )+};
}

eq!(str, &str, String => |value, text| value.as_str() == Some(text));
eq!(by_ref bool => |value, b| value.as_bool() == Some(*b));
eq!(by_ref u8, u16, u32, u64, u128, usize => |value, n| value.as_number() == Some(&(*n).into()));
eq!(by_ref i8, i16, i32, i64, i128, isize => |value, n| value.as_number() == Some(&(*n).into()));
eq!(by_ref f32 => |value, float| value.as_f64().map(|wide| wide as f32) == Some(*float));
eq!(by_ref f64 => |value, float| value.as_f64() == Some(*float));
