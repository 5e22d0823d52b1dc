//! Lax as a tree of names, values and children.

use serde::{Deserialize, Serialize};
use triform::Value;
use triform::lax::{self, Attribute, Document};

use crate::failure::Result;
use crate::input::Input;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    header: Option<String>,
    children: Vec<TreeNode>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct TreeNode {
    name: String,
    value: Option<String>,
    /// The attribute as it is written, where that carries more than its name and value: `"7"` is no
    /// number, `a?` is null, and `<<< file` is an inclusion.
    spelling: Option<Attribute>,
    #[serde(default)]
    children: Vec<TreeNode>,
}

impl Tree {
    pub fn from_document(document: &Document) -> Self {
        let children = document.children().map(TreeNode::from_attribute).collect();
        Self { header: document.header().map(String::from), children }
    }

    pub fn print(self, input: &Input) -> Result<Vec<u8>> {
        let mut document = Document::default();
        let header = self.header.map_or(Ok(()), |header| document.set_header(&header));
        header.map_err(|error| input.create_failure_in_data("/header", error.message()))?;
        push_children(&mut document, self.children)
            .map_err(|error| input.convert_data_error(error))?;
        Ok(document.to_string().into())
    }
}

impl TreeNode {
    fn from_attribute(attribute: &Attribute) -> Self {
        let (name, value) = (attribute.name(), attribute.value());
        let own = clone_without_children(attribute);
        let [written, canonical] = [&own, &Attribute::new(name, value)].map(Attribute::to_string);
        let read_value = |text: &str| lax::from_str::<Value>(text).ok();
        let is_canonical = written.trim_ascii() == canonical.trim_ascii()
            || read_value(&written).is_some_and(|read| Some(read) == read_value(&canonical));
        Self {
            name: name.into(),
            value: value.map(String::from),
            spelling: (!is_canonical).then_some(own),
            children: attribute.children().map(Self::from_attribute).collect(),
        }
    }
}

fn clone_without_children(attribute: &Attribute) -> Attribute {
    let mut own = attribute.clone();
    if own.children().len() > 0 {
        own.retain(|_| false);
    }
    own
}

fn push_children(parent: &mut Attribute, nodes: Vec<TreeNode>) -> triform::Result<()> {
    nodes.into_iter().try_for_each(|TreeNode { name, value, spelling, children }| {
        // After an edit of the name or the value, the old `spelling` is ignored.
        let attribute = match spelling {
            Some(own) if own.name() == name && own.value() == value.as_deref() => {
                clone_without_children(&own)
            }
            _ => Attribute::new(&name, value.as_deref()),
        };
        push_children(parent.push(attribute)?, children)
    })
}
