//! Decides the kind of each ambiguous value inside one value, by experiment.
//!
//! Invariant: values are decided in input order, and a value is decided only in a pass where every
//! later open value is a probe. So every untagged variant that survives the earlier values reaches
//! it, and the errors of that pass list all visitors that read it.

use super::log::{self, Cause, Event};
use super::plan::{Plan, RejectedKinds, Substitute, Visit};
use super::window;
use crate::de::duplicates::CompoundId;
use crate::de::kind::{KindSet, ValueKind};

/// How many complete assignments of one window may fail before the first one is kept.
const MAX_BACKTRACKS: usize = 32;
/// A value that contains more inferred values than this is divided into windows.
const MAX_UNPRUNED_VALUES: usize = 64;
/// A window with a mismatch is halved until it has at most this many children.
const MAX_SEARCHED_CHILDREN: usize = 8;
/// How many values one search may decide. Each costs a few passes.
pub const MAX_OPEN_VALUES: usize = 512;
/// How many values on each side of a value count as its siblings.
const MAX_SIBLINGS: usize = 16;

pub trait Passes {
    /// Deserializes the value under `plan`, and returns whether that succeeded.
    fn run_pass(&mut self, plan: &mut Box<Plan>) -> bool;
}

/// The value `id` is one more than [`MAX_OPEN_VALUES`].
struct LimitExceeded {
    id: usize,
}

/// What was observed in one pass.
struct Trace {
    is_ok: bool,
    events: Vec<Event>,
    visited: Vec<Visit>,
}

impl Trace {
    fn get_outcome(&self) -> (bool, usize) {
        (self.is_ok, self.events.len())
    }

    /// Each error's visitor, with the value whose probe it rejected.
    fn get_readers(&self) -> impl Iterator<Item = (u64, Option<usize>)> {
        self.events.iter().map(|event| {
            (event.visitor, if let Cause::Probe(id) = event.cause { Some(id) } else { None })
        })
    }

    /// The index of the first event of `probed` that rejects the probe of the value `id`, and that
    /// this pass does not have. So it identifies the first visitor that accepts the value here.
    fn find_acceptor(&self, probed: &Self, id: usize) -> Option<usize> {
        let is_same = |index: usize| match (probed.events.get(index), self.events.get(index)) {
            (Some(probed), Some(event)) if probed.cause == Cause::Probe(id) => {
                matches!(event.cause, Cause::Mismatch { .. }) && event.visitor == probed.visitor
            }
            (probed, event) => probed == event,
        };
        (0..probed.events.len()).find(|&index| !is_same(index))
    }
}

/// A decided value.
#[derive(Clone)]
struct Choice {
    visit: Visit,
    /// The kinds to try when backtracking, in reverse order.
    untried: Vec<ValueKind>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Ordinary,
    /// The literal kind is preferred, though an earlier variant accepts another.
    Contested,
    /// A later visitor accepts any value, and keeps it if the earlier variant fails after all.
    Speculative,
}

pub struct Search<'a> {
    passes: &'a mut dyn Passes,
    rejected: &'a mut RejectedKinds,
    plan: Box<Plan>,
    remaining_backtracks: usize,
    /// The speculative choices of the finished windows.
    speculative: Vec<Visit>,
    /// Whether any decision has differed from the literal kind.
    has_changes: bool,
}

impl<'a> Search<'a> {
    pub fn new(passes: &'a mut dyn Passes, rejected: &'a mut RejectedKinds) -> Self {
        let (plan, speculative) = Default::default();
        Self {
            passes,
            rejected,
            plan,
            remaining_backtracks: MAX_BACKTRACKS,
            speculative,
            has_changes: false,
        }
    }

    /// The plan for the final pass, unless the literal result is final. That is `Ok` if `is_ok`.
    pub fn resolve_value(mut self, is_ok: bool) -> Option<Box<Plan>> {
        let mut trace = self.run_plain();
        let literal_error_count = trace.events.len();
        if trace.visited.len() > MAX_UNPRUNED_VALUES {
            self.resolve_windows();
            trace = self.run_plain();
        }
        let is_changed = match self.resolve_window(trace) {
            Ok(is_solved) => {
                if is_ok {
                    self.revert_useless_prefixes(literal_error_count);
                }
                self.has_changes && (is_solved || !is_ok)
            }
            Err(LimitExceeded { id }) => {
                self.plan.substitution = Some((id, Substitute::LimitError));
                true
            }
        };
        self.plan.probed_kinds = KindSet::default();
        is_changed.then_some(self.plan)
    }

    /// A longer key avoids a mismatch merely by being unknown, so it must also remove an error.
    fn revert_useless_prefixes(&mut self, literal_error_count: usize) {
        if self.plan.decisions.values().any(|&kind| kind == ValueKind::KeyPrefix)
            && self.run_plain().events.len() >= literal_error_count
        {
            self.plan.decisions.retain(|_, kind| *kind != ValueKind::KeyPrefix);
        }
    }

    fn resolve_windows(&mut self) {
        self.plan.window.is_pruning = true;
        let trace = self.run_with_context();
        self.resolve_pruned(trace);
        if let Some(root) = self.plan.window.root {
            self.resolve_children(root);
        }
        self.plan.window.is_pruning = false;
        // A variant that accepts every window can still reject the complete value.
        let speculative = std::mem::take(&mut self.speculative);
        if let Some(last) = speculative.last()
            && let trace = self.run_plain()
            && !self.is_change_used(*last, &trace)
        {
            self.plan
                .decisions
                .extend(speculative.iter().map(|visit| (visit.id, visit.inference.kind)));
        }
    }

    /// Resolves the children of the large value `compound`, one window at a time.
    fn resolve_children(&mut self, compound: CompoundId) {
        let children = self.plan.window.get_children(compound).unwrap_or_default();
        let mut windows: Vec<_> = window::split_windows(&children).collect();
        windows.reverse();
        while let Some(range) = windows.pop() {
            self.plan.window.path.push((compound, range.clone()));
            let trace = self.run_with_context();
            // A search takes a pass for each value, so it is cheaper in a smaller window.
            if range.len() > MAX_SEARCHED_CHILDREN && !self.find_suspect_kinds(&trace).is_empty() {
                let middle = range.start + range.len() / 2;
                windows.extend([middle..range.end, range.start..middle]);
            } else {
                self.resolve_pruned(trace);
                let first = &children[range.start];
                if let Some(&inner) =
                    self.plan.window.opened.get(&first.id).filter(|_| window::is_large(first))
                {
                    self.resolve_children(inner);
                }
            }
            self.plan.window.path.pop();
        }
    }

    /// A pruned pass, which is repeated while it shows that a type requires more context.
    fn run_with_context(&mut self) -> Trace {
        loop {
            let trace = self.run_plain();
            if !self.plan.window.extend_context(&trace.events) {
                return trace;
            }
        }
    }

    /// Resolves the current window, and ends with a pass without probes.
    fn resolve_pruned(&mut self, mut trace: Trace) {
        if !self.find_suspect_kinds(&trace).is_empty() {
            // A window that exceeds the limit leaves values open, which the complete pass reports.
            _ = self.resolve_window(trace);
            trace = self.run_plain();
        }
        // An error that pruning may have caused can hide a value from the visitor that rejects it.
        let is_conclusive = trace.is_ok
            && self.plan.window.has_complete_context()
            && trace.events.iter().all(|event| event.cause != Cause::Custom);
        if trace.events.is_empty() || is_conclusive {
            for visit in
                trace.visited.iter().filter(|visit| !visit.inference.alternatives.is_empty())
            {
                self.plan.decisions.entry(visit.id).or_insert(visit.inference.kind);
            }
        }
    }

    /// Searches depth-first for decisions under which a pass succeeds, and returns whether it found
    /// them. Otherwise it keeps the first ones that it tried, whose error is the most relevant.
    fn resolve_window(&mut self, mut trace: Trace) -> Result<bool, LimitExceeded> {
        let mut choices = Vec::new();
        let mut first_decisions: Option<Vec<_>> = None;
        loop {
            trace = self.decide_open_values(trace, &mut choices)?;
            let changed: Vec<_> = choices
                .iter()
                .filter(|choice| self.is_speculative_change(choice))
                .map(|choice| choice.visit)
                .collect();
            if trace.is_ok && changed.iter().all(|&visit| self.is_change_used(visit, &trace)) {
                self.prefer_more_fields(&choices, trace);
                self.speculative.extend(changed);
                self.remaining_backtracks = MAX_BACKTRACKS;
                return Ok(true);
            }
            let get_decision = |choice: &Choice| {
                let Visit { id, inference, .. } = choice.visit;
                (
                    id,
                    if choice.role == Role::Speculative {
                        inference.kind
                    } else {
                        self.plan.decisions[&id]
                    },
                )
            };
            let first_decisions =
                first_decisions.get_or_insert_with(|| choices.iter().map(get_decision).collect());
            if !self.backtrack(&mut choices) {
                self.plan.decisions.extend(first_decisions.iter().copied());
                return Ok(false);
            }
            trace = self.run_plain();
        }
    }

    fn is_speculative_change(&self, choice: &Choice) -> bool {
        choice.role == Role::Speculative
            && self.plan.get_decision(choice.visit.id) != Some(choice.visit.inference.kind)
    }

    /// Changes the last decision that has an untried kind, and reopens the values after it.
    fn backtrack(&mut self, choices: &mut Vec<Choice>) -> bool {
        while let Some(mut choice) = choices.pop() {
            self.plan.decisions.remove(&choice.visit.id);
            if let (Some(kind), 1..) = (choice.untried.pop(), self.remaining_backtracks) {
                self.remaining_backtracks -= 1;
                self.decide(choice.visit, kind);
                choices.push(choice);
                return true;
            }
        }
        false
    }

    /// Decides open values until none can explain an error. Returns the last pass without probes.
    fn decide_open_values(
        &mut self,
        mut plain: Trace,
        choices: &mut Vec<Choice>,
    ) -> Result<Trace, LimitExceeded> {
        loop {
            let probed_kinds = self.find_suspect_kinds(&plain);
            let (mut next_probed, mut has_changed) = (None, false);
            while !probed_kinds.is_empty() {
                let probed = next_probed.unwrap_or_else(|| self.run(probed_kinds));
                let is_rejected = |visit: &&Visit| {
                    probed.events.iter().any(|event| event.cause == Cause::Probe(visit.id))
                };
                let Some(&visit) = probed.visited.iter().find(is_rejected) else { break };
                if choices.len() == MAX_OPEN_VALUES {
                    return Err(LimitExceeded { id: visit.id });
                }
                let Visit { id, inference, .. } = visit;
                // A visitor of bytes accepts the probe without an event, and also accepts a sequence.
                let is_possible = self.is_possible(&probed, id, inference.kind)
                    || (probed.is_ok && inference.kind == ValueKind::Seq);
                let literal =
                    is_possible.then(|| self.run_with_kind(id, inference.kind, probed_kinds));
                let mut choice = self.rank_kinds(visit, &probed, literal.as_ref(), probed_kinds);
                let kind = choice.untried.pop().unwrap_or(inference.kind);
                self.decide(visit, kind);
                choices.push(choice);
                next_probed = literal.filter(|_| kind == inference.kind);
                has_changed |= kind != inference.kind;
                // One change is often the only one, which a pass without probes shows at once.
                if has_changed && choices.len() == 1 {
                    break;
                }
            }
            if !has_changed {
                return Ok(plain);
            }
            plain = self.run_plain();
        }
    }

    /// Whether some visitor that rejected the probe of the value `id` may accept it as `kind`.
    fn is_possible(&self, probed: &Trace, id: usize, kind: ValueKind) -> bool {
        let mut readers = probed.events.iter().filter(|event| event.cause == Cause::Probe(id));
        readers.any(|event| !self.rejected.get(event.visitor).contains(kind))
    }

    fn decide(&mut self, visit: Visit, kind: ValueKind) {
        self.plan.decisions.insert(visit.id, kind);
        self.has_changes |= kind != visit.inference.kind;
    }

    /// The literal kinds of the open values that could explain an error of `trace`.
    fn find_suspect_kinds(&self, trace: &Trace) -> KindSet {
        let mut alternatives = [KindSet::default(); ValueKind::ALL.len()];
        for Visit { id, inference, .. } in &trace.visited {
            if !inference.alternatives.is_empty() && self.plan.get_decision(*id).is_none() {
                let known = &mut alternatives[inference.kind as usize];
                *known = known.union(inference.alternatives);
            }
        }
        let mut kinds = KindSet::default();
        for kind in
            ValueKind::ALL.into_iter().filter(|&kind| !alternatives[kind as usize].is_empty())
        {
            let explains = |event: &Event| match event.cause {
                Cause::Mismatch { found, .. } => {
                    found == kind
                        && !alternatives[kind as usize]
                            .difference(self.rejected.get(event.visitor))
                            .is_empty()
                }
                cause => cause == Cause::Custom && !trace.is_ok,
            };
            if trace.events.iter().any(explains) {
                kinds.insert(kind);
            }
        }
        kinds
    }

    /// Orders the kinds of a value whose probe was rejected in the pass `probed`.
    ///
    /// The literal kind comes first if a visitor that requires it accepts it. If it is only ignored,
    /// or kept by a visitor that accepts anything, a kind that an earlier visitor accepts does.
    fn rank_kinds(
        &mut self,
        visit: Visit,
        probed: &Trace,
        literal_trace: Option<&Trace>,
        probed_kinds: KindSet,
    ) -> Choice {
        let Visit { id, inference, .. } = visit;
        let literal = inference.kind;
        let readers: Vec<_> = probed
            .events
            .iter()
            .enumerate()
            .filter(|(_, event)| event.cause == Cause::Probe(id))
            .collect();
        let alternatives: Vec<_> = inference
            .alternatives
            .iter()
            .filter(|&kind| self.is_possible(probed, id, kind))
            .collect();
        let create_choice = |role, kinds: &mut dyn DoubleEndedIterator<Item = ValueKind>| Choice {
            visit,
            untried: kinds.rev().collect(),
            role,
        };

        // The usual case needs no experiment: the literal kind is known to be rejected.
        if let (None, &[kind]) = (literal_trace, &alternatives[..]) {
            return create_choice(Role::Ordinary, &mut [kind, literal].into_iter());
        }
        let literal_acceptor = literal_trace.and_then(|trace| trace.find_acceptor(probed, id));
        if literal_acceptor == Some(readers[0].0) {
            let keeps_alternatives = readers.len() > 1 || !self.plan.window.is_pruning;
            let alternatives = alternatives.into_iter().filter(|_| keeps_alternatives);
            return create_choice(Role::Ordinary, &mut [literal].into_iter().chain(alternatives));
        }

        let find_acceptor = |kind| {
            Some((self.run_with_kind(id, kind, probed_kinds).find_acceptor(probed, id)?, kind))
        };
        let mut accepted: Vec<_> = alternatives.into_iter().filter_map(find_acceptor).collect();
        accepted.sort_by_key(|&(acceptor, _)| acceptor);
        let literal_trace = literal_trace.filter(|_| !accepted.is_empty());
        let is_required = literal_trace.is_some_and(|literal_trace| {
            let substituted = self.run_with_substitute(id, Substitute::Char, probed_kinds);
            !substituted.get_readers().eq(literal_trace.get_readers())
        });
        // Our own output annotates a bool, so an unannotated scalar that is a whole enum is literal.
        let is_whole_enum = probed.visited.len() == 1 && literal != ValueKind::Map;
        let (preferred, others): (Vec<_>, Vec<_>) =
            accepted.iter().copied().partition(|&(acceptor, kind)| {
                literal_acceptor.is_none_or(|literal_acceptor| {
                    acceptor < literal_acceptor
                        && inference.canonical.contains(kind)
                        && kind != ValueKind::KeyPrefix
                        && !is_whole_enum
                }) && !is_required
            });
        let role = match accepted.first() {
            Some(&(acceptor, _))
                if is_required && literal_acceptor.is_none_or(|literal| acceptor < literal) =>
            {
                Role::Contested
            }
            _ if literal_acceptor.is_some() && !preferred.is_empty() => Role::Speculative,
            _ => Role::Ordinary,
        };
        let mut kinds =
            preferred.into_iter().chain([(0, literal)]).chain(others).map(|(_, kind)| kind);
        create_choice(role, &mut kinds)
    }

    /// Whether the variant that requires the changed kind of `visit` succeeds. The value is moved
    /// behind its siblings, so that the only error that can follow it is that variant's failure.
    fn is_change_used(&mut self, visit: Visit, trace: &Trace) -> bool {
        let before =
            trace.visited.iter().take_while(|other| other.id != visit.id).collect::<Vec<_>>();
        let mut remaining_depth = visit.remaining_depth;
        let ancestors = before.into_iter().rev().filter(|other| {
            let is_ancestor = other.remaining_depth > remaining_depth;
            remaining_depth = remaining_depth.max(other.remaining_depth);
            is_ancestor
        });
        self.plan.window.last_ids =
            ancestors.map(|ancestor| ancestor.id).chain([visit.id]).collect();
        let changed = self.run_plain();
        let literal = self.run_with_kind(visit.id, visit.inference.kind, KindSet::default());
        self.plan.window.last_ids.clear();
        let is_inconclusive =
            changed.events.iter().any(|event| event.cause == Cause::InvalidLength);
        is_inconclusive || !literal.is_ok || changed.events.len() < literal.events.len()
    }

    /// Changes contested values if the literal kind selects a variant that ignores one of their
    /// siblings, and the other kind selects one that reads it.
    fn prefer_more_fields(&mut self, choices: &[Choice], mut trace: Trace) {
        let is_contested = |choice: &&Choice| {
            choice.role == Role::Contested
                && self.plan.get_decision(choice.visit.id) == Some(choice.visit.inference.kind)
        };
        let contested = choices.iter().filter(is_contested);
        let mut contested: Vec<_> =
            contested.filter_map(|choice| Some((choice.visit, *choice.untried.last()?))).collect();
        while let Some(&(first, _)) = contested.first() {
            let siblings = find_siblings(&trace.visited, first);
            // The contested values of one record belong to one variant, so they change together.
            let is_together =
                |(visit, _): &mut (Visit, _)| visit.id == first.id || siblings.contains(&visit.id);
            let together: Vec<_> = contested.extract_if(.., is_together).collect();
            let ignored: Vec<_> =
                siblings.iter().copied().filter(|&id| self.is_ignored(id, &trace)).collect();
            if ignored.is_empty() {
                continue;
            }
            together.iter().for_each(|&(visit, kind)| self.decide(visit, kind));
            let changed = self.run_plain();
            if changed.is_ok && ignored.iter().any(|&id| !self.is_ignored(id, &changed)) {
                trace = changed;
            } else {
                together.iter().for_each(|&(visit, _)| self.decide(visit, visit.inference.kind));
            }
        }
    }

    fn is_ignored(&mut self, id: usize, trace: &Trace) -> bool {
        self.run_with_substitute(id, Substitute::Probe, KindSet::default()).get_outcome()
            == trace.get_outcome()
    }

    fn run_with_kind(&mut self, id: usize, kind: ValueKind, probed_kinds: KindSet) -> Trace {
        let previous = self.plan.decisions.insert(id, kind);
        let trace = self.run(probed_kinds);
        match previous {
            Some(previous) => self.plan.decisions.insert(id, previous),
            None => self.plan.decisions.remove(&id),
        };
        trace
    }

    fn run_with_substitute(
        &mut self,
        id: usize,
        substitute: Substitute,
        probed_kinds: KindSet,
    ) -> Trace {
        self.plan.substitution = Some((id, substitute));
        let trace = self.run(probed_kinds);
        self.plan.substitution = None;
        trace
    }

    fn run_plain(&mut self) -> Trace {
        self.run(KindSet::default())
    }

    fn run(&mut self, probed_kinds: KindSet) -> Trace {
        self.plan.probed_kinds = probed_kinds;
        self.plan.window.begin_pass();
        let is_ok = self.passes.run_pass(&mut self.plan);
        let events = log::take_events();
        events.iter().for_each(|&event| self.rejected.learn(event));
        Trace { is_ok, events, visited: std::mem::take(&mut self.plan.visited) }
    }
}

/// The ids of the values near `visit` in the same map or sequence.
fn find_siblings(visited: &[Visit], visit: Visit) -> Vec<usize> {
    let Some(index) = visited.iter().position(|other| other.id == visit.id) else {
        return Vec::new();
    };
    let collect_side = |side: &mut dyn Iterator<Item = &Visit>| {
        let inside = side.take_while(|other| other.remaining_depth <= visit.remaining_depth);
        let siblings = inside.filter(|other| other.remaining_depth == visit.remaining_depth);
        siblings.take(MAX_SIBLINGS).map(|other| other.id).collect::<Vec<_>>()
    };
    [
        collect_side(&mut visited[index + 1..].iter()),
        collect_side(&mut visited[..index].iter().rev()),
    ]
    .concat()
}
