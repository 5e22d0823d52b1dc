//! `triform convert`.

use std::borrow::Cow;
use std::path::Path;

use triform::validation::Diagnostic;
use triform::{Value, pgex, veado};

use crate::args::Convert;
use crate::failure::{Failure, Result};
use crate::format::{self, Format};
use crate::input::{self, Input};
use crate::model::Model;
use crate::stream::Target;
use crate::{json, loss, output, stream, tree};

pub fn run(args: &Convert) -> Result {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let format = args.to.or(Format::from_path(path)).ok_or_else(|| {
        match format::has_legacy_extension(path) {
            true => Failure::usage(format::LEGACY_FORMAT).in_file(&path.display().to_string()),
            false => Failure::usage("cannot determine which format to write"),
        }
        .with_help("name it with `--to`: json, pgex, lax or veado")
    })?;
    let input = Input::open(&args.input, &args.read_options)?;
    let conversion = Conversion { args, input: &input, format, path };
    output::write(path, &conversion.convert()?, format)
}

struct Conversion<'a> {
    args: &'a Convert,
    input: &'a Input,
    /// The output's format.
    format: Format,
    /// The output's path.
    path: &'a Path,
}

impl<'a> Conversion<'a> {
    fn convert(&self) -> Result<Cow<'a, [u8]>> {
        let Self { args, input, format, path } = *self;
        if args.tree {
            let bytes = tree::convert(input, format)?;
            let model = (format == Format::Pgex)
                .then(|| Model::detect_in_text(args.read_options.model, path, &bytes));
            return self.validate(bytes.into(), model.flatten());
        }
        if (input.format, format) == (Format::Pgex, Format::Pgex)
            && !args.native_only
            && let Some(model) =
                Model::select(args.read_options.model, path, || None).or(input.model)
        {
            return self.repair(model);
        }
        let is_rewritten = args.native_only || args.read_options.changes_data();
        if input.format == format && format != Format::Json && !is_rewritten {
            return self.check_input().map(|()| (&input.bytes).into());
        }
        if input.format == format && format == Format::Lax {
            let options = input.lax.clone().native_only(args.native_only);
            let text =
                options.expand(input.get_text()?).map_err(|error| input.convert_error(error))?;
            return self.validate(text.into_bytes().into(), None);
        }
        loss::check_lossless(input)?;
        match self.write_stream() {
            Some(bytes) => self.validate(bytes.into(), None),
            None => self.write_data(&loss::read_data(input)?),
        }
    }

    /// Fails if the input has an error as a file of the output's kind.
    fn check_input(&self) -> Result {
        let Self { input, format, path, .. } = *self;
        let validator = input::select_validator(format, None, path, &input.lax);
        let mut errors =
            validator.map(|validator| validator.validate(&input.bytes)).unwrap_or_default();
        errors.retain(|diagnostic| diagnostic.is_error());
        if errors.is_empty() {
            Ok(())
        } else {
            Err(input.describe_all(&errors, &input.bytes).into())
        }
    }

    fn repair(&self, model: Model) -> Result<Cow<'a, [u8]>> {
        let input = self.input;
        let repaired = model.kind.repair(&input.bytes);
        repaired.map_err(|errors| input.describe_all(&errors, &input.bytes).into())
    }

    /// Returns `None` if the conversion needs the data as a `Value`.
    fn write_stream(&self) -> Option<Vec<u8>> {
        let Self { args, input, format, path } = *self;
        if format == Format::Json {
            return stream::transcode_to_json(input);
        }
        let root_keys = stream::read_root_keys(input)?;
        let target = match format {
            Format::Pgex
                if Model::detect_in_data(args.read_options.model, path, &root_keys).is_none() =>
            {
                Target::Pgex(pgex::Options::new().native_only(args.native_only))
            }
            Format::Lax => Target::Lax(input.lax.clone().native_only(args.native_only)),
            Format::Veado => Target::Veado(veado::Options::new().native_only(args.native_only)),
            _ => return None,
        };
        stream::transcode(input, &target)
    }

    fn write_data(&self, data: &Value) -> Result<Cow<'a, [u8]>> {
        let Self { args, input, format, path } = *self;
        let mut model = None;
        let written = match format {
            Format::Json => {
                loss::check_finite(input, data, "")
                    .map_err(|failure| loss::add_tree_hint(input, failure))?;
                return json::to_vec(data).map(Cow::from);
            }
            Format::Pgex => {
                let options = pgex::Options::new().native_only(args.native_only);
                model = Model::detect_in_data(args.read_options.model, path, data);
                model
                    .map_or_else(|| options.to_vec(data), |model| model.kind.encode(data, &options))
            }
            Format::Lax => input.lax.clone().native_only(args.native_only).to_vec(data),
            Format::Veado => {
                let options = veado::Options::new().native_only(args.native_only);
                if veado::Container::is_container_value(data) {
                    options.container_from_value(data).map(|container| container.to_bytes())
                } else {
                    options.to_vec(data)
                }
            }
        };
        let bytes =
            written.map_err(|error| add_model_hint(input.convert_data_error(error), model))?;
        self.validate(bytes.into(), model)
    }

    /// Returns `bytes`, unless the program that the output's name or `model` specifies would reject it.
    fn validate(&self, bytes: Cow<'a, [u8]>, model: Option<Model>) -> Result<Cow<'a, [u8]>> {
        let Self { input, format, path, .. } = *self;
        if model.is_none()
            && !["laidout", "veadoscene"].iter().any(|name| format::has_extension(path, name))
        {
            return Ok(bytes);
        }
        let validator = input::select_validator(format, model, path, &Default::default());
        let mut diagnostics =
            validator.map(|validator| validator.validate(&bytes)).unwrap_or_default();
        // The validator only warns about a file with no known section, which `repair` rejects.
        if self.args.tree && !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics =
                model.and_then(|model| model.kind.repair(&bytes).err()).unwrap_or_default();
        }
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        match errors.map(|error| input.describe_in_data(error)).collect::<Vec<_>>() {
            messages if messages.is_empty() => Ok(bytes),
            messages => Err(add_model_hint(messages.into(), model)),
        }
    }
}

fn add_model_hint(failure: Failure, model: Option<Model>) -> Failure {
    model.and_then(Model::get_hint).into_iter().fold(failure, Failure::with_help)
}
