//! The text that nodes are ranges of.

use std::sync::Arc;

use once_cell::race::OnceBox;

use super::Syntax;
use crate::Error;
use crate::text::input::get_content_start;

/// What a file shares with all the text that is generated for it.
pub struct Context<S: Syntax> {
    pub options: S::Options,
    pub layout: S::Layout,
}

impl<S: Syntax> Default for Context<S> {
    fn default() -> Self {
        Self { options: S::Options::default(), layout: S::Layout::default() }
    }
}

pub struct Source<S: Syntax> {
    pub text: String,
    pub context: Arc<Context<S>>,
    /// The offsets of the lines, if the text is a complete file. The first error computes them.
    line_starts: Option<OnceBox<Vec<u32>>>,
}

impl<S: Syntax> Source<S> {
    pub fn from_file(text: String, context: Arc<Context<S>>) -> Self {
        Self { line_starts: Some(OnceBox::new()), ..Self::from_generated(text, context) }
    }

    /// Wraps `text` that the user has not seen, so errors in it get no position.
    pub fn from_generated(mut text: String, context: Arc<Context<S>>) -> Self {
        // Shrinking may copy the text, which is not worth a few spare bytes.
        if text.capacity() - text.len() > text.len() / 8 {
            text.shrink_to_fit();
        }
        Self { text, context, line_starts: None }
    }

    pub fn is_file(&self) -> bool {
        self.line_starts.is_some()
    }

    /// Converts the position of `error` from the part that begins at `start` to the complete text.
    pub fn locate_error(&self, error: Error, start: usize) -> Error {
        let (offset, line, mut column) = (error.offset(), error.line(), error.column());
        let Some(line_starts) = &self.line_starts else { return error.without_position() };
        let line_starts = line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1);
            let offsets = [get_content_start(&self.text)].into_iter().chain(later);
            Box::new(offsets.map(|offset| offset as u32).collect())
        });
        let lines_above = line_starts.partition_point(|&line| line as usize <= start) - 1;
        if line == 1 {
            column += self.text[line_starts[lines_above] as usize..start].chars().count();
        }
        error.with_position(start + offset, lines_above + line, column)
    }
}
