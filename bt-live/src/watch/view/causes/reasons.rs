//! Why a node gave a result that none of its children gave it.

use super::tick::Tick;
use crate::watch::view::frame::{FAILED, STARTED};

/// `is` is that verb in the tense of the telling. Rust gives no reasons.
pub(super) fn of(tick: &Tick<'_>, index: usize, is: &str) -> Option<String> {
    let row = tick.row(index);
    let has_just_started = index > 0 && tick.events[index - 1] == 4 * row + usize::from(STARTED);
    let has_failed = tick.code(index) == FAILED;
    let text = |name| tick.shape.setting(row, name);
    let result = if has_failed { "failure" } else { "success" };
    let kind = tick.shape.kind(row);
    let reason = match kind {
        _ if has_just_started && tick.is_forced(row) => "the live view forced it to".to_owned(),
        "once" | "throttle" => format!("it repeats its child's last {result}"),
        "uninterruptible" => format!("it passes on its child's {result} of the last tick"),
        "if" | "while" => format!("its condition {is} false"),
        _ if !has_failed => return None,
        "when" => format!("its condition {is} false"),
        "see" => format!(
            "no \"{}\" {is} within {}, in its field of view and in line of sight",
            text("object"),
            text("range")
        ),
        "near" => format!("no \"{}\" {is} within {}", text("object"), text("distance")),
        "hear" => "it hears no new noise".to_owned(),
        "event.received" => format!("no event \"{}\" has come lately", text("event")),
        "event.take" => format!(
            "no event \"{}\" has come lately, or its value does not fit the key",
            text("event")
        ),
        "chance" => "the draw went against it".to_owned(),
        "within" | "nav.target" | "nav.face" | "bb.has" | "bb.flag" | "bb.is" | "bb.compare" => {
            of_key(tick, index, is)?
        }
        "nav.object" => format!(
            "it finds no way to another object that matches \"{}\"",
            text("object")
        ),
        "nav.patrol" => format!(
            "it finds no way to the next child of \"{}\", or there is none",
            text("waypoints")
        ),
        "nav.position" | "nav.wander" => format!("there {is} no way there"),
        "timeout" => "the time ran out".to_owned(),
        "cooldown.on" if !text("group").is_empty() => {
            format!("the group \"{}\" has not cooled down yet", text("group"))
        }
        "cooldown" | "cooldown.on" => "it has not cooled down yet".to_owned(),
        "parallel" => "a child failed earlier".to_owned(),
        "quorum" => "too few of its children can still succeed".to_owned(),
        "weighted_selector" => "no child that is left has a weight above 0".to_owned(),
        "utility_selector" | "reactive.utility" => "no child that is left has a score".to_owned(),
        _ => return None,
    };
    // The trace does not tell a move that lost its way from one that lost its mover.
    let is_under_way = kind.starts_with("nav.") && kind != "nav.face" && !has_just_started;
    Some(if is_under_way {
        format!("{reason}, or something else has sent the agent elsewhere")
    } else {
        reason
    })
}

fn of_key(tick: &Tick<'_>, index: usize, is: &str) -> Option<String> {
    let row = tick.row(index);
    let (kind, key) = (tick.shape.kind(row), tick.shape.setting(row, "key"));
    let Some(value) = tick.value_read(index) else {
        return (kind == "bb.flag").then(|| format!("the key \"{key}\" {is} not set"));
    };
    let is_object = value.contains("object ");
    let has_place = is_object || value.contains(", ");
    let or_gone = if is_object { ", or it is gone" } else { "" };
    Some(match kind {
        "within" if has_place => {
            let distance = tick.shape.setting(row, "distance");
            format!("\"{key}\" {is} more than {distance} away{or_gone}")
        }
        "nav.target" if has_place => format!("there {is} no way to \"{key}\"{or_gone}"),
        "nav.face" | "bb.has" if is_object => format!("the object in the key \"{key}\" {is} gone"),
        "within" | "nav.target" | "nav.face" => {
            format!("the key \"{key}\" {is} {value}, and not a position or an object")
        }
        _ => format!("the key \"{key}\" {is} {value}"),
    })
}
