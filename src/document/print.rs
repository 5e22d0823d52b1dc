//! Printing. A node's text is adapted to its position only here, so a node can be moved anywhere.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};

use super::{Node, Syntax};
use crate::text::input::BOM;

/// The child that was printed last, and the offsets in the output at which its context starts.
pub struct Placement<'a, S: Syntax> {
    pub parent: &'a Node<S>,
    pub child: &'a Node<S>,
    pub parent_start: usize,
    pub previous_start: Option<usize>,
    /// The start of the trivia before the child.
    pub trivia_start: usize,
    pub start: usize,
}

impl<S: Syntax> Placement<'_, S> {
    /// Separates a new item of a value from the previous one as the others are, or else by `default`.
    pub fn separate_item(&self, out: &mut String, default: &str) {
        if self.previous_start.is_some() && self.trivia_start == self.start {
            let existing = self.parent.get_contents().trivia.last().map(|(_, text)| &**text);
            out.insert_str(
                self.start,
                existing.filter(|text| !text.contains(['(', ')'])).unwrap_or(default),
            );
        }
    }

    /// Returns the line end of the line above the child, or else of the parent's text.
    pub fn get_line_end(&self, out: &str) -> &'static str {
        match out[..self.start].strip_suffix('\n') {
            Some(above) if above.ends_with('\r') => "\r\n",
            Some(_) => "\n",
            None => detect_line_end(self.parent.get_original()),
        }
    }
}

/// Returns the line end of the first line of `text`.
pub fn detect_line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// An edited node that is being printed.
struct Frame<'a, S: Syntax> {
    node: &'a Node<S>,
    start: usize,
    printed_children: usize,
    printed_trivia: usize,
    has_tail: bool,
    previous_start: Option<usize>,
    trivia_start: usize,
}

impl<'a, S: Syntax> Frame<'a, S> {
    fn new(node: &'a Node<S>, out: &mut String) -> Self {
        let start = out.len();
        out.push_str(node.get_head());
        Self {
            node,
            start,
            printed_children: 0,
            printed_trivia: 0,
            has_tail: false,
            previous_start: None,
            trivia_start: start,
        }
    }

    /// Prints the trivia before the next child, or before the end.
    fn next_child(&mut self, out: &mut String) -> Option<&'a Node<S>> {
        let contents = self.node.get_contents();
        let child = contents.children.get(self.printed_children);
        self.trivia_start = out.len();
        while let Some((_, text)) = contents
            .trivia
            .get(self.printed_trivia)
            .filter(|(slot, _)| *slot <= self.printed_children)
        {
            out.push_str(text);
            self.printed_trivia += 1;
        }
        if !self.has_tail && child.is_none_or(|child| S::follows_tail(self.node.kind, child.kind)) {
            S::print_tail(self.node, &contents.tail, out, self.start, self.trivia_start);
            self.has_tail = true;
        }
        child
    }

    fn end_child(&mut self, child: &Node<S>, start: usize, out: &mut String) {
        let Self { node: parent, start: parent_start, previous_start, trivia_start, .. } = *self;
        let mut placement =
            Placement { parent, child, parent_start, previous_start, trivia_start, start };
        S::fit_child(&mut placement, out);
        // At the very start, a name's own U+FEFF would be read as a byte order mark.
        if start == 0 && parent.kind == S::ROOT && out.starts_with(BOM) {
            out.insert_str(0, detect_line_end(out));
        }
        (self.printed_children, self.previous_start) =
            (self.printed_children + 1, Some(placement.start));
    }
}

impl<S: Syntax> Node<S> {
    /// Iterative, since a raised `max_depth` allows a tree that would overflow the stack.
    pub(crate) fn to_text(&self) -> Cow<'_, str> {
        if !self.is_edited() {
            return self.get_original().into();
        }
        let mut out = String::with_capacity(self.estimate_len());
        let mut open = vec![Frame::new(self, &mut out)];
        while let Some(mut frame) = open.pop() {
            match (frame.next_child(&mut out), open.last_mut()) {
                (Some(child), _) if child.is_edited() => {
                    open.extend([frame, Frame::new(child, &mut out)]);
                }
                (Some(child), _) => {
                    let start = out.len();
                    out.push_str(child.get_original());
                    frame.end_child(child, start, &mut out);
                    open.push(frame);
                }
                (None, Some(parent)) => parent.end_child(frame.node, frame.start, &mut out),
                (None, None) => {}
            }
        }
        out.into()
    }
}

impl<S: Syntax> Display for Node<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}

impl<S: Syntax> Debug for Node<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Node").field(&self.to_text()).finish()
    }
}

/// The same names and values in the same order, whatever the layout and the comments.
impl<S: Syntax> PartialEq for Node<S> {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = vec![(self, other)];
        while let Some((one, other)) = pairs.pop() {
            let [left, right] = [one, other]
                .map(|node| (node.kind, node.name(), node.value(), node.get_nodes().len()));
            if left != right {
                return false;
            }
            pairs.extend(one.get_nodes().iter().zip(other.get_nodes()));
        }
        true
    }
}

impl<S: Syntax> Eq for Node<S> {}
