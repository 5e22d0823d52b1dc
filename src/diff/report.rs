//! The result of a diff, and how it is printed.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

/// A change that occurs at least this many times is printed once, with its count.
const MIN_SUMMARY_COUNT: usize = 4;

/// The differences between two versions of a file.
///
/// It prints one line for each change, and one line with a count for a change that occurs four times
/// or more. `{:#}` prints every change.
///
/// ```
/// let diff = triform::lax::diff("volume 3\nmuted no\n", "muted no\r\nvolume   4 # loud\r\n")?;
/// assert_eq!(diff.to_string(), "/volume: 3 -> 4\n");
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Diff {
    /// The lines of all changes, with no separator.
    text: String,
    changes: Vec<Change>,
    /// The number of changes for each scope and summary, which the key separates by a line feed.
    counts: IndexMap<String, usize, RandomState>,
    key_buffer: String,
}

#[derive(Clone)]
struct Change {
    /// The end of the line in [`Diff::text`]. It starts at the end of the previous one.
    end: usize,
    /// An index into [`Diff::counts`], unless the change is never summarized.
    group: Option<u32>,
}

/// What a change applies to.
#[derive(Clone, Default)]
pub struct Subject {
    /// Identifies one value, such as `NPC 12 (ID 89 at 64,-32)`.
    pub label: String,
    /// Is the same for all values whose changes can be summarized together, such as `NPC`.
    pub scope: String,
}

impl Subject {
    /// Returns the subject of the part `name` of this one.
    pub fn join(&self, name: &str) -> Self {
        let join = |text: &str| [text, if text.is_empty() { "" } else { " " }, name].concat();
        Self { label: join(&self.label), scope: join(&self.scope) }
    }
}

impl Diff {
    /// Whether the two versions have the same meaning.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// One line for each change, without a line end.
    pub fn changes(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.changes.iter().enumerate().map(|(index, change)| {
            let start = index.checked_sub(1).map_or(0, |previous| self.changes[previous].end);
            &self.text[start..change.end]
        })
    }

    pub(crate) fn push(&mut self, subject: &Subject, description: &str) {
        self.push_with_summary(subject, description, description);
    }

    /// Adds a change that is grouped by `summary`, which omits what is particular to `subject`.
    pub(crate) fn push_with_summary(
        &mut self,
        subject: &Subject,
        description: &str,
        summary: &str,
    ) {
        let group = self.count_change(&[&subject.scope, "\n", summary]);
        let separator = if subject.label.is_empty() { "" } else { ": " };
        self.push_line(&[&subject.label, separator, description], Some(group));
    }

    /// Adds the concatenation of `pieces` as one line.
    #[inline]
    pub(crate) fn push_line(&mut self, pieces: &[&str], group: Option<usize>) {
        pieces.iter().for_each(|piece| self.text.push_str(piece));
        self.changes.push(Change { end: self.text.len(), group: group.map(|group| group as u32) });
    }

    /// Adds the changes of `other` that this diff lacks, each followed by `suffix`.
    pub(crate) fn extend_with_suffix(&mut self, other: &Self, suffix: &str) {
        let existing: HashSet<String> = self.changes().map(String::from).collect();
        for (line, change) in other.changes().zip(&other.changes) {
            if !existing.contains(line) {
                let key = change.group.and_then(|group| other.counts.get_index(group as usize));
                let group = key.map(|(key, _)| self.count_change(&[key, suffix]));
                self.push_line(&[line, suffix], group);
            }
        }
    }

    /// Increments the count whose key is the concatenation of `pieces`, and returns its index.
    #[inline]
    fn count_change(&mut self, pieces: &[&str]) -> usize {
        self.key_buffer.clear();
        pieces.iter().for_each(|piece| self.key_buffer.push_str(piece));
        let group = match self.counts.get_index_of(&self.key_buffer) {
            Some(group) => group,
            None => self.counts.insert_full(self.key_buffer.clone(), 0).0,
        };
        self.counts[group] += 1;
        group
    }
}

impl Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut is_printed = vec![false; self.counts.len()];
        for (line, change) in self.changes().zip(&self.changes) {
            let is_summarized = |&group: &usize| self.counts[group] >= MIN_SUMMARY_COUNT;
            match change
                .group
                .map(|group| group as usize)
                .filter(is_summarized)
                .filter(|_| !f.alternate())
            {
                None => writeln!(f, "{line}")?,
                Some(group) if std::mem::replace(&mut is_printed[group], true) => {}
                Some(group) => {
                    let (key, count) = self.counts.get_index(group).ok_or(fmt::Error)?;
                    let (scope, summary) = key.split_once('\n').ok_or(fmt::Error)?;
                    writeln!(f, "{scope} ({count} times): {summary}")?;
                }
            }
        }
        Ok(())
    }
}

impl Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.changes()).finish()
    }
}

/// Returns `old -> new`. Of long values, it omits the parts that are far from any difference.
pub fn describe_change(old: &str, new: &str) -> String {
    const MAX_COMPLETE_LEN: usize = 100;
    const CONTEXT_CHARS: usize = 24;

    fn measure_common(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
        let common: Vec<_> = old.zip(new).take_while(|(old, new)| old == new).collect();
        common.iter().rev().skip(CONTEXT_CHARS).map(|pair| pair.0.len_utf8()).sum()
    }

    if old.len().max(new.len()) <= MAX_COMPLETE_LEN {
        return [old, " -> ", new].concat();
    }
    let prefix_len = measure_common(old.chars(), new.chars());
    let (old, new) = (&old[prefix_len..], &new[prefix_len..]);
    let suffix_len = measure_common(old.chars().rev(), new.chars().rev());
    let [before, after] = [prefix_len, suffix_len].map(|len| if len > 0 { "…" } else { "" });
    let [old, new] = [old, new].map(|value| &value[..value.len() - suffix_len]);
    [before, old, after, " -> ", before, new, after].concat()
}

/// Returns `text` in double quotes, with backslashes, quotes and control characters escaped.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text, |c| matches!(c, '"' | '\\') || c.is_control()))
}

/// Escapes control characters, so that `text` is one line that a terminal does not interpret.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    escape(text, char::is_control)
}

fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 2);
    for c in text.chars() {
        if needs_escape(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}
