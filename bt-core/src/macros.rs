//! The macros. Those of trees pass `$crate` and this crate's features to the procedural ones, so that
//! generated code works under any name for this crate and holds no `cfg` of its own.

/// Compiles a tree written in Rust into a struct with `new`, `tick` and `abort`.
///
/// The input is a struct, which is the blackboard; a `fn tick`, whose body is the top node; and
/// any number of other `fn`s, which are local subtrees. The struct also implements
/// [`Tree`](crate::Tree), [`Task`](crate::Task) and, unless a field is marked `#[arg]`, `Default`.
///
/// | A node is | For example |
/// |---|---|
/// | A built-in kind, with settings and children | `timeout(5.0) { nav_target("noise", follow = false) }` |
/// | A local subtree | `volley(2)` |
/// | A [task](crate::Task) that is built on each start | `task(MoveTo::new(spot))` |
/// | A task that a field holds | `slot(self.ability)` |
/// | Any other expression or block whose value is [`IntoStatus`](crate::IntoStatus) | `self.ammo > 0` |
///
/// ```
/// use bt_core::prelude::*;
///
/// struct Npc {
///     enemy: Option<f32>,
///     shots: u32,
/// }
///
/// behavior_tree! {
///     #[derive(Clone, Debug)]
///     pub struct Archer {
///         #[arg]
///         range: f32,
///         pub arrows: u32 = 12,
///     }
///
///     fn tick(&mut self, npc: &mut Npc, dt: f32) {
///         selector {
///             sequence { npc.enemy? <= self.range, volley(2) },
///             wait(1.0),
///         }
///     }
///
///     fn volley(count: u32) {
///         repeat(count) {
///             sequence { self.arrows > 0, { self.arrows -= 1; npc.shots += 1 } }
///         }
///     }
/// }
///
/// let mut archer = Archer::new(20.0);
/// let mut npc = Npc { enemy: Some(15.0), shots: 0 };
/// assert_eq!(archer.tick(&mut npc, 0.1), Status::Running);
/// assert_eq!(archer.tick(&mut npc, 0.1), Status::Success);
/// assert_eq!((archer.arrows, npc.shots), (10, 2));
/// ```
///
/// The repository's `docs/language.md` has the whole language, and `docs/nodes.md` every kind.
#[macro_export]
macro_rules! behavior_tree {
    ($($input:tt)*) => { $crate::__with_reflect! { behavior_tree [] $($input)* } };
}

/// Compiles a `.tbt` file into a struct with `new`, `tick` and `abort`.
///
/// The path is looked for beside the calling file, then in the crate's root, `assets/` and `src/`.
/// Editing the file, or any subtree of it, rebuilds the crate.
///
/// The short form gives a public struct named after the file. It is `Clone` and `Debug`, has a
/// public field for each key, and ticks with any context that has the [host traits](crate::host)
/// that its nodes need.
///
/// ```
/// use bt_core::prelude::*;
///
/// include_tree!("doc/Counter.tbt");
///
/// let mut counter = Counter::new();
/// counter.tick(&mut (), 0.1);
/// assert_eq!(counter.count, Value::Number(1.0));
/// ```
///
/// The long form takes the items of [`behavior_tree!`], with no body for `tick`. It can declare
/// keys, name the context whose methods `call` nodes call, and define kinds for the file to use.
///
/// ```
/// use bt_core::prelude::*;
///
/// struct Npc {
///     ammo: u32,
/// }
///
/// impl Npc {
///     fn open_fire(&mut self) {
///         self.ammo -= 2;
///     }
/// }
///
/// include_tree! {
///     "doc/Gunner.tbt",
///     pub struct Gunner { pub alert: bool }
///
///     fn tick(&mut self, npc: &mut Npc, dt: f32);
///
///     #[node("game.ammo")]
///     fn has_ammo(count: u32 = 1) { npc.ammo >= count }
/// }
///
/// let (mut gunner, mut npc) = (Gunner::new(), Npc { ammo: 3 });
/// assert_eq!(gunner.tick(&mut npc, 0.1), Status::Success);
/// assert_eq!(gunner.tick(&mut npc, 0.1), Status::Failure);
/// assert!(gunner.alert);
/// ```
///
/// The second file is:
///
/// ```text
#[doc = include_str!("../doc/Gunner.tbt")]
/// ```
#[macro_export]
macro_rules! include_tree {
    ($($input:tt)*) => { $crate::__with_reflect! { include_tree [] $($input)* } };
}

/// Defines a set of kinds and subtrees, which trees in any module or crate take with
/// `#[tree(kinds(path::to::set))]`.
///
/// The set is written like a module. It holds `use` lines for the items that its Rust names, a
/// signature for `tick` that names the context and the time, and the `fn`s of
/// [`behavior_tree!`]. Each tree compiles those as if they were its own.
///
/// ```
/// use bt_core::prelude::*;
///
/// pub struct Npc {
///     pub shots: u32,
/// }
///
/// kind_set! {
///     pub mod combat {
///         use super::Npc;
///
///         fn tick(&mut self, npc: &mut Npc, dt: f32);
///
///         #[node("gun.fire")]
///         fn fire(shots: u32 = 1) { npc.shots += shots }
///     }
/// }
///
/// behavior_tree! {
///     #[tree(kinds(combat))]
///     struct Turret;
///
///     fn tick(&mut self, cx: &mut Npc, dt: f32) { fire(2) }
/// }
///
/// fn main() {
///     let mut npc = Npc { shots: 0 };
///     Turret::new().tick(&mut npc, 0.1);
///     assert_eq!(npc.shots, 2);
/// }
/// ```
///
/// The repository's `docs/mods.md` has the rules.
#[macro_export]
macro_rules! kind_set {
    ($($input:tt)*) => { $crate::__private::kind_set! { $($input)* } };
}

#[cfg(feature = "reflect")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_reflect {
    ($name:ident [$($on:ident)*] $($input:tt)*) => { $crate::__with_serde! { $name [$($on)* reflect] $($input)* } };
}

#[cfg(not(feature = "reflect"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_reflect {
    ($($input:tt)*) => { $crate::__with_serde! { $($input)* } };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($name:ident [$($on:ident)*] $($input:tt)*) => { $crate::__with_trace! { $name [$($on)* serde] $($input)* } };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($input:tt)*) => { $crate::__with_trace! { $($input)* } };
}

#[cfg(feature = "reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($name:ident [$($on:ident)*] $($input:tt)*) => { $crate::__private::$name! { $crate [$($on)* trace mods reload] $($input)* } };
}

#[cfg(all(feature = "mods", not(feature = "reload")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($name:ident [$($on:ident)*] $($input:tt)*) => { $crate::__private::$name! { $crate [$($on)* trace mods] $($input)* } };
}

#[cfg(all(feature = "trace", not(feature = "mods")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($name:ident [$($on:ident)*] $($input:tt)*) => { $crate::__private::$name! { $crate [$($on)* trace] $($input)* } };
}

#[cfg(not(feature = "trace"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_trace {
    ($name:ident $($input:tt)*) => { $crate::__private::$name! { $crate $($input)* } };
}
