//! A container as a [`Value`] that converts back byte for byte.

use super::{Chunk, Container, END_MARKER};
use crate::text::hex;
use crate::veado::{Options, Properties, Property, read};
use crate::{Error, Map, Result, Value};

const KEYS: [&str; 8] =
    ["id", "type", "dictionary", "before", "after", "encoded", "payload", "trailer"];

impl<'a> Container<'a> {
    /// Returns an array with one object for each chunk, which has only values that JSON can
    /// represent. [`from_value`](Self::from_value) converts it back byte for byte.
    ///
    /// ```
    /// use triform::{value, veado::Container};
    ///
    /// let mut scene = Container::new();
    /// scene.push(7, "LOBJ", b"\x01\x04name\x03hat\0")?;
    /// scene.push(8, "THMB", b"\xff\x00")?;
    ///
    /// let chunks = scene.to_value()?;
    /// assert_eq!(chunks[0]["dictionary"], value!({ "name": "hat" }));
    /// assert_eq!(chunks[1]["payload"], "ff00");
    /// assert_eq!(Container::from_value(&chunks)?.to_bytes(), scene.to_bytes());
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn to_value(&self) -> Result<Value> {
        let mut objects = self.chunks().map(convert_chunk).collect::<Result<Vec<_>>>()?;
        if *self.trailer != *END_MARKER {
            // Without a chunk, the trailer needs an object of its own.
            let mut last = objects.pop().unwrap_or_default();
            last.insert("trailer".into(), encode_hex(&self.trailer));
            objects.push(last);
        }
        Ok(objects.into_iter().map(Value::from).collect())
    }

    /// Builds a container from the array of [`to_value`](Self::to_value), which may be edited.
    pub fn from_value(value: &'a Value) -> Result<Self> {
        Options::new().container_from_value(value)
    }

    /// Whether `value` is an array of chunks, as opposed to the content of a dictionary.
    pub fn is_container_value(value: &Value) -> bool {
        value[0].as_object().is_some_and(|object| {
            KEYS[..3].iter().all(|&key| object.contains_key(key)) || is_trailer_only(object)
        })
    }

    fn push_object(&mut self, value: &'a Value) -> Result<()> {
        let object = value.as_object().ok_or_else(|| Error::data("expected a chunk's object"))?;
        if let Some(key) = object.keys().find(|key| !KEYS.contains(&key.as_str())) {
            let message = format!("unknown key, expected one of {}", KEYS.join(", "));
            return Err(create_key_error(key, message));
        } else if object.contains_key("trailer") {
            self.set_trailer(decode_hex(value, "trailer")?)?;
        }
        if is_trailer_only(object) {
            return Ok(());
        }
        let id = value["id"].as_u64().and_then(|id| u32::try_from(id).ok());
        let id = id.ok_or_else(|| create_key_error("id", "expected a 32-bit unsigned integer"))?;
        let kind = value["type"].as_str();
        let kind = kind.ok_or_else(|| create_key_error("type", "expected a string"))?;
        if value["dictionary"].is_null() {
            return self.push(id, kind, decode_hex(value, "payload")?);
        } else if object.contains_key("payload") {
            return Err(create_key_error("payload", "a chunk has a payload or a dictionary"));
        }
        let (before, after) = (decode_hex(value, "before")?, decode_hex(value, "after")?);
        let dictionary = encode_dictionary(value, &self.options)?;
        self.push(id, kind, [&before[..], &dictionary, &after].concat())?;
        if self.get_existing(id)?.find_dictionary()?.0.start != before.len() {
            let message = format_args!("expected the fields that precede a `{kind}` dictionary");
            return Err(create_key_error("before", message));
        }
        Ok(())
    }

    fn set_trailer(&mut self, trailer: Vec<u8>) -> Result<()> {
        if !matches!(Chunk::parse(&trailer, 0, &self.options), Ok(None)) {
            return Err(create_key_error("trailer", "expected an end marker, or no bytes"));
        }
        self.resize(self.trailer.len(), trailer.len())?;
        self.trailer = trailer.into();
        Ok(())
    }
}

impl Options {
    /// [`Container::from_value`] with these options.
    pub fn container_from_value<'a>(&self, value: &'a Value) -> Result<Container<'a>> {
        let objects = value.as_array().ok_or_else(|| Error::data("expected an array of chunks"))?;
        let mut container = Container { options: self.clone(), ..Container::new() };
        for (index, object) in objects.iter().enumerate() {
            container.push_object(object).map_err(|error| {
                let mut error = error.without_position();
                error.prepend_index(index);
                error
            })?;
        }
        Ok(container)
    }
}

fn is_trailer_only(object: &Map) -> bool {
    object.keys().eq(["trailer"])
}

fn convert_chunk(chunk: &Chunk) -> Result<Map> {
    let properties = chunk.has_properties().then(|| chunk.properties()).transpose()?;
    // A valid dictionary has no `Value` if it has both the keys `a` and `a/b`, for example.
    let dictionary = properties.and_then(|all| select_representable(&all).read::<Value>().ok());
    let mut entries = vec![("id", chunk.id().into()), ("type", chunk.kind().into())];
    match dictionary.filter(|dictionary| !dictionary.is_null()) {
        None => {
            entries.extend([("dictionary", Value::Null), ("payload", encode_hex(chunk.payload()))]);
        }
        Some(dictionary) => {
            let [before, encoded, after] = chunk.split_payload()?;
            let is_canonical = Options::new().to_vec(&dictionary).is_ok_and(|new| new == encoded);
            entries.push(("dictionary", dictionary));
            entries.extend([("before", encode_hex(before)), ("after", encode_hex(after))]);
            entries.extend((!is_canonical).then(|| ("encoded", encode_hex(encoded))));
        }
    }
    Ok(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

/// Encodes the `dictionary` of a chunk's `object`. If the object has the original bytes in `encoded`,
/// only the keys that differ from them change.
fn encode_dictionary(object: &Value, options: &Options) -> Result<Vec<u8>> {
    let add_path = |mut error: Error| {
        error.prepend_key("dictionary");
        error
    };
    let dictionary = &object["dictionary"];
    if object["encoded"].is_null() {
        return options.to_vec(dictionary).map_err(add_path);
    }
    let original = options.parse_properties(&decode_hex(object, "encoded")?);
    let mut merged = original.map_err(|error| create_key_error("encoded", error))?;
    let old = select_representable(&merged);
    let mut new = old.clone();
    new.update(dictionary).map_err(add_path)?;
    merged.retain(|key, _| old.get(key).is_none() || new.get(key).is_some());
    merged.extend(new.iter().map(|(key, property)| (key, property.clone())));
    Ok(merged.to_bytes())
}

/// Omits what JSON cannot represent: values of undocumented types, NaN and the infinities.
fn select_representable(properties: &Properties) -> Properties {
    let is_representable = |property: &Property| match property.to_floats() {
        Some(floats) => floats.iter().all(|float| float.is_finite()),
        None => matches!(property.tag(), read::TEXT | read::POSITIVE | read::NEGATIVE),
    };
    let mut selected = properties.clone();
    selected.retain(|_, property| is_representable(property));
    selected
}

fn encode_hex(bytes: &[u8]) -> Value {
    let mut digits = Vec::with_capacity(2 * bytes.len());
    hex::write(&mut digits, bytes);
    String::from_utf8_lossy(&digits).into_owned().into()
}

fn decode_hex(object: &Value, key: &'static str) -> Result<Vec<u8>> {
    if object[key].is_null() {
        return Err(Error::data(format_args!(
            "missing key `{key}`, so the chunk's bytes are incomplete; convert the container again"
        )));
    }
    let bytes = object[key].as_str().and_then(|digits| hex::parse(digits.as_bytes()));
    bytes.ok_or_else(|| create_key_error(key, "expected a string of hexadecimal digit pairs"))
}

fn create_key_error(key: &str, message: impl std::fmt::Display) -> Error {
    let mut error = Error::data(message);
    error.prepend_key(key);
    error
}
