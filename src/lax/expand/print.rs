//! Writes nodes as plain Lax, and records the origin of each piece.

use std::ops::Range;

use super::node::{Node, Source, Value};
use crate::lax::read::{self, Line, ValueSyntax, find_value_like_comment};
use crate::lax::write::{self, TextSyntax};
use crate::name::{self, TypeSuffix};
use crate::settings::{ExpansionBudget, Settings};
use crate::text::input::{Origin, trim};
use crate::{Error, Result};

pub struct Printer<'a> {
    source: &'a Source<'a>,
    settings: Settings,
    out: Vec<u8>,
    origins: Vec<Origin>,
}

impl<'a> Printer<'a> {
    pub fn new(source: &'a Source<'a>, settings: Settings) -> Self {
        let mut printer = Self { source, settings, out: Vec::new(), origins: Vec::new() };
        if let Some(header) = read::find_header(source.text) {
            printer.copy_range(header.start - 1..header.end);
        }
        printer
    }

    pub fn finish(self) -> Result<(String, Vec<Origin>)> {
        Ok((String::from_utf8(self.out).map_err(Error::data)?, self.origins))
    }

    /// Writes a top-level entry. `bytes_read` sets how long the output may grow.
    pub fn write_entry(&mut self, entry: &Node, bytes_read: usize) -> Result<()> {
        self.write_node(entry, 0, bytes_read).map_err(|error| entry.prepend_error_path(error))
    }

    fn write_node(&mut self, node: &Node, depth: usize, bytes_read: usize) -> Result<()> {
        if depth >= self.settings.max_depth {
            return Err(self.settings.create_depth_error());
        }
        let converted;
        let mut node = node;
        if self.settings.native_only {
            let Some(native) = self.convert_to_native(node)? else { return Ok(()) };
            converted = native;
            node = &converted;
        }
        let (attribute, indent) = (node.line.start, 2 * depth);
        for annotation in attribute.annotations.iter() {
            write::begin_line(&mut self.out, indent);
            // An annotation applies only if it has the name exactly as the line does.
            let mut name = Vec::new();
            match self.find_verbatim_name(node) {
                Some(range) => name.extend_from_slice(&self.source.bytes()[range]),
                None => write::write_quoted_name(&mut name, node.name.as_bytes()),
            }
            annotation.write(&mut self.out, &name);
        }
        write::begin_line(&mut self.out, indent);
        // Each line of an included file is indented, which is counted before it is written.
        let lines = if let Value::Text(text) = &node.value { text.lines().count() } else { 0 };
        let size = self.out.len() + lines * indent;
        ExpansionBudget::from_input_len(bytes_read)
            .consume_bytes(size + size_of_val(&*self.origins))?;
        self.settings.check_size(size.saturating_sub(bytes_read))?;
        self.write_line(node, indent + 2);
        node.children.iter().try_for_each(|child| self.write_node(child, depth + 1, bytes_read))
    }

    /// Returns `node` in syntax that Laxkit reads, or `None` for a null or an empty collection.
    fn convert_to_native(&self, node: &Node) -> Result<Option<Node>> {
        let mut native = node.clone();
        match node.line.find_suffix(self.source.bytes()) {
            Some(TypeSuffix::Encoded) => {}
            Some(_) => return Ok(None),
            None if [name::ROOT, name::ITEM]
                .contains(&&self.source.text[node.line.name.clone()]) =>
            {
                return Err(Error::create_not_native_error(format_args!("`{}`", node.name))
                    .with_offset(node.error_offset));
            }
            None => {}
        }
        native.line.start.annotations = Default::default();
        if matches!(
            node.line.syntax,
            ValueSyntax::Escaped | ValueSyntax::Heredoc | ValueSyntax::RawHeredoc
        ) {
            native.value = Value::Text(self.source.decode_value(node).into());
        }
        if let Value::Text(text) = &native.value
            && write::write_text(&mut Vec::new(), text.as_bytes(), 0) == TextSyntax::Escaped
        {
            return Err(Error::create_not_native_error("this text").with_offset(node.error_offset));
        }
        Ok(Some(native))
    }

    /// The source range of the name of `node`, unless the name must be encoded again.
    fn find_verbatim_name(&self, node: &Node) -> Option<Range<usize>> {
        let Range { start, end } = node.line.name;
        let is_replaced = matches!(node.value, Value::Number(_) | Value::Text(_));
        let is_reserved = self.source.text[start..end].starts_with(&*node.name)
            && [name::ROOT, name::ITEM].contains(&&*node.name);
        if is_replaced && is_reserved {
            return Some(start..start + node.name.len());
        }
        (start < end && (node.line.is_verbatim || !is_replaced)).then_some(start..end)
    }

    /// Writes a name and its value, of which any further lines get `indent`.
    fn write_line(&mut self, node: &Node, indent: usize) {
        let line = &node.line;
        match self.find_verbatim_name(node) {
            Some(name) => self.copy_range(name),
            None => {
                self.record_origin(line.name.start);
                write::write_quoted_name(&mut self.out, node.name.as_bytes());
            }
        }
        let name_end = self.out.len();
        match &node.value {
            Value::TextSyntax => return self.write_value(line, indent),
            Value::Group if node.children.is_empty() && !self.settings.native_only => {
                write::insert_suffix(&mut self.out, name_end, TypeSuffix::EmptyMap)
            }
            Value::Group => {}
            Value::Quoted => {
                self.out.push(b' ');
                self.record_origin(node.error_offset);
                self.out.push(b'"');
                self.copy_range(line.value.clone());
                self.out.push(b'"');
            }
            Value::Number(number) => {
                self.out.push(b' ');
                self.record_origin(node.error_offset);
                self.out.extend_from_slice(number);
            }
            Value::Text(text) => {
                self.origins.push((name_end + 1, node.error_offset..node.error_offset));
                match write::write_text(&mut self.out, text.as_bytes(), indent) {
                    TextSyntax::Line => {}
                    TextSyntax::Lines => self.out.push(b'\n'),
                    TextSyntax::Escaped => {
                        write::insert_suffix(&mut self.out, name_end, TypeSuffix::Encoded)
                    }
                }
            }
        }
        self.record_origin(line.value.end);
    }

    fn write_value(&mut self, line: &Line, indent: usize) {
        let Source { text, lexer } = self.source;
        let Range { start, end } = line.value;
        if line.syntax == ValueSyntax::Absent {
            // It is kept, so that the reader can report it.
            if let Some(comment) =
                find_value_like_comment(text, line.name.end).filter(|_| !line.name.is_empty())
            {
                self.out.push(b' ');
                self.copy_range(comment);
            }
            return;
        }
        self.out.push(b' ');
        match line.syntax {
            ValueSyntax::Block => {
                self.copy_range(start..end);
                let mut rows = lexer.iter_block(line);
                while let Some((row, _)) = rows.next(text.as_bytes()) {
                    write::begin_line(&mut self.out, indent);
                    self.copy_range(row);
                }
                self.out.push(b'\n');
            }
            ValueSyntax::Heredoc | ValueSyntax::RawHeredoc => {
                // An indented `<<` would turn raw if a copy put its tag at the left edge below it.
                let is_indented =
                    line.syntax == ValueSyntax::Heredoc && text[start..].starts_with("<<");
                let marker = 1 + usize::from(text[start..].starts_with("<<"));
                self.copy_range(start..start + marker - usize::from(is_indented));
                self.out.push(b' ');
                self.copy_range(trim(text.as_bytes(), start + marker..end));
                self.out.push(b'\n');
                self.copy_range(line.body.start..line.end);
            }
            _ => self.copy_range(start..end),
        }
    }

    fn copy_range(&mut self, range: Range<usize>) {
        match self.origins.last_mut() {
            // A name, a space and a value are one piece.
            Some((new, old))
                if old.end + 1 == range.start && *new + old.len() + 1 == self.out.len() =>
            {
                old.end = range.end
            }
            _ => self.origins.push((self.out.len(), range.clone())),
        }
        self.out.extend_from_slice(&self.source.bytes()[range]);
    }

    /// Records that the next output is not in the user's text, and is reported at `offset`.
    fn record_origin(&mut self, offset: usize) {
        self.origins.push((self.out.len(), offset..offset));
    }
}
