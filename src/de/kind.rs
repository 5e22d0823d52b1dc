//! The kinds of value that `deserialize_any` can deliver.

/// One interpretation of a value.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum ValueKind {
    Null,
    Bool,
    /// An integer if the value is one, and otherwise a float.
    Number,
    String,
    Seq,
    Map,
    /// A map of one entry, whose key is the variant name that the value starts with.
    Enum,
    /// No value: the value's keys continue its own key, and are entries of the parent map.
    KeyPrefix,
}

impl ValueKind {
    pub const ALL: [Self; 8] = {
        use ValueKind::*;
        [Null, Bool, Number, String, Seq, Map, Enum, KeyPrefix]
    };
}

/// A set of [`ValueKind`]s.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct KindSet(u8);

impl KindSet {
    #[inline]
    pub fn insert(&mut self, kind: ValueKind) {
        self.0 |= 1 << kind as u8;
    }

    #[inline]
    pub fn contains(self, kind: ValueKind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = ValueKind> {
        ValueKind::ALL.into_iter().filter(move |&kind| self.contains(kind))
    }
}

/// What a value is when no type is given.
#[derive(Clone, Copy, Debug)]
pub struct Inference {
    /// The literal interpretation.
    pub kind: ValueKind,
    /// The other kinds that a typed call accepts for the same bytes.
    pub alternatives: KindSet,
    /// The alternatives that a writer emits with exactly these bytes, such as `true` for `1`.
    pub canonical: KindSet,
    pub is_annotated: bool,
}

impl Inference {
    /// A value with one interpretation.
    #[inline]
    pub fn new(kind: ValueKind) -> Self {
        Self {
            kind,
            alternatives: KindSet::default(),
            canonical: KindSet::default(),
            is_annotated: false,
        }
    }

    /// A value whose annotation rules out its alternatives.
    #[inline]
    pub fn annotated(kind: ValueKind) -> Self {
        Self { is_annotated: true, ..Self::new(kind) }
    }

    /// Adds `kind` as an alternative that only lenient reading accepts, if `condition` is true.
    #[inline]
    pub fn or_lenient(mut self, kind: ValueKind, condition: bool) -> Self {
        self.alternatives.0 |= u8::from(condition) << kind as u8;
        self
    }

    /// Adds `kind` as an alternative that has the same bytes when written, if `condition` is true.
    #[inline]
    pub fn or_canonical(mut self, kind: ValueKind, condition: bool) -> Self {
        self.canonical.0 |= u8::from(condition) << kind as u8;
        self.or_lenient(kind, condition)
    }
}
