//! Writes a recording as SVG, animated with SMIL.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use bt_core::host::Noise;

use super::markup::{Escaped, Timeline};
use super::{Actor, Recording};

/// The ground is scaled to fit a box of this many pixels.
const FRAME: [f64; 2] = [760.0, 560.0];
const MARGIN: f64 = 20.0;
const CAPTION_LINES: usize = 3;
const LINE_HEIGHT: f64 = 18.0;
/// Obstacles lower than the default eye height are drawn as cover.
const EYE_HEIGHT: f32 = 1.6;
/// The seconds that a noise's ring takes to spread.
const RIPPLE: f64 = 1.2;
const COLORS: [&str; 6] = [
    "#1f6feb", "#c2410c", "#15803d", "#9333ea", "#be185d", "#0e7490",
];

/// The style is scoped to one class, since the style of an inline SVG applies to the whole page.
const STYLE: &str = "
.bt-world text { font: 12px system-ui, sans-serif; text-anchor: middle; fill: currentColor;
  stroke: #f4f1ea; stroke-width: 3px; stroke-linejoin: round; paint-order: stroke }
.bt-world .name { font-weight: 600 }
.bt-world .story text { font: 13px ui-monospace, monospace; text-anchor: start; stroke: none;
  white-space: pre }
.bt-world .wall { fill: #4b5563 }
.bt-world .cover { fill: #cbc3b1; stroke: #8b8371 }
.bt-world .route { fill: none; stroke: #a8a190; stroke-dasharray: 3 5 }
.bt-world .cone { fill: currentColor; fill-opacity: .13 }
.bt-world .body { fill: currentColor; stroke: #fff; stroke-width: 1.5px }
.bt-world .noise { fill: #f59e0b; fill-opacity: .12; stroke: #d97706; stroke-width: 2px }
";

impl Recording {
    /// The picture, as the text of an SVG file.
    #[must_use]
    pub fn to_svg(&self) -> String {
        Picture::new(self).to_string()
    }
}

struct Picture<'a> {
    recording: &'a Recording,
    timeline: Timeline,
    /// Pixels to a unit.
    scale: f64,
    /// The ground, in pixels.
    size: [f64; 2],
}

impl<'a> Picture<'a> {
    fn new(recording: &'a Recording) -> Self {
        let ground = [recording.scene.width, recording.scene.depth].map(f64::from);
        let scale = (FRAME[0] / ground[0]).min(FRAME[1] / ground[1]);
        Self {
            recording,
            timeline: Timeline::new(recording.length),
            scale,
            size: ground.map(|length| length * scale),
        }
    }

    fn pixels(&self, length: f32) -> f64 {
        f64::from(length) * self.scale
    }

    fn obstacles(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for obstacle in &self.recording.scene.obstacles {
            let is_low = obstacle.position[1] + obstacle.size[1] < EYE_HEIGHT;
            let class = if is_low { "cover" } else { "wall" };
            let [x, _, z] = obstacle.position.map(|coordinate| self.pixels(coordinate));
            let [width, _, depth] = obstacle.size.map(|length| self.pixels(length));
            let (left, top, turn) = (-width / 2.0, -depth / 2.0, -obstacle.facing);
            writeln!(
                f,
                r#"<rect class="{class}" x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{depth:.1}" transform="translate({x:.1} {z:.1}) rotate({turn})"/>"#
            )?;
        }
        Ok(())
    }

    fn route(&self, f: &mut Formatter<'_>, parent: &Actor) -> fmt::Result {
        let children = parent.children.iter();
        let places = children.filter_map(|id| self.recording.actors.get(id)?.place.keys().first());
        f.write_str(r#"<polygon class="route" points=""#)?;
        for (_, [x, z]) in places {
            write!(f, "{:.1},{:.1} ", x * self.scale, z * self.scale)?;
        }
        writeln!(f, r#""/>"#)
    }

    fn noise(&self, f: &mut Formatter<'_>, made: f64, noise: &Noise) -> fmt::Result {
        let [x, _, z] = noise.position.map(|coordinate| self.pixels(coordinate));
        let radius = self.pixels(noise.radius);
        // A noise from before the recording began has already spread part of the way.
        let spread = (-made / RIPPLE).max(0.0);
        if spread >= 1.0 {
            return Ok(());
        }
        let (first, opacity) = (radius * spread, 1.0 - spread);
        let span = made.max(0.0)..made + RIPPLE;
        self.timeline.during(f, std::slice::from_ref(&span), |f| {
            write!(f, r#"<circle class="noise" cx="{x:.1}" cy="{z:.1}" r="{first:.1}" opacity="{opacity:.2}">"#)?;
            self.timeline.ramp(f, "r", &span, [first, radius])?;
            self.timeline.ramp(f, "opacity", &span, [opacity, 0.0])?;
            f.write_str("</circle>")
        })?;
        writeln!(f)
    }

    /// Draws `content` wherever the actor is, for as long as it exists.
    fn following(
        &self,
        f: &mut Formatter<'_>,
        actor: &Actor,
        color: &str,
        content: impl Fn(&mut Formatter<'_>) -> fmt::Result,
    ) -> fmt::Result {
        for ((), spans) in actor.present.spans() {
            write!(f, r#"<g color="{color}">"#)?;
            self.timeline.during(f, &spans, |f| {
                (self.timeline).transformed(f, "translate", &actor.place, self.scale, &content)
            })?;
            writeln!(f, "</g>")?;
        }
        Ok(())
    }

    /// Draws `content`, which faces down the page, turned as the actor is.
    fn turning(
        &self,
        f: &mut Formatter<'_>,
        actor: &Actor,
        content: impl Fn(&mut Formatter<'_>) -> fmt::Result,
    ) -> fmt::Result {
        (self.timeline).transformed(f, "rotate", &actor.heading, -1.0, content)
    }

    fn cones(&self, f: &mut Formatter<'_>, actor: &Actor) -> fmt::Result {
        for (view, spans) in actor.view.spans() {
            let radius = self.pixels(view.range).min(self.size[0] + self.size[1]);
            let (sin, cos) =
                libm::sincos(f64::from(view.field_of_view.min(360.0)).to_radians() / 2.0);
            let (x, y) = (radius * sin, radius * cos);
            // Two arcs, so that a full circle is no special case.
            let arc = format!("A{radius:.1} {radius:.1} 0 0 1");
            self.timeline.during(f, &spans, |f| {
                write!(f, r#"<path class="cone" d="M0 0L{x:.1} {y:.1}{arc} 0 {radius:.1}{arc} {:.1} {y:.1}Z"/>"#, -x)
            })?;
        }
        Ok(())
    }

    fn body(&self, f: &mut Formatter<'_>, actor: &Actor) -> fmt::Result {
        if actor.is_active() {
            let shape = r#"<path class="body" d="M0 12L-6 4A7.2 7.2 0 1 1 6 4Z"/>"#;
            self.turning(f, actor, |f| f.write_str(shape))?;
        } else if actor.name.is_empty() {
            f.write_str(r#"<circle class="body" r="3.5"/>"#)?;
        } else {
            f.write_str(r#"<rect class="body" x="-5" y="-5" width="10" height="10"/>"#)?;
        }
        if !actor.name.is_empty() {
            write!(
                f,
                r#"<text class="name" y="-14">{}</text>"#,
                Escaped(&actor.name)
            )?;
        }
        for (activity, spans) in actor.activity.spans() {
            let label =
                |f: &mut Formatter<'_>| write!(f, r#"<text y="25">{}</text>"#, Escaped(activity));
            self.timeline.during(f, &spans, label)?;
        }
        Ok(())
    }

    /// The last few lines of the story, scrolling up, under a bar that shows the time.
    fn story(&self, f: &mut Formatter<'_>, top: f64) -> fmt::Result {
        let (captions, width) = (&self.recording.captions, FRAME[0]);
        write!(
            f,
            r##"<g class="story" color="#1f2937" transform="translate({MARGIN} {top:.1})">"##
        )?;
        write!(
            f,
            r##"<rect width="{width}" height="3" fill="#e5e1d6"/><rect height="3" fill="#6b7280">"##
        )?;
        (self.timeline).ramp(f, "width", &(0.0..self.recording.length), [0.0, width])?;
        writeln!(f, "</rect>")?;
        let time_of = |line: usize| captions.get(line).map_or(f64::INFINITY, |(time, _)| *time);
        for (line, (_, caption)) in captions.iter().enumerate() {
            let mut y = 5.0;
            for age in (0..CAPTION_LINES).rev() {
                y += LINE_HEIGHT;
                let span: Range<f64> = time_of(line + age)..time_of(line + age + 1);
                let opacity = if age == 0 { 1.0 } else { 0.55 };
                self.timeline.during(f, &[span], |f| {
                    write!(
                        f,
                        r#"<text y="{y}" opacity="{opacity}">{}</text>"#,
                        Escaped(caption)
                    )
                })?;
            }
            writeln!(f)?;
        }
        writeln!(f, "</g>")
    }

    /// The objects that are drawn as themselves, props first, each with its color.
    fn drawn_actors(&self) -> Vec<(&Actor, &'static str)> {
        let actors = self.recording.actors.values();
        let (active, props): (Vec<_>, Vec<_>) = actors.partition(|actor| actor.is_active());
        let props = props.into_iter().filter(|prop| prop.children.is_empty());
        let active = active.into_iter().zip(COLORS.into_iter().cycle());
        props.map(|prop| (prop, "#78716c")).chain(active).collect()
    }
}

impl Actor {
    /// Returns whether the actor ever does anything, unlike a prop.
    fn is_active(&self) -> bool {
        let is_still = !self.walks && self.place.is_constant() && self.heading.is_constant();
        !(is_still && self.activity.spans().is_empty() && self.view.spans().is_empty())
    }
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [width, depth] = self.size;
        let has_story = self.recording.length > 0.0;
        let story_top = MARGIN + depth + 12.0;
        let page_width = FRAME[0] + 2.0 * MARGIN;
        let page_height = story_top + if has_story { 74.0 } else { 8.0 };
        let ground = format!(
            r#"x="{:.1}" y="{:.1}" width="{width:.1}" height="{depth:.1}""#,
            -width / 2.0,
            -depth / 2.0
        );
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" class="bt-world" viewBox="0 0 {page_width} {page_height:.0}" width="{page_width}" height="{page_height:.0}">
<style>{STYLE}</style>
<rect width="100%" height="100%" rx="8" fill="#fff"/>
<g transform="translate({:.1} {:.1})">
<clipPath id="bt-ground"><rect {ground}/></clipPath>
<rect {ground} fill="#f4f1ea" stroke="#cbc3b1"/>
<g clip-path="url(#bt-ground)">"##,
            page_width / 2.0,
            MARGIN + depth / 2.0
        )?;
        let actors = self.drawn_actors();
        for parent in self
            .recording
            .actors
            .values()
            .filter(|actor| !actor.children.is_empty())
        {
            self.route(f, parent)?;
        }
        for (actor, color) in actors
            .iter()
            .filter(|(actor, _)| !actor.view.spans().is_empty())
        {
            self.following(f, actor, color, |f| {
                self.turning(f, actor, |f| self.cones(f, actor))
            })?;
        }
        self.obstacles(f)?;
        for (made, noise) in self.recording.noises.values() {
            self.noise(f, *made, noise)?;
        }
        writeln!(f, "</g>")?;
        for (actor, color) in actors {
            self.following(f, actor, color, |f| self.body(f, actor))?;
        }
        writeln!(f, "</g>")?;
        if has_story {
            self.story(f, story_top)?;
        }
        writeln!(f, "</svg>")
    }
}
