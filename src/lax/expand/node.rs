//! An attribute with its children, which references and defaults share.

use std::rc::Rc;

use crate::lax::read::{self, Lexer, Line, LineStart, ValueSyntax};
use crate::name::TypeSuffix;
use crate::{Error, Result};

/// The user's text.
pub struct Source<'a> {
    pub text: &'a str,
    pub lexer: Lexer,
}

#[derive(Clone)]
pub struct Node {
    /// The line of its name and its value.
    pub line: Line,
    pub name: Rc<str>,
    pub value: Value,
    /// The offset at which an error in the value is reported. For a reference, that is the referring line.
    pub error_offset: usize,
    pub children: Children,
}

pub type Children = Rc<[Rc<Node>]>;

#[derive(Clone)]
pub enum Value {
    /// The value as written.
    TextSyntax,
    /// The same, in quotes so that it stays text.
    Quoted,
    /// None, in a group of a defined type. Without children it is an empty map, not a flag.
    Group,
    /// A number in canonical form.
    Number(Rc<[u8]>),
    /// The content of a file, or text that was percent-encoded.
    Text(Rc<str>),
}

impl Source<'_> {
    pub fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    pub fn parse_line(&self, attribute: LineStart) -> Result<Line> {
        let mut line = Line::default();
        self.lexer.parse_line(self.bytes(), attribute, &mut line)?;
        Ok(line)
    }

    /// Reads a line again as if its name began at `offset`, so that what follows can be a value of any
    /// form.
    pub fn parse_line_from(&self, line: &Line, offset: usize) -> Result<Line> {
        let is_text = matches!(
            line.syntax,
            ValueSyntax::Absent | ValueSyntax::Bare | ValueSyntax::Escaped | ValueSyntax::Quoted
        );
        if offset >= line.value.start && !is_text {
            return Err(Error::syntax("expected a name before this value", line.value.start));
        }
        self.parse_line(LineStart { offset, ..line.start })
    }

    /// A line's name, without its mark.
    pub fn decode_name(&self, line: &Line) -> Rc<str> {
        let mut name = String::new();
        read::decode_name(&self.text[line.name.clone()], &mut name);
        let mark = line.find_suffix(self.bytes()).map_or("", TypeSuffix::as_str);
        name.strip_suffix(mark).unwrap_or(&name).into()
    }

    /// The text of a node's value.
    pub fn decode_value(&self, node: &Node) -> String {
        if let Value::Text(text) = &node.value {
            return String::from(&**text);
        }
        let mut decoded = String::new();
        let written = self.lexer.decode_value(self.text, &node.line, &mut decoded);
        written.map_or(decoded, |range| self.text[range].into())
    }
}

impl Node {
    pub fn new(line: Line, name: Rc<str>) -> Self {
        let error_offset =
            if line.syntax == ValueSyntax::Absent { line.start.offset } else { line.value.start };
        Self { line, name, value: Value::TextSyntax, error_offset, children: Rc::default() }
    }

    /// Whether it has neither a value nor children.
    pub fn is_bare(&self) -> bool {
        self.line.syntax == ValueSyntax::Absent && self.children.is_empty()
    }

    /// Prepends this node's name to the path of `error`, and sets its offset if it has none.
    pub fn prepend_error_path(&self, mut error: Error) -> Error {
        error.prepend_key(&self.name);
        error.with_offset(self.error_offset)
    }
}
