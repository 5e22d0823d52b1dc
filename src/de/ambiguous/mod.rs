//! The retry, which reads unannotated ambiguous values inside `flatten`, `tag` and `untagged`.
//!
//! Those attributes copy a value into a private buffer through `deserialize_any`, before its type
//! is known, and the buffer converts nothing. For a flattened `{ on: bool, count: u8 }` and the
//! input `on:1;count:1;`, the innermost enclosing value is deserialized again until it succeeds:
//!
//! | Pass | `on` | `count` | Errors constructed |
//! |---|---|---|---|
//! | literal | `1` | `1` | an integer, expected a boolean |
//! | probing | probe 0 | probe 1 | probe 0, expected a boolean |
//! | decided | `true` | `1` | none, so one more such pass gives the result |
//!
//! `log` records the errors, also those that serde discards. `search` decides one value after
//! another, and backtracks where an untagged enum accepts several interpretations. `window` divides
//! a large value into small parts, so that the total time is linear.
//!
//! # Dependencies on undocumented behaviour
//!
//! Each is pinned by a test in `tests/drop_in/serde_behaviour.rs`.
//!
//! | Behaviour | Test |
//! |---|---|
//! | The buffer constructs its errors through our error type, discarded ones too | `constructs_discarded_errors_through_format_error` |
//! | The buffer passes bytes to a visitor, which quotes them when it rejects them | `quotes_rejected_bytes` |
//! | The buffer rejects a `char` for every type but `char` and self-describing ones | `rejects_buffered_char` |
//! | Untagged variants are tried in order, and entries in input order | `visits_variants_and_entries_in_order` |
//! | Derived code calls `next_key`, `next_value`, `next_element` and `newtype_variant`, not their `_seed` forms, so an override has the type and can deserialize again | `calls_typed_access_methods` |
//! | A derived field identifier is named `__Field` (only speed depends on it) | `names_field_identifier` |

mod log;
mod plan;
mod search;
mod unresolved;
mod window;

use std::sync::Arc;

use self::log::{Cause, Recording};
pub use self::log::{encode_probe, get_duplicate_count, get_error_count};
pub use self::plan::Substitute;
use self::plan::{Owner, Plan, RejectedKinds};
use self::search::{Passes, Search};
pub use self::unresolved::Unresolved;
use super::duplicates::{Child, CompoundId, Filter};
use super::kind::{Inference, KindSet, ValueKind};
use crate::{Error, Result};

/// Whether `K` is the field identifier of a derived struct or struct variant without `flatten`.
#[inline(always)]
pub fn is_derived_identifier<K>() -> bool {
    let name = std::any::type_name::<K>();
    size_of::<K>() <= 1
        && (name.ends_with(">::deserialize::__Field") || name.ends_with(">::visit_enum::__Field"))
}

/// What a read knows about its ambiguous values. It is empty until a value is inferred.
#[derive(Default)]
pub struct Ambiguity(Option<Box<Tracker>>);

struct Tracker {
    _recording: Recording,
    last_inferred_id: usize,
    by_kind: [KindSummary; ValueKind::ALL.len()],
    /// Mismatches that no value has taken yet, in the order in which they occurred.
    mismatches: Vec<Mismatch>,
    rejected: RejectedKinds,
    /// Exists during a retry.
    plan: Option<Box<Plan>>,
}

/// The inferred values of one literal kind. Each `end` is one more than the last id, or 0.
#[derive(Clone, Copy, Default)]
struct KindSummary {
    ambiguous_end: usize,
    annotated_end: usize,
    alternatives: KindSet,
    canonical: KindSet,
}

/// A recorded error that another interpretation of some value could avoid.
struct Mismatch {
    /// The last value that was inferred before the error. The error belongs to an ancestor of it.
    inferred_id: usize,
    /// The last ambiguous value that it could be about.
    ambiguous_id: usize,
    /// One more than the id of the last annotated value that it could be about instead.
    annotated_end: usize,
    /// Whether the visitor's `expecting` text names a kind that is written with the same bytes.
    is_likely: bool,
    /// Whether the only other interpretation is a longer key, which the value's parent delivers.
    is_about_key: bool,
}

impl Ambiguity {
    /// Whether a value that has just been read needs [`take_mismatches`](Self::take_mismatches).
    #[inline(always)]
    pub fn has_mismatches(&self) -> bool {
        self.0.is_some() && log::is_check_pending()
    }

    /// Records an inferred value, and returns the kind to deliver or what replaces the value.
    #[inline(always)]
    pub fn choose_kind(
        &mut self,
        id: usize,
        remaining_depth: usize,
        inference: Inference,
    ) -> std::result::Result<ValueKind, Substitute> {
        let tracker = self.get_tracker();
        if let Some(plan) = &mut tracker.plan {
            return plan.choose_kind(id, remaining_depth, inference);
        } else if log::is_check_pending() {
            tracker.collect_mismatches(true);
            tracker.request_check();
        }
        tracker.last_inferred_id = id;
        let summary = &mut tracker.by_kind[inference.kind as usize];
        if !inference.alternatives.is_empty() {
            summary.ambiguous_end = id + 1;
            summary.alternatives = summary.alternatives.union(inference.alternatives);
            summary.canonical = summary.canonical.union(inference.canonical);
        } else if inference.is_annotated {
            summary.annotated_end = id + 1;
        }
        Ok(inference.kind)
    }

    /// Removes the mismatches inside the value `id`, and returns whether it must be retried.
    pub fn take_mismatches(&mut self, id: usize, is_ok: bool) -> bool {
        self.0.as_mut().is_some_and(|tracker| tracker.merge_mismatches(id, is_ok).is_some())
    }

    /// Leaves the mismatches inside the value `id`, which cannot be retried, to its ancestors.
    pub fn defer_mismatches(&mut self, id: usize, is_ok: bool) {
        if let Some(tracker) = &mut self.0
            && let Some(mut mismatch) = tracker.merge_mismatches(id, is_ok)
        {
            // An untagged enum that accepted the whole value, or an annotated one, has lost nothing.
            mismatch.is_likely &= mismatch.ambiguous_id != id && mismatch.annotated_end <= id;
            tracker.mismatches.push(mismatch);
            tracker.request_check();
        }
    }

    /// Ends the retry if `owner` is the value that it is for, and returns whether it was.
    pub fn end_retry(&mut self, owner: Owner) -> bool {
        let Some(tracker) = &mut self.0 else { return false };
        let is_owner = tracker.plan.take_if(|plan| plan.owner == Some(owner)).is_some();
        if is_owner {
            log::take_events();
            tracker.request_check();
        }
        is_owner
    }

    #[inline(always)]
    fn get_tracker(&mut self) -> &mut Tracker {
        self.0.get_or_insert_with(Tracker::new)
    }

    /// Ends the read of the root `id`. Fails if a likely mismatch had no ancestor to retry.
    pub fn finish(&mut self, id: usize) -> Result<Unresolved> {
        let Some(tracker) = self.0.take() else { return Ok(Unresolved::default()) };
        if tracker.mismatches.iter().any(|mismatch| mismatch.is_likely) {
            return Err(unresolved::create_root_error());
        }
        Ok(Unresolved::new(tracker.by_kind.map(|summary| {
            let is_unresolved = summary.ambiguous_end > id + 1 && summary.annotated_end == 0;
            if is_unresolved { summary.canonical } else { KindSet::default() }
        })))
    }

    /// Whether the result of the current pass will be discarded.
    pub fn is_experiment(&self) -> bool {
        self.get_plan().is_some_and(|plan| plan.owner.is_none())
    }

    #[inline]
    fn get_plan(&self) -> Option<&Plan> {
        self.0.as_ref()?.plan.as_deref()
    }
}

impl Tracker {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            _recording: Recording::start(),
            last_inferred_id: 0,
            by_kind: Default::default(),
            mismatches: Vec::new(),
            rejected: RejectedKinds::default(),
            plan: None,
        })
    }

    /// Has each finished value checked while there are mismatches.
    fn request_check(&self) {
        if !self.mismatches.is_empty() {
            log::request_check();
        }
    }

    /// Moves the recorded errors that an ambiguous value could explain to `mismatches`.
    #[cold]
    fn collect_mismatches(&mut self, is_ok: bool) {
        for event in log::take_events() {
            self.rejected.learn(event);
            let (summary, is_likely) = match event.cause {
                Cause::Mismatch { found, mentioned, is_canonical, .. } => {
                    let summary = self.by_kind[found as usize];
                    let excluded =
                        if is_canonical { KindSet::default() } else { summary.canonical };
                    let untried = summary
                        .alternatives
                        .difference(excluded)
                        .difference(self.rejected.get(event.visitor));
                    if untried.is_empty() {
                        continue;
                    }
                    let is_mentioned = |kind| {
                        mentioned.contains(kind)
                            || (mentioned.is_empty() && kind == ValueKind::Bool)
                    };
                    (
                        summary,
                        untried
                            .iter()
                            .any(|kind| summary.canonical.contains(kind) && is_mentioned(kind)),
                    )
                }
                Cause::Custom if !is_ok => (
                    self.by_kind
                        .into_iter()
                        .max_by_key(|summary| summary.ambiguous_end)
                        .unwrap_or_default(),
                    false,
                ),
                _ => continue,
            };
            if let Some(ambiguous_id) = summary.ambiguous_end.checked_sub(1) {
                let (inferred_id, annotated_end) = (self.last_inferred_id, summary.annotated_end);
                self.mismatches.push(Mismatch {
                    inferred_id,
                    ambiguous_id,
                    annotated_end,
                    is_likely,
                    is_about_key: summary.alternatives.iter().eq([ValueKind::KeyPrefix]),
                });
            }
        }
    }

    /// Removes the mismatches inside the value `id`, and merges those that it could explain.
    fn merge_mismatches(&mut self, id: usize, is_ok: bool) -> Option<Mismatch> {
        if self.plan.is_some() {
            return None;
        } else if log::is_check_pending() {
            self.collect_mismatches(is_ok);
        }
        let mut merged: Option<Mismatch> = None;
        while let Some(mismatch) = self.mismatches.pop_if(|mismatch| mismatch.inferred_id >= id) {
            match &mut merged {
                _ if mismatch.ambiguous_id < id => {}
                _ if mismatch.ambiguous_id == id && mismatch.is_about_key && is_ok => {}
                Some(merged) => merged.is_likely |= mismatch.is_likely,
                None => merged = Some(mismatch),
            }
        }
        self.request_check();
        merged
    }
}

impl Filter for Ambiguity {
    fn is_active(&self) -> bool {
        self.get_plan().is_some_and(|plan| plan.window.is_active())
    }

    fn select(
        &mut self,
        compound: CompoundId,
        parent_id: Option<usize>,
        children: &Arc<[Child]>,
    ) -> Vec<usize> {
        let plan = self.0.as_mut().and_then(|tracker| tracker.plan.as_mut());
        plan.map(|plan| plan.window.select(compound, parent_id, children)).unwrap_or_default()
    }

    #[inline]
    fn expands_prefix(&self, id: usize) -> bool {
        self.get_plan().is_some_and(|plan| plan.get_decision(id) == Some(ValueKind::KeyPrefix))
    }
}

#[cold]
pub fn create_limit_error() -> Error {
    Error::limit(format_args!(
        "retry limit exceeded: more than {} ambiguous values in one `flatten`, `tag` or `untagged` \
         value cannot be resolved separately",
        search::MAX_OPEN_VALUES
    ))
}

/// Deserializes one value any number of times.
pub trait Runner {
    fn get_ambiguity(&mut self) -> &mut Ambiguity;
    /// Returns whether the pass succeeded. Its result is discarded.
    fn run_pass(&mut self) -> bool;
}

impl Passes for &mut dyn Runner {
    fn run_pass(&mut self, plan: &mut Box<Plan>) -> bool {
        let mut swap_plan = |runner: &mut Self| {
            std::mem::swap(runner.get_ambiguity().get_tracker().plan.get_or_insert_default(), plan);
        };
        swap_plan(self);
        let is_ok = Runner::run_pass(*self);
        swap_plan(self);
        is_ok
    }
}

/// Searches for the interpretations inside the value `owner`, whose literal one succeeded if
/// `is_ok`. Returns whether any differs. They then apply until [`Ambiguity::end_retry`].
pub fn search(mut runner: &mut dyn Runner, owner: Owner, is_ok: bool) -> bool {
    let mut rejected = std::mem::take(&mut runner.get_ambiguity().get_tracker().rejected);
    let mut plan = Search::new(&mut runner, &mut rejected).resolve_value(is_ok);
    if let Some(plan) = &mut plan {
        plan.owner = Some(owner);
        log::request_check();
    }
    let tracker = runner.get_ambiguity().get_tracker();
    (tracker.rejected, tracker.plan) = (rejected, plan);
    tracker.request_check();
    tracker.plan.is_some()
}
