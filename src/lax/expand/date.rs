//! The dates of entries, and of fields of the type `date`.

use jiff::civil::{self, Date};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::Offset;

use crate::error::create_excerpt;
use crate::text::input::is_space;

/// The default format, with `0` for each digit. A date ends after the day or after any later part.
const TEMPLATE: &[u8] = b"0000-00-00-00:00:00.000000000";

fn matches_template(text: &[u8]) -> bool {
    let mask_digit = |&byte: &u8| if byte.is_ascii_digit() { b'0' } else { byte };
    TEMPLATE
        .get(..text.len())
        .is_some_and(|prefix| text.iter().map(mask_digit).eq(prefix.iter().copied()))
}

/// Returns the first token of `value` if it resembles `yyyy-mm-dd`, with or without a time.
pub fn find_leading_date(value: &[u8]) -> Option<&[u8]> {
    let token = value.split(|&byte| is_space(byte)).next()?;
    let (day, time) = token.split_first_chunk::<10>()?;
    let is_time = matches!(time, [] | [b'-', b'0'..=b'9', ..])
        && time.iter().skip(1).all(|byte| matches!(byte, b'0'..=b'9' | b':' | b'.'));
    (matches_template(day) && is_time).then_some(token)
}

/// Returns `true` if dates can be parsed in the `strftime` format `format`. Some directives, such
/// as `%c`, can only be printed.
pub fn is_parsable_format(format: &str) -> bool {
    let mut sample = BrokenDownTime::from(civil::datetime(2024, 12, 28, 22, 33, 44, 500_000_000));
    sample.set_offset(Some(Offset::UTC));
    let text = sample.to_string(format);
    text.is_ok_and(|text| strtime::parse(format, text).is_ok())
}

/// Checks `text` against `format` or the default format. The error describes the expected value.
pub fn check_date(text: &str, format: Option<&str>) -> Result<(), String> {
    let Some(format) = format else {
        let format = match text.len() {
            _ if !matches_template(text.as_bytes()) => None,
            10 => Some("%Y-%m-%d"),
            13 => Some("%Y-%m-%d-%H"),
            16 => Some("%Y-%m-%d-%H:%M"),
            19 | 21.. => Some("%Y-%m-%d-%H:%M:%S%.f"),
            _ => None,
        };
        let format = format.ok_or("a date as `yyyy-mm-dd`, optionally with `-hh:mm:ss.s`")?;
        return check_calendar(strtime::parse(format, text).ok().as_ref());
    };
    // jiff reads `24` for `%Y` as the year 24.
    let has_full_year = |parts: &BrokenDownTime| {
        !(format.contains("%Y") || format.contains("%F"))
            || parts.year().is_none_or(|year| text.contains(&format!("{year:04}")))
    };
    match strtime::parse(format, text).ok().filter(has_full_year) {
        Some(parts) => check_calendar(Some(&parts)),
        None => Err(format!("a date in the format `{}`", create_excerpt(format))),
    }
}

fn check_calendar(parts: Option<&BrokenDownTime>) -> Result<(), String> {
    const LEAP_YEAR: i16 = 2000;
    let exists = |parts: &BrokenDownTime| {
        let month_and_day = parts.month().zip(parts.day());
        let has_week = (parts.iso_week().zip(parts.iso_week_year())).is_some()
            || (parts.sunday_based_week().or(parts.monday_based_week()).zip(parts.year()))
                .is_some();
        let has_day = month_and_day.is_some() || parts.day_of_year().is_some();
        if (has_day && parts.year().is_some()) || (has_week && parts.weekday().is_some()) {
            return parts.to_date().is_ok();
        }
        month_and_day.is_none_or(|(month, day)| Date::new(LEAP_YEAR, month, day).is_ok())
    };
    parts
        .is_some_and(exists)
        .then_some(())
        .ok_or_else(|| "a date that exists in the calendar".into())
}
