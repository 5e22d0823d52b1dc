//! Each format against serde_json and the fastest peers, on the same values in the same run.
//!
//! Words after `cargo bench --` choose rows. `--time` and `--count` choose one of the two measures,
//! and `--profile` runs only our side, for a profiler.

mod count;
mod filter;
#[path = "../../tests/support/formats.rs"]
mod formats;
mod levels;
mod measure;
mod samples;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::fmt::Debug;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use triform::pgex::moondust;
use triform::{Value, lax, pgex};

use formats::{Format, Lax, Pgex, Veado};
use levels::Level;
use measure::{Benchmark, create_benchmark, has_flag, print_comparison};
use samples::generate_items;

trait Sample: Serialize + DeserializeOwned + PartialEq + Debug {}
impl<T: Serialize + DeserializeOwned + PartialEq + Debug> Sample for T {}

/// Runs over all inputs, and fails on an error, which would end a run early.
fn run_each<'a, I: 'a, T, E: Debug>(
    name: &'static str,
    inputs: &'a [I],
    mut run: impl FnMut(&'a I) -> Result<T, E> + 'a,
) -> Benchmark<'a> {
    create_benchmark(name, move || {
        inputs.iter().for_each(|input| drop(std::hint::black_box(run(input).unwrap())))
    })
}

/// Lax is indented, so it is compared with pretty-printed JSON.
fn to_json<F: Format>(value: &impl Serialize) -> serde_json::Result<String> {
    if F::NAME == Lax::NAME {
        serde_json::to_string_pretty(value)
    } else {
        serde_json::to_string(value)
    }
}

/// The same values in our format and in JSON.
struct Written {
    bytes: Vec<Vec<u8>>,
    texts: Vec<String>,
    json: Vec<String>,
}

impl Written {
    fn new<F: Format>(values: &[impl Serialize]) -> Self {
        let bytes: Vec<_> = values.iter().map(|value| F::to_vec(value).unwrap()).collect();
        let texts = bytes.iter().map(|bytes| String::from_utf8_lossy(bytes).into()).collect();
        Self {
            bytes,
            texts,
            json: values.iter().map(|value| to_json::<F>(value).unwrap()).collect(),
        }
    }

    /// The usual read entry point of our format and of serde_json.
    fn create_readers<F: Format, Ours: DeserializeOwned, Theirs: DeserializeOwned>(
        &self,
    ) -> Vec<Benchmark<'_>> {
        let ours = match F::NAME {
            Pgex::NAME => run_each("", &self.texts, |text| pgex::from_str::<Ours>(text)),
            Lax::NAME => run_each("", &self.texts, |text| lax::from_str::<Ours>(text)),
            _ => run_each("", &self.bytes, |bytes| F::from_slice::<Ours>(bytes)),
        };
        vec![ours, run_each("serde_json", &self.json, |json| serde_json::from_str::<Theirs>(json))]
    }
}

fn create_writers<F: Format, T: Serialize>(values: &[T]) -> Vec<Benchmark<'_>> {
    let ours = match F::NAME {
        Pgex::NAME => run_each("", values, pgex::to_string),
        Lax::NAME => run_each("", values, lax::to_string),
        _ => run_each("", values, F::to_vec),
    };
    vec![ours, run_each("serde_json", values, to_json::<F>)]
}

fn compare_with_json<F: Format, T: Sample>(name: &str, values: &[T]) {
    let written = Written::new::<F>(values);
    assert!(
        written
            .bytes
            .iter()
            .zip(values)
            .all(|(bytes, value)| F::from_slice::<T>(bytes).unwrap() == *value)
    );
    print_comparison(&format!("{} read {name}", F::NAME), written.create_readers::<F, T, T>());
    print_comparison(&format!("{} write {name}", F::NAME), create_writers::<F, T>(values));
}

fn compare_with_peers<F: Format, T: Sample>(name: &str, values: &[T]) {
    let written = Written::new::<F>(values);
    let packed: Vec<_> =
        values.iter().map(|value| rmp_serde::to_vec_named(value).unwrap()).collect();
    let (mut readers, mut writers) =
        (written.create_readers::<F, T, T>(), create_writers::<F, T>(values));
    if F::NAME == Pgex::NAME {
        readers.push(run_each("sonic-rs", &written.json, |json| sonic_rs::from_str::<T>(json)));
        writers.push(run_each("sonic-rs", values, sonic_rs::to_string));
    } else if F::NAME == Veado::NAME {
        readers.push(run_each("rmp-serde", &packed, |bytes| rmp_serde::from_slice::<T>(bytes)));
        writers.push(run_each("rmp-serde", values, rmp_serde::to_vec_named));
    }
    print_comparison(&format!("{} read {name}", F::NAME), readers);
    print_comparison(&format!("{} write {name}", F::NAME), writers);
}

fn compare_entry_points<F: Format>(name: &str, levels: &[Level]) {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the reading is timed")]
    #[serde(rename_all = "UPPERCASE")]
    struct Few {
        #[serde(default)]
        block: Vec<Id>,
    }
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the reading is timed")]
    #[serde(rename_all = "UPPERCASE")]
    struct Id {
        id: u32,
    }

    let written = Written::new::<F>(levels);
    let Written { bytes, json: texts, .. } = &written;
    let row = |label: &str, ours, theirs| {
        print_comparison(&format!("{} {label}, {name}", F::NAME), vec![ours, theirs])
    };
    let peer = "serde_json";
    let from_str = || run_each(peer, texts, |json| serde_json::from_str::<Level>(json));
    row("from_slice", run_each("", bytes, |bytes| F::from_slice::<Level>(bytes)), from_str());
    row(
        "Deserializer",
        run_each("", bytes, |bytes| F::deserialize_direct::<Level>(bytes)),
        from_str(),
    );
    row(
        "StreamDeserializer",
        run_each("", bytes, |bytes| F::read_stream::<Level>(bytes)),
        run_each(peer, texts, |json| {
            serde_json::Deserializer::from_str(json).into_iter().collect::<Result<Vec<Level>, _>>()
        }),
    );
    row(
        "serde_path_to_error",
        run_each("", bytes, |bytes| F::deserialize_through_adapter::<Level>(bytes)),
        run_each(peer, texts, |json| {
            serde_path_to_error::deserialize::<_, Level>(&mut serde_json::Deserializer::from_str(
                json,
            ))
        }),
    );
    row(
        "Serializer",
        run_each("", levels, F::serialize_direct),
        run_each(peer, levels, to_json::<F>),
    );
    row(
        "from_reader",
        run_each("", bytes, |bytes| F::from_reader::<Level>(&mut &bytes[..])),
        run_each(peer, texts, |json| serde_json::from_reader::<_, Level>(json.as_bytes())),
    );
    row(
        "to_writer",
        run_each("", levels, |level| {
            let mut file = Vec::new();
            F::to_writer(&mut file, level).map(|()| file)
        }),
        run_each(peer, levels, to_json::<F>),
    );
    print_comparison(
        &format!("{} read few fields, {name}", F::NAME),
        written.create_readers::<F, Few, Few>(),
    );
    print_comparison(
        &format!("{} read no field, {name}", F::NAME),
        written.create_readers::<F, IgnoredAny, IgnoredAny>(),
    );
    print_comparison(
        &format!("{} read Value, {name}", F::NAME),
        written.create_readers::<F, Value, serde_json::Value>(),
    );

    let ours: Vec<_> = levels.iter().map(|level| F::to_value(level).unwrap()).collect();
    let theirs: Vec<_> = levels.iter().map(|level| serde_json::to_value(level).unwrap()).collect();
    let row = |label: &str, ours, theirs| {
        print_comparison(&format!("{} {label}, {name}", F::NAME), vec![ours, theirs])
    };
    row("write Value", run_each("", &ours, F::to_vec), run_each(peer, &theirs, to_json::<F>));
    row(
        "to_value",
        run_each("", levels, F::to_value),
        run_each(peer, levels, serde_json::to_value),
    );
    row(
        "from_value",
        run_each("", &ours, |value| F::from_value::<Level>(value.clone())),
        run_each(peer, &theirs, |value| serde_json::from_value::<Level>(value.clone())),
    );
}

/// `Document::parse`, against JSON of the same data.
fn compare_document_parse<F: Format>(name: &str, texts: &[String]) {
    let values = texts.iter().map(|text| F::from_slice::<Value>(text.as_bytes()).unwrap());
    let json: Vec<_> = values.map(|value| to_json::<F>(&value).unwrap()).collect();
    let ours = match F::NAME {
        Pgex::NAME => run_each("", texts, |text| pgex::Document::parse(text)),
        _ => run_each("", texts, |text| lax::Document::parse(text)),
    };
    let theirs =
        run_each("serde_json", &json, |json| serde_json::from_str::<serde_json::Value>(json));
    print_comparison(&format!("{} Document::parse, {name}", F::NAME), vec![ours, theirs]);
}

fn compare_files(name: &str, levels: &[String], layouts: &[String]) {
    let models: Vec<moondust::Level> =
        levels.iter().map(|text| pgex::from_str(text).unwrap()).collect();
    compare_with_json::<Pgex, _>(&format!("moondust::Level, {name}"), &models);
    compare_document_parse::<Pgex>(name, levels);
    compare_document_parse::<Lax>(name, layouts);

    let json: Vec<_> = models.iter().map(|model| serde_json::to_string(model).unwrap()).collect();
    let ours = run_each("", &json, |json| json.parse::<Value>());
    let theirs = run_each("serde_json", &json, |json| json.parse::<serde_json::Value>());
    print_comparison(&format!("Value from JSON, {name}"), vec![ours, theirs]);

    let ours: Vec<Value> = json.iter().map(|json| json.parse().unwrap()).collect();
    let theirs: Vec<serde_json::Value> = json.iter().map(|json| json.parse().unwrap()).collect();
    let printers = vec![
        create_benchmark("", || ours.iter().map(Value::to_string).collect::<Vec<_>>()),
        create_benchmark("serde_json", || {
            theirs.iter().map(ToString::to_string).collect::<Vec<_>>()
        }),
    ];
    print_comparison(&format!("Value to JSON, {name}"), printers);
}

fn print_format_rows<F: Format>(real: &[Level]) {
    let (small, large) = ([levels::generate_level(20)], [levels::generate_level(10_000)]);
    for (name, levels) in [("real levels", real), ("small level", &small), ("large level", &large)]
    {
        if !levels.is_empty() {
            compare_with_peers::<F, _>(name, levels);
            compare_entry_points::<F>(name, levels);
        }
    }
    for (size, count) in [("small", 5), ("large", 2000)] {
        let name = |label| format!("{size} {label}");
        compare_with_peers::<F, _>(
            &name("scene"),
            &[generate_items(count, samples::generate_node)],
        );
        compare_with_json::<F, _>(&name("page layout"), &[samples::generate_layout(count)]);
        compare_with_json::<F, _>(
            &name("long strings"),
            &[generate_items(count, |rng| levels::generate_sentence(rng, 60))],
        );
        compare_with_json::<F, _>(
            &name("escaped strings"),
            &[generate_items(count, samples::generate_escaped)],
        );
        compare_with_json::<F, _>(
            &name("floats"),
            &[generate_items(5 * count, samples::generate_float)],
        );
        compare_with_json::<F, _>(
            &name("integers"),
            &[generate_items(5 * count, |rng| rng.i32(-99..99_999))],
        );
        compare_with_json::<F, _>(&name("map"), &[samples::generate_map(2 * count)]);
        compare_with_json::<F, _>(
            &name("enums"),
            &[generate_items(2 * count, samples::generate_command)],
        );
        compare_with_json::<F, _>(
            &name("enums with escaped strings"),
            &[generate_items(2 * count, samples::generate_dialogue)],
        );
        compare_with_json::<F, _>(
            &name("tag with a bool"),
            &[generate_items(count, samples::generate_event)],
        );
        compare_with_json::<F, _>(
            &name("tagged enums"),
            &[generate_items(count, samples::generate_tagged)],
        );
        compare_with_json::<F, _>(
            &name("flatten"),
            &[generate_items(count, samples::generate_flattened(samples::generate_window))],
        );
        compare_with_json::<F, _>(
            &name("flatten with a bool"),
            &[generate_items(count, samples::generate_flattened(samples::generate_switch))],
        );
    }
    compare_with_json::<F, _>("100 bytes", &generate_items(1, samples::generate_settings).items);
}

fn main() {
    if count::is_counting() || !has_flag("--count") {
        println!("Each ratio is a peer's cost over ours.");
        print_all_rows();
    }
    if !(count::is_counting() || has_flag("--time") || has_flag("--profile")) {
        count::rerun_under_callgrind();
    }
}

fn print_all_rows() {
    let mut texts = levels::read_corpus_texts(&["lvlx"]);
    texts.retain(|text| {
        pgex::from_str::<moondust::Level>(text).and_then(|level| pgex::to_string(&level)).is_ok()
    });
    let real: Vec<Level> = texts.iter().filter_map(|text| pgex::from_str(text).ok()).collect();
    print_format_rows::<Pgex>(&real);
    print_format_rows::<Veado>(&real);
    print_format_rows::<Lax>(&real);
    if !texts.is_empty() {
        compare_files(
            "real files",
            &texts,
            &levels::read_corpus_texts(&["laidout", "doc", "nodes"]),
        );
    }
    for (name, blocks, pages) in [("small file", 20, 2), ("large file", 10_000, 500)] {
        let level = pgex::to_string(&levels::generate_level(blocks)).unwrap();
        compare_files(name, &[level], &[lax::to_string(&samples::generate_layout(pages)).unwrap()]);
    }
}
