//! Laidout's documents and nodes, through derived structs that preserve unknown attributes.

mod model;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::lax::{self, Attribute};

use self::model::{Data, Document, Imposition, Nodes, Object, Paper};
use crate::support;

/// The tokens of the attribute's value, with numbers in canonical form.
fn normalize_tokens(attribute: &Attribute) -> Vec<String> {
    let words = attribute.value().unwrap_or_default().split([' ', '\n', ',', '(', ')']);
    let normalize = |word: &str| word.parse().map_or(word.into(), |number: f64| number.to_string());
    words.filter(|word| !word.is_empty()).map(normalize).collect()
}

/// Compares two trees, in which only the order of different names may differ.
fn assert_same(before: &Attribute, after: &Attribute, path: &str) {
    assert_eq!(normalize_tokens(before), normalize_tokens(after), "{path}");
    let [before, after] = [before, after].map(|parent| {
        let mut children: Vec<_> = parent.children().collect();
        children.sort_by_key(|child| child.name());
        children
    });
    let [old, new] = [&before, &after].map(|side| Vec::from_iter(side.iter().map(|a| a.name())));
    assert_eq!(old, new, "{path}");
    for (before, after) in before.iter().zip(after) {
        assert_same(before, after, &format!("{path}/{}", before.name()));
    }
}

/// Reads a text, having checked that it is written back with nothing missing and nothing added.
fn parse_and_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(text: &str) -> T {
    let value: T = lax::from_str(text).unwrap();
    assert!(lax::from_str::<T>(&lax::to_string(&value).unwrap()).unwrap() == value);
    let written = lax::Options::new().native_only(true).to_string(&value).unwrap();
    let [before, after] = [text, &written].map(|text| lax::Document::parse(text).unwrap());
    assert_eq!(before.header(), after.header());
    assert_same(&before, &after, "");
    value
}

fn load_file<T: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str) -> T {
    parse_and_round_trip(
        &std::fs::read_to_string(support::get_corpus_path("lax").join(name)).unwrap(),
    )
}

fn get_objects(document: &Document, page: usize) -> &[Object] {
    &document.page[page].layer[0].kids.as_ref().unwrap().object
}

fn get_size(paper: &Paper) -> (&str, f64, f64) {
    (&paper.name, paper.width, paper.height)
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_booklet() {
    let booklet: Document = load_file("booklet.laidout");
    let Imposition::SignatureImposition { signature, .. } = &booklet.imposition else { panic!() };
    let paper = &signature[0].partition.paper;
    assert_eq!(get_size(paper), ("letter", 8.5, 11.0));
    assert_eq!(paper.orientation.as_deref(), Some("landscape"));
    assert_eq!(booklet.page.len(), 8);
    for page in &booklet.page {
        let [Object::CaptionData(caption)] = get_objects(&booklet, page.index) else { panic!() };
        assert_eq!(caption.config.text, (page.index + 1).to_string());
    }
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_cube() {
    let cube: Document = load_file("cube.doc");
    assert_eq!(cube.header, "Laidout 0.093.1 Document");
    let Imposition::NetImposition { papers: Some(papers), .. } = &cube.imposition else { panic!() };
    assert_eq!(get_size(&papers.paper[0]), ("letter", 8.5, 11.0));
    assert!(papers.paper[0].portrait.0);
    assert_eq!(Vec::from_iter(cube.page.iter().map(|page| page.index)), [0, 1, 2, 3, 4, 5]);
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_each_object_kind() {
    let document: Document = load_file("test-all-objects.laidout");
    let [
        Object::ImageData(image),
        Object::GradientData(gradient),
        Object::PathsData(paths),
        Object::ColorPatchData(colors),
        Object::ImagePatchData(mesh),
        Object::EngraverFillData(engraving),
        Object::CaptionData(title),
        ..,
    ] = get_objects(&document, 0)
    else {
        panic!()
    };
    assert_eq!((image.config.width, image.config.matrix[5]), (394, 7.490209799));
    assert_eq!(gradient.config.spot[1].rgba, [65535, 0, 0, 65535]);
    let path = &paths.config.path[0];
    assert!(path.closed.0);
    assert_eq!(path.points[0], ("vS".into(), 1.454237288, 7.066101695));
    assert_eq!(path.weight[1], (3.3704, 0.0, 0.3443507241, 0.0));
    assert_eq!(colors.config.points[..2].iter().map(Vec::len).collect::<Vec<_>>(), [6, 2]);
    assert_eq!((mesh.index, mesh.config.points.len()), (4, 16));
    assert_eq!(engraving.config.group[0].directionv, (0.7962413507, -0.6049791));
    assert_eq!(title.config.text.lines().count(), 2);
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_node_graph() {
    let nodes: Nodes = load_file("somethread.nodes");
    assert_eq!((nodes.node.len(), nodes.connections.connect.len()), (10, 10));
    let math = &nodes.node[4];
    assert_eq!((&*math.kind, &*math.label, math.xywh[3]), ("Math2", "Math 2", 127.5));
    let inputs: Vec<_> = math.inputs.iter().map(|socket| (&*socket.name, &socket.data)).collect();
    assert_eq!(inputs[1..], [("A", &None), ("B", &Some(Data::DoubleValue(50.0)))]);
}
