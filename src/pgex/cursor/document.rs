//! The documents of an input: the whole text, or each record of one section.

use std::borrow::Cow;

use super::map::Map;
use super::seq::Seq;
use super::{Checkpoint, Kind, PgexCursor};
use crate::Result;
use crate::de::{Cursor, Documents, SeqRequest, SeqType};
use crate::name;
use crate::pgex::read::END;
use crate::settings::Settings;
use crate::text::input::{self, Input};

#[derive(Default)]
pub enum DocumentState {
    #[default]
    BeforeRoot,
    /// The root has been entered. If it is not wrapped, it still has to be consumed.
    InRoot {
        is_wrapped: bool,
    },
    Records(Box<RecordStream>),
}

#[derive(Default)]
pub struct RecordStream {
    section: String,
    root: Option<Map>,
    records: Option<Seq>,
    current: Option<Checkpoint>,
}

impl<'de> PgexCursor<'de> {
    #[inline(always)]
    pub fn new(text: Cow<'de, str>, settings: &Settings) -> Result<Self> {
        settings.check_size(text.len())?;
        input::reject_corrupt_text(&text)?;
        Ok(Self {
            offset: input::get_content_start(&text),
            input: Input::new(text),
            ..Self::default()
        })
    }

    /// Makes each record of the top-level sections named `section` a document.
    pub fn select_records(&mut self, section: &str) {
        let stream = RecordStream { section: section.into(), ..RecordStream::default() };
        self.document = DocumentState::Records(stream.into());
    }

    fn move_to_next_record(&mut self, stream: &mut RecordStream) -> Result<bool> {
        if stream.root.is_none() {
            // Otherwise the last record of a truncated file would be delivered before the error.
            if !self.input.trim_ascii_end().ends_with(END) {
                let root = self.get_checkpoint();
                self.consume()?;
                self.restore(root);
            }
            self.open_map(&[], stream.root.insert(Map::default()))?;
        }
        while let Some(root) = &mut stream.root {
            if let Some(records) = &mut stream.records
                && self.next_element(records)?
            {
                stream.current = Some(self.get_checkpoint());
                return Ok(true);
            }
            (stream.records, stream.current) = (None, None);
            let Some(key) = self.next_key(root)? else { break };
            if *self.get_key_text(key) == *stream.section {
                let (request, mut seq) =
                    (SeqRequest { target: SeqType::List, is_occurrence: false }, Seq::default());
                stream.records = self.open_seq(request, &mut seq)?.then_some(seq);
            }
        }
        Ok(false)
    }
}

impl<'de> Documents<'de> for PgexCursor<'de> {
    #[inline]
    fn next_document(&mut self) -> Result<bool> {
        match std::mem::replace(&mut self.document, DocumentState::InRoot { is_wrapped: true }) {
            DocumentState::InRoot { .. } => Ok(false),
            DocumentState::BeforeRoot => {
                let text = self.input[self.offset..].trim_ascii_start();
                let is_empty = text.is_empty();
                let first_name =
                    text.strip_prefix(name::FIELDS).map_or(text, str::trim_ascii_start);
                let is_wrapped =
                    first_name.starts_with(name::ROOT) && self.unwrap_entry(name::ROOT)?.is_some();
                self.document = DocumentState::InRoot { is_wrapped };
                Ok(!is_empty)
            }
            DocumentState::Records(mut stream) => {
                let result = self.move_to_next_record(&mut stream);
                self.document = DocumentState::Records(stream);
                result
            }
        }
    }

    #[inline]
    fn end_document(&mut self) -> Result<usize> {
        match &self.document {
            DocumentState::Records(stream) if stream.current.is_some() => {
                if self.kind == Kind::Record {
                    self.consume()?;
                }
                Ok(input::find_next_line(self.input.bytes(), self.offset))
            }
            DocumentState::InRoot { is_wrapped: false } if self.kind == Kind::Root => {
                self.consume().map(|()| self.input.len())
            }
            _ => Ok(self.input.len()),
        }
    }

    fn has_terminator(&self) -> bool {
        matches!(self.document, DocumentState::Records(_))
    }

    fn get_input_len(&self) -> usize {
        self.input.len()
    }
}
