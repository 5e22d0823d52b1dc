//! Reduces the three trees of an `update` to the part that changes, so that the merge needs no node
//! for each unchanged record of a long list.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::{Node, Span, Syntax};

/// A node with less text is merged as it is.
const MIN_LEN: usize = 4096;
/// How many unchanged records are kept at each end of a run. They give a new record its position and
/// its layout.
const CONTEXT_LEN: usize = 2;

/// An unedited node and the spans of its children, which take a third of the memory of nodes.
struct Parent<'a, S: Syntax> {
    node: &'a Node<S>,
    spans: Vec<Span<S::Kind>>,
}

impl<'a, S: Syntax> Parent<'a, S> {
    fn new(node: &'a Node<S>) -> Self {
        let mut spans = S::split_body(node);
        spans.shrink_to_fit();
        Self { node, spans }
    }

    fn get_child(&self, index: usize) -> Node<S> {
        self.node.slice_child(&self.spans[index])
    }

    fn get_text(&self, index: usize) -> &'a str {
        &self.node.get_body()[self.spans[index].to_range()]
    }

    /// Returns the indices of each name's children, if they are consecutive.
    fn group_children(&self) -> HashMap<String, Option<Range<usize>>> {
        let mut groups = HashMap::<String, Option<Range<usize>>>::default();
        for index in 0..self.spans.len() {
            let child = self.get_child(index);
            match groups.get_mut(S::get_entry_name(&child)) {
                Some(group) => {
                    *group = group
                        .take()
                        .filter(|range| range.end == index)
                        .map(|range| range.start..index + 1)
                }
                None => _ = groups.insert(S::get_entry_name(&child).into(), Some(index..index + 1)),
            }
        }
        groups
    }

    /// Returns the node without the children in the sorted `omitted` ranges, and with `replaced` ones.
    /// If `keeps_text`, the omitted children become trivia.
    fn build(
        mut self,
        omitted: &[Range<usize>],
        replaced: Vec<(usize, Node<S>)>,
        keeps_text: bool,
    ) -> Node<S> {
        let is_omitted = |index: usize| {
            omitted
                .get(omitted.partition_point(|range| range.end <= index))
                .is_some_and(|range| range.contains(&index))
        };
        let kept = Vec::from_iter((0..self.spans.len()).filter(|&index| !is_omitted(index)));
        let mut indices = 0..;
        self.spans.retain(|_| !indices.next().is_some_and(is_omitted));
        self.spans.shrink_to_fit();
        let mut contents = Contents::from_spans(self.node, &self.spans, keeps_text);
        for (index, child) in replaced {
            contents.children[kept.partition_point(|&other| other < index)] = child;
        }
        self.node.with_contents(contents)
    }
}

/// Returns `doc`, `old` and `new` without most unchanged records, which `doc` keeps as trivia. All
/// three must be unedited.
pub fn narrow_trees<S: Syntax>(nodes: [&Node<S>; 3]) -> [Node<S>; 3] {
    let [doc, old, new] = nodes;
    if old.get_original().len() < MIN_LEN || !S::can_print_as_trivia(doc.get_body()) {
        return nodes.map(Node::clone);
    }
    let parents = [doc, old, new].map(Parent::new);
    let groups = parents.each_ref().map(Parent::group_children);
    let mut shared = Vec::from_iter(groups[1].keys().filter_map(|name| {
        let [doc, old, new] = groups.each_ref().map(|groups| groups.get(name).cloned().flatten());
        Some([doc?, old?, new?]).filter(|[doc, old, _]| doc.len() == old.len())
    }));
    shared.sort_unstable_by_key(|[_, old, _]| old.start);

    let mut omitted: [Vec<_>; 3] = Default::default();
    let mut replaced: [Vec<_>; 3] = Default::default();
    for ranges in shared {
        if ranges.iter().all(|range| range.len() == 1) {
            let children = [0, 1, 2].map(|tree| parents[tree].get_child(ranges[tree].start));
            for (tree, child) in narrow_trees(children.each_ref()).into_iter().enumerate() {
                replaced[tree].extend(child.is_edited().then_some((ranges[tree].start, child)));
            }
        } else if !parents[1].get_child(ranges[1].start).get_body().is_empty() {
            for (old_start, new_start, len) in find_unchanged_runs(&parents, &ranges) {
                for (tree, start) in [old_start, old_start, new_start].into_iter().enumerate() {
                    let start = ranges[tree].start + start;
                    omitted[tree].push(start + CONTEXT_LEN..start + len - CONTEXT_LEN);
                }
            }
        }
    }
    let mut trees = parents.into_iter().zip(omitted).zip(replaced).enumerate();
    std::array::from_fn(|_| {
        let (tree, ((parent, mut omitted), replaced)) = trees.next().expect("there are three");
        omitted.sort_unstable_by_key(|range| range.start);
        parent.build(&omitted, replaced, tree == 0)
    })
}

/// Returns each long run of unchanged records in a list, as its old index, new index and length.
/// `ranges` are the list's children in each of `parents`.
fn find_unchanged_runs<S: Syntax>(
    parents: &[Parent<S>; 3],
    ranges: &[Range<usize>; 3],
) -> Vec<(usize, usize, usize)> {
    let get_old = |index: usize| parents[1].get_text(ranges[1].start + index);
    let get_new = |index: usize| parents[2].get_text(ranges[2].start + index);
    let (old_len, new_len) = (ranges[1].len(), ranges[2].len());
    let shared_len = old_len.min(new_len);
    // If the length changes, records are matched from the start and then from the end.
    let split = match old_len == new_len {
        true => old_len,
        false => (0..shared_len).take_while(|&index| get_old(index) == get_new(index)).count(),
    };
    let suffix_len = (1..=shared_len - split)
        .take_while(|back| get_old(old_len - back) == get_new(new_len - back))
        .count();
    // An equal record may be the one that was removed, so the merge must compare their unknown data.
    let changed: HashSet<_> = (split..old_len - suffix_len).map(get_old).collect();

    let mut runs = Vec::<(usize, usize, usize)>::new();
    let suffix = (old_len - suffix_len..old_len).zip(new_len - suffix_len..);
    for (old, new) in (0..split).zip(0..).chain(suffix) {
        match runs.last_mut() {
            _ if get_old(old) != get_new(new) || changed.contains(get_old(old)) => {}
            Some((old_start, new_start, len))
                if (*old_start + *len, *new_start + *len) == (old, new) =>
            {
                *len += 1
            }
            Some(short) if short.2 <= 2 * CONTEXT_LEN => *short = (old, new, 1),
            _ => runs.push((old, new, 1)),
        }
    }
    runs.retain(|run| run.2 > 2 * CONTEXT_LEN);
    runs
}
