//! `update` for a dictionary, whose keys are merged as a tree.

mod key;
mod normalize;

use std::borrow::Cow;

use key::Key;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Properties;
use crate::document::update::{self, TypedTree};
use crate::{Result, to_value};

impl Properties {
    /// Changes only the keys that differ between `value` and this dictionary, deserialized as the
    /// same type. It works as [a document's `update`](crate::document::Node::update) does.
    ///
    /// ```
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Object { name: String }
    ///
    /// let mut properties = triform::veado::Properties::from_iter([("name", "hat"), ("tag", "red")]);
    /// properties.update(&Object { name: "crown".into() })?;
    /// assert_eq!(format!("{properties:?}"), r#"{"name": "crown", "tag": "red"}"#);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn update<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<()> {
        // Inserted keys have not been checked against `max_depth`, and the merge recurses on their depth.
        let checked = self.options.parse_properties(&self.to_bytes())?;
        if let Some(updated) = update::compute_update(&Key::from_dictionary(checked), value)? {
            *self = updated.get_dictionary().clone();
        }
        Ok(())
    }
}

impl TypedTree for Key {
    fn read_value<T: DeserializeOwned>(&self) -> Result<T> {
        self.get_dictionary().read()
    }

    fn write_value<T: Serialize>(&self, value: &T) -> Result<Self> {
        let options = &self.get_dictionary().options;
        let mut root = Self::from_dictionary(options.parse_properties(&options.to_vec(value)?)?);
        root.find_prefixes(&to_value(value)?);
        Ok(root)
    }

    fn to_bytes(&self) -> Cow<'_, [u8]> {
        self.get_dictionary().to_bytes().into()
    }

    fn finalize_merged(&self, merged: Self) -> Result<Self> {
        let mut dictionary = self.get_dictionary().clone();
        dictionary.replace_entries(merged.list_entries());
        Ok(Self::from_dictionary(dictionary))
    }
}
