//! Type annotations: text entries whose key ends with `?=`, which veadotube does not recognize.

/// What an annotation states. It is the entry's value.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Annotation {
    /// These two directly follow the entry that has the same key without `?=`.
    Bool,
    Integer,
    /// Directly precedes an entry whose last segments are one key, such as `a/b`. The annotation's
    /// own last segment is that key, escaped.
    Key,
}

impl Annotation {
    #[inline]
    pub fn get_text(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Integer => "int",
            Self::Key => "key",
        }
    }

    #[inline]
    pub fn parse(value: &[u8]) -> Option<Self> {
        [Self::Bool, Self::Integer, Self::Key]
            .into_iter()
            .find(|one| one.get_text().as_bytes() == value)
    }
}

/// Returns the key of the [`Annotation::Key`] which declares that `key[start..]` is one name.
pub fn encode_key_annotation(key: &str, start: usize) -> String {
    let mut annotation = key.as_bytes()[..start].to_vec();
    crate::name::escape(&mut annotation, &key.as_bytes()[start..], 1);
    String::from_utf8_lossy(&annotation).into_owned() + "?="
}
