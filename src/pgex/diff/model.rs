//! What a model adds to the text of a record: its identity, and its fields' names and defaults.

use std::borrow::Cow;
use std::ops::Range;

use super::syntax::{Entry, Lines, Member, Records, is_same_marker};
use super::value::{self, ValueType};
use crate::diff::hash::{compute_hash, hash_words};
use crate::diff::matching::{Fingerprint, List};
use crate::diff::sequence;
use crate::text::{number, scan};

type Markers = &'static [&'static str];

/// The model of a file, or of the records of one section. The default has no information.
#[derive(Default)]
pub struct RecordModel {
    pub identity: Identity,
    /// Whether the order of the records has so little effect that it is never a merge conflict.
    pub is_unordered: bool,
    pub members: Vec<MemberModel>,
}

/// How a record is recognized in another version of its list. With no marker, it is recognized by its
/// similarity and its neighbours.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    /// Whether all lines of the section are one record.
    pub is_single: bool,
    /// The markers whose values are unique in the list, such as a name.
    pub key: Markers,
    /// The markers of an object's type.
    pub class: Markers,
    /// The markers of an object's two coordinates, or none.
    pub position: Markers,
}

/// The part of an [`Identity`] that a marker is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Key,
    Class,
    /// The coordinate on this axis.
    Position(usize),
    None,
}

impl Identity {
    pub fn get_role(&self, marker: &str) -> Role {
        let find = |markers: Markers| markers.iter().position(|own| is_same_marker(own, marker));
        match (find(self.position), find(self.key), find(self.class)) {
            (Some(axis), ..) => Role::Position(axis),
            (_, Some(_), _) => Role::Key,
            (.., Some(_)) => Role::Class,
            _ => Role::None,
        }
    }
}

pub struct MemberModel {
    pub marker: &'static str,
    /// `marker` and a `:` as a little-endian word, and the mask of those bytes.
    pub packed_marker: (u64, u64),
    /// The [`compute_hash`] of `marker`.
    pub marker_hash: u64,
    pub role: Role,
    /// The name that a diff shows.
    pub name: &'static str,
    pub value_type: ValueType,
    /// The canonical text of the value that an omitted field has.
    pub default: Option<String>,
    /// `default`, if that is an integer.
    pub default_integer: Option<i64>,
    /// The model of the records of a section, or of those inside an array of strings.
    pub records: RecordModel,
}

static NO_MODEL: RecordModel = RecordModel {
    identity: Identity { is_single: false, key: &[], class: &[], position: &[] },
    is_unordered: false,
    members: Vec::new(),
};

impl RecordModel {
    pub fn find_member(&self, marker: &str) -> Option<&MemberModel> {
        self.members.iter().find(|member| is_same_marker(member.marker, marker))
    }

    /// Returns the model of the records in the member `marker`.
    pub fn get_child(&self, marker: &str) -> &Self {
        self.find_member(marker).map_or(&NO_MODEL, |member| &member.records)
    }

    pub fn is_known(&self) -> bool {
        !self.members.is_empty()
    }

    /// Returns the canonical text of `member`, and whether that is its default.
    #[inline]
    pub fn normalize_member<'a>(&self, member: &Member<'a>) -> (Cow<'a, str>, bool) {
        let model = self.find_member(member.marker);
        let text =
            value::normalize_member(member, model.map_or(ValueType::Other, |m| m.value_type));
        let is_default = model.and_then(|model| model.default.as_deref()) == Some(&text);
        (text, is_default)
    }

    /// Returns the canonical text of all occurrences of the member `name`. It is `None` for an omitted
    /// member with no default.
    pub fn normalize_entries<'a>(
        &'a self,
        name: &str,
        entries: &[Entry<'a>],
    ) -> Option<Cow<'a, str>> {
        let normalize = |entry: &Entry<'a>| self.normalize_member(&entry.member).0;
        match entries {
            [] => self.find_member(name)?.default.as_deref().map(Cow::from),
            [entry] => Some(normalize(entry)),
            _ => Some(entries.iter().map(normalize).collect::<Vec<_>>().join("; ").into()),
        }
    }

    /// Calls `visit` with the model, the value and the value's range of each leading field of `record` that
    /// is a canonical integer in the model's order. Returns the remainder, unless that is blank.
    ///
    /// Such fields are most of a real level. This fast path reads them in a quarter of the
    /// instructions of [`Lines::visit_members`] and [`normalize_member`](Self::normalize_member).
    #[inline(always)]
    pub fn visit_leading_integers<'a>(
        &self,
        record: Lines<'a>,
        mut visit: impl FnMut(&MemberModel, i64, Range<usize>),
    ) -> Option<Lines<'a>> {
        let (mut offset, mut members) = (0, self.members.iter());
        while let Some(window) = record.get_window::<24>(offset)
            && window[0] > b' '
            && let Some(word) = window.first_chunk().copied().map(u64::from_le_bytes)
            && let Some(member) = members.find(|m| word & m.packed_marker.1 == m.packed_marker.0)
            && let Some(value) = scan::get_window(window, member.marker.len() + 1)
            && let Some((integer, len)) = number::parse_integer_prefix(value)
            && value[len] == b';'
            && (value[0] != b'0' || len == 1)
        {
            let start = offset + member.marker.len() + 1;
            visit(member, integer, start..start + len);
            offset = start + len + 1;
        }
        Some(record.skip(offset)).filter(|rest| !matches!(rest.as_str(), "\n" | "\r\n"))
    }

    pub fn compute_fingerprint(&self, record: Lines) -> Fingerprint {
        let (identity, mut fingerprint) = (&self.identity, Fingerprint::default());
        fingerprint.key = identity.key.first().map(|_| 0);
        fingerprint.position = identity.position.first().map(|_| [0; 2]);
        let rest = self.visit_leading_integers(record, |member, integer, _| {
            if let Role::Position(axis) = member.role {
                fingerprint.position.get_or_insert_default()[axis] = integer;
            } else if member.default_integer != Some(integer) {
                let hash = hash_words([member.marker_hash, integer as u64]);
                add_field(&mut fingerprint, member.role, hash);
            }
        });
        if let Some(rest) = rest {
            rest.visit_members(|member| self.add_member(&mut fingerprint, &member));
        }
        fingerprint.finish()
    }

    fn add_member(&self, fingerprint: &mut Fingerprint, member: &Member) {
        let role = self.identity.get_role(member.marker);
        if let Role::Position(axis) = role
            && let Some(coordinate) = member.parse_integer()
        {
            fingerprint.position.get_or_insert_default()[axis] = coordinate;
        } else if member.value.is_none() {
            fingerprint.push_field(hash_section(member));
        } else if let (text, false) = self.normalize_member(member) {
            // An integer has the same hash as on the fast path.
            let integer = value::is_canonical_integer(&text).then(|| text.parse::<i64>().ok());
            let word = integer.flatten().map_or_else(|| compute_hash(&*text), |n| n as u64);
            add_field(fingerprint, role, hash_words([compute_hash(member.marker), word]));
        }
    }

    /// Splits each version of a section, given as the bodies of its occurrences, into records, and
    /// calls `process` with them and with their lists for matching.
    pub fn with_records<'a, const N: usize, T>(
        &self,
        versions: [&[Lines<'a>]; N],
        process: impl FnOnce([&Records<'a>; N], [List; N]) -> T,
    ) -> T {
        let records = versions.map(Records::new);
        let records = records.each_ref();
        let tokens = sequence::intern(
            records
                .map(|list| (0..list.len()).map(|index| list.get(index).as_trimmed().as_bytes())),
        );
        let fingerprints = records.map(|list| |index| self.compute_fingerprint(list.get(index)));
        let get_list =
            |version: usize| List { tokens: &tokens[version], fingerprint: &fingerprints[version] };
        process(records, std::array::from_fn(get_list))
    }
}

#[inline(always)]
fn add_field(fingerprint: &mut Fingerprint, role: Role, hash: u64) {
    match role {
        Role::Key => fingerprint.key = fingerprint.key.map(|key| key.wrapping_add(hash)),
        Role::Class => fingerprint.class = fingerprint.class.wrapping_add(hash),
        _ => fingerprint.push_field(hash),
    }
}

/// Hashes the meaning of a sub-section without building its canonical text at every depth.
fn hash_section(section: &Member) -> u64 {
    let (_, body, _) = section.lines.split_section();
    let name_hash = compute_hash(section.marker);
    if body.is_plain_text() {
        return body.as_str().lines().fold(name_hash, |hash, line| compute_hash((hash, line)));
    }
    let get_content = |record| NO_MODEL.compute_fingerprint(record).get_content();
    body.split_records().fold(name_hash, |hash, record| compute_hash((hash, get_content(record))))
}
