//! Says at which node a tree failed and why, with what only the world knows.

use bt_compiler::catalog::Kind;
use bt_core::host::Pattern;
use bt_core::{NodeInfo, TraceEvent, Tree, Value};
use bt_live::__private::Failures;
use bt_live::Interpreter;
use bt_world::World;

use super::names::Names;

pub struct Cause {
    pub node: &'static NodeInfo,
    pub reason: String,
}

pub struct Causes {
    names: Names,
    failures: Failures,
}

impl Causes {
    pub fn new(names: Names) -> Self {
        Self {
            names,
            failures: Failures::default(),
        }
    }

    /// Explains a failed tick, given its events.
    pub fn find(
        &mut self,
        events: &[(&'static NodeInfo, TraceEvent)],
        tree: &Interpreter,
        world: &World,
    ) -> Option<Cause> {
        let mut culprits = self.failures.culprits(tree, events);
        // Of a selector's branches the last ends the tree, but one that can never succeed matters more.
        let hopeless = culprits.iter().find_map(|&(node, _)| {
            let reason = self.names.complaint(pattern(node)?)?;
            Some(Cause { node, reason })
        });
        hopeless.or_else(|| {
            let (node, reason) = culprits.pop()?;
            let reason = match (removed(node, tree, world), reason, node.kind()) {
                (Some(reason), ..) | (_, Some(reason), _) => reason,
                (.., "call" | "local") => "its stand-in is set to fail".to_owned(),
                _ => String::new(),
            };
            Some(Cause { node, reason })
        })
    }
}

fn removed(node: &NodeInfo, tree: &Interpreter, world: &World) -> Option<String> {
    let key = setting(node, "key")?;
    let is_removed = matches!(tree.get_key(key)?, Value::Object(id) if world.object(id).is_none());
    is_removed.then(|| format!("the object in the key \"{key}\" has been removed"))
}

fn pattern(node: &NodeInfo) -> Option<Pattern<'static>> {
    // Escaped or cut short, a setting is no longer the text that is searched for.
    let exact = |name| setting(node, name).filter(|text| !text.contains(['\\', '…']));
    let object = exact("object").map(Pattern::new);
    object.or_else(|| exact("waypoints").map(Pattern::Name))
}

/// A setting as the file wrote it, or its default.
fn setting(node: &NodeInfo, name: &str) -> Option<&'static str> {
    let given = node
        .__spelling()
        .settings
        .iter()
        .find(|setting| setting.0 == name);
    let default = || {
        let settings = Kind::by_key(node.kind())?.settings;
        settings
            .iter()
            .find(|setting| setting.name == name)?
            .default
    };
    given
        .map(|setting| setting.2.trim_matches('"'))
        .or_else(default)
}
