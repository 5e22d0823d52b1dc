//! Reports an error through miette, with the invalid value underlined in its source line.
//!
//! `cargo run --example report [FILE]` reads a Lax file, or a sample that has an error.

use std::process::ExitCode;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};
use serde::Deserialize;
use triform::lax;

const SAMPLE: &str = "paper\n  name Letter\n  width 8.5\n  dpi high\n";

#[derive(Deserialize)]
struct Book {
    paper: Paper,
}

#[derive(Deserialize)]
struct Paper {
    name: String,
    width: f64,
    dpi: u32,
}

/// Converts `error` into a report about `text`, the contents of the file `file_name`.
fn create_report(error: &triform::Error, file_name: &str, text: &str) -> miette::Report {
    let path = Some(error.path().to_owned()).filter(|path| !path.is_empty());
    let label = error.span().map(|span| LabeledSpan::new_with_span(path, span));
    miette::Report::new(MietteDiagnostic::new(error.message()).with_labels(label))
        .with_source_code(NamedSource::new(file_name, text.to_owned()))
}

fn render_report(report: &miette::Report) -> String {
    let mut output = String::new();
    GraphicalReportHandler::new_themed(GraphicalTheme::none())
        .render_report(&mut output, report.as_ref())
        .expect("writing to a String cannot fail");
    output
}

fn main() -> std::io::Result<ExitCode> {
    let (file_name, text) = match std::env::args().nth(1) {
        Some(path) => (path.clone(), std::fs::read_to_string(path)?),
        None => ("sample.lax".into(), SAMPLE.into()),
    };
    match lax::from_str(&text) {
        Ok(Book { paper: Paper { name, width, dpi } }) => {
            println!("{name} is {} pixels wide", width * f64::from(dpi));
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => {
            eprint!("{}", render_report(&create_report(&error, &file_name, &text)));
            Ok(ExitCode::FAILURE)
        }
    }
}

#[test]
fn underlines_invalid_value() {
    let error = lax::from_str::<Book>(SAMPLE).err().unwrap();
    let output = render_report(&create_report(&error, "sample.lax", SAMPLE));
    for expected in
        ["invalid value `high`", "[sample.lax:4:7]", "dpi high\n   :       ^^|^\n", "paper.dpi"]
    {
        assert!(output.contains(expected), "{output}");
    }
}
