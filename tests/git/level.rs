//! Random levels whose records have a hidden identity, and random edits of them.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::format_section;

pub const SECTIONS: [&str; 2] = ["BLOCK", "NPC"];
const OPTIONAL_MARKERS: [&str; 3] = ["CN", "S1", "FORK"];

pub type Fields = BTreeMap<&'static str, i64>;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Is the same in all versions, and is not written.
    pub identity: usize,
    pub fields: Fields,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Level(pub [Vec<Record>; 2]);

#[derive(Clone, Copy)]
pub enum Edit {
    SetField,
    Move,
    Add,
    Remove,
    Reorder,
    /// Moves consecutive records by one offset.
    Shift,
    /// Gives a record new values for all but its `ID`, and half of the time another index.
    Replace,
}

pub const ALL_EDITS: [Edit; 6] =
    [Edit::SetField, Edit::Move, Edit::Add, Edit::Remove, Edit::Reorder, Edit::Shift];

pub struct Generator {
    pub rng: Rng,
    /// Whether records have few types and positions, so that many are similar or identical.
    is_dense: bool,
    record_count: usize,
}

impl Generator {
    pub fn new(seed: u64, is_dense: bool) -> Self {
        Self { rng: Rng::with_seed(seed), is_dense, record_count: 0 }
    }

    fn generate_value(&mut self) -> i64 {
        if self.is_dense { self.rng.i64(1..5) } else { self.rng.i64(1..1 << 30) }
    }

    fn generate_record(&mut self) -> Record {
        self.record_count += 1;
        let mut fields: Fields =
            ["ID", "X", "Y"].map(|marker| (marker, self.generate_value())).into();
        fields.extend(self.rng.bool().then(|| ("CN", self.generate_value())));
        Record { identity: self.record_count, fields }
    }

    pub fn generate_level(&mut self) -> Level {
        Level(
            [(); 2].map(|()| (0..self.rng.usize(0..12)).map(|_| self.generate_record()).collect()),
        )
    }

    /// Applies some of `edits` to the records whose identity `is_editable`, each at most once.
    pub fn edit_level(
        &mut self,
        base: &Level,
        edits: &[Edit],
        is_editable: impl Fn(usize) -> bool,
    ) -> Level {
        let (mut level, mut edited) = (base.clone(), Vec::new());
        for _ in 0..self.rng.usize(1..6) {
            let records = &mut level.0[self.rng.usize(..2)];
            let (edit, index) =
                (edits[self.rng.usize(..edits.len())], self.rng.usize(..=records.len()));
            let mut claim = |record: &Record| {
                let is_available =
                    is_editable(record.identity) && !edited.contains(&record.identity);
                edited.push(record.identity);
                is_available
            };
            match edit {
                Edit::Add => records.insert(index, self.generate_record()),
                Edit::Shift => {
                    let offset = self.generate_value();
                    for record in records[index..].iter_mut().take(5).filter(|record| claim(record))
                    {
                        *record.fields.get_mut("X").unwrap() += offset;
                    }
                }
                _ if !records.get(index).is_some_and(&mut claim) => {}
                Edit::Remove => _ = records.remove(index),
                Edit::Replace => {
                    let (old, mut new) = (records.remove(index), self.generate_record());
                    new.identity = old.identity;
                    new.fields.insert("ID", old.fields["ID"]);
                    let other_index = self.rng.usize(..=records.len());
                    records.insert(if self.rng.bool() { index } else { other_index }, new);
                }
                Edit::Reorder => {
                    let record = records.remove(index);
                    records.insert(self.rng.usize(..=records.len()), record);
                }
                Edit::Move => {
                    _ = records[index]
                        .fields
                        .insert(["X", "Y"][self.rng.usize(..2)], self.generate_value())
                }
                Edit::SetField => {
                    let (fields, marker) =
                        (&mut records[index].fields, OPTIONAL_MARKERS[self.rng.usize(..3)]);
                    if self.rng.bool() || fields.remove(marker).is_none() {
                        fields.insert(marker, self.generate_value());
                    }
                }
            }
        }
        level
    }
}

impl Level {
    pub fn format(&self) -> String {
        let sections = SECTIONS.iter().zip(&self.0).map(|(name, records)| {
            format_section(name, records.iter().map(|record| format_fields(&record.fields)))
        });
        ["HEAD\nTL:\"a\";\nHEAD_END\n".into()].into_iter().chain(sections).collect()
    }
}

pub fn format_fields(fields: &Fields) -> String {
    fields.iter().map(|(marker, value)| format!("{marker}:{value};")).collect()
}
