//! Decides which ambiguous values get a type annotation.
//!
//! A reader that knows a value's type needs none. One that calls `deserialize_any` does, and the
//! type that will read a value is taken to be the one that writes it. So a value is annotated
//! unless its type is *plain*, which is concluded from the serializer's calls and from `T`, the
//! type parameter of the enclosing `serialize_field`, `serialize_element` or similar call.
//!
//! Each observation is pinned by a test in `tests/drop_in/serde_behaviour.rs`.
//!
//! | Observation | Conclusion | Test |
//! |---|---|---|
//! | An untagged enum serializes its content directly, so `T` is the enum | a scalar, tuple or struct is opaque unless `T` is its own type | `passes_untagged_enum_as_field_type` |
//! | Standard collections call `collect_seq` or `collect_map` with themselves | any other argument makes all descendants opaque | `collects_standard_collections_by_reference` |
//! | `flatten` and `Value` call `serialize_map` or `serialize_seq` directly | that makes all descendants opaque | `serializes_flatten_as_direct_map` |
//! | A tag is a field of type `str`, which no struct can have | that makes the later fields opaque | `serializes_tag_as_str_field` |
//! | `type_name` gives a path with its type arguments | `Option`, `Box` and the like are looked through | `formats_type_names_with_paths` |
//!
//! If one of them stops being true, plain types gain annotations or readers need the retry.

use std::any::type_name;

use crate::settings::{Annotations, Settings};
use crate::text::scan;
use crate::type_name::is_number;

/// Which values a sink annotates.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Scope {
    /// Those that `deserialize_any` would infer another kind for.
    NonLiteral,
    /// Also those that it would infer correctly, but that the retry could reinterpret.
    Ambiguous,
}

/// What encloses the current value.
#[derive(Clone, Copy, Eq, PartialEq, PartialOrd)]
pub enum Context {
    /// Only plain types.
    Plain,
    /// `native_only`, or a type that requests no annotations.
    Disabled,
    /// A `Value`, which accepts any kind and so never causes a retry.
    Dynamic,
    /// A type that may be read through serde's buffer.
    Opaque,
    /// `self_describing`, or a `Value` inside an opaque type, where a retry could change it.
    Exact,
}

pub struct Annotator {
    pub context: Context,
    /// The name of `T`. It is empty for a primitive number, which so costs no store.
    type_name: &'static str,
}

/// The `type_name` of a root that a `Serializer` is given no type for.
const UNKNOWN: &str = "?";

impl Annotator {
    #[inline]
    pub fn new(settings: &Settings) -> Self {
        let context = match settings.annotations {
            _ if settings.native_only => Context::Disabled,
            Annotations::Never => Context::Disabled,
            Annotations::WhereNeeded => Context::Plain,
            Annotations::Always => Context::Exact,
        };
        Self { context, type_name: UNKNOWN }
    }

    /// Records the type of the value that is serialized next.
    #[inline(always)]
    pub fn begin_value<T: ?Sized>(&mut self) {
        if !is_number::<T>() {
            self.type_name = type_name::<T>();
        }
    }

    #[inline(always)]
    pub fn end_value<T: ?Sized>(&mut self) {
        if !is_number::<T>() {
            self.forget_type();
        }
    }

    #[inline(always)]
    pub fn forget_type(&mut self) {
        self.type_name = "";
    }

    /// The scope for a value that needs no annotation in a plain type.
    #[inline(always)]
    pub fn get_scope(&self) -> Option<Scope> {
        match self.context {
            Context::Plain | Context::Disabled => None,
            Context::Dynamic | Context::Opaque => Some(Scope::NonLiteral),
            Context::Exact => Some(Scope::Ambiguous),
        }
    }

    #[inline(always)]
    fn get_scalar_scope(&self, is_own_type: impl FnOnce(&str) -> bool) -> Option<Scope> {
        match self.context {
            Context::Plain if !is_own_type(self.type_name) => Some(Scope::NonLiteral),
            _ => self.get_scope(),
        }
    }

    #[inline(always)]
    pub fn get_bool_scope(&self) -> Option<Scope> {
        self.get_scalar_scope(|name| {
            name == "bool" || name == type_name::<Option<bool>>() || is_standard(name)
        })
    }

    /// A `with` module, such as serde_bytes, has a private wrapper type.
    pub fn get_bytes_scope(&self) -> Option<Scope> {
        self.get_scalar_scope(|name| {
            is_standard(name)
                || ["Byte", "__SerializeWith"]
                    .iter()
                    .any(|start| get_identifier(name).starts_with(start))
        })
    }

    /// An integer of another type is often a variant of an untagged enum that also has a bool.
    #[inline(always)]
    pub fn get_integer_scope(&self) -> Option<Scope> {
        match self.context {
            Context::Plain | Context::Disabled | Context::Dynamic => None,
            Context::Opaque if self.type_name.is_empty() || is_standard(self.type_name) => None,
            _ => Some(Scope::Ambiguous),
        }
    }

    pub fn get_big_integer_scope(&self) -> Option<Scope> {
        self.get_integer_scope().or_else(|| self.get_scalar_scope(is_standard))
    }

    /// Whether a reader may be unable to determine from `V` where a key ends and its value begins.
    /// `newtype_content` is the name of the type inside `V`, if `V` is a newtype struct.
    pub fn is_key_ambiguous<V: ?Sized>(&self, newtype_content: Option<&str>) -> bool {
        match self.context {
            Context::Plain => !is_standard(newtype_content.unwrap_or(type_name::<V>())),
            context => context != Context::Disabled,
        }
    }

    /// Whether the map whose entries have the type `V` may be read by a `Value` that follows another
    /// variant.
    #[inline]
    pub fn is_catch_all<V: ?Sized>(&self) -> bool {
        self.context == Context::Opaque && is_dynamic(type_name::<V>())
    }

    /// Enters a sequence or map that was begun by a direct call.
    #[inline]
    pub fn enter_opaque(&mut self) {
        self.enter_named(self.type_name);
    }

    #[inline]
    fn enter_named(&mut self, name: &str) {
        self.context = match (self.context, is_dynamic(name)) {
            (Context::Plain | Context::Dynamic, true) => Context::Dynamic,
            (Context::Plain | Context::Dynamic | Context::Opaque, false) => Context::Opaque,
            (Context::Opaque, true) => Context::Exact,
            (context, _) => context,
        };
    }

    /// Enters the collection `I`.
    #[inline(always)]
    pub fn enter_collection<I>(&mut self) {
        let collection = type_name::<I>();
        let is_own_type = collection.strip_prefix('&') == Some(self.type_name);
        if !is_own_type || collection.ends_with("Value>") || !collection.ends_with('>') {
            self.enter_collection_slow(collection);
        }
    }

    #[inline(never)]
    fn enter_collection_slow(&mut self, collection: &str) {
        let is_own_type = self.type_name == UNKNOWN
            || (!self.type_name.ends_with("::Value")
                && remove_wrappers(self.type_name) == remove_wrappers(collection));
        if !is_own_type {
            self.enter_opaque();
        } else if is_dynamic(collection) {
            self.enter_named(collection);
        }
    }

    #[inline(always)]
    pub fn enter_tuple(&mut self) {
        #[inline(never)]
        fn is_tuple(name: &str) -> bool {
            name == UNKNOWN || is_standard(name) || remove_wrappers(name).starts_with(['[', '('])
        }
        if !(matches!(self.type_name.as_bytes(), [b'[' | b'(', ..]) || is_tuple(self.type_name)) {
            self.enter_opaque();
        }
    }

    /// Enters the struct `name`, which is a newtype variant's content if `T` has another name.
    /// Returns whether it may be a variant of an untagged enum that also has a list.
    #[inline(always)]
    pub fn enter_struct(&mut self, name: &str) -> bool {
        !(self.context == Context::Plain && self.type_name.ends_with(name))
            && self.enter_struct_slow(name)
    }

    #[inline(never)]
    fn enter_struct_slow(&mut self, name: &str) -> bool {
        if !matches!(self.context, Context::Plain | Context::Opaque) {
            return false;
        }
        let identifier = get_identifier(self.type_name);
        if identifier == name || self.context == Context::Opaque {
            return identifier != name;
        }
        // A container's `rename` usually differs from its identifier by case or punctuation.
        if self.type_name != UNKNOWN
            && !identifier.starts_with("__SerializeWith")
            && !identifier.eq_ignore_ascii_case(name)
            && name.starts_with(char::is_uppercase)
            && name.chars().all(char::is_alphanumeric)
        {
            self.context = Context::Opaque;
        }
        false
    }

    /// Called for each field of a struct.
    #[inline(always)]
    pub fn detect_tag<T: ?Sized>(&mut self) {
        if type_name::<T>() == "str" && self.context == Context::Plain {
            self.context = Context::Opaque;
        }
    }

    /// Whether the order of the map `I` is part of its value. Standard maps determine their own.
    #[inline]
    pub fn is_ordered<I>(&self) -> bool {
        self.context != Context::Disabled
            && !has_standard_path(type_name::<I>().trim_start_matches('&'))
    }
}

#[inline]
fn has_standard_path(name: &str) -> bool {
    name.starts_with("alloc::") || name.starts_with("core::") || name.starts_with("std::")
}

/// Whether the type and all of its arguments are primitive or from the standard library.
#[inline(never)]
fn is_standard(name: &str) -> bool {
    let mut paths = name.split(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | ':')));
    name != UNKNOWN && paths.all(|path| !path.contains(':') || has_standard_path(path))
}

/// Whether the type is a `Value`, the `Map` of one, or a transcoder, which has no type either.
#[inline(always)]
fn is_dynamic(name: &str) -> bool {
    #[inline(never)]
    fn is_dynamic_slow(name: &str) -> bool {
        let name = remove_wrappers(name);
        name.ends_with("::Value")
            || name.starts_with("serde_transcode::")
            || name.ends_with("::Map")
            || (name.ends_with("::Value>") && get_identifier(name) == "Map")
    }
    name.ends_with("::Value")
        || name.ends_with("::Map")
        || (name.ends_with('>') && is_dynamic_slow(name))
}

/// The last segment of the type's path, behind any wrappers.
#[inline]
fn get_identifier(name: &str) -> &str {
    let path = split_arguments(remove_wrappers(name)).0;
    &path[path.bytes().rposition(|byte| byte == b':').map_or(0, |colon| colon + 1)..]
}

/// The type's path, and the text between its angle brackets.
#[inline(always)]
fn split_arguments(name: &str) -> (&str, &str) {
    let (path, arguments) = name.split_at(scan::find(name.as_bytes(), 0, |lanes| lanes.is(b'<')));
    (path, arguments.get(1..arguments.len().saturating_sub(1)).unwrap_or_default())
}

/// The type that a reference, `Option` or smart pointer serializes as.
#[inline]
fn remove_wrappers(mut name: &str) -> &str {
    const WRAPPERS: [&str; 9] = [
        "::Option",
        "::Box",
        "::Rc",
        "::Arc",
        "::Cow",
        "::Cell",
        "::RefCell",
        "::Mutex",
        "::RwLock",
    ];
    loop {
        name = match name.as_bytes() {
            [b'&', b'm', b'u', b't', b' ', ..] => &name["&mut ".len()..],
            [b'&', ..] => &name[1..],
            [b'\'', b'_', b',', b' ', ..] => &name["'_, ".len()..],
            [.., b'>'] if has_standard_path(name) => match split_arguments(name) {
                (path, argument) if WRAPPERS.iter().any(|wrapper| path.ends_with(wrapper)) => {
                    argument
                }
                _ => return name,
            },
            _ => return name,
        };
    }
}
