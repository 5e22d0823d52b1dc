//! Paths into a dictionary or a container.

mod container;
mod cursor;

use cursor::KeyCursor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Properties, Property};
use crate::document::{Absent, Nested};
use crate::edit::{
    Editable, Editor, convert_missing, create_index_error, create_scalar_error, typing,
};
use crate::path::{self, Match, Navigate, Query, parse_index};
use crate::{Error, Path, Result, Value, to_value};

impl Properties {
    /// Reads the value at a [path](crate::document#paths): a key, the keys under a prefix, or one
    /// of several packed floats. Where there is no value, an `Option` is `None`, and any other type
    /// is an error.
    ///
    /// ```
    /// let mut properties = triform::veado::Properties::from_iter([("transform/position", [0.0, 1.5])]);
    /// properties.set("transform/position/0", &4.0)?;
    /// assert_eq!(properties.read_at::<[f64; 2]>("transform/position")?, [4.0, 1.5]);
    /// assert_eq!(properties.read_at::<Option<String>>("name")?, None);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn read_at<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.find_cursor(&Path::parse(path))
            .map_or_else(|| T::deserialize(Absent(path)), |cursor| cursor.read_value())
    }

    /// Puts a value at a [path](crate::document#paths), in place of all keys there. Missing names
    /// are created, and the index after a list's last item appends one. After an error nothing has
    /// changed.
    pub fn set<T: Serialize + ?Sized>(&mut self, path: &str, value: &T) -> Result<()> {
        self.assign(&Path::parse(path), value)
    }

    fn find_cursor(&self, path: &[String]) -> Option<KeyCursor<'_>> {
        path::find(KeyCursor::from_root(self), path)
    }

    fn assign<T: Serialize + ?Sized>(&mut self, path: &[String], value: &T) -> Result<()> {
        let settings = self.options.settings;
        if path.len() > settings.max_depth {
            return Err(settings.create_depth_error());
        }
        let (cursor, missing) =
            path::resolve(KeyCursor::from_root(self), path, Navigate::find_child_strictly);
        let existing = &path[..path.len() - missing.len()];
        if let Some((key, mut floats)) = cursor
            .find_packed_floats()
            .filter(|_| cursor.float_index.is_some() || !missing.is_empty())
        {
            let Some(index) = cursor.float_index.filter(|_| missing.is_empty()) else {
                return Err(Error::data(format_args!("`{key}` has only {} numbers", floats.len())));
            };
            let float =
                typing::convert_to_float(&to_value(value)?).and_then(|float| float.as_f64());
            floats[index] =
                float.ok_or_else(|| Error::data(format_args!("`{key}` contains only floats")))?;
            self.insert(key, floats);
            return Ok(());
        }

        let replaced =
            if missing.is_empty() { cursor.list_entries() } else { cursor.list_placeholders() };
        let (key, segments) = match (missing, cursor.count_items()) {
            ([], _) => (cursor.key.clone(), Vec::new()),
            ([index, ..], Some(count)) if parse_index(index) == Some(count) => {
                (Some(cursor.join_key(index)), convert_missing(path, existing.len() + 1)?)
            }
            (_, Some(count)) => return Err(create_index_error(existing, count)),
            _ if cursor.is_scalar() => return Err(create_scalar_error(existing)),
            ([name, ..], None) => (
                cursor.key.clone(),
                [vec![Some(name.as_str())], convert_missing(path, existing.len() + 1)?].concat(),
            ),
        };
        if let Some(unknown) = replaced
            .iter()
            .find_map(|key| self.get(key).filter(|property| !property.is_documented()))
        {
            return Err(Error::data(format_args!("its type {} is not documented", unknown.tag())));
        }
        // A typed value would have no annotation, and so change the type that the file declares.
        let entries = match replaced.iter().any(|key| self[key].to_annotation(key).is_some()) {
            true => self.write_entries(key.as_deref(), &segments, &to_value(value)?)?,
            false => self.write_entries(key.as_deref(), &segments, value)?,
        };
        self.splice_entries(&replaced, entries);
        Ok(())
    }

    /// Serializes `value` at `segments` below `key`, or below the root.
    fn write_entries<T: Serialize + ?Sized>(
        &self,
        key: Option<&str>,
        segments: &[Option<&str>],
        value: &T,
    ) -> Result<Vec<(String, Property)>> {
        // One placeholder for each segment of `key`, so that the serializer checks `max_depth`.
        let depth = key.map_or(0, |key| key.split('/').count());
        let segments = [&vec![Some("_"); depth], segments].concat();
        let written = self
            .options
            .parse_properties(&self.options.to_vec(&Nested { segments: &segments, value })?)?;
        let rename =
            |written: &str| [key.unwrap_or(""), &written[(2 * depth).saturating_sub(1)..]].concat();
        Ok(written.iter().map(|(key, property)| (rename(key), property.clone())).collect())
    }

    fn remove_path(&mut self, path: &[String]) -> Result<()> {
        let (Some(cursor), [parent @ .., last]) = (self.find_cursor(path), path) else {
            return Err(Error::data("cannot remove the root"));
        };
        if let (Some(index), Some((key, mut floats))) =
            (cursor.float_index, cursor.find_packed_floats())
        {
            floats.remove(index);
            self.insert(key, floats);
            return Ok(());
        }
        let mut renamed = Vec::new();
        let removed = [cursor.list_entries(), cursor.list_key_annotations()].concat();
        if let Some(list) = self.find_cursor(parent)
            && let (Some(index), Some(count)) = (parse_index(last), list.count_items())
        {
            // The later items of a list move up.
            for later in (index + 1..count)
                .filter_map(|later| Some((later, list.find_child(&later.to_string())?)))
            {
                let (old, new) = (
                    list.join_key(&later.0.to_string()),
                    list.join_key(&(later.0 - 1).to_string()),
                );
                renamed.extend(
                    later
                        .1
                        .list_entries()
                        .into_iter()
                        .map(|key| ([&new, &key[old.len()..]].concat(), key)),
                );
            }
        }
        removed.iter().for_each(|key| _ = self.remove(key));
        renamed.into_iter().for_each(|(new, old)| self.rename_key(&old, new));
        Ok(())
    }
}

impl From<Properties> for Editor<'_> {
    fn from(properties: Properties) -> Self {
        Self::new(properties)
    }
}

impl Editable for Properties {
    fn find_matches(&self, query: Query) -> Result<Vec<Match>> {
        Ok(query.find_matches(&KeyCursor::from_root(self)))
    }

    fn is_record(&self, path: &[String]) -> bool {
        self.find_cursor(path)
            .is_some_and(|cursor| cursor.has_children() && cursor.count_items().is_none())
    }

    fn read_value(&self, path: &[String]) -> Result<Option<Value>> {
        self.find_cursor(path).map(|cursor| cursor.read_value()).transpose()
    }

    fn read_raw(&self, path: &[String]) -> Result<Option<Vec<u8>>> {
        let Some(cursor) = self.find_cursor(path) else { return Ok(None) };
        Ok(Some(match cursor.find_property() {
            Some(property) if property.as_str().is_some() || !property.is_documented() => {
                property.as_bytes().into()
            }
            _ => cursor.read_value::<Value>()?.to_string().into(),
        }))
    }

    fn assign_value(&mut self, path: &[String], value: &Value) -> Result<()> {
        self.assign(path, value)
    }

    fn assign_text(&mut self, path: &[String], text: &str) -> Result<()> {
        let property = self
            .find_cursor(path)
            .filter(|cursor| cursor.float_index.is_none())
            .and_then(|cursor| cursor.find_property());
        let template = if property.is_none_or(Property::is_documented) {
            self.find_template(path)?
        } else {
            Value::Null
        };
        let mut value = typing::parse_as(text, &template)?;
        match (&value, property.and_then(Property::to_floats)) {
            (Value::Array(new), Some(old)) if new.len() != old.len() => {
                return Err(Error::data(format_args!(
                    "it has {} numbers, not {}",
                    old.len(),
                    new.len()
                )));
            }
            // A new array of numbers is a vector or a colour, if floats represent it exactly.
            (Value::Array(items), None) if template.is_null() => {
                value = items
                    .iter()
                    .map(typing::convert_to_float)
                    .collect::<Option<_>>()
                    .unwrap_or(value);
            }
            _ => {}
        }
        self.assign(path, &value)
    }

    fn remove_paths(&mut self, paths: &[Path]) -> Result<()> {
        paths.iter().rev().try_for_each(|path| match self.find_cursor(path) {
            Some(_) => self.remove_path(path),
            // The removal of its last child has removed it.
            None => Ok(()),
        })
    }

    fn encode_file(&self) -> Result<Vec<u8>> {
        let bytes = self.to_bytes();
        self.options.settings.check_size(bytes.len()).map(|()| bytes)
    }
}
