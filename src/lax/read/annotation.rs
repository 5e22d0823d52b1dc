//! Annotation comments, such as `#[list] NAME`, which give the type of the attribute below them.

use super::{find_name_end, is_space};
use crate::name::TypeSuffix;

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Annotation {
    /// The attribute is the only element of a list.
    List,
    /// The value's tokens are the elements of a list.
    Words,
    /// The rows of the value's block are the elements of a list.
    Rows,
    /// The value names a variant.
    Variant,
    /// The value and the children are a map with the key `$value`.
    Map,
}

impl Annotation {
    const ALL: [Self; 5] = [Self::List, Self::Words, Self::Rows, Self::Variant, Self::Map];

    pub fn get_keyword(self) -> &'static str {
        match self {
            Self::List => "#[list]",
            Self::Words => "#[words]",
            Self::Rows => "#[rows]",
            Self::Variant => "#[variant]",
            Self::Map => "#[map]",
        }
    }

    /// Parses a comment line into its annotation and the encoded name after the keyword. Only
    /// `#[list]` and `#[words]` may have no name, as in files of version 0.1.
    pub fn parse(line: &[u8]) -> Option<(Self, &[u8])> {
        let line = Some(line.trim_ascii()).filter(|line| line.starts_with(b"#["))?;
        let (annotation, rest) = Self::ALL.into_iter().find_map(|annotation| {
            Some((annotation, line.strip_prefix(annotation.get_keyword().as_bytes())?))
        })?;
        let name = rest.trim_ascii_start();
        let is_valid = match rest.first() {
            None => matches!(annotation, Self::List | Self::Words),
            Some(&byte) => is_space(byte) && find_name_end(name, 0..name.len()) == name.len(),
        };
        is_valid.then_some((annotation, name))
    }

    /// Appends the comment for an attribute whose name is written as `name`.
    pub fn write(self, out: &mut Vec<u8>, name: &[u8]) {
        let (stem, quote) = split_suffix(name);
        for part in [self.get_keyword().as_bytes(), b" ", stem, quote] {
            out.extend_from_slice(part);
        }
    }
}

/// Whether a comment line is an annotation.
pub fn is_annotation(line: &[u8]) -> bool {
    Annotation::parse(line).is_some()
}

/// The parts of an encoded name before and after its type suffix.
fn split_suffix(name: &[u8]) -> (&[u8], &[u8]) {
    let (stem, quote) = name.split_at(name.len() - usize::from(matches!(name, [b'"', .., b'"'])));
    let unsuffixed =
        TypeSuffix::from_name(stem).map(|suffix| &stem[..stem.len() - suffix.as_str().len()]);
    let is_unescaped =
        |stem: &&[u8]| stem.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
    (unsuffixed.filter(is_unescaped).unwrap_or(stem), quote)
}

/// A set of [`Annotation`]s.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub struct Annotations(u8);

impl Annotations {
    /// The annotations among the comment lines of `trivia` that apply to the encoded `name`.
    pub(super) fn collect(trivia: &[u8], name: &[u8]) -> Self {
        let (mut annotations, name) = (Self::default(), split_suffix(name));
        for (annotation, key) in trivia.split(|&byte| byte == b'\n').filter_map(Annotation::parse) {
            if key.is_empty() || split_suffix(key) == name {
                annotations.insert(annotation);
            }
        }
        annotations
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn contains(self, annotation: Annotation) -> bool {
        self.0 >> annotation as u8 & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, annotation: Annotation) {
        self.set(annotation, true);
    }

    #[inline]
    pub fn set(&mut self, annotation: Annotation, is_set: bool) {
        self.0 = self.0 & !(1 << annotation as u8) | u8::from(is_set) << annotation as u8;
    }

    #[cfg(feature = "definitions")]
    pub fn iter(self) -> impl Iterator<Item = Annotation> {
        Annotation::ALL.into_iter().filter(move |&annotation| self.contains(annotation))
    }
}
