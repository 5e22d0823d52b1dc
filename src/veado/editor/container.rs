//! Paths into a container, whose first segment is a chunk's id.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cursor::KeyCursor;
use crate::document::Absent;
use crate::edit::{Editable, Editor};
use crate::path::{Match, Navigate, Query, parse_index};
use crate::veado::{Container, Properties};
use crate::{Error, Path, Result, Value};

fn parse_id(segment: &str) -> Option<u32> {
    parse_index(segment)?.try_into().ok()
}

/// Returns the chunk id that `path` starts with, and the path inside its dictionary.
fn split_id(path: &[String]) -> Result<(u32, &[String])> {
    let parts = path.split_first().and_then(|(id, rest)| Some((parse_id(id)?, rest)));
    parts.ok_or_else(|| Error::data("in a container, a path is a chunk's id and then a key"))
}

impl Container<'_> {
    /// [`Properties::read_at`] for a path that starts with a chunk's id, such as `7/name`.
    pub fn read_at<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let segments = Path::parse(path);
        let (id, rest) = split_id(&segments)?;
        let properties = self.properties(id)?;
        properties
            .find_cursor(rest)
            .map_or_else(|| T::deserialize(Absent(path)), |cursor| cursor.read_value())
    }

    /// [`Properties::set`] for a path that starts with a chunk's id. Each call parses and writes that
    /// chunk's dictionary; an [`Editor`] does so once for any number of edits.
    pub fn set<T: Serialize + ?Sized>(&mut self, path: &str, value: &T) -> Result<()> {
        let segments = Path::parse(path);
        let (id, rest) = split_id(&segments)?;
        let mut properties = self.properties(id)?;
        properties.assign(rest, value)?;
        self.set_properties(id, &properties)
    }
}

struct ContainerFile<'a> {
    container: Container<'a>,
    /// Each dictionary is parsed on first use. It is `None` if that failed.
    dictionaries: HashMap<u32, OnceCell<Option<Properties>>>,
    edited_ids: HashSet<u32>,
}

impl<'a> From<Container<'a>> for Editor<'a> {
    fn from(container: Container<'a>) -> Self {
        let dictionaries = container.chunks().map(|chunk| (chunk.id(), OnceCell::new())).collect();
        Self::new(ContainerFile { container, dictionaries, edited_ids: HashSet::default() })
    }
}

impl ContainerFile<'_> {
    fn get_dictionary(&self, id: u32) -> Result<&Properties> {
        let cell = self
            .dictionaries
            .get(&id)
            .map(|cell| cell.get_or_init(|| self.container.properties(id).ok()));
        // Parsing it again gives the error.
        cell.and_then(Option::as_ref)
            .ok_or_else(|| self.container.properties(id).expect_err("it failed before"))
    }

    fn edit_dictionary(
        &mut self,
        path: &[String],
        edit: impl FnOnce(&mut Properties, &[String]) -> Result<()>,
    ) -> Result<()> {
        let (id, rest) = split_id(path)?;
        self.get_dictionary(id)?;
        self.edited_ids.insert(id);
        let dictionary = self.dictionaries.get_mut(&id).and_then(|cell| cell.get_mut()?.as_mut());
        edit(dictionary.expect("it was just parsed"), rest)
    }

    fn has_dictionary(&self, id: u32) -> bool {
        self.container.chunk(id).is_some_and(|chunk| chunk.has_properties())
    }
}

enum ChunkCursor<'a> {
    Root(&'a ContainerFile<'a>),
    Dictionary(KeyCursor<'a>),
    /// A chunk that has no dictionary, or an invalid one.
    Opaque,
}

impl Navigate for ChunkCursor<'_> {
    fn find_child(&self, segment: &str) -> Option<Self> {
        match self {
            Self::Root(file) => {
                let id = parse_id(segment).filter(|&id| file.container.chunk(id).is_some())?;
                let dictionary =
                    file.has_dictionary(id).then(|| file.get_dictionary(id).ok()).flatten();
                Some(dictionary.map_or(Self::Opaque, |dictionary| {
                    Self::Dictionary(KeyCursor::from_root(dictionary))
                }))
            }
            Self::Dictionary(cursor) => cursor.find_child(segment).map(Self::Dictionary),
            Self::Opaque => None,
        }
    }

    fn count_items(&self) -> Option<usize> {
        if let Self::Dictionary(cursor) = self { cursor.count_items() } else { None }
    }

    fn list_keys(&self) -> Vec<String> {
        self.list_children()
    }

    fn list_children(&self) -> Vec<String> {
        match self {
            Self::Root(file) => file
                .container
                .chunks()
                .filter(|chunk| chunk.has_properties())
                .map(|chunk| chunk.id().to_string())
                .collect(),
            Self::Dictionary(cursor) => cursor.list_children(),
            Self::Opaque => Vec::new(),
        }
    }
}

impl Editable for ContainerFile<'_> {
    fn find_matches(&self, query: Query) -> Result<Vec<Match>> {
        let matches = query.find_matches(&ChunkCursor::Root(self));
        // An invalid dictionary that the pattern led into may have had matches.
        let is_invalid = |id: &u32| {
            self.has_dictionary(*id) && matches!(self.dictionaries[id].get(), Some(None))
        };
        let invalid = self.container.chunks().map(|chunk| chunk.id()).find(is_invalid);
        invalid.map_or(Ok(matches), |id| self.get_dictionary(id).map(|_| Vec::new()))
    }

    fn is_record(&self, path: &[String]) -> bool {
        split_id(path)
            .and_then(|(id, rest)| Ok(self.get_dictionary(id)?.is_record(rest)))
            .unwrap_or(path.is_empty())
    }

    fn read_value(&self, path: &[String]) -> Result<Option<Value>> {
        match split_id(path) {
            Ok((id, rest)) if self.container.chunk(id).is_some() => {
                self.get_dictionary(id)?.read_value(rest)
            }
            _ if path.is_empty() => {
                let ids = ChunkCursor::Root(self).list_children().into_iter();
                ids.map(|id| Ok((id.clone(), self.read_value(&[id])?.unwrap_or_default())))
                    .collect::<Result<_>>()
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    fn read_raw(&self, path: &[String]) -> Result<Option<Vec<u8>>> {
        let (id, rest) = split_id(path)?;
        match self.container.chunk(id) {
            Some(_) if !rest.is_empty() => self.get_dictionary(id)?.read_raw(rest),
            Some(_) if self.edited_ids.contains(&id) => {
                let mut container = self.container.clone();
                container.set_properties(id, self.get_dictionary(id)?)?;
                Ok(container.chunk(id).map(|chunk| chunk.payload().into()))
            }
            chunk => Ok(chunk.map(|chunk| chunk.payload().into())),
        }
    }

    fn assign_value(&mut self, path: &[String], value: &Value) -> Result<()> {
        self.edit_dictionary(path, |dictionary, rest| dictionary.assign_value(rest, value))
    }

    fn assign_text(&mut self, path: &[String], text: &str) -> Result<()> {
        self.edit_dictionary(path, |dictionary, rest| dictionary.assign_text(rest, text))
    }

    fn remove_paths(&mut self, paths: &[Path]) -> Result<()> {
        paths.iter().rev().try_for_each(|path| match split_id(path)? {
            (id, []) => {
                self.edited_ids.remove(&id);
                self.dictionaries.remove(&id);
                self.container.remove(id);
                Ok(())
            }
            _ => self.edit_dictionary(path, |dictionary, rest| {
                dictionary.remove_paths(&[Path::from_iter(rest)])
            }),
        })
    }

    fn encode_file(&self) -> Result<Vec<u8>> {
        let mut container = self.container.clone();
        self.edited_ids
            .iter()
            .try_for_each(|&id| container.set_properties(id, self.get_dictionary(id)?))?;
        Ok(container.to_bytes())
    }
}
