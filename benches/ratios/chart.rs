//! A dot chart of the table, on a logarithmic scale.

use crate::Row;

const SERIES: [(&str, &str); 6] = [
    ("hand-written", "#8b949e"),
    ("bt", "#0969da"),
    ("bhv", "#8250df"),
    ("Box<dyn>", "#bf8700"),
    ("bonsai-bt", "#1a7f37"),
    ("behavior-tree-lite", "#cf222e"),
];
const LEFT: f64 = 140.0;
const DECADE: f64 = 145.0;
const TOP: f64 = 78.0;
const ROW: f64 = 26.0;

pub(crate) fn svg(rows: &[Row]) -> String {
    let mut parts = vec![r#"<text x="16" y="26" font-weight="bold">Nanoseconds per agent and tick (further left is faster)</text>"#.to_owned()];
    for ((name, color), x) in SERIES
        .into_iter()
        .zip([22.0, 142.0, 192.0, 252.0, 356.0, 456.0])
    {
        let label = name.replace('<', "&lt;").replace('>', "&gt;");
        parts.push(format!(
            r#"{}<text x="{}" y="54">{label}</text>"#,
            dot(name, color, x, 50.0),
            x + 12.0
        ));
    }
    let mut y = TOP;
    for Row { title, times } in rows {
        parts.push(format!(
            r#"<text x="{}" y="{}" text-anchor="end">{title}</text>"#,
            LEFT - 12.0,
            y + 4.0
        ));
        parts.push(format!(
            r##"<path d="M{LEFT} {y}h{}" stroke="#eaeef2"/>"##,
            4.0 * DECADE
        ));
        for (name, color) in SERIES {
            let time = times.iter().find(|(contender, _)| *contender == name);
            parts.extend(
                time.map(|(_, time)| dot(name, color, LEFT + DECADE * time.log10().max(0.0), y)),
            );
        }
        y += ROW;
    }
    let grid = (0..).zip(["1", "10", "100", "1,000", "10,000"]).map(|(decade, label)| {
        let x = LEFT + DECADE * f64::from(decade);
        format!(r##"<path d="M{x} {}V{}" stroke="#d0d7de"/><text x="{x}" y="{}" text-anchor="middle">{label}</text>"##, TOP - 12.0, y - 12.0, y + 4.0)
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"{}\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        y + 18.0,
        grid.chain(parts).collect::<Vec<_>>().join("\n"),
    )
}

/// Draws a contender's dot. The hand-written one is a ring, since bt's usually sits inside it.
fn dot(name: &str, color: &str, x: f64, y: f64) -> String {
    if name == "hand-written" {
        format!(
            r#"<circle cx="{x:.1}" cy="{y}" r="7" fill="none" stroke="{color}" stroke-width="2"/>"#
        )
    } else {
        format!(r#"<circle cx="{x:.1}" cy="{y}" r="4.5" fill="{color}"/>"#)
    }
}
