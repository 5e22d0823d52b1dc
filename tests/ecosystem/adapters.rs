//! Crates that wrap or drive a bare `Deserializer` or `Serializer`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;

use crate::{A, Point, for_each_module, types};

/// JSON with no ambiguous value: no bool, and no list of one object.
const JSON: &str = r#"{"name":"a: b","sizes":[1,-2,2.5],"one":["007"],"none":null,"empty":[[],{},""],
    "at":{"x":1,"deep":{"0":"key"}},"rows":[{"a":1},{"b":[[1.0,2.0],[3]]}],"odd key\n":1e+300}"#;

for_each_module! {
    #[test]
    fn reports_same_path_as_serde_path_to_error() {
        let bytes = format::to_vec(&json!({ "a": [{ "x": 1, "y": 2 }, { "x": "left" }] })).unwrap();
        let deserializer = &mut format::Deserializer::from_slice(&bytes);
        let error = serde_path_to_error::deserialize::<_, A<Vec<Point>>>(deserializer).unwrap_err();
        assert_eq!((&*error.path().to_string(), error.inner().path()), ("a[1].x", "a[1].x"));

        let unwritable = A { a: [BTreeMap::from([((1, 2), 3)])] };
        let serializer = &mut format::Serializer::new(Vec::new());
        let error = serde_path_to_error::serialize(&unwritable, serializer).unwrap_err();
        assert!(error.path().to_string().starts_with("a[0]"), "{error}");
    }

    #[test]
    fn reports_unknown_keys_to_serde_ignored() {
        let points = json!([{ "x": 1, "z": 0, "y": 2 }, { "x": 3, "y": 4, "zz": { "deep": 1 } }]);
        let bytes = format::to_vec(&json!({ "a": points, "b": null })).unwrap();
        let mut ignored = Vec::new();
        let deserializer = &mut format::Deserializer::from_slice(&bytes);
        let read: A<Vec<Point>> =
            serde_ignored::deserialize(deserializer, |path| ignored.push(path.to_string())).unwrap();
        assert_eq!(read.a, [Point { x: 1, y: 2 }, Point { x: 3, y: 4 }]);
        assert_eq!(ignored, ["a.0.z", "a.1.zz", "b"]);
    }

    #[test]
    fn round_trips_transcoded_json() {
        for json in [JSON, "7", r#""text""#, "null", "[]", "{}", "[1,[2,3],{\"a\":4}]"] {
            let mut serializer = format::Serializer::new(Vec::new());
            let deserializer = &mut serde_json::Deserializer::from_str(json);
            serde_transcode::transcode(deserializer, &mut serializer).unwrap();
            let bytes = serializer.into_inner();

            let mut back = serde_json::Serializer::new(Vec::new());
            let mut deserializer = format::Deserializer::from_slice(&bytes);
            serde_transcode::transcode(&mut deserializer, &mut back).unwrap();
            deserializer.end().unwrap();
            let [back, json] = [&back.into_inner(), json.as_bytes()]
                .map(|json| serde_json::from_slice::<serde_json::Value>(json).unwrap());
            assert_eq!(back, json);
        }
    }

    #[test]
    fn exports_serde_json_names() {
        let value: format::Value = format::json!({ "x": 1, "y": 2 });
        let mut serializer = format::ser::Serializer::pretty(Vec::new());
        serde::Serialize::serialize(&value, &mut serializer).unwrap();
        let bytes = serializer.into_inner();
        assert_eq!(bytes, format::ser::to_vec_pretty::<format::Value>(&value).unwrap());

        let mut deserializer = format::de::Deserializer::from_reader(&bytes[..]);
        deserializer.disable_recursion_limit();
        let map = format::map::Map::<String, format::value::Value>::deserialize(&mut deserializer);
        let end: format::error::Result<()> = deserializer.end();
        assert_eq!((map.unwrap(), end.ok()), (value.as_object().unwrap().clone(), Some(())));

        let stream = format::StreamDeserializer::<Point>::new(&bytes);
        assert_eq!(stream.map(Result::unwrap).collect::<Vec<_>>(), [Point { x: 1, y: 2 }]);
        let built = serde::Serialize::serialize(&2, format::value::Serializer).unwrap();
        assert_eq!(built.as_number(), Some(&format::Number::from(2)));
    }
}

/// An adapter prevents the retry, which an unannotated `1` needs to deserialize as a bool.
#[test]
fn reads_or_rejects_flattened_bool_through_adapter() {
    types! {
        struct Flat<T> { #[serde(flatten)] inner: Option<A<T>> }
        struct Bit(#[serde(with = "serde_with::As::<serde_with::BoolFromInt>")] bool);
    }
    fn create_flattened<T>(a: T) -> Flat<T> {
        Flat { inner: Some(A { a }) }
    }
    use serde_path_to_error::deserialize;
    use triform::{lax, pgex};

    let read: Flat<bool> = deserialize(&mut lax::Deserializer::new("a true")).unwrap();
    assert_eq!(read, create_flattened(true));
    assert!(deserialize::<_, Flat<bool>>(&mut pgex::Deserializer::new("a:1;")).is_err());
    let read: Flat<Bit> = deserialize(&mut pgex::Deserializer::new("a:1;")).unwrap();
    assert_eq!(read, create_flattened(Bit(true)));
}
