//! The iterators of a [`Map`].

use std::iter::FusedIterator;
use std::{slice, vec};

use super::Map;
use crate::Value;

impl IntoIterator for Map {
    type Item = (String, Value);
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        IntoIter(self.entries.into_iter())
    }
}

impl<'a> IntoIterator for &'a Map {
    type Item = (&'a String, &'a Value);
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut Map {
    type Item = (&'a String, &'a mut Value);
    type IntoIter = IterMut<'a>;

    fn into_iter(self) -> IterMut<'a> {
        self.iter_mut()
    }
}

macro_rules! iterators {
    ($(
        $(#[$attribute:meta])*
        $name:ident$(<$a:lifetime>)?($inner:ty) -> $item:ty = $project:expr;
    )*) => {$(
        $(#[$attribute])*
        #[derive(Debug)]
        pub struct $name$(<$a>)?(pub(super) $inner);

        impl$(<$a>)? Iterator for $name$(<$a>)? {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.0.next().map($project)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl$(<$a>)? DoubleEndedIterator for $name$(<$a>)? {
            fn next_back(&mut self) -> Option<$item> {
                self.0.next_back().map($project)
            }
        }

        impl$(<$a>)? ExactSizeIterator for $name$(<$a>)? {}
        impl$(<$a>)? FusedIterator for $name$(<$a>)? {}
    )*};
}

type Pair = (String, Value);

iterators! {
    /// The iterator of [`Map::iter`].
    #[derive(Clone, Default)]
    Iter<'a>(slice::Iter<'a, Pair>) -> (&'a String, &'a Value) = |(k, v)| (k, v);
    /// The iterator of [`Map::iter_mut`].
    IterMut<'a>(slice::IterMut<'a, Pair>) -> (&'a String, &'a mut Value) = |(k, v)| (&*k, v);
    /// The iterator that moves the entries out of a [`Map`].
    IntoIter(vec::IntoIter<Pair>) -> (String, Value) = |pair| pair;
    /// The iterator of [`Map::keys`].
    #[derive(Clone)]
    Keys<'a>(slice::Iter<'a, Pair>) -> &'a String = |(k, _)| k;
    /// The iterator of [`Map::values`].
    #[derive(Clone)]
    Values<'a>(slice::Iter<'a, Pair>) -> &'a Value = |(_, v)| v;
    /// The iterator of [`Map::values_mut`].
    ValuesMut<'a>(slice::IterMut<'a, Pair>) -> &'a mut Value = |(_, v)| v;
    /// The iterator of [`Map::into_values`].
    IntoValues(vec::IntoIter<Pair>) -> Value = |(_, v)| v;
}
