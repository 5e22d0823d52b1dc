//! The records and the members of a text whose grammar was checked, as slices of it.

use std::ops::Range;

use serde::de::IgnoredAny;

use crate::diff::hash::compute_hash;
use crate::name::TypeSuffix;
use crate::pgex::Options;
use crate::pgex::read::{self, Fields, Line};
use crate::text::input::{get_content_start, trim};
use crate::text::scan;

/// Returns `text` without its byte order mark, if it is valid PGE-X.
pub fn check_grammar(text: &str) -> crate::Result<&str> {
    Options::new().from_str(text).map(|IgnoredAny| strip_bom(text))
}

pub fn strip_bom(text: &str) -> &str {
    &text[get_content_start(text)..]
}

/// A part of a text. It keeps what follows it, which the scanners read ahead into.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    rest: &'a str,
    len: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, len: text.len() }
    }

    pub fn as_str(self) -> &'a str {
        &self.rest[..self.len]
    }

    /// The text without the white space and the blank lines around it.
    pub fn as_trimmed(self) -> &'a str {
        // Without its line feed, a record takes the fast path of `trim`.
        let len = self.len - usize::from(self.as_str().ends_with('\n'));
        &self.rest[trim(self.rest.as_bytes(), 0..len)]
    }

    fn slice(self, range: Range<usize>) -> Self {
        Self { rest: &self.rest[range.start..], len: range.len() }
    }

    /// Returns what follows the first `len` bytes.
    pub fn skip(self, len: usize) -> Self {
        self.slice(len..self.len)
    }

    /// Returns the `N` bytes at `offset`, which may extend beyond this part.
    #[inline(always)]
    pub fn get_window<const N: usize>(self, offset: usize) -> Option<&'a [u8; N]> {
        scan::get_window(self.rest.as_bytes(), offset)
    }

    /// The blank lines at the start.
    pub fn get_leading_blank(self) -> &'a str {
        &self.rest[..self.skip_blank(0)]
    }

    fn skip_blank(self, offset: usize) -> usize {
        read::skip_blank(self.rest.as_bytes(), offset..self.len)
    }

    pub fn is_plain_text(self) -> bool {
        read::is_plain_text(self.rest, 0..self.len)
    }

    pub fn starts_with_record(self) -> bool {
        let start = self.skip_blank(0);
        start < self.len && read::classify_line(self.rest.as_bytes(), start) == Line::Record
    }

    /// Splits a section's body into records, each with its sub-sections and the blank lines after it.
    pub fn split_records(self) -> impl Iterator<Item = Self> {
        let mut start = self.skip_blank(0);
        std::iter::from_fn(move || {
            (start < self.len).then(|| {
                let end = read::find_record_end(self.rest, start..self.len).unwrap_or(self.len);
                self.slice(std::mem::replace(&mut start, end)..end)
            })
        })
    }

    /// Splits a section into its opening line, its body, and its closing line with what follows it.
    pub fn split_section(self) -> (&'a str, Self, &'a str) {
        let body = read::parse_section(self.rest, 0..self.len).map_or(0..0, |section| section.body);
        (&self.rest[..body.start], self.slice(body.clone()), &self.rest[body.end..self.len])
    }

    /// Calls `visit` with the fields and the sub-sections of all lines, in order.
    pub fn visit_members(self, mut visit: impl FnMut(Member<'a>)) {
        let (text, bytes) = (self.rest, self.rest.as_bytes());
        let mut start = self.skip_blank(0);
        while start < self.len {
            let end;
            if read::classify_line(bytes, start) == Line::Record {
                let mut fields = Fields::new(bytes, start);
                loop {
                    let field = match fields
                        .next_unescaped(bytes)
                        .map_or_else(|| fields.next(bytes), |field| Ok(Some(field)))
                    {
                        Ok(Some(field)) => field,
                        Ok(None) => break,
                        Err(_) => return,
                    };
                    let lines = self.slice(field.marker.start..field.value.end);
                    let value = Some(&text[trim(bytes, field.value)]);
                    visit(Member { marker: &text[trim(bytes, field.marker)], value, lines });
                }
                end = self.skip_blank(fields.offset);
            } else {
                let Ok(section) = read::parse_section(text, start..self.len) else { return };
                end = self.skip_blank(section.after);
                visit(Member {
                    marker: &text[section.name],
                    value: None,
                    lines: self.slice(start..end),
                });
            }
            start = end;
        }
    }
}

/// The records of one version of a section, in a third of the memory of their [`Lines`].
pub struct Records<'a> {
    /// The text from the first record on.
    text: &'a str,
    ranges: Vec<Range<u32>>,
}

impl<'a> Records<'a> {
    /// `bodies` are the section's occurrences in one text, in order.
    pub fn new(bodies: &[Lines<'a>]) -> Self {
        let (text, mut ranges) = (bodies.first().map_or("", |body| body.rest), Vec::new());
        for body in bodies {
            ranges.extend(body.split_records().map(|record| {
                let start = text.len() - record.rest.len();
                start as u32..(start + record.len) as u32
            }));
        }
        Self { text, ranges }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Lines<'a> {
        let range = &self.ranges[index];
        Lines { rest: &self.text[range.start as usize..], len: range.len() }
    }
}

pub fn concatenate<'a>(parts: impl IntoIterator<Item = &'a Lines<'a>>) -> String {
    parts.into_iter().map(|part| part.as_str()).collect()
}

/// A field or a section.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    /// The marker of a field or the name of a section, as it is written.
    pub marker: &'a str,
    /// The value of a field, as it is written.
    pub value: Option<&'a str>,
    /// A field without its `;`, or a section with the blank lines after it.
    pub lines: Lines<'a>,
}

impl<'a> Member<'a> {
    #[inline]
    pub fn parse_integer(&self) -> Option<i64> {
        self.value?.parse().ok()
    }

    /// The marker without a type annotation, so that a field and its annotation change together.
    #[inline]
    pub fn get_name(&self) -> &'a str {
        let is_annotation =
            self.value == Some("") || TypeSuffix::from_name(self.marker.as_bytes()).is_some();
        let split = if is_annotation { self.marker.rsplit_once('?') } else { None };
        split.map_or(self.marker, |(name, _)| name)
    }
}

/// Markers have a few bytes, for which a loop is faster than the call of `memcmp` in `==`.
#[inline]
pub fn is_same_marker(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

/// A member of one version of a record.
pub struct Entry<'a> {
    name_hash: u64,
    version: usize,
    /// The index among the members of its version.
    pub index: usize,
    pub member: Member<'a>,
}

/// The members of several versions of one record, grouped by name.
pub struct MemberTable<'a> {
    entries: Vec<Entry<'a>>,
}

/// The members of one name: for each version, its occurrences in order.
pub type Group<'t, 'a, const N: usize> = [&'t [Entry<'a>]; N];

impl<'a> MemberTable<'a> {
    /// Each version is the lines of one record, in one or several parts.
    pub fn new<const N: usize>(versions: [&[Lines<'a>]; N]) -> Self {
        let mut entries = Vec::with_capacity(6 * N);
        for (version, parts) in versions.into_iter().enumerate() {
            let start = entries.len();
            for part in parts {
                part.visit_members(|member| {
                    let name_hash = compute_hash(member.get_name());
                    entries.push(Entry {
                        name_hash,
                        version,
                        index: entries.len() - start,
                        member,
                    });
                });
            }
        }
        entries.sort_by_key(|entry| entry.name_hash);
        Self { entries }
    }

    /// Like [`new`](Self::new) for two versions of a record, but it may omit members that are equal.
    pub fn from_differences(records @ [old, new]: [Lines<'a>; 2]) -> Self {
        let pairs = old.as_str().bytes().zip(new.as_str().bytes());
        let len =
            pairs.take_while(|&(old, new)| old == new && old != b'\\' && old != b'\n').count();
        let len = old.as_str().as_bytes()[..len].iter().rposition(|&byte| byte == b';');
        let shared = &old.as_str()[..len.map_or(0, |offset| offset + 1)];
        let table = Self::new(records.map(|r| [r.skip(shared.len())]).each_ref().map(|r| &r[..]));
        // All occurrences of a name are compared together. The limit keeps this search linear.
        let is_split = |entry: &Entry| shared.contains(entry.member.get_name());
        if table.entries.len() > 16 || table.entries.iter().any(is_split) {
            return Self::new([&[old], &[new]]);
        }
        table
    }

    /// Returns each name with its group, in no particular order.
    pub fn list_groups<const N: usize>(&self) -> impl Iterator<Item = (&'a str, Group<'_, 'a, N>)> {
        self.entries.chunk_by(|a, b| a.name_hash == b.name_hash).map(|mut entries| {
            let name = entries[0].member.get_name();
            let group = std::array::from_fn(|version| {
                let own;
                (own, entries) =
                    entries.split_at(entries.partition_point(|e| e.version == version));
                own
            });
            (name, group)
        })
    }
}

/// Whether two versions of a member have the same text.
pub fn has_equal_text(a: &[Entry], b: &[Entry]) -> bool {
    a.iter().map(|a| a.member.lines.as_str()).eq(b.iter().map(|b| b.member.lines.as_str()))
}

/// Returns the bodies of each version, if all members are sections of one name.
pub fn get_bodies<'a, const N: usize>(group: Group<'_, 'a, N>) -> Option<[Vec<Lines<'a>>; N]> {
    let mut members = group.iter().copied().flatten().map(|entry| entry.member);
    let marker = members.clone().next()?.marker;
    members.all(|member| member.value.is_none() && member.marker == marker).then(|| {
        group.map(|entries| entries.iter().map(|e| e.member.lines.split_section().1).collect())
    })
}
