//! One value of every data type.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;

use crate::formats::Format;
use crate::{Sample, create_field_sample as field, create_root_sample as root, types};

types! {
    struct Point { x: i32, y: i32 }
    struct Empty {}
    struct Meters(f64);
    struct Place { at: Point, id: u8 }
    struct Only<T> { only: T }
    enum Step { Stop, Go(u8), Say(String), Turn(u8, bool), Jump { height: u8 } }
    #[serde(tag = "type")]
    enum Internal { Jump { height: u8 } }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Go(u8) }
    #[serde(untagged)]
    enum Untagged { Go(u8) }
    struct Flat { id: u8, #[serde(flatten)] at: Point }
}

const P: Point = Point { x: 1, y: 2 };

fn s(text: &str) -> String {
    text.into()
}

fn create_map<K: Ord, V>(key: K, value: V) -> BTreeMap<K, V> {
    BTreeMap::from([(key, value)])
}

pub fn create_samples<F: Format>() -> Vec<Sample> {
    macro_rules! samples {
        ($($create:ident $label:literal: $value:expr;)*) => { vec![$($create::<F, _>($label, $value)),*] };
    }
    samples! {
        field "bool": true;
        field "integer": 300;
        field "negative integer": -7;
        field "128-bit integer": 1u128 << 64;
        field "float": 0.1;
        field "whole float": 2.0;
        field "`f32`": 0.1f32;
        field "large float": 1e21;
        field "infinity": f64::NEG_INFINITY;
        field "NaN": f64::NAN;
        field "NaN with a payload": f64::from_bits(0x7FF8_0000_0000_0001);
        field "char": 'x';
        field "string": s("two words");
        field "empty string": s("");
        field "string like a number": s("1");
        field "string with syntax": s("a: \"b\" #1");
        field "string of lines": s("one\n\ntwo");
        field "string of lines with `#`": s("one\n#2");
        field "string with a leading space and CRLF": s(" a\r\nb");
        field "string with NUL": s("a\0");
        field "bytes": ByteBuf::from(*b"Hi");
        field "newtype struct": Meters(2.5);

        field "`Some`": Some(5);
        field "`None`": None::<u8>;
        field "unit": ();
        field "empty list": Vec::<u8>::new();
        field "empty map": BTreeMap::<String, u8>::new();
        field "empty struct": Empty {};

        field "list of integers": vec![1, 2];
        field "list of floats": vec![0.5, 2.0];
        field "list of bools": vec![false, true];
        field "list of strings": vec![s("a"), s("b c")];
        field "list of structs": vec![P, P];
        field "list of one integer": vec![1];
        field "list of one float": vec![0.5];
        field "list of one string": vec![s("a")];
        field "list of one struct": vec![P];
        field "list with `None`": vec![Some(1), None];
        field "list of lists": vec![vec![1, 2], vec![3], vec![]];
        field "list of lists of strings": vec![vec![s("a"), s("b")], vec![s("c")]];
        field "list of lists of structs": vec![vec![P, P], vec![P]];
        field "list of structs with no scalar": vec![Only { only: P }; 2];
        field "tuple of scalars": (s("v"), 1, 2.5);
        field "tuple with a struct": (1, P);
        field "list of tuples": vec![(1, s("a")), (2, s("b"))];

        field "struct": P;
        field "struct in a struct": Place { at: P, id: 7 };
        field "flattened struct": Flat { id: 7, at: P };
        field "map": create_map(s("key"), 1);
        field "integer key": create_map(0, 1);
        field "empty key": create_map(s(""), 1);
        field "key with syntax": create_map(s("b c:d"), 1);
        field "key like a mark": create_map(s("b?"), 1);
        field "reserved key": create_map(s("$item"), 1);
        field "key like an end": create_map(s("b_END"), P);
        field "key of its parent": create_map(s("a"), P);
        field "path as a key": create_map(s("b/c"), 1);
        field "path as a struct's key": create_map(s("b/c"), P);

        field "unit variant": Step::Stop;
        field "newtype variant": Step::Go(3);
        field "tuple variant": Step::Turn(90, true);
        field "struct variant": Step::Jump { height: 2 };
        field "list of variants": vec![Step::Stop, Step::Say(s("hi")), Step::Jump { height: 2 }];
        field "internally tagged": Internal::Jump { height: 2 };
        field "adjacently tagged": Adjacent::Go(3);
        field "untagged": Untagged::Go(3);

        root "root struct of structs": Only { only: P };
        root "root struct of scalars": P;
        root "root struct with an empty list": Only { only: Vec::<Point>::new() };
        root "root struct with `None`": Only { only: None::<Point> };
        root "empty root": Empty {};
        root "root scalar": 5;
        root "root `None`": None::<u8>;
        root "root list": vec![1, 2];
        root "root list of structs": vec![P, P];
        root "root variant": Step::Jump { height: 2 };
    }
}
