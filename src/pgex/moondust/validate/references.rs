//! Checks what values mean: the layers, events and files that they name, edges, and JSON text.

use std::ops::Range;

use foldhash::HashSet;
use serde::de::IgnoredAny;

use super::Checker;
use super::value::unquote;
use crate::error::create_excerpt;
use crate::pgex::moondust::Schema;
use crate::pgex::moondust::level::{BUILT_IN_EVENTS, BUILT_IN_LAYERS};
use crate::pgex::moondust::schema::{Field, Namespace, Role};
use crate::pgex::read;
use crate::text::input;
use crate::validation::{Diagnostic, Severity};

/// The layers, events and scripts of one file.
#[derive(Default)]
pub struct References {
    /// For each `Namespace`, the names that are defined or have been reported. They are in lower
    /// case, since the engine ignores ASCII letter case.
    known: [HashSet<String>; 3],
    /// `false` if invalid syntax may hide a definition.
    is_complete: bool,
    unescaped: Vec<u8>,
    lowercase: String,
}

impl References {
    /// Collects the definitions in `text`, which may follow their uses.
    pub fn collect(file: Schema, text: &str) -> Self {
        let mut references = Self::default();
        let known = &mut references.known;
        known[Namespace::Layer as usize]
            .extend(BUILT_IN_LAYERS.map(|(name, _)| name.to_lowercase()));
        known[Namespace::Event as usize].extend(BUILT_IN_EVENTS.map(str::to_lowercase));
        references.is_complete = references.add_sections(file, text).is_ok();
        references
    }

    fn add_sections(&mut self, file: Schema, text: &str) -> crate::Result<()> {
        let mut rest = input::get_content_start(text)..text.len();
        loop {
            rest.start = read::skip_blank(text.as_bytes(), rest.clone());
            if rest.is_empty() {
                return Ok(());
            }
            let section = read::parse_section(text, rest.clone())?;
            let record = file.get(&text[section.name]).and_then(Schema::item);
            for field in record.map_or(&[][..], Schema::get_fields) {
                if let Role::Defines(namespace) = field.schema.role {
                    self.add_names(namespace, field.marker, &text[section.body.clone()])?;
                }
            }
            rest.start = section.after;
        }
    }

    /// Adds the values of the field `marker` in the records `lines`.
    fn add_names(&mut self, namespace: Namespace, marker: &str, lines: &str) -> crate::Result<()> {
        for line in lines.lines() {
            let mut fields = read::Fields::new(line.as_bytes(), 0);
            while let Some(field) = fields.next(line.as_bytes())? {
                if input::trim_text(&line[field.marker]) == marker {
                    let name = unquote(
                        input::trim_text(&line[field.value]).as_bytes(),
                        &mut self.unescaped,
                    );
                    self.known[namespace as usize].extend(name.map(str::to_ascii_lowercase));
                }
            }
        }
        Ok(())
    }

    /// Returns `true` for the first use of a `name` that none of `namespaces` defines.
    fn is_first_undefined_use(&mut self, namespaces: &[Namespace], name: &str) -> bool {
        name.clone_into(&mut self.lowercase);
        self.lowercase.make_ascii_lowercase();
        self.is_complete
            && !namespaces
                .iter()
                .any(|&namespace| self.known[namespace as usize].contains(&self.lowercase))
            && self.known[namespaces[0] as usize].insert(self.lowercase.clone())
    }
}

/// The values of one record that are checked together.
#[derive(Default)]
pub struct RecordReferences {
    /// For each axis, the low and the high edge.
    edges: [[i64; 2]; 2],
    edge_span: Option<Range<usize>>,
    has_built_in_music: bool,
    music_warning: Option<Box<Diagnostic>>,
}

impl RecordReferences {
    pub fn add_integer(&mut self, role: Role, integer: i64, span: Range<usize>) {
        match role {
            Role::MusicId { custom } => self.has_built_in_music = integer != custom,
            Role::LowEdge(axis) | Role::HighEdge(axis) => {
                self.edges[axis][usize::from(role == Role::HighEdge(axis))] = integer;
                self.edge_span = Some(self.edge_span.as_ref().unwrap_or(&span).start..span.end);
            }
            _ => {}
        }
    }
}

impl Checker<'_, '_> {
    /// Checks the meaning of the valid quoted string `raw`.
    pub(super) fn check_string(
        &mut self,
        field: &Field,
        raw: &[u8],
        span: Range<usize>,
        record: &mut RecordReferences,
    ) {
        let mut buffer = std::mem::take(&mut self.references.unescaped);
        let text = unquote(raw, &mut buffer).unwrap_or_default();
        match (field.schema.role, self.episode) {
            _ if text.is_empty() => {}
            (Role::Json, _) => self.check_json(field, text, span),
            (Role::Uses(namespaces), _) => self.check_name(namespaces, field, text, span),
            (Role::LevelFile, Some(episode)) => {
                if let Some(warning) = episode.check_level(text, span) {
                    self.report.add(self.locate(warning, field.marker));
                }
            }
            (Role::MusicFile, Some(episode)) => {
                let warning = episode.check_music(text, span);
                record.music_warning =
                    warning.map(|warning| self.locate(warning, field.marker).into());
            }
            _ => {}
        }
        self.references.unescaped = buffer;
    }

    fn check_json(&mut self, field: &Field, text: &str, span: Range<usize>) {
        if !self.report.is_full(Severity::Warning)
            && let Err(error) = serde_json::from_str::<IgnoredAny>(text)
        {
            let message = format_args!("`{}` is not valid JSON: {error}", field.marker);
            let help = "write a JSON object, or remove the field";
            self.add(Diagnostic::error_if_new(span, message), field.marker, help);
        }
    }

    fn check_name(
        &mut self,
        namespaces: &[Namespace],
        field: &Field,
        name: &str,
        span: Range<usize>,
    ) {
        if !self.report.is_full(Severity::Warning)
            && self.references.is_first_undefined_use(namespaces, name)
        {
            let noun = if namespaces == [Namespace::Layer] { "layer" } else { "event" };
            let message =
                format_args!("the {noun} `{}` is used but not defined", create_excerpt(name));
            let help = format_args!("define the {noun}, or correct each use of the name");
            self.add(Diagnostic::warning(span, message), field.marker, help);
        }
    }

    #[inline]
    pub(super) fn finish_record(&mut self, record: RecordReferences) {
        if let Some(warning) = record.music_warning.filter(|_| !record.has_built_in_music) {
            self.report.add(*warning);
        }
        let Some(span) = record.edge_span else { return };
        let names = [["left", "right"], ["top", "bottom"]];
        for ([low, high], [low_name, high_name]) in record.edges.into_iter().zip(names) {
            if low > high {
                let message = format_args!(
                    "the edges are reversed: {low_name} {low} is greater than {high_name} {high}"
                );
                self.add(Diagnostic::warning(span.clone(), message), "", "swap the two values");
            }
        }
    }
}
