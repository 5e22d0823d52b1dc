//! After `set` at any path of a generated document, either there is an error and no change, or the
//! path has the new value while every other value and every comment is intact.

use std::collections::BTreeMap;

use fastrand::Rng;
use triform::document::{Document, Syntax};
use triform::edit::{Editor, NewValue, Selection, format_value};
use triform::lax::Lax;
use triform::pgex::Pgex;
use triform::veado::{self, Properties};
use triform::{Path, Pattern, Value, value};

use crate::support;

/// Every form of a Lax value. `⏎` is a line end with the attribute's indentation, and `@` a comment.
const LAX_VALUES: &[&str] = &[
    "@",
    " 1@",
    "  1.50@",
    " -2.5",
    " yes",
    " true@",
    " two words@",
    " \"q # r\"@",
    " \"7\"",
    " x\\#y",
    "?@",
    "?[]@",
    "?{}",
    " 1 0 2.50@",
    "\t(8.5, 11)@",
    " 1,2",
    " v 1 2@",
    " rgbaf(1, 0, 0.5, 1)@",
    " \"0 9\"",
    " \\@⏎  one@⏎  .⏎   two@",
    " \\⏎  0 0@⏎  (1.50, 2) 3@",
    " \\⏎  vS 1.5@⏎  p 2",
    " < E@⏎  one # text⏎  two⏎  E",
    "?= \"a%0db\"",
];

const PGEX_VALUES: &[&str] = &[
    ":1",
    ": 1.50 ",
    ":-7",
    ":\"a\\: b\"",
    ":\"\"",
    ":[1,2.50]",
    ":[ \"a\" , [3,4] ]",
    ":[]",
    ":0110",
    ":H4869",
    "?:",
    "?[]:",
    ":\"x\\:1\\;\"",
];

fn choose<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn generate_attributes(rng: &mut Rng, indent: &str, step: &str, out: &mut String) {
    for _ in 0..rng.usize(1..5) {
        let (name, value) =
            (choose(rng, &["a", "a", "b", "c", "d", "closed", "é"]), choose(rng, LAX_VALUES));
        out.extend(rng.bool().then(|| format!("{indent}# c{};\n", rng.u64(..))));
        for piece in format!("{indent}{name}{value}\n")
            .replace('⏎', &format!("\n{indent}"))
            .split_inclusive('@')
        {
            out.push_str(&piece.replace(
                '@',
                &if rng.bool() { format!(" # c{};", rng.u64(..)) } else { String::new() },
            ));
        }
        if indent.len() < 2 * step.len() && !value.contains(['⏎', '?']) && rng.u8(..3) == 0 {
            generate_attributes(rng, &[indent, step].concat(), step, out);
        }
        out.extend((rng.u8(..5) == 0).then_some('\n'));
    }
}

fn generate_lax(rng: &mut Rng) -> String {
    let (mut text, step) = (
        choose(rng, &["", "", "\u{feff}", "#Laidout 0.097 Document\n"]).to_owned(),
        choose(rng, &["  ", "\t"]),
    );
    generate_attributes(rng, "", step, &mut text);
    text
}

fn generate_sections(rng: &mut Rng, names: &[&str], out: &mut String) {
    for name in names.iter().take(rng.usize(1..4)) {
        out.push_str(&format!("{name}\n"));
        if rng.u8(..8) == 0 {
            out.push_str("some text\n");
        } else {
            for _ in 0..rng.usize(..4) {
                let markers = &["a", "b", "c"][rng.usize(..3)..];
                out.extend(
                    markers.iter().map(|marker| format!("{marker}{};", choose(rng, PGEX_VALUES))),
                );
                out.push('\n');
                if names.len() > 1 && rng.u8(..4) == 0 {
                    generate_sections(rng, &["S"], out);
                }
            }
        }
        out.push_str(&format!("{name}_END\n"));
    }
}

fn generate_pgex(rng: &mut Rng) -> String {
    let mut text = String::new();
    generate_sections(rng, &["A", "B", "C"], &mut text);
    text
}

fn generate_value(rng: &mut Rng, depth: usize) -> Value {
    let scalars = value!([
        2,
        -30,
        2.5,
        true,
        false,
        null,
        "",
        "text",
        "12",
        "a # b",
        "one\ntwo",
        "one\n#2",
        "\"",
        "< E",
        [],
        [5],
        [3, 4],
        [0.5, 1.5],
        ["p", "q"]
    ]);
    match rng.usize(..depth * 2 + 3) {
        0..3 => choose(rng, scalars.as_array().unwrap()),
        3 => (0..rng.usize(1..3)).map(|_| generate_value(rng, depth - 1)).collect(),
        _ => ["a", "k", "x?"]
            .into_iter()
            .take(rng.usize(1..4))
            .map(|key| (key, generate_value(rng, depth - 1)))
            .collect(),
    }
}

/// Returns the path of every value that has no parts, and those values.
fn collect_leaves(editor: &Editor) -> BTreeMap<Path, Value> {
    let paths = editor.select(&Selection::new(Pattern::parse("/**"))).unwrap();
    paths.into_iter().map(|path| (path.clone(), editor.get(&path).unwrap().unwrap())).collect()
}

fn list_comments(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes)
        .split("# c")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(';')?.0.into()))
        .collect()
}

/// Returns `value` with one form for what the formats store alike: a bool and a bit, a number and
/// its other encodings, a list of one and its item, and a list and its text.
fn normalize(value: &Value) -> Value {
    match value {
        Value::Bool(bool) => f64::from(*bool).into(),
        Value::Array(items) if items.len() == 1 => normalize(&items[0]),
        Value::Array(items) => items.iter().map(normalize).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, value)| (key.clone(), normalize(value))).collect()
        }
        _ => format_value(value).parse::<f64>().map_or_else(|_| value.clone(), Value::from),
    }
}

/// Checks one `set` of `path` in `file`, and returns `true` if it succeeded.
fn check_set(
    file: &[u8],
    open: impl Fn(&[u8]) -> Editor<'static>,
    path: &Path,
    new: &NewValue,
) -> bool {
    let mut editor = open(file);
    let (before, old) = (collect_leaves(&editor), editor.get(path).unwrap().unwrap());
    let result = editor.set(path, new);
    let edited = editor.to_bytes().unwrap();
    let case = format!(
        "{path} = {new:?} in\n{}\ngives\n{}",
        String::from_utf8_lossy(file),
        String::from_utf8_lossy(&edited)
    );
    if result.is_err() {
        assert!(edited == file, "{case}");
        return false;
    }
    let (is_printed, is_json) =
        (*new == NewValue::Text(format_value(&old)), matches!(new, NewValue::Json(_)));
    assert!(!is_printed || edited == file, "{case}");

    let (reopened, is_lax) = (open(&edited), !list_comments(file).is_empty());
    let (actual, after) = (reopened.get(path).unwrap(), collect_leaves(&reopened));
    let is_cleared_flag =
        path.iter().rev().take(2).any(|name| name == "closed") && after.len() < before.len();
    if is_cleared_flag && matches!(new, NewValue::Json(Value::Bool(false))) {
        return true;
    }
    // A Lax scalar replaces the value beside the children, and tokens keep their punctuation.
    let own_value = reopened.get(&path.join("$value")).unwrap();
    let items: Value =
        (0..).map_while(|index| reopened.get(&path.join(index)).unwrap()).take(9).collect();
    let expected = match new {
        NewValue::Json(value) => value.clone(),
        NewValue::Text(text) => text.as_str().into(),
    };
    let mut candidates = actual.iter().chain(&own_value).chain([&items]);
    assert!(
        is_printed || candidates.any(|actual| normalize(actual) == normalize(&expected)),
        "{case}\nreads {actual:?}"
    );

    for (other, value) in before.iter().filter(|(other, _)| !other.starts_with(path)) {
        assert_eq!(reopened.get(other).unwrap().as_ref(), Some(value), "{other} after {case}");
    }
    // Only the comments of removed children, rows and list items may go.
    let is_scalar =
        !is_json && !old.is_array() && !old.is_object() && !format_value(&old).contains('\n');
    let kept = list_comments(&edited);
    let lost = list_comments(file).into_iter().filter(|comment| !kept.contains(comment));
    let own_text =
        String::from_utf8_lossy(&open(file).get_raw(path).unwrap().unwrap()).into_owned();
    for comment in lost.filter(|_| is_lax) {
        assert!(
            !is_scalar && (own_text.contains(&comment) || old.is_array()),
            "{comment} after {case}"
        );
    }
    true
}

fn check_every_path(seed: u32, file: &[u8], open: impl Fn(&[u8]) -> Editor<'static>) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let leaves = collect_leaves(&open(file));
    let prefixes =
        leaves.keys().flat_map(|leaf| (1..=leaf.len()).map(|len| Path::from_iter(&leaf[..len])));
    let mut success_count = 0;
    for path in std::collections::BTreeSet::from_iter(prefixes) {
        let printed = format_value(&open(file).get(&path).unwrap().unwrap());
        check_set(file, &open, &path, &NewValue::Text(printed));
        let text = choose(rng, &["5", "2.5", "word", "x # y", "one\ntwo"]);
        for new in [NewValue::Text(text.into()), NewValue::Json(generate_value(rng, 1))] {
            success_count += usize::from(check_set(file, &open, &path, &new));
        }
    }
    success_count
}

fn check_text_format<S: Syntax>(generate: fn(&mut Rng) -> String) {
    let cases = support::create_seeded_config(24).cases;
    let check_case = |seed: u32| {
        let text = generate(&mut Rng::with_seed(seed.into()));
        let text = if seed.is_multiple_of(3) { text.replace('\n', "\r\n") } else { text };
        check_every_path(seed, text.as_bytes(), |bytes| {
            Document::<S>::from_slice(bytes).unwrap().into()
        })
    };
    assert!((0..cases).map(check_case).sum::<usize>() > 5 * cases as usize);
}

#[test]
fn sets_every_lax_path() {
    check_text_format::<Lax>(generate_lax);
}

#[test]
fn sets_every_pgex_path() {
    check_text_format::<Pgex>(generate_pgex);
}

#[test]
fn sets_every_veado_path() {
    let cases = support::create_seeded_config(24).cases;
    let check_case = |seed: u32| {
        let rng = &mut Rng::with_seed(seed.into());
        let file =
            veado::to_vec(&value!({ "a": generate_value(rng, 3), "b": generate_value(rng, 2) }))
                .unwrap();
        check_every_path(seed, &file, |bytes| Properties::parse(bytes).unwrap().into())
    };
    assert!((0..cases).map(check_case).sum::<usize>() > 3 * cases as usize);
}
