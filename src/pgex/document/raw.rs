//! Nodes from names and values as they are written, with nothing escaped or quoted.

use super::{Document, END, Node, NodeKind, Pgex, annotations};
use crate::document::Grammar;
use crate::error::create_excerpt;
use crate::{Error, Result};

impl Node {
    /// A field, from its [`raw_name`](Self::raw_name) and its value as they are written. It is an
    /// error if either would be read as other syntax.
    ///
    /// ```
    /// use triform::pgex::Node;
    ///
    /// let null = Node::raw_field("LR?", "")?;
    /// assert_eq!((null.raw_name(), null.key()), ("LR?", "LR"));
    /// assert!(Node::raw_field("X", "1;Y:2").is_err());
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn raw_field(name: &str, value: &str) -> Result<Self> {
        let field = Self::from_text(NodeKind::Field, format!("{name}:{value};"));
        let text = field.get_original();
        let is_valid = !text.contains('\n')
            && (field.raw_name(), field.get_value_text()) == (name, value)
            && !annotations::has_annotation(text)
            // After another field, it cannot be read as a merge conflict or as an empty record.
            && Pgex::check_text(&["_:0;", text, "\n"].concat(), field.get_options()).is_ok();
        if is_valid { Ok(field) } else { Err(create_syntax_error(name)) }
    }

    /// A section of `records`, from its [`raw_name`](Self::raw_name). It is an error if `name` would
    /// be read as other syntax, or if one of `records` is another kind of node.
    pub fn raw_section(name: &str, records: impl IntoIterator<Item = Self>) -> Result<Self> {
        let empty = Self::from_text(NodeKind::Section, format!("{name}\n{name}{END}\n"));
        // `push` would remove a `?` from the name, as the type suffix of an empty section.
        let check_record = |record| Pgex::check_child(&empty, &record).map(|()| (None, record));
        let section =
            empty.with_nodes(records.into_iter().map(check_record).collect::<Result<_>>()?);
        parse_section(name, section.to_string(), |parsed| {
            parsed.count_children() == section.count_children()
        })
    }

    /// A section of plain text, from its [`raw_name`](Self::raw_name). It is an error if `name` or
    /// `text` would be read as other syntax.
    pub fn raw_text_section(name: &str, text: &str) -> Result<Self> {
        parse_section(name, format!("{name}\n{text}\n{name}{END}\n"), |section| {
            section.value() == Some(text)
        })
    }
}

/// Parses `text` as the one section `name`, whose content must satisfy `is_expected`.
fn parse_section(name: &str, text: String, is_expected: impl Fn(&Node) -> bool) -> Result<Node> {
    // After a record's line, the start of `name` cannot be read as a byte order mark.
    let document = Document::parse(&["_:0;\n", &text].concat()).ok();
    if let Some([record]) = document.as_ref().map(|document| document.get_nodes())
        && let [_, section] = record.get_nodes()
        && section.raw_name() == name
        && is_expected(section)
    {
        return Ok(Node::from_text(NodeKind::Section, text));
    }
    Err(create_syntax_error(name))
}

fn create_syntax_error(name: &str) -> Error {
    let name = create_excerpt(name);
    Error::data(format_args!("the name `{name}` or its value would be read as other syntax"))
}
