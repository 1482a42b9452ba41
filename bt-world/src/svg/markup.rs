//! SMIL animation, and text that is safe in XML.

use std::fmt::{self, Display, Formatter, Write};
use std::ops::Range;

use super::track::Curve;

/// The seconds for which the last frame is held before the picture loops.
const HOLD: f64 = 1.5;

/// The loop that every animation in a picture shares.
pub(super) struct Timeline {
    /// The period is `None` for a still picture.
    period: Option<f64>,
}

impl Timeline {
    pub(super) fn new(length: f64) -> Self {
        Self {
            period: (length > 0.0).then_some(length + HOLD),
        }
    }

    /// Draws `content` in these spans of time, which are in order.
    pub(super) fn during(
        &self,
        f: &mut Formatter<'_>,
        spans: &[Range<f64>],
        content: impl Fn(&mut Formatter<'_>) -> fmt::Result,
    ) -> fmt::Result {
        let mut keys = Vec::new();
        for span in spans.iter().filter(|span| !span.is_empty()) {
            keys.push((span.start, "inline"));
            keys.extend(span.end.is_finite().then_some((span.end, "none")));
        }
        match keys[..] {
            [] => return Ok(()),
            [(start, _), ref later @ ..]
                if start <= 0.0 && (later.is_empty() || self.period.is_none()) =>
            {
                return content(f);
            }
            [(start, _), ..] if start > 0.0 => keys.insert(0, (0.0, "none")),
            _ => {}
        }
        write!(f, r#"<g display="{}">"#, keys[0].1)?;
        self.animate(
            f,
            r#"animate attributeName="display" calcMode="discrete""#,
            &keys,
        )?;
        content(f)?;
        f.write_str("</g>")
    }

    /// Draws `content` under a transform whose arguments follow the curve, times `scale`.
    pub(super) fn transformed<const N: usize>(
        &self,
        f: &mut Formatter<'_>,
        transform: &str,
        curve: &Curve<N>,
        scale: f64,
        content: impl Fn(&mut Formatter<'_>) -> fmt::Result,
    ) -> fmt::Result {
        let arguments = |value: [f64; N]| {
            value
                .map(|number| format!("{:.1}", number * scale))
                .join(" ")
        };
        let keys: Vec<_> = (curve.keys().iter())
            .map(|&(time, value)| (time, arguments(value)))
            .collect();
        let Some((_, first)) = keys.first() else {
            return Ok(());
        };
        write!(f, r#"<g transform="{transform}({first})">"#)?;
        if !curve.is_constant() {
            let element =
                format!(r#"animateTransform attributeName="transform" type="{transform}""#);
            self.animate(f, &element, &keys)?;
        }
        content(f)?;
        f.write_str("</g>")
    }

    /// Takes an attribute of the open element from one value to another.
    pub(super) fn ramp(
        &self,
        f: &mut Formatter<'_>,
        attribute: &str,
        span: &Range<f64>,
        [from, to]: [f64; 2],
    ) -> fmt::Result {
        let keys = [
            (span.start, format!("{from:.2}")),
            (span.end, format!("{to:.2}")),
        ];
        self.animate(f, &format!(r#"animate attributeName="{attribute}""#), &keys)
    }

    fn animate(
        &self,
        f: &mut Formatter<'_>,
        element: &str,
        keys: &[(f64, impl Display)],
    ) -> fmt::Result {
        let (Some(period), Some(first), Some(last)) = (self.period, keys.first(), keys.last())
        else {
            return Ok(());
        };
        // SMIL wants keys at both ends of the loop.
        let (mut times, mut values) = (String::from("0"), first.1.to_string());
        for (time, value) in keys.iter().filter(|(time, _)| *time > 0.0) {
            write!(times, ";{:.6}", (time / period).min(1.0))?;
            write!(values, ";{value}")?;
        }
        write!(
            f,
            r#"<{element} dur="{period:.3}s" repeatCount="indefinite" keyTimes="{times};1" values="{values};{}"/>"#,
            last.1
        )
    }
}

/// Text as the content of an element.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            // XML has no way to write most of these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}
