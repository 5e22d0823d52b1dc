//! PGE-X as a tree of sections, records and fields, with each name and value as it is written.

use std::collections::BTreeMap;
use std::iter;

use serde::{Deserialize, Serialize};
use triform::pgex::{Document, Kind, Node};

use crate::failure::Result;
use crate::input::Input;

type NodeResult = triform::Result<Node>;

#[derive(Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    /// The records outside any section.
    #[serde(default)]
    records: Vec<Record>,
    #[serde(default)]
    sections: Vec<Section>,
}

#[derive(Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
struct Section {
    name: String,
    text: Option<String>,
    #[serde(default)]
    records: Vec<Record>,
}

#[derive(Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
struct Record {
    #[serde(default)]
    fields: Vec<Field>,
    #[serde(default)]
    sections: Vec<Section>,
}

#[derive(Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
struct Field {
    marker: String,
    value: String,
}

fn collect_children<T: TreeNode>(parent: &Node) -> Vec<T> {
    parent.children().filter(|node| node.kind() == T::KIND).map(T::from_node).collect()
}

impl Tree {
    pub fn from_document(document: &Document) -> Self {
        Self { records: collect_children(document), sections: collect_children(document) }
    }

    /// The text, if it reads back as this tree. Otherwise some name or value has become syntax.
    pub fn print(self, input: &Input) -> Result<Vec<u8>> {
        let nodes = create_nodes(&self.records).chain(create_nodes(&self.sections));
        if let Ok((text, document)) = print_and_parse(nodes)
            && Self::from_document(&document) == self
        {
            return Ok(text.into());
        }
        let path = find_invalid_path("records", &self.records)
            .or_else(|| find_invalid_path("sections", &self.sections));
        let message = "this would read back differently, since it is not valid PGE-X";
        Err(input.create_failure_in_data(&path.unwrap_or_default(), message))
    }
}

trait TreeNode: PartialEq + Sized {
    const KIND: Kind;

    fn from_node(node: &Node) -> Self;
    fn to_node(&self) -> NodeResult;
    /// The path of a node inside this one that does not read back.
    fn find_invalid_path(&self) -> Option<String>;
}

fn create_nodes<T: TreeNode>(nodes: &[T]) -> impl Iterator<Item = NodeResult> {
    nodes.iter().map(T::to_node)
}

fn create_record(mut children: impl Iterator<Item = NodeResult>) -> NodeResult {
    let mut record = Node::record(&BTreeMap::<String, String>::new())?;
    children.try_for_each(|child| record.push(child?).map(drop))?;
    Ok(record)
}

/// The text of a document of `children`, and the document that this text is parsed as.
fn print_and_parse(
    children: impl IntoIterator<Item = NodeResult>,
) -> triform::Result<(String, Document)> {
    let mut document = Document::default();
    children.into_iter().try_for_each(|child| document.push(child?).map(drop))?;
    let text = document.to_string();
    Document::parse(&text).map(|parsed| (text, parsed))
}

/// The path of the innermost node that does not read back by itself.
fn find_invalid_path<T: TreeNode>(name: &str, nodes: &[T]) -> Option<String> {
    let round_trips = |node: &T| {
        let is_field = T::KIND == Kind::Field;
        let child =
            if is_field { create_record(iter::once(node.to_node())) } else { node.to_node() };
        print_and_parse([child]).is_ok_and(|(_, document)| {
            let parent = document.children().next().filter(|_| is_field);
            collect_children::<T>(parent.unwrap_or(&document)).iter().eq([node])
        })
    };
    let index = nodes.iter().position(|node| !round_trips(node))?;
    let inner = nodes[index].find_invalid_path();
    Some(format!("/{name}/{index}{}", inner.unwrap_or_default()))
}

impl TreeNode for Section {
    const KIND: Kind = Kind::Section;

    fn from_node(node: &Node) -> Self {
        let text = node.value().map(String::from);
        Self { name: node.raw_name().into(), text, records: collect_children(node) }
    }

    fn to_node(&self) -> NodeResult {
        match &self.text {
            Some(text) => Node::raw_text_section(&self.name, text),
            None => {
                let records: triform::Result<Vec<_>> = create_nodes(&self.records).collect();
                Node::raw_section(&self.name, records?)
            }
        }
    }

    fn find_invalid_path(&self) -> Option<String> {
        find_invalid_path("records", &self.records)
    }
}

impl TreeNode for Record {
    const KIND: Kind = Kind::Record;

    fn from_node(node: &Node) -> Self {
        Self { fields: collect_children(node), sections: collect_children(node) }
    }

    fn to_node(&self) -> NodeResult {
        create_record(create_nodes(&self.fields).chain(create_nodes(&self.sections)))
    }

    fn find_invalid_path(&self) -> Option<String> {
        find_invalid_path("fields", &self.fields)
            .or_else(|| find_invalid_path("sections", &self.sections))
    }
}

impl TreeNode for Field {
    const KIND: Kind = Kind::Field;

    fn from_node(node: &Node) -> Self {
        Self { marker: node.raw_name().into(), value: node.value().unwrap_or_default().into() }
    }

    fn to_node(&self) -> NodeResult {
        Node::raw_field(&self.marker, &self.value)
    }

    fn find_invalid_path(&self) -> Option<String> {
        None
    }
}
