//! Bools that are written as a bare name.

use super::Attribute;
use crate::lax::tokens;

/// The names whose value Laidout ignores, so that `closed false` closes a path. They are from the
/// `dump_in_atts` functions of its paths, papers, page styles and resources.
const PRESENCE_FLAGS: [&str; 11] = [
    "closed",
    "portrait",
    "landscape",
    "lrtb",
    "iotb",
    "lrio",
    "leftpage",
    "rightpage",
    "toppage",
    "bottompage",
    "builtin",
];

/// Returns the attributes that `set` puts in place of `old`, given the serializer's `written` ones.
pub fn adapt_flag(old: Option<&Attribute>, written: Vec<Attribute>) -> Vec<Attribute> {
    let [new] = &written[..] else { return written };
    let is_set = match new.get_bare_value() {
        Some(value @ ("true" | "false"))
            if new.count_children() == 0 && new.get_token_list().is_none() =>
        {
            value == "true"
        }
        _ => return written,
    };
    let is_bare = old.is_some_and(Attribute::is_bare_name);
    let is_bool = |old: &Attribute| {
        old.count_children() == 0
            && old.value().and_then(|value| tokens::parse_bool(value.as_bytes())).is_some()
    };
    let is_flag = PRESENCE_FLAGS.contains(&new.key())
        && (is_bare
            || (old.is_none() && is_set)
            || (new.get_layout().is_laidout && old.is_none_or(is_bool)));
    match is_set {
        true if is_flag || is_bare => vec![Attribute::new(new.key(), None)],
        false if is_flag => Vec::new(),
        _ => written,
    }
}
