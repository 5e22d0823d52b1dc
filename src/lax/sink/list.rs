//! Lists that do not fit on one line as tokens.

use std::ops::Range;

use super::{Context, List, Writer, WrittenKind};
use crate::lax::tokens;
use crate::lax::write;
use crate::name;
use crate::text::output::replace;
use crate::{Error, Result};

impl Writer {
    /// Gives a line to each token so far, and to the current element unless the list has ended.
    #[inline(never)]
    pub(super) fn split_into_lines(
        &mut self,
        list: &mut List,
        has_current: bool,
    ) -> Result<Range<usize>> {
        let head = self.heads.len();
        let is_nested = !matches!(
            list.context,
            Context::Field | Context::Variant | Context::StructHeader | Context::MapHeader
        );
        if is_nested {
            self.reject_if_native("this list inside a list")?;
            write::begin_line(&mut self.heads, list.indent);
            self.heads.extend_from_slice(name::ITEM.as_bytes());
            list.line = list.start;
        } else {
            self.heads.extend_from_slice(&self.out[list.line..list.start]);
        }
        let end = if has_current { list.item } else { self.out.len() };
        if is_nested || end > list.start {
            let mut lines = Vec::new();
            for token in tokens::iter_tokens(&self.out, list.start..end, false) {
                lines.extend_from_slice(&self.heads[head..]);
                lines.extend_from_slice(&self.out[token.start - 1..token.end]);
            }
            list.item = list.line + lines.len();
            lines.extend_from_slice(if has_current { &self.heads[head..] } else { &[] });
            replace(&mut self.out, list.line..end, &lines);
        } else {
            list.item = list.line;
        }
        Ok(list.head.insert(head..self.heads.len()).clone())
    }

    #[inline(never)]
    pub(super) fn end_item_slow(&mut self, list: &mut List, written: WrittenKind) -> Result<()> {
        match (list.context, written) {
            (Context::Rest, WrittenKind::Complete)
            | (Context::Rows, WrittenKind::Tokens { .. }) => Ok(()),
            (Context::Row, WrittenKind::Tokens { .. })
                if list.is_tuple && self.context != Context::Item =>
            {
                Ok(())
            }
            (Context::Rest, _) => Err(Error::data("`$rest` takes attributes or enums")),
            (Context::Rows | Context::Row, _) => {
                Err(Error::data("a row takes only numbers, bools and words"))
            }
            _ => {
                let head = match list.head.clone() {
                    Some(head) => head,
                    None => self.split_into_lines(list, true)?,
                };
                self.end_line(list.item, list.item + head.len(), written)
            }
        }
    }
}
