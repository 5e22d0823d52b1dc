//! Edits a heredoc's lines, and keeps its end in place whatever an edit puts after it.

use std::iter::successors;

use foldhash::HashMap;

use super::{Attribute, Kind};
use crate::lax::read::{Lexer, Line, ValueSyntax};
use crate::text::input::{get_content_start, trim};

/// Returns the head of `node`, a heredoc, with the lines of `text`. Unchanged lines keep their bytes.
/// Returns `None` if that heredoc cannot contain `text`.
pub fn replace_lines(node: &Attribute, text: &str) -> Option<String> {
    let (head, line) = (node.get_head(), node.parse_line());
    let (old_text, body) = (node.value()?, &head[line.body.clone()]);
    let old_lines: HashMap<_, _> = old_text.split('\n').zip(body.split_inclusive('\n')).collect();
    let closing = &head[line.body.end..];
    let margin = &closing[..closing.len() - closing.trim_ascii_start().len()];
    let first = old_text.split('\n').zip(body.lines()).find(|(text, _)| !text.is_empty());
    let margin = first.and_then(|(text, written)| written.strip_suffix(text)).unwrap_or(margin);
    let line_end = crate::document::detect_line_end(closing);

    let mut edited = head[..line.body.start].to_owned();
    for text in text.split('\n') {
        match old_lines.get(text) {
            Some(written) => edited.push_str(written),
            None => edited.extend([margin, text, line_end]),
        }
    }
    let edited = node.create_node(Kind::Attribute, edited + closing);
    // Laxkit takes the margin from the first line, and fails on an empty body.
    let is_valid =
        text.starts_with(|c: char| !c.is_ascii_whitespace()) && !text.contains(['\0', '\r']);
    (is_valid
        && edited.get_body().is_empty()
        && edited.parse_line().syntax == line.syntax
        && edited.value() == Some(text))
    .then(|| edited.get_original().into())
}

/// Returns `node` with a heredoc in place of its block of text, if a heredoc can contain that text.
pub fn convert_block(node: &Attribute) -> Option<Attribute> {
    let line = node.parse_line();
    let text = (line.syntax == ValueSyntax::Block).then(|| node.get_string_value())??;
    let tag = successors(Some(String::from("END")), |tag| Some(format!("{tag}_")))
        .find(|tag| !text.contains(tag))?;
    let (name, indent) = (&node.get_head()[..line.name.end], node.get_indent());
    let empty = node.create_node(Kind::Attribute, format!("{name} < {tag}\n{indent}  {tag}\n"));
    replace_lines(&empty, text).map(|head| node.create_node(Kind::Attribute, head))
}

/// Returns `text`, whose lines end in LF, with CRLF. Laxkit does not recognize a closing tag before
/// CRLF, so the lines of heredocs keep LF.
pub fn convert_to_crlf(lexer: &Lexer, text: &str) -> String {
    let (mut heredocs, mut offset) = (Vec::new(), 0);
    if text.contains('<') {
        visit_heredocs(lexer, text.as_bytes(), |line| heredocs.push(line.body.start..line.end));
    }
    let mut heredocs = heredocs.into_iter().peekable();
    let mut converted = String::with_capacity(text.len());
    for line in text.split_terminator('\n') {
        heredocs.next_if(|heredoc| heredoc.end <= offset);
        let keeps_lf = line.ends_with('\r')
            || heredocs.peek().is_some_and(|heredoc| heredoc.contains(&offset));
        converted.extend([line, if keeps_lf { "\n" } else { "\r\n" }]);
        offset += line.len() + 1;
    }
    converted
}

/// A `<< TAG` whose closing tag is indented turns raw if a later line is that tag at the left edge.
/// Where the printed root has gained such a line, the heredoc loses one `<`.
pub fn keep_indented(root: &Attribute, out: &mut String) {
    let (lexer, without_raw_heredocs) =
        (root.create_lexer(), root.create_lexer().without_raw_heredocs());
    let (bytes, mut line, mut kept, mut copied) =
        (out.as_bytes(), Line::default(), String::new(), 0);
    let mut attribute = lexer.find_attribute(bytes, get_content_start(out));
    for form in list_heredoc_forms(root) {
        let reader = if form == ValueSyntax::Heredoc { &without_raw_heredocs } else { &lexer };
        while attribute.column > 0 && reader.parse_line(bytes, attribute, &mut line).is_ok() {
            attribute = lexer.find_attribute(bytes, line.end);
            if line.syntax.is_heredoc() {
                break;
            }
        }
        if line.syntax == ValueSyntax::Heredoc
            && let Some(tag) = bytes[line.value.clone()].strip_prefix(b"<<")
            && lexer
                .find_unindented_line(bytes, &tag[trim(tag, 0..tag.len())], line.body.start)
                .is_some()
        {
            kept += &out[copied..line.value.start];
            (copied, line.syntax) = (line.value.start + 1, ValueSyntax::Absent);
        }
    }
    out.replace_range(..copied, &kept);
}

/// Returns the form of each heredoc in the tree, as its own node has it.
fn list_heredoc_forms(root: &Attribute) -> Vec<ValueSyntax> {
    let (mut forms, mut nodes) = (Vec::new(), Vec::from_iter(root.children().rev()));
    while let Some(node) = nodes.pop() {
        let own = if node.is_edited() { node.get_head() } else { node.get_original() };
        visit_heredocs(&root.create_lexer(), own.as_bytes(), |line| forms.push(line.syntax));
        if node.is_edited() {
            nodes.extend(node.children().rev());
        }
    }
    forms
}

fn visit_heredocs(lexer: &Lexer, bytes: &[u8], mut visit: impl FnMut(&Line)) {
    let (mut attribute, mut line) = (lexer.find_attribute(bytes, 0), Line::default());
    while attribute.column > 0 && lexer.parse_line(bytes, attribute, &mut line).is_ok() {
        if line.syntax.is_heredoc() {
            visit(&line);
        }
        attribute = lexer.find_attribute(bytes, line.end);
    }
}
