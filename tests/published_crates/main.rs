//! Round-trips the types of published crates through each format, with serde_json as the oracle.
//!
//! The crates use `flatten`, `tag`, `untagged`, `Value` and hand-written implementations of serde's
//! traits in combinations that the other tests do not construct.

#[path = "../support/formats.rs"]
mod formats;
mod oracle;

use cargo_toml::Manifest;
use geojson::GeoJson;
use openapiv3::OpenAPI;
use oracle::assert_round_trip;

fn parse_manifest(text: &str) -> Manifest {
    Manifest::from_str(text).unwrap()
}

fn parse_openapi(text: &str) -> OpenAPI {
    serde_json::from_str(text).unwrap()
}

#[test]
fn round_trips_cargo_package() {
    assert_round_trip(&parse_manifest(include_str!("documents/package.toml")));
}

#[test]
fn round_trips_cargo_workspace() {
    assert_round_trip(&parse_manifest(include_str!("documents/workspace.toml")));
}

#[test]
fn round_trips_openapi_paths() {
    assert_round_trip(&parse_openapi(include_str!("documents/paths.json")));
}

#[test]
fn round_trips_openapi_schemas() {
    assert_round_trip(&parse_openapi(include_str!("documents/schemas.json")));
}

/// Each object is the root of its own document.
#[test]
fn round_trips_geojson_objects() {
    let objects: Vec<GeoJson> =
        serde_json::from_str(include_str!("documents/geojson.json")).unwrap();
    assert!(!objects.is_empty());
    objects.iter().for_each(assert_round_trip);
}
