//! Loads a Lax configuration through figment: `cargo run --example config -- [FILE]`.
//!
//! Each source overrides the ones before it: the built-in text, the file, and then variables such
//! as `APP_PORT=9000`.

use std::marker::PhantomData;
use std::path::PathBuf;

use figment::Figment;
use figment::providers::{Env, Format};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use triform::{Value, lax};

/// Lax as a figment format, for the configuration type `C`.
///
/// figment reads each source with no type, but in Lax only the type shows that `mirror a.org` is a
/// list and `password 12345` a string. So the source is read as a `C`, which needs
/// `#[serde(default)]`, and figment gets the fields that the source has.
struct Lax<C>(PhantomData<C>);

impl<C: Serialize + DeserializeOwned> Format for Lax<C> {
    type Error = triform::Error;

    const NAME: &str = "Lax";

    fn from_str<T: DeserializeOwned>(text: &str) -> triform::Result<T> {
        let mut typed = triform::to_value(lax::from_str::<C>(text)?)?;
        let document = lax::Document::parse(text)?;
        remove_defaults(&mut typed, &document);
        triform::from_value(typed)
    }
}

/// Removes the fields of `value` that `source` lacks, so that they do not override earlier sources.
fn remove_defaults(value: &mut Value, source: &lax::Attribute) {
    if let Value::Object(fields) = value {
        fields.retain(|name, field| {
            let attribute = source.named(name).next_back();
            // `size 8.5 11` gives every field of a struct, and has no children.
            attribute
                .filter(|attribute| attribute.value().is_none())
                .inspect(|attribute| remove_defaults(field, attribute));
            attribute.is_some()
        });
    }
}

const BUILT_IN: &str = "\
port 8080 # any free port will do
mirror eu.example.org
mirror us.example.org
log
  file app.log
  verbose no
";

#[derive(Serialize, Deserialize, Debug, Default, PartialEq)]
#[serde(default)]
struct Config {
    port: u16,
    mirror: Vec<String>,
    password: String,
    log: Log,
}

#[derive(Serialize, Deserialize, Debug, Default, PartialEq)]
#[serde(default)]
struct Log {
    file: PathBuf,
    verbose: bool,
}

fn main() {
    let mut figment = Figment::from(Lax::<Config>::string(BUILT_IN));
    if let Some(path) = std::env::args_os().nth(1) {
        figment = figment.merge(Lax::<Config>::file_exact(path));
    }
    // The lossy call accepts `no` from a variable as a bool.
    match figment.merge(Env::prefixed("APP_")).extract_lossy::<Config>() {
        Ok(config) => println!("{config:#?}"),
        Err(error) => {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }
}

#[test]
fn overrides_only_fields_of_later_source() {
    let figment = Figment::from(Lax::<Config>::string(BUILT_IN))
        .merge(Lax::<Config>::string("log\n  verbose\n"));
    let mirror = vec!["eu.example.org".into(), "us.example.org".into()];
    let log = Log { file: "app.log".into(), verbose: true };
    assert_eq!(
        figment.extract::<Config>().unwrap(),
        Config { port: 8080, mirror, password: String::new(), log }
    );
}

#[test]
fn reads_like_from_str() {
    for text in [
        "mirror a.org\npassword 12345\n",
        "port 1\nport 2\npassword\nmirror 1\nmirror 2\n",
        "password 1 2\nlog\n  file 7\n  verbose Yes\n",
    ] {
        let config: Config = Figment::from(Lax::<Config>::string(text)).extract().unwrap();
        assert_eq!(config, lax::from_str(text).unwrap());
    }
}
