//! Inclusions and definitions: a pass that turns text which uses them into text which does not.
//!
//! Each top-level entry is read into a [`Node`], given its references and defaults, and printed.
//! The reader then reads that text like any other, and reports positions in the user's own.

mod date;
mod declaration;
mod include;
mod literal;
mod node;
mod parse;
mod print;
mod types;

use std::borrow::Cow;
use std::path::PathBuf;

pub use literal::quote_special_names;
use serde::de::IgnoredAny;

use self::node::Source;
use self::parse::Parser;
use self::print::Printer;
use super::Options;
use super::read::Lexer;
use crate::Result;
use crate::text::input::{Input, Origin, locate_error};

impl Options {
    /// Lets `name <<< file` read files in `directory`, and nowhere else.
    #[must_use]
    pub fn include_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        self.own.include_dir = Some(directory.into());
        self.own.expand = Some(expand_input);
        self
    }

    /// Applies `define`, `default`, typed entries, dates and references. It is off by default,
    /// since real files have many bare flags that would read as references.
    ///
    /// The manual has the [syntax](crate::manual::lax_definitions).
    #[must_use]
    pub fn definitions(mut self, definitions: bool) -> Self {
        self.settings.definitions = definitions;
        self.own.expand = Some(expand_input);
        self
    }

    /// Returns `text` as Lax that needs none of these options: with its definitions and inclusions
    /// applied, an indent of two spaces and, with `native_only`, only syntax that Laxkit reads.
    ///
    /// Names and values stay as they are written, and in their order. Comments are dropped, except
    /// for the header.
    ///
    /// ```
    /// let options = triform::lax::Options::new().definitions(true);
    /// let text = options.expand("define box\n  width 1.50\nbox lid\n    closed\n")?;
    /// assert_eq!(text, "lid\n  closed\n  width 1.50\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn expand(&self, text: &str) -> Result<String> {
        self.from_str::<IgnoredAny>(text)?;
        let (expanded, _) = expand_text(text, self)?;
        let lines = expanded.trim_matches('\n');
        Ok(if lines.is_empty() { String::new() } else { format!("{lines}\n") })
    }
}

/// Returns the text that the reader reads, after the expansion that `options` specify.
fn expand_input<'de>(text: Cow<'de, str>, options: &Options) -> Result<Input<'de>> {
    if !(options.settings.definitions
        || (options.own.include_dir.is_some() && text.contains("<<<")))
    {
        return Ok(Input::new(text));
    }
    // `native_only` restricts writing, not reading.
    let (expanded, origins) = expand_text(&text, &options.clone().native_only(false))?;
    Ok(Input::from_expansion(expanded, text, origins))
}

fn expand_text(text: &str, options: &Options) -> Result<(String, Vec<Origin>)> {
    let source = Source { text, lexer: Lexer::new(options.own.tab_width) };
    let mut parser = Parser::new(&source, options);
    let mut printer = Printer::new(&source, options.settings);
    let mut print_all = || {
        while let Some(entry) = parser.next_entry()? {
            printer.write_entry(&entry, parser.get_bytes_read())?;
        }
        Ok(())
    };
    print_all().map_err(|error| locate_error(error, text))?;
    printer.finish()
}
