//! Pointer and key events, as the browser gets them from real devices.

use serde_json::{Value, json};

use crate::chromium::Page;

pub type Point = [f64; 2];

pub const ALT: u8 = 1;
const CTRL: u8 = 2;
pub const SHIFT: u8 = 8;

impl Page {
    /// Presses keys, such as `Ctrl+z Enter a`.
    pub fn keys(&mut self, keys: &str) {
        for chord in keys.split(' ') {
            let (held, name) = chord.rsplit_once('+').unwrap_or(("", chord));
            let bits = [("Alt", ALT), ("Ctrl", CTRL), ("Shift", SHIFT)];
            let modifiers: u8 = bits
                .iter()
                .filter(|(name, _)| held.contains(name))
                .map(|(_, bit)| bit)
                .sum();
            let (key, text, number) = match name {
                "Enter" => (name, "\r", 13),
                "Space" => (" ", " ", 32),
                "Tab" => (name, "", 9),
                "Escape" => (name, "", 27),
                "ArrowDown" => (name, "", 40),
                _ if name.len() == 1 && modifiers & !SHIFT == 0 => (name, name, 0),
                _ => (name, "", 0),
            };
            // A headless browser has no menu to turn this key into the command.
            let commands = Vec::from_iter((chord == "Ctrl+v").then_some("paste"));
            for phase in ["keyDown", "keyUp"] {
                let event = json!({
                    "type": phase, "key": key, "text": text, "modifiers": modifiers,
                    "windowsVirtualKeyCode": number, "commands": commands,
                });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    pub fn write(&mut self, text: &str) {
        for letter in text.chars() {
            self.call("Input.insertText", json!({ "text": letter }));
        }
    }

    pub fn mouse(&mut self, phase: &str, [x, y]: Point, mut event: Value) {
        (event["type"], event["x"], event["y"]) =
            (json!(format!("mouse{phase}")), json!(x), json!(y));
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn click_at(&mut self, at: Point, button: &str, modifiers: u8, count: u8) {
        self.mouse("Moved", at, json!({}));
        for count in 1..=count {
            for phase in ["Pressed", "Released"] {
                self.mouse(
                    phase,
                    at,
                    json!({ "button": button, "modifiers": modifiers, "clickCount": count }),
                );
            }
        }
    }

    pub fn drag(&mut self, from: Point, to: Point, button: &str, modifiers: u8) {
        let middle = [0, 1].map(|axis| f64::midpoint(from[axis], to[axis]));
        for (phase, at) in [
            ("Pressed", from),
            ("Moved", middle),
            ("Moved", to),
            ("Released", to),
        ] {
            self.mouse(
                phase,
                at,
                json!({ "button": button, "modifiers": modifiers, "clickCount": 1 }),
            );
        }
    }

    /// The middle of an element, once it can be seen.
    #[track_caller]
    pub fn middle(&mut self, selector: &str) -> Point {
        let find = format!("const it = document.querySelector({selector:?});");
        self.until(&format!("{find} it.checkVisibility() && !it.disabled"));
        let script = "it.scrollIntoView({ block: 'nearest' }); const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2]";
        serde_json::from_value(self.evaluate(&(find + script))).unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let at = self.middle(selector);
        self.click_at(at, "left", 0, 1);
    }

    #[track_caller]
    pub fn until(&mut self, script: &str) {
        self.wait_until(script, |page| page.evaluate(script) == true);
    }

    pub fn resize(&mut self, width: u32, height: u32, scheme: &str) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": features }),
        );
    }
}
