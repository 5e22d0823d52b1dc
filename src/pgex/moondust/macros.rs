//! One declaration of each field, which generates a record's struct, default, serde code and schema.

/// Declares records. A field is `name: Type = default => MARKER(rule) [role] as Encoding;`, where
/// the default, the rule, the [role](super::schema::Role) and the
/// [encoding](super::encoding::Encoding) are optional.
///
/// A marker is written when its field differs from the default, and otherwise by its rule:
///
/// - `always`;
/// - `Required`, `Leading`, `Recommended`: always, with that [presence](super::schema::Presence);
/// - `if |record| …`: when the condition is true;
/// - `Legacy`: never. It is read only if no other marker of the field precedes it.
///
/// A complete file is `struct Name: Kind`, and its markers are section names. A file with a `HEAD`
/// names that field, as in `struct Name: Kind(header)`.
macro_rules! records {
    ($($(#[$doc:meta])* struct $name:ident $(: $kind:ident $(($head:ident))?)? {$(
        $(#[$field_doc:meta])*
        $field:ident: $type:ty $(= $default:expr)? =>
            $($marker:ident $(($($rule:tt)*))? $([$role:expr])? $(as $encoding:ty)?),+;
    )*})*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $(
                $(#[$field_doc])*
                #[doc = concat!("(`", stringify!($($marker),+), "`)")]
                pub $field: $type,
            )*
            /// The file's other markers or sections.
            pub unknown: super::Unknown,
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self {
                    $($field: records!(@or $($default)?, Default::default()),)*
                    unknown: Default::default(),
                }
            }
        }

        const _: () = {
            use serde::de::MapAccess;

            use super::encoding::{self, Encoded, Encoding, Standard};
            use super::record::{self, EntrySink, Record};
            use super::schema::{Field, Presence, Role};
            use super::{Kind, Schema, Shape};

            #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "as in the file")]
            // A word, so that a key is returned in registers.
            #[repr(usize)]
            pub enum Marker { $($($marker,)+)* }

            impl Record for $name {
                type Marker = Marker;
                const NAME: &str = stringify!($name);
                const KIND: Option<Kind> = records!(@or $(Some(Kind::$kind))?, None);
                const MARKERS: &[&str] = &[$($(stringify!($marker),)+)*];
                const SHAPES: &[(&str, Shape)] = &[$($(
                    (stringify!($marker), Self::FIELDS[Marker::$marker as usize].schema.shape),
                )+)*];
                const FIELDS: &[Field] = &[$($(Field {
                    marker: stringify!($marker),
                    packed: super::validate::pack_marker(stringify!($marker)),
                    presence: records!(@presence $($($rule)*)?),
                    schema: Schema {
                        role: records!(@or $($role)?, Role::None),
                        field_name: stringify!($field),
                        create_default: || {
                            <records!(@encoding $($encoding)?) as Encoding<$type>>::to_scalar(&Self::default().$field)
                        },
                        ..<records!(@encoding $($encoding)?) as Encoding<$type>>::SCHEMA
                    },
                },)+)*];

                #[inline(always)]
                fn parse_marker(name: &[u8]) -> Option<Marker> {
                    mod names {
                        $($(pub const $marker: &[u8] = stringify!($marker).as_bytes();)+)*
                    }
                    match name {
                        $($(names::$marker => Some(Marker::$marker),)+)*
                        _ => None,
                    }
                }

                #[inline(always)]
                fn get_unknown(&self) -> &super::Unknown {
                    &self.unknown
                }

                fn get_unknown_mut(&mut self) -> &mut super::Unknown {
                    &mut self.unknown
                }

                fn list_names(&self) -> Vec<&str> {
                    let (default, mut names) = (Self::default(), Vec::new());
                    $(if self.$field != default.$field {
                        names.extend([$(stringify!($marker)),+]);
                    })*
                    names.extend(self.unknown.iter().map(|(name, _)| name));
                    names
                }

                $($(
                    fn list_head_names(&self) -> Vec<&str> {
                        self.$head.list_names()
                    }

                    fn has_unknown_names(&self) -> bool {
                        !(self.unknown.is_empty() && self.$head.unknown.is_empty())
                    }
                )?)?

                #[inline]
                #[allow(unused_assignments, unused_variables, reason = "few rules use the flags")]
                fn read_fields<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
                    // For each field: whether the record contains it.
                    $(let mut $field = false;)*
                    let mut seen = record::SeenMarkers::default();
                    while let Some(marker) = record::read_marker::<Self, A>(map, &mut self.unknown)? {
                        match marker {$($(
                            Marker::$marker => {
                                seen.insert(Marker::$marker as u32, stringify!($marker))?;
                                let read = encoding::read_value::<records!(@encoding $($encoding)?), $type, A>;
                                records!(@read ($($($rule)*)?) $field, |slot| read(map, slot), &mut self.$field);
                            }
                        )+)*}
                    }
                    $($(
                        if const { matches!(records!(@presence $($($rule)*)?), Presence::Required | Presence::Leading) }
                            && !$field
                        {
                            return Err(serde::de::Error::missing_field(stringify!($marker)));
                        }
                    )+)*
                    Ok(())
                }

                #[inline(always)]
                fn select_markers(&self) -> u64 {
                    let mut markers = 0;
                    $(
                        let default: $type = records!(@or $($default)?, Default::default());
                        let differs = self.$field != default;
                        $(
                            if records!(@is_written ($($($rule)*)?) self, differs) {
                                markers |= 1 << Marker::$marker as u32;
                            }
                        )+
                    )*
                    markers
                }

                #[inline]
                fn write_fields<E: EntrySink>(&self, markers: u64, sink: &mut E) -> Result<(), E::Error> {
                    $($(
                        // Most records end long before their last field.
                        if markers >> Marker::$marker as u32 == 0 {
                            return Ok(());
                        } else if markers >> Marker::$marker as u32 & 1 == 1 {
                            let write = encoding::write_value::<records!(@encoding $($encoding)?), $type, E>;
                            write(sink, stringify!($marker), &self.$field)?;
                        }
                    )+)*
                    Ok(())
                }
            }

            impl serde::Serialize for $name {
                #[inline]
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let fields = Encoded::<Standard, Self>::new(self);
                    serializer.serialize_newtype_struct(crate::name::UNANNOTATED, &fields)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let mut record = Self::default();
                    record::deserialize_into(&mut record, deserializer).map(|()| record)
                }
            }
        };
    )*};

    (@or , $fallback:expr) => { $fallback };
    (@or $specified:expr, $fallback:expr) => { $specified };
    (@encoding) => { Standard };
    (@encoding $encoding:ty) => { $encoding };

    (@presence $(always)?) => { Presence::Optional };
    (@presence if $($condition:tt)*) => { Presence::Optional };
    (@presence $presence:ident) => { Presence::$presence };

    (@read (Legacy) $is_present:ident, $read:expr, $slot:expr) => {
        if $is_present { ($read)(&mut Default::default())? } else { ($read)($slot)? }
    };
    (@read $rule:tt $is_present:ident, $read:expr, $slot:expr) => { $is_present |= ($read)($slot)? };

    (@is_written () $record:expr, $differs:expr) => { record::is_unlikely($differs) };
    (@is_written (Legacy) $record:expr, $differs:expr) => { false };
    (@is_written (if |$name:ident| $condition:expr) $record:expr, $differs:expr) => {{
        let $name = $record;
        record::is_unlikely($differs || $condition)
    }};
    (@is_written ($always:ident) $record:expr, $differs:expr) => {{ _ = $differs; true }};
}

pub(super) use records;
