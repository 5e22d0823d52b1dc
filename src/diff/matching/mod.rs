//! Determines which record of a new list is which record of an old one.
//!
//! Records have no identifier, so they are paired in passes, from the strongest evidence to the
//! weakest. A pair that has another plausible explanation is marked uncertain: a diff reports it, and
//! a merge combines no changes in it.

mod fingerprint;
mod index;
mod neighbours;
mod translation;

use std::cell::LazyCell;

pub use fingerprint::Fingerprint;
use foldhash::{HashMap, HashMapExt, HashSet};
use imara_diff::Token;
pub use index::Queues;
use index::find_unique_pairs;

use super::hash::hash_words;
use super::sequence;

/// One version of a list of records.
#[derive(Clone, Copy)]
pub struct List<'a> {
    /// One token for each record, equal for records with the same text.
    pub tokens: &'a [Token],
    /// Computes the fingerprint of the record at an index. It is called mostly for changed records.
    pub fingerprint: &'a dyn Fn(usize) -> Fingerprint,
}

/// The new version of an old record.
#[derive(Clone, Copy, Debug)]
pub struct Partner {
    index: u32,
    /// The vector from the old position to the new one. Each component wraps around.
    pub offset: [i64; 2],
    /// Whether anything but the position differs in meaning.
    pub is_edited: bool,
    /// Whether it has another order relative to the other pairs.
    pub is_reordered: bool,
    evidence: Evidence,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Evidence {
    Certain,
    /// Certain unless the record is reordered. Editors keep a record's order, and append new ones.
    CertainInOrder,
    Uncertain,
}

impl Partner {
    /// Returns the index in the new list.
    pub fn get_index(self) -> usize {
        self.index as usize
    }

    /// Whether the meaning differs, and not only the text.
    pub fn is_changed(self) -> bool {
        self.is_edited || self.offset != [0, 0]
    }

    pub fn is_certain(self) -> bool {
        match self.evidence {
            Evidence::Certain => true,
            Evidence::CertainInOrder => !self.is_reordered,
            Evidence::Uncertain => false,
        }
    }
}

/// A one-to-one matching between some of the records of two lists.
pub struct Matching {
    /// For each old record, its new version unless it was removed.
    pub partners: Vec<Option<Partner>>,
    /// For each new record, its old index unless it was added.
    origins: Vec<Option<u32>>,
}

impl Matching {
    pub fn new(old: List, new: List) -> Self {
        Self::try_match([old, new], true).unwrap_or_else(|| {
            // Some records were only reformatted, so all are compared by meaning instead of by text.
            let [old_tokens, new_tokens] = sequence::intern_hashes([old, new].map(|list| {
                (0..list.tokens.len()).map(move |index| (list.fingerprint)(index).get_content())
            }));
            let lists = [List { tokens: &old_tokens, ..old }, List { tokens: &new_tokens, ..new }];
            Self::try_match(lists, false).expect("only a check of the tokens fails")
        })
    }

    /// If `checks_tokens`, returns `None` when records of equal meaning have different tokens.
    fn try_match([old, new]: [List; 2], checks_tokens: bool) -> Option<Self> {
        let partners = vec![None; old.tokens.len()];
        let mut matching = Self { partners, origins: vec![None; new.tokens.len()] };
        matching.pair_identical(old.tokens, new.tokens);
        if matching.has_candidates() {
            let mut matcher = Matcher::new(&mut matching, old, new);
            if checks_tokens && matcher.has_reformatted_record() {
                return None;
            }
            matcher.pair_changed();
        }
        matching.mark_ambiguous_runs(old.tokens);
        matching.mark_reordered();
        Some(matching)
    }

    /// Pairs two records that differ at most by `offset` in their position.
    fn insert_moved(
        &mut self,
        (old, index): (usize, usize),
        offset: [i64; 2],
        evidence: Evidence,
    ) -> &mut Partner {
        self.origins[index] = Some(old as u32);
        self.partners[old].insert(Partner {
            index: index as u32,
            offset,
            is_edited: false,
            is_reordered: false,
            evidence,
        })
    }

    fn insert_unchanged(&mut self, pair: (usize, usize)) {
        self.insert_moved(pair, [0, 0], Evidence::Certain);
    }

    fn insert_changed(&mut self, [old, new]: [&Candidate; 2], evidence: Evidence) {
        let partner = self.insert_moved((old.0, new.0), old.1.get_offset(&new.1), evidence);
        partner.is_edited = old.1.get_attributes() != new.1.get_attributes();
    }

    /// Returns the old index of each new record, unless it was added.
    pub fn list_origins(&self) -> impl Iterator<Item = Option<usize>> {
        self.origins.iter().map(|origin| origin.map(|index| index as usize))
    }

    pub fn list_removed(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.partners.len()).filter(|&index| self.partners[index].is_none())
    }

    fn list_added(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.origins.len()).filter(|&index| self.origins[index].is_none())
    }

    /// Whether both lists have a record with no partner.
    fn has_candidates(&self) -> bool {
        self.list_removed().next().is_some() && self.list_added().next().is_some()
    }

    fn pair_identical(&mut self, old: &[Token], new: &[Token]) {
        for (old_index, new_index) in sequence::align(old, new) {
            self.insert_unchanged((old_index as usize, new_index as usize));
        }
        // Tokens are numbered in order of first occurrence, so a greater one is not in `old`.
        let max_token = old.iter().map(|token| token.0).max();
        let candidates = self.list_added().filter(|&index| Some(new[index].0) <= max_token);
        let mut reordered = Queues::new(candidates.map(|index| (new[index].0.into(), index)));
        for (old_index, token) in old.iter().enumerate() {
            if self.partners[old_index].is_none()
                && let Some(new_index) = reordered.pop(token.0.into())
            {
                self.insert_unchanged((old_index, new_index));
            }
        }
    }

    /// In a run of identical records that did not stay consecutive, any copy may be the one that was
    /// removed or changed.
    fn mark_ambiguous_runs(&mut self, old: &[Token]) {
        let mut start = 0;
        for len in old.chunk_by(|a, b| a == b).map(<[_]>::len) {
            let run = &mut self.partners[start..start + len];
            let is_consecutive = |pair: &[Option<Partner>]| match pair {
                [Some(first), Some(second)] => first.index + 1 == second.index,
                _ => false,
            };
            let is_unchanged = |partner: &Option<Partner>| partner.is_some_and(|p| !p.is_changed());
            if !run.windows(2).all(is_consecutive) && !run.iter().all(is_unchanged) {
                run.iter_mut().flatten().for_each(|partner| partner.evidence = Evidence::Uncertain);
            }
            start += len;
        }
    }

    /// Returns the most pairs that have the same order in both lists.
    fn list_ordered_pairs(&self) -> Vec<sequence::Pair> {
        let pairs = (0..).zip(&self.partners).filter_map(|(old, new)| Some((old, (*new)?.index)));
        sequence::select_increasing(pairs.collect())
    }

    fn mark_reordered(&mut self) {
        if self.partners.iter().flatten().is_sorted_by_key(|partner| partner.index) {
            return;
        }
        let mut ordered = self.list_ordered_pairs().into_iter().peekable();
        for partner in self.partners.iter_mut().flatten() {
            partner.is_reordered = ordered.next_if(|pair| pair.1 == partner.index).is_none();
        }
    }
}

/// The index and the fingerprint of a record that has no partner yet.
type Candidate = (usize, Fingerprint);

/// The state of the passes that need fingerprints.
struct Matcher<'a> {
    matching: &'a mut Matching,
    lists: [List<'a>; 2],
    old: Vec<Candidate>,
    new: Vec<Candidate>,
    /// The indices of `new` by [`Fingerprint::get_content`], which only the first pass consumes.
    by_content: Queues,
}

impl<'a> Matcher<'a> {
    fn new(matching: &'a mut Matching, old_list: List<'a>, new_list: List<'a>) -> Self {
        fn list_candidates(
            list: List,
            indices: impl Iterator<Item = usize> + Clone,
        ) -> Vec<Candidate> {
            let mut candidates = Vec::with_capacity(indices.clone().count());
            candidates.extend(indices.map(|index| (index, (list.fingerprint)(index))));
            candidates
        }
        let old = list_candidates(old_list, matching.list_removed());
        let new = list_candidates(new_list, matching.list_added());
        let by_content =
            Queues::new(new.iter().map(|(index, record)| (record.get_content(), *index)));
        Self { matching, lists: [old_list, new_list], old, new, by_content }
    }

    fn pair_changed(&mut self) {
        let passes: [fn(&mut Self); 9] = [
            Self::pair_translated,
            |matcher| matcher.pair_unique(|record| record.key, Evidence::Certain),
            Self::pair_edited_in_position,
            Self::pair_reclassified,
            |matcher| matcher.pair_neighbours(1),
            Self::pair_by_unique_field,
            Self::pair_moved,
            |matcher| matcher.pair_neighbours(usize::MAX),
            |matcher| matcher.pair_unique(|record| record.hash_position(0), Evidence::Uncertain),
        ];
        for pass in passes {
            if !self.old.is_empty() && !self.new.is_empty() {
                pass(self);
                self.drop_paired();
            }
        }
    }

    fn drop_paired(&mut self) {
        self.old.retain(|record| self.matching.partners[record.0].is_none());
        self.new.retain(|record| self.matching.origins[record.0].is_none());
    }

    fn has_reformatted_record(&mut self) -> bool {
        self.old.iter().any(|record| self.by_content.contains(record.1.get_content()))
    }

    fn pair_unique(&mut self, get_key: impl Fn(&Fingerprint) -> Option<u64>, evidence: Evidence) {
        for [old, new] in find_unique_pairs(&self.old, &self.new, get_key) {
            self.matching.insert_changed([old, new], evidence);
        }
    }

    /// Pairs objects that kept their position and their class.
    fn pair_edited_in_position(&mut self) {
        let get_key = |record: &Fingerprint| record.hash_position(record.class);
        let pairs = find_unique_pairs(&self.old, &self.new, get_key);
        let [old_attributes, new_attributes] = [&self.old, &self.new].map(|list| {
            LazyCell::new(|| {
                list.iter().map(|record| record.1.get_attributes()).collect::<HashSet<_>>()
            })
        });
        for [old, new] in pairs {
            // If each also has a counterpart elsewhere, one may have moved to the other's position.
            if !new_attributes.contains(&old.1.get_attributes())
                || !old_attributes.contains(&new.1.get_attributes())
            {
                self.matching.insert_changed([old, new], Evidence::Certain);
            }
        }
    }

    /// Pairs objects that differ only in their class.
    fn pair_reclassified(&mut self) {
        let get_key = |record: &Fingerprint| record.hash_position(record.get_field_sum());
        self.pair_unique(get_key, Evidence::CertainInOrder);
    }

    /// Pairs similar records without position or key, if no other one shares a unique field with them.
    fn pair_by_unique_field(&mut self) {
        let pairs = find_unique_pairs(&self.old, &self.new, |record| {
            let is_anonymous = record.position.is_none() && record.key.is_none();
            let fields = if is_anonymous { record.get_fields() } else { &[] };
            fields.iter().map(|&hash| hash_words([hash.into()]))
        });
        let mut counts = [(); 2].map(|()| HashMap::<usize, usize>::new());
        for (side, counts) in counts.iter_mut().enumerate() {
            pairs.iter().for_each(|pair| *counts.entry(pair[side].0).or_default() += 1);
        }
        for [old, new] in pairs {
            let is_exclusive = counts[0][&old.0] == 1 && counts[1][&new.0] == 1;
            if is_exclusive && old.1.class == new.1.class && old.1.is_similar(&new.1) {
                let is_close = old.1.count_differences(&new.1) == 1;
                let evidence = if is_close { Evidence::Certain } else { Evidence::CertainInOrder };
                self.matching.insert_changed([old, new], evidence);
            }
        }
    }

    /// Pairs objects that differ only in position. That is certain if the lists have no other like them.
    fn pair_moved(&mut self) {
        let get_attributes =
            |record: &Fingerprint| record.position.map(|_| record.get_attributes());
        let pairs = find_unique_pairs(&self.old, &self.new, get_attributes);
        if pairs.is_empty() {
            return;
        }
        let old = self.lists[0];
        let unchanged =
            (0..old.tokens.len()).filter(|&index| self.matching.partners[index].is_some());
        let other_attributes: HashSet<_> =
            unchanged.map(|index| (old.fingerprint)(index).get_attributes()).collect();
        for [old, new] in pairs {
            let is_unique = !other_attributes.contains(&old.1.get_attributes());
            let evidence = if is_unique { Evidence::Certain } else { Evidence::CertainInOrder };
            self.matching.insert_changed([old, new], evidence);
        }
    }
}
