//! As much of Laidout's files as a user might model.

use triform::lax::{Attribute, Flag};

use crate::types;

type Matrix = [f64; 6];

/// Declares structs whose last field keeps the children that the others do not claim.
macro_rules! open_structs {
    ($(struct $name:ident$(<$config:ident>)? { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {
        types! {$(
            pub struct $name$(<$config>)? {
                $($(#[$meta])* pub $field: $type,)*
                #[serde(rename = "$rest")]
                rest: Vec<Attribute>,
            }
        )*}
    };
}

open_structs! {
    struct Document {
        #[serde(rename = "$header")] header: String,
        imposition: Imposition,
        page: Vec<Page>,
    }
    struct Signature { partition: Partition }
    struct Partition { paper: Paper }
    struct Papers { paper: Vec<Paper> }
    struct Paper {
        name: String,
        width: f64,
        height: f64,
        matrix: Option<Matrix>,
        portrait: Flag,
        orientation: Option<String>,
    }
    struct Page { #[serde(rename = "$value")] index: usize, layer: Vec<Layer> }
    struct Layer {
        #[serde(rename = "$value")] index: usize,
        matrix: Option<Matrix>,
        visible: Flag,
        kids: Option<Kids>,
    }
    struct Kids { object: Vec<Object> }

    struct Placed<T> { #[serde(rename = "$value")] index: usize, id: String, config: T }
    struct Image { matrix: Matrix, filename: String, previewfile: String, width: u32 }
    struct Gradient { matrix: Matrix, linear: Flag, spot: Vec<Spot> }
    struct Spot { t: f64, rgba: [u16; 4] }
    struct Paths { matrix: Matrix, path: Vec<Path> }
    struct Path {
        #[serde(rename = "$value")] index: usize,
        closed: Flag,
        #[serde(with = "triform::lax::rows")] points: Vec<(String, f64, f64)>,
        #[serde(default)] weight: Vec<(f64, f64, f64, f64)>,
    }
    struct Patch { matrix: Matrix, #[serde(with = "triform::lax::rows")] points: Vec<Vec<f64>> }
    struct Engraving { mesh: Patch, group: Vec<Strokes> }
    struct Strokes { position: (f64, f64), directionv: (f64, f64) }
    struct Caption { matrix: Matrix, fontsize: f64, color: String, text: String }

    struct Nodes {
        #[serde(rename = "$header")] header: String,
        node: Vec<Node>,
        connections: Connections,
    }
    struct Node {
        #[serde(rename = "$value")] kind: String,
        label: String,
        show_preview: Flag,
        xywh: [f64; 4],
        #[serde(rename = "in", default)] inputs: Vec<Socket>,
        #[serde(rename = "out", default)] outputs: Vec<Socket>,
    }
    struct Connections { connect: Vec<String> }
}

types! {
    #[expect(clippy::enum_variant_names, reason = "the names are Laidout's")]
    pub enum Imposition {
        Singles { defaultpapers: Papers, #[serde(rename = "$rest")] rest: Vec<Attribute> },
        NetImposition { papers: Option<Papers>, #[serde(rename = "$rest")] rest: Vec<Attribute> },
        SignatureImposition {
            signature: Vec<Signature>,
            #[serde(rename = "$rest")] rest: Vec<Attribute>,
        },
    }

    #[expect(clippy::enum_variant_names, reason = "the names are Laidout's")]
    pub enum Object {
        ImageData(Placed<Image>),
        GradientData(Placed<Gradient>),
        PathsData(Placed<Paths>),
        ColorPatchData(Placed<Patch>),
        ImagePatchData(Placed<Patch>),
        EngraverFillData(Placed<Engraving>),
        CaptionData(Placed<Caption>),
    }

    pub struct Socket {
        #[serde(rename = "$value")] pub name: String,
        #[serde(rename = "$rest")] pub data: Option<Data>,
    }

    #[expect(clippy::enum_variant_names, reason = "the names are Laidout's")]
    pub enum Data {
        BooleanValue(bool),
        DoubleValue(f64),
        StringValue(String),
        ColorValue(String),
        EnumValue(String),
    }
}
