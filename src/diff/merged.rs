//! The result of a merge, and the writer of its lines.

use crate::text::input::BOM;

/// The result of a three-way merge.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Merged {
    /// The merged file, with conflict markers around each conflict.
    pub text: String,
    /// The number of conflicts. The file is valid only if this is 0.
    pub conflict_count: usize,
}

/// Builds a [`Merged`] that has the line ends of "ours".
pub struct Output {
    text: String,
    conflict_count: usize,
    line_end: &'static str,
    has_final_line_end: bool,
}

impl Output {
    /// `versions` are the complete texts of ours, base and theirs.
    pub fn new(versions: [&str; 3]) -> Self {
        let first_line = versions.iter().find_map(|text| Some(text.split_once('\n')?.0));
        let merge_flag = |get_flag: fn(&str) -> bool| match versions.map(get_flag) {
            [ours, base, theirs] if ours == base => theirs,
            [ours, ..] => ours,
        };
        let mut text = String::with_capacity(versions[0].len().max(versions[2].len()));
        text.extend(merge_flag(|text| text.starts_with(BOM)).then_some(BOM));
        Self {
            text,
            conflict_count: 0,
            line_end: if first_line.is_some_and(|line| line.ends_with('\r')) {
                "\r\n"
            } else {
                "\n"
            },
            has_final_line_end: merge_flag(|text| text.is_empty() || text.ends_with('\n')),
        }
    }

    /// Appends lines of ours unchanged.
    pub fn push_ours(&mut self, lines: &str) {
        self.text.push_str(lines);
        if !lines.is_empty() && !lines.ends_with('\n') {
            self.text.push_str(if lines.ends_with('\r') { "\n" } else { self.line_end });
        }
    }

    /// Appends lines from any other source, with the line end of ours.
    pub fn push_lines(&mut self, lines: &str) {
        for line in lines.lines() {
            self.text.push_str(line);
            self.text.push_str(self.line_end);
        }
    }

    /// Appends the concatenation of `pieces` as one line, unless it is empty.
    pub fn push_line<'a>(&mut self, pieces: impl Iterator<Item = &'a str>) {
        let start = self.text.len();
        self.text.extend(pieces);
        if self.text.len() > start {
            self.text.push_str(self.line_end);
        }
    }

    pub fn push_conflict(&mut self, ours: &str, theirs: &str) {
        self.push_lines("<<<<<<< ours");
        self.push_ours(ours);
        self.push_lines("=======");
        self.push_lines(theirs);
        self.push_lines(">>>>>>> theirs");
        self.conflict_count += 1;
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// Discards what was appended since the output had the length `len`, which includes no conflict.
    pub fn truncate(&mut self, len: usize) {
        self.text.truncate(len);
    }

    pub fn finish(mut self) -> Merged {
        if !self.has_final_line_end
            && let Some(text) = self.text.strip_suffix('\n')
        {
            self.text.truncate(text.strip_suffix('\r').unwrap_or(text).len());
        }
        Merged { text: self.text, conflict_count: self.conflict_count }
    }
}
