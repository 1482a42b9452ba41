//! Fields that have come or gone since a save was made.

use crate::formats::*;

behavior_tree! {
    #[derive(Serialize)]
    struct Old { kept: u32 = 1, gone: Option<String> = Some("gone".to_owned()), last: bool = true }

    fn tick(&mut self, cx: &mut Game, dt: f32) { sequence { self.kept = 7, bb_set, wait(3.0) } }
}

fn load<T: serde::de::DeserializeOwned>(format: Format) -> Result<T, String> {
    format.load(&format.save(&ticked(Old::new())))
}

#[test]
fn fields_load_by_name_and_new_ones_take_their_start_values() {
    behavior_tree! {
        #[derive(Deserialize)]
        struct Patched {
            last: bool,
            ammo: u32 = 3,
            home: Option<u32> = Some(4),
            plain: u32,
            #[serde(skip)]
            cache: u32 = 5,
            kept: u32 = 2,
        }

        fn tick(&mut self, cx: &mut Game, dt: f32) { sequence { self.kept = 7, bb_set, wait(3.0), bb_set("calm") } }
    }
    for format in Format::SELF_DESCRIBING {
        let new: Patched = load(format).unwrap();
        assert_eq!((new.kept, new.last), (7, true));
        assert_eq!(
            (new.ammo, new.home, new.plain, new.cache),
            (3, Some(4), 0, 5)
        );
        assert_eq!(new.calm, Value::Empty);
        assert!(new.is_running(3), "changed fields are no edit");
    }
}

#[test]
fn fields_and_keys_are_kept_when_the_run_restarts() {
    behavior_tree! {
        #[derive(Deserialize)]
        struct Patched { kept: u32 }

        fn tick(&mut self, cx: &mut Game, dt: f32) { bb_flag }
    }
    for format in Format::SELF_DESCRIBING {
        let new: Patched = load(format).unwrap();
        assert_eq!((new.kept, new.alert), (7, Value::Flag(true)));
        assert!(new.lost_on_load().run);
    }
}

/// Checks that a tree with these fields refuses a save that lacks `post`, and loads its own.
macro_rules! refuses {
    ($loaded:ty = $new:expr, $($declaration:tt)*) => {{
        behavior_tree! {
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            $($declaration)*

            fn tick(&mut self, cx: &mut Game, dt: f32) { true }
        }
        for format in Format::SELF_DESCRIBING {
            let error = load::<$loaded>(format).unwrap_err();
            assert!(error.contains("missing field") && error.contains("post"), "{error}");
        }
        for format in Format::ALL {
            assert_eq!(format.round_trip(&$new), $new);
        }
    }};
}

#[test]
fn a_missing_argument_is_an_error() {
    refuses!(
        Patched = Patched::new(1),
        struct Patched {
            #[arg]
            post: u32,
        }
    );
    refuses!(Patched<u8> = Patched::new(1_u8), struct Patched<T> { #[arg] post: T });
}

#[test]
fn a_missing_argument_is_an_error_even_if_it_is_an_option() {
    type Post = Option<u32>;
    refuses!(
        Patched = Patched::new(None),
        struct Patched {
            #[arg]
            post: Option<u32>,
        }
    );
    refuses!(
        Patched = Patched::new(Some(1)),
        struct Patched {
            #[arg]
            post: Post,
        }
    );
    refuses!(Patched<u8> = Patched::new(None::<u8>), struct Patched<T> { #[arg] post: Option<T> });
}

#[test]
fn a_missing_field_that_starts_from_an_argument_is_an_error() {
    refuses!(
        Patched = Patched::new(1),
        struct Patched { #[arg] kept: u32, post: Option<u32> = Some(kept) }
    );
}

#[test]
fn a_fields_own_serde_attributes_win() {
    behavior_tree! {
        #[derive(Deserialize)]
        struct Patched {
            #[arg]
            #[serde(default)]
            post: u32,
            #[arg]
            #[serde(rename = "kept")]
            renamed: u32,
            #[serde(default)]
            ammo: u32 = 3,
        }

        fn tick(&mut self, cx: &mut Game, dt: f32) { true }
    }
    let new: Patched = load(Format::Json).unwrap();
    assert_eq!((new.post, new.renamed, new.ammo), (0, 7, 0));
}
