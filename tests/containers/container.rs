use proptest::prelude::*;
use serde::Deserialize;
use triform::veado::{Container, Options, Properties, Property};
use triform::{Value, value};

use crate::{encode_long_keys, prefix_length, support};

const END: &[u8] = &[0; 12];
/// `name` = "hat".
const HAT: &[u8] = b"\x01\x04name\x03hat\0";

/// Each type with a dictionary, and fields for before and after it.
const LAYOUTS: [(&str, &[u8], &[u8]); 10] = [
    ("LSCN", b"", b"\x01\x02\0\0\0\x01\x03\0\0\0"),
    ("LOBJ", b"", b""),
    ("LSTG", b"", b"\x01\x04\0\0\0"),
    ("LSTA", b"", b""),
    ("DART", b"\x06\0\0\0", b""),
    ("DAFD", b"\x02\x07\0\0\0\0\0\0\0\x04body\x08\0\0\0\x09\0\0\0\0", b""),
    ("DAOB", b"", b"\x03\x08\0\0\0\xff\xff\xff\xff\0\0\0\0\0\0"),
    ("DALY", b"", b"\0\x01 of an unknown layout"),
    ("NODE", b"\x03mix\0\x02{}\x02\x01a\0\x05\0\0\0\x01b\x01\x03mic", b""),
    ("NODX", b"\x04note", b""),
];

fn encode_chunk(id: u32, kind: &str, payload: &[u8]) -> Vec<u8> {
    [&id.to_le_bytes(), kind.as_bytes(), &(payload.len() as u32).to_le_bytes(), payload].concat()
}

fn encode_file(parts: &[&[u8]]) -> Vec<u8> {
    [b"VEADOTUBE", &parts.concat()[..]].concat()
}

/// A file in which chunk 2 has this payload, from offset 37.
fn embed_chunk(kind: &str, payload: &[u8]) -> Vec<u8> {
    encode_file(&[
        &encode_chunk(9, "ABMP", b"RAW."),
        &encode_chunk(2, kind, payload),
        &encode_chunk(5, "LOBJ", HAT),
        END,
    ])
}

fn list_chunks<'a>(container: &Container<'a>) -> Vec<(u32, &'a str, usize)> {
    container.chunks().map(|chunk| (chunk.id(), chunk.kind(), chunk.payload().len())).collect()
}

/// Converts a file to JSON text, and parses that.
fn convert_to_json(file: &[u8]) -> Value {
    Container::parse(file).unwrap().to_value().unwrap().to_string().parse().unwrap()
}

fn encode_json(json: &Value) -> triform::Result<Vec<u8>> {
    Container::from_value(json).map(|container| container.to_bytes())
}

#[derive(Deserialize, Debug)]
struct Named<'a> {
    name: &'a str,
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn lists_and_round_trips_real_avatar() {
    let directory = support::get_corpus_path("veado");
    let expected = std::fs::read(directory.join("expected.json")).unwrap();
    let expected: std::collections::BTreeMap<&str, Vec<(u32, &str, usize)>> =
        serde_json::from_slice(&expected).unwrap();
    assert!(!expected.is_empty());
    for (name, chunks) in expected {
        let bytes = std::fs::read(directory.join(name)).unwrap();
        let avatar = Container::parse(&bytes).unwrap();
        assert_eq!(list_chunks(&avatar), chunks);
        assert_eq!(avatar.to_bytes(), bytes);
        assert_eq!(encode_json(&convert_to_json(&bytes)).unwrap(), bytes);
        for chunk in avatar.chunks() {
            assert!(!chunk.has_properties());
            assert!(bytes.as_ptr_range().contains(&chunk.payload().as_ptr()), "it was copied");
        }
    }
}

#[test]
fn reads_and_replaces_dictionary_in_each_layout() {
    for (kind, before, after) in LAYOUTS {
        let bytes = embed_chunk(kind, &[before, HAT, after].concat());
        let mut container = Container::parse(&bytes).unwrap();
        let chunk = container.chunk(2).unwrap();
        assert!(chunk.has_properties());
        assert_eq!(chunk.read::<Named>().unwrap().name, "hat", "{kind}");

        let mut properties = chunk.properties().unwrap();
        container.set_properties(2, &properties).unwrap();
        assert_eq!(container.to_bytes(), bytes);

        let long = "crown".repeat(60);
        properties.insert("name", &*long);
        container.set_properties(2, &properties).unwrap();
        let payload =
            [before, b"\x01\x04name", &prefix_length(long.as_bytes()), b"\0", after].concat();
        assert_eq!(container.to_bytes(), embed_chunk(kind, &payload), "{kind}");
    }
}

#[test]
fn ends_file_only_at_zero_id_or_type() {
    let chunks = [encode_chunk(3, "MEPL", b""), encode_chunk(1, "what", b"?")].concat();
    for end in [
        b"",
        END,
        &[END, b"more"].concat(),
        &encode_chunk(0, "LOBJ", HAT),
        &encode_chunk(4, "\0\0\0\0", HAT),
    ] {
        let bytes = encode_file(&[&chunks, end]);
        let container = Container::parse(&bytes).unwrap();
        assert_eq!(list_chunks(&container), [(3, "MEPL", 0), (1, "what", 1)]);
        assert_eq!(container.to_bytes(), bytes);
    }
}

#[test]
fn rejects_truncation_inside_chunk() {
    let bytes = embed_chunk("LSTA", HAT);
    let valid = (0..bytes.len()).filter(|&len| match Container::parse(&bytes[..len]) {
        Ok(_) => true,
        Err(error) if error.is_eof() && error.offset() == len => false,
        Err(error) => panic!("{error}"),
    });
    assert_eq!(valid.collect::<Vec<_>>(), [9, 25, 48, 71]);
}

#[test]
fn rejects_truncated_dictionary_on_access() {
    for (kind, before, _) in LAYOUTS {
        let payload = [before, HAT].concat();
        for len in 0..payload.len() {
            let bytes = embed_chunk(kind, &payload[..len]);
            let mut container = Container::parse(&bytes).unwrap();
            let error = container.properties(2).unwrap_err();
            assert!(error.is_eof() && error.offset() == 37 + len, "{kind}: {error}");
            assert!(container.set_properties(2, &Properties::new()).is_err());
            assert_eq!(container.properties(5).unwrap().len(), 1);
            assert_eq!(container.to_bytes(), bytes);
        }
    }
}

#[test]
fn reports_chunk_id_and_file_offset() {
    let error = |bytes: &[u8], id| {
        Container::parse(bytes).and_then(|file| file.properties(id)).unwrap_err().to_string()
    };
    let valid = embed_chunk("DART", b"\x01\0\0\0\x02\x04name\x01\x07\0");
    for (bytes, id, message) in [
        (
            b"PK\x03\x04".to_vec(),
            2,
            "this is a ZIP archive, as veadotube mini 1.4 saves avatars, not a container, at byte offset 0",
        ),
        (
            b"GIF89a".to_vec(),
            2,
            "not a veadotube container, which starts with `VEADOTUBE`, at byte offset 0",
        ),
        (
            encode_file(&[b"\x01\0\0\0ABMP\xff\xff\xff\xff"]),
            1,
            "the file ends inside chunk 1 of 4294967295 bytes, at byte offset 21",
        ),
        (embed_chunk("é??", b""), 2, "a chunk type that is not ASCII, at byte offset 29"),
        (
            encode_file(&[&encode_chunk(1, "META", b"").repeat(2)]),
            1,
            "two chunks have the id 1, at byte offset 21",
        ),
        (valid.clone(), 3, "no chunk has the id 3"),
        (valid.clone(), 9, "a chunk of type `ABMP` has no dictionary, at 9, byte offset 21"),
        (
            embed_chunk("NODE", b"\0\0\0\x01\0\x07"),
            2,
            "a node's input of the unknown kind 7, at 2, byte offset 42",
        ),
        (
            embed_chunk("DAFD", b"\xff\xff\xff\xff\x0f"),
            2,
            "the chunk ends before its dictionary, at 2, byte offset 42",
        ),
    ] {
        assert_eq!(error(&bytes, id), message);
    }
    let container = Container::parse(&valid).unwrap();
    let error = container.chunk(2).unwrap().read::<Named>().unwrap_err();
    assert_eq!((error.path(), error.offset()), ("2.name", 48));
}

#[test]
fn enforces_limits_on_reads_and_edits() {
    let bytes = embed_chunk("LOBJ", HAT);
    let error = Options::new().max_bytes(bytes.len() - 1).parse_container(&bytes).unwrap_err();
    assert!(error.message().contains("`max_bytes`"));

    let options = Options::new().max_bytes(bytes.len()).max_depth(1);
    let mut container = options.parse_container(&bytes).unwrap();
    for (entry, limit) in [(("name", "crown"), "`max_bytes`"), (("a/b", ""), "`max_depth`")] {
        let error = container.set_properties(2, &Properties::from_iter([entry])).unwrap_err();
        assert!(error.message().contains(limit), "{error}");
        assert_eq!(container.to_bytes(), bytes);
    }
}

#[test]
fn shares_key_limit_between_dictionaries() {
    let dictionary = encode_long_keys(10_000, 1000);
    let chunks = [1, 2].map(|id| encode_chunk(id, "LOBJ", &dictionary));
    assert_eq!(
        Container::parse(&encode_file(&[&chunks[0]])).unwrap().properties(1).unwrap().len(),
        1001
    );
    let error = Container::parse(&encode_file(&[&chunks.concat()])).unwrap_err();
    assert!(error.message().contains("expands past"), "{error}");
}

proptest! {
    #![proptest_config(support::create_seeded_config(2000))]

    #[test]
    fn round_trips_every_parsed_file(
        (kind, before, after) in prop::sample::select(&LAYOUTS),
        corruptions in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..8u8, any::<u8>()]), 1..3),
    ) {
        let mut bytes = embed_chunk(kind, &[before, HAT, after].concat());
        corruptions.into_iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = byte);
        let Ok(parsed) = Container::parse(&bytes) else { return Ok(()) };
        let mut container = parsed.clone();
        for chunk in parsed.chunks() {
            if let Ok(properties) = chunk.properties() {
                container.set_properties(chunk.id(), &properties).unwrap();
            }
        }
        prop_assert_eq!(&container.to_bytes(), &bytes);
        if parsed.chunks().all(|chunk| !chunk.has_properties() || chunk.properties().is_ok()) {
            prop_assert_eq!(encode_json(&convert_to_json(&bytes)).unwrap(), bytes);
        }
    }
}

#[test]
fn identifies_container_read_as_dictionary() {
    let error = triform::veado::from_bytes::<triform::Value>(b"VEADOTUBE").unwrap_err();
    assert!(error.to_string().contains("`veado::Container`"), "{error}");
}

#[test]
fn builds_and_edits_chunk_list() {
    let mut container = Container::new();
    assert_eq!(container.to_bytes(), encode_file(&[END]));
    container.push(9, "ABMP", b"old").unwrap();
    container.push(1, "THMB", b"").unwrap();
    container.push(2, "NODX", [b"\0", HAT].concat()).unwrap();
    container.push(5, "LOBJ", HAT).unwrap();
    container.set_payload(9, b"RAW.").unwrap();
    assert_eq!(container.remove(1).unwrap().kind(), "THMB");
    assert!(container.remove(1).is_none());
    assert_eq!(container.to_bytes(), embed_chunk("NODX", &[b"\0", HAT].concat()));
}

#[test]
fn rejects_chunks_that_cannot_be_read_back() {
    let bytes = embed_chunk("LOBJ", HAT);
    let mut container = Options::new().max_bytes(bytes.len() + 12).parse_container(&bytes).unwrap();
    for (id, kind, payload, expected) in [
        (0, "THMB", "", "the id 0"),
        (2, "THMB", "", "already exists"),
        (3, "THM", "", "four ASCII"),
        (3, "é??", "", "four ASCII"),
        (3, "\0\0\0\0", "", "four ASCII"),
        (3, "DART", "", "ends before its dictionary"),
        (3, "THMB", "x", "`max_bytes`"),
    ] {
        let error = container.push(id, kind, payload).unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
    assert!(container.set_payload(3, b"").is_err());
    assert!(container.set_payload(2, b"\x01").is_err());
    assert!(container.set_payload(9, [0; 17]).unwrap_err().is_limit());
    assert_eq!(container.to_bytes(), bytes);

    container.remove(9).unwrap();
    container.push(3, "THMB", [0; 16]).unwrap();
}

#[test]
fn round_trips_every_layout_and_trailer_through_json() {
    let mut files: Vec<_> = LAYOUTS
        .iter()
        .map(|&(kind, before, after)| embed_chunk(kind, &[before, HAT, after].concat()))
        .collect();
    for trailer in [b"", END, &[END, b"more"].concat()] {
        files.extend([
            encode_file(&[trailer]),
            encode_file(&[&encode_chunk(1, "LOBJ", HAT), trailer]),
        ]);
    }
    for file in files {
        assert_eq!(encode_json(&convert_to_json(&file)).unwrap(), file);
    }
}

#[test]
fn keeps_non_canonical_dictionaries_in_json() {
    let encode = |entries: Vec<(&str, Property)>| Properties::from_iter(entries).to_bytes();
    for dictionary in [
        b"\x02\x01a\x01\x01\x02\x01\x01a\x01\x02\0".to_vec(),
        encode(vec![]),
        encode(vec![("a", 1.into()), ("a/b", 2.into())]),
        encode(vec![("p/0", 0.5.into()), ("p/1", (-0.0).into())]),
        encode(vec![("a/x", 1.into()), ("b", 2.into()), ("a/y", [0.1].into())]),
        encode(vec![("$root", 1.into())]),
        encode(vec![("a", f64::NAN.into()), ("b", Property::from_raw(9, b"\xff").unwrap())]),
    ] {
        let file = embed_chunk("LOBJ", &dictionary);
        assert_eq!(encode_json(&convert_to_json(&file)).unwrap(), file, "{dictionary:?}");
    }
}

#[test]
fn applies_json_edits_beside_hidden_values() {
    let future = Property::from_raw(9, b"\xff").unwrap();
    let mut properties = Properties::from_iter([("name", "hat"), ("tag", "red")]);
    properties.insert("future", future.clone());
    let mut json = convert_to_json(&embed_chunk("LOBJ", &properties.to_bytes()));
    assert_eq!(json[1]["dictionary"], value!({ "name": "hat", "tag": "red" }));

    json[1]["dictionary"] = value!({ "name": "crown", "z": 5 });
    let expected =
        Properties::from_iter([("name", "crown".into()), ("future", future), ("z", 5.into())]);
    assert_eq!(encode_json(&json).unwrap(), embed_chunk("LOBJ", &expected.to_bytes()));
}

#[test]
fn rejects_invalid_json_with_its_path() {
    for (key, value, path) in [
        ("id", value!(-1), "[1].id"),
        ("id", value!(9), "[1]"),
        ("type", value!(5), "[1].type"),
        ("before", value!("0"), "[1].before"),
        ("before", value!("00"), "[1].before"),
        ("after", Value::Null, "[1]"),
        ("payload", value!(""), "[1].payload"),
        ("encoded", value!("01"), "[1].encoded"),
        ("trailer", value!("01"), "[1].trailer"),
        ("paylod", value!(""), "[1].paylod"),
    ] {
        let mut json = convert_to_json(&embed_chunk("LOBJ", HAT));
        json[1][key] = value;
        assert_eq!(encode_json(&json).unwrap_err().path(), path);
    }
}
