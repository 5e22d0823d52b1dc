//! What the editor keeps beside a level or a world map.

use serde::{Deserializer, Serializer, ser};

use super::Schema;
use super::encoding::{Encoding, Standard};
use super::float::Precision;
use super::macros::records;
use super::record::Record;
use super::schema::{Field, Syntax};

records! {
    /// A `.meta` file: the bookmarks of a level or world that is saved in the SMBX 1.3 format.
    struct Meta: Meta {
        /// The editor's saved views.
        bookmarks: Vec<Bookmark> => META_BOOKMARKS as SingleBookmarks;
    }

    /// A saved view in the editor.
    struct Bookmark {
        /// Its name.
        name: String => BM(always);
        /// The camera's x.
        x: f64 => X(always);
        /// The camera's y.
        y: f64 => Y(always);
    }

    /// Where a rescue copy came from, which the editor writes when it crashes.
    struct Crash {
        /// Whether the file had never been saved.
        was_untitled: bool => UT(always);
        /// Whether it had unsaved changes.
        was_modified: bool => MD(always);
        /// Its format: 0 PGE-X, 1 SMBX 1.3, 2 38A.
        format: i32 => FF(always);
        /// The version of that format.
        format_version: u32 = 64 => FV(always);
        /// The file's name.
        file_name: String => N(always);
        /// Its directory.
        folder: String => P(always);
        /// Its full path.
        path: String => FP(always);
    }
}

/// The bookmarks of a `.meta` file, whose coordinates the classic parser reads as `f32`.
struct SingleBookmarks;

impl Encoding<Vec<Bookmark>> for SingleBookmarks {
    const SCHEMA: Schema = {
        const SINGLE: Syntax = Syntax::Float(Precision::ClassicSingle);
        const FIELDS: &[Field] = &[
            Field { ..Bookmark::FIELDS[0] },
            Field {
                schema: Schema { syntax: SINGLE, ..Bookmark::FIELDS[1].schema },
                ..Bookmark::FIELDS[1]
            },
            Field {
                schema: Schema { syntax: SINGLE, ..Bookmark::FIELDS[2].schema },
                ..Bookmark::FIELDS[2]
            },
        ];
        const RECORD: Schema = Schema::new(Bookmark::SCHEMA.shape, Syntax::Record(FIELDS));
        Schema { syntax: Syntax::Section(&RECORD), ..<Standard as Encoding<Vec<Bookmark>>>::SCHEMA }
    };

    fn deserialize_into<'de, D: Deserializer<'de>>(
        slot: &mut Vec<Bookmark>,
        from: D,
    ) -> Result<(), D::Error> {
        Standard::deserialize_into(slot, from)
    }

    fn serialize<S: Serializer>(bookmarks: &Vec<Bookmark>, to: S) -> Result<S::Ok, S::Error> {
        let coordinates = bookmarks.iter().flat_map(|bookmark| [bookmark.x, bookmark.y]);
        // `Standard` reports the others, with their path.
        for coordinate in coordinates.filter(|&value| Precision::Double.accepts(value)) {
            Precision::ClassicSingle.check(coordinate).map_err(ser::Error::custom)?;
        }
        Standard::serialize(bookmarks, to)
    }
}
