//! Records, in thread-local state, the errors that visitors construct through our [`Error`].

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::hash::BuildHasher;

use serde::de::{Expected, Unexpected};

use super::unresolved;
use crate::Error;
use crate::de::kind::{KindSet, ValueKind};
use crate::text::number;

/// One constructed error, which the visitor may have discarded.
#[derive(Clone, Copy, PartialEq)]
pub struct Event {
    pub cause: Cause,
    /// A hash of the visitor's `expecting` text, which identifies the visitor.
    pub visitor: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Mismatch {
        found: ValueKind,
        /// Whether the visitor rejects every value of that kind, and not only this one.
        rejects_kind: bool,
        /// Whether a value of another kind can be written like this one. The number 5 cannot.
        is_canonical: bool,
        /// The kinds that the visitor's `expecting` text mentions.
        mentioned: KindSet,
    },
    /// The visitor rejected the probe that replaces the value with this id.
    Probe(usize),
    MissingField(&'static str),
    InvalidLength,
    Custom,
}

thread_local! {
    static ERROR_COUNT: Cell<usize> = const { Cell::new(0) };
    static DUPLICATE_COUNT: Cell<usize> = const { Cell::new(0) };
    /// Whether a finished value must be checked, as when `EVENTS` is not empty.
    /// It has no destructor, so it is cheaper to access.
    static IS_CHECK_PENDING: Cell<bool> = const { Cell::new(false) };
    /// `None` while no read has inferred a value.
    static EVENTS: RefCell<Option<Vec<Event>>> = const { RefCell::new(None) };
}

/// How many errors visitors have constructed on this thread, discarded ones included.
pub fn get_error_count() -> usize {
    ERROR_COUNT.get()
}

/// How many `duplicate_field` errors visitors have constructed on this thread.
#[inline]
pub fn get_duplicate_count() -> usize {
    DUPLICATE_COUNT.get()
}

#[inline(always)]
pub fn is_check_pending() -> bool {
    IS_CHECK_PENDING.get()
}

/// Makes [`is_check_pending`] true until the events are next taken.
pub fn request_check() {
    IS_CHECK_PENDING.set(true);
}

pub fn take_events() -> Vec<Event> {
    replace_events(Some(Vec::new())).unwrap_or_default()
}

fn replace_events(events: Option<Vec<Event>>) -> Option<Vec<Event>> {
    IS_CHECK_PENDING.set(false);
    EVENTS.try_with(|slot| slot.replace(events)).ok().flatten()
}

/// Events are recorded while this exists. It saves those of an enclosing read, since a
/// `Deserialize` implementation can itself read a document.
pub struct Recording {
    outer_events: Option<Vec<Event>>,
    was_check_pending: bool,
}

impl Recording {
    pub fn start() -> Self {
        Self {
            was_check_pending: is_check_pending(),
            outer_events: replace_events(Some(Vec::new())),
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        replace_events(self.outer_events.take());
        IS_CHECK_PENDING.set(self.was_check_pending);
    }
}

fn record_event(visitor: &str, get_cause: impl FnOnce() -> Cause) {
    ERROR_COUNT.set(ERROR_COUNT.get().wrapping_add(1));
    _ = EVENTS.try_with(|events| {
        if let Some(events) = &mut *events.borrow_mut() {
            let visitor = foldhash::fast::FixedState::default().hash_one(visitor);
            events.push(Event { cause: get_cause(), visitor });
            IS_CHECK_PENDING.set(true);
        } else if let Cause::Mismatch { found, mentioned, is_canonical: true, .. } = get_cause() {
            unresolved::record_mismatch(found, mentioned);
        }
    });
}

/// What serde's buffer expects of an enum. Its other errors for an enum count as the same visitor.
const ENUM_VISITOR: &str = "string or map";

/// Not UTF-8, so that strings reject it.
const PROBE_PREFIX: [u8; 9] = *b"\xFFtriform:";

/// The bytes that replace the value `id`. Nearly every visitor rejects bytes, and quotes them.
pub fn encode_probe(id: usize) -> Vec<u8> {
    [&PROBE_PREFIX[..], &(id as u64).to_le_bytes()].concat()
}

fn decode_probe(bytes: &[u8]) -> Option<usize> {
    Some(u64::from_le_bytes(bytes.strip_prefix(&PROBE_PREFIX)?.try_into().ok()?) as usize)
}

/// The kinds that an `expecting` text has a keyword for.
fn find_mentioned_kinds(expected: &str) -> KindSet {
    let mut kinds = KindSet::default();
    if expected == ENUM_VISITOR {
        kinds.insert(ValueKind::Enum);
        return kinds;
    }
    for word in expected.split(' ').take_while(|&word| word != "struct" && word != "enum") {
        kinds.insert(match word.trim_end_matches(['s', ',']) {
            "bool" | "boolean" | "true" | "flag" => ValueKind::Bool,
            "string" | "character" => ValueKind::String,
            "sequence" | "list" | "array" | "set" | "tuple" | "vector" | "collection" => {
                ValueKind::Seq
            }
            "number" | "integer" | "usize" | "isize" => ValueKind::Number,
            "map" => ValueKind::Map,
            word if matches!(word.as_bytes(), [b'u' | b'i' | b'f', b'1'..=b'8', ..]) => {
                ValueKind::Number
            }
            _ => continue,
        });
    }
    if expected.starts_with("struct ") {
        kinds.insert(ValueKind::Map);
    }
    kinds
}

fn create_mismatch(subject: &str, found: Unexpected, expected: &dyn Expected) -> Error {
    let expected = expected.to_string();
    let visitor = if expected == "map with a single key" { ENUM_VISITOR } else { &expected };
    record_event(visitor, || {
        let kind = match found {
            Unexpected::Bool(_) => ValueKind::Bool,
            Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => {
                ValueKind::Number
            }
            Unexpected::Str(_) => ValueKind::String,
            Unexpected::Seq => ValueKind::Seq,
            Unexpected::Map => ValueKind::Map,
            Unexpected::Bytes(bytes) => match decode_probe(bytes) {
                Some(id) => return Cause::Probe(id),
                None => ValueKind::Null,
            },
            _ => ValueKind::Null,
        };
        // A visitor can reject negative or fractional numbers by type, and accept others.
        let rejects_kind =
            subject == "type" && !matches!(found, Unexpected::Signed(_) | Unexpected::Float(_));
        let is_canonical = match found {
            Unexpected::Unsigned(value) => number::has_only_bit_digits(value.into()),
            _ => kind != ValueKind::Number,
        };
        Cause::Mismatch {
            found: kind,
            rejects_kind,
            is_canonical,
            mentioned: find_mentioned_kinds(visitor),
        }
    });
    let hint = match (found, &*expected) {
        (Unexpected::Str(_), "a borrowed string") => {
            " (text with escapes cannot be borrowed: use `String` or `Cow<str>`)"
        }
        _ => "",
    };
    Error::data(format_args!("invalid {subject}: {found}, expected {expected}{hint}"))
}

impl serde::de::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        record_event("", || Cause::Custom);
        Self::data(message)
    }

    #[cold]
    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        create_mismatch("type", found, expected)
    }

    #[cold]
    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        create_mismatch("value", found, expected)
    }

    #[cold]
    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        record_event("", || Cause::InvalidLength);
        Self::data(format_args!("invalid length {len}, expected {expected}"))
    }

    #[cold]
    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        let mut mentioned = KindSet::default();
        mentioned.insert(ValueKind::Enum);
        record_event(ENUM_VISITOR, || Cause::Mismatch {
            found: ValueKind::String,
            rejects_kind: false,
            is_canonical: true,
            mentioned,
        });
        Self::data(serde::de::value::Error::unknown_variant(variant, expected))
    }

    #[cold]
    fn missing_field(field: &'static str) -> Self {
        record_event(field, || Cause::MissingField(field));
        Self::create_missing_field(field)
    }

    #[cold]
    fn duplicate_field(field: &'static str) -> Self {
        DUPLICATE_COUNT.set(DUPLICATE_COUNT.get().wrapping_add(1));
        Self::create_duplicate_field(field)
    }
}
