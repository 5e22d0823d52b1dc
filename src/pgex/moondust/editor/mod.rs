//! A Moondust file as the file of an [`Editor`]: the model types its values, and paths lead into
//! records inside strings, bit lists, `XTRA`'s JSON text and a saved game's data.

mod cursor;
mod json;

use cursor::TypedCursor;

use super::encode::Unannotated;
use super::{Kind, Schema, Shape};
use crate::document::update;
use crate::edit::value::{assign_inside, remove_inside};
use crate::edit::{Editable, Editor, create_index_error, create_scalar_error, typing};
use crate::error::create_excerpt;
use crate::path::{self, Match, Navigate, Query, parse_index};
use crate::pgex::document::convert_text;
use crate::pgex::read::END;
use crate::pgex::{Document, Node};
use crate::{Error, Path, Result, Value, value};

impl Kind {
    /// Returns an editor for `document`, a file of this kind.
    ///
    /// ```
    /// use triform::edit::NewValue;
    /// use triform::{Path, pgex};
    ///
    /// let document = pgex::Document::parse("NPC\nID:1;\nNPC_END\n")?;
    /// let mut level = pgex::moondust::Kind::Level.edit(document);
    /// level.set(&Path::parse("NPC/0/MG"), &NewValue::Text("1984".into()))?;
    /// level.set(&Path::parse("NPC/0/XTRA/speed"), &NewValue::Text("2".into()))?;
    /// assert_eq!(level.get(&Path::parse("NPC/0/MG"))?.unwrap(), "1984");
    /// assert_eq!(level.get(&Path::parse("NPC/0/XTRA"))?.unwrap(), r#"{"speed":2}"#);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn edit(self, document: Document) -> Editor<'static> {
        Editor::new(MoondustFile { document, schema: self.schema() })
    }
}

struct MoondustFile {
    document: Document,
    schema: Schema,
}

/// The section, record or field that a path names or leads into.
struct Target {
    /// How many segments of the path name it.
    len: usize,
    schema: Schema,
    is_field: bool,
}

impl MoondustFile {
    fn find_cursor(&self, path: &[String]) -> Option<TypedCursor<'_>> {
        path::find(TypedCursor::from_root(&self.document, self.schema), path)
    }

    /// Follows `path` through the model as far as a field. Returns `None` if it has an unknown name.
    fn find_target(&self, path: &[String]) -> Result<Option<Target>> {
        let mut schema = self.schema;
        for (len, segment) in path.iter().enumerate() {
            let (parent, index) = (&path[..len], parse_index(segment));
            if let Some(item) = schema.item() {
                let count =
                    self.find_cursor(parent).and_then(|list| list.count_items()).unwrap_or(0);
                index
                    .filter(|&index| index <= count)
                    .ok_or_else(|| create_index_error(parent, count))?;
                schema = item;
            } else if let Some(child) = schema.get(segment) {
                schema = child;
                if len > 0 {
                    return Ok(Some(Target { len: len + 1, schema, is_field: true }));
                }
            } else if self.find_cursor(&path[..=len]).is_some() {
                return Ok(None);
            } else if index.is_some() && len == 1 {
                return Err(Error::data(format_args!(
                    "`{}` is one record, not a list",
                    create_excerpt(&path[0])
                )));
            } else {
                return schema.check_new_name(segment).map(|()| None);
            }
        }
        Ok(Some(Target { len: path.len(), schema, is_field: false }))
    }

    /// Returns the value of the field at `path`, or its default.
    fn read_field(&self, path: &[String], schema: Schema) -> Result<Value> {
        Ok(self
            .read_value(path)?
            .filter(|value| !value.is_null())
            .unwrap_or_else(|| schema.default_value()))
    }

    /// Writes `target`, or the part of it at `path`.
    fn assign_known(&mut self, path: &[String], target: &Target, value: &Value) -> Result<()> {
        if target.len == path.len() {
            return self.write_target(path, target, value);
        }
        self.edit_field(
            path,
            target,
            |text| json::assign(text, path, target.len, value),
            |field| assign_inside(field, path, target.len, value.clone()),
        )
    }

    /// Writes a value that the model does not know.
    fn assign_unknown(&mut self, path: &[String], value: &Value) -> Result<()> {
        let is_field = path.len() > 1 && self.find_target(&path[..path.len() - 1])?.is_some();
        match self.schema.get(&path[0]).filter(|section| section.item().is_none()) {
            // Moondust has no null, and writes an empty list as an array.
            _ if value.is_null() => self.remove_node(path),
            _ if is_field && value.as_array().is_some_and(Vec::is_empty) => {
                self.assign_unknown(path, &0.into())?;
                self.document.set_text(&format_path(path), "[]")
            }
            // The lines of a section such as `HEAD` are one record, not a list.
            Some(_) if path.len() == 2 => {
                self.document.set(&format_path(path), &Unannotated(value))
            }
            _ => self.document.assign(path, &Unannotated(value)),
        }
    }

    /// Replaces or creates the complete `target` at `path`.
    fn write_target(&mut self, path: &[String], target: &Target, value: &Value) -> Result<()> {
        let Some(text) = target.schema.encode(value)? else {
            return self.remove_node(path);
        };
        let is_scalar = target.is_field && target.schema.item().is_none();
        let old_value = (!is_scalar).then(|| self.read_value(path).ok()?).flatten();
        let old_text = old_value.and_then(|old| target.schema.encode(&old).ok()?);
        let create = |text: &str| parse_node(path, target.is_field, text);
        let new = create(&text)?;
        if self.find_cursor(path).is_none() {
            return self.insert_node(path, new);
        } else if !target.is_field && path.len() == 1 {
            self.merge_sections(&path[0]);
        }
        let node = self.document.get_mut(&format_path(path)).expect("the path exists");
        let old = old_text.map_or_else(|| Ok(node.clone()), |text| create(&text))?;
        *node = update::apply_difference(node, &old, &new)?;
        Ok(())
    }

    /// Adds `node` at `path`, with any missing section and record.
    fn insert_node(&mut self, path: &[String], node: Node) -> Result<()> {
        let section = format_path(&path[..1]);
        if path.len() == 1 {
            return self.document.push(node).map(drop);
        } else if self.document.get(&section).is_none() {
            self.document.push(Node::section(&path[0]))?;
        }
        let is_record = node.kind() == crate::pgex::Kind::Record;
        let record_path = &path[..path.len() - usize::from(!is_record)];
        let is_listed = record_path.len() == 2 && self.find_cursor(record_path).is_some();
        let parent = self
            .document
            .get_mut(&if is_listed { format_path(record_path) } else { section })
            .expect("the path exists");
        let parent = match parent.count_children() {
            _ if is_listed || is_record => parent,
            1.. if record_path.len() == 1 => {
                parent.children_mut().next_back().expect("it has a child")
            }
            _ => parent.push(Node::record(&value!({}))?)?,
        };
        parent.push(node).map(drop)
    }

    /// Moves the records of all sections called `name` into the last one.
    fn merge_sections(&mut self, name: &str) {
        let mut sections = Vec::from_iter(self.document.named(name));
        if let (Some(last), false) = (sections.pop(), sections.is_empty()) {
            let records = sections.iter().chain([&last]).flat_map(|section| section.children());
            let merged = last.with_nodes(records.map(|record| (None, record.clone())).collect());
            let mut remaining = sections.len();
            self.document.retain(|section| {
                section.key() != name
                    || remaining.checked_sub(1).inspect(|&rest| remaining = rest).is_none()
            });
            self.document
                .get_mut(&Path::from_iter([name]).to_string())
                .into_iter()
                .for_each(|last| *last = merged.clone());
        }
    }

    fn remove_node(&mut self, path: &[String]) -> Result<()> {
        if self.find_cursor(path).is_none() || self.document.remove(&format_path(path)).is_none() {
            return Ok(());
        }
        // Moondust rejects a `HEAD` that is empty or has an empty line.
        if self.schema.get(&path[0]).is_some_and(|section| section.item().is_none()) {
            self.document
                .named_mut(&path[0])
                .for_each(|section| section.retain(|record| record.count_children() > 0));
            self.document
                .retain(|section| section.key() != path[0] || section.count_children() > 0);
        }
        Ok(())
    }

    /// Applies `edit_json` to the text of the field of `target` if that is JSON, and `edit_value` to
    /// its decoded value otherwise.
    fn edit_field(
        &mut self,
        path: &[String],
        target: &Target,
        edit_json: impl FnOnce(&str) -> Result<String>,
        edit_value: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<()> {
        let field = &path[..target.len];
        let mut value = self.read_field(field, target.schema)?;
        match value.as_str() {
            Some(text) if target.schema.is_json() => value = edit_json(text)?.into(),
            _ if target.schema.item().is_none() => return Err(create_scalar_error(field)),
            _ => edit_value(&mut value)?,
        }
        self.write_target(field, target, &value)
    }
}

/// Returns the schema of what `path` names in a value of `schema`.
fn find_schema(schema: Schema, path: &[String]) -> Option<Schema> {
    path.iter().try_fold(schema, |schema, segment| cursor::find_child_schema(schema, segment))
}

fn format_path(path: &[String]) -> String {
    Path::from_iter(path).to_string()
}

/// Returns the field, record or section at `path` whose encoded value is `text`.
fn parse_node(path: &[String], is_field: bool, text: &str) -> Result<Node> {
    if is_field {
        return Node::field(&path[path.len() - 1], text);
    }
    let document = Document::parse(&format!("{0}\n{text}\n{0}{END}\n", path[0]))?;
    let node = document.children().next().and_then(|section| {
        if path.len() == 1 { Some(section) } else { section.children().next() }
    });
    node.cloned().ok_or_else(|| Error::data("the record has no field"))
}

/// Returns a value of the type `shape`.
fn create_sample(shape: Shape) -> Value {
    match shape {
        Shape::Bool => value!(false),
        // 0 or 1 would also accept a bool.
        Shape::Integer => value!(2),
        Shape::Float => value!(0.0),
        Shape::Text => value!(""),
        Shape::List(&item) => value!([create_sample(item)]),
        Shape::Record(_) => value!({}),
    }
}

impl Editable for MoondustFile {
    fn find_matches(&self, query: Query) -> Result<Vec<Match>> {
        Ok(query.find_matches(&TypedCursor::from_root(&self.document, self.schema)))
    }

    fn is_record(&self, path: &[String]) -> bool {
        self.find_cursor(path).is_some_and(|cursor| cursor.is_record())
    }

    fn read_value(&self, path: &[String]) -> Result<Option<Value>> {
        self.find_cursor(path).map_or(Ok(None), |cursor| cursor.read_value())
    }

    fn read_raw(&self, path: &[String]) -> Result<Option<Vec<u8>>> {
        Ok(self.find_cursor(path).map(|cursor| cursor.read_raw()))
    }

    fn find_default(&self, path: &[String]) -> Option<Value> {
        let (name, record) = path.split_last().filter(|_| path.len() > 1)?;
        find_schema(self.schema, record)?.get(name).map(Schema::default_value)
    }

    fn find_similar_name(&self, path: &[String]) -> Option<&'static str> {
        let (name, record) = path.split_last()?;
        find_schema(self.schema, record)?.find_similar_name(name)
    }

    fn assign_value(&mut self, path: &[String], value: &Value) -> Result<()> {
        match self.find_target(path)? {
            None => self.assign_unknown(path, value),
            Some(target) => self.assign_known(path, &target, value),
        }
    }

    fn assign_text(&mut self, path: &[String], text: &str) -> Result<()> {
        let Some(target) = self.find_target(path)? else {
            let value = convert_text(&mut self.document, path, text)?;
            return value.map_or(Ok(()), |value| self.assign_unknown(path, &value));
        };
        let template = match find_schema(target.schema, &path[target.len..]) {
            None => self.find_template(path)?,
            Some(schema) if matches!(schema.shape(), Shape::Record(_)) => value!({ "": null }),
            // A saved game's data is a map.
            Some(schema) if schema.default_value().is_object() => Value::Null,
            Some(schema) => create_sample(schema.shape()),
        };
        self.assign_known(path, &target, &typing::parse_as(text, &template)?)
    }

    fn remove_paths(&mut self, paths: &[Path]) -> Result<()> {
        for path in paths.iter().rev() {
            match self.find_target(path)? {
                _ if path.is_empty() => return Err(Error::data("cannot remove the root")),
                Some(target) if target.len < path.len() => {
                    let rest = &path[target.len..];
                    self.edit_field(
                        path,
                        &target,
                        |text| json::remove(text, rest),
                        |field| {
                            remove_inside(field, rest);
                            Ok(())
                        },
                    )?;
                }
                None if self.document.get(&path.to_string()).is_none() => {
                    self.document.remove_paths(std::slice::from_ref(path))?
                }
                _ => self.remove_node(path)?,
            }
        }
        Ok(())
    }

    fn encode_file(&self) -> Result<Vec<u8>> {
        self.document.encode_file()
    }
}
