//! An object that runs the tree, and what the story says of it.

use bt_compiler::diagnostic::excerpt;
use bt_core::host::{Body, Pattern};
use bt_core::{NodeInfo, ObjectId, Status, Task, Tree};
use bt_live::{Interpreter, LiveView};
use bt_world::{Object, World};

use super::{AGENT, logger};
use crate::Failure;

pub struct Actor {
    pub id: ObjectId,
    /// Its object's name, with the id if several run the tree.
    pub name: String,
    tree: Interpreter,
    leaves: Vec<&'static NodeInfo>,
    status: Option<Status>,
}

/// Gives the tree to every object that matches.
pub fn cast(
    world: &World,
    pattern: Option<&str>,
    tree: &Interpreter,
) -> Result<Vec<Actor>, Failure> {
    let matching = |pattern: Pattern<'_>| {
        let objects = world
            .objects()
            .filter(|it| pattern.matches(it.name(), it.tags()));
        Some(objects.collect::<Vec<_>>()).filter(|objects| !objects.is_empty())
    };
    let name = tree.tree_name();
    let objects = match pattern {
        Some(pattern) => matching(Pattern::new(pattern))
            .ok_or_else(|| format!("no object in the scene matches `{}`", excerpt(pattern))),
        None => (matching(Pattern::Name(AGENT)).or_else(|| matching(Pattern::Name(name)))).ok_or_else(|| {
            let name = excerpt(name);
            format!("the scene has no object named `{AGENT}` or `{name}`; `--agent` says who runs the tree")
        }),
    };
    let objects = objects.map_err(Failure::Usage)?;
    let actor = |object: &&Object| Actor {
        id: object.id(),
        name: match objects.len() {
            1 => object.name().to_owned(),
            _ => format!("{} {}", object.name(), object.id().0),
        },
        tree: tree.clone(),
        leaves: Vec::new(),
        status: None,
    };
    Ok(objects.iter().map(actor).collect())
}

impl Actor {
    pub fn tick(&mut self, world: &mut World, dt: f32, view: Option<&LiveView>) {
        if world.object(self.id).is_none() {
            return;
        }
        for event in world.take_events(self.id) {
            self.tree.send_event(&event);
        }
        let mut cx = world.agent(self.id);
        let status = match view {
            Some(view) => view.tick(&self.name, &mut self.tree, &mut cx, dt),
            None => self.tree.tick(&mut cx, dt),
        };

        for text in logger::take() {
            cx.narrate(format!("logs {text:?}"));
        }
        let leaves = running_leaves(&self.tree);
        // Adding 0 turns -0 into 0.
        let [x, _, z] = cx.position().map(|it| (it * 10.0).round() / 10.0 + 0.0);
        for leaf in leaves.iter().filter(|leaf| !self.leaves.contains(leaf)) {
            cx.narrate(format!("starts {leaf} at ({x:.1}, {z:.1})"));
        }
        if status == Status::Failure && self.status != Some(status) {
            cx.narrate("fails");
        }
        world.set_activity(self.id, leaves.last().map_or("", |leaf| leaf.label()));
        (self.leaves, self.status) = (leaves, Some(status));
    }
}

/// The running nodes that have no children. A `repeat` between two runs of its child is not one.
fn running_leaves(tree: &Interpreter) -> Vec<&'static NodeInfo> {
    let is_leaf = |node: &&NodeInfo| {
        let next = tree.nodes().get(node.id() + 1);
        next.is_none_or(|next| next.parent() != Some(node.id()))
    };
    tree.active_path().filter(is_leaf).collect()
}
