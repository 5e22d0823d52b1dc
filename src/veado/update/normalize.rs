//! Lists, which are keys by index or packed floats, in a representation that the merge can pair.

use super::Key;
use crate::document::update::{Normalized, Tree};
use crate::path;
use crate::veado::Property;

/// Replaces an element's index while a list is merged. No segment can be this.
const ELEMENT: &str = "/";

pub fn normalize_node(node: &Key, old: &Key, new: &Key) -> Option<Normalized<Key>> {
    let (elements, [old, new]) = if get_floats(node).is_some() && old.to_property().is_none() {
        (None, [pack_floats(old)?, pack_floats(new).unwrap_or_else(|| new.clone())])
    } else if get_floats(node).is_some() && get_floats(old).is_some() && is_list(new) {
        (None, [old.clone(), pack_floats(new)?])
    } else if node.get_children().iter().any(|child| get_index(child).is_some()) && is_list(old) {
        let new = if is_list(new) { remove_indices(&unpack_floats(new)) } else { new.clone() };
        (Some(vec![remove_indices(node)]), [remove_indices(&unpack_floats(old)), new])
    } else {
        return None;
    };
    Some(Normalized { elements, old: vec![old], new: vec![new] })
}

fn get_index(key: &Key) -> Option<usize> {
    path::parse_index(&key.segment)
}

fn get_floats(key: &Key) -> Option<Vec<f64>> {
    key.to_property()?.to_floats()
}

fn is_list(key: &Key) -> bool {
    match key.get_children() {
        [] => get_floats(key).is_some_and(|floats| floats.len() > 1),
        children => {
            children.iter().enumerate().all(|(index, child)| get_index(child) == Some(index))
        }
    }
}

/// Returns a struct or a list of floats as one value.
fn pack_floats(key: &Key) -> Option<Key> {
    let float = |child| get_floats(child).filter(|one| one.len() == 1)?.pop();
    let floats: Vec<f64> = key.get_children().iter().map(float).collect::<Option<_>>()?;
    (!floats.is_empty()).then(|| Key::new(&key.segment, vec![(&Property::from(floats)).into()]))
}

/// Returns packed floats as a key for each.
fn unpack_floats(key: &Key) -> Key {
    let Some(floats) = get_floats(key) else { return key.clone() };
    let element = |(index, float): (usize, f64)| {
        (None, Key::new(&index.to_string(), vec![(&Property::from(float)).into()]))
    };
    Key::new(&key.segment, Vec::new())
        .with_children(floats.into_iter().enumerate().map(element).collect())
}

fn remove_indices(list: &Key) -> Key {
    let mut children = list.get_children().to_vec();
    children.sort_by_key(get_index);
    for child in children.iter_mut().filter(|child| get_index(child).is_some()) {
        (child.segment, child.name) = (ELEMENT.into(), "".into());
    }
    list.with_children(children.into_iter().map(|child| (None, child)).collect())
}

pub fn restore_indices(mut list: Key) -> Key {
    let children = std::rc::Rc::make_mut(&mut list.children).iter_mut();
    for (index, child) in children.filter(|child| &*child.segment == ELEMENT).enumerate() {
        child.segment = index.to_string().into();
        child.name = child.segment.clone();
    }
    list
}
