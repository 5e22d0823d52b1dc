//! The changes between two dictionaries or two containers, named by chunk and key.

use foldhash::HashMap;

use super::{Chunk, Container, Properties, Property};
use crate::Result;
use crate::diff::{Diff, InputError, Subject, Version, describe_change, escape_controls, sequence};

/// Compares two dictionaries, or two containers, by meaning. See [the guide](crate::diff).
///
/// No bytes are the same as an empty dictionary or container, which is how git represents a file that
/// does not exist.
///
/// ```
/// let diff = triform::veado::diff(b"\x01\x04name\x03hat\0", b"\x01\x04name\x03cap\0")?;
/// assert_eq!(diff.to_string(), "/name: \"hat\" -> \"cap\"\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn diff(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> std::result::Result<Diff, InputError> {
    let (old, new, mut diff) = (old.as_ref(), new.as_ref(), Diff::default());
    if [old, new].iter().any(|file| file.starts_with(Container::SIGNATURE)) {
        let old = Version::Old.attribute(parse_or_default(old, parse_container))?;
        let new = Version::New.attribute(parse_or_default(new, parse_container))?;
        compare_containers(&old, &new, &mut diff);
    } else {
        let old = Version::Old.attribute(parse_or_default(old, Properties::parse))?;
        let new = Version::New.attribute(parse_or_default(new, Properties::parse))?;
        compare_dictionaries(&Subject::default(), &old, &new, &mut diff);
    }
    Ok(diff)
}

fn parse_or_default<'a, T: Default>(file: &'a [u8], parse: fn(&'a [u8]) -> Result<T>) -> Result<T> {
    if file.is_empty() { Ok(T::default()) } else { parse(file) }
}

/// Parses a container, and checks its dictionaries.
fn parse_container(file: &[u8]) -> Result<Container<'_>> {
    let container = Container::parse(file)?;
    for chunk in container.chunks().filter(|chunk| chunk.has_properties()) {
        chunk.split_payload()?;
    }
    Ok(container)
}

fn compare_dictionaries(parent: &Subject, old: &Properties, new: &Properties, diff: &mut Diff) {
    let mut report = |key: &str, description: String| {
        let key = escape_controls(key);
        let [label, scope] = [&parent.label, &parent.scope].map(|path| format!("{path}/{key}"));
        diff.push(&Subject { label, scope }, &description);
    };
    for (key, value) in old.iter().filter(|(key, _)| new.get(key).is_none()) {
        report(key, format!("removed {value:?}"));
    }
    for (key, new) in new.iter() {
        match old.get(key) {
            None => report(key, format!("added {new:?}")),
            Some(old) if is_equivalent(old, new) => {}
            Some(old) => report(key, describe_change(&format!("{old:?}"), &format!("{new:?}"))),
        }
    }
}

/// An integer has several encodings: zero has either sign, and a varint may be padded.
fn is_equivalent(old: &Property, new: &Property) -> bool {
    old == new || old.as_i128().is_some_and(|integer| new.as_i128() == Some(integer))
}

fn compare_containers(old: &Container, new: &Container, diff: &mut Diff) {
    let has_counterpart = |chunk: &Chunk, other: &Container| {
        other.chunk(chunk.id()).is_some_and(|other| other.kind() == chunk.kind())
    };
    let (kept, removed): (Vec<_>, Vec<_>) =
        old.chunks().partition(|chunk| has_counterpart(chunk, new));
    for chunk in removed {
        diff.push_with_summary(&get_subject(chunk), &describe_chunk("removed", chunk), "removed");
    }
    let ranks: HashMap<_, _> =
        kept.iter().enumerate().map(|(rank, chunk)| (chunk.id(), rank)).collect();
    let pairs = new
        .chunks()
        .enumerate()
        .filter_map(|(index, chunk)| Some((index as u32, *ranks.get(&chunk.id())? as u32)));
    let mut ordered = sequence::select_increasing(pairs.collect()).into_iter().peekable();
    for (index, chunk) in new.chunks().enumerate() {
        let Some(&rank) = ranks.get(&chunk.id()) else {
            diff.push_with_summary(&get_subject(chunk), &describe_chunk("added", chunk), "added");
            continue;
        };
        if ordered.next_if(|pair| pair.0 as usize == index).is_none() {
            diff.push(&get_subject(chunk), "reordered");
        }
        if kept[rank].payload() != chunk.payload() {
            compare_chunks(kept[rank], chunk, diff);
        }
    }
    // The end marker is optional, so only what is not zero is data.
    let has_data = |trailer: &&[u8]| trailer.iter().any(|&byte| byte != 0);
    let [old, new] =
        [old, new].map(|file| Some(&*file.trailer).filter(has_data).unwrap_or_default());
    compare_bytes(&Subject::default(), "bytes after the last chunk", old, new, diff);
}

fn compare_chunks(old: &Chunk, new: &Chunk, diff: &mut Diff) {
    let subject = get_subject(new);
    let [Ok((old_parts, old_keys)), Ok((new_parts, new_keys))] =
        [old, new].map(|chunk| Result::Ok((chunk.split_payload()?, chunk.properties()?)))
    else {
        return compare_bytes(&subject, "payload", old.payload(), new.payload(), diff);
    };
    let path = Subject { label: format!("/{}", new.id()), scope: "/*".into() };
    compare_bytes(&subject, "bytes before the dictionary", old_parts[0], new_parts[0], diff);
    compare_dictionaries(&path, &old_keys, &new_keys, diff);
    compare_bytes(&subject, "bytes after the dictionary", old_parts[2], new_parts[2], diff);
}

fn compare_bytes(subject: &Subject, name: &str, old: &[u8], new: &[u8], diff: &mut Diff) {
    if old != new {
        let summary = format!("{name} changed");
        let description = format!("{summary}, {} -> {} bytes", old.len(), new.len());
        diff.push_with_summary(subject, &description, &summary);
    }
}

fn get_subject(chunk: &Chunk) -> Subject {
    let kind = escape_controls(chunk.kind());
    Subject { label: format!("/{} ({kind})", chunk.id()), scope: format!("/* ({kind})") }
}

fn describe_chunk(verb: &str, chunk: &Chunk) -> String {
    let keys = chunk.properties().map(|properties| format!(" with {properties:?}"));
    format!("{verb}, {} bytes{}", chunk.payload().len(), keys.unwrap_or_default())
}
