//! The types of fields, which check a node and fill in its defaults.

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::date;
use super::node::{Node, Source, Value};
use crate::error::create_excerpt;
use crate::lax::read::ValueSyntax;
use crate::lax::tokens;
use crate::name::TypeSuffix;
use crate::settings::ExpansionBudget;
use crate::text::number::{self, BigInteger};
use crate::{Error, Result};

#[derive(Clone)]
pub enum Type {
    Any,
    String,
    /// With its `strftime` format, if it has one.
    Date(Option<Rc<str>>),
    Number {
        is_integer: bool,
        min: Option<Number>,
        max: Option<Number>,
    },
    /// A defined type: its index in [`Records`], and how many such types are inside one another.
    Record {
        index: usize,
        depth: usize,
    },
}

#[derive(Clone, Copy)]
pub enum Number {
    Integer(BigInteger),
    Real(f64),
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii().as_bytes();
        BigInteger::parse(text)
            .map(Self::Integer)
            .or_else(|| number::parse_float(text).map(Self::Real))
    }

    /// Compares integers exactly. Nothing is at most NaN, and NaN is at most nothing.
    fn is_at_most(self, other: Self) -> bool {
        use BigInteger::{Negative, Positive};
        let order = match (self, other) {
            (Self::Integer(Positive(one)), Self::Integer(Positive(other))) => Some(one.cmp(&other)),
            (Self::Integer(Negative(one)), Self::Integer(Negative(other))) => Some(one.cmp(&other)),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        };
        order.is_some_and(Ordering::is_le)
    }

    fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer.to_f64(),
            Self::Real(real) => real,
        }
    }

    fn to_text(self) -> Vec<u8> {
        let mut out = Vec::new();
        match self {
            Self::Integer(integer) => integer.write(&mut out),
            Self::Real(real) => number::write_float(&mut out, real, false),
        }
        out
    }
}

impl Type {
    pub fn find_built_in(name: &str) -> Option<Self> {
        let number = |is_integer, min: Option<u128>| {
            let min = min.map(|min| Number::Integer(BigInteger::Positive(min)));
            Self::Number { is_integer, min, max: None }
        };
        Some(match name {
            "int" => number(true, None),
            "uint" => number(true, Some(0)),
            "pint" => number(true, Some(1)),
            "real" => number(false, None),
            "string" => Self::String,
            "date" => Self::Date(None),
            _ => return None,
        })
    }

    pub fn get_depth(&self) -> usize {
        if let Self::Record { depth, .. } = self { *depth } else { 0 }
    }

    /// Intersects this type's range with `range`, which is `min,max` with either bound optional.
    pub fn narrow_range(&mut self, range: &str) -> Result<()> {
        let Self::Number { min, max, .. } = self else {
            return Err(Error::data("only a number can have a range"));
        };
        let bound = |text: &str| match text.trim_ascii() {
            "" => Some(None),
            text => Number::parse(text).filter(|bound| !bound.to_f64().is_nan()).map(Some),
        };
        let (low, high) = range
            .split_once(',')
            .and_then(|(low, high)| bound(low).zip(bound(high)))
            .ok_or_else(|| Error::data("expected a range, such as `[1,10]` or `[0.5,]`"))?;
        *min = low.filter(|&low| is_in_order(*min, Some(low))).or(*min);
        *max = high.filter(|&high| is_in_order(Some(high), *max)).or(*max);
        is_in_order(*min, *max).then_some(()).ok_or_else(|| {
            let range = create_excerpt(range);
            Error::data(format_args!(
                "empty range `[{range}]`: the minimum is greater than the maximum"
            ))
        })
    }

    /// Checks a node's value, whose text is given, and encodes it so that it reads as this type.
    fn check(&self, node: &mut Node, text: &str) -> Result<()> {
        let is_bare = node.line.syntax == ValueSyntax::Bare;
        let is_scalar = is_bare && tokens::infer_scalar(text.as_bytes(), 0..text.len()).is_some();
        let is_list = is_bare && tokens::is_list(text.as_bytes(), 0..text.len());
        let invalid = |expected: &str| match node.line.syntax {
            ValueSyntax::Absent => Error::data(format_args!("no value, expected {expected}")),
            _ => Error::data(format_args!(
                "invalid value `{}`, expected {expected}",
                create_excerpt(text)
            )),
        };
        let as_text = || match &node.value {
            Value::Text(_) => node.value.clone(),
            _ if is_scalar || is_list || node.is_bare() => Value::Quoted,
            _ => Value::TextSyntax,
        };
        node.value = match self {
            Self::Any | Self::Record { .. } => return Ok(()),
            Self::String if node.line.syntax == ValueSyntax::Absent && !node.is_bare() => {
                return Err(invalid("text"));
            }
            Self::String => as_text(),
            Self::Date(format) => date::check_date(text.trim_ascii(), format.as_deref())
                .map(|()| as_text())
                .map_err(|expected| invalid(&expected))?,
            &Self::Number { is_integer, min, max } => {
                let number = Number::parse(text)
                    .filter(|number| !is_integer || matches!(number, Number::Integer(_)))
                    .filter(|&number| is_in_order(min, Some(number)))
                    .filter(|&number| is_in_order(Some(number), max))
                    .ok_or_else(|| {
                        let hint = number::get_comma_hint(text).unwrap_or_default();
                        invalid(&(describe_range(is_integer, min, max) + hint))
                    })?;
                if is_scalar { Value::TextSyntax } else { Value::Number(number.to_text().into()) }
            }
        };
        Ok(())
    }
}

fn is_in_order(low: Option<Number>, high: Option<Number>) -> bool {
    low.zip(high).is_none_or(|(low, high)| low.is_at_most(high))
}

fn describe_range(is_integer: bool, min: Option<Number>, max: Option<Number>) -> String {
    let what = if is_integer { "an integer" } else { "a number" };
    match [min, max].map(|bound| Some(bound?.to_text().escape_ascii().to_string())) {
        [Some(min), Some(max)] => format!("{what} from {min} to {max}"),
        [Some(min), None] => format!("{what} of at least {min}"),
        [None, Some(max)] => format!("{what} of at most {max}"),
        [None, None] => what.into(),
    }
}

/// The fields of each defined type. A field can have only an earlier type, so none contains itself.
pub type Records = Vec<HashMap<Rc<str>, Type>>;

/// Applies types to nodes.
pub struct Checker<'a> {
    pub source: &'a Source<'a>,
    pub records: Records,
    /// Shared nodes are visited once for each use, so the visits are bounded like the output.
    pub work: ExpansionBudget,
}

impl Checker<'_> {
    /// The node as a value of a type, with those of `defaults` added that it does not list.
    pub fn apply_type(&mut self, node: &Node, kind: &Type, defaults: &[Rc<Node>]) -> Result<Node> {
        let mut checked = node.clone();
        self.check(&mut checked, kind, defaults).map_err(|error| node.prepend_error_path(error))?;
        Ok(checked)
    }

    fn check(&mut self, node: &mut Node, kind: &Type, defaults: &[Rc<Node>]) -> Result<()> {
        self.work.consume_bytes(size_of::<Node>())?;
        if node
            .line
            .find_suffix(self.source.bytes())
            .is_some_and(|mark| mark != TypeSuffix::Encoded)
        {
            return Ok(());
        }
        let &Type::Record { index, .. } = kind else {
            // Without `include_dir` there is nothing to check, and the reader reports that.
            if node.line.syntax == ValueSyntax::Include && matches!(node.value, Value::TextSyntax) {
                return Ok(());
            }
            let text = self.source.decode_value(node);
            let format = if let Type::Date(Some(format)) = kind { format.len() } else { 0 };
            self.work.consume_bytes(text.len() + node.line.body.len() + format)?;
            return kind.check(node, &text);
        };

        let both = node.children.iter().chain(defaults);
        self.work
            .consume_bytes(both.map(|child| size_of::<Rc<Node>>() + child.name.len()).sum())?;
        let inner: HashMap<_, _> = defaults.iter().map(|field| (&field.name, field)).collect();
        let mut children = Vec::new();
        for child in &*node.children {
            let defaults = inner.get(&child.name).map_or(&[][..], |field| &field.children);
            children.push(match self.records[index].get(&child.name).cloned() {
                Some(kind) => Rc::new(self.apply_type(child, &kind, defaults)?),
                None => child.clone(),
            });
        }
        let listed: HashSet<_> = node.children.iter().map(|child| &child.name).collect();
        children.extend(defaults.iter().filter(|field| !listed.contains(&field.name)).cloned());
        node.children = children.into();
        if node.line.syntax == ValueSyntax::Absent {
            node.value = Value::Group;
        }
        Ok(())
    }
}
