//! Saves with serde_json's `arbitrary_precision`. `.ci/outside` builds it as a crate of its own.

use bt_core::host::Destination;
use bt_core::prelude::*;
use bt_core::{Runner, Ticket};
use serde::{Deserialize, Serialize};

behavior_tree! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Counter { tickets: Vec<Ticket> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        cooldown(3.0) {
            parallel { bb_number("count", 1.5), wait(2.0), latent(|ticket| self.tickets.push(ticket)) }
        }
    }
}

type Saved = (Runner<Counter>, Destination, [Value; 2]);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Plain {
    saved: Saved,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Npc(Plain),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "content")]
enum Adjacent {
    Npc(Plain),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Npc(Plain),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    inner: Plain,
}

fn survives<T: Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(value: T) {
    let text = serde_json::to_string(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value);
    let json = serde_json::to_value(&value).unwrap();
    assert_eq!(serde_json::from_value::<T>(json).unwrap(), value);
}

fn main() {
    let mut runner = Runner::new(Counter::new()).with_interval(0.1);
    runner.tick(&mut (), 0.25);
    for number in [0.1, -0.0, 1e-45, f32::MAX, f32::INFINITY] {
        let destination = Destination::new([number; 3], number, number);
        let values = [Value::Number(number), Value::Position([number; 3])];
        let plain = || Plain {
            saved: (runner.clone(), destination, values),
        };
        survives(plain());
        survives(Internal::Npc(plain()));
        survives(Adjacent::Npc(plain()));
        survives(Untagged::Npc(plain()));
        survives(Flattened { inner: plain() });
    }
    assert!(serde_json::from_str::<Value>(r#"{"Number":{"other":"1"}}"#).is_err());
    println!("loaded");
}
