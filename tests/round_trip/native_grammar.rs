//! Reads our output with parsers that implement only the published grammars, without annotations.

use std::collections::BTreeMap;

use proptest::prelude::*;
use triform::{Value, lax, value};

use crate::formats::{Format, Lax, Pgex, Veado};
use crate::untyped::generate_value;
use crate::{in_each_format, support};

/// The path and the bytes of each value.
type Entries = Vec<(Vec<String>, Vec<u8>)>;

fn parse_output<F: Format>(value: &Value) -> Entries {
    let bytes = F::to_vec(value).unwrap();
    let entries = match F::NAME {
        Veado::NAME => parse_veado(&bytes),
        Pgex::NAME => parse_pgex(str::from_utf8(&bytes).unwrap()),
        Lax::NAME => parse_lax(str::from_utf8(&bytes).unwrap()),
        other => unreachable!("{other}"),
    };
    entries.unwrap_or_else(|| panic!("not in the grammar of {}", F::show(&bytes)))
}

fn parse_veado(mut bytes: &[u8]) -> Option<Entries> {
    fn parse_varint(bytes: &mut &[u8]) -> Option<u64> {
        let digits = bytes.split_off(..=bytes.iter().position(|&byte| byte < 0x80)?)?;
        Some(digits.iter().rev().fold(0, |high, low| high << 7 | u64::from(low & 0x7F)))
    }
    fn parse_length_prefixed<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
        let len = parse_varint(bytes)? as usize;
        bytes.split_off(..len)
    }
    let (mut stack, mut entries) = (Vec::new(), Entries::new());
    while let tag @ 1.. = *bytes.split_off_first()? {
        let pop = if stack.is_empty() { 0 } else { parse_varint(&mut bytes)? };
        stack.truncate(stack.len().checked_sub(pop as usize)?);
        stack.extend(
            str::from_utf8(parse_length_prefixed(&mut bytes)?).ok()?.split('/').map(String::from),
        );
        let mut value = parse_length_prefixed(&mut bytes)?;
        entries.push((stack.clone(), value.to_vec()));
        let is_valid = match tag {
            1 => str::from_utf8(value).is_ok(),
            2 | 3 => parse_varint(&mut value).is_some() && value.is_empty(),
            _ => tag == 4 && !value.is_empty() && value.len().is_multiple_of(8),
        };
        (is_valid && !stack.contains(&String::new())).then_some(())?;
    }
    bytes.is_empty().then_some(entries)
}

fn parse_pgex(text: &str) -> Option<Entries> {
    let (mut open, mut entries) = (Vec::<String>::new(), Entries::new());
    for line in text.split_terminator('\n') {
        (!line.is_empty() && !line.contains(['\0', '\r'])).then_some(())?;
        if let Some(name) = line.strip_suffix("_END") {
            // The reference ends a section at the first line that could close it.
            (open.pop()? == name && !open.iter().any(|outer| outer == name)).then_some(())?;
            continue;
        } else if !line.contains([':', ';']) {
            open.push(line.into());
            continue;
        }
        open.first()?;
        entries.push((open.clone(), b"a record".to_vec()));
        let mut rest = line;
        while !rest.is_empty() {
            let (marker, value) =
                rest.split_once(':').filter(|field| !field.0.contains([';', '\\']))?;
            let mut is_escaped = false;
            let end = value.find(|c| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && c == '\\';
                !was_escaped && matches!(c, ':' | ';')
            })?;
            entries.push(([&open[..], &[marker.into()]].concat(), value[..end].into()));
            rest = value[end..].strip_prefix(';')?;
        }
    }
    open.is_empty().then_some(entries)
}

fn parse_lax(text: &str) -> Option<Entries> {
    fn collect_entries(attribute: &lax::Attribute, path: &[String], entries: &mut Entries) {
        let path = [path, &[attribute.name().into()]].concat();
        entries.push((path.clone(), attribute.value().unwrap_or_default().into()));
        attribute.children().for_each(|child| collect_entries(child, &path, entries));
    }
    let mut entries = Entries::new();
    lax::Document::parse(text)
        .ok()?
        .children()
        .for_each(|child| collect_entries(child, &[], &mut entries));
    Some(entries)
}

fn assert_parses<F: Format>(value: &Value) {
    parse_output::<F>(value);
}

/// Adds `empty` to the root and to a record, and looks for it as a program with a schema would.
fn assert_adds_no_data<F: Format>(sibling: &Value, empty: &Value) {
    let without = value!({ "A": { "n": 2, "sibling": sibling } });
    let mut with = without.clone();
    with["EXTRA"] = empty.clone();
    with["A"]["EXTRA"] = empty.clone();

    let schema = parse_output::<F>(&without).into_iter().collect::<BTreeMap<_, _>>();
    let is_known = |path: &Vec<String>| schema.contains_key(path) || path.contains(&"EXTRA".into());
    let mut entries = parse_output::<F>(&with);
    entries.retain(|(path, _)| is_known(path));
    assert_eq!(entries, parse_output::<F>(&without), "in {}", F::NAME);
}

proptest! {
    #![proptest_config(support::create_seeded_config(1000))]

    #[test]
    fn writes_only_published_grammar(value in generate_value()) {
        in_each_format!(assert_parses(&value));
    }

    #[test]
    fn adds_no_native_data_for_empty_field(
        sibling in generate_value(),
        empty in prop::sample::select(vec![value!(null), value!([]), value!({})]),
    ) {
        in_each_format!(assert_adds_no_data(&sibling, &empty));
    }
}
