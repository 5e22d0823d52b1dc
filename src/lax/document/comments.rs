//! An attribute's comments, and the annotations among them.

use std::ops::Range;

use super::{Attribute, Kind};
use crate::document::detect_line_end;
use crate::lax::read::{self, Annotation};
use crate::text::input::{find_line_end, trim};
use crate::{Error, Result};

fn is_annotation(line: &str) -> bool {
    read::is_annotation(line.as_bytes())
}

/// Returns the comment of each line of `text` that has one, with its `#`.
pub fn find_comments(text: &str) -> impl Iterator<Item = &str> {
    let comments =
        text.lines().map(|line| &line[read::find_comment(line.as_bytes(), 0..line.len()).0..]);
    comments.map(str::trim_ascii_end).filter(|comment| !comment.is_empty())
}

/// Returns `true` if a comment directly after `text` is read as one. A backslash or an unmatched
/// quote would hide it, and Laxkit counts escaped quotes too.
pub fn can_precede_comment(text: &str) -> bool {
    let line = [text, "#"].concat();
    let comment_start = read::find_comment(line.as_bytes(), 0..line.len()).0;
    comment_start == text.len() && text.matches('"').count().is_multiple_of(2)
}

/// Returns the comments of `node` that do not belong to a child, without annotations.
pub fn collect_comments(node: &Attribute) -> String {
    let (head, line) = (node.get_head(), node.parse_line());
    let head = if line.syntax.is_heredoc() { &head[..line.body.start] } else { head };
    let comments = [head].into_iter().chain(node.iter_trivia()).flat_map(find_comments);
    comments.filter(|comment| !is_annotation(comment)).collect()
}

/// Returns the annotations above `node`, each without its name: `#[list]`.
pub fn list_annotations(node: &Attribute) -> Vec<&str> {
    let lines = node.iter_lines_above().filter(|line| is_annotation(line));
    lines.filter_map(|line| line.trim_ascii().split_inclusive(']').next()).collect()
}

/// Returns `node` with the annotations of `source`, which has the same key, or with none.
pub fn with_annotations(node: &Attribute, source: Option<&Attribute>) -> Attribute {
    if source.map_or(Vec::new(), list_annotations) == list_annotations(node) {
        return node.clone();
    }
    let lines =
        source.into_iter().flat_map(Attribute::iter_lines_above).filter(|line| is_annotation(line));
    node.with_lines_above(|line| !is_annotation(line), &Vec::from_iter(lines.map(str::trim_ascii)))
}

/// Returns the comment lines `above` an attribute, with the encoded name `new` in each annotation
/// that has a name.
pub fn rename_annotations(above: &str, new: &str) -> String {
    let rename =
        |line: &str| match line.trim_ascii_end().split_once("] ").filter(|_| is_annotation(line)) {
            Some((keyword, _)) => {
                [keyword, "] ", new, &line[line.trim_ascii_end().len()..]].concat()
            }
            None => line.into(),
        };
    above.split_inclusive('\n').map(rename).collect()
}

pub fn remove_list_annotation(node: &Attribute) -> Attribute {
    let is_kept =
        |line: &str| !matches!(Annotation::parse(line.as_bytes()), Some((Annotation::List, _)));
    if node.iter_lines_above().all(is_kept) {
        node.clone()
    } else {
        node.with_lines_above(is_kept, &[])
    }
}

impl Attribute {
    /// The comment at the end of the attribute's line, without its `#` and the spaces around it.
    ///
    /// ```
    /// let mut settings = triform::lax::Document::parse("volume 3  # quiet\n")?;
    /// let volume = settings.get_mut("volume").unwrap();
    /// assert_eq!(volume.comment(), Some("quiet"));
    /// volume.set_comment(Some("0 to 10"))?;
    /// assert_eq!(settings.to_string(), "volume 3  # 0 to 10\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn comment(&self) -> Option<&str> {
        let comment = &self.get_head()[self.find_line_rest()?];
        comment.trim_ascii().strip_prefix('#').map(str::trim_ascii_start)
    }

    /// Replaces, adds or removes the [`comment`](Self::comment). It is an error if `text` has
    /// several lines, or if the value has an unmatched quote that would hide the comment.
    pub fn set_comment(&mut self, text: Option<&str>) -> Result<()> {
        let rest = self.find_line_rest().ok_or_else(create_kind_error)?;
        let (head, old) = (self.get_head(), &self.get_head()[rest.clone()]);
        let space = old.split_once('#').map_or(" ", |(space, _)| space);
        let comment = match text {
            None => String::new(),
            Some(text) if text.contains(['\n', '\r', '\0']) => {
                return Err(Error::data("a comment is one line of text"));
            }
            Some(_)
                if !can_precede_comment(
                    &[&head[self.find_line_start()..rest.start], space].concat(),
                ) =>
            {
                return Err(Error::data(
                    "the value has a quote or a backslash that would hide a comment after it",
                ));
            }
            Some(text) => [space, format_comment(text).as_str()].concat(),
        };
        *self = self.with_head([&head[..rest.start], &comment, &head[rest.end..]].concat());
        Ok(())
    }

    /// The comment lines directly above the attribute, each without its `#` and the spaces around it.
    ///
    /// ```
    /// let mut settings = triform::lax::Document::parse("bass 1\n# Loudness\nvolume 3\n")?;
    /// let volume = settings.get_mut("volume").unwrap();
    /// assert_eq!(Vec::from_iter(volume.comments_above()), ["Loudness"]);
    /// volume.set_comments_above("From 0\nto 10")?;
    /// assert_eq!(settings.to_string(), "bass 1\n# From 0\n# to 10\nvolume 3\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn comments_above(&self) -> impl Iterator<Item = &str> {
        let lines = self.iter_lines_above().filter(|line| !is_annotation(line));
        lines.filter_map(|line| line.trim_ascii().strip_prefix('#')).map(str::trim_ascii_start)
    }

    /// Replaces the [`comments_above`](Self::comments_above) by the lines of `text`.
    pub fn set_comments_above(&mut self, text: &str) -> Result<()> {
        self.find_line_rest().ok_or_else(create_kind_error)?;
        if text.lines().any(|line| line.contains(['\r', '\0'])) {
            return Err(Error::data("a comment cannot contain CR or NUL"));
        }
        let comments = Vec::from_iter(text.lines().map(format_comment));
        let annotations =
            self.iter_lines_above().filter(|line| is_annotation(line)).map(str::trim_ascii);
        let lines = Vec::from_iter(comments.iter().map(String::as_str).chain(annotations));
        *self = self.with_lines_above(|_| false, &lines);
        Ok(())
    }

    /// Returns the range of the head between the value and the end of the attribute's line.
    fn find_line_rest(&self) -> Option<Range<usize>> {
        let (bytes, line) = (self.get_head().as_bytes(), self.parse_line());
        let start = if line.value.is_empty() { line.name.end } else { line.value.end };
        (self.kind == Kind::Attribute).then(|| {
            start..trim(bytes, line.name.start..find_line_end(bytes, start)).end.max(start)
        })
    }

    fn iter_lines_above(&self) -> impl Iterator<Item = &str> {
        let len = if self.kind == Kind::Attribute { self.find_line_start() } else { 0 };
        self.get_head()[..len].split_inclusive('\n')
    }

    /// Returns this attribute with the lines above it for which `is_kept` is true, then `added`.
    fn with_lines_above(&self, is_kept: impl Fn(&str) -> bool, added: &[&str]) -> Self {
        let own_lines = &self.get_head()[self.find_line_start()..];
        let (indent, line_end) = (self.get_indent(), detect_line_end(own_lines));
        let kept = self.iter_lines_above().filter(|line| is_kept(line));
        let added = added.iter().flat_map(|line| [indent, line, line_end]);
        self.with_head(kept.chain(added).chain([own_lines]).collect())
    }
}

/// The space after `#` keeps `text` from being read as an annotation or a signature.
fn format_comment(text: &str) -> String {
    format!("# {text}").trim_ascii_end().into()
}

fn create_kind_error() -> Error {
    Error::data("only an attribute has comments")
}
