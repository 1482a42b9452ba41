//! Trees from Rust and from a file, with no std and no allocator.

#![no_std]
#![forbid(unsafe_code)]
#![warn(clippy::pedantic)]

use bt_core::prelude::*;

include_tree!("../../examples/AI/Wander.tbt");

behavior_tree! {
    pub struct Blinker {
        pub lit: bool,
    }

    fn tick(&mut self, presses: &mut u32, dt: f32) {
        parallel {
            sequence { self.lit = !self.lit, wait(0.5) },
            cooldown(1.0) { sequence { event_received("Press"), *presses += 1, log("pressed") } },
        }
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
