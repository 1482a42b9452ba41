//! An object that runs the tree, and what the story says of it.

use bt_core::host::Body;
use bt_core::{NodeInfo, NodePath, ObjectId, Status, TraceEvent, Tree};
use bt_live::{Interpreter, Listener, LiveView, Recorder};
use bt_world::{Object, World};

use super::cause::{Cause, Causes};
use super::logger;

pub struct Actor {
    pub id: ObjectId,
    /// An actor has its object's name, with the id if several objects run the tree.
    pub name: String,
    pub tree: Interpreter,
    pub recorder: Option<Recorder>,
    /// The last of the running leaves, which pictures show.
    activity: Option<&'static NodeInfo>,
    status: Option<Status>,
    /// How stand-ins ended in the last tick. A condition that is asked on every one is told once.
    stand_ins: Vec<(&'static NodeInfo, TraceEvent)>,
}

/// Gives the tree to each of the objects.
pub fn cast(objects: &[&Object], tree: &Interpreter) -> Vec<Actor> {
    let actor = |object: &&Object| Actor {
        id: object.id(),
        name: match objects.len() {
            1 => object.name().to_owned(),
            _ => format!("{} {}", object.name(), object.id().0),
        },
        tree: tree.clone(),
        recorder: None,
        activity: None,
        status: None,
        stand_ins: Vec::new(),
    };
    objects.iter().map(actor).collect()
}

impl Actor {
    pub fn tick(
        &mut self,
        world: &mut World,
        causes: &mut Causes,
        dt: f32,
        view: Option<&LiveView>,
    ) {
        if world.object(self.id).is_none() {
            return;
        }
        for event in world.take_events(self.id) {
            self.tree.send_event(&event);
        }
        let mut cx = world.agent(self.id);
        let (mut started, mut events, mut stand_ins) = (Vec::new(), Vec::new(), Vec::new());
        let listener = |path: NodePath<'_>, event| {
            let node = path.node();
            events.push((node, event));
            if event == TraceEvent::Started {
                started.push(node);
            }
            if matches!(node.kind(), "call" | "local") && event != TraceEvent::Started {
                stand_ins.push((node, event));
            }
        };
        let mut listeners = (view.map(|view| view.agent(&self.name)), &mut self.recorder);
        let status = listeners.tick_traced(&mut self.tree, &mut cx, dt, listener);

        for text in logger::take() {
            cx.narrate(format!("logs {text:?}"));
        }
        for &(node, event) in stand_ins
            .iter()
            .filter(|stand_in| !self.stand_ins.contains(stand_in))
        {
            match event {
                TraceEvent::Succeeded => {
                    cx.narrate(format!("does {node}, whose stand-in succeeds"));
                }
                TraceEvent::Failed => cx.narrate(format!("does {node}, whose stand-in fails")),
                _ => {}
            }
        }
        self.stand_ins = stand_ins;
        started.retain(|node| self.runs_as_leaf(node));
        for leaf in &started {
            // Adding 0 turns -0 into 0.
            let [x, _, z] = cx.position().map(|axis| (axis * 10.0).round() / 10.0 + 0.0);
            cx.narrate(format!("starts {leaf} at ({x:.1}, {z:.1})"));
        }
        if status == Status::Failure && self.status != Some(status) {
            let cause = causes.find(&events, &self.tree, world);
            self.tell_failure(world, cause);
        }
        // Only on a change, since `active_path` looks at every node.
        // After a reload, the activity is a node of the old version.
        let is_over = |node: &'static NodeInfo| {
            self.tree.nodes().get(node.id()) != Some(node) || !self.runs_as_leaf(node)
        };
        if !started.is_empty() || self.activity.is_some_and(is_over) {
            let leaves = self
                .tree
                .active_path()
                .filter(|node| self.runs_as_leaf(node));
            self.activity = leaves.last();
            let text = self.activity.map(|it| it.name().unwrap_or(it.label()));
            world.set_activity(self.id, text.unwrap_or_default());
        }
        self.status = Some(status);
    }

    fn tell_failure(&self, world: &mut World, cause: Option<Cause>) {
        let text = cause.map_or_else(
            || "fails".to_owned(),
            |Cause { node, reason }| {
                let colon = if reason.is_empty() { "" } else { ": " };
                format!(
                    "fails at {node} ({}:{}){colon}{reason}",
                    node.file(),
                    node.line()
                )
            },
        );
        world.narrate(self.id, text);
    }

    /// A `repeat` between two runs of its child is no leaf.
    fn runs_as_leaf(&self, node: &NodeInfo) -> bool {
        let next = || self.tree.nodes().get(node.id() + 1);
        self.tree.is_running(node.id())
            && next().is_none_or(|following| following.parent() != Some(node.id()))
    }
}
