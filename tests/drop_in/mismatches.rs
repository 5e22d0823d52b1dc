//! A value that is read as another type than it was written from is an error, as in serde_json.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::{Value, pgex};

use crate::formats::{Format, Pgex, Veado};
use crate::{in_each_format, map, s, types};

types! {
    struct Field<T> { a: T }
    #[derive(Default)]
    #[serde(default)]
    struct Server { host: String, #[serde(skip_serializing_if = "Option::is_none")] port: Option<u16> }
}

fn create_server(host: &str) -> Server {
    Server { host: host.into(), port: Some(1) }
}

#[track_caller]
fn assert_rejected<F: Format, T: DeserializeOwned + Debug>(written: impl Serialize) {
    let written = Field { a: written };
    assert!(serde_json::from_value::<Field<T>>(serde_json::to_value(&written).unwrap()).is_err());
    let bytes = F::to_vec(&written).unwrap();
    let through_value = F::from_slice::<Value>(&bytes).and_then(F::from_value);
    for read in [F::from_slice::<Field<T>>(&bytes), F::deserialize_direct(&bytes), through_value] {
        let is_rejected =
            read.as_ref().is_err_and(|error| error.is_data() && error.path().starts_with('a'));
        assert!(is_rejected, "{read:?} from {}", F::show(&bytes));
    }
}

#[test]
fn rejects_list_as_struct_or_map() {
    fn check<F: Format>() {
        assert_rejected::<F, Server>([create_server("a"), create_server("b")]);
        assert_rejected::<F, Server>([Server::default(), create_server("b")]);
    }
    in_each_format!(check());
    let servers = [create_server("a"), create_server("b")];
    assert_rejected::<Pgex, BTreeMap<String, Server>>(&servers);
    assert_rejected::<crate::formats::Lax, BTreeMap<String, Server>>(&servers);
    assert_rejected::<Pgex, BTreeMap<String, u8>>([Field { a: 2 }, Field { a: 3 }]);
}

#[test]
fn rejects_map_as_list() {
    let servers = map!("a" => create_server("a"), "b" => create_server("b"));
    assert_rejected::<Pgex, Vec<Server>>(&servers);
    assert_rejected::<Veado, Vec<Server>>(&servers);
}

#[test]
fn rejects_struct_as_scalar() {
    fn check<F: Format>() {
        assert_rejected::<F, String>(create_server("a"));
        assert_rejected::<F, bool>(create_server("a"));
    }
    in_each_format!(check());
}

#[test]
fn rejects_variant_content_for_unit_variant() {
    types! {
        enum Written { B(u8), C { x: u8 }, D(u8) }
        enum Read { B, C, #[serde(other)] Other }
    }
    fn check<F: Format>() {
        assert_rejected::<F, Read>(Written::B(3));
        assert_rejected::<F, Read>(Written::C { x: 3 });
        let bytes = F::to_vec(&Field { a: Written::D(3) }).unwrap();
        assert_eq!(F::from_slice(&bytes).ok(), Some(Field { a: Read::Other }));
    }
    in_each_format!(check());
}

#[test]
fn converts_values_alike_through_both_paths() {
    let value: Value = pgex::from_str("a\nhost:\"x\";\na_END\n").unwrap();
    let expected = Field { a: vec![Server { host: s("x"), port: None }] };
    assert_eq!(pgex::from_value(value.clone()).ok().as_ref(), Some(&expected));
    assert_eq!(pgex::value::from_value(value).ok(), Some(expected));
}
