//! serde_spanned gives a value its range of bytes.

use serde::Deserialize;
use serde_spanned::Spanned;
use triform::{lax, pgex, veado};

use crate::{A, Point};

#[derive(Deserialize)]
struct SpannedFields {
    name: Spanned<String>,
    sizes: Vec<Spanned<u8>>,
    at: Spanned<Point>,
}

impl SpannedFields {
    fn slice_spans<'a>(&self, text: &'a str) -> [&'a str; 3] {
        assert_eq!((&**self.name.get_ref(), *self.sizes[1].get_ref()), ("é b", 20));
        assert_eq!(*self.at.get_ref(), Point { x: 1, y: 2 });
        [self.name.span(), self.sizes[1].span(), self.at.span()].map(|span| &text[span])
    }
}

#[test]
fn reports_spans_in_pgex() {
    let text = "\u{feff}a\nname: \"é b\" ;sizes:[10,20];\nat\nx:1;y:2;\nat_END\na_END\n";
    let read: A<SpannedFields> = pgex::from_str(text).unwrap();
    assert_eq!(read.a.slice_spans(text), ["\"é b\"", "20", "x:1;y:2;"]);
}

#[test]
fn reports_spans_in_lax() {
    let text = "\u{feff}name é b # who\nat\n  x 1\n  y 2\nsizes 10, 20\n";
    let read: SpannedFields = lax::from_str(text).unwrap();
    assert_eq!(read.slice_spans(text), ["é b", "20", "at\n  x 1\n  y 2"]);
}

#[test]
fn reports_spans_in_veado() {
    let bytes = veado::to_bytes(&A { a: A { a: "text" } }).unwrap();
    let read: A<A<Spanned<&str>>> = veado::from_bytes(&bytes).unwrap();
    assert_eq!((&bytes[read.a.a.span()], *read.a.a.get_ref()), (&b"text"[..], "text"));
}
