//! The syntax of paths and patterns.

mod resolve;

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt::{self, Display};
use std::ops::Deref;
use std::str::FromStr;

pub(crate) use resolve::{Match, Navigate, Query, Star, find, resolve};

/// The keys and list indices that lead to one value. It dereferences to its unescaped segments.
///
/// Its text is a JSON Pointer whose first `/` is optional. In a segment, `~1` is `/`, `~0` is `~`
/// and `~2` is `*`.
///
/// ```
/// use triform::Path;
///
/// let path = Path::parse("NPC/3").join("a/b");
/// assert_eq!(*path, ["NPC", "3", "a/b"]);
/// assert_eq!(path.to_string(), "/NPC/3/a~1b");
/// ```
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Path(Vec<String>);

impl Path {
    /// Parses a path. The empty text is the root, and `*` is an ordinary name.
    pub fn parse(text: &str) -> Self {
        split_segments(text).map(unescape_segment).collect()
    }

    /// Appends a key or an index, which is not escaped.
    pub fn push(&mut self, segment: impl ToString) {
        self.0.push(segment.to_string());
    }

    /// Removes and returns the last segment.
    pub fn pop(&mut self) -> Option<String> {
        self.0.pop()
    }

    /// Returns this path with one more segment.
    #[must_use]
    pub fn join(&self, segment: impl ToString) -> Self {
        let mut path = self.clone();
        path.push(segment);
        path
    }
}

impl Deref for Path {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<S: Into<String>> FromIterator<S> for Path {
    fn from_iter<I: IntoIterator<Item = S>>(segments: I) -> Self {
        Self(segments.into_iter().map(Into::into).collect())
    }
}

/// Prints the text that both [`Path::parse`] and [`Pattern::parse`] read as this path.
impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.iter().try_for_each(|segment| {
            f.write_str("/").and_then(|()| f.write_str(&escape_segment(segment)))
        })
    }
}

/// A [`Path`] in which the segment `*` matches any one segment, and `**` any number of them.
///
/// ```
/// use triform::{Path, Pattern};
///
/// assert_eq!(Pattern::parse("/NPC/0").to_path(), Some(Path::parse("NPC/0")));
/// assert_eq!(Pattern::parse("/NPC/*").to_path(), None);
/// ```
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Pattern(Vec<Selector>);

#[derive(Clone, Debug, Eq, PartialEq)]
enum Selector {
    Literal(String),
    AnySegment,
    AnyDepth,
}

impl Selector {
    fn to_literal(&self) -> Option<String> {
        if let Self::Literal(segment) = self { Some(segment.clone()) } else { None }
    }
}

impl Pattern {
    /// Parses a pattern. Both the empty text and `/` are the root.
    pub fn parse(text: &str) -> Self {
        let segments = split_segments(if text == "/" { "" } else { text });
        let mut selectors = Vec::from_iter(segments.map(|segment| match segment {
            "*" => Selector::AnySegment,
            "**" => Selector::AnyDepth,
            _ => Selector::Literal(unescape_segment(segment).into()),
        }));
        selectors.dedup_by(|next, previous| *next == Selector::AnyDepth && next == previous);
        Self(selectors)
    }

    /// Returns the one path that this pattern names, or `None` if it has a wildcard.
    pub fn to_path(&self) -> Option<Path> {
        self.0.iter().map(Selector::to_literal).collect()
    }
}

impl FromStr for Pattern {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::parse(text))
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|selector| match selector {
            Selector::Literal(segment) => write!(f, "/{}", escape_segment(segment)),
            Selector::AnySegment => f.write_str("/*"),
            Selector::AnyDepth => f.write_str("/**"),
        })
    }
}

fn split_segments(text: &str) -> impl Iterator<Item = &str> {
    text.strip_prefix('/').unwrap_or(text).split('/').filter(move |_| !text.is_empty())
}

/// Returns the unescaped segments of a strict RFC 6901 `pointer`, or `None` if it has text before
/// the first `/`.
pub(crate) fn split_pointer(pointer: &str) -> Option<impl Iterator<Item = Cow<'_, str>>> {
    let is_absolute = pointer.is_empty() || pointer.starts_with('/');
    is_absolute.then(|| split_segments(pointer).map(unescape_pointer_segment))
}

fn unescape_pointer_segment(segment: &str) -> Cow<'_, str> {
    if !segment.contains('~') {
        return segment.into();
    }
    // `~0` is replaced last, or `~01` would become `/`.
    segment.replace("~1", "/").replace("~0", "~").into()
}

fn unescape_segment(segment: &str) -> Cow<'_, str> {
    if !segment.contains("~2") {
        return unescape_pointer_segment(segment);
    }
    unescape_pointer_segment(&segment.replace("~2", "*")).into_owned().into()
}

fn escape_segment(segment: &str) -> Cow<'_, str> {
    match segment {
        "*" | "**" => segment.replace('*', "~2").into(),
        _ if segment.contains(['~', '/']) => segment.replace('~', "~0").replace('/', "~1").into(),
        _ => segment.into(),
    }
}

/// Parses `segment` as a list index, which has no sign and no leading zero.
pub(crate) fn parse_index(segment: &str) -> Option<usize> {
    crate::name::parse_index(segment.as_bytes())
}
