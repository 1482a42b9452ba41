//! The struct is the blackboard.

use bt_core::prelude::*;

use crate::support::answers;

#[test]
fn a_field_starts_at_its_value_or_its_default() {
    behavior_tree! {
        struct Sentry {
            ammo: u32 = 1 + 2,
            name: String = "Scout".to_owned(),
            route: Vec<(u8, u8)> = Vec::<(u8, u8)>::with_capacity(Self::STOPS),
            last_seen: Option<[f32; 3]>,
            r#type: u8 = 7
        }
        fn tick(&mut self, cx: &mut (), dt: f32) { self.ammo -= 1 }
    }
    impl Sentry {
        const STOPS: usize = 9;
    }

    let mut sentry = Sentry::default();
    assert_eq!(
        (sentry.ammo, &*sentry.name, sentry.last_seen, sentry.r#type),
        (3, "Scout", None, 7)
    );
    assert!(sentry.route.capacity() >= 9);
    sentry.ammo = 5;
    sentry.tick(&mut (), 0.0);
    assert_eq!(sentry.ammo, 4);
}

#[test]
fn arg_fields_are_the_parameters_of_new() {
    struct Weapon(u32);
    behavior_tree! {
        struct Archer {
            #[arg]
            weapon: Weapon,
            arrows: u32 = weapon.0 * 2,
            #[arg]
            name: &'static str,
        }
        fn tick(&mut self, cx: &mut (), dt: f32) { self.arrows > self.weapon.0 }
    }
    // This would conflict with a generated one.
    impl Default for Archer {
        fn default() -> Self {
            Self::new(Weapon(4), "Robin")
        }
    }

    let mut archer = Archer::default();
    assert_eq!((archer.arrows, archer.name), (8, "Robin"));
    assert_eq!(archer.tick(&mut (), 0.0), Status::Success);
}

#[test]
fn new_may_take_many_arguments() {
    behavior_tree! {
        struct Wide {
            #[arg] a: u8, #[arg] b: u8, #[arg] c: u8, #[arg] d: u8,
            #[arg] e: u8, #[arg] f: u8, #[arg] g: u8, #[arg] h: u8,
        }
        fn tick(&mut self, sum: &mut u8, dt: f32) {
            *sum = self.a + self.b + self.c + self.d + self.e + self.f + self.g + self.h
        }
    }
    let mut sum = 0;
    Wide::new(1, 2, 3, 4, 5, 6, 7, 8).tick(&mut sum, 0.0);
    assert_eq!(sum, 36);
}

#[test]
fn a_tree_without_fields_or_waits_takes_a_byte() {
    behavior_tree! {
        struct Unit;
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { true, Status::Running } }
    }
    behavior_tree! {
        struct Braced {}
        fn tick(&mut self, cx: &mut (), dt: f32) -> Status { false }
    }
    assert_eq!((size_of::<Unit>(), size_of::<Braced>()), (1, 1));
    assert_eq!(answers(&mut Unit::new(), &mut (), 1), "R");
    assert_eq!(answers(&mut Braced::new(), &mut (), 1), "F");
}

#[test]
fn attributes_pass_through() {
    behavior_tree! {
        /// Lines up with a cache line.
        #[repr(align(64))]
        #[cfg_attr(test, derive(serde::Serialize))]
        #[non_exhaustive]
        pub(crate) struct Padded {
            /// Rounds left.
            #[cfg_attr(test, serde(rename = "rounds"))]
            pub(crate) ammo: u32 = 3,
        }

        /// Does nothing.
        #[inline(never)]
        #[must_use]
        pub fn tick(&mut self, cx: &mut (), dt: f32) { true }
    }
    assert_eq!(align_of::<Padded>(), 64);
    assert_eq!(serde_json::to_value(Padded::new()).unwrap()["rounds"], 3);
}

#[test]
fn cfg_chooses_between_trees() {
    behavior_tree! {
        #[cfg(not(test))]
        struct Twin { missing: Missing }
        fn tick(&mut self, cx: &mut Missing, dt: f32) { sequnce { task(Missing) } }
    }
    behavior_tree! {
        #[cfg_attr(test, cfg(not(test)))]
        struct Twin;
        fn tick(&mut self, cx: &mut Missing, dt: f32) { false }
    }
    behavior_tree! {
        #[cfg(test)]
        struct Twin;
        fn tick(&mut self, cx: &mut (), dt: f32) { true }
    }
    assert_eq!(answers(&mut Twin::new(), &mut (), 1), "S");
}

#[test]
fn cfg_chooses_between_fields() {
    behavior_tree! {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Tuned {
            #[cfg(not(test))]
            speed: Missing = Missing::new(),
            #[cfg(test)]
            speed: u32 = 2,
            #[cfg(not(test))]
            #[arg]
            seed: Missing,
            #[cfg(not(test))]
            #[key]
            absent: f32,
            #[cfg_attr(test, cfg(not(test)))]
            also_absent: Missing,
        }
        fn tick(&mut self, cx: &mut (), dt: f32) { self.speed == 2 }
    }
    let mut tuned = Tuned::default();
    assert_eq!(answers(&mut tuned, &mut (), 1), "S");
    assert!(tuned.keys().is_empty());
}

#[test]
fn cfg_chooses_between_declarations_of_a_key() {
    behavior_tree! {
        struct Counter {
            #[cfg(not(test))]
            count: Value,
            #[cfg(test)]
            count: f32 = 2.0,
            #[cfg(not(test))]
            alert: bool,
        }
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { bb_number("count", add = true), bb_set("alert") } }
    }
    let mut counter = Counter::new();
    counter.tick(&mut (), 0.0);
    assert_eq!(counter.get_key("count"), Some(Value::Number(3.0)));
    assert_eq!(counter.alert, Value::Flag(true));
}

#[test]
fn a_struct_may_be_generic() {
    behavior_tree! {
        #[derive(Clone, Debug, PartialEq)]
        struct Picker<'a, T: PartialOrd = u8, const N: usize = 2>
        where
            T: Copy,
        {
            #[arg]
            choices: &'a [T; N],
            best: Option<T>,
        }
        fn tick(&mut self, limit: &mut T, dt: f32) {
            sequence {
                wait(2.0),
                self.best = Some(*self.choices.iter().find(|choice| **choice < *limit)?),
                bb_set("done"),
            }
        }
    }
    let mut picker: Picker<'_> = Picker::new(&[9, 4]);
    assert_eq!(answers(&mut picker, &mut 5, 2), "RS");
    assert_eq!((picker.best, picker.done), (Some(4), Value::Flag(true)));
    assert_eq!(picker.clone(), picker);
}

#[test]
fn a_generic_struct_is_saved() {
    behavior_tree! {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Holder<T: Default> { held: T }
        fn tick(&mut self, cx: &mut T, dt: f32) {
            sequence { std::mem::swap(cx, &mut self.held), wait(2.0) }
        }
    }
    let mut holder = Holder::new();
    holder.tick(&mut 7_u8, 1.0);
    let saved = serde_json::to_string(&holder).unwrap();
    let mut loaded: Holder<u8> = serde_json::from_str(&saved).unwrap();
    assert_eq!(
        (loaded.tick(&mut 0, 1.0), loaded.held),
        (Status::Success, 7)
    );
}

#[test]
fn items_come_in_any_order() {
    behavior_tree! {
        fn first() { second }
        fn tick(&mut self, cx: &mut (), dt: f32) { first() }
        struct Shuffled { ready: bool = true }
        fn second() { self.ready }
    }
    assert_eq!(answers(&mut Shuffled::new(), &mut (), 1), "S");
}

mod exported {
    use bt_core::prelude::*;

    struct Secret;

    impl Task<()> for Secret {
        fn tick(&mut self, (): &mut (), _: f32) -> Status {
            Status::Running
        }
    }

    behavior_tree! {
        pub struct Open { pub ticks: u32 }
        fn tick(&mut self, cx: &mut (), dt: f32) {
            sequence { self.ticks += 1, bb_set("alert"), task(Secret) }
        }
    }
}

#[test]
fn a_public_tree_may_run_private_tasks() {
    let mut open = exported::Open::new();
    assert_eq!(open.tick(&mut (), 0.0), Status::Running);
    open.abort(&mut ());
    assert_eq!((open.ticks, open.alert), (1, Value::Flag(true)));
}
