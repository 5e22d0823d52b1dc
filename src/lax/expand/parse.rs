//! Reads the entries of a text in order. Each can use only what precedes it, so nothing loops.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::declaration::Declaration;
use super::literal::{DEFAULT, DEFINE, is_literal};
use super::node::{Children, Node, Source, Value};
use super::types::{Checker, Type};
use super::{date, include};
use crate::error::create_excerpt;
use crate::lax::Options;
use crate::lax::read::{Annotation, Line, LineStart, ValueSyntax, find_closing_quote};
use crate::name::TypeSuffix;
use crate::settings::ExpansionBudget;
use crate::text::input::get_content_start;
use crate::{Error, Result};

/// A defined type or a field: what a value must be, and what it starts from.
#[derive(Clone)]
struct Definition {
    kind: Type,
    default: Node,
}

type Fields = IndexMap<Rc<str>, Definition, RandomState>;

pub struct Parser<'a> {
    source: &'a Source<'a>,
    options: &'a Options,
    checker: Checker<'a>,
    next: LineStart,
    /// The size of the text and of the files included so far.
    bytes_read: usize,
    types: HashMap<Rc<str>, Definition>,
    /// The latest entry of each name.
    entries: HashMap<Rc<str>, Node>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source<'a>, options: &'a Options) -> Self {
        let bytes_read = source.text.len();
        Self {
            source,
            options,
            checker: Checker {
                source,
                records: Vec::new(),
                work: ExpansionBudget::from_input_len(bytes_read),
            },
            next: source.lexer.find_attribute(source.bytes(), get_content_start(source.text)),
            bytes_read,
            types: HashMap::default(),
            entries: HashMap::default(),
        }
    }

    pub fn get_bytes_read(&self) -> usize {
        self.bytes_read
    }

    /// The next top-level attribute that is not a definition.
    pub fn next_entry(&mut self) -> Result<Option<Node>> {
        while self.next.column > 0 {
            let line = self.source.parse_line(self.next)?;
            let is_special = self.is_interpreted(&line) && line.syntax != ValueSyntax::Absent;
            let entry = match &self.source.text[line.name.clone()] {
                _ if !is_special => self.parse_attribute(line, 1)?,
                DEFINE => {
                    self.define_type(&line)?;
                    continue;
                }
                DEFAULT => {
                    self.set_defaults(&line)?;
                    continue;
                }
                name => match self.types.get(name).cloned() {
                    Some(definition) => self.parse_typed_entry(&line, &definition)?,
                    None => self.parse_dated_entry(line, false)?,
                },
            };
            self.entries.insert(entry.name.clone(), entry.clone());
            return Ok(Some(entry));
        }
        Ok(None)
    }

    fn is_interpreted(&self, line: &Line) -> bool {
        self.options.settings.definitions && !is_literal(self.source.bytes(), line)
    }

    /// A line with its children, or the entry that it refers to.
    fn parse_attribute(&mut self, line: Line, depth: usize) -> Result<Node> {
        let node = self.parse_node(line, depth)?;
        if !(node.is_bare() && self.is_interpreted(&node.line)) {
            return Ok(node);
        }
        let Some(mut entry) = self.entries.get(&node.name).cloned() else { return Ok(node) };
        let is_list = node.line.start.annotations.contains(Annotation::List);
        entry.line.start.annotations.set(Annotation::List, is_list);
        entry.error_offset = node.error_offset;
        Ok(entry)
    }

    fn parse_node(&mut self, line: Line, depth: usize) -> Result<Node> {
        let (source, settings) = (self.source, self.options.settings);
        if depth > settings.max_depth {
            return Err(settings.create_depth_error().with_offset(line.start.offset));
        }
        self.next = source.lexer.find_attribute(source.bytes(), line.end);
        let name = source.decode_name(&line);
        let mut node = Node::new(line, name);
        if let (ValueSyntax::Include, Some(directory)) =
            (node.line.syntax, &self.options.own.include_dir)
        {
            let value = &source.text[node.line.value.clone()];
            let content = include::read_file(directory, value, settings, &mut self.bytes_read);
            node.value = Value::Text(content.map_err(|error| node.prepend_error_path(error))?);
        } else if node.line.find_suffix(source.bytes()) == Some(TypeSuffix::Encoded)
            && let Some(text) = node.line.decode_escaped_value(source.bytes())
        {
            node.value = Value::Text(text.into());
        }
        let mut children = Vec::new();
        while self.next.column > node.line.start.column {
            let child = self.parse_attribute(source.parse_line(self.next)?, depth + 1);
            children.push(Rc::new(child.map_err(|error| node.prepend_error_path(error))?));
        }
        node.children = children.into();
        Ok(node)
    }

    /// `type name [date] [value]`.
    fn parse_typed_entry(&mut self, line: &Line, definition: &Definition) -> Result<Node> {
        let entry =
            self.parse_dated_entry(self.source.parse_line_from(line, line.value.start)?, true)?;
        self.checker.apply_type(&entry, &definition.kind, &definition.default.children)
    }

    /// `name [date] [value]`. The date becomes the child `$date`, unless the entry has nothing else.
    fn parse_dated_entry(&mut self, line: Line, is_typed: bool) -> Result<Node> {
        let start = line.value.start;
        let Some(token) = date::find_leading_date(&self.source.bytes()[line.value.clone()]) else {
            return self.parse_node(line, 1);
        };
        let value = start..start + token.len();
        let text = &self.source.text[value.clone()];
        date::check_date(text, None).map_err(|expected| {
            let hint = "quote the value to read it as a string";
            Error::data(format_args!(
                "invalid date `{}`, expected {expected}; {hint}",
                create_excerpt(text)
            ))
            .with_offset(start)
        })?;
        let rest = self.source.parse_line_from(&line, start)?;
        let mut entry = self.parse_node(
            Line {
                name: line.name.clone(),
                start: line.start,
                is_verbatim: line.is_verbatim,
                ..rest
            },
            1,
        )?;
        if entry.is_bare() && !is_typed {
            return Ok(Node::new(Line { value, ..line }, entry.name));
        }
        let date = Line { name: start..start, value, syntax: ValueSyntax::Bare, ..Line::default() };
        let date = Rc::new(Node::new(date, "$date".into()));
        entry.children = [date].into_iter().chain(entry.children.iter().cloned()).collect();
        Ok(entry)
    }

    /// The line of `define` or `default`, with the type's name as its name.
    fn parse_directive(&self, line: &Line) -> Result<Line> {
        let rest = self.source.parse_line_from(line, line.value.start)?;
        if rest.syntax != ValueSyntax::Absent || is_literal(self.source.bytes(), &rest) {
            let token = &self.source.text[line.name.clone()];
            let message =
                format!("expected one word after `{token}`; write `\"{token}\"` for data");
            return Err(Error::syntax(message, line.value.start));
        }
        Ok(rest)
    }

    fn define_type(&mut self, line: &Line) -> Result<()> {
        let line = self.parse_directive(line)?;
        let mut default = Node::new(line.clone(), self.source.decode_name(&line));
        if self.types.contains_key(&default.name) || Type::find_built_in(&default.name).is_some() {
            return Err(default.prepend_error_path(Error::data("this type is already defined")));
        }
        let mut fields = Fields::default();
        self.next = self.source.lexer.find_attribute(self.source.bytes(), line.end);
        while self.next.column > line.start.column {
            let field =
                self.parse_field(&fields).map_err(|error| default.prepend_error_path(error))?;
            fields.insert(field.default.name.clone(), field);
        }
        let defaults = fields.values().map(|field| &field.default).filter(|node| !node.is_bare());
        default.children = defaults.cloned().map(Rc::new).collect();
        let depth = 1 + fields.values().map(|field| field.kind.get_depth()).max().unwrap_or(0);
        if depth > self.options.settings.max_depth {
            return Err(default.prepend_error_path(self.options.settings.create_depth_error()));
        }
        let records = &mut self.checker.records;
        let kind = Type::Record { index: records.len(), depth };
        records.push(fields.into_iter().map(|(name, field)| (name, field.kind)).collect());
        self.types.insert(default.name.clone(), Definition { kind, default });
        Ok(())
    }

    fn set_defaults(&mut self, line: &Line) -> Result<()> {
        let listed = self.parse_node(self.parse_directive(line)?, 1)?;
        let Some(Definition { kind, default }) = self.types.get_mut(&listed.name) else {
            return Err(create_unknown_type_error(&listed.name).with_offset(listed.error_offset));
        };
        *default = self.checker.apply_type(&listed, kind, &default.children)?;
        Ok(())
    }

    /// The next line under `define`. A field has no default if that node is bare.
    fn parse_field(&mut self, earlier: &Fields) -> Result<Definition> {
        let line = self.source.parse_line(self.next)?;
        let (kind, default, inherited) = match Declaration::parse(self.source, &line)? {
            Some(declaration) => self.resolve_declaration(declaration, earlier)?,
            None if line.syntax == ValueSyntax::Absent => {
                (Type::Any, self.parse_attribute(line, 2)?, Rc::default())
            }
            None => (Type::String, self.parse_node(line, 2)?, Rc::default()),
        };
        if default.is_bare() && inherited.is_empty() {
            return Ok(Definition { kind, default });
        }
        Ok(Definition { default: self.checker.apply_type(&default, &kind, &inherited)?, kind })
    }

    /// A field's type, its own default, and the defaults inside its type.
    fn resolve_declaration(
        &mut self,
        declaration: Declaration,
        earlier: &Fields,
    ) -> Result<(Type, Node, Children)> {
        let Declaration { mut line, type_name, mut argument, range } = declaration;
        let (text, bytes) = (self.source.text, self.source.bytes());
        let name = &text[type_name.clone()];
        let (mut kind, base) =
            match (Type::find_built_in(name), earlier.get(name).or(self.types.get(name))) {
                (Some(kind), _) => (kind, None),
                (None, Some(base)) => (base.kind.clone(), Some(base.default.clone())),
                (None, None) => {
                    return Err(create_unknown_type_error(name).with_offset(type_name.start));
                }
            };
        if let Some(range) = range {
            kind.narrow_range(&text[range.clone()])
                .map_err(|error| error.with_offset(range.start))?;
        }
        if let Type::Date(format) = &mut kind
            && let Some(written) = argument.take_if(|range| text[range.clone()].contains('%'))
        {
            let pattern = text[written.clone()].trim_matches('"');
            if !date::is_parsable_format(pattern) {
                let message =
                    format!("dates cannot be parsed in the format `{}`", create_excerpt(pattern));
                return Err(Error::data(message).with_offset(written.start));
            }
            *format = Some(pattern.into());
        }
        if let Some(value) = argument.filter(|range| !range.is_empty()) {
            if line.syntax != ValueSyntax::Absent {
                return Err(Error::syntax("this field already has a default", line.value.start));
            }
            let is_quoted = bytes[value.start] == b'"'
                && find_closing_quote(bytes, value.clone()) == Some(value.end - 1);
            (line.syntax, line.value) =
                (if is_quoted { ValueSyntax::Quoted } else { ValueSyntax::Bare }, value);
        }
        let mut default = self.parse_node(line, 2)?;
        let Some(base) = base else { return Ok((kind, default, Rc::default())) };
        if default.line.syntax == ValueSyntax::Absent {
            let (name, column) = (default.line.name, base.line.start.column);
            let attribute = LineStart { column, ..default.line.start };
            (default.line, default.value) =
                (Line { name, start: attribute, is_verbatim: false, ..base.line }, base.value);
        }
        Ok((kind, default, base.children))
    }
}

fn create_unknown_type_error(name: &str) -> Error {
    Error::data(format_args!("no type `{}` is defined above this line", create_excerpt(name)))
}
