//! Values that a file packs into a list of scalars, with a structure that PGE-X does not parse.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::encoding::Encoding;
use super::schema::{Element, Syntax};
use super::{Schema, ScrollPoint, SectionChange, Shape};
use crate::error::create_excerpt;
use crate::pgex::{read, write};

/// A value that is stored as a list of scalars.
pub(super) trait Pack: Sized {
    type Item: Serialize + for<'de> Deserialize<'de>;
    const SCHEMA: Schema;

    fn pack(&self) -> Result<Vec<Self::Item>, String>;
    fn unpack(items: Vec<Self::Item>) -> Result<Self, String>;
}

/// The encoding of every [`Pack`].
pub(super) struct Packed;

impl<T: Pack> Encoding<T> for Packed {
    const SCHEMA: Schema = T::SCHEMA;

    fn deserialize_into<'de, D: Deserializer<'de>>(slot: &mut T, from: D) -> Result<(), D::Error> {
        *slot = T::unpack(Vec::deserialize(from)?).map_err(de::Error::custom)?;
        Ok(())
    }

    fn serialize<S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        value.pack().map_err(ser::Error::custom)?.serialize(to)
    }
}

pub(super) fn format_element_error(text: &str, expected: Element) -> String {
    format!("invalid element `{}`, expected {expected}", create_excerpt(text))
}

impl Pack for Vec<ScrollPoint> {
    type Item = i64;
    const SCHEMA: Schema = Schema::new(Shape::List(&Shape::Integer), Syntax::ScrollPath);

    fn pack(&self) -> Result<Vec<i64>, String> {
        Ok(self.iter().flat_map(|point| [point.x, point.y, point.curve, point.speed]).collect())
    }

    fn unpack(numbers: Vec<i64>) -> Result<Self, String> {
        let (points, []) = numbers.as_chunks() else {
            return Err(format!(
                "invalid length {}, expected {}",
                numbers.len(),
                Syntax::ScrollPath
            ));
        };
        Ok(points.iter().map(|&[x, y, curve, speed]| ScrollPoint { x, y, curve, speed }).collect())
    }
}

/// Parses a custom item's setting: `7=576`.
pub(super) fn parse_setting(text: &str) -> Result<(u32, i64), String> {
    let parse_pair = |(key, value): (&str, &str)| {
        Some((key.parse::<i32>().ok()?.try_into().ok()?, value.parse().ok()?))
    };
    let pair = text.split_once('=').and_then(parse_pair);
    pair.ok_or_else(|| format_element_error(text, Element::Setting))
}

impl Pack for Vec<(u32, i64)> {
    type Item = String;
    const SCHEMA: Schema = Schema::strings(Element::Setting);

    fn pack(&self) -> Result<Vec<String>, String> {
        let settings = self.iter().map(|(key, value)| format!("{key}={value}"));
        settings.map(|setting| parse_setting(&setting).map(|_| setting)).collect()
    }

    fn unpack(settings: Vec<String>) -> Result<Self, String> {
        settings.iter().map(|setting| parse_setting(setting)).collect()
    }
}

/// The escape for a `=` inside a key or a value of a saved game's data.
const ESCAPED_EQUALS: &str = r"\q";

/// Formats an entry of a saved game's data: `"key"="value"`.
pub(super) fn format_entry(key: &str, value: &str) -> Result<String, String> {
    let quote_text = |text: &str| {
        let mut quoted = Vec::new();
        let is_written =
            write::write_string(&mut quoted, text.replace('=', ESCAPED_EQUALS).as_bytes());
        if !is_written || text.contains(ESCAPED_EQUALS) {
            return Err(format!(
                "saved data cannot contain NUL, or `{ESCAPED_EQUALS}`, which reads as `=`"
            ));
        }
        Ok(String::from_utf8_lossy(&quoted).into_owned())
    };
    Ok(quote_text(key)? + "=" + &quote_text(value)?)
}

/// Parses an entry as Moondust does: the quotes are optional, and a third part is ignored.
pub(super) fn parse_entry(text: &str) -> Result<(String, String), String> {
    let mut parts = text.split('=').map(|part| {
        let inside = part.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let bytes = inside.unwrap_or(part).as_bytes();
        Some(read::unescape(bytes, 0..bytes.len(), &mut Vec::new())?.replace(ESCAPED_EQUALS, "="))
    });
    let entry = parts.next().flatten().zip(parts.next().flatten());
    entry.ok_or_else(|| format_element_error(text, Element::Entry))
}

impl Pack for Vec<(String, String)> {
    type Item = String;
    const SCHEMA: Schema = Schema::strings(Element::Entry);

    fn pack(&self) -> Result<Vec<String>, String> {
        self.iter().map(|(key, value)| format_entry(key, value)).collect()
    }

    fn unpack(entries: Vec<String>) -> Result<Self, String> {
        entries.iter().map(|entry| parse_entry(entry)).collect()
    }
}

/// Parses `count` integers that are separated by commas.
pub(super) fn parse_integers(text: &str, count: usize) -> Result<Vec<i64>, String> {
    let integers: Option<Vec<_>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let integers = integers.filter(|integers| integers.len() == count);
    integers.ok_or_else(|| format_element_error(text, Element::Integers(count)))
}

/// A legacy list that has a string of integers for each section.
pub(super) trait LegacyList {
    const INTEGER_COUNT: usize = 1;

    fn apply_integers(change: &mut SectionChange, integers: &[i64]);
}

pub(super) struct Music;
pub(super) struct Backgrounds;
pub(super) struct Edges;

impl LegacyList for Music {
    fn apply_integers(change: &mut SectionChange, integers: &[i64]) {
        change.music = integers[0];
    }
}

impl LegacyList for Backgrounds {
    fn apply_integers(change: &mut SectionChange, integers: &[i64]) {
        change.background = integers[0];
    }
}

impl LegacyList for Edges {
    const INTEGER_COUNT: usize = 4;

    fn apply_integers(change: &mut SectionChange, integers: &[i64]) {
        change.left = integers[0];
        // After -1 or -2, which are not edges, the other integers are padding.
        let is_padding = matches!(change.left, -2..0);
        [change.top, change.bottom, change.right] =
            [1, 2, 3].map(|index| if is_padding { 0 } else { integers[index] });
    }
}

/// Adds the changes of a [`LegacyList`] to those of the preceding ones.
pub(super) struct Legacy<List>(List);

impl<List: LegacyList> Encoding<Vec<SectionChange>> for Legacy<List> {
    const SCHEMA: Schema = Schema::strings(Element::Integers(List::INTEGER_COUNT));

    fn deserialize_into<'de, D: Deserializer<'de>>(
        changes: &mut Vec<SectionChange>,
        from: D,
    ) -> Result<(), D::Error> {
        // Moondust validates further elements, and ignores them.
        const SECTION_COUNT: u32 = 21;
        let create_no_op = |section| SectionChange { section, ..Default::default() };
        let mut by_section: Vec<_> = (0..SECTION_COUNT).map(create_no_op).collect();
        for change in changes.drain(..) {
            let index = change.section as usize;
            by_section[index] = change;
        }
        for (index, text) in Vec::<String>::deserialize(from)?.iter().enumerate() {
            let integers = parse_integers(text, List::INTEGER_COUNT).map_err(de::Error::custom)?;
            if let Some(change) = by_section.get_mut(index) {
                List::apply_integers(change, &integers);
            }
        }
        by_section.retain(|change| *change != create_no_op(change.section));
        *changes = by_section;
        Ok(())
    }

    fn serialize<S: Serializer>(_: &Vec<SectionChange>, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom("a legacy list is only read"))
    }
}
