//! A file as an editor holds it. An edit changes only the bytes that it concerns.

mod branches;
mod declaring;
mod draft;
mod drawing;
mod edit;
mod format;
mod history;
mod naming;
mod text;
mod tidy;

pub use declaring::{Part, check_key_name};
pub use drawing::{Card, Drawing, Id, Item, Link, Note};
pub use edit::{Edit, Pin};
pub use format::{Difference, Formatted, Locate, Located};
pub use history::EditBuffer;

/// Returns the text of a new file, which is the engine's example.
#[must_use]
pub fn example(name: &str) -> String {
    format!(
        r#"tree {}
node 1 root 0 0
node 2 reactive.selector 0 110
node 3 reactive.sequence -260 240
node 4 see -390 370 "Player" "12" "110" "1.6" "target" "1"
node 5 nav.target -130 370 "target" "4" "1" "true"
node 6 sequence 260 240
node 7 nav.wander 130 370 "6" "2"
node 8 wait 390 370 "1" "3"
link 1 2
link 2 3
link 3 4
link 3 5
link 2 6
link 6 7
link 6 8
"#,
        super::quoted(name)
    )
}

/// Returns the text of a new subtree's file.
#[must_use]
pub fn stub(name: &str) -> String {
    let name = super::quoted(name);
    format!("tree {name}\nnode 1 root 0 0\nnode 2 wait 0 110 \"1\" \"0\"\nlink 1 2\n")
}
