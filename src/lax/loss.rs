//! Detects what a Lax text has that its `Value` would lack.

use std::borrow::Cow;

use super::Options;
use super::read::{self, Lexer, Line, ValueSyntax};
use crate::Result;
use crate::text::input::{self, Input};
use crate::validation::loss::{NameOrder, create_duplicate_error};

/// An attribute whose children are being read, or the document.
struct Parent<'a> {
    column: u32,
    /// The key under which a `Value` has the parent's own text.
    reserved_key: Option<&'static str>,
    names: NameOrder<'a>,
}

impl Options {
    /// Fails if reading `text` into a [`Value`](crate::Value) would lose a value, or the order of
    /// interleaved names.
    ///
    /// ```
    /// let error = triform::lax::Options::new().check_lossless("a 1\nb 2\na 3\n").unwrap_err();
    /// assert_eq!(error.message(), "`a` comes again after `b`, and that order would be lost");
    /// ```
    pub fn check_lossless(&self, text: &str) -> Result<()> {
        let input = match self.own.expand {
            Some(expand) => expand(text.into(), self)?,
            None => Input::new(text.into()),
        };
        check_attributes(&input, self.own.tab_width).map_err(|mut error| {
            error.locate(0, |offset| input.get_position(offset));
            error
        })
    }
}

fn check_attributes(text: &str, tab_width: usize) -> Result<()> {
    let (bytes, lexer, mut line) = (text.as_bytes(), Lexer::new(tab_width), Line::default());
    let has_header = read::has_laidout_header(text);
    let reserved_key = has_header.then_some("$header");
    let mut parents = vec![Parent { column: 0, reserved_key, names: NameOrder::default() }];
    let mut next = lexer.find_attribute(bytes, input::get_content_start(text));
    while next.column > 0 {
        lexer.parse_line(bytes, next, &mut line)?;
        let depth = parents.partition_point(|parent| parent.column < next.column);
        parents.truncate(depth);
        let parent = &mut parents[depth - 1];
        let name: Cow<str> = match line.is_verbatim {
            true => text[line.name.clone()].into(),
            false => line.decode_name(bytes).into(),
        };
        if parent.reserved_key == Some(&name) {
            return Err(create_duplicate_error(&name, line.name.start));
        }
        parent.names.push(name, line.name.start)?;
        let reserved_key = (line.syntax != ValueSyntax::Absent).then_some("$value");
        parents.push(Parent { column: next.column, reserved_key, names: NameOrder::default() });
        next = lexer.find_attribute(bytes, line.end);
    }
    Ok(())
}
