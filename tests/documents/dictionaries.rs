//! `update` on veadotube's dictionaries and containers.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::veado::{Container, Properties, Property};

use crate::types;

macro_rules! properties {
    ($($key:literal: $value:expr),*) => {
        Properties::from_iter([$(($key, Property::from($value))),*])
    };
}

#[track_caller]
fn assert_updates<T: Serialize + DeserializeOwned>(
    mut before: Properties,
    edit: impl FnOnce(&mut T),
    after: Properties,
) {
    let mut value = before.read().unwrap();
    edit(&mut value);
    before.update(&value).unwrap();
    assert_eq!(Vec::from_iter(before.iter()), Vec::from_iter(after.iter()));
}

types! {
    struct Object { at: Point, name: Option<String> }
    struct Point { x: f64, y: f64 }
}

#[test]
fn keeps_order_of_unknown_keys() {
    let future = || Property::from_raw(9, b"\xff").unwrap();
    assert_updates(
        properties! { "at/y": 2.0, "name": "hat", "future": future(), "at/z": 3, "at/x": 1 },
        |object: &mut Object| (object.at.y, object.name) = (5.0, None),
        properties! { "at/y": 5.0, "future": future(), "at/z": 3, "at/x": 1 },
    );
}

#[test]
fn keeps_floats_packed_or_unpacked() {
    types! { struct Tint { rgb: Vec<f64> } }
    assert_updates(
        properties! { "at": [1.0, 2.0] },
        |object: &mut Object| object.at.y = 5.0,
        properties! { "at": [1.0, 5.0] },
    );
    assert_updates(
        properties! { "rgb": [1.0, 2.0] },
        |tint: &mut Tint| _ = tint.rgb.pop(),
        properties! { "rgb": 1.0 },
    );
    assert_updates(
        properties! { "rgb/0": 1.0, "rgb/1": 2.0 },
        |tint: &mut Tint| tint.rgb[1] = 5.0,
        properties! { "rgb/0": 1.0, "rgb/1": 5.0 },
    );
}

#[test]
fn removes_unknown_keys_only_with_their_struct() {
    types! {
        struct Look {
            #[serde(rename = "effects/opacity", skip_serializing_if = "Option::is_none")]
            opacity: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            at: Option<Point>,
        }
    }
    assert_updates(
        properties! { "effects/opacity": 0.5, "effects/tint": 1, "at/x": 1, "at/y": 2, "at/z": 3 },
        |look: &mut Look| *look = Look { opacity: None, at: None },
        properties! { "effects/tint": 1 },
    );
}

#[test]
fn keeps_numeric_map_keys() {
    types! { struct Slots { slot: BTreeMap<u8, String> } }
    assert_updates(
        properties! { "slot/0": "a", "slot/1": "b", "slot/5": "c" },
        |slots: &mut Slots| slots.slot = [(1, "b".into()), (5, "d".into())].into(),
        properties! { "slot/1": "b", "slot/5": "d" },
    );
}

#[test]
fn changes_only_value_in_container() {
    types! { struct Named { b: u8 } }
    // The second key pops more than it needs to, and a texture follows.
    let file = |b: u8| {
        let dictionary =
            [b"\x02\x03a/x\x01\x01\x02\x02\x03a/y\x01\x02\x02\x02\x01b\x01", &[b, 0][..]].concat();
        [&b"VEADOTUBE\x07\0\0\0LOBJ\x16\0\0\0"[..], &dictionary, b"\x08\0\0\0ABMP\x01\0\0\0!"]
            .concat()
    };
    let before = file(3);
    let mut scene = Container::parse(&before).unwrap();
    scene.update(7, &Named { b: 3 }).unwrap();
    assert_eq!(scene.to_bytes(), before);
    scene.update(7, &Named { b: 4 }).unwrap();
    assert_eq!(scene.to_bytes(), file(4));
    assert!(scene.update(8, &Named { b: 5 }).is_err() && scene.update(9, &Named { b: 5 }).is_err());
    assert_eq!(scene.to_bytes(), file(4));
}

#[test]
fn rejects_key_beyond_max_depth() {
    let mut properties = Properties::from_iter([("a/".repeat(100_000) + "a", 1)]);
    let error = properties.update(&BTreeMap::<String, u8>::new()).unwrap_err();
    assert!(error.to_string().contains("max_depth"), "{error}");
}
