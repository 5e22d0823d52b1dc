//! Derived types that nest `flatten`, `tag`, `untagged` and a flattened `Option`, with serde_json
//! as the oracle.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use serde_json::Value;

use crate::formats::Format;
use crate::{generate_text, in_each_format, support, types, untyped};

types! {
    struct Point { x: u8, on: bool }
    struct Extra { flags: Vec<bool>, points: Vec<Point>, counts: BTreeMap<String, u8> }
    struct Record {
        id: u8,
        #[serde(flatten)]
        extra: Option<Extra>,
        child: Box<Node>,
    }
    struct Extensible {
        name: String,
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }
    #[serde(tag = "type")]
    enum Node {
        Empty,
        Record(Record),
        Extensible(Extensible),
        Group { visible: bool, children: Vec<Node> },
        Setting { value: Setting },
        Action { action: Action },
        #[serde(untagged)]
        Other(Value),
    }
    #[serde(untagged)]
    enum Setting { Flag(bool), Count(u64), Text(String), Bits(Vec<bool>), Many(Vec<Point>), One(Point), List(Vec<Setting>) }
    enum Action { Stop, Set(bool), Pair(u8, bool), Move { to: Point } }
}

fn create_point() -> impl Strategy<Value = Point> {
    (0..3u8, any::<bool>()).prop_map(|(x, on)| Point { x, on })
}

fn create_setting() -> impl Strategy<Value = Setting> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Setting::Flag),
        prop_oneof![0..3u64, 9..12u64].prop_map(Setting::Count),
        generate_text().prop_map(Setting::Text),
        vec(any::<bool>(), 0..4).prop_map(Setting::Bits),
        vec(create_point(), 1..3).prop_map(Setting::Many),
        create_point().prop_map(Setting::One),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| vec(inner, 1..4).prop_map(Setting::List))
}

fn create_node() -> impl Strategy<Value = Node> {
    let json = || {
        untyped::generate_value()
            .prop_map(|value| serde_json::from_str::<Value>(&value.to_string()).unwrap())
    };
    let action = prop_oneof![
        Just(Action::Stop),
        any::<bool>().prop_map(Action::Set),
        (0..2u8, any::<bool>()).prop_map(|(count, on)| Action::Pair(count, on)),
        create_point().prop_map(|to| Action::Move { to }),
    ];
    let near_miss =
        serde_json::json!({ "type": "Group", "visible": 1, "children": { "type": "Empty" } });
    let leaf = prop_oneof![
        1 => Just(Node::Empty),
        4 => create_setting().prop_map(|value| Node::Setting { value }),
        2 => action.prop_map(|action| Node::Action { action }),
        2 => (generate_text(), btree_map(generate_text(), json(), 0..3)).prop_map(|(name, rest)| Node::Extensible(Extensible { name, rest })),
        1 => json().prop_map(Node::Other),
        1 => Just(Node::Other(near_miss)),
    ];
    leaf.prop_recursive(3, 10, 3, |inner| {
        let extra = (
            vec(any::<bool>(), 0..3),
            vec(create_point(), 0..3),
            btree_map(generate_text(), 0..2u8, 0..3),
        );
        let extra =
            option::of(extra.prop_map(|(flags, points, counts)| Extra { flags, points, counts }));
        prop_oneof![
            (0..2u8, extra, inner.clone()).prop_map(|(id, extra, child)| Node::Record(Record {
                id,
                extra,
                child: child.into()
            })),
            (any::<bool>(), vec(inner, 0..3))
                .prop_map(|(visible, children)| Node::Group { visible, children }),
        ]
    })
}

fn assert_reads_as<F: Format>(node: &Node, expected: &Node) {
    for bytes in [F::to_vec(node).unwrap(), F::to_self_describing(node).unwrap()] {
        let read = F::from_slice::<Node>(&bytes);
        assert!(
            read.as_ref().is_ok_and(|read| read == expected),
            "{read:?} from {}",
            F::show(&bytes)
        );
    }
}

proptest! {
    #![proptest_config(support::create_seeded_config(600))]

    #[test]
    fn reads_what_serde_json_reads(node in create_node()) {
        // Two variants can have the same JSON, and the first then wins.
        let expected: Node = serde_json::from_value(serde_json::to_value(&node).unwrap()).unwrap();
        in_each_format!(assert_reads_as(&node, &expected));
    }
}
