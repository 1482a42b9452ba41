//! A finished picture. It uses no style sheet and no filter, which many viewers drop.

use std::fmt::{Display, Formatter, Result};

use bt_compiler::picture::{Gaps, Item, Spot, arrange};
use unicode_width::UnicodeWidthStr;

use super::cards::{Card, Colors, Family};

/// The fonts are monospaced, so that a label's width is known without measuring it.
const FONTS: &str = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const TITLE_SIZE: i64 = 14;
const ROW_SIZE: i64 = 12;
const HEADER: i64 = 32;
const ROW: i64 = 18;
const PADDING: i64 = 11;
const RADIUS: i64 = 8;
const MARGIN: i64 = 28;
const GAPS: Gaps = Gaps {
    siblings: 14,
    cousins: 32,
    rows: 40,
};

pub struct Svg<'a>(pub &'a [Card]);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let items: Vec<_> = self.0.iter().map(measure).collect();
        let layout = arrange(&items, GAPS, |_| false);
        let (width, height) = (layout.width + 2 * MARGIN, layout.height + 2 * MARGIN);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="{FONTS}" font-size="{ROW_SIZE}">"#
        )?;
        writeln!(f, "<title>{}</title>", escape(&self.0[0].title))?;
        writeln!(
            f,
            r##"<rect width="{width}" height="{height}" rx="12" fill="#f8fafc"/>"##
        )?;
        writeln!(f, r#"<g transform="translate({MARGIN} {MARGIN})">"#)?;
        let parents = items.iter().zip(&layout.spots);
        for (item, spot) in parents.filter(|(item, _)| !item.children.is_empty()) {
            // In one path, the stretch that siblings share is not painted twice.
            f.write_str(r##"<path fill="none" stroke="#94a3b8" stroke-width="1.5" d=""##)?;
            for &child in item.children {
                edge(f, spot.center, spot.top + item.height, layout.spots[child])?;
            }
            f.write_str("\"/>\n")?;
        }
        for ((card, item), &spot) in self.0.iter().zip(&items).zip(&layout.spots) {
            draw(f, card, item, spot)?;
        }
        writeln!(f, "</g>\n</svg>")
    }
}

fn measure(card: &Card) -> Item<'_> {
    let count = |number: usize| i64::try_from(number).unwrap_or(0);
    // A monospaced letter is a little over 0.6 of the font's size wide.
    let width = |columns, size: i64| count(columns) * size * 61 / 100;
    let rows = card.rows.iter();
    let widest = rows.map(|(name, value)| name.len() + 2 + value.width());
    let text = width(widest.max().unwrap_or(0), ROW_SIZE);
    let text = text.max(width(card.title.width() + 1, TITLE_SIZE));
    let body = match count(card.rows.len()) {
        0 => 0,
        rows => rows * ROW + PADDING,
    };
    Item {
        // The width is even, so that both sides fall on whole pixels.
        width: (text / 2 + PADDING) * 2,
        height: HEADER + body,
        children: &card.children,
    }
}

/// Draws an edge that goes down, across and down again, with round corners.
fn edge(f: &mut Formatter, x: i64, y: i64, to: Spot) -> Result {
    let Spot { center, top } = to;
    let across = top - GAPS.rows / 2;
    let r = RADIUS.min((center - x).abs() / 2);
    let turn = r * (center - x).signum();
    write!(
        f,
        "M{x} {y}V{}q0 {r} {turn} {r}H{}q{turn} 0 {turn} {r}V{top}",
        across - r,
        center - turn,
    )
}

fn draw(f: &mut Formatter, card: &Card, item: &Item, spot: Spot) -> Result {
    let Colors { fill, border, text } = card.family.colors();
    let (width, height, middle) = (item.width, item.height, item.width / 2);
    let radius = match card.family {
        Family::Root => HEADER / 2,
        _ => RADIUS,
    };
    let shape = format!(r#"width="{width}" height="{height}" rx="{radius}""#);
    let dashes = match card.family {
        Family::Subtree => r#" stroke-dasharray="5 3""#,
        _ => "",
    };
    let left = spot.center - middle;
    writeln!(f, r#"<g transform="translate({left} {})">"#, spot.top)?;
    writeln!(f, r#"<rect {shape} fill="{fill}"/>"#)?;
    if !card.rows.is_empty() {
        let (side, bottom) = (height - HEADER - RADIUS, width - 2 * RADIUS);
        let corner = format!("a{RADIUS} {RADIUS} 0 0 0 {RADIUS}");
        writeln!(
            f,
            r##"<path d="M0 {HEADER}v{side}{corner} {RADIUS}h{bottom}{corner} -{RADIUS}v-{side}z" fill="#ffffff"/>"##
        )?;
    }
    writeln!(
        f,
        r#"<rect {shape} fill="none" stroke="{border}" stroke-width="1.25"{dashes}/>"#
    )?;
    writeln!(
        f,
        r#"<text x="{middle}" y="21" text-anchor="middle" font-size="{TITLE_SIZE}" font-weight="bold" fill="{text}">{}</text>"#,
        escape(&card.title)
    )?;
    let mut y = HEADER;
    for (name, value) in &card.rows {
        y += ROW;
        writeln!(
            f,
            r##"<text x="{PADDING}" y="{y}" fill="#64748b">{name}</text><text x="{}" y="{y}" text-anchor="end" fill="#0f172a">{}</text>"##,
            width - PADDING,
            escape(value)
        )?;
    }
    writeln!(f, "</g>")
}

fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
