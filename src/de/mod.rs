//! Reading: serde's calls become calls on a format's `Cursor`, in one forward pass.
//!
//! A plain struct needs only `deserializer`, `map`, `seq` and `scalar`, with the state in `decoder`.
//! Two layers take over, out of line, for input that one pass cannot read: `duplicates` for a key
//! that occurs twice, and `ambiguous` for an unannotated value inside `flatten`, `tag` or `untagged`.

mod ambiguous;
mod cursor;
mod decoder;
mod deserializer;
mod duplicates;
mod key;
mod kind;
mod map;
mod root;
mod scalar;
mod seq;
mod variant;

pub(crate) use ambiguous::get_error_count;
pub(crate) use cursor::{
    Cursor, Documents, DuplicateRule, Fields, SeqRequest, SeqType, Step, VariantForm,
};
pub(crate) use decoder::Decoder;
pub(crate) use kind::{Inference, ValueKind};
pub use root::{Deserializer, StreamDeserializer};
pub(crate) use root::{Refill, forward_to_decoder};
