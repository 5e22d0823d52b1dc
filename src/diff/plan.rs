//! The three-way merge of a list of records: which version of each record is written, in which order.

use foldhash::{HashMap, HashSet};

use super::matching::{List, Matching, Partner, Queues};
use super::sequence::Counts;

/// One record of the result.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Its index in ours, base and theirs. 32 bits halve the memory of a plan.
    indices: [Option<u32>; 3],
    pub resolution: Resolution,
}

impl Step {
    fn new(indices: [Option<usize>; 3], resolution: Resolution) -> Self {
        Self { indices: indices.map(|index| Some(index? as u32)), resolution }
    }

    /// Returns the record's index in ours (0), base (1) or theirs (2), if that `version` has it.
    pub fn get_index(&self, version: usize) -> Option<usize> {
        self.indices[version].map(|index| index as usize)
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Resolution {
    Ours,
    Theirs,
    /// Both sides changed the record, and the changes are combined member by member.
    Combine,
    Conflict,
}

/// Plans the merge of ours, base and theirs. If `is_ordered`, moving a record to two different indices
/// is a conflict. Otherwise it gets the index that ours gave it.
pub fn plan_merge(versions: [List; 3], is_ordered: bool) -> Vec<Step> {
    let mut steps = Planner::plan(versions, is_ordered).steps;
    steps.sort_unstable_by_key(|step| step.0);
    let mut steps = steps.into_iter().map(|step| step.1).collect();
    mark_key_collisions(&mut steps, versions);
    steps
}

/// Whether both sides may have moved, changed or removed one record in different ways.
pub fn has_contested_record(versions @ [ours, base, theirs]: [List; 3]) -> bool {
    let (planner, counts) = (Planner::plan(versions, false), Counts::new(base.tokens));
    let get_partners = |index: usize| planner.sides.each_ref().map(|s| s.matching.partners[index]);
    let is_contested = |index: usize| match get_partners(index) {
        [None, None] => false,
        [Some(a), Some(b)] if !a.is_reordered && !b.is_reordered => {
            a.is_changed()
                && b.is_changed()
                && ours.tokens[a.get_index()] != theirs.tokens[b.get_index()]
        }
        partners => partners.into_iter().flatten().all(|p| p.is_changed() || p.is_reordered),
    };
    // A record that neither side has is in the plan only if it may have been replaced.
    let mut planned = planner.steps.iter().filter_map(|step| step.1.get_index(1));
    planned.any(|index| matches!(get_partners(index), [None, None]))
        || (0..base.tokens.len())
            .any(|index| counts.get(base.tokens[index]) == 1 && is_contested(index))
}

/// The sort key of a step: the index of the base record that it precedes; 0 for an insertion of ours,
/// 1 for one of theirs and 2 for that base record itself; and the index in that side.
type Order = (u32, u8, u32);

struct Side<'a> {
    list: List<'a>,
    matching: Matching,
    /// For each record, the index of the base record that it is inserted before.
    slots: Vec<u32>,
    /// For each record, whether it is an addition that no step includes yet.
    is_pending: Vec<bool>,
}

impl<'a> Side<'a> {
    fn new(base: List, list: List<'a>) -> Self {
        let matching = Matching::new(base, list);
        let slots = compute_slots(matching.list_origins(), &matching);
        let is_pending = matching.list_origins().map(|origin| origin.is_none()).collect();
        Self { list, matching, slots, is_pending }
    }

    fn list_pending(&self) -> impl Iterator<Item = usize> {
        (0..self.is_pending.len()).filter(|&index| self.is_pending[index])
    }

    fn queue_pending(&self, get_key: impl Fn(usize) -> u64) -> Queues {
        Queues::new(self.list_pending().map(|index| (get_key(index), index)))
    }

    fn pop_pending(&self, queues: &mut Queues, key: u64) -> Option<usize> {
        std::iter::from_fn(|| queues.pop(key)).find(|&index| self.is_pending[index])
    }

    fn get_content(&self, index: usize) -> u64 {
        (self.list.fingerprint)(index).get_content()
    }
}

struct Planner<'a> {
    base: List<'a>,
    sides: [Side<'a>; 2],
    steps: Vec<(Order, Step)>,
}

impl<'a> Planner<'a> {
    fn plan([ours, base, theirs]: [List<'a>; 3], is_ordered: bool) -> Self {
        let sides = [ours, theirs].map(|list| Side::new(base, list));
        let mut planner = Self { base, sides, steps: Vec::with_capacity(base.tokens.len()) };
        planner.skip_shared_additions();
        planner.plan_base_records(is_ordered);
        planner.plan_additions();
        planner
    }

    fn get_order(&self, side: usize, index: usize) -> Order {
        (self.sides[side].slots[index], side as u8, index as u32)
    }

    /// Plans a record that only `side` has at this point of the list.
    fn push_one_sided(&mut self, side: usize, index: usize, resolution: Resolution) {
        let [ours, theirs] = [0, 1].map(|other| (other == side).then_some(index));
        self.steps.push((self.get_order(side, index), Step::new([ours, None, theirs], resolution)));
    }

    /// A record that both sides added is written once.
    fn skip_shared_additions(&mut self) {
        let [ours, theirs] = &self.sides;
        if theirs.list_pending().next().is_none() {
            return;
        }
        let mut added = ours.queue_pending(|index| ours.get_content(index));
        let find_pair = |index| Some((added.pop(theirs.get_content(index))?, index));
        for (ours, theirs) in theirs.list_pending().filter_map(find_pair).collect::<Vec<_>>() {
            self.push_one_sided(0, ours, Resolution::Ours);
            (self.sides[0].is_pending[ours], self.sides[1].is_pending[theirs]) = (false, false);
        }
    }

    fn plan_additions(&mut self) {
        for (side, resolution) in [Resolution::Ours, Resolution::Theirs].into_iter().enumerate() {
            for index in self.sides[side].list_pending().collect::<Vec<_>>() {
                self.push_one_sided(side, index, resolution);
            }
        }
    }

    fn plan_base_records(&mut self, is_ordered: bool) {
        let mut removed_by_both = Vec::new();
        for index in 0..self.base.tokens.len() {
            let partners = self.sides.each_ref().map(|side| side.matching.partners[index]);
            let resolution = match partners {
                [None, None] => {
                    removed_by_both.push(index);
                    continue;
                }
                [Some(ours), Some(theirs)] => self.resolve(index, ours, theirs),
                [Some(kept), None] | [None, Some(kept)]
                    if !kept.is_changed() && kept.is_certain() =>
                {
                    continue;
                }
                _ => Resolution::Conflict,
            };
            let [ours, theirs] = partners.map(|partner| Some(partner?.get_index()));
            let [our_order, their_order] = [0, 1].map(|side| {
                let reordered = partners[side].filter(|partner| partner.is_reordered);
                reordered.map(|partner| self.get_order(side, partner.get_index()))
            });
            match our_order.zip(their_order) {
                Some((ours, theirs)) if is_ordered && ours.0 != theirs.0 => {
                    self.push_one_sided(0, ours.2 as usize, Resolution::Conflict);
                    self.push_one_sided(1, theirs.2 as usize, Resolution::Conflict);
                }
                _ => {
                    let order = our_order.or(their_order).unwrap_or((index as u32, 2, 0));
                    self.steps.push((order, Step::new([ours, Some(index), theirs], resolution)));
                }
            }
        }
        if !removed_by_both.is_empty() {
            self.plan_replacements(&removed_by_both);
        }
    }

    fn resolve(&self, index: usize, ours: Partner, theirs: Partner) -> Resolution {
        let [our_side, their_side] = &self.sides;
        let our_token = our_side.list.tokens[ours.get_index()];
        let their_token = their_side.list.tokens[theirs.get_index()];
        if our_token == their_token {
            Resolution::Ours
        } else if ours.is_changed() && !theirs.is_certain()
            || theirs.is_changed() && !ours.is_certain()
        {
            let is_equal = our_side.get_content(ours.get_index())
                == their_side.get_content(theirs.get_index());
            if is_equal { Resolution::Ours } else { Resolution::Conflict }
        } else if their_token == self.base.tokens[index] {
            Resolution::Ours
        } else if our_token == self.base.tokens[index] {
            Resolution::Theirs
        } else {
            Resolution::Combine
        }
    }

    /// A record that neither side has may have been changed beyond recognition. That is a conflict if
    /// a side added an object of its class, or if both added a record where it was.
    fn plan_replacements(&mut self, removed: &[usize]) {
        let mut by_class = self
            .sides
            .each_ref()
            .map(|side| side.queue_pending(|index| (side.list.fingerprint)(index).class));
        let mut by_slot =
            self.sides.each_ref().map(|side| side.queue_pending(|index| side.slots[index].into()));
        let base_slots = self
            .sides
            .each_ref()
            .map(|side| compute_slots((0..self.base.tokens.len()).map(Some), &side.matching));
        for &index in removed {
            let record = (self.base.fingerprint)(index);
            let mut successors = [0, 1].map(|side| {
                record.position?;
                self.sides[side].pop_pending(&mut by_class[side], record.class)
            });
            if successors == [None, None] {
                successors = [0, 1].map(|side| {
                    self.sides[side].pop_pending(&mut by_slot[side], base_slots[side][index].into())
                });
                if successors.contains(&None) {
                    continue;
                }
            }
            for (side, successor) in self.sides.iter_mut().zip(successors) {
                successor.inspect(|&index| side.is_pending[index] = false);
            }
            let [ours, theirs] = successors;
            let step = Step::new([ours, Some(index), theirs], Resolution::Conflict);
            self.steps.push(((index as u32, 2, 0), step));
        }
    }
}

/// Returns the slot of each record, given its base index in `origins`: 1 + the base index of the last
/// preceding record that `matching` keeps in order, or 0.
fn compute_slots(origins: impl Iterator<Item = Option<usize>>, matching: &Matching) -> Vec<u32> {
    let is_in_order =
        |&index: &usize| matching.partners[index].is_some_and(|new| !new.is_reordered);
    let mut slot = 0;
    let advance_slot = |origin: Option<usize>| {
        let next = origin.filter(is_in_order).map_or(slot, |index| index as u32 + 1);
        std::mem::replace(&mut slot, next)
    };
    origins.map(advance_slot).collect()
}

/// Marks as conflicts the records that have the same key in the result and in neither side, such as
/// two new layers of one name.
fn mark_key_collisions(steps: &mut Vec<Step>, versions: [List; 3]) {
    let get_key =
        |step: &Step, version: usize| (versions[version].fingerprint)(step.get_index(version)?).key;
    let first = steps.first().map(|step| get_key(step, 0).or(get_key(step, 2)));
    if first.flatten().is_none() {
        return;
    }
    let mut groups = HashMap::<u64, Vec<usize>>::default();
    for (position, step) in steps.iter().enumerate() {
        let [ours, base, theirs] = [0, 1, 2].map(|version| get_key(step, version));
        let key = if ours == base { theirs.or(ours) } else { ours.or(theirs) };
        key.inspect(|&key| groups.entry(key).or_default().push(position));
    }
    let mut joined = HashSet::default();
    for (key, group) in groups.into_iter().filter(|group| group.1.len() > 1) {
        let is_from_ours = group.iter().all(|&i| get_key(&steps[i], 0) == Some(key));
        let is_from_theirs = group.iter().all(|&i| get_key(&steps[i], 2) == Some(key));
        if is_from_ours || is_from_theirs {
            continue;
        }
        group.iter().for_each(|&position| steps[position].resolution = Resolution::Conflict);
        // Two additions are shown as the two sides of one conflict.
        if let [first, second] = group[..]
            && let [[ours, None, theirs], [other_ours, None, other_theirs]] =
                [first, second].map(|position| steps[position].indices)
        {
            steps[first].indices = [ours.or(other_ours), None, theirs.or(other_theirs)];
            joined.insert(second);
        }
    }
    let mut positions = 0..;
    steps.retain(|_| positions.next().is_some_and(|position| !joined.contains(&position)));
}
