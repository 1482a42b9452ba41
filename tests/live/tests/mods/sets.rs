//! Mods that use a set of kinds from another crate.

use bt_core::prelude::*;
use bt_live::{Mod, Reloading};
use bt_live_tests::diary;
use serde::{Deserialize, Serialize};

use crate::file;

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    #[tree(mods, kinds(bt_live_tests::sets::chores))]
    struct Porter { loads: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) { twice { haul("stone") } }
}

#[test]
fn a_mod_does_with_a_set_what_compiled_code_does_even_over_a_save() {
    let text = file("chore.twice\n chore.haul Stone");
    let loaded = Mod::<Porter>::load("Porter.tbt", |_| Ok(text.clone().into())).unwrap();
    let stories = [Reloading::new(Porter::new()), loaded.spawn(Porter::new())].map(|mut porter| {
        while porter.tick(&mut (), 0.1) == Status::Running {
            porter = serde_json::from_str(&serde_json::to_string(&porter).unwrap()).unwrap();
        }
        assert_eq!(porter.loads, 2);
        diary()
    });
    assert_eq!(stories[0], stories[1]);
    assert!(stories[0].ends_with(&["report stone".into(), "done".into()]));
}
