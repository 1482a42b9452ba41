//! The ways to run a tree's nodes, behind one type, so that the rest is compiled only once.

use std::any::Any;
use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use bt_core::AnyTree;
use bt_core::prelude::*;
use bt_live::{Interpreter, Mod, Reloading};
use bt_live_tests::Npc;
use bt_live_tests::editing::{Edited, eventually};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Sample;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Engine {
    Compiled,
    Reloaded,
    Mod,
    Interpreter,
}

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Postcard,
}

impl Format {
    fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
        }
    }

    fn load<T: DeserializeOwned>(self, save: &[u8]) -> T {
        match self {
            Self::Json => serde_json::from_reader(save).unwrap(),
            Self::Postcard => postcard::from_bytes(save).unwrap(),
        }
    }

    pub fn round_trip<T: Serialize + DeserializeOwned>(self, value: &T) -> T {
        self.load(&self.save(value))
    }

    fn of(is_human_readable: bool) -> Self {
        if is_human_readable {
            Self::Json
        } else {
            Self::Postcard
        }
    }
}

pub trait Subject: AnyTree<Npc> + Any {}

impl<T: AnyTree<Npc> + Any> Subject for T {}

/// A tree of the [current](Code::make_current) code.
pub type Boxed = Box<dyn Subject>;

/// One tree in one engine.
#[derive(Clone)]
pub struct Code {
    pub engine: Engine,
    pub spawn: Rc<dyn Fn() -> Boxed>,
    /// An `Interpreter` has none.
    pub saves: Option<Saves>,
}

#[derive(Clone, Copy)]
pub struct Saves {
    save: fn(&dyn Any, Format) -> Vec<u8>,
    load: fn(&[u8], Format) -> Boxed,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

thread_local! {
    static CURRENT: RefCell<Option<Code>> = const { RefCell::new(None) };
}

fn current() -> Code {
    CURRENT.with_borrow(Clone::clone).unwrap()
}

pub fn spawn() -> Boxed {
    (current().spawn)()
}

impl Code {
    pub fn saved<T>(engine: Engine, spawn: impl Fn() -> T + 'static) -> Self
    where
        T: Subject + PartialEq + Serialize + DeserializeOwned,
    {
        let saves = Saves {
            save: |tree, format| format.save(tree.downcast_ref::<T>().unwrap()),
            load: |save, format| Box::new(format.load::<T>(save)),
            equals: |one, other| one.downcast_ref::<T>().unwrap() == other.downcast_ref().unwrap(),
        };
        Self {
            engine,
            spawn: Rc::new(move || Box::new(spawn())),
            saves: Some(saves),
        }
    }

    pub fn make_current(&self) {
        CURRENT.set(Some(self.clone()));
    }
}

impl Serialize for dyn Subject {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let save =
            (current().saves.unwrap().save)(self, Format::of(serializer.is_human_readable()));
        let text: String = save.into_iter().map(char::from).collect();
        text.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Boxed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let format = Format::of(deserializer.is_human_readable());
        let text = String::deserialize(deserializer)?;
        let save: Vec<u8> = text.chars().map(|byte| byte.try_into().unwrap()).collect();
        Ok((current().saves.unwrap().load)(&save, format))
    }
}

impl PartialEq for dyn Subject {
    fn eq(&self, other: &Self) -> bool {
        (current().saves.unwrap().equals)(self, other)
    }
}

/// Without it, a derived `==` would move a box.
impl PartialEq<&Self> for Boxed {
    fn eq(&self, other: &&Self) -> bool {
        **self == ***other
    }
}

mod bare_donor {
    use bt_core::prelude::*;
    use bt_live_tests::include_copy;

    include_without_rust!(include_copy "BareDonor.tbt" #[tree(mods)]);
}

mod donor {
    use bt_core::prelude::*;
    use bt_live_tests::include_copy;

    include_with_rust!(include_copy "Donor.tbt" #[tree(mods, methods(shoot, reload))]);
}

/// The files of the two structs that interpret every random tree, with Rust and without. They were
/// compiled from other nodes, so the settings and most keys of the random trees are new to them.
pub struct Donors {
    bare: Edited,
    with_rust: Edited,
}

impl Donors {
    pub fn new() -> Self {
        // The files are followed from the first tick.
        Reloading::new(bare_donor::Compiled::new()).tick(&mut Npc::new(0), 0.0);
        Reloading::new(donor::Compiled::new()).tick(&mut Npc::new(0), 0.0);
        Self {
            bare: Edited::new("BareDonor.tbt"),
            with_rust: Edited::new("Donor.tbt"),
        }
    }

    /// A tree in each engine that can run it, the compiled one first.
    pub fn codes(&self, sample: &Sample) -> Vec<Code> {
        let path = Path::new(sample.path);
        let name = path.file_name().unwrap().to_str().unwrap();
        macro_rules! interpreted {
            ($donor:ty) => {{
                let loaded =
                    Mod::<$donor>::load(name, |file| fs::read(path.with_file_name(file))).unwrap();
                [
                    Code::saved(Engine::Reloaded, Reloading::<$donor>::default),
                    Code::saved(Engine::Mod, move || loaded.spawn(<$donor>::new())),
                ]
            }};
        }
        let mut codes = vec![(sample.compiled)()];
        let file = if sample.has_rust {
            codes.extend(interpreted!(donor::Compiled));
            &self.with_rust
        } else {
            codes.extend(interpreted!(bare_donor::Compiled));
            let interpreter = Interpreter::load(path).unwrap();
            let spawn = Rc::new(move || Box::new(interpreter.clone()) as Boxed);
            codes.push(Code {
                engine: Engine::Interpreter,
                spawn,
                saves: None,
            });
            &self.bare
        };
        let before = (codes[1].spawn)().nodes();
        file.write(&fs::read_to_string(path).unwrap());
        eventually(|| !std::ptr::eq((codes[1].spawn)().nodes(), before));
        for code in &codes[1..] {
            assert_eq!(table(code), table(&codes[0]), "{name} in {:?}", code.engine);
        }
        codes
    }
}

fn table(code: &Code) -> Vec<String> {
    let rows = (code.spawn)().nodes().iter().map(|node| {
        // The top nodes and the Rust stand in a different file for each engine.
        let subtree = node.file().split_once("Part").map(|(_, name)| name);
        let (id, parent, kind, line) = (node.id(), node.parent(), node.kind(), node.line());
        format!("{id} {parent:?} {kind} {node} {subtree:?}:{line}")
    });
    rows.collect()
}
