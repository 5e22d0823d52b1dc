//! Crates whose types and helpers implement serde's traits manually.

use std::collections::BTreeMap;
use std::net::IpAddr;

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteArray, ByteBuf};
use serde_json::json;
use serde_with::{BoolFromInt, DisplayFromStr, EnumMap, Map, OneOrMany, PickFirst, serde_as};
use uuid::Uuid;

use crate::{A, Point, assert_reads_as, assert_round_trip, types};

#[serde_as]
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Converted {
    #[serde_as(as = "DisplayFromStr")]
    text: u8,
    #[serde_as(as = "BoolFromInt")]
    flag: bool,
    #[serde_as(as = "OneOrMany<_>")]
    names: Vec<String>,
    #[serde_as(as = "OneOrMany<_>")]
    points: Vec<Point>,
    #[serde_as(as = "PickFirst<(_, DisplayFromStr)>")]
    either: u8,
    #[serde_as(as = "Map<DisplayFromStr, _>")]
    pairs: Vec<(u8, bool)>,
}

#[test]
fn round_trips_serde_with_conversions() {
    for len in 0..3 {
        let (names, points) = (vec!["a b".into(); len], vec![Point { x: 1, y: 0 }; len]);
        let pairs = vec![(2, true), (1, false)];
        assert_round_trip(Converted { text: 1, flag: true, names, points, either: 1, pairs });
    }
    assert_reads_as(
        json!({ "text": "7", "flag": 0, "names": "a", "points": [], "either": "8", "pairs": {} }),
        Converted {
            text: 7,
            flag: false,
            names: vec!["a".into()],
            points: vec![],
            either: 8,
            pairs: vec![],
        },
    );
}

#[test]
fn distinguishes_absent_and_null_in_double_option() {
    types! {
        struct Patch {
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[serde(with = "serde_with::rust::double_option")]
            limit: Option<Option<u8>>,
        }
    }
    for limit in [None, Some(None), Some(Some(1))] {
        assert_round_trip(A { a: Patch { limit } });
    }
}

#[test]
fn preserves_order_of_duplicate_keys_in_enum_map() {
    types! { enum Step { Go(u8), Say(String), To(Point), Stop } }
    #[serde_as]
    #[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
    struct Script(#[serde_as(as = "EnumMap")] Vec<Step>);

    let to = Step::To(Point { x: 1, y: 2 });
    assert_round_trip(A { a: Script(vec![Step::Go(1), Step::Say("hi".into()), Step::Stop, to]) });
    assert_round_trip(A {
        a: Script(vec![Step::Go(1), Step::Say("hi".into()), Step::Go(2), Step::Go(3)]),
    });
}

#[test]
fn reads_bytes_from_each_representation() {
    let bytes = ByteBuf::from([0, 255, b'\n']);
    assert_round_trip(A { a: bytes.clone() });
    assert_round_trip(A { a: ByteArray::new([1, 2]) });
    assert_reads_as(A { a: [0, 255, 10] }, A { a: bytes.clone() });
    assert_reads_as(A { a: &bytes }, A { a: bytes.to_vec() });
    assert_reads_as(A { a: "hi" }, A { a: ByteBuf::from(*b"hi") });

    types! { struct Flat { #[serde(flatten)] inner: A<ByteBuf> } }
    assert_round_trip(Flat { inner: A { a: bytes } });
}

#[test]
fn round_trips_human_readable_types() {
    types! {
        #[serde(untagged)]
        enum Any { Id(Uuid), Moment(DateTime<Utc>), Day(NaiveDate), Time(NaiveTime), Host(IpAddr), Name(String) }
    }
    let id = Uuid::from_u128(0x1234_5678_9012_3456_7890_1234_5678_9012);
    let moment = DateTime::from_timestamp(1_700_000_000, 5).unwrap();
    let [old, new] = ["10.0.0.1", "::1"].map(|text| text.parse::<IpAddr>().unwrap());
    assert_round_trip((
        id,
        id.simple(),
        moment,
        moment.date_naive(),
        TimeDelta::seconds(1),
        old,
        new,
    ));
    assert_round_trip(A { a: BTreeMap::from([(id, moment)]) });
    assert_round_trip(A { a: BTreeMap::from([(old, id), (new, id)]) });

    let (day, time) = (Any::Day(moment.date_naive()), Any::Time(moment.time()));
    let all = [
        Any::Id(id),
        Any::Moment(moment),
        day,
        time,
        Any::Host(old),
        Any::Host(new),
        Any::Name("1".into()),
    ];
    assert_round_trip(all.to_vec());
    all.into_iter().for_each(|a| assert_round_trip(A { a }));
}

#[test]
fn selects_serde_untagged_variant_by_value_kind() {
    #[derive(Debug, PartialEq)]
    enum Location {
        Named(String),
        Numbered(u64),
        At(Point),
    }
    impl<'de> Deserialize<'de> for Location {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            serde_untagged::UntaggedEnumVisitor::new()
                .string(|name| Ok(Self::Named(name.into())))
                .u64(|number| Ok(Self::Numbered(number)))
                .map(|map| map.deserialize().map(Self::At))
                .deserialize(deserializer)
        }
    }
    let locations = vec![
        Location::Named("1".into()),
        Location::Numbered(1),
        Location::At(Point { x: 1, y: 2 }),
    ];
    assert_reads_as(json!({ "a": ["1", 1, { "x": 1, "y": 2 }] }), A { a: locations });
}
