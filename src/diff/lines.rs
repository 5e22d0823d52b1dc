//! Diff and merge by line, which ignore line ends.

use super::sequence;
use super::{Diff, Output, escape_controls};
use crate::text::input::find_next_line;

impl Diff {
    /// Compares two files line by line, for versions that their format's `diff` cannot read.
    ///
    /// ```
    /// let diff = triform::diff::Diff::from_lines(b"a\nb\n", b"a\r\nc\xff\r\n");
    /// assert_eq!(diff.to_string(), "line 2: -b\nline 2: +c\u{fffd}\n");
    /// ```
    pub fn from_lines(old: &[u8], new: &[u8]) -> Self {
        let lines = [old, new].map(|bytes| {
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            lines.map(strip_line_end).collect::<Vec<_>>()
        });
        let [old, new] = sequence::intern(lines.each_ref().map(|lines| lines.iter().copied()));
        let mut diff = Self::default();
        for hunk in sequence::list_hunks(&sequence::align(&old, &new), (old.len(), new.len())) {
            for ((range, lines), sign) in hunk.into_iter().zip(&lines).zip([": -", ": +"]) {
                for index in range {
                    let (number, line) = (index + 1, String::from_utf8_lossy(lines[index]));
                    let pieces = ["line ", &number.to_string(), sign, &escape_controls(&line)];
                    diff.push_line(&pieces, None);
                }
            }
        }
        diff
    }
}

fn strip_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// Splits `text` after each line feed.
fn split_lines(text: &str) -> impl ExactSizeIterator<Item = &str> {
    let bytes = text.as_bytes();
    let has_partial_line = bytes.last().is_some_and(|&byte| byte != b'\n');
    let line_count = memchr::memchr_iter(b'\n', bytes).count() + usize::from(has_partial_line);
    let mut start = 0;
    (0..line_count).map(move |_| {
        let end = find_next_line(bytes, start);
        &text[std::mem::replace(&mut start, end)..end]
    })
}

/// A merge by line that has no conflict.
pub struct LineMerge {
    /// Whether both sides removed the same lines. Either may have moved one of them elsewhere, so that
    /// the result undoes the other side's removal, or has the line twice.
    pub has_shared_removal: bool,
}

/// Merges ours, base and theirs as git does: changes conflict if they overlap or are adjacent, and
/// are not identical. After a conflict it returns `None`, and `output` is unchanged.
pub fn merge_lines(versions: [&str; 3], output: &mut Output) -> Option<LineMerge> {
    let [base, ours, theirs] = sequence::intern(
        [1, 0, 2]
            .map(|side| split_lines(versions[side]).map(|line| strip_line_end(line.as_bytes()))),
    );
    let [our_hunks, their_hunks] = [&ours, &theirs]
        .map(|side| sequence::list_hunks(&sequence::align(&base, side), (base.len(), side.len())));

    // The hunks of theirs to apply, each with the range of ours that it replaces.
    let (mut replacements, mut has_shared_removal) = (Vec::new(), false);
    let (mut pending, mut previous_ends) = (our_hunks.iter().peekable(), (0, 0));
    for [range, their_range] in &their_hunks {
        while let Some([base, ours]) = pending.next_if(|hunk| hunk[0].end < range.start) {
            previous_ends = (base.end, ours.end);
        }
        match pending.peek().filter(|hunk| hunk[0].start <= range.end) {
            None => {
                let start = previous_ends.1 + (range.start - previous_ends.0);
                replacements.push([start..start + range.len(), their_range.clone()]);
            }
            Some([our_base_range, our_range])
                if our_base_range == range
                    && ours[our_range.clone()] == theirs[their_range.clone()] =>
            {
                has_shared_removal |= !range.is_empty();
            }
            Some(_) => return None,
        }
    }

    let [our_lines, their_lines] = [0, 2].map(|side| Vec::from_iter(split_lines(versions[side])));
    let mut start = 0;
    for [our_range, their_range] in replacements {
        our_lines[start..our_range.start].iter().for_each(|line| output.push_ours(line));
        their_lines[their_range].iter().for_each(|line| output.push_lines(line));
        start = our_range.end;
    }
    our_lines[start..].iter().for_each(|line| output.push_ours(line));
    Some(LineMerge { has_shared_removal })
}
