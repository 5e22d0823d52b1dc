//! The `switch` example, compiled and run with each of its three `use` lines.
#![allow(clippy::duplicate_mod, reason = "compiling one file three times is the test")]

#[path = "../../examples/switch"]
mod json {
    use serde_json as format;
    pub mod program;
}

#[path = "../../examples/switch"]
mod pgex {
    use triform::pgex as format;
    pub mod program;
}

#[path = "../../examples/switch"]
mod lax {
    use triform::lax as format;
    pub mod program;
}

#[test]
fn produces_same_report_in_each_format() {
    let (saved, report) = json::program::run().unwrap();
    assert!(saved.contains(r#""player": "007""#), "{saved}");
    let others =
        [(pgex::program::run(), r#"player:"007";"#), (lax::program::run(), "player 007\n")];
    for (result, player) in others {
        let (saved, same_report) = result.unwrap();
        assert!(saved.contains(player), "{saved}");
        assert_eq!(same_report, report);
    }
}
