use bt_core::prelude::*;

#[derive(Clone, Copy)]
enum Mood { Calm, Angry }

behavior_tree! {
    struct Bull {
        #[words(Calm, Angry)]
        mood: Mood = Mood::Calm,
        rage: f32,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence { bb_is("mood", "angy"), bb_number("mood"), bb_choose("rage", "calm"), snort("sad") }
    }

    fn snort(#[words(Calm, Angry)] _mood: Mood) { true }
}

behavior_tree! {
    struct Cow {
        #[words("calm")]
        mood: Mood = Mood::Calm,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) { moo(Mood::Calm) }

    fn moo(#[setting(vector)] _mood: Mood) { true }
}

fn main() {}
