//! Values that serde buffers: `flatten`, `tag` and `untagged`.

use std::collections::BTreeMap;

use crate::formats::Format;
use crate::{Sample, create_field_sample, create_root_sample, types};

types! {
    struct Point { x: i32, y: i32 }
    struct Look { shown: bool, keys: Vec<bool>, count: u8, points: Vec<Point>, origin: Point }
    struct Flattened<T> { id: u8, #[serde(flatten)] inner: T }
    struct Switch { on: bool }
    struct Table { table: BTreeMap<String, u8> }
    struct Texts { one: Vec<String>, pair: (u8, String), number: String, floats: Vec<f64> }
    #[serde(tag = "type")]
    enum Internal { Look(Look), Switch { on: bool }, Count { on: u8 }, Unit }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Bool(bool), Bits(Vec<bool>), Points(Vec<Point>), Unit }
    enum External { Unit, Newtype(bool), Tuple(u8, bool), Struct { on: bool } }
    struct Variants { variants: Vec<External> }
    #[serde(untagged)]
    enum BoolOrInteger { A { v: bool }, B { v: u8 } }
    #[serde(untagged)]
    enum OneOrMany { Many(Vec<Point>), One(Point) }
    #[serde(untagged)]
    enum BitsOrNumbers { Bits(Vec<bool>), Numbers(Vec<u8>) }
    #[serde(untagged)]
    enum BoolOrText { Bool(bool), Text(String) }
}

const POINT: Point = Point { x: 1, y: 2 };

fn create_look(keys: &[bool], point_count: usize) -> Look {
    let points = vec![POINT; point_count];
    Look { shown: true, keys: keys.to_vec(), count: 1, points, origin: POINT }
}

fn flatten<T>(inner: T) -> Flattened<T> {
    Flattened { id: 1, inner }
}

pub fn create_samples<F: Format>() -> Vec<Sample> {
    let table = BTreeMap::from([("text/html".to_owned(), 1)]);
    let texts = Texts {
        one: vec!["a".into()],
        pair: (1, "b".into()),
        number: "007".into(),
        floats: vec![0.5],
    };
    let variants = vec![
        External::Unit,
        External::Newtype(true),
        External::Tuple(1, false),
        External::Struct { on: true },
    ];
    let tagged = vec![Internal::Switch { on: true }, Internal::Count { on: 1 }, Internal::Unit];
    vec![
        create_field_sample::<F, _>(
            "flatten with two bits",
            flatten(create_look(&[true, false], 1)),
        ),
        create_field_sample::<F, _>(
            "flatten with a leading false",
            flatten(create_look(&[false, true], 2)),
        ),
        create_field_sample::<F, _>("flatten with one bit", flatten(create_look(&[true], 0))),
        create_field_sample::<F, _>("flatten with no bit", flatten(create_look(&[], 1))),
        create_field_sample::<F, _>("flatten with texts", flatten(texts)),
        create_field_sample::<F, _>("flatten with variants", flatten(Variants { variants })),
        create_field_sample::<F, _>("flattened Option", flatten(Some(Switch { on: true }))),
        create_field_sample::<F, _>(
            "flattened Option with a path key",
            flatten(Some(Table { table })),
        ),
        create_field_sample::<F, _>(
            "flattened map of bools",
            flatten(BTreeMap::from([("k".to_owned(), true)])),
        ),
        create_field_sample::<F, _>("flattened variant", flatten(External::Struct { on: false })),
        create_field_sample::<F, _>(
            "tag with a struct",
            Internal::Look(create_look(&[true, true], 1)),
        ),
        create_field_sample::<F, _>("tag in a list", tagged),
        create_field_sample::<F, _>("tag in a list of one", vec![Internal::Switch { on: false }]),
        create_field_sample::<F, _>("adjacent bool", Adjacent::Bool(true)),
        create_field_sample::<F, _>("adjacent bits", Adjacent::Bits(vec![true, false])),
        create_field_sample::<F, _>("adjacent list of one", Adjacent::Points(vec![POINT])),
        create_field_sample::<F, _>("adjacent unit", Adjacent::Unit),
        create_field_sample::<F, _>("untagged integer", BoolOrInteger::B { v: 1 }),
        create_field_sample::<F, _>("untagged struct", OneOrMany::One(POINT)),
        create_field_sample::<F, _>("untagged list", OneOrMany::Many(vec![POINT; 2])),
        create_field_sample::<F, _>("untagged numbers", BitsOrNumbers::Numbers(vec![1, 0])),
        create_field_sample::<F, _>("untagged bool", BoolOrText::Bool(true)),
        create_field_sample::<F, _>("untagged text", BoolOrText::Text("1".into())),
        create_root_sample::<F, _>("root with flatten", flatten(create_look(&[true, false], 1))),
        create_root_sample::<F, _>("root with a tag", Internal::Switch { on: true }),
        create_root_sample::<F, _>("untagged root", BoolOrText::Bool(false)),
    ]
}
