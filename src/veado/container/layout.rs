//! The offset of the dictionary in each type of chunk.

use crate::veado::read;
use crate::{Error, Result};

const ID_LEN: usize = 4;

/// Skips the fields that precede a dictionary.
type Layout = fn(&mut Fields) -> Result<()>;

fn find_layout(kind: &str) -> Option<Layout> {
    Some(match kind {
        "LSCN" | "LOBJ" | "LSTG" | "LSTA" | "DAOB" | "DALY" => |_| Ok(()),
        "DART" => |fields| fields.skip_bytes(ID_LEN),
        "DAFD" => |fields| fields.skip_list(skip_asset),
        "NODE" => skip_node,
        "NODX" => |fields| fields.skip_string(),
        _ => return None,
    })
}

pub fn has_dictionary(kind: &str) -> bool {
    find_layout(kind).is_some()
}

/// Returns the offset of the dictionary in the `payload` of a chunk of type `kind`.
pub fn find_dictionary_start(kind: &str, payload: &[u8]) -> Result<usize> {
    let layout = find_layout(kind).ok_or_else(|| {
        Error::data(format_args!("a chunk of type `{}` has no dictionary", kind.escape_debug()))
    })?;
    let mut fields = Fields { payload, offset: 0 };
    layout(&mut fields).map(|()| fields.offset)
}

/// Skips the content's id, the thumbnail's id and a name.
fn skip_asset(fields: &mut Fields) -> Result<()> {
    fields.skip_bytes(2 * ID_LEN)?;
    fields.skip_string()
}

/// Skips the definition's id, the saved state and the settings, then the inputs.
fn skip_node(fields: &mut Fields) -> Result<()> {
    (0..3).try_for_each(|_| fields.skip_string())?;
    fields.skip_list(skip_input)
}

/// Skips a slot, and either another node's id or the name of a built-in output.
fn skip_input(fields: &mut Fields) -> Result<()> {
    fields.skip_string()?;
    let offset = fields.offset;
    fields.skip_bytes(1)?;
    match fields.payload[offset] {
        0 => fields.skip_bytes(ID_LEN),
        1 => fields.skip_string(),
        kind => {
            Err(Error::syntax(format_args!("a node's input of the unknown kind {kind}"), offset))
        }
    }
}

struct Fields<'a> {
    payload: &'a [u8],
    offset: usize,
}

impl Fields<'_> {
    fn skip_bytes(&mut self, len: usize) -> Result<()> {
        self.offset += len;
        if self.offset > self.payload.len() {
            return Err(Error::eof("the chunk ends before its dictionary", self.payload.len()));
        }
        Ok(())
    }

    fn skip_string(&mut self) -> Result<()> {
        read::parse_length_prefixed(self.payload, self.offset).map(|text| self.offset = text.end)
    }

    /// Every item consumes at least one byte, so a corrupt count fails at the end of the payload.
    fn skip_list(&mut self, skip_item: Layout) -> Result<()> {
        let count;
        (count, self.offset) = read::parse_count(self.payload, self.offset)?;
        (0..count).try_for_each(|_| skip_item(self))
    }
}
