//! Keys as fields and by name.

use bt_core::host::{Body, Find, Locate, ObjectSearch};
use bt_core::{KeyError, ObjectId, prelude::*};

use crate::support::answers;

const HERE: [f32; 3] = [1.0, 0.0, 0.0];
const THERE: [f32; 3] = [2.0, 0.0, 0.0];
const PLAYER: ObjectId = ObjectId(7);

/// It cannot look objects up.
struct Loner;

impl Body for Loner {
    fn id(&self) -> ObjectId {
        ObjectId(1)
    }

    fn position(&self) -> [f32; 3] {
        HERE
    }
}

struct Scene;

impl Body for Scene {
    fn id(&self) -> ObjectId {
        Loner.id()
    }

    fn position(&self) -> [f32; 3] {
        HERE
    }
}

impl Find for Scene {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        search.offer(PLAYER, THERE);
    }
}

impl Locate for Scene {
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]> {
        (object == PLAYER).then_some(THERE)
    }
}

#[test]
fn every_suitable_type_holds_what_nodes_store() {
    macro_rules! stored_in {
        ($flag:ty, $number:ty, $position:ty, $object:ty) => {{
            behavior_tree! {
                struct Typed { alert: $flag, count: $number, post: $position, target: $object }
                fn tick(&mut self, cx: &mut Scene, dt: f32) {
                    sequence {
                        bb_set, bb_flag, bb_compare("alert", "==", 1),
                        bb_number(value = 3), bb_flag("count"), bb_compare,
                        bb_here, within("post", 0),
                        near, within("target", 1),
                    }
                }
            }
            let mut typed = Typed::new();
            assert_eq!(answers(&mut typed, &mut Scene, 1), "S");
            assert_eq!(typed.target_position, Value::Position(THERE));
            let by_name =
                ["alert", "count", "post", "target"].map(|key| typed.get_key(key).unwrap());
            assert_eq!(
                by_name,
                [true.into(), 3.0.into(), HERE.into(), PLAYER.into()]
            );
            (typed.alert, typed.count, typed.post, typed.target)
        }};
    }
    assert_eq!(
        stored_in!(bool, f32, [f32; 3], ObjectId),
        (true, 3.0, HERE, PLAYER)
    );
    assert_eq!(
        stored_in!(
            Option<bool>,
            Option<f32>,
            Option<[f32; 3]>,
            Option<ObjectId>
        ),
        (Some(true), Some(3.0), Some(HERE), Some(PLAYER))
    );
    assert_eq!(
        stored_in!(Value, Value, Value, Value),
        (true.into(), 3.0.into(), HERE.into(), PLAYER.into())
    );
}

#[test]
fn an_option_or_a_value_can_be_empty() {
    macro_rules! emptied {
        ($ty:ty = $start:expr) => {{
            behavior_tree! {
                struct Holder { target: $ty = $start }
                fn tick(&mut self, cx: &mut Scene, dt: f32) { sequence { bb_has, bb_clear } }
            }
            let mut holder = Holder::new();
            assert_eq!(answers(&mut holder, &mut Scene, 2), "SF");
            assert_eq!(holder.get_key("target"), Some(Value::Empty));
        }};
    }
    emptied!(Option<bool> = Some(false));
    emptied!(Option<f32> = Some(0.0));
    emptied!(Option<[f32; 3]> = Some(HERE));
    emptied!(Option<ObjectId> = Some(PLAYER));
    emptied!(Value = Value::Flag(false));
}

#[test]
fn a_key_that_cannot_hold_an_object_needs_no_look_up() {
    type Spot = Option<[f32; 3]>;
    include_tree!(
        "trees/Post.tbt",
        struct Open {
            post: Spot,
        }
    );
    include_tree! {
        "trees/Post.tbt",
        struct Fixed { post: Spot }
        fn tick(&mut self, cx: &mut Loner, dt: f32);
    }
    assert_eq!(answers(&mut Open::new(), &mut Loner, 1), "S");
    assert_eq!(answers(&mut Fixed::new(), &mut Loner, 1), "S");
}

#[test]
fn a_key_that_can_hold_an_object_is_looked_up() {
    type Anything = Value;
    include_tree!(
        "trees/Post.tbt",
        struct Open {
            post: Anything,
        }
    );
    assert_eq!(answers(&mut Open::new(), &mut Scene, 1), "S");
}

behavior_tree! {
    struct Scripted {
        #[key]
        speed: f32 = 2.0,
        #[key]
        r#type: Option<bool>,
        #[key]
        last_seen: Value,
        private: f32,
    }
    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence { event_received("Go"), bb_number("Last Seen", self.speed + self.private) }
    }
}

#[test]
fn keys_are_those_of_nodes_and_the_marked_fields() {
    let mut tree = Scripted::new();
    assert_eq!(tree.keys(), ["Last Seen", "speed", "type"]);
    assert_eq!(tree.set_key("speed", 5.0.into()), Ok(()));
    assert_eq!(tree.set_key("type", true.into()), Ok(()));
    assert!(tree.send_event("Go"));
    assert!(!tree.send_event("Stop"));
    tree.tick(&mut (), 0.0);
    assert_eq!(
        (tree.get_key("Last Seen"), tree.r#type),
        (Some(5.0.into()), Some(true))
    );
}

#[test]
fn a_refused_value_changes_nothing() {
    let tree: &mut dyn Tree = &mut Scripted::new();
    assert_eq!(tree.get_key("private"), None);
    assert_eq!(tree.set_key("private", 1.0.into()), Err(KeyError::Unknown));
    for wrong in [Value::Empty, true.into(), HERE.into()] {
        assert!(matches!(
            tree.set_key("speed", wrong),
            Err(KeyError::WrongType { .. })
        ));
    }
    assert_eq!(tree.get_key("speed"), Some(2.0.into()));
}

#[test]
fn any_name_becomes_a_field() {
    behavior_tree! {
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Odd;
        fn tick(&mut self, cx: &mut (), dt: f32) {
            sequence {
                bb_set("self"), bb_set("2nd"), bb_set("type"), bb_set("gen"), bb_set("lastSeenAt"),
                bb_set("__bt"), bb_set("tick"), bb_set("Größe"), bb_set("目標"), bb_set("a-b c.d"),
            }
        }
    }
    let mut odd = Odd::new();
    odd.tick(&mut (), 0.0);
    let fields = [
        odd.self_,
        odd._2nd,
        odd.type_,
        odd.gen_,
        odd.last_seen_at,
        odd.bt,
        odd.tick,
        odd.größe,
        odd.目標,
        odd.a_b_c_d,
    ];
    assert_eq!(fields, [Value::Flag(true); 10]);
    assert_eq!(odd.get_key("a-b c.d"), Some(Value::Flag(true)));
    assert_eq!(odd.get_key("a_b_c_d"), None);
}
