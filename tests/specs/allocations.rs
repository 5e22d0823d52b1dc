//! Typed reading borrows its strings, and allocates nothing for a field.

use serde::{Deserialize, Serialize};

use crate::formats::Format;
use crate::{A, Point, a, create_point, in_each_format};

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Record<'a> {
    id: u64,
    speed: f64,
    shown: bool,
    name: &'a str,
    quoted: &'a str,
    escaped: char,
    side: Side,
    absent: Option<u8>,
    matrix: [f32; 4],
    keys: [bool; 3],
    at: Point,
}

/// A record that was compared and dropped. It has no size, so a `Vec` of them never allocates.
struct Checked;

impl<'de> Deserialize<'de> for Checked {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        assert_eq!(Record::deserialize(deserializer)?, create_record());
        Ok(Self)
    }
}

fn create_record() -> Record<'static> {
    Record {
        id: 7,
        speed: 1.5,
        shown: true,
        name: "two words",
        quoted: "007 ",
        escaped: '"',
        side: Side::Right,
        absent: None,
        matrix: [1.0, 0.0, 0.5, 1.0],
        keys: [true, false, true],
        at: create_point(1, -2),
    }
}

#[test]
fn allocates_few_buffers_for_thousand_records() {
    fn check<F: Format>() {
        let bytes = F::to_vec(&a(vec![create_record(); 1000])).unwrap();
        let read = || assert_eq!(F::from_slice::<A<Vec<Checked>>>(&bytes).unwrap().a.len(), 1000);
        let count = allocation_counter::measure(read).count_total;
        assert!(count <= 4, "{}: {count} allocations", F::NAME);
    }
    in_each_format!(check());
}
