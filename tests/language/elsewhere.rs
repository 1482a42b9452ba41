//! Nodes for a tree in another file.

macro_rules! with_a_nap {
    ($name:ident, $($node:tt)*) => {
        bt_core::behavior_tree! {
            struct $name;
            fn tick(&mut self, cx: &mut (), dt: f32) { sequence { wait(1.0), $($node)* } }
        }
    };
}

pub(crate) use with_a_nap;
