use bt_core::prelude::*;

include_tree! {
    "AI/Ammo.tbt",
    fn tick(&mut self, cx: &mut (), dt: f32);

    #[node("game.ammo")]
    fn has_ammo(count: u32) { count > 0 }

    #[node("game.aim")]
    fn aim(part: char) { part.is_ascii() }
}

fn main() {}
