//! One typing mistake in a valid Lax file gives the original value, an error, or a value that one
//! of the rules in [`is_explained`] accounts for.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use triform::lax;

use crate::types;

types! {
    #[derive(Default)]
    #[serde(default)]
    struct Settings {
        name: String,
        port: u16,
        window: Window,
        verbose: bool,
        note: String,
        scale: f64,
        tag: Vec<String>,
        size: (u8, u8),
        mode: Option<Mode>,
        #[serde(with = "lax::rows")]
        points: Vec<(u8, u8)>,
        weight: Vec<u8>,
    }
    #[derive(Default)]
    #[serde(default)]
    struct Window { title: String, width: u8, height: u8 }
    enum Mode { Fast, Slow }
}

#[derive(Clone, Copy, Debug)]
enum Mistake {
    Indent(usize),
    Outdent(usize),
    Separator(&'static str),
    BlankLine,
    ExtraToken(&'static str),
}

const MISTAKES: [Mistake; 13] = {
    use Mistake::*;
    [
        Indent(1),
        Indent(2),
        Indent(4),
        Outdent(1),
        Outdent(2),
        Separator(": "),
        Separator(":"),
        Separator("="),
        Separator(" = "),
        Separator("\u{a0}"),
        BlankLine,
        ExtraToken(" 7"),
        ExtraToken(" Slow"),
    ]
};

fn generate_settings(rng: &mut Rng) -> Settings {
    let text = |rng: &mut Rng| String::from_iter((0..rng.usize(1..9)).map(|_| rng.uppercase()));
    Settings {
        name: text(rng),
        port: rng.u16(1..),
        window: Window { title: text(rng), width: rng.u8(1..), height: rng.u8(1..) },
        verbose: true,
        note: Vec::from_iter((0..rng.usize(1..4)).map(|_| text(rng))).join("\n"),
        scale: 1.0 + rng.f64(),
        tag: (0..rng.usize(..3)).map(|_| text(rng)).collect(),
        size: (rng.u8(1..), rng.u8(..)),
        mode: rng.bool().then_some(Mode::Fast),
        points: (0..rng.usize(..3)).map(|_| (rng.u8(..), rng.u8(..))).collect(),
        weight: (0..rng.usize(..3)).map(|_| rng.u8(..)).collect(),
    }
}

fn apply_mistake(mistake: Mistake, line: &str) -> Option<String> {
    let content = line.trim_start();
    let indent = &line[..line.len() - content.len()];
    Some(match mistake {
        Mistake::Indent(width) => " ".repeat(width) + line,
        Mistake::Outdent(width) => line.strip_prefix(&" ".repeat(width))?.into(),
        Mistake::Separator(separator) => {
            let (name, value) = content.split_once(' ')?;
            [indent, name, separator, value].concat()
        }
        Mistake::BlankLine => format!("\n{line}"),
        Mistake::ExtraToken(token) => [line, token].concat(),
    })
}

/// The lines of `text`, each with the name of the root field that it belongs to.
fn list_lines(text: &str) -> Vec<(&str, &str)> {
    let mut field = "";
    let add_field = |line| {
        if let Some(name) = str::split(line, ' ').next().filter(|name| !name.is_empty()) {
            field = name;
        }
        (field, line)
    };
    text.lines().map(add_field).collect()
}

/// The text of all scalars in `value`, as tokens.
fn list_tokens(value: &Json) -> Vec<String> {
    match value {
        Json::String(text) => text.split_whitespace().map(String::from).collect(),
        Json::Array(items) => items.iter().flat_map(list_tokens).collect(),
        Json::Object(entries) => entries.values().flat_map(list_tokens).collect(),
        other => vec![other.to_string()],
    }
}

/// Whether a rule in the manual explains why `mistake` in `lines[index]` changes `old` to `new`.
fn is_explained(
    mistake: Mistake,
    (lines, index): (&[(&str, &str)], usize),
    old: &Json,
    new: &Json,
) -> bool {
    let (field, line) = lines[index];
    let (previous_field, previous_line) = lines[index.saturating_sub(1)];
    let changes_only = |names: &[&str]| {
        let mut entries = old.as_object().unwrap().iter();
        entries.all(|(name, value)| names.contains(&&**name) || new[name] == *value)
    };
    let gains_token = |token: &str| {
        let mut tokens = list_tokens(&new[field]);
        let position = tokens.iter().rposition(|other| other == token);
        changes_only(&[field])
            && position.is_some_and(|position| {
                tokens.remove(position);
                let mut expected = list_tokens(&old[field]);
                tokens.sort();
                expected.sort();
                tokens == expected
            })
    };
    let is_root_line = !line.starts_with(' ');
    match mistake {
        // A value is the rest of its line, so text or a list gains the token.
        Mistake::ExtraToken(token) if gains_token(token.trim()) => true,
        Mistake::Separator(" = ") if gains_token("=") => true,
        // `\` starts a block only if it is the complete value.
        Mistake::ExtraToken(_) | Mistake::Separator(" = ") if line == "note \\" => {
            changes_only(&[field]) && new[field].as_str().unwrap().contains('\\')
        }
        // A block keeps the indentation beyond its margin.
        Mistake::Indent(_) | Mistake::Outdent(1) if field == "note" && !is_root_line => {
            changes_only(&[field]) && list_tokens(&new[field]) == list_tokens(&old[field])
        }
        // A line at the margin of a block, or deeper, is a line of that block.
        Mistake::Indent(2..) if previous_field == "note" && previous_line.starts_with(' ') => {
            changes_only(&[field, "note"]) && new["note"].as_str().unwrap().contains(line)
        }
        // A line that is aligned with another level is an unknown key there, with its children.
        Mistake::Indent(2..) if is_root_line && previous_field == "window" => {
            changes_only(&[field])
        }
        Mistake::Outdent(2) => changes_only(&[field]),
        _ => false,
    }
}

#[test]
fn reports_or_explains_each_typing_mistake() {
    let (mut rng, mut error_count) = (Rng::with_seed(1), 0);
    for _ in 0..40 {
        let settings = generate_settings(&mut rng);
        let text = lax::Options::new().native_only(true).to_string(&settings).unwrap();
        let (old, lines) = (json!(settings), list_lines(&text));
        for (index, mistake) in (0..lines.len()).flat_map(|index| MISTAKES.map(|m| (index, m))) {
            let Some(line) = apply_mistake(mistake, lines[index].1) else { continue };
            let mut typed = Vec::from_iter(lines.iter().map(|line| line.1));
            typed[index] = &line;
            let typed = typed.join("\n");
            match lax::from_str::<Settings>(&typed).map(|settings| json!(settings)) {
                Ok(new) => assert!(
                    new == old || is_explained(mistake, (&lines, index), &old, &new),
                    "{mistake:?} in line {index} of\n{typed}\ngives {new}"
                ),
                Err(error) => {
                    assert!(error.line() > 0, "{error}");
                    error_count += 1;
                }
            }
        }
    }
    assert!(error_count > 1000, "only {error_count} mistakes were reported");
}
