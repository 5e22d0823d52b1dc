//! Where the cursor is, and which part of the text is the current value.

use crate::lax::read::{Annotations, LineStart};

/// The `offset` of a value that only the slow paths may read. No byte is there.
pub const NO_OFFSET: usize = isize::MAX as usize;

/// Which part of the text is the current value.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[repr(u16)]
pub enum State {
    /// A child that no field claims, as a variant of its name.
    RestItem,
    /// An attribute, and the directly following ones of the same name.
    Field,
    /// One attribute.
    Single,
    /// An attribute in a list. It is one element or, by its tokens or rows, several.
    Item,
    /// An `Item` that is the complete list, unless its name is repeated.
    FirstItem,
    /// A variant's content: the tokens after `offset`, and the children.
    Content,
    /// A variant's content that has no tokens.
    Children,
    /// The children that no field of the open struct claims.
    Rest,
    /// The header comment.
    Header,
    #[default]
    Root,
    /// The tokens of one line of a block.
    Row,
    /// The first token after `offset`. A tuple takes the following ones too.
    Token,
    /// No value: between two tokens.
    AfterToken,
    /// No value: after an attribute.
    AfterLine,
}

/// What a value is a part of.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Scope {
    /// An attribute with its children.
    Attribute,
    /// An attribute's value without its children, as for `$value`.
    Value,
    /// The tokens of a block, which can have comments between them.
    Block,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Position {
    /// The space before the value, or the LF of a line that has none. After the value has been
    /// consumed, the LF of its last line, or the end of the token.
    pub offset: usize,
    /// The attribute's column, which is 0 for the root.
    pub column: u32,
    pub state: State,
    pub annotations: Annotations,
    pub scope: Scope,
    /// The start of the attribute's name. Among tokens, the end of their range.
    pub anchor: usize,
}

/// A saved [`Position`].
///
/// Its fields are in reverse order, so that the compiler copies them one by one. One wide load of
/// several fields that have just been stored would cause a store-forwarding stall for every value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Checkpoint(usize, Scope, Annotations, State, u32, usize);

impl From<&Position> for Checkpoint {
    #[inline(always)]
    fn from(position: &Position) -> Self {
        let Position { offset, column, state, annotations, scope, anchor } = *position;
        Self(anchor, scope, annotations, state, column, offset)
    }
}

impl From<Checkpoint> for Position {
    #[inline(always)]
    fn from(Checkpoint(anchor, scope, annotations, state, column, offset): Checkpoint) -> Self {
        Self { offset, column, state, annotations, scope, anchor }
    }
}

impl Default for Position {
    #[inline]
    fn default() -> Self {
        Self::new(LineStart::default(), NO_OFFSET, State::Root)
    }
}

impl Position {
    #[inline(always)]
    pub fn new(line: LineStart, offset: usize, state: State) -> Self {
        let LineStart { offset: anchor, column, annotations } = line;
        Self { offset, anchor, column, state, annotations, scope: Scope::Attribute }
    }

    /// Whether the value is an attribute's complete value, as opposed to a part of it.
    #[inline(always)]
    pub fn is_attribute(&self) -> bool {
        matches!(self.state, State::Field | State::Single | State::Item | State::FirstItem)
    }

    #[inline(always)]
    pub fn is_item(&self) -> bool {
        matches!(self.state, State::Item | State::FirstItem)
    }

    #[inline(always)]
    pub fn is_among_tokens(&self) -> bool {
        matches!(self.state, State::Row | State::Token | State::AfterToken)
    }

    #[inline(always)]
    pub fn is_value_only(&self) -> bool {
        self.scope == Scope::Value
    }

    /// Values that start at one offset are ranked by `State`, which lists parents first.
    pub fn get_id(&self) -> usize {
        let rank = self.state as usize + 16 * usize::from(self.scope != Scope::Attribute);
        match self.state {
            State::Root => 0,
            _ if self.is_among_tokens() => 32 * (self.offset + 1) + rank,
            _ if self.column == 0 => rank,
            _ => 32 * (self.anchor + 1) + rank,
        }
    }
}
