//! Which kind of Moondust file an input or an output is.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use triform::pgex::moondust::Kind;
use triform::{Map, Value, pgex};

use crate::args;

#[derive(Clone, Copy)]
pub struct Model {
    pub kind: Kind,
    is_inferred: bool,
}

type Names = BTreeMap<String, IgnoredAny>;

impl Model {
    pub fn detect_in_text(flag: Option<args::Model>, path: &Path, text: &[u8]) -> Option<Self> {
        #[derive(Default, Deserialize)]
        struct Head {
            #[serde(rename = "HEAD")]
            records: Vec<Names>,
        }
        Self::select(flag, path, || {
            // A legacy encoding does not affect the names.
            let text = String::from_utf8_lossy(text);
            let sections: Names = pgex::from_str(&text).ok()?;
            let head: Head = pgex::from_str(&text).unwrap_or_default();
            infer_kind(sections.keys(), head.records.iter().flat_map(Names::keys))
        })
    }

    pub fn detect_in_data(flag: Option<args::Model>, path: &Path, data: &Value) -> Option<Self> {
        let head = data["HEAD"].as_object().into_iter().flat_map(Map::keys);
        Self::select(flag, path, || infer_kind(data.as_object()?.keys(), head))
    }

    /// Returns the kind that `flag` or else the extension of `path` names, or else the inferred one.
    pub fn select(
        flag: Option<args::Model>,
        path: &Path,
        infer: impl FnOnce() -> Option<Kind>,
    ) -> Option<Self> {
        let named = match flag {
            Some(args::Model::Level) => Some(Kind::Level),
            Some(args::Model::World) => Some(Kind::World),
            Some(args::Model::Save) => Some(Kind::Save),
            Some(args::Model::Meta) => Some(Kind::Meta),
            Some(args::Model::None) => return None,
            None => {
                path.extension().and_then(|extension| Kind::from_extension(extension.to_str()?))
            }
        };
        Some(Self { kind: named.or_else(infer)?, is_inferred: named.is_none() })
    }

    /// Returns the `--model none` hint if the kind was inferred from section names.
    pub fn get_hint(self) -> Option<&'static str> {
        let hint = "its sections are named like Moondust's; if it is not, pass `--model none`";
        self.is_inferred.then_some(hint)
    }
}

/// Requires that Moondust knows at least half of the sections.
fn infer_kind<'a>(
    sections: impl Iterator<Item = &'a String>,
    head: impl Iterator<Item = &'a String>,
) -> Option<Kind> {
    let sections: Vec<_> = sections.map(String::as_str).collect();
    let kind = Kind::guess(&sections, &head.map(String::as_str).collect::<Vec<_>>())?;
    let known = sections.iter().filter(|name| kind.shape().field(name).is_some());
    (2 * known.count() >= sections.len()).then_some(kind)
}
