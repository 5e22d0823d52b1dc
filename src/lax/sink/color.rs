//! Laxkit's colors, whose channels range from 0 to 1 only if the text has a decimal point.

use super::{Map, Writer, WrittenKind};
use crate::Result;
use crate::text::number;

impl Writer {
    /// Gives each integral float in the tokens after `start` a decimal point.
    #[cold]
    pub(super) fn add_decimal_points(&mut self, start: usize) {
        let tokens = self.out.split_off(start);
        for token in tokens.split(|&byte| byte == b' ').skip(1) {
            let is_integral = token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'));
            for part in [&b" "[..], token, if is_integral { b".0" } else { b"" }] {
                self.out.extend_from_slice(part);
            }
        }
    }

    /// Ends a variant that is named like a color function. If its content is numbers, it becomes
    /// the owner's value, as in `color rgbaf(1, 0, 0, 1)`.
    #[cold]
    pub(super) fn end_color(&mut self, map: &mut Map, written: WrittenKind) -> Result<()> {
        let mut tokens = self.out[map.name_end..].split(|&byte| byte == b' ').skip(1);
        let channel_count = tokens.clone().count();
        if !matches!(written, WrittenKind::Scalar | WrittenKind::Tokens { needs_annotation: false })
            || !tokens.all(|token| number::parse_float::<f64>(token).is_some())
        {
            return self.end_line(map.line, map.name_end, written);
        } else if self.float_count == channel_count {
            self.add_decimal_points(map.name_end);
        }
        let line = self.out.split_off(map.line);
        let (name, channels) = line.split_at(map.name_end - map.line);
        // The suffix `f` gives the range by itself.
        let omits_points = self.settings.native_only && name.ends_with(b"f");
        let channels = channels.split(|&byte| byte == b' ').skip(1);
        let channels = Vec::from_iter(
            channels
                .map(|token| token.strip_suffix(b".0").filter(|_| omits_points).unwrap_or(token)),
        );
        for part in [b" ", name.trim_ascii_start(), b"(", &channels.join(&b", "[..]), b")"] {
            self.out.extend_from_slice(part);
        }
        map.is_tagged = true;
        Ok(())
    }
}
