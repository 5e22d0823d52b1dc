//! The changes between two Lax files, named by path.

use foldhash::HashMap;

use super::{Attribute, Document, Options};
use crate::Path;
use crate::diff::conflicts::compare_texts;
use crate::diff::hash::compute_hash;
use crate::diff::matching::{Fingerprint, List, Matching};
use crate::diff::{
    Diff, InputError, Subject, Version, describe_change, escape_controls, quote, sequence,
};

/// An added or removed attribute is shown with its descendants up to about this many bytes.
const MAX_OUTLINE_LEN: usize = 200;

/// Compares two Lax files by meaning. See [the guide](crate::diff).
///
/// ```
/// let diff = triform::lax::diff("paper\n  width 8.5\n", "paper # letter\n    width \"11\"\n")?;
/// assert_eq!(diff.to_string(), "/paper/width: 8.5 -> 11\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn diff(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Result<Diff, InputError> {
    Options::new().diff(old, new)
}

impl Options {
    /// [`diff`](fn@diff) with these options. It compares the text as it is written, and applies no
    /// definition or inclusion.
    pub fn diff(&self, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Result<Diff, InputError> {
        compare_texts([old.as_ref(), new.as_ref()], |old, new| {
            let old = Version::Old.attribute(self.parse_document(old))?;
            let new = Version::New.attribute(self.parse_document(new))?;
            let (mut diff, root) = (Diff::default(), Subject::default());
            let headers = [&old, &new].map(find_signature);
            if headers[0] != headers[1] {
                let [old, new] = headers.map(format_value);
                diff.push(&join_path(&root, "$header", None), &describe_change(&old, &new));
            }
            compare_children(&root, [&Tree::new(&old), &Tree::new(&new)], &mut diff);
            Ok(diff)
        })
    }
}

/// Returns the header if it is Laidout's signature. Any other one is only a comment.
fn find_signature(document: &Document) -> Option<&str> {
    document.header().filter(|header| header.starts_with("Laidout"))
}

/// An attribute without its formatting.
struct Tree<'a> {
    name: &'a str,
    value: Option<&'a str>,
    children: Vec<Self>,
    /// The hash of the other three fields.
    hash: u64,
}

impl<'a> Tree<'a> {
    fn new(attribute: &'a Attribute) -> Self {
        let (name, value) = (attribute.name(), attribute.value());
        let children: Vec<_> = attribute.children().map(Self::new).collect();
        let own_hash = compute_hash((name, value));
        let hash = children.iter().fold(own_hash, |hash, child| compute_hash((hash, child.hash)));
        Self { name, value, children, hash }
    }

    fn compute_fingerprint(&self, is_name_unique: bool) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        fingerprint.class = compute_hash(self.name);
        fingerprint.key = is_name_unique.then_some(fingerprint.class);
        let children = self.children.iter().map(|child| child.hash);
        children.chain(self.value.map(compute_hash)).for_each(|hash| fingerprint.push_field(hash));
        fingerprint.finish()
    }

    /// Appends the value and the descendants to `outline`, on one line.
    fn write_outline(&self, outline: &mut String) {
        outline.extend(self.value.map(|value| format!(" {}", format_value(Some(value)))));
        for (index, child) in self.children.iter().enumerate() {
            outline.push_str(if index == 0 { " {" } else { ", " });
            if outline.len() > MAX_OUTLINE_LEN {
                outline.push('…');
                break;
            }
            outline.push_str(&escape_controls(child.name));
            child.write_outline(outline);
        }
        outline.extend(self.children.first().map(|_| '}'));
    }
}

fn compare_children(parent: &Subject, versions: [&Tree; 2], diff: &mut Diff) {
    // For each name, its count in each version. For each child, its index among those of its name.
    let mut counts = HashMap::<&str, [usize; 2]>::default();
    let indices = [0, 1].map(|version| {
        let mut indices = Vec::new();
        for child in &versions[version].children {
            let count = &mut counts.entry(child.name).or_default()[version];
            indices.push(*count);
            *count += 1;
        }
        indices
    });
    let is_unique = |name: &str| counts[name].iter().all(|&count| count <= 1);
    let get_subject = |version: usize, index: usize| {
        let name = versions[version].children[index].name;
        join_path(parent, name, (!is_unique(name)).then_some(indices[version][index]))
    };
    let report_unpaired = |diff: &mut Diff, verb: &str, version: usize, index: usize| {
        let mut description = verb.to_owned();
        versions[version].children[index].write_outline(&mut description);
        diff.push(&get_subject(version, index), &description);
    };

    let tokens =
        sequence::intern_hashes(versions.map(|tree| tree.children.iter().map(|child| child.hash)));
    let fingerprints = versions.map(|tree| {
        move |index: usize| {
            tree.children[index].compute_fingerprint(is_unique(tree.children[index].name))
        }
    });
    let [old, new] = [0, 1].map(|i| List { tokens: &tokens[i], fingerprint: &fingerprints[i] });
    let matching = Matching::new(old, new);
    // Attributes with distinct names are a map, which has no order.
    let is_ordered = !counts.keys().all(|name| is_unique(name));

    matching.list_removed().for_each(|index| report_unpaired(diff, "removed", 0, index));
    for (index, origin) in matching.list_origins().enumerate() {
        let Some(origin) = origin else {
            report_unpaired(diff, "added", 1, index);
            continue;
        };
        if is_ordered && matching.partners[origin].is_some_and(|new| new.is_reordered) {
            diff.push(&get_subject(1, index), "reordered");
        }
        let (old, new) = (&versions[0].children[origin], &versions[1].children[index]);
        if old.hash != new.hash {
            let subject = get_subject(1, index);
            if old.value != new.value {
                diff.push(
                    &subject,
                    &describe_change(&format_value(old.value), &format_value(new.value)),
                );
            }
            compare_children(&subject, [old, new], diff);
        }
    }
}

/// Returns the subject of the child `name`, which has an `index` if the name is repeated.
fn join_path(parent: &Subject, name: &str, index: Option<usize>) -> Subject {
    let segment = Path::from_iter([name]).to_string();
    let [mut label, mut scope] =
        [&parent.label, &parent.scope].map(|path| [path, &*escape_controls(&segment)].concat());
    if let Some(index) = index {
        label.extend(["/", itoa::Buffer::new().format(index)]);
        scope.push_str("/*");
    }
    Subject { label, scope }
}

/// Quotes a value unless it is one token of letters, digits and the punctuation of numbers.
fn format_value(value: Option<&str>) -> String {
    let is_bare = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "+-._".contains(c))
    };
    match value {
        None => "(no value)".into(),
        Some(text) if is_bare(text) => text.into(),
        Some(text) => quote(text),
    }
}
