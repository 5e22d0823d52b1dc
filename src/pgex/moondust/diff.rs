//! Diff and merge of Moondust files: what identifies a record of each section.

use std::sync::OnceLock;

use super::schema::{Field, Presence, Schema};
use super::{Kind, Shape};
use crate::diff::hash::compute_hash;
use crate::diff::{Diff, InputError, Merged};
use crate::pgex::diff::model::{Identity, MemberModel, RecordModel};
use crate::pgex::diff::value::{ValueType, normalize_value};
use crate::pgex::diff::{compare_files, merge_files};

impl Kind {
    /// Compares two files of this kind by meaning. See [the guide](crate::diff).
    ///
    /// ```
    /// use triform::pgex::moondust::Kind;
    ///
    /// let old = "NPC\nID:89;X:64;Y:-32;MG:\"a\";\nNPC_END\n";
    /// let diff = Kind::Level.diff(old, old.replace("\"a\"", "\"b\""))?;
    /// assert_eq!(diff.to_string(), "NPC 0 (ID 89 at 64,-32): message \"a\" -> \"b\"\n");
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn diff(self, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Result<Diff, InputError> {
        compare_files([old.as_ref(), new.as_ref()], self.get_model())
    }

    /// Merges the changes from `base` to `theirs` into `ours`. See [the guide](crate::diff).
    ///
    /// ```
    /// use triform::pgex::moondust::Kind;
    ///
    /// let level = |npc| format!("NPC\n{npc}\nNPC_END\n");
    /// let [ours, base, theirs] = ["ID:1;X:32;Y:0;", "ID:1;X:0;Y:0;", "ID:1;X:0;Y:0;FD:1;"].map(level);
    /// assert_eq!(Kind::Level.merge(ours, base, theirs)?.text, level("ID:1;X:32;Y:0;FD:1;"));
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn merge(
        self,
        ours: impl AsRef<[u8]>,
        base: impl AsRef<[u8]>,
        theirs: impl AsRef<[u8]>,
    ) -> Result<Merged, InputError> {
        let files = [ours.as_ref(), base.as_ref(), theirs.as_ref()];
        merge_files(files, self.get_model(), &self)
    }

    fn get_model(self) -> &'static RecordModel {
        static MODELS: [OnceLock<RecordModel>; 4] = [const { OnceLock::new() }; 4];
        MODELS[self as usize].get_or_init(|| build_model("", self.schema()))
    }
}

/// Builds the model of the records in the section or field `name`.
fn build_model(name: &str, schema: Schema) -> RecordModel {
    let fields = schema.item().unwrap_or(schema).get_fields();
    let is_single = matches!(schema.shape(), Shape::Record(_));
    let identity = Identity { is_single, ..get_identity(name) };
    // In these, order affects only which of two overlapping objects is in front. Warps, and the
    // objects of a world map, are referred to by their index.
    let is_unordered =
        matches!(name, "BLOCK" | "BGO" | "NPC" | "PHYSICS") || !identity.key.is_empty();
    let members = fields.iter().map(|field| build_member(field, fields, &identity)).collect();
    RecordModel { identity, is_unordered, members }
}

fn build_member(field: &Field, siblings: &[Field], identity: &Identity) -> MemberModel {
    let &Field { marker, presence, schema, .. } = field;
    let value_type = match schema.shape() {
        Shape::Integer | Shape::Float => ValueType::Number,
        _ if schema.is_json() => ValueType::Json,
        _ => ValueType::Other,
    };
    let default = match schema.shape() {
        _ if presence != Presence::Optional => None,
        Shape::Record(_) | Shape::List(Shape::Bool) => None,
        Shape::List(_) => Some("[]".into()),
        _ => schema.encode(&schema.default_value()).ok().flatten(),
    };
    let default = default.map(|text| String::from(normalize_value(&text, value_type)));
    // A name that several markers share, such as that of a warp's two coordinates, is ambiguous.
    let is_name_shared = siblings.iter().any(|other| {
        other.schema.field_name() == schema.field_name()
            && other.marker != marker
            && other.presence != Presence::Legacy
    });
    MemberModel {
        marker,
        packed_marker: field.packed,
        marker_hash: compute_hash(marker),
        role: identity.get_role(marker),
        name: if is_name_shared { marker } else { schema.field_name() },
        value_type,
        default_integer: default.as_ref().and_then(|text| text.parse().ok()),
        default,
        records: if schema.item().unwrap_or(schema).get_fields().is_empty() {
            RecordModel::default()
        } else {
            build_model(marker, schema)
        },
    }
}

fn get_identity(name: &str) -> Identity {
    let by_key = |key| Identity { key, ..Identity::default() };
    let by_position = |class| Identity { class, position: &["X", "Y"], ..Identity::default() };
    match name {
        "BLOCK" | "BGO" | "NPC" | "TILES" | "SCENERY" | "PATHS" | "MUSICBOXES" | "LEVELS" => {
            by_position(&["ID"])
        }
        "PHYSICS" => by_position(&["ET"]),
        "AREARECTS" => by_position(&["W", "H"]),
        // A warp has no type, so it is recognized by either of its ends.
        "DOORS" => Identity { position: &["IX", "IY"], ..by_position(&["OX", "OY"]) },
        "SECTION" => by_key(&["SC"]),
        "STARTPOINT" | "SSS" | "CHARACTERS" | "VIZ_LEVELS" | "VIZ_PATHS" | "VIZ_SCENERY" => {
            by_key(&["ID"])
        }
        "LAYERS" => by_key(&["LR"]),
        "EVENTS_CLASSIC" => by_key(&["ET"]),
        "VARIABLES" | "ARRAYS" | "SCRIPTS" => by_key(&["N"]),
        "CUSTOM_ITEMS_38A" => by_key(&["T", "ID"]),
        "META_BOOKMARKS" => by_key(&["BM"]),
        "STARS" => by_key(&["L", "S"]),
        "SAVED_LAYERS" | "LEVEL_INFO" => by_key(&["L"]),
        "USERDATA" => by_key(&["L", "SN", "LN"]),
        _ => Identity::default(),
    }
}
