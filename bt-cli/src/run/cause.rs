//! Says at which node a tree failed, and why.

use bt_compiler::catalog::Kind;
use bt_compiler::model::Operation;
use bt_core::host::Pattern;
use bt_core::{NodeInfo, Tree, Value};
use bt_live::__private::model_of;
use bt_live::Interpreter;
use bt_world::World;

use super::names::Names;

pub struct Cause {
    pub node: &'static NodeInfo,
    pub reason: String,
}

/// Explains a failed tick, given the nodes that failed in it, in order.
pub fn find(
    failed: &[&'static NodeInfo],
    tree: &Interpreter,
    world: &World,
    names: &mut Names,
) -> Option<Cause> {
    let culprits = culprits(failed);
    // Of a selector's branches the last ends the tree, but one that can never succeed matters more.
    let hopeless = culprits.iter().find_map(|&node| {
        let reason = names.complaint(pattern(node)?)?;
        Some(Cause { node, reason })
    });
    hopeless.or_else(|| {
        let node = culprits.last()?;
        let reason = reason(node, tree, world);
        Some(Cause { node, reason })
    })
}

/// The nodes whose failure went all the way up, and was not their children's.
fn culprits(failed: &[&'static NodeInfo]) -> Vec<&'static NodeInfo> {
    let (mut chain, mut culprits) = (Vec::new(), Vec::<&NodeInfo>::new());
    // Backward, a parent comes before its children.
    for &node in failed.iter().rev() {
        let depth = match node.parent() {
            None => Some(0),
            Some(parent) => chain
                .iter()
                .rposition(|&id| id == parent)
                .map(|index| index + 1),
        };
        if let Some(depth) = depth {
            chain.truncate(depth);
            chain.push(node.id());
            culprits.pop_if(|last| Some(last.id()) == node.parent());
            culprits.push(node);
        }
    }
    culprits.reverse();
    culprits
}

fn pattern(node: &NodeInfo) -> Option<Pattern<'static>> {
    // Escaped or cut short, a setting is no longer the text that is searched for.
    let exact = |name| setting(node, name).filter(|text| !text.contains(['\\', '…']));
    let object = exact("object").map(Pattern::new);
    object.or_else(|| exact("waypoints").map(Pattern::Name))
}

fn reason(node: &NodeInfo, tree: &Interpreter, world: &World) -> String {
    #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
    use Operation::*;
    let text = |name| setting(node, name).unwrap_or_default();
    let key = text("key");
    let value = tree.get_key(key).unwrap_or_default();
    let has_place = match value {
        Value::Object(id) if world.object(id).is_none() => {
            return format!("the object in the key \"{key}\" has been removed");
        }
        value => matches!(value, Value::Object(_) | Value::Position(_)),
    };
    match &model_of(tree)[node.id()].operation {
        See { .. } => format!(
            "no \"{}\" is within {}, in its field of view and in line of sight",
            text("object"),
            text("range")
        ),
        Near { .. } => format!("no \"{}\" is within {}", text("object"), text("distance")),
        Hear { .. } => "it hears no new noise".to_owned(),
        EventReceived { .. } | EventTake { .. } => {
            format!("no event \"{}\" has come lately", text("event"))
        }
        Chance { .. } => "the draw went against it".to_owned(),
        Within { .. } if has_place => format!("\"{key}\" is more than {} away", text("distance")),
        NavTarget { .. } if has_place => format!("there is no way to \"{key}\""),
        Within { .. } | NavTarget { .. } | NavFace { .. } => {
            format!("the key \"{key}\" is {value}, and not a position or an object")
        }
        BbHas { .. } | BbFlag { .. } | BbIs { .. } | BbCompare { .. } => {
            format!("the key \"{key}\" is {value}")
        }
        NavObject { .. } => format!(
            "it finds no way to another object that matches \"{}\"",
            text("object")
        ),
        NavPatrol { .. } => format!(
            "it finds no way to the next child of \"{}\", or there is none",
            text("waypoints")
        ),
        NavPosition { .. } | NavWander { .. } => "there is no way there".to_owned(),
        Call { .. } | Compiled { .. } => "its stand-in is set to fail".to_owned(),
        Timeout { .. } => "the time ran out".to_owned(),
        CooldownOn { group: Some(_), .. } => {
            format!("the group \"{}\" has not cooled down yet", text("group"))
        }
        Cooldown { .. } | CooldownOn { .. } => "it has not cooled down yet".to_owned(),
        Once { .. } | Throttle { .. } => "it repeats its child's last failure".to_owned(),
        Invert { .. } | Fail { .. } => "its child succeeded".to_owned(),
        Uninterruptible { .. } => "its child failed on the last tick".to_owned(),
        Parallel { .. } => "a child failed earlier".to_owned(),
        Quorum { .. } => "too few of its children can still succeed".to_owned(),
        WeightedSelector { .. } => "no child that is left has a weight above 0".to_owned(),
        UtilitySelector { .. } | ReactiveUtility { .. } => {
            "no child that is left has a score".to_owned()
        }
        // By themselves these never fail, or only in the same tick as a child, which is then the cause.
        Sequence
        | Selector
        | ReactiveSequence
        | ReactiveSelector
        | RandomSelector
        | RandomSequence
        | ResumingSequence
        | RoundRobin
        | Branch
        | Race
        | Subtree { .. }
        | Score { .. }
        | Succeed { .. }
        | Repeat { .. }
        | Retry { .. }
        | UntilFail { .. }
        | UntilSuccess { .. }
        | Service { .. }
        | When { .. }
        | PauseWhile { .. }
        | States
        | State { .. }
        | Goto { .. }
        | Wait { .. }
        | Idle
        | Log { .. }
        | EventSend { .. }
        | BbClear { .. }
        | BbSet { .. }
        | BbChoose { .. }
        | BbStore { .. }
        | BbNumber { .. }
        | BbHere { .. }
        | NavStop => "the live view forced it to".to_owned(),
        Child
        | Decorate { .. }
        | Task { .. }
        | Slot { .. }
        | Latent { .. }
        | Expression(_)
        | Local { .. }
        | If { .. }
        | Match(_)
        | While(_)
        | ForRange(_)
        | ForList(_)
        | Invalid => unreachable!("a sound file holds no Rust"),
    }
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
