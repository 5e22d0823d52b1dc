//! Positions the merged nodes among their siblings. A *slot* is the index of a document's child.

use super::tree::Tree;

/// A merged node, and the index of the document's node that it continues.
pub type Item<T> = (Option<usize>, T);

/// The merged nodes of one name. They fill the slots that the old ones leave, in order.
pub struct Run<T> {
    /// In reverse, each with the slot of the next that has one.
    items: Vec<(Item<T>, Option<usize>)>,
    /// The slot after the last item that was taken.
    after: Option<usize>,
    /// How many more times the name occurs in the new value.
    pub remaining: usize,
}

impl<T> Run<T> {
    /// `slots` are those of the document's nodes of this name.
    pub fn new(mut items: Vec<Item<T>>, slots: &[usize], remaining: usize) -> Self {
        let mut used: Vec<_> = items.iter().filter_map(|item| item.0).collect();
        used.sort_unstable();
        let mut used = used.into_iter().map(|index| slots[index]);
        items.iter_mut().for_each(|item| item.0 = item.0.and_then(|_| used.next()));
        let mut next = None;
        let items = items.into_iter().rev().map(|item| {
            next = item.0.or(next);
            (item, next)
        });
        Self { items: items.collect(), after: None, remaining }
    }
}

/// The children of a node, each with the slot that it takes or precedes.
pub struct Layout<T> {
    placed: Vec<(usize, Item<T>)>,
    /// The slot after the last known node, where a new one goes.
    cursor: usize,
}

impl<T: Tree> Layout<T> {
    pub fn new(cursor: usize) -> Self {
        Self { placed: Vec::new(), cursor }
    }

    /// Takes the next node of `run` or, if its name does not occur again, all remaining ones.
    pub fn take_next(&mut self, run: &mut Run<T>) {
        run.remaining -= 1;
        while let Some((item, next)) = run.items.pop() {
            let position = item.0.unwrap_or(match (run.after, next) {
                (None, Some(next)) => next,
                (after, next) => {
                    self.cursor.max(after.unwrap_or(0)).min(next.unwrap_or(usize::MAX))
                }
            });
            self.cursor = position + usize::from(item.0.is_some());
            run.after = Some(self.cursor);
            self.placed.push((position, item));
            if run.remaining > 0 {
                break;
            }
        }
    }

    /// Reassigns the slots, so that the nodes are in the order in which they were taken.
    pub fn keep_order(&mut self) {
        let mut slots: Vec<_> = self.placed.iter().filter_map(|(_, item)| item.0).collect();
        slots.sort_unstable();
        let mut cursor = slots.first().copied().unwrap_or(self.cursor);
        let mut slots = slots.into_iter();
        for (position, (slot, _)) in &mut self.placed {
            *slot = slot.and_then(|_| slots.next());
            *position = slot.unwrap_or(cursor);
            cursor = *position + usize::from(slot.is_some());
        }
    }

    /// Keeps `node` in its `slot`.
    pub fn keep_node(&mut self, slot: usize, node: T) {
        self.placed.push((slot, (Some(slot), node)));
    }

    /// Gives each of the parts that the children came from its share of them.
    pub fn fill_parts(mut self, parts: &[T]) -> Vec<T> {
        self.placed.sort_by_key(|(position, item)| (*position, item.0.is_some()));
        let (mut placed, mut start) = (self.placed.into_iter().peekable(), 0);
        let fill = |(index, part): (usize, &T)| {
            let (end, is_last) = (start + part.get_children().len(), index + 1 == parts.len());
            let belongs = |(position, item): &(usize, Item<T>)| {
                is_last || *position < end + usize::from(item.0.is_none() && start < end)
            };
            let share = std::iter::from_fn(|| placed.next_if(belongs));
            let share = share.map(|(_, (slot, node))| (slot.map(|slot| slot - start), node));
            let filled = part.with_children(share.collect());
            start = end;
            filled
        };
        parts.iter().enumerate().map(fill).collect()
    }
}
