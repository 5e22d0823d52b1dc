//! Properties of a `Document`, before and after an edit.

use std::marker::PhantomData;

use serde::de::IgnoredAny;
use triform::Result;
use triform::document::{Document, Node, Syntax};

use crate::Data;
use crate::formats::Format;
use crate::models::Plain;
use crate::reader::{assert_has_position, assert_same_result};

/// A document in the syntax `S` of the format `F`, and a second text that describes an edit.
pub struct Edit<'a, S: Syntax, F> {
    document: Document<S>,
    text: &'a str,
    change: &'a str,
    format: PhantomData<F>,
}

impl<'a, S: Syntax, F: Format> Edit<'a, S, F> {
    /// Splits `input` at the byte `FF`, which is invalid in UTF-8. A document that parses must print
    /// as its input.
    pub fn parse(input: &'a [u8]) -> Option<Self> {
        let mut texts = input.split(|&byte| byte == 0xff).map(|part| str::from_utf8(part).ok());
        let (text, change) = (texts.next()??, texts.next().unwrap_or(Some(""))?);
        let document = Document::parse(text).inspect_err(|error| assert_has_position(error, input));
        let skipped = F::from_slice::<IgnoredAny>(text.as_bytes());
        assert_eq!(document.is_ok(), skipped.is_ok(), "{:?}, {skipped:?}", document.as_ref().err());

        let document: Document<S> = document.ok()?;
        assert_eq!(document.to_string(), text);
        let mut borrowed = document.clone();
        borrow_descendants(&mut borrowed);
        assert_eq!(borrowed.to_string(), text, "printed node by node");
        Some(Self { document, text, change, format: PhantomData })
    }

    /// Updates the document with its own value as `T`, then with the value of `change`. Returns the
    /// result if the second update succeeds.
    pub fn check_update<T: Data>(&self) -> Option<Document<S>> {
        let mut document = self.document.clone();
        let old = document.read::<T>();
        assert_same_result(&old, &F::from_slice(self.text.as_bytes()));
        if let Ok(old) = old {
            assert_update_succeeded(&document.update(&old));
            assert_eq!(document.to_string(), self.text, "an update with no change edited the text");
        }

        let new = F::from_slice::<T>(self.change.as_bytes()).ok()?;
        let result = document.update(&new);
        let saved = self.reparse_document(&document, result)?;
        // An `Attribute` is compared by its text, in which a second CR is only trailing white space.
        if !self.change.contains("\r\r") {
            let actual = saved.read::<T>().map(|actual| actual.to_comparable());
            assert_eq!(actual.ok(), Some(new.to_comparable()), "updated to {saved:?}");
        }
        Some(saved)
    }

    /// An update as [`Plain`] must preserve the nodes that are not fields of that type.
    pub fn check_unknown_names(&self) {
        let Some(saved) = self.check_update::<Plain>() else { return };
        let list_unknown = |document: &Document<S>| {
            let mut children = list_children(document);
            children.retain(|(name, _)| name.len() > 1 && !name.contains(['$', '?']));
            children
        };
        assert_eq!(list_unknown(&saved), list_unknown(&self.document), "updated to {saved:?}");
    }

    /// Reversing the root's children must not change the value of any of them.
    pub fn check_reverse(&self) {
        let mut document = self.document.clone();
        let mut keys = (0..document.children().len()).rev();
        document.sort_by_key(|_| keys.next());
        let saved = self.reparse_document(&document, Ok(())).unwrap();
        assert_eq!(list_children(&saved), list_children(&document), "reversed to {saved:?}");
    }

    /// Sets the path in the first line of `change` to the remaining text, and removes that path.
    pub fn check_set_and_remove(&self) {
        let (path, text) = self.change.split_once('\n').unwrap_or((self.change, ""));
        let mut document = self.document.clone();
        let result = document.set(path, text);
        if let Some(saved) = self.reparse_document(&document, result) {
            // A scalar keeps a Lax attribute's children, which the reader may have rejected already.
            let read_own_value = || {
                let has_children = self.document.get(path)?.children().len() > 0;
                let was_rejected = has_children && self.document.read_at::<String>(path).is_err();
                was_rejected.then(|| saved.read_at(&format!("{path}/$value")).ok())?
            };
            let actual = saved.read_at::<String>(path).ok().or_else(read_own_value);
            assert_eq!(actual.as_deref(), Some(text), "set to {saved:?}");
        }

        let mut document = self.document.clone();
        document.remove(path);
        self.reparse_document(&document, Ok(()));
    }

    /// Prints and parses an edited `document`. If `result` is an error, it must be unchanged.
    fn reparse_document(&self, document: &Document<S>, result: Result<()>) -> Option<Document<S>> {
        let text = document.to_string();
        if let Err(error) = result {
            assert_eq!(text, self.text, "a failed edit changed the text: {error}");
            return None;
        }
        Some(Document::parse(&text).unwrap_or_else(|error| panic!("edited to {text:?}: {error}")))
    }
}

/// `result` is that of an update with the document's own value.
pub fn assert_update_succeeded(result: &Result<()>) {
    if let Err(error) = result {
        assert!(error.is_limit(), "an update with no change failed: {error}");
    }
}

/// Borrows every descendant of `node` mutably, so that each is printed separately.
fn borrow_descendants<S: Syntax>(node: &mut Node<S>) {
    node.children_mut().for_each(borrow_descendants);
}

/// The name and value of each child of `node`.
fn list_children<S: Syntax>(node: &Node<S>) -> Vec<(String, Option<String>)> {
    node.children().map(|child| (child.name().into(), child.value().map(Into::into))).collect()
}
