//! A node: a range of shared text, whose children are parsed on first access.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

// Half the size of a `OnceLock`, in a node that must be about as small as a line.
use once_cell::race::OnceBox;

use super::contents::{Contents, Items};
use super::source::Source;
use super::{Span, Syntax};
use crate::name::TypeSuffix;
use crate::settings::Settings;
use crate::text::input::trim;
use crate::{Error, Result};

/// Offsets have 32 bits, and a line end may be appended.
pub const MAX_LEN: usize = u32::MAX as usize - 2;

/// The value of `levels_left` for a `max_depth` that does not fit it.
const UNLIMITED: u16 = u16::MAX;

/// A part of a [`Document`](super::Document), with all its descendants.
///
/// This is [`lax::Attribute`](crate::lax::Attribute) and [`pgex::Node`](crate::pgex::Node). It
/// prints as its own text, comments included. A clone shares that text until it is changed.
///
/// ```
/// let book = triform::lax::Document::parse("page 0\n  label Cover\npage 1\n")?;
/// let cover = book.get("page/0").unwrap();
///
/// assert_eq!((cover.name(), cover.value()), ("page", Some("0")));
/// assert_eq!(cover.children().map(|child| child.name()).collect::<Vec<_>>(), ["label"]);
/// # Ok::<(), triform::Error>(())
/// ```
pub struct Node<S: Syntax> {
    storage: Arc<Storage<S>>,
    start: u32,
    body_start: u32,
    end: u32,
    pub(crate) kind: S::Kind,
    /// Whether printing must give it the indentation and line ends of its siblings.
    pub(crate) is_new: bool,
    /// How many levels `max_depth` allows below this node. A parent sets it when it returns a
    /// mutable child.
    pub(super) levels_left: u16,
    /// The parsed body. A clone starts without it, so what a clone parses is freed with the clone.
    parsed: OnceBox<Contents<S>>,
}

enum Storage<S: Syntax> {
    Text(Source<S>),
    /// The text of the head, and the contents that replace the body.
    Edited(Arc<Self>, Box<Contents<S>>),
}

impl<S: Syntax> Node<S> {
    pub(super) fn from_source(kind: S::Kind, source: Source<S>) -> Self {
        let len = source.text.len();
        assert!(u32::try_from(len).is_ok(), "the text of a node must be shorter than 4 GiB");
        let mut node = Self::from_range(Arc::new(Storage::Text(source)), kind, 0..len);
        node.levels_left = node.get_settings().max_depth.try_into().unwrap_or(UNLIMITED);
        node
    }

    fn from_range(storage: Arc<Storage<S>>, kind: S::Kind, range: Range<usize>) -> Self {
        let Source { text, context, .. } = storage.get_source();
        let body_start =
            range.start + S::measure_head(kind, &text[range.clone()], &context.options);
        let [start, body_start, end] = [range.start, body_start, range.end].map(|n| n as u32);
        Self {
            storage,
            start,
            body_start,
            end,
            kind,
            is_new: false,
            levels_left: UNLIMITED,
            parsed: OnceBox::new(),
        }
    }

    /// Creates a new node with the default options. Every line of `text` must have a line end.
    pub(crate) fn from_text(kind: S::Kind, text: String) -> Self {
        Self::from_source(kind, Source::from_generated(text, Arc::default())).into_new()
    }

    /// Creates a new node with this node's options.
    pub(crate) fn create_node(&self, kind: S::Kind, text: String) -> Self {
        let context = self.storage.get_source().context.clone();
        Self::from_source(kind, Source::from_generated(text, context)).into_new()
    }

    /// Creates a node from a `range` of this node's original text.
    pub(crate) fn slice_node(&self, kind: S::Kind, range: Range<usize>) -> Self {
        let offset = self.start as usize;
        let node = Self::from_range(
            self.get_text_storage(),
            kind,
            offset + range.start..offset + range.end,
        );
        Self { levels_left: Self::subtract_level(self.levels_left, kind), ..node }
    }

    /// Creates the child at `span` of this node's original body.
    pub(super) fn slice_child(&self, span: &Span<S::Kind>) -> Self {
        let (range, head_len) = (span.to_range(), self.get_original_head().len());
        self.slice_node(span.kind, head_len + range.start..head_len + range.end)
    }

    pub(crate) fn into_new(mut self) -> Self {
        self.is_new = true;
        self
    }

    /// Prints an edited node and returns it as unedited text, which takes less memory.
    pub(crate) fn reparse(&self) -> Self {
        if !self.is_edited() {
            return self.clone();
        }
        let create = if self.kind == S::ROOT { Source::from_file } else { Source::from_generated };
        let source = create(self.to_text().into(), self.storage.get_source().context.clone());
        Self {
            is_new: self.is_new,
            levels_left: self.levels_left,
            ..Self::from_source(self.kind, source)
        }
    }

    /// Returns this node with another `head` and the same children.
    pub(crate) fn with_head(&self, head: String) -> Self {
        let node = self.create_node(self.kind, head);
        let node = Self {
            body_start: node.end,
            is_new: self.is_new,
            levels_left: self.levels_left,
            ..node
        };
        if self.is_leaf() { node } else { node.with_contents(self.get_contents().clone_body()) }
    }

    /// Returns this node with the text after its children changed by `replace`.
    pub(crate) fn with_tail(mut self, replace: impl FnOnce(&str) -> String) -> Self {
        let tail = &mut self.get_slots_mut().tail;
        *tail = replace(tail).into();
        self
    }

    /// Returns this node with each piece of its trivia, and its tail, changed by `replace`.
    pub(crate) fn map_trivia(mut self, replace: impl Fn(&str) -> String) -> Self {
        if self.iter_trivia().all(|text| replace(text) == text) {
            return self;
        }
        self.get_contents_mut()
            .trivia
            .iter_mut()
            .for_each(|(_, text)| *text = replace(text).into());
        self.with_tail(replace)
    }

    /// Returns this node, reparsed with the first `len` bytes as its head.
    pub(crate) fn with_head_len(&self, len: usize) -> Self {
        let node = self.reparse();
        Self { body_start: node.start + len as u32, ..node }
    }

    pub(super) fn with_contents(&self, contents: Contents<S>) -> Self {
        let storage = Arc::new(Storage::Edited(self.get_text_storage(), contents.into()));
        Self { storage, parsed: OnceBox::new(), ..*self }
    }

    /// Replaces this node by `node`, at the same depth.
    pub(super) fn replace_with(&mut self, node: Self) {
        *self = Self { levels_left: self.levels_left, ..node };
    }

    fn get_text_storage(&self) -> Arc<Storage<S>> {
        match &*self.storage {
            Storage::Text(_) => self.storage.clone(),
            Storage::Edited(text, _) => text.clone(),
        }
    }

    pub(crate) fn get_options(&self) -> &S::Options {
        &self.storage.get_source().context.options
    }

    pub(super) fn get_settings(&self) -> Settings {
        *S::get_settings(&mut self.get_options().clone())
    }

    /// Returns a capacity that the text exceeds only after a large edit.
    pub(super) fn estimate_len(&self) -> usize {
        let len = self.get_original().len();
        len + len / 16
    }

    /// Returns the options for serializing a replacement of this node, whose output need not grow.
    pub(crate) fn get_sized_options(&self) -> S::Options {
        let mut options = self.get_options().clone();
        let capacity = &mut S::get_settings(&mut options).output_capacity;
        *capacity = self.estimate_len().max(*capacity);
        options
    }

    pub(crate) fn get_layout(&self) -> &S::Layout {
        &self.storage.get_source().context.layout
    }

    fn slice_text(&self, start: u32, end: u32) -> &str {
        &self.storage.get_source().text[start as usize..end as usize]
    }

    /// Returns the text before any edits to the children or to the value's items.
    pub(crate) fn get_original(&self) -> &str {
        self.slice_text(self.start, self.end)
    }

    /// Returns the head before any edits to the value's items, in constant time.
    pub(crate) fn get_original_head(&self) -> &str {
        self.slice_text(self.start, self.body_start)
    }

    /// Returns the text that precedes the children, which contains the name and the value.
    pub(crate) fn get_head(&self) -> &str {
        match &*self.storage {
            Storage::Text(_) => self.get_original_head(),
            Storage::Edited(_, contents) => contents.splice_items(self.get_original_head()),
        }
    }

    pub(crate) fn get_body(&self) -> &str {
        self.slice_text(self.body_start, self.end)
    }

    pub(crate) fn is_edited(&self) -> bool {
        matches!(*self.storage, Storage::Edited(..))
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.body_start == self.end && !self.is_edited()
    }

    pub(crate) fn get_nodes(&self) -> &[Self] {
        if self.is_leaf() { &[] } else { &self.get_contents().children }
    }

    /// Returns the pieces of text that are neither in the head nor in a child.
    pub(crate) fn iter_trivia(&self) -> impl Iterator<Item = &str> {
        (!self.is_leaf()).then(|| self.get_contents()).into_iter().flat_map(|contents| {
            contents.trivia.iter().map(|(_, text)| &**text).chain([&*contents.tail])
        })
    }

    /// Returns the text after the children.
    pub(crate) fn get_tail(&self) -> &str {
        if self.is_leaf() { "" } else { &self.get_slots().tail }
    }

    /// Returns the text between the head and the first child, or all of a body with no children.
    pub(crate) fn get_leading_trivia(&self) -> &str {
        match self.get_contents() {
            Contents { trivia, .. } if trivia.first().is_some_and(|(slot, _)| *slot == 0) => {
                &trivia[0].1
            }
            Contents { children, tail, .. } if children.is_empty() => tail,
            _ => "",
        }
    }

    /// Returns the contents without tombstones.
    pub(super) fn get_contents(&self) -> &Contents<S> {
        self.get_slots().compact(self.kind)
    }

    /// Returns the contents without tombstones, for arbitrary changes to the children.
    pub(super) fn get_contents_mut(&mut self) -> &mut Contents<S> {
        let kind = self.kind;
        let contents = self.get_slots_mut();
        contents.drop_index(kind);
        contents
    }

    /// Returns the contents as they are stored, with any tombstones.
    pub(super) fn get_slots(&self) -> &Contents<S> {
        match &*self.storage {
            Storage::Text(_) => self.parsed.get_or_init(|| Contents::parse(self).into()),
            Storage::Edited(_, contents) => contents,
        }
    }

    pub(super) fn get_slots_mut(&mut self) -> &mut Contents<S> {
        if !self.is_edited() && self.parsed.get().is_none() {
            *self = self.with_contents(Contents::parse(self));
        } else if !self.is_edited() || Arc::get_mut(&mut self.storage).is_none() {
            *self = self.with_contents(self.get_slots().clone());
        }
        let Some(Storage::Edited(_, contents)) = Arc::get_mut(&mut self.storage) else {
            unreachable!("the contents were just made unique")
        };
        contents.invalidate_caches();
        contents
    }

    /// Returns the items of the value, if it has parts.
    pub(super) fn get_items(&self) -> Option<&Items<S>> {
        let has_contents = self.is_edited() || self.parsed.get().is_some();
        let cached = has_contents.then(|| self.get_slots().find_cached_items()).flatten();
        cached.or_else(|| S::parse_items(self).map(|items| self.get_slots().cache_items(items)))
    }

    /// Moves the children out if no other node shares them.
    pub(super) fn into_unique_children(self) -> Vec<Self> {
        match Arc::into_inner(self.storage) {
            Some(Storage::Edited(_, mut contents)) => std::mem::take(&mut contents.children),
            _ => Vec::new(),
        }
    }

    /// Returns the unescaped name and value.
    fn decode_head(&self) -> &[Box<str>; 2] {
        let name = || S::decode_name(self) + S::get_suffix(self).map_or("", TypeSuffix::as_str);
        let decode = || [name(), S::decode_value(self).unwrap_or_default()].map(Box::from);
        self.get_slots().decoded.get_or_init(|| decode().into())
    }

    /// The name, without quotes or escapes. It is empty for a document, a PGE-X record and an item
    /// of a value.
    pub fn name(&self) -> &str {
        if S::get_suffix(self).is_some() { &self.decode_head()[0] } else { self.key() }
    }

    /// The field or key that a type reads: the [`name`](Self::name) without a type suffix, such as
    /// the `?` of a null. Paths consist of keys.
    pub fn key(&self) -> &str {
        match S::decode_name(self) {
            Cow::Borrowed(key) => key,
            Cow::Owned(key) => &self.decode_head()[0][..key.len()],
        }
    }

    /// Returns `self.key() == key`, mostly without decoding the name.
    pub(super) fn has_key(&self, key: &str) -> bool {
        // Indentation, a comment, a quote or an escape starts with another byte.
        let is_different = matches!((self.get_original_head().as_bytes(), key.as_bytes()),
            ([own, ..], [expected, ..]) if own.is_ascii_alphanumeric() && own != expected);
        debug_assert!(!is_different || self.key() != key);
        !is_different && self.key() == key
    }

    /// The text of a Lax attribute's value or of a PGE-X plain-text section. For a PGE-X field and
    /// for an item of a value, it is the value as written. [`read`](Self::read) gives it a type.
    pub fn value(&self) -> Option<&str> {
        Some(match S::decode_value(self)? {
            Cow::Borrowed(value) => value,
            Cow::Owned(_) => &self.decode_head()[1],
        })
    }

    /// The node's bytes in the parsed text, from its name to the end of its last child. The
    /// comments above it and the last line end are excluded.
    ///
    /// It is `None` for a node that is new or whose own line was replaced. An `update` that changes
    /// a document parses it again, and spans then refer to the updated text.
    ///
    /// ```
    /// let text = "# first\npage 0\n  label Cover\npage 1\n";
    /// let span = triform::lax::Document::parse(text)?.get("page/0").unwrap().span().unwrap();
    /// assert_eq!(&text[span], "page 0\n  label Cover");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn span(&self) -> Option<Range<usize>> {
        let source = self.storage.get_source();
        let range = self.start as usize + S::find_start(self)..self.end as usize;
        source.is_file().then(|| trim(source.text.as_bytes(), range))
    }

    /// Converts the position of `error` from this node's text to the file's, or drops it if the
    /// node is not a part of the file's text.
    pub(super) fn locate_error(&self, error: Error) -> Error {
        match &*self.storage {
            _ if self.kind == S::ROOT || error.line() == 0 => error,
            Storage::Text(source) => source.locate_error(error, self.start as usize),
            Storage::Edited(..) => error.without_position(),
        }
    }

    /// Gives `error` the position of this node.
    #[cfg(feature = "moondust")]
    pub(crate) fn attach_position(&self, error: Error) -> Error {
        if self.kind == S::ROOT { error } else { self.locate_error(error.with_position(0, 1, 1)) }
    }

    /// Returns `levels_left` for a child of `kind`, given its parent's.
    pub(super) fn subtract_level(levels_left: u16, kind: S::Kind) -> u16 {
        levels_left.saturating_sub(u16::from(Some(kind) != S::RECORD && levels_left != UNLIMITED))
    }

    /// Returns an error if `child` would exceed `max_depth` as a child of this node.
    pub(super) fn check_child_depth(&self, child: &Self) -> Result<()> {
        self.check_depth(self.levels_left, child)
    }

    /// Returns an error if `node` would exceed `max_depth` as a replacement of this node.
    pub(super) fn check_replacement_depth(&self, node: &Self) -> Result<()> {
        let is_level = self.kind != S::ROOT && Some(self.kind) != S::RECORD;
        self.check_depth(self.levels_left.saturating_add(is_level.into()), node)
    }

    fn check_depth(&self, max_depth: u16, node: &Self) -> Result<()> {
        if max_depth == UNLIMITED || S::is_item(node.kind) {
            return Ok(());
        }
        let (text, mut options) = (node.to_text(), self.get_options().clone());
        let settings = S::get_settings(&mut options);
        (settings.max_depth, settings.max_bytes) = (max_depth.into(), usize::MAX);
        // Each level takes at least one byte.
        if text.len() >= max_depth.into()
            && S::check_text(&text, &options).is_err_and(|error| error.is_limit())
        {
            return Err(self.get_settings().create_depth_error());
        }
        Ok(())
    }
}

impl<S: Syntax> Storage<S> {
    fn get_source(&self) -> &Source<S> {
        let mut storage = self;
        loop {
            match storage {
                Self::Text(source) => return source,
                Self::Edited(text, _) => storage = text,
            }
        }
    }
}

impl<S: Syntax> Clone for Node<S> {
    fn clone(&self) -> Self {
        Self { storage: self.storage.clone(), parsed: OnceBox::new(), ..*self }
    }
}
