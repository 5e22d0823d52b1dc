//! `Options` and the constructors of `Deserializer`, whose logic is the same in every format.
//!
//! They are macros because each format has its own `Options` type, with further methods and its own
//! page of documentation. The free functions are plain code, in each format's `functions.rs`.

/// Defines `Options` in a format's module, which supplies `sink::Writer`, `IS_SPECIAL_FIELD`,
/// `Options::open_cursor`, and `OwnOptions` for the options that only this format has.
macro_rules! define_options {
    ($format:literal) => {
        impl<'de> Deserializer<'de> {
            /// Reads from text or bytes, with the default options.
            pub fn new<I: AsRef<[u8]> + ?Sized>(input: &'de I) -> Self {
                Options::new().deserializer(input)
            }

            /// Reads from bytes, with the default options.
            pub fn from_slice(bytes: &'de [u8]) -> Self {
                Self::new(bytes)
            }
        }

        impl<'de, T: serde::Deserialize<'de>> StreamDeserializer<'de, T> {
            /// Reads from text or bytes, with the default options.
            pub fn new<I: AsRef<[u8]> + ?Sized>(input: &'de I) -> Self {
                Deserializer::new(input).into_iter()
            }
        }

        /// A builder of limits and settings, with a method for each of the module's functions.
        ///
        /// ```
        #[doc = concat!("let options = triform::", $format, "::Options::new().max_depth(1);")]
        /// assert!(options.to_vec(&[1, 2]).is_ok());
        /// assert!(options.to_vec(&[[1, 2]]).is_err());
        /// ```
        #[derive(Clone, Debug, Default)]
        pub struct Options {
            settings: $crate::settings::Settings,
            #[allow(dead_code, reason = "not every format has options of its own")]
            own: OwnOptions,
        }

        impl Options {
            /// The defaults, which the plain functions use.
            pub fn new() -> Self {
                Self::default()
            }

            /// The maximum nesting depth of lists and maps. The default is 128.
            #[must_use]
            pub fn max_depth(mut self, levels: usize) -> Self {
                self.settings.max_depth = levels;
                self
            }

            /// The maximum size of a document that is read or written. The default is 1 GiB.
            #[must_use]
            pub fn max_bytes(mut self, bytes: usize) -> Self {
                self.settings.max_bytes = bytes;
                self
            }

            /// Writes only what the original programs write: `None` and empty fields are omitted,
            /// nothing is annotated, and any other data type that the format lacks is an error.
            #[must_use]
            pub fn native_only(mut self, native_only: bool) -> Self {
                self.settings.native_only = native_only;
                self
            }

            /// Annotates every ambiguous value, also those of plain structs, so that any type reads
            /// what it would read from JSON. `native_only` overrides it.
            #[must_use]
            pub fn self_describing(mut self, self_describing: bool) -> Self {
                use $crate::settings::Annotations;
                self.settings.annotations =
                    if self_describing { Annotations::Always } else { Annotations::WhereNeeded };
                self
            }

            /// [`from_slice`] with these options.
            pub fn from_slice<'de, T: serde::Deserialize<'de>>(
                &self,
                bytes: &'de [u8],
            ) -> Result<T> {
                $crate::de::Decoder::new(self.open_cursor(bytes.into())?, self.settings)
                    .read_input()
            }

            /// [`from_reader`] with these options.
            pub fn from_reader<R: std::io::Read, T: serde::de::DeserializeOwned>(
                &self,
                mut reader: R,
            ) -> Result<T> {
                self.from_slice(&self.settings.read_to_end(&mut reader)?)
            }

            /// [`from_value`] with these options.
            pub fn from_value<T: serde::de::DeserializeOwned>(&self, value: Value) -> Result<T> {
                let options = Self {
                    own: OwnOptions::default(),
                    ..self.clone().native_only(false).self_describing(false)
                };
                value.read_leniently(self.settings, IS_SPECIAL_FIELD, || {
                    options.from_slice(&options.to_vec(&value)?)
                })
            }

            /// [`to_vec`] with these options.
            pub fn to_vec<T: serde::Serialize + ?Sized>(&self, value: &T) -> Result<Vec<u8>> {
                $crate::ser::to_vec::<sink::Writer, T>(value, self.settings)
            }

            /// [`to_writer`] with these options.
            pub fn to_writer<W: std::io::Write, T: serde::Serialize + ?Sized>(
                &self,
                mut writer: W,
                value: &T,
            ) -> Result<()> {
                Ok(writer.write_all(&self.to_vec(value)?)?)
            }

            /// [`to_value`] with these options.
            pub fn to_value<T: serde::Serialize>(&self, value: T) -> Result<Value> {
                $crate::value::Builder::build(&value, self.settings)
            }

            /// A [`Deserializer`] of text or bytes, with these options.
            pub fn deserializer<'de, I: AsRef<[u8]> + ?Sized>(
                &self,
                input: &'de I,
            ) -> Deserializer<'de> {
                Deserializer::open(self.open_cursor(input.as_ref().into()), (), self.settings)
            }

            /// A [`Serializer`] with these options.
            pub fn serializer<W: std::io::Write>(&self, writer: W) -> Serializer<W> {
                Serializer::with_settings(writer, self.settings)
            }
        }
    };
}

/// Adds the methods of a text format, which supplies `Options::open_text` in place of `open_cursor`.
macro_rules! define_text_options {
    ($($cursor:ident)::+) => {
        impl<'de> Deserializer<'de> {
            /// Reads from text, with the default options.
            pub fn from_str(text: &'de str) -> Self {
                let options = Options::new();
                Self::open(options.open_text(text.into()), (), options.settings)
            }

            /// Reads `reader` to its end, with the default options.
            pub fn from_reader<R: std::io::Read>(mut reader: R) -> Self {
                let options = Options::new();
                let bytes = options.settings.read_to_end(&mut reader);
                Self::open(bytes.and_then(|bytes| options.open_cursor(bytes.into())), (), options.settings)
            }
        }

        impl Options {
            #[inline(always)]
            fn open_cursor<'de>(&self, bytes: std::borrow::Cow<'de, [u8]>) -> Result<$($cursor)::+<'de>> {
                self.settings.check_size(bytes.len())?;
                self.open_text($crate::text::input::decode_utf8(bytes)?)
            }

            /// [`from_str`] with these options.
            pub fn from_str<'de, T: serde::Deserialize<'de>>(&self, text: &'de str) -> Result<T> {
                $crate::de::Decoder::new(
                    self.open_text(text.into())?,
                    self.settings,
                )
                .read_input()
            }

            /// [`to_string`] with these options.
            pub fn to_string<T: serde::Serialize + ?Sized>(&self, value: &T) -> Result<String> {
                String::from_utf8(self.to_vec(value)?).map_err(Error::data)
            }
        }
    };
}

pub(crate) use {define_options, define_text_options};
