//! Changes to a value that consists of tokens, such as `(1.50, 2)` or `[1,2]`.

use std::ops::Range;

use foldhash::HashSet;

use crate::text::number;

/// Returns `new` without the `.0` of an integral float, if the file has `old` as `written` without
/// it too.
pub fn match_number_style<'a>(written: &str, old: &str, new: &'a str) -> &'a str {
    let is_integer_style = old.strip_suffix(".0") == Some(written) && new.parse::<f64>().is_ok();
    new.strip_suffix(".0").filter(|integer| is_integer_style && *integer != "-0").unwrap_or(new)
}

/// Returns `true` if `new` is a float as the serializer writes it, and `written` is the same number.
pub fn is_same_float(written: &str, new: &str) -> bool {
    let [written_bits, new_bits] = [written, new].map(|text| parse_number(text).map(f64::to_bits));
    let is_canonical = new.ends_with(".0") || !new.ends_with('0');
    new.contains('.') && is_canonical && new_bits.is_some() && written_bits == new_bits
}

pub fn parse_number(token: &str) -> Option<f64> {
    token
        .starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        .then(|| number::parse_float(token.as_bytes()))?
}

/// Appends `token` to `out`, a number in a form that does not depend on its padding.
pub fn normalize_token(token: &str, out: &mut Vec<u8>) {
    /// Larger integers differ even where they round to one float.
    const MAX_EXACT: f64 = (1u64 << 53) as f64;
    match parse_number(token)
        .filter(|number| number.abs() < MAX_EXACT || token.contains(['.', 'e']))
    {
        Some(number) => out.extend(itoa::Buffer::new().format(number.to_bits()).as_bytes()),
        None => out.extend(token.as_bytes()),
    }
    out.push(b' ');
}

/// A value in the document.
pub struct Tokens<'a> {
    pub text: &'a str,
    /// The tokens in `text`. There is at least one.
    pub ranges: &'a [Range<usize>],
    /// What separates a new token if `text` has only one.
    pub default_separator: &'a str,
}

impl Tokens<'_> {
    /// Applies the difference between `old` and `new` to the text. `old` has one token for each
    /// range, and `new` has at least one. `restyle` gets a token, its `old` form and its `new` form.
    /// Returns `None` if the number of tokens changes and parentheses group only some of them.
    pub fn apply_difference(
        &self,
        old: &[&str],
        new: &[&str],
        restyle: impl Fn(&str, &str, &str) -> String,
    ) -> Option<String> {
        let Self { text, ranges, .. } = *self;
        let written = Vec::from_iter(ranges.iter().map(|range| &text[range.clone()]));
        if written != old && collect_set(&written) == collect_set(old) {
            // The type is a set, so the document's order is kept.
            let (old_set, new_set) = (collect_set(old), collect_set(new));
            let kept = written.iter().filter(|token| new_set.contains(*token));
            let tokens = kept.chain(new.iter().filter(|token| !old_set.contains(*token)));
            return self.apply_difference(&written, &Vec::from_iter(tokens.copied()), restyle);
        }
        let is_same = |(old, new): &(&&str, &&str)| old == new || is_same_float(old, new);
        let prefix_len = old.iter().zip(new).take_while(is_same).count();
        let suffix = old[prefix_len..].iter().rev().zip(new[prefix_len..].iter().rev());
        // Tokens before `split` pair up from the start, and the others from the end.
        let split = old.len().min(new.len()) - suffix.take_while(is_same).count();
        let find_separator = |index: usize| {
            Some(&text[ranges.get(index.checked_sub(1)?)?.end..ranges.get(index)?.start])
        };
        let is_movable = |separator: &&str| !separator.contains(['(', ')']);
        let is_grouped = |position| {
            find_separator(position).is_some_and(|separator| {
                !is_movable(&separator) && (position, separator) != (1, "(")
            })
        };
        if old.len() != new.len() && (1..old.len()).any(is_grouped) {
            return None;
        }
        let last_separator = find_separator(ranges.len() - 1)
            .filter(|separator| is_movable(separator) && !separator.contains('\n'));

        // `set` does not know that `2` was a float, but the tokens that it keeps show the style.
        let has_integer_style =
            old.iter().zip(new).any(|(old, new)| new.strip_suffix(".0") == Some(old));

        let mut out = text[..ranges[0].start].to_owned();
        for (position, &token) in new.iter().enumerate() {
            let index = match position < split {
                true => Some(position),
                false => {
                    (position + old.len()).checked_sub(new.len()).filter(|&index| index >= split)
                }
            };
            if position > 0 {
                // A parenthesis stays at its position, and any other separator with its token.
                let fixed = find_separator(position).filter(|separator| !is_movable(separator));
                let own = index.and_then(find_separator).filter(is_movable);
                out += fixed.or(own).or(last_separator).unwrap_or(self.default_separator);
            }
            match index.map(|index| (written[index], old[index])) {
                Some((written, old)) if is_same(&(&old, &token)) => out += written,
                Some((written, old)) if has_integer_style && !old.contains('.') => {
                    out += match_number_style(written, &format!("{old}.0"), token)
                }
                Some((written, old)) => out += &restyle(written, old, token),
                None => out += token,
            }
        }
        Some(out + &text[ranges[ranges.len() - 1].end..])
    }
}

fn collect_set<'a>(tokens: &[&'a str]) -> HashSet<&'a str> {
    tokens.iter().copied().collect()
}
