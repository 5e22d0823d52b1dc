//! How each inferred value is delivered in one pass of a retry.

use foldhash::HashMap;

use super::log::{Cause, Event};
use super::window::Window;
use crate::de::kind::{Inference, KindSet, ValueKind};

/// What is delivered in place of a value, to observe which visitors read it.
#[derive(Clone, Copy)]
pub enum Substitute {
    /// An error, since the search exceeded its limit.
    LimitError,
    /// Bytes, which nearly every visitor rejects.
    Probe,
    /// A `char`, which only a visitor such as that of `Value` accepts.
    Char,
}

/// A value's id and remaining depth.
pub type Owner = (usize, usize);

#[derive(Default)]
pub struct Plan {
    /// The kind of each decided value, by id. An ambiguous value that is not here is open.
    pub decisions: HashMap<usize, ValueKind>,
    /// Open values of these literal kinds are replaced by probes.
    pub probed_kinds: KindSet,
    /// One value that is replaced whatever its decision.
    pub substitution: Option<(usize, Substitute)>,
    /// The retried value, in the final pass. Until then each pass is an experiment.
    pub owner: Option<Owner>,
    pub window: Window,
    /// The values that the pass has inferred, in order.
    pub visited: Vec<Visit>,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub id: usize,
    /// Smaller for a value that is nested deeper.
    pub remaining_depth: usize,
    pub inference: Inference,
}

impl Plan {
    pub fn get_decision(&self, id: usize) -> Option<ValueKind> {
        self.decisions.get(&id).copied()
    }

    #[cold]
    pub fn choose_kind(
        &mut self,
        id: usize,
        remaining_depth: usize,
        inference: Inference,
    ) -> Result<ValueKind, Substitute> {
        self.visited.push(Visit { id, remaining_depth, inference });
        match self.substitution {
            Some((substituted_id, substitute)) if substituted_id == id => Err(substitute),
            _ if inference.alternatives.is_empty() => Ok(inference.kind),
            _ => match self.get_decision(id) {
                Some(kind) => Ok(kind),
                None if self.probed_kinds.contains(inference.kind) => Err(Substitute::Probe),
                None => Ok(inference.kind),
            },
        }
    }
}

/// The kinds that each visitor has been seen to reject, so that they need not be tried again.
#[derive(Default)]
pub struct RejectedKinds(HashMap<u64, KindSet>);

impl RejectedKinds {
    pub fn learn(&mut self, event: Event) {
        if let Cause::Mismatch { found, rejects_kind: true, .. } = event.cause {
            self.0.entry(event.visitor).or_default().insert(found);
        }
    }

    pub fn get(&self, visitor: u64) -> KindSet {
        self.0.get(&visitor).copied().unwrap_or_default()
    }
}
