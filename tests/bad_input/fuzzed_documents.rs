//! Regression tests for the findings of the fuzz targets that edit a document.

use triform::lax;

#[test]
fn writes_multiline_text_above_children_as_heredoc() {
    #[derive(serde::Deserialize, serde::Serialize)]
    struct Text {
        a: String,
    }
    type Edit = fn(&mut lax::Document) -> triform::Result<()>;

    let edits: [Edit; 3] = [
        |document| document.set("a", "x\nEND"),
        |document| document.set_text("a", "x\nEND"),
        |document| document.update(&Text { a: "x\nEND".into() }),
    ];
    for edit in edits {
        let mut document = lax::Document::parse("a y\n b c\n").unwrap();
        edit(&mut document).unwrap();
        assert_eq!(document.to_string(), "a < END_\n  x\n  END\n  END_\n b c\n");
        assert_eq!(document.read::<Text>().unwrap().a, "x\nEND");
    }
}
