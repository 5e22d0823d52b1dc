//! The idioms of Laidout's documents.

use triform::lax::{self, Flag};
use triform::value;

use crate::formats::Lax;
use crate::{A, Check, a, s, types};

types! {
    struct Valued<T> { #[serde(rename = "$value")] value: T, id: String }
    struct Socket<T> { #[serde(rename = "$value")] name: String, #[serde(rename = "$rest")] rest: T }
    enum Data { DoubleValue(f64), StringValue(String), Unset }
}

#[test]
fn round_trips_value_beside_children() {
    Lax::assert_round_trip("a 0\n  id p\n", a(Valued { value: 0, id: s("p") }));
    Lax::assert_round_trip("a Limbo 1\n  id p\n", a(Valued { value: s("Limbo 1"), id: s("p") }));
    Lax::assert_round_trip("a 0 Image\n  id p\n", a(Valued { value: (0, s("Image")), id: s("p") }));
    Lax::assert_round_trip("a 0 1 2\n  id p\n", a(Valued { value: vec![0, 1, 2], id: s("p") }));
    Lax::assert_reads("a\n  id p\n", a(Valued { value: None::<u8>, id: s("p") }));
    Lax::assert_reads("a 0\n  a 1\n", a(a(1)));
}

#[test]
fn excludes_children_from_list_value() {
    Lax::assert_reads("a 1\n  id p\n", a(Valued { value: vec![value!(1)], id: s("p") }));
    Lax::assert_reads("a x\n  $value y\n", value!({ "a": { "$value": ["x", "y"] } }));
}

#[test]
fn round_trips_header() {
    types! { struct Document { a: u8, #[serde(rename = "$header")] header: String } }
    let document = Document { a: 1, header: s("Laidout 0.097 Document") };
    Lax::assert_round_trip("#Laidout 0.097 Document\na 1\n", document.clone());
    Lax::assert_writes_native("#Laidout 0.097 Document\na 1\n", &document);
    Lax::assert_reads("\u{feff}#Laidout 0.097 Document \r\na 1\r\n", document);
    Lax::assert_round_trip("#Polyp\na 1\n", Document { a: 1, header: s("Polyp") });
}

#[test]
fn writes_variant_as_value() {
    types! {
        enum Kind {
            Singles { pages: u8 },
            Net(A<u8>),
            Image { #[serde(rename = "$value")] index: u8, file: String },
            Plain,
        }
    }
    Lax::assert_round_trip("a Singles\n  pages 2\n", a(Kind::Singles { pages: 2 }));
    Lax::assert_round_trip("a Net\n  a 2\n", a(Kind::Net(a(2))));
    Lax::assert_round_trip("a Plain\n", a(Kind::Plain));
    Lax::assert_round_trip("a 3 Image\n  file f\n", a(Kind::Image { index: 3, file: s("f") }));
    let objects = vec![Kind::Singles { pages: 2 }, Kind::Plain];
    Lax::assert_reads("a 0 Singles\n  pages 2\na 1 Plain\n", a(objects));
}

#[test]
fn skips_unknown_variant() {
    types! { enum Kind { Image { id: u8 }, #[serde(other)] Other } }
    let objects = vec![Kind::Other, Kind::Image { id: 2 }];
    Lax::assert_reads("a 0 Gradient\n  id 1\na 1 Image\n  id 2\n", a(objects));
}

#[test]
fn reads_rest_as_enums() {
    fn create_socket<T>(rest: T) -> A<Socket<T>> {
        a(Socket { name: s("A"), rest })
    }
    Lax::assert_round_trip(
        "a A\n  DoubleValue 50.0\n",
        create_socket(Some(Data::DoubleValue(50.0))),
    );
    Lax::assert_round_trip("a A\n", create_socket(None::<Data>));
    Lax::assert_round_trip("a A\n", create_socket(Vec::<Data>::new()));
    let text = "a A\n  StringValue x\n  Unset\n  StringValue y\n";
    let [x, y] = ["x", "y"].map(|text| Data::StringValue(s(text)));
    Lax::assert_round_trip(text, create_socket(vec![x, Data::Unset, y]));
}

#[test]
fn encodes_flag_as_presence() {
    types! { struct Path { closed: Flag, hidden: Flag } }
    let path = Path { closed: Flag(true), hidden: Flag(false) };
    Lax::assert_round_trip("a\n  closed\n", a(path.clone()));
    Lax::assert_reads("a\n  closed yes\n", a(path));
    Lax::assert_round_trip("a\n", a(Path { closed: Flag(false), hidden: Flag(false) }));
}

#[test]
fn reads_bare_name_as_any_empty_value() {
    types! { struct Resources { kind: Option<String> } }
    Lax::assert_reads("a \n", a(s("")));
    Lax::assert_reads("a \n", a(Vec::<String>::new()));
    Lax::assert_reads("a \n", a(Vec::<u8>::new()));
    Lax::assert_reads("a \n", a(Resources { kind: None }));
}

#[test]
fn writes_mixed_scalars_as_tokens() {
    Lax::assert_round_trip("a vS 1.45 7.06\n", a((s("vS"), 1.45, 7.06)));
    Lax::assert_reads("a (0, 0.5) 0.02 on\n", a(((0.0, 0.5), 0.02, s("on"))));
}

#[test]
fn writes_tuples_as_duplicate_names_or_rows() {
    types! { struct Rows(#[serde(with = "lax::rows")] Vec<(u8, f64)>); }
    let tuples = vec![(1, 0.5), (2, 1.5)];
    Lax::assert_round_trip("a 1 0.5\na 2 1.5\n", a(tuples.clone()));
    Lax::assert_round_trip("a \\\n  1 0.5\n  2 1.5\n", a(Rows(tuples.clone())));
    Lax::assert_reads("a \\ #2 rows\n  1, 0.5 #first\n  (2 1.5)\n", a(tuples.clone()));
    Lax::assert_reads("a 1 0.5\na 2 1.5\n", a(Rows(tuples)));
    Lax::assert_reads("a 1 0.5\n", a(vec![(1, 0.5)]));
    Lax::assert_reads("a \\\n  1 2 3\n  4\n", a(vec![vec![1, 2, 3], vec![4]]));
}
