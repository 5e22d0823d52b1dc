//! The diff of text files that may contain git's conflict markers.

use super::{Diff, InputError, Version};
use crate::text::input::{find_conflict, get_content_start, validate_utf8};

/// Compares two texts with `compare`. Where one has conflicts, each side of them is compared in turn.
pub fn compare_texts(
    [old, new]: [&[u8]; 2],
    compare: impl Fn(&str, &str) -> Result<Diff, InputError>,
) -> Result<Diff, InputError> {
    let texts =
        [Version::Old.attribute(validate_utf8(old))?, Version::New.attribute(validate_utf8(new))?];
    if texts.iter().all(|text| find_conflict(text).is_none()) {
        return compare(texts[0], texts[1]);
    }
    let [old_sides, new_sides] = texts.map(Sides::split);
    let [first, second] =
        [0, 1].map(|side| compare(&old_sides.texts[side], &new_sides.texts[side]));
    let mut diff = Diff::default();
    let (Ok(first), Ok(second)) = (first, second) else {
        let by_line = Diff::from_lines(old, new);
        if !by_line.is_empty() {
            diff.push_line(&["a version is invalid even without its conflicts; by line:"], None);
        }
        diff.extend_with_suffix(&by_line, "");
        return Ok(diff);
    };
    let counts = [old_sides, new_sides].map(|sides| sides.conflict_count.to_string());
    if counts[0] != counts[1] || !first.is_empty() || !second.is_empty() {
        diff.push_line(&["unresolved conflicts: ", &counts[0], " -> ", &counts[1]], None);
    }
    diff.extend_with_suffix(&first, "");
    diff.extend_with_suffix(&second, " (second side of a conflict)");
    Ok(diff)
}

/// A text with every conflict resolved to its first side, and to its second side.
#[derive(Default)]
struct Sides {
    texts: [String; 2],
    conflict_count: usize,
}

impl Sides {
    fn split(text: &str) -> Self {
        let mut sides = Self::default();
        // For each open conflict, since they can be nested: the sides that include the current line.
        let mut stack: Vec<[bool; 2]> = Vec::new();
        for line in text[get_content_start(text)..].split_inclusive('\n') {
            let included = match stack[..] {
                [.., outer, _] => outer,
                _ => [true; 2],
            };
            match (parse_marker(line), stack.last_mut()) {
                (Some('<'), current) => {
                    let first = current.is_none_or(|current| current[0]);
                    stack.push([first, false]);
                    sides.conflict_count += 1;
                }
                (Some('|'), Some(current)) => *current = [false; 2],
                (Some('='), Some(current)) => *current = [false, included[1]],
                (Some('>'), Some(_)) => _ = stack.pop(),
                (_, current) => {
                    let texts = sides.texts.iter_mut().zip(current.map_or([true; 2], |c| *c));
                    texts.filter(|side| side.1).for_each(|side| side.0.push_str(line));
                }
            }
        }
        sides
    }
}

/// Returns the character of a conflict marker, if `line` is one.
fn parse_marker(line: &str) -> Option<char> {
    let character = line.chars().next().filter(|&c| "<|=>".contains(c))?;
    let label = line.trim_start_matches(character);
    let is_marker =
        line.len() - label.len() == 7 && label.chars().next().is_none_or(char::is_whitespace);
    is_marker.then_some(character)
}
