//! Types that cover serde's data model. Names are short and fields optional, so that a fuzzer
//! finds them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use triform::{Value, lax, pgex};

/// Declares structs whose fields may all be missing.
macro_rules! models {
    ($($item:item)*) => {$(
        #[derive(Default, Deserialize, Serialize)]
        #[serde(default)]
        $item
    )*};
}

models! {
    /// The data types that are read without `deserialize_any`.
    pub struct Plain {
        a: Option<Box<Plain>>,
        b: bool,
        c: Option<char>,
        e: Vec<Choice>,
        f: f64,
        i: i128,
        l: Vec<Plain>,
        m: BTreeMap<String, String>,
        n: Vec<Vec<i8>>,
        o: Vec<Option<String>>,
        p: Point,
        q: BTreeMap<u8, Point>,
        s: String,
        t: Option<(String, u8, bool)>,
        v: Vec<bool>,
        w: Vec<f32>,
        z: ByteBuf,
    }

    pub struct Point {
        x: f64,
        y: f64,
    }

    /// The data types that are read through serde's buffer, and so may be retried.
    pub struct Buffered {
        a: Option<Flattened>,
        c: Vec<CatchAll>,
        e: Vec<Tagged>,
        o: Option<FlattenedOption>,
        u: Vec<Untagged>,
    }

    pub struct Flattened {
        s: String,
        #[serde(flatten)]
        flags: Flags,
    }

    pub struct FlattenedOption {
        s: String,
        #[serde(flatten)]
        required: Option<Required>,
    }

    pub struct Flags {
        b: bool,
        l: Vec<Point>,
        v: Vec<bool>,
    }

    /// Skips every entry.
    pub struct NoFields {}

    /// The encodings that only PGE-X has.
    pub struct PgexEncodings {
        a: Option<Box<PgexEncodings>>,
        #[serde(with = "pgex::nested")]
        l: Vec<Point>,
        #[serde(with = "pgex::hex")]
        m: String,
        #[serde(with = "pgex::plain_text")]
        s: String,
    }

    /// The encodings that only Lax has.
    pub struct LaxEncodings {
        #[serde(rename = "$value")]
        value: String,
        a: Vec<LaxEncodings>,
        b: lax::Flag,
        #[serde(with = "lax::rows")]
        t: Vec<(String, f64)>,
        #[serde(rename = "$rest")]
        rest: Vec<lax::Attribute>,
    }
}

#[derive(Deserialize, Serialize)]
pub enum Choice {
    U,
    N(String),
    T(u8, bool),
    S { x: u8 },
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "t")]
pub enum Tagged {
    U,
    N(Flags),
}

/// serde discards the errors of the tagged variants, and passes the same buffer to `Other`.
#[derive(Deserialize, Serialize)]
#[serde(tag = "t")]
pub enum CatchAll {
    U,
    N(Required),
    #[serde(untagged)]
    Other(BTreeMap<String, Value>),
}

/// Has only newtype variants: without `self_describing`, two struct or tuple variants can be
/// written as the same bytes.
#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub enum Untagged {
    Bool(bool),
    Integer(i64),
    String(String),
    Bits(Vec<bool>),
    Records(Vec<Required>),
    Record(Required),
}

/// A bool and an integer, which veado and PGE-X can write as the same bytes.
#[derive(Deserialize, Serialize)]
pub struct Required {
    b: bool,
    n: u8,
}
