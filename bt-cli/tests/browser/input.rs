//! Pointer and key events, as the browser gets them from real devices.

use fantoccini::actions::{
    Actions, InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE,
    MOUSE_BUTTON_RIGHT, MouseActions, PointerAction, TouchActions, WheelAction, WheelActions,
};
use fantoccini::key::Key;

use crate::page::Page;

pub type Point = [f64; 2];

pub const LEFT: u64 = MOUSE_BUTTON_LEFT;
pub const MIDDLE: u64 = MOUSE_BUTTON_MIDDLE;
pub const RIGHT: u64 = MOUSE_BUTTON_RIGHT;
pub const ALT: Option<Key> = Some(Key::Alt);
pub const SHIFT: Option<Key> = Some(Key::Shift);

fn key(name: &str) -> char {
    char::from(match name {
        "Alt" => Key::Alt,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowUp" => Key::Up,
        "Backspace" => Key::Backspace,
        "Ctrl" => Key::Control,
        "Delete" => Key::Delete,
        "Enter" => Key::Return,
        "Escape" => Key::Escape,
        "F2" => Key::F2,
        "Shift" => Key::Shift,
        "Space" => return ' ',
        "Tab" => Key::Tab,
        _ => return name.parse().expect(name),
    })
}

pub fn to([x, y]: Point) -> PointerAction {
    let (duration, x, y) = (None, x.round(), y.round());
    PointerAction::MoveTo { duration, x, y }
}

fn keyboard() -> KeyActions {
    KeyActions::new("keyboard".into())
}

impl Page {
    fn perform(&mut self, actions: impl Into<Actions>) {
        self.browser
            .run(self.browser.client.perform_actions(actions));
    }

    /// Lets go of all keys and buttons. The next click is then a first one, however soon it comes.
    pub fn let_go(&mut self) {
        self.browser.run(self.browser.client.release_actions());
    }

    fn chords(&mut self, chords: impl Iterator<Item = Vec<char>>) {
        let mut actions = keyboard();
        for chord in chords {
            let down = chord.iter().map(|&value| KeyAction::Down { value });
            let up = chord.iter().rev().map(|&value| KeyAction::Up { value });
            actions = down.chain(up).fold(actions, KeyActions::then);
        }
        self.perform(actions);
    }

    /// Presses keys, such as `Ctrl+z Enter a`.
    pub fn keys(&mut self, keys: &str) {
        self.chords(
            keys.split(' ')
                .map(|chord| chord.split('+').map(key).collect()),
        );
    }

    /// Presses a key that types another letter in the user's layout, which a driver cannot switch.
    pub fn press_as(&mut self, code: &str, letter: char) {
        self.evaluate(&format!(
            "tree.focus(); tree.dispatchEvent(new KeyboardEvent('keydown', {{ code: '{code}', key: '{letter}', bubbles: true }}))"
        ));
    }

    pub fn write(&mut self, text: &str) {
        self.chords(text.chars().map(|letter| vec![letter]));
    }

    pub fn mouse(&mut self, steps: impl IntoIterator<Item = PointerAction>) {
        let mouse = MouseActions::new("mouse".into());
        self.perform(steps.into_iter().fold(mouse, MouseActions::then));
    }

    /// Presses a button at the first point, and releases it at the last.
    fn stroke(&mut self, path: &[Point], button: u64, held: Option<Key>) {
        if let Some(value) = held.map(char::from) {
            self.perform(keyboard().then(KeyAction::Down { value }));
        }
        let start = [to(path[0]), PointerAction::Down { button }].into_iter();
        let moves = path[1..].iter().copied().map(to);
        self.mouse(start.chain(moves).chain([PointerAction::Up { button }]));
        self.let_go();
    }

    pub fn click_at(&mut self, at: Point, button: u64, held: Option<Key>) {
        self.stroke(&[at], button, held);
    }

    /// Sends the second half of a double-click. A driver counts clicks by the clock, and would take
    /// two for single ones on a busy machine.
    pub fn click_again(&mut self, [x, y]: Point) {
        self.evaluate(&format!(
            "const [it, how] = [document.elementFromPoint({x}, {y}), {{ clientX: {x}, clientY: {y}, detail: 2, bubbles: true }}];
            for (const type of ['click', 'dblclick']) it.dispatchEvent(new MouseEvent(type, how))"
        ));
    }

    pub fn drag(&mut self, from: Point, to: Point, button: u64, held: Option<Key>) {
        let middle = [0, 1].map(|axis| f64::midpoint(from[axis], to[axis]));
        self.stroke(&[from, middle, to], button, held);
    }

    #[expect(clippy::cast_possible_truncation, reason = "they are pixels")]
    pub fn wheel(&mut self, at: Point, [delta_x, delta_y]: [i64; 2]) {
        let (duration, [x, y]) = (None, at.map(|it| it as i64));
        let scroll = WheelAction::Scroll {
            duration,
            x,
            y,
            delta_x,
            delta_y,
        };
        self.perform(WheelActions::new("wheel".into()).then(scroll));
    }

    /// Moves two fingers toward a point, to a third of their distance.
    pub fn pinch(&mut self, [x, y]: Point) {
        let fingers = [-1.0, 1.0].map(|side: f64| {
            let [first, second, last] = [120.0, 80.0, 40.0].map(|gap| to([x + side * gap, y]));
            let (down, up) = (
                PointerAction::Down { button: LEFT },
                PointerAction::Up { button: LEFT },
            );
            let finger = TouchActions::new(format!("finger {side}"));
            [first, down, second, last, up]
                .into_iter()
                .fold(finger, TouchActions::then)
        });
        self.perform(Vec::from(fingers));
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
        self.click_at(at, LEFT, None);
    }

    #[track_caller]
    pub fn until(&mut self, script: &str) {
        self.wait_until(script, |page| page.evaluate(script) == true);
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.browser
            .run(self.browser.client.set_window_size(width, height));
    }
}
