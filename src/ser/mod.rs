//! Writing: serde's calls become calls on a format's `Sink`.

mod annotation;
mod encoder;
mod integer;
mod key;
mod name;
mod root;
mod serializer;
mod sink;

pub(crate) use annotation::Scope;
pub(crate) use encoder::{Encode, Encoder};
pub(crate) use name::SimpleName;
pub use root::Serializer;
pub(crate) use root::to_vec;
pub(crate) use serializer::{EncoderOwner, ValueSerializer, forward_to_serializer};
pub(crate) use sink::{Format, KeyOrigin, Sink, Subject};
