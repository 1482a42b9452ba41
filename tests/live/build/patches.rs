//! Random trees in Rust, each with random edits. Every leaf and decorator has a number of its own in
//! its text. Saves ignore numbers, so a test can tell by them whether a save found the right node.

use std::fmt::Write;

use fastrand::Rng;

const FAMILIES: u64 = 6;
const PATCHES: usize = 6;
const COMPOSITES: [&str; 7] = [
    "sequence",
    "selector",
    "sequence",
    "reactive_selector",
    "parallel",
    "random_selector",
    "round_robin",
];
const DECORATORS: [&str; 3] = ["timeout", "cooldown", "repeat"];

#[derive(Clone)]
struct Node {
    head: String,
    children: Vec<Node>,
}

struct Maker {
    rng: Rng,
    number: u32,
    /// Whether leaves may differ in nothing but their numbers.
    has_twins: bool,
}

impl Maker {
    fn node(&mut self, depth: u32) -> Node {
        self.number += 1;
        let number = self.number + 100;
        let (head, count) = match self.rng.u32(..5) {
            _ if depth == 0 => (self.leaf(number), 0),
            0 | 2 if depth == 1 => (self.leaf(number), 0),
            1 if depth < 3 => (self.decorator(number), 1),
            _ => (self.pick(&COMPOSITES).to_owned(), self.rng.u32(2..4)),
        };
        let children = (0..count).map(|_| self.node(depth - 1)).collect();
        Node { head, children }
    }

    fn pick(&mut self, heads: &[&'static str]) -> &'static str {
        heads[self.rng.usize(..heads.len())]
    }

    fn leaf(&mut self, number: u32) -> String {
        let letter = |index: u32| char::from_digit(10 + index % 26, 36).unwrap();
        let word = if self.has_twins {
            letter(self.rng.u32(..3)).to_string()
        } else {
            String::from_iter([letter(number / 26), letter(number)])
        };
        format!("act(cx, {word:?}, {number})")
    }

    fn decorator(&mut self, number: u32) -> String {
        format!("{}({number})", self.pick(&DECORATORS))
    }

    /// The children of a random composite.
    fn some_children<'a>(&mut self, node: &'a mut Node) -> &'a mut Vec<Node> {
        let index = self.rng.usize(..node.children.len());
        let mut below = &node.children[index];
        while below.children.len() == 1 {
            below = &below.children[0];
        }
        if node.children.len() == 1 || !below.children.is_empty() && self.rng.u32(..3) > 0 {
            self.some_children(&mut node.children[index])
        } else {
            &mut node.children
        }
    }

    fn edit(&mut self, top: &mut Node) {
        let children = self.some_children(top);
        let index = self.rng.usize(..children.len());
        let moved = match self.rng.u32(..5) {
            0 if children.len() > 2 => return drop(children.remove(index)),
            1 if children.len() > 2 => children.remove(index),
            2 => return self.rng.shuffle(children),
            3 => {
                let wrapped = vec![children[index].clone()];
                (children[index].head, children[index].children) = ("invert".to_owned(), wrapped);
                return;
            }
            _ => self.node(1),
        };
        let children = self.some_children(top);
        children.insert(self.rng.usize(..=children.len()), moved);
    }
}

impl Node {
    fn text(&self) -> String {
        let children: Vec<_> = self.children.iter().map(Self::text).collect();
        if children.is_empty() {
            self.head.clone()
        } else {
            format!("{} {{ {} }}", self.head, children.join(", "))
        }
    }
}

pub fn source(first_seed: u64) -> String {
    let mut source = String::from("families! { cx\n");
    for seed in first_seed..first_seed + FAMILIES {
        let has_twins = seed % 2 == 0;
        let mut maker = Maker {
            rng: Rng::with_seed(seed),
            number: 0,
            has_twins,
        };
        let shipped = maker.node(3);
        write!(source, "seed_{seed} {has_twins} {{ {} }} [", shipped.text()).unwrap();
        for patch in 0..PATCHES {
            let mut patched = shipped.clone();
            // Two edits could put one twin in the place of another, which is a change of a number.
            for _ in 0..if has_twins { 1 } else { 1 + patch / 2 } {
                maker.edit(&mut patched);
            }
            writeln!(source, "Patch{patch} {{ {} }}", patched.text()).unwrap();
        }
        source += "]\n";
    }
    source + "}\n"
}
