//! A lookout fires at an intruder, and says why it does what it does.
//!
//! `cargo run -p bt-core --example lookout`

use bt_core::prelude::*;

#[derive(Default)]
struct Npc {
    sees_intruder: bool,
    shots: u32,
}

behavior_tree! {
    struct Lookout { #[key] ammo: f32 = 2.0 }

    fn tick(&mut self, npc: &mut Npc, dt: f32) {
        reactive_selector {
            sequence {
                npc.sees_intruder && self.ammo > 0.0,
                cooldown(1.5) { { self.ammo -= 1.0; npc.shots += 1 } },
            },
            wait(4.0),
        }
    }
}

fn main() {
    let (mut lookout, mut npc) = (Lookout::new(), Npc::default());
    for second in 1..=5 {
        npc.sees_intruder = second >= 2;
        let status = lookout.tick(&mut npc, 1.0);
        println!("{second} s: {status:?}, shots fired: {}", npc.shots);
    }
    println!("\n{}", lookout.explain());
}
