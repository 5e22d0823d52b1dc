//! The one resolver, which applies a path or a pattern to a value, a document, a dictionary or a
//! container.

use foldhash::HashSet;

use super::{Path, Pattern, Selector, parse_index};
use crate::Value;

/// A position in some data, from which the resolver can descend.
pub(crate) trait Navigate: Sized {
    /// Returns the position of the entry or item that `segment` names.
    fn find_child(&self, segment: &str) -> Option<Self>;
    /// Returns the item count if the value is a list.
    fn count_items(&self) -> Option<usize>;
    /// Returns the distinct keys, in order, if the value is a map.
    fn list_keys(&self) -> Vec<String>;
    /// Returns `true` if the format stores a list of one item as that item, so that the index 0
    /// names this value too.
    fn is_sole_item(&self) -> bool {
        false
    }

    /// Returns the value here, or `None` if it cannot be read.
    fn try_read_value(&self) -> Option<Value> {
        None
    }

    /// Returns the segments that name the items or the entries.
    fn list_children(&self) -> Vec<String> {
        self.count_items().map_or_else(
            || self.list_keys(),
            |count| (0..count).map(|index| index.to_string()).collect(),
        )
    }

    /// Like `find_child`, but only an index can follow a list.
    fn find_child_strictly(&self, segment: &str) -> Option<Self> {
        let is_valid = parse_index(segment).is_some() || self.count_items().is_none();
        is_valid.then(|| self.find_child(segment))?
    }
}

/// Follows `segments` with `find_child` as far as they exist. Returns the last position and the
/// remaining segments.
pub(crate) fn resolve<N, S: AsRef<str>>(
    mut position: N,
    mut segments: &[S],
    find_child: impl Fn(&N, &str) -> Option<N>,
) -> (N, &[S]) {
    while let [segment, rest @ ..] = segments
        && let Some(child) = find_child(&position, segment.as_ref())
    {
        (position, segments) = (child, rest);
    }
    (position, segments)
}

/// Returns the position that `path` names below `root`, where only an index can follow a list.
pub(crate) fn find<N: Navigate>(root: N, path: &[String]) -> Option<N> {
    let (position, missing) = resolve(root, path, N::find_child_strictly);
    missing.is_empty().then_some(position)
}

/// What `*` selects after a value for which [`Navigate::is_sole_item`] is true and that is a map.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Star {
    SoleItem,
    Entries,
}

/// A path that a pattern selects.
pub(crate) struct Match {
    pub path: Path,
    /// How many segments of `path` name the value that the last wildcard matched.
    pub wildcard_len: usize,
    /// How many of the pattern's last, literal segments do not exist.
    pub missing_len: usize,
    /// The value, if the query asked for it and it could be read.
    pub value: Option<Value>,
}

impl Pattern {
    /// Returns `true` if a segment is `*`, the only selector that depends on [`Star`].
    pub(crate) fn has_star(&self) -> bool {
        self.0.contains(&Selector::AnySegment)
    }

    /// Returns `true` if the only `*` is the last segment.
    pub(crate) fn is_listing(&self) -> bool {
        self.0.iter().position(|selector| *selector == Selector::AnySegment).map(|index| index + 1)
            == Some(self.0.len())
    }

    /// Returns `true` if the last wildcard is a `*` that follows a name, as in `/page/*/label`.
    pub(crate) fn selects_named_records(&self) -> bool {
        let wildcard =
            self.0.iter().rposition(|selector| !matches!(selector, Selector::Literal(_)));
        matches!(
            self.0[..wildcard.map_or(0, |index| index + 1)],
            [.., Selector::Literal(_), Selector::AnySegment]
        )
    }
}

/// A pattern, and how to apply it.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub pattern: &'a Pattern,
    pub star: Star,
    /// Whether the segments after the last wildcard need not exist.
    pub includes_missing: bool,
    /// Whether to read each value, which saves resolving its path again.
    pub reads_values: bool,
}

impl Query<'_> {
    /// Returns the matches below `root` in document order. A last `**` matches only values that have
    /// no children.
    pub fn find_matches(self, root: &impl Navigate) -> Vec<Match> {
        let mut search = Search { query: self, path: Path::default(), matches: Vec::new() };
        search.visit(root, &self.pattern.0, 0, false);
        if self.pattern.0.iter().filter(|selector| **selector == Selector::AnyDepth).count() > 1 {
            let mut seen = HashSet::default();
            search.matches.retain(|found| seen.insert(found.path.clone()));
        }
        search.matches
    }
}

struct Search<'a> {
    query: Query<'a>,
    path: Path,
    matches: Vec<Match>,
}

impl Search<'_> {
    /// `follows_any_depth` is `true` if `**` led to `position`, which then has no alias as a sole item.
    fn visit<N: Navigate>(
        &mut self,
        position: &N,
        selectors: &[Selector],
        wildcard_len: usize,
        follows_any_depth: bool,
    ) {
        let len = self.path.len();
        match selectors {
            [] => {
                let value = self.query.reads_values.then(|| position.try_read_value()).flatten();
                self.matches.push(Match {
                    path: self.path.clone(),
                    wildcard_len,
                    missing_len: 0,
                    value,
                });
            }

            [Selector::Literal(segment), rest @ ..] => {
                let is_alias = || {
                    follows_any_depth
                        && segment == "0"
                        && position.is_sole_item()
                        && !position.list_keys().contains(segment)
                };
                match position.find_child_strictly(segment).filter(|_| !is_alias()) {
                    Some(child) => self.visit_child(segment, |search| {
                        search.visit(&child, rest, wildcard_len, false)
                    }),
                    None => self.add_missing(selectors, wildcard_len),
                }
            }
            [Selector::AnySegment, rest @ ..] => {
                let mut segments = position.list_children();
                if !follows_any_depth
                    && (self.query.star == Star::SoleItem || segments.is_empty())
                    && position.is_sole_item()
                    && !segments.iter().any(|key| key == "0")
                {
                    segments = vec!["0".into()];
                }
                self.visit_children(position, segments, |search, child| {
                    search.visit(child, rest, len + 1, false)
                });
            }
            [Selector::AnyDepth, rest @ ..] => {
                let segments = position.list_children();
                if !rest.is_empty() || (segments.is_empty() && len > 0) {
                    self.visit(position, rest, len, true);
                }
                self.visit_children(position, segments, |search, child| {
                    search.visit(child, selectors, len + 1, true)
                });
            }
        }
    }

    fn visit_children<N: Navigate>(
        &mut self,
        position: &N,
        segments: Vec<String>,
        visit: impl Fn(&mut Self, &N),
    ) {
        for segment in segments {
            if let Some(child) = position.find_child(&segment) {
                self.visit_child(&segment, |search| visit(search, &child));
            }
        }
    }

    fn visit_child(&mut self, segment: &str, visit: impl FnOnce(&mut Self)) {
        self.path.push(segment);
        visit(self);
        self.path.pop();
    }

    fn add_missing(&mut self, selectors: &[Selector], wildcard_len: usize) {
        let missing = self
            .query
            .includes_missing
            .then(|| selectors.iter().map(Selector::to_literal).collect::<Option<Vec<_>>>());
        if let Some(missing) = missing.flatten() {
            let path = self.path.iter().chain(&missing).collect();
            self.matches.push(Match {
                path,
                wildcard_len,
                missing_len: missing.len(),
                value: None,
            });
        }
    }
}
